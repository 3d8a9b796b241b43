"""Writes resources/backends from the real tools, which scripts/install-backends installs.

Arguments such as `openvino` or `rknn:rk3588` choose the tools. Without any, all tables are made.
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field

from .tools import (
    CACHE,
    CHECKOUT,
    LITE,
    NEW_PADDLE2ONNX,
    OLD_PADDLE2ONNX,
    ONNX_TOOLS,
    OPENVINO,
    RKNN,
    SETTINGS,
    TOOLS,
    Tool,
)

# The converter handles these itself, so they are in none of its lists.
UNLISTED_LEGACY = ("while", "conditional_block", "select_input")
UNLISTED_PIR = ("while", "if")
# PIR types that Paddle2ONNX looks up under another PIR type.
LOOKED_UP_AS = {
    "batch_norm_": "batch_norm",
    "assign_value_": "assign_value",
    "repeat_interleave_with_tensor_index": "repeat_interleave",
}
# Where Paddle's translator does not go by the name of a legacy op's kernel.
TRANSLATED_TO = {
    "conditional_block": "if",
    "lod_array_length": "array_length",
    "lookup_table": "embedding",
    "matmul": "matmul",
    "mul": "matmul",
    "read_from_array": "array_read",
    "tensor_array_to_tensor": "array_to_tensor",
    "tril_triu": "tril",
    "write_to_array": "array_write_",
}
KERNEL_ENDINGS = ("_with_xshape", "_raw", "_infer")


@dataclass
class Vocabulary:
    legacy: set[str] = field(default_factory=set)
    pir: set[str] = field(default_factory=set)
    kernels: dict[str, str] = field(default_factory=dict)

    def in_pir(self, legacy: str) -> str:
        name = TRANSLATED_TO.get(legacy) or self.kernels.get(legacy, legacy)
        for ending in KERNEL_ENDINGS:
            name = name.removesuffix(ending)
        return name


def vocabulary() -> Vocabulary:
    """Of both generations of Paddle, the newer having the last word."""
    known = Vocabulary()
    for tool in (OLD_PADDLE2ONNX, NEW_PADDLE2ONNX):
        command = [str(CACHE / f"{tool.family}-{tool.version}/bin/python"), "-m", "scripts.tools.backends.vocabulary"]
        answer = json.loads(subprocess.run(command, cwd=CHECKOUT, capture_output=True, check=True).stdout)
        known.legacy.update(answer["legacy"])
        known.pir = set(answer["pir"])
        known.kernels |= answer["kernels"]
    return known


def pir_types(listed: set[str], known: Vocabulary) -> set[str]:
    """Paddle2ONNX 2 lists some PIR ops under their legacy names."""
    types = {name if name in known.pir else known.in_pir(name) for name in listed if not name.startswith("builtin_")}
    types |= {"add_n"} if "sum" in listed else set()
    return types | {alias for alias, name in LOOKED_UP_AS.items() if name in listed} | set(UNLISTED_PIR)


def onnx_rows(tool: Tool) -> list[str]:
    command = [str(CACHE / "onnx/bin/python"), "-B", "-m", "scripts.tools.backends.onnx_rows", str(tool)]
    done = subprocess.run(command, env=os.environ | SETTINGS, stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.splitlines()


def table_of(tool: Tool, known: Vocabulary) -> list[str]:
    lines = [f"# Made from {tool} by scripts/tools/backends.", f"name: {tool.name}", f"version: {tool.version}"]
    if tool not in TOOLS:
        return [*lines, "reads: onnx", *(["sizes: fixed"] if tool in RKNN else []), "", *onnx_rows(tool)]
    listed = tool.listed(sorted(known.legacy | known.pir))
    if tool == OPENVINO:
        return [*lines, "reads: legacy, onnx", "", "[legacy]", *sorted(listed), "", "[onnx]", *onnx_rows(tool)]
    if tool != NEW_PADDLE2ONNX:
        return [*lines, "reads: legacy", "", *sorted(listed | set(UNLISTED_LEGACY if tool == OLD_PADDLE2ONNX else ()))]
    types = pir_types(listed, known)
    translated = {name for name in (*known.kernels, *TRANSLATED_TO) if known.in_pir(name) in types}
    return [
        *lines,
        "reads: pir",
        "translates: legacy",
        "",
        "[pir]",
        *sorted(types),
        "",
        "[legacy]",
        *sorted(translated),
    ]


def main() -> None:
    known = vocabulary()
    folder = CHECKOUT / "resources" / "backends"
    folder.mkdir(exist_ok=True)
    for tool in dict.fromkeys([*TOOLS, *ONNX_TOOLS]):
        file = folder / f"{tool.name.replace(':', '-')}-{tool.version}.txt"
        if not sys.argv[1:] or tool.name in sys.argv[1:]:
            file.write_text("\n".join(table_of(tool, known)) + "\n")
            print("Made", file.name)
        if tool in LITE:  # It knows some types that Paddle's CPU build does not.
            known.legacy.update(line for line in file.read_text().splitlines() if line.isidentifier())


main()
