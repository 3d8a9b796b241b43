"""Runnable legacy programs that write few names many times, in nested loops and branches."""

import itertools
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from random import Random
from typing import Any

from ..files.legacy import CONDITION_SLOTS
from ..files.schema import DTYPES, Message, Slots, declare_tensor, make_op, names_in, pb, set_ends
from .common import FACTORS, MAX_DEPTH, SHAPE, TRIP_COUNTS, Generated, draw_inputs, draw_weights

ARRAY_LENGTH = 2  # At the least.


@dataclass
class Scope:
    """The names that hold a value at this point."""

    matrices: list[str]
    counts: list[str]  # Not changed by a body that is bounded by them, so that every loop ends.
    tallies: list[str]
    arrays: list[str]
    block: int = 0
    depth: int = 0


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng, self.desc = Random(seed), pb.ProgramDesc()
        self.desc.version.version = 2006002
        self.desc.blocks.add(idx=0, parent_idx=-1)
        self.numbers, self.weights = itertools.count(1), draw_weights(self.rng)

    def emit(self, scope: Scope, kind: str, inputs: Slots, outputs: Slots, **attributes: tuple[int, Any]) -> None:
        self.desc.blocks[scope.block].ops.append(make_op(kind, inputs, outputs, **attributes))

    def declare(self, scope: Scope, dtype: str, shape: tuple[int, ...] = (1,), stem: str = "t") -> str:
        name = f"{stem}_{next(self.numbers)}"
        declare_tensor(self.desc.blocks[scope.block], name, dtype, shape)
        return name

    def read(self, scope: Scope) -> str:
        return self.rng.choice(scope.matrices[-4:] if self.rng.random() < 0.4 else scope.matrices)

    def destination(self, scope: Scope) -> str:
        if self.rng.random() < 0.65:
            return self.read(scope)
        # `x_1` beside `x` is in the way of a renaming.
        name = f"{self.rng.choice(scope.matrices)}_1"
        if any(x.name == name for block in self.desc.blocks for x in block.vars):
            name = f"t{next(self.numbers)}"
        declare_tensor(self.desc.blocks[scope.block], name, "float32", SHAPE)
        scope.matrices.append(name)
        return name

    def fill(self, scope: Scope, name: str, dtype: str, shape: tuple[int, ...], value: float) -> str:
        attributes = {"dtype": (pb.INT, DTYPES[dtype]), "shape": (pb.LONGS, shape), "value": (pb.FLOAT, value)}
        self.emit(scope, "fill_constant", {}, {"Out": [name]}, **attributes)
        return name

    def integer(self, scope: Scope, value: int) -> str:
        return self.fill(scope, self.declare(scope, "int64", stem="k"), "int64", (1,), value)

    def condition(self, scope: Scope) -> str:
        left, right = self.rng.sample(scope.counts + scope.tallies, 2)
        flag = self.declare(scope, "bool", stem="flag")
        self.emit(scope, "less_than", {"X": [left], "Y": [right]}, {"Out": [flag]})
        return flag

    def binary(self, scope: Scope) -> None:
        kind, inputs = self.rng.choice(("elementwise_add", "elementwise_sub")), {x: [self.read(scope)] for x in "XY"}
        self.emit(scope, kind, inputs, {"Out": [self.destination(scope)]}, axis=(pb.INT, -1))

    def scale(self, scope: Scope, name: str | None = None) -> None:
        inputs, factor, bias = {"X": [self.read(scope)]}, self.rng.choice(FACTORS), self.rng.randint(1, 9) / 8
        outputs = {"Out": [name or self.destination(scope)]}
        self.emit(scope, "scale", inputs, outputs, scale=(pb.FLOAT, factor), bias=(pb.FLOAT, bias))

    def unary(self, scope: Scope) -> None:
        inputs = {"X": [self.read(scope)]}
        self.emit(scope, self.rng.choice(("abs", "assign")), inputs, {"Out": [self.destination(scope)]})

    def self_assign(self, scope: Scope) -> None:
        name = self.read(scope)
        self.emit(scope, "assign", {"X": [name]}, {"Out": [name]})

    def constant(self, scope: Scope) -> None:
        self.fill(scope, self.destination(scope), "float32", SHAPE, self.rng.randint(1, 20) / 4)

    def set_column(self, scope: Scope) -> None:
        name, column = self.read(scope), self.rng.randrange(SHAPE[1])
        lists = {"axes": [1], "starts": [column], "ends": [column + 1], "steps": [1], "shape": [1]}
        attributes: dict[str, tuple[int, Any]] = {key: (pb.LONGS, value) for key, value in lists.items()}
        attributes["values"] = (pb.SCALARS, [pb.Scalar(type=pb.Scalar.FLOAT64, r=self.rng.randint(1, 20) / 4)])
        attributes["dtype"] = (pb.INT, DTYPES["float32"])
        self.emit(scope, "set_value", {"Input": [name]}, {"Out": [name]}, **attributes)

    def two_outputs(self, scope: Scope) -> None:
        joined = self.declare(scope, "float32", (2 * SHAPE[0], SHAPE[1]))
        self.emit(scope, "concat", {"X": [self.read(scope), self.read(scope)]}, {"Out": [joined]}, axis=(pb.INT, 0))
        first = second = self.destination(scope)
        while second == first:
            second = self.destination(scope)
        self.emit(scope, "split", {"X": [joined]}, {"Out": [first, second]}, axis=(pb.INT, 0), num=(pb.INT, 2))

    def variable_attribute(self, scope: Scope) -> None:
        axis, source = self.integer(scope, self.rng.randrange(2)), self.read(scope)
        result = self.declare(scope, "float32", SHAPE)
        self.emit(scope, "cumsum", {"X": [source]}, {"Out": [result]}, axis=(pb.VAR, axis))
        scope.matrices.append(result)
        if self.rng.random() < 0.5:  # The attribute must follow a renaming.
            self.fill(scope, axis, "int64", (1,), self.rng.randrange(2))

    def increment(self, scope: Scope, name: str | None = None) -> None:
        name = name or self.rng.choice(scope.tallies)
        self.emit(scope, "increment", {"X": [name]}, {"Out": [name]}, step=(pb.FLOAT, 1.0))

    def array_length(self, scope: Scope, array: str) -> str:
        length = self.declare(scope, "int64", stem="length")
        self.emit(scope, "lod_array_length", {"X": [array]}, {"Out": [length]})
        return length

    def array_write(self, scope: Scope) -> None:
        array, appends = self.rng.choice(scope.arrays), self.rng.random() < 0.3
        index = self.array_length(scope, array) if appends else self.integer(scope, self.rng.randrange(ARRAY_LENGTH))
        self.emit(scope, "write_to_array", {"X": [self.read(scope)], "I": [index]}, {"Out": [array]})

    def array_read(self, scope: Scope) -> None:
        inputs = {"X": [self.rng.choice(scope.arrays)], "I": [self.integer(scope, self.rng.randrange(ARRAY_LENGTH))]}
        self.emit(scope, "read_from_array", inputs, {"Out": [self.destination(scope)]})

    def new_array(self, scope: Scope) -> None:
        variable = self.desc.blocks[scope.block].vars.add(name=f"array_{next(self.numbers)}")
        variable.type.type = pb.VarType.LOD_TENSOR_ARRAY
        variable.type.tensor_array.tensor.data_type = DTYPES["float32"]
        variable.type.tensor_array.tensor.dims.extend(SHAPE)
        for index in range(ARRAY_LENGTH):
            inputs = {"X": [self.read(scope)], "I": [self.integer(scope, index)]}
            self.emit(scope, "write_to_array", inputs, {"Out": [variable.name]})
        scope.arrays.append(variable.name)

    def hide(self, scope: Scope) -> None:
        """Gives a body its own variable with the name of an outer one."""
        name = self.rng.choice([x for x in scope.matrices if x not in self.weights])
        declare_tensor(self.desc.blocks[scope.block], name, "float32", SHAPE)
        self.fill(scope, name, "float32", SHAPE, self.rng.randint(1, 20) / 4)

    def own(self, scope: Scope, kind: str, flag: str, finish: Callable[[Scope], object] = lambda _: None) -> None:
        """Adds a loop or a branch with a random body, which `finish` ends."""
        inner = deepcopy(scope)
        inner.block, inner.depth = len(self.desc.blocks), scope.depth + 1
        body = self.desc.blocks.add(idx=inner.block, parent_idx=scope.block)
        if self.rng.random() < 0.2:
            self.hide(inner)
        self.statements(inner, self.rng.randint(1, 5))
        finish(inner)
        own = {variable.name for variable in body.vars}
        reads = {name for op in body.ops for name in names_in(op.inputs)} - own
        writes = {name for op in body.ops for name in names_in(op.outputs)} - own
        scopes = self.desc.blocks[scope.block].vars.add(name=f"scopes_{next(self.numbers)}")
        scopes.type.type = pb.VarType.STEP_SCOPES
        attributes: dict[str, tuple[int, Any]] = {"sub_block": (pb.BLOCK, inner.block)}
        if kind == "while":
            inputs = {"Condition": [flag], "X": sorted((reads | writes) - {flag})}
            outputs = {"Out": sorted(writes), "StepScopes": [scopes.name]}
            attributes["is_test"] = (pb.BOOLEAN, self.rng.random() < 0.5)
        else:
            inputs, outputs = {"Cond": [flag], "Input": sorted(reads)}, {"Out": sorted(writes), "Scope": [scopes.name]}
            attributes["is_scalar_condition"] = (pb.BOOLEAN, True)
        self.emit(scope, kind, inputs, outputs, **attributes)

    def branch(self, scope: Scope) -> None:
        self.own(scope, "conditional_block", self.condition(scope))

    def either(self, scope: Scope) -> None:
        """If and else, as Paddle's exporter writes them."""
        flag, opposite, mask = self.condition(scope), self.declare(scope, "bool"), self.declare(scope, "int32")
        no, yes, result = (self.declare(scope, "float32", SHAPE) for _ in range(3))
        self.emit(scope, "logical_not", {"X": [flag]}, {"Out": [opposite]})
        self.own(scope, "conditional_block", flag, lambda inner: self.scale(inner, yes))
        self.own(scope, "conditional_block", opposite, lambda inner: self.scale(inner, no))
        dtypes = {"in_dtype": (pb.INT, DTYPES["bool"]), "out_dtype": (pb.INT, DTYPES["int32"])}
        self.emit(scope, "cast", {"X": [flag]}, {"Out": [mask]}, **dtypes)
        self.emit(scope, "select_input", {"X": [no, yes], "Mask": [mask]}, {"Out": [result]})
        # The selected tensor shares its memory, so nothing may write to it.
        self.emit(scope, "assign", {"X": [result]}, {"Out": [self.destination(scope)]})

    def loop(self, scope: Scope) -> None:
        counter, limit, flag = self.integer(scope, 0), self.rng.choice(scope.counts), self.declare(scope, "bool")

        def compare(where: Scope) -> None:
            self.emit(where, "less_than", {"X": [counter], "Y": [limit]}, {"Out": [flag]})

        def advance(inner: Scope) -> None:
            self.increment(inner, counter)
            compare(inner)
            if self.rng.random() < 0.25:  # A `break`.
                self.own(
                    inner, "conditional_block", self.condition(inner), lambda x: self.fill(x, flag, "bool", (1,), 0)
                )

        compare(scope)
        scope.counts.append(counter)
        self.own(scope, "while", flag, advance)

    def statements(self, scope: Scope, count: int) -> None:
        makers: list[Callable[[Scope], None]] = [self.scale, self.unary, self.scale, self.unary]
        makers += [self.binary] * 7
        makers += [self.self_assign, self.constant, self.set_column, self.two_outputs, self.increment]
        makers += [self.variable_attribute] + [self.array_write, self.array_read] * 2 * bool(scope.arrays)
        makers += [self.branch, self.either, self.loop, self.loop] * (scope.depth < MAX_DEPTH)
        for _ in range(count):
            self.rng.choice(makers)(scope)

    def program(self) -> Generated:
        inputs, weights, top = draw_inputs(self.rng), self.weights, self.desc.blocks[0]
        for name, tensor in inputs.items():
            declare_tensor(top, name, tensor.array.dtype.name, tensor.array.shape)
        for name in weights:
            declare_tensor(top, name, "float32", SHAPE, persistable=True)
        scope = Scope([*weights, *(x for x in inputs if x not in TRIP_COUNTS)], list(TRIP_COUNTS), [], [])
        scope.tallies.append(self.integer(scope, 0))
        for _ in range(self.rng.randrange(3)):
            self.new_array(scope)
        self.statements(scope, self.rng.randint(10, 22))
        set_ends(top, list(inputs), self.rng.sample(scope.matrices, 4))
        return Generated(self.desc, weights, inputs)


def with_wrong_slots(desc: Message, seed: int) -> Message:
    """A copy whose loops and branches leave out captures and list names that they never touch."""
    rng, wrong = Random(seed), deepcopy(desc)
    for op in (op for block in wrong.blocks for op in block.ops if op.type in CONDITION_SLOTS):
        for slot in (x for x in (*op.inputs, *op.outputs) if x.parameter in ("X", "Input", "Out")):
            names = {name for name in slot.arguments if rng.random() < 0.6} | {rng.choice(("x", "y", "z", "w"))}
            slot.arguments[:] = sorted(names)
    return wrong
