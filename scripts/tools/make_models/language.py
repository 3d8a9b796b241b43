"""Models that write text: a causal transformer, and a greedy decoder that keeps its keys and values."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn, static

from .attention import Attention, feed_forward
from .common import Draw, Rng, Tensor
from .control_flow import counter
from .draws import normal
from .export import save_graph
from .weights import new_weight, seeded

VOCABULARY = 50
WIDTH = 16
HEADS = 4
HEAD_WIDTH = WIDTH // HEADS


def rms_norm(x: Tensor, weight: Tensor) -> Tensor:
    return x * paddle.rsqrt(paddle.mean(x * x, -1, keepdim=True) + 1e-6) * weight


def rotated(x: Tensor, angles: Tensor) -> Tensor:
    first, second = paddle.split(x, 2, axis=-1)
    return x * paddle.cos(angles) + paddle.concat([-second, first], axis=-1) * paddle.sin(angles)


def make_transformer(rng: Rng, folder: Path) -> Draw:
    """It has rotary positions, two heads of queries for each of keys, and gated feed-forward layers."""
    paddle.enable_static()
    ids, present = static.data("input_ids", [-1, -1], "int64"), static.data("attention_mask", [-1, -1])
    ends = seeded(rng, words=nn.Embedding(VOCABULARY, WIDTH), head=nn.Linear(WIDTH, VOCABULARY))
    positions = paddle.cumsum(present, axis=1)
    rates = new_weight(np.tile(100.0 ** -np.linspace(0, 1, HEAD_WIDTH // 2), 2))
    angles = paddle.einsum("bs,d->bsd", positions, rates).unsqueeze(2)
    is_seen = paddle.tril(paddle.einsum("bi,bj->bij", paddle.ones_like(present), present)).unsqueeze(1)
    x = ends.words(ids)
    for _ in range(2):
        sizes = {"queries": WIDTH, "keys": WIDTH // 2, "values": WIDTH // 2, "out": WIDTH, "gate": WIDTH, "up": WIDTH}
        net = seeded(rng, **{name: nn.Linear(WIDTH, size) for name, size in sizes.items()})
        even = rms_norm(x, new_weight(1 + 0.1 * normal(rng, WIDTH)))
        queries = rotated(net.queries(even).reshape([0, 0, HEADS, HEAD_WIDTH]), angles)
        keys, values = (layer(even).reshape([0, 0, HEADS // 2, HEAD_WIDTH]) for layer in (net.keys, net.values))
        keys, values = (paddle.repeat_interleave(y, 2, axis=2) for y in (rotated(keys, angles), values))
        scores = paddle.einsum("bihd,bjhd->bhij", queries, keys) * (1 / math.sqrt(HEAD_WIDTH))
        scores = scores * is_seen + (is_seen - 1.0) * 1e4
        x = x + net.out(paddle.einsum("bhij,bjhd->bihd", F.softmax(scores), values).reshape([0, 0, WIDTH]))
        x = x + F.silu(net.gate(x)) * net.up(x)
    save_graph(folder, [ids, present], [ends.head(x)])
    return lambda: {
        "input_ids": rng.integers(VOCABULARY, size=(2, 7)),
        "attention_mask": (np.arange(7) < np.array([[7], [5]])).astype(np.float32),
    }


def make_greedy_decoder(rng: Rng, folder: Path) -> Draw:
    """Its loop carries tensors that grow: the tokens, and what its attention keeps of them."""
    paddle.enable_static()
    net = seeded(
        rng,
        words=nn.Embedding(VOCABULARY, WIDTH),
        encode=feed_forward(WIDTH),
        own=Attention(WIDTH, HEADS),
        cross=Attention(WIDTH, HEADS),
        norm=nn.LayerNorm(WIDTH),
        head=nn.Linear(WIDTH, VOCABULARY),
    )
    source, prompt = static.data("source", [-1, -1, WIDTH]), static.data("prompt", [-1, -1], "int64")
    steps = static.data("steps", [1], "int64")
    memory = source + net.encode(source)

    def body(step: Tensor, tokens: Tensor, keys: Tensor, values: Tensor) -> list[Tensor]:
        x = net.words(paddle.slice(tokens, [1], [-1], [2**31 - 1]))
        keys = paddle.concat([keys, net.own.by_head(net.own.keys(x))], axis=2)
        values = paddle.concat([values, net.own.by_head(net.own.values(x))], axis=2)
        x = x + net.own.mix(net.own.scores(net.own.by_head(net.own.queries(x)), keys), values)
        logits = net.head(net.norm(x + net.cross(x, memory)))
        return [step + counter(1), paddle.concat([tokens, paddle.argmax(logits, axis=2)], axis=1), keys, values]

    first = net.words(prompt)
    kept = [net.own.by_head(layer(first)) for layer in (net.own.keys, net.own.values)]
    _, tokens, keys, _ = static.nn.while_loop(
        lambda step, *_: step < steps, body, [counter(), paddle.assign(prompt), *kept]
    )
    save_graph(folder, [source, prompt, steps], [paddle.assign(tokens), paddle.tanh(keys)], prune=False)
    return lambda: {
        "source": normal(rng, 2, 5, WIDTH),
        "prompt": rng.integers(VOCABULARY, size=(2, 2)),
        "steps": np.array([4]),
    }
