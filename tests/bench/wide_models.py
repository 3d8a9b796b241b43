"""Writes models with thousands of inputs, outputs or weight files. No framework is used, since each takes minutes."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path

# Every tensor is float32 of this shape.
SHAPE = (1, 4)


@dataclass(frozen=True)
class Op:
    type: str  # A key of SPELLINGS.
    operands: tuple[str, ...]
    result: str


@dataclass(frozen=True)
class Graph:
    inputs: list[str]
    ops: list[Op]
    outputs: list[str]


SPELLINGS = {
    "relu": {"legacy": "relu", "pir": "relu", "onnx": "Relu"},
    "tanh": {"legacy": "tanh", "pir": "tanh", "onnx": "Tanh"},
    "add": {"legacy": "elementwise_add", "pir": "add", "onnx": "Add"},
}


def lanes(count: int) -> Graph:
    """y0 = tanh(relu(x0)), y1 = tanh(relu(x1)), and so on."""
    ops = [op for i in range(count) for op in (Op("relu", (f"x{i}",), f"h{i}"), Op("tanh", (f"h{i}",), f"y{i}"))]
    return Graph([f"x{i}" for i in range(count)], ops, [f"y{i}" for i in range(count)])


def tower(count: int) -> Graph:
    """Residual blocks of three ops, one after another, with as many ops in all as the count allows."""
    ops = [
        op
        for i in range((count - 2) // 3)
        for op in (
            Op("relu", (f"x{i}",), f"a{i}"),
            Op("tanh", (f"a{i}",), f"b{i}"),
            Op("add", (f"x{i}", f"b{i}"), f"x{i + 1}"),
        )
    ]
    return Graph(["x0"], ops, [ops[-1].result])


def varint(number: int) -> bytes:
    number %= 1 << 64
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def field(number: int, *values: int | str | bytes) -> bytes:
    """Encodes a protobuf field once for each value."""

    def encode(value: int | str | bytes) -> bytes:
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        payload = value.encode() if isinstance(value, str) else value
        return varint(number << 3 | 2) + varint(len(payload)) + payload

    return b"".join(map(encode, values))


# The numbers are those of proto/program_desc.proto.
FP32, LOD_TENSOR, FEED_MINIBATCH, FETCH_LIST = 5, 7, 9, 10
TENSOR_DESC = field(1, FP32) + field(2, *SHAPE)


def legacy_program(graph: Graph, weights: list[str]) -> bytes:
    def variable(name: str, kind: bytes, *, persistable: bool) -> bytes:
        return field(1, name) + field(2, kind) + field(3, persistable)

    def op_desc(kind: str, operands: tuple[str, ...], result: str, **attributes: int) -> bytes:
        slots = (field(1, slot) + field(2, name) for slot, name in zip("XY", operands, strict=False))
        integers = (field(1, name) + field(2, 0) + field(3, value) for name, value in attributes.items())
        return field(1, *slots) + field(2, field(1, "Out") + field(2, result)) + field(3, kind) + field(4, *integers)

    tensor = field(1, LOD_TENSOR) + field(3, field(1, TENSOR_DESC))
    variables = [
        variable("feed", field(1, FEED_MINIBATCH), persistable=True),
        variable("fetch", field(1, FETCH_LIST), persistable=True),
        *(variable(name, tensor, persistable=True) for name in weights),
        *(variable(name, tensor, persistable=False) for name in graph.inputs + [op.result for op in graph.ops]),
    ]
    ops = [
        *(op_desc("feed", ("feed",), name, col=i) for i, name in enumerate(graph.inputs)),
        *(op_desc(SPELLINGS[op.type]["legacy"], op.operands, op.result) for op in graph.ops),
        *(op_desc("fetch", (name,), "fetch", col=i) for i, name in enumerate(graph.outputs)),
    ]
    return field(1, field(1, 0) + field(2, -1) + field(3, *variables) + field(4, *ops))


def pir_program(graph: Graph) -> bytes:
    tensor = {"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, SHAPE, "NCHW", [], 0]}
    ids: dict[str, int] = {}
    ops: list[object] = []

    def add(kind: str, operands: tuple[str, ...], result: str, **attributes: tuple[str, object]) -> None:
        entries = [{"AT": {"#": tag, "D": value}, "N": name} for name, (tag, value) in attributes.items()]
        reads = [{"%": ids[name]} for name in operands]
        ids[result] = len(ops) + 1
        ops.append({"#": f"1.{kind}", "A": entries, "I": reads, "O": [{"%": ids[result], "TT": tensor}], "OA": []})

    for name in graph.inputs:
        add("data", (), name, name=("0.a_str", name), shape=("1.a_intarray", SHAPE), dtype=("1.a_dtype", "float32"))
    for op in graph.ops:
        add(SPELLINGS[op.type]["pir"], op.operands, op.result)
    for column, name in enumerate(graph.outputs):
        add("fetch", (name,), name, name=("0.a_str", name), col=("0.a_i32", column))
    region = {"#": "region_0", "blocks": [{"#": "block_0", "args": [], "ops": ops}]}
    program = {"base_code": {"magic": "pir", "trainable": False, "version": 4}, "program": {"regions": [region]}}
    return json.dumps(program, separators=(",", ":")).encode()


def onnx_program(graph: Graph) -> bytes:
    """The numbers are those of onnx.proto."""
    tensor = field(1, field(1, 1) + field(2, field(1, *(field(1, size) for size in SHAPE))))
    nodes = (field(1, *op.operands) + field(2, op.result) + field(4, SPELLINGS[op.type]["onnx"]) for op in graph.ops)
    inputs, outputs = ([field(1, name) + field(2, tensor) for name in ends] for ends in (graph.inputs, graph.outputs))
    body = field(1, *nodes) + field(2, "wide") + field(11, *inputs) + field(12, *outputs)
    return field(1, 8) + field(7, body) + field(8, field(2, 13))


def write_model(graph: Graph, form: str, folder: Path) -> Path:
    """Returns the path of the program."""
    folder.mkdir(parents=True)
    if form == "legacy":
        program, content = folder / "model.pdmodel", legacy_program(graph, [])
    elif form == "pir":
        program, content = folder / "model.json", pir_program(graph)
    else:
        program, content = folder / "model.onnx", onnx_program(graph)
    program.write_bytes(content)
    return program


def write_scattered(count: int, folder: Path) -> Path:
    """Writes a legacy model that adds `count` weights to its input, each from a file of its own."""
    weights = [f"w{i}" for i in range(count)]
    ops = [Op("add", (f"sum{i}", weight), f"sum{i + 1}") for i, weight in enumerate(weights)]
    record = struct.pack("<IQIi", 0, 0, 0, len(TENSOR_DESC)) + TENSOR_DESC + bytes(4 * SHAPE[0] * SHAPE[1])
    folder.mkdir(parents=True)
    for weight in weights:
        (folder / weight).write_bytes(record)
    (folder / "__model__").write_bytes(legacy_program(Graph(["sum0"], ops, [f"sum{count}"]), weights))
    return folder / "__model__"
