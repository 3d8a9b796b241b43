"""Describes saved models in MANIFEST.tsv."""

from __future__ import annotations

import csv
import json
from pathlib import Path
from typing import Any

from paddle.base.proto import framework_pb2

from .common import is_pir

MANIFEST_COLUMNS = ("name", "format", "blocks", "ops", "feeds", "fetches", "exercises")


def pir_blocks(owner: dict[str, Any]) -> list[list[dict[str, Any]]]:
    """The ops of every block below a program or op in PIR JSON, outermost first."""
    blocks = [block["ops"] for region in owner.get("regions", ()) for block in region["blocks"]]
    return blocks + [inner for ops in blocks for op in ops for inner in pir_blocks(op)]


def describe(folder: Path) -> dict[str, Any]:
    if is_pir():
        blocks = pir_blocks(json.loads((folder / "model.json").read_bytes())["program"])
        attributes = (a for op in blocks[0] if op["#"] == "1.fetch" for a in op["A"])
        names = [a["AT"]["D"] for a in attributes if a["N"] == "name"]
    else:
        program = framework_pb2.ProgramDesc.FromString((folder / "model.pdmodel").read_bytes())
        blocks = [block.ops for block in program.blocks]
        names = [op.inputs[0].arguments[0] for op in program.blocks[0].ops if op.type == "fetch"]
    return {"blocks": len(blocks), "ops": sum(map(len, blocks)), "fetches": ",".join(names)}


def update_manifest(path: Path, row: dict[str, Any]) -> None:
    lines = path.read_text().splitlines() if path.exists() else []
    rows = {old["name"]: old for old in csv.DictReader(lines, delimiter="\t")} | {row["name"]: row}
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, MANIFEST_COLUMNS, delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows[name] for name in sorted(rows))
