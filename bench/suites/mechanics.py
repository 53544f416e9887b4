"""Discovery with each library and method, and prediction."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from tools import Word

from . import inputs
from .jobs import Job, time_jobs
from .rig import Rig


def run(rig: Rig) -> None:
    table = rig.scratch / "tests.csv"

    def discover(library: str, rows: int = 330, **options: Word) -> Callable[[int], Job]:
        return lambda scale: Job(
            "mech discover",
            inputs.saved(table, inputs.tests(rig, library, scale * rows)),
            {"library": library} | options,
        )

    def cohort(scale: int) -> Job:
        one = inputs.tests(rig, "atrial", 100)
        specimens = [
            one.assign(sample=f"heart {number}", P1_kPa=one.P1_kPa * a, P2_kPa=one.P2_kPa * b)
            for number, (a, b) in enumerate(
                np.random.default_rng(0).uniform(1, 1.2, (2 * scale, 2))
            )
        ]
        return Job("mech discover", inputs.saved(table, pd.concat(specimens)))

    def predict(rows: int, unknown: str) -> Callable[[int], Job]:
        def make(scale: int) -> Job:
            given = inputs.tests(rig, "atrial", scale * rows, noise=0)
            given[given.filter(like=unknown).columns] = np.nan
            options = {"data": inputs.saved(table, given)}
            return Job("mech predict", inputs.law(rig.scratch), options, "predicted.csv")

        return make

    jobs = {
        "Discover, isotropic library, 330 rows": discover("isotropic"),
        "Discover, atrial library": discover("atrial"),
        "Discover, orthotropic library": discover("orthotropic"),
        "Discover, atrial, no resampling": discover("atrial", resamples=0),
        "Discover, atrial, by the network": discover("atrial", method="network"),
        "Discover, atrial, 10,000 rows": discover("atrial", 10_000),
        "Discover, 2 specimens of 100 rows": cohort,
        "Predict stress, 20,000 rows": predict(20_000, "kPa"),
        "Predict stretch under load, 5,000 rows": predict(5000, "stretch"),
    }
    time_jobs(rig, "Mechanics", jobs)
