"""OpenVINO's front ends for Paddle and ONNX, and its CPU runtime."""

import importlib
import os
import sys
from pathlib import Path
from typing import Any

from .driver import Driver, in_order, serve

# The conversion tool reports every import to its maker. Without it, the rest of the package stays silent.
sys.modules["openvino.tools.ovc"] = sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
openvino = importlib.import_module("openvino")


def field(number: int, content: bytes) -> bytes:
    assert len(content) < 128
    return bytes([number << 3 | 2, len(content)]) + content


def program_of(op_type: str) -> bytes:
    """A ProgramDesc whose one block holds one op without slots."""
    block_indices = b"\x08\x00\x10\x00"
    return field(1, block_indices + field(4, field(3, op_type.encode())))


def onnx_model_of(domain: str, op_type: str, version: int) -> bytes:
    """A ModelProto whose graph holds one node, which gives its one output and reads nothing."""
    node = field(2, b"y") + field(4, op_type.encode()) + field(7, domain.encode())
    graph = field(1, node) + field(12, field(1, b"y"))
    opset = field(1, domain.encode()) + bytes([2 << 3, version])
    return b"\x08\x08" + field(7, graph) + field(8, opset)


class OpenVino(Driver):
    def has_onnx(self, domain: str, op_type: str, opset: str) -> bool:
        """It may crash on a node without operands, but only once it has found a converter for it."""
        path = self.folder / "one.onnx"
        path.write_bytes(onnx_model_of(domain, op_type, int(opset)))
        if os.fork() == 0:
            try:
                openvino.Core().read_model(str(path))
            except Exception as error:
                os._exit(int("No conversion rule found" in str(error)))
            os._exit(0)
        return os.waitstatus_to_exitcode(os.wait()[1]) != 1

    def has(self, op_type: str) -> bool:
        path = self.folder / "one.pdmodel"
        path.write_bytes(program_of(op_type))
        front_end = openvino.frontend.FrontEndManager().load_by_framework("paddle")
        model = front_end.load(str(path))
        try:
            front_end.convert(model)
        except Exception as error:
            return "No creator found" not in str(error)
        return True

    def table(self, candidates: list[str]) -> list[str]:
        if self.target == "onnx":
            assert not self.has_onnx("", "NoSuchOp", "13")
            versions = {name.rpartition(":")[0] for name in candidates}
            known = {version for version in versions if self.has_onnx(*version.split(":"))}
            return [name for name in candidates if name.rpartition(":")[0] in known]
        assert not self.has("no_such_op")
        return [op_type for op_type in candidates if op_type not in ("feed", "fetch") and self.has(op_type)]

    def convert(self, program: Path, weights: Path) -> None:
        self.model = openvino.Core().read_model(str(program))

    def load(self) -> None:
        self.compiled = openvino.Core().compile_model(self.model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})

    def run(self, inputs: dict[str, Any]) -> list[Any]:
        names = [next(iter(port.names & inputs.keys()), "") for port in self.compiled.inputs]
        return list(self.compiled([inputs[name] for name in in_order(names, inputs)]).to_tuple())


if __name__ == "__main__":
    serve(OpenVino)
