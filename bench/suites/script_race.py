"""Discovery on the published tables beside a SciPy search, and the kernel beside JAX and DeepXDE.

The folder --outside holds the tables in data/mechanics, and the peers' scripts in bench.
"""

import json
import sys

from tools import Word, header, row

from .kernel import rates_of
from .rig import Rig

TABLES = [
    "skin-porcine.csv",
    "myocardium.csv --terms 4 --weight curve",
    "brain-cortex.csv",
    "brain-cortex.csv --weight curve",
    "rubber-treloar.csv",
    "deli-chicken.csv",
    "atrium-left-synthetic-noisy.csv",
    "atrium-left-synthetic-noisy.csv --method network",
]
SIZES = ["32x4x1024", "64x5x1024", "64x5x32768"]


def discover(rig: Rig, case: str) -> list[Word]:
    table, *options = case.split()
    path = rig.outside / "data/mechanics" / table
    return ["mech", "discover", path, *options, "-o", rig.scratch / "run", "--force"]


def race_scipy(rig: Rig) -> None:
    words = discover(rig, TABLES[0])
    ours = rig.time_command(*words)
    script, found = rig.outside / "bench/best_subset.py", rig.scratch / "peer.json"
    peer = rig.time_process(sys.executable, script, "fit", words[2], found)
    ratios = [
        min(law["mse"] for law in ours.result["by_size"] if law["size"] <= int(size))
        / fits[0]["mse"]
        for size, fits in json.loads(found.read_text()).items()
    ]
    header("Skin, seconds", "SciPy", "Ratio", "Our error over its, at worst")
    row(ours.seconds, peer.seconds, round(peer.seconds / ours.seconds), f"{max(ratios):.5f}")


def race_kernel(rig: Rig, size: str) -> None:
    rates = rates_of(rig, rig.program.parent / "bench/pinn_step", size)
    for peer in ("jax", "deepxde"):
        rates += rates_of(rig, sys.executable, rig.outside / "bench/peer_step.py", peer, size)
    row(size, *(round(rate / 1e3) for rate in rates), rates[0] / max(rates[1:]))


def run(rig: Rig) -> None:
    header("Table and options", "Seconds", "MB", "Terms", "Mean R²")
    for case in filter(rig.wants, TABLES):
        done = rig.time_command(*discover(rig, case))
        chosen = done.result["chosen"]
        row(case, done.seconds, round(done.megabytes), chosen["size"], chosen["mean_r2"])
    if rig.wants("SciPy"):
        race_scipy(rig)
    header("Width x depth x batch", "Thousand points a second", "JAX", "DeepXDE", "Ratio")
    for size in filter(rig.wants, SIZES):
        race_kernel(rig, size)
