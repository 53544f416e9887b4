"""What the benchmarks share: running and timing the command, recordings as arrays, and tables."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.io
from numpy.typing import NDArray

SCENARIOS = ("fk-planar", "fk-spiral", "ap-breakup", "shell-centrifugal", "shell-spiral")
ESTIMATED = ("D", "tau_d", "tau_r", "tau_si", "tau_0")

Array = NDArray[np.float64]
Arrays = dict[str, Any]
Word = str | Path | float

# A child's peak memory counts its parent's, so a small parent starts and measures it.
MEASURE = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Process(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    @property
    def result(self) -> dict[str, Any]:
        return dict(json.loads(self.output))


def run(*words: Word, **variables: str) -> Process:
    """Runs a whole process, with `variables` added to its environment."""
    command = [sys.executable, "-I", "-S", "-c", MEASURE, *map(str, words)]
    done = subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(f"This failed: {' '.join(map(str, words))}")
    output, _, costs = done.stdout.rstrip().rpartition("\n")
    seconds, cpu_seconds, megabytes = map(float, costs.split())
    return Process(seconds, cpu_seconds, megabytes, output)


@dataclass(frozen=True)
class Fit:
    result: dict[str, Any]
    predicted: Arrays


@dataclass(frozen=True)
class Bench:
    program: Path
    scratch: Path

    def run(self, *words: Word, **variables: str) -> Process:
        return run(self.program.resolve(), *words, "--json", "--quiet", **variables)

    def call(self, *words: Word) -> dict[str, Any]:
        return self.run(*words).result

    def save(self, name: str, arrays: Arrays) -> Path:
        scipy.io.savemat(self.scratch / name, arrays)
        return self.scratch / name

    def simulate(self, case: Word, *options: Word) -> Arrays:
        folder = self.scratch / "simulation"
        self.call("ep", "simulate", case, "-o", folder, "--force", "--gates", *options)
        return load(folder / "recording.mat")

    def fit(self, recording: Path, *options: Word) -> dict[str, Any]:
        return self.call("ep", "fit", recording, "-o", self.scratch / "fit", "--force", *options)

    def fit_and_predict(self, given: Arrays, truth: Arrays, *options: Word) -> Fit:
        """Fits `given`, and predicts at the sites and times of `truth` without showing it."""
        result = self.fit(self.save("given.mat", given), *options)
        query = self.save("query.mat", axes_of(truth) | {"V": np.zeros_like(truth["V"])})
        output = self.scratch / "predicted.mat"
        self.call("ep", "predict", self.scratch / "fit", "--at", query, "-o", output, "--gates")
        return Fit(result, load(output))


def load(path: Path) -> Arrays:
    arrays: Arrays = scipy.io.loadmat(path, squeeze_me=True)
    return arrays


def axes_of(recording: Arrays) -> Arrays:
    return {name: recording[name] for name in "xyzt" if name in recording}


def rms(error: Array) -> float:
    return float(np.sqrt(np.mean(np.square(error))))


def row(*cells: object) -> None:
    """Prints a row of a Markdown table."""
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(texts) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")
