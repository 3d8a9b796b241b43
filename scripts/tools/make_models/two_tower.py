"""A recommender with embedding lookups in front of dense towers."""

from __future__ import annotations

from pathlib import Path

import paddle
import paddle.nn.functional as F
from paddle import nn, static

from .common import Draw, Rng, Tensor
from .draws import normal, small_width
from .export import save_graph
from .weights import seed_weights


def make_two_tower(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    width, depth = small_width(rng), int(rng.integers(2, 4))
    sizes = {"user_id": 500, "user_city": 40, "item_id": 1000, "item_category": 30}
    ids = {name: static.data(name, [-1], "int64") for name in sizes}
    history, dense = static.data("user_history", [-1, -1], "int64"), static.data("dense", [-1, 6])
    tables = nn.LayerDict({name: nn.Embedding(size, width) for name, size in sizes.items()})
    seed_weights(tables, rng)
    looked_up = [tables[name](ids[name]) for name in sizes]

    def tower(parts: list[Tensor]) -> Tensor:
        x = paddle.concat(parts, axis=1)
        net = nn.Sequential(nn.Linear(x.shape[1], 32))
        for _ in range(depth - 1):
            net.extend([nn.ReLU(), nn.Linear(32, 32)])
        seed_weights(net, rng)
        x = net(x)
        return x / paddle.sum(x * x, axis=1, keepdim=True) ** 0.5

    user = tower([*looked_up[:2], tables["item_id"](history).mean(axis=1), dense])
    item = tower(looked_up[2:])
    score = F.sigmoid(5.0 * paddle.sum(user * item, axis=1, keepdim=True))
    save_graph(folder, [*ids.values(), history, dense], [score, user, item])
    return lambda: {
        **{name: rng.integers(size, size=4) for name, size in sizes.items()},
        "user_history": rng.integers(sizes["item_id"], size=(4, 5)),
        "dense": normal(rng, 4, 6),
    }
