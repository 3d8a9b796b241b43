"""What a judge can be asked. Each job has a process of its own."""

import functools
import importlib
import os
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import static

from ..generate import chained, checkpoints, quantised, training
from ..ops.draw import Draw
from ..tensor import Tensor
from .client import DELETED_PASSES, Failure

PER_VARIABLE_PROGRAM = "__model__"


def to_paddle(tensor: Tensor) -> Any:
    core = paddle.base.core
    native = core.DenseTensor() if hasattr(core, "DenseTensor") else core.LoDTensor()
    native.set(tensor.array, paddle.CPUPlace())
    native.set_lod(tensor.lod)
    return native


def execute(program: Any, inputs: dict[str, Tensor], fetches: list[Any]) -> list[Tensor]:
    feed = {name: to_paddle(tensor) for name, tensor in inputs.items()}
    outputs = static.Executor(paddle.CPUPlace()).run(program, feed, fetches, return_numpy=False)
    return [Tensor(np.array(output), output.lod()) for output in outputs]


def executor(path: Path, inputs: dict[str, Tensor]) -> list[Tensor]:
    loader = static.Executor(paddle.CPUPlace())
    if path.name == PER_VARIABLE_PROGRAM:
        program, names, fetches = static.load_inference_model(str(path.parent), loader, model_filename=path.name)
    else:
        program, names, fetches = static.load_inference_model(str(path.with_suffix("")), loader)
    return execute(program, {name: inputs[name] for name in names}, fetches)


def default_config(path: Path) -> Any:
    if path.name == PER_VARIABLE_PROGRAM:
        return paddle.inference.Config(str(path.parent))
    weights = path.with_suffix(".pdiparams")
    return paddle.inference.Config(str(path), str(weights) if weights.exists() else "")


def predict(engine: Any, inputs: dict[str, Tensor]) -> list[Tensor]:
    for name in engine.get_input_names():
        handle = engine.get_input_handle(name)
        handle.copy_from_cpu(inputs[name].array)
        if inputs[name].lod:
            handle.set_lod(inputs[name].lod)
    engine.run()
    handles = map(engine.get_output_handle, engine.get_output_names())
    return [Tensor(handle.copy_to_cpu(), handle.lod()) for handle in handles]


def predictor(path: Path, inputs: dict[str, Tensor]) -> list[Tensor]:
    """Runs without graph passes and oneDNN, which change the rounding."""
    config = default_config(path)
    config.switch_ir_optim(False)
    config.disable_mkldnn()
    for name in os.environ[DELETED_PASSES].split():
        config.delete_pass(name)
    return predict(paddle.inference.create_predictor(config), inputs)


@functools.cache
def predictor_with_defaults(path: Path) -> Any:
    """A job with several cases keeps its predictor, as a server does."""
    return paddle.inference.create_predictor(default_config(path))


def default_predictor(path: Path, inputs: dict[str, Tensor]) -> list[Tensor]:
    return predict(predictor_with_defaults(path), inputs)


def jit_load(path: Path, inputs: dict[str, Tensor]) -> list[Tensor]:
    """A loaded layer takes its inputs by position, so they must be given in the model's order."""
    paddle.disable_static()
    layer = paddle.jit.load(str(path.parent if path.name == PER_VARIABLE_PROGRAM else path.with_suffix("")))
    layer.eval()
    outputs = layer(*(paddle.Tensor(to_paddle(tensor)) for tensor in inputs.values()))
    return [Tensor(output.numpy()) for output in (outputs if isinstance(outputs, list | tuple) else [outputs])]


def run_cases(engines: list[str], path: Path, cases: list[dict[str, Tensor]]) -> list[list[Any]]:
    """Saves a fork for each engine and case. An engine that leaves static mode must come last."""

    def attempt(engine: str, inputs: dict[str, Tensor]) -> Any:
        try:
            return globals()[engine](path, inputs)
        except Exception as error:
            return Failure(f"{type(error).__name__}: {str(error).strip()[-700:]}")

    return [[attempt(engine, inputs) for inputs in cases] for engine in engines]


def build_chained(seed: int, folder: Path) -> Path:
    return chained.build(seed, folder)


def build_training(optimizer: str, clip: str, folder: Path) -> tuple[Path, dict[str, Tensor], list[Tensor]]:
    return training.build(optimizer, clip, folder)


