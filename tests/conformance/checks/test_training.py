"""`--for-inference` makes of a training program what `Program.clone(for_test=True)` makes."""

import pytest

from .. import shears
from ..catalogue import TRAINING, stored_inputs
from ..cuts.check import check_outputs
from ..files import legacy
from ..files.models import read_program
from ..files.program import END_OPS
from ..files.schema import pb
from ..files.weights import read_records
from ..judge.client import NEW_LEGACY, OLD_LEGACY, PIR, Failure
from ..loaders import check_loaders
from ..oracle.dead import dead_parts
from ..tally import TALLY

ON_THE_MADE_PROGRAM = pytest.mark.parametrize("model", [TRAINING], ids=[TRAINING.name])
LOSS = "mean_0.tmp_0"


def computation(program):
    """Looks through the copies that keep the predictor from fusing a target away."""
    copied = {op.writes[0]: op.reads[0] for op in program.ops if op.type == "assign"}
    ops = (op for op in program.ops if op.type not in (*END_OPS, "assign"))
    return [(op.type, [copied.get(x, x) for x in op.reads], op.attributes.get("is_test")) for op in ops]


@ON_THE_MADE_PROGRAM
@pytest.mark.parametrize(
    "targets", [[LOSS], ["linear_2.tmp_1"], ["dropout_0.tmp_0"], ["batch_norm_1.tmp_2", LOSS, "relu_0.tmp_0"]], ids=str
)
def test_for_inference(model, targets, tmp_path):
    source, inputs, path = model.folder() / "model.pdmodel", stored_inputs(model.folder()), tmp_path / "cut.pdmodel"
    ((clone, expected),) = NEW_LEGACY.do(("clone_for_test", source, inputs, targets))
    shears.prune(source, "--for-inference", *(word for name in targets for word in ("--target", name)), "-o", path)

    cut, whole = read_program(path), computation(legacy.read(pb.ProgramDesc.FromString(clone)))
    assert computation(cut) == (whole if LOSS in targets else whole[: len(computation(cut))])
    assert dead_parts(cut) == []
    stored = read_records(source, read_program(source).weights.values())
    assert read_records(path, cut.weights.values()).items() <= stored.items()
    check_outputs(NEW_LEGACY, path, inputs, expected)
    check_loaders(NEW_LEGACY, path, inputs, expected)
    TALLY.cut("legacy", {"--for-inference"})


@ON_THE_MADE_PROGRAM
def test_for_inference_without_targets_gives_the_predictions(model):
    report = shears.prune(model.folder(), "--for-inference")
    assert [x["name"] for x in report["inputs"]] == ["x"]
    assert [x["name"] for x in report["outputs"]] == ["linear_2.tmp_1"]


def loss_op(source):
    """The loss is the second mean."""
    return [f"0:{i}" for i, op in enumerate(read_program(source).ops) if op.type == "mean"][1]


@pytest.mark.parametrize("protocol", [2, 4])
@pytest.mark.parametrize("saver", ["static", "state", "layer"])
@pytest.mark.parametrize("judge", [OLD_LEGACY, PIR], ids=["legacy", "pir"])
def test_a_checkpoint_gives_its_weights(judge, saver, protocol, tmp_path):
    (made,) = judge.do(("build_checkpoint", saver, protocol, tmp_path))
    assert not isinstance(made, Failure), made
    inputs, expected = made
    report = shears.prune(tmp_path, "--for-inference", "--check", "-o", tmp_path / "cut")
    assert [x["name"] for x in report["inputs"]] == ["image"]
    check_loaders(judge, tmp_path / "cut" / ("model.json" if judge.pir else "model.pdmodel"), inputs, expected)


@pytest.mark.parametrize("clip", ["", "ClipGradByGlobalNorm", "ClipGradByNorm"])
@pytest.mark.parametrize("optimizer", ["AdamW", "Adam", "Momentum", "SGD", "RMSProp", "Adagrad"])
def test_for_inference_without_roles(optimizer, clip, tmp_path):
    (made,) = PIR.do(("build_training", optimizer, clip, tmp_path))
    assert not isinstance(made, Failure), made
    source, inputs, expected = made
    path = tmp_path / "cut" / "model.json"
    report = shears.prune(source, "--for-inference", "--target-op", loss_op(source), "-o", path)
    assert sorted(report["weights"]) == ["bias", "filter", "matrix", "mean", "scale", "variance"]
    check_outputs(PIR, path, inputs, expected)
