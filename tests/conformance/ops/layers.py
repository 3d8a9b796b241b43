"""Convolutions, products, pooling, resizing and normalisations."""

from typing import Any

import paddle
import paddle.nn.functional as F

from .draw import Draw, Value


def _image(d: Draw, channels: int, layout: str = "NCHW") -> Value:
    sizes = {"N": d.size(1, 2), "C": channels, "H": d.size(7, 12), "W": d.size(7, 12)}
    return d.floats([sizes[axis] for axis in layout])


def _padding(d: Draw, most: int) -> Any:
    return d.pick(0, d.pair(0, most), d.pair(0, most) + d.pair(0, most), "SAME", "VALID")


def convolution(d: Draw) -> list[Value]:
    layout, groups, each = d.pick("NCHW", "NCHW", "NHWC"), d.pick(1, 1, 2, 5, 17), d.pick(1, 1, 3)
    x, weight = _image(d, groups * each, layout), d.floats([groups * d.pick(1, 2, 19), each, *d.pair(1, 3)])
    return [F.conv2d(x, weight, None, d.pair(1, 3), _padding(d, 4), d.pair(1, 2), groups, layout)]


def transposed_convolution(d: Draw) -> list[Value]:
    layout, groups, each, stride = d.pick("NCHW", "NCHW", "NHWC"), d.pick(1, 1, 2, 5), d.pick(1, 3), d.pair(1, 3)
    x, weight = _image(d, groups * each, layout), d.floats([groups * each, d.pick(1, 4), *d.pair(1, 4)])
    extra = [d.size(0, n - 1) for n in stride]
    return [
        F.conv2d_transpose(
            x, weight, None, stride, _padding(d, 2), extra, dilation=d.pair(1, 2), groups=groups, data_format=layout
        )
    ]


