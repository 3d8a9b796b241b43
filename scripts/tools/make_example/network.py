"""An anchor-free detector: a backbone of three stages, a feature pyramid and a head for each level."""

from __future__ import annotations

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn

from ..make_models.common import Tensor
from ..make_models.vision import multiclass_nms
from .scenes import LABELS

SIDE = 128
STRIDES = (8, 16, 32)
WIDTHS = (16, 24, 32, 32)
NECK = 16
# Each row has a cell's centre and its stride.
CELLS = np.array(
    [
        ((x + 0.5) * stride, (y + 0.5) * stride, stride)
        for stride in STRIDES
        for y, x in np.ndindex(SIDE // stride, SIDE // stride)
    ],
    dtype=np.float32,
)


def layer(channels: int, filters: int, size: int = 3, stride: int = 1) -> nn.Layer:
    conv = nn.Conv2D(channels, filters, size, stride, size // 2, bias_attr=False)
    return nn.Sequential(conv, nn.BatchNorm2D(filters), nn.ReLU())


class Stage(nn.Layer):
    def __init__(self, channels: int, filters: int) -> None:
        super().__init__()
        self.down = layer(channels, filters, stride=2)
        self.residual = layer(filters, filters)

    def forward(self, x: Tensor) -> Tensor:
        x = self.down(x)
        return x + self.residual(x)


class Head(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = layer(NECK, NECK)
        self.scores = nn.Conv2D(NECK, len(LABELS), 1, bias_attr=nn.initializer.Constant(-4))
        self.reaches = nn.Conv2D(NECK, 4, 1, bias_attr=nn.initializer.Constant(1))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        x = self.hidden(x)
        return F.sigmoid(self.scores(x)).flatten(2), self.reaches(x).flatten(2).transpose([0, 2, 1])


class Network(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(layer(3, 8, stride=2), layer(8, WIDTHS[0], stride=2))
        self.stages = nn.LayerList(Stage(WIDTHS[i], WIDTHS[i + 1]) for i in range(3))
        self.laterals = nn.LayerList(layer(width, NECK, 1) for width in WIDTHS[1:])
        self.smoothers = nn.LayerList(layer(NECK, NECK) for _ in STRIDES[1:])
        self.heads = nn.LayerList(Head() for _ in STRIDES)
        self.register_buffer("centres", paddle.to_tensor(CELLS[:, :2].copy()))
        self.register_buffer("strides", paddle.to_tensor(CELLS[:, 2:].copy()))

    def predict(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """Gives each cell's scores, and how many strides its box reaches to the left, top, right and bottom."""
        x, levels = self.stem(image), []
        for i in range(3):
            x = self.stages[i](x)
            levels.append(x)
        for i in range(3):
            levels[i] = self.laterals[i](levels[i])
        for i in (1, 0):
            levels[i] = self.smoothers[i](levels[i] + F.interpolate(levels[i + 1], scale_factor=2.0))
        scores, reaches = [], []
        for i in range(3):
            score, reach = self.heads[i](levels[i])
            scores.append(score)
            reaches.append(reach)
        return paddle.concat(scores, axis=2), paddle.concat(reaches, axis=1)

    def forward(self, image: Tensor, scale_factor: Tensor) -> tuple[Tensor, Tensor]:
        scores, reaches = self.predict(image)
        before, after = paddle.split(reaches * self.strides, 2, axis=2)
        boxes = paddle.concat([-before + self.centres, after + self.centres], axis=2)
        scale_y, scale_x = paddle.split(scale_factor, 2, axis=1)
        scale = paddle.concat([scale_x, scale_y, scale_x, scale_y], axis=1).reshape([-1, 1, 4])
        return multiclass_nms(boxes / scale, scores, threshold=0.05)
