"""The ops that Paddle Inference fuses for the CPU. It builds their PIR forms only in its passes."""

from typing import Any

from .draw import Draw, Value

# Each has oneDNN's name and its two parameters.
ACTIVATIONS = (
    ("", 0.0, 0.0),
    ("relu", 0.0, 0.0),
    ("relu6", 0.0, 6.0),
    ("clip", -1.0, 2.0),
    ("leaky_relu", 0.1, 0.0),
    ("hard_swish", 1 / 6, 0.5),
    ("hard_sigmoid", 0.2, 0.5),
    ("swish", 1.5, 0.0),
    *((name, 0.0, 0.0) for name in ("abs", "gelu", "gelu_erf", "gelu_tanh", "mish", "sigmoid", "tanh")),
)


def _activation(d: Draw) -> dict[str, Any]:
    return dict(zip(("fuse_activation", "fuse_alpha", "fuse_beta"), d.pick(*ACTIVATIONS), strict=True), use_mkldnn=True)


def _op(d: Draw, kind: str, inputs: dict[str, Any], outputs: str, **attributes: Any) -> list[Value]:
    """Paddle's builder drops or mistypes the attributes that only its passes set."""
    results = d.op(kind, inputs, outputs, **{name: x for name, x in attributes.items() if name != "use_mkldnn"})
    op = results[0].op
    for name, value in attributes.items():
        (op.desc._set_bool_attr if isinstance(value, bool) else op._set_attr)(name, value)
    return results


def legacy_convolution(d: Draw) -> list[Value]:
    groups, filters, sides = d.pick(1, 2), 2 * d.size(), d.pair(4, 6)
    operands = {"Input": d.floats([2, 4, *sides]), "Filter": d.floats([filters, 4 // groups, 3, 3], -1, 1)}
    operands |= {"Bias": d.floats([filters])} if d.flag() else {}
    if adds := d.flag():
        operands["ResidualData"] = d.floats([2, filters, *sides]) * 2
    how = {"paddings": [1, 1], "groups": groups, "fuse_residual_connection": adds, "is_test": True}
    return _op(d, "fused_conv2d", operands, "Output", **how, **_activation(d))


def legacy_products(d: Draw) -> list[Value]:
    scale = {"fused_output_scale": d.pick(1.0, 0.5)}
    dense = {"Input": d.floats([2, 3, 4]), "W": d.floats([4, 6], -1, 1), "Bias": d.floats([6])}
    heads = {"X": d.floats([2, 5, 6]), "Y": d.floats([2, 3, 6])}
    heads |= {"ResidualData": d.floats([2, 2, 5, 3])} if d.flag() else {}
    split = {
        f"fused_{what}_{x}": y for x in "XY" for what, y in (("reshape", [0, 0, 2, 3]), ("transpose", [0, 2, 1, 3]))
    }
    merged = {"fused_transpose_Out": [0, 2, 1, 3], "fused_reshape_Out": [0, 0, 6]}
    return [
        *_op(d, "fc", dense, "Out", in_num_col_dims=2, **scale, **_activation(d)),
        *_op(d, "fused_matmul", heads, "Out", trans_y=True, matmul_alpha=0.25, **split, **scale, **_activation(d)),
        *_op(
            d,
            "fused_matmul",
            {"X": d.floats([2, 2, 5, 4]), "Y": d.floats([2, 2, 4, 3])},
            "Out",
            use_mkldnn=True,
            **merged,
        ),
    ]


def legacy_arithmetic(d: Draw) -> list[Value]:
    kind, shape = d.pick("add", "sub", "mul", "div"), d.shape(2, 3)
    operands = {"X": d.floats(shape), "Y": d.floats(shape[d.size(0, 1) :], 1, 2)}
    reshaping = d.pick({"fused_unsqueeze2_axes": [1]}, {"fused_reshape2_shape": [4, 6]}, {})
    return [
        *_op(d, f"fused_elementwise_{kind}", operands, "Out", fused_output_scale=d.pick(1.0, 2.0), **_activation(d)),
        *_op(d, "fused_softplus", {"X": d.floats(shape)}, "Out", beta=d.pick(1.0, 2.0), **_activation(d)),
        *_op(
            d,
            "fused_transpose",
            {"X": d.floats([2, 3, 4])},
            "Out [XShape]",
            axis=[2, 0, 1],
            use_mkldnn=True,
            **reshaping,
        ),
    ]


def legacy_recurrences(d: Draw) -> list[Value]:
    lod, depth, width, peeps = d.sequences(), d.size(), d.pick(3, 8), d.flag()

    def operands(gates: int, biases: int) -> dict[str, Value]:
        shapes = {"WeightX": [depth, gates * width], "WeightH": [width, gates * width], "Bias": [1, biases * width]}
        return {"X": d.floats([lod[0][-1], depth], lod=lod)} | {x: d.floats(y, -0.5, 0.5) for x, y in shapes.items()}

    gru = "Hidden [ReorderedH0] [XX] [BatchedInput] [BatchedOut]"
    lstm = "Hidden Cell [XX] [BatchedInput] [BatchedHidden] [BatchedCell] [ReorderedH0] [ReorderedC0] [CheckedCell]"
    return [
        *d.op("fusion_gru", operands(3, 3), gru, is_reverse=d.flag()),
        *_op(d, "fusion_gru", operands(3, 3), gru, is_reverse=d.flag(), origin_mode=d.flag(), use_mkldnn=True),
        *d.op("fusion_lstm", operands(4, 7 if peeps else 4), lstm, is_reverse=d.flag(), use_peepholes=peeps),
    ]


def legacy_rectified_layers(d: Draw) -> list[Value]:
    widths, lod, taps = [d.size(2, 9) for _ in range(3)], d.sequences(), d.size(2, 4)
    dense = {"X": d.floats([3, widths[0]]), "W": [d.floats(widths[i : i + 2]) for i in range(2)]}
    dense["Bias"] = [d.floats([1, width]) for width in widths[1:]]
    context = {"X": d.floats([lod[0][-1], 3], lod=lod), "Filter": d.floats([3 * taps, 4]), "Bias": d.floats([1, 4])}
    return [
        *d.op("fusion_repeated_fc_relu", dense, "Out [ReluOut]"),
        *d.op("fusion_seqconv_eltadd_relu", context, "Out [ColMat]", contextLength=taps, contextStart=-(taps // 2)),
    ]
