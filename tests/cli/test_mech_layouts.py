"""Headers and layouts as labs write them. All the data are synthetic."""
# ruff: noqa: RUF001

import numpy as np
import pytest
from mech_reference import read_rows, write_law
from mech_tables import (
    PIOLA,
    STRETCH,
    Reader,
    assert_modes,
    assert_points,
    beside,
    rows_of,
    save,
    warns,
)

L, P = STRETCH, PIOLA["uniaxial"]
HEADER = ["Stretch", "Nominal stress (kPa)"]
UNIAXIAL = ["--mode", "uniaxial"]


@pytest.fixture
def read(auricle, tmp_path):
    return Reader(auricle, tmp_path)


def block(mode, title=None):
    return [[title or mode], HEADER, *rows_of(L, PIOLA[mode])]


@pytest.mark.parametrize(
    ("header", "x", "y", "options"),
    [
        (["λ1", "P11 (kPa)"], L, P, []),
        (["λ₁ [-]", "σ₁₁ [MPa]"], L, P * L / 1e3, []),
        (["lambda_x", "sigma_xx_Pa"], L, P * L * 1e3, []),
        (["Stretch X", "Cauchy stress X (N/mm²)"], L, P * L / 1e3, []),
        (["E11", "S11 (kPa)"], (L**2 - 1) / 2, P / L, []),
        (["F11", "1st Piola-Kirchhoff stress kPa"], L, P, []),
        (["Green-Lagrange strain", "2nd Piola-Kirchhoff stress [kPa]"], (L**2 - 1) / 2, P / L, []),
        (["Engineering strain (%)", "Eng stress (kPa)"], 100 * (L - 1), P, []),
        (["True strain (mm/mm)", "True stress (kPa)"], np.log(L), P * L, []),
        (["ε", "σ (kPa)"], L - 1, P, ["--strain", "engineering", "--stress", "piola"]),
        (
            ["strain_1", "P1"],
            100 * (L - 1),
            P,
            ["--strain-unit", "percent", "--stress-unit", "kPa"],
        ),
        (["Disp (µm)", "Load (mN)"], 5e3 * (L - 1), 6 * P, ["--length", "5mm", "--area", "6 mm2"]),
        (["Gap [mm]", "Fx [N]"], 5 * L, np.pi * P / 1e3, ["--length", ".5cm", "--diameter", "2mm"]),
        (["Weg", "Spannung [MPa]"], L, -P / 1e3, ["--columns", "A=stretch,Spannung=-P"]),
    ],
)
def test_headers_as_people_write_them(read, tmp_path, header, x, y, options):
    data = save(tmp_path / "data.csv", [header, *rows_of(x, y)])
    assert_modes(read(data, *UNIAXIAL, *options), "uniaxial")


@pytest.mark.parametrize(
    ("header", "x", "options", "asked"),
    [
        (HEADER, L, [], "add --mode uniaxial|"),
        (["Stretch", "Stress (kPa)"], L, UNIAXIAL, "add --stress piola|cauchy"),
        (["Stretch", "σ (kPa)"], L, UNIAXIAL, "add --stress piola|cauchy"),
        (["Stretch", "P11"], L, UNIAXIAL, "add --stress-unit"),
        (["Strain", "P (kPa)"], L - 1, UNIAXIAL, "add --strain engineering|green"),
        (["e11", "P (kPa)"], L - 1, UNIAXIAL, "add --strain engineering|green"),
        (["E11", "P (kPa)"], 10 * (L - 1), UNIAXIAL, "add --strain-unit percent"),
        (["strain_1", "P (kPa)"], 100 * (L - 1), UNIAXIAL, "add --strain-unit percent"),
        (["Stretch (%)", "P (kPa)"], 100 * L, UNIAXIAL, "'%' is not a known unit"),
        (["Stretch", "Force (N)"], L, UNIAXIAL, "add --width ?mm and --thickness"),
        (["Extension (mm)", "P (kPa)"], L - 1, UNIAXIAL, "add --length"),
        (["u (mm)", "P (kPa)"], 20 + L, [*UNIAXIAL, "--length", "5mm"], "may be a position"),
        (["Stretch", "Stress SD (kPa)"], L, UNIAXIAL, "(not understood: Stress SD (kPa))"),
        (HEADER, L, [*UNIAXIAL, "--stress", "cauchy"], "contradicts --stress"),
        (HEADER, L, [*UNIAXIAL, "--stress-unit", "MPa"], "contradicts --stress-unit"),
        (HEADER, L, [*UNIAXIAL, "--length", "5"], "--length: there is no unit"),
        (HEADER, L, [*UNIAXIAL, "--columns", "Kraft=force"], "there is no column 'Kraft'"),
    ],
)
def test_what_is_not_stated_is_asked_for(read, tmp_path, header, x, options, asked):
    assert asked in read.refuses(save(tmp_path / "data.csv", [header, *rows_of(x, P)]), *options)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".xls"])
