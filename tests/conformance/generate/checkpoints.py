"""Training programs with the checkpoints that Paddle itself writes beside them."""

from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import nn, static

from ..tensor import Tensor

INPUT = np.linspace(-1, 2, 150, dtype=np.float32).reshape(2, 3, 5, 5)


def classifier() -> Any:
    return nn.Sequential(nn.Conv2D(3, 4, 3), nn.BatchNorm2D(4), nn.ReLU(), nn.Dropout(), nn.Flatten(), nn.Linear(36, 5))


def build(saver: str, protocol: int, folder: Path) -> tuple[dict[str, Tensor], list[Tensor]]:
    """Trains for one step. Returns an input, and the predictions that the trained layers give for it in test mode."""
    layers = classifier()
    image, label = static.data("image", [-1, 3, 5, 5]), static.data("label", [-1, 1], "int64")
    scores = layers(image)
    loss = nn.functional.cross_entropy(scores, label)
    program, executor = static.default_main_program(), static.Executor(paddle.CPUPlace())
    paddle.optimizer.Adam(0.1).minimize(loss)
    executor.run(static.default_startup_program())
    executor.run(feed={"image": INPUT, "label": np.array([[1], [3]])}, fetch_list=[loss])
    static.save(program, str(folder / "model"), protocol=protocol)
    weights = {
        name: np.array(static.global_scope().find_var(each.name).get_tensor())
        for name, each in layers.state_dict().items()
    }
    names = {name: each.name for name, each in layers.state_dict().items()}
    if saver == "state":
        paddle.save(program.state_dict("param"), str(folder / "model.pdparams"), protocol=protocol)

    paddle.disable_static()
    twin = classifier()
    twin.set_state_dict(weights)
    twin.eval()
    if saver == "layer":
        for name, each in twin.state_dict().items():
            each.name = names[name]
        paddle.save(twin.state_dict(), str(folder / "model.pdparams"), protocol=protocol)
    return {"image": Tensor(INPUT)}, [Tensor(twin(paddle.to_tensor(INPUT)).numpy())]
