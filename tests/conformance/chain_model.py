"""A Paddle model in a chain, as the suite's own reader and Paddle show it."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from chains.model import REFERENCE, Block, Outputs, Point, Run
from chains.programs import Inputs

from .files import pir
from .files.models import read_program, write_program
from .files.program import Op
from .files.schema import ATTRIBUTE_FIELDS
from .judge.client import OLD_LEGACY, PIR, PIR_AS_WRITTEN, Failure, Judge
from .oracle.probed import probe_legacy, probe_pir, put_name
from .oracle.values import Value, Values
from .tensor import Tensor

ACTIVATIONS = ("relu", "leaky_relu", "tanh", "sigmoid", "softmax", "abs", "sin", "gelu")
SETTINGS: dict[tuple[str, str], tuple[Any, ...]] = {
    ("leaky_relu", "alpha"): (0.5, -1.0),
    ("leaky_relu", "negative_slope"): (0.5, -1.0),
    ("softmax", "axis"): (1, -1, -2),
    ("batch_norm", "epsilon"): (0.25,),
    ("batch_norm_", "epsilon"): (0.25,),
    ("reduce_mean", "dim"): ([2], [-1], [1, 2]),
    ("arg_max", "axis"): (2, -1),
    ("arg_max", "dtype"): (2,),
    ("concat", "axis"): (0, 1),
    ("conv2d", "paddings"): ([0, 0], [1, 1]),
    ("conv2d", "strides"): ([1, 2],),
    ("scale", "bias"): (2.0,),
}


def set_attribute(op: Op, name: str, value: Any) -> None:
    if isinstance(op.record, dict):
        found = next(each["AT"] for each in op.record["A"] if each["N"] == name)
        found["D"] = [pir.attribute("0.a_i32", item) for item in value] if isinstance(value, list) else value
        return
    found = next(each for each in op.record.attrs if each.name == name)
    if isinstance(value, list):
        getattr(found, ATTRIBUTE_FIELDS[found.type])[:] = value
    else:
        setattr(found, ATTRIBUTE_FIELDS[found.type], value)


def runs_in(judge: Judge, engines: list[str], path: Path, cases: Sequence[Inputs]) -> list[list[Run]]:
    """A crash takes all results of its job along, so each engine and case is then tried alone."""
    tensors = [{name: Tensor(array) for name, array in case.items()} for case in cases]
    (results,) = judge.do(("run_cases", engines, path, tensors))
    if isinstance(results, Failure):
        results = [judge.do(*((engine, path, case) for case in tensors)) for engine in engines]
    return [
        [Run(None, each.message) if isinstance(each, Failure) else Run([x.array for x in each]) for each in of_engine]
        for of_engine in results
    ]


class PaddleModel:
    def __init__(self, path: Path) -> None:
        self.path, self.program = path, read_program(path)
        self.values = Values(self.program)
        self.format = "pir" if self.program.pir else "legacy"
        self.inputs, self.output_names = list(self.program.inputs()), self.program.output_names()
        self.reference = PIR_AS_WRITTEN if self.program.pir else OLD_LEGACY

    def open(self, path: Path) -> "PaddleModel":
        return PaddleModel(path)

    def point(self, value: Value) -> Point:
        spellings = [self.values.spellings(value, fed)[0] for fed in (False, True)]
        return Point(value, spellings[0], spellings[1], value not in self.values.names)

    def points(self) -> list[Point]:
        """Leaves out what nothing reads, such as the scrap of a reshape."""
        read = self.values.read
        return [self.point(x) for x in self.values.tensors() if x in read and x not in self.values.constants]

    def outputs(self) -> list[Point]:
        return list(map(self.point, self.values.outputs))

    def ancestors(self, targets: Sequence[Point]) -> list[Point]:
        needed = {point.key for point in targets}
        for reads, writes in zip(self.values.read_by[::-1], self.values.written_by[::-1], strict=True):
            if needed.intersection(writes):
                needed.update(reads)
        return [point for point in self.points() if point.key in needed and point not in targets]

    def block(self, position: int, arm: int) -> Block:
        owner, values = self.program.ops[position], self.values

        def before(cell: str) -> Point | None:
            earlier = [x for x in values.history.get(cell, []) if x.position < position and not values.may_be_unset(x)]
            return self.point(earlier[-1]) if earlier else None

        def source_of(name: str) -> Point | None:
            if self.program.pir and name.startswith("state_") and name not in values.inputs:
                return before(owner.reads[int(name.split("_")[1]) + 1])
            if self.program.pir and name.startswith("value_") and name not in values.inputs:
                return before(self.program.cell_of[int(name.split("_")[1])])
            return before(values.inputs[name].cell if name in values.inputs else name)

        def result_of(_: int, name: str) -> Point | None:
            cell = name.rpartition("_")[0]
            if self.program.pir and name.startswith(("state_", "result_")):
                cell = owner.writes[int(name.split("_")[1])]
            elif self.program.pir and name.startswith("value_"):
                cell = self.program.cell_of.get(int(name.split("_")[1]), "")
            value = Value(position, cell)
            return self.point(value) if value in values.read and values.is_tensor(value) else None

        condition = before(owner.reads[0])
        return Block(owner.blocks[arm], owner.type == "while", condition, arm == 0, source_of, result_of)

    def blocks(self) -> list[Block]:
        return [self.block(i, arm) for i, op in enumerate(self.program.ops) for arm in range(len(op.blocks))]

    def activations(self) -> list[tuple[str, Point, Point]]:
        known = {point.key: point for point in self.points()}
        rows = zip(self.program.ops, self.values.read_by, self.values.written_by, strict=True)
        return [
            (f"0:{i}", known[reads[0]], known[writes[0]])
            for i, (op, reads, writes) in enumerate(rows)
            if op.type in ACTIVATIONS and reads[0] in known and writes[0] in known
        ]

    def beside(self, folder: Path, record: Any) -> Path:
        """Writes another program for this model's weights."""
        path = write_program(folder, record)
        if self.path.with_suffix(".pdiparams").exists():
            shutil.copy(self.path.with_suffix(".pdiparams"), path.with_suffix(".pdiparams"))
        return path

    def with_setting(self, rng: Random, folder: Path) -> tuple[str, "PaddleModel"] | None:
        copy = read_program(self.path)
        found = [
            (f"{b}:{i}", op, name)
            for b, block in enumerate(copy.blocks)
            for i, op in enumerate(block.ops)
            for name in op.attributes
            if (op.type, name) in SETTINGS
        ]
        if not found:
            return None
        place, op, name = rng.choice(found)
        value = rng.choice(SETTINGS[op.type, name])
        # A loop would shrink its state below nothing. Paddle 3 runs on with what it had, which is no result to keep.
        if name == "paddings" and not any(value) and not place.startswith("0:"):
            return None
        set_attribute(op, name, value)
        return f"{place}.{name}={value}", PaddleModel(self.beside(folder, copy.record))

    def probe(
        self, wanted: Sequence[Point], fed: Sequence[Point], cases: Sequence[tuple[Inputs, Outputs]]
    ) -> list[Run]:
        keys = [[point.key for point in points if isinstance(point.key, Value)] for points in (wanted, fed)]
        record = (probe_pir if self.program.pir else probe_legacy)(self.program, *keys)
        inputs = [own | {put_name(i): array for i, array in enumerate(arrays)} for own, arrays in cases]
        return runs_in(self.reference, ["executor"], self.beside(self.path.parent / "probe", record), inputs)[0]

    def run(self, cases: Sequence[Inputs]) -> dict[str, list[Run]]:
        cases = [{name: case[name] for name in self.inputs} for case in cases]
        loaders = ["executor", "default_predictor", "jit_load"]
        runs = dict(
            zip(loaders, runs_in(PIR if self.program.pir else OLD_LEGACY, loaders, self.path, cases), strict=True)
        )
        if self.program.pir:
            return {REFERENCE: runs_in(self.reference, ["executor"], self.path, cases)[0], **runs}
        return {REFERENCE: runs.pop("executor"), **runs}
