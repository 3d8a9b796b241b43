"""Detection and sequences."""

from typing import Any

import numpy as np
import paddle
from paddle.vision import ops

from .draw import Draw, Value


def _boxes(d: Draw, *shape: int, extent: float = 20) -> Value:
    corners = d.numbers.uniform(0, extent / 2, (*shape, 2))
    return d.given(
        np.concatenate([corners, corners + d.numbers.uniform(1, extent / 2, corners.shape)], -1).astype(np.float32)
    )


def _selection(d: Draw) -> dict[str, Any]:
    return {
        "score_threshold": d.pick(0.1, 0.6, 0.6, 2.0),
        "nms_top_k": d.pick(-1, 8),
        "keep_top_k": d.pick(-1, 5),
        "normalized": d.flag(),
        "background_label": d.pick(-1, 0),
    }


def multiclass_nms(d: Draw) -> list[Value]:
    how = _selection(d) | {"nms_threshold": d.pick(0.3, 0.7), "nms_eta": d.pick(1.0, 0.8)}
    batch, counts = d.size(1, 3), None
    if d.flag():
        boxes, scores = _boxes(d, batch, 15), d.floats([batch, 3, 15], 0, 1)
    else:
        boxes, scores, counts = _boxes(d, 15, 3), d.floats([15, 3], 0, 1), d.given(np.array([9, 6], np.int32))
    if d.is_pir:
        order = (
            "score_threshold",
            "nms_top_k",
            "keep_top_k",
            "nms_threshold",
            "normalized",
            "nms_eta",
            "background_label",
        )
        return list(paddle._C_ops.multiclass_nms3(boxes, scores, counts, *(how[name] for name in order)))
    operands = {"BBoxes": boxes, "Scores": scores}
    if counts is not None:
        return d.op("multiclass_nms3", operands | {"RoisNum": counts}, "Out Index NmsRoisNum", **how)
    return [
        *d.op("multiclass_nms3", operands, "Out Index NmsRoisNum", **how),
        *d.op("multiclass_nms2", operands, "Out Index", **how),
        *d.op("multiclass_nms", operands, **how),
    ]


def matrix_nms(d: Draw) -> list[Value]:
    batch, how = d.size(1, 3), {"post_threshold": d.pick(0.0, 0.4), "use_gaussian": d.flag(), "return_index": True}
    return list(ops.matrix_nms(_boxes(d, batch, 15), d.floats([batch, 3, 15], 0, 1), **_selection(d), **how))


def nms(d: Draw) -> list[Value]:
    return [ops.nms(_boxes(d, d.size(1, 30)), d.pick(0.1, 0.5))]


def proposals(d: Draw) -> list[Value]:
    batch, anchors, cells = d.size(1, 2), d.size(1, 3), d.pair(2, 5)
    scores, deltas = d.floats([batch, anchors, *cells], 0, 1), d.floats([batch, 4 * anchors, *cells], -1, 1)
    priors, variances = _boxes(d, *cells, anchors), d.floats([*cells, anchors, 4], 0.5, 1)
    how = {
        "pre_nms_top_n": d.pick(6000, 9),
        "post_nms_top_n": d.pick(1000, 4),
        "nms_thresh": d.pick(0.3, 0.7),
        "min_size": d.pick(0.1, 3.0, 99.0),
        "pixel_offset": d.flag(),
    }
    sizes = d.floats([batch, 2], 12, 20)
    return list(ops.generate_proposals(scores, deltas, sizes, priors, variances, return_rois_num=True, **how))


def legacy_first_proposals(d: Draw) -> list[Value]:
    """These ops tell the images apart by a LoD, so the last ones see whether the earlier ones have passed it on."""
    batch, levels = d.size(1, 2), []
    sizes = d.given(np.array([[30, 40, d.pick(1.0, 1.6)] for _ in range(batch)], np.float32))
    for stride in (8.0, 16.0):
        cells = d.pair(2, 4)
        scores, deltas = d.floats([batch, 4, *cells], 0, 1), d.floats([batch, 16, *cells], -1, 1)
        shapes = {"anchor_sizes": [stride, 20.0], "aspect_ratios": [0.5, d.pick(1.0, 3.0)], "offset": d.pick(0.5, 0.0)}
        shapes |= {"stride": [stride, d.pick(stride, 6.0)], "variances": [1.0, 1.0, 0.5, 0.5]}
        anchors, variances = d.op("anchor_generator", {"Input": scores}, "Anchors Variances", **shapes)
        operands = {"Scores": scores, "BboxDeltas": deltas, "ImInfo": sizes, "Anchors": anchors, "Variances": variances}
        how = {"pre_nms_topN": 30, "post_nms_topN": 6, "nms_thresh": 0.7, "min_size": d.pick(0.0, 6.0), "eta": 1.0}
        levels.append([anchors, *d.op("generate_proposals", operands, "RpnRois RpnRoiProbs", **how)])
    operands = {"MultiLevelRois": [x[1] for x in levels], "MultiLevelScores": [x[2] for x in levels]}
    (boxes,) = d.op("collect_fpn_proposals", operands, "FpnRois", post_nms_topN=d.pick(14, 99))
    return [
        *(x for level in levels for x in level),
        boxes,
        *d.op("box_clip", {"Input": boxes, "ImInfo": sizes}, "Output"),
        *d.op("sequence_expand", {"X": sizes, "Y": boxes}),
    ]


