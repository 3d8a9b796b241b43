"""The benchmark of saving as ONNX, beside Paddle2ONNX. It needs scripts/install-backends."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from conformance.makers import fill_weights
from conformance.places import CACHE, SAMPLES, SHEARS_CLI

from .running import Rows, median, run

QUIET = {"ORT_DISABLE_TELEMETRY": "1"}
OPSET = "16"
# Paddle2ONNX 1 is the one for legacy programs, and the quicker of the two.
MODELS: dict[str, tuple[str, dict[str, tuple[int, ...]]]] = {
    "ppocr-v3-det": ("1.3.1", {"x": (1, 3, 640, 640)}),
    "ppocr-v2-cls": ("1.3.1", {"x": (1, 3, 32, 100)}),
    "../wild/picodet-coco": ("1.3.1", {"image": (1, 3, 416, 416), "scale_factor": (1, 2)}),
    "ppocr-v4-rec-korean": ("1.3.1", {"x": (1, 3, 48, 320)}),
    "resnet50": ("1.3.1", {"inputs": (1, 3, 224, 224)}),
    "pir-ppocr-v5-mobile-det": ("2.1.0", {"x": (1, 3, 640, 640)}),
    "pir-ppocr-v5-mobile-rec": ("2.1.0", {"x": (1, 3, 48, 320)}),
    "pir-uvdoc": ("2.1.0", {"image": (1, 3, 256, 256)}),
}


def with_weights(name: str) -> Path:
    folder = SAMPLES / name if any((SAMPLES / name).glob("*.pdiparams")) else fill_weights(SAMPLES / name)
    return next(folder.glob("*.pdiparams"))


def exporting() -> Rows:
    yield "Model", "`shears-cli convert`", "Paddle2ONNX", "Faster", "Nodes: ours, theirs", "A run: ours, theirs"
    if not SAMPLES.is_dir() or not (CACHE / "paddle2onnx-1.3.1").is_dir():
        print("Skipping the export: it needs the public models and scripts/install-backends.", file=sys.stderr)
        return
    for name, (version, shapes) in MODELS.items():
        weights = with_weights(name)
        program = weights.with_suffix(".pdmodel" if version == "1.3.1" else ".json")
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs, slim = (f"{folder}/{which}.onnx" for which in ("ours", "theirs", "slim"))
            own = median(
                [run(SHEARS_CLI, "convert", program, "--opset", OPSET, "-o", ours, "--force") for _ in range(5)]
            )
            command: list[str | Path] = [CACHE / f"paddle2onnx-{version}/bin/paddle2onnx", "--save_file", theirs]
            command += ["--model_dir", program.parent, "--model_filename", program.name]
            command += ["--params_filename", weights.name, "--opset_version", OPSET]
            # Its standard optimiser installs packages by itself.
            command += ["--optimize_tool", "None"] if version != "1.3.1" else []
            other = median([run(*command, environment=QUIET) for _ in range(3)])
            run(CACHE / "onnxslim/bin/onnxslim", theirs, slim, environment=QUIET)
            rng = np.random.default_rng(0)
            np.savez(f"{folder}/in.npz", **{key: rng.random(shape, np.float32) for key, shape in shapes.items()})  # type: ignore[arg-type]
            timer = Path(__file__).with_name("session_timer.py")
            timed = run(
                CACHE / "onnx/bin/python", timer, f"{folder}/in.npz", ours, slim, environment=QUIET
            ).output.split()
        yield (
            Path(name).name,
            f"{own.milliseconds:,.0f} ms",
            f"{other.milliseconds:,.0f} ms",
            f"{other.milliseconds / own.milliseconds:.0f}x",
            f"{timed[0]}, {timed[2]}",
            f"{float(timed[1]):.2f}, {float(timed[3]):.2f} ms",
        )