@pytest.mark.parametrize(
    "arrange",
    [
        lambda a, b: [*a, [], [], *b],
        lambda a, b: [a[1], a[0], *a[2:], b[0], *b[2:]],
        lambda a, b: beside(a, b),
        lambda a, b: beside(a, [[], [], [], *b], gap=1),
        lambda a, b: [*beside(a, b, gap=2), [], ["Mean", 3.5], ["Measured at 37 °C"]],
    ],
)
def test_tests_stacked_or_side_by_side(read, tmp_path, suffix, arrange):
    rows = arrange(block("uniaxial", "Uniaxial tension"), block("pure_shear", "Pure shear"))
    result = read(save(tmp_path / f"data{suffix}", rows))
    assert_modes(result, "uniaxial", "pure_shear")
    assert [curve["test"] for curve in result["curves"]] == ["Uniaxial tension", "Pure shear"]


def test_one_test_a_sheet_or_a_file(read, tmp_path):
    sheets = {mode: block(mode)[1:] for mode in PIOLA}
    assert_modes(read(save(tmp_path / "data.xlsx", {"Notes": [["Day 2"]]} | sheets)), *PIOLA)
    files = [save(tmp_path / f"{mode}.csv", rows) for mode, rows in sheets.items()]
    result = read(*files)
    assert_modes(result, *PIOLA)
    assert len(result["inputs"]) == 3
    assert "twice" in read.refuses(files[0], files[0])


def test_a_title_settles_the_mode_only_if_it_is_plain(read, tmp_path):
    for title in ("Uniaxial cross-fibre", "Uniaxial and equibiaxial", "Planar"):
        assert "--mode" in read.refuses(save(tmp_path / "data.csv", block("uniaxial", title)))
    data = save(tmp_path / "data.csv", block("uniaxial") + block("equibiaxial"))
    assert "called 'equibiaxial', but given mode uniaxial" in read.refuses(data, *UNIAXIAL)


def test_rows_of_axes_and_units_and_forces_on_two_axes(read, tmp_path):
    header = [["Displacement", None, "Force", None], ["x", "y", "x", "y"], ["mm", "mm", "N", "mN"]]
    rows = rows_of(10 * (L - 1), 4 * (L - 1), 8 * 0.5 * P / 1e3, 10 * 0.5 * 2 * P)
    size = ["--length", "10mm", "--width", "8mm", "--thickness", "500um"]
    result = read(save(tmp_path / "data.csv", header + rows), *size)
    second = (1 + L) / 2
    expected = [("biaxial", f"P{i}", rows_of(L, second, i * P)) for i in (1, 2)]
    assert_points(result, expected)


def test_numbered_pairs_of_columns_are_not_taken_for_axes(read, tmp_path):
    header = ["Stretch 1", "P 1 (kPa)", "Stretch 2", "P 2 (kPa)"]
    data = save(tmp_path / "data.csv", [header, *rows_of(L, P, L, 2 * P)])
    assert "add --mode" in read.refuses(data)
    assert len(read(data, "--mode", "biaxial")["curves"]) == 2


@pytest.mark.parametrize("marks", [",.", ".,", "\u00a0,", "'."])
def test_thousands_separators_before_a_decimal_mark(read, tmp_path, marks):
    spelling = str.maketrans(",.", marks)
    steps = (f"{x:,.2f};{1e3 * y:,.12f}\n".translate(spelling) for x, y in rows_of(L, P))
    (tmp_path / "uniaxial.csv").write_text("stretch;P (Pa)\n" + "".join(steps))
    assert_modes(read(tmp_path / "uniaxial.csv"), "uniaxial")


