"""The floors: starting a process, and copying and writing bytes."""

import os
import sys
from functools import partial
from pathlib import Path

import numpy as np
from tools import Word, header, row

from . import inputs
from .rig import Rig


def write_to_disk(path: Path, block: memoryview) -> None:
    with path.open("wb") as file:
        file.write(block)
        os.fsync(file)


def run(rig: Rig) -> None:
    header("Start-up and exports", "Milliseconds")
    export: list[Word] = [
        rig.program,
        "mech",
        "export",
        inputs.law(rig.scratch),
        "-o",
        rig.scratch / "law",
    ]
    commands: dict[str, list[Word]] = {
        "`auricle --version`": [rig.program, "--version"],
        "Python with NumPy": [sys.executable, "-c", "import numpy"],
        "Python with Auricle": [sys.executable, "-c", "import auricle"],
    }
    for to in ("c", "abaqus", "abaqus-table", "felupe"):
        commands[f"Export to {to}"] = [*export, "--to", to]
    for name, words in commands.items():
        row(name, 1000 * rig.time_process(*words).seconds)

    header("One core", "MB a second")
    block = np.ones(100_000_000, np.uint8)
    target = block.copy()
    row("Copies", round(100 / rig.time_call(lambda: np.copyto(target, block))))
    row("Copies into new memory", round(100 / rig.time_call(block.copy)))
    write = partial(write_to_disk, rig.scratch / "block", block.data)
    row("Writes a file and flushes it", round(100 / rig.time_call(write)))
