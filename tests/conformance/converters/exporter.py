"""Exports the draws of cases as users do, with Paddle's default settings. It runs in either version of Paddle.

Usage: python -m conformance.converters.exporter FOLDER DRAWS CASE...
"""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import static

from ..ops.draw import Value
from .plain_draw import PlainDraw, native


def export(case: str, count: int, folder: Path) -> None:
    """Saves one model that holds all the draws, with its inputs, its outputs, and what each of those is."""
    module, function = case.rsplit(".", 1)
    build, draw = getattr(importlib.import_module(f"conformance.{module}"), function), PlainDraw(case)
    outputs: list[Value] = []
    notes, changed = [], []
    for index in range(count):
        draw.notes.clear()
        draw.index = index
        for position, result in enumerate(build(draw)):
            # Lite's Python binding garbles a bool array.
            output = result.astype("float32") if result.dtype == paddle.bool else result
            # Paddle's export drops an op that changes an input in place.
            if any(output is feed for feed in draw.feeds):
                changed.append(output)
                continue
            outputs.append(paddle.assign(output) if any(output is other for other in outputs) else output)
            notes.append(f"result {position} of draw {index}, {draw.notes}")
    executor, core = static.Executor(paddle.CPUPlace()), paddle.base.core
    executor.run(static.default_startup_program())
    if not draw.is_pir:
        draw.settle_operands(outputs)
    holder = core.DenseTensor if hasattr(core, "DenseTensor") else core.LoDTensor
    fed = {name: native(tensor, holder()) for name, tensor in draw.inputs.items()}
    targets = [f"fetch_name_{i}" if draw.is_pir else output.name for i, output in enumerate(outputs)]
    # The original runs, because Paddle 2.6 cannot run a `gru` that it has exported with its default settings.
    values = executor.run(static.default_main_program(), fed, outputs, return_numpy=False)
    feeds = [feed for feed in draw.feeds if not (draw.is_pir and feed.use_empty())]
    feeds = [feed for feed in feeds if not any(feed is other for other in changed)]
    static.save_inference_model(str(folder / "model"), feeds, outputs, executor)
    np.savez(folder / "outputs.npz", *map(np.array, values))
    arrays: dict[str, Any] = {name: tensor.array for name, tensor in draw.inputs.items()}
    arrays |= {f"{name}.lod0": np.array(tensor.lod[0]) for name, tensor in draw.inputs.items() if tensor.lod}
    np.savez(folder / "inputs.npz", **arrays)
    (folder / "outputs.json").write_text(json.dumps(list(zip(targets, notes, strict=True))))


def main() -> None:
    paddle.enable_static()
    for case in sys.argv[3:]:
        folder = Path(sys.argv[1]) / case
        folder.mkdir(parents=True)
        with static.program_guard(static.Program(), static.Program()), static.scope_guard(paddle.base.core.Scope()):
            export(case, int(sys.argv[2]), folder)


if __name__ == "__main__":
    main()
