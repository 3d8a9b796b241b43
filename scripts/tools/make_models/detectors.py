"""A detector that queries its features as RT-DETR does, and one with two stages and masks, as Mask R-CNN."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn, static
from paddle.vision import ops

from .attention import Attention, feed_forward
from .common import Array, Draw, Rng, Tensor
from .draws import images
from .export import save_graph
from .vision import multiclass_nms
from .weights import new_weight, seeded

SIDE = 64
STRIDES = (8, 16)
WIDTH = 8
CLASSES = 3
HEADS = 2
POINTS = 2
QUERIES = 10


def pyramid(rng: Rng, image: Tensor) -> list[Tensor]:
    net = seeded(rng, fine=nn.Conv2D(3, WIDTH, 8, 8), coarse=nn.Conv2D(WIDTH, WIDTH, 3, 2, 1))
    fine = paddle.tanh(net.fine(image))
    coarse = net.coarse(fine)
    return [fine + F.interpolate(coarse, scale_factor=2.0), coarse]


def cell_boxes(stride: int, side: float) -> Array:
    """Gives the centre and the size of a square on each cell, in pixels."""
    return np.array(
        [((x + 0.5) * stride, (y + 0.5) * stride, side, side) for y, x in np.ndindex((SIDE // stride,) * 2)]
    )


def corners(boxes: Tensor) -> Tensor:
    centres, sizes = paddle.split(boxes, 2, axis=-1)
    return paddle.concat([centres - sizes * 0.5, centres + sizes * 0.5], axis=-1)


def rows_of(x: Tensor, places: Tensor) -> Tensor:
    """Takes other rows from each image, as detectors spell it."""
    numbers = paddle.cumsum(paddle.ones_like(places), axis=0) - 1
    return paddle.gather_nd(x, paddle.stack([numbers, places], axis=-1))


def deformable_attention(rng: Rng, queries: Tensor, boxes: Tensor, levels: list[Tensor]) -> Tensor:
    taps = len(levels) * POINTS
    net = seeded(rng, offsets=nn.Linear(WIDTH, HEADS * taps * 2), shares=nn.Linear(WIDTH, HEADS * taps))
    centres, sizes = paddle.split(boxes.unsqueeze([2, 3]), 2, axis=-1)
    grids = (net.offsets(queries).reshape([0, 0, HEADS, taps, 2]) * sizes * 0.25 + centres) * 2.0 - 1.0
    grids = paddle.split(grids.transpose([0, 2, 1, 3, 4]).flatten(0, 1), len(levels), axis=2)
    samples = [
        F.grid_sample(level.reshape([-1, WIDTH // HEADS, SIDE // stride, SIDE // stride]), grid, align_corners=False)
        for level, grid, stride in zip(levels, grids, STRIDES, strict=True)
    ]
    shares = F.softmax(net.shares(queries).reshape([0, 0, HEADS, taps])).transpose([0, 2, 1, 3])
    mixed = paddle.sum(paddle.concat(samples, axis=3) * shares.reshape([-1, 1, QUERIES, taps]), 3, keepdim=False)
    return mixed.reshape([-1, WIDTH, QUERIES]).transpose([0, 2, 1])


def make_rt_detr(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    image, size = static.data("image", [-1, 3, SIDE, SIDE]), static.data("im_shape", [-1, 2])
    net = seeded(
        rng,
        rate=nn.Linear(WIDTH, 1),
        attend=Attention(WIDTH, HEADS),
        norm=nn.LayerNorm(WIDTH),
        mix=feed_forward(WIDTH),
        move=nn.Linear(WIDTH, 4),
        classify=nn.Linear(WIDTH, CLASSES),
    )
    levels = pyramid(rng, image)
    memory = paddle.concat([level.flatten(2).transpose([0, 2, 1]) for level in levels], axis=1)
    anchors = np.concatenate([cell_boxes(stride, 2 * stride) for stride in STRIDES]) / SIDE
    _, best = paddle.topk(net.rate(memory).flatten(1), QUERIES, axis=1)
    logits = rows_of(net.move(memory) + new_weight(np.log(anchors / (1 - anchors))), best)
    x = rows_of(memory, best)
    x = net.norm(x + net.attend(x, x))
    x = x + deformable_attention(rng, x, F.sigmoid(logits), levels)
    x = x + net.mix(x)
    boxes = corners(F.sigmoid(logits + net.move(x))) * paddle.tile(paddle.flip(size, [1]), [1, 2]).unsqueeze(1)
    scores, places = paddle.topk(F.sigmoid(net.classify(x)).flatten(1), QUERIES, axis=1)
    labels = (places % CLASSES).astype("float32")
    rows = [labels.unsqueeze(2), scores.unsqueeze(2), rows_of(boxes, places // CLASSES)]
    save_graph(folder, [image, size], [paddle.concat(rows, axis=2).reshape([-1, 6])])
    return lambda: {"image": images(rng, 2, SIDE), "im_shape": np.array([[64, 64], [48, 60]], np.float32)}


def regions(levels: list[Tensor], boxes: Tensor, counts: Tensor, side: int) -> Tensor:
    """Pools each box from the level that suits its size."""
    parts, order, counts_of_parts = ops.distribute_fpn_proposals(boxes, 3, 4, 4, 20, rois_num=counts)
    pooled = [
        ops.roi_align(level, part, count, side, 1 / stride, 2)
        for level, part, count, stride in zip(levels, parts, counts_of_parts, STRIDES, strict=True)
    ]
    return paddle.gather(paddle.concat(pooled), order)


def make_mask_rcnn(rng: Rng, folder: Path) -> Draw:
    """It takes one image at a time."""
    paddle.enable_static()
    image, size = static.data("image", [1, 3, SIDE, SIDE]), static.data("im_shape", [1, 2])
    net = seeded(
        rng,
        rate=nn.Conv2D(WIDTH, 1, 3, padding=1),
        propose=nn.Conv2D(WIDTH, 4, 3, padding=1),
        classify=nn.Linear(4 * WIDTH, CLASSES),
        move=nn.Linear(4 * WIDTH, 4),
        enlarge=nn.Conv2DTranspose(WIDTH, WIDTH, 2, 2),
        paint=nn.Conv2D(WIDTH, CLASSES, 1),
    )
    levels, proposed = pyramid(rng, image), []
    for level, stride in zip(levels, STRIDES, strict=True):
        anchors = corners(new_weight(cell_boxes(stride, 2 * stride)))
        operands = (F.sigmoid(net.rate(level)), net.propose(level), size, anchors, paddle.full_like(anchors, 0.3))
        proposed.append(ops.generate_proposals(*operands, 40, 8, 0.7, return_rois_num=True))
    _, best = paddle.topk(paddle.concat([scores for _, scores, _ in proposed]).flatten(), 12)
    boxes = paddle.gather(paddle.concat([boxes for boxes, _, _ in proposed]), best)
    features = regions(levels, boxes, paddle.full([1], 12, "int32"), 2).flatten(1)
    scores = F.sigmoid(net.classify(features)).transpose([1, 0]).unsqueeze(0)
    rows, counts = multiclass_nms((boxes + net.move(features)).unsqueeze(0), scores)
    labels, _, found = paddle.split(rows, [1, 1, 4], axis=1)
    masks = net.paint(F.relu(net.enlarge(regions(levels, found, counts, 3)) * 0.2))
    own = F.one_hot(labels.flatten().astype("int64"), CLASSES).unsqueeze([2, 3])
    save_graph(folder, [image, size], [rows, counts, F.sigmoid(paddle.sum(masks * own, 1, keepdim=False))])
    return lambda: {"image": images(rng, 1, SIDE), "im_shape": np.full((1, 2), SIDE, np.float32)}
