"""Models of heart tissue from measurements.

Each function runs the `auricle` command of its name in this process, and takes that command's
options as keywords. Data may be paths, or arrays, tables and meshes in memory.
"""

from . import ep, mech
from ._errors import InputError, TrustWarning
from ._general import example, inspect, load, predict
from ._many import Batch, run_many
from ._native import version as __version__
from ._outputs import Export, Field, Prediction
from ._result import Result, Run
from ._runs import Calibration, Fit, Law, Simulation
from .ep import calibrate, fit, simulate
from .mech import discover, export

__all__ = [
    "Batch",
    "Calibration",
    "Export",
    "Field",
    "Fit",
    "InputError",
    "Law",
    "Prediction",
    "Result",
    "Run",
    "Simulation",
    "TrustWarning",
    "__version__",
    "calibrate",
    "discover",
    "ep",
    "example",
    "export",
    "fit",
    "inspect",
    "load",
    "mech",
    "predict",
    "run_many",
    "simulate",
]
