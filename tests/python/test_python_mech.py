import inspect
import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import auricle
from auricle import ep, mech

NEO_HOOKE = {
    "format_version": 1,
    "stress_unit": "kPa",
    "fibres": "tension",
    "terms": [{"term": "I1", "amplitude": 2.5}],
}


@pytest.mark.parametrize(
    ("function", "command"),
    [
        (mech.discover, mech._DISCOVER),
        (mech.predict, mech._PREDICT),
        (mech.export, mech._EXPORT),
        (ep.simulate, ep._SIMULATE),
        (ep.fit, ep._FIT),
        (ep.calibrate, ep._CALIBRATE),
        (ep.predict, ep._PREDICT),
    ],
)
def test_a_function_has_every_option_of_its_command(function, command):
    parameters = inspect.signature(function).parameters
    assert parameters.keys() - {"progress", "reuse"} == command.options.keys()
    assert all(f"{name}: " in function.__doc__ for name in list(parameters)[2:])


def test_a_table_in_memory_gives_the_law_of_its_file(law, atrium_file, command, tmp_path):
    expected = command("mech", "discover", atrium_file, "-o", tmp_path, "--resamples", 50)
    assert law.info["law"] == expected["law"]
    assert law.info["uncertainty"] == expected["uncertainty"]
    assert law.terms["K2"]["amplitude"] == pytest.approx(1.37, rel=1e-3)
    assert law.determined and law.r2 > 0.9999
    assert law.formula in repr(law)


@pytest.mark.parametrize(
    "form",
    [
        lambda table: {name: table[name].to_numpy() for name in table} | {"mode": "biaxial"},
        lambda table: table.to_records(index=False),
        lambda table: table.set_index("test"),
        lambda table: table.convert_dtypes().assign(notes=['a "b",\nc', None, pd.NA] * 35),
        lambda table: [part for _, part in table.groupby("test", sort=False)],
        lambda table: table.set_axis(np.arange(len(table))[::-1]),
    ],
)
def test_each_form_of_table_gives_the_same_law(form, atrium, law):
    assert (
        auricle.discover(form(atrium), resamples=0).info["curves"][1]["measured"]
        == (law.info["curves"][1]["measured"])
    )


@pytest.mark.parametrize("form", [np.array, pd.DataFrame])
def test_columns_without_names_are_named_by_options(form):
    stretch = np.round(np.linspace(1.011, 1.911, 10), 3)
    stress = np.round(5 * (stretch - stretch**-2), 3)
    data = form(np.column_stack([stress, stretch]))
    found = auricle.discover(data, columns=["P_kPa", "stretch"], mode="uniaxial", resamples=0)
    assert found.info["curves"][0]["measured"] == list(stress)


def test_prediction_follows_the_closed_form():
    stretch = np.linspace(0.7, 1.9, 7)
    tests = {"test": "-µ, a", "mode": "uniaxial", "stretch_1": stretch}
    predicted = auricle.predict(NEO_HOOKE, tests)
    np.testing.assert_allclose(predicted["P1_kPa"], 5 * (stretch - stretch**-2), atol=1e-9)
    assert list(predicted.table["test"]) == ["-µ, a"] * 7
    loads = {"mode": "uniaxial", "stretch_1": np.nan * stretch, "P1_kPa": predicted["P1_kPa"]}
    np.testing.assert_allclose(auricle.predict(NEO_HOOKE, loads)["stretch_1"], stretch, atol=1e-8)


def test_a_prediction_from_a_european_file_has_numbers(tmp_path):
    (tmp_path / "tests.csv").write_text("mode;stretch_1\nuniaxial;2,0\nuniaxial;0,5\n")
    predicted = auricle.predict(NEO_HOOKE, tmp_path / "tests.csv")
    np.testing.assert_allclose(predicted["P1_kPa"], [8.75, -17.5])
    with pytest.raises(auricle.InputError, match="also an input"):
        predicted.save(tmp_path / "tests.csv")


def test_a_doubt_is_a_warning(law):
    with pytest.warns(auricle.TrustWarning, match="outside the fitted range") as caught:
        auricle.predict(law, {"mode": "equibiaxial", "stretch_1": [1.9]})
    assert caught[0].filename == __file__


