"""Hyperelastic laws from tissue tests: `auricle mech`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, Unpack

from ._command import Command
from ._options import TableOptions
from ._outputs import Export, Prediction
from ._runs import Law
from ._types import File, Material, Names, Numbers, Progress, Table

_DISCOVER = Command("mech", "discover", shared=TableOptions)
_PREDICT = Command("mech", "predict", shared=TableOptions)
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
    seed: int | None = None,
    output: File | None = None,
    force: bool = False,
    reuse: bool = False,
    threads: int | None = None,
    progress: Progress = True,
    **options: Unpack[TableOptions],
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
    output: File | None = None,
    threads: int | None = None,
    progress: Progress = True,
    **options: Unpack[TableOptions],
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
