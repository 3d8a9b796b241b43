"""Writes the programs of the chains as ONNX."""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

import onnx
from chains.programs import CHANNELS, Array, Generator
from onnx import TensorProto, helper, numpy_helper

Size = str | int
TYPES = {
    **{"tanh": "Tanh", "relu": "Relu", "sigmoid": "Sigmoid", "abs": "Abs", "hardswish": "HardSwish"},
    **{"add": "Add", "subtract": "Sub", "multiply": "Mul", "floor_divide": "Div", "remainder": "Mod"},
    **{"maximum": "Max", "equal": "Equal", "greater_than": "Greater"},
}


def code_of(dtype: str) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))


def untyped_map(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * 4)


class OnnxBuilder:
    def __init__(self) -> None:
        self.top = self.graph = onnx.GraphProto(name="top")
        self.names = (f"v{number}" for number in itertools.count())

    def node(self, kind: str, *inputs: str, **attributes: object) -> str:
        self.graph.node.append(helper.make_node(kind, inputs, [next(self.names)], **attributes))
        return str(self.graph.node[-1].output[0])

    def listed(self, sizes: Sequence[Size]) -> str:
        if all(isinstance(size, int) for size in sizes):
            return self.constant(np.array(sizes, np.int64))
        parts = [size if isinstance(size, str) else self.listed([size]) for size in sizes]
        return parts[0] if len(parts) == 1 else self.concat(parts, 0)

    def input(self, name: str, shape: Sequence[int], dtype: str) -> str:
        sizes = [size if size >= 0 else f"size{axis}" for axis, size in enumerate(shape)]
        self.top.input.append(helper.make_tensor_value_info(name, code_of(dtype), sizes))
        return name

    def weight(self, array: Array) -> str:
        self.top.initializer.append(numpy_helper.from_array(array, next(self.names)))
        return str(self.top.initializer[-1].name)

    def constant(self, array: Array) -> str:
        return self.node("Constant", value=numpy_helper.from_array(array))

    def unary(self, kind: str, x: str) -> str:
        if kind == "relu6":
            return self.node("Clip", x, *(self.constant(np.array(bound, np.float32)) for bound in (0, 6)))
        if kind == "swish":
            return self.node("Mul", x, self.node("Sigmoid", x))
        return self.node("LeakyRelu", x, alpha=0.25) if kind == "leaky_relu" else self.node(TYPES[kind], x)

    def binary(self, kind: str, x: str, y: str) -> str:
        return self.node(TYPES[kind], x, y)

    def cast(self, x: str, dtype: str) -> str:
        return self.node("Cast", x, to=code_of(dtype))

    def size(self, x: str, axis: int) -> str:
        return self.gather(self.node("Shape", x), [axis], 0)

    def reshape(self, x: str, sizes: Sequence[Size]) -> str:
        return self.node("Reshape", x, self.listed(sizes))

    def expand(self, x: str, sizes: Sequence[Size]) -> str:
        return self.node("Expand", x, self.listed(sizes))

    def transpose(self, x: str, order: Sequence[int]) -> str:
        return self.node("Transpose", x, perm=order)

    def concat(self, parts: Sequence[str], axis: int) -> str:
        return self.node("Concat", *parts, axis=axis)

    def slice(self, x: str, axis: int, start: Size, end: Size, step: int = 1) -> str:
        return self.node("Slice", x, *(self.listed([each]) for each in (start, end, axis, step)))

    def gather(self, x: str, indices: Sequence[int], axis: int) -> str:
        return self.node("Gather", x, self.listed(indices), axis=axis)

    def mean(self, x: str, axes: Sequence[int]) -> str:
        return self.node("ReduceMean", x, axes=axes, keepdims=1)

    def softmax(self, x: str, axis: int) -> str:
        return self.node("Softmax", x, axis=axis)

    def argmax(self, x: str, axis: int) -> str:
        return self.node("ArgMax", x, axis=axis, keepdims=1)

    def conv(self, x: str, weight: str, padding: int) -> str:
        return self.node("Conv", x, weight, pads=[padding] * 4)

    def batch_norm(self, x: str, parameters: Sequence[str]) -> str:
        return self.node("BatchNormalization", x, *parameters, epsilon=1e-5)

    def resize(self, x: str, height: str, width: str) -> str:
        sizes = self.listed([self.size(x, 0), CHANNELS, height, width])
        return self.node("Resize", x, "", "", sizes, mode="nearest")

    def copy(self, x: str) -> str:
        return self.node("Identity", x)

    def overwrite(self, target: str, source: str) -> str:
        return self.node("Add", target, source)

    def subgraph(self, fill: Callable[[], list[onnx.ValueInfoProto]]) -> onnx.GraphProto:
        outer, self.graph = self.graph, onnx.GraphProto(name=next(self.names))
        outputs = fill()
        inner, self.graph = self.graph, outer
        inner.output.extend(outputs)
        return inner

    def owner(self, kind: str, inputs: list[str], count: int, **graphs: onnx.GraphProto) -> list[str]:
        names = list(itertools.islice(self.names, count))
        self.graph.node.append(helper.make_node(kind, inputs, names, **graphs))
        return names

    def branch(self, condition: str, arms: Sequence[Callable[[], list[str]]]) -> list[str]:
        first = self.subgraph(lambda: list(map(untyped_map, arms[0]())))
        second = self.subgraph(lambda: list(map(untyped_map, arms[1]())))
        return self.owner("If", [condition], len(first.output), then_branch=first, else_branch=second)

    def loop(self, count: str, states: list[str], body: Callable[[list[str]], list[str]]) -> list[str]:
        turn, going, *given = itertools.islice(self.names, len(states) + 2)

        def fill() -> list[onnx.ValueInfoProto]:
            again = helper.make_tensor_value_info(self.copy(going), TensorProto.BOOL, [])
            return [again, *map(untyped_map, body(given))]

        graph = self.subgraph(fill)
        graph.input.append(helper.make_tensor_value_info(turn, TensorProto.INT64, []))
        graph.input.extend([helper.make_tensor_value_info(going, TensorProto.BOOL, []), *map(untyped_map, given)])
        inputs = [self.node("Squeeze", count), self.constant(np.array(True)), *states]
        return self.owner("Loop", inputs, len(states), body=graph)


def build(seed: int, folder: Path) -> Path:
    builder = OnnxBuilder()
    builder.top.output.extend(map(untyped_map, Generator(builder, seed).outputs()))
    model = helper.make_model(builder.top, opset_imports=[helper.make_opsetid("", 14 + seed % 4)], ir_version=8)
    path = folder / "model.onnx"
    onnx.save(onnx.shape_inference.infer_shapes(model, data_prop=True) if seed % 3 else model, path)
    return path
