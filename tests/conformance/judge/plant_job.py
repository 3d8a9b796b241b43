"""Plants one fault in an ONNX model, of a kind that converters are known for. It runs in the `onnx` environment.

Its arguments are the model, a folder and the seeds. For each it writes SEED.onnx, and prints a line of JSON.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import onnx
from onnx import helper, numpy_helper

Plant = Callable[[Any, Any], bool]


def set_attribute(node: Any, name: str, value: Any) -> bool:
    kept = [attribute for attribute in node.attribute if attribute.name != name]
    del node.attribute[:]
    node.attribute.extend([*kept, helper.make_attribute(name, value)])
    return True


def attributes_of(node: Any) -> dict[str, Any]:
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}


def constant_changed(position: int, change: Callable[[Any], Any]) -> Plant:
    def plant(graph: Any, node: Any) -> bool:
        constants = {weight.name: weight for weight in graph.initializer}
        constants |= {one.output[0]: one.attribute[0].t for one in graph.node if one.op_type == "Constant"}
        if len(node.input) <= position or node.input[position] not in constants:
            return False
        before = numpy_helper.to_array(constants[node.input[position]])
        after = np.ascontiguousarray(change(before), before.dtype).reshape(before.shape)
        graph.initializer.append(numpy_helper.from_array(after, "planted"))
        node.input[position] = "planted"
        return before.dtype == np.float32 and not np.array_equal(before, after)

    return plant


def retyped(op_type: str, **attributes: Any) -> Plant:
    def plant(_graph: Any, node: Any) -> bool:
        node.op_type = op_type
        del node.attribute[:]
        return all(set_attribute(node, name, value) for name, value in attributes.items())

    return plant


def pads_moved(_graph: Any, node: Any) -> bool:
    pads = attributes_of(node).get("pads", [0])
    return len(pads) == 4 and pads[0] > 0 and set_attribute(node, "pads", [0, 0, pads[0] + pads[2], pads[1] + pads[3]])


def other_corners(_graph: Any, node: Any) -> bool:
    if attributes_of(node).get("mode") == b"nearest":
        return set_attribute(node, "mode", "linear")
    was_aligned = attributes_of(node).get("coordinate_transformation_mode") == b"align_corners"
    return set_attribute(node, "coordinate_transformation_mode", "half_pixel" if was_aligned else "align_corners")


def operands_swapped(_graph: Any, node: Any) -> bool:
    node.input.reverse()
    return len(set(node.input)) > 1


FAULTS: dict[str, tuple[str, Plant]] = {
    "filter scaled": ("Conv", constant_changed(1, lambda weight: weight * 1.05)),
    "filter flipped": ("Conv", constant_changed(1, lambda weight: weight[..., ::-1])),
    "bias shifted": ("Conv", constant_changed(2, lambda bias: bias + 0.1 * np.abs(bias).max())),
    "pads moved": ("Conv", pads_moved),
    "leaky": ("Relu", retyped("LeakyRelu", alpha=0.1)),
    "other slope": ("HardSigmoid", retyped("HardSigmoid", alpha=0.25, beta=0.5)),
    "subtracts": ("Add", retyped("Sub")),
    "other corners": ("Resize", other_corners),
    "joined backwards": ("Concat", operands_swapped),
    "largest for mean": ("GlobalAveragePool", retyped("GlobalMaxPool")),
    "matrix scaled": ("MatMul", constant_changed(1, lambda weight: weight * 1.05)),
    "variance doubled": ("BatchNormalization", constant_changed(4, lambda variance: variance * 2)),
}


def without_names(graph: Any) -> None:
    inner = {name for node in graph.node for name in node.output} - {output.name for output in graph.output}
    numbered = {name: f"t{number}" for number, name in enumerate(sorted(inner))}
    for node in graph.node:
        node.input[:] = [numbered.get(name, name) for name in node.input]
        node.output[:] = [numbered.get(name, name) for name in node.output]
    del graph.value_info[:]


def needed_floats(model: Any) -> set[str]:
    """The converter leaves some nodes that nothing reads."""
    needed = {output.name for output in model.graph.output}
    for node in reversed(model.graph.node):
        needed.update(node.input if needed.intersection(node.output) else ())
    types = onnx.shape_inference.infer_shapes(model).graph.value_info
    return needed & {info.name for info in types if info.type.tensor_type.elem_type == onnx.TensorProto.FLOAT}


def planted(source: str, seed: int) -> tuple[Any, dict[str, Any]]:
    """Every other model loses its inner names too. Seeds below zero plant nothing."""
    rng, floats = Random(seed), needed_floats(onnx.load(source))
    while True:
        model = onnx.load(source)
        kind, (op_type, plant) = rng.choice(list(FAULTS.items()))
        nodes = [node for node in model.graph.node if node.op_type == op_type and node.output[0] in floats]
        if seed < 0 or (nodes and plant(model.graph, node := rng.choice(nodes))):
            break
    report = {"nodes": [[list(one.input), list(one.output)] for one in model.graph.node]}
    about = {"kind": kind, "tensor": node.output[0]} if seed >= 0 else {}
    if seed % 2:
        without_names(model.graph)
    return model, report | about


if __name__ == "__main__":
    for number in sys.argv[3:]:
        result, facts = planted(sys.argv[1], int(number))
        onnx.save(result, Path(sys.argv[2]) / f"{number}.onnx")
        print(json.dumps(facts))
