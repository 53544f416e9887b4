"""Calibration from a short first guess, and its forecast."""

from collections.abc import Callable
from functools import partial

import numpy as np
from tools import Word, axes_of

from . import inputs
from .jobs import Job, time_jobs
from .rig import Rig
from .simulator import STIMULUS, grid


def run(rig: Rig) -> None:
    def calibrate(dimension: int, sites: int, scale: int) -> Job:
        case = rig.scratch / "case.toml"
        start = 'model.name = "aliev-panfilov"\ntime = { start = -2, end = 30 }\n'
        case.write_text(f"{start}diffusion.D = 0.13\n{grid(dimension, sites, scale)}{STIMULUS}")
        truth = rig.simulate(case)
        noise = np.random.default_rng(0).normal(0, 0.02, truth["V"].shape)
        given = inputs.saved(rig.scratch / "given.npz", axes_of(truth) | {"V": truth["V"] + noise})
        options: dict[str, Word] = {"model": "aliev-panfilov", "estimate": "D,k", "steps": 400}
        return Job("ep calibrate", given, options)

    def forecast(scale: int) -> Job:
        job = calibrate(2, 600, 1)
        rig.call(*job.words(rig.scratch))
        times = np.arange(300.0 * scale)
        query = inputs.saved(rig.scratch / "query.npz", axes_of(np.load(job.source)) | {"t": times})
        options: dict[str, Word] = {"at": query, "axes": "x,y,t"}
        return Job("ep predict", rig.scratch / "run", options, "forecast.npz")

    jobs: dict[str, Callable[[int], Job]] = {
        "Calibrate a cable of 60 sites": partial(calibrate, 1, 60),
        "Calibrate a sheet of 600 sites": partial(calibrate, 2, 600),
        "Forecast that sheet for 300 frames": forecast,
    }
    time_jobs(rig, "Calibration of D and `k`", jobs)
