"""Checks ONNX models in full and runs them in ONNX Runtime, with its default settings.

It runs in the `onnx` environment. Each line of its input is a JSON list of a model, its inputs' .npz and a file for its
outputs. Each answer is a line with a JSON list of faults.
"""

import json
import os
import sys
from collections.abc import Iterator

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime

import onnx


def idle_nodes(graph: onnx.GraphProto, types: dict[str, int]) -> Iterator[str]:
    """A graph cannot give an input, a constant or one value twice without an Identity."""
    outputs, made = [output.name for output in graph.output], {name for node in graph.node for name in node.output}
    types = types | {x.name: x.type.tensor_type.elem_type for x in [*graph.input, *graph.value_info, *graph.output]}
    for node in graph.node:
        is_needed = node.output[0] in outputs and (node.input[:1] or [""])[0] not in made.difference(outputs)
        if node.op_type == "Identity" and not is_needed:
            yield f"{node.name} is an Identity that does nothing"
        if node.op_type == "Cast" and types.get(node.input[0]) == node.attribute[0].i:
            yield f"{node.name} is a Cast that does nothing"
        for attribute in node.attribute:
            yield from idle_nodes(attribute.g, types)


def faults_of(model: str, inputs: str, outputs: str) -> list[str]:
    onnx.checker.check_model(model, full_check=True)
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(model, options)
    with np.load(inputs) as arrays:
        np.savez(outputs, *session.run(None, {x.name: arrays[x.name] for x in session.get_inputs()}))
    inferred = onnx.shape_inference.infer_shapes(onnx.load(model, load_external_data=False))
    return list(idle_nodes(inferred.graph, {}))


def main() -> None:
    for line in sys.stdin:
        try:
            faults = faults_of(*json.loads(line))
        except Exception as error:
            faults = [f"{type(error).__name__}: {error}"]
        print(json.dumps(faults), flush=True)


if __name__ == "__main__":
    main()
