"""A detector and image classifiers."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn, static

from .common import Draw, Inputs, Rng, Tensor
from .draws import images
from .export import save_layer
from .weights import fit_batch_norms, seed_weights


def conv_unit(channels: int, filters: int, size: int = 3, stride: int = 1) -> nn.Layer:
    conv = nn.Conv2D(channels, filters, size, stride, size // 2, bias_attr=False)
    return nn.Sequential(conv, nn.BatchNorm2D(filters), nn.Hardswish())


def multiclass_nms(boxes: Tensor, scores: Tensor, threshold: float = 0.5) -> tuple[Tensor, Tensor]:
    """Returns rows of (class, score, box) and their number per image. Paddle has no public API."""
    attrs = {
        "score_threshold": threshold,
        "nms_top_k": 100,
        "keep_top_k": 20,
        "nms_threshold": 0.5,
        "normalized": False,
        "nms_eta": 1.0,
        "background_label": -1,
    }
    if paddle.framework.in_dynamic_or_pir_mode():
        rows, _, counts = paddle._C_ops.multiclass_nms3(boxes, scores, None, *attrs.values())
        return rows, counts
    helper = paddle.base.layer_helper.LayerHelper("multiclass_nms3")
    rows = helper.create_variable_for_type_inference("float32")
    index = helper.create_variable_for_type_inference("int32")
    counts = helper.create_variable_for_type_inference("int32")
    helper.append_op(
        type="multiclass_nms3",
        inputs={"BBoxes": boxes, "Scores": scores},
        outputs={"Out": rows, "Index": index, "NmsRoisNum": counts},
        attrs=attrs,
    )
    return rows, counts


class Detector(nn.Layer):
    """An anchor-free detector with three pyramid levels and one head shared between them."""

    SIDE = 128
    STRIDES = (8, 16, 32)

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.stem = nn.Sequential(conv_unit(3, width, stride=2), conv_unit(width, width, stride=2))
        self.stages = nn.LayerList(conv_unit(width * i, width * (i + 1), 3, 2) for i in (1, 2, 3))
        self.residuals = nn.LayerList(conv_unit(width * i, width * i) for i in (2, 3, 4))
        self.laterals = nn.LayerList(conv_unit(width * i, 2 * width, 1) for i in (2, 3, 4))
        self.smoothers = nn.LayerList(conv_unit(2 * width, 2 * width) for _ in self.STRIDES)
        self.score_head = nn.Conv2D(2 * width, classes, 3, padding=1)
        self.box_head = nn.Conv2D(2 * width, 4, 3, padding=1)
        cells = [
            ((x + 0.5) * stride, (y + 0.5) * stride, stride)
            for stride in self.STRIDES
            for y, x in np.ndindex(self.SIDE // stride, self.SIDE // stride)
        ]
        table = np.array(cells, dtype=np.float32)
        self.register_buffer("centres", paddle.to_tensor(table[:, :2].copy()))
        self.register_buffer("strides", paddle.to_tensor(table[:, 2:].copy()))

    def forward(self, image: Tensor, scale_factor: Tensor) -> tuple[Tensor, Tensor]:
        x, levels = self.stem(image), []
        for i in range(3):
            x = self.stages[i](x)
            x = x + self.residuals[i](x)
            levels.append(self.laterals[i](x))
        for i in (1, 0):
            levels[i] = levels[i] + F.interpolate(levels[i + 1], scale_factor=2.0)
        scores, reaches = [], []
        for i in range(3):
            level = self.smoothers[i](levels[i])
            scores.append(F.sigmoid(self.score_head(level)).flatten(2))
            reaches.append(F.softplus(self.box_head(level)).flatten(2).transpose([0, 2, 1]))
        before, after = paddle.split(paddle.concat(reaches, axis=1) * self.strides, 2, axis=2)
        boxes = paddle.concat([-before + self.centres, after + self.centres], axis=2)
        scale_y, scale_x = paddle.split(scale_factor, 2, axis=1)
        scale = paddle.concat([scale_x, scale_y, scale_x, scale_y], axis=1).reshape([-1, 1, 4])
        return multiclass_nms(boxes / scale, paddle.concat(scores, axis=2))


def make_detector(rng: Rng, folder: Path) -> Draw:
    def draw(batch: int = 2) -> Inputs:
        scale_factor = rng.uniform(0.5, 2, (batch, 2)).astype(np.float32)
        return {"image": images(rng, batch, Detector.SIDE), "scale_factor": scale_factor}

    net = Detector(width=4 * int(rng.integers(2, 5)), classes=int(rng.integers(3, 7)))
    seed_weights(net, rng)
    fit_batch_norms(net, draw(16))
    specs = [
        static.InputSpec([None, 3, Detector.SIDE, Detector.SIDE], "float32", "image"),
        static.InputSpec([None, 2], "float32", "scale_factor"),
    ]
    save_layer(folder, net, specs)
    return draw


def make_classifier(build: Callable[[], nn.Layer], rng: Rng, folder: Path) -> Draw:
    net = build()
    seed_weights(net, rng)
    fit_batch_norms(net, {"image": images(rng, 8, 224)})
    save_layer(folder, net, [static.InputSpec([None, 3, 224, 224], "float32", "image")])
    return lambda: {"image": images(rng, 1, 224)}
