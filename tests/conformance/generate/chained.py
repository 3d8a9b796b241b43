"""Writes the programs of the chains with Paddle's own functions, in the format of the judge that runs this."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import paddle
from paddle import static
from paddle.nn import functional

from chains.programs import Array, Generator

Value = Any


class PaddleBuilder:
    def __init__(self) -> None:
        self.feeds: list[Value] = []

    def input(self, name: str, shape: Sequence[int], dtype: str) -> Value:
        self.feeds.append(static.data(name, shape, dtype))
        return self.feeds[-1]

    def weight(self, array: Array) -> Value:
        initializers = paddle.nn.initializer
        filled = initializers.Assign(array) if array.dtype.kind == "f" else initializers.Constant(array.item())
        with self.in_top_block():
            return paddle.create_parameter(list(array.shape), array.dtype.name, default_initializer=filled)

    @contextlib.contextmanager
    def in_top_block(self) -> Iterator[None]:
        """Paddle 3 would put a weight into the block that is being built, which no exported layer does."""
        if not paddle.framework.in_pir_mode():
            yield
            return
        place = paddle.pir.get_current_insertion_point()
        paddle.pir.set_insertion_point(self.feeds[0].get_defining_op())
        yield
        paddle.pir.set_insertion_point(place)

    def constant(self, array: Array) -> Value:
        return paddle.full(array.shape, array.item(), array.dtype.name) if array.size == 1 else paddle.assign(array)

    def unary(self, kind: str, x: Value) -> Value:
        return paddle.abs(x) if kind == "abs" else getattr(functional, kind)(x)

    def binary(self, kind: str, x: Value, y: Value) -> Value:
        return getattr(paddle, kind)(x, y)

    def cast(self, x: Value, dtype: str) -> Value:
        return paddle.cast(x, dtype)

    def size(self, x: Value, axis: int) -> Value:
        return paddle.cast(paddle.slice(paddle.shape(x), [0], [axis], [axis + 1 or 4]), "int64")

    def listed(self, sizes: Sequence[Value]) -> list[Value]:
        """Paddle 2 takes sizes as int32, and Paddle 3 without an axis."""
        if paddle.framework.in_pir_mode():
            return [size if isinstance(size, int) else size[0] for size in sizes]
        return [size if isinstance(size, int) else paddle.cast(size, "int32") for size in sizes]

    def reshape(self, x: Value, sizes: Sequence[Value]) -> Value:
        return paddle.reshape(x, self.listed(sizes))

    def expand(self, x: Value, sizes: Sequence[Value]) -> Value:
        return paddle.expand(x, self.listed(sizes))

    def transpose(self, x: Value, order: Sequence[int]) -> Value:
        return paddle.transpose(x, order)

    def concat(self, parts: Sequence[Value], axis: int) -> Value:
        return paddle.concat(parts, axis)

    def slice(self, x: Value, axis: int, start: Value, end: Value, step: int = 1) -> Value:
        if step == 1:
            return paddle.slice(x, [axis], self.listed([start]), self.listed([end]))
        return x[(slice(None),) * axis + (slice(None, None, step),)]

    def gather(self, x: Value, indices: Sequence[int], axis: int) -> Value:
        if not paddle.framework.in_pir_mode():  # Paddle 2 does not count from the end.
            indices, axis = [index % len(indices) for index in indices], axis % 4
        return paddle.gather(x, paddle.assign(paddle.to_tensor(indices, "int64")), axis)

    def mean(self, x: Value, axes: Sequence[int]) -> Value:
        return paddle.mean(x, axes, keepdim=True)

    def softmax(self, x: Value, axis: int) -> Value:
        return functional.softmax(x, axis)

    def argmax(self, x: Value, axis: int) -> Value:
        return paddle.argmax(x, axis, keepdim=True)

    def conv(self, x: Value, weight: Value, padding: int) -> Value:
        return functional.conv2d(self.with_channels(x), weight, padding=padding)

    def with_channels(self, x: Value) -> Value:
        """A convolution has to know how many it is given."""
        return x if x.shape[1] > 0 else paddle.reshape(x, [0, 4, 0, 0])

    def batch_norm(self, x: Value, parameters: Sequence[Value]) -> Value:
        scale, bias, mean, variance = parameters
        return functional.batch_norm(x, mean, variance, scale, bias, training=False)

    def resize(self, x: Value, height: Value, width: Value) -> Value:
        return functional.interpolate(x, paddle.cast(paddle.concat([height, width]), "int32"), mode="nearest")

    def copy(self, x: Value) -> Value:
        return paddle.assign(x)

    def overwrite(self, target: Value, source: Value) -> Value:
        paddle.assign(source, target)
        return target

    def branch(self, condition: Value, arms: Sequence[Callable[[], list[Value]]]) -> list[Value]:
        results = static.nn.cond(condition, *arms)
        return list(results) if isinstance(results, list | tuple) else [results]

    def loop(self, count: Value, states: list[Value], body: Callable[[list[Value]], list[Value]]) -> list[Value]:
        def step(turn: Value, *given: Value) -> list[Value]:
            return [turn + 1, *body(list(given))]

        start = paddle.full([1], 0, "int64")
        return list(static.nn.while_loop(lambda turn, *_: paddle.less_than(turn, count), step, [start, *states])[1:])


def build(seed: int, folder: Path) -> Path:
    builder, executor = PaddleBuilder(), static.Executor(paddle.CPUPlace())
    outputs = Generator(builder, seed).outputs()
    executor.run(static.default_startup_program())
    static.save_inference_model(str(folder / "model"), builder.feeds, outputs, executor)
    return folder / ("model.json" if paddle.framework.in_pir_mode() else "model.pdmodel")
