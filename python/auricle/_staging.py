"""Writes data in memory to files that the commands read, without loss.

Each function takes a value, and the path to write less its suffix, which is the argument's name so
that messages point to it. It returns the path to read, which is the value itself if that is one.
"""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from . import _csv
from ._errors import InputError
from ._outputs import Field, Prediction
from ._result import REPORT_FILE, write_files
from ._runs import Calibration, FittedRun, Law, Simulation
from ._types import Array, File

NATIVE_MESHES = {".elem", ".lon", ".msh", ".obj", ".ply", ".pts", ".stl", ".vtk", ".vtp", ".vtu"}
# The keys of a case that name an array in a file, besides all those of [initial].
ARRAY_KEYS = {"grid": {"mask", "regions", "fibres"}, "diffusion": {"map"}}
PATH = (str, os.PathLike)


def _refusal(value: object, stem: Path, expected: str) -> InputError:
    return InputError(f"{stem.name}: this is a {type(value).__name__}; give a path, {expected}")


def _write(path: Path, content: Any) -> Path:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def _run_files(run: FittedRun, folder: Path) -> Path:
    write_files({name: data for name, data in run.files.items() if name != REPORT_FILE}, folder)
    return folder


def _as_array(value: Any, where: str) -> Array:
    if np.ma.isMaskedArray(value):
        return np.where(value.mask, np.nan, value.data)
    try:
        return np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
    except ValueError:
        raise InputError(f"{where}: the rows differ in length") from None


def table(value: Any, stem: Path) -> File:
    if isinstance(value, PATH):
        return value
    path = stem.with_suffix(".csv")
    if isinstance(value, Prediction):
        return _write(path, value._content)
    if hasattr(value, "to_csv"):
        return _write(path, _csv.of_frame(value))
    if isinstance(value, np.ndarray) and value.dtype.names:
        value = {name: value[name] for name in value.dtype.names}
    if isinstance(value, Mapping) and any(hasattr(item, "columns") for item in value.values()):
        raise InputError(
            f"{stem.name}: this is a dict of tables; give a list, or the workbook's path"
        )
    if isinstance(value, Mapping):
        columns = {name: _as_array(item, f"{stem.name}: {name}") for name, item in value.items()}
        return _write(path, _csv.of_columns(columns, stem.name))
    if getattr(value, "ndim", None) == 2:
        return _write(path, _csv.rows(_as_array(value, stem.name).T))
    raise _refusal(value, stem, "a DataFrame, a dict of columns or a 2D array")


def tables(value: Any, stem: Path) -> File | list[File]:
    if not isinstance(value, list | tuple):
        return table(value, stem)
    return [table(item, Path(f"{stem}-{number}")) for number, item in enumerate(value, 1)]


def arrays(value: Any, stem: Path) -> File:
    if isinstance(value, PATH):
        return value
    if not isinstance(value, Mapping):
        raise _refusal(value, stem, "or a dict of arrays")
    named: dict[str, Any] = {
        name: _as_array(array, f"{stem.name}: {name}")
        for name, array in value.items()
        if array is not None
    }
    for name, array in named.items():
        if array.dtype.hasobject:
            raise InputError(f"{stem.name}: {name}: this holds Python objects; give numbers")
    np.savez(stem.with_suffix(".npz"), **named)
    return stem.with_suffix(".npz")


def recording(value: Any, stem: Path) -> File:
    if isinstance(value, Simulation | Field):
        names = value.files.keys() & {"recording.npz", "recording.mat"} or value.files.keys()
        if len(names) != 1:
            raise InputError(f"{stem.name}: this simulation is not in the npz or mat format")
        (name,) = names
        return _write(stem.with_suffix(Path(name).suffix), value.files[name])
    if hasattr(value, "to_csv"):
        return table(value, stem)
    return arrays({"V": value} if hasattr(value, "__array__") else value, stem)


def mask(value: Any, stem: Path) -> File:
    return arrays(value if isinstance(value, PATH) else {"mask": value}, stem)


def mesh(value: Any, stem: Path) -> File:
    path = stem.with_suffix(".vtu")
    if isinstance(value, PATH):
        if Path(value).suffix.lower() in NATIVE_MESHES or not Path(value).is_file():
            return value
        value = _read_by_meshio(value)
    if hasattr(value, "cast_to_unstructured_grid"):
        value.cast_to_unstructured_grid().save(path, compression=None)
    elif hasattr(value, "cells_dict"):
        # meshio changes the mesh that it writes, so it gets a copy.
        copy = value.copy()
        copy.points = np.pad(copy.points, [(0, 0), (0, 3 - copy.points.shape[1])])
        copy.write(path, compression=None)
    else:
        raise _refusal(value, stem, "or a mesh of meshio or PyVista")
    return path


