"""Seeded inputs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import paddle

from .common import Array, Arrays, Rng

FREE_SIDE = 96  # Height or width of an image whose size the program leaves open.
SEQUENCE_LENGTH = 7
LEAST_VOCABULARY = 50


@dataclass
class Feed:
    shape: list[int]
    dtype: str
    has_sequences: bool


def images(rng: Rng, shape: list[int]) -> Array:
    """Noise at several scales, so that two images still differ after pooling."""
    batch, channels, height, width = shape
    total = rng.standard_normal(shape)
    for cells in (1, 4, 16):
        coarse = rng.standard_normal((batch, channels, cells, cells))
        total += coarse[:, :, np.arange(height) * cells // height][..., np.arange(width) * cells // width]
    return total / 2


def shape_of(feed: Feed, batch: int) -> list[int]:
    rows = batch * SEQUENCE_LENGTH if feed.has_sequences else batch
    free = FREE_SIDE if len(feed.shape) == 4 else SEQUENCE_LENGTH
    return [n if n > 0 else free if axis else rows for axis, n in enumerate(feed.shape)]


def draw_inputs(feeds: dict[str, Feed], rng: Rng, batch: int) -> Arrays:
    """The offsets of an input's sequences are under `NAME.lod0`."""
    shapes = {name: shape_of(feed, batch) for name, feed in feeds.items()}
    size = next((shape[2:] for shape in shapes.values() if len(shape) == 4), [1, 1])
    described = {"im_size": size, "im_shape": size, "scale_factor": [1], "length": [SEQUENCE_LENGTH]}
    if "im_info" in shapes:  # The first detectors also take the factor that the image was resized by.
        described["im_info"] = described["im_shape"] = [*size, 1]
    inputs = {}
    for name, shape in shapes.items():
        if name in described:
            value = np.broadcast_to(described[name], shape)
        elif feeds[name].dtype.startswith("int"):
            value = rng.integers(LEAST_VOCABULARY, size=shape)
        else:
            value = images(rng, shape) if len(shape) == 4 else rng.standard_normal(shape)
        inputs[name] = np.ascontiguousarray(value, feeds[name].dtype)
        if feeds[name].has_sequences:
            inputs[f"{name}.lod0"] = np.arange(batch + 1) * SEQUENCE_LENGTH
    return inputs


def for_paddle(inputs: Arrays) -> dict[str, Any]:
    fed, core = {}, paddle.base.core
    for name in (name for name in inputs if not name.endswith(".lod0")):
        fed[name] = core.DenseTensor() if hasattr(core, "DenseTensor") else core.LoDTensor()
        fed[name].set(inputs[name], paddle.CPUPlace())
        fed[name].set_lod([inputs[f"{name}.lod0"].tolist()] if f"{name}.lod0" in inputs else [])
    return fed
