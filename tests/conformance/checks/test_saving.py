"""What a cut does not touch is saved as it was, in the source's layout or in the one asked for."""

import pickle
import shutil

import pytest

from .. import shears
from ..catalogue import BY_NAME, MADE, PUBLIC, program_in
from ..cuts.check import check_outputs, check_random_cuts
from ..cuts.saved import check_saved
from ..cuts.subject import generated_subject
from ..files.models import read_program
from ..files.program import END_OPS

SIDE_FILES = {
    "inference.yml": b"Global:\n  model_name: made up\n",
    "deploy.yaml": b"# \xe5\x89\xaa\r\nbatch: 1\r\n",
}


def on(*names):
    return pytest.mark.parametrize("model", [BY_NAME[name] for name in names], ids=names)


def plain_ops(program, kept=None):
    """The records of the ops that own no block, by block."""
    chosen = kept or {str(b): range(len(block.ops)) for b, block in enumerate(program.blocks)}
    blocks = ([program.blocks[int(b)].ops[i] for i in chosen[b]] for b in sorted(chosen, key=int))
    return [[op.record for op in ops if not op.blocks and op.type not in (*END_OPS, "yield")] for ops in blocks]


@pytest.mark.parametrize("model", MADE + PUBLIC, ids=lambda model: model.name)
def test_uncut_save_keeps_versions_ops_and_weights(model, tmp_path):
    subject = model.subject(tmp_path)
    report = shears.prune(subject.source, "-o", tmp_path / "saved")
    path, original = tmp_path / "saved" / subject.source.name, subject.values.program
    check_saved(subject, path, report)

    saved, kept = read_program(path), plain_ops(original, report["kept"])
    assert (list(saved.inputs()), saved.output_names()) == (list(original.inputs()), original.output_names())
    assert plain_ops(saved) == kept
    if not original.pir:
        data, at = path.read_bytes(), 0
        for op in (op for ops in kept for op in ops):
            at = data.find(op.SerializeToString(), at)
            assert at >= 0, f"the bytes of a {op.type} have changed"


@on("branch-legacy", "branch-pir")
def test_side_files_go_along(model, tmp_path):
    source = shutil.copytree(model.folder(), tmp_path / "source")
    for name, content in SIDE_FILES.items():
        (source / name).write_bytes(content)
    weights = read_program(program_in(source)).weights.values()
    listed = pickle.dumps({name: {"stop_gradient": False} for name in weights}, protocol=2)
    (source / "model.pdiparams.info").write_bytes(listed)
    unchanged = shears.prune(source, "-o", tmp_path / "whole")
    changed = shears.prune(source, "--target", "x", "-o", tmp_path / "cut")

    for folder in ("whole", "cut"):
        assert {name: (tmp_path / folder / name).read_bytes() for name in SIDE_FILES} == SIDE_FILES
    assert (tmp_path / "whole/model.pdiparams.info").read_bytes() == listed
    assert not (tmp_path / "cut/model.pdiparams.info").exists()
    assert not any("inference.yml" in warning for warning in unchanged["warnings"])
    assert any("inference.yml" in warning for warning in changed["warnings"])


@pytest.mark.parametrize("seed", [0, 4, 8])
def test_weights_in_one_file_each_are_saved_so_or_combined(seed, tmp_path):
    subject = generated_subject("legacy", seed, tmp_path)
    folder = tmp_path / "separate"
    folder.mkdir()
    subject.source = subject.original = shutil.copyfile(subject.original, folder / "__model__")
    for name, record in subject.records.items():
        (folder / name).write_bytes(record)
    check_random_cuts(subject, 3, f"separate {seed}", tmp_path)

    combined = tmp_path / "combined.pdmodel"
    check_saved(subject, combined, shears.prune(folder, "-o", combined))
    check_outputs(subject.judge, combined, subject.inputs, subject.reference.values(subject.values.outputs, {}))


@on("branch-legacy", "branch-pir")
def test_without_weights_the_same_program_is_saved(model, tmp_path):
    source = program_in(model.folder())
    alone = shutil.copyfile(source, tmp_path / source.name)
    shears.prune(source, "-o", tmp_path / "with")
    report = shears.prune(alone, "-o", tmp_path / "without")

    assert [path.name for path in (tmp_path / "without").iterdir()] == [source.name]
    assert (tmp_path / "without" / source.name).read_bytes() == (tmp_path / "with" / source.name).read_bytes()
    assert any("weight" in warning for warning in report["warnings"])
