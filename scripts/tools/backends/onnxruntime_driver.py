"""ONNX Runtime on the CPU, with its default settings."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as runtime

import onnx

from .driver import Driver, serve
from .onnx_probes import key_constraint_of


def is_function(op_type: str, opset: int) -> bool:
    """The runtime can put such an op together from others. It turns a Constant into a weight."""
    newest = int(onnx.defs.onnx_opset_version())
    if not onnx.defs.has(op_type):
        return opset > newest
    schema = onnx.defs.get_schema(op_type, min(opset, newest))
    return op_type == "Constant" or bool(schema.has_function or schema.has_context_dependent_function)


class OnnxRuntime(Driver):
    def table(self, candidates: list[str]) -> list[str]:
        kernels = [kernel for kernel in runtime.get_all_opkernel_def() if kernel.provider == "CPUExecutionProvider"]
        listed = defaultdict(list)
        for kernel in kernels:
            listed[kernel.domain, kernel.op_name].append(kernel)
        schemas = {(one.domain, one.name, one.since_version): one for one in runtime.get_all_operator_schema()}

        def has(domain: str, op_type: str, since: str, dtype: str) -> bool:
            schema = schemas[domain, op_type, int(since)]
            fitting = [
                kernel.type_constraints
                for kernel in listed.get((domain, op_type), [])
                if kernel.version_range[0] <= int(since) <= kernel.version_range[1]
            ]
            if not fitting:
                return not domain and is_function(op_type, int(since))
            key = key_constraint_of(schema)
            # It computes float16 in float32 where it has no kernel for that.
            wanted = {f"tensor({dtype})", "tensor(float)" if dtype == "float16" else ""}
            return dtype == "any" or any(key not in types or wanted & set(types[key]) for types in fitting)

        return [candidate for candidate in candidates if has(*candidate.split(":"))]

    def convert(self, program: Path, weights: Path) -> None:
        self.program = program

    def load(self) -> None:
        self.session = onnxruntime.InferenceSession(str(self.program))

    def run(self, inputs: dict[str, Any]) -> list[Any]:
        return list(self.session.run(None, {port.name: inputs[port.name] for port in self.session.get_inputs()}))


if __name__ == "__main__":
    serve(OnnxRuntime)
