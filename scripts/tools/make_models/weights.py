"""Gives layers seeded weights."""

from __future__ import annotations

import math
import types
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import nn, static

from .common import Array, Inputs, Rng, Tensor
from .draws import normal


def set_weight(parameter: Tensor, value: Array) -> None:
    value = value.astype(np.float32)
    if paddle.in_dynamic_mode():
        parameter.set_value(value)
    else:
        static.global_scope().var(parameter.name).get_tensor().set(value, paddle.CPUPlace())


def without_startup(create: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Creates parameters with a throwaway startup program, which Paddle scans for each one."""
    if paddle.in_dynamic_mode():
        return create(*args, **kwargs)
    with static.program_guard(static.default_main_program(), static.Program()):
        return create(*args, **kwargs)


def new_weight(value: Array) -> Tensor:
    parameter = without_startup(paddle.create_parameter, list(value.shape), "float32")
    set_weight(parameter, value)
    return parameter


def seed_weights(net: nn.Layer, rng: Rng, gain: float = 1.0) -> None:
    """Draw all weights of `net`. A smaller gain brings residual layers closer to identity."""
    for layer in net.sublayers(include_self=True):
        weight, bias = getattr(layer, "weight", None), getattr(layer, "bias", None)
        if weight is None:
            continue
        noise = normal(rng, *weight.shape)
        if isinstance(layer, nn.Embedding):
            set_weight(weight, noise)
        elif isinstance(layer, nn.Linear):
            set_weight(weight, gain * noise / math.sqrt(noise.shape[0]))
        elif isinstance(layer, nn.Conv2D):
            set_weight(weight, gain * noise / math.sqrt(noise[0].size))
        else:
            set_weight(weight, 1 + 0.1 * gain * noise)
        if bias is not None:
            # A positive shift keeps deep stacks of batch norm and ReLU from amplifying rounding.
            shift = 0.5 if isinstance(layer, nn.BatchNorm2D | nn.BatchNorm) else 0.0
            set_weight(bias, shift + 0.1 * gain * normal(rng, *bias.shape))


def seeded(rng: Rng, **layers: nn.Layer) -> types.SimpleNamespace:
    seed_weights(nn.LayerDict(layers), rng)
    return types.SimpleNamespace(**layers)


def fit_batch_norms(net: nn.Layer, inputs: Inputs) -> None:
    """Give every batch norm the statistics of what it sees when `net` runs on `inputs`."""

    def fit(layer: nn.Layer, args: tuple[Tensor, ...]) -> None:
        seen = args[0].numpy()
        variance = seen.var(axis=(0, 2, 3))
        set_weight(layer._mean, seen.mean(axis=(0, 2, 3)))
        set_weight(layer._variance, variance + 0.1 * variance.mean())

    norms = [x for x in net.sublayers() if isinstance(x, nn.BatchNorm2D | nn.BatchNorm)]
    hooks = [norm.register_forward_pre_hook(fit) for norm in norms]
    net.eval()
    with paddle.no_grad():
        net(*map(paddle.to_tensor, inputs.values()))
    for hook in hooks:
        hook.remove()
