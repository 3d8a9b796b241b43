"""Paddle's own ProgramDesc schema, and short ways to fill it."""

import importlib.util
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

Message = Any
Slots = Mapping[str, Sequence[str]]


def load_schema() -> Any:
    """Loads the one module, since importing all of Paddle takes seconds."""
    package = importlib.util.find_spec("paddle")
    assert package and package.origin, "Paddle is not installed: use scripts/conformance"
    path = Path(package.origin).parent / "base" / "proto" / "framework_pb2.py"
    spec = importlib.util.spec_from_file_location("framework_pb2", path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


pb = load_schema()
DTYPES = {"bool": 0, "int32": 2, "int64": 3, "float32": 5}
EMPTY = "@EMPTY@"
ATTRIBUTE_FIELDS = {
    pb.INT: "i",
    pb.FLOAT: "f",
    pb.STRING: "s",
    pb.INTS: "ints",
    pb.STRINGS: "strings",
    pb.BOOLEAN: "b",
    pb.BLOCK: "block_idx",
    pb.BLOCKS: "blocks_idx",
    pb.LONGS: "longs",
    pb.VAR: "var_name",
    pb.VARS: "vars_name",
    pb.SCALARS: "scalars",
}


def make_op(kind: str, inputs: Slots, outputs: Slots, **attributes: tuple[int, Any]) -> Message:
    """Each attribute is its type and its value."""
    op = pb.OpDesc(type=kind)
    for slots, names in ((op.inputs, inputs), (op.outputs, outputs)):
        for slot in sorted(names):
            slots.add(parameter=slot, arguments=names[slot])
    for name, (attribute_type, value) in attributes.items():
        op.attrs.add(name=name, type=attribute_type, **{ATTRIBUTE_FIELDS[attribute_type]: value})
    return op


def declare_tensor(block: Message, name: str, dtype: str, shape: Sequence[int], persistable: bool = False) -> None:
    variable = block.vars.add(name=name, persistable=persistable)
    variable.type.type = pb.VarType.LOD_TENSOR
    variable.type.lod_tensor.tensor.data_type = DTYPES[dtype]
    variable.type.lod_tensor.tensor.dims.extend(shape)


def set_ends(block: Message, inputs: Sequence[str], outputs: Sequence[str]) -> None:
    """Replaces the feed and fetch ops of block 0."""
    feeds = [make_op("feed", {"X": ["feed"]}, {"Out": [x]}, col=(pb.INT, i)) for i, x in enumerate(inputs)]
    fetches = [make_op("fetch", {"X": [x]}, {"Out": ["fetch"]}, col=(pb.INT, i)) for i, x in enumerate(outputs)]
    set_ops(block, [*feeds, *(op for op in block.ops if op.type not in ("feed", "fetch")), *fetches])
    for name, kind in (("feed", pb.VarType.FEED_MINIBATCH), ("fetch", pb.VarType.FETCH_LIST)):
        if all(variable.name != name for variable in block.vars):
            block.vars.add(name=name, persistable=True).type.type = kind


def set_ops(block: Message, ops: Sequence[Message]) -> None:
    """`ops` may include those that the block has now."""
    copies = pb.BlockDesc(ops=ops)
    del block.ops[:]
    block.ops.extend(copies.ops)


def names_in(slots: Sequence[Message]) -> list[str]:
    return [name for slot in slots for name in slot.arguments if name != EMPTY]


def names_in_attributes(op: Message) -> list[str]:
    return [name for x in op.attrs for name in ([x.var_name] if x.type == pb.VAR else x.vars_name)]