def test_units_in_a_windows_encoding(read, tmp_path):
    header = [["Probe 3 bei 37 °C, Größe 5 mm²"], ["Disp", "Stress P"], ["µm", "N/mm²"]]
    data = save(tmp_path / "data.csv", header + rows_of(5e3 * (L - 1), P / 1e3))
    data.write_bytes(data.read_text().encode("cp1252"))
    assert_modes(read(data, *UNIAXIAL, "--length", "5mm"), "uniaxial")


def test_a_rigs_summary_is_not_a_test(read, tmp_path):
    summary = [["Length (mm)", "Load (N)"], [5, 0.05], []]
    steps = [["Extension (mm)", "Load (mN)"], *rows_of(5 * (L - 1), 6 * P), ["Peak", 50]]
    data = save(tmp_path / "data.csv", summary + steps)
    assert_modes(read(data, *UNIAXIAL, "--length", "5mm", "--area", "6mm2"), "uniaxial")


@pytest.mark.parametrize("labels", [[], ["sample", "mode"]])
def test_predict_takes_stretches_alone(auricle, tmp_path, labels):
    # A first row of M and 1 must not pass for the units metre and one.
    rows = [[*labels, "stretch"], *[[*["M", "uniaxial"][: len(labels)], f"{x:g}"] for x in L]]
    law, out = write_law(tmp_path / "law.json", {"I1": [5]}), tmp_path / "out.csv"
    auricle("mech", "predict", law, "--data", save(tmp_path / "uniaxial.csv", rows), "-o", out)
    assert [row["P1_kPa"] for row in read_rows(out)] == pytest.approx(P)


def test_columns_of_numbers_between_spaces(read, tmp_path):
    data = tmp_path / "data.txt"
    np.savetxt(data, rows_of(L, P), header="stretch  P (kPa)")
    assert_modes(read(data, *UNIAXIAL), "uniaxial")
    data.write_text(data.read_text() + "   7.5\n")
    assert "which cell is which" in read.refuses(data, *UNIAXIAL)


def test_a_mark_that_may_separate_thousands_is_not_guessed(read, tmp_path):
    data = tmp_path / "data.csv"
    steps = "".join(f"{5 * i}\t{i},250\n" for i in range(1, 9))
    data.write_text("Engineering strain (%)\tP (Pa)\n" + steps)
    assert "--decimal comma" in read.refuses(data, *UNIAXIAL)
    assert read(data, *UNIAXIAL, "--decimal", "comma")["curves"][0]["measured"][0] == 1.25e-3


def test_compression_counted_as_positive_is_not_read_as_tension(read, tmp_path):
    rows = [["Uniaxial compression"], ["strain_1", "P1_kPa"], *rows_of(L - 1, P)]
    data = save(tmp_path / "data.csv", rows)
    assert "turn the signs" in read.refuses(data)
    turned = read(data, "--columns=-strain_1,-P1_kPa")
    assert_points(turned, [("uniaxial", "P1", rows_of(2 - L, -P))])


def test_numbers_that_are_not_read_are_reported(read, tmp_path):
    other = [["Dehnung", "Spannung"], *rows_of(L, P)]
    assert warns(read(save(tmp_path / "a.csv", other + block("uniaxial"))), "no known header")
    book = save(tmp_path / "b.xlsx", {"one": block("uniaxial"), "two": other})
    assert warns(read(book), "sheet 'two' holds numbers")
    below = save(tmp_path / "c.csv", block("uniaxial") + other)
    assert "c.csv:12:1: Stretch is 'Dehnung'" in read.refuses(below)


MANIFEST = """
file = "data.xlsx"
stress = "cauchy"

[[table]]
sheet = "rig"
range = "B3:C"
columns = ["stretch", "stress (MPa)"]
mode = "uniaxial"
sample = "left"

[[table]]
file = "more/forces.csv"
mode = "equibiaxial"
sample = "right"
length = "10 mm"
width = "10 mm"
thickness = "2 mm"
"""


