"""What a chain needs to know of a saved model, and to ask of its real runtime."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Protocol

import numpy as np

from .programs import Array, Inputs

Outputs = list[Array]
REFERENCE = "reference"  # The loader that runs a program as it is written.
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Point:
    """A tensor of the top block."""

    key: Hashable
    as_target: str
    as_feed: str
    is_computed: bool


@dataclass(frozen=True)
class Run:
    """What one loader gave for one case."""

    outputs: Outputs | None
    failure: str = ""


@dataclass(frozen=True)
class Block:
    """A block of a loop or a branch of the top block."""

    index: int
    is_loop: bool
    condition: Point | None  # The block is entered if this is `wanted`.
    wanted: bool
    # For an input of the block's model: the tensor that it takes on the first run, or a constant.
    source_of: Callable[[str], Point | Array | None]
    # For an output, by its position and its name: the tensor that it gives if there is no further run.
    result_of: Callable[[int, str], Point | None]
    count: Point | None = None  # A loop ends after so many runs, whatever its condition says.


class Model(Protocol):
    """Nothing in here may ask Shears."""

    path: Path
    format: str
    inputs: list[str]
    output_names: list[str]

    def open(self, path: Path) -> "Model":
        """Reads what a command has made of this model."""

    def points(self) -> list[Point]: ...
    def outputs(self) -> list[Point]: ...
    def ancestors(self, targets: Sequence[Point]) -> list[Point]: ...
    def blocks(self) -> list[Block]: ...

    def activations(self) -> list[tuple[str, Point, Point]]:
        """The place, the operand and the result of each op of the top block that keeps its operand's type."""

    def with_setting(self, rng: Random, folder: Path) -> tuple[str, "Model"] | None:
        """An argument for --set, and a copy of the model with that attribute changed."""

    def probe(
        self, wanted: Sequence[Point], fed: Sequence[Point], cases: Sequence[tuple[Inputs, Outputs]]
    ) -> list[Run]:
        """Runs the whole model on the inputs of each case, with its other arrays in the place of the fed tensors."""

    def run(self, cases: Sequence[Inputs]) -> dict[str, list[Run]]:
        """Runs each case in each loader. Inputs and outputs are in the order in which the file lists them."""


def difference(actual: Outputs, expected: Outputs) -> str:
    """Empty if they agree. Floats may differ by a share of their tensor's largest magnitude."""
    if len(actual) != len(expected):
        return f"{len(actual)} outputs instead of {len(expected)}"
    for position, (one, other) in enumerate(zip(actual, expected, strict=True)):
        if (one.dtype, one.shape) != (other.dtype, other.shape):
            return f"output {position} is {one.dtype}{list(one.shape)} instead of {other.dtype}{list(other.shape)}"
        scale = float(np.abs(other[np.isfinite(other)]).max(initial=0.1)) if other.dtype.kind == "f" else 0
        if not np.allclose(one, other, rtol=0, atol=TOLERANCE * scale, equal_nan=True):
            return f"output {position} is {one.ravel()[:6]} instead of {other.ravel()[:6]}"
    return ""


def fits(shape: Sequence[int] | None, array: Array) -> bool:
    if shape is None:
        return True
    return len(shape) == array.ndim and all(size in (-1, real) for size, real in zip(shape, array.shape, strict=True))
