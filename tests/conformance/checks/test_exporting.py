"""A Paddle model that is saved as ONNX gives real Paddle's outputs in ONNX Runtime."""

import os
import re
from random import Random

import numpy as np
import pytest

from .. import exporting, shears
from ..catalogue import LARGE, MADE, PUBLIC, RUN_ONLY, WILD, Sample, noise, program_in, stored_inputs
from ..chains import outputs_of
from ..cuts.check import fed_values, inputs_of_cut
from ..cuts.draw import Drawer
from ..cuts.subject import generated_subject
from ..files.models import read_program, write_program
from ..generate.common import SHAPE
from ..judge.client import NEW_LEGACY, OLD_LEGACY, PIR, PIR_AS_WRITTEN, Failure
from ..ops.names import MODULES, case_names
from ..oracle.reference import UndefinedError
from ..tensor import Tensor

IS_LARGE = bool(os.environ.get("SHEARS_CONFORMANCE_LARGE"))
PROGRAMS = int(os.environ.get("SHEARS_CONFORMANCE_PROGRAMS", "80")) // 2
DRAWS = int(os.environ.get("SHEARS_CONFORMANCE_DRAWS", "10")) // 2 or 1
MODELS = MADE + PUBLIC + RUN_ONLY + (WILD + LARGE if IS_LARGE else [])
# These go by a LoD, which ONNX does not have, or hold a bias that only some versions of Paddle add.
INEXPRESSIBLE = {
    "ctr-prediction-text": {"sequence_pool"},
    "ctr-wide-infer": {"sequence_pool"},
    "ctr-wide-infer-pruned": {"sequence_pool"},
    "faster-rcnn-fpn-1x": {"collect_fpn_proposals", "roi_align", "sequence_expand", "box_clip", "multiclass_nms"},
    "lac-rank": {"lstm"},
    "mobilenet-qat-int8": {"conv2d"},
    "lac-seg": {"gru", "crf_decoding"},
    "rumor-lstm": {"lstm", "sequence_pool"},
}
# Batch norms that are merged round otherwise, and a steep last step amplifies that.
MODEL_TOLERANCE = 2e-3
# A change in the last bit of the input moves the outputs of these as far, since they quantise, or sample noise.
TOLERANCES = {"resnet50-int8": 0.2, "ppocr-v3-det-slim": 0.2, "pir-uvdoc": 1e-2}
# These find nothing in noise, and ONNX Runtime's sigmoid gives 0 for what is below 1e-7.
TEXT_DETECTORS = ("ppocr-v3-det", "ppocr-v3-det-slim")
# What an op makes of a NaN is the runtime's own affair.
CASES = [(case, form) for case, form in case_names((*MODULES, "edges")) if "nan_" not in case]
MAIN_SLOTS = ("X", "Input", "BBoxes", "ROIs", "FpnRois", "Boxes")
VARIANTS = {"plain": (), "opset 11": ("--opset", "11"), "opset 21": ("--opset", "21"), "open sizes": ()}
EXCUSES = {"opset 11": "needs opset", "open sizes": "has no size|is open|is not known|only a run gives|'num'"}


def with_open_sizes(source, folder):
    """Leaves the first and the third size of each op's main input open. The forms are the same for both formats."""
    record = read_program(source).record
    slots = [slot for op in record.blocks[0].ops for slot in op.inputs if slot.parameter in MAIN_SLOTS]
    for variable in record.blocks[0].vars:
        dims = variable.type.lod_tensor.tensor.dims
        if len(dims) > 1 and any(variable.name in slot.arguments for slot in slots):
            dims[0] = dims[2 if len(dims) == 4 else 0] = -1
    return write_program(folder, record)


def array_of(record):
    return np.frombuffer(record[-4 * np.prod(SHAPE) :], np.float32).reshape(SHAPE)


def printed(*shape):
    """Gives a white page with a row of black letters, each a T."""
    page = np.full(shape, 2, np.float32)
    for left in range(6, shape[3] - 14, 12):
        page[..., 22:25, left : left + 9] = page[..., 22:38, left + 3 : left + 6] = -2
    return Tensor(page)


def is_saved(report):
    """A generated program may change a weight, and a cut of it may feed an axis."""
    for obstacle in report.get("obstacles", []):
        assert re.search("changes the weight|only a run gives its 'axis'", obstacle["reason"]), obstacle
    return not report.get("obstacles")


