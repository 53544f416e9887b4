"""`ep fit` and `ep predict` on an exact solution: the Aliev-Panfilov front without recovery."""

import json
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import scipy.io

MODEL = ("--model", "aliev-panfilov", "--set", "epsilon=0", "--set", "mu1=0")
SMALL = ("--width", 32, "--depth", 3)
QUICK = (*MODEL, *SMALL, "--steps", 1500)
BRIEF = (*MODEL, *SMALL, "--steps", 20)
X, Y, T = np.arange(0.1, 8, 0.2), np.arange(0.1, 2, 0.2), np.arange(9.0)


def front(x, t, d=0.1):
    return 1 / (1 + np.exp(np.sqrt(4 / d) * (x - 1.5 - np.sqrt(16 * d) * 0.49 * t)))


CABLE = front(X[:, None], T)
SHEET = np.repeat(CABLE[:, None, :], len(Y), axis=1)


def save(path, **arrays):
    scipy.io.savemat(path, arrays)
    return path


def rms(error):
    return np.sqrt(np.mean(error**2))


def predict(auricle, run, *options, **query):
    query = save(run.parent / "query.mat", **query)
    auricle("ep", "predict", run, "--at", query, "-o", run.parent / "out.mat", *options)
    return scipy.io.loadmat(run.parent / "out.mat")


@pytest.fixture
def cable(tmp_path):
    return save(tmp_path / "cable.mat", x=X, t=T, V=CABLE)


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


def test_held_out_frames_are_rebuilt_and_scored(auricle, cable, run):
    result = auricle("ep", "fit", cable, "-o", run, *QUICK, "--train-every", 4)
    held = np.arange(len(T)) % 4 != 0
    error = (predict(auricle, run, x=X, t=T, V=CABLE * np.nan)["V"] - CABLE)[:, held]
    linear = np.array([np.interp(T, T[~held], site[~held]) for site in CABLE])
    scores = result["scores"]["held_out"]
    assert rms(error) < 0.005
    assert scores["samples"] == error.size
    assert scores["rmse"] == pytest.approx(rms(error), rel=1e-3)
    assert scores["interpolation_rmse"] == pytest.approx(rms((linear - CABLE)[:, held]), rel=1e-4)
    assert result["warnings"] == []


def test_held_out_values_do_not_reach_the_fit(auricle, cable, tmp_path):
    spoilt = save(tmp_path / "spoilt.mat", x=X, t=T, V=np.where(T % 4 == 0, CABLE, 1 - CABLE))
    for source in (cable, spoilt):
        auricle("ep", "fit", source, "-o", tmp_path / source.stem, *BRIEF, "--train-every", 4)
    models = [(tmp_path / name / "model.cbor").read_bytes() for name in ("cable", "spoilt")]
    assert models[0] == models[1]


@pytest.mark.parametrize(("order", "options"), [((2, 1, 0), ()), ((1, 0, 2), ("--axes", "y,x,t"))])
def test_any_axis_order_gives_the_same_fit(auricle, tmp_path, order, options):
    fitted = []
    for name, axes, more in (("usual", (0, 1, 2), ()), ("other", order, options)):
        arrays = {"xx": X, "yy": Y, "tt": T, "Vsav": SHEET.transpose(axes)}
        source = save(tmp_path / f"{name}.mat", **arrays)
        auricle("ep", "fit", source, "-o", tmp_path / name, *BRIEF, *more)
        fitted.append(predict(auricle, tmp_path / name, **arrays)["V"])
    np.testing.assert_array_equal(fitted[0].transpose(order), fitted[1])


def test_noisy_scattered_sites_with_gaps_and_uneven_times(auricle, run, tmp_path):
    random = np.random.default_rng(0)
    x, y = random.uniform(0, 8, 60), random.uniform(0, 2, 60)
    t = np.array([0, 0.7, 2, 2.5, 4.1, 5, 6.8, 8])
    values = front(x[:, None], t) + random.normal(0, 0.03, (60, 8))
    values[random.random(values.shape) < 0.2] = np.nan
    source = save(tmp_path / "sites.mat", x=x, y=y, t=t, V=values)
    result = auricle("ep", "fit", source, "-o", run, *QUICK, "--box", "0,8,0,2")
    assert rms(predict(auricle, run, x=X, y=Y, t=T, V=SHEET)["V"] - SHEET) < 0.02
    assert result["warnings"] == []


def test_units_are_converted_and_given_back(auricle, run, tmp_path):
    arrays = {"x": X / 10, "t": T * 12.9e-3, "V": 100 * CABLE - 80}
    source = save(tmp_path / "millivolts.mat", **arrays)
    assert "--voltage-range" in auricle.refuses("ep", "fit", source, "-o", run, *MODEL)
    units = ("--length-unit", "cm", "--time-unit", "s", "--voltage-range=-80,20")
    result = auricle("ep", "fit", source, "-o", run, *QUICK, *units, "--train-every", 4)
    assert rms(predict(auricle, run, **arrays)["V"] - arrays["V"]) < 0.5
    assert result["warnings"] == []


