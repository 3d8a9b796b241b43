"""Reads a ProgramDesc."""

from pathlib import Path

from google.protobuf import text_format

from .program import Block, Op, Program
from .schema import ATTRIBUTE_FIELDS, Message, names_in, names_in_attributes, pb

TEXT_SUFFIXES = (".pbtxt", ".prototxt")
NOT_WEIGHTS = (pb.VarType.FEED_MINIBATCH, pb.VarType.FETCH_LIST, pb.VarType.READER, pb.VarType.RAW)
CONDITION_SLOTS = {"while": "Condition", "conditional_block": "Cond"}


def parse(path: Path) -> Message:
    if path.suffix in TEXT_SUFFIXES:
        return text_format.Parse(path.read_text(), pb.ProgramDesc())
    return pb.ProgramDesc.FromString(path.read_bytes())


class Scopes:
    """Resolves names. The cell of a variable of block 0 is its name; any other is `NAME in BLOCK`."""

    def __init__(self, desc: Message) -> None:
        self.parents = [block.parent_idx for block in desc.blocks]
        self.declared = [{variable.name for variable in block.vars} for block in desc.blocks]

    def cell(self, name: str, block: int) -> str:
        while name not in self.declared[block]:
            block = self.parents[block]
            assert block >= 0, f"{name} is not declared"
        return f"{name} in {block}" if block else name


def read_op(desc: Message, block: int, scopes: Scopes) -> Op:
    attributes = {x.name: getattr(x, ATTRIBUTE_FIELDS[x.type]) for x in desc.attrs if x.type in ATTRIBUTE_FIELDS}
    reads, writes = names_in(desc.inputs) + names_in_attributes(desc), names_in(desc.outputs)
    if desc.type in CONDITION_SLOTS:  # The other slots only repeat what the body does, and may be wrong.
        reads, writes = names_in([x for x in desc.inputs if x.parameter == CONDITION_SLOTS[desc.type]]), []
    elif desc.type == "batch_norm" and (attributes.get("is_test") or attributes.get("use_global_stats")):
        writes = names_in([x for x in desc.outputs if x.parameter not in ("MeanOut", "VarianceOut")])
    elif desc.type == "assign" and reads == writes:
        reads, writes = [], []
    elif desc.type == "feed":
        reads = []
    elif desc.type == "fetch":
        writes = []
    reads, writes = ([scopes.cell(name, block) for name in names] for names in (reads, writes))
    return Op(desc.type, reads, writes, attributes, desc, [x.block_idx for x in desc.attrs if x.type == pb.BLOCK])


def read(desc: Message) -> Program:
    program, scopes = Program(pir=False, record=desc), Scopes(desc)
    for index, block in enumerate(desc.blocks):
        cells = {scopes.cell(variable.name, index): variable for variable in block.vars}
        program.blocks.append(Block([read_op(op, index, scopes) for op in block.ops], cells=set(cells)))
        program.tensors |= {cell for cell, x in cells.items() if x.type.type == pb.VarType.LOD_TENSOR}
        program.weights |= {
            cell: x.name for cell, x in cells.items() if x.persistable and x.type.type not in NOT_WEIGHTS
        }
    return program
