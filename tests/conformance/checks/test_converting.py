"""A PIR model turned into legacy gives the same outputs in Paddle 2, and in Lite and OpenVINO."""

import json
import os
import subprocess
from random import Random

import pytest

from scripts.tools.backends.tools import LITE_X86, OPENVINO

from .. import converting, running, shears
from ..catalogue import BY_NAME, MADE, PUBLIC, Made, Sample, program_in, stored_inputs
from ..converters.client import attempt
from ..cuts.check import fed_values, inputs_of_cut
from ..cuts.draw import Drawer
from ..cuts.subject import generated_subject
from ..judge.client import NEW_LEGACY, OLD_LEGACY, PIR, PIR_AS_WRITTEN, Failure
from ..loaders import LOADERS, check_loaders, faults, faults_by_loader, sound_loaders
from ..ops.names import MODULES, case_names
from ..oracle.reference import UndefinedError
from ..places import CHECKOUT, python_of
from ..tensor import Tensor

IS_LARGE = bool(os.environ.get("SHEARS_CONFORMANCE_LARGE"))
PROGRAMS = int(os.environ.get("SHEARS_CONFORMANCE_PROGRAMS", "80")) // 4
DRAWS = int(os.environ.get("SHEARS_CONFORMANCE_DRAWS", "10")) // 2 or 1
CLASSIFIERS = [Made(name, "pir", 0) for name in ("resnet50", "mobilenet-v3") if IS_LARGE]
MODELS = [x for x in MADE + PUBLIC + CLASSIFIERS if "pir" in x.name.split("-")]
CUT_MODELS = ("branch-pir", "loop-pir", "nested-loop-pir", "encoder-pir", "detector-pir", "pir-ifelse")
CASES = [case for case, form in case_names((*MODULES, "edges", "converted", "fusing")) if form == "pir"]


def by_name(model):
    return getattr(model, "name", None)


def files_of(model, scratch):
    if isinstance(model, Sample):
        return model.prepare(scratch)
    return program_in(model.folder()), stored_inputs(model.folder())


def outputs_of(path, inputs, judge=PIR, engine="executor"):
    outputs = judge.run(path, inputs, (engine,))[engine]
    assert not isinstance(outputs, Failure), outputs.message
    return outputs


def check_random_cuts(subject, count, seed, scratch, loaders=LOADERS):
    rng, judged = Random(seed), 0
    drawer = Drawer(subject, rng)
    requests = [drawer.request() for _ in range(3 * count)]  # With spares, as for the cuts themselves.
    for index, (request, fed) in enumerate(zip(requests, fed_values(subject, requests, rng), strict=True)):
        if judged == count or not request.ordered:
            continue
        try:
            expected = subject.reference.values([x.value for x in request.targets], fed)
        except UndefinedError:
            continue
        cut = scratch / f"cut-{index}" / "model.json"
        report = shears.prune(subject.source, *request.arguments, "-o", cut)
        path = converting.convert(cut, cut.parent / "legacy")
        check_loaders(OLD_LEGACY, path, inputs_of_cut(subject, request, report, fed), expected, loaders)
        judged += 1
    assert judged == count


@pytest.mark.parametrize("model", MODELS, ids=by_name)
def test_model(model, tmp_path):
    source, inputs = files_of(model, tmp_path)
    path, expected = converting.convert(source, tmp_path), outputs_of(source, inputs)
    if model.name == "pir-uvdoc":
        # Its last op samples noise, which turns oneDNN's rounding into a large difference.
        check_loaders(OLD_LEGACY, path, inputs, expected, ("executor", "jit_load"))
        front = tmp_path / "front" / "model.json"
        shears.prune(source, "--before", "grid_sample", "-o", front)
        path, expected = converting.convert(front, front.parent), outputs_of(front, inputs)
    converting.check_outputs(path, inputs, expected)
    if IS_LARGE and model.name == "transformer-pir":
        # Paddle 3.3 fails in the same way on a repeat_interleave that Paddle 2.6 itself has exported.
        found = faults_by_loader(NEW_LEGACY, path, inputs, expected)
        assert list(found) == ["jit_load"]
        assert "output_size" in found["jit_load"][0]
    elif IS_LARGE or model.name in CUT_MODELS:
        converting.check_outputs(path, inputs, expected, judge=NEW_LEGACY)


