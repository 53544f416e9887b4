"""Measures `ep calibrate` on synthetic recordings whose truth is known.

Usage: calibration_targets.py AURICLE TASK... [--cables FOLDER]
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from tools import Arrays, Bench, Word, axes_of, header, load, rms, row

TRUTH = {"D": 0.1, "a": 0.05, "b": 0.15, "k": 8.0, "mu1": 0.2, "mu2": 0.3}
MODEL = '[model]\nname = "aliev-panfilov"\nparameters = { a = 0.05 }\n[output]\nmaps = false\n'


def excite(place: str, start: float, value: float = 1) -> str:
    return f'[[stimulus]]\nkind = "reset"\nvalue = {value}\nstart = {start}\n{place}\n'


def simulate(bench: Bench, interval: float, *tables: str) -> Arrays:
    case = bench.scratch / "case.toml"
    case.write_text(f"{MODEL}interval = {interval}\n" + "\n".join(tables))
    return bench.simulate(case)


def calibrate(bench: Bench, given: Arrays, names: list[str], *options: Word) -> dict[str, Any]:
    """Starts from guesses that are a factor of 1.4 off, in turns too high and too low."""
    guesses = {name: TRUTH[name] * 1.4 ** (-1) ** i for i, name in enumerate(names)}
    settings = ",".join(f"{name}={value}" for name, value in (TRUTH | guesses).items())
    words: list[Word] = ["--model", "aliev-panfilov", "--set", settings, *options]
    words += ["--estimate", ",".join(names)] if names else []
    recording = bench.save("given.mat", axes_of(given) | {"V": given["V"]})
    return bench.call("ep", "calibrate", recording, "-o", bench.scratch / "run", "--force", *words)


def with_noise(recording: Arrays, noise: float, seed: int) -> Arrays:
    potential = recording["V"]
    return recording | {
        "V": potential + np.random.default_rng(seed).normal(0, noise, potential.shape)
    }


def spiral(bench: Bench) -> None:
    """Six parameters and a forecast, on the grid that made the recording."""
    truth = simulate(
        bench,
        2,
        "[grid]\ncells = [80, 80]\nspacing = 0.3\n[solver]\nrefine = 1\ntime_step = 0.05",
        "[time]\nstart = -100\nend = 280",
        excite("box = { x = [0, 2] }", -100),
        excite("box = { y = [12, 24] }", -70, value=0),
    )
    seen = truth["t"] <= 60
    given = truth | {"t": truth["t"][seen], "V": truth["V"][..., seen]}
    result = calibrate(bench, given, list(TRUTH), "--refine", 1, "--time-step", 0.05)
    query = bench.save("query.mat", axes_of(truth) | {"V": np.zeros_like(truth["V"])})
    bench.call("ep", "predict", bench.scratch / "run", "--at", query, "-o", bench.scratch / "p.mat")
    error = (load(bench.scratch / "p.mat")["V"] - truth["V"])[..., ~seen]
    beats = np.median(np.sum(np.diff(1 * (truth["V"][..., ~seen] > 0.5)) > 0, axis=-1))
    worst = max(abs(result["parameters"][name]["value"] / TRUTH[name] - 1) for name in TRUTH)
    header("Largest error, %", "Rotations forecast", "RMSE", "In the last frame", "Verdict")
    row(100 * worst, int(beats), rms(error), rms(error[..., -1]), result["verdict"])


def coverage(bench: Bench) -> None:
    """Twenty noisy recordings of a cable, which is solved far finer than it is calibrated."""
    truth = simulate(
        bench,
        2,
        "[grid]\ncells = [100]\nspacing = 0.2\n[solver]\nrefine = 8",
        "[time]\nstart = -5\nend = 70",
        excite("box = { x = [0, 1] }", -5),
    )
    names = ["D", "a", "b", "k"]
    runs = [
        calibrate(bench, with_noise(truth, 0.05, seed), names, "--seed", seed, "--steps", 1000)
        for seed in range(20)
    ]
    header("Parameter", "Intervals that hold the truth, of 20", "Standard error / real spread")
    for name in names:
        found = [run["parameters"][name] for run in runs]
        held = sum(each["interval_95"][0] < TRUTH[name] < each["interval_95"][1] for each in found)
        spread = np.std([each["value"] for each in found], ddof=1)
        row(name, held, float(np.mean([each["standard_error"] for each in found]) / spread))
    print(f"\n{sum(run['converged'] and run['matches_recording'] for run in runs)} were trusted.")


def scar(bench: Bench) -> None:
    """A square with a fifth of the normal D, a fifth of the sheet wide, crossed by one wave."""
    truth = simulate(
        bench,
        1,
        "[grid]\ncells = [60, 60]\nspacing = 0.25",
        "[[region]]\nbox = { x = [7, 10] , y = [5, 8] }\nD = 0.02",
        "[time]\nstart = -2\nend = 30",
        excite("box = { x = [0, 1] }", -2),
    )
    result = calibrate(bench, with_noise(truth, 0.02, 0), [], "--map")
    found = load(bench.scratch / "run/map.mat")
    real = (abs(found["x"] - 8.5) < 1.5) & (abs(found["y"] - 6.5) < 1.5)
    low = found["D"] < 0.5 * np.median(found["D"])
    dice = float(2 * np.sum(real & low) / (real.sum() + low.sum()))
    header("Dice", "Median D inside", "Outside", "Verdict")
    inside, outside = (float(np.median(found["D"][part])) for part in (real, ~real))
    row(dice, inside, outside, result["verdict"])


def cables(bench: Bench, folder: Path) -> None:
    """The recordings of Herrero Martin et al. (2022), on their own grid and stencil."""
    header("Recording", "Error of D, %", "Of b, %", "Of a, absolute", "Verdict")
    for name, diffusion in (("data_1d_left", 0.1), ("data_1d_left_low_d", 0.02)):
        words: list[Word] = [
            "--model",
            "aliev-panfilov",
            "--estimate",
            "D,a,b",
            "--time-range",
            "3,70",
        ]
        words += ["--set", f"D={1.5 * diffusion},a=0.02,b=0.1"]
        words += ["--refine", 1, "--stencil", "three-point", "--force"]
        result = bench.call(
            "ep", "calibrate", folder / f"{name}.mat", "-o", bench.scratch / "run", *words
        )
        d, a, b = (result["parameters"][name]["value"] for name in "Dab")
        row(name, 100 * (d / diffusion - 1), 100 * (b / 0.15 - 1), a - 0.01, result["verdict"])


def main() -> None:
    tasks: dict[str, Callable[[Bench], None]] = {
        "spiral": spiral,
        "coverage": coverage,
        "scar": scar,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("auricle", type=Path)
    parser.add_argument("tasks", nargs="*", help=", ".join(tasks))
    parser.add_argument("--cables", type=Path, help="the folder of data_1d_left.mat")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.auricle, Path(scratch))
        for task in args.tasks:
            tasks[task](bench)
        if args.cables:
            cables(bench, args.cables)


if __name__ == "__main__":
    main()
