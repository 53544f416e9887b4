"""Runs an outside scorer on each benchmark recording, over several seeds, and prints tables.

The scorer is called as `score.py AURICLE CASE.mat TASK [NAME] --seed N` and prints a line of JSON.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import mean, median
from typing import Any

from tools import ESTIMATED, SCENARIOS, header, row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("auricle", type=Path)
    parser.add_argument("bench", type=Path, help="the folder with score.py and cases/")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--only", choices=["dense", "sparse", "estimate"])
    args = parser.parse_args()

    def score(case: str, *task: str, seed: int) -> dict[str, Any]:
        words = [
            args.bench / "score.py",
            args.auricle.resolve(),
            args.bench / f"cases/{case}.mat",
            *task,
        ]
        command = [sys.executable, *map(str, words), "--seed", str(seed)]
        found: dict[str, Any] = json.loads(subprocess.check_output(command))
        return found

    for task in [task for task in ("dense", "sparse") if args.only in (None, task)]:
        header(f"Case, {task}", "Median of seeds 0 to 2", "Worst seed", "Seconds", "MB")
        for case in SCENARIOS:
            runs = [score(case, task, seed=seed) for seed in range(args.seeds)]
            errors = [run["rmse"] for run in runs]
            costs = (round(median(run[key] for run in runs)) for key in ("seconds", "peak_mb"))
            row(case, median(errors[:3]), max(errors), *costs)

    if args.only in (None, "estimate"):
        header("Case", *ESTIMATED, "Mean size")
        for case in SCENARIOS[:2]:
            errors = [
                score(case, "estimate", name, seed=seed)["relative_error"][name]
                for seed, name in enumerate(ESTIMATED)
            ]
            row(case, *(f"{error:+.1%}" for error in errors), f"{mean(map(abs, errors)):.1%}")


if __name__ == "__main__":
    main()
