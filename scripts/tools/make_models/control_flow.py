"""Models with branches and loops."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn, static

from .common import Draw, Rng, Tensor
from .draws import normal, small_width
from .export import save_graph
from .weights import seeded


def counter(value: int = 0) -> Tensor:
    return paddle.full([1], value, "int64")


def make_branch(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    width = small_width(rng)
    names = ("trunk", "outer_then", "inner_then", "outer_else", "routed_head", "plain_head")
    net = seeded(rng, **{name: nn.Linear(width, width) for name in names})
    x, route = static.data("x", [-1, width]), static.data("route", [1], "int64")
    trunk = paddle.tanh(net.trunk(x))

    def outer_then() -> Tensor:
        hidden = F.relu(net.outer_then(trunk))
        return static.nn.cond(route > counter(1), lambda: net.inner_then(hidden) + trunk, lambda: hidden * 2.0)

    routed = static.nn.cond(route > counter(0), outer_then, lambda: net.outer_else(trunk))
    save_graph(folder, [x, route], [net.routed_head(routed), F.softmax(net.plain_head(trunk))])
    return lambda: {"x": normal(rng, 3, width), "route": np.array([2])}


def make_loop(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    width, vocabulary = small_width(rng), int(rng.integers(20, 40))
    net = seeded(
        rng,
        start=nn.Linear(width, width),
        words=nn.Embedding(vocabulary, width),
        cell=nn.Linear(2 * width, width),
        refresh=nn.Linear(width, width),
        head=nn.Linear(width, vocabulary),
        drift=nn.Linear(4, 4),
    )
    context, first_token = static.data("context", [-1, width]), static.data("first", [-1], "int64")
    steps, first_side = static.data("steps", [1], "int64"), static.data("side", [-1, 4])
    history = paddle.tensor.create_array("int64")
    paddle.tensor.array_write(first_token, counter(), history)

    def body(step: Tensor, token: Tensor, state: Tensor, side: Tensor) -> list[Tensor]:
        mixed = paddle.tanh(net.cell(paddle.concat([net.words(token), state], axis=1)))
        state = static.nn.cond(
            step % counter(2) == counter(0),
            lambda: mixed + net.refresh(context),
            lambda: mixed * 0.5,
        )
        token, step = paddle.argmax(net.head(state), axis=1), step + counter(1)
        paddle.tensor.array_write(token, step, history)
        return [step, token, state, side + paddle.tanh(net.drift(side))]

    carried = [counter(), paddle.assign(first_token), net.start(context), first_side * 0.5]
    _, _, state, side = static.nn.while_loop(lambda step, *_: step < steps, body, carried)
    tokens, _ = paddle.tensor.manipulation.tensor_array_to_tensor(history, axis=1, use_stack=True)
    fetches = [tokens, paddle.tanh(state), F.softmax(side)]
    save_graph(folder, [context, first_token, steps, first_side], fetches, prune=False)
    return lambda: {
        "context": normal(rng, 3, width),
        "first": rng.integers(vocabulary, size=3),
        "steps": np.array([6]),
        "side": normal(rng, 3, 4),
    }


def make_nested_loop(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    width = small_width(rng)
    net = seeded(rng, **{x: nn.Linear(width, width) for x in ("start", "inner", "outer", "head")})
    x, rounds = static.data("x", [-1, width]), static.data("rounds", [1], "int64")

    def inner(j: Tensor, state: Tensor) -> list[Tensor]:
        return [j + counter(1), paddle.tanh(net.inner(state) + x)]

    def outer(i: Tensor, state: Tensor, total: Tensor) -> list[Tensor]:
        _, state = static.nn.while_loop(lambda j, _: j <= i, inner, [counter(), net.outer(state)])
        return [i + counter(1), state, total + state]

    carried = [counter(), net.start(x), x * 0.5]
    _, state, total = static.nn.while_loop(lambda i, *_: i < rounds, outer, carried)
    save_graph(folder, [x, rounds], [net.head(state), F.softmax(total)])
    return lambda: {"x": normal(rng, 3, width), "rounds": np.array([3])}
