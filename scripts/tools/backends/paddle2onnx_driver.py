"""Paddle2ONNX, with ONNX Runtime behind it."""

import importlib
import shutil
from pathlib import Path
from typing import Any

import onnxruntime
import paddle2onnx

from .driver import Driver, serve

IS_FOR_PIR = not paddle2onnx.__version__.startswith("1.")
OPSET = 16


class Paddle2Onnx(Driver):
    def table(self, candidates: list[str]) -> list[str]:
        native = importlib.import_module("paddle2onnx.paddle2onnx_cpp2py_export")
        return list(native.get_all_supported_operators_pir() if IS_FOR_PIR else native.get_all_supported_operators())

    def convert(self, program: Path, weights: Path) -> None:
        # The standard optimiser installs packages by itself.
        options = {"optimize_tool": None} if IS_FOR_PIR else {}
        if IS_FOR_PIR and program.suffix != ".json" and not weights.exists():
            # Without a file of weights, version 2 would hand a legacy program to pickle.
            program = Path(shutil.copy(program, self.folder / "alone.pdmodel"))
            weights = program.with_suffix(".pdiparams")
            weights.touch()
        found = str(weights) if weights.exists() else ""
        paddle2onnx.export(str(program), found, str(self.folder / "model.onnx"), OPSET, **options)
        assert (self.folder / "model.onnx").stat().st_size > 0

    def load(self) -> None:
        onnxruntime.disable_telemetry_events()
        self.session = onnxruntime.InferenceSession(str(self.folder / "model.onnx"))

    def run(self, inputs: dict[str, Any]) -> list[Any]:
        return list(self.session.run(None, {port.name: inputs[port.name] for port in self.session.get_inputs()}))


if __name__ == "__main__":
    serve(Paddle2Onnx)
