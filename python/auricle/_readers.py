"""Arrays from the files that the commands write."""

import csv
import io
import re

import numpy as np

from ._errors import InputError
from ._result import Content
from ._types import Array

NAME_COLUMNS = {"mode", "sample", "test"}


def read_arrays(files: dict[str, Content], stem: str) -> dict[str, Array]:
    if f"{stem}.npz" in files:
        with np.load(io.BytesIO(files[f"{stem}.npz"])) as archive:
            return dict(archive)
    if f"{stem}.mat" in files:
        from scipy.io import loadmat

        stored = loadmat(io.BytesIO(files[f"{stem}.mat"]))
        return {
            name: array[:, 0] if array.shape[1:] == (1,) else array
            for name, array in stored.items()
            if not name.startswith("__")
        }
    raise InputError(f"this result has no {stem}.npz or {stem}.mat; its files are {list(files)}")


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
