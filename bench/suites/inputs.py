"""Synthetic tests, films and meshes, of any size."""

import itertools
import json
from pathlib import Path
from typing import Any

import meshio
import numpy as np
import pandas as pd
from tools import Array, Arrays, Bench

ISOTROPIC = [
    {"term": "I2", "amplitude": 0.6},
    {"term": "exp(I1)", "amplitude": 1.7, "exponent": 1.9},
]
FIBRES = [{"term": "exp(I4_1^2)", "amplitude": 0.4, "exponent": 6.0}]
MODES = {
    "isotropic": ["uniaxial", "equibiaxial", "pure_shear"],
    "atrial": ["biaxial"] * 5,
    "orthotropic": ["biaxial"] * 5 + [f"shear_{i}{j}" for i, j in itertools.permutations("123", 2)],
}


def law(folder: Path, library: str = "atrial") -> Path:
    terms = ISOTROPIC + ([] if library == "isotropic" else FIBRES)
    path = folder / "law.json"
    fields = {"format_version": 1, "stress_unit": "kPa", "fibres": "tension", "terms": terms}
    path.write_text(json.dumps(fields))
    return path


def deformations(library: str, rows: int) -> Any:
    modes = MODES[library]
    strain = np.linspace(0, 0.23, rows // len(modes))
    tests = []
    for number, mode in enumerate(modes):
        columns: dict[str, Any] = {"stretch_1": 1 + strain, "P1_kPa": np.nan}
        if mode == "biaxial":
            columns |= {"stretch_2": 1 + strain * (number + 1) / 4, "P2_kPa": np.nan}
        elif mode.startswith("shear"):
            columns = {"gamma": 2 * strain, "P_shear_kPa": np.nan}
        tests.append(pd.DataFrame({"test": f"test {number}", "mode": mode} | columns))
    return pd.concat(tests)


def tests(bench: Bench, library: str, rows: int, noise: float = 0.02) -> Any:
    """A table of a law's stresses."""
    path = bench.scratch / "clean.csv"
    given = saved(bench.scratch / "deformations.csv", deformations(library, rows))
    bench.call("mech", "predict", law(bench.scratch, library), "--data", given, "-o", path)
    table = pd.read_csv(path)
    stresses = table.filter(like="kPa")
    table[stresses.columns] *= np.random.default_rng(0).normal(1, noise, stresses.shape)
    return table.round(8)


def saved(path: Path, content: Any) -> Path:
    """Writes a table as .csv, arrays as .npz, or a mesh."""
    if path.suffix == ".csv":
        content.to_csv(path, index=False)
    elif path.suffix == ".npz":
        np.savez(path, **content)
    else:
        content.write(path)
    return path


def wave(x: Array, frames: int) -> Arrays:
    """One beat that passes the places `x`, whatever the number of frames."""
    t = np.linspace(0, 120, frames)
    since = t - 5 - 2 * (x[..., None] - x.min())
    potential = (1 + np.tanh(since / 2)) * (1 - np.tanh((since - 60) / 15)) / 4
    return {"t": t, "V": potential.astype(np.float32)}


def film(side: int, frames: int) -> Arrays:
    x = np.linspace(0, 25, side)
    return {"x": x, "y": x} | wave(np.add.outer(x, x / 3), frames)


def at_points(points: Array, frames: int) -> Arrays:
    return dict(zip("xyz", points.T, strict=True)) | wave(points[:, 0], frames)


def mesh(dimension: int, nodes: int, spacing: float) -> Any:
    """A square of triangles or a cube of tetrahedra: bent, uneven, and numbered at random."""
    side = round(nodes ** (1 / dimension))
    random = np.random.default_rng(0)
    numbers = random.permutation(side**dimension).reshape([side] * dimension)
    places = np.indices(numbers.shape).reshape(dimension, -1).T
    points = np.zeros((numbers.size, 3))
    points[numbers.ravel(), :dimension] = places + random.uniform(-0.1, 0.1, places.shape)
    points[:, 2] += side / 8 * np.sin(3 * points[:, 0] / side)
    cells = []
    for order in itertools.permutations(np.eye(dimension, dtype=int)):
        corners = np.cumsum([[0] * dimension, *order], axis=0)
        at = [numbers[tuple(slice(i, side - 1 + i) for i in corner)].ravel() for corner in corners]
        cells.append(np.stack(at, 1))
    kind = "triangle" if dimension == 2 else "tetra"
    return meshio.Mesh(spacing * points, [(kind, np.concatenate(cells, dtype=np.int32))])
