"""What Paddle Inference has fused, and what only a GPU runs, gives the values of the plain ops that it stands for."""

import json

import pytest

from .. import converting, exporting, running
from ..catalogue import BY_NAME, Sample, program_in, stored_inputs
from ..chains import outputs_of
from ..files.models import read_program, write_program
from ..judge.client import OLD_LEGACY, PIR, PIR_AS_WRITTEN, Failure
from ..ops.names import case_names

# Each model is listed with the types that its optimised form must hold.
OPTIMISED = {
    "ppocr-v2-cls": {"fused_conv2d"},
    "lac-seg": {"fusion_gru"},
    "encoder-legacy": {"fused_matmul", "fc"},
    "encoder-pir": {"fused_matmul", "fc"},
    "detector-pir": {"fused_conv2d", "fused_elementwise_add"},
}
# Each has its name in PIR, its code in legacy, and what rounding each result to 11 or to 8 bits may add up to.
HALVES = {"float16": ("f16", 4, 4e-3), "bfloat16": ("bf16", 22, 3e-2)}
FLOAT64 = 6


def check_running(path, inputs, expected, tolerance=running.TOLERANCE):
    pairs = zip(running.run(path, inputs).values(), expected, strict=True)
    assert max(running.relative_difference(*pair) for pair in pairs) <= tolerance


def check_converting(path, inputs, expected, scratch):
    if path.suffix == ".json":
        converting.check_outputs(converting.convert(path, scratch / "legacy"), inputs, expected)
    report = exporting.export(path, scratch / "onnx" / "model.onnx")
    assert all("LoD" in obstacle["reason"] for obstacle in report.get("obstacles", [])), report
    if not report.get("obstacles"):
        exporting.check_outputs(scratch / "onnx" / "model.onnx", inputs, expected)


@pytest.mark.parametrize("model", [BY_NAME[name] for name in OPTIMISED], ids=OPTIMISED)
def test_optimised_model(model, tmp_path):
    if isinstance(model, Sample):
        source, inputs = model.prepare(tmp_path)
    else:
        source, inputs = program_in(model.folder()), stored_inputs(model.folder())
    judge = PIR if source.suffix == ".json" else OLD_LEGACY
    (path,) = judge.do(("optimise", source, tmp_path / "optimised"))
    assert not isinstance(path, Failure), path.message
    assert OPTIMISED[model.name] <= {op.type.split(".")[-1] for op in read_program(path).ops}
    expected = outputs_of(judge, source, inputs)
    check_running(path, inputs, expected)
    check_converting(path, inputs, expected, tmp_path)


def twins_of(case, form, count, folder):
    (built,) = (PIR_AS_WRITTEN if form == "pir" else OLD_LEGACY).do(("build_twins", case, count, folder))
    assert not isinstance(built, Failure), built.message
    return built


@pytest.mark.parametrize(("case", "form"), [x for x in case_names(("twins",)) if "half" not in x[0]])
def test_op_for_a_gpu(case, form, tmp_path):
    path, inputs, expected = twins_of(case, form, 8, tmp_path)
    check_running(path, inputs, expected)
    check_converting(path, inputs, expected, tmp_path)


def in_halves(path, dtype):
    short, code, _ = HALVES[dtype]
    if path.suffix == ".json":
        return json.loads(path.read_text().replace("t_f64", f"t_{short}").replace("float64", dtype))
    record = read_program(path).record
    for tensor in (variable.type.lod_tensor.tensor for variable in record.blocks[0].vars):
        if tensor.data_type == FLOAT64:
            tensor.data_type = code
    for attribute in (x for op in record.blocks[0].ops for x in op.attrs):
        if attribute.name.endswith("dtype") and attribute.i == FLOAT64:
            attribute.i = code
    return record


@pytest.mark.parametrize("form", ["legacy", "pir"])
@pytest.mark.parametrize("dtype", HALVES)
def test_half_precision(dtype, form, tmp_path):
    source, inputs, expected = twins_of("twins.half_precision", form, 2, tmp_path)
    got = running.run(write_program(tmp_path / dtype, in_halves(source, dtype)), inputs).values()
    largest = max(running.relative_difference(*pair) for pair in zip(got, expected, strict=True))
    assert running.TOLERANCE < largest <= HALVES[dtype][2]
