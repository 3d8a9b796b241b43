"""RKNN Toolkit 2, which builds a model for a Rockchip NPU in float16, and simulates it."""

import ctypes
import re
import sys
from pathlib import Path
from typing import Any

from rknn.api import RKNN

import onnx

from .driver import LOG, ON_CPU, Driver, serve

# It builds a model with an op that it does not know, and leaves that for the user to write.
UNKNOWN_OP = re.compile(r"CustomOperatorLower|[Uu]nsupport(ed)? (cpu )?op")
LAYER_ON_CPU = re.compile(r"\] \d+ +(\w+) +\w+ +CPU ")
# It puts these around an op, to bring the operands into its own layout.
ADAPTERS = {"InputOperator", "OutputOperator", "Reshape", "Transpose"}


class Rknn(Driver):
    def table(self, candidates: list[str]) -> list[str]:
        """It lists nothing, so only trying tells."""
        return [candidate for candidate in candidates if candidate.startswith(":")]

    def convert(self, program: Path, weights: Path) -> None:
        self.graph = onnx.load(str(program)).graph
        self.toolkit = RKNN(verbose=True)
        self.toolkit.config(target_platform=self.target)
        assert self.toolkit.load_onnx(str(program)) == 0
        assert self.toolkit.build(do_quantization=False) == 0

    def load(self) -> None:
        sys.stdout.flush()
        ctypes.CDLL(None).fflush(None)
        log = (self.folder / LOG).read_text(errors="replace")
        assert not UNKNOWN_OP.search(log)
        if set(LAYER_ON_CPU.findall(log)) - (ADAPTERS - {node.op_type for node in self.graph.node}):
            (self.folder / ON_CPU).touch()

    def run(self, inputs: dict[str, Any]) -> list[Any]:
        assert self.toolkit.init_runtime() == 0
        arrays = [inputs[port.name] for port in self.graph.input]
        return list(self.toolkit.inference(arrays, data_format=["nchw"] * len(arrays)))


if __name__ == "__main__":
    serve(Rknn)
