"""Makes one model, loads it back and runs it."""

from __future__ import annotations

import shutil
import sys
import time
import types
import warnings
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import static

from .catalogue import MODELS, Model
from .common import Array, Tensor, is_pir
from .legacy_functions import restore_legacy_functions
from .manifest import describe, update_manifest

LOSS_ROLE = 0x100


def load(folder: Path, model: Model, executor: static.Executor) -> tuple[Any, list[Tensor]]:
    """Returns the saved program and what to fetch; for a training program, the loss."""
    if not model.training:
        program, _, fetches = static.load_inference_model(str(folder / "model"), executor)
        return program, fetches
    program = static.Program.parse_from_string((folder / "model.pdmodel").read_bytes())
    paddle.distributed.io.load_persistables(executor, str(folder), program, "model.pdiparams")
    block = program.global_block()
    losses = (op for op in block.ops if op.attr("op_role") == LOSS_ROLE)
    return program, [block.var(op.output_arg_names[0]) for op in losses]


def check_outputs(first: Sequence[Array], second: Sequence[Array]) -> None:
    """Takes the outputs for two different inputs."""
    for i, (a, b) in enumerate(zip(first, second, strict=True)):
        if a.size == 0 or not (np.isfinite(a).all() and np.isfinite(b).all()):
            sys.exit(f"output {i} is empty or not finite")
        if a.dtype.kind == "f" and a.shape == b.shape and np.allclose(a, b, rtol=1e-2, atol=1e-4):
            sys.exit(f"output {i} does not depend on the inputs")


def make_one(dest: Path, name: str, form: str, seed: int) -> None:
    """Makes one model in this process, whose environment must already select the format."""
    warnings.simplefilter("ignore")
    if not is_pir():
        restore_legacy_functions()
        # Legacy ops record the Python stack, and with it local paths, in `op_callstack`.
        paddle.base.framework.traceback = types.SimpleNamespace(extract_stack=list)
    paddle.set_device("cpu")
    paddle.seed(seed + 1)
    model, folder = MODELS[name], dest / f"{name}-{form}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)

    started = time.monotonic()
    draw = model.make(np.random.default_rng([seed, zlib.crc32(name.encode())]), folder)
    inputs = draw()
    np.savez(folder / "inputs.npz", allow_pickle=False, **inputs)
    seconds = time.monotonic() - started

    paddle.enable_static()
    executor = static.Executor(paddle.CPUPlace())
    if model.run:
        with static.scope_guard(static.Scope()):
            program, fetches = load(folder, model, executor)
            check_outputs(*(executor.run(program, x, fetches) for x in (inputs, draw())))

    row = describe(folder)
    row |= {"name": folder.name, "format": form, "feeds": ",".join(inputs)}
    update_manifest(dest / "MANIFEST.tsv", row | {"exercises": model.exercises})
    size = sum(file.stat().st_size for file in folder.iterdir())
    print(f"{folder.name}: {row['ops']} ops, {size / 1e6:.2f} MB, exported in {seconds:.1f} s")
