"""The benchmarks of running a model."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from conformance.makers import MAKER_VERSION, fill_weights
from conformance.places import CACHE, SAMPLES, SHEARS_CLI, python_of

from .command_line import cell
from .exporting import QUIET
from .models import all_made
from .running import Rows, Run, median, run

THREADS = str(os.cpu_count())
REPEATS = 41
ROUNDS = 3  # The peers take turns, so that a slow minute of the machine meets them all.


def subjects(scratch: Path) -> Iterator[tuple[str, Path, Path]]:
    """Each with its program and its inputs."""
    for model in all_made("resnet50", "mobilenet-v3", "encoder-1k"):
        yield model.name, model.program, model.program.with_name("inputs.npz")
    if SAMPLES.is_dir():
        np.savez(scratch / "page.npz", x=np.random.default_rng(0).standard_normal((1, 3, 640, 640), np.float32))
        yield "ppocr-v3-det, 640x640", SAMPLES / "ppocr-v3-det/inference.pdmodel", scratch / "page.npz"
        np.savez(scratch / "line.npz", x=np.random.default_rng(0).standard_normal((1, 3, 48, 320), np.float32))
        reader = fill_weights(SAMPLES / "pir-ppocr-v5-mobile-rec") / "model.json"
        yield "pir-ppocr-v5-mobile-rec, 48x320", reader, scratch / "line.npz"


def in_shears(program: Path, inputs: Path, repeats: int) -> Run:
    return run(SHEARS_CLI, "run", program, "--inputs", inputs, "--threads", THREADS, "--repeat", str(repeats), "--json")


def in_paddle(program: Path, inputs: Path, setting: str, repeats: int) -> Run:
    script = Path(__file__).with_name("paddle_runner.py")
    return run(python_of(MAKER_VERSION), script, program, inputs, setting, THREADS, str(repeats))


def warm_times(program: Path, inputs: Path) -> dict[str, float]:
    """The best round's median, for Shears and for each setting of Paddle's that can run the model."""
    times: dict[str, list[float]] = {"shears": [], "plain": [], "passes": [], "onednn": []}
    for _ in range(ROUNDS):
        times["shears"].append(1000 * json.loads(in_shears(program, inputs, REPEATS).output)["seconds"])
        for setting in list(times)[1:]:
            try:
                times[setting].append(float(in_paddle(program, inputs, setting, REPEATS).output.split()[-1]))
            except AssertionError:
                del times[setting]
    return {name: min(rounds) for name, rounds in times.items()}


def running() -> Rows:
    yield "Model", "Warm", "Paddle, plain", "Paddle, best", "Of its best", "From the start", "Paddle", "Sooner"
    with tempfile.TemporaryDirectory() as scratch:
        for name, program, inputs in subjects(Path(scratch)):
            times = warm_times(program, inputs)
            warm = times.pop("shears")
            best = min(times, key=times.__getitem__)
            ours = median([in_shears(program, inputs, 1) for _ in range(ROUNDS)])
            theirs = median([in_paddle(program, inputs, "plain", 1) for _ in range(ROUNDS)])
            yield (
                name,
                f"{warm:.1f} ms",
                f"{times['plain']:.1f} ms",
                f"{times[best]:.1f} ms, {best}",
                f"{warm / times[best]:.2f}x",
                cell(ours),
                cell(theirs),
                f"{theirs.milliseconds / ours.milliseconds:.1f}x",
            )


def warm_in_shears(program: Path, inputs: Path) -> list[float]:
    return [1000 * json.loads(in_shears(program, inputs, REPEATS).output)["seconds"] for _ in range(ROUNDS)]


def beside_onnx_runtime() -> Rows:
    yield "Model", "Warm", "ONNX Runtime", "Of that", "With a core taken", "Of its idle time"
    with tempfile.TemporaryDirectory() as scratch:
        for name, program, inputs in subjects(Path(scratch)):
            converted = f"{scratch}/model.onnx"
            run(SHEARS_CLI, "convert", program, "-o", converted, "--force")
            timer = Path(__file__).with_name("session_timer.py")
            theirs = float(
                run(CACHE / "onnx/bin/python", timer, inputs, converted, environment=QUIET).output.split()[1]
            )
            idle = min(warm_in_shears(program, inputs))
            with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
                try:
                    shared = max(warm_in_shears(program, inputs))
                finally:
                    busy.kill()
            yield (
                name,
                f"{idle:.1f} ms",
                f"{theirs:.1f} ms",
                f"{idle / theirs:.2f}x",
                f"{shared:.1f} ms",
                f"{shared / idle:.1f}x",
            )
