"""Arithmetic, activations, logic and reductions."""

import paddle
import paddle.nn.functional as F

from .draw import Draw, Value


def _broadcasting(d: Draw) -> list[list[int]]:
    shape = d.shape()
    shapes = [[d.pick(n, n, 1) for n in shape], [d.pick(n, n, 1) for n in shape][d.size(0, len(shape)) :]]
    return shapes[:: d.pick(1, -1)]


def activations(d: Draw) -> list[Value]:
    x = d.floats([*d.shape(0, 3), 11], -9, 9)
    plain = (
        F.relu,
        F.relu6,
        F.silu,
        F.swish,
        F.mish,
        F.hardswish,
        F.sigmoid,
        F.log_sigmoid,
        F.tanh,
        F.softsign,
        F.selu,
    )
    return [
        *(function(x) for function in plain),
        F.leaky_relu(x, d.pick(0.01, 0.2)),
        F.elu(x, d.pick(1.0, 0.3)),
        F.celu(x, d.pick(1.0, 0.3)),
        F.gelu(x + 8, d.flag()),
        F.gelu(x / 4, d.flag()),
        F.hardsigmoid(x, d.pick(0.2, 1 / 6), d.pick(0.5, 0.3)),
        F.hardtanh(x, -1.5, d.pick(1.0, 4.0)),
        F.hardshrink(x, d.pick(0.5, 2.0)),
        F.softshrink(x, d.pick(0.5, 2.0)),
        F.tanhshrink(x),
        F.thresholded_relu(x, d.pick(1.0, 0.2)),
        F.softplus(x, d.pick(1, 2), d.pick(20, 3)),
    ]


def functions(d: Draw) -> list[Value]:
    x, positive = d.floats(d.shape()), d.floats(d.shape(), 0.1, 9)
    names = ("exp", "erf", "sin", "cos", "atan", "floor", "ceil", "round", "sign", "square", "abs", "reciprocal")
    return [
        *(getattr(paddle, name)(x) for name in names),
        *(getattr(paddle, name)(positive) for name in ("log", "log1p", "log2", "log10", "sqrt", "rsqrt")),
        paddle.round(paddle.floor(x) + 0.5),
        paddle.pow(positive, d.pick(2, 0.5, -1.5)),
        *(test(paddle.log(paddle.round(x))) for test in (paddle.isnan, paddle.isinf, paddle.isfinite)),
    ]


def prelu(d: Draw) -> list[Value]:
    shape, layout = [d.size() for _ in range(4)], d.pick("NCHW", "NHWC")
    return [F.prelu(d.floats(shape), d.floats([d.pick(1, shape[layout.index("C")])]), layout)]


def arithmetic(d: Draw) -> list[Value]:
    dtype = d.pick("float32", "float32", "int32", "int64")
    x, y = (d.any_numbers(shape, dtype) for shape in _broadcasting(d))
    divisor = paddle.where(y == 0, paddle.ones_like(y), y)
    functions = (paddle.add, paddle.subtract, paddle.multiply, paddle.maximum, paddle.minimum)
    return [*(function(x, y) for function in functions), paddle.remainder(x, divisor), paddle.divide(x, divisor)]


def powers_and_quotients(d: Draw) -> list[Value]:
    x, y = _broadcasting(d)
    return [
        paddle.pow(d.floats(x, 0.5, 2), d.floats(y)),
        paddle.pow(d.integers(x), d.integers(y, 0, 4)),
        paddle.floor_divide(d.integers(x, -40, 40), d.integers(y, 1, 7) * d.pick(1, -1)),
    ]


def large_broadcasts(d: Draw) -> list[Value]:
    """Large enough for several threads."""
    shape = [d.size(1, 3), d.size(17, 21), d.size(30, 33), d.size(30, 33)]
    return [d.floats(shape) - d.floats([d.pick(n, 1) for n in shape])]


def legacy_broadcast_axis(d: Draw) -> list[Value]:
    shape = [d.size(2, 5) for _ in range(4)]
    axis = d.size(0, 3)
    x, y = d.floats(shape), d.floats(shape[axis : axis + d.size(1, 2)])
    return d.op(d.pick("elementwise_add", "elementwise_mul", "elementwise_sub"), {"X": x, "Y": y}, axis=axis)


def scaling(d: Draw) -> list[Value]:
    x = d.any_numbers(d.shape(0))
    return [
        paddle.scale(x, d.pick(2.0, -3.0, 0.5, 1.5), d.pick(0.0, 1.0, 2.5), d.flag()),
        paddle.clip(x, d.pick(-1, 0), d.pick(1, 2)),
        paddle.abs(x),
        paddle.increment(d.any_numbers([1]), d.pick(1, 3)),
        paddle.add_n([x, x * 2, x]),
        paddle.cast(x, d.pick("bool", "int32", "int64", "float32", "float64")),
    ]


def comparisons(d: Draw) -> list[Value]:
    dtype = d.pick("float32", "int32", "int64")
    x, y = (d.any_numbers(shape, dtype) for shape in _broadcasting(d))
    names = ("equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal")
    return [*(getattr(paddle, name)(x, y) for name in names), paddle.where(x > y, x, y), paddle.nonzero(x > y)]


