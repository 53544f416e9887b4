"""A law's fit to its tests, from the curves in result.json."""

import math
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ._errors import InputError

# Paul Tol's muted scheme, which colour-blind readers can tell apart.
COLOURS = ["#88ccee", "#cc6677", "#ddcc77", "#117733", "#332288", "#aa4499", "#44aa99", "#999933"]
AMOUNTS = {"stretch_1": "Stretch 1", "stretch_2": "Stretch 2", "stretch_3": "Stretch 3"}


def plot_law(curves: list[dict[str, Any]], sample: str | None) -> Figure:
    samples = list(dict.fromkeys(curve["sample"] for curve in curves))
    if sample is not None and sample not in samples:
        raise InputError(f"sample: there is no {sample!r}; choose from {samples}")
    shown = [curve for curve in curves if curve["sample"] == (sample or samples[0])]
    columns = min(len(shown), 4)
    rows = math.ceil(len(shown) / columns)
    figure = pyplot.figure(figsize=(3 * max(columns, 2), 2.6 * rows + 0.6), layout="constrained")
    for index, curve in enumerate(shown, 1):
        _plot_curve(figure.add_subplot(rows, columns, index), curve)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    if len(samples) > 1:
        figure.suptitle(shown[0]["sample"], parse_math=False)
    return figure


def _plot_curve(axes: Axes, curve: dict[str, Any]) -> None:
    candidates = [f"stretch_{curve['stress'][-1]}", "gamma", *AMOUNTS]
    amount = next(name for name in candidates if name in curve)
    order = np.argsort(curve[amount], kind="stable")
    x = np.take(curve[amount], order)
    terms = np.array(list(curve["contributions"].values()))[:, order]
    axes.stackplot(x, terms.clip(min=0), colors=COLOURS, labels=list(curve["contributions"]))
    axes.stackplot(x, terms.clip(max=0), colors=COLOURS)
    axes.plot(x, np.take(curve["fitted"], order), color="black", linewidth=1, label="Law")
    axes.plot(curve[amount], curve["measured"], "o", color="black", mfc="white", ms=3, label="Data")
    score = "" if curve["r2"] is None else f", R² = {curve['r2']:.3f}"
    axes.set_title(curve["test"] + score, fontsize="medium", parse_math=False)
    axes.set(xlabel=AMOUNTS.get(amount, "Shear"), ylabel=f"{curve['stress']} (kPa)")
