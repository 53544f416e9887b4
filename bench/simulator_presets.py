"""Runs the presets whole, and gives each one's time, memory and distance from a reference.

REFERENCES is a folder of recordings named PRESET.mat, made by another solver on a finer grid.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from tools import SCENARIOS, Array, Arrays, Bench, header, load, rms, row


def activation_times(recording: Arrays) -> Array:
    t = recording["t"]
    return np.array([np.interp(0.5, np.maximum.accumulate(v), t) for v in recording["V"]])


def findings(preset: str, run: Path, references: Path | None) -> str:
    if preset == "ap-breakup":  # Its protocol is its own, so it has no reference.
        times = np.loadtxt(run / "tips.csv", delimiter=",", skiprows=1)[:, 0]
        counts = np.bincount(times.astype(int))
        return f"rotor tips: first {counts[0]}, mean {counts.mean():.1f}, most {counts.max()}"
    if references is None:
        return ""
    ours = load(run / "recording.mat")
    theirs = load(references / f"{preset}.mat")
    text = f"RMSE {rms(ours['V'] - theirs['V']):.4f}"
    if preset == "shell-centrifugal":
        found, expected = activation_times(ours), activation_times(theirs)
        late = expected > 10
        text += (
            f", activation after t = 10 within {np.abs(found[late] / expected[late] - 1).max():.2%}"
        )
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("auricle", type=Path)
    parser.add_argument("--references", type=Path)
    parser.add_argument("--presets", nargs="+", choices=SCENARIOS, default=SCENARIOS)
    args = parser.parse_args()
    header("Preset", "Seconds", "MB", "Result")
    for preset in args.presets:
        with tempfile.TemporaryDirectory() as run:
            done = Bench(args.auricle, Path(run)).run("ep", "simulate", preset, "-o", run)
            found = findings(preset, Path(run), args.references)
            row(preset, done.seconds, round(done.megabytes), found)


if __name__ == "__main__":
    main()
