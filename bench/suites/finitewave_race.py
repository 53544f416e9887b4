"""The simulator beside Finitewave, on a Fenton-Karma sheet and an Aliev-Panfilov cube.

Auricle is timed as a whole command, with its start-up and files. Finitewave is timed over its
steps alone, after it has compiled.
"""

import os
from dataclasses import dataclass
from typing import Any

import finitewave as fw
import numpy as np
from tools import Process, header, load, row

from .rig import Rig

D = 0.1
OUTPUT_SPACING = 0.5


@dataclass
class Problem:
    """A flat wave crosses a square or cube, from an excited slab at x < 2 mm."""

    model: str
    dimension: int
    side: float
    end: float
    kernel_cells: int
    peer_model: Any
    peer_parameters: dict[str, float]  # Finitewave's defaults, by Auricle's names.


PROBLEMS = [
    Problem(
        "fenton-karma", 2, 40, 60, 512, fw.FentonKarma,
        {"tau_d": 0.172, "tau_r": 130, "tau_si": 127, "tau_0": 12.5, "tau_v_plus": 10,
         "tau_v_minus_low": 18.2, "tau_v_minus_high": 18.2, "tau_w_plus": 1020,
         "tau_w_minus": 80, "u_c": 0.13},
    ),
    Problem(
        "aliev-panfilov", 3, 16, 28, 96, fw.AlievPanfilov, {"a": 0.1, "b": 0.1, "epsilon": 0.01}
    ),
]  # fmt: skip


def speed_from(x: Any, arrivals: Any, side: float) -> float:
    middle = (x > 0.4 * side) & (x < 0.8 * side)
    return float(1 / np.polyfit(x[middle], arrivals[middle], 1)[0])


def run_auricle(rig: Rig, problem: Problem, cells: list[int], spacing: float, rest: str) -> Process:
    parameters = ", ".join(f"{name} = {value}" for name, value in problem.peer_parameters.items())
    case = rig.scratch / "case.toml"
    case.write_text(
        f'[model]\nname = "{problem.model}"\nparameters = {{ {parameters} }}\n'
        f"[grid]\ncells = {cells}\nspacing = {spacing}\n[diffusion]\nD = {D}\n"
        f'[[stimulus]]\nkind = "reset"\nvalue = 1\nbox = {{ x = [0, 2] }}\n{rest}'
    )
    return rig.time_command("ep", "simulate", case, "-o", rig.scratch / "race", "--force")


def auricle_wave(
    rig: Rig, problem: Problem, dimension: int, solver: str = ""
) -> tuple[float, float]:
    """Returns the wave's speed and the seconds."""
    cells = [round(problem.side / OUTPUT_SPACING)] * dimension
    rest = f"[time]\nend = {problem.end}\n{solver}"
    seconds = run_auricle(rig, problem, cells, OUTPUT_SPACING, rest).seconds
    maps = load(rig.scratch / "race/maps.mat")
    arrivals = maps["activation_time"].reshape(cells[0], -1)[:, 0]
    return speed_from(maps["x"], arrivals, problem.side), seconds


def peer_model(problem: Problem, cells: list[int], spacing: float, step: float) -> Any:
    """Compiled, and ready to run."""
    model = problem.peer_model()
    model.cardiac_tissue = fw.CardiacTissue([count + 2 for count in cells])  # With its border.
    model.dr, model.dt, model.D_model, model.prog_bar = spacing, step, D, False
    model.t_max = 2 * step
    model.run(num_of_threads=1)
    model.u[1 : 1 + round(2 / spacing)] = 1
    return model


def run_peer(model: Any, duration: float, threads: int) -> None:
    model.t_max = model.t + duration
    model.run(initialize=False, num_of_threads=threads)


def peer_seconds(rig: Rig, model: Any, duration: float) -> float:
    return rig.time_call(lambda: run_peer(model, duration, len(os.sched_getaffinity(0))))


