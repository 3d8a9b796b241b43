"""A value that goes into or comes out of a model."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Tensor:
    array: Array
    lod: list[list[int]] = field(default_factory=list)  # Offsets, one list per level.

    def bits(self) -> tuple[str, tuple[int, ...], bytes]:
        """Equal for two tensors only if they agree bit for bit."""
        return self.array.dtype.name, self.array.shape, self.array.tobytes()

    def __repr__(self) -> str:
        return f"{self.array.dtype}{list(self.array.shape)} {self.array.ravel()[:6]}"
