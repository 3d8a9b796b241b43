"""Draws operands as a real model has them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from paddle import static

from ..ops.draw import Draw, Value
from ..tensor import Array, Tensor

# The cases feed these operands, but in a real model they are weights, and the tools count on that.
WEIGHT_SLOTS = {"Filter", "W", "Weight", "WeightList", "Scale", "Bias", "Mean", "Variance", "Alpha", "Transition"}


def native(tensor: Tensor, holder: Any) -> Any:
    holder.set(tensor.array, paddle.CPUPlace())
    holder.set_lod(tensor.lod)
    return holder


class PlainDraw(Draw):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.weights: set[str] = set()
        self.index = 0  # Which draw of its case this is, for the cases that go through a list.

    def floats(
        self, shape: Sequence[int], least: float = -3, most: float = 3, lod: list[list[int]] | None = None
    ) -> Value:
        """Leaves out the pooling that tries Shears' own order of channels."""
        return self.given(self.numbers.uniform(least, most, shape).astype(np.float32), lod)

    def truths(self, shape: Sequence[int]) -> Value:
        """Lite's Python binding garbles a bool array, so they are fed as numbers."""
        return self.given(np.asarray(self.numbers.random(shape) < 0.6, np.float32)).astype("bool")

    def open_batch(self, shape: Sequence[int]) -> Value:
        name = f"input_{len(self.feeds)}"
        self.inputs[name] = Tensor(self.numbers.uniform(-3, 3, shape).astype(np.float32))
        self.feeds.append(static.data(name, [-1, *shape[1:]], "float32"))
        return self.feeds[-1]

    def weight(self, array: Array) -> Value:
        """In PIR it stays an input."""
        self.weights.add(f"input_{len(self.feeds)}")
        return self.given(array)

    def settle_operands(self, outputs: list[Value]) -> None:
        """Makes the weights of a legacy program, and drops the inputs that no output needs, which Paddle 2 refuses."""
        ops = [op for block in static.default_main_program()._prune(outputs).blocks for op in block.ops]
        read = [(slot, name) for op in ops for slot in op.input_names for name in op.input(slot)]
        fed = {name for slot, name in read if slot not in WEIGHT_SLOTS} - self.weights
        for feed in self.feeds:
            if feed.name not in fed:
                feed.persistable, feed.is_data = True, False
                native(self.inputs.pop(feed.name), static.global_scope().var(feed.name).get_tensor())
        self.feeds = [feed for feed in self.feeds if feed.name in fed]