def build_checkpoint(saver: str, protocol: int, folder: Path) -> tuple[dict[str, Tensor], list[Tensor]]:
    return checkpoints.build(saver, protocol, folder)


def build_quantised(form: str, folder: Path) -> tuple[dict[str, Tensor], list[Tensor]]:
    return quantised.build(form, folder)


def clone_for_test(path: Path, inputs: dict[str, Tensor], fetches: list[str]) -> tuple[bytes, list[Tensor]]:
    """Paddle's own inference form of a training program, and what it computes."""
    program = static.Program.parse_from_string(path.read_bytes())
    loader = static.Executor(paddle.CPUPlace())
    paddle.distributed.io.load_persistables(loader, str(path.parent), program, f"{path.stem}.pdiparams")
    clone = program.clone(for_test=True)
    return clone.desc.serialize_to_string(), execute(clone, inputs, fetches)


def build_case(
    case: str, count: int, folder: Path, seed: str = ""
) -> tuple[Path, dict[str, Tensor], list[str], list[Tensor]]:
    """Saves one model that holds all the draws. Returns it with its inputs, and each output's draw and value."""
    module, function = case.split(".")
    build, draw = getattr(importlib.import_module(f"conformance.ops.{module}"), function), Draw(case + seed)
    outputs, draws = [], []
    for index in range(count):
        draw.notes.clear()
        for position, output in enumerate(build(draw)):
            outputs.append(paddle.assign(output))  # Some results are an input, or the same as another.
            draws.append(f"result {position} of draw {index}, {draw.notes},")
    saver = static.Executor(paddle.CPUPlace())
    saver.run(static.default_startup_program())
    static.save_inference_model(str(folder / "model"), draw.feeds, outputs, saver, clip_extra=False)
    path = folder / ("model.json" if draw.is_pir else "model.pdmodel")
    return path, draw.inputs, draws, executor(path, draw.inputs)


def build_twins(case: str, count: int, folder: Path) -> tuple[Path, dict[str, Tensor], list[Tensor]]:
    """Saves a model that Paddle need not be able to run. Returns it with its inputs, and what its twin gives."""
    module, function = case.split(".")
    build, draw = getattr(importlib.import_module(f"conformance.ops.{module}"), function), Draw(case)
    pairs = [[paddle.assign(x) for x in pair] for _ in range(count) for pair in build(draw)]
    saver, suffix = static.Executor(paddle.CPUPlace()), ".json" if draw.is_pir else ".pdmodel"
    # The twin goes first, because Paddle 2 keeps the ops that an earlier saving has marked as targets.
    for name, side in (("twin", 1), ("model", 0)):
        outputs = [pair[side] for pair in pairs]
        static.save_inference_model(str(folder / name / "model"), draw.feeds, outputs, saver, clip_extra=False)
    return folder / "model" / f"model{suffix}", draw.inputs, executor(folder / "twin" / f"model{suffix}", draw.inputs)


def optimise(path: Path, folder: Path) -> Path:
    """Saves what Paddle Inference makes of a model on a CPU."""
    config = default_config(path)
    config.set_optim_cache_dir(str(folder))
    config.enable_save_optim_model(True)
    paddle.inference.create_predictor(config)
    return folder / ("_optimized.json" if path.suffix == ".json" else "_optimized.pdmodel")


def prune_with_input(data: bytes, requests: list[tuple[list[str], list[str | tuple[int, int]]]]) -> list[Any]:
    """For each request of feeds and targets (names or op positions): the program and block map, or a Failure."""
    core_prune, block_maps = paddle.base.core.prune, []

    def recording_prune(*arguments: Any) -> Any:  # `_prune_with_input` does not return the map.
        result = core_prune(*arguments)
        block_maps.append(result[1])
        return result

    paddle.base.core.prune = recording_prune
    program = static.Program.parse_from_string(data)
    answers: list[Any] = []
    for feeds, targets in requests:
        chosen = [x if isinstance(x, str) else program.block(x[0]).ops[x[1]] for x in targets]
        try:
            pruned = program._prune_with_input(feeds, chosen)
        except (ValueError, RuntimeError) as error:
            answers.append(Failure(str(error).strip()[-700:]))
        else:
            answers.append((pruned.desc.serialize_to_string(), [old for _, old in sorted(block_maps[-1].items())]))
    return answers
