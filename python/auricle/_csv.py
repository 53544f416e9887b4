"""Tables to and from CSV, without loss."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from . import _native
from ._errors import InputError
from ._result import Content
from ._types import Array

NAME_COLUMNS = {"mode", "sample", "test"}
CELL_END = b"\xff"


def of_frame(frame: Any) -> bytes:
    frame = frame.reset_index() if any(frame.index.names) else frame
    # Numbered columns have no names, and their numbers would pass for a row of data.
    is_named = frame.columns.dtype.kind not in "iu"
    header: str = frame[:0].rename(columns=_as_read(frame)).to_csv(index=False, header=is_named)
    return header.encode() + rows(
        column.to_numpy(float if column.dtype.kind == "f" else object, na_value=np.nan)
        for _, column in frame.items()
    )


def _as_read(frame: Any) -> dict[str, str]:
    """The names that pandas changed as it read: a second "x" became "x.1", a blank "Unnamed: 2"."""
    names = set(chain(*(frame.columns.get_level_values(i) for i in range(frame.columns.nlevels))))
    restored = {}
    for name in names:
        if again := re.fullmatch(r"(.+)\.\d+", str(name)):
            restored[name] = again[1] if again[1] in names else name
        elif re.fullmatch(r"Unnamed: \d+(_level_\d+)?", str(name)):
            restored[name] = ""
    return restored


def of_columns(columns: dict[str, Array], where: str) -> bytes:
    """A single value fills its column."""
    for name, column in columns.items():
        if column.ndim > 1:
            raise InputError(f"{where}: {name}: the shape is {column.shape}; give one value a row")
    lengths = {name: len(column) for name, column in columns.items() if column.ndim}
    if len(set(lengths.values())) > 1:
        raise InputError(f"{where}: the columns differ in length: {lengths}")
    header = ",".join(map(_cell, columns)) + "\n"
    return header.encode() + rows(np.broadcast_arrays(*map(np.atleast_1d, columns.values())))


def rows(columns: Iterable[Array]) -> bytes:
    cell = cache(_cell)  # A column of text repeats a few names.
    return _native.join_columns(
        [
            np.ascontiguousarray(column, float)
            if column.dtype.kind == "f"
            else list(map(cell, column.tolist()))
            for column in columns
        ]
    )


def _cell(value: object) -> str:
    text = "" if value is None or value != value else str(value)
    return '"' + text.replace('"', '""') + '"' if re.search('[",;\t|\r\n]', text) else text


def read_columns(content: Content, separator: str = ",", decimal: str = ".") -> dict[str, Array]:
    columns: dict[str, Array] = {}
    for cells, numbers in _native.split_columns(bytes(content), separator, decimal):
        name = cells[: cells.index(CELL_END)].decode()
        if numbers is None or name.lower() in NAME_COLUMNS:
            columns[name] = np.array(list(map(cache(_text), cells.split(CELL_END)[1:-1])))
        else:
            columns[name] = np.frombuffer(numbers)
    return columns


def _text(cell: bytes) -> str:
    # The apostrophe only keeps a spreadsheet from running the text.
    return (cell[1:] if cell.startswith((b"'-", b"'+", b"'=", b"'@")) else cell).decode()
