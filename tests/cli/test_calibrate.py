"""`ep calibrate` on small synthetic recordings."""

import json
import signal
import subprocess
import time

import numpy as np
import pytest
import scipy.io
from scipy.integrate import solve_ivp
from simulate_tools import ALIEV_PANFILOV, Simulator, excite, load, rmse

TRUTH = {"D": 0.1, "b": 0.15, "k": 8.0}
MODEL = ["--model", "aliev-panfilov", "--set", "a=0.05"]
GUESSES = [*MODEL, "--set", "D=0.14,b=0.11,k=6", "--estimate", "D,b,k"]
QUICK = ["--steps", 400, "--threads", 1]
CELLS = ALIEV_PANFILOV + "parameters = { a = 0.05 }\n"


def save(path, recording, **changes):
    arrays = {name: recording[name] for name in "xyztV" if name in recording}
    scipy.io.savemat(path, arrays | changes)
    return path


def until(recording, end):
    seen = recording["t"] <= end
    return recording | {"t": recording["t"][seen], "V": recording["V"][..., seen]}


def errors(result, truth=TRUTH):
    return np.array([result["parameters"][n]["value"] / value - 1 for n, value in truth.items()])


def error_bars(result):
    return np.array([result["parameters"][n]["standard_error"] / TRUTH[n] for n in TRUTH])


def predict(auricle, run, like):
    query = save(run.parent / "query.mat", like, V=np.zeros_like(like["V"]))
    auricle("ep", "predict", run, "--at", query, "-o", run.parent / "predicted.mat")
    return load(run.parent / "predicted.mat")["V"]


@pytest.fixture(scope="module")
def cable():
    """By SciPy, on a grid five times finer than it is recorded on."""
    x = (np.arange(400) + 0.5) * 0.04

    def rates(_, state):
        u, w = state.reshape(2, -1)
        diffusion = 0.1 * np.diff(np.pad(u, 1, mode="edge"), 2) / 0.04**2
        recovery = (0.002 + 0.2 * w / (0.3 + u)) * (-w - 8 * u * (u - 1.15))
        return np.concatenate([diffusion + 8 * u * (u - 0.05) * (1 - u) - u * w, recovery])

    t = np.arange(4.0, 61)
    state = solve_ivp(rates, (0, 60), np.r_[x < 1, 0 * x], "RK23", t, rtol=1e-5, atol=1e-7).y
    return {"x": x[2::5], "t": t, "V": state[2:400:5]}


@pytest.fixture(scope="module")
def calibrated(auricle, cable, tmp_path_factory):
    run = tmp_path_factory.mktemp("cable") / "run"
    given = save(run.parent / "given.mat", until(cable, 36))
    return run, auricle("ep", "calibrate", given, "-o", run, *GUESSES, *QUICK)


@pytest.fixture
def calibrate(auricle, tmp_path):
    def call(recording, *options):
        given = save(tmp_path / "given.mat", recording)
        return auricle("ep", "calibrate", given, "-o", tmp_path / "fit", "--force", *options)

    return call


def test_finds_parameters_together_with_the_gate_hidden(calibrated):
    _, result = calibrated
    assert result["converged"]
    assert result["matches_recording"]
    assert np.abs(errors(result)).max() < 0.01
    assert np.all(np.abs(errors(result)) < 3 * error_bars(result))
    assert result["parameters"]["D"]["discretisation_error"] > 0
    assert not result["parameters"]["mu1"]["estimated"]


def test_forecasts_past_the_last_frame(auricle, calibrated, cable):
    assert rmse(predict(auricle, calibrated[0], cable), cable["V"]) < 0.005


def test_the_written_case_goes_on_from_the_last_frame(auricle, calibrated, cable, tmp_path):
    auricle("ep", "simulate", calibrated[0] / "case.toml", "-o", tmp_path / "on")
    simulated = until(load(tmp_path / "on/recording.mat"), 60)
    assert rmse(simulated["V"], cable["V"][:, cable["t"] >= 36]) < 0.005


