"""Writes tables as labs keep them, and reads back the curves that the command took from them."""

import numpy as np
import openpyxl
import xlwt

STRETCH = np.linspace(1, 1.4, 9)
# Neo-Hookean closed forms for first Piola stress in kPa, with a shear modulus of 10 kPa.
PIOLA = {
    "uniaxial": 10 * (STRETCH - STRETCH**-2),
    "equibiaxial": 10 * (STRETCH - STRETCH**-5),
    "pure_shear": 10 * (STRETCH - STRETCH**-3),
}


def rows_of(*columns):
    return np.column_stack(columns).tolist()


def beside(*blocks, gap=0):
    widths = [max(map(len, block)) + gap for block in blocks]
    rows = [[] for _ in range(max(map(len, blocks)))]
    for block, width in zip(blocks, widths, strict=True):
        for index, row in enumerate(rows):
            cells = block[index] if index < len(block) else []
            row += [*cells, *[None] * (width - len(cells))]
    return rows


def save(path, content):
    """`content` is rows, or for a workbook the rows of each sheet by its name."""
    sheets = content if isinstance(content, dict) else {"Sheet1": content}
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(path)
    elif path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for index, row in enumerate(rows):
                for column, cell in enumerate(row):
                    sheet.write(index, column, cell)
        book.save(path)
    else:
        lines = (",".join("" if cell is None else str(cell) for cell in row) for row in content)
        path.write_text("\n".join(lines) + "\n")
    return path


class Reader:
    def __init__(self, auricle, folder):
        self.auricle = auricle
        self.words = ["mech", "discover", "-o", folder / "run", "--force", "--terms", 1]
        self.words += ["--resamples", 0]

    def __call__(self, *words):
        return self.auricle(*self.words, *words)

    def refuses(self, *words):
        return self.auricle.refuses(*self.words, *words)


def points(result):
    """Each curve's mode and stress, and its rows of deformations and measured stress."""
    amounts = ("stretch_1", "stretch_2", "stretch_3", "gamma")
    return [
        (c["mode"], c["stress"], rows_of(*(c[key] for key in amounts if key in c), c["measured"]))
        for c in result["curves"]
    ]


def assert_points(result, expected, tolerance=1e-12):
    found = points(result)
    assert [curve[:2] for curve in found] == [curve[:2] for curve in expected]
    for one, other in zip(found, expected, strict=True):
        np.testing.assert_allclose(one[2], other[2], rtol=tolerance, atol=1e-12)


def assert_modes(result, *modes):
    assert_points(result, [(mode, "P1", rows_of(STRETCH, PIOLA[mode])) for mode in modes])


def warns(result, text):
    return any(text in warning for warning in result["warnings"])
