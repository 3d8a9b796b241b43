"""Shears computes every inner tensor as Paddle does."""

import os

import numpy as np
import pytest

from .. import running, shears
from ..catalogue import LARGE, MADE, PUBLIC, RUN_ONLY, TRAINING, WILD, stored_inputs
from ..cuts.subject import generated_subject
from ..judge.client import NEW_LEGACY
from ..tally import TALLY

MODELS = MADE + PUBLIC + RUN_ONLY + (WILD + LARGE if os.environ.get("SHEARS_CONFORMANCE_LARGE") else [])
PROGRAMS = int(os.environ.get("SHEARS_CONFORMANCE_PROGRAMS", "80"))
# These turn a last bit into a whole step, or into another place in an image of noise. So they are given Paddle's
# inputs, and the ops after them Paddle's results.
TOUCHY_OPS = ("fake_quantize", "grid_sample")
# With made-up weights these models rank scores that are all but equal, or divide by a length near 0.
TOUCHY_IN = {
    "faster-rcnn-fpn-1x": ("collect_fpn_proposals", "multiclass_nms"),
    "mainbody-picodet": ("sigmoid",),
    "smoke-3d": ("top_k", "elementwise_div"),
}
# Paddle does not finish fetching every value of a larger PIR program in a quarter of an hour.
MOST_PIR_FETCHES = 4000
SAMPLED_FETCHES = 200
# All the tensors of this one would not fit in memory.
LAST_TENSORS = {"efficientgcn": 10}


def inner_values(values):
    """Without those that nothing reads, which Paddle leaves unset or fills with scraps for its backward pass."""
    return [x for x in values.tensors() if x not in values.names and (x in values.read or x in values.outputs)]


def faults_of(subject, expected, wanted, fed=()):
    def spelt(value):
        return subject.values.spellings(value, fed=False)[-1 if subject.values.program.pir else 0]

    arguments = [word for x in wanted for word in ("--target", spelt(x))]
    arguments += [word for x in fed for word in ("--feed", spelt(x))]
    got = running.run(subject.source, subject.inputs | {spelt(x): expected[x] for x in fed}, arguments)
    differences = [running.relative_difference(got[spelt(x)], expected[x]) for x in wanted]
    TALLY.tensors += len(wanted)
    TALLY.largest_difference = max(TALLY.largest_difference, *differences)
    faults = ((x, running.mismatch(got[spelt(x)], expected[x])) for x in wanted)
    return [f"{spelt(x)} of {subject.values.program.ops[x.position].type} {fault}" for x, fault in faults if fault]


def check_every_tensor(subject, last=None, also_touchy=()):
    values = subject.values
    wanted = inner_values(values)[-last if last else None :]
    if values.program.pir and len(wanted) > MOST_PIR_FETCHES:
        wanted = sorted({*wanted[:: len(wanted) // SAMPLED_FETCHES], *values.outputs})
    expected = dict(zip(wanted, subject.reference.values(wanted, {}), strict=True))
    touchy = [x for x in wanted if values.program.ops[x.position].type.startswith(TOUCHY_OPS + also_touchy)]
    faults = faults_of(subject, expected, [x for x in wanted if x not in touchy], touchy)
    if touchy:
        before = {x for value in touchy for x in values.read_by[value.position] if x in expected and x not in touchy}
        faults += faults_of(subject, expected, touchy, sorted(before))
    assert not faults, f"{len(faults)} of {len(wanted)} tensors differ:\n" + "\n".join(faults[:5])


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_model(model, tmp_path):
    check_every_tensor(model.subject(tmp_path), LAST_TENSORS.get(model.name), TOUCHY_IN.get(model.name, ()))


@pytest.mark.parametrize("seed", range(PROGRAMS))
@pytest.mark.parametrize("form", ["legacy", "pir"])
def test_generated_program(form, seed, tmp_path):
    check_every_tensor(generated_subject(form, seed, tmp_path))


@pytest.mark.parametrize("model", [TRAINING], ids=[TRAINING.name])
def test_training_program_for_inference(model):
    source, inputs = model.folder() / "model.pdmodel", stored_inputs(model.folder())
    targets = ["batch_norm_0.tmp_2", "dropout_0.tmp_0", "batch_norm_1.tmp_2", "linear_2.tmp_1", "mean_0.tmp_0"]
    ((_, expected),) = NEW_LEGACY.do(("clone_for_test", source, inputs, targets))
    got = running.run(source, inputs, ["--for-inference", *(word for x in targets for word in ("--target", x))])
    assert [running.mismatch(*pair) for pair in zip(got.values(), expected, strict=True)] == [None] * len(targets)


@pytest.mark.parametrize("model", MADE[:1], ids=lambda model: model.name)
def test_inputs_may_be_compressed_and_in_column_order(model, tmp_path):
    inputs = stored_inputs(model.folder())
    np.savez_compressed(tmp_path / "in.npz", **{name: np.asfortranarray(x.array) for name, x in inputs.items()})
    got = running.run_on_file(model.folder(), tmp_path / "in.npz")
    assert [x.bits() for x in got.values()] == [x.bits() for x in running.run(model.folder(), inputs).values()]


@pytest.mark.parametrize("model", MADE + PUBLIC, ids=lambda model: model.name)
def test_check_passes_on_seeded_data(model, tmp_path):
    values = (subject := model.subject(tmp_path)).values
    floats = [x for x in inner_values(values) if values.is_computed(x)]
    middle = floats[len(floats) // 2]
    report = shears.prune(subject.source, "--feed", values.spellings(middle, fed=True)[0], "--check")
    assert report["check"]["passed"]
    assert np.isfinite(report["check"]["largest_difference"])