def peer_speed(problem: Problem, spacing: float, step: float) -> float:
    """On a thin strip, where a flat wave is the same as in the sheet or cube."""
    model = peer_model(problem, [round(problem.side / spacing), 1], spacing, step)
    fronts, times = [], []
    while model.t < problem.end:
        run_peer(model, 0.5, threads=1)
        u = model.u[1:-1, 1]
        last = np.flatnonzero(u > 0.5)[-1]
        if last + 1 < len(u):
            fronts.append(spacing * (last + (u[last] - 0.5) / (u[last] - u[last + 1])))
            times.append(model.t)
    return speed_from(np.array(fronts), np.array(times), problem.side)


def cheapest_peer_setting(problem: Problem, exact: float) -> tuple[float, float, float]:
    """The spacing and step of least work with an error within 1%, and that error."""
    # Both errors slow the wave and they add up, so a few runs of each predict every pair.
    spacings, steps = np.array([0.05, 0.08, 0.125, 0.16]), np.array([0.001, 0.004])
    by_spacing = [1 - peer_speed(problem, h, steps[0]) / exact for h in spacings]
    per_step = (1 - peer_speed(problem, spacings[2], steps[1]) / exact - by_spacing[2]) / 0.003
    settings = []
    for spacing in np.linspace(spacings[0], spacings[-1], 45):
        left = 0.01 - np.interp(spacing**2, spacings**2, by_spacing)
        stable = 0.95 * spacing**2 / (2 * problem.dimension * D)
        step = min(steps[0] + left / per_step, stable)
        if step > 2e-4:
            settings.append((1 / (spacing**problem.dimension * step), spacing, step))
    _, spacing, step = min(settings)
    return spacing, step, peer_speed(problem, spacing, step) / exact - 1


def compare_at_equal_error(rig: Rig, problem: Problem) -> None:
    exact, _ = auricle_wave(rig, problem, 1, "[solver]\nrefine = 21\ntime_step = 0.004")
    speed, ours = auricle_wave(rig, problem, problem.dimension)
    spacing, step, error = cheapest_peer_setting(problem, exact)
    cells = [round(problem.side / spacing)] * problem.dimension
    # Every step costs the same, so a hundredth of them is timed.
    model = peer_model(problem, cells, spacing, step)
    theirs = 100 * peer_seconds(rig, model, problem.end / 100)
    row(
        f"{problem.model}, {problem.side} mm in {problem.dimension}D",
        f"{ours:.2f}, {speed / exact - 1:+.2%}",
        f"{theirs:.0f}, {error:+.2%}",
        round(theirs / ours),
    )


def compare_kernels(rig: Rig, problem: Problem) -> None:
    cells, step = [problem.kernel_cells] * problem.dimension, 0.01
    rest = (
        f"[time]\nend = {1000 * step}\n[output]\nmaps = false\ninterval = {1000 * step}\n"
        f"[solver]\nrefine = 1\ntime_step = {step}"
    )
    done = run_auricle(rig, problem, cells, 0.25, rest)
    ours = done.result["solver"]["nodes"] * done.result["solver"]["stages"] / done.seconds
    model = peer_model(problem, cells, 0.25, step)
    theirs = np.prod(cells) * 100 / peer_seconds(rig, model, 100 * step)
    name = f"{problem.model}, {problem.kernel_cells}^{problem.dimension}"
    row(name, round(ours / 1e6), round(theirs / 1e6), round(ours / theirs))


def run(rig: Rig) -> None:
    problems = [problem for problem in PROBLEMS if rig.wants(problem.model)]
    header("Million cell-stages a second", "Auricle", "Finitewave", "Ratio")
    for problem in problems:
        compare_kernels(rig, problem)
    header("Seconds, and error in wave speed", "Auricle", "Finitewave", "Ratio")
    for problem in problems:
        compare_at_equal_error(rig, problem)
