"""Checks and times the GPU's kernels, from the folder that scripts/bundle packs.

Usage: gpu_check.py [PEERS]

PEERS is the folder of peer_step.py, score.py and cases/. Without it, only ours are timed.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SIZES = ["32x4x262144", "64x5x65536", "128x5x16384", "64x5x4096"]
CASES = ["fk-planar", "fk-spiral", "ap-breakup", "shell-centrifugal", "shell-spiral"]


def output_of(*words: str | Path) -> str:
    environment = os.environ | {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    done = subprocess.run(words, capture_output=True, text=True, env=environment, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, words))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def check_kernels() -> None:
    tests: list[str | Path] = [HERE / "pinn_tests", "--gtest_filter=*Cuda*"]
    if "SKIPPED" in (report := output_of(*tests)):
        sys.exit(f"The tests found no GPU:\n{report}")
    print("The tests pass.")
    for tool in ("memcheck", "racecheck", "initcheck", "synccheck"):
        output_of("compute-sanitizer", "--error-exitcode", "1", "--tool", tool, *tests)
        print(f"They pass {tool}.")


def rates_in(report: str) -> list[float]:
    return [float(rate) for rate in re.findall(r"(\S+) points/s", report)]


def time_kernels(peers: Path | None) -> None:
    ours = rates_in(output_of(HERE / "pinn_step", *SIZES, "--device", "cuda"))
    jax = (
        rates_in(output_of(sys.executable, peers / "peer_step.py", "jax", *SIZES)) if peers else []
    )
    for i, size in enumerate(SIZES):
        ratio = f", {ours[i] / jax[i]:.1f} times JAX" if jax else ""
        print(f"{size}: {ours[i] / 1e6:.0f} million points a second{ratio}")


def score(peers: Path, case: str, device: str, *task: str) -> None:
    scorer: list[str | Path] = [sys.executable, peers / "score.py", HERE / "auricle"]
    found = json.loads(
        output_of(*scorer, peers / f"cases/{case}.mat", *task, "--", "--device", device)
    )
    print(case, *task, "on", device, found, flush=True)


def main() -> None:
    peers = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    check_kernels()
    time_kernels(peers)
    if peers is None:
        return
    for case in CASES:
        for task in ("dense", "sparse"):
            score(peers, case, "cuda", task)
    # Any bias from the tensor cores' ten bits shows as a difference between the devices.
    for name in ("D", "tau_r"):
        for device in ("cuda", "cpu"):
            score(peers, "fk-spiral", device, "estimate", name)


if __name__ == "__main__":
    main()
