"""The floors: starting a process, and copying and writing bytes."""

import sys

import numpy as np
from tools import Word, header, row

from . import inputs
from .rig import Rig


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
    row("Writes a file", round(100 / rig.time_call(lambda: block.tofile(rig.scratch / "block"))))
