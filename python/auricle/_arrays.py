"""Arrays from the files that the commands write."""

import io
from tempfile import NamedTemporaryFile

import numpy as np

from . import _native
from ._errors import InputError
from ._result import Content
from ._types import Array


def read_arrays(files: dict[str, Content], stem: str) -> dict[str, Array]:
    if f"{stem}.npz" in files:
        with np.load(io.BytesIO(files[f"{stem}.npz"])) as archive:
            return dict(archive)
    if f"{stem}.mat" in files:
        return _read_mat(files[f"{stem}.mat"])
    raise InputError(
        f"this result has no {stem}.npz or {stem}.mat, only {', '.join(files)}; "
        "ask for one of those formats to have arrays"
    )


def named(arrays: dict[str, Array], name: str) -> Array:
    if name not in arrays:
        raise KeyError(f"there is no {name!r}; choose from {', '.join(arrays)}")
    return arrays[name]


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
