"""What Shears exports is taken by OpenVINO and RKNN where `support` says so, and gives real Paddle's values there."""

import numpy as np
import pytest

from scripts.tools.backends.tools import ONNX_TOOLS

from .. import exporting, running, shears
from ..catalogue import BY_NAME, WILD, noise
from ..chains import outputs_of
from ..converters.client import attempt_all, save_inputs
from ..judge.client import OLD_LEGACY, PIR
from ..tensor import Tensor

pytestmark = pytest.mark.converters

PICODET = next(model for model in WILD if model.name == "picodet-coco")
MODELS = [
    (BY_NAME["pir-ppocr-v5-mobile-det"], "x", (1, 3, 320, 320), ()),
    (BY_NAME["pir-ppocr-v5-mobile-rec"], "x", (1, 3, 48, 320), ()),
    (PICODET, "image", (1, 3, 416, 416), ("--suggest", "no-post-processing")),
]


def tried_in(tool, path, inputs):
    save_inputs(path.with_name("inputs.npz"), inputs)
    return attempt_all(tool, [(path, path.with_name("inputs.npz"))])[0]


@pytest.mark.parametrize(("model", "name", "shape", "cut"), MODELS, ids=[case[0].name for case in MODELS])
def test_a_network_is_right_in_every_tool(model, name, shape, cut, tmp_path):
    source, _ = model.prepare(tmp_path)
    flags = ["--shape", f"{name}={','.join(map(str, shape))}", *cut]
    inputs, paddle = {name: noise(*shape)}, tmp_path / "paddle" / source.name
    shears.prune(source, *cut, "-o", paddle)
    expected = outputs_of(PIR if source.suffix == ".json" else OLD_LEGACY, paddle, inputs)
    exporting.export(source, tmp_path / "model.onnx", *flags)
    for tool in ONNX_TOOLS:
        assert shears.answer("support", source, *flags, "--to", "onnx", "--backend", str(tool))[0] == 0
        tried = tried_in(tool, tmp_path / "model.onnx", inputs)
        assert tried.outputs, f"{tool}: {tried.log[-600:]}"
        for got, want in zip(tried.outputs, expected, strict=True):
            difference = running.relative_difference(Tensor(got), want)
            bulk = np.linalg.norm(got - want.array) / np.linalg.norm(want.array)
            print(f"{model.name} in {tool}: largest {difference:.1e}, overall {bulk:.1e}")
            # RKNN computes in float16, and with made-up weights the detector's last sigmoid is all but a step.
            assert bulk < 5e-2 if tool.family == "rknn" else difference < 2e-3, tool


@pytest.mark.parametrize("tool", [tool for tool in ONNX_TOOLS if tool.family == "rknn"], ids=str)
def test_rknn_refuses_a_detector_and_takes_the_part_that_fits(tool, tmp_path):
    source, inputs = PICODET.prepare(tmp_path)
    fixed = ("--shape", "image=1,3,416,416")
    for label, flags in {"open": ("--suggest", "no-post-processing"), "whole": fixed}.items():
        assert shears.answer("support", source, *flags, "--backend", str(tool))[0] == 1
        exporting.export(source, tmp_path / label / "model.onnx", *flags)
        assert not tried_in(tool, tmp_path / label / "model.onnx", inputs).loaded
    exporting.export(source, tmp_path / "model.onnx", *fixed, "--fit", str(tool))
    assert (tried := tried_in(tool, tmp_path / "model.onnx", inputs)).outputs, tried.log[-600:]
