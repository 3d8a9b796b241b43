"""Cuts that users of the public sample models ask for."""

import pytest

from .. import shears
from ..catalogue import BY_NAME, program_in
from ..cuts.check import check_request
from ..cuts.request import Pick, Request
from ..files.models import read_program
from ..files.program import END_OPS
from ..oracle.values import Value
from ..places import SAMPLES


def on(name):
    return pytest.mark.parametrize("model", [BY_NAME[name]], ids=[name])


def input_names(report):
    return [entry["name"] for entry in report["inputs"]]


def to_outputs(subject):
    return Request(targets=[Pick(value) for value in subject.values.outputs])


@on("blazeface")
def test_cut_before_nms_then_before_the_rescaling(model, tmp_path):
    subject = model.subject(tmp_path)
    last = {cell: values[-1] for cell, values in subject.values.history.items()}
    request = Request(["--before", "multiclass_nms3"], targets=[Pick(last["tmp_28"]), Pick(last["transpose_4.tmp_0"])])
    report = check_request(subject, request, tmp_path / "before")
    assert sorted(input_names(report)) == ["im_shape", "image", "scale_factor"]

    request = Request()
    for name in ("stack_0.tmp_0", "transpose_4.tmp_0"):
        request.target(last[name], name)
    report = check_request(subject, request, tmp_path / "moved")
    assert sum(op.type not in END_OPS for op in subject.values.program.ops) == 213
    assert (len(report["kept"]["0"]), input_names(report)) == (198, ["image"])


@on("pir-slanet")
def test_feed_the_features_of_the_pir_decoder(model, tmp_path):
    subject = model.subject(tmp_path)
    request = to_outputs(subject)
    request.feed(subject.values.history["%1077"][0], "%1077")
    # The loop's state is sized by the batch of the backbone's output.
    assert input_names(check_request(subject, request, tmp_path / "partial")) == ["value_1077", "x"]
    request.feed(subject.values.history["%1067"][0], "%1067")
    assert input_names(check_request(subject, request, tmp_path / "complete")) == ["value_1077", "value_1067"]


@on("slanet")
def test_feed_the_features_that_enter_the_legacy_loop(model, tmp_path):
    subject = model.subject(tmp_path)
    # The loop lists the name as an output, but only assigns it to itself.
    (features,) = subject.values.history["transpose_0.tmp_0"]
    request = to_outputs(subject)
    request.feed(features, "transpose_0.tmp_0")
    assert input_names(check_request(subject, request, tmp_path / "partial")) == ["transpose_0.tmp_0", "x"]
    request.feed(subject.values.history["shape_3.tmp_0_slice_0"][0], "shape_3.tmp_0_slice_0")
    report = check_request(subject, request, tmp_path / "complete")
    assert input_names(report) == ["transpose_0.tmp_0", "shape_3.tmp_0_slice_0"]
    assert min(report["kept"]["0"]) > features.position


@on("ctr-wide-infer")
def test_cut_away_the_lookups_as_the_published_model_does(model, tmp_path):
    subject = model.subject(tmp_path)
    published = read_program(program_in(SAMPLES / "ctr-wide-infer-pruned"))
    request = Request(["--feed-matching", r"^embedding_\d+\.tmp_0$"])
    request.feeds += [Pick(subject.values.history[name][0], name) for name in published.inputs()]
    request.targets += to_outputs(subject).targets
    report = check_request(subject, request, tmp_path / "cut")

    def computation(program):
        return [(op.type, op.reads) for op in program.ops if op.type not in END_OPS]

    assert input_names(report) == list(published.inputs())
    assert computation(read_program(tmp_path / "cut" / "model.pdmodel")) == computation(published)
    assert len(report["kept"]["0"]) == 429


@on("resnet50-int8")
def test_feed_a_quantisation_scale_and_target_what_its_op_passes_on(model, tmp_path):
    """In test mode the op lists the scale as an output but leaves it alone, so a renamed output would stay unset."""
    subject = model.subject(tmp_path)
    stored, request = subject.values.weights["image.scale"], Request()
    request.feed(stored, "image.scale")
    request.target(stored, "image.scale")
    request.target(Value(3, "conv1.conv2d.output.1.tmp_0.dequantized"), "conv1.conv2d.output.1.tmp_0.dequantized")
    assert "image.scale" in input_names(check_request(subject, request, tmp_path / "cut"))


@on("pir-ifelse")
def test_paddle_rules_are_refused_for_pir(model):
    assert "legacy" in shears.refusal(SAMPLES / model.name, "--rules", "paddle")
