"""A PIR training program, in which no op states its role."""

from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import static
from paddle.nn import functional

from ..files.models import read_program
from ..files.weights import record_of, write_combined
from ..tensor import Tensor

SHAPES = {"filter": (4, 3, 3, 3), "scale": (4,), "bias": (4,), "mean": (4,), "variance": (4,), "matrix": (4, 2)}
PIR_VERSION = 4


def loss_of(is_training: bool) -> Any:
    """Adds the forward pass to the current program. Its weights are the same each time."""
    generator, weights = np.random.default_rng(0), {}
    for name, shape in SHAPES.items():
        filled = paddle.nn.initializer.Assign(generator.uniform(0.1, 1, shape).astype(np.float32))
        attribute = paddle.ParamAttr(name, filled, trainable=name not in ("mean", "variance"))
        weights[name] = paddle.create_parameter(list(shape), "float32", attr=attribute)
    x = functional.conv2d(static.data("x", [2, 3, 5, 5]), weights["filter"])
    x = functional.batch_norm(x, *(weights[name] for name in ("mean", "variance", "scale", "bias")), is_training)
    x = functional.dropout(functional.relu(x), 0.5, training=is_training)
    return paddle.mean(paddle.matmul(paddle.mean(x, [2, 3]), weights["matrix"]) ** 2)


def build(optimizer: str, clip: str, folder: Path) -> tuple[Path, dict[str, Tensor], list[Tensor]]:
    """Returns the saved program, an input, and the loss that the same layers give in test mode."""
    executor, inputs = (
        static.Executor(paddle.CPUPlace()),
        {"x": np.linspace(-1, 2, 150, dtype=np.float32).reshape(2, 3, 5, 5)},
    )
    with static.program_guard(static.Program(), static.Program()):
        loss = loss_of(is_training=False)
        executor.run(static.default_startup_program())
        (expected,) = executor.run(feed=inputs, fetch_list=[loss])

    clipping = getattr(paddle.nn, clip)(1.0) if clip else None
    getattr(paddle.optimizer, optimizer)(0.1, weight_decay=0.01, grad_clip=clipping).minimize(loss_of(is_training=True))
    executor.run(static.default_startup_program())
    path = folder / "model.json"
    paddle.base.core.serialize_pir_program(static.default_main_program(), str(path), True, False, True, PIR_VERSION)
    program = read_program(path)
    names = {*program.weights.values(), *program.inputs()} - set(inputs)  # An optimizer's state is a stored input.
    stored = {name: np.array(static.global_scope().find_var(name).get_tensor()) for name in names}
    write_combined(path.with_suffix(".pdiparams"), {name: record_of(array) for name, array in stored.items()})
    return path, {name: Tensor(array) for name, array in inputs.items()}, [Tensor(expected)]
