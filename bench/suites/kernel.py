"""The PINN's kernel at round and odd widths, beside the cores' peak."""

import re

from tools import Word, header, row

from .rig import Rig


def rates_of(rig: Rig, *command: Word) -> list[float]:
    """Points a second, for each line that the command prints."""
    printed = rig.time_process(*command).output
    return [float(rate) for rate in re.findall(r"(\S+) points/s", printed)]


def run(rig: Rig) -> None:
    programs = rig.program.parent / "bench"
    header("Width x depth x batch", "Thousand points a second", "AVX2", "GFLOP/s")
    for width, depth in [(32, 4), (33, 4), (48, 5), (49, 5), (64, 5), (65, 5), (100, 5)]:
        size = f"{width}x{depth}x1024"
        best, narrower, *_ = rates_of(rig, programs / "pinn_step", size, "--all-targets")
        # Three products in each layer, for the value and its four derivatives.
        flops = 2 * 3 * 5 * ((depth - 1) * width**2 + 6 * width)
        row(size, round(best / 1e3), round(narrower / 1e3), round(best * flops / 1e9))
    print(f"\n{rig.time_process(programs / 'pinn_training').output}")