def test_frames_outside_the_time_range_are_ignored(auricle, tmp_path):
    part = save(tmp_path / "part.mat", x=X, t=T[2:7], V=CABLE[:, 2:7])
    whole = save(tmp_path / "whole.mat", x=X, t=T, V=CABLE)
    auricle("ep", "fit", part, "-o", tmp_path / "a", *BRIEF)
    auricle("ep", "fit", whole, "-o", tmp_path / "b", *BRIEF, "--time-range", "1.5,6")
    assert (tmp_path / "a/model.cbor").read_bytes() == (tmp_path / "b/model.cbor").read_bytes()


def test_diffusion_across_straight_fibres_is_estimated(auricle, run, tmp_path):
    source = save(tmp_path / "sheet.mat", x=X, y=Y, t=T, V=SHEET)
    gates = save(tmp_path / "gates.mat", w0=0 * SHEET[..., 0])
    fibres = ("--fibre", "0,1", "--across", 0.25, "--initial-state", gates)
    result = auricle(
        "ep", "fit", source, "-o", run, *QUICK, *fibres, "--set", "D=0.25", "--estimate", "D"
    )
    found = result["parameters"]["D"]
    assert found["estimated"]
    assert found["value"] == pytest.approx(0.4, rel=0.02)
    assert len(found["trace"]) == len(result["history"]["step"])
    assert not result["parameters"]["k"]["estimated"]


def test_a_wrong_model_is_said_to_be_wrong(auricle, cable, run):
    result = auricle("ep", "fit", cable, "-o", run, *QUICK, "--set", "D=0.02")
    assert any("does not explain the data" in warning for warning in result["warnings"])


@pytest.mark.parametrize(("steps", "blamed"), [(20, "after only 20 of"), (14_000, "the model")])
def test_a_short_training_is_blamed_before_the_model(auricle, cable, run, steps, blamed):
    poor = ("--model", "mitchell-schaeffer", "--width", 2, "--depth", 1, "--batch", 16)
    warnings = auricle("ep", "fit", cable, "-o", run, *poor, "--steps", steps)["warnings"]
    (warning,) = [warning for warning in warnings if "does not explain" in warning]
    assert warning.startswith(blamed)


@pytest.mark.parametrize(("steps", "cause"), [(1000, "late in training"), (4000, "-fold from")])
def test_a_doubtful_estimate_is_said_to_be_doubtful(auricle, cable, run, steps, cause):
    far_guess = ("--set", "D=4", "--estimate", "D", "--steps", steps)
    result = auricle("ep", "fit", cable, "-o", run, *MODEL, *SMALL, *far_guess)
    assert any("D cannot be trusted" in line and cause in line for line in result["warnings"])


def test_a_poor_fit_is_said_to_be_no_better_than_interpolation(auricle, cable, run):
    done = auricle.run("ep", "fit", cable, "-o", run, *BRIEF, "--train-every", 2)
    assert "no better than plain interpolation" in done.stdout.splitlines()[0]


