"""The PINN: its training, all that a fit does around that, and prediction."""

from collections.abc import Callable
from functools import partial

import numpy as np
from tools import Word

from . import inputs
from .jobs import Job, time_jobs
from .rig import Rig
from .simulator import DURATIONS

#: The default network has 67 features and 5 layers of 48 on a sheet.
FLOPS_PER_SAMPLE = 2 * (67 * 48 + 4 * 48 * 48 + 48 * 3)


def run(rig: Rig) -> None:
    recording = rig.scratch / "recording.npz"
    once: dict[str, Word] = {"model": "fenton-karma", "steps": 1}

    def train(**options: Word) -> Callable[[int], Job]:
        return lambda scale: Job(
            "ep fit",
            inputs.saved(recording, inputs.film(23, 41)),
            once | {"steps": 200 * scale} | options,
        )

    def on_sheet(side: int, frames: int, scale: int) -> Job:
        return Job("ep fit", inputs.saved(recording, inputs.film(side, scale * frames)), once)

    def on_image(scale: int) -> Job:
        film = inputs.film(round(110 * scale**0.5), 21)
        film["mask"] = np.hypot(film["x"][:, None] - 12, film["y"] - 12) < 12
        return Job("ep fit", inputs.saved(recording, film), once)

    def on_mesh(dimension: int, nodes: int, scale: int) -> Job:
        mesh = inputs.mesh(dimension, scale * nodes, 25 / (scale * nodes) ** (1 / dimension))
        options = once | {"mesh": inputs.saved(rig.scratch / "tissue.vtu", mesh)}
        return Job("ep fit", inputs.saved(recording, inputs.at_points(mesh.points, 21)), options)

    def on_shell(scale: int) -> Job:
        directions = np.random.default_rng(0).normal(size=(10_000 * scale, 3))
        points = 11 * directions / np.linalg.norm(directions, axis=1, keepdims=True)
        options = once | {"shell": "10,12"}
        return Job("ep fit", inputs.saved(recording, inputs.at_points(points, 21)), options)

    def predict(side: int, frames: int, ending: str, scale: int) -> Job:
        rig.call(*on_sheet(23, 41, 1).words(rig.scratch))
        query = inputs.saved(rig.scratch / "query.npz", inputs.film(side, scale * frames))
        return Job("ep predict", rig.scratch / "run", {"at": query}, f"predicted.{ending}")

    jobs: dict[str, Callable[[int], Job]]
    jobs = {f"Train {model}": train(model=model) for model in DURATIONS} | {
        "Train with a width of 49": train(width=49),
        "Train and estimate D and `tau_r`": train(estimate="D,tau_r"),
        "Train by the paper's recipe, `--batch 128`": train(recipe="paper", batch=128),
    }
    time_jobs(rig, "Fits of 200 steps", jobs)
    jobs = {
        "Set up a film of 100 x 100 x 200": partial(on_sheet, 100, 200),
        "Set up a masked image of 9,000 pixels": on_image,
        "Set up triangles on 10,000 nodes": partial(on_mesh, 2, 10_000),
        "Set up tetrahedra on 2,000 nodes": partial(on_mesh, 3, 2000),
        "Set up a shell with 10,000 sites": on_shell,
    }
    time_jobs(rig, "Fits of one step", jobs)
    jobs = {f"Predict to .{to}": partial(predict, 100, 50, to) for to in ("mat", "npz", "csv")}
    jobs["Predict at 9 sites"] = partial(predict, 3, 55_000, "npz")
    time_jobs(
        rig,
        "Half a million samples",
        jobs,
        "GFLOP/s",
        lambda result: result["sites"] * result["frames"] * FLOPS_PER_SAMPLE / 1e9,
    )
