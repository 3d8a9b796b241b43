"""Uses that deployment tools are known to stumble on, each among neighbours that they take."""

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.static.nn import cond, while_loop

from ..ops.draw import Value
from .plain_draw import PlainDraw


def reported(d: PlainDraw) -> list[Value]:
    """Every draw has each of these, which the other cases meet only by chance."""
    x, rows = d.floats([1, 2, 7, 10]), d.floats([d.size(3, 4), 5])
    return [
        *(F.interpolate(x, size=[1, 4], mode=mode) for mode in ("nearest", "bilinear", "bicubic")),
        *(F.interpolate(x, scale_factor=factor) for factor in (0.3, 0.7, 0.5)),
        F.interpolate(x, scale_factor=1.5, mode="bilinear"),
        F.avg_pool2d(x, 2, 2, 0, ceil_mode=True, exclusive=False),
        F.avg_pool2d(x, 3, 2, 1, ceil_mode=True, exclusive=False),
        F.max_pool2d(x, 2, 2, 1, ceil_mode=True),
        F.max_pool2d(x, 3, 2, 0, ceil_mode=True),
        F.layer_norm(rows, [5], d.floats([5]), d.floats([5])),
        F.grid_sample(x, d.floats([1, 7, 10, 2], -1, 1)),
        paddle.linalg.norm(rows, float("inf"), 1),
        paddle.argmax(rows),
        *(F.softmax(x, axis) for axis in (1, -1)),
        F.log_softmax(rows, 0),
        F.hardtanh(rows),
        *(paddle.linspace(0, end, 4, "int32") for end in (9, 10)),
        paddle.crop(rows, [2, -1], [1, 1]),
        paddle.roll(rows, 7, 1),
        paddle.gather(rows, paddle.assign(np.array([0, 2], "int64"))),
        paddle.index_select(rows, paddle.assign(np.array([0, 2], "int64")), -1),
    ]


def resizes(d: PlainDraw) -> list[Value]:
    x, outputs = d.floats([1, 2, d.pick(6, 7, 10), d.pick(8, 10)]), []
    for mode in ("nearest", "bilinear"):
        how = {"mode": mode, "align_corners": mode != "nearest" and d.flag(), "align_mode": d.pick(0, 0, 1)}
        outputs += [
            F.interpolate(x, scale_factor=d.pick(0.3, 0.7, 0.9, 0.6), **how),
            F.interpolate(x, scale_factor=d.pick(0.5, 1.5, 2, 3, 0.25, 2.5, 1.3), **how),
            F.interpolate(x, size=[d.pick(1, 4), d.pick(1, 1, 5)], **how),
            F.interpolate(x, size=d.pair(2, 24), **how),
        ]
    return outputs


