"""Repeats an encoder's stack in its saved files. The copies go in front of the original, which keeps the outputs."""

from __future__ import annotations

import json
import math
import re
from copy import deepcopy
from pathlib import Path

from paddle.base.proto import framework_pb2

from .manifest import pir_blocks


def renumbered(name: str, copy: int) -> str:
    return re.sub(r"\d+", lambda number: str(int(number[0]) + 1000 * copy), name, count=1)


def stack_bounds(kinds: list[str]) -> tuple[int, int, int]:
    """The positions of the op that feeds the stack, of the stack's first op, and past its last."""
    norms = [i for i, kind in enumerate(kinds) if kind.endswith("layer_norm")]
    mask = next(i for i, kind in enumerate(kinds) if "unsqueeze" in kind)
    return norms[0], mask + 1, norms[-1] + 1


def repeat_legacy_stack(folder: Path, copies: int) -> dict[str, str]:
    """Returns each weight's name with the name of its original."""
    program = framework_pb2.ProgramDesc.FromString((folder / "model.pdmodel").read_bytes())
    block = program.blocks[0]
    ops, variables = [deepcopy(op) for op in block.ops], {v.name: deepcopy(v) for v in block.vars}
    source, first, end = stack_bounds([op.type for op in ops])
    entry, result = (next(s.arguments[0] for s in ops[i].outputs if s.parameter == "Y") for i in (source, end - 1))
    weights = {name: name for name, v in variables.items() if v.persistable and name not in ("feed", "fetch")}
    own = {name for op in ops[first:end] for slot in op.outputs for name in slot.arguments}
    own |= {name for op in ops[first:end] for slot in op.inputs for name in slot.arguments if name in weights}
    del block.ops[first:]
    hidden = entry
    for copy in (*range(1, copies), 0):
        new = {name: renumbered(name, copy) for name in own} | {entry: hidden}
        block.ops.extend(ops[first:end])
        for slot in (slot for op in block.ops[first - end :] for slot in (*op.inputs, *op.outputs)):
            slot.arguments[:] = [new.get(name, name) for name in slot.arguments]
        for name in sorted(own) if copy else ():
            block.vars.append(variables[name])
            block.vars[-1].name = new[name]
            if name in weights:
                weights[new[name]] = name
        hidden = new[result]
    block.ops.extend(ops[end:])
    (folder / "model.pdmodel").write_bytes(program.SerializeToString())
    return weights


def repeat_pir_stack(folder: Path, copies: int) -> dict[str, str]:
    """Returns each weight's name with the name of its original."""
    tree = json.loads((folder / "model.json").read_bytes())
    ops = pir_blocks(tree["program"])[0]
    source, first, end = stack_bounds([op["#"] for op in ops])
    entry, result = ops[source]["O"][0]["%"], ops[end - 1]["O"][0]["%"]
    read = {operand["%"] for op in ops[first:end] for operand in op["I"]}
    parameters = [op for op in ops if op["#"] == "p" and op["O"]["%"] in read]
    own = {op["O"]["%"] for op in parameters} | {value["%"] for op in ops[first:end] for value in op["O"]}
    weights = {op["A"][3]: op["A"][3] for op in ops if op["#"] == "p"}
    added, stacks, hidden = [], [], entry
    for copy in (*range(1, copies), 0):
        new = {value: value + 10_000 * copy for value in own} | {entry: hidden}
        for op in json.loads(json.dumps(parameters)) if copy else ():
            name = op["A"][3]
            op["A"][3], op["O"]["%"] = renumbered(name, copy), new[op["O"]["%"]]
            weights[op["A"][3]] = name
            added.append(op)
        for op in json.loads(json.dumps(ops[first:end])):
            for value in (*op["I"], *op["O"]):
                value["%"] = new.get(value["%"], value["%"])
            stacks.append(op)
        hidden = new[result]
    ops[:] = added + ops[:first] + stacks + ops[end:]
    (folder / "model.json").write_text(json.dumps(tree, separators=(",", ":")))
    return weights


def repeat_weights(path: Path, originals: dict[str, str]) -> None:
    """Rewrites a combined file of float32 records so that it holds the copies too."""
    data, start, records = path.read_bytes(), 0, {}
    for name in sorted(set(originals.values())):
        payload = start + 20 + int.from_bytes(data[start + 16 : start + 20], "little")
        shape = framework_pb2.VarType.TensorDesc.FromString(data[start + 20 : payload]).dims
        records[name] = data[start : payload + 4 * math.prod(shape)]
        start += len(records[name])
    path.write_bytes(b"".join(records[originals[name]] for name in sorted(originals)))
