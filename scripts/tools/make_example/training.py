"""Trains the network on drawn scenes."""

from __future__ import annotations

import numpy as np
import paddle

from ..make_models.common import Array, Tensor
from .network import CELLS, SIDE, Network
from .scenes import LABELS, Shape, random_scene

SCENES = 6000
BATCH = 16
STEPS = 2400


def targets_of(shapes: list[Shape]) -> tuple[Array, Array]:
    """A shape belongs to the cells around its centre, on the level that suits its size."""
    scores = np.zeros((len(LABELS), len(CELLS)), np.float32)
    reaches = np.zeros((len(CELLS), 4), np.float32)
    for shape in shapes:
        stride = 8 if shape.side < 32 else 16 if shape.side < 64 else 32
        box = np.array(shape.box)
        is_near = (np.abs(CELLS[:, :2] - (box[:2] + box[2:]) / 2) < 0.75 * stride).all(axis=1)
        chosen = is_near & (CELLS[:, 2] == stride)
        scores[shape.label, chosen] = 1
        reaches[chosen] = np.hstack([CELLS[chosen, :2] - box[:2], box[2:] - CELLS[chosen, :2]]) / stride
    return scores, reaches


def loss_of(net: Network, images: Tensor, wanted_scores: Tensor, wanted_reaches: Tensor) -> Tensor:
    """Adds the focal loss of the scores to the absolute error of the boxes."""
    scores, reaches = net.predict(images)
    miss = (scores - wanted_scores).abs()
    focal = -miss * paddle.log(1 - miss + 1e-6)
    is_positive = wanted_scores.sum(axis=1).unsqueeze(2)
    return (focal.sum() + ((reaches - wanted_reaches).abs() * is_positive).sum()) / is_positive.sum()


def train(net: Network, rng: np.random.Generator) -> None:
    scenes = [random_scene(rng, SIDE) for _ in range(SCENES)]
    pictures = np.stack([np.asarray(picture).transpose(2, 0, 1) for picture, _ in scenes])
    scores, reaches = (np.stack(part) for part in zip(*(targets_of(shapes) for _, shapes in scenes), strict=True))
    rate = paddle.optimizer.lr.OneCycleLR(0.012, STEPS, phase_pct=0.1)
    optimizer = paddle.optimizer.AdamW(rate, parameters=net.parameters(), weight_decay=0.02)
    for step in range(STEPS):
        chosen = rng.integers(SCENES, size=BATCH)
        images = pictures[chosen].astype(np.float32) / 127.5 - 1
        loss = loss_of(net, *map(paddle.to_tensor, (images, scores[chosen], reaches[chosen])))
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        if step % 200 == 0:
            print(f"step {step}: loss {float(loss):.3f}", flush=True)
        if step + 1 < STEPS:
            rate.step()