def logic(d: Draw) -> list[Value]:
    shapes = _broadcasting(d)
    (x, y), (i, j) = map(d.truths, shapes), map(d.integers, shapes)
    names = ("logical_and", "logical_or", "logical_xor", "bitwise_and", "bitwise_or")
    bits = [paddle.bitwise_and(i, j), paddle.bitwise_or(i, j), paddle.bitwise_not(i), paddle.bitwise_not(x)]
    return [*(getattr(paddle, name)(x, y) for name in names), paddle.logical_not(x), *bits]


def reductions(d: Draw) -> list[Value]:
    shape = d.shape()
    x, numbers, truths = d.floats(shape, 0.5, 1.5), d.any_numbers(shape), d.truths(shape)
    how = {"axis": d.pick(d.axes(x), d.axis(x), None), "keepdim": d.flag()}
    return [
        *(function(x, **how) for function in (paddle.sum, paddle.mean, paddle.prod)),
        *(function(numbers, **how) for function in (paddle.max, paddle.min, paddle.amax, paddle.amin)),
        *(function(truths, **how) for function in (paddle.all, paddle.any, paddle.sum)),
        paddle.sum(d.integers(shape, dtype="int32"), **how),
        paddle.linalg.norm(x, d.pick(1, 2, 3), d.axis(x), d.flag()),
        paddle.cumsum(numbers, d.pick(d.axis(x), None)),
    ]


def ranking(d: Draw) -> list[Value]:
    x = d.floats(d.shape())
    axis = d.axis(x)
    how = {"axis": d.pick(axis, None), "keepdim": d.flag(), "dtype": d.pick("int32", "int64")}
    return [
        paddle.argmax(x, **how),
        paddle.argmin(d.integers(x.shape, 0, 2), **how),
        paddle.argsort(x, axis, d.flag()),
        *paddle.topk(x, d.size(1, x.shape[axis]), axis, d.flag()),
    ]


def legacy_first_versions(d: Draw) -> list[Value]:
    x = d.floats(d.shape(2), 1, 2)
    return [
        *d.op("mean", {"X": x}),
        *d.op("cumsum", {"X": x}, axis=d.axis(x), reverse=d.flag(), exclusive=d.flag()),
        *d.op("top_k", {"X": x}, "Out [Indices]", k=d.size(1, x.shape[-1])),
        *d.op("norm", {"X": x}, "Out [Norm]", axis=d.axis(x), epsilon=1e-3),
        *d.op("fill_zeros_like", {"X": x}),
    ]


def making(d: Draw) -> list[Value]:
    dtype, x = d.pick("float32", "int32", "int64", "bool"), d.floats(d.shape())
    return [
        paddle.full(d.computed(d.shape()), d.pick(0, 1, 7), dtype),
        paddle.full_like(x, d.pick(0, 1), dtype),
        paddle.full([2], d.pick(float("inf"), -0.25)),
        paddle.assign(d.numbers.integers(-5, 5, d.shape()).astype(dtype)),
        paddle.arange(d.integers([1], -4, 0), d.size(1, 9), d.size(1, 3)),
        paddle.arange(2.0, -1.0, -d.pick(0.4, 1.0), "float32"),
        paddle.linspace(d.pick(-1.0, 0.0), d.pick(1.0, -7.0), d.size(1, 9)),
        paddle.eye(d.size(), d.pick(None, 3)),
        F.one_hot(d.integers(d.shape(1, 2), 0, 4), d.size(5, 7)),
        *paddle.meshgrid(*(d.floats([d.size()]) for _ in range(d.size(2, 3)))),
        paddle.shape(x),
        paddle.numel(x),
    ]


def legacy_quantisation(d: Draw) -> list[Value]:
    x, scale, how = d.floats(d.shape(2)), d.floats([1], 1, 2), {"bit_length": d.pick(4, 8), "round_type": d.pick(0, 1)}
    stored, axis = {"X": x, "InScale": scale}, d.pick(0, 1)
    scales = d.floats([x.shape[axis]], 1, 2)
    linear = {"X": x, "Scale": scales, "ZeroPoint": paddle.zeros([x.shape[axis]])}
    return [
        *d.op("fake_quantize_moving_average_abs_max", stored, "Out [OutScale]", is_test=True, **how),
        *d.op("fake_quantize_dequantize_moving_average_abs_max", stored, "Out [OutScale]", is_test=True, **how),
        *d.op("fake_quantize_range_abs_max", stored, "Out [OutScale]", is_test=True, **how),
        *d.op("fake_quantize_dequantize_abs_max", {"X": x}, "Out OutScale", **how),
        *d.op("fake_channel_wise_quantize_dequantize_abs_max", {"X": x}, "Out OutScale", quant_axis=axis, **how),
        *d.op("fake_dequantize_max_abs", {"X": x, "Scale": scale}, max_range=127.0),
        *d.op("fake_channel_wise_dequantize_max_abs", {"X": x, "Scales": [scales]}, quant_bits=[8], quant_axis=axis),
        *d.op("moving_average_abs_max_scale", {"X": x}, "Out [OutScale]", is_test=True),
        *d.op("quantize_linear", linear, "Y", quant_axis=axis, is_test=True, **how),
        *d.op("quantize_linear", linear | {"Scale": scale}, "Y", quant_axis=-1, is_test=True, **how),
        *d.op("dequantize_linear", linear, "Y", quant_axis=axis, **how),
    ]
