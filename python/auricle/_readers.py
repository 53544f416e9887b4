"""Arrays from the files that the commands write."""

import csv
import io
import re
from tempfile import NamedTemporaryFile

import numpy as np

from . import _native
from ._errors import InputError
from ._result import Content
from ._types import Array

NAME_COLUMNS = {"mode", "sample", "test"}


def read_arrays(files: dict[str, Content], stem: str) -> dict[str, Array]:
    if f"{stem}.npz" in files:
        with np.load(io.BytesIO(files[f"{stem}.npz"])) as archive:
            return dict(archive)
    if f"{stem}.mat" in files:
        return _read_mat(files[f"{stem}.mat"])
    raise InputError(f"this result has no {stem}.npz or {stem}.mat; its files are {list(files)}")


def _read_mat(content: Content) -> dict[str, Array]:
    with NamedTemporaryFile(suffix=".mat") as file:
        file.write(content)
        file.flush()
        stored = _native.read_arrays(file.name)
    return {
        # MATLAB keeps a vector as a column.
        name: np.frombuffer(data, dtype).reshape(-1 if shape[1:] == [1] else shape, order="F")
        for name, (data, dtype, shape) in stored.items()
    }


def read_columns(content: Content, separator: str = ",", decimal: str = ".") -> dict[str, Array]:
    header, *rows = csv.reader(io.StringIO(str(content, "utf-8"), newline=""), delimiter=separator)
    return {
        name: _column(name, [row[index] for row in rows], decimal)
        for index, name in enumerate(header)
    }


def _column(name: str, cells: list[str], decimal: str) -> Array:
    if name.lower() not in NAME_COLUMNS:
        try:
            return np.array([float(cell.replace(decimal, ".") or "nan") for cell in cells])
        except ValueError:
            pass
    # The apostrophe only keeps a spreadsheet from running the text.
    return np.array([re.sub(r"^'(?=[-+=@])", "", cell) for cell in cells])
