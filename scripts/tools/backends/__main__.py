"""Writes resources/backends from the real tools, which scripts/install-backends installs."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from .tools import CACHE, CHECKOUT, LITE, NEW_PADDLE2ONNX, OLD_PADDLE2ONNX, OPENVINO, SETTINGS, TOOLS, Tool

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


def listed_by(tool: Tool, candidates: Iterable[str]) -> set[str]:
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch) / "table"
        table.write_text("\n".join(candidates))
        done = tool.drive(Path(scratch), "--table", table)
        assert done.returncode == 0, done.stdout
        return set(table.read_text().split())


def pir_types(listed: set[str], known: Vocabulary) -> set[str]:
    """Paddle2ONNX 2 lists some PIR ops under their legacy names."""
    types = {name if name in known.pir else known.in_pir(name) for name in listed if not name.startswith("builtin_")}
    types |= {"add_n"} if "sum" in listed else set()
    return types | {alias for alias, name in LOOKED_UP_AS.items() if name in listed} | set(UNLISTED_PIR)


def onnx_types(tool: Tool) -> set[str]:
    """ONNX Runtime knows the standard ops, and those that its own optimiser writes."""
    listing = (
        "from onnxruntime.capi import onnxruntime_pybind11_state as runtime\n"
        "print(*{f'{schema.domain}:{schema.name}' for schema in runtime.get_all_operator_schema()})"
    )
    command = [str(CACHE / "onnx/bin/python"), "-c", listing]
    done = subprocess.run(command, env=os.environ | SETTINGS, capture_output=True, text=True, check=True)
    return {name.split(":")[1] for name in listed_by(replace(tool, target="onnx"), sorted(done.stdout.split()))}


def table_of(tool: Tool, known: Vocabulary) -> list[str]:
    listed = listed_by(tool, sorted(known.legacy | known.pir))
    lines = [f"# Made from {tool} by scripts/tools/backends.", f"name: {tool.name}", f"version: {tool.version}"]
    if tool == OPENVINO:
        return [*lines, "reads: legacy, onnx", "", "[legacy]", *sorted(listed), "", "[onnx]", *sorted(onnx_types(tool))]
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
    for tool in TOOLS:
        lines = table_of(tool, known)
        if tool in LITE:  # It knows some types that Paddle's CPU build does not.
            known.legacy.update(line for line in lines if line.isidentifier())
        (folder / f"{tool.name.replace(':', '-')}-{tool.version}.txt").write_text("\n".join(lines) + "\n")
        print(tool, len(lines), "lines")


main()