def convolutions(d: PlainDraw) -> list[Value]:
    x, groups, stride = d.floats([1, 4, *d.pair(7, 8)]), d.pick(1, 1, 4), d.size(1, 2)
    weight = d.floats([4, 4 // groups, *[d.size(2, 3)] * 2])
    return [
        F.conv2d(x, weight, None, stride, "SAME", d.size(1, 2), groups),
        F.conv2d(x, weight, None, stride, d.size(0, 2), d.size(1, 2), groups),
        F.conv2d_transpose(x, weight, None, stride, d.pick("SAME", "VALID"), groups=groups),
        F.conv2d_transpose(x, weight, None, 2, d.size(0, 1), d.size(0, 1), groups=groups),
        F.conv2d_transpose(x, weight, None, stride, d.size(0, 1), dilation=d.size(1, 2), groups=groups),
        F.relu6(F.conv2d(x, weight, groups=groups)),
        F.leaky_relu(F.conv2d(x, weight, groups=groups), d.pick(0.1, 1.5)),
        F.hardswish(F.conv2d(x, weight, groups=groups)),
    ]


def poolings(d: PlainDraw) -> list[Value]:
    x, kernel = d.floats([1, 2, *d.pair(5, 8)]), d.size(2, 3)
    stride, padding = d.size(1, 3), d.pick(0, 1, 1, [0, 1, 0, 1], [1, 0, 1, 0], "SAME")
    return [
        *(F.max_pool2d(x, kernel, stride, padding, ceil_mode=ceils) for ceils in (False, True)),
        *(F.avg_pool2d(x, kernel, stride, padding, ceils, exact) for ceils in (False, True) for exact in (False, True)),
    ]


def indices(d: PlainDraw) -> list[Value]:
    x, last = d.floats([d.size(4, 7), 5]), d.pick(-1, -2, 1)
    row = last if d.is_pir else 1  # Paddle 2 refuses a negative one.
    return [
        x[:: -d.size(1, 3)],
        x[:, :: -d.size(1, 3)],
        x[d.pick(3, -1, -2) : d.pick(0, 1, -4, None) : -d.size(1, 3)],
        x[d.pick(None, 1, -3) : d.pick(None, -1, 4) : d.size(2, 3)],
        x[d.pick(-1, -2, 1)],
        paddle.crop(x, [2, d.pick(-1, 3)], [1, d.size(0, 1)]),
        paddle.roll(x, d.size(-12, 12), d.axis(x)),
        paddle.gather(x, d.integers([2], 0, 3), d.pick(0, 1)),
        paddle.index_select(x, paddle.assign(np.array([0, row], "int64")), d.axis(x)),
        paddle.gather_nd(x, paddle.assign(np.array([[0], [row]], "int64"))),
        x[d.given(np.array(1))],
        paddle.flip(x, d.axis(x)),
    ]


def numbers(d: PlainDraw) -> list[Value]:
    x, whole = d.floats([3, 4]), d.integers([6], dtype=d.pick("int32", "int64"))
    least, most = paddle.full([1], -1.0), d.floats([1], 0.5, 1)
    return [
        paddle.argmax(x, d.pick(None, 0, -1), d.flag()),
        paddle.argmin(x, d.pick(None, 0, -1), d.flag()),
        paddle.linalg.norm(x, d.pick(float("inf"), float("-inf"), 0, 2), d.axis(x)),
        F.leaky_relu(x, d.pick(1.5, 0.3, -0.5)),
        paddle.linspace(0, d.pick(10, 9), 4, d.pick("int32", "int64", "float32")),
        paddle.clip(x, d.pick(least, -1.0), d.pick(most, most, 1.0)),
        paddle.floor_divide(whole, paddle.full([1], d.pick(2, -3), whole.dtype)),
        paddle.divide(whole, paddle.full([1], d.pick(2, -3), whole.dtype)),
        paddle.shape(d.open_batch([5, 2]))[:1] // 2,
        paddle.scale(whole, d.pick(0.5, 2.0, 2.5), d.pick(0.0, 1.0)),
    ]


def constants(d: PlainDraw) -> list[Value]:
    x = d.floats([2, 3])
    mask = d.weight(d.numbers.random(d.pick([2, 3], [3], [1])) < 0.5)
    number = paddle.full([], d.pick(2.5, -1.0))
    return [
        x * number,
        number - x,
        x + paddle.exp(number),
        paddle.maximum(x, paddle.assign(np.array(0.5, "float32"))),
        x * d.weight(np.array(1.5, "float32")),
        x * mask.astype("float32"),
        paddle.where(paddle.logical_and(d.weight(d.numbers.random([2, 3]) < 0.5), x > 0), x, -x),
        paddle.concat([x, d.weight(np.zeros([0, 3], "float32"))]),
        paddle.reshape(x, [paddle.full([], 3, "int32"), 2]),
        paddle.gather(x, paddle.full([], 1, "int64")),
        paddle.stack([number, number]),
        paddle.unsqueeze(number, 0) * x,
        x - x.mean(),
        x / paddle.sum(x * x),
        x.max(),
    ]


def open_batches(d: PlainDraw) -> list[Value]:
    x, row = d.open_batch([2, 4, 6, 6]), d.floats([1, 4, 1, 6])
    batch = paddle.shape(x)[0]
    return [
        paddle.expand_as(row, x),
        paddle.expand(row, [batch, -1, 6, -1]),
        paddle.reshape(x, [batch, 2, -1]),
        x * batch.astype("float32"),
        F.pad(x, d.given(np.array([1, 0, 2, 1], "int32")), d.pick("constant", "reflect")),
        F.pad(x, [1, 0, 2, 1], d.pick("constant", "reflect", "replicate")),
        F.instance_norm(x),
        F.interpolate(x, scale_factor=d.pick(2, 0.5), mode=d.pick("nearest", "bilinear")),
        paddle.flatten(F.adaptive_avg_pool2d(x, d.pick(1, 2)), 1),
    ]


def sizes(d: PlainDraw) -> list[Value]:
    """Each use of a size makes a 0-d constant once the shapes are folded."""
    x = d.open_batch([d.size(2, 4), 3, 4, 6])
    size = paddle.shape(x)[0]
    number = size.astype("float32")
    return [
        x * (number * 0.5),
        x / paddle.sqrt(number),
        number - x,
        x > number * 0.1,
        x * (x.max() * number),
        x * number.unsqueeze(0),
        number * 2,
        paddle.clip(x, max=number * 0.1),
        paddle.stack([x.max(), number]),
        x.reshape([size, 3, 2, -1]).transpose([0, 2, 1, 3]),
        x[: size // 2],
        x[size - 1],
        paddle.full([size, 1, 1, 1], 2.0) + x,
        paddle.arange(size).astype("float32"),
        paddle.tile(x, [1, 1, 1, size // 2]),
        F.interpolate(x, size=[size * 2, size * 3]),
    ]


def square_yolo_box(d: PlainDraw) -> list[Value]:
    x, sizes = d.floats([1, 14, *[d.size(2, 4)] * 2]), d.integers([1, 2], 50, 99, "int32")
    how = {"clip_bbox": d.flag(), "scale_x_y": d.pick(1.0, 1.05)}
    return list(paddle.vision.ops.yolo_box(x, sizes, [10, 13, 16, 30], 2, 0.01, 32, **how))


def scalars(d: PlainDraw) -> list[Value]:
    """0-d tensors of each origin: a constant, a weight, an input, a reduction and a slice."""
    x = d.floats([2, 3])
    number = (
        lambda: paddle.full([], 0.5),
        lambda: d.weight(np.array(0.5, "float32")),
        lambda: d.floats([]),
        x.max,
        lambda: x[1, 2],
    )[d.index % 5]()
    return [
        number * 2,
        number * number + x,
        x - number,
        x > number,
        number < x,
        number == number * number,
        paddle.stack([number, number]),
        paddle.unsqueeze(number, 0),
        paddle.reshape(number, [1, 1]),
        paddle.expand(number, [2, 3]),
        paddle.clip(x, max=number),
        paddle.full([2], number),
        paddle.full_like(number, 3) * x,
        paddle.reshape(x, [(number * 0 + 3).astype("int32"), 2]),
        paddle.slice(x, [1], [(number * 0 + 1).astype("int32")], [3]),
        paddle.gather(x, (number * 0 + 1).astype("int64")),
    ]


def blocks(d: PlainDraw) -> list[Value]:
    x, shape = d.floats([2, 3]), d.pick([], [1])
    step = d.pick(F.relu6, F.swish, paddle.tanh, lambda h: h * paddle.full(shape, 0.5))
    turns = paddle.full(shape, 3, "int64")
    _, looped = while_loop(
        lambda i, _: i < turns, lambda i, h: [i + 1, step(h)], [paddle.full(shape, 0, "int64"), x + 1]
    )
    is_large = d.floats([1]) > paddle.full(shape, 0.0)
    factor = cond(is_large, lambda: paddle.full(shape, 2.0), lambda: paddle.full(shape, 3.0))
    return [looped, cond(is_large, lambda: step(x), lambda: x * 3), factor * x]


def casts(d: PlainDraw) -> list[Value]:
    dtypes = ("float32", "int32", "int64", "bool", "float64", "uint8")
    dtype = dtypes[d.index % 4]
    x = d.truths([2, 3]) if dtype == "bool" else d.integers([2, 3], 0, 3, dtype)
    return [x.astype(other) for other in dtypes if other != dtype]


def integers(d: PlainDraw) -> list[Value]:
    dtype = ("int32", "int64")[d.index % 2]
    x, y, axis = d.integers([3, 4], dtype=dtype), d.integers([3, 4], 1, 5, dtype), d.pick(0, 1, None)
    binary = (paddle.remainder, paddle.divide, paddle.floor_divide, paddle.maximum, paddle.minimum, paddle.subtract)
    return [
        *(function(x, y) for function in binary),
        *(function(x) for function in (paddle.abs, paddle.square)),
        *(function(x, axis) for function in (paddle.sum, paddle.max, paddle.min, paddle.prod, paddle.argmax)),
        paddle.clip(x, -2, 3),
        paddle.topk(x + y * 100, 2)[0],
        paddle.sort(x),
        paddle.transpose(x, [1, 0]),
        paddle.concat([x, y]),
        paddle.split(x, 2, 1)[1],
        paddle.stack([x, y]),
        paddle.remainder(d.floats([3, 4]), d.floats([3, 4], 1, 2)),
    ]


def broadcasts(d: PlainDraw) -> list[Value]:
    others = ([2, 3, 4], [1], [4], [3, 4], [3, 1], [1, 3, 1], [2, 1, 1], [2, 1, 4], [1, 1, 4], [1, 1, 1])
    x, y = d.floats([2, 3, 4]), d.floats(others[d.index % len(others)])
    p, q = d.truths(x.shape), d.truths(y.shape)
    compared = [x > y, y > x, y >= x, y < x, y <= x, y.floor() == x.floor(), y.floor() != x.floor()]
    return [*compared, paddle.logical_and(p, q), paddle.logical_or(q, p), x - y, y - x, paddle.maximum(y, x)]
