"""Expected values from numpy, for generated programs. Their ops round as numpy's do, so the bits agree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..files.program import INPUT_OPS, Op, Program
from ..files.schema import DTYPES
from ..tensor import Array, Tensor
from .reference import UndefinedError
from .values import STORED, Value

Attributes = dict[str, Any]
Elements = tuple[Array, ...]  # A tensor array. Nothing here is changed in place: a cell is given a new content.


def constant(attributes: Attributes) -> Array:
    dtype = {code: name for name, code in DTYPES.items()}.get(attributes["dtype"], attributes["dtype"])
    return np.full(list(attributes["shape"]), attributes["value"], dtype)


def with_element(elements: Elements, index: Array, element: Array) -> Elements:
    if index[0] > len(elements):
        raise UndefinedError("a write leaves a gap in an array")
    return (*elements[: index[0]], element, *elements[index[0] + 1 :])


def with_column(x: Array, column: int, value: float) -> Array:
    changed = x.copy()
    changed[:, column] = value
    return changed


# Each takes the attributes and what the op reads. Legacy ops read their slots in the order of the slots' names.
KERNELS: dict[str, Callable[..., Any]] = {
    "abs": lambda _, x: np.abs(x),
    "add": lambda _, x, y: x + y,
    "array_length": lambda _, elements: np.array([len(elements)]),
    "array_read": lambda _, elements, i: elements[i[0]],
    "array_write": lambda _, elements, x, i: with_element(elements, i, x),
    "assign": lambda _, x: x,
    "assign_out": lambda _, x, __: x,
    "cast": lambda _, x: x.astype(np.int32),
    "combine": lambda _, *parts: parts,
    "concat": lambda a, *x: np.concatenate(x, a["axis"]) if "axis" in a else np.concatenate(x[0], x[1][0]),
    "create_array": lambda _: (),
    "cumsum": lambda _, x, axis: np.cumsum(x, axis[0]),
    "elementwise_add": lambda _, x, y: x + y,
    "elementwise_sub": lambda _, x, y: x - y,
    "fill_constant": constant,
    "full": constant,
    "increment": lambda a, x: x + int(a["step"] if "step" in a else a["value"]),
    "less_than": lambda _, x, y: x < y,
    "lod_array_length": lambda _, elements: np.array([len(elements)]),
    "logical_not": lambda _, x: ~x,
    "read_from_array": lambda _, i, elements: elements[i[0]],
    "scale": lambda a, x, factor=None: x * (a["scale"] if factor is None else factor) + a["bias"],
    "select_input": lambda _, mask, *choices: choices[mask[0]],
    "set_value": lambda a, x: with_column(x, a["starts"][0], a["values"][0].r),
    "split_with_num": lambda a, x, axis: tuple(np.split(x, a["num"], axis[0])),
    "subtract": lambda _, x, y: x - y,
}


class Run:
    def __init__(self, program: Program, cells: dict[str, Any]) -> None:
        self.program, self.cells = program, cells

    def block(self, index: int, arguments: list[Any]) -> list[Any]:
        """Returns what the block yields."""
        block = self.program.blocks[index]
        for cell in block.cells:
            self.cells.pop(cell, None)
        self.cells.update(zip(block.arguments, arguments, strict=True))
        for op in block.ops:
            if op.type == "yield":
                return [self.cells[cell] for cell in op.reads]
            self.step(op)
        return []

    def step(self, op: Op) -> None:
        if op.blocks or op.writes:
            self.cells.update(zip(op.writes, self.results(op), strict=True))

    def results(self, op: Op) -> list[Any]:
        reads: list[Any] = [self.cells.get(x) if op.type == "select_input" else self.cells[x] for x in op.reads]
        if op.type == "while":
            condition, *state = reads
            while condition[0]:
                condition, *state = self.block(op.blocks[0], state) or [self.cells[op.reads[0]]]
            return state
        if op.type == "if":
            return self.block(op.blocks[0 if reads[0][0] else 1], [])
        if op.type == "conditional_block":
            return self.block(op.blocks[0], []) if reads[0][0] else []
        if op.type == "split":
            return list(reads[0] if self.program.pir else np.split(reads[0], len(op.writes), op.attributes["axis"]))
        if op.type == "write_to_array":
            return [with_element(self.cells.get(op.writes[0], ()), *reads)]
        result = KERNELS[op.type.removesuffix("_")](op.attributes, *reads)
        if result is None:
            raise UndefinedError("the output of a skipped branch is selected")
        return [result]


@dataclass
class Interpreter:
    program: Program
    weights: dict[str, Array]
    inputs: dict[str, Tensor]

    def values(self, wanted: list[Value], fed: dict[Value, Tensor], engine: str | None = None) -> list[Tensor]:
        cells = {cell: self.weights[name] for cell, name in self.program.weights.items()}
        cells |= {self.program.ops[i].writes[0]: self.inputs[name].array for name, i in self.program.inputs().items()}
        run, seen = Run(self.program, cells), dict[Value, Tensor]()
        for position in range(STORED, len(self.program.ops)):
            if position != STORED and self.program.ops[position].type not in (*INPUT_OPS, "parameter", "fetch"):
                try:
                    run.step(self.program.ops[position])
                except IndexError as error:
                    raise UndefinedError(f"op 0:{position}: {error}") from error
            cells.update({value.cell: tensor.array for value, tensor in fed.items() if value.position == position})
            seen |= {value: Tensor(cells[value.cell]) for value in wanted if value.position == position}
        return [seen[value] for value in wanted]
