"""The benchmark of simplifying, beside onnxslim and onnxsim."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from conformance.places import CACHE, SAMPLES, SHEARS_CLI

from .exporting import QUIET
from .onnx_models import PYTHON, exports
from .running import Rows, median, run

PUBLIC = ("onnx-ultraface", "onnx-silero-vad", "../wild/onnx-picodet-s", "../wild/onnx-ppocr-v2-det")


def nodes_in(model: str | Path) -> str:
    """Counts in all graphs, `Constant` nodes too."""
    counter = Path(__file__).with_name("node_counter.py")
    return f"{json.loads(subprocess.check_output([PYTHON, counter, model])):,}"


def simplifying() -> Rows:
    yield "Model", "Nodes", "`--simplify`", "onnxslim", "onnxsim", "Faster than the quicker"
    if not SAMPLES.is_dir():
        print("Skipping simplifying: it needs the public models.", file=sys.stderr)
        return
    for name, path in [*((Path(name).name, next((SAMPLES / name).glob("*.onnx"))) for name in PUBLIC), *exports()]:
        with tempfile.TemporaryDirectory() as folder:
            ours = f"{folder}/ours.onnx"
            own = median([run(SHEARS_CLI, "edit", path, "--simplify", "-o", ours, "--force") for _ in range(5)])
            cells, times = [], []
            for peer in ("onnxslim", "onnxsim"):
                theirs = Path(folder, f"{peer}.onnx")
                try:
                    times.append(run(CACHE / peer / "bin" / peer, path, theirs, environment=QUIET).milliseconds)
                    cells.append(f"{nodes_in(theirs)} in {times[-1]:,.0f} ms")
                except AssertionError:
                    cells.append("fails")
            ratio = f"{min(times) / own.milliseconds:.0f}x" if times else ""
            yield name, nodes_in(path), f"{nodes_in(ours)} in {own.milliseconds:,.0f} ms", *cells, ratio
