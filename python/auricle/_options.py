"""The keywords that several functions share. None leaves one at the command's default."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, TypedDict

from ._types import Array, Arrays, File, Mesh, Names, Numbers, Stimuli


class TableOptions(TypedDict, total=False):
    """What a table of tissue tests does not say of itself."""

    sheet: str | None
    range: str | None
    columns: Names | Mapping[str, str] | None
    mode: str | None
    test: str | None
    sample: str | None
    stress: Literal["piola", "cauchy", "second-piola"] | None
    stress_unit: str | None
    strain: Literal["engineering", "green", "logarithmic"] | None
    strain_unit: Literal["fraction", "percent"] | None
    length: str | None
    width: str | None
    thickness: str | None
    diameter: str | None
    area: str | None
    decimal: Literal["comma", "point"] | None
    keep: Literal["loading", "first", "last", "all"] | None


class LayoutOptions(TypedDict, total=False):
    """A recording's arrays, sites and times."""

    variables: Mapping[str, str] | None
    axes: Names | None
    length_unit: str | None
    time_unit: str | None
    pixel_size: float | Numbers | None
    frame_rate: float | None
    frame_interval: float | None
    time_range: Numbers | None


class FitOptions(LayoutOptions, total=False):
    """The model, the signal, the tissue and the training."""

    parameter_set: str | None
    set: Mapping[str, float] | None
    estimate: Names | None
    initial_state: Arrays | None
    initial_axes: Names | None
    stimuli: Stimuli | None
    voltage_range: Numbers | None
    voltage_unit: str | None
    normalise: Literal["global", "site"] | None
    drift: int | None
    polarity: Literal["upright", "inverted"] | None
    mask: File | Array | None
    box: Numbers | None
    shell: Numbers | None
    mesh: Mesh | None
    mesh_unit: str | None
    fibre_file: Mesh | None
    fibre: Numbers | None
    across: float | None
    recipe: Literal["default", "paper"] | None
    steps: int | None
    batch: int | None
    width: int | None
    depth: int | None
    train_every: int | None
    device: Literal["auto", "cpu", "cuda"] | None
