"""Convolutions, pooling and resizing of lines and volumes."""

from typing import Any

import paddle.nn.functional as F

from .draw import Draw, Value


def _volume(d: Draw, channels: int, layout: str) -> Value:
    return d.floats([{"N": d.size(1, 2), "C": channels}.get(axis) or d.size(5, 8) for axis in layout])


def _triple(d: Draw, least: int, most: int) -> list[int]:
    return [d.size(least, most) for _ in range(3)]


def convolution(d: Draw) -> list[Value]:
    layout, groups, each = d.pick("NCDHW", "NDHWC"), d.pick(1, 1, 2), d.pick(1, 3)
    x, stride = _volume(d, groups * each, layout), _triple(d, 1, 2)
    padding = d.pick(0, _triple(d, 0, 1), _triple(d, 0, 1) + _triple(d, 0, 1), "SAME", "VALID")
    weight = d.floats([groups * d.pick(1, 5), each, *_triple(d, 1, 3)])
    turned = d.floats([groups * each, d.pick(1, 2), *_triple(d, 1, 3)])
    return [
        F.conv3d(x, weight, None, stride, padding, _triple(d, 1, 2), groups, layout),
        F.conv3d_transpose(x, turned, None, stride, _triple(d, 0, 1), groups=groups, data_format=layout),
    ]


def pooling(d: Draw) -> list[Value]:
    layout = d.pick("NCDHW", "NDHWC")
    x, kernel = _volume(d, d.size(1, 3), layout), _triple(d, 3, 4)
    how = {
        "stride": _triple(d, 1, 2),
        "padding": d.pick(0, _triple(d, 0, 1), "SAME"),
        "ceil_mode": d.flag(),
        "data_format": layout,
    }
    return [
        F.max_pool3d(x, kernel, **how),
        F.avg_pool3d(x, kernel, exclusive=d.flag(), **how),
        F.adaptive_avg_pool3d(x, _triple(d, 1, 4), layout),
        F.adaptive_avg_pool3d(x, 1, layout),
    ]


def resizing(d: Draw) -> list[Value]:
    outputs = []
    for mode, layouts in (("linear", ("NCW", "NWC")), ("trilinear", ("NCDHW", "NDHWC")), ("nearest", ("NCDHW",))):
        layout = d.pick(*layouts)
        how: dict[str, Any] = {
            "mode": mode,
            "align_corners": mode != "nearest" and d.flag(),
            "align_mode": d.pick(0, 1),
            "data_format": layout,
        }
        x, sizes = _volume(d, d.size(1, 3), layout), [d.pick(1, 4, 7, 13) for _ in layout[2:]]
        outputs.append(F.interpolate(x, size=d.computed(sizes), **how))
        outputs.append(F.interpolate(x, scale_factor=d.pick(2, 0.5, 1.7), **how))
    return outputs
