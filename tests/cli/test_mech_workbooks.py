"""What spreadsheets do to cells, and files that are damaged or too large."""

import datetime
import re
import struct
import zipfile

import openpyxl
import pytest
import xlwt
from mech_tables import PIOLA, STRETCH, Reader, assert_modes, rows_of, save, warns

STEPS = rows_of(STRETCH, PIOLA["uniaxial"])
TABLE = [["mode", "stretch", "P (kPa)"], *[["uniaxial", *step] for step in STEPS]]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def read(auricle, tmp_path):
    return Reader(auricle, tmp_path)


@pytest.fixture
def edited(tmp_path):
    def run(edit):
        path = save(tmp_path / "data.xlsx", TABLE)
        book = openpyxl.load_workbook(path)
        edit(book.active)
        book.save(path)
        return path

    return run


def repack(path, edit, name=SHEET):
    with zipfile.ZipFile(path) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, content in parts.items():
            archive.writestr(part, edit(content) if part == name else content)
    return path


@pytest.mark.parametrize("mark", ".,")
def test_numbers_stored_as_text(read, tmp_path, mark):
    typed = [[str(cell).replace(".", mark) for cell in row] for row in TABLE[:6]]
    assert_modes(read(save(tmp_path / "data.xlsx", typed + TABLE[6:])), "uniaxial")


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (datetime.date(2025, 5, 1), "formatted as a date"),
        ("#DIV/0!", "'#DIV/0!', which is not a finite number"),
        ("=B4*2", "a formula whose result was not saved"),
        (True, "'TRUE'"),
        ("1,234", "may separate thousands"),
    ],
)
def test_a_cell_that_is_no_number_is_named(read, edited, value, cause):
    assert cause in read.refuses(edited(lambda sheet: sheet.cell(4, 3, value)))


def test_a_formulas_saved_result_is_read_unless_it_is_a_placeholder(read, edited):
    def with_result(result):
        path = edited(lambda sheet: sheet.cell(4, 3, "=B4*2"))
        return repack(path, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>%r</v>" % result, xml))

    assert_modes(read(with_result(STEPS[2][1])), "uniaxial")
    assert "cell C4" in read.refuses(with_result(0))


def test_percentages_are_read_as_they_are_shown(read, edited):
    def edit(sheet):
        sheet["B1"] = "Engineering strain (%)"
        for (cell,) in sheet["B2:B10"]:
            cell.value, cell.number_format = cell.value - 1, "0.0%"

    assert_modes(read(edited(edit)), "uniaxial")


def test_merged_labels_hidden_sheets_and_hidden_rows(read, edited):
    def edit(sheet):
        sheet.parent.copy_worksheet(sheet).sheet_state = "hidden"
        sheet.merge_cells("A2:A10")
        sheet.row_dimensions[5].hidden = True

    result = read(edited(edit))
    assert_modes(result, "uniaxial")
    assert warns(result, "1 hidden rows")


def test_the_same_in_xls(read, tmp_path):
    book, path = xlwt.Workbook(), tmp_path / "data.xls"
    percent = xlwt.easyxf(num_format_str="0.0%")
    for name in ("shown", "hidden"):
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for column, head in enumerate(["mode", "Engineering strain (%)", "P (kPa)"]):
            sheet.write(0, column, head)
        sheet.write_merge(1, 9, 0, 0, "uniaxial")
        for row, (stretch, stress) in enumerate(STEPS, 1):
            sheet.write(row, 1, stretch - 1, percent)
            sheet.write(row, 2, stress)
    sheet.visibility = 1
    sheet.write(3, 2, xlwt.Formula("B4*2"))
    book.save(path)
    assert_modes(read(path), "uniaxial")
    assert "sheet 'hidden', row 4" in read.refuses(path, "--sheet", "hidden")
    # xlwt saves no result, so put in what Excel would have.
    unknown = struct.pack("<Q", 0xFFFF000000000003)
    path.write_bytes(path.read_bytes().replace(unknown, struct.pack("<d", STEPS[2][1])))
    assert_modes(read(path, "--sheet", "hidden"), "uniaxial")


def test_prefixed_xml_and_a_misleading_name(read, tmp_path):
    def prefixed(xml):
        return re.sub(rb"<(/?)(?=[a-z])", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")

    path = repack(save(tmp_path / "data.xlsx", TABLE), prefixed)
    assert_modes(read(path.rename(tmp_path / "data.csv")), "uniaxial")
    assert_modes(read(save(tmp_path / "text.csv", TABLE).rename(tmp_path / "a.xls")), "uniaxial")


@pytest.mark.parametrize("suffix", [".xlsx", ".xls"])
def test_a_workbook_that_is_cut_short_is_refused(read, tmp_path, suffix):
    path = save(tmp_path / f"data{suffix}", TABLE)
    path.write_bytes(path.read_bytes()[:3000])
    assert "damaged" in read.refuses(path)


def test_sizes_that_lie_or_pass_the_limits_are_refused(read, tmp_path):
    path = repack(save(tmp_path / "bomb.xlsx", TABLE), lambda xml: xml + b" " * 30_000_000)
    assert "and the limit is" in read.refuses(path)

    for claimed in (4_000_000_000, 100):
        content = bytearray(save(path, TABLE).read_bytes())
        struct.pack_into("<I", content, content.rindex(SHEET.encode()) - 22, claimed)
        path.write_bytes(content)
        assert "damaged" in read.refuses(path)

    repack(save(path, TABLE), lambda xml: xml.replace(b'r="C10"', b'r="XFD10"'))
    assert "more than 2000 columns" in read.refuses(path)

    path = save(tmp_path / "data.xls", TABLE)
    true, false = (struct.pack("<HHIIHH", 0x200, 14, 0, n, 0, 3) for n in (10, 80_000_000))
    path.write_bytes(path.read_bytes().replace(true, false))
    assert "claim more than" in read.refuses(path)

    # FreeXL reads on past a record whose type is wiped, so the checks must too.
    count, wiped = (struct.pack("<HHH", kind, 2, 100) for kind in (0x0C, 0))
    assert count in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(count, wiped))
    assert "claim more than" in read.refuses(path)
