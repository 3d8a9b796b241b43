"""Saves a layer or a static graph with Paddle's exporters."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import paddle
from paddle import nn, static

from .common import Tensor


def save_layer(folder: Path, net: nn.Layer, specs: Sequence[static.InputSpec]) -> None:
    net.eval()
    traced = paddle.jit.to_static(net, input_spec=specs, full_graph=True)
    paddle.jit.save(traced, str(folder / "model"))
    (folder / "model.pdiparams.info").unlink(missing_ok=True)  # An optional pickle.


def save_graph(folder: Path, feeds: list[Tensor], fetches: list[Tensor], prune: bool = True) -> None:
    executor = static.Executor(paddle.CPUPlace())
    static.save_inference_model(str(folder / "model"), feeds, fetches, executor, skip_prune_program=not prune)