def test_error_bars_match_the_spread_of_noisy_repeats(calibrate, calibrated, cable):
    misses, bars = [], []
    run = calibrated[0]
    for seed in range(20):
        given = until(cable, 36)
        given["V"] = given["V"] + np.random.default_rng(seed).normal(0, 0.05, given["V"].shape)
        result = calibrate(given, *GUESSES, "--from", run)
        assert result["matches_recording"]
        misses.append(errors(result))
        bars.append(error_bars(result))
    assert np.mean(np.abs(misses) < 1.96 * np.array(bars)) >= 0.85
    ratios = np.mean(bars, axis=0) / np.std(misses, axis=0, ddof=1)
    assert np.all((ratios > 0.5) & (ratios < 2)), ratios


def test_takes_the_options_of_fit_and_tests_on_the_frames_it_left_out(calibrate, cable):
    spoiled = cable | {"V": cable["V"] + 0.2 * (np.arange(57) % 2)}
    network = ["--width", 24, "--depth", 3, "--batch", 128, "--recipe", "default"]
    result = calibrate(spoiled, *GUESSES, *QUICK, *network, "--train-every", 2)
    assert (result["settings"]["width"], result["settings"]["depth"]) == (24, 3)
    assert np.abs(errors(result)).max() < 0.01
    assert result["scores"]["held_out"]["samples"] == 28 * 80
    assert result["scores"]["held_out"]["rmse"] == pytest.approx(0.2, abs=0.002)