def test_export_is_the_commands(law, command, tmp_path):
    law.save(tmp_path / "run")
    command("mech", "export", tmp_path / "run/law.json", "--to", "abaqus", "-o", tmp_path / "a.f")
    exported = auricle.export(law, "abaqus")
    assert exported.text == (tmp_path / "a.f").read_text()
    assert exported.save(tmp_path / "b.for").read_text() == exported.text
    assert auricle.export(tmp_path / "run", "abaqus").input_block == exported.input_block


def test_errors_have_the_commands_messages(atrium, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bad = atrium.assign(stretch_1=atrium["stretch_1"].mask(atrium.index == 12, -0.02))
    bad.to_csv("data.csv", index=False)
    for options, words in [({}, []), ({"library": "x"}, ["--library", "x"])]:
        with pytest.raises(auricle.InputError) as raised:
            auricle.discover(bad, **options)
        assert f"auricle: {raised.value}\n" == command(
            "mech", "discover", "data.csv", "-o", "run", *words
        )
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), auricle.InputError)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (np.zeros(9), "data: this is a ndarray"),
        ({"stretch_1": [1, 2], "P1_kPa": [0]}, "columns differ in length"),
        ({"stretch_1": np.ones((3, 2))}, "stretch_1: the shape is"),
        ("--help", "--help: cannot open"),
    ],
)
def test_bad_data_is_named(data, cause):
    with pytest.raises(auricle.InputError, match=cause):
        auricle.discover(data)


def test_saving_loses_nothing(law, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(auricle.InputError, match="not empty"):
        law.save(tmp_path)
    pickle.loads(pickle.dumps(law)).save(tmp_path, force=True)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert json.loads((tmp_path / "result.json").read_text()) == law.info
    assert auricle.load(tmp_path).files == law.files


def test_loading_names_what_is_missing(law, tmp_path):
    with pytest.raises(auricle.InputError, match=r"no result\.json"):
        auricle.load(tmp_path)
    (law.save(tmp_path) / "law.json").unlink()
    with pytest.raises(auricle.InputError, match=r"law\.json"):
        auricle.load(tmp_path)


def test_the_plot_shows_each_curves_data(law, atrium):
    figure = law.plot()
    assert len(figure.axes) == 10
    first = atrium[atrium["test"] == atrium["test"][0]]
    np.testing.assert_allclose(figure.axes[1].lines[1].get_xydata(), first[["stretch_2", "P2_kPa"]])


def test_a_wrong_keyword_is_named_with_the_nearest(atrium):
    with pytest.raises(
        TypeError, match=r"discover\(\) got .* 'thicknes'. Did you mean 'thickness'"
    ):
        auricle.discover(atrium, thicknes="1mm")


def test_an_unstable_law_is_not_determined(atrium):
    with pytest.warns(auricle.TrustWarning, match="not elliptic"):
        found = auricle.discover(atrium, include="I1^2", terms=1, resamples=0)
    assert str(found).startswith("Tentative") and not found.determined


def test_tests_side_by_side_survive_the_names_that_pandas_gives_them():
    rows = [f"{x},{5 * (x - x**-2)},,{x},{6 * (x - x**-2)}" for x in np.linspace(1, 1.5, 9)]
    table = pd.read_csv(io.StringIO("\n".join(["stretch,P_kPa,,stretch,P_kPa", *rows])))
    found = auricle.inspect(table, mode="uniaxial").info
    assert [block["unread"] for block in found["blocks"]] == [[], []]


def test_a_tilde_is_the_home_folder(law, atrium, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(law.save("~/run"))
    atrium.to_csv(tmp_path / "tests.csv", index=False)
    auricle.predict("~/run", data=["~/tests.csv"], output="~/a.csv").save("~/b.csv")
    assert {path.name for path in tmp_path.iterdir()} == {"run", "tests.csv", "a.csv", "b.csv"}
    assert auricle.load("~/run").formula == law.formula


def test_a_slip_is_named(law, atrium):
    with pytest.raises(auricle.InputError, match="runs/typo: there is no such run"):
        auricle.predict("runs/typo", atrium, mode="uniaxial")
    with pytest.raises(auricle.InputError, match="a dict of tables"):
        auricle.discover({"Sheet1": atrium})
    with pytest.raises(auricle.InputError, match="--terms = true"):
        auricle.discover(atrium, terms=True)
    with pytest.raises(KeyError, match="P1_kPa"):
        auricle.predict(law, atrium)["P1"]
    assert auricle.discover(atrium, terms=2.0, resamples=0).info["settings"]["terms"] == 2
