"""Seeded programs with open sizes, shape arithmetic, negative indices, branches, loops and changes in place."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Value = Any  # A tensor as the format's own library has it.
Inputs = dict[str, Array]

CHANNELS, HEIGHT = 4, 3
MAX_DEPTH = 2
UNARY = ("tanh", "relu", "leaky_relu", "relu6", "hardswish", "swish", "sigmoid", "abs")


class Builder(Protocol):
    """Makes ops. A size is an int64 tensor of the shape [1], and a list of sizes may mix those with numbers."""

    def input(self, name: str, shape: Sequence[int], dtype: str) -> Value: ...
    def weight(self, array: Array) -> Value: ...
    def constant(self, array: Array) -> Value: ...
    def unary(self, kind: str, x: Value) -> Value: ...
    def binary(self, kind: str, x: Value, y: Value) -> Value: ...
    def cast(self, x: Value, dtype: str) -> Value: ...
    def size(self, x: Value, axis: int) -> Value: ...
    def reshape(self, x: Value, sizes: Sequence[Value]) -> Value: ...
    def expand(self, x: Value, sizes: Sequence[Value]) -> Value: ...
    def transpose(self, x: Value, order: Sequence[int]) -> Value: ...
    def concat(self, parts: Sequence[Value], axis: int) -> Value: ...
    def slice(self, x: Value, axis: int, start: Value, end: Value, step: int = 1) -> Value: ...
    def gather(self, x: Value, indices: Sequence[int], axis: int) -> Value: ...
    def mean(self, x: Value, axes: Sequence[int]) -> Value: ...
    def softmax(self, x: Value, axis: int) -> Value: ...
    def argmax(self, x: Value, axis: int) -> Value: ...
    def conv(self, x: Value, weight: Value, padding: int) -> Value: ...
    def batch_norm(self, x: Value, parameters: Sequence[Value]) -> Value: ...
    def resize(self, x: Value, height: Value, width: Value) -> Value: ...
    def branch(self, condition: Value, arms: Sequence[Callable[[], list[Value]]]) -> list[Value]: ...
    def loop(self, count: Value, states: list[Value], body: Callable[[list[Value]], list[Value]]) -> list[Value]: ...

    def copy(self, x: Value) -> Value:
        """A tensor that may be overwritten."""

    def overwrite(self, target: Value, source: Value) -> Value:
        """Changes the target in place, if the format can. What it returns is to be read from then on."""


def draw_cases(seed: int, is_static: bool) -> list[Inputs]:
    """Between them, these take both arms of each branch, and run a loop never, once and several times."""
    generator, cases = np.random.default_rng(seed), []
    for batch, width, sign, turns in ((2, 4, 1, 1), (2, 4, -1, 3), (1, 7, 1, 0), (1, 7, -1, 1)):
        shape = (2, CHANNELS, HEIGHT, 4) if is_static else (batch, CHANNELS, HEIGHT, width)
        case = {name: generator.uniform(-1, 1, shape).astype(np.float32) for name in ("x", "y")}
        cases.append(case | {"pick": np.array([sign], np.float32), "turns": np.array([turns], np.int64)})
    return cases


def is_static(seed: int) -> bool:
    return seed % 5 == 4


class Generator:
    """Every value in the pool has the shape of the input `x`, however it was made."""

    def __init__(self, builder: Builder, seed: int) -> None:
        self.b, self.rng = builder, Random(seed)
        self.numbers = np.random.default_rng(seed)
        shape = (2, CHANNELS, HEIGHT, 4) if is_static(seed) else (-1, CHANNELS, HEIGHT, -1)
        self.given = [builder.input(name, shape, "float32") for name in ("x", "y")]
        self.pick, self.turns = builder.input("pick", [1], "float32"), builder.input("turns", [1], "int64")
        self.pool = list(self.given)
        self.changeable: list[Value] = []
        self.filters: list[tuple[Value, int]] = []
        self.depth = 0

    def read(self) -> Value:
        return self.rng.choice(self.pool[-2:] if self.rng.random() < 0.7 else self.pool)

    def floats(self, *shape: int, low: float = -0.5) -> Array:
        return self.numbers.uniform(low, low + 1, shape).astype(np.float32)

    def integer(self, number: int) -> Value:
        stored = self.b.weight if self.rng.random() < 0.2 else self.b.constant
        return stored(np.array([number], np.int64))

    def real(self, number: float) -> Value:
        return self.b.constant(np.array([number], np.float32))

    def axis(self, axis: int) -> int:
        return self.rng.choice((axis, axis - 4))

    def size(self, x: Value, axis: int) -> Value:
        return self.b.size(x, self.axis(axis))

    def sizes(self, x: Value) -> list[Value]:
        return [self.size(x, 0), CHANNELS, self.rng.choice((HEIGHT, self.size(x, 2))), self.size(x, 3)]

    def arithmetic(self) -> Value:
        """An integer that follows from a size."""
        number = self.size(self.read(), self.rng.choice((0, 1, 3, 3)))
        for _ in range(self.rng.randrange(4)):
            kind = self.rng.choice(
                ("add", "subtract", "multiply", "maximum", "real", *("floor_divide", "remainder") * 2)
            )
            if kind == "real":
                factor = self.real(self.rng.choice((0.5, 1.5, -0.7)))
                number = self.b.cast(self.b.binary("multiply", self.b.cast(number, "float32"), factor), "int64")
            else:
                number = self.b.binary(kind, number, self.integer(self.rng.choice((-3, -2, 2, 3, 5))))
        return number

    def condition(self) -> Value:
        kind = self.rng.randrange(4)
        if kind == 0:
            return self.b.binary("greater_than", self.size(self.read(), 3), self.integer(5))
        if kind == 1:
            return self.b.binary("equal", self.size(self.read(), 0), self.integer(1))
        if kind == 2:
            return self.b.binary("greater_than", self.turns, self.integer(self.rng.randrange(2)))
        return self.b.binary("greater_than", self.pick, self.real(0))

    # Each of the following makes one more value for the pool.

    def activation(self) -> Value:
        return self.b.unary(self.rng.choice(UNARY), self.read())

    def combination(self) -> Value:
        return self.b.binary(self.rng.choice(("add", "subtract", "multiply", "maximum")), self.read(), self.read())

    def layer(self) -> Value:
        side = self.rng.choice((1, 3))
        if not self.filters or self.rng.random() < 0.6:
            self.filters.append((self.b.weight(self.floats(CHANNELS, CHANNELS, side, side) / side), side // 2))
        x = self.b.conv(self.read(), *self.rng.choice(self.filters))
        if self.rng.random() < 0.6:
            x = self.b.batch_norm(x, [self.b.weight(self.floats(CHANNELS, low=low)) for low in (0.5, -0.5, -0.5, 0.5)])
        return x

    def by_size(self) -> Value:
        number = self.b.binary("multiply", self.b.cast(self.arithmetic(), "float32"), self.real(0.125))
        return self.b.binary(self.rng.choice(("add", "multiply")), self.read(), self.b.unary("tanh", number))

    def shuffle(self) -> Value:
        x = self.read()
        batch = self.rng.choice((self.size(x, 0), 0))
        groups = self.b.reshape(x, [batch, 2, CHANNELS // 2, HEIGHT, self.rng.choice((-1, self.size(x, 3)))])
        return self.b.reshape(self.b.transpose(groups, [0, 2, 1, 3, 4]), self.sizes(x))

    def widen_and_crop(self) -> Value:
        x = self.read()
        wide = self.b.concat([self.read(), x, self.read()], self.axis(3))
        width = self.size(x, 3)
        start = self.b.binary("subtract", self.integer(-1), width)
        cropped = self.b.slice(wide, self.axis(3), start, -1)
        return self.b.binary("add", cropped, self.b.unary("sigmoid", self.b.cast(self.size(wide, 3), "float32")))

    def reverse(self) -> Value:
        return self.b.slice(self.read(), self.rng.choice((1, 2, 3)), -1, -(2**31) + 1, -1)

    def permute(self) -> Value:
        indices = [self.rng.randrange(-CHANNELS, CHANNELS) for _ in range(CHANNELS)]
        return self.b.gather(self.read(), indices, self.axis(1))

    def resample(self) -> Value:
        x = self.read()
        doubled = self.b.binary("multiply", self.b.cast(self.size(x, 3), "float32"), self.real(2))
        large = self.b.resize(x, self.integer(2 * HEIGHT), self.b.cast(doubled, "int64"))
        return self.b.resize(self.b.unary("tanh", large), self.size(x, 2), self.size(x, 3))

    def centre(self) -> Value:
        axes = [self.axis(axis) for axis in sorted(self.rng.sample(range(1, 4), self.rng.randint(1, 2)))]
        return self.b.binary("subtract", self.read(), self.b.mean(self.read(), axes))

    def normalise(self) -> Value:
        return self.b.softmax(self.read(), self.axis(self.rng.randrange(1, 4)))

    def rank(self) -> Value:
        """Only an input is ranked, since rounding could change the order of computed values."""
        best = self.b.argmax(self.rng.choice(self.given), self.axis(1))
        return self.b.binary("add", self.read(), self.b.unary("tanh", self.b.cast(best, "float32")))

    def spread(self) -> Value:
        x = self.read()
        return self.b.binary("add", x, self.b.expand(self.b.weight(self.floats(1, CHANNELS, 1, 1)), self.sizes(x)))

    def change_in_place(self) -> Value:
        if not self.changeable or (self.depth == 0 and self.rng.random() < 0.3):
            self.changeable.append(self.b.copy(self.read()))
            return self.changeable[-1]
        return self.b.overwrite(self.rng.choice(self.changeable), self.b.unary("tanh", self.combination()))

    def nested(self, given: list[Value], count: int) -> list[Value]:
        outer = list(self.pool), list(self.changeable), list(self.filters)
        self.pool += given
        self.depth += 1
        self.grow(self.rng.randint(1, 3))
        results = [self.b.unary("tanh", self.read()) for _ in range(count)]
        self.depth -= 1
        self.pool, self.changeable, self.filters = outer
        return results

    def branch(self) -> Value:
        count = self.rng.randint(1, 2)
        *others, last = self.b.branch(self.condition(), [lambda: self.nested([], count)] * 2)
        self.pool += others
        return last

    def count(self) -> Value:
        by_size = self.b.binary("remainder", self.size(self.read(), 3), self.integer(3))
        return self.rng.choice((self.turns, self.turns, self.integer(self.rng.randint(1, 2)), by_size))

    def loop(self) -> Value:
        states = [self.b.copy(self.read()) for _ in range(self.rng.randint(1, 2))]
        *others, last = self.b.loop(self.count(), states, lambda given: self.nested(given, len(given)))
        self.pool += others
        return last

    def growing_loop(self) -> Value:
        """The state's width is no longer that of the input, though an exporter may record it so."""
        x = self.read()
        (grown,) = self.b.loop(self.count(), [self.b.copy(x)], lambda given: [self.b.concat([given[0], x], 3)])
        width = self.b.binary("multiply", self.b.cast(self.size(grown, 3), "float32"), self.real(0.0625))
        return self.b.binary("add", self.b.binary("multiply", x, width), self.b.mean(grown, [3]))

    def grow(self, count: int) -> None:
        makers = [self.activation, self.combination, self.layer, self.by_size, self.change_in_place] * 2
        makers += [self.shuffle, self.widen_and_crop, self.reverse, self.permute, self.resample]
        makers += [self.centre, self.normalise, self.rank, self.spread]
        makers += [self.branch, self.branch, self.branch, self.loop, self.growing_loop] * (self.depth < MAX_DEPTH)
        for _ in range(count):
            self.pool.append(self.rng.choice(makers)())

    def outputs(self) -> list[Value]:
        self.grow(self.rng.randint(4, 9))
        last = self.b.binary("add", self.pool[-1], self.rng.choice(self.changeable or self.pool))
        others = [self.b.unary("tanh", self.read()) for _ in range(self.rng.randrange(3))]
        # Paddle saves no program that has an input to spare.
        numbers = self.b.binary("add", self.pick, self.b.cast(self.turns, "float32"))
        others.append(self.b.binary("multiply", self.b.binary("add", *self.given), numbers))
        return [last, *others]
