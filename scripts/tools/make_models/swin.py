"""A classifier that attends within shifted windows."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import paddle
from paddle import nn, static

from .attention import Attention, feed_forward
from .common import Array, Draw, Rng, Tensor
from .draws import images, normal
from .export import save_graph
from .weights import new_weight, seeded

SIDE = 32
PATCH = 4
CELLS = SIDE // PATCH
WINDOW = 4
ACROSS = CELLS // WINDOW
WIDTH = 12
HEADS = 3


def seam_penalties() -> Array:
    """Keeps apart the cells that only the shift has brought into one window."""
    zones = np.digitize(np.arange(CELLS), [CELLS - WINDOW, CELLS - WINDOW // 2])
    cells = (3 * zones[:, None] + zones).reshape(ACROSS, WINDOW, ACROSS, WINDOW).swapaxes(1, 2).reshape(ACROSS**2, -1)
    return np.where(cells[:, None, :, None] == cells[:, None, None, :], 0.0, -100.0)


def offset_penalties(rng: Rng) -> Tensor:
    """Looks up what has been learnt for each offset between two cells of a window."""
    rows, columns = np.divmod(np.arange(WINDOW**2), WINDOW)
    offsets = (rows[:, None] - rows + WINDOW - 1) * (2 * WINDOW - 1) + columns[:, None] - columns + WINDOW - 1
    table = new_weight(normal(rng, (2 * WINDOW - 1) ** 2, HEADS))
    chosen = paddle.gather(table, new_weight(offsets.ravel()).astype("int64"))
    return chosen.reshape([WINDOW**2, WINDOW**2, HEADS]).transpose([2, 0, 1])


def block(rng: Rng, x: Tensor, shift: int) -> Tensor:
    """Takes and gives images with their channels last."""
    net = seeded(
        rng,
        before=nn.LayerNorm(WIDTH),
        attend=Attention(WIDTH, HEADS),
        after=nn.LayerNorm(WIDTH),
        mix=feed_forward(WIDTH),
    )
    y = paddle.roll(net.before(x), [-shift, -shift], [1, 2]) if shift else net.before(x)
    y = y.reshape([-1, ACROSS, WINDOW, ACROSS, WINDOW, WIDTH]).transpose([0, 1, 3, 2, 4, 5])
    y = y.reshape([-1, WINDOW**2, WIDTH])
    queries, keys, values = (net.attend.by_head(f(y)) for f in (net.attend.queries, net.attend.keys, net.attend.values))
    scores = net.attend.scores(queries, keys) + offset_penalties(rng)
    if shift:
        scores = scores.reshape([-1, ACROSS**2, HEADS, WINDOW**2, WINDOW**2]) + new_weight(seam_penalties())
        scores = scores.reshape([-1, HEADS, WINDOW**2, WINDOW**2])
    y = net.attend.mix(scores, values).reshape([-1, ACROSS, ACROSS, WINDOW, WINDOW, WIDTH])
    y = y.transpose([0, 1, 3, 2, 4, 5]).reshape([-1, CELLS, CELLS, WIDTH])
    x = x + (paddle.roll(y, [shift, shift], [1, 2]) if shift else y)
    return x + net.mix(net.after(x))


def make_swin(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    image = static.data("image", [-1, 3, SIDE, SIDE])
    net = seeded(
        rng, patches=nn.Conv2D(3, WIDTH, PATCH, PATCH), norm=nn.LayerNorm(4 * WIDTH), head=nn.Linear(4 * WIDTH, 10)
    )
    x = net.patches(image).transpose([0, 2, 3, 1])
    for shift in (0, WINDOW // 2):
        x = block(rng, x, shift)
    quarters = [paddle.strided_slice(x, [1, 2], list(first), [CELLS] * 2, [2, 2]) for first in np.ndindex(2, 2)]
    save_graph(folder, [image], [net.head(paddle.mean(net.norm(paddle.concat(quarters, axis=3)), [1, 2]))])
    return lambda: {"image": images(rng, 2, SIDE)}
