"""A legacy training program."""

from __future__ import annotations

from pathlib import Path

import paddle
import paddle.nn.functional as F
from paddle import nn, static

from .common import Draw, Inputs, Rng
from .draws import normal, small_width
from .weights import seed_weights


def make_train(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    width, classes = small_width(rng), 4

    def draw() -> Inputs:
        x = normal(rng, 16, width)
        return {"x": x, "label": x[:, :classes].argmax(axis=1, keepdims=True)}

    net = nn.Sequential()
    for _ in range(rng.integers(2, 4)):
        net.extend([nn.Linear(width, width), nn.BatchNorm1D(width), nn.ReLU(), nn.Dropout(0.2)])
    net.append(nn.Linear(width, classes))
    x, label = static.data("x", [-1, width]), static.data("label", [-1, 1], "int64")
    paddle.optimizer.Adam(0.01).minimize(F.cross_entropy(net(x), label))
    program, executor = static.default_main_program(), static.Executor(paddle.CPUPlace())
    executor.run(static.default_startup_program())
    seed_weights(net, rng)
    for _ in range(30):  # Makes the batch-norm statistics and Adam's moments non-trivial.
        executor.run(program, feed=draw())
    static.save(program, str(folder / "model"))
    for pickled in ("model.pdparams", "model.pdopt"):
        (folder / pickled).unlink()
    paddle.distributed.io.save_persistables(executor, str(folder), program, "model.pdiparams")
    return draw
