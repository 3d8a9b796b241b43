"""Few ops with 2 GB of weights."""

from __future__ import annotations

from pathlib import Path

import paddle
import paddle.nn.functional as F
from paddle import static

from .common import Draw, Rng
from .draws import normal
from .export import save_graph
from .weights import new_weight

WIDTH = 4096
LAYERS = 32


def make_heavy(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    x = hidden = static.data("x", [-1, WIDTH])
    for _ in range(LAYERS):
        hidden = F.relu(paddle.matmul(hidden, new_weight(normal(rng, WIDTH, WIDTH) * (2 / WIDTH) ** 0.5)))
    save_graph(folder, [x], [hidden])
    return lambda: {"x": normal(rng, 2, WIDTH)}
