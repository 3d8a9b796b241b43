"""The values of block 0: one for each write of a cell."""

from dataclasses import dataclass

from ..files.pir import results_of
from ..files.program import END_OPS, INPUT_OPS, Program

STORED = -1  # The position of a legacy weight's stored value, which no op writes.


@dataclass(frozen=True, order=True)
class Value:
    position: int
    cell: str


class Values:
    def __init__(self, program: Program) -> None:
        self.program = program
        top = program.blocks[0].cells
        self.history = {} if program.pir else {cell: [Value(STORED, cell)] for cell in program.weights}
        self.read_by: list[list[Value]] = []  # By position, with captures.
        self.written_by: list[list[Value]] = []
        self.constants = {values[0] for values in self.history.values()}
        for position, op in enumerate(program.ops):
            reads = [self.history[cell][-1] for cell in program.all_reads(op) if cell in self.history]
            writes = [Value(position, cell) for cell in program.all_writes(op) if cell in top and op.type != "fetch"]
            partial = op.blocks or op.type == "write_to_array"
            earlier = [self.history[x.cell][-1] for x in writes if partial and x.cell in self.history]
            if op.type not in INPUT_OPS and self.constants.issuperset(reads + earlier):
                self.constants.update(writes)
            for value in writes:
                self.history.setdefault(value.cell, []).append(value)
            self.read_by.append(reads)
            self.written_by.append(writes)
        self.inputs = {name: self.written_by[position][0] for name, position in program.inputs().items()}
        self.outputs = [self.read_by[position][0] for position in program.fetches()]
        self.weights = {name: self.history[cell][0] for cell, name in program.weights.items()}
        self.read = {value for reads in self.read_by for value in reads}
        self.names = {value: name for name, value in (self.inputs | self.weights).items()}

    def is_tensor(self, value: Value) -> bool:
        return value.cell in self.program.tensors

    def is_computed(self, value: Value) -> bool:
        return value not in self.constants and value not in self.names

    def may_be_unset(self, value: Value) -> bool:
        """A branch that is skipped leaves a name without a value, unless it had one."""
        first = self.history[value.cell][0] == value
        return first and not self.program.pir and value.position >= 0 and bool(self.program.ops[value.position].blocks)

    def tensors(self) -> list[Value]:
        every = (value for values in self.history.values() for value in values)
        return sorted(value for value in every if self.is_tensor(value) and not self.may_be_unset(value))

    def plain_ops(self) -> list[int]:
        others = (*END_OPS, "parameter", "combine")
        return [i for i, op in enumerate(self.program.ops) if not op.blocks and op.type not in others]

    def spellings(self, value: Value, fed: bool) -> list[str]:
        """Each VAR that means the value."""
        if self.program.pir:
            results = results_of(self.program.ops[value.position].record)
            found = [f"%{x['%']}" for x in results if self.program.cell_of[x["%"]] == value.cell]
            if self.history[value.cell][0] != value:
                found.append(f"{value.cell}@0:{value.position}")
            return found + ([self.names[value]] if value in self.names else [])
        first, last = self.history[value.cell][0], self.history[value.cell][-1]
        if value.position == STORED:
            return [value.cell]
        # As a target, the bare name of an overwritten input would depend on whether it is fed too.
        bare = value == first and (fed or value == last) if first in self.names else value == last
        return [f"{value.cell}@0:{value.position}", *([value.cell] if bare else [])]

    def operands(self, position: int) -> list[Value]:
        """What an op reads, looking through `combine`."""
        found = []
        for value in self.read_by[position]:
            combined = value.position >= 0 and self.program.ops[value.position].type == "combine"
            found += self.read_by[value.position] if combined else [value]
        return list(dict.fromkeys(found))

    def crossing(self, position: int) -> list[Value]:
        """The values that exist after an op and are read later."""
        return sorted(
            {value for reads in self.read_by[position + 1 :] for value in reads if value.position <= position}
        )
