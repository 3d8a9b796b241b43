"""`diff` names the op in which a fault was planted in Paddle2ONNX's conversion, and no op of a faithful one."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from scripts.tools.backends.tools import NEW_PADDLE2ONNX, OLD_PADDLE2ONNX

from .. import running, shears
from ..catalogue import BY_NAME, WILD
from ..files.models import read_program
from ..places import CACHE
from .test_backends import as_one_pair

pytestmark = pytest.mark.converters

FIRST_SEED = int(os.environ.get("SHEARS_PLANTED_FROM", "0"))
FAULTS_IN_EACH = 5
MOST_MISSES = 2
MODELS = BY_NAME | {model.name: model for model in WILD}
LEGACY = (
    "ppocr-v3-det",
    "ppocr-v2-cls",
    "ppocr-v2-rec-german",
    "picodet-coco",
    "ppocr-v4-det",
    "ppocr-v4-rec-korean",
    "pplcnet-orientation",
    "mobilenet-v1",
    "resnet50",
    "picodet-layout",
)


def converted(name, tool, folder):
    """Gives the model, the arguments that compare it on its inputs, and its conversion."""
    folder.mkdir()
    source = as_one_pair(MODELS[name], folder)
    running.save_inputs(folder / "inputs.npz", MODELS[name].prepare(folder)[1])
    done = tool.drive(folder, "--program", source)
    assert (folder / "model.onnx").exists(), done.stdout[-600:]
    return source, ("--inputs", folder / "inputs.npz"), folder / "model.onnx"


def plant(model, seeds):
    job = Path(__file__).parents[1] / "judge" / "plant_job.py"
    command = [CACHE / "onnx/bin/python", "-B", "-P", job, model, model.parent, *map(str, seeds)]
    return [json.loads(line) for line in subprocess.check_output(command, text=True).splitlines()]


def right_names(source, facts):
    """The converter names the last node of an op after that op's result, and merges some ops into their neighbours."""
    ops = read_program(source).record.blocks[0].ops
    writers = {name: op for op in ops for slot in op.outputs for name in slot.arguments}
    reached = [facts["tensor"]]
    for name in reached:
        if name not in writers:
            reached += [output for inputs, outputs in facts["nodes"] if name in inputs for output in outputs]
    kept = {name for _, outputs in facts["nodes"] for name in outputs}
    names = [next(name for name in reached if name in writers)]
    for name in names:
        reads = {read for slot in writers[name].inputs for read in slot.arguments}
        names += [read for read in reads if read in writers and read not in kept and writers[read].type != "feed"]
    return names


def test_planted_faults(tmp_path):
    misses = []
    for number, name in enumerate(LEGACY):
        source, inputs, model = converted(name, OLD_PADDLE2ONNX, tmp_path / name)
        first = FIRST_SEED + number * FAULTS_IN_EACH
        seeds = [-1, -2, *range(first, first + FAULTS_IN_EACH)]
        for seed, facts in zip(seeds, plant(model, seeds), strict=True):
            code, report = shears.answer("diff", source, model.with_name(f"{seed}.onnx"), *inputs)
            blamed = report["first_divergence"]
            if seed < 0:
                assert (code, blamed) == (0, None), name
            elif blamed not in (right := right_names(source, facts)):
                misses.append(f"{name}, seed {seed}, {facts['kind']}: {blamed}, not one of {right}")
    print(f"{len(misses)} of {len(LEGACY) * FAULTS_IN_EACH} were missed.", *misses, sep="\n")
    assert len(misses) <= MOST_MISSES, "\n".join(misses)


@pytest.mark.parametrize("name", ["pir-ppocr-v5-mobile-det", "pir-ppocr-v5-mobile-rec", "pir-uvdoc"])
def test_a_faithful_conversion_of_paddle_3(name, tmp_path):
    source, inputs, model = converted(name, NEW_PADDLE2ONNX, tmp_path / name)
    code, report = shears.answer("diff", source, model, *inputs)
    assert (code, report["first_divergence"]) == (0, None)
