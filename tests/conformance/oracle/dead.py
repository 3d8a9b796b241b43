"""Finds what a program holds although its outputs do not depend on it."""

from collections.abc import Collection

from ..files.legacy import Scopes
from ..files.program import Op, Program
from ..files.schema import names_in, names_in_attributes

SCOPE_SLOTS = ("StepScopes", "Scope")


class Liveness:
    """Walks backwards from the fetch ops. Either branch may run, and a loop may turn any number of times."""

    def __init__(self, program: Program, targets: Collection[Op]) -> None:
        self.program, self.targets = program, targets
        self.ops: set[Op] = set()
        self.results: set[tuple[Op, int]] = set()  # Of PIR's `if` and `while`.
        self.block(0, set(), [])

    def block(self, index: int, live: set[str], yielded: list[int]) -> set[str]:
        """What is live on entry, given what is live on exit and which operands of the yield matter."""
        live = set(live)
        for op in reversed(self.program.blocks[index].ops):
            if op.type == "yield":
                self.ops.add(op)
                live.update(op.reads[i] for i in yielded)
            elif op.type == "fetch" or op in self.targets or live.intersection(self.program.all_writes(op)):
                self.ops.add(op)
                if op.blocks:
                    live = self.loop(op, live) if op.type == "while" else self.branch(op, live)
                    continue
                if op.type != "write_to_array":
                    live.difference_update(op.writes)
                live.update(op.reads)
        return live

    def branch(self, op: Op, live: set[str]) -> set[str]:
        used = [i for i, cell in enumerate(op.writes) if cell in live]
        self.results.update((op, i) for i in used)
        after = live - set(op.writes)
        entries = [self.block(x, after, used) - self.program.blocks[x].cells for x in op.blocks]
        return set(op.reads).union(*entries, () if self.program.pir else after)

    def loop(self, op: Op, live: set[str]) -> set[str]:
        body = self.program.blocks[op.blocks[0]]
        state = {i for i, cell in enumerate(op.writes) if cell in live}
        head = live - set(op.writes) if self.program.pir else live | {op.reads[0]}
        while True:
            entry = self.block(op.blocks[0], head, [0, *(i + 1 for i in state)])
            carried = {i for i, cell in enumerate(body.arguments) if cell in entry}
            if carried <= state and entry - body.cells <= head:
                self.results.update((op, i) for i in state)
                return head | {op.reads[0], *(op.reads[i + 1] for i in state)}
            state, head = state | carried, head | (entry - body.cells)


def dead_ops(program: Program, targets: Collection[Op]) -> list[str]:
    live, found = Liveness(program, targets), []
    owned = {0} | {index for op in live.ops for index in op.blocks}
    for index, block in enumerate(program.blocks):
        found += [] if index in owned else [f"block {index}"]
        for position, op in enumerate(block.ops):
            if op not in live.ops:
                found.append(f"op {index}:{position} ({op.type})")
            elif op.blocks:
                unused = (cell for i, cell in enumerate(op.writes) if (op, i) not in live.results)
                found += [f"result {cell} of {index}:{position} ({op.type})" for cell in unused]
    return found


def dead_names(program: Program) -> list[str]:
    """Legacy variables that no op names, and names in an owner's slots that its body does not use."""
    scopes, named, found = Scopes(program.record), set(), []
    for index, block in enumerate(program.blocks):
        for position, op in enumerate(block.ops):
            inputs, outputs = op.record.inputs, op.record.outputs
            named |= {scopes.cell(x, index) for x in (*names_in([*inputs, *outputs]), *names_in_attributes(op.record))}
            if op.blocks:
                writes = {*program.all_writes(op), op.reads[0]}
                results = [slot for slot in outputs if slot.parameter not in SCOPE_SLOTS]
                for slots, used in ((inputs, writes | set(program.all_reads(op))), (results, writes)):
                    unused = (x for x in names_in(slots) if scopes.cell(x, index) not in used)
                    found += [f"{name} in the slots of {index}:{position}" for name in unused]
    return found + [f"variable {cell}" for block in program.blocks for cell in sorted(block.cells - named)]


def dead_parts(program: Program, targets: Collection[Op] = ()) -> list[str]:
    """An op that is itself a target stays, even where a feed replaces what it writes."""
    return dead_ops(program, targets) + ([] if program.pir else dead_names(program))