@pytest.fixture
def manifest(tmp_path):
    rig = [["Run", 7, 8], [], *rows_of(range(9), L, P * L / 1e3)]
    save(tmp_path / "data.xlsx", {"old": rows_of(L, 2 * P), "rig": rig})
    (tmp_path / "more").mkdir()
    forces = rows_of(10 * (L - 1), 20 * PIOLA["equibiaxial"])
    save(tmp_path / "more/forces.csv", [["u (mm)", "F (mN)"], *forces])
    (tmp_path / "tests.toml").write_text(MANIFEST)
    return tmp_path / "tests.toml"


def test_a_manifest_picks_and_names_the_tests(read, manifest):
    result = read(manifest)
    assert_modes(result, "uniaxial", "equibiaxial")
    assert [curve["sample"] for curve in result["curves"]] == ["left", "right"]
    assert len(result["inputs"]) == 3


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('stress = "cauchy"', "", 'add stress = "piola|cauchy'),
        ('sheet = "rig"', "", 'add sheet = "NAME"'),
        ('sample = "left"', "", "some tests name their sample"),
        ('"rig"', '"rog"', "there is no sheet 'rog'; choose from 'old', 'rig'"),
        ("range", "cells", "this key is unknown"),
        ("B3:C", "C:B", "tests.toml:7"),
        ("data.xlsx", "tests.toml", "must name a text file or a workbook"),
    ],
)
def test_a_fault_in_a_manifest_is_named(read, manifest, old, new, cause):
    manifest.write_text(MANIFEST.replace(old, new))
    assert cause in read.refuses(manifest)


def test_predict_answers_in_each_blocks_own_terms(auricle, manifest, tmp_path):
    law, out = write_law(tmp_path / "law.json", {"I1": [10]}), tmp_path / "out.csv"
    auricle("mech", "predict", law, "--data", manifest, "-o", out)
    rows = read_rows(out)
    assert [row["mode"] for row in rows] == 9 * ["uniaxial"] + 9 * ["equibiaxial"]
    assert [row["stress (MPa)"] for row in rows[:9]] == pytest.approx(2 * P * L / 1e3)
    assert [row["F (mN)"] for row in rows[9:]] == pytest.approx(40 * PIOLA["equibiaxial"])
    member = tmp_path / "more/forces.csv"
    assert "lost" in auricle.refuses("mech", "predict", law, "--data", manifest, "-o", member)


def timed_block(mode, header):
    rows = rows_of(np.arange(len(L)), L, PIOLA[mode])
    return [[mode], ["Time (s)", *header], *rows, [], ["Max", None, max(PIOLA[mode])]]


@pytest.mark.parametrize("gap", [0, 1])
@pytest.mark.parametrize(
    ("header", "options"),
    [(HEADER, []), (["λ circ", "Stress circ (kPa)"], ["--columns", "λ circ=λ,Stress circ=P"])],
)
def test_tests_side_by_side_keep_the_column_that_leads_them(read, tmp_path, header, options, gap):
    rows = beside(*(timed_block(mode, header) for mode in PIOLA), gap=gap)
    result = read(save(tmp_path / "data.xlsx", rows), *options)
    assert_modes(result, *PIOLA)
    assert [curve["test"] for curve in result["curves"]] == list(PIOLA)


def test_a_stated_name_may_not_come_twice_in_one_test(read, tmp_path):
    data = save(tmp_path / "data.csv", [["Weg", "Kraft", "Kraft"], *rows_of(L, P, 2 * P)])
    cause = read.refuses(data, *UNIAXIAL, "--columns", "Weg=stretch,Kraft=P_kPa")
    assert "two columns 'Kraft'; name the one you mean by its letter, such as B" in cause


def test_sheets_are_said_to_be_one_specimen(auricle, tmp_path):
    data = save(tmp_path / "data.xlsx", {name: block("uniaxial") for name in ("LA-1", "LA-2")})
    assert "2 sheets of tests are taken as one specimen" in auricle("inspect", data)["notes"][0]
    assert auricle("inspect", data, "--sample", "LA")["notes"] == []