@pytest.mark.skipif(not IS_LARGE, reason="needs SHEARS_CONFORMANCE_LARGE")
@pytest.mark.parametrize("name", ["tangle-5k", "encoder-10k"])
def test_very_large_model(name, tmp_path):
    """Paddle needs minutes for these in PIR or in its executor, so its own legacy export in the predictor decides."""
    source, inputs = files_of(Made(name, "pir", 0), tmp_path)
    expected = outputs_of(program_in(Made(name, "legacy", 0).folder()), inputs, NEW_LEGACY, "predictor")
    got = outputs_of(converting.convert(source, tmp_path), inputs, OLD_LEGACY, "predictor")
    assert not faults(got, expected)


@pytest.mark.skipif(not IS_LARGE, reason="needs SHEARS_CONFORMANCE_LARGE")
def test_the_largest_model_in_shears(tmp_path):
    """Paddle does not even run its own export of this one in a judge's time."""
    source, inputs = files_of(Made("encoder-100k", "pir", 0), tmp_path)
    got, expected = (list(running.run(x, inputs).values()) for x in (converting.convert(source, tmp_path), source))
    assert not faults(got, expected)


@pytest.mark.parametrize("case", CASES)
def test_op(case, tmp_path):
    (built,) = PIR_AS_WRITTEN.do(("build_case", case, DRAWS, tmp_path))
    assert not isinstance(built, Failure), built.message
    source, inputs, draws, expected = built
    converting.check_outputs(converting.convert(source, tmp_path / "legacy"), inputs, expected, draws)


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_generated_program(seed, tmp_path):
    subject = generated_subject("pir", seed, tmp_path)
    expected = subject.reference.values(subject.values.outputs, {})
    converting.check_outputs(converting.convert(subject.source, tmp_path / "legacy"), subject.inputs, expected)
    check_random_cuts(subject, 1, seed, tmp_path)


@pytest.mark.parametrize("model", MODELS if IS_LARGE else [BY_NAME[name] for name in CUT_MODELS], ids=by_name)
def test_cuts(model, tmp_path):
    # As in test_model, the last op of this one amplifies the rounding of oneDNN, which is on by default.
    loaders = tuple(name for name in LOADERS if (model.name, name) != ("pir-uvdoc", "default_predictor"))
    check_random_cuts(model.subject(tmp_path), 3, model.name, tmp_path, loaders)


@pytest.mark.parametrize("model", [BY_NAME["resnet-fluid-2018"]], ids=by_name)
def test_a_legacy_model_gets_one_file_of_weights(model, tmp_path):
    source, inputs = files_of(model, tmp_path)
    path = converting.convert(source, tmp_path)
    assert sorted(x.name for x in tmp_path.iterdir()) == ["model.pdiparams", "model.pdmodel"]
    expected = outputs_of(source, inputs, OLD_LEGACY)
    check_loaders(OLD_LEGACY, path, inputs, expected, sound_loaders(OLD_LEGACY, source, inputs, expected))


@pytest.mark.parametrize("model", [BY_NAME["detector-pir"]], ids=by_name)
def test_ops_without_a_legacy_form_are_listed(model, tmp_path):
    source = tmp_path / "model.json"
    source.write_text(program_in(model.folder()).read_text().replace('"1.softplus"', '"1.softer"'))
    done = converting.attempt(source, tmp_path / "legacy")
    assert done.returncode == 1
    assert [x["type"] for x in json.loads(done.stdout)["obstacles"]] == ["softer"] * 3
    assert not (tmp_path / "legacy").exists()


def test_the_registry_is_paddles(tmp_path):
    command = [python_of("2.6.2"), "-m", "scripts.tools.legacy_registry", tmp_path / "registry.inc"]
    subprocess.run(command, cwd=CHECKOUT, capture_output=True, check=True)
    for table in (CHECKOUT / "core/formats/legacy/registry.inc", CHECKOUT / "core/ops/paddle2_kernels.inc"):
        assert (tmp_path / table.name).read_text() == table.read_text()


OCR = ("pir-ppocr-v5-mobile-det", "pir-ppocr-v5-mobile-rec")
DEPLOYED = [(name, tool) for name in OCR for tool in (*LITE_X86, OPENVINO)]
DEPLOYED += [("detector-pir", tool) for tool in LITE_X86]


@pytest.mark.converters
@pytest.mark.parametrize(
    ("model", "tool"), [pytest.param(BY_NAME[name], tool, id=f"{name}-{tool}") for name, tool in DEPLOYED]
)
def test_in_another_tool(model, tool, tmp_path):
    source, inputs = files_of(model, tmp_path)
    done = attempt(tool, converting.convert(source, tmp_path), inputs)
    assert done.outputs is not None, done.log[-3000:]
    assert not faults([Tensor(x) for x in done.outputs], outputs_of(source, inputs))
