"""Writes resources/backends/*-needs.yaml: the attributes and outputs that Paddle can do without, and a tool cannot.

Each op of a tool's table is converted alone, once whole and once without each of its parts. Run it from the top of the
checkout, with the Python of Paddle 2.6.2:

    ~/.cache/shears/paddle-2.6.2/bin/python -m scripts.tools.backends.needs
"""

import re
import tempfile
import textwrap
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from paddle.base import core, framework
from paddle.base.proto import framework_pb2 as pb

from .driver import CONVERTED, LOG
from .tools import CHECKOUT, LITE, OLD_PADDLE2ONNX, OPENVINO, Tool

TABLES = CHECKOUT / "resources" / "backends"
# How Lite, Paddle2ONNX and OpenVINO name an attribute that they miss.
MISSED = re.compile(r"(?:No attributes called|Cannot found attribute|Attribute with name) '?(\w+)")
FIELDS = {"INT": "i", "LONG": "l", "FLOAT": "f", "FLOAT64": "float64", "STRING": "s", "BOOLEAN": "b"}
LIST_FIELDS = {"INTS": "ints", "LONGS": "longs", "FLOATS": "floats", "FLOAT64S": "float64s", "STRINGS": "strings"}
KINDS = {bool: "BOOLEAN", int: "INT", float: "FLOAT", str: "STRING"}
# Paddle 2.6 has these numbers in its kernels, and no attribute for them any more.
FIXED: dict[str, dict[str, Any]] = {
    "relu6": {"threshold": 6.0},
    "swish": {"beta": 1.0},
    "hard_swish": {"threshold": 6.0, "scale": 6.0, "offset": 3.0},
}
ITEM_TYPES = {"INT": "int32", "LONG": "int64", "FLOAT": "float32", "FLOAT64": "float64", "STRING": "text"}
INDEX_OUTPUTS = {"Mask": "int32", "MaxIndex": "int32", "Index": "int32", "Indices": "int64", "NmsRoisNum": "int32"}
# A tool reads these only for some operands or attributes, which a probe does not vary.
CONDITIONAL = {"fp32_values", "str_value", "starts", "ends", "steps", "shifts", "repeat_times", "expand_times"}
OF_EVERY_OP = ("op_role", "op_role_var", "op_namescope", "op_callstack", "op_device", "with_quant_attr")


@dataclass(frozen=True)
class Part:
    """An output, or an attribute of the type `kind`."""

    name: str
    kind: str = "output"
    default: Any = None
    is_optional: bool = False


@dataclass(frozen=True)
class Probe:
    proto: Any
    parts: tuple[Part, ...]

    def without(self, part: Part) -> "Probe":
        return replace(self, parts=tuple(other for other in self.parts if other is not part))


def whole(proto: Any) -> Probe:
    defaults = core.get_op_attrs_default_value(proto.type.encode())
    extras = core.get_op_extra_attrs(proto.type) | FIXED.get(proto.type, {})
    parts = {name: Part(name, KINDS[type(x)], x, True) for name, x in extras.items() if type(x) in KINDS}
    for attribute in proto.attrs:
        kind = pb.AttrType.Name(attribute.type)
        if attribute.name not in OF_EVERY_OP and kind in FIELDS | LIST_FIELDS:
            # Paddle widens `dim` as it loads it, and the tools take only the narrow form.
            narrowed = "INTS" if (attribute.name, kind) == ("dim", "LONGS") else kind
            is_optional = attribute.name in defaults and attribute.name not in CONDITIONAL
            parts[attribute.name] = Part(attribute.name, narrowed, defaults.get(attribute.name), is_optional)
    outputs = [Part(x.name, is_optional=x.dispensable or x.intermediate or x.extra) for x in proto.outputs]
    return Probe(proto, (*parts.values(), *outputs))


def add_attribute(op: Any, part: Part) -> None:
    attribute = op.attrs.add(name=part.name, type=pb.AttrType.Value(part.kind))
    if part.kind in LIST_FIELDS:
        any_list: list[Any] = [] if part.kind == "STRINGS" else [1, 1]
        getattr(attribute, LIST_FIELDS[part.kind]).extend(any_list if part.default is None else part.default)
    else:
        any_value = {"pooling_type": "max", "dtype": 5, "in_dtype": 5}.get(
            part.name, "" if part.kind == "STRING" else 2
        )
        setattr(attribute, FIELDS[part.kind], any_value if part.default is None else part.default)
        if part.name == "is_test":
            attribute.b = True


