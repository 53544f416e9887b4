"""The floors: starting a process, copying and writing bytes, and the cores' arithmetic."""

import sys

import numpy as np
from tools import header, row

from . import inputs
from .rig import Rig


def run(rig: Rig) -> None:
    header("Start-up and exports", "Milliseconds")
    export = [rig.program, "mech", "export", inputs.law(rig.scratch), "-o", rig.scratch / "law"]
    commands = {
        "`auricle --version`": [rig.program, "--version"],
        "Python with NumPy": [sys.executable, "-c", "import numpy"],
        "Python with Auricle": [sys.executable, "-c", "import auricle"],
    } | {
        f"Export to {to}": [*export, "--to", to] for to in ("c", "abaqus", "abaqus-table", "felupe")
    }
    for name, words in commands.items():
        row(name, 1000 * rig.time_process(*words).seconds)

    header("One core", "MB a second")
    block = np.ones(100_000_000, np.uint8)
    row("Copies into new memory", round(100 / rig.time_call(block.copy)))
    row("Writes a file", round(100 / rig.time_call(lambda: block.tofile(rig.scratch / "block"))))
