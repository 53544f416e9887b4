"""What all results share. A result holds its files' content, so it needs no folder."""

import html
import json
import mmap
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Self

from . import _native
from ._errors import InputError
from ._types import File

Content = bytes | mmap.mmap
RESULT_FILE = "result.json"
REPORT_FILE = "report.html"
# A larger file is mapped, not read. A map outlives its file's name, but holds a descriptor.
LARGEST_READ = 32 << 20


def expanded(path: File) -> Path:
    """With the home folder for a leading ~, as a shell would pass it."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own fails on a name like "~$a".


def content_of(path: Path) -> Content:
    if path.stat().st_size <= LARGEST_READ:
        return path.read_bytes()
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def write_files(files: dict[str, Content], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def read_info(folder: Path) -> dict[str, Any]:
    path = folder / RESULT_FILE
    if not path.is_file():
        raise InputError(f"{folder}: there is no {RESULT_FILE}; give the folder of a finished run")
    try:
        info = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None
    if not isinstance(info, dict) or not {"format_version", "command", "files"} <= info.keys():
        raise InputError(f"{path}: this is not the result of a run; give one that Auricle wrote")
    if info["format_version"] != 1:
        raise InputError(f"{path}: format_version is {info['format_version']}; upgrade Auricle")
    return info


def _files_of_run(folder: Path, info: dict[str, Any]) -> Iterator[Path]:
    entries = {path.name: path for path in folder.iterdir()}
    for name in info["files"]:
        if name not in entries:
            raise InputError(f"{folder}: the run's {name} is missing; copy the whole folder")
        yield from filter(Path.is_file, [entries[name], *entries[name].rglob("*")])


@dataclass(eq=False, repr=False)
class Result:
    """What a command gave. `print` shows its summary."""

    info: dict[str, Any]
    """All that the command's --json prints."""
    summary: str = ""
    files: dict[str, Content] = field(default_factory=dict)
    """The content of each file that the command wrote."""
    inputs: list[Path] = field(default_factory=list)
    """The files that it read, which saving never replaces."""
    reused: bool = False
    """Whether `reuse=True` found the run already finished."""

    suffix: ClassVar[str] = ""
    """Of the output, when the caller names none."""

    @classmethod
    def _read(cls, path: Path, info: dict[str, Any]) -> Self:
        return cls(info, files={path.name: content_of(path)})

    @property
    def warnings(self) -> list[str]:
        """Why to doubt the result."""
        return list(self.info.get("warnings", []))

    def __str__(self) -> str:
        return self.summary.rstrip() or repr(self)

    def __repr__(self) -> str:
        return self.summary.rstrip() or f"<auricle.{type(self).__name__}>"

    def __getstate__(self) -> dict[str, Any]:
        state = {entry.name: getattr(self, entry.name) for entry in fields(self)}
        return state | {"files": {name: bytes(data) for name, data in self.files.items()}}

    def _existing_inputs(self) -> list[Path]:
        return [path for path in self.inputs if path.is_file()]


class Output(Result):
    """The result of a command that writes one file."""

    @property
    def _content(self) -> bytes:
        (content,) = self.files.values()
        return bytes(content)

    def save(self, path: File) -> Path:
        """Writes the file, whole or not at all, as `output=` would have."""
        path, suffix = expanded(path), Path(*self.files).suffix
        if self.suffix and path.suffix != suffix:
            raise InputError(
                f"{path}: this result is a {suffix} file; end the name in that, "
                "or predict again with output= for another format"
            )
        _native.save_file(path, self._existing_inputs(), self._content)
        return path


class Run(Result, ABC):
    """The result of a command that writes a folder. A notebook shows its report."""

    @classmethod
    def _read(cls, folder: Path, info: dict[str, Any]) -> Self:
        paths = _files_of_run(folder, info)
        files = {str(path.relative_to(folder)): content_of(path) for path in paths}
        return cls(info, "", files, [Path(entry["path"]).absolute() for entry in info["inputs"]])

    @property
    @abstractmethod
    def figures(self) -> dict[str, Any]:
        """The answer in a few numbers: this run's row in the table of `run_many`."""

    def save(self, folder: File, *, force: bool = False) -> Path:
        """Writes the run's folder, whole or not at all, as `output=` and `force=` would have."""
        folder, fill = expanded(folder), partial(write_files, self.files)
        _native.save_run(folder, force, json.dumps(self.info), self._existing_inputs(), fill)
        return folder

    def __repr__(self) -> str:
        figures = ", ".join(
            f"{name}={value:.5g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in self.figures.items()
        )
        return f"<auricle.{type(self).__name__}: {figures}>"

    def _repr_html_(self) -> str:
        if REPORT_FILE not in self.files:
            return f"<pre>{html.escape(str(self))}</pre>"
        # Without allow-same-origin, the page cannot reach the notebook or its kernel.
        return (
            '<iframe sandbox="allow-scripts allow-downloads" title="Auricle report" '
            'style="width: 100%; height: 720px; border: 0" '
            f'srcdoc="{html.escape(str(self.files[REPORT_FILE], "utf-8"))}"></iframe>'
        )
