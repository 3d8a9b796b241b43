"""Models that are simplified, or given other values, give in Paddle's three loaders what they should."""

import os

import numpy as np
import pytest

from .. import exporting, running, shears
from ..catalogue import BY_NAME, MADE, PUBLIC, WILD, Sample, program_in, stored_inputs
from ..chains import outputs_of
from ..files.models import read_program
from ..judge.client import NEW_LEGACY, OLD_LEGACY, PIR, PIR_AS_WRITTEN, Failure
from ..loaders import check_loaders, sound_loaders
from ..ops.names import MODULES, case_names
from ..tensor import Tensor

IS_LARGE = bool(os.environ.get("SHEARS_CONFORMANCE_LARGE"))
DRAWS = int(os.environ.get("SHEARS_CONFORMANCE_DRAWS", "10"))
USUAL = ("detector", "loop-", "encoder-l", "encoder-p", "ppocr-v2-cls", "blazeface", "mtcnn", "pir-ppocr-v5-mobile-rec")
# These quantise or sample, so that they turn the rounding of a merged norm into a large difference.
STEEP = ("resnet50-int8", "ppocr-v3-det-slim", "pir-uvdoc")
MODELS = [x for x in MADE + PUBLIC + WILD if (IS_LARGE or x.name.startswith(USUAL)) and x.name not in STEEP]
CASES = case_names(("fusing", *MODULES) if IS_LARGE else ("fusing",))


def weight_bytes(program):
    return sum(file.stat().st_size for file in program.parent.glob("*.pdiparams"))


def prepared(model, folder):
    if isinstance(model, Sample):
        source, inputs = model.prepare(folder)
    else:
        source, inputs = program_in(model.folder()), stored_inputs(model.folder())
    return source, inputs, PIR if source.suffix == ".json" else OLD_LEGACY if isinstance(model, Sample) else NEW_LEGACY


def saved_beside(source, folder):
    return folder / "saved" / ("model.json" if source.suffix == ".json" else "model.pdmodel")


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_model(model, tmp_path):
    source, inputs, judge = prepared(model, tmp_path)
    path, expected = saved_beside(source, tmp_path), outputs_of(judge, source, inputs)
    shears.edit(source, "--simplify", "-o", path)
    check_loaders(judge, path, inputs, expected, sound_loaders(judge, source, inputs, expected))
    before, after = ([op.type for op in read_program(each).ops] for each in (source, path))
    assert len(after) <= len(before)
    assert weight_bytes(path) <= 1.06 * shears.answer("info", source)[1]["weights"]["bytes"] + 100_000
    if model.name.startswith(("detector", "ppocr-v2-cls", "blazeface", "pir-ppocr")):
        assert not [each for each in after if each.startswith(("batch_norm", "dropout"))]


@pytest.mark.parametrize(("case", "form"), CASES)
def test_draws(case, form, tmp_path):
    (built,) = (PIR_AS_WRITTEN if form == "pir" else OLD_LEGACY).do(("build_case", case, DRAWS, tmp_path))
    assert not isinstance(built, Failure), built.message
    source, inputs, draws, expected = built
    judge, path = PIR if form == "pir" else OLD_LEGACY, saved_beside(source, tmp_path)
    shears.edit(source, "--simplify", "-o", path)
    check_loaders(judge, path, inputs, expected, sound_loaders(judge, source, inputs, expected), draws)


@pytest.mark.parametrize("name", ["blazeface", "detector-legacy", "detector-pir"])
def test_a_detector_needs_only_its_image(name, tmp_path):
    source, inputs, judge = prepared(BY_NAME[name], tmp_path)
    others = {key: x for key, x in inputs.items() if x.array.ndim < 4}
    flags = [word for key, x in others.items() for word in ("--freeze", f"{key}={x.array.tolist()}")]
    path, expected = saved_beside(source, tmp_path), outputs_of(judge, source, inputs)
    (image,) = (end["name"] for end in shears.edit(source, *flags, "-o", path)["inputs"])
    check_loaders(judge, path, inputs, expected, sound_loaders(judge, source, inputs, expected))
    exporting.export(source, tmp_path / "model.onnx", *flags)
    exporting.check_outputs(tmp_path / "model.onnx", {image: inputs[image]}, expected, tolerance=2e-3)


@pytest.mark.parametrize("judge", [OLD_LEGACY, PIR], ids=["legacy", "pir"])
def test_a_weight_is_set(judge, tmp_path):
    (made,) = judge.do(("build_checkpoint", "static", 4, tmp_path))
    inputs, (scores,) = made
    path = tmp_path / "saved" / ("model.json" if judge.pir else "model.pdmodel")
    matrix, bias = np.zeros((36, 5), np.float32), [0.5, -1.0, 2.0, 3.0, 4.0]
    np.save(tmp_path / "matrix.npy", matrix)
    flags = ["--set-weight", f"linear_0.w_0={tmp_path / 'matrix.npy'}", "--set-weight", f"linear_0.b_0={bias}"]
    shears.prune(tmp_path, "--for-inference", *flags, "-o", path)
    check_loaders(judge, path, inputs, [Tensor(np.float32([bias] * len(scores.array)))])


@pytest.mark.parametrize("form", ["pairs", "linear", "frozen", "frozen by channel"])
def test_a_float_model_is_left_of_a_quantised_one(form, tmp_path):
    (made,) = OLD_LEGACY.do(("build_quantised", form, tmp_path))
    assert not isinstance(made, Failure), made
    inputs, expected = made
    source, path = tmp_path / "model.pdmodel", tmp_path / "saved" / "model.pdmodel"
    assert running.mismatch(outputs_of(OLD_LEGACY, source, inputs)[0], expected[0])
    shears.edit(source, "--drop-quantisation", "-o", path)
    assert [op.type for op in read_program(path).ops if "quant" in op.type] == []
    check_loaders(OLD_LEGACY, path, inputs, expected)
