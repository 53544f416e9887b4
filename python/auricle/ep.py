"""Electrophysiology: `auricle ep`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

import numpy as np

from ._command import Command
from ._errors import InputError
from ._options import FitOptions, LayoutOptions
from ._outputs import Field
from ._runs import Calibration, Fit, Simulation
from ._types import File, Model, Numbers, Progress, Recording

_SIMULATE = Command("ep", "simulate")
_FIT = Command("ep", "fit", shared=FitOptions)
_CALIBRATE = Command("ep", "calibrate", shared=FitOptions)
_PREDICT = Command("ep", "predict", shared=LayoutOptions)


@_SIMULATE.documents
def simulate(
    case: File | Mapping[str, Any] | Calibration,
    *,
    set: Mapping[str, float] | None = None,
    gates: bool = False,
    format: Literal["npz", "mat", "igb", "xdmf"] = "npz",
    seed: int | None = None,
    output: File | None = None,
    force: bool = False,
    reuse: bool = False,
    threads: int | None = None,
    progress: Progress = True,
) -> Simulation:
    """Solves the monodomain equation.

    `case` is a preset's name, a TOML file, a dict with that file's tables, or a Calibration. In a
    dict, a `file` may be a mesh or a dict of arrays, and an array may stand in place of its name.
    """
    return _SIMULATE.make(Simulation, locals())


@_FIT.documents
def fit(
    recording: Recording,
    *,
    model: str,
    no_data: bool = False,
    resume: bool = False,
    seed: int | None = None,
    output: File | None = None,
    force: bool = False,
    reuse: bool = False,
    threads: int | None = None,
    progress: Progress = True,
    **options: Unpack[FitOptions],
) -> Fit:
    """Rebuilds the voltage field from a recording, with a physics-informed network.

    `recording` is a path, a Simulation, a dict of the arrays `V`, `t`, `x` and any `y` and `z`, or
    `V` alone with its `axes`, `pixel_size` and `frame_rate`. A NaN or a masked value is a missing
    sample. `mesh` may be a mesh of meshio or PyVista, `mask` an array, `initial_state` a dict of
    arrays, and `stimuli` a list of dicts.
    """
    return _FIT.make(Fit, locals())


@_CALIBRATE.documents
def calibrate(
    recording: Recording,
    *,
    model: str,
    map: bool = False,
    from_: Model | None = None,
    resume: bool = False,
    max_iterations: int | None = None,
    tolerance: float | None = None,
    refine: int | None = None,
    time_step: float | None = None,
    stencil: Literal["three-point", "five-point"] | None = None,
    seed: int | None = None,
    output: File | None = None,
    force: bool = False,
    reuse: bool = False,
    threads: int | None = None,
    progress: Progress = True,
    **options: Unpack[FitOptions],
) -> Calibration:
    """Fits parameters through the simulator, with error bars.

    The recording and the tissue are given as to `fit`. `from_` may be a Fit or a Calibration.
    """
    return _CALIBRATE.make(Calibration, locals())


@_PREDICT.documents
def predict(
    run: Model,
    at: Recording | None = None,
    *,
    times: float | Numbers | None = None,
    gates: bool = False,
    model_units: bool = False,
    output: File | None = None,
    threads: int | None = None,
    progress: Progress = True,
    **options: Unpack[LayoutOptions],
) -> Field:
    """Evaluates a Fit, or forecasts a Calibration, by default at its recording's sites and times.

    `times`, `time_range`, `frame_interval` and `pixel_size` ask for others. So does `at`, a
    recording that needs no `V`. `run` may be a run's folder.
    """
    if isinstance(at, Sequence | np.ndarray) and not isinstance(at, str) and np.ndim(at) == 1:
        raise InputError("at: this is a list, not a recording; for a list of times, give times=")
    if times is not None and np.size(times) == 0:
        raise InputError("times: there are none; give at least one")
    return _PREDICT.make(Field, locals())
