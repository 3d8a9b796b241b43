"""Changes a ProgramDesc."""

import copy
import random
from pathlib import Path
from typing import Any

from ..files import legacy
from ..files.schema import make_op, names_in, names_in_attributes, pb, set_ops
from .editable import Editable, Name, Record, dealt_anew

NUMBERS = {pb.INT: "i", pb.LONG: "l", pb.FLOAT: "f", pb.BOOLEAN: "b", pb.INTS: "ints", pb.FLOATS: "floats"}
# These decide whether an op writes its statistics, and so change the wiring too.
MODES = ("is_test", "use_global_stats", "trainable_statistics")


class Legacy(Editable):
    def __init__(self, path: Path, with_weights: bool) -> None:
        self.desc = legacy.parse(path)
        self.blocks = [[copy.deepcopy(op) for op in block.ops] for block in self.desc.blocks]
        self.variables = {x.name: (block, x) for block in self.desc.blocks for x in block.vars}
        super().__init__(path, with_weights)

    def kind(self, op: Record) -> str:
        return str(op.type)

    def reads(self, op: Record) -> list[Name]:
        return names_in(op.inputs) + names_in_attributes(op)

    def writes(self, op: Record) -> list[Name]:
        return names_in(op.outputs)

    def is_fixed(self, op: Record) -> bool:
        return op.type in ("feed", "fetch") or any(x.type == pb.BLOCK for x in op.attrs)

    def weights(self) -> dict[Name, str]:
        return {
            name: name for name, (_, x) in self.variables.items() if x.persistable and x.type.HasField("lod_tensor")
        }

    def set_kind(self, op: Record, kind: str) -> None:
        op.type = kind

    def redirect(self, op: Record, old: Name, new: Name) -> None:
        for slot in op.inputs:
            slot.arguments[:] = [new if x == old else x for x in slot.arguments]

    def unary(self, kind: str, operand: Name) -> Record | None:
        block, variable = self.variables[operand]
        if variable.type.type != pb.VarType.LOD_TENSOR:
            return None
        name = f"inserted_{len(self.variables)}"
        self.variables[name] = block, block.vars.add(name=name, type=variable.type)
        return make_op(kind, {"X": [operand]}, {"Out": [name]})

    def numbers(self, op: Record) -> list[str]:
        found = (x for x in op.attrs if x.type in NUMBERS and getattr(x, NUMBERS[x.type]) != [])
        return [x.name for x in found if not x.name.startswith("op_") and x.name not in MODES]

    def bump(self, op: Record, attribute: str) -> None:
        found = next(x for x in op.attrs if x.name == attribute)
        value = getattr(found, NUMBERS[found.type])
        if found.type in (pb.INTS, pb.FLOATS):
            value[-1] = 1 if value[-1] != 1 else 2
        else:
            setattr(found, NUMBERS[found.type], type(value)(value != 1))

    def rename(self, rng: random.Random) -> None:
        weights = self.weights()
        ends = {x for op in self.blocks[0] if op.type in ("feed", "fetch") for x in self.reads(op) + self.writes(op)}
        temporaries = [x for x, (_, variable) in self.variables.items() if not variable.persistable and x not in ends]
        names = dealt_anew(temporaries, rng) | dealt_anew(list(weights), rng)
        for block in self.desc.blocks:
            for variable in block.vars:
                variable.name = names.get(variable.name, variable.name)
        for _, op in self.places():
            lists = [slot.arguments for slot in (*op.inputs, *op.outputs)] + [x.vars_name for x in op.attrs]
            for listed in lists:
                listed[:] = [names.get(x, x) for x in listed]
            for attribute in op.attrs:
                if attribute.type == pb.VAR:
                    attribute.var_name = names.get(attribute.var_name, attribute.var_name)
        self.variables = {names.get(name, name): x for name, x in self.variables.items()}
        self.records = {names.get(name, name): x for name, x in self.records.items()}

    def whole(self) -> Any:
        for block, ops in zip(self.desc.blocks, self.blocks, strict=True):
            set_ops(block, ops)
        return self.desc