def _read_by_meshio(path: File) -> Any:
    try:
        import meshio

        return meshio.read(path)
    except ImportError as error:
        raise InputError(f"{path}: this format needs {error.name}; install it") from None
    except (Exception, SystemExit) as error:  # meshio exits if a file does not parse.
        raise InputError(f"{path}: meshio cannot read this as a mesh ({error!r})") from None


def _toml(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{" + ", ".join(_toml_entries(value)) + "}"
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, PATH):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, int | float):
        return repr(value).lower()
    raise InputError(f"a case cannot hold a {type(value).__name__}; give numbers, text or lists")


def _toml_entries(entries: Mapping[str, Any]) -> list[str]:
    given = {key: value for key, value in entries.items() if value is not None}
    return [f"{_toml(key)} = {_toml(value)}" for key, value in given.items()]


def _table_with_files(name: str, entries: Any, folder: Path) -> Any:
    """A case's table whose files are staged, or else found from the working folder."""
    if not isinstance(entries, Mapping):
        return entries
    entries = dict(entries)
    keys = entries.keys() if name == "initial" else entries.keys() & ARRAY_KEYS.get(name, set())
    inline = {key: entries[key] for key in sorted(keys) if np.ndim(entries[key]) > 0}
    if inline and "file" in entries:
        raise InputError(f"case: {name}: there are both arrays and a file; give one or the other")
    if inline:
        entries |= {key: key for key in inline} | {"file": inline}
    for key in entries.keys() & {"file", "fibre_file"}:
        stage = mesh if name == "mesh" else arrays
        path = Path(stage(entries[key], folder / (name if key == "file" else key))).absolute()
        entries[key] = path.name if path.parent == folder else path
    return entries


def case(value: Any, stem: Path) -> File:
    if isinstance(value, PATH):
        return value
    if isinstance(value, Calibration):
        return Path(_run_files(value, stem.parent), "case.toml")
    if not isinstance(value, Mapping):
        raise _refusal(value, stem, "a preset's name, a dict or a Calibration")
    parts = {name: _table_with_files(name, part, stem.parent) for name, part in value.items()}
    return _write(stem.with_suffix(".toml"), "\n".join(_toml_entries(parts)) + "\n")


def stimuli(value: Any, stem: Path) -> File:
    return case(value if isinstance(value, PATH) else {"stimulus": value}, stem)


def law(value: Any, stem: Path) -> File:
    if isinstance(value, PATH):
        return value
    if isinstance(value, Law):
        return _write(stem.with_suffix(".json"), value.files["law.json"])
    if not isinstance(value, Mapping):
        raise _refusal(value, stem, "a Law or a dict like law.json")
    return _write(stem.with_suffix(".json"), json.dumps(value, default=float))


def model(value: Any, stem: Path) -> File:
    if isinstance(value, PATH):
        return value
    if not isinstance(value, FittedRun):
        raise _refusal(value, stem, "a Fit or a Calibration")
    return _run_files(value, stem)


def anything(value: Any, stem: Path) -> File:
    """Stages a value as what it looks like."""
    keys = value.keys() if isinstance(value, Mapping) else set()
    if isinstance(value, FittedRun):
        return Path(model(value, stem), "model.cbor")
    if isinstance(value, Law) or "terms" in keys:
        return law(value, stem)
    if "model" in keys:
        return case(value, stem)
    has_matrix = "V" in keys or any(getattr(value[key], "ndim", 0) > 1 for key in keys)
    if isinstance(value, Simulation | Field) or has_matrix or getattr(value, "ndim", 0) > 2:
        return recording(value, stem)
    if isinstance(value, list):
        return stimuli(value, stem)
    is_mesh = hasattr(value, "points") and not hasattr(value, "to_csv")
    return (mesh if is_mesh else table)(value, stem)


# The arguments that name input files.
STAGERS: dict[str, Callable[[Any, Path], File | list[File]]] = {
    "at": recording,
    "case": case,
    "data": tables,
    "fibre_file": mesh,
    "file": anything,
    "from_": model,
    "initial_state": arrays,
    "law": law,
    "mask": mask,
    "mesh": mesh,
    "recording": recording,
    "run": model,
    "stimuli": stimuli,
}
