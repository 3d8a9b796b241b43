"""Reshaping, joining, slicing and indexing."""

import math
from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F

from .draw import Draw, Value


def reshaping(d: Draw) -> list[Value]:
    x = d.any_numbers(shape := d.shape(2))
    first, order = d.size(0, len(shape) - 1), d.random.sample(range(len(shape)), len(shape))
    return [
        paddle.reshape(x, d.computed(d.pick([0, -1], [-1, 1, shape[-1]], [math.prod(shape)]))),
        paddle.transpose(x, d.pick(order)),
        paddle.squeeze(x, d.pick(d.axes(x), d.axis(x), None)),
        paddle.unsqueeze(x, d.pick([0], [-1], [1, 3], [2, 0])),
        paddle.flatten(x, first, d.pick(-1, first)),
        paddle.assign(x),
    ]


def repeating(d: Draw) -> list[Value]:
    shape = d.shape(1, 3)
    x = d.any_numbers([d.pick(n, 1) for n in shape])
    return [
        paddle.expand(x, d.computed([*d.shape(0, 1), *(d.pick(n, -1) for n in shape)])),
        paddle.expand_as(x, d.any_numbers([2, *shape], "float32").astype(x.dtype)),
        paddle.tile(x, d.computed([d.size(1, 3) for _ in range(d.size(1, 4))])),
    ]


def legacy_first_versions(d: Draw) -> list[Value]:
    x = d.floats(shape := [d.size(), 1, d.size()])
    return [
        *d.op("reshape", {"X": x}, shape=[0, -1]),
        *d.op("transpose", {"X": x}, axis=[2, 0, 1]),
        *d.op("flatten2", {"X": x}, "Out [XShape]", axis=d.size(0, 3)),
        *d.op("expand", {"X": x}, expand_times=[d.size(1, 3) for _ in shape]),
        *d.op("share_data", {"X": x}),
        *d.op("fill_constant_batch_size_like", {"Input": x}, shape=[2, -1], value=1.5, output_dim_idx=1),
        *d.op("shuffle_channel", {"X": d.floats([d.size(), 6, 2, 3])}, group=d.pick(2, 3)),
    ]


def joining(d: Draw) -> list[Value]:
    x = d.floats(shape := d.shape())
    axis = d.axis(x)
    others = [d.floats([d.size() if i == axis % len(shape) else n for i, n in enumerate(shape)]) for _ in range(2)]
    joined = paddle.concat([x, *others], axis)
    return [
        joined,
        *paddle.split(joined, [1, -1, 1], axis),
        *paddle.split(paddle.concat([x, x + 1], axis), 2, axis),
        paddle.stack([x, x * 2], d.size(-len(shape) - 1, len(shape))),
        *paddle.unstack(x, axis),
        *paddle.unbind(x, axis),
    ]


def slicing(d: Draw) -> list[Value]:
    x = d.any_numbers([d.size(4, 7) for _ in range(d.size(1, 4))])
    axes = d.axes(x)
    starts, ends = [d.pick(0, 1, -4, -99) for _ in axes], [d.pick(4, -1, 99, 2**31 - 1) for _ in axes]
    index = tuple(
        d.pick(0, -1, slice(None), slice(1, None, 2), slice(None, None, -1), slice(3, 0, -2)) for _ in x.shape
    )
    return [
        paddle.slice(x, axes, d.computed(starts), d.computed(ends)),
        paddle.strided_slice(x, axes, starts, ends, [d.size(1, 3) for _ in axes]),
        x[index],
        x[d.integers([], -2, 2)],
    ]


def setting_slices(d: Draw) -> list[Value]:
    shape = [d.size(4, 6) for _ in range(d.size(1, 3))]
    index: list[Any] = [d.pick(0, -1, slice(None), slice(1, None, 2), slice(3, 0, -2)) for _ in shape]
    if d.flag():
        index.insert(d.size(0, len(index)), None)
    taken = list(np.empty(shape)[tuple(index)].shape)
    value = d.floats([d.pick(n, 1) for n in taken][d.size(0, len(taken)) :])
    return [paddle.static.setitem(d.floats(shape) * 1.5, tuple(index), x) for x in (2.5, value)]


def gathering(d: Draw) -> list[Value]:
    x = d.any_numbers(shape := d.shape(2))
    axis, depth = d.size(0, len(shape) - 1), d.size(1, len(shape))
    positions = d.integers([d.size()], 0, shape[axis] - 1, d.pick("int32", "int64"))
    points = np.stack([d.numbers.integers(0, n, (2, 3)) for n in shape[:depth]], -1)
    along = d.integers([3 if i == axis else n for i, n in enumerate(shape)], 0, shape[axis] - 1)
    return [
        paddle.gather(x, positions, axis),
        paddle.gather(x, d.integers([], 0, shape[axis] - 1), axis),
        paddle.index_select(x, positions, axis),
        paddle.gather_nd(x, d.given(points)),
        paddle.scatter_nd_add(d.floats(shape), d.given(points), d.floats([2, 3, *shape[depth:]])),
        paddle.take_along_axis(x, along, axis),
        paddle.index_sample(d.floats([3, 6]), d.integers([3, d.size()], 0, 5)),
        paddle.masked_select(x, d.truths(shape)),
        paddle.scatter(d.floats([5, 2]), d.integers([4], 0, 4), d.floats([4, 2]), d.flag()),
    ]


def padding(d: Draw) -> list[Value]:
    x, mode = (
        d.floats([d.size(3, 5) for _ in range(d.size(3, 5))]),
        d.pick("constant", "reflect", "replicate", "circular"),
    )
    layout = d.pick(*(("NCL", "NLC"), ("NCHW", "NHWC"), ("NCDHW", "NDHWC"))[len(x.shape) - 3])
    return [
        F.pad(x, [d.size(0, 2) for _ in range(2 * len(x.shape) - 4)], mode, 1.5, layout),
        F.pad(x, [d.size(0, 2) for _ in range(2 * len(x.shape))], value=-2.0),
    ]


def rearranging(d: Draw) -> list[Value]:
    x, factor = d.any_numbers(d.shape(2)), d.size(1, 3)
    axes = d.axes(x)
    return [
        paddle.roll(x, [d.size(-7, 7) for _ in axes], axes),
        paddle.roll(x, d.size(-7, 7)),
        paddle.flip(x, axes),
        paddle.tril(x, d.size(-2, 2)),
        paddle.triu(x, d.size(-2, 2)),
        F.pixel_shuffle(d.floats([2, 2 * factor**2, 3, factor**2]), factor, d.pick("NCHW", "NHWC")),
    ]


def arrays(d: Draw) -> list[Value]:
    array, shape, count = paddle.tensor.create_array("float32"), d.shape(1, 3), d.size(1, 4)
    for i in range(count):
        paddle.tensor.array_write(d.floats(shape), paddle.full([1], i, "int64"), array)
    joined, _ = paddle.tensor.manipulation.tensor_array_to_tensor(array, d.size(0, len(shape) - 1), d.flag())
    return [joined, paddle.tensor.array_length(array), paddle.tensor.array_read(array, d.integers([1], 0, count - 1))]