@pytest.mark.parametrize("options", [(), ("--no-data",)])
def test_the_papers_recipe_descends_and_says_why_it_stopped(auricle, cable, run, options):
    recipe = ("--recipe", "paper", "--steps", 1000, "--batch", 64, *options)
    result = auricle("ep", "fit", cable, "-o", run, *MODEL, *recipe)
    assert (result["settings"]["width"], result["settings"]["depth"]) == (32, 4)
    assert result["stop_reason"].startswith("L-BFGS")
    assert result["history"]["data"][-1] < result["history"]["data"][0] / 2


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_resumed_run_ends_where_an_unbroken_one_does(auricle, cable, run, tmp_path, stop):
    command = ("ep", "fit", cable, *MODEL, *SMALL, "--steps", 4000, "--estimate", "D")
    unbroken = auricle(*command, "-o", tmp_path / "unbroken")
    words = [auricle.program, *map(str, command), "-o", run]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        time.sleep(unbroken["training_seconds"] / 5)
        process.send_signal(stop)
        assert b"--resume" in process.stderr.read()
    assert process.returncode == 130
    assert [file.name for file in run.iterdir()] == ["checkpoint.cbor"]
    assert "--resume" in auricle.refuses(*command, "-o", run)
    assert "seed" in auricle.refuses(*command, "-o", run, "--resume", "--seed", 1)

    resumed = auricle(*command, "-o", run, "--resume")
    assert resumed["parameters"] == unbroken["parameters"]
    assert (run / "model.cbor").read_bytes() == (tmp_path / "unbroken/model.cbor").read_bytes()
    assert sorted(file.name for file in run.iterdir()) == [
        "model.cbor",
        "report.html",
        "result.json",
    ]


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"V": None}, "no numeric array 'V'"),
        ({"t": None}, "no numeric array 't'"),
        ({"V": CABLE[1:]}, "the array is 39 x 9"),
        ({"V": np.where((X[:, None] == X[2]) & (T == 4), np.inf, CABLE)}, "V(3, 5): the value is"),
        ({"V": CABLE * np.nan}, "every sample"),
        ({"V": CABLE / 10 - 0.08}, "--voltage-range"),
        ({"x": np.where(X[4] == X, np.nan, X)}, "x: value 5 is nan"),
        ({"t": T[::-1]}, "time must increase"),
        ({"x": X[:9], "V": CABLE[:9]}, "--axes"),
        ({"t": T[:1], "V": CABLE[:, :1]}, "two frames"),
    ],
)
def test_a_bad_recording_is_refused(auricle, run, tmp_path, arrays, cause):
    merged = {"x": X, "t": T, "V": CABLE} | arrays
    source = save(tmp_path / "bad.mat", **{k: v for k, v in merged.items() if v is not None})
    message = auricle.refuses("ep", "fit", source, "-o", run, *BRIEF)
    assert "bad.mat" in message
    assert cause in message
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--set", "tau=1"), "no parameter 'tau'"),
        (("--set", "D=-1"), "D is -1"),
        (("--set", "k=nan"), "k is nan"),
        (("--set", "k"), "NAME=NUMBER"),
        (("--estimate", "u_v"), "no gradient"),
        (("--box", "0,8,0,2"), "--box"),
        (("--box", "0,4"), "site 21, at (4.1) mm, is outside"),
        (("--shell", "1,2"), "x, y and z"),
        (("--across", "0.5"), "no fibres"),
        (("--steps", "0"), "--steps"),
        (("--stpes", "5"), "'--stpes' is not expected"),
        (("--initial-state", "absent.mat"), "absent.mat: cannot open"),
    ],
)
def test_a_bad_option_is_refused(auricle, cable, run, options, cause):
    words = ("ep", "fit", cable, "-o", run, "--model", "fenton-karma", *options)
    assert cause in auricle.refuses(*words)
    assert list(run.parent.iterdir()) == [cable]


@pytest.mark.parametrize("compressed", [False, True])
def test_a_cut_recording_is_refused(auricle, run, tmp_path, compressed):
    source = tmp_path / "cut.mat"
    scipy.io.savemat(source, {"x": X, "t": T, "V": CABLE}, do_compression=compressed)
    source.write_bytes(source.read_bytes()[:-200])
    assert "cut short" in auricle.refuses("ep", "fit", source, "-o", run, *BRIEF)


def test_a_run_is_replaced_only_with_force_and_only_its_own_files(auricle, cable, run):
    auricle("ep", "fit", cable, "-o", run, *BRIEF)
    (run / "notes.txt").write_text("mine")
    assert "--force" in auricle.refuses("ep", "fit", cable, "-o", run, *BRIEF)
    auricle("ep", "fit", cable, "-o", run, *BRIEF, "--force", "--seed", 5)
    assert json.loads((run / "result.json").read_text())["seed"] == 5
    assert (run / "notes.txt").read_text() == "mine"


def test_predict_refuses_what_the_fit_cannot_answer(auricle, cable, run, tmp_path):
    auricle("ep", "fit", cable, "-o", run, *BRIEF)

    def refusal(query, output=tmp_path / "out.mat"):
        return auricle.refuses("ep", "predict", run, "--at", query, "-o", output)

    assert "covers 0 to 8" in refusal(save(tmp_path / "late.mat", x=X, t=T + 1, V=CABLE))
    assert "outside the tissue" in refusal(save(tmp_path / "far.mat", x=X + 1, t=T, V=CABLE))
    assert "also an input" in refusal(cable, cable)
    model = bytearray((run / "model.cbor").read_bytes())
    model[len(model) // 2] ^= 1
    (run / "model.cbor").write_bytes(model)
    assert "damaged" in refusal(cable)
    assert not (tmp_path / "out.mat").exists()


def test_the_published_cable_fits_as_it_is(auricle, shared, run):
    source = shared / "data/ep/cable/data_1d_left.mat"
    options = ("--model", "aliev-panfilov", "--train-every", 5, "--steps", 5000)
    frames = auricle("ep", "fit", source, "-o", run, *options)["scores"]["held_out_by_frame"]
    assert rms(np.array([frame["rmse"] for frame in frames if frame["t"] >= 3])) < 0.01


def test_a_stored_model_of_format_1_still_predicts(auricle, cable, tmp_path):
    stored = Path(__file__).parents[1] / "fixtures/front-model-v1.cbor"
    auricle("ep", "predict", stored, "--at", cable, "-o", tmp_path / "out.mat")
    assert rms(scipy.io.loadmat(tmp_path / "out.mat")["V"] - CABLE) < 0.002
