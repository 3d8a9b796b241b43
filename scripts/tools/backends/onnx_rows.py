"""Prints the rows of a tool's table for ONNX. It runs in the Python that has onnx and ONNX Runtime.

The tool is first asked which ops it knows. Then it is handed small models, and loses each element type that it refuses.
"""

import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from onnxruntime.capi import onnxruntime_pybind11_state as runtime

from .driver import LOADED, ON_CPU
from .onnx_probes import key_constraint_of, probes_by_type, relu_at, retyped
from .tools import ONNX_TOOLS, Tool

# These are ONNX's names, and what Shears calls them.
DTYPES = {"float": "float32", "double": "float64"} | {
    name: name for name in "float16 bfloat16 int8 int16 int32 int64 uint8 uint16 uint32 uint64 bool string".split()
}
FURTHEST_OPSET = 30


@dataclass(frozen=True, order=True)
class Version:
    """An op as it is from one opset until the next that changes it."""

    domain: str
    type: str
    since: int
    dtypes: tuple[str, ...]

    def question(self, dtype: str) -> str:
        return f"{self.domain}:{self.type}:{self.since}:{dtype}"


def all_versions() -> list[Version]:
    versions = set()
    for schema in runtime.get_all_operator_schema():
        allowed = {constraint.type_param_str: constraint.allowed_type_strs for constraint in schema.type_constraints}
        key = key_constraint_of(schema)
        dtypes = tuple(dtype for dtype in DTYPES if f"tensor({dtype})" in allowed.get(key, [key]))
        if "internal" not in schema.domain:
            versions.add(Version(schema.domain, schema.name, schema.since_version, dtypes or ("any",)))
    return sorted(versions)


def places_of(tool: Tool, models: list[Any]) -> list[str | None]:
    """Gives for each model None if it is refused, "cpu" if it leaves the accelerator, and else an empty text."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for number, model in enumerate(models):
            (folder / f"{number}.onnx").write_bytes(model.SerializeToString())
        (folder / "batch").write_text("".join(f"{folder}/{number}.onnx\t\n" for number in range(len(models))))
        done = tool.drive(folder, "--batch", folder / "batch")
        assert done.returncode == 0, done.stdout
        return [
            ("cpu" if (result / ON_CPU).exists() else "") if (result / LOADED).exists() else None
            for result in (folder / str(number) for number in range(len(models)))
        ]


def try_types(tool: Tool, last_opset: int, versions: list[Version]) -> dict[tuple[str, str], str | None]:
    """Gives the place of each type and dtype that was tried. The empty dtype stands for the type at large."""
    probes = probes_by_type(last_opset)
    cases = [(op_type, model) for op_type, models in probes.items() for model in models]
    best: dict[str, Any] = {}
    places: dict[tuple[str, str], str | None] = {(op_type, ""): None for op_type in probes}
    for (op_type, model), place in zip(cases, places_of(tool, [model for _, model in cases]), strict=True):
        if place is not None and (op_type not in best or (places[op_type, ""] and not place)):
            best[op_type], places[op_type, ""] = model, place
    wanted = {(version.type, dtype) for version in versions if not version.domain for dtype in version.dtypes}
    variants = {
        (op_type, dtype): model
        for op_type, dtype in sorted(wanted)
        if op_type in best and dtype != "any" and (model := retyped(best[op_type], dtype))
    }
    return places | dict(zip(variants, places_of(tool, list(variants.values())), strict=True))


def rows_of(tool: Tool) -> list[str]:
    opsets = range(1, FURTHEST_OPSET)
    taken = [n for n, place in zip(opsets, places_of(tool, [relu_at(n) for n in opsets]), strict=True) if place == ""]
    versions = all_versions()
    questions = [version.question(dtype) for version in versions for dtype in version.dtypes]
    known = replace(tool, target="onnx").listed(questions)
    tried = try_types(tool, taken[-1], versions)

    def place_of(version: Version, dtype: str) -> str | None:
        if version.question(dtype) not in known:
            return None
        # The other tools list their ops, and may fail on the cases for reasons of their own.
        at_large = tried.get((version.type, ""), None if tool.family == "rknn" else "")
        usual = at_large if tool.family == "rknn" else ""
        return usual if version.domain else tried.get((version.type, dtype), usual)

    rows = []
    for (domain, op_type), group in groupby(versions, lambda version: (version.domain, version.type)):
        ordered = list(group)
        first, last = (1, FURTHEST_OPSET) if domain else (taken[0], taken[-1])
        ranges: dict[tuple[str, str], list[list[int]]] = defaultdict(list)
        for version, following in zip(ordered, [*(later.since for later in ordered[1:]), last + 1], strict=True):
            start, end = max(version.since, first), min(following - 1, last)
            for place in ("", "cpu") if start <= end else ():
                dtypes = tuple(dtype for dtype in version.dtypes if place_of(version, dtype) == place)
                if dtypes:
                    spans = ranges[
                        "any" if dtypes == version.dtypes else " ".join(map(DTYPES.__getitem__, dtypes)), place
                    ]
                    start_here = spans.pop()[0] if spans and spans[-1][1] == start - 1 else start
                    spans.append([start_here, end])
        name = f"{domain}.{op_type}" if domain else op_type
        rows += [
            f"{name} | {start}-{end} | {dtypes} | {place}".removesuffix(" | ")
            for (dtypes, place), spans in ranges.items()
            for start, end in spans
        ]
    return rows


if __name__ == "__main__":
    print("\n".join(rows_of(next(tool for tool in ONNX_TOOLS if str(tool) == sys.argv[1]))))
