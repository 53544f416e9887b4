"""Turns a function's arguments into a command line, and runs that in this process."""

import difflib
import inspect
import json
import keyword
import os
import re
import sys
import textwrap
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np

from . import _native, _reuse
from ._errors import InputError, TrustWarning
from ._result import RESULT_FILE, Result, expanded
from ._staging import PATH, STAGERS
from ._types import Progress

Function = TypeVar("Function", bound=Callable[..., Any])
Kind = TypeVar("Kind", bound=Result)

# Python has its own way to do what these do.
LEFT_OUT = {"--help", "--json", "--print", "--quiet"}
# These change where and how fast a run is made, and not what it is.
INCIDENTAL = {"force", "output", "resume", "threads"}
UNSAVED = "unsaved"
OWN_HELP = {
    "output": "Where to write the result. Without it, nothing is left on disk",
    "progress": "True shows it on standard error. A function gets (share done, detail)",
    "reuse": "Load the run in `output` if it has these inputs and options, or resume it",
}


class Command:
    """One command of the program. Its options' names, defaults and checks are the library's."""

    def __init__(self, *words: str, shared: type = object) -> None:
        """`shared` is the TypedDict of the function's `**options`."""
        self.words = list(words)
        self.shared = inspect.get_annotations(shared)
        self.options: dict[str, dict[str, Any]] = {
            _keyword(option["name"]): option
            for option in json.loads(_native.options_of(words))
            if option["name"] not in LEFT_OUT
        }

    def documents(self, function: Function) -> Function:
        """Gives `help` and notebooks every keyword, with its type and what it does."""
        if self.shared:
            function.__signature__ = self._spelled_out(function)  # type: ignore[attr-defined]
        helps = {
            name: option["help"] + (f" (default: {option['default']})" if option["default"] else "")
            for name, option in self.options.items()
            if option["name"].startswith("-")
        } | {name: text for name, text in OWN_HELP.items() if name in function.__annotations__}
        lines = [f"{name}: {text}" for name, text in helps.items()]
        listing = textwrap.indent("\n".join(lines), " " * 8)
        function.__doc__ = f"{(function.__doc__ or '').rstrip()}\n\n    Keywords:\n{listing}\n"
        return function

    def _spelled_out(self, function: Function) -> inspect.Signature:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        shared = [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind.__forward_arg__
            )
            for name, kind in self.shared.items()
        ]
        return signature.replace(parameters=own + shared)

    def _flat(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A function's arguments, with its `**options` among them."""
        options: dict[str, Any] = arguments.pop("options", {})
        for name in options.keys() - self.options.keys():
            close = difflib.get_close_matches(name, self.options, 1)
            hint = f". Did you mean '{close[0]}'?" if close else ""
            raise TypeError(f"{self.words[-1]}() got an unexpected keyword argument '{name}'{hint}")
        return arguments | options

    def ask(self, arguments: dict[str, Any]) -> Result:
        """Runs a command whose result is not a file."""
        with _scratch() as scratch:
            return Result(*self._execute(_staged(self._flat(arguments), scratch), scratch))

    def make(self, kind: type[Kind], arguments: dict[str, Any]) -> Kind:
        """Runs a command that writes `output`, and reads that."""
        arguments = self._flat(arguments)
        reuse = arguments.pop("reuse", False) and arguments["output"] is not None
        with _scratch() as scratch:
            arguments = _staged(arguments, scratch)
            inputs = [Path(path) for path in _texts([arguments.get(name, []) for name in STAGERS])]
            output = arguments.setdefault("output", scratch / (UNSAVED + kind.suffix))
            finished = self._prepare_reuse(arguments, inputs, scratch) if reuse else None
            info, summary = (finished, "") if finished else self._execute(arguments, scratch)
            result = kind._read(Path(output), info)
        if f"<{UNSAVED}>" in summary:
            summary += f"<{UNSAVED}> is in memory only, until you call .save() with a path.\n"
        result.summary, result.reused = summary, finished is not None
        result.inputs += [path.absolute() for path in inputs]
        for warning in result.warnings:
            warnings.warn(warning, TrustWarning, stacklevel=_caller_level())
        return result

    def _prepare_reuse(
        self, arguments: dict[str, Any], inputs: list[Path], scratch: Path
    ) -> dict[str, Any] | None:
        """Returns the finished run's result, or else sets the arguments up to make or resume it."""
        folder = Path(arguments["output"])
        essential = {name: arguments[name] for name in arguments.keys() - INCIDENTAL}
        arguments["fingerprint"] = _reuse.fingerprint(self._line(essential), inputs, scratch)
        if info := _reuse.finished_run(folder, arguments["fingerprint"]):
            return info
        if "force" not in arguments and (folder / RESULT_FILE).exists():
            raise InputError(
                f"{folder}: the run here has other inputs or options; "
                "choose another folder, or give force=True to replace it"
            )
        if "force" not in arguments and "resume" in self.options:
            arguments["resume"] = (folder / "checkpoint.cbor").exists()
        return None

    def _line(self, arguments: Mapping[str, Any]) -> list[str]:
        words, positional = list(self.words), []
        for name, value in arguments.items():
            option = self.options.get(name, {"name": f"--{name}", "repeats": False})
            if not option["name"].startswith("-"):
                positional += _texts(value)
            elif name != "progress":
                words += _option_words(option["name"], option["repeats"], value)
        return [*words, "--", *positional] if positional else words

    def _execute(self, arguments: dict[str, Any], scratch: Path) -> tuple[dict[str, Any], str]:
        def tidy(text: str) -> str:
            return text.replace(f"{scratch}/{UNSAVED}", f"<{UNSAVED}>").replace(f"{scratch}/", "")

        def write(text: str) -> None:
            print(tidy(text), end="", file=sys.stderr, flush=True)

        progress: Progress = arguments.get("progress", False)
        try:
            info, summary = _native.execute(
                [os.fsencode(word) for word in self._line(arguments)],
                write if progress is True else None,
                sys.stderr is not None and sys.stderr.isatty(),
                progress if callable(progress) else None,
            )
        except (InputError, OSError, RuntimeError) as error:
            if len(error.args) == 1 and isinstance(error.args[0], str):
                error.args = (tidy(error.args[0]),)
            self._note_keywords(error)
            raise
        except KeyboardInterrupt as interrupt:
            if scratch in Path(arguments.get("output", "")).parents:
                interrupt.__notes__ = []  # They tell of a checkpoint that goes with the scratch.
            raise
        return json.loads(tidy(info)), tidy(summary)

    def _note_keywords(self, error: Exception) -> None:
        """Messages are the command's, so they name its options."""
        named = dict.fromkeys(re.findall(r"--[a-z][a-z-]*", str(error)))
        pairs = [f"{name} is {_keyword(name)}=" for name in named if _keyword(name) in self.options]
        if pairs:
            error.add_note(f"In Python, {' and '.join(pairs)}")


@contextmanager
def _scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix=_reuse.SCRATCH_PREFIX, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _staged(arguments: dict[str, Any], scratch: Path) -> dict[str, Any]:
    """The arguments that were given, with a path in place of each input in memory."""
    given = {
        name: item for name, item in arguments.items() if item is not None and item is not False
    }
    for name in given.keys() & {*STAGERS, "output"}:
        given[name] = _at_home(given[name])
    return {
        name: STAGERS[name](value, scratch / name.rstrip("_")) if name in STAGERS else value
        for name, value in given.items()
    }


def _at_home(value: Any) -> Any:
    """Expands the ~ of a path, or of a list's paths."""
    if isinstance(value, PATH):
        return expanded(value) if os.fspath(value).startswith("~") else value
    is_paths = isinstance(value, list | tuple) and any(isinstance(item, PATH) for item in value)
    return list(map(_at_home, value)) if is_paths else value


def _caller_level() -> int:
    """The `stacklevel` of the nearest caller outside this package."""
    frames = enumerate(traceback.walk_stack(sys._getframe(1)), 1)
    return next(
        (level for level, (at, _) in frames if at.f_globals.get("__package__") != __package__), 1
    )


def _keyword(option: str) -> str:
    name = option.lstrip("-").replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


def _texts(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{name}={text}" for name, item in value.items() for text in _texts(item)]
    if isinstance(value, str | os.PathLike):
        return [os.fspath(value)]
    if np.iterable(value):
        return [text for item in value for text in _texts(item)]
    value = value.item() if hasattr(value, "item") else value
    return [str(value).removesuffix(".0") if isinstance(value, float) else str(value)]  # 1e4 steps.


def _option_words(name: str, repeats: bool, value: Any) -> list[str]:
    if isinstance(value, bool | np.bool_):
        return [f"{name}=true"] if value else []
    texts = _texts(value)
    if texts and not repeats:
        texts = [",".join(texts)]
    # "--name=" would take the next word as its value.
    return [word for text in texts for word in ([f"{name}={text}"] if text else [name, ""])]
