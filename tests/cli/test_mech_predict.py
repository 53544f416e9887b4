import mech_reference as reference
import pytest
from mech_reference import EVERY_TERM, load_step, read_rows, write_law, write_rows


@pytest.fixture
def predict(auricle, tmp_path):
    def run(law, rows, *options):
        data, out = write_rows(tmp_path / "data.csv", rows), tmp_path / "out.csv"
        result = auricle("mech", "predict", law, "--data", data, "-o", out, *options)
        return read_rows(out), result

    return run


def every_mode(fibres):
    steps = [(mode, [g]) for mode in reference.SHEARS for g in (-0.3, 0.4)]
    steps += [(mode, ends) for mode in reference.DRIVEN_AXES for ends in ([1.2, 1.1], [0.85, 1.05])]
    return [load_step(EVERY_TERM, mode, amounts, fibres) for mode, amounts in steps]


def without(rows, *prefixes):
    return [{k: v for k, v in row.items() if not k.startswith(prefixes)} for row in rows]


def assert_same_rows(found, expected, tolerance):
    for one, other in zip(found, expected, strict=True):
        assert one == {
            name: x if isinstance(x, str) else pytest.approx(x, rel=tolerance, abs=1e-12)
            for name, x in other.items()
        }


@pytest.mark.parametrize("fibres", ["tension", "both"])
def test_every_term_in_every_mode_by_stretch_and_by_load(predict, tmp_path, fibres):
    law, rows = write_law(tmp_path / "law.json", EVERY_TERM, fibres), every_mode(fibres)
    assert_same_rows(predict(law, without(rows, "P"))[0], rows, 1e-10)
    assert_same_rows(predict(law, without(rows, "stretch", "gamma"))[0], rows, 1e-9)


def test_a_sheet_that_snaps_through_finds_its_shape(predict, tmp_path):
    terms = {"I1": [2.3], "exp(K2)": [0.7, 1.9], "exp(I4_1^2)": [0.4, 6.0]}
    load = {"test": "biaxial", "mode": "biaxial", "P1_kPa": 412.0, "P2_kPa": 391.7}
    (found,), _ = predict(write_law(tmp_path / "law.json", terms), [load])
    carried = load_step(terms, "biaxial", [found["stretch_1"], found["stretch_2"]])
    assert {name: carried[name] for name in load} == pytest.approx(load)


def test_measures_and_units_are_kept(predict, tmp_path):
    law = write_law(tmp_path / "law.json", EVERY_TERM)
    row = load_step(EVERY_TERM, "biaxial", [1.2, 1.1])
    strains = {"mode": "biaxial", "strain_1": 0.2, "green_2": (1.1**2 - 1) / 2}
    stresses = {"sigma1_MPa": 1.2e-3 * row["P1_kPa"], "S2_Pa": 1e3 * row["P2_kPa"] / 1.1}
    expected = [strains | stresses]
    assert_same_rows(predict(law, [strains | dict.fromkeys(stresses, 7)])[0], expected, 1e-10)
    wrong = [strains | {"strain_1": 0, "green_2": 0} | stresses]
    assert_same_rows(predict(law, wrong, "--load-controlled")[0], expected, 1e-9)


@pytest.mark.parametrize(
    ("side", "law"), [("left", reference.LEFT_ATRIUM), ("right", reference.RIGHT_ATRIUM)]
)
def test_the_examples_come_from_the_papers_laws(predict, examples, side, law):
    shipped = read_rows(examples / f"atrium-{side}-synthetic.csv")
    loads = read_rows(examples / "atrium-loads.csv")
    assert_same_rows(predict(examples / f"atrium-{side}.json", loads)[0], shipped, 1e-10)
    for row in shipped[::5]:
        exact = load_step(law, "biaxial", [row["stretch_1"], row["stretch_2"]], "both")
        assert_same_rows([row], [exact | {"test": row["test"]}], 1e-9)


def test_leaving_the_fitted_range_is_reported(auricle, predict, examples, tmp_path):
    data = examples / "atrium-right-synthetic.csv"
    auricle("mech", "discover", data, "-o", tmp_path / "run", "--resamples", 0)
    law = tmp_path / "run/law.json"
    assert predict(law, read_rows(data))[1]["warnings"] == []
    # Each stretch of the second row was reached, but not both at once.
    rows = [{"mode": "biaxial", "stretch_1": x, "stretch_2": x} for x in (1.1, 1.27, 0.95)]
    result = predict(law, [*rows, {"mode": "shear_12", "gamma": 0.1}])[1]
    assert result["lines_outside_range"] == [3, 4, 5]
    assert "outside the fitted range" in result["warnings"][0]


