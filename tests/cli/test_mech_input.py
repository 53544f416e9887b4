import re

import pytest

QUICK = ["--terms", 2, "--resamples", 0]


@pytest.fixture(scope="module")
def clean(examples):
    return (examples / "atrium-left-synthetic.csv").read_text().replace("t2_1_t1_1", "égal")


def fit(auricle, folder, content):
    folder.mkdir()
    (folder / "data.csv").write_bytes(content)
    result = auricle("mech", "discover", folder / "data.csv", "-o", folder / "run", *QUICK)
    return result["law"], [curve["test"] for curve in result["curves"]]


def european(text):
    return re.sub(r"(?<=;)(\d+)\.", r"\1,", text.replace(",", ";"))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        lambda text: european(text).encode("cp1252"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\n,,,,,\n\n").encode(),
        lambda text: text.replace(",", " , ").encode(),
        lambda text: "E\u0301gal".join(text.rsplit("égal", 3)).encode(),
        lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text).encode(),
        lambda text: ("Left atrium, day 2\n\n" + text + "# end\n").encode(),
        lambda text: text.replace("biaxial", "Biaxial").replace("P1_kPa", "p1 (KPA)").encode(),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_law(auricle, clean, tmp_path, save):
    expected = fit(auricle, tmp_path / "clean", clean.encode())
    assert fit(auricle, tmp_path / "saved", save(clean)) == expected


def cell(line, column, value):
    def edit(text):
        rows = [row.split(",") for row in text.splitlines()]
        rows[line - 1][column - 1] = value
        return "\n".join(map(",".join, rows))

    return edit


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (cell(1, 4, "other"), "there is no column 'stretch_2'"),
        (cell(1, 6, "other"), "there is no column 'P2_kPa'"),
        (cell(1, 5, "P1"), "'P1' has no unit: add --stress-unit"),
        (cell(1, 5, "P1_mPa"), "'mPa' is not a known unit"),
        (cell(1, 6, "P1_kPa"), "two columns"),
        (cell(5, 3, "-0.02"), "data.csv:5:3: stretch_1 is -0.02"),
        (cell(5, 3, ""), "data.csv:5:3: stretch_1 is empty"),
        (cell(6, 5, "nan"), "data.csv:6:5: P1_kPa is 'nan'"),
        (cell(6, 5, "1e300"), "data.csv:6:5"),
        (cell(6, 5, '"1,234"'), "one decimal mark"),
        (cell(6, 5, "1,5"), "data.csv:6:7: the row has 7 cells"),
        (cell(7, 2, "twist"), "data.csv:7:2: 'twist' is not a mode"),
        (cell(7, 2, "uniaxial"), "contradicts mode uniaxial"),
        (cell(7, 2, "equibiaxial"), "but mode equibiaxial makes it"),
        (cell(8, 1, '"open'), "data.csv:8: a quotation mark is not closed"),
        (lambda text: "", "data.csv"),
        (lambda text: text.splitlines()[0], "no rows"),
        (lambda text: "\n".join(text.splitlines()[:4]), "too few points"),
        (lambda text: re.sub(r",[\d.]+,[\d.]+\n", ",3,3\n", text), "constant"),
        (lambda text: re.sub(r",([\d.]+),([\d.]+)\n", r",-\1,-\2\n", text), "check its sign"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(auricle, clean, tmp_path, spoil, cause):
    data = tmp_path / "data.csv"
    data.write_text(spoil(clean))
    assert cause in auricle.refuses("mech", "discover", data, "-o", tmp_path / "run")
    assert list(tmp_path.iterdir()) == [data]


@pytest.mark.parametrize(
    "options",
    [
        ["--terms", 0],
        ["--library", "cubic"],
        ["--modes", "twist"],
        ["--modes", "uniaxial"],
        ["--include", "I9"],
        ["--exclude", "*"],
        ["--alpha", 1],
        ["--alpha", "nan", "--method", "network"],
        ["--p", 0, "--method", "network"],
        ["--resamples", 3],
    ],
)
def test_a_bad_option_is_named(auricle, examples, tmp_path, options):
    data = examples / "atrium-left-synthetic.csv"
    assert options[0] in auricle.refuses("mech", "discover", data, "-o", tmp_path / "run", *options)
    assert not list(tmp_path.iterdir())


def test_a_missing_file_is_named(auricle, tmp_path):
    assert "absent.csv" in auricle.refuses("mech", "discover", "absent.csv", "-o", tmp_path / "run")
