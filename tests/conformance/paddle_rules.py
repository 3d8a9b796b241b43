"""Asks Shears and `Program._prune_with_input` the same questions."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from random import Random

from . import shears
from .files.schema import EMPTY, Message, names_in, pb, set_ops
from .judge.client import Failure, Judge
from .tally import TALLY

POSITION = "position_in_file"
Target = str | tuple[int, int]


@dataclass
class Question:
    feeds: list[str]
    targets: list[Target]

    def arguments(self) -> list[str]:
        arguments = ["--rules", "paddle", *(word for name in self.feeds for word in ("--feed", name))]
        for target in self.targets:
            arguments += (
                ["--target", target] if isinstance(target, str) else ["--target-op", f"{target[0]}:{target[1]}"]
            )
        return arguments


def is_end(op: Message) -> bool:
    return op.type in ("feed", "fetch")


def draw_question(desc: Message, rng: Random) -> Question:
    top = desc.blocks[0]
    names = [x.name for x in top.vars if x.name not in ("feed", "fetch", EMPTY)]
    declared = set(names)
    written = [name for op in top.ops for name in names_in(op.outputs) if name in declared] or names
    inner = [x.name for block in desc.blocks[1:] for x in block.vars] or names
    ops = [(b, i) for b, block in enumerate(desc.blocks) for i, op in enumerate(block.ops) if not is_end(op)]
    top_ops = [op for op in ops if op[0] == 0]
    feeds = [rng.choice(rng.choice((names, written, written, inner))) for _ in range(rng.choice((0, 1, 1, 2, 3, 6)))]
    if rng.random() < 0.4:
        feeds += [name for op in top.ops if op.type == "feed" for name in names_in(op.outputs)]
    pools = (
        written,
        written,
        written,
        written[len(written) // 2 :],
        names,
        feeds or names,
        inner,
        top_ops,
        top_ops,
        ops,
    )
    targets: list[Target] = [rng.choice(rng.choice(pools)) for _ in range(rng.choice((1, 1, 2, 3)))]
    if any(op.type == "fetch" for op in top.ops) and rng.random() < 0.1:
        targets = []
    return Question(list(dict.fromkeys(feeds)), targets)


def paddle_answers(judge: Judge, desc: Message, questions: list[Question]) -> list[shears.Report]:
    """What Paddle keeps of the program without its feed and fetch ops, in the form of Shears' report."""
    marked = pb.ProgramDesc.FromString(desc.SerializeToString())
    for block in marked.blocks:
        for position, op in enumerate(block.ops):
            op.attrs.add(name=POSITION, type=pb.INT, i=position)
    top = marked.blocks[0]
    outputs: list[Target] = [name for op in top.ops if op.type == "fetch" for name in names_in(op.inputs)]
    remaining = [i for i, op in enumerate(top.ops) if not is_end(op)]
    set_ops(top, [top.ops[i] for i in remaining])

    def moved(target: Target) -> Target:
        return target if isinstance(target, str) or target[0] else (0, remaining.index(target[1]))

    requests = [(x.feeds, [moved(target) for target in x.targets] or outputs) for x in questions]
    (answers,) = judge.do(("prune_with_input", marked.SerializeToString(), requests))
    assert not isinstance(answers, Failure), f"Paddle {judge.version} cannot load the program: {answers}"
    return [report_of(answer) for answer in answers]


def report_of(answer: tuple[bytes, list[int]] | Failure) -> shears.Report:
    assert not isinstance(answer, Failure), f"Paddle refuses the request: {answer}"
    pruned, block_map = pb.ProgramDesc.FromString(answer[0]), answer[1]
    kept: dict[str, list[int]] = {}
    variables: dict[str, list[str]] = {}
    for block, old in zip(pruned.blocks, block_map, strict=True):
        # A shared block comes out once for each owner, and all owners point at the first copy.
        kept.setdefault(str(old), [x.i for op in block.ops for x in op.attrs if x.name == POSITION])
        variables.setdefault(str(old), sorted(x.name for x in block.vars))
    return {"kept": kept, "variables": variables, "block_map": block_map}


def check_questions(path: Path, desc: Message, questions: list[Question], judge: Judge, origin: str) -> None:
    faults = []
    for question, expected in zip(questions, paddle_answers(judge, desc, questions), strict=True):
        report = shears.prune(path, *question.arguments())
        if differing := [key for key in expected if report[key] != expected[key]]:
            faults.append(shlex.join(shears.command_line(path, *question.arguments())))
            faults += [f"    {key}: {report[key]}\n    Paddle's: {expected[key]}" for key in differing]
        else:
            TALLY.requests[origin] += 1
    assert not faults, "\n".join(faults)
