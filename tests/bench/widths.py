"""The benchmark of models with thousands of inputs, outputs or weight files."""

import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from conformance.places import SHEARS_CLI

from .running import Rows, Run, median, run
from .wide_models import lanes, write_model, write_scattered

REPEATS = 3
WIDTHS = (2_000, 20_000)
WEIGHT_FILES = (5_000, 50_000)
PROGRAMS = {"This build": SHEARS_CLI}
if baseline := os.environ.get("SHEARS_BASELINE_CLI"):
    PROGRAMS["Baseline"] = Path(baseline)

Command = Sequence[str | Path]


def commands_on(form: str, width: int, folder: Path) -> dict[str, Command]:
    """The commands save under out/, and must run in this order."""
    model, out = write_model(lanes(width), form, folder / "model"), folder / "out"
    table, typed, saved = folder / "table.txt", folder / "typed.shears", folder / "saved.shears"
    table.write_text("relu, Relu")
    recipe = {
        "shears_recipe": 1,
        "targets": [{"var": f"y{i}"} for i in range(width)],
        "output_renames": [{"output": f"y{i}", "to": f"z{i}"} for i in range(width)],
        "input_order": [f"x{i}" for i in reversed(range(width))],
    }
    typed.write_text(json.dumps(recipe))
    flags = [flag for i in reversed(range(width)) for flag in (f"--rename=y{i}=z{i}", f"--input-order=x{i}")]
    return {
        "`edit`": ["edit", model, "-o", out],
        "`edit` with a flag for each": ["edit", model, *flags, "-o", out],
        "`--fit --tail`": ["prune", model, "--fit", table, "-o", out / "head", "--tail", out / "tail"],
        "`--save-recipe`": ["prune", model, "--recipe", typed, "--save-recipe", saved, "--force"],
        "`--recipe`": ["prune", model, "--recipe", saved, "-o", out],
    }


def row(work: str, commands: Sequence[Command], folders: Sequence[Path]) -> list[str]:
    """Takes a command and its folder for the smaller size, and then for the larger."""

    def milliseconds(command: Command, folder: Path) -> list[float]:
        # The programs take turns, so that a slow minute of the machine falls on both.
        runs: dict[str, list[Run]] = {name: [] for name in PROGRAMS}
        for _ in range(REPEATS):
            for name, program in PROGRAMS.items():
                runs[name].append(run(program, *command))
                shutil.rmtree(folder / "out", ignore_errors=True)
        return [median(each).milliseconds for each in runs.values()]

    cells = [work]
    for less, more in zip(*map(milliseconds, commands, folders), strict=True):
        cells += [f"{less:,.0f} ms", f"{more:,.0f} ms", f"{more / less:.1f}x"]
    return cells


def heading(sizes: Sequence[int]) -> list[str]:
    cells = ["Work"]
    for name in PROGRAMS:
        prefix = f"{name}: " if len(PROGRAMS) > 1 else ""
        cells += [*(f"{prefix}{size:,}" for size in sizes), "Time grows"]
    return cells


def wide() -> Rows:
    yield heading(WIDTHS)
    for form in ("legacy", "pir", "onnx"):
        with tempfile.TemporaryDirectory() as scratch:
            folders = [Path(scratch, str(width)) for width in WIDTHS]
            less, more = (commands_on(form, width, folder) for width, folder in zip(WIDTHS, folders, strict=True))
            for work in less:
                yield row(f"{work}, {form}", (less[work], more[work]), folders)


def weight_files() -> Rows:
    yield heading(WEIGHT_FILES)
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(count)) for count in WEIGHT_FILES]
        models = [write_scattered(count, folder / "model") for count, folder in zip(WEIGHT_FILES, folders, strict=True)]
        yield row("`info`", [["info", model] for model in models], folders)
        for work, destination in (("Saving them as one file", "out/model.pdmodel"), ("Saving each", "out")):
            saving: list[Command] = [
                ["prune", model, "-o", folder / destination] for model, folder in zip(models, folders, strict=True)
            ]
            yield row(work, saving, folders)
