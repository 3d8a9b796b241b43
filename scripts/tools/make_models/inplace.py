"""A legacy model that writes names several times."""

from __future__ import annotations

from pathlib import Path

import paddle
import paddle.nn.functional as F
from paddle import nn, static

from .common import Draw, Rng
from .draws import normal, small_width
from .export import save_graph
from .weights import seeded


def make_inplace(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    width = small_width(rng)
    net = seeded(rng, **{x: nn.Linear(width, width) for x in ("first", "second", "third", "head")})
    x, y = static.data("x", [-1, width]), static.data("y", [-1, width])
    count = paddle.full([1], 0.0)
    paddle.increment(count)
    buffer = net.first(x)
    early = paddle.tanh(buffer) * count  # Reads the first version of both names.
    paddle.increment(count, 2.0)
    paddle.assign(net.second(buffer), buffer)  # Depends on the version it replaces.
    middle = F.sigmoid(buffer) * count
    paddle.assign(net.third(y), buffer)  # Does not: from here on, `x` is not needed.
    attrs = {"axes": [1], "starts": [0], "ends": [2], "steps": [1], "values": [0.25], "shape": [1]}
    static.default_main_program().global_block().append_op(  # buffer[:, :2] = 0.25, same name.
        type="set_value",
        inputs={"Input": buffer},
        outputs={"Out": buffer},
        attrs={**attrs, "dtype": buffer.dtype},
    )
    paddle.increment(count)
    save_graph(folder, [x, y], [early, middle, net.head(buffer) * count])
    return lambda: {"x": normal(rng, 3, width), "y": normal(rng, 3, width)}
