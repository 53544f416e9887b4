"""What the arguments may be."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._outputs import Field, Prediction
    from ._runs import Calibration, Fit, Law, Simulation


class DataFrame(Protocol):
    """A table of pandas."""

    to_csv: Any


class MeshObject(Protocol):
    """A mesh of meshio or PyVista."""

    @property
    def points(self) -> Any: ...


Array: TypeAlias = NDArray[Any]
File: TypeAlias = str | PathLike[str]
Names: TypeAlias = str | Sequence[str]
Numbers: TypeAlias = Sequence[float] | Array
Arrays: TypeAlias = File | Mapping[str, Any]
Mesh: TypeAlias = File | MeshObject
Stimuli: TypeAlias = File | Sequence[Mapping[str, Any]]
Table: TypeAlias = "File | DataFrame | Mapping[str, Any] | Array | Prediction"
Recording: TypeAlias = "Arrays | Array | DataFrame | Simulation | Field"
Material: TypeAlias = "File | Mapping[str, Any] | Law"
Model: TypeAlias = "File | Fit | Calibration"
Progress: TypeAlias = bool | Callable[[float, str], object]
