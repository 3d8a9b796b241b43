"""Seeded inputs and sizes."""

from __future__ import annotations

import math

import numpy as np

from .common import Array, Rng


def normal(rng: Rng, *shape: int) -> Array:
    return rng.standard_normal(shape, dtype=np.float32)


def images(rng: Rng, batch: int, side: int) -> Array:
    """Noise at several scales, so that two images still differ after pooling."""
    cells = (1, 4, 16, side)
    layers = (normal(rng, batch, 3, n, n).repeat(side // n, 2).repeat(side // n, 3) for n in cells)
    return np.asarray(np.sum(list(layers), axis=0) / np.float32(math.sqrt(len(cells))))


def small_width(rng: Rng) -> int:
    return 4 * int(rng.integers(2, 7))
