"""Pictures of a tissue, from the data that a run's report holds."""

import json
from base64 import b64decode
from typing import Any, NamedTuple

import numpy as np
from matplotlib import pyplot
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from ._errors import InputError
from ._result import REPORT_FILE, Content
from ._types import Array

MOVIES = {"recorded": "Recording", "potential": "Potential", "error": "Error"}
MAPS = {"activation": "Activation (ms)", "duration": "Duration (ms)", "diffusion": "Diffusion"}
MISSING = 255
DATA_TAG = '<script type="application/json" id="data">'


class Panel(NamedTuple):
    title: str
    values: Array
    sites: Array | None
    """Where the values are, if not at the tissue's points."""
    style: dict[str, Any]


def plot_tissue(files: dict[str, Content], time: float | None) -> Figure:
    data = _data_of_report(files)
    tissue, times = data["tissue"], np.array(data["times"])
    frame = len(times) // 2 if time is None else int(np.abs(times - time).argmin())
    is_line = tissue["kind"] == "line"
    panels = _panels(data, slice(None) if is_line else frame)
    figure = pyplot.figure(figsize=(4 * len(panels), 3.6), layout="constrained")
    for index, panel in enumerate(panels, 1):
        is_surface = tissue["kind"] == "surface"
        axes = figure.add_subplot(1, len(panels), index, projection="3d" if is_surface else None)
        axes.set(title=panel.title, xlabel="x (mm)", ylabel="t (ms)" if is_line else "y (mm)")
        if is_line:
            x = (tissue["points"] if panel.sites is None else panel.sites)[:, 0]
            order = np.argsort(x)
            shown = axes.pcolormesh(x[order], times, panel.values[:, order], **panel.style)
        else:
            shown = (_draw_surface if is_surface else _draw_sheet)(axes, tissue, panel)
        figure.colorbar(shown, shrink=0.7, pad=0.14 if is_surface else 0.03)
    if not is_line:
        figure.suptitle(f"t = {times[frame]:.4g} ms")
    return figure


def _data_of_report(files: dict[str, Content]) -> dict[str, Any]:
    _, _, text = str(files.get(REPORT_FILE, b""), "utf-8").partition(DATA_TAG)
    data: dict[str, Any] = json.loads(text.partition("</script>")[0] or "{}", object_hook=_decoded)
    if "tissue" not in data:
        raise InputError(
            f"this run has no pictures in a {REPORT_FILE}, so there is nothing to plot"
        )
    return data


def _decoded(entry: dict[str, Any]) -> Any:
    if entry.keys() == {"dtype", "shape", "base64"}:
        return np.frombuffer(b64decode(entry["base64"]), entry["dtype"]).reshape(entry["shape"])
    if entry.keys() == {"low", "high", "codes"}:
        low, high, codes = entry["low"][:, None], entry["high"][:, None], entry["codes"]
        return np.where(codes == MISSING, np.nan, low + (high - low) * codes / (MISSING - 1))
    return entry


def _panels(data: dict[str, Any], frames: int | slice) -> list[Panel]:
    panels = []
    for name, title in MOVIES.items():
        if name not in data["movies"]:
            continue
        values = data["movies"][name][frames]
        style: dict[str, Any] = {"cmap": "viridis", "clim": (0, 1)}
        if name == "error":
            size = np.nanmax(np.abs(values), initial=1e-6)
            style = {"cmap": "RdBu_r", "clim": (-size, size)}
        sites = None if name == "potential" else data.get("sites")
        panels.append(Panel(f"{title} (normalised)", values, sites, style))
    for name, title in MAPS.items():
        values = data.get("maps", {}).get(name, np.nan)
        is_wanted = name == "diffusion" or "recorded" not in data["movies"]
        if is_wanted and isinstance(frames, int) and np.isfinite(values).any():
            panels.append(Panel(title, values, None, {"cmap": "cividis"}))
    return panels


def _draw_sheet(axes: Any, tissue: dict[str, Any], panel: Panel) -> Any:
    (left, bottom), (right, top) = tissue["low"], tissue["high"]
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    if panel.sites is not None:
        return axes.scatter(*panel.sites.T[:2], c=panel.values, s=12, **panel.style)
    image = panel.values.reshape(tissue["cells"][::-1])
    return axes.imshow(image, origin="lower", extent=(left, right, bottom, top), **panel.style)


def _draw_surface(axes: Any, tissue: dict[str, Any], panel: Panel) -> Any:
    points, triangles = tissue["points"], tissue["triangles"]
    if panel.sites is not None:
        shown = axes.scatter(*panel.sites.T, c=panel.values, s=6, **panel.style)
    else:
        faces = panel.values[triangles].mean(axis=1)
        shown = Poly3DCollection(points[triangles], array=faces, antialiased=False, **panel.style)
        shown.set_cmap(shown.get_cmap().with_extremes(bad="lightgrey"))
        axes.add_collection3d(shown)
    axes.auto_scale_xyz(*points.T)
    axes.set(zlabel="z (mm)", aspect="equal")
    axes.set_box_aspect(axes.get_box_aspect(), zoom=0.85)  # Leaves room for the labels.
    return shown
