"""Predictions without a query's file."""

from pathlib import Path

import numpy as np
import pytest
import scipy.io
from recording_tools import TINY, beats, save

X, Y, T = np.arange(0.025, 3, 0.05), np.arange(0.025, 1, 0.05), np.arange(0, 0.2, 0.005)
SHEET = beats(10 * X, 1000 * T)[:, None, :] * np.linspace(0.8, 1, len(Y))[:, None]
UNITS = ("--length-unit", "cm", "--time-unit", "s")


@pytest.fixture(scope="module")
def run(auricle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("asking")
    source = save(folder / "a.npz", x=X, y=Y, t=T, V=SHEET.T)
    auricle("ep", "fit", source, "-o", folder / "run", *TINY, *UNITS, "--time-range", "0.02,0.15")
    return folder / "run"


@pytest.fixture
def predict(auricle, tmp_path):
    def ask(run, *options):
        auricle("ep", "predict", run, "-o", tmp_path / "out.npz", *options)
        return dict(np.load(tmp_path / "out.npz"))

    return ask


@pytest.mark.parametrize(
    ("options", "asked"),
    [
        ([], {}),
        (["--times", "0.033"], {"t": [0.033]}),
        (["--time-range", "0.1,0.112"], {"t": [0.1, 0.105, 0.11]}),
        (["--time-range", "0.1,0.13", "--frame-interval", 0.01], {"t": [0.1, 0.11, 0.12, 0.13]}),
        (["--frame-rate", 20], {"t": [0.02, 0.07, 0.12]}),
        (["--pixel-size", "1,0.5"], {"x": [0.5, 1.5, 2.5], "y": [0.25, 0.75]}),
        (["--pixel-size", 2], {"x": [1], "y": [0.5]}),
    ],
)
def test_options_give_what_a_query_would(predict, run, tmp_path, options, asked):
    wanted = {"x": X, "y": Y, "t": T[4:31]} | asked
    found = predict(run, *options)
    query = save(tmp_path / "query.npz", **wanted)
    for name, values in predict(run, "--at", query, "--axes", "x,y,t", *UNITS).items():
        assert found[name] == pytest.approx(values, abs=1e-6), name


def test_scattered_sites_come_back_or_become_a_grid(auricle, predict, tmp_path):
    x, y = np.random.default_rng(0).uniform(0, 6, (2, 25))
    source = save(tmp_path / "a.npz", x=x, y=y, t=1000 * T, V=beats(x, 1000 * T))
    auricle("ep", "fit", source, "-o", tmp_path / "run", *TINY, "--box", "0,6,0,6")
    own = predict(tmp_path / "run")
    np.testing.assert_array_equal(own["V"], predict(tmp_path / "run", "--at", source)["V"])
    assert predict(tmp_path / "run", "--pixel-size", 2)["V"].shape == (3, 3, len(T))


def test_a_grid_frames_a_shell(auricle, predict, tmp_path):
    sites = np.random.default_rng(0).normal(size=(3, 30))
    x, y, z = 4.5 * sites / np.linalg.norm(sites, axis=0)
    source = save(tmp_path / "a.npz", x=x, y=y, z=z, t=1000 * T, V=beats(x, 1000 * T))
    auricle("ep", "fit", source, "-o", tmp_path / "run", *TINY, "--shell", "4,5")
    found = predict(tmp_path / "run", "--pixel-size", 1, "--times", 50)
    radius = np.linalg.norm(np.meshgrid(*3 * [np.arange(-4.5, 5)]), axis=0)
    np.testing.assert_array_equal(np.isfinite(found["V"][..., 0]), (radius > 4) & (radius < 5))


def test_the_example_is_calibrated_and_forecast(auricle, examples, tmp_path):
    run, forecast = tmp_path / "run", tmp_path / "forecast.mat"
    model = ("--model", "mitchell-schaeffer", "--set", "D=0.15", "--estimate", "D")
    found = auricle("ep", "calibrate", examples / "strand.csv", "-o", run, *model, "--steps", 500)
    assert found["parameters"]["D"]["value"] == pytest.approx(0.1, rel=0.03)
    auricle("ep", "predict", run, "--times", "100,500", "-o", forecast)
    plateau, rest = scipy.io.loadmat(forecast)["V"].T
    assert plateau.min() > 0 and rest == pytest.approx(-80, abs=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--times", "0.1,0.05"], "later than the one before"),
        (["--times", "nan"], "must be finite"),
        (["--times", "0.1,0.3"], "use ep calibrate"),
        (["--time-range", "0.1"], "a first and a last time"),
        (["--frame-interval", 0], "must be positive"),
        (["--frame-rate", 1e12], "the limit is"),
        (["--pixel-size", 1e-4], "passes the limit"),
        (["--pixel-size", "1,1,1"], "each of the 2 axes"),
        (["--time-unit", "ms"], "requires --at"),
    ],
)
def test_what_cannot_be_given_is_refused(auricle, run, tmp_path, options, cause):
    assert cause in auricle.refuses("ep", "predict", run, "-o", tmp_path / "out.npz", *options)


def test_the_fitted_recording_is_never_replaced(auricle, run):
    assert "would be lost" in auricle.refuses("ep", "predict", run, "-o", run.parent / "a.npz")


def test_a_model_of_the_first_release_needs_a_query(auricle, tmp_path):
    model = next((Path(__file__).parents[1] / "fixtures/v1").rglob("model.cbor"))
    assert "--at" in auricle.refuses("ep", "predict", model, "-o", tmp_path / "out.npz")
