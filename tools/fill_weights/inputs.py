"""Seeded inputs for image models."""

from __future__ import annotations

import numpy as np

from .common import Array, Arrays, Rng

FREE_SIDE = 96  # Height or width of an image whose size the program leaves open.


def images(rng: Rng, shape: list[int]) -> Array:
    """Noise at several scales, so that two images still differ after pooling."""
    batch, channels, height, width = shape
    total = rng.standard_normal(shape)
    for cells in (1, 4, 16):
        coarse = rng.standard_normal((batch, channels, cells, cells))
        total += coarse[:, :, np.arange(height) * cells // height][..., np.arange(width) * cells // width]
    return total / 2


def draw_inputs(feeds: dict[str, tuple[list[int], str]], rng: Rng, batch: int) -> Arrays:
    shapes = {
        name: [n if n > 0 else FREE_SIDE if axis else batch for axis, n in enumerate(shape)]
        for name, (shape, _) in feeds.items()
    }
    size = next((shape[2:] for shape in shapes.values() if len(shape) == 4), [1, 1])
    inputs = {}
    for name, shape in shapes.items():
        if len(shape) == 4:
            value = images(rng, shape)
        else:  # A detector's second input: the image size, or a scale factor.
            value = np.broadcast_to(size if name in ("im_size", "im_shape") else 1, shape)
        inputs[name] = np.ascontiguousarray(value, feeds[name][1])
    return inputs