def test_a_name_is_not_left_as_a_formula(predict, examples):
    row = {"test": '=1+1,"x"', "mode": "uniaxial", "stretch_1": 0.9}
    written = predict(examples / "atrium-left.json", [row])[0][0]
    assert written["test"] == "'" + row["test"]
    assert written["P1_kPa"] < 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format_version": 1', '"format_version": 2', "upgrade"),
        ('"K2"', '"K9"', "'K9' is not a known term"),
        ("1.37", "-1.37", "not negative"),
        ('"terms"', '"other"', "this is not a law"),
        ("kPa", "psi", "not a known unit"),
        ("0.0988", "1e6", "overflows"),
        ("]", "", "not valid JSON"),
    ],
)
def test_a_bad_law_is_refused(auricle, examples, tmp_path, old, new, cause):
    law, out = tmp_path / "law.json", tmp_path / "out.csv"
    law.write_text((examples / "atrium-left.json").read_text().replace(old, new))
    data = examples / "atrium-left-synthetic.csv"
    assert cause in auricle.refuses("mech", "predict", law, "--data", data, "-o", out)
    assert not out.exists()


def test_the_data_are_not_overwritten(auricle, examples, tmp_path):
    data = write_rows(tmp_path / "data.csv", [{"mode": "uniaxial", "stretch_1": 1.1}])
    law = examples / "atrium-left.json"
    assert "would be lost" in auricle.refuses("mech", "predict", law, "--data", data, "-o", data)


def test_a_runs_folder_stands_for_its_law(auricle, examples, tmp_path):
    law = tmp_path / "law.json"
    law.write_bytes((examples / "atrium-left.json").read_bytes())
    data = ("--data", examples / "atrium-loads.csv")
    assert auricle("mech", "predict", tmp_path, *data, "-o", tmp_path / "out.csv")["rows"] == 105
    assert "lost" in auricle.refuses("mech", "export", tmp_path, "--to", "c", "-o", law)
    assert ".csv" in auricle.refuses("mech", "predict", law, *data, "-o", tmp_path / "out.XLSX")


def test_a_law_without_stiffness_is_refused(auricle, tmp_path):
    law = write_law(tmp_path / "law.json", {"I1": [0]})
    words = ("mech", "export", law, "--to", "felupe", "-o", tmp_path / "material.py")
    assert "no terms above zero" in auricle.refuses(*words)


def test_a_copied_number_keeps_its_thousands(auricle, tmp_path):
    law, out = write_law(tmp_path / "law.json", {"I1": [2.5]}), tmp_path / "out.csv"
    points, commas = tmp_path / "points.csv", tmp_path / "commas.csv"
    points.write_text("mode\tstretch_1\ttime\nuniaxial\t2.0\t1,234.5\n")
    commas.write_text("mode;stretch_1;time\nuniaxial;0,5;2.345,6\n")
    auricle("mech", "predict", law, "--data", points, "--data", commas, "-o", out)
    assert [line.split("\t")[2:] for line in out.read_text().splitlines()[1:]] == [
        ["2.0", "1,234.5", "8.75"],
        ["0.5", "2,345.6", "-17.5"],
    ]


def test_a_long_table_keeps_its_order_and_gains_a_column_late(predict, tmp_path):
    stretches = [1 + step / 10_000 for step in range(9000)]
    rows = [{"mode": "uniaxial", "stretch_1": x} for x in stretches]
    law = write_law(tmp_path / "law.json", {"I1": [2.5]})
    found = predict(law, [*rows, {"mode": "shear_12", "gamma": 0.2}])[0]
    expected = [5 * (x - x**-2) for x in stretches]
    assert [row["P1_kPa"] for row in found[:-1]] == pytest.approx(expected, abs=1e-11)
    assert found[-1]["P_shear_kPa"] == pytest.approx(1)
    assert {line.count(",") for line in (tmp_path / "out.csv").read_text().splitlines()} == {4}


@pytest.mark.parametrize("options", [[], ["--include", "I1^2", "--terms", 1]])
def test_a_tentative_law_stays_so(auricle, predict, examples, tmp_path, options):
    data, run, out = examples / "atrium-left-synthetic.csv", tmp_path / "run", tmp_path / "law.c"
    auricle("mech", "discover", data, "-o", run, "--resamples", 0, *options)
    exported = auricle("mech", "export", run, "--to", "c", "-o", out)
    for result in (exported, predict(run, read_rows(data))[1]):
        assert ("tentative" in str(result["warnings"])) == bool(options)
    assert ("TENTATIVE" in out.read_text()) == bool(options)
