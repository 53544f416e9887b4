"""Published files, read as they are, against tidy tables made from them by other means."""

import pytest
from mech_tables import Reader, assert_points, points, warns

RUBBER = """
file = "{raw}/CANNsRUBBERdata.xlsx"
columns = "stretch, -, P (MPa)"

[[table]]
sheet = "Kopie von Sheet1"
range = "A:C"
mode = "uniaxial"

[[table]]
sheet = "Kopie von Sheet1"
range = "D1:F22"
mode = "equibiaxial"

[[table]]
sheet = "Sheet1"
range = "G6:I19"
mode = "pure_shear"
"""

# The tidy table mirrors the shear curve, which the last entry does too.
BRAIN = """
file = "{raw}/rawCXdata.dat"
stress_unit = "kPa"
table = [
  {{ test = "tension", mode = "uniaxial", columns = "A=stretch, B=P" }},
  {{ test = "compression", mode = "uniaxial", columns = "C=stretch, D=P" }},
  {{ test = "shear", mode = "shear_12", columns = "E=gamma, F=tau" }},
  {{ test = "shear", mode = "shear_12", columns = "E=-gamma, F=-tau", range = "2:17" }},
]
"""


@pytest.fixture
def read(auricle, tmp_path):
    return Reader(auricle, tmp_path)


@pytest.fixture
def raw(shared):
    return shared / "data/mechanics/raw"


@pytest.mark.parametrize(("text", "tidy"), [(RUBBER, "rubber-treloar"), (BRAIN, "brain-cortex")])
def test_rubber_and_brain(read, raw, tmp_path, text, tidy):
    manifest = tmp_path / "tests.toml"
    manifest.write_text(text.format(raw=raw))
    found, expected = (points(read(data)) for data in (manifest, raw.parent / f"{tidy}.csv"))
    for one, other in zip(found, expected, strict=True):
        assert one[:2] == other[:2]
        assert sorted(one[2]) == [pytest.approx(row, rel=1e-9) for row in sorted(other[2])]


def test_skin_needs_no_option(read, raw):
    expected = points(read(raw.parent / "skin-porcine.csv"))
    assert_points(read(raw / "NODE_porcine_skin_data_1.csv"), expected)


def test_the_rheometers_force_and_gap(read, raw):
    data = raw / "omni_slowcomp_inplane2.xlsx"
    assert "--stress piola" in read.refuses(data)
    options = ["--mode", "uniaxial", "--length", "11mm", "--diameter", "8mm"]
    (curve,) = read(data, *options, "--columns", "Axial force=-force")["curves"]
    assert len(curve["measured"]) == 448
    # The rig's own last strain, and half its normal stress.
    assert curve["stretch_1"][-1] == pytest.approx(1 - 0.197027, rel=1e-5)
    assert curve["measured"][-1] == pytest.approx(-10.161 / 2, rel=1e-4)


def test_muscle_is_ramp_and_hold(read, raw):
    assert "ramp-and-hold" in read.refuses(raw / "muscle_mag_vals.xls")
    options = ["--mode", "uniaxial", "--columns", "str=stretch,B=Cauchy stress (kPa)"]
    result = read(raw / "muscle_mag_vals.xls", "--sheet", "*", *options)
    assert warns(result, "ramp-and-hold")
    assert len(result["curves"]) == 6
    for curve in result["curves"]:
        assert curve["stretch_1"].count(min(curve["stretch_1"])) == 1


def test_no_tidy_table_loses_a_row(read, raw):
    for data in raw.parent.glob("*.csv"):
        assert data.stem == "reference-fits" or not warns(read(data), "elastic")


def test_unstable_laws_do_not_win_the_resamples(auricle, raw, tmp_path):
    # The skin's best-fitting laws are unstable, and lack a term of the recommended one.
    result = auricle("mech", "discover", raw.parent / "skin-porcine.csv", "-o", tmp_path / "run")
    frequency = result["uncertainty"]["term_frequency"]
    assert all(frequency[term] > 0.1 for term in result["chosen"]["terms"])
