"""Converts a model in a real tool, and runs what comes out."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from scripts.tools.backends.driver import CONVERTED, LOADED, LOG, OUTPUTS
from scripts.tools.backends.tools import Tool

from ..tensor import Array, Tensor


@dataclass(frozen=True)
class Attempt:
    converted: bool
    loaded: bool  # By the runtime. Lite's arm and opencl models are never loaded, and count as if they were.
    outputs: list[Array] | None
    log: str


def save_inputs(path: Path, inputs: dict[str, Tensor]) -> None:
    arrays: dict[str, Any] = {name: tensor.array for name, tensor in inputs.items()}
    arrays |= {f"{name}.lod0": np.array(tensor.lod[0]) for name, tensor in inputs.items() if tensor.lod}
    np.savez(path, **arrays)


def left_in(folder: Path, log: str) -> Attempt:
    outputs = list(np.load(folder / OUTPUTS).values()) if (folder / OUTPUTS).exists() else None
    return Attempt((folder / CONVERTED).exists(), (folder / LOADED).exists(), outputs, log)


def attempt(tool: Tool, program: Path, inputs: dict[str, Tensor] | None = None) -> Attempt:
    """`program` is NAME.pdmodel or NAME.json, with its weights, if it has any, in NAME.pdiparams."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        arguments: list[str | Path] = ["--program", program]
        if inputs is not None:
            save_inputs(folder / "inputs.npz", inputs)
            arguments += ["--inputs", folder / "inputs.npz"]
        return left_in(folder, tool.drive(folder, *arguments).stdout)


def attempt_all(tool: Tool, programs: list[tuple[Path, Path]]) -> list[Attempt]:
    """Starts the tool once for many programs, each with its file of inputs."""
    with tempfile.TemporaryDirectory() as scratch:
        batch = Path(scratch) / "batch"
        batch.write_text("".join(f"{program}\t{inputs}\n" for program, inputs in programs))
        done = tool.drive(Path(scratch), "--batch", batch)
        assert done.returncode == 0, done.stdout
        folders = (Path(scratch) / str(number) for number in range(len(programs)))
        return [left_in(folder, (folder / LOG).read_text(errors="replace")) for folder in folders]