def collected_proposals(d: Draw) -> list[Value]:
    counts = [d.pair(3, 4) for _ in range(2)]
    levels, scores = [_boxes(d, sum(x)) for x in counts], [d.among([sum(x), 1], (0.1, 0.4, 0.5, 0.9)) for x in counts]
    given, most = [d.given(np.array(x, np.int32)) for x in counts], d.pick(10, 99)
    if d.is_pir:
        return list(paddle._C_ops.collect_fpn_proposals(levels, scores, given, most))
    operands = {"MultiLevelRois": levels, "MultiLevelScores": scores, "MultiLevelRoIsNum": given}
    return d.op("collect_fpn_proposals", operands, "FpnRois RoisNum", post_nms_topN=most)


def pyramid_levels(d: Draw) -> list[Value]:
    counts = [d.size(3, 9) for _ in range(d.size(1, 2))]
    boxes, given = _boxes(d, sum(counts), extent=200), d.given(np.array(counts, np.int32))
    levels, order, counts_of_levels = ops.distribute_fpn_proposals(boxes, 2, d.size(3, 5), 4, 56, d.flag(), given)
    return [*levels, order, *counts_of_levels]


def yolo_box(d: Draw) -> list[Value]:
    batch, classes, aware = d.size(1, 2), d.size(), d.flag()
    x, sizes = d.floats([batch, 2 * (5 + classes + aware), *d.pair(2, 5)]), d.integers([batch, 2], 50, 99, "int32")
    how = {"clip_bbox": d.flag(), "scale_x_y": d.pick(1.0, 1.05), "iou_aware": aware, "iou_aware_factor": 0.4}
    return list(ops.yolo_box(x, sizes, [10, 13, 16, 30], classes, d.pick(0.01, 0.5), d.pick(8, 32), **how))


def prior_boxes(d: Draw) -> list[Value]:
    how = {
        "flip": d.flag(),
        "clip": d.flag(),
        "steps": d.pick([0.0, 0.0], [4.0, 6.0]),
        "min_max_aspect_ratios_order": d.flag(),
    }
    cells, image = d.floats([1, 2, *d.pair(1, 4)]), d.floats([1, 3, 20, 30])
    return list(
        ops.prior_box(cells, image, [2.0, 4.0], d.pick(None, [5.0, 9.0]), d.pick([1.0], [2.0, 1.0, 3.0]), **how)
    )


def box_decoding(d: Draw) -> list[Value]:
    axis, shape = d.pick(0, 1), d.pair(1, 5)
    variances = d.floats([shape[1 - axis], 4], 0.1, 0.3) if d.flag() else [0.1, 0.1, 0.2, 0.2]
    return [
        ops.box_coder(
            _boxes(d, shape[1 - axis]), variances, d.floats([*shape, 4]), "decode_center_size", d.flag(), axis
        )
    ]


def roi_align(d: Draw) -> list[Value]:
    counts = [d.size(1, 3) for _ in range(d.size(1, 2))]
    x, boxes = d.floats([len(counts), 3, 9, 12]), _boxes(d, sum(counts), extent=28)
    return [
        ops.roi_align(
            x,
            boxes,
            d.given(np.array(counts, np.int32)),
            tuple(d.pair(1, 4)),
            d.pick(0.5, 0.25),
            d.pick(-1, 2),
            d.flag(),
        )
    ]


def rnn(d: Draw) -> list[Value]:
    mode, layers, directions = d.pick("LSTM", "GRU", "RNN_TANH", "RNN_RELU"), d.size(1, 2), d.size(1, 2)
    steps, batch, depth, width = d.size(), d.size(1, 3), d.size(), d.size(2, 9)
    gates, cells = width * {"LSTM": 4, "GRU": 3}.get(mode, 1), layers * directions
    depths = [n for cell in range(cells) for n in (depth if cell < directions else width * directions, width)]
    weights = [d.floats([gates, n], -1, 1) for n in depths] + [d.floats([gates], -1, 1) for _ in depths]
    states = [d.floats([cells, batch, width], -1, 1) for _ in range(2 if mode == "LSTM" else 1)]
    x, lengths = (
        d.floats([steps, batch, depth]) * d.pick(1, 1, 9),
        d.integers([batch], 1, steps, "int32") if d.flag() else None,
    )
    if d.is_pir:
        seed = paddle.zeros([1], "uint8")
        out, _, last = paddle._C_ops.rnn(
            x, states, weights, lengths, seed, 0.0, directions == 2, depth, width, layers, mode, 0, True
        )[:3]
        return [out, *last]
    helper = paddle.base.layer_helper.LayerHelper("rnn")
    out, *last = (helper.create_variable_for_type_inference("float32") for _ in range(1 + len(states)))
    scraps = {slot: helper.create_variable_for_type_inference("uint8") for slot in ("Reserve", "DropoutState")}
    helper.append_op(
        type="rnn",
        inputs={"Input": x, "PreState": states, "WeightList": weights, "SequenceLength": lengths},
        outputs={"Out": out, "State": last, **scraps},
        attrs={
            "is_bidirec": directions == 2,
            "input_size": depth,
            "hidden_size": width,
            "num_layers": layers,
            "mode": mode,
            "is_test": True,
        },
    )
    return [out, *last]


