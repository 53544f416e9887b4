"""Times a job in every way that users run it."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tools import Word, header, row

import auricle

from .rig import Rig

Result = dict[str, Any]


@dataclass(frozen=True)
class Job:
    command: str  #: Such as "ep fit".
    source: Path
    options: Mapping[str, Word] = field(default_factory=dict)  #: By Python's names.
    output: str = ""  #: A file's name, for a command that makes no run's folder.

    def words(self, folder: Path) -> list[Word]:
        options = [f"--{name.strip('_').replace('_', '-')}={x}" for name, x in self.options.items()]
        output: list[Word] = [folder / self.output] if self.output else [folder / "run", "--force"]
        return [*self.command.split(), self.source, *options, "-o", *output]

    def in_python(self, folder: Path) -> Callable[[], object]:
        """The same job on data in memory. It writes the same files."""
        function: Any = reduce(getattr, self.command.split(), auricle)
        options = {name: in_memory(value) for name, value in self.options.items()}
        options |= {"output": folder / (self.output or "run"), "progress": False}
        if not self.output:
            options["force"] = True
        return partial(function, in_memory(self.source), **options)


def in_memory(value: Word) -> object:
    if isinstance(value, Path) and value.suffix == ".csv":
        return pd.read_csv(value)
    if isinstance(value, Path) and value.suffix == ".npz":
        return dict(np.load(value))
    return value


def time_jobs(
    rig: Rig,
    title: str,
    jobs: Mapping[str, Callable[[int], Job]],
    unit: str = "",
    work: Callable[[Result], float] | None = None,
) -> None:
    """Each job is made for a scale of 1, and of 10 as the large one.

    `work` says how many of `unit` a run has done.
    """
    warnings.simplefilter("ignore", auricle.TrustWarning)
    names = list(filter(rig.wants, jobs))
    if names:
        columns = ["Seconds", "One thread", "AVX2", "Python", "Large", "Large, MB"]
        header(title, *columns, *([f"Large, {unit}"] if work else []))
    for name in names:
        job = jobs[name](1)
        words = job.words(rig.scratch)
        times = [
            rig.time_command(*words).seconds,
            rig.time_command(*words, "--threads=1").seconds,
            rig.time_command(*words, AURICLE_SIMD="avx2").seconds,
            rig.time_call(job.in_python(rig.scratch)),
        ]
        large = rig.time_command(*jobs[name](10).words(rig.scratch))
        rate = [round(work(large.result) / large.seconds)] if work else []
        row(name, *times, large.seconds, round(large.megabytes), *rate)