def program_of(probe: Probe) -> bytes:
    program = pb.ProgramDesc()
    block = program.blocks.add(idx=0, parent_idx=-1)
    block.vars.add(name="feed", persistable=True).type.type = pb.VarType.FEED_MINIBATCH
    block.vars.add(name="fetch", persistable=True).type.type = pb.VarType.FETCH_LIST

    def add_op(op_type: str, inputs: dict[str, str], outputs: dict[str, str], attributes: list[Part]) -> None:
        op = block.ops.add(type=op_type)
        for slots, names in ((op.inputs, inputs), (op.outputs, outputs)):
            for slot, name in names.items():
                slots.add(parameter=slot, arguments=[name] if name else [])
        for attribute in attributes:
            add_attribute(op, attribute)

    inputs = {slot.name: "" if slot.dispensable and slot.name != "X" else slot.name for slot in probe.proto.inputs}
    outputs = {part.name: f"{part.name}.out" for part in probe.parts if part.kind == "output"}
    for name in filter(None, (*inputs.values(), *outputs.values())):
        declared = block.vars.add(name=name).type
        declared.type, declared.lod_tensor.tensor.data_type = pb.VarType.LOD_TENSOR, pb.VarType.FP32
        declared.lod_tensor.tensor.dims.extend([2, 2, 2, 2])
    for column, name in enumerate(filter(None, inputs.values())):
        add_op("feed", {"X": "feed"}, {"Out": name}, [Part("col", "INT", column)])
    add_op(probe.proto.type, inputs, outputs, [part for part in probe.parts if part.kind != "output"])
    add_op("fetch", {"X": f"{result_of(probe.proto)}.out"}, {"Out": "fetch"}, [Part("col", "INT", 0)])
    return bytes(program.SerializeToString())


def result_of(proto: Any) -> str:
    names = [slot.name for slot in proto.outputs]
    return str(next((name for name in ("Out", "Y", "Output", "Hidden") if name in names), names[0]))


def attempt(tool: Tool, probes: list[Probe]) -> list[str]:
    """For each, the attribute that the tool misses, or else its last words if it fails, or else an empty text."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for number, probe in enumerate(probes):
            (folder / f"{number}.pdmodel").write_bytes(program_of(probe))
        (folder / "batch").write_text("".join(f"{folder}/{number}.pdmodel\t\n" for number in range(len(probes))))
        tool.drive(folder, "--batch", folder / "batch").check_returncode()
        answers = []
        for done in (folder / str(number) for number in range(len(probes))):
            log = (done / LOG).read_text(errors="replace")
            missed, checks = MISSED.search(log), re.findall(r"Check '?fail[^:]*: *(\w+)", log)
            answers.append("" if (done / CONVERTED).exists() else missed[1] if missed else f"fails {checks[-1:]}")
        return answers


def literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, str):
        return f"'{value}'"
    return str(np.float32(value)) if isinstance(value, float) else str(int(value))


def rule_of(op_type: str, part: Part) -> str:
    if part.kind == "output":
        is_bytes = op_type in ("dropout", "rnn")
        return f"needs: {part.name}, as: {'uint8' if is_bytes else INDEX_OUTPUTS.get(part.name, 'float32')}"
    item_type = ITEM_TYPES.get(part.kind.removesuffix("S"), "bool") + " list" * (part.kind in LIST_FIELDS)
    return f'needs: {part.name}, as: {item_type}, to: "{literal(part.default)}"'


def needs_of(tool: Tool) -> list[tuple[str, str]]:
    """Each is a rule with the type of op that it holds for."""
    types = set((TABLES / f"{tool.name.replace(':', '-')}-{tool.version}.txt").read_text().split()) - {"feed", "fetch"}
    probes = [whole(proto) for proto in framework.get_all_op_protos() if proto.type in types and proto.outputs]
    lacking = [
        (probe.without(part), part, answer)
        for probe, answer in zip(probes, attempt(tool, probes), strict=True)
        for part in probe.parts
        if part.is_optional and (part.kind != "output" or part.name != result_of(probe.proto))
    ]
    answers = attempt(tool, [probe for probe, _, _ in lacking])
    return [
        (rule_of(probe.proto.type, part), probe.proto.type)
        for (probe, part, when_whole), answer in zip(lacking, answers, strict=True)
        if (answer not in ("", when_whole) if part.kind == "output" else answer == part.name)
    ]


def shortest_names(tools: list[Tool], family: list[Tool]) -> str:
    names, left = [], set(tools)
    for name in ("{0.family}", "{0.family}@{0.version}", "{0.name}", "{0}"):
        for tool in family:
            meant = {other for other in family if name.format(other) == name.format(tool)}
            if tool in left and meant <= set(tools) and (len(meant) > 1 or name == "{0}"):
                names.append(name.format(tool))
                left -= meant
    return " ".join(names)


def write_rules(family: list[Tool]) -> None:
    needers: dict[tuple[str, str], list[Tool]] = defaultdict(list)
    for tool in family:
        for need in needs_of(tool):
            needers[need].append(tool)
    types: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (rule, op_type), tools in sorted(needers.items(), key=lambda entry: entry[0]):
        types[rule, shortest_names(tools, family)].append(op_type)
    lines = ["# Made by scripts/tools/backends/needs.py."]
    for (rule, names), listed in types.items():
        text = f'- {{{rule}, for: "{names}", ops: {" ".join(listed)}}}'
        lines += textwrap.wrap(text, 120, subsequent_indent="   ", break_on_hyphens=False)
    (TABLES / f"{family[0].family}-needs.yaml").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    for tools in (LITE, [OLD_PADDLE2ONNX], [OPENVINO]):
        write_rules(tools)
