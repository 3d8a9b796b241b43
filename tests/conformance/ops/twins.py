"""Ops that Paddle cannot run on every CPU. Each result comes with its twin, which plain ops compute in float32."""

from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F

from .draw import Draw, Value

Twins = list[tuple[Value, Value]]


def _unchecked(kind: str, inputs: dict[str, Any], shapes: dict[str, Any], **attributes: Any) -> list[Value]:
    """Adds a legacy op that Paddle's builder would refuse for want of a kernel."""
    block = paddle.static.default_main_program().global_block()
    op = block.desc.append_op()
    op.set_type(kind)
    for slot, given in inputs.items():
        op.set_input(slot, [x.name for x in (given if isinstance(given, list) else [given]) if x is not None])
    results = [block.create_var(shape=shape, dtype="float32") for shape in shapes.values()]
    for slot, result in zip(shapes, results, strict=True):
        op.set_output(slot, [result.name])
    for name, value in attributes.items():
        (op._set_bool_attr if isinstance(value, bool) else op._set_attr)(name, value)
    block._sync_with_cpp()
    return results


def rms_norm(d: Draw) -> Twins:
    shape = d.shape(2, 4)
    first = d.size(1, len(shape) - 1)
    x, weight = d.floats(shape), d.floats([int(np.prod(shape[first:]))])
    shift, residual = d.floats(weight.shape) if d.flag() else None, d.floats(shape) if d.flag() else None
    bias = d.floats(shape[-1:]) if residual is not None and first == len(shape) - 1 else None
    if d.is_pir:
        got = paddle._C_ops.fused_rms_norm_quant(x, bias, residual, weight, shift, 1e-2, first, -1.0, 0, 0.0, 0.0)
    else:
        operands = {"x": x, "bias": bias, "residual": residual, "norm_weight": weight, "norm_bias": shift}
        unquantised = {"quant_scale": -1.0, "quant_round_type": 0, "quant_max_bound": 0.0, "quant_min_bound": 0.0}
        got = _unchecked(
            "rms_norm",
            operands,
            {"out": shape, "residual_out": shape},
            epsilon=1e-2,
            begin_norm_axis=first,
            **unquantised,
        )
    total = sum((y for y in (residual, bias) if y is not None), x)
    rows = total.flatten(first)
    even = rows / paddle.sqrt((rows * rows).mean(-1, keepdim=True) + 1e-2) * weight
    twins = [(got[0], (even if shift is None else even + shift).reshape(shape))]
    return twins if residual is None else [*twins, (got[1], total)]


def legacy_flash_attention(d: Draw) -> Twins:
    (batch, length), width, shared, is_causal = d.pair(1, 5), d.pick(4, 8), d.pick(1, 2, 4), d.flag()
    other = length if is_causal else d.size()
    q, k, v = d.floats([batch, length, 4, width]), *(d.floats([batch, other, shared, width]) for _ in range(2))
    (got,) = _unchecked("flash_attn", {"q": q, "k": k, "v": v}, {"out": q.shape}, causal=is_causal, is_test=True)
    k, v = (paddle.repeat_interleave(x, 4 // shared, 2) for x in (k, v))
    scores = paddle.einsum("bihd,bjhd->bhij", q, k) / width**0.5
    if is_causal:
        scores = scores + paddle.triu(paddle.full([length, length], -1e4), 1)
    return [(got, paddle.einsum("bhij,bjhd->bihd", F.softmax(scores), v))]


def legacy_encoder_fusions(d: Draw) -> Twins:
    """Paddle Inference makes these of an encoder's layers, but only for a GPU."""
    (batch, length), heads, each = d.pair(1, 4), d.size(1, 3), d.size(2, 4)
    width = heads * each
    shape = [batch, length, width]
    x, y, scale, shift = d.floats(shape), d.floats(shape), d.floats([width]), d.floats([width])
    weight, bias, mask = d.floats([width, 3, width], -1, 1), d.floats([3, width]), d.floats([batch, 1, 1, length])
    ids, tables = [d.integers([batch, length, 1], 0, 4) for _ in range(2)], [d.floats([5, width]) for _ in range(2)]

    def normalised(kind: str, operands: dict[str, Any], plain: Value, **more: Any) -> tuple[Value, Value]:
        (got,) = _unchecked(kind, operands | {"Scale": scale}, {"Out": shape}, epsilon=1e-3, **more)
        return got, F.layer_norm(plain, [width], scale, shift, 1e-3)

    q, k, v = ((x @ weight[:, i] + bias[i]).reshape([0, 0, heads, each]).transpose([0, 2, 1, 3]) for i in range(3))
    mixed = (F.softmax(paddle.matmul(q, k, transpose_y=True) * 0.25 + mask) @ v).transpose([0, 2, 1, 3])
    attending = {"Input": x, "W": weight, "Bias": bias, "BiasQK": mask}
    dense = {"X": x, "W": weight[:, 0], "Bias0": bias[0], "Y": y, "Bias1": shift}
    looked_up = [F.embedding(rows.squeeze(2), table) for rows, table in zip(ids, tables, strict=True)]
    return [
        (
            _unchecked("multihead_matmul", attending, {"Out": shape}, alpha=0.25, head_number=heads)[0],
            mixed.reshape(shape),
        ),
        normalised("skip_layernorm", {"X": x, "Y": y, "Bias": shift}, x + y, begin_norm_axis=2),
        normalised(
            "fused_fc_elementwise_layernorm", dense, x @ dense["W"] + bias[0] + y, x_num_col_dims=2, begin_norm_axis=2
        ),
        normalised("fused_embedding_eltwise_layernorm", {"Ids": ids, "Embs": tables, "Bias": shift}, sum(looked_up)),
    ]


def half_precision(d: Draw) -> Twins:
    """Paddle builds no such network for a CPU, so this one has float64 where the test will put halves."""
    image, filters, matrix = d.floats([2, 3, 8, 8], -1, 1), d.floats([4, 3, 3, 3], -0.5, 0.5), d.floats([9, 6], -1, 1)
    scale, shift = d.floats([4], 0.5, 1.5), d.floats([4], -1, 1)

    def network(dtype: str) -> list[Value]:
        x = F.conv2d(image.astype(dtype), filters.astype(dtype))
        x = F.relu(F.batch_norm(x, *(y.astype(dtype) for y in (shift, scale, scale, shift))))
        x = F.max_pool2d(x, 2).flatten(2).matmul(matrix.astype(dtype))
        parts = paddle.split(paddle.concat([x, F.gelu(x) * 0.5], 1).transpose([0, 2, 1]), 2, 2)
        return [y.astype("float32") for y in (x, F.softmax(parts[1] * 0.25), parts[0] + parts[1])]

    return list(zip(network("float64"), network("float32"), strict=True))
