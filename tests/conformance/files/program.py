"""A program of either format, as ops that read and write cells.

A cell is one piece of storage: a legacy variable, or a PIR value together with the results that alias it in place.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

INPUT_OPS = ("feed", "data")
END_OPS = (*INPUT_OPS, "fetch")


@dataclass(eq=False)
class Op:
    type: str
    reads: list[str]  # For an owner of blocks, without what its blocks capture.
    writes: list[str]  # Likewise without what its blocks write.
    attributes: dict[str, Any]
    record: Any  # The op as the file has it.
    blocks: list[int] = field(default_factory=list)


@dataclass
class Block:
    ops: list[Op] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    cells: set[str] = field(default_factory=set)  # Those that live in this block.


@dataclass
class Program:
    pir: bool
    record: Any
    blocks: list[Block] = field(default_factory=list)
    weights: dict[str, str] = field(default_factory=dict)  # The name of each cell that is loaded.
    tensors: set[str] = field(default_factory=set)  # The cells that hold one dense tensor.
    cell_of: dict[int, str] = field(default_factory=dict)  # By PIR id.

    @property
    def ops(self) -> list[Op]:
        return self.blocks[0].ops

    def inputs(self) -> dict[str, int]:
        """The position of each input's op, by name, in feed order."""
        found = [(i, op) for i, op in enumerate(self.ops) if op.type in INPUT_OPS]
        if self.pir:
            return {op.attributes["name"]: i for i, op in found}
        return {op.writes[0]: i for i, op in sorted(found, key=lambda pair: pair[1].attributes["col"])}

    def fetches(self) -> list[int]:
        """The positions of the fetch ops, in fetch order."""
        found = [i for i, op in enumerate(self.ops) if op.type == "fetch"]
        return sorted(found, key=lambda i: self.ops[i].attributes["col"])

    def output_names(self) -> list[str]:
        return [self.ops[i].attributes["name"] if self.pir else self.ops[i].reads[0] for i in self.fetches()]

    def within(self, op: Op) -> Iterator[Op]:
        """The op and those that it owns, at any depth."""
        yield op
        for block in op.blocks:
            for inner in self.blocks[block].ops:
                yield from self.within(inner)

    def all_reads(self, op: Op) -> list[str]:
        return list(dict.fromkeys(cell for inner in self.within(op) for cell in inner.reads))

    def all_writes(self, op: Op) -> list[str]:
        return list(dict.fromkeys(cell for inner in self.within(op) for cell in inner.writes))
