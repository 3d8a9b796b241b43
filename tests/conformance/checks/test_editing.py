"""Reshaped, renamed and edited models run in Paddle, and the shapes that they record are the real ones."""

import json

import numpy as np
import pytest

from .. import running, shears
from ..catalogue import BY_NAME, MADE, PUBLIC, noise
from ..chains import destination, outputs_of
from ..cuts.check import difference
from ..cuts.subject import generated_subject, saved_subject
from ..files import pir
from ..files.models import read_program
from ..tensor import Tensor

HEAVY = ("resnet50", "se-resnext50", "ctr-wide", "encoder-1k", "mobilenet", "ppocr-v4-det", "pplcnet", "pir-uvdoc")
MODELS = [x for x in MADE + PUBLIC if not x.name.startswith(HEAVY)]
# What these compute has a size that depends on the values, or comes from a layer without a shape rule.
DYNAMIC = ("detector", "loop", "blazeface", "picodet", "slanet", "pir-slanet", "lac", "rumor", "two-tower")
DYNAMIC += ("greedy-decoder", "mask-rcnn")
BOTH_DETECTORS = [BY_NAME["detector-legacy"], BY_NAME["detector-pir"]]


def by_name(model):
    return model.name


def shape_flags(inputs):
    return [word for name, x in inputs.items() for word in ("--shape", f"{name}={','.join(map(str, x.array.shape))}")]


def recorded_shapes(program):
    if not program.pir:
        return {x.name: list(x.type.lod_tensor.tensor.dims) for x in program.record.blocks[0].vars}
    results = (x for op in program.ops for x in pir.results_of(op.record) if x["TT"]["#"] == "0.t_dtensor")
    return {program.cell_of[x["%"]]: x["TT"]["D"][1] for x in results}


def check_recorded_shapes(path, inputs, judge, scratch):
    """Tells how many tensors have a size left open."""
    scratch.mkdir()
    saved = saved_subject(path, inputs, judge, scratch)
    values, recorded = saved.values, recorded_shapes(saved.values.program)
    wanted = [x for x in values.tensors() if x in values.read and x not in values.constants]
    for value, tensor in zip(wanted, saved.reference.values(wanted, {}), strict=True):
        real, stated = tensor.array.shape, recorded[value.cell]
        is_old_scalar = real == () and stated == [1]
        agrees = len(real) == len(stated) and all(size in (-1, x) for size, x in zip(stated, real, strict=True))
        assert agrees or is_old_scalar, f"{value} records {stated}, and is {real}"
    return sum(-1 in recorded[x.cell] for x in wanted if len(values.history[x.cell]) == 1)


@pytest.mark.parametrize("model", MODELS, ids=by_name)
def test_fixed_and_folded_shapes(model, tmp_path):
    subject = model.subject(tmp_path)
    expected = outputs_of(subject.judge, subject.original, subject.inputs)
    fixed, folded = destination(subject, tmp_path / "fixed"), destination(subject, tmp_path / "folded")
    shears.edit(subject.source, *shape_flags(subject.inputs), "-o", fixed)
    assert not difference(outputs_of(subject.judge, fixed, subject.inputs), expected)
    left_open = check_recorded_shapes(fixed, subject.inputs, subject.judge, tmp_path / "probe")
    assert left_open == 0 or model.name.startswith(DYNAMIC)

    shears.edit(subject.source, *shape_flags(subject.inputs), "--fold-shapes", "-o", folded)
    asking = [op for block in read_program(folded).blocks for op in block.ops if op.type.startswith("shape")]
    assert not asking or model.name.startswith(DYNAMIC)
    if folded.read_bytes() != fixed.read_bytes():
        assert not difference(outputs_of(subject.judge, folded, subject.inputs), expected)


@pytest.mark.parametrize("model", [BY_NAME["ppocr-v3-det"], BY_NAME["pir-ppocr-v5-mobile-det"]], ids=by_name)
def test_a_fixed_model_can_be_resized_and_freed_again(model, tmp_path):
    subject, other = model.subject(tmp_path), {"x": noise(2, 3, 96, 32)}
    fixed, changed = destination(subject, tmp_path / "fixed"), destination(subject, tmp_path / "changed")
    shears.edit(subject.source, "--shape", "x=1,3,64,64", "-o", fixed)
    report = shears.edit(fixed, "--shape", "x=-1,3,96,32", "-o", changed)
    assert report["outputs"][0]["shape"] == [-1, 1, 96, 32]
    assert not difference(outputs_of(subject.judge, changed, other), outputs_of(subject.judge, subject.original, other))
    check_recorded_shapes(changed, other, subject.judge, tmp_path / "probe")


@pytest.mark.parametrize(
    ("model", "shape"), [(BY_NAME["ppocr-v2-cls"], "-1,3,48,96"), (BY_NAME["pir-ppocr-v5-mobile-rec"], "1,3,48,-1")]
)
def test_a_size_that_folding_baked_in_is_a_conflict(model, shape, tmp_path):
    subject = model.subject(tmp_path)
    baked = destination(subject, tmp_path / "baked")
    shears.edit(subject.source, "--shape", "x=1,3,48,96", "--fold-shapes", "-o", baked)
    assert "conflict at reshape" in shears.refusal(baked, "--shape", f"x={shape}")


