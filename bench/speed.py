"""Times every feature on synthetic inputs, and prints the tables of docs/benchmarks.md."""

import argparse
import importlib
import tempfile
from pathlib import Path

from suites.rig import Rig

SUITES = [
    "machine",
    "mechanics",
    "simulator",
    "kernel",
    "pinn",
    "calibration",
    "readers",
    "report",
]
WITH_PEERS = ["finitewave_race", "script_race"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "suites",
        nargs="*",
        default=SUITES,
        help=f"{', '.join(SUITES)}; only if named: {', '.join(WITH_PEERS)}",
    )
    parser.add_argument("--auricle", type=Path, default=Path("build/auricle"))
    parser.add_argument("--only", default="", help="the jobs whose names match this pattern")
    parser.add_argument("--repeats", type=int, default=3, help="the best of so many runs counts")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    parser.add_argument("--outside", type=Path, default=Path("../shared"), help="for script_race")
    parser.add_argument("--keep", type=Path, help="leave the inputs in this folder, to profile")
    args = parser.parse_args()
    if unknown := set(args.suites) - {*SUITES, *WITH_PEERS}:
        parser.error(f"there is no suite named {unknown.pop()}")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = args.keep or Path(temporary)
        scratch.mkdir(exist_ok=True)
        rig = Rig(args.auricle, scratch, args.only, args.repeats, args.cpu, args.outside)
        for suite in args.suites:
            importlib.import_module(f"suites.{suite}").run(rig)


if __name__ == "__main__":
    main()
