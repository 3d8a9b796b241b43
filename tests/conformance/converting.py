"""Converts a model with Shears, and compares what Paddle 2 makes of it with the original's outputs."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .files.models import read_program
from .judge.client import OLD_LEGACY, Judge
from .loaders import check_loaders
from .places import SHEARS_CLI
from .shears import TIMEOUT_SECONDS
from .tensor import Tensor


def attempt(model: Path, destination: Path) -> subprocess.CompletedProcess[str]:
    command = [str(SHEARS_CLI), "convert", str(model), "--to", "legacy", "-o", str(destination), "--json"]
    return subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False)


def convert(model: Path, folder: Path) -> Path:
    """Checks that the files and the report have the original's inputs and outputs, in their order."""
    done = attempt(model, folder)
    assert done.returncode == 0, f"exit code {done.returncode}: {done.stderr.strip()}{done.stdout[-2000:]}"
    path, report = next(folder.glob("*.pdmodel")), json.loads(done.stdout)
    original, converted = read_program(model), read_program(path)
    assert list(converted.inputs()) == list(original.inputs()) == [x["name"] for x in report["inputs"]]
    assert converted.output_names() == original.output_names() == [x["name"] for x in report["outputs"]]
    return path


def check_outputs(
    path: Path, inputs: dict[str, Tensor], expected: list[Tensor], labels: Sequence[str] = (), judge: Judge = OLD_LEGACY
) -> None:
    check_loaders(judge, path, inputs, expected, labels=labels)
