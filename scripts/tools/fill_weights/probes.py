"""Ops that measure a value for calibration.

The value is corrected on the spot, so that one run sees every layer as it will be once all the earlier ones are
calibrated.
"""

from __future__ import annotations

import paddle

from .common import Tensor


def magnitude(x: Tensor) -> Tensor:
    return (paddle.mean(x * x) + 1e-20) ** 0.5


def channel_statistics(x: Tensor) -> tuple[Tensor, Tensor]:
    axes = [axis for axis in range(len(x.shape)) if axis != 1]
    centred = x - paddle.mean(x, axes, keepdim=True)
    variance = paddle.mean(centred * centred, axes)
    return paddle.mean(x, axes), variance + 0.1 * paddle.mean(x * x) + 1e-3
