"""Times the readers of recordings beside SciPy, NumPy, h5py and tifffile, on a synthetic film.

Each does the same job, in a process of its own: from a file in the page cache to one array of
floats that holds frame after frame. Python's start and imports are not timed.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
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
    write: Callable[[Path, Film], object]
    read: Callable[[Path], Film]


def axes_of(film: Film) -> dict[str, Any]:
    return {name: np.arange(float(n)) for name, n in zip("tyx", film.shape, strict=True)}


def write_hdf5(path: Path, film: Film, **storage: object) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("V", data=film, **storage)


def read_hdf5(path: Path) -> Film:
    with h5py.File(path) as file:
        film: Film = file["V"][...]
    return film


FORMATS = {
    ".mat, uint16 [y, x, t]": Format(
        "mat",
        lambda path, film: scipy.io.savemat(path, {"V": film.transpose(1, 2, 0), **axes_of(film)}),
        lambda path: scipy.io.loadmat(path)["V"].transpose(2, 0, 1),
    ),
    ".mat, compressed, uint16 [x, y, t]": Format(
        "mat",
        lambda path, film: scipy.io.savemat(
            path, {"V": film.T, **axes_of(film)}, do_compression=True
        ),
        lambda path: scipy.io.loadmat(path)["V"].T,
    ),
    ".npy, uint16 [t, y, x]": Format("npy", np.save, np.load),
    ".npz, float64 [x, y, t]": Format(
        "npz",
        lambda path, film: np.savez(path, V=film.T.astype(float, order="C"), **axes_of(film)),
        lambda path: np.load(path)["V"].T,
    ),
    "HDF5, uint16 [t, y, x]": Format("h5", write_hdf5, read_hdf5),
    "HDF5, gzip, uint16 [t, y, x]": Format(
        "h5", lambda path, film: write_hdf5(path, film, compression=1), read_hdf5
    ),
    "TIFF, uint16": Format("tif", tifffile.imwrite, tifffile.imread),
}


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
    words = [sys.executable, __file__, "--peak", *map(str, command)]
    return [float(word) for word in subprocess.check_output(words).split()]


def compare(program: Path, name: str, film: Film, repeats: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / f"film.{FORMATS[name].ending}"
        FORMATS[name].write(path, film)
        ours = min(measure(program, path) for _ in range(repeats))
        peer = min(measure(sys.executable, __file__, "--peer", name, path) for _ in range(repeats))
        row(name, ours[0], peer[0], peer[0] / ours[0], round(ours[1]), round(peer[1]))
        if name.startswith("TIFF"):
            _, seconds, peak = measure(program, path, "--normalise")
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
    if sys.argv[1:2] == ["--peak"]:
        subprocess.run(sys.argv[2:], check=True)
        print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
    elif sys.argv[1:2] == ["--peer"]:
        start = time.perf_counter()
        np.ascontiguousarray(FORMATS[sys.argv[2]].read(Path(sys.argv[3])), np.float32)
        print(time.perf_counter() - start)
    else:
        main()
