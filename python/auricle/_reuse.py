"""Tells whether a folder already holds the run that a call would make."""

import hashlib
import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import _native
from ._result import RESULT_FILE, content_of, read_info

SCRATCH_PREFIX = "auricle-scratch-"


def fingerprint(words: list[str], inputs: Iterable[Path], scratch: Path) -> str:
    """A digest of the release, the options, and the content of the inputs that the call names."""
    parts = [_native.version, *sorted(word.replace(str(scratch), "") for word in words)]
    for path in [*sorted(inputs), scratch]:
        for file in filter(Path.is_file, sorted(path.iterdir()) if path.is_dir() else [path]):
            parts += [file.name, hashlib.sha256(content_of(file)).hexdigest()]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def finished_run(folder: Path, digest: str) -> dict[str, Any] | None:
    """The folder's result, if it has that fingerprint and no file that it read has changed."""
    if not (folder / RESULT_FILE).exists():
        return None
    info = read_info(folder)
    # A case or a manifest names further files, which only the run knows of.
    same = info.get("fingerprint") == digest and all(map(_is_unchanged, info["inputs"]))
    if same and "divergence" in info:
        raise RuntimeError(f"{folder}: this run ended early, because its state was not finite")
    return info if same else None


def _is_unchanged(entry: dict[str, str]) -> bool:
    path = Path(entry["path"])
    if any(part.startswith(SCRATCH_PREFIX) for part in path.parts):
        return True
    return path.is_file() and f"{zlib.crc32(content_of(path)):08x}" == entry["crc32"]
