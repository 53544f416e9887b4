"""The simulator against closed forms, other solvers and published data."""

import json
import re

import numpy as np
import pytest
import scipy.io
from scipy.integrate import solve_ivp
from simulate_tools import ALIEV_PANFILOV, BISTABLE, Simulator, exact_speed, excite, load, rmse

CABLE = "[grid]\ncells = [60]\nspacing = 0.5"
LEFT = excite("box = { x = [0, 2] }")
FIXED = '[solver]\nrefine = 1\nstencil = "three-point"\n'


@pytest.fixture
def simulate(auricle, tmp_path):
    return Simulator(auricle, tmp_path)


def cable_speed(maps):
    return 15 / (maps["activation_time"][50] - maps["activation_time"][20])


@pytest.mark.parametrize("diffusion", [0.02, 0.1, 1])
def test_the_default_front_speed_is_exact_whatever_the_output_spacing(simulate, diffusion):
    result = simulate(BISTABLE, CABLE, f"[diffusion]\nD = {diffusion}\n[time]\nend = 130", LEFT)
    assert cable_speed(simulate.maps) == pytest.approx(exact_speed(diffusion), rel=0.01)
    assert simulate.maps["conduction_velocity"][20:50] == pytest.approx(
        exact_speed(diffusion), rel=0.02
    )
    assert result["warnings"] == []


@pytest.mark.parametrize(
    ("fibre", "diffusion"), [("[1, 0]", 0.4), ("[0, 1]", 0.1), ("[0, 0, 1]", 0.1)]
)
def test_speed_follows_the_fibres(simulate, fibre, diffusion):
    sheet = "[grid]\ncells = [60, 2]\nspacing = 0.5\n[time]\nend = 60"
    simulate(BISTABLE, sheet, f"[diffusion]\nalong = 0.4\nacross = 0.1\nfibre = {fibre}", LEFT)
    assert cable_speed(simulate.maps) == pytest.approx(exact_speed(diffusion), rel=0.01)


@pytest.mark.parametrize(("fibre", "diffusion"), [("[1, 1]", 0.4), ("[1, -1]", 0.1)])
def test_speed_follows_slanting_fibres(simulate, fibre, diffusion):
    # The front starts across the widest part, so the walls do not disturb its middle in time.
    simulate(
        BISTABLE,
        "[grid]\ncells = [40, 40]\nspacing = 0.5\n[time]\nend = 14",
        f"[diffusion]\nalong = 0.4\nacross = 0.1\nfibre = {fibre}",
        excite("half_space = { point = [8, 8], normal = [-1, -1] }"),
    )
    times = simulate.maps["activation_time"].diagonal()
    speed = 2 * np.sqrt(2) / (times[24] - times[20])
    assert speed == pytest.approx(exact_speed(diffusion), rel=0.01)


def test_a_fixed_coarse_grid_is_told_its_true_error(simulate):
    result = simulate(BISTABLE, CABLE, "[time]\nend = 70", LEFT, FIXED)
    error = 1 - cable_speed(simulate.maps) / exact_speed(0.1)
    assert error > 0.05
    assert result["solver"]["wave_speed_error"] == pytest.approx(error, rel=0.1)
    assert "wave speed is off by about" in result["warnings"][0]


