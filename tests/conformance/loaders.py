"""Judges a saved model in each way that people load one: the executor, the default predictor and paddle.jit.load."""

from collections.abc import Sequence
from pathlib import Path

from .files.models import read_program
from .judge.client import Failure, Judge
from .running import mismatch
from .tensor import Tensor

LOADERS = ("executor", "default_predictor", "jit_load")


def faults(outputs: list[Tensor] | Failure, expected: list[Tensor], labels: Sequence[str] = ()) -> list[str]:
    """Floats may differ by `running.TOLERANCE`, since passes and oneDNN change the rounding."""
    if isinstance(outputs, Failure):
        return [outputs.message]
    if len(outputs) != len(expected):
        return [f"{len(outputs)} outputs, not {len(expected)}"]
    labels = labels or [f"output {i}" for i in range(len(expected))]
    found = ((label, mismatch(*pair)) for label, *pair in zip(labels, outputs, expected, strict=True))
    return [f"{label} {fault}" for label, fault in found if fault]


def faults_by_loader(
    judge: Judge,
    path: Path,
    inputs: dict[str, Tensor],
    expected: list[Tensor],
    loaders: tuple[str, ...] = LOADERS,
    labels: Sequence[str] = (),
) -> dict[str, list[str]]:
    """Holds only the loaders that fail or give other outputs. Inputs that the model does not take are left out."""
    ordered = {name: inputs[name] for name in read_program(path).inputs()}
    found = {name: faults(outputs, expected, labels) for name, outputs in judge.run(path, ordered, loaders).items()}
    return {name: lines for name, lines in found.items() if lines}


def sound_loaders(judge: Judge, original: Path, inputs: dict[str, Tensor], expected: list[Tensor]) -> tuple[str, ...]:
    """A loader that gets the original wrong cannot judge what is made from it in the same format."""
    unsound = faults_by_loader(judge, original, inputs, expected)
    return tuple(name for name in LOADERS if name not in unsound)


def check_loaders(
    judge: Judge,
    path: Path,
    inputs: dict[str, Tensor],
    expected: list[Tensor],
    loaders: tuple[str, ...] = LOADERS,
    labels: Sequence[str] = (),
) -> None:
    found = faults_by_loader(judge, path, inputs, expected, loaders, labels)
    lines = [f"{name}: {line}" for name, own in found.items() for line in own[:8]]
    assert not lines, f"in Paddle {judge.version}, {path}:\n" + "\n".join(lines)
