"""Small valid models of one ONNX op each, made from the cases that the onnx package tests runtimes with."""

import copy
import warnings
from collections import defaultdict
from typing import Any

import numpy as np

import onnx
from onnx import helper, numpy_helper
from onnx.backend.test.case.node import collect_testcases

CASES_FOR_EACH_TYPE = 4


def key_operand(op_type: str) -> int:
    """The element type of this operand is the one that a table lists."""
    return 1 if op_type == "Where" else 0


def key_constraint_of(schema: Any) -> str:
    """This takes one of ONNX Runtime's schemas, which has those of its own ops too."""
    return str(schema.inputs[key_operand(schema.name)].typeStr) if schema.inputs else ""


def constraint_of(schema: Any, position: int, *, is_input: bool = True) -> str:
    formal = schema.inputs if is_input else schema.outputs
    return str(formal[min(position, len(formal) - 1)].type_str)


def is_valid(model: Any) -> bool:
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return False
    return True


def as_deployed(case: Any) -> Any:
    """Real models have constants for their weights, axes and sizes, where the cases have inputs."""
    model = copy.deepcopy(case.model)
    graph = model.graph
    key = graph.input[key_operand(graph.node[0].op_type)] if graph.input else None
    for port, array in list(zip(graph.input, case.data_sets[0][0], strict=False)):
        if port.type != key.type and isinstance(array, np.ndarray | np.generic):  # type: ignore[union-attr]
            graph.initializer.append(numpy_helper.from_array(np.asarray(array), port.name))
    inputs = [port for port in graph.input if port.name not in {weight.name for weight in graph.initializer}]
    del graph.input[:]
    graph.input.extend(inputs)
    return model


def at_opset(model: Any, opset: int) -> Any:
    moved = copy.deepcopy(model)
    moved.opset_import[0].version = opset
    moved.ir_version = max(4, helper.find_min_ir_version_for(moved.opset_import, ignore_unknown=True))
    return moved


def rank_of(model: Any) -> int:
    return max((len(port.type.tensor_type.shape.dim) for port in model.graph.input), default=0)


def recurrent(op_type: str, gates: int) -> Any:
    """The package's cases have three hidden units, which no accelerator takes."""
    hidden, steps = 32, 8
    shapes = {"w": (1, gates * hidden, hidden), "r": (1, gates * hidden, hidden), "b": (1, 2 * gates * hidden)}
    weights = [numpy_helper.from_array(np.full(shape, 0.01, np.float32), name) for name, shape in shapes.items()]
    as_frameworks_have_it = {"linear_before_reset": 1} if op_type == "GRU" else {}
    node = helper.make_node(op_type, ["x", *shapes], ["y"], hidden_size=hidden, **as_frameworks_have_it)
    x = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [steps, 1, hidden])
    y = helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, [steps, 1, 1, hidden])
    return at_opset(helper.make_model(helper.make_graph([node], op_type, [x], [y], weights)), 14)


def probes_by_type(last_opset: int) -> dict[str, list[Any]]:
    """Cases on float32 images come first, since devices are made for those."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        cases = collect_testcases(None)
    probes = defaultdict(list)
    for case in cases:
        nodes = case.model.graph.node
        if len(nodes) == 1 and nodes[0].domain == "" and "_expanded" not in case.name:
            model = at_opset(as_deployed(case), min(case.model.opset_import[0].version, last_opset))
            if is_valid(model):
                probes[nodes[0].op_type].append(model)

    def order(model: Any) -> tuple[bool, int]:
        is_float = any(port.type.tensor_type.elem_type == onnx.TensorProto.FLOAT for port in model.graph.input)
        return not is_float, abs(rank_of(model) - 4)

    chosen = {op_type: sorted(models, key=order)[:CASES_FOR_EACH_TYPE] for op_type, models in probes.items()}
    return chosen | {op_type: [recurrent(op_type, gates)] for op_type, gates in {"LSTM": 4, "GRU": 3}.items()}


def retyped(model: Any, dtype: str) -> Any | None:
    """Gives the key operand another element type, and all else of its type too. None says that this is not valid."""
    graph, node = model.graph, model.graph.node[0]
    schema = onnx.defs.get_schema(node.op_type, model.opset_import[0].version)
    if not node.input or not node.input[0] or dtype == "string":
        return None
    key = constraint_of(schema, key_operand(node.op_type))
    bound = {name for i, name in enumerate(node.input) if constraint_of(schema, i) == key}
    bound |= {name for i, name in enumerate(node.output) if constraint_of(schema, i, is_input=False) == key}
    types = {port.name: port.type.tensor_type.elem_type for port in [*graph.input, *graph.output]}
    types |= {weight.name: weight.data_type for weight in graph.initializer}
    alike = {name for name, element in types.items() if element == types[node.input[key_operand(node.op_type)]]}
    return with_type(model, alike, dtype) or with_type(model, bound, dtype)


def with_type(model: Any, names: set[str], dtype: str) -> Any | None:
    model = copy.deepcopy(model)
    graph = model.graph
    element = onnx.TensorProto.DataType.Value(dtype.upper())
    for port in [*graph.input, *graph.output]:
        if port.name in names:
            port.type.tensor_type.elem_type = element
    for weight in graph.initializer:
        if weight.name in names:
            if dtype == "bfloat16":
                return None
            array = numpy_helper.to_array(weight).astype(helper.tensor_dtype_to_np_dtype(element))
            weight.CopyFrom(numpy_helper.from_array(array, weight.name))
    return model if is_valid(model) else None


def relu_at(opset: int) -> Any:
    ports = [[helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, 8, 4, 4])] for name in "xy"]
    graph = helper.make_graph([helper.make_node("Relu", ["x"], ["y"])], "relu", *ports)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=8)