def test_regions_set_the_speed_and_a_scar_blocks(simulate):
    scipy.io.savemat(simulate.folder / "tissue.mat", {"kind": np.arange(60) // 25})
    simulate(
        BISTABLE,
        CABLE + '\nfile = "tissue.mat"\nregions = "kind"\n[time]\nend = 60',
        "[[region]]\nlabel = 1\nD = 0.4\n[[region]]\nbox = { x = [27, 28] }\nD = 0",
        LEFT,
    )
    speed = simulate.maps["conduction_velocity"]
    assert speed[[15, 38]] == pytest.approx(exact_speed(np.array([0.1, 0.4])), rel=0.01)
    assert np.array_equal(np.isnan(simulate.maps["activation_time"]), np.arange(60) >= 54)


def test_a_wave_that_passes_a_scar_has_no_rotor(simulate):
    sheet = "[grid]\ncells = [30, 20]\nspacing = 0.5\n[time]\nend = 60"
    scar = "[[region]]\nD = 0\nball = { centre = [7, 5], radius = 2 }"
    assert simulate(ALIEV_PANFILOV, sheet, scar, LEFT)["tips"]["most"] == 0


def test_a_mask_is_a_wall(simulate):
    rest = ALIEV_PANFILOV, "[time]\nend = 10\n[solver]\nrefine = 3\nstencil = 'three-point'"
    corner = excite("ball = { centre = [1, 1], radius = 1.2 }")
    simulate(*rest, "[grid]\ncells = [12, 10]\nspacing = 0.4", corner)
    small = simulate.recording["V"]
    scipy.io.savemat(simulate.folder / "m.mat", {"m": np.outer(np.arange(20) < 12, np.ones(14))})
    masked = "[grid]\ncells = [20, 14]\nspacing = 0.4\nfile = 'm.mat'\nmask = 'm'"
    simulate(*rest, masked, "[[grid.hole]]\nbox = { y = [4, 9] }", corner)
    large = simulate.recording["V"]
    assert np.abs(large[:12, :10] - small).max() < 1e-4
    assert np.isnan(large[12:]).all() and np.isnan(large[:, 10:]).all()


def test_a_current_and_the_maps_match_an_ode_solver(simulate):
    def rates(t, y):
        u, h = y
        gate = (1 - h) / 120 if u < 0.13 else -h / 150
        return h * u * u * (1 - u) / 0.3 - u / 6 + 0.2 * (5 <= t < 6.5), gate

    levels = [lambda _, y: y[0] - 0.5, lambda _, y: y[0] - 0.1]
    times = np.arange(401)
    cell = solve_ivp(rates, (0, 400), (0, 1), t_eval=times, events=levels, max_step=0.1, rtol=1e-8)
    simulate(
        '[model]\nname = "mitchell-schaeffer"\n[grid]\ncells = [4]\nspacing = 0.1',
        '[[stimulus]]\nkind = "current"\nvalue = 0.2\nnodes = [0, 1, 2, 3]',
        "start = 5\nduration = 1.5\n[time]\nend = 400\n[solver]\ntime_step = 0.05",
        options=["--gates"],
    )
    recording, maps = simulate.recording, simulate.maps
    assert np.abs([recording["V"][1], recording["h"][1]] - cell.y).max() < 2e-3
    assert maps["activation_time"] == pytest.approx(cell.t_events[0][0], abs=0.05)
    assert maps["apd"] == pytest.approx(cell.t_events[1][1] - cell.t_events[0][0], abs=0.1)


@pytest.mark.parametrize("model", ["aliev-panfilov", "mitchell-schaeffer", "bueno-orovio"])
@pytest.mark.parametrize("value", [50, -10])
def test_the_default_step_follows_a_strong_current(simulate, model, value):
    case = (
        f'[model]\nname = "{model}"\n{CABLE}\n[time]\nend = 6',
        f'[[stimulus]]\nkind = "current"\nvalue = {value}\nduration = 1\nbox = {{ x = [0, 2] }}',
    )
    refine = simulate(*case)["solver"]["refine"]
    default = simulate.recording["V"][:4]
    simulate(*case, f"[solver]\nrefine = {refine}\ntime_step = 0.0005")
    assert default == pytest.approx(simulate.recording["V"][:4], abs=0.01, rel=0.01)


def test_pacing_with_a_premature_beat(simulate):
    simulate(
        '[model]\nname = "fenton-karma"\nset = "br"',
        CABLE,
        '[[stimulus]]\nkind = "clamp"\nvalue = 1\nbox = { x = [0, 2] }\nduration = 2',
        "start = 10\nperiod = 600\ncount = 2\nextra = [330]\n[time]\nend = 1100",
    )
    voltage = simulate.recording["V"]
    rises = [np.flatnonzero(np.diff(1 * (voltage[i] > 0.5)) == 1) + 1 for i in (0, 40)]
    assert list(rises[0]) == [10, 610, 940]
    assert (voltage[0, 610:613] == 1).all()
    delays = rises[1] - rises[0]
    assert delays[2] > delays[0]  # Tissue that has not recovered conducts slowly.


def test_a_saved_state_continues_the_run(simulate):
    case = ALIEV_PANFILOV, "[grid]\ncells = [20, 16]\nspacing = 0.5", LEFT
    late = excite("box = { y = [0, 4] }\ngates = { w = 2 }", start=7)
    simulate(*case, late, "[time]\nend = 12", options=["--gates"])
    whole = simulate.recording
    assert whole["w"][:, :6, 7] == pytest.approx(2)
    simulate(*case, late, "[time]\nend = 5\n[output]\nstate = true")
    simulate(*case, late, "[time]\nend = 12\n[initial]\nfile = 'run/state.mat'")
    assert np.array_equal(simulate.recording["t"], whole["t"][5:])
    assert np.array_equal(simulate.recording["V"], whole["V"][..., 5:])


def test_a_run_on_a_small_part_of_its_grid_continues(simulate):
    grid = "[grid]\ncells = [30, 12]\nspacing = 0.5\nhole = { box = { x = [5, 20] } }"
    case = ALIEV_PANFILOV, grid, excite("box = { x = [0, 1] }")
    simulate(*case, "[time]\nend = 4")
    whole = simulate.recording["V"]
    simulate(*case, "[time]\nend = 2\n[output]\nstate = true")
    simulate(*case, "[time]\nend = 4\n[initial]\nfile = 'run/state.mat'")
    assert np.array_equal(simulate.recording["V"], whole[..., 2:], equal_nan=True)


def test_a_start_from_a_number_in_quotes(simulate):
    simulate(ALIEV_PANFILOV, CABLE, "[time]\nend = 1\n[initial]\nV = '0.25'")
    assert simulate.recording["V"][:, 0] == pytest.approx(0.25)


def test_the_result_counts_the_sites_behind_the_median_duration(simulate):
    found = simulate(ALIEV_PANFILOV, CABLE, "[time]\nend = 40", excite("box = { x = [0, 2] }"))
    recovered = np.isfinite(simulate.maps["apd"]).sum()
    assert 0 < recovered < found["maps"]["activated_sites"]
    assert found["maps"]["recovered_sites"] == recovered


def test_a_run_that_diverges_before_its_first_frame_leaves_no_scraps(auricle, simulate):
    grid = "[grid]\ncells = [400, 400]\nspacing = 0.5\nhole = { box = { x = [5, 200] } }"
    lead_in = "[time]\nstart = -9\nend = 1\n[initial]\nV = 1\nw = -9\n[solver]\nrefine = 1"
    assert auricle.run(*simulate.words(ALIEV_PANFILOV, grid, lead_in)).returncode == 1
    names = {path.name for path in simulate.run.iterdir()}
    assert names == {"maps.mat", "report.html", "result.json"}


def test_a_start_from_arrays_on_the_sites(simulate):
    x, y = np.meshgrid(np.arange(20) + 0.5, np.arange(16) + 0.5, indexing="ij")
    start = np.cos(np.pi * x / 20) ** 2 * np.cos(np.pi * y / 16) ** 2
    scipy.io.savemat(simulate.folder / "s.mat", {"v_init": start})
    sheet = "[grid]\ncells = [20, 16]\nspacing = 0.5\n[time]\nend = 1"
    simulate(ALIEV_PANFILOV, sheet, "[initial]\nfile = 's.mat'\nV = 'v_init'\nw = 0.25")
    assert np.abs(simulate.recording["V"][..., 0] - start).max() < 1e-3
    assert simulate.recording["w0"] == pytest.approx(0.25)


def test_a_state_that_is_not_finite_stops_the_run_and_keeps_its_frames(auricle, simulate):
    # From a negative gate, the equations themselves blow up.
    shock = excite("box = { x = [20, 21] }\ngates = { w = -20 }", start=3.1)
    done = auricle.run(*simulate.words(ALIEV_PANFILOV, CABLE, "[time]\nend = 9", shock))
    assert done.returncode == 1
    assert re.search(r"not finite at t = 3\.\d+, near \((19|20)", done.stderr), done.stderr
    assert simulate.recording["V"].shape == (60, 4)
    assert json.loads((simulate.run / "result.json").read_text())["stop_reason"] == "not finite"


def test_the_example_has_one_rotor_that_turns_as_reported(examples, simulate):
    simulate((examples / "spiral.toml").read_text())
    tips, recording = simulate.tips, simulate.recording
    assert np.array_equal(tips["t"], recording["t"])
    assert len(set(tips["chirality"])) == 1
    # The centre of the excited tissue circles the same way as the wave.
    x, y = np.meshgrid(recording["x"] - tips["x"].mean(), recording["y"] - tips["y"].mean())
    ring = np.abs(np.hypot(x, y).T - 6) < 0.5
    angle = np.unwrap(np.angle((x + 1j * y).T[ring] @ recording["V"][ring]))
    assert tips["chirality"][0] * (angle[-1] - angle[0]) > np.pi


def test_the_breakup_preset_breaks_up(auricle, simulate):
    auricle("ep", "simulate", "ap-breakup", "-o", simulate.run)
    counts = np.bincount(simulate.tips["t"].astype(int), minlength=151)
    assert counts[0] == 1  # Long after the last stimulus.
    assert counts.min() >= 1 and counts.max() >= 5 and counts.mean() > 2


def test_the_planar_preset_matches_an_independent_solver(auricle, shared, simulate):
    result = auricle("ep", "simulate", "fk-planar", "-o", simulate.run)
    ours, theirs = simulate.recording, load(shared / "bench/cases/fk-planar.mat")
    for name in ("x", "y", "t", "V", "v0", "w0"):
        assert rmse(ours[name], theirs[name]) < 0.005
    assert json.loads(ours["parameters"]) == json.loads(theirs["parameters"])
    assert result["tips"]["most"] == 0


def test_the_shell_preset_matches_an_independent_solver(auricle, shared, simulate):
    # Shortened and coarser; bench/simulator_presets.py runs it whole.
    preset = auricle.run("ep", "simulate", "shell-centrifugal", "--print").stdout
    simulate(preset.replace("end = 100", "end = 14"), "[solver]\nrefine = 6")
    theirs = load(shared / "bench/cases/shell-centrifugal.mat")
    assert all(rmse(simulate.recording[axis], theirs[axis]) < 1e-9 for axis in "xyz")
    sites = (theirs["V"][:, 20] < 0.5) & (theirs["V"][:, 27] > 0.5)
    expected = [np.interp(0.5, np.maximum.accumulate(v), theirs["t"]) for v in theirs["V"][sites]]
    assert simulate.maps["activation_time"][sites] == pytest.approx(expected, rel=0.03)
    assert np.median(simulate.maps["conduction_velocity"][sites]) == pytest.approx(0.6, rel=0.05)


@pytest.mark.parametrize(("name", "diffusion"), [("left", 0.1), ("left_low_d", 0.02)])
def test_the_published_cables(shared, simulate, name, diffusion):
    simulate(
        ALIEV_PANFILOV,
        f"[grid]\ncells = [200]\nspacing = 0.1\norigin = [0.05]\n[diffusion]\nD = {diffusion}",
        "[initial]\nV = 0.01\nw = 0.01\n[time]\nend = 70\n[output]\nstart = 1\ngates = true",
        '[[stimulus]]\nkind = "current"\nvalue = 0.1\nnodes = [0, 1, 2, 3]\nduration = 2',
        FIXED,
    )
    theirs = load(shared / f"data/ep/cable/data_1d_{name}.mat")
    assert rmse(simulate.recording["V"], theirs["Vsav"].T) < 0.005
    assert rmse(simulate.recording["w"], theirs["Wsav"].T) < 0.005
