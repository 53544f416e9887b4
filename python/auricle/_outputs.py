"""The results of predict and export."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ._arrays import named, read_arrays
from ._csv import read_columns
from ._result import Output
from ._types import Array

if TYPE_CHECKING:
    import pandas


class Prediction(Output):
    """A table of tests with a law's answers. `prediction["P1_kPa"]` is a column."""

    suffix = ".csv"

    @cached_property
    def columns(self) -> dict[str, Array]:
        return read_columns(self._content, self.info["separator"], self.info["decimal_mark"])

    @property
    def table(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.columns)

    def __getitem__(self, name: str) -> Array:
        return named(self.columns, name)


class Field(Output):
    """A predicted recording. `field["V"]` is an array, as are the axes and any gates."""

    suffix = ".npz"

    @cached_property
    def arrays(self) -> dict[str, Array]:
        return read_arrays(self.files, Path(*self.files).stem)

    @property
    def V(self) -> Array:
        """The potential, laid out as the query's."""
        return self.arrays["V"]

    def __getitem__(self, name: str) -> Array:
        return named(self.arrays, name)


class Export(Output):
    """A law as a solver's material."""

    @property
    def text(self) -> str:
        return self._content.decode()

    @property
    def input_block(self) -> str | None:
        """For an Abaqus subroutine, what goes in the input file."""
        return self.info.get("input_block")
