"""Every model that can be made, by name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import paddle

from .common import FORMATS, Draw, Rng
from .control_flow import make_branch, make_loop, make_nested_loop
from .detectors import make_mask_rcnn, make_rt_detr
from .encoder import make_deep_encoder, make_encoder
from .heavy import make_heavy
from .inplace import make_inplace
from .language import make_greedy_decoder, make_transformer
from .swin import make_swin
from .tangle import make_tangle
from .train import make_train
from .two_tower import make_two_tower
from .vision import make_classifier, make_detector


@dataclass(frozen=True)
class Model:
    make: Callable[[Rng, Path], Draw]
    exercises: str
    formats: tuple[str, ...] = FORMATS
    training: bool = False
    run: bool = True  # False where Paddle would need too long to load and run it.


MODELS = {
    "encoder": Model(make_encoder, "BERT-like; dynamic batch and length; every layer reads the mask"),
    "encoder-1k": Model(partial(make_deep_encoder, 1_000), "scale: repeated layers"),
    "encoder-10k": Model(partial(make_deep_encoder, 10_000), "scale: repeated layers"),
    "encoder-100k": Model(partial(make_deep_encoder, 100_000), "scale: repeated layers", run=False),
    "tangle-5k": Model(make_tangle, "scale: random graph, no repetition, short and long skips"),
    "heavy": Model(make_heavy, "scale: 2 GB of weights", formats=("legacy",), run=False),
    "detector": Model(make_detector, "backbone, FPN, shared head, boxes divided by scale_factor, multiclass_nms3"),
    "transformer": Model(make_transformer, "causal language model: einsum, rotary positions, shared keys, gates"),
    "greedy-decoder": Model(make_greedy_decoder, "while whose tokens and cached keys and values grow; cross attention"),
    "swin": Model(make_swin, "attention in shifted windows: roll, six axes, looked-up biases, strided slices"),
    "rt-detr": Model(make_rt_detr, "queries chosen by top k, deformable attention, boxes without an NMS"),
    "mask-rcnn": Model(make_mask_rcnn, "proposals, pyramid levels, roi_align, NMS, then a mask for each box found"),
    "branch": Model(
        make_branch,
        "nested if/else chosen by route (0, 1, 2); weights used in one branch only; the second fetch needs no branch",
    ),
    "loop": Model(
        make_loop,
        "greedy decoder: while with weights, an if and a tensor array; the third fetch depends on side and steps alone",
    ),
    "nested-loop": Model(make_nested_loop, "while inside while; the inner trip count is the outer counter plus one"),
    "two-tower": Model(make_two_tower, "embedding lookups to cut away, one table read twice; dense towers"),
    "inplace": Model(
        make_inplace,
        "names written several times (increment, assign, set_value); the third fetch depends on y alone",
        formats=("legacy",),
    ),
    "train": Model(
        make_train,
        "training program without feed or fetch ops: batch_norm, dropout, backward, Adam state",
        formats=("legacy",),
        training=True,
    ),
    "resnet50": Model(partial(make_classifier, paddle.vision.models.resnet50), "benchmark"),
    "mobilenet-v3": Model(partial(make_classifier, paddle.vision.models.mobilenet_v3_large), "benchmark"),
}
