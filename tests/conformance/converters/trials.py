"""Makes a model of each result of each draw, and tells what a real tool makes of it."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .. import shears
from ..ops.names import case_names
from ..places import python_of
from ..running import relative_difference
from ..tensor import Array, Tensor
from .client import Attempt

USES = re.findall(r"^def ([a-z]\w*)", Path(__file__).with_name("uses.py").read_text(encoding="utf-8"), re.MULTILINE)
# The tools fail on some draws of these, and the back ends' rules do not yet tell which.
WITHOUT_RULES = {
    "heads.collected_proposals",
    "fused.legacy_products",
    *(f"placing.{name}" for name in ("put_along_axis", "index_put", "repeating", "unfolding")),
    *(f"volumes.{name}" for name in ("pooling", "resizing")),
}
CASES = [
    *((f"converters.uses.{name}", form) for name in USES for form in ("legacy", "pir")),
    *((f"ops.{case}", form) for case, form in case_names() if case not in WITHOUT_RULES),
]
# Beyond this share of a result's magnitude a difference is no longer slight.
SLIGHT = 2e-3


@dataclass(frozen=True)
class Trial:
    program: Path
    inputs: Path
    expected: Array
    note: str


def export(cases: list[str], form: str, draws: int, folder: Path) -> None:
    settings = {"FLAGS_enable_pir_api": str(int(form == "pir")), "PYTHONPATH": str(Path(__file__).parents[2])}
    python = python_of("2.6.2" if form == "legacy" else "3.3.1")
    command = [str(python), "-B", "-m", "conformance.converters.exporter", str(folder), str(draws), *cases]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-2000:]


def trials_in(folder: Path, scratch: Path) -> list[Trial]:
    """Cuts what `export` saved for one case."""
    (source,) = (path for path in folder.glob("model.*") if path.suffix in (".json", ".pdmodel"))
    outputs, inputs = np.load(folder / "outputs.npz"), np.load(folder / "inputs.npz")
    trials = []
    for number, (target, note) in enumerate(json.loads((folder / "outputs.json").read_text())):
        program = scratch / str(number) / source.name
        fed = {end["name"] for end in shears.prune(source, "--target", target, "-o", program)["inputs"]}
        np.savez(program.with_name("inputs.npz"), **{x: inputs[x] for x in inputs if x.removesuffix(".lod0") in fed})
        trials.append(Trial(program, program.with_name("inputs.npz"), outputs[f"arr_{number}"], note))
    return trials


def outcome(tried: Attempt, expected: Array) -> str:
    """`right`, or the severity that a caveat would need. Tools widen integers and give a 0-d result one axis."""
    if not tried.outputs:
        return "fails"
    got = tried.outputs[0]
    if got.size == expected.size == 1 or got.size == expected.size == 0:
        got = got.reshape(expected.shape)
    if got.dtype.kind in "iu" and expected.dtype.kind in "iu":
        got = got.astype(expected.dtype)
    difference = relative_difference(Tensor(got), Tensor(expected))
    return "right" if difference <= 1e-4 else "differs" if difference <= SLIGHT else "wrong"
