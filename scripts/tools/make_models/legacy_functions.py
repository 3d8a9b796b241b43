"""Lets Paddle 3.3 build legacy programs with the functions that it has moved to C++."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import nn

from .common import Tensor


def restore_legacy_function(
    name: str, op: str, slots: Sequence[str] = "X", attrs: Callable[..., dict[str, Any]] = dict, output: str = "Out"
) -> None:
    """Makes `name` append `op` when given legacy variables, one for each of `slots`."""
    homes = (paddle, paddle.tensor, nn.layer.transformer.tensor, F)
    modules = [module for module in homes if hasattr(module, name)]
    original = getattr(modules[0], name)

    def function(*args: Any, **kwargs: Any) -> Tensor:
        if paddle.in_dynamic_mode():
            return original(*args, **kwargs)
        operands = [*args[: len(slots)], *(kwargs.pop(x.lower()) for x in slots[len(args) :])]
        kwargs.pop("name", None)
        helper = paddle.base.layer_helper.LayerHelper(op)
        out = helper.create_variable_for_type_inference(operands[0].dtype)
        helper.append_op(
            type=op,
            inputs=dict(zip(slots, operands, strict=True)),
            outputs={output: out},
            attrs=attrs(*args[len(slots) :], **kwargs),
        )
        return out

    paddle.jit.not_to_static(function)
    for module in modules:
        setattr(module, name, function)


def restore_legacy_functions() -> None:
    """Paddle 3.3 moved these functions to C++, where they reject legacy variables."""
    restore = restore_legacy_function
    for name in ("tanh", "sigmoid", "gelu", "softplus", "logical_not", "rsqrt", "sin", "cos", "silu"):
        restore(name, name)
    for name in ("maximum", "minimum"):
        restore(name, f"elementwise_{name[:3]}", "XY")
    restore("matmul", "matmul_v2", "XY", lambda transpose_y=False: {"trans_y": transpose_y})
    restore("argmax", "arg_max", "X", lambda axis: {"axis": axis, "dtype": paddle.int64})
    restore("sum", "reduce_sum", "X", lambda axis, keepdim: {"dim": [axis], "keep_dim": keepdim})
    restore("grid_sample", "grid_sampler", ("X", "Grid"), output="Output")
    restore("tril", "tril_triu", "X", lambda: {"lower": True})
    restore("roll", "roll", "X", lambda shifts, axis: {"shifts": shifts, "axis": axis})
