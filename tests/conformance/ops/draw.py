"""What a case draws its inputs and attribute values from."""

from collections.abc import Sequence
from random import Random
from typing import Any, TypeVar

import numpy as np
import paddle
from paddle import static

from ..tensor import Array, Tensor

T = TypeVar("T")
Value = Any  # A legacy variable or a PIR value.


class Draw:
    def __init__(self, seed: str) -> None:
        self.random = Random(seed)
        self.numbers = np.random.default_rng(self.random.getrandbits(32))
        self.is_pir = hasattr(paddle.framework, "in_pir_mode") and paddle.framework.in_pir_mode()
        self.inputs: dict[str, Tensor] = {}
        self.feeds: list[Value] = []
        self.notes: list[object] = []  # For the message of a failure.

    def pick(self, *choices: T) -> T:
        choice = self.random.choice(choices)
        self.notes.append(choice)
        return choice

    def flag(self) -> bool:
        return self.pick(False, True)

    def size(self, least: int = 1, most: int = 5) -> int:
        return int(self.pick(*range(least, most + 1)))

    def pair(self, least: int, most: int) -> list[int]:
        return [self.size(least, most), self.size(least, most)]

    def shape(self, least_rank: int = 1, most_rank: int = 4) -> list[int]:
        return [self.size() for _ in range(self.size(least_rank, most_rank))]

    def axis(self, x: Value) -> int:
        return self.size(-len(x.shape), len(x.shape) - 1)

    def axes(self, x: Value) -> list[int]:
        axes = sorted(self.random.sample(range(len(x.shape)), self.random.randint(1, len(x.shape))))
        return self.pick(axes)

    def given(self, array: Array, lod: list[list[int]] | None = None) -> Value:
        name = f"input_{len(self.feeds)}"
        self.inputs[name] = Tensor(np.array(array, order="C"), lod or [])
        self.feeds.append(static.data(name, array.shape, array.dtype.name, lod_level=len(lod or [])))
        return self.feeds[-1]

    def floats(
        self, shape: Sequence[int], least: float = -3, most: float = 3, lod: list[list[int]] | None = None
    ) -> Value:
        x = self.given(self.numbers.uniform(least, most, shape).astype(np.float32), lod)
        # Shears keeps what a pooling gives with its channels last, so this tries the op on that order too.
        return paddle.nn.functional.max_pool2d(x, 1) if len(shape) == 4 and self.flag() else x

    def parameter(self, shape: Sequence[int], least: float = -1, most: float = 1) -> Value:
        values = paddle.nn.initializer.Assign(self.numbers.uniform(least, most, shape).astype(np.float32))
        return paddle.create_parameter(list(shape), "float32", default_initializer=values)

    def among(self, shape: Sequence[int], numbers: Sequence[float], dtype: str = "float32") -> Value:
        return self.given(self.numbers.choice(np.array(numbers, dtype), shape))

    def integers(self, shape: Sequence[int], least: int = -9, most: int = 9, dtype: str = "int64") -> Value:
        return self.given(np.asarray(self.numbers.integers(least, most + 1, shape), dtype))

    def truths(self, shape: Sequence[int]) -> Value:
        return self.given(np.asarray(self.numbers.random(shape) < 0.6))

    def any_numbers(self, shape: Sequence[int], dtype: str | None = None) -> Value:
        dtype = dtype or self.pick("float32", "float32", "int32", "int64")
        return self.floats(shape) if dtype == "float32" else self.integers(shape, dtype=dtype)

    def computed(self, numbers: Sequence[int]) -> Any:
        """A list of sizes in one of the three forms that Paddle takes."""
        form = self.pick("list", "tensor", "mixed")
        if form == "mixed":
            return [self.given(np.array([numbers[0]], np.int32)), *numbers[1:]]
        return self.given(np.array(numbers, np.int32)) if form == "tensor" else list(numbers)

    def sequences(self) -> list[list[int]]:
        return [[0, *np.cumsum([self.size() for _ in range(self.size(1, 4))]).tolist()]]

    def op(
        self, kind: str, inputs: dict[str, Any], outputs: str = "Out", dtype: str = "float32", /, **attributes: Any
    ) -> list[Value]:
        """A legacy op that has no function. Outputs in brackets are only there because Paddle needs them."""
        helper = paddle.base.layer_helper.LayerHelper(kind)
        made = {slot: helper.create_variable_for_type_inference(dtype) for slot in outputs.split()}
        slots = {slot.strip("[]"): x for slot, x in made.items()}
        helper.append_op(type=kind, inputs=inputs, outputs=slots, attrs=attributes)
        return [x for slot, x in made.items() if not slot.startswith("[")]
