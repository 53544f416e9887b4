"""The functions that serve both mechanics and electrophysiology."""

from pathlib import Path
from typing import Any, overload

from . import ep, mech
from ._command import Command
from ._errors import InputError
from ._options import LayoutOptions
from ._outputs import Field, Prediction
from ._result import Result, Run, expanded, read_info
from ._runs import Calibration, Fit, FittedRun, Law, Simulation
from ._staging import PATH
from ._types import File, Material, Recording, Table

_EXAMPLE = Command("example")
_INSPECT = Command("inspect")
_KINDS: dict[str, type[Run]] = {
    "mech discover": Law,
    "ep simulate": Simulation,
    "ep fit": Fit,
    "ep calibrate": Calibration,
}


def load(folder: File) -> Any:
    """The Law, Simulation, Fit or Calibration in a run's folder, whoever wrote it."""
    folder = expanded(folder)
    info = read_info(folder)
    if info["command"] not in _KINDS:
        raise InputError(f"{folder}: this is a run of '{info['command']}'; upgrade Auricle")
    return _KINDS[info["command"]]._read(folder, info)


@overload
def predict(model: Law, at: Table, **options: Any) -> Prediction: ...
@overload
def predict(model: Fit | Calibration, at: "Recording | None" = None, **options: Any) -> Field: ...
@overload
def predict(
    model: Material, at: "Table | Recording | None" = None, **options: Any
) -> Prediction | Field: ...
def predict(model: Any, at: Any = None, **options: Any) -> Prediction | Field:
    """`mech.predict` for a law, and `ep.predict` for a fit or a calibration. See their options."""
    if isinstance(model, PATH):
        if not (path := expanded(model)).exists():
            raise InputError(f"{model}: there is no such run or file; give a run's folder")
        is_law = path.suffix == ".json" or (path / "law.json").exists()
    else:
        is_law = not isinstance(model, FittedRun)
    if is_law and at is None and (at := options.pop("data", None)) is None:
        raise InputError("at: a law needs a table of stretches or loads to answer")
    return mech.predict(model, at, **options) if is_law else ep.predict(model, at, **options)


@_INSPECT.documents
def inspect(file: Any, **options: Any) -> Result:
    """What is understood of any input, on disk or in memory, and what is still needed.

    It takes the keywords with which the other functions read that input.
    """
    if options.keys() & LayoutOptions.__annotations__ and hasattr(file, "__array__"):
        file = file if hasattr(file, "to_csv") else {"V": file}  # A matrix would pass for a table.
    return _INSPECT.ask(locals())


def example(output: File | None = None, *, force: bool = False) -> Path:
    """Writes the example data and tutorials, by default to ./examples, and returns the folder."""
    return Path(_EXAMPLE.ask(locals()).info["output"])
