"""Draws weights and calibrates them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle
from paddle import static

from .common import PRODUCTS, SUMS, Array, Arrays, Rng, dtype_of
from .legacy import LegacyProgram
from .pir import PirProgram

Program = LegacyProgram | PirProgram


def first_guess(name: str, shape: list[int], use: tuple[str, int], rng: Rng) -> Array:
    """Draws a weight to suit its use: the kind of its first reader and its operand position."""
    kind, position = use
    noise: Array = np.asarray(rng.standard_normal(shape))
    if kind == "batch_norm":  # A positive shift keeps deep stacks from amplifying rounding.
        return np.asarray({1: 0.0, 2: 1.0, 3: 1.0, 4: 0.5}[position] + 0.1 * noise.clip(-3, 3))
    if kind in PRODUCTS and len(shape) > 1:
        return noise / math.sqrt(shape[0] if len(shape) == 2 else noise[0].size)
    if kind == "rnn" and len(shape) > 1:
        return noise / math.sqrt(shape[1])
    if kind in ("embedding", "lookup_table", "lookup_table_v2"):
        return noise
    if kind in SUMS or (kind == "layer_norm" and position == 2) or ".b_" in name:
        return 0.1 * noise
    if kind == "prelu":
        return 0.25 + 0.05 * noise
    return np.asarray(1 + 0.1 * noise.clip(-3, 3))


def initial_weights(program: Program, rng: Rng) -> Arrays:
    readers = [op for op in program.ops if op.kind not in ("while", "conditional_block")]
    uses = {x: (op.kind, i) for op in reversed(readers) for i, x in op.weights.items()}
    weights = {}
    for name, tensor in sorted(program.weights.items()):
        guess = first_guess(name, list(tensor.shape), uses.get(name, ("", 0)), rng)
        weights[name] = np.asarray(guess, dtype_of(tensor))
    return weights


def calibrate(program: Program, weights: Arrays, inputs: dict[str, Any]) -> None:
    probes = program.instrument()
    if not probes:
        return
    scope = static.Scope()
    for name, value in weights.items():
        scope.var(name).get_tensor().set(value, paddle.CPUPlace())
    with static.scope_guard(scope):
        executor = static.Executor(paddle.CPUPlace())
        measured = executor.run(program.program, inputs, list(probes.values()), return_numpy=False)
    for name, value in zip(probes, map(np.array, measured), strict=True):
        is_statistic = value.ndim == 1
        weights[name] = (value if is_statistic else weights[name] / value).astype(value.dtype)
