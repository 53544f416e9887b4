"""From a noisy recording to the tissue's parameters and a forecast. The data are synthetic.

Run it anywhere, after `pip install matplotlib`. It writes to runs/tutorial-ep.
"""

from pathlib import Path

import numpy as np

import auricle

folder = Path("runs/tutorial-ep")

# A wave along a strand of tissue, with D = 0.1. Lengths are in mm, and times in units of 12.9 ms.
truth = auricle.simulate(
    {
        "model": {"name": "aliev-panfilov"},
        "grid": {"cells": [80], "spacing": 0.25},
        "diffusion": {"D": 0.1},
        "time": {"start": -3, "end": 35},
        "stimulus": [{"kind": "reset", "value": 1, "box": {"x": [0, 1.5]}, "start": -3}],
    }
)

# What a lab would have: the first 25 frames, with noise.
noise = np.random.default_rng(0).normal(0, 0.02, (80, 25))
recording = {"x": truth["x"], "t": truth["t"][:25], "V": truth.V[:, :25] + noise}

# A network rebuilds the field from a wrong first guess of D. The default steps are more accurate.
fit = auricle.fit(recording, model="aliev-panfilov", set={"D": 0.15}, estimate="D", steps=2000)
print("The network's estimate:", fit.estimates, "with an error of", fit.rmse, "on unseen samples")
fit.save(folder / "fit", force=True)
fit.plot().savefig(folder / "fit.png")

# Calibration goes on through the simulator, and gives error bars.
calibration = auricle.calibrate(recording, model="aliev-panfilov", estimate="D", from_=fit)
print("Calibrated:", calibration.estimates, calibration.intervals, calibration.trusted)
calibration.save(folder / "calibration", force=True)

# A calibration can look past the last frame.
forecast = auricle.predict(calibration, times=truth["t"][25:])
for name, guess in {"the forecast": forecast.V, "the last frame, held": truth.V[:, 24:25]}.items():
    print(f"RMSE of {name}: {np.sqrt(np.mean((guess - truth.V[:, 25:]) ** 2)):.3f}")
