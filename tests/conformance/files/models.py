"""Reads and writes a program file of either format."""

import json
from pathlib import Path
from typing import Any

from . import legacy, pir
from .program import Program


def read_program(path: Path) -> Program:
    return pir.read(json.loads(path.read_bytes())) if path.suffix == ".json" else legacy.read(legacy.parse(path))


def write_program(folder: Path, record: Any) -> Path:
    """Writes a PIR tree or a ProgramDesc as `model`, with the format's extension."""
    is_pir = isinstance(record, dict)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / ("model.json" if is_pir else "model.pdmodel")
    path.write_bytes(json.dumps(record, sort_keys=True).encode() if is_pir else record.SerializeToString())
    return path