def check_renaming_everything(subject, folder):
    """The new names sort the other way round, so the weights have to change places in their file."""
    program = subject.values.program
    inner = [] if program.pir else [x.name for block in program.record.blocks for x in block.vars]
    old = sorted({*program.inputs(), *program.output_names(), *program.weights.values(), *inner} - {"feed", "fetch"})
    new = {name: f"名 {len(old) - index:05}" for index, name in enumerate(old)}
    inputs, outputs = list(program.inputs())[::-1], program.output_names()
    is_plain = len(set(subject.values.outputs)) == len(outputs)
    arguments = [word for pair in new.items() for word in ("--rename", "=".join(pair))]
    arguments += [word for name in inputs for word in ("--input-order", name)]
    arguments += [word for name in outputs[::-1] if is_plain for word in ("--output-order", name)]
    path = destination(subject, folder)
    shears.edit(subject.original, *arguments, "-o", path)

    step = -1 if is_plain else 1
    assert list(read_program(path).inputs()) == [new[name] for name in inputs]
    assert read_program(path).output_names() == [new[name] for name in outputs[::step]]
    for engine in ("executor", "predictor"):
        expected = outputs_of(subject.judge, subject.original, subject.inputs, engine)[::step]
        renamed = {new[name]: tensor for name, tensor in subject.inputs.items()}
        assert not difference(outputs_of(subject.judge, path, renamed, engine), expected)


RENAMED = ("loop-legacy", "loop-pir", "branch-legacy", "branch-pir", "detector-pir", "blazeface", "lac-seg")


@pytest.mark.parametrize("model", [BY_NAME[name] for name in RENAMED], ids=by_name)
def test_renaming_and_reordering(model, tmp_path):
    check_renaming_everything(model.subject(tmp_path), tmp_path / "renamed")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("form", ["legacy", "pir"])
def test_renaming_a_generated_program(form, seed, tmp_path):
    check_renaming_everything(generated_subject(form, seed, tmp_path), tmp_path / "renamed")


@pytest.mark.parametrize("model", BOTH_DETECTORS, ids=by_name)
def test_an_edited_threshold_changes_just_that(model, tmp_path):
    subject = model.subject(tmp_path)
    boxes = outputs_of(subject.judge, subject.original, subject.inputs)[0].array
    threshold = float(np.sort(boxes[:, 1])[len(boxes) // 2 - 1 :][:2].mean())
    path = destination(subject, tmp_path / "edited")
    shears.edit(subject.source, "--set", f"multiclass_nms3.score_threshold={threshold}", "-o", path)
    kept = outputs_of(subject.judge, path, subject.inputs)[0]
    assert 0 < len(kept.array) < len(boxes)
    assert kept.bits() == Tensor(boxes[boxes[:, 1] > threshold]).bits()

    nms = next(op for op in subject.values.program.ops if op.type == "multiclass_nms3")
    back = destination(subject, tmp_path / "back")
    shears.edit(path, "--set", f"multiclass_nms3.score_threshold={nms.attributes['score_threshold']}", "-o", back)
    assert read_program(back).record == read_program(subject.original).record


@pytest.mark.parametrize("model", BOTH_DETECTORS, ids=by_name)
def test_an_edited_list_keeps_its_type(model, tmp_path):
    subject = model.subject(tmp_path)
    ops = subject.values.program.ops
    position = next(i for i, op in enumerate(ops) if op.type == "conv2d")
    path = destination(subject, tmp_path / "edited")
    edits = ["--set", f"0:{position}.dilations=[2, 2]", "--set", f"0:{position}.paddings=[2,2]"]
    shears.prune(subject.source, *edits, "--target-op", f"0:{position}", "-o", path)
    inputs = {name: subject.inputs[name] for name in read_program(path).inputs()}
    (got,) = outputs_of(subject.judge, path, inputs)
    (before,) = subject.reference.values(subject.values.written_by[position], {})
    assert got.array.shape == before.array.shape
    assert running.mismatch(got, before)
    assert not running.mismatch(next(iter(running.run(path, inputs).values())), got)


@pytest.mark.parametrize("model", BOTH_DETECTORS, ids=by_name)
def test_a_recipe_finds_its_cut_after_every_name_has_shifted(model, tmp_path):
    subject, recipe = model.subject(tmp_path), tmp_path / "cut.shears"
    first, second = destination(subject, tmp_path / "first"), destination(subject, tmp_path / "second")
    report = shears.prune(subject.source, "--before", "multiclass_nms3", "--save-recipe", recipe, "-o", first)
    shifted = destination(subject, tmp_path / "shifted")
    if subject.values.program.pir:
        shears.edit(subject.source, "-o", shifted)
        shifted.write_text(json.dumps(json.loads(shifted.read_text(), object_hook=with_next_id)))
    else:
        names = [x.cell for x in subject.values.tensors() if x not in subject.values.names]
        swaps = zip(names, names[1:] + names[:1], strict=True)
        shears.edit(subject.source, *(word for pair in swaps for word in ("--rename", "=".join(pair))), "-o", shifted)
    again = shears.prune(shifted, "--recipe", recipe, "-o", second)
    assert any("by structure" in warning for warning in again["warnings"])
    assert [x["source"] for x in again["outputs"]] != [x["source"] for x in report["outputs"]]
    assert not difference(*(outputs_of(subject.judge, path, subject.inputs) for path in (second, first)))


def with_next_id(record):
    return record | {"%": record["%"] + 1} if record.get("%", 0) > 0 else record
