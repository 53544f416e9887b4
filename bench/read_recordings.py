"""Times the readers of recordings beside SciPy, NumPy, h5py and tifffile, on a synthetic film.

Each does the same job, in a process of its own: from a file in the page cache to one array of
floats that holds frame after frame. Python's start and imports are not timed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
import scipy.io
import tifffile
from numpy.typing import NDArray
from pinn_tools import header, row

Film = NDArray[Any]


class Format(NamedTuple):
    ending: str
    axes: str
    dtype: type
    write: Callable[[Path, Film], object]
    read: Callable[[Path], Film]


def write_mat(path: Path, film: Film, do_compression: bool = False) -> None:
    scipy.io.savemat(path, {"V": film}, do_compression=do_compression)


def read_mat(path: Path) -> Film:
    film: Film = scipy.io.loadmat(path)["V"]
    return film


def write_npz(path: Path, film: Film) -> None:
    np.savez(path, V=film)


def write_hdf5(path: Path, film: Film, **storage: object) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("V", data=film, **storage)


def read_hdf5(path: Path) -> Film:
    with h5py.File(path) as file:
        film: Film = file["V"][...]
    return film


FORMATS = {
    ".mat": Format("mat", "yxt", np.uint16, write_mat, read_mat),
    ".mat, compressed": Format(
        "mat", "xyt", np.uint16, partial(write_mat, do_compression=True), read_mat
    ),
    ".npy": Format("npy", "tyx", np.uint16, np.save, np.load),
    ".npz": Format("npz", "xyt", np.float64, write_npz, lambda path: np.load(path)["V"]),
    "HDF5": Format("h5", "tyx", np.uint16, write_hdf5, read_hdf5),
    "HDF5, gzip": Format("h5", "tyx", np.uint16, partial(write_hdf5, compression=1), read_hdf5),
    "TIFF": Format("tif", "tyx", np.uint16, tifffile.imwrite, tifffile.imread),
}

# A child's peak counts its parent's memory, so it needs a small parent.
PRINT_PEAK_MB = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)
"""


def in_order(film: Film, axes: str, wanted: str, dtype: type) -> Film:
    return np.ascontiguousarray(film.transpose([axes.index(axis) for axis in wanted]), dtype)


def synthetic_film(frames: int, side: int) -> Film:
    """Beats that dim a bleaching dye, with noise."""
    random = np.random.default_rng(0)
    light = random.uniform(1000, 4000, (side, side))
    noise = random.normal(0, 5, (frames + side, side))
    film = np.empty((frames, side, side), np.uint16)
    for t in range(frames):
        excited = 1 / (1 + np.exp(((t - np.arange(side) / 4) % 150 - 70) / 8))
        film[t] = light * (1 + 0.05 * (np.exp(-t / frames) - excited)) + noise[t : t + side]
    return film


def measure(*command: object) -> list[float]:
    """The numbers that the command prints, and its peak memory in MB."""
    words = [sys.executable, "-c", PRINT_PEAK_MB, *map(str, command)]
    return [float(word) for word in subprocess.check_output(words).split()]


def compare(program: Path, name: str, film: Film, repeats: int) -> None:
    form = FORMATS[name]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / f"film.{form.ending}"
        form.write(path, in_order(film, "tyx", form.axes, form.dtype))
        ours = min(measure(program, path, form.axes) for _ in range(repeats))
        peer = min(measure(sys.executable, __file__, "--peer", name, path) for _ in range(repeats))
        title = f"{name}, {form.dtype.__name__} [{', '.join(form.axes)}]"
        row(title, ours[0], peer[0], peer[0] / ours[0], round(ours[1]), round(peer[1]))
        if name.startswith("TIFF"):
            _, seconds, peak = measure(program, path, form.axes, "--normalise")
            row("Then --normalise site --drift 2", seconds, "", "", round(peak), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="build/bench/read_recording")
    parser.add_argument("--sizes", nargs="+", default=["100x500", "100x5000"], help="SIDExFRAMES")
    parser.add_argument("--only", default="", help="formats whose names start with this")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    for size in args.sizes:
        side, frames = map(int, size.split("x"))
        film = synthetic_film(frames, side)
        header(f"{side} x {side} x {frames}", "Seconds", "Peer", "Ratio", "Peak MB", "Peer")
        for name in FORMATS:
            if name.startswith(args.only):
                compare(args.program, name, film, args.repeats)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        peers, start = FORMATS[sys.argv[2]], time.perf_counter()
        in_order(peers.read(Path(sys.argv[3])), peers.axes, "tyx", np.float32)
        print(time.perf_counter() - start)
    else:
        main()
