"""From tissue tests to a material, and then the same for a cohort. The data are synthetic.

Run it anywhere, after `pip install matplotlib pandas`. It writes to runs/tutorial-mechanics.
"""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import auricle

folder = Path("runs/tutorial-mechanics")
tests = pd.read_csv(Path(__file__).with_name("atrium-left-synthetic.csv"))

# Discover a law. In a notebook, a line that holds only `law` shows its report.
law = auricle.discover(tests)
print(law.formula, law.r2, law.determined)
law.save(folder / "law", force=True)
law.plot().savefig(folder / "law.png")

# Ask it about a test that was not done, and write it for a solver.
new_test = {"mode": "equibiaxial", "stretch_1": np.linspace(1, 1.15, 4)}
print(auricle.predict(law, new_test).table)
auricle.export(law, "abaqus", unit="MPa").save(folder / "atrium.f")

# Three specimens of different stiffness, measured with noise of 0.2 kPa.
random = np.random.default_rng(0)
stresses = ["P1_kPa", "P2_kPa"]
jobs = {}
for name, stiffness in {"soft": 0.7, "usual": 1.0, "stiff": 1.6}.items():
    specimen = tests.copy()
    specimen[stresses] = stiffness * tests[stresses] + random.normal(0, 0.2, (len(tests), 2))
    jobs[name] = partial(auricle.discover, specimen)

# Run this again, and the finished runs are loaded. `executor=` takes them to a cluster.
cohort = auricle.run_many(jobs, folder / "cohort")
print(cohort.table[["status", "r2", "formula"]].to_string())
