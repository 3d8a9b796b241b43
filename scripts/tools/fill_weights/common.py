"""The format-neutral view of an op, and the types that the modules share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import paddle
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]
Rng = np.random.Generator
Tensor = Any  # A legacy variable or a PIR value.

PRODUCTS = {"conv2d", "depthwise_conv2d", "conv2d_transpose", "matmul", "matmul_v2", "mul"}
SUMS = {"add", "elementwise_add"}


@dataclass
class Op:
    """An op of either format. `weights` maps operand positions to weight names."""

    kind: str
    weights: dict[int, str]
    top_level: bool
    native: Any


def dtype_of(tensor: Tensor) -> str:
    return str(paddle.base.data_feeder.convert_dtype(tensor.dtype))
