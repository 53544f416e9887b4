"""Hyperelastic laws from tissue tests: `auricle mech`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from ._command import Command
from ._outputs import Export, Prediction
from ._runs import Law
from ._types import File, Material, Names, Numbers, Progress, Table

_DISCOVER = Command("mech", "discover")
_PREDICT = Command("mech", "predict")
_EXPORT = Command("mech", "export")


@_DISCOVER.documents
def discover(
    data: Table | Sequence[Table],
    *,
    library: Literal["isotropic", "atrial", "orthotropic"] | None = None,
    terms: int | None = None,
    include: Names | None = None,
    exclude: Names | None = None,
    for_abaqus_table: bool = False,
    modes: Names | None = None,
    weight: Literal["point", "curve"] | None = None,
    fibres: Literal["tension", "both"] | None = None,
    resamples: int | None = None,
    method: Literal["search", "network"] | None = None,
    alpha: float | Numbers | None = None,
    p: float | None = None,
    restarts: int | None = None,
    sheet: str | None = None,
    range: str | None = None,
    columns: Names | Mapping[str, str] | None = None,
    mode: str | None = None,
    test: str | None = None,
    sample: str | None = None,
    stress: Literal["piola", "cauchy", "second-piola"] | None = None,
    stress_unit: str | None = None,
    strain: Literal["engineering", "green", "logarithmic"] | None = None,
    strain_unit: Literal["fraction", "percent"] | None = None,
    length: str | None = None,
    width: str | None = None,
    thickness: str | None = None,
    diameter: str | None = None,
    area: str | None = None,
    decimal: Literal["comma", "point"] | None = None,
    keep: Literal["loading", "first", "last", "all"] | None = None,
    seed: int | None = None,
    output: File | None = None,
    force: bool = False,
    reuse: bool = False,
    threads: int | None = None,
    progress: Progress = True,
) -> Law:
    """Finds a short law that fits tissue tests.

    `data` is a path, a DataFrame, an array, a list of these, or a dict of columns such as
    `{"mode": "uniaxial", "stretch_1": stretches, "P1_kPa": stresses}`.
    """
    return _DISCOVER.make(Law, locals())


@_PREDICT.documents
def predict(
    law: Material,
    data: Table | Sequence[Table],
    *,
    load_controlled: bool = False,
    sheet: str | None = None,
    range: str | None = None,
    columns: Names | Mapping[str, str] | None = None,
    mode: str | None = None,
    test: str | None = None,
    sample: str | None = None,
    stress: Literal["piola", "cauchy", "second-piola"] | None = None,
    stress_unit: str | None = None,
    strain: Literal["engineering", "green", "logarithmic"] | None = None,
    strain_unit: Literal["fraction", "percent"] | None = None,
    length: str | None = None,
    width: str | None = None,
    thickness: str | None = None,
    diameter: str | None = None,
    area: str | None = None,
    decimal: Literal["comma", "point"] | None = None,
    keep: Literal["loading", "first", "last", "all"] | None = None,
    output: File | None = None,
    threads: int | None = None,
    progress: Progress = True,
) -> Prediction:
    """Gives the table `data` again, with the law's stresses, or its stretches under loads.

    `law` is a Law, a run's folder, a law.json, or a dict like one.
    """
    return _PREDICT.make(Prediction, locals())


@_EXPORT.documents
def export(
    law: Material,
    to: Literal["abaqus", "abaqus-table", "felupe", "c"],
    *,
    unit: Literal["Pa", "kPa", "MPa", "GPa"] | None = None,
    sample: str | None = None,
    output: File | None = None,
    threads: int | None = None,
) -> Export:
    """Writes a law as a solver's material."""
    return _EXPORT.make(Export, locals())