def deformable_convolution(d: Draw) -> list[Value]:
    groups, parts, kernel, stride, padding = d.pick(1, 2), d.pick(1, 2), d.pair(1, 3), d.pair(1, 2), d.pair(0, 1)
    x, taps = _image(d, 4), parts * kernel[0] * kernel[1]
    cells = [(n + 2 * p - k) // s + 1 for n, p, k, s in zip(x.shape[2:], padding, kernel, stride, strict=True)]
    mask = d.floats([x.shape[0], taps, *cells], 0, 1) if d.flag() else None
    offsets, weight = d.floats([x.shape[0], 2 * taps, *cells]), d.floats([6, 4 // groups, *kernel])
    return [paddle.vision.ops.deform_conv2d(x, offsets, weight, None, stride, padding, 1, parts, groups, mask)]


def pooling(d: Draw) -> list[Value]:
    layout = d.pick("NCHW", "NCHW", "NHWC")
    x, kernel, ceils = _image(d, d.pick(1, 3, 20), layout), d.pair(3, 4), d.flag()
    how = {
        "stride": d.pair(1, 2),
        "padding": d.pick(0, d.pair(0, 1), "SAME"),
        "ceil_mode": ceils,
        "data_format": layout,
    }
    return [
        F.max_pool2d(x, kernel, **how),
        F.avg_pool2d(x, kernel, exclusive=d.flag(), **how),
        F.adaptive_avg_pool2d(x, d.pair(1, 5), layout),
        F.adaptive_avg_pool2d(x, 1, layout),
    ]


def pooling_with_index(d: Draw) -> list[Value]:
    x = _image(d, d.size())
    windows = F.max_pool2d(x, d.pair(2, 4), d.pair(1, 3), d.pair(0, 1), return_mask=True)
    return [*windows, *F.adaptive_max_pool2d(x, d.pair(1, 5), return_mask=True)]


def legacy_pooling(d: Draw) -> list[Value]:
    how = {
        "pooling_type": d.pick("max", "avg"),
        "global_pooling": d.flag(),
        "exclusive": d.flag(),
        "ceil_mode": d.flag(),
    }
    return d.op(
        "pool2d",
        {"X": _image(d, 3)},
        ksize=[3, 3],
        strides=d.pair(1, 3),
        paddings=[d.size(0, 1) for _ in range(4)],
        **how,
    )


def resizing(d: Draw) -> list[Value]:
    layout, outputs = d.pick("NCHW", "NCHW", "NHWC"), []
    for mode in ("nearest", "bilinear", "bicubic"):
        how: dict[str, Any] = {
            "mode": mode,
            "align_corners": mode != "nearest" and d.flag(),
            "align_mode": d.pick(0, 1),
            "data_format": layout,
        }
        x = _image(d, d.size(), layout)
        outputs.append(F.interpolate(x, size=d.computed([d.pick(1, 5, 14, 17), d.size(2, 20)]), **how))
        outputs.append(F.interpolate(x, scale_factor=d.pick(2, 0.5, 1.7, [3.0, 0.8]), **how))
    return outputs


def legacy_first_resizing(d: Draw) -> list[Value]:
    method, x = d.pick("nearest", "bilinear"), _image(d, 3)
    how = {"interp_method": method, "align_corners": d.flag(), "align_mode": d.pick(0, 1)}
    return [
        *d.op(f"{method}_interp", {"X": x}, out_h=d.size(1, 20), out_w=d.size(1, 20), **how),
        *d.op(f"{method}_interp", {"X": x}, scale=d.pick(2.0, 0.5, 1.7), **how),
        *d.op(f"{method}_interp_v2", {"X": x, "OutSize": d.integers([2], 2, 20, "int32")}, **how),
    ]


def grid_sampling(d: Draw) -> list[Value]:
    x = _image(d, d.size())
    grid = d.floats([x.shape[0], *d.pair(1, 6), 2], -1.6, 1.6)
    return [F.grid_sample(x, grid, d.pick("bilinear", "nearest"), d.pick("zeros", "border", "reflection"), d.flag())]


def products(d: Draw) -> list[Value]:
    (rows, columns), depth, batch, turns = d.pair(1, 5), d.pick(1, 4, 37), d.shape(0, 2), (d.flag(), d.flag())
    x = d.floats([d.pick(n, 1) for n in batch] + [rows, depth][:: -1 if turns[0] else 1], 0, 2)
    y = d.floats(
        [d.pick(n, 1) for n in batch][d.size(0, len(batch)) :] + [depth, columns][:: -1 if turns[1] else 1], 0, 2
    )
    vector = d.floats([depth], 0, 2)
    return [
        paddle.matmul(x, y, *turns),
        paddle.matmul(x, vector, turns[0]),
        paddle.matmul(vector, y, transpose_y=turns[1]),
        paddle.matmul(vector, vector),
        paddle.bmm(d.floats([2, rows, depth]), d.floats([2, depth, columns])),
    ]


def legacy_products(d: Draw) -> list[Value]:
    x, weight = d.floats([2, d.size(), 3, 4]), d.floats([12, 5])
    dense = {"Input": x, "W": weight, "Bias": d.floats([5])}
    return [
        *d.op("matmul", {"X": x, "Y": d.floats([6, 4])}, transpose_Y=True, alpha=d.pick(1.0, 0.125)),
        *d.op("mul", {"X": x, "Y": weight}, x_num_col_dims=2),
        *d.op("fc", dense, in_num_col_dims=2, activation_type=d.pick("", "relu")),
        *d.op("lookup_table", {"Ids": d.integers([d.size(), 1], 0, 11), "W": weight}, padding_idx=d.pick(-1, 3)),
    ]


def embedding(d: Draw) -> list[Value]:
    return [F.embedding(d.integers(d.shape(1, 3), 0, 5), d.floats([6, d.size()]), d.pick(None, 0, -1))]


def normalisations(d: Draw) -> list[Value]:
    layout, channels, epsilon = d.pick("NCHW", "NHWC"), d.pick(2, 6, 20), d.pick(1e-5, 1e-3)
    x, plain, rows = _image(d, channels, layout), _image(d, channels), d.floats([*d.shape(1, 2), 3, 8])
    mean, variance, scale, bias = (
        d.floats([channels]),
        d.floats([channels], 0.5, 2),
        d.floats([channels]),
        d.floats([channels]),
    )
    statistics, shape = (mean, variance, scale, bias), rows.shape[-d.size(1, 2) :]
    affine = [d.floats([8 * (3 if len(shape) == 2 else 1)]) if d.flag() else None for _ in range(2)]
    return [
        F.batch_norm(x, *statistics, epsilon=epsilon, data_format=layout),
        F.batch_norm(d.floats([3, channels]), *statistics, epsilon=epsilon),
        F.layer_norm(rows, list(shape), *affine, epsilon),
        F.instance_norm(plain, weight=scale, bias=bias, eps=epsilon),
        F.dropout(rows, 0.3, training=False, mode=d.pick("upscale_in_train", "downscale_in_infer")),
    ]


def group_normalisation(d: Draw) -> list[Value]:
    layout, groups = d.pick("NCHW", "NHWC"), d.pick(1, 2, 3)
    x, scale, bias = _image(d, 6, layout), d.floats([6]), d.floats([6])
    if d.is_pir:
        return [F.group_norm(x, groups, 1e-3, scale, bias, layout)]
    operands = {"X": x, "Scale": scale, "Bias": bias}
    return [
        *d.op("group_norm", operands, "Y [Mean] [Variance]", groups=groups, epsilon=1e-3, data_layout=layout),
        *d.op("affine_channel", operands, data_layout=layout),
    ]


def softmax(d: Draw) -> list[Value]:
    x, logits = d.floats([n + 1 for n in d.shape()], -20, 20), d.floats([d.size(), 6])
    losses = F.cross_entropy(
        logits, d.integers([logits.shape[0], 1], 0, 5), ignore_index=d.pick(-100, 2), reduction="none"
    )
    return [F.softmax(x, d.axis(x)), F.log_softmax(x / 10, d.axis(x)), losses]
