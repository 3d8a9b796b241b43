"""The values and attributes at which Paddle 2 and Paddle 3 part ways."""

from math import inf, nan

import numpy as np
import paddle
import paddle.nn.functional as F

from .draw import Draw, Value

BARELY_APART = (0, 1e-9, -1e-9, 1e-15, 9.9e-16, 1e-30, 1e-3, 1e-3 + 2e-10, 1)
NOT_ALL_FINITE = (nan, inf, -inf, -2, -0.5, 0, 1, 3)


def tiny_differences(d: Draw) -> list[Value]:
    dtype = d.pick("float32", "float32", "float64")
    x, y = (d.among(shape, BARELY_APART, dtype) for shape in ([3, 8], [8]))
    return [x == y, x != y, x == 0, x != 1e-9, x == 1, x <= y, x > y, x.astype("bool"), paddle.sign(x)]


def thresholds(d: Draw) -> list[Value]:
    limit = d.pick(0.5, 1.0, 0.3, 0.0)
    near = np.nextafter(np.float32(limit), np.array([0, 9], np.float32))
    x = d.among([24], (limit, -limit, *near[near > 1e-30], 0, 2, -2, 3, -3, 6))
    return [
        F.hardshrink(x, limit),
        F.softshrink(x, limit),
        F.thresholded_relu(x, limit),
        F.hardtanh(x, -limit, limit + 1),
        F.softplus(x, d.pick(1, 2), limit),
        F.leaky_relu(x, d.pick(0.1, 2.0, -0.5)),
        paddle.round(x + 1),
    ]


def pir_nan_in_extremes(d: Draw) -> list[Value]:
    """What Paddle 2 makes of a NaN here depends on where in memory it lies."""
    x, y = (d.among(shape, NOT_ALL_FINITE) for shape in d.pick(([4, 3], [3]), ([3], [4, 3]), ([4, 3], [4, 3])))
    # Of infinities alone, oneDNN gives the largest finite float.
    z, axis = d.among([4, 3], (nan, -2, 0, 1, 3)), d.pick(0, -1, None)
    return [
        *(function(x, y) for function in (paddle.maximum, paddle.minimum)),
        *(function(z, axis) for function in (paddle.max, paddle.min)),
        *(function(x, axis) for function in (paddle.argmax, paddle.argmin)),
    ]


def nan_in_elements(d: Draw) -> list[Value]:
    x, y = (d.among([2, 9], NOT_ALL_FINITE) for _ in range(2))
    return [F.relu(x), x == y, x != y, x < y, x >= y, x + y, x.astype("bool"), paddle.sum(x, 0), paddle.abs(x)]


def pir_negative_positions(d: Draw) -> list[Value]:
    x = d.any_numbers(shape := d.shape(2))
    axis, depth = d.axis(x), d.size(1, len(shape))
    size = shape[axis]
    positions = d.integers([d.size()], -size, size - 1, d.pick("int32", "int64"))
    points = d.given(np.stack([d.numbers.integers(-n, n, (2, 3)) for n in shape[:depth]], -1))
    along = d.integers([3 if i == axis % len(shape) else n for i, n in enumerate(shape)], -size, size - 1)
    rows = d.given(np.array(d.random.sample(range(5), 3)) - d.numbers.choice([0, 5], 3))
    return [
        paddle.gather(x, positions, axis),
        paddle.gather(x, d.integers([], -size, -1), axis),
        paddle.gather(x, paddle.full([2], -1, "int64"), axis),
        paddle.index_select(x, positions, axis),
        paddle.gather_nd(x, points),
        paddle.scatter_nd_add(d.floats(shape), points, d.floats([2, 3, *shape[depth:]])),
        paddle.take_along_axis(x, along, axis),
        paddle.scatter(d.floats([5, 2]), rows, d.floats([3, 2]), d.flag()),
        x[positions] if axis == 0 else x[d.integers([2], -shape[0], -1)],
    ]


def pir_slices_past_the_ends(d: Draw) -> list[Value]:
    x = d.any_numbers([d.size(2, 5), 4])
    start, end = (d.pick(-9, -4, -2, -1, 0, 1, 3, 4, 9) for _ in range(2))
    return [
        x[:, start:end],
        x[:, start:end:2],
        x[:, start : end : d.pick(-1, -2)],
        x[:, :: d.pick(-1, -3)],
        x[:, start::-1],
        paddle.slice(x, [1], d.computed([start]), d.computed([end])),
        paddle.concat([x[:, start:end], x], 1),
        paddle.arange(d.integers([1], 0, 3), d.integers([1], 0, 3), d.pick(1, -1)),
    ]


def resizing_to_one_pixel(d: Draw) -> list[Value]:
    x = d.floats([1, 2, d.size(2, 7), d.size(2, 7)])
    how = {"size": d.pick([1, 1], [1, 5], [4, 1]), "align_mode": d.pick(0, 1)}
    return [
        F.interpolate(x, mode="nearest", **how),
        *(F.interpolate(x, mode=mode, align_corners=d.flag(), **how) for mode in ("bilinear", "bicubic")),
    ]


def pir_large_epsilons(d: Draw) -> list[Value]:
    layout, epsilon = d.pick("NCHW", "NHWC"), d.pick(1.1e-3, 0.1)
    x, scale, bias = d.floats([2, 3, 3, 3]), d.floats([3]), d.floats([3])
    return [
        F.batch_norm(x, d.floats([3]), d.floats([3], 0.5, 2), scale, bias, epsilon=epsilon, data_format=layout),
        F.instance_norm(x, weight=scale, bias=bias, eps=epsilon),
        F.group_norm(x, 3, epsilon, scale, bias, layout),
    ]
