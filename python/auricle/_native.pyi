from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

from numpy import float64
from numpy.typing import NDArray

version: str

def execute(
    words: Sequence[bytes],
    write: Callable[[str], object] | None,
    interactive: bool,
    watch: Callable[[float, str], object] | None,
    /,
) -> tuple[str, str]: ...
def join_columns(columns: Sequence[NDArray[float64] | list[str]], /) -> bytes: ...
def split_columns(
    content: bytes, separator: str, mark: str, /
) -> list[tuple[bytes, bytearray | None]]: ...
def options_of(command: Sequence[str], /) -> str: ...
def read_arrays(path: str, /) -> dict[str, tuple[bytearray, str, list[int]]]: ...
def save_run(
    folder: str | PathLike[str],
    force: bool,
    result: str,
    inputs: Sequence[Path],
    fill: Callable[[Path], object],
    /,
) -> None: ...
def save_file(path: str | PathLike[str], inputs: Sequence[Path], content: bytes, /) -> None: ...
