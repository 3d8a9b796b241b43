"""A large random graph without repetition."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import static

from .common import Array, Draw, Rng, Tensor
from .draws import normal
from .export import save_graph
from .weights import new_weight

Option = TypeVar("Option")

# Each op with its numpy twin. Lambdas delay the lookup of functions that may be restored.
UNARY: Sequence[tuple[Callable[..., Tensor], Callable[..., Array]]] = (
    (lambda x: paddle.tanh(x), np.tanh),
    (paddle.atan, np.arctan),
    (lambda x: F.sigmoid(x), lambda x: 1 / (1 + np.exp(-x))),
    (F.softsign, lambda x: x / (1 + np.abs(x))),
    (F.relu, lambda x: np.maximum(x, 0)),
    (partial(F.leaky_relu, negative_slope=0.5), lambda x: np.maximum(x, x / 2)),
    (partial(paddle.clip, min=-2.0, max=2.0), lambda x: np.clip(x, -2, 2)),
)
BINARY: Sequence[tuple[Callable[..., Tensor], Callable[..., Array]]] = (
    (paddle.add, np.add),
    (paddle.subtract, np.subtract),
    (lambda x, y: paddle.maximum(x, y), np.maximum),
    (lambda x, y: paddle.minimum(x, y), np.minimum),
    (lambda x, y: x * F.sigmoid(y), lambda x, y: x / (1 + np.exp(-y))),
)


@dataclass(eq=False)
class Strand:
    """A [batch, width] value of the tangle, and what it holds for a sample batch."""

    value: Tensor
    sample: Array

    @property
    def width(self) -> int:
        return int(self.sample.shape[1])


class Tangle:
    """Grows a random graph in which every value is used and keeps roughly unit variance."""

    WIDTHS = (4, 8, 12, 16)
    FRONT = 12  # How many values may wait for their first reader.

    def __init__(self, rng: Rng, feeds: list[Tensor]) -> None:
        self.rng = rng
        self.strands = [Strand(x, rng.standard_normal((256, x.shape[1]))) for x in feeds]
        self.unread = list(self.strands)

    def choose(self, options: Sequence[Option]) -> Option:
        return options[int(self.rng.integers(len(options)))]

    def take(self) -> Strand:
        """An operand: an unread value, a short skip back, or a skip to anywhere."""
        if self.rng.random() < len(self.unread) / self.FRONT - 0.2:
            return self.unread.pop(int(self.rng.integers(len(self.unread))))
        return self.choose(self.strands[-40:] if self.rng.random() < 0.7 else self.strands)

    def put(self, strand: Strand) -> None:
        mean, spread = strand.sample.mean(axis=0), float(strand.sample.std(axis=0).mean())
        if np.abs(mean).mean() > spread:
            strand = Strand(strand.value - new_weight(mean), strand.sample - mean)
        if not 0.4 < spread < 2:
            factor = float(f"{1 / spread:.2g}")
            strand = Strand(strand.value * factor, strand.sample * factor)
        self.strands.append(strand)
        self.unread.append(strand)

    def project(self, x: Strand, width: int) -> Strand:
        side = max(x.width, width)
        matrix = np.linalg.qr(self.rng.standard_normal((side, side)))[0][: x.width, :width]
        return Strand(paddle.matmul(x.value, new_weight(matrix)), x.sample @ matrix)

    @staticmethod
    def concat(parts: Sequence[Strand]) -> Strand:
        value = paddle.concat([x.value for x in parts], axis=1)
        return Strand(value, np.hstack([x.sample for x in parts]))

    def grow(self) -> None:
        x, kind = self.take(), self.rng.random()
        if x.width > max(self.WIDTHS) or (kind < 0.08 and x.width > 4):
            cut = 4 * int(self.rng.integers(1, x.width // 4))
            values = paddle.split(x.value, [cut, x.width - cut], axis=1)
            for value, sample in zip(values, np.hsplit(x.sample, [cut]), strict=True):
                self.put(Strand(value, sample))
        elif kind < 0.18:
            self.put(self.concat([x, *(self.take() for _ in range(self.rng.integers(1, 3)))]))
        elif kind < 0.28:
            self.put(self.project(x, self.choose(self.WIDTHS)))
        elif kind < 0.55:
            op, mirror = self.choose(UNARY)
            self.put(Strand(op(x.value), mirror(x.sample)))
        else:
            y = self.take()
            # Operands that are nearly equal would cancel and leave only rounding error.
            if y.width != x.width or abs(np.corrcoef(x.sample.flat, y.sample.flat)[0, 1]) > 0.5:
                y = self.project(y, x.width)
            op, mirror = self.choose(BINARY)
            self.put(Strand(op(x.value, y.value), mirror(x.sample, y.sample)))


def make_tangle(rng: Rng, folder: Path) -> Draw:
    paddle.enable_static()
    widths = {"a": 8, "b": 12, "c": 16}
    feeds = [static.data(name, [-1, width]) for name, width in widths.items()]
    tangle = Tangle(rng, feeds)
    for _ in range(3080):
        tangle.grow()
    fetches = [tangle.project(tangle.concat(tangle.unread[i::2]), 8).value for i in range(2)]
    save_graph(folder, feeds, fetches, prune=False)
    return lambda: {name: normal(rng, 4, width) for name, width in widths.items()}