def larger(inputs, declared):
    """Gives every open size another value. Tensors that are no images repeat their rows."""
    result = {}
    for end in declared:
        array = inputs[end["name"]].array
        is_open = [size == -1 for size in end["shape"]]
        if array.ndim == 4 and array.dtype == np.float32:
            more = zip(array.shape, is_open, (1, 0, 32, 64), strict=True)
            result[end["name"]] = noise(*(size + added * may for size, may, added in more))
        else:
            array = np.concatenate([array, array[:1]]) if is_open[:1] == [True] else array
            result[end["name"]] = Tensor(array)
    is_uneven = len({end["shape"][:1] == [-1] for end in declared}) > 1
    return inputs if is_uneven else result


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_model(model, tmp_path):
    if isinstance(model, Sample):
        source, inputs = model.prepare(tmp_path)
    else:
        source, inputs = program_in(model.folder()), stored_inputs(model.folder())
    judge = PIR if source.suffix == ".json" else OLD_LEGACY if isinstance(model, Sample) else NEW_LEGACY
    report = exporting.export(source, tmp_path / "model.onnx")
    assert {obstacle["type"] for obstacle in report.get("obstacles", [])} == INEXPRESSIBLE.get(model.name, set())
    if model.name in INEXPRESSIBLE:
        return
    for given in (inputs, larger(inputs, shears.answer("info", source)[1]["inputs"])):
        fed = {"x": printed(*given["x"].array.shape)} if model.name in TEXT_DETECTORS else given
        expected, tolerance = outputs_of(judge, source, fed), TOLERANCES.get(model.name, MODEL_TOLERANCE)
        exporting.check_outputs(tmp_path / "model.onnx", fed, expected, tolerance=tolerance)


@pytest.mark.parametrize(("case", "form"), CASES)
def test_op(case, form, tmp_path):
    (built,) = (PIR_AS_WRITTEN if form == "pir" else OLD_LEGACY).do(("build_case", case, DRAWS, tmp_path))
    assert not isinstance(built, Failure), built.message
    source, inputs, draws, expected = built
    names = [end["name"] for end in shears.answer("info", source)[1]["outputs"]]
    for variant, flags in VARIANTS.items():
        path = tmp_path / variant / "model.onnx"
        if variant == "open sizes":
            if form == "pir":
                continue
            source = with_open_sizes(source, tmp_path / "open")
        report, kept = exporting.export(source, path, *flags), range(len(names))
        for obstacle in report.get("obstacles", []):
            assert re.search(f"LoD|{EXCUSES.get(variant, 'LoD')}", obstacle["reason"]), (variant, obstacle)
        if report.get("obstacles"):
            kept = [i for i in kept if names[i] in report["avoiding_targets"]]
            if not kept:
                continue
            exporting.export(source, path, *flags, *(f"--target={names[i]}" for i in kept))
        exporting.check_outputs(path, inputs, [expected[i] for i in kept], [draws[i] for i in kept])


@pytest.mark.parametrize("form", ["legacy", "pir"])
@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_generated_program(seed, form, tmp_path):
    subject = generated_subject(form, seed, tmp_path)
    rng = Random(seed)
    requests = [Drawer(subject, rng).request() for _ in range(2)]
    # A weight that a run changes has no place in ONNX, but an input that it changes has.
    weights = {name: Tensor(array_of(record)) for name, record in subject.records.items()}
    feeds = [f"--feed={name}" for name in weights]
    report = exporting.export(subject.source, tmp_path / "whole" / "model.onnx", *feeds)
    if is_saved(report):
        inputs = {end["name"]: (subject.inputs | weights)[end["source"]] for end in report["inputs"]}
        expected = subject.reference.values(subject.values.outputs, {})
        exporting.check_outputs(tmp_path / "whole" / "model.onnx", inputs, expected)
    for index, (request, fed) in enumerate(zip(requests, fed_values(subject, requests, rng), strict=True)):
        try:
            expected = subject.reference.values([target.value for target in request.targets], fed)
        except UndefinedError:
            continue
        if request.ordered:
            path = tmp_path / f"cut-{index}" / "model.onnx"
            report = exporting.export(subject.source, path, *request.arguments)
            if is_saved(report):
                exporting.check_outputs(path, inputs_of_cut(subject, request, report, fed), expected)
