"""Runs a model in Shears, and compares tensors with Paddle's."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .places import SHEARS_CLI
from .tensor import Tensor

TOLERANCE = 1e-4  # Of a float tensor's largest magnitude.
TIMEOUT_SECONDS = 300


def save_inputs(path: Path, inputs: dict[str, Tensor]) -> None:
    arrays = {name: tensor.array for name, tensor in inputs.items()}
    lods = {f"{name}.lod{i}": np.array(offsets) for name, x in inputs.items() for i, offsets in enumerate(x.lod)}
    np.savez(path, allow_pickle=False, **arrays, **lods)


def run(model: Path, inputs: dict[str, Tensor], arguments: Sequence[str] = ()) -> dict[str, Tensor]:
    """The outputs by their sources, in their order."""
    with tempfile.TemporaryDirectory() as folder:
        save_inputs(Path(folder, "in.npz"), inputs)
        return run_on_file(model, Path(folder, "in.npz"), arguments)


def run_on_file(model: Path, given: Path, arguments: Sequence[str] = ()) -> dict[str, Tensor]:
    computed = given.with_name("out.npz")
    command = [str(SHEARS_CLI), "run", str(model), *arguments, "--inputs", str(given), "-o", str(computed), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False)
    assert done.returncode == 0, f"exit code {done.returncode}: {done.stderr.strip()}"
    levels = {x["source"]: range(x["lod_level"]) for x in json.loads(done.stdout)["outputs"]}
    with np.load(computed, allow_pickle=False) as arrays:
        return {x: Tensor(arrays[x], [arrays[f"{x}.lod{i}"].tolist() for i in levels[x]]) for x in levels}


def relative_difference(got: Tensor, want: Tensor) -> float:
    """Infinite if anything but the finite floats differs."""
    a, b = got.array, want.array
    if (a.dtype, a.shape) != (b.dtype, b.shape):
        return np.inf
    finite = np.isfinite(b)
    if b.dtype.kind != "f" or not finite.any():
        return 0 if np.array_equal(a, b, equal_nan=b.dtype.kind == "f") else np.inf
    if not np.array_equal(a[~finite], b[~finite], equal_nan=True) or not np.isfinite(a[finite]).all():
        return np.inf
    largest = float(np.abs(a[finite].astype(np.float64) - b[finite]).max())
    return largest / max(float(np.abs(b[finite]).max()), float(np.finfo(np.float32).tiny))


def mismatch(got: Tensor, want: Tensor) -> str | None:
    difference = relative_difference(got, want)
    return None if difference <= TOLERANCE else f"is {got}, not {want}: off by {difference:.3g} of its magnitude"
