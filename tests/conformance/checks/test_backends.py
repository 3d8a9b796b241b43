"""What Shears says of a back end is what the real tool does."""

import re
import shutil

import pytest

from scripts.tools.backends.tools import LITE_X86, OLD_PADDLE2ONNX, OPENVINO, TOOLS, Tool

from .. import running, shears
from ..catalogue import BY_NAME, PUBLIC, Sample, noise
from ..chains import outputs_of
from ..converters.client import attempt
from ..judge.client import OLD_LEGACY, PIR
from ..loaders import check_loaders
from ..places import SAMPLES
from ..tensor import Tensor

pytestmark = pytest.mark.converters

MADE = [BY_NAME[f"{name}-{form}"] for name in ("detector", "loop", "nested-loop") for form in ("legacy", "pir")]
NOT_FOR_INFERENCE = (
    "train-ctr-join",
    "train-ctr-join-text",
    "ctr-wide-1338",
    "startup-ctr-join",
    "ctr-prediction-text",
)
PRETEXTS = (
    r"These operators are not supported[^:]*: *'?([\w, ]+)",
    r"operators not supported yet, including ([\w,]+)",
    r"No creator found for (\w+) node",
)


def as_one_pair(model, folder):
    """The tools want NAME.pdmodel beside NAME.pdiparams."""
    source = model.subject(folder).source
    path = folder / "pair" / ("model.json" if source.suffix == ".json" else "model.pdmodel")
    path.parent.mkdir()
    shutil.copy(source, path)
    if (folder / "all.pdiparams").stat().st_size > 0:
        (folder / "all.pdiparams").rename(path.with_suffix(".pdiparams"))
    return path


def missing_types(log):
    return {
        name for pretext in PRETEXTS for found in re.findall(pretext, log) for name in re.split("[, ]+", found) if name
    }


def faults_of(tool, path, folder):
    code, report = shears.answer("support", path, "--backend", str(tool))
    if not report["format_accepted"] and path.suffix == ".json" and tool != LITE_X86[0] and tool.family == "lite":
        return  # One Lite shows what all do with JSON.
    verdicts = {
        verdict: {op["type"] for op in report["ops"] if op["verdict"] == verdict}
        for verdict in ("caveat", "unsupported")
    }
    tried = attempt(tool, path)
    missing = missing_types(tried.log)
    # Paddle2ONNX 1 also calls a loop missing when it is only this use that it refuses.
    if not missing <= verdicts["unsupported"] | (verdicts["caveat"] & {"while"}):
        yield f"lacks {missing}, and we say {verdicts}"
    # A use that is known to be wrong, or to fail only when it runs, converts all the same.
    if tried.converted and (verdicts["unsupported"] or not report["format_accepted"]):
        yield f"converts what we refuse: {report['format_reason']} {verdicts}"
    if not tried.loaded and code == 0:
        yield f"fails on what we accept: {tried.log[-600:]}"
    if report["format_accepted"] and not tried.loaded:
        head = folder / str(tool).replace(":", "-") / path.name
        code, fitted = shears.answer("prune", path, "--fit", str(tool), "-o", head)
        print(f"{tool}: {'fits nothing' if code else 'fits ' + str(sum(map(len, fitted['kept'].values()))) + ' ops'}")
        if code == 0 and not (again := attempt(tool, head)).loaded:
            yield f"fails on the front part: {again.log[-600:]}"


@pytest.mark.parametrize("model", PUBLIC + MADE, ids=lambda model: model.name)
def test_verdicts_and_front_parts(model, tmp_path):
    path = as_one_pair(model, tmp_path)
    faults = [f"{tool} {fault}" for tool in TOOLS for fault in faults_of(tool, path, tmp_path)]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("model", [Sample(name, 0) for name in NOT_FOR_INFERENCE], ids=lambda model: model.name)
def test_programs_without_weights_or_for_training(model, tmp_path):
    path = tmp_path / "model.pdmodel"
    shutil.copy(next((SAMPLES / model.name).iterdir()), path)
    path.with_suffix(".pdiparams").touch()
    for tool in (Tool("lite", "2.14rc0", "arm"), OLD_PADDLE2ONNX, OPENVINO):
        code, report = shears.answer("support", SAMPLES / model.name, "--backend", str(tool))
        tried = attempt(tool, path)
        assert missing_types(tried.log) <= {op["type"] for op in report["ops"] if op["verdict"] == "unsupported"}
        assert code == 0 or not tried.converted


@pytest.mark.parametrize("model", [BY_NAME["pir-ppocr-v5-mobile-det"]], ids=lambda model: model.name)
def test_a_paddle_3_detector_made_ready_for_lite(model, tmp_path):
    source, path = model.subject(tmp_path).source, tmp_path / "lite" / "model.pdmodel"
    edits = ["--shape", "x=1,3,640,640", "--rename", "fetch_name_0=prob", "--to", "legacy"]
    assert shears.answer("support", source, *edits, "--backend", "lite:x86")[0] == 0
    (output,) = shears.edit(source, *edits, "-o", path)["outputs"]
    assert (output["name"], output["shape"]) == ("prob", [1, 1, 640, 640])
    inputs = {"x": noise(1, 3, 640, 640)}
    (expected,) = outputs_of(PIR, source, inputs)
    check_loaders(OLD_LEGACY, path, inputs, [expected], ("executor",))
    # The predictor and Lite fold batch norms into convolutions, and the steep last sigmoid amplifies that rounding.
    (predicted,) = OLD_LEGACY.run(path, inputs, ("default_predictor",))["default_predictor"]
    assert running.relative_difference(predicted, expected) < 1e-3
    for tool in LITE_X86:
        tried = attempt(tool, path, inputs)
        assert tried.outputs, tried.log[-600:]
        assert running.relative_difference(Tensor(tried.outputs[0]), expected) < 1e-3


@pytest.mark.parametrize(
    ("model", "tool", "shapes"),
    [
        (BY_NAME["blazeface"], OPENVINO, ("image=1,3,128,128", "im_shape=1,2", "scale_factor=1,2")),
        (BY_NAME["humanseg-v2-lite"], OLD_PADDLE2ONNX, ("x=1,3,256,256",)),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_static_shapes_get_past_a_caveat(model, tool, shapes, tmp_path):
    subject, path = model.subject(tmp_path), tmp_path / "fixed" / "model.pdmodel"
    edits = [word for shape in shapes for word in ("--shape", shape)]
    shears.edit(subject.source, *edits, "--fold-shapes", "-o", path)
    reasons = [op["reason"] for op in shears.answer("support", path, "--backend", str(tool))[1]["ops"]]
    assert not any("Fix the input" in reason for reason in reasons)
    assert (tried := attempt(tool, path)).loaded, tried.log[-600:]
