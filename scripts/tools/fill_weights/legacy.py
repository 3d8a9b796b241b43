"""Finds the weights of a legacy program and adds the probes to it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import paddle
from google.protobuf import text_format
from paddle import static
from paddle.base.proto import framework_pb2

from .common import PRODUCTS, Op, Tensor
from .probes import channel_statistics, magnitude

# In PIR's order.
LEGACY_SLOTS = ("Input", "X", "Filter", "Y", "Mean", "Variance", "Scale", "Bias", "Ids", "W", "WeightList")
PADDLE_3_NAMES = {"LOD_TENSOR": "DENSE_TENSOR", "lod_tensor {": "dense_tensor {", " lod_level:": " legacy_lod_level:"}


def binary_form(path: Path) -> bytes:
    if path.suffix not in (".prototxt", ".pbtxt"):
        return path.read_bytes()
    text = path.read_text(encoding="utf-8")
    for old, new in PADDLE_3_NAMES.items():
        text = text.replace(old, new)
    return bytes(text_format.Parse(text, framework_pb2.ProgramDesc()).SerializeToString())


class LegacyProgram:
    def __init__(self, path: Path) -> None:
        self.program = static.Program.parse_from_string(binary_form(path))
        self.block = self.program.global_block()
        variables = filter(static.io.is_persistable, self.program.list_vars())
        self.weights = {variable.name: variable for variable in variables}
        self.feeds = {name: self.block.var(name) for name in self.ends("feed", "output")}
        self.ops = [self.wrap(op) for block in self.program.blocks for op in block.ops]

    def ends(self, kind: str, side: str) -> list[str]:
        ops = sorted((op for op in self.block.ops if op.type == kind), key=lambda x: x.attr("col"))
        return [getattr(op, f"{side}_arg_names")[0] for op in ops]

    def wrap(self, op: Any) -> Op:
        names = [x for slot in LEGACY_SLOTS if slot in op.input_names for x in op.input(slot)]
        weights = {i: name for i, name in enumerate(names) if name in self.weights}
        return Op(op.type, weights, op.block.idx == 0, op)

    def products(self) -> dict[Any, str]:
        """The weight of each product, by the op that ends it: itself, or the one that dequantises its result."""
        ends = {op.native.input("X")[0]: op.native for op in self.ops if op.kind == "fake_dequantize_max_abs"}
        products = (op for op in self.ops if op.kind in PRODUCTS and 1 in op.weights)
        return {ends.get(op.native.output_arg_names[0], op.native): op.weights[1] for op in products}

    def instrument(self) -> dict[str, Tensor]:
        """Returns what to fetch for each weight to calibrate."""
        probes, order, products = {}, [], self.products()
        self.program._name_generator.prefix = "probe_"  # The program has its own `tmp_0`.
        with static.program_guard(self.program, static.Program()), paddle.utils.unique_name.guard("probe_"):
            for op in (op for op in self.ops if op.top_level and op.kind not in ("feed", "fetch")):
                start = len(self.block.ops)
                if op.kind == "batch_norm":
                    statistics = channel_statistics(self.block.var(op.native.input("X")[0]))
                    for i, value in enumerate(statistics, 1):
                        probes[op.weights[i]] = value
                        op.native._rename_input(op.weights[i], value.name)
                        op.native._rename_output(op.weights[i], value.name)
                    order += [*self.block.ops[start:], op.native]
                    continue
                if op.native in products:
                    out, weight = self.block.var(op.native.output_arg_names[0]), products[op.native]
                    if weight not in probes:
                        probes[weight] = magnitude(out)
                    paddle.assign(out / probes[weight], out)
                order += [op.native, *self.block.ops[start:]]
        count = len(self.block.ops)
        for native in order:
            self.block.desc.append_op().copy_from(native.desc)
        self.block.desc._remove_op(0, count)
        self.program = static.Program.parse_from_string(self.program.desc.serialize_to_string())
        return {weight: value.name for weight, value in probes.items()}
