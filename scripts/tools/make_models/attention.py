"""What the transformers share."""

from __future__ import annotations

import math

import paddle
import paddle.nn.functional as F
from paddle import nn

from .common import Tensor


class Attention(nn.Layer):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.width, self.heads = width, heads
        self.queries, self.keys, self.values, self.out = (nn.Linear(width, width) for _ in range(4))

    def by_head(self, x: Tensor) -> Tensor:
        return x.reshape([0, 0, self.heads, self.width // self.heads]).transpose([0, 2, 1, 3])

    def mix(self, scores: Tensor, values: Tensor) -> Tensor:
        mixed = paddle.matmul(F.softmax(scores), values).transpose([0, 2, 1, 3])
        return self.out(mixed.reshape([0, 0, self.width]))

    def scores(self, queries: Tensor, keys: Tensor) -> Tensor:
        return paddle.matmul(queries, keys, transpose_y=True) * (1 / math.sqrt(self.width // self.heads))

    def forward(self, x: Tensor, source: Tensor, penalty: Tensor | None = None) -> Tensor:
        scores = self.scores(self.by_head(self.queries(x)), self.by_head(self.keys(source)))
        return self.mix(scores if penalty is None else scores + penalty, self.by_head(self.values(source)))


def feed_forward(width: int) -> nn.Layer:
    return nn.Sequential(nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))
