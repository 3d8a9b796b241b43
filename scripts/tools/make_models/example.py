"""The example that is built into the window: a tiny detector with a branch, a loop and a post-processing tail."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn, static

from .common import Draw, Rng, Tensor
from .control_flow import counter
from .draws import images
from .export import save_graph
from .vision import multiclass_nms
from .weights import seeded, set_weight

SIDE = 64
CELLS = (SIDE // 4) ** 2
CLASSES = 3
WIDTH = 8


def make_example(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    net = seeded(
        rng,
        stem=nn.Conv2D(3, WIDTH, 3, 2, 1, bias_attr=False),
        norm=nn.BatchNorm2D(WIDTH),
        residual=nn.Conv2D(WIDTH, WIDTH, 3, 1, 1, bias_attr=False),
        brighten=nn.Conv2D(WIDTH, WIDTH, 1, bias_attr=False),
        refine=nn.Conv2D(WIDTH, WIDTH, 3, 1, 1, bias_attr=False),
        scores=nn.Conv2D(WIDTH, CLASSES, 1, bias_attr=False),
        boxes=nn.Conv2D(WIDTH, 4, 1, bias_attr=False),
    )
    net.norm.eval()
    set_weight(net.norm._mean, np.zeros(WIDTH))
    set_weight(net.norm._variance, np.ones(WIDTH))
    image, scale_factor = static.data("image", [1, 3, SIDE, SIDE]), static.data("scale_factor", [1, 1])

    stem = F.relu(net.norm(net.stem(image)))
    features = F.max_pool2d(stem + F.relu(net.residual(stem)), 2)
    is_dark = paddle.mean(features) < paddle.full([], 0.5)
    lit = static.nn.cond(is_dark, lambda: F.relu(net.brighten(features)), lambda: features * 0.5)

    def refine(step: Tensor, state: Tensor) -> list[Tensor]:
        return [step + counter(1), paddle.tanh(net.refine(state) + features)]

    _, refined = static.nn.while_loop(lambda step, _: step < counter(3), refine, [counter(), lit])
    scores = F.sigmoid(net.scores(refined)).reshape([1, CLASSES, CELLS])
    boxes = net.boxes(refined).reshape([1, 4, CELLS]).transpose([0, 2, 1])
    detections, count = multiclass_nms(F.softplus(boxes) / scale_factor, scores)
    save_graph(folder, [image, scale_factor], [detections, count])
    return lambda: {"image": images(rng, 1, SIDE), "scale_factor": rng.uniform(0.5, 2, (1, 1)).astype(np.float32)}