def test_a_resumed_run_ends_where_an_unbroken_one_does(auricle, calibrated, tmp_path):
    run, unbroken = calibrated
    command = ["ep", "calibrate", run.parent / "given.mat", "-o", tmp_path, *GUESSES, *QUICK]
    with subprocess.Popen([auricle.program, *map(str, command)], stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        time.sleep(unbroken["seconds"] / 10)
        process.send_signal(signal.SIGINT)
        assert b"--resume" in process.stderr.read()
    assert auricle(*command, "--resume")["parameters"] == unbroken["parameters"]
    assert not (tmp_path / "checkpoint.cbor").exists()


def test_scattered_sites_with_gaps_in_other_units(calibrate, cable):
    sites = np.sort(np.random.default_rng(0).choice(80, 30, replace=False))
    potential = 100 * cable["V"][sites] - 80
    potential[3:6, 10:20] = np.nan
    given = {"x": cable["x"][sites] / 10, "t": cable["t"] * 12.9, "V": potential}
    units = ["--length-unit", "cm", "--time-unit", "ms", "--voltage-range=-80,20"]
    result = calibrate(given, *GUESSES, *QUICK, *units, "--box", "0,1.6", "--time-range", "70,1e9")
    assert np.abs(errors(result)).max() < 0.01


def test_says_what_the_recording_cannot_identify(calibrate, cable):
    upstroke = until(cable, 7)
    upstroke["V"] = upstroke["V"] + np.random.default_rng(0).normal(0, 0.03, upstroke["V"].shape)
    result = calibrate(upstroke, *MODEL, *QUICK, "--estimate", "D,mu2")
    assert result["parameters"]["D"]["identified"]
    assert not result["parameters"]["mu2"]["identified"]
    assert "cannot identify mu2" in result["warnings"][0]


@pytest.mark.parametrize(
    ("model", "hidden", "others", "gates"),
    [
        ("mitchell-schaeffer", {"tau_in": 0.3}, {"tau_out": 6}, {"h0": 1}),
        ("bueno-orovio", {"tau_fi": 0.11}, {"D": 0.1171}, {"v0": 1, "w0": 1, "s0": 0}),
    ],
)
def test_unknown_gates_hide_the_fast_current_in_a_single_beat(
    auricle, calibrate, tmp_path, model, hidden, others, gates
):
    simulator = Simulator(auricle, tmp_path)
    simulator(
        f'[model]\nname = "{model}"\n[grid]\ncells = [50]\nspacing = 0.3',
        "[solver]\ntolerance = 0.002\n[time]\nend = 40\n[output]\ninterval = 1",
        excite("box = { x = [0, 1.5] }", 1),
    )
    truth = hidden | others
    words = ["--model", model, "--estimate", ",".join(truth), "--stimuli", tmp_path / "case.toml"]
    words += ["--set", ",".join(f"{name}={0.75 * value}" for name, value in truth.items()), *QUICK]
    found = calibrate(simulator.recording, *words)["parameters"]
    assert not any(found[name]["identified"] for name in hidden)
    for name, value in truth.items():
        assert found[name]["interval_95"][0] < value < found[name]["interval_95"][1]

    scipy.io.savemat(tmp_path / "gates.mat", {g: np.full(50, at) for g, at in gates.items()})
    result = calibrate(simulator.recording, *words, "--initial-state", tmp_path / "gates.mat")
    assert all(result["parameters"][name]["identified"] for name in hidden)
    assert np.abs(errors(result, truth)).max() < 0.03


@pytest.mark.parametrize(
    ("options", "fault", "field"),
    [
        ([*MODEL, "--set", "D=0.02", "--estimate", "b"], "does not match", "matches_recording"),
        ([*GUESSES, "--max-iterations", 1, "--refine", 1], "did not converge", "converged"),
    ],
)
def test_a_failure_is_the_first_line(auricle, cable, tmp_path, options, fault, field):
    given = save(tmp_path / "given.mat", cable)
    done = auricle.run("ep", "calibrate", given, "-o", tmp_path / "run", *options, *QUICK)
    assert done.stdout.startswith("NOT TO BE TRUSTED")
    assert fault in done.stdout.splitlines()[0]
    assert not json.loads((tmp_path / "run/result.json").read_text())[field]


def test_fenton_karma_under_a_known_stimulus(auricle, calibrate, tmp_path):
    simulator = Simulator(auricle, tmp_path)
    simulator(
        '[model]\nname = "fenton-karma"\n[grid]\ncells = [50]\nspacing = 0.2',
        "[solver]\nrefine = 6\n[time]\nend = 60\n[output]\ninterval = 2",
        '[[stimulus]]\nkind = "clamp"\nvalue = 1\nbox = { x = [0, 1] }\nstart = 5\nduration = 1',
    )
    truth = {"D": 0.1, "tau_d": 0.125, "tau_r": 70}
    words = ["--model", "fenton-karma", "--set", "D=0.13,tau_d=0.1,tau_r=50"]
    words += ["--estimate", ",".join(truth), "--stimuli", tmp_path / "case.toml"]
    words += ["--tolerance", 0.01]
    scipy.io.savemat(tmp_path / "gates.mat", {"v0": np.ones(50), "w0": np.ones(50)})
    result = calibrate(
        simulator.recording, *words, *QUICK, "--initial-state", tmp_path / "gates.mat"
    )
    assert np.abs(errors(result, truth)).max() < 0.02
    recording = simulator.recording
    assert rmse(predict(auricle, tmp_path / "fit", recording), recording["V"]) < 0.005


def test_along_and_across_fibres_on_a_mesh(auricle, calibrate, tmp_path):
    n = 21
    x, y = np.meshgrid(*[np.linspace(0, 6, n)] * 2, indexing="ij")
    points = "".join(f"{1e3 * a} {1e3 * b} 0\n" for a, b in zip(x.flat, y.flat, strict=True))
    corners = [i * n + j for i in range(n - 1) for j in range(n - 1)]
    quads = "".join(f"Qd {c} {c + n} {c + n + 1} {c + 1}\n" for c in corners)
    (tmp_path / "sheet.pts").write_text(f"{n * n}\n{points}")
    (tmp_path / "sheet.elem").write_text(f"{len(corners)}\n{quads}")
    (tmp_path / "sheet.lon").write_text("1\n" + "0.8 0.6 0\n" * len(corners))
    simulator = Simulator(auricle, tmp_path)
    simulator(
        CELLS + '[mesh]\nfile = "sheet.pts"\n[diffusion]\nalong = 0.2\nacross = 0.08',
        "[solver]\nrefine = 1\n[time]\nstart = -1\nend = 6\n[output]\ninterval = 0.5",
        excite("ball = { centre = [3, 3, 0], radius = 0.8 }", -1),
    )
    recording = simulator.recording
    words = ["--mesh", tmp_path / "sheet.pts", "--set", "D=0.15", "--across", 0.6, "--refine", 1]
    result = calibrate(until(recording, 4), *MODEL, *QUICK, *words, "--estimate", "D,across")
    assert np.abs(errors(result, {"D": 0.2, "across": 0.4})).max() < 0.005
    assert rmse(predict(auricle, tmp_path / "fit", recording), recording["V"]) < 0.002
    auricle("ep", "simulate", tmp_path / "fit/case.toml", "-o", tmp_path / "on")


def test_a_masked_sheet(auricle, tmp_path):
    simulator = Simulator(auricle, tmp_path)
    simulator(
        CELLS + "[grid]\ncells = [20, 16]\nspacing = 0.25\n[time]\nstart = -1\nend = 6",
        "[solver]\nrefine = 8",
        "[[grid.hole]]\nbox = { x = [2, 3], y = [0, 2] }\n[output]\ninterval = 0.5",
        excite("box = { x = [0, 0.5] }", -1),
    )
    recording = simulator.recording
    mask = 1.0 * np.isfinite(recording["V"][..., 0])
    given = save(tmp_path / "given.mat", recording, mask=mask)
    words = [*MODEL, *QUICK, "--set", "D=0.14", "--estimate", "D"]
    result = auricle("ep", "calibrate", given, "-o", tmp_path / "fit", *words)
    assert abs(errors(result, {"D": 0.1})[0]) < 0.03
    low, high = result["parameters"]["D"]["interval_95"]
    assert low < 0.1 < high
    assert np.array_equal(np.isfinite(predict(auricle, tmp_path / "fit", recording)[..., 0]), mask)


def test_a_shell(auricle, calibrate, tmp_path):
    simulator = Simulator(auricle, tmp_path)
    simulator(
        CELLS + "[shell]\nradii = [2, 2.4]\nsites = 500\n[solver]\nrefine = 1",
        "[time]\nstart = -1\nend = 3\n[output]\ninterval = 0.5",
        excite("half_space = { point = [0, 0, 1.8], normal = [0, 0, 1] }", -1),
    )
    words = ["--shell", "2,2.4", "--set", "D=0.14", "--estimate", "D", "--refine", 1]
    result = calibrate(simulator.recording, *MODEL, *QUICK, *words)
    assert abs(errors(result, {"D": 0.1})[0]) < 0.01


def test_a_map_finds_slow_tissue(auricle, calibrate, tmp_path):
    simulator = Simulator(auricle, tmp_path)
    simulator(
        CELLS + "[grid]\ncells = [100]\nspacing = 0.1\n[time]\nstart = -2\nend = 24",
        "[[region]]\nbox = { x = [5, 7] }\nD = 0.03\n[output]\ninterval = 0.5",
        excite("box = { x = [0, 1] }", -2),
    )
    recording = simulator.recording
    calibrate(until(recording, 20), *MODEL, *QUICK, "--map")
    found = load(tmp_path / "fit/map.mat")
    distance = np.abs(found["x"] - 6)
    np.testing.assert_allclose(found["D"][distance < 0.7], 0.03, rtol=0.2)
    np.testing.assert_allclose(found["D"][(distance > 1.3) & (distance < 3)], 0.1, rtol=0.2)
    assert rmse(predict(auricle, tmp_path / "fit", recording), recording["V"]) < 0.005
    auricle("ep", "simulate", tmp_path / "fit/case.toml", "-o", tmp_path / "on")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--estimate", "across"], "across needs fibres"),
        (["--train-every", 57], "only one of 57 frames"),
        (["--time-range", "60,99"], "at least two frames"),
        (["--refine", 10_000, "--time-step", 1e-6], "limit"),
        (["--from", "RUN"], "it covers t from 4 to 36"),
    ],
)
def test_refusals(auricle, calibrated, cable, tmp_path, options, cause):
    given = save(tmp_path / "given.mat", cable)
    words = [calibrated[0] if word == "RUN" else word for word in options]
    assert cause in auricle.refuses(
        "ep", "calibrate", given, "-o", tmp_path / "run", *MODEL, *words
    )
    assert not (tmp_path / "run").exists()


def test_no_prediction_before_the_first_frame(auricle, calibrated, cable, tmp_path):
    query = save(tmp_path / "query.mat", cable, t=cable["t"] - 2)
    words = ["ep", "predict", calibrated[0], "--at", query, "-o", tmp_path / "out.mat"]
    assert "cannot run backwards" in auricle.refuses(*words)