def viterbi(d: Draw) -> list[Value]:
    batch, steps, tags = d.size(1, 3), d.size(2, 7), d.size(3, 6)
    emissions, transitions = d.floats([batch, steps, tags]), d.floats([tags, tags])
    return list(paddle.text.viterbi_decode(emissions, transitions, d.integers([batch], 1, steps), d.flag()))


def legacy_sequences(d: Draw) -> list[Value]:
    lod, tags = d.sequences(), d.size(2, 9)
    x, transitions = d.floats([lod[0][-1], tags], lod=lod), d.floats([tags + 2, tags])
    padded = {"Emission": d.floats([2, 5, tags]), "Transition": transitions, "Length": d.integers([2], 1, 5)}
    kind = d.pick("AVERAGE", "SUM", "SQRT", "MAX", "FIRST", "LAST")
    return [
        *d.op("sequence_pool", {"X": x}, "Out [MaxIndex]", pooltype=kind, is_test=True),
        *d.op("sequence_pool", {"X": paddle.concat([x, x * 2])}, "Out [MaxIndex]", pooltype=kind, is_test=True),
        *d.op("sequence_softmax", {"X": d.floats([lod[0][-1], 1], lod=lod)}),
        *d.op("sequence_reverse", {"X": x}, "Y"),
        *d.op("crf_decoding", {"Emission": x, "Transition": transitions}, "ViterbiPath", "int64"),
        *d.op("crf_decoding", padded, "ViterbiPath", "int64"),
    ]


def legacy_changed_sequences(d: Draw) -> list[Value]:
    lod, width, taps = d.sequences(), d.size(), d.size(1, 4)
    rows = lod[0][-1]
    x, plain = d.floats([rows, width], lod=lod), d.floats([rows, width])
    turns = [[0, *np.cumsum([d.size(1, 3) for _ in lod[0][1:]]).tolist()]]
    context = {"contextLength": taps, "contextStart": d.size(1 - taps, 0)}
    changed = [
        *d.op("lod_reset", {"X": plain, "Y": x}, append=False),
        *d.op("lod_reset", {"X": plain, "Y": d.given(np.array(lod[0], np.int32))}, append=False),
        *d.op("lod_reset", {"X": x}, target_lod=[0, rows], append=False),
        *d.op("sequence_expand", {"X": x, "Y": d.floats([turns[0][-1], 1], lod=turns)}, ref_level=d.pick(0, -1)),
        *d.op("sequence_conv", {"X": x, "Filter": d.floats([taps * width, 3])}, **context),
    ]
    # The sequences show in what is made of them.
    return changed + [y for each in changed for y in d.op("sequence_reverse", {"X": each}, "Y")]


def legacy_gru_and_lstm(d: Draw) -> list[Value]:
    lod, width, peeps, starts = d.sequences(), d.pick(3, 8, 19), d.flag(), d.flag()

    def operands(gates: int, biases: int, states: str) -> dict[str, Value]:
        first = {slot: d.floats([len(lod[0]) - 1, width], -1, 1) for slot in states.split() if starts}
        x, weight = d.floats([lod[0][-1], gates * width], lod=lod), d.floats([width, gates * width], -0.5, 0.5)
        return first | {"Input": x, "Weight": weight, "Bias": d.floats([1, biases * width], -1, 1)}

    gru = {"origin_mode": d.flag(), "activation": d.pick("tanh", "relu")}
    lstm = {
        "use_peepholes": peeps,
        "cell_activation": d.pick("tanh", "relu"),
        "candidate_activation": d.pick("tanh", "identity"),
    }
    return [
        *d.op(
            "gru",
            operands(3, 3, "H0"),
            "Hidden [BatchGate] [BatchResetHiddenPrev] [BatchHidden]",
            is_reverse=d.flag(),
            **gru,
        ),
        *d.op(
            "lstm",
            operands(4, 7 if peeps else 4, "H0 C0"),
            "Hidden Cell [BatchGate] [BatchCellPreAct]",
            is_reverse=d.flag(),
            **lstm,
        ),
    ]
