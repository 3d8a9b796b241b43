"""Writing at listed positions, repeating and unfolding."""

import numpy as np
import paddle
import paddle.nn.functional as F

from .draw import Draw, Value


def put_along_axis(d: Draw) -> list[Value]:
    reduction = d.pick("assign", "add", "mul", "mean", "amax", "amin")
    shape, dtype = d.shape(), "float32" if reduction == "mean" else d.pick("float32", "float32", "int64")
    x = d.any_numbers(shape, dtype)
    axis = d.axis(x)
    size, shape[axis] = shape[axis], d.size()
    index, values = d.integers(shape, 0, size - 1), d.any_numbers(shape, dtype)
    return [paddle.put_along_axis(x, index, values, axis, reduction, d.flag(), broadcast=False)]


def index_put(d: Draw) -> list[Value]:
    shape, dtype, points = d.shape(2, 4), d.pick("float32", "int64"), d.shape(1, 2)
    x, depth = d.any_numbers(shape, dtype), d.size(1, len(shape))
    indices = tuple(
        d.integers([d.pick(n, n, 1) if i else n for n in points], -size, size - 1)
        for i, size in enumerate(shape[:depth])
    )
    mask = d.numbers.random(shape[:depth]) < 0.5
    mask.flat[0] = True
    return [
        paddle.index_put(x, indices, d.any_numbers(d.pick(points + shape[depth:], [1]), dtype), d.flag()),
        paddle.index_put(x, (d.given(mask),), d.any_numbers(shape[depth:] or [1], dtype), d.flag()),
    ]


def repeating(d: Draw) -> list[Value]:
    shape = d.shape()
    x = d.any_numbers(shape)
    axis, counts = d.size(0, len(shape) - 1), d.pick("int32", "int64")
    firsts = [d.size(0, axis) for _ in range(3)]
    return [
        paddle.repeat_interleave(x, d.size(1, 3), d.pick(None, d.axis(x) if d.is_pir else axis)),
        paddle.repeat_interleave(x, d.integers([shape[axis]], 1, 3, counts), axis),
        *paddle.broadcast_tensors([d.floats([d.pick(n, 1) for n in shape[first:]]) for first in firsts]),
    ]


def masking(d: Draw) -> list[Value]:
    shape = d.shape()
    mask = d.truths([d.pick(n, 1) for n in shape[d.size(0, len(shape) - 1) :]])
    return [
        paddle.masked_fill(d.floats(shape), mask, d.pick(2.5, -np.inf)),
        paddle.masked_fill(d.integers(shape), mask, 7),
        paddle.bitwise_xor(d.truths(shape), mask),
        paddle.bitwise_xor(d.integers(shape), d.integers(shape)),
    ]


def reversing(d: Draw) -> list[Value]:
    x = d.floats(d.shape())
    axes = d.pick(d.axes(x), [-1])
    return [paddle._C_ops.reverse(x, axes)] if d.is_pir else d.op("reverse", {"X": x}, axis=axes)


def unfolding(d: Draw) -> list[Value]:
    x, paddings = d.floats([*d.pair(1, 3), *d.pair(6, 9)]), d.pair(0, 2) + d.pair(0, 2)
    return [F.unfold(x, d.pair(1, 3), d.pair(1, 3), paddings, d.pair(1, 2))]
