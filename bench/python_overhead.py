"""The time of each Python call, on data in memory, over that of the command on files.

PYTHONPATH=build/python .venv/bin/python bench/python_overhead.py [ROUNDS]
"""

import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import auricle

ROOT = Path(__file__).resolve().parents[1]
SPIRAL = ROOT / "examples/spiral.toml"
Job = tuple[Callable[[], object], list[object]]


def mechanics_jobs(folder: Path) -> dict[str, Job]:
    tests = ROOT / "examples/atrium-left-synthetic.csv"
    table = pd.read_csv(tests)
    law = auricle.discover(table, output=folder / "law", progress=False)
    stretches = np.random.default_rng(0).uniform(1, 1.1, (2, 200_000))
    large = pd.DataFrame({"mode": "biaxial", "stretch_1": stretches[0], "stretch_2": stretches[1]})
    large.to_csv(folder / "large.csv", index=False)
    saved = folder / "law/law.json"
    predict = ["mech", "predict", saved, "--data", folder / "large.csv", "-o", folder / "out.csv"]
    return {
        "discover, 105 rows": (
            partial(auricle.discover, table, progress=False),
            ["mech", "discover", tests, "-o", folder / "out", "--force"],
        ),
        "predict, 200,000 rows from a file": (
            partial(auricle.predict, law, folder / "large.csv", progress=False),
            predict,
        ),
        "predict, 200,000 rows": (partial(auricle.predict, law, large, progress=False), predict),
        "export": (
            partial(auricle.export, law, "c"),
            ["mech", "export", saved, "--to", "c", "-o", folder / "out.c"],
        ),
    }


def ep_jobs(folder: Path) -> dict[str, Job]:
    arrays = auricle.simulate(SPIRAL, output=folder / "spiral", progress=False).arrays
    recording = folder / "spiral/recording.npz"
    options: dict[str, Any] = {"model": "fenton-karma", "steps": 1000, "progress": False}
    fit = auricle.fit(arrays, output=folder / "fit", **options)
    run = ["-o", folder / "out", "--force"]
    return {
        "simulate, 64 x 64 x 101": (
            lambda: auricle.simulate(SPIRAL, progress=False).V,
            ["ep", "simulate", SPIRAL, "--format", "npz", *run],
        ),
        "fit that, 1,000 steps": (
            partial(auricle.fit, arrays, **options),
            ["ep", "fit", recording, "--model", "fenton-karma", "--steps", 1000, *run],
        ),
        "predict that": (
            lambda: auricle.predict(fit, arrays, progress=False).V,
            ["ep", "predict", folder / "fit", "--at", recording, "-o", folder / "out.npz"],
        ),
    }


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(rounds: int) -> None:
    warnings.simplefilter("ignore", auricle.TrustWarning)
    print("| Job | Command, s | Python, s | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (call, words) in (mechanics_jobs(Path(folder)) | ep_jobs(Path(folder))).items():
            line = [str(word) for word in [ROOT / "build/auricle", *words, "--quiet"]]
            command = partial(subprocess.run, line, stdout=subprocess.DEVNULL, check=True)
            outside, inside = np.min([(seconds(command), seconds(call)) for _ in range(rounds)], 0)
            print(f"| {name} | {outside:.3f} | {inside:.3f} | {inside / outside:.2f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5)
