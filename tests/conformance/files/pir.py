"""Reads PIR JSON, and makes its ops."""

from collections.abc import Sequence
from typing import Any

from .program import Block, Op, Program

Json = dict[str, Any]
DENSE = "0.t_dtensor"
DTYPES = {"bool": "0.t_bool", "int32": "0.t_i32", "int64": "0.t_i64", "float32": "0.t_f32", "float64": "0.t_f64"}


def top_block(tree: Json) -> Json:
    block: Json = tree["program"]["regions"][0]["blocks"][0]
    return block


def blocks_of(op: Json) -> list[Json]:
    return [block for region in op.get("regions", ()) for block in region["blocks"]]


def results_of(op: Json) -> list[Json]:
    return [op["O"]] if op["#"] == "p" else list(op["O"])


def changed_operand(kind: str) -> int | None:
    """The operand that an op changes in place and returns as its first result."""
    if not kind.endswith("_") or kind == "batch_norm_":  # In test mode, batch norm leaves its statistics alone.
        return None
    return 1 if kind == "assign_out_" else 0


def plain(attribute: Json) -> Any:
    return [plain(x) for x in attribute["D"]] if attribute["#"] == "0.a_array" else attribute.get("D")


def define(program: Program, block: Block, number: int, value_type: Json, alias: str | None = None) -> str:
    assert number not in program.cell_of, f"%{number} is defined twice"
    cell = program.cell_of[number] = alias or f"%{number}"
    if alias is None:
        block.cells.add(cell)
    if value_type["#"] == DENSE:
        program.tensors.add(cell)
    return cell


def read_block(program: Program, record: Json, outer: frozenset[int]) -> int:
    index, block = len(program.blocks), Block()
    program.blocks.append(block)
    block.arguments = [define(program, block, x["#"], x["TT"]) for x in record["args"]]
    visible = {*outer, *(x["#"] for x in record["args"])}
    for op in record["ops"]:
        is_parameter = op["#"] == "p"
        kind = "parameter" if is_parameter else op["#"].split(".", 1)[1]
        attributes = {"name": op["A"][3]} if is_parameter else {x["N"]: plain(x["AT"]) for x in op["A"] if "AT" in x}
        operands = [x["%"] for x in op.get("I", ()) if x["%"]]
        assert visible.issuperset(operands), f"{kind} reads {operands}, and not all of them are in scope"
        reads, changed = [program.cell_of[x] for x in operands], changed_operand(kind)
        writes = [
            define(program, block, x["%"], x["TT"], reads[changed] if i == 0 and changed is not None else None)
            for i, x in enumerate(results_of(op))
        ]
        blocks = [read_block(program, inner, frozenset(visible)) for inner in blocks_of(op)]
        visible.update(x["%"] for x in results_of(op))
        block.ops.append(Op(kind, reads, writes, attributes, op, blocks))
        if is_parameter:
            program.weights[writes[0]] = attributes["name"]
    return index


def read(tree: Json) -> Program:
    program = Program(pir=True, record=tree)
    read_block(program, top_block(tree), frozenset())
    return program


def tensor_type(dtype: str, shape: Sequence[int]) -> Json:
    return {"#": DENSE, "D": [{"#": DTYPES[dtype]}, list(shape), "NCHW", [], 0]}


def attribute(kind: str, value: Any) -> Json:
    return {"#": kind, "D": value}


def make_op(kind: str, operands: Sequence[int], results: dict[int, Json], **attributes: Json) -> Json:
    flags = attribute("0.a_array", [attribute("0.a_bool", True) for _ in results])
    return {
        "#": kind,
        "A": [{"AT": value, "N": name} for name, value in attributes.items()],
        "I": [{"%": number} for number in operands],
        "O": [{"%": number, "TT": value_type} for number, value_type in results.items()],
        "OA": [{"AT": flags, "N": "persistable" if kind == "1.fetch" else "stop_gradient"}],
    }


def make_data(name: str, number: int, value_type: Json) -> Json:
    element, shape = value_type["D"][:2]
    return make_op(
        "1.data",
        [],
        {number: value_type},
        name=attribute("0.a_str", name),
        shape=attribute("1.a_intarray", shape),
        dtype=attribute("1.a_dtype", next(dtype for dtype, tag in DTYPES.items() if tag == element["#"])),
        place=attribute("1.a_place", [0, 0, ""]),
    )


def make_fetch(name: str, column: int, operand: int, number: int, value_type: Json) -> Json:
    attributes = {"name": attribute("0.a_str", name), "col": attribute("0.a_i32", column)}
    return make_op("1.fetch", [operand], {number: value_type}, **attributes)
