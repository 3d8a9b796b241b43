"""An ONNX model in a chain, as ONNX's own messages and ONNX Runtime show it."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

import onnx
from chains.model import REFERENCE, Block, Outputs, Point, Run
from chains.programs import Array, Inputs

from .graphs import all_graphs, input_names, read_names, result_names, rewired, subgraphs
from .judges import CannotRunError, run_each

ACTIVATIONS = ("Relu", "LeakyRelu", "Tanh", "Sigmoid", "Softmax", "Abs", "Sin", "Neg")
SETTINGS = {
    ("LeakyRelu", "alpha"): (0.5, -1.0),
    ("Softmax", "axis"): (1, -1, -2),
    ("BatchNormalization", "epsilon"): (0.25,),
    ("ReduceMean", "axes"): ([2], [-1], [1, 2]),
    ("ReduceMean", "keepdims"): (0,),
    ("ArgMax", "axis"): (2, -1),
    ("Concat", "axis"): (0, 1),
    ("Cast", "to"): (onnx.TensorProto.INT32, onnx.TensorProto.DOUBLE),
    ("Conv", "pads"): ([0, 0, 0, 0], [1, 1, 1, 1]),
}


def runs_of(model: Path | onnx.ModelProto, cases: Sequence[Inputs], names: Sequence[str], optimise: bool) -> list[Run]:
    return [
        Run(None, str(values)) if isinstance(values, CannotRunError) else Run([values[name] for name in names])
        for values in run_each(model, cases, optimise)
    ]


class OnnxModel:
    format = "onnx"

    def __init__(self, path: Path) -> None:
        self.path, self.model = path, onnx.load(path)
        self.graph = self.model.graph
        self.inputs = input_names(self.graph)
        self.output_names = [each.name for each in self.graph.output]
        self.computed = {name for node in self.graph.node if node.op_type != "Constant" for name in node.output}

    def open(self, path: Path) -> "OnnxModel":
        return OnnxModel(path)

    def point(self, name: str) -> Point:
        return Point(name, name, name, name in self.computed)

    def points(self) -> list[Point]:
        return list(map(self.point, result_names(self.graph)))

    def outputs(self) -> list[Point]:
        return list(map(self.point, self.output_names))

    def ancestors(self, targets: Sequence[Point]) -> list[Point]:
        needed = {point.key for point in targets}
        for node in reversed(self.graph.node):
            if needed.intersection(node.output):
                needed |= read_names(onnx.GraphProto(node=[node]))
        return [point for point in self.points() if point.key in needed and point not in targets]

    def block(self, node: onnx.NodeProto, graph: onnx.GraphProto) -> Block:
        index = next(i for i, each in enumerate(all_graphs(self.graph)) if each.name == graph.name)
        is_loop = node.op_type == "Loop"
        first: dict[str, Point | Array] = {}
        if is_loop:
            values: list[Point | Array] = [np.array(0), np.array(True), *map(self.point, node.input[2:])]
            first = dict(zip([each.name for each in graph.input], values, strict=True))
        results = [None] * is_loop + list(map(self.point, node.output))
        is_else = any(each.name == "else_branch" and each.g.name == graph.name for each in node.attribute)
        return Block(
            index,
            is_loop,
            condition=self.point(node.input[int(is_loop)]),
            wanted=not is_else,
            source_of=lambda name: first.get(name, self.point(name)),
            result_of=lambda position, _: results[position],
            count=self.point(node.input[0]) if is_loop else None,
        )

    def blocks(self) -> list[Block]:
        return [self.block(node, graph) for node in self.graph.node for graph in subgraphs(node)]

    def activations(self) -> list[tuple[str, Point, Point]]:
        return [
            (f"0:{i}", self.point(node.input[0]), self.point(node.output[0]))
            for i, node in enumerate(self.graph.node)
            if node.op_type in ACTIVATIONS
        ]

    def with_setting(self, rng: Random, folder: Path) -> tuple[str, "OnnxModel"] | None:
        copy = onnx.load(self.path)
        found = [
            (f"{b}:{i}", node, attribute)
            for b, graph in enumerate(all_graphs(copy.graph))
            for i, node in enumerate(graph.node)
            for attribute in node.attribute
            if (node.op_type, attribute.name) in SETTINGS
        ]
        if not found:
            return None
        place, node, attribute = rng.choice(found)
        value = rng.choice(SETTINGS[node.op_type, attribute.name])
        attribute.CopyFrom(onnx.helper.make_attribute(attribute.name, value))
        for graph in all_graphs(copy.graph):
            del graph.value_info[:]
        folder.mkdir()
        onnx.save(copy, folder / self.path.name)
        return f"{place}.{attribute.name}={value}", OnnxModel(folder / self.path.name)

    def probe(
        self, wanted: Sequence[Point], fed: Sequence[Point], cases: Sequence[tuple[Inputs, Outputs]]
    ) -> list[Run]:
        names, feeds = [point.as_target for point in wanted], [point.as_feed for point in fed]
        codes = [onnx.helper.np_dtype_to_tensor_dtype(array.dtype) for array in cases[0][1]]
        model = rewired(self.model, dict(zip(feeds, codes, strict=True)), names)
        inputs = [own | dict(zip(feeds, arrays, strict=True)) for own, arrays in cases]
        return runs_of(model, inputs, names, optimise=False)

    def run(self, cases: Sequence[Inputs]) -> dict[str, list[Run]]:
        ways = {REFERENCE: False, "default settings": True}
        return {name: runs_of(self.path, cases, self.output_names, optimise) for name, optimise in ways.items()}
