"""Inputs and outputs that Paddle's loaders and passes handle badly, cut from models in both formats."""

import pytest

from .. import shears
from ..catalogue import BY_NAME, program_in
from ..cuts.check import check_request
from ..cuts.request import Request
from ..judge.client import OLD_LEGACY
from ..loaders import check_loaders

pytestmark = pytest.mark.parametrize(
    "model", [BY_NAME["two-tower-legacy"], BY_NAME["two-tower-pir"]], ids=lambda model: model.name
)


def request_for(values, feeds, targets):
    request = Request()
    for value in feeds:
        request.feed(value, values.spellings(value, fed=True)[-1])
    for value in targets:
        request.target(value, values.spellings(value, fed=False)[-1])
    return request


def ends(values):
    """An input, a weight and a computed value."""
    return values.inputs["dense"], values.weights[min(values.weights)], values.outputs[1]


@pytest.mark.parametrize("times", [1, 2, 3])
@pytest.mark.parametrize("which", range(3), ids=["input", "weight", "computed"])
def test_only_target(model, which, times, tmp_path):
    subject = model.subject(tmp_path)
    request = request_for(subject.values, [], [ends(subject.values)[which]] * times)
    assert len(check_request(subject, request, tmp_path / "cut")["outputs"]) == times


def test_every_target_is_fed(model, tmp_path):
    subject = model.subject(tmp_path)
    values = ends(subject.values)
    report = check_request(subject, request_for(subject.values, values, values[::-1]), tmp_path / "cut")
    assert (report["kept"], report["weights"]) == ({"0": []}, [])


def test_every_weight_is_fed(model, tmp_path):
    subject = model.subject(tmp_path)
    request = request_for(subject.values, subject.values.weights.values(), subject.values.outputs)
    assert check_request(subject, request, tmp_path / "cut")["weights"] == []


@pytest.mark.parametrize("change", ["inputs", "outputs", "name", "format"])
def test_every_loader_follows_the_order(model, change, tmp_path):
    subject = model.subject(tmp_path)
    program, expected = subject.values.program, subject.reference.values(subject.values.outputs, {})
    inputs, outputs = list(program.inputs()), program.output_names()
    arguments = {
        "inputs": ["--input-order", inputs[-1]],
        "outputs": ["--output-order", outputs[-1]],
        "name": ["--rename", f"{outputs[0]}=first"],
        "format": ["--input-order", inputs[-1], "--to", "legacy"],
    }[change]
    shears.edit(subject.source, *arguments, "-o", tmp_path / "edited")
    judge = OLD_LEGACY if change == "format" else subject.judge
    expected = [expected[-1], *expected[:-1]] if change == "outputs" else expected
    check_loaders(judge, program_in(tmp_path / "edited"), subject.inputs, expected)
