"""What the two generators of runnable programs share."""

from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from ..tensor import Array, Tensor

SHAPE = (2, 2)
MAX_DEPTH = 3
FACTORS = (0.5, -0.5, -1.0, 2.0)  # Exact, so a fused multiply-add rounds like two steps.
TRIP_COUNTS = {"never": 0, "once": 1, "thrice": 3}


@dataclass
class Generated:
    record: Any
    weights: dict[str, Array]
    inputs: dict[str, Tensor]


def matrix(rng: Random) -> Array:
    return np.random.default_rng(rng.getrandbits(32)).standard_normal(SHAPE, dtype=np.float32)


def draw_inputs(rng: Random) -> dict[str, Tensor]:
    inputs = {name: Tensor(matrix(rng)) for name in ("x", "y", "z")}
    return inputs | {name: Tensor(np.array([count])) for name, count in TRIP_COUNTS.items()}


def draw_weights(rng: Random) -> dict[str, Array]:
    # The byte order of these names is neither their natural nor their case-blind order.
    return {name: matrix(rng) for name in ("w_2", "w_10", "W", "w")}
