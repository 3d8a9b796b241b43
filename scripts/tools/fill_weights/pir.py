"""Finds the weights of a PIR program and adds the probes to it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import paddle
from paddle import static

from .common import PRODUCTS, Op, Tensor
from .probes import channel_statistics, magnitude


class PirProgram:
    def __init__(self, path: Path) -> None:
        self.program = static.Program()
        paddle.base.core.deserialize_pir_program(str(path), self.program)
        ops = self.program.global_block().ops
        results = [(op.name(), op.result(0)) for op in ops if op.num_results()]
        self.weights = {x.name: x for kind, x in results if kind == "builtin.parameter"}
        self.feeds = {x.name: x for kind, x in results if kind in ("pd_op.data", "pd_op.feed")}
        self.ops = list(self.walk(self.program.global_block(), top_level=True))

    def walk(self, block: Any, top_level: bool) -> Iterator[Op]:
        for op in block.ops:
            names = map(self.weight_behind, op.operands_source())
            weights = {i: name for i, name in enumerate(names) if name}
            yield Op(op.name().split(".")[1].rstrip("_"), weights, top_level, op)
            for inner in op.blocks():
                yield from self.walk(inner, top_level=False)

    def weight_behind(self, value: Tensor) -> str | None:
        source = value.get_defining_op() if value.initialized() else None
        if source is not None and source.name() == "pd_op.reshape":  # As for convolution biases.
            return self.weight_behind(source.operand_source(0))
        return value.name if source is not None and source.name() == "builtin.parameter" else None

    def instrument(self) -> dict[str, Tensor]:
        """Returns what to fetch for each weight to calibrate."""
        probes = {}
        with static.program_guard(self.program, static.Program()):
            for op in (op for op in self.ops if op.top_level):
                if op.kind == "fetch":
                    self.program.global_block().remove_op(op.native)
                elif op.kind == "batch_norm":
                    paddle.pir.set_insertion_point(op.native)
                    for i, value in enumerate(channel_statistics(op.native.operand_source(0)), 1):
                        probes[op.weights[i]] = value
                        op.native.operand(i).set_source(value)
                elif op.kind in PRODUCTS and 1 in op.weights:
                    paddle.pir.set_insertion_point_after(op.native)
                    out = op.native.result(0)
                    readers = out.all_used_ops()
                    if op.weights[1] not in probes:
                        probes[op.weights[1]] = magnitude(out)
                    scaled = out / probes[op.weights[1]]
                    for operand in (x for reader in readers for x in reader.operands()):
                        if operand.source().is_same(out):
                            operand.set_source(scaled)
        return probes
