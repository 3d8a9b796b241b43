"""Saves Paddle models as ONNX, and has ONNX's checker and ONNX Runtime judge them."""

import functools
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from . import running, shears
from .places import CHECKOUT
from .tensor import Tensor


@functools.cache
def onnx_judge() -> subprocess.Popen[str]:
    """It ends when its input closes."""
    venv = subprocess.check_output([CHECKOUT / "scripts/install-python", "onnx"], text=True).strip()
    command = [f"{venv}/bin/python", "-B", "-P", str(Path(__file__).with_name("judge") / "onnx_job.py")]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def export(model: Path, destination: Path, *arguments: str) -> shears.Report:
    """The report lists the obstacles, if there are any."""
    code, report = shears.answer("prune", model, *arguments, "-o", destination)
    assert code == (1 if report.get("obstacles") else 0), report
    return report


def outputs_of(model: Path, inputs: dict[str, Tensor]) -> list[Tensor]:
    given, computed = model.with_name("inputs.npz"), model.with_name("outputs.npz")
    running.save_inputs(given, inputs)
    judge = onnx_judge()
    assert judge.stdin
    assert judge.stdout
    print(json.dumps([str(model), str(given), str(computed)]), file=judge.stdin, flush=True)
    if not (answer := judge.stdout.readline()):
        onnx_judge.cache_clear()
    assert answer == "[]\n", f"{model}: {answer or 'ONNX Runtime crashed'}"
    with np.load(computed) as arrays:
        return [Tensor(arrays[name]) for name in arrays]


def check_outputs(
    model: Path,
    inputs: dict[str, Tensor],
    expected: Sequence[Tensor],
    labels: Sequence[str] = (),
    tolerance: float = running.TOLERANCE,
) -> None:
    pairs = zip(labels or map(str, range(len(expected))), outputs_of(model, inputs), expected, strict=True)
    faults = [
        f"output {label} {running.mismatch(got, want)}"
        for label, got, want in pairs
        if running.relative_difference(got, want) > tolerance
    ]
    assert not faults, f"{model}:\n" + "\n".join(faults[:6])
