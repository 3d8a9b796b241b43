"""The benchmarks of shears-cli."""

import tempfile
from itertools import pairwise
from pathlib import Path

from conformance.makers import MAKER_VERSION
from conformance.places import SHEARS_CLI, python_of

from .models import FORMATS, Model, made
from .running import Rows, Run, median, run

REPEATS = 9


def time_command(model: Model, work: str) -> Run:
    """`work` is open, plan or save. The cut keeps the first output, and so nearly every op."""
    with tempfile.TemporaryDirectory() as folder:
        cut = ["prune", str(model.program), "--target", model.first_output]
        commands = {"open": ["info", str(model.program)], "plan": cut, "save": [*cut, "--force", "-o", folder]}
        return median([run(SHEARS_CLI, *commands[work]) for _ in range(REPEATS)])


def time_paddle(model: Model) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(__file__).with_name("paddle_timer.py")
        flags = {"FLAGS_enable_pir_api": str(int(model.program.suffix == ".json"))}
        done = run(python_of(MAKER_VERSION), script, model.program.with_suffix(""), f"{folder}/cut", environment=flags)
    return Run(float(done.output.split()[-1]), done.megabytes)


def cell(measured: Run) -> str:
    return f"{measured.milliseconds:,.0f} ms, {measured.megabytes:,.0f} MB"


def prune() -> Rows:
    yield "Model", "`shears-cli prune -o`", "Paddle", "Faster"
    for form in FORMATS:
        model = made("encoder-10k", form)
        ours, theirs = time_command(model, "save"), time_paddle(model)
        yield model.name, cell(ours), cell(theirs), f"{theirs.milliseconds / ours.milliseconds:,.0f}x"


def scaling() -> Rows:
    yield "Work", "1k", "10k", "100k", "Time grows", "Memory grows"
    for form in FORMATS:
        for work in ("open", "plan", "save"):
            runs = [time_command(made(f"encoder-{size}", form), work) for size in ("1k", "10k", "100k")]
            times = ", ".join(f"{more.milliseconds / less.milliseconds:.1f}x" for less, more in pairwise(runs))
            memories = ", ".join(f"{more.megabytes / less.megabytes:.1f}x" for less, more in pairwise(runs))
            yield f"{work}, {form}", *map(cell, runs), times, memories
