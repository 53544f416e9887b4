"""Electrophysiology: `auricle ep`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from ._command import Command
from ._errors import InputError
from ._outputs import Field
from ._runs import Calibration, Fit, Simulation
from ._types import Array, Arrays, File, Mesh, Model, Names, Numbers, Progress, Recording, Stimuli

_SIMULATE = Command("ep", "simulate")
_FIT = Command("ep", "fit")
_CALIBRATE = Command("ep", "calibrate")
_PREDICT = Command("ep", "predict")


@_SIMULATE.documents
def simulate(
    case: File | Mapping[str, Any],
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

    `case` is a preset's name, a TOML file, or a dict with that file's tables. In a dict, a `file`
    may be a mesh or a dict of arrays, and an array may stand in place of an array's name.
    """
    return _SIMULATE.make(Simulation, locals())


@_FIT.documents
def fit(
    recording: Recording,
    *,
    model: str,
    parameter_set: str | None = None,
    set: Mapping[str, float] | None = None,
    estimate: Names | None = None,
    initial_state: Arrays | None = None,
    initial_axes: Names | None = None,
    stimuli: Stimuli | None = None,
    variables: Mapping[str, str] | None = None,
    axes: Names | None = None,
    length_unit: str | None = None,
    time_unit: str | None = None,
    pixel_size: float | Numbers | None = None,
    frame_rate: float | None = None,
    frame_interval: float | None = None,
    time_range: Numbers | None = None,
    voltage_range: Numbers | None = None,
    voltage_unit: str | None = None,
    normalise: Literal["global", "site"] | None = None,
    drift: int | None = None,
    polarity: Literal["upright", "inverted"] | None = None,
    mask: File | Array | None = None,
    box: Numbers | None = None,
    shell: Numbers | None = None,
    mesh: Mesh | None = None,
    mesh_unit: str | None = None,
    fibre_file: Mesh | None = None,
    fibre: Numbers | None = None,
    across: float | None = None,
    recipe: Literal["default", "paper"] | None = None,
    steps: int | None = None,
    batch: int | None = None,
    width: int | None = None,
    depth: int | None = None,
    train_every: int | None = None,
    no_data: bool = False,
    device: Literal["auto", "cpu", "cuda"] | None = None,
    resume: bool = False,
    seed: int | None = None,
    output: File | None = None,
    force: bool = False,
    reuse: bool = False,
    threads: int | None = None,
    progress: Progress = True,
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
    parameter_set: str | None = None,
    set: Mapping[str, float] | None = None,
    estimate: Names | None = None,
    initial_state: Arrays | None = None,
    initial_axes: Names | None = None,
    stimuli: Stimuli | None = None,
    variables: Mapping[str, str] | None = None,
    axes: Names | None = None,
    length_unit: str | None = None,
    time_unit: str | None = None,
    pixel_size: float | Numbers | None = None,
    frame_rate: float | None = None,
    frame_interval: float | None = None,
    time_range: Numbers | None = None,
    voltage_range: Numbers | None = None,
    voltage_unit: str | None = None,
    normalise: Literal["global", "site"] | None = None,
    drift: int | None = None,
    polarity: Literal["upright", "inverted"] | None = None,
    mask: File | Array | None = None,
    box: Numbers | None = None,
    shell: Numbers | None = None,
    mesh: Mesh | None = None,
    mesh_unit: str | None = None,
    fibre_file: Mesh | None = None,
    fibre: Numbers | None = None,
    across: float | None = None,
    map: bool = False,
    from_: Model | None = None,
    recipe: Literal["default", "paper"] | None = None,
    steps: int | None = None,
    batch: int | None = None,
    width: int | None = None,
    depth: int | None = None,
    train_every: int | None = None,
    device: Literal["auto", "cpu", "cuda"] | None = None,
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
    time_range: Numbers | None = None,
    gates: bool = False,
    model_units: bool = False,
    variables: Mapping[str, str] | None = None,
    axes: Names | None = None,
    length_unit: str | None = None,
    time_unit: str | None = None,
    pixel_size: float | Numbers | None = None,
    frame_rate: float | None = None,
    frame_interval: float | None = None,
    output: File | None = None,
    threads: int | None = None,
    progress: Progress = True,
) -> Field:
    """Evaluates a Fit, or forecasts a Calibration, by default at its recording's sites and times.

    `times`, `time_range`, `frame_interval` and `pixel_size` ask for others. So does `at`, a
    recording that needs no `V`. `run` may be a run's folder.
    """
    if times is not None and np.size(times) == 0:
        raise InputError("times: there are none; give at least one")
    return _PREDICT.make(Field, locals())
