"""Seeded cuts by the `safe` rules compute what the original does and hold nothing dead."""

import os

import pytest

from ..catalogue import MADE, PUBLIC
from ..cuts.check import check_original, check_random_cuts
from ..cuts.subject import generated_subject, saved_subject
from ..judge.client import OLD_LEGACY, PIR, Failure

PROGRAMS = int(os.environ.get("SHEARS_CONFORMANCE_PROGRAMS", "80"))
CUTS_PER_PROGRAM = 5


@pytest.mark.parametrize("seed", range(PROGRAMS))
@pytest.mark.parametrize("form", ["legacy", "pir"])
def test_generated_program(form, seed, tmp_path):
    subject = generated_subject(form, seed, tmp_path)
    check_original(subject)
    check_random_cuts(subject, CUTS_PER_PROGRAM, f"{form} {seed}", tmp_path)


@pytest.mark.parametrize("seed", range(PROGRAMS // 20))
@pytest.mark.parametrize("case", ["convolutions", "products", "mixtures"])
@pytest.mark.parametrize("judge", [OLD_LEGACY, PIR], ids=["legacy", "pir"])
def test_network_that_the_predictor_fuses(judge, case, seed, tmp_path):
    """A new input or output in the middle of what a pass fuses must not mislead it."""
    (built,) = judge.do(("build_case", f"fusing.{case}", 1, tmp_path, str(seed)))
    assert not isinstance(built, Failure), built.message
    subject = saved_subject(*built[:2], judge, tmp_path)
    check_random_cuts(subject, CUTS_PER_PROGRAM, f"{case} {seed}", tmp_path)


@pytest.mark.parametrize("model", MADE + PUBLIC, ids=lambda model: model.name)
def test_model(model, tmp_path, request):
    if model.name == "mask-rcnn-legacy":
        reason = (
            "paddle.jit.load makes the gradient of a flatten without XShape, once a cut takes away the NMS after it"
        )
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    subject = model.subject(tmp_path)
    check_original(subject)
    check_random_cuts(subject, model.cuts, model.name, tmp_path)
