"""Each reader, through `auricle inspect`, beside the call that a Python user would make."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import meshio
import numpy as np
import pandas as pd
import scipy.io
import tifffile
import xlwt
from tools import Arrays, header, row

from . import inputs
from .rig import Rig


class Format(NamedTuple):
    ending: str
    size: int
    write: Callable[[Path, Any], object]
    peer: Callable[[Path], object]
    options: str = ""


def write_xls(path: Path, table: Any) -> None:
    book = xlwt.Workbook()
    sheet = book.add_sheet("tests")
    for number, cells in enumerate([table.columns, *table.itertuples(index=False)]):
        for column, cell in enumerate(cells):
            sheet.write(number, column, cell)
    book.save(path)


def write_hdf5(path: Path, arrays: Arrays, **storage: object) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("V", data=arrays["V"], **storage)


def read_hdf5(path: Path) -> Any:
    with h5py.File(path) as file:
        return file["V"][...]


def write_samples(path: Path, film: Any) -> None:
    t, y, x = np.indices(film.shape).reshape(3, -1)
    inputs.saved(path, pd.DataFrame({"t": t, "x": x / 4, "y": y / 4, "V": film.ravel()}))


def write_gmsh(path: Path, mesh: Any) -> None:
    tags = {f"gmsh:{kind}": [np.ones(len(mesh.cells[0]))] for kind in ("physical", "geometrical")}
    meshio.Mesh(mesh.points, mesh.cells, cell_data=tags).write(path, "gmsh22", binary=False)


def write_igb(path: Path, film: Any) -> None:
    """Floats, as openCARP writes them, for the nodes of a square mesh."""
    header = f"x:{film[0].size} type:float systeme:little_endian inc_t:0.2 unites_t:ms"
    path.write_bytes(header.encode().ljust(1023) + b"\f" + film.astype("<f4").tobytes())
    write_opencarp(path.with_suffix(".pts"), inputs.mesh(2, film[0].size, spacing=0.25))


def write_opencarp(path: Path, mesh: Any) -> None:
    triangles = mesh.cells[0].data
    for ending, rows, form in (
        (".pts", 1000 * mesh.points, "%.3f"),
        (".elem", triangles, "Tr %d %d %d 1"),
    ):
        np.savetxt(path.with_suffix(ending), rows, form, header=str(len(rows)), comments="")


def read_opencarp(path: Path) -> tuple[Any, Any]:
    triangles = np.loadtxt(path.with_suffix(".elem"), int, skiprows=1, usecols=(1, 2, 3, 4))
    return np.loadtxt(path, skiprows=1), triangles


def camera_film(frames: int) -> Any:
    """Counts, as [t, y, x]."""
    light = 1000 + 2000 * inputs.film(100, frames)["V"].T
    counts = light + 20 * np.random.default_rng(0).random(light.shape, np.float32)
    return counts.astype(np.uint16, order="C")


def film_format(
    ending: str,
    axes: str,
    write: Callable[[Path, Arrays], object],
    read: Callable[[Path], Any],
    scale: str = "--voltage-range=1000,3000",
) -> Format:
    """The peer does what Auricle must: it ends with floats, frame after frame."""
    stored = ["tyx".index(axis) for axis in axes]
    return Format(
        ending,
        500,
        lambda path, film: write(path, {"V": np.ascontiguousarray(film.transpose(stored))}),
        lambda path: np.ascontiguousarray(read(path).transpose(np.argsort(stored)), np.float32),
        f"--axes={','.join(axes)} --pixel-size=0.25 --frame-rate=5000 {scale}",
    )


def mesh_format(ending: str, write: Callable[[Path, Any], object] = meshio.write) -> Format:
    return Format(ending, 10_000, write, meshio.read, "--mesh-unit=mm")


read_workbook = partial(pd.read_excel, engine="calamine")
mat = partial(film_format, "mat", read=lambda path: scipy.io.loadmat(path)["V"])
tiff = partial(
    film_format, "tif", "tyx", lambda path, a: tifffile.imwrite(path, a["V"]), tifffile.imread
)

TABLES = {
    ".csv": Format("csv", 20_000, inputs.saved, pd.read_csv),
    ".xlsx": Format("xlsx", 3000, lambda path, t: t.to_excel(path, index=False), read_workbook),
    ".xls": Format("xls", 3000, write_xls, read_workbook),
}
RECORDINGS = {
    ".mat [y, x, t]": mat("yxt", scipy.io.savemat),
    ".mat, compressed [x, y, t]": mat("xyt", partial(scipy.io.savemat, do_compression=True)),
    ".npy": film_format("npy", "tyx", lambda path, a: np.save(path, a["V"]), np.load),
    ".npz [x, y, t]": film_format("npz", "xyt", inputs.saved, lambda path: np.load(path)["V"]),
    "HDF5": film_format("h5", "tyx", write_hdf5, read_hdf5),
    "HDF5, gzip": film_format("h5", "tyx", partial(write_hdf5, compression=1), read_hdf5),
    "TIFF": tiff(),
    "TIFF, with `--normalise site`": tiff("--normalise=site"),
    ".igb of floats": Format(
        "igb",
        500,
        write_igb,
        partial(np.fromfile, dtype="<f4", offset=1024),
        "--voltage-range=1000,3000 --mesh={folder}/input.pts",
    ),
    ".csv of samples": Format("csv", 20, write_samples, pd.read_csv, "--voltage-range=1000,3000"),
}
MESHES = {
    ".vtu": mesh_format("vtu"),
    ".vtk": mesh_format("vtk"),
    ".ply": mesh_format("ply"),
    ".obj": mesh_format("obj"),
    ".stl": mesh_format("stl", partial(meshio.write, binary=True)),
    ".msh": mesh_format("msh", write_gmsh)._replace(peer=meshio.gmsh.read),
    ".pts and .elem": Format("pts", 10_000, write_opencarp, read_opencarp),
}


def compare(rig: Rig, unit: str, formats: Mapping[str, Format], make: Callable[[int], Any]) -> None:
    header("Reading", unit, "Seconds", "Peer", "Large", "Peer", "Large, our MB")
    for name in filter(rig.wants, formats):
        form = formats[name]
        seconds = []
        for scale in (1, 10):
            path = rig.scratch / f"input.{form.ending}"
            form.write(path, make(scale * form.size))
            options = [word.format(folder=rig.scratch) for word in form.options.split()]
            ours = rig.time_command("inspect", path, *options)
            if ours.result["needed"]:
                raise RuntimeError(f"{name} was not read whole: {ours.result['needed']}")
            seconds += [ours.seconds, rig.time_call(partial(form.peer, path))]
        row(name, f"{form.size:,}", *seconds, round(ours.megabytes))


def run(rig: Rig) -> None:
    compare(rig, "Rows", TABLES, cache(partial(inputs.tests, rig, "atrial")))
    compare(rig, "Frames", RECORDINGS, cache(camera_film))
    compare(rig, "Nodes", MESHES, cache(partial(inputs.mesh, 2, spacing=0.2)))
