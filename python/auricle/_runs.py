"""The results of discover, simulate, fit and calibrate."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._arrays import named, read_arrays
from ._csv import read_columns
from ._errors import InputError
from ._result import Run
from ._types import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Law(Run):
    """A discovered hyperelastic law. Stress is in kPa."""

    @property
    def formula(self) -> str:
        return str(self.info["law"]["formula"])

    @property
    def terms(self) -> dict[str, dict[str, float]]:
        """Each term's `amplitude`, and its `exponent` if it has one."""
        return {
            entry["term"]: {name: value for name, value in entry.items() if name != "term"}
            for entry in self.info["law"]["terms"]
        }

    @property
    def r2(self) -> float:
        """The mean over the curves."""
        return float(self.info["chosen"]["mean_r2"])

    @property
    def determined(self) -> bool:
        """False if the law is tentative, and `warnings` then says why."""
        return bool(self.info["determined"] and self.info["chosen"]["stable"])

    @property
    def figures(self) -> dict[str, Any]:
        return {"formula": self.formula, "r2": self.r2, "determined": self.determined} | {
            f"{term} {name}": value
            for term, parameters in self.terms.items()
            for name, value in parameters.items()
        }

    def plot(self, sample: str | None = None) -> "Figure":
        """Each test of one sample, by default the first, with the terms' stresses stacked."""
        from ._plot_law import plot_law

        return plot_law(self.info["curves"], sample)


class TissueRun(Run):
    """A run of a cell model on a tissue."""

    @property
    def parameters(self) -> dict[str, float]:
        """The value of D and of each parameter of the cell model."""
        return {name: entry["value"] for name, entry in self.info["parameters"].items()}

    def plot(self, time: float | None = None) -> "Figure":
        """The potential at the frame nearest `time`, in ms, with the recording or the maps."""
        from ._plot_tissue import plot_tissue

        return plot_tissue(self.files, time)


class Simulation(TissueRun):
    """A simulated recording. `simulation["t"]` is an array, as are the sites and any gates."""

    @cached_property
    def arrays(self) -> dict[str, Array]:
        return read_arrays(self.files, "recording")

    @property
    def V(self) -> Array:
        """The potential, with time on the last axis."""
        return self.arrays["V"]

    @cached_property
    def maps(self) -> dict[str, Array]:
        """`activation_time`, `apd` and `conduction_velocity` at each site."""
        return read_arrays(self.files, "maps")

    @cached_property
    def tips(self) -> dict[str, Array]:
        """On a sheet or surface, `t`, `x`, `y`, `z` and `chirality` of each rotor tip."""
        return read_columns(self.files["tips.csv"]) if "tips.csv" in self.files else {}

    @property
    def figures(self) -> dict[str, Any]:
        return {"frames": self.info["frames"]} | (self.info["maps"] or {})

    def __getitem__(self, name: str) -> Array:
        return named(self.arrays, name)


class FittedRun(TissueRun):
    """A run that `predict` can evaluate."""

    @property
    def estimates(self) -> dict[str, float]:
        """The parameters that were estimated."""
        return self._of_estimates("value")

    @property
    def scores(self) -> dict[str, Any]:
        return dict(self.info["scores"])

    def _of_estimates(self, key: str) -> dict[str, Any]:
        entries = self.info["parameters"].items()
        return {name: entry[key] for name, entry in entries if entry["estimated"] and key in entry}


class Fit(FittedRun):
    """A network fitted to a recording."""

    @property
    def rmse(self) -> float | None:
        """The error on samples that training did not see. An action potential is about 1 high."""
        error: float | None = self.scores["held_out"]["rmse"]
        return error

    @property
    def figures(self) -> dict[str, Any]:
        return {"rmse": self.rmse} | self.estimates


class Calibration(FittedRun):
    """Parameters fitted through the simulator."""

    @property
    def trusted(self) -> bool:
        """Whether it converged and matches the recording. If not, the error bars mean nothing."""
        return bool(self.info["converged"] and self.info["matches_recording"])

    @property
    def warnings(self) -> list[str]:
        return ([] if self.trusted else [self.info["verdict"]]) + super().warnings

    @property
    def standard_errors(self) -> dict[str, float]:
        return self._of_estimates("standard_error")

    @property
    def intervals(self) -> dict[str, list[float]]:
        """The two ends of each estimate's 95% interval."""
        return self._of_estimates("interval_95")

    @cached_property
    def map(self) -> dict[str, Array]:
        """After `map=True`, `D` at the sites `x`, `y` and `z`."""
        if not self.files.keys() & {"map.mat", "map.npz"}:
            raise InputError("this calibration has no map; make one with map=True")
        return read_arrays(self.files, "map")

    @property
    def figures(self) -> dict[str, Any]:
        errors = {f"{name} standard error": size for name, size in self.standard_errors.items()}
        return {"trusted": self.trusted} | self.estimates | errors
