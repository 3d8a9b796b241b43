"""Writes core/formats/legacy/registry.inc: what Paddle 2.6.2 says of the legacy ops that a conversion may write.

It also writes core/ops/paddle2_kernels.inc, with the element types that this version computes those ops in.

It keeps the ops that the table has. Run it from the top of the checkout, with that version's Python, to add one:

    ~/.cache/shears/paddle-2.6.2/bin/python -m scripts.tools.legacy_registry --add TYPE
"""

import argparse
import re
import textwrap
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle.base import core, framework
from paddle.base.proto import framework_pb2

VERSION = "2.6.2"
CHECKOUT = Path(__file__).resolve().parents[2]
TABLE = CHECKOUT / "core/formats/legacy/registry.inc"
KERNELS = CHECKOUT / "core/ops/paddle2_kernels.inc"
WIDTH = 112
# What every op has, and what only tunes one of Paddle's own kernels.
LEFT_OUT = re.compile(r"op_.*|with_quant_attr|.*mkldnn.*|use_cudnn|use_quantizer|force_fp32_output|Scale_.*|place_type")
# paddle.jit.load makes gradient ops, and fails without this.
NEEDED = {("cast", "use_mkldnn")}
# Paddle lists these apart as extras, but they decide results, or Lite aborts without them.
EXTRAS = ("threshold", "beta", "seed", "fix_seed", "round_type")
EXTRA_TYPES = {bool: "BOOLEAN", int: "INT", float: "FLOAT"}
# Paddle widens these as it loads them, and other readers take only the narrow form.
NARROWED = {("dim", "LONGS"): "INTS"}
ELEMENT_TYPES = {"float": "float32", "double": "float64", "int": "int32"}
ELEMENT_TYPES |= {"complex<float>": "complex64", "complex<double>": "complex128"}
# These kernels are registered, and the op refuses to run them.
REFUSING = {("reduce_sum", "float16"), *(("set_value", x) for x in ("int8", "uint8", "int16", "bfloat16"))}


def slot_text(slot: Any) -> str:
    marks = (("*", slot.duplicable), ("?", slot.dispensable), ("~", slot.intermediate or slot.extra))
    return str(slot.name) + "".join(mark for mark, applies in marks if applies)


def value_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(value_text, value))
    if isinstance(value, float):
        return str(np.float32(value))
    text = str(int(value) if isinstance(value, bool) else value)
    assert not re.search(r'[ ,|"\\]', text), text
    return text


def attribute_texts(proto: Any) -> list[str]:
    defaults, texts = core.get_op_attrs_default_value(proto.type.encode()), {}
    for attribute in proto.attrs:
        name, kind = attribute.name, framework_pb2.AttrType.Name(attribute.type)
        default = f"={value_text(defaults[name])}" if name in defaults else ""
        texts[name] = f"{name}{'^' * attribute.support_tensor}:{NARROWED.get((name, kind), kind)}{default}"
    for name, value in sorted(core.get_op_extra_attrs(proto.type).items()):
        if name in EXTRAS:
            texts.setdefault(name, f"{name}:{EXTRA_TYPES[type(value)]}={value_text(value)}")
    return [text for name, text in texts.items() if not LEFT_OUT.fullmatch(name) or (proto.type, name) in NEEDED]


def description(proto: Any) -> str:
    parts = (map(slot_text, proto.inputs), map(slot_text, proto.outputs), attribute_texts(proto))
    return " | ".join(" ".join(part) for part in parts)


def type_text(name: str) -> str:
    revision = core.get_op_version_map().get(name)
    return f"{name}:{revision.version_id()}" if revision and revision.version_id() else name


def row(types: list[str], described: str) -> str:
    text = f"{' '.join(types)} | {described}"
    lines = textwrap.wrap(text, WIDTH, drop_whitespace=False, break_long_words=False, break_on_hyphens=False)
    return "\n    ".join(f'"{line}"' for line in lines) + ","


def listed_types() -> set[str]:
    rows = TABLE.read_text("utf-8").replace('"\n    "', "")
    return {name.split(":")[0] for head in re.findall(r'^"([^|]*)', rows, re.MULTILINE) for name in head.split()}


def element_types(name: str, kernels: list[str], library: str) -> str:
    """Kernels for any device count only where the op has none for the CPU. Those for views serve no program."""
    own = [x for x in kernels if f"library_type[{library}]" in x and "STRIDED" not in x]
    own = [x for x in own if "Place(cpu)" in x] or own
    spelt = {x[x.index("[") + 1 : x.index("]")].split("::")[-1].removesuffix("_t") for x in own}
    return " ".join(sorted(x for x in (ELEMENT_TYPES.get(y, y) for y in spelt) if (name, x) not in REFUSING))


def kernel_descriptions(names: list[str]) -> dict[str, str]:
    """Leaves out the ops that run without a kernel, or pick theirs by more than a type."""
    kernels = core._get_all_register_op_kernels()
    found = {x: [element_types(x, kernels.get(x, []), library) for library in ("PLAIN", "MKLDNN")] for x in names}
    return {name: " | ".join(parts) for name, parts in found.items() if parts[0]}


def table(descriptions: dict[str, str], reader: str) -> str:
    alike: dict[str, list[str]] = {}
    for name, described in descriptions.items():
        alike.setdefault(described, []).append(name)
    head = f"// Made by scripts/tools/legacy_registry.py from PaddlePaddle {VERSION}. {reader} explains the rows."
    return "\n".join((head, *(row(types, described) for described, types in alike.items()), ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", nargs="?", type=Path, help="where the first table goes, with the second beside it")
    parser.add_argument("--add", action="append", default=[], metavar="TYPE", help="an op, as legacy spells it")
    arguments = parser.parse_args()
    if paddle.__version__ != VERSION:
        parser.error(f"this needs PaddlePaddle {VERSION}, not {paddle.__version__}")
    protos = {proto.type: proto for proto in framework.get_all_op_protos()}
    wanted = listed_types() | set(arguments.add)
    if unknown := wanted - protos.keys():
        parser.error(f"PaddlePaddle {VERSION} has no op {', '.join(sorted(unknown))}")
    schemas = table({type_text(name): description(protos[name]) for name in sorted(wanted)}, "registry.cpp")
    kernels = table(kernel_descriptions(sorted(wanted)), "paddle2.cpp")
    paths = (arguments.output, arguments.output.with_name(KERNELS.name)) if arguments.output else (TABLE, KERNELS)
    for path, text in zip(paths, (schemas, kernels), strict=True):
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
