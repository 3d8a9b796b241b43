"""Transformer encoders, from two layers to thousands."""

from __future__ import annotations

import math
from functools import partial
from pathlib import Path

import numpy as np
import paddle
from paddle import nn, static

from .common import Draw, Inputs, Rng, Tensor, is_pir
from .export import save_graph, save_layer
from .repeat import repeat_legacy_stack, repeat_pir_stack, repeat_weights
from .weights import seed_weights, without_startup

VOCABULARY = 100
MAX_LENGTH = 32
ENCODER_OPS_PER_LAYER = 34
EXPORTED_LAYERS = 30
ENCODER_SPECS = (
    ("input_ids", "int64"),
    ("token_type_ids", "int64"),
    ("attention_mask", "float32"),
)


class Encoder(nn.Layer):
    """BERT in miniature. Returns the sequence and its pooled first token."""

    def __init__(self, rng: Rng, hidden: int, heads: int, depth: int) -> None:
        super().__init__()
        self.words = nn.Embedding(VOCABULARY, hidden)
        self.positions = nn.Embedding(MAX_LENGTH, hidden)
        self.token_types = nn.Embedding(2, hidden)
        self.norm = nn.LayerNorm(hidden)
        self.pooler = nn.Linear(hidden, hidden)
        seed_weights(self, rng)
        self.stack = nn.LayerList(
            without_startup(nn.TransformerEncoderLayer, hidden, heads, 2 * hidden, 0.1, "gelu") for _ in range(depth)
        )
        seed_weights(self.stack, rng, gain=min(1.0, 2 / math.sqrt(depth)))
        self.eval()

    def forward(self, ids: Tensor, token_types: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        ones = paddle.ones_like(ids)
        positions = paddle.cumsum(ones, axis=1) - ones
        x = self.norm(self.words(ids) + self.positions(positions) + self.token_types(token_types))
        penalty = paddle.unsqueeze((mask - 1.0) * 1e4, [1, 2])
        for layer in self.stack:
            x = layer(x, penalty)
        return x, paddle.tanh(self.pooler(x[:, 0]))


def encoder_inputs(rng: Rng) -> Inputs:
    columns = np.arange(12)
    return {
        "input_ids": rng.integers(VOCABULARY, size=(2, 12)),
        "token_type_ids": (columns >= rng.integers(3, 7, size=(2, 1))).astype(np.int64),
        "attention_mask": (columns < np.array([[12], [9]])).astype(np.float32),
    }


def make_encoder(rng: Rng, folder: Path) -> Draw:
    heads, depth = int(rng.integers(2, 5)), int(rng.integers(2, 4))
    specs = [static.InputSpec([None, None], dtype, name) for name, dtype in ENCODER_SPECS]
    save_layer(folder, Encoder(rng, 16 * heads, heads, depth), specs)
    return partial(encoder_inputs, rng)


def make_deep_encoder(ops: int, rng: Rng, folder: Path) -> Draw:
    """Paddle's exporters take quadratic time, so a short stack is exported and repeated in the file."""
    paddle.enable_static()
    feeds = [static.data(name, [-1, -1], dtype) for name, dtype in ENCODER_SPECS]
    copies = round(ops / ENCODER_OPS_PER_LAYER / EXPORTED_LAYERS)
    net = Encoder(rng, hidden=8, heads=2, depth=EXPORTED_LAYERS)
    seed_weights(net.stack, rng, gain=2 / math.sqrt(EXPORTED_LAYERS * copies))
    save_graph(folder, feeds, list(net(*feeds)), prune=False)  # Nothing is dead; pruning is slow.
    repeat = repeat_pir_stack if is_pir() else repeat_legacy_stack
    repeat_weights(folder / "model.pdiparams", repeat(folder, copies))
    return partial(encoder_inputs, rng)
