"""Runnable PIR programs with nested regions, unused results and in-place changes of captured values."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from ..files.pir import Json, attribute, make_data, make_fetch, make_op, tensor_type
from .common import FACTORS, MAX_DEPTH, SHAPE, TRIP_COUNTS, Generated, draw_inputs, draw_weights

MATRIX, COUNT, FLAG = tensor_type("float32", SHAPE), tensor_type("int64", [1]), tensor_type("bool", [1])
ARRAY = {"#": "1.t_dense_tensor_array", "D": [{"#": "0.t_f32"}, list(SHAPE), "NCHW"]}
PAIR = {"#": "0.t_vec", "D": [MATRIX, MATRIX]}
ARRAY_LENGTH = 2  # At the least.


@dataclass
class Scope:
    """The ops of a block so far, and the values that it can see."""

    ops: list[Json]
    matrices: list[int]
    counts: list[int]  # Never changed in place, so that every loop ends.
    tallies: list[int]
    arrays: list[int]
    depth: int = 0

    def nested(self) -> "Scope":
        return Scope([], [*self.matrices], [*self.counts], [*self.tallies], [*self.arrays], self.depth + 1)


def region(ops: list[Json], arguments: dict[int, Json]) -> Json:
    block = {"#": "block_0", "args": [{"#": number, "TT": x} for number, x in arguments.items()], "ops": ops}
    return {"#": "region_0", "blocks": [block]}


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng = Random(seed)
        self.changes_matrices = seed % 3 > 0
        self.results, self.arguments = itertools.count(1), itertools.count(-1, -1)

    def emit_all(self, scope: Scope, kind: str, operands: list[int], types: list[Json], **named: Json) -> list[int]:
        results = {next(self.results): value_type for value_type in types}
        scope.ops.append(make_op(kind, operands, results, **named))
        return list(results)

    def emit(self, scope: Scope, kind: str, operands: list[int], value_type: Json = MATRIX, **named: Json) -> int:
        return self.emit_all(scope, kind, operands, [value_type], **named)[0]

    def read(self, scope: Scope) -> int:
        return self.rng.choice(scope.matrices[-4:] if self.rng.random() < 0.5 else scope.matrices)

    def full(self, scope: Scope, dtype: str, value: float, shape: tuple[int, ...] = (1,)) -> int:
        attributes = {
            "shape": attribute("1.a_intarray", list(shape)),
            "value": attribute("0.a_f64", float(value)),
            "dtype": attribute("1.a_dtype", dtype),
            "place": attribute("1.a_place", [1, 0, ""]),
        }
        return self.emit(scope, "1.full", [], tensor_type(dtype, shape), **attributes)

    def arithmetic(self, scope: Scope, suffix: str = "") -> None:
        kind, first = self.rng.choice(("add", "add", "subtract", "subtract", "scale", "abs")), self.read(scope)
        if kind == "scale":
            operands = [first, self.full(scope, "float32", self.rng.choice(FACTORS))]
            bias, after = attribute("0.a_f32", self.rng.randint(1, 9) / 8), attribute("0.a_bool", True)
            scope.matrices.append(self.emit(scope, f"1.scale{suffix}", operands, bias=bias, bias_after_scale=after))
        else:
            operands = [first] if kind == "abs" else [first, self.read(scope)]
            scope.matrices.append(self.emit(scope, f"1.{kind}{suffix}", operands))

    def in_place(self, scope: Scope) -> None:
        self.arithmetic(scope, "_")

    def overwrite(self, scope: Scope) -> None:
        source = self.emit(scope, "1.add", [self.read(scope), self.read(scope)])
        scope.matrices.append(self.emit(scope, "1.assign_out_", [source, self.read(scope)]))

    def constant(self, scope: Scope) -> None:
        scope.matrices.append(self.full(scope, "float32", self.rng.randint(1, 20) / 4, SHAPE))

    def two_outputs(self, scope: Scope) -> None:
        axis, wide = self.full(scope, "int32", 0), tensor_type("float32", (2 * SHAPE[0], SHAPE[1]))
        pair = self.emit(scope, "0.combine", [self.read(scope), self.read(scope)], PAIR)
        joined = self.emit(scope, "1.concat", [pair, axis], wide)
        halves = self.emit(scope, "1.split_with_num", [joined, axis], PAIR, num=attribute("0.a_i32", 2))
        scope.matrices += self.emit_all(scope, "0.split", [halves], [MATRIX, MATRIX])

    def increment(self, scope: Scope) -> None:
        self.emit(scope, "1.increment_", [self.rng.choice(scope.tallies)], COUNT, value=attribute("0.a_f32", 1.0))

    def new_array(self, scope: Scope) -> None:
        array = self.emit(scope, "1.create_array", [], ARRAY, dtype=attribute("1.a_dtype", "float32"))
        for index in range(ARRAY_LENGTH):
            self.emit(scope, "1.array_write_", [array, self.read(scope), self.full(scope, "int64", index)], ARRAY)
        scope.arrays.append(array)

    def array_write(self, scope: Scope) -> None:
        array = self.rng.choice(scope.arrays)
        if self.rng.random() < 0.3:
            index = self.emit(scope, "1.array_length", [array], COUNT)
        else:
            index = self.full(scope, "int64", self.rng.randrange(ARRAY_LENGTH))
        scope.arrays.append(self.emit(scope, "1.array_write_", [array, self.read(scope), index], ARRAY))

    def array_read(self, scope: Scope) -> None:
        operands = [self.rng.choice(scope.arrays), self.full(scope, "int64", self.rng.randrange(ARRAY_LENGTH))]
        scope.matrices.append(self.emit(scope, "1.array_read", operands))

    def copy(self, scope: Scope) -> int:
        return self.emit(scope, "1.assign", [self.read(scope)])

    def yielded(self, scope: Scope) -> int:
        """A result may share memory with what was yielded, and whether it does is up to Paddle."""
        return self.copy(scope) if self.changes_matrices else self.read(scope)

    def branch(self, scope: Scope) -> None:
        flag = self.emit(scope, "1.less_than", self.rng.sample(scope.counts + scope.tallies, 2), FLAG)
        count, regions = self.rng.randrange(4), []
        for inner in (scope.nested(), scope.nested()):
            self.statements(inner, self.rng.randrange(4))
            self.emit_all(inner, "2.yield", [self.yielded(inner) for _ in range(count)], [])
            regions.append(region(inner.ops, {}))
        scope.matrices += self.emit_all(scope, "1.if", [flag], [MATRIX] * count)
        scope.ops[-1]["regions"] = regions

    def loop(self, scope: Scope) -> None:
        start, limit = self.full(scope, "int64", 0), self.rng.choice(scope.counts)
        flag = self.emit(scope, "1.less_than", [start, limit], FLAG)
        initial = [self.copy(scope) for _ in range(self.rng.randrange(4))]  # Paddle's loop uses its operands up.
        types, inner = [COUNT] + [MATRIX] * len(initial), scope.nested()
        arguments = {next(self.arguments): value_type for value_type in types}
        counter, *state = arguments
        inner.counts.append(counter)
        inner.matrices += state
        self.statements(inner, self.rng.randint(1, 5))
        following = self.emit(inner, "1.add", [counter, self.full(inner, "int64", 1)], COUNT)
        again = self.emit(inner, "1.less_than", [following, limit], FLAG)
        self.emit_all(inner, "2.yield", [again, following, *(self.yielded(inner) for _ in state)], [])
        turns, *results = self.emit_all(scope, "1.while", [flag, start, *initial], types)
        scope.ops[-1]["regions"] = [region(inner.ops, arguments)]
        scope.counts.append(turns)
        scope.matrices += results

    def statements(self, scope: Scope, count: int) -> None:
        makers: list[Callable[[Scope], None]] = [self.arithmetic] * 6 + [self.constant]
        makers += [self.in_place, self.in_place, self.in_place, self.overwrite] * self.changes_matrices
        makers += [self.two_outputs, self.increment]
        makers += [self.array_write, self.array_read] * 2 * bool(scope.arrays)
        makers += [self.branch, self.loop] * 2 * (scope.depth < MAX_DEPTH)
        for _ in range(count):
            self.rng.choice(makers)(scope)

    def program(self) -> Generated:
        inputs, weights, scope = draw_inputs(self.rng), draw_weights(self.rng), Scope([], [], [], [], [])
        for name in weights:
            scope.matrices.append(next(self.results))
            result = {"%": scope.matrices[-1], "TT": MATRIX}
            scope.ops.append({"#": "p", "A": [0, 1, 1, name], "DA": [], "O": result, "OA": [1, 1, 1], "QA": []})
        for name in inputs:
            pool, value_type = (scope.counts, COUNT) if name in TRIP_COUNTS else (scope.matrices, MATRIX)
            pool.append(next(self.results))
            scope.ops.append(make_data(name, pool[-1], value_type))
        scope.tallies.append(self.full(scope, "int64", 0))
        for _ in range(self.rng.randrange(3)):
            self.new_array(scope)
        self.statements(scope, self.rng.randint(10, 20))
        outputs = [self.copy(scope) for _ in range(4)]
        scope.ops += [make_fetch(f"out_{i}", i, x, next(self.results), MATRIX) for i, x in enumerate(outputs)]
        base_code = {"magic": "pir", "trainable": True, "version": 4}
        return Generated({"base_code": base_code, "program": {"regions": [region(scope.ops, {})]}}, weights, inputs)
