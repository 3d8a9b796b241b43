"""Expected values from Paddle: it runs the whole original, with ops added that put values in and copy values out."""

import itertools
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ..files import pir
from ..files.models import write_program
from ..files.program import Program
from ..files.schema import Message, make_op, pb, set_ends, set_ops
from ..judge.client import Failure, Judge
from ..tensor import Tensor
from .reference import UndefinedError
from .values import STORED, Value


def put_name(index: int) -> str:
    return f"put.{index}"


def probe_legacy(program: Program, wanted: list[Value], fed: list[Value]) -> Message:
    desc = pb.ProgramDesc.FromString(program.record.SerializeToString())
    block, added = desc.blocks[0], defaultdict(list)
    declared = {variable.name: variable for variable in program.record.blocks[0].vars}
    puts, probes = [put_name(i) for i in range(len(fed))], [f"probe.{i}" for i in range(len(wanted))]
    for name, value in zip(puts + probes, fed + wanted, strict=True):
        block.vars.add(name=name, type=declared[value.cell].type)
        source, destination = (name, value.cell) if name in puts else (value.cell, name)
        added[value.position].append(make_op("assign", {"X": [source]}, {"Out": [destination]}))
    set_ops(block, added[STORED] + [x for i, op in enumerate(block.ops) for x in (op, *added[i])])
    set_ends(block, [*program.inputs(), *puts], probes)
    return desc


def redirect(op: pir.Json, replacements: dict[int, int]) -> None:
    for operand in op.get("I", ()):
        operand["%"] = replacements.get(operand["%"], operand["%"])
    for inner in (inner for block in pir.blocks_of(op) for inner in block["ops"]):
        redirect(inner, replacements)


def probe_pir(program: Program, wanted: list[Value], fed: list[Value]) -> pir.Json:
    tree: pir.Json = json.loads(json.dumps(program.record))
    block, numbers = pir.top_block(tree), itertools.count(max(program.cell_of) + 1)
    ops, fetches, replacements, types = [], {}, dict[int, int](), {}
    aliases = defaultdict[str, list[int]](list)
    for position, op in enumerate(block["ops"]):
        redirect(op, replacements)
        ops += [] if op["#"] == "1.fetch" else [op]
        for result in pir.results_of(op):
            aliases[program.cell_of[result["%"]]].append(result["%"])
            types[program.cell_of[result["%"]]] = result["TT"]
        for i, cell in ((i, x.cell) for i, x in enumerate(fed) if x.position == position):
            number = next(numbers)
            ops.append(pir.make_data(put_name(i), number, types[cell]))
            replacements |= dict.fromkeys(aliases[cell], number)
        for i, cell in ((i, x.cell) for i, x in enumerate(wanted) if x.position == position):
            number, latest = next(numbers), aliases[cell][-1]
            ops.append(pir.make_op("1.assign", [replacements.get(latest, latest)], {number: types[cell]}))
            fetches[i] = pir.make_fetch(f"probe.{i}", i, number, next(numbers), types[cell])
    block["ops"] = ops + [fetches[i] for i in sorted(fetches)]
    return tree


@dataclass
class ProbedOriginal:
    program: Program
    weights: Path | None  # Combined.
    inputs: dict[str, Tensor]
    judge: Judge
    folder: Path

    def values(self, wanted: list[Value], fed: dict[Value, Tensor], engine: str | None = None) -> list[Tensor]:
        probe = probe_pir if self.program.pir else probe_legacy
        path = write_program(self.folder, probe(self.program, wanted, list(fed)))
        if self.weights and not path.with_suffix(".pdiparams").exists():
            path.with_suffix(".pdiparams").symlink_to(self.weights)
        inputs = self.inputs | {put_name(i): tensor for i, tensor in enumerate(fed.values())}
        # The predictor is the quicker to load a legacy program, but it would merge a PIR program's copies.
        engine = engine or ("executor" if self.program.pir else "predictor")
        outputs = self.judge.run(path, inputs, (engine,))[engine]
        if isinstance(outputs, Failure):
            raise UndefinedError(outputs.message)
        return outputs
