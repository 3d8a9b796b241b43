"""Holds a saved cut against its original and against the report, by reading the files."""

from collections.abc import Collection
from itertools import pairwise
from pathlib import Path

from ..files.models import read_program
from ..files.program import END_OPS, Op, Program
from ..files.schema import pb
from ..files.weights import read_records
from ..oracle.dead import dead_parts
from ..shears import Report
from .subject import Subject

RENUMBERED = (pb.BLOCK, pb.VAR, pb.VARS)


def header(program: Program) -> object:
    if program.pir:
        return program.record["base_code"]
    desc = program.record
    return desc.HasField("version"), desc.version, desc.HasField("op_version_map"), desc.op_version_map


def identity(op: Op, pir: bool) -> object:
    """What a cut may not change about an op."""
    return op.type, op.record["A"] if pir else [x for x in op.record.attrs if x.type not in RENUMBERED]


def is_self_copy(op: Op) -> bool:
    """The reader gives such an op neither reads nor writes."""
    return op.type == "assign" and not op.writes


def lasting_readers(cut: Program) -> dict[Op, list[Op]]:
    """A PIR loop or branch that only changes tensors in place gets two readers, so that the predictor keeps it."""
    found = {}
    for block in cut.blocks if cut.pir else []:
        for at, owner in enumerate(block.ops):
            readers = block.ops[at + 1 : at + 3]
            are_copies = [op.type for op in readers] == ["assign", "assign_out_"]
            if owner.blocks and are_copies and readers[0].reads[0] == readers[1].reads[0] in owner.writes:
                found[owner] = readers
    return found


def copies_out_of_onednn(cut: Program) -> set[Op]:
    """An arm of a PIR branch may yield a copy of what its previous op makes, which takes that out of oneDNN."""
    branches = [op for block in cut.blocks for op in block.ops if cut.pir and op.type == "if"]
    arms = [cut.blocks[index].ops for branch in branches for index in branch.blocks]
    return {
        op
        for ops in arms
        for before, op in pairwise(ops)
        if op.type == "assign" and op.reads[0] in before.writes and op.writes[0] in ops[-1].reads
    }


def check_kept(original: Program, cut: Program, report: Report) -> dict[Op, Op]:
    """The file holds the reported ops, and at most one added `assign` for each output. Returns each op's copy.

    A constant may also be copied onto itself, which keeps the predictor from folding its reader. The arms of a
    branch that has lasting readers may each copy its condition, to have a result.
    """
    copies = {}
    lasting = lasting_readers(cut)
    handed_on = copies_out_of_onednn(cut)
    arms = {index for owner in lasting for index in owner.blocks}
    readers = {op for pair in lasting.values() for op in pair}
    assert len(report["block_map"]) == len(cut.blocks) == len(report["kept"]), "the blocks differ from the report"
    for index, (block, old) in enumerate(zip(cut.blocks, report["block_map"], strict=True)):
        waiting = [original.blocks[old].ops[i] for i in reversed(report["kept"][str(old)])]
        added = []
        for op in (op for op in block.ops if op.type not in END_OPS and op not in readers):
            if waiting and identity(op, cut.pir) == identity(waiting[-1], cut.pir):
                copies[waiting.pop()] = op
            elif not is_self_copy(op) and op not in handed_on:
                added.append(op.type)
        assert not waiting, f"block {old} lacks a {waiting[-1].type} that is reported as kept, or has changed it"
        most = int(index in arms) if old else len(report["outputs"])
        assert set(added) <= {"assign"} and len(added) <= most, f"added: {added}"
    return copies


def check_ends(cut: Program, report: Report) -> None:
    assert list(cut.inputs()) == [x["name"] for x in report["inputs"]], "the inputs differ from the report"
    assert cut.output_names() == [x["name"] for x in report["outputs"]], "the outputs differ from the report"
    columns = [op.attributes["col"] for op in cut.ops if op.type == "fetch"]
    assert columns == list(range(len(columns))), f"the fetch columns are {columns}"


def check_saved(subject: Subject, path: Path, report: Report, target_ops: Collection[int] = ()) -> None:
    original, cut = subject.values.program, read_program(path)
    assert header(cut) == header(original), "the version or the op version map has changed"
    copies = check_kept(original, cut, report)
    assert set(target_ops) <= set(report["kept"]["0"]), "a target op is gone"
    guards = {op for op in cut.ops if is_self_copy(op)} - set(copies.values())
    dead = dead_parts(cut, [*guards, *(copies[original.ops[position]] for position in target_ops)])
    for owner, readers in lasting_readers(cut).items():
        added = [*readers, *(op for arm in owner.blocks for op in cut.blocks[arm].ops if op.type == "assign")]
        excused = set(added) - set(copies.values())
        places = {op: f"{i}:{at} (" for i, block in enumerate(cut.blocks) for at, op in enumerate(block.ops)}
        beginnings = (*(f"op {places[op]}" for op in excused), f"result {readers[0].reads[0]} of {places[owner]}")
        dead = [part for part in dead if not part.startswith(beginnings)]
    assert not dead, f"dead: {', '.join(dead[:8])}"
    check_ends(cut, report)
    assert sorted(cut.weights.values()) == sorted(report["weights"]), "the weights differ from the report"
    for name, record in read_records(path, cut.weights.values()).items():
        assert record == subject.records.get(name), f"the weight {name} is not the original's"
