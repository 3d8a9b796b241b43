"""Cuts a model with Shears, runs the result in Paddle and compares it with the original."""

import shlex
from pathlib import Path
from random import Random
from typing import Any, cast

import numpy as np

from .. import shears
from ..judge.client import Failure, Judge
from ..loaders import check_loaders
from ..oracle.reference import UndefinedError
from ..oracle.values import Value, Values
from ..tally import TALLY
from ..tensor import Tensor
from .draw import Drawer
from .request import Pick, Request
from .saved import check_saved
from .subject import Subject


def altered(tensor: Tensor, rng: Random, integers_too: bool) -> Tensor:
    """A value that differs from the original's, so that a feed which is ignored shows."""
    array, noise = tensor.array, np.random.default_rng(rng.getrandbits(32))
    changed: Any
    if array.dtype.kind == "f":  # Signs stay, since a variance must be positive.
        changed = np.where(array == 0, 0.125, array) * noise.uniform(0.5, 0.9, array.shape)
    elif array.dtype.kind == "b":
        changed = ~array
    elif integers_too and array.dtype == np.int64:
        changed = (array == 0) if array.item() < 2 else array - 1
    else:  # In an exported model, a short list of integers is a shape or an axis.
        changed = np.roll(array, 1) if array.ndim > 1 else array
    return Tensor(np.asarray(changed).astype(array.dtype), tensor.lod)


def labels(values: Values, pick: Pick) -> set[str]:
    """What the report may give as the value's source."""
    if pick.typed:
        return {pick.typed}
    spellings = {*values.spellings(pick.value, fed=True), pick.value.cell}
    return spellings | {f"value_{x[1:]}" for x in spellings if x.startswith("%")}


def inputs_of_cut(
    subject: Subject, request: Request, report: shears.Report, fed: dict[Value, Tensor]
) -> dict[str, Tensor]:
    """Checks that the feeds come first, in their order, and the original inputs follow in theirs."""
    originals = [Pick(value, name) for name, value in subject.values.inputs.items() if value not in fed]
    picks, ranks, inputs = request.feeds + originals, [], {}
    known = [labels(subject.values, pick) for pick in picks]
    for entry in report["inputs"]:
        rank = next((i for i, names in enumerate(known) if entry["source"] in names and i not in ranks), None)
        assert rank is not None, f"the input {entry} is neither a feed nor an original input"
        value = picks[rank].value
        inputs[entry["name"]] = fed[value] if value in fed else subject.inputs[subject.values.names[value]]
        ranks.append(rank)
    assert ranks == sorted(ranks) or not request.ordered, "the inputs are out of order"
    unused = [known[i] for i in range(len(request.feeds)) if i not in ranks]
    assert len(unused) == len(report["unused_feeds"]), f"unused_feeds is {report['unused_feeds']}, for {unused}"
    assert all(names.intersection(report["unused_feeds"]) for names in unused), f"{unused} are the unused feeds"
    return inputs


def difference(outputs: list[Tensor] | Failure, expected: list[Tensor], ordered: bool = True) -> str | None:
    if isinstance(outputs, Failure):
        return outputs.message
    got, want = (x if ordered else sorted(x, key=Tensor.bits) for x in (outputs, expected))
    if len(got) != len(want):
        return f"{len(got)} outputs, not {len(want)}"
    pairs = enumerate(zip(got, want, strict=True))
    return next((f"output {i} is {a}, not {b}" for i, (a, b) in pairs if a.bits() != b.bits()), None)


def check_outputs(judge: Judge, path: Path, inputs: dict[str, Tensor], expected: list[Tensor]) -> None:
    for engine, outputs in judge.run(path, inputs).items():
        assert not (found := difference(outputs, expected)), f"in Paddle's {engine}: {found}"


def check_original(subject: Subject) -> None:
    """Paddle runs the uncut model, and agrees with the reference that the cuts are judged by."""
    check_outputs(subject.judge, subject.original, subject.inputs, subject.reference.values(subject.values.outputs, {}))


def check_cut(subject: Subject, request: Request, fed: dict[Value, Tensor], folder: Path) -> shears.Report:
    wanted = [x.value for x in request.targets]
    expected = subject.reference.values(wanted, fed)
    path = folder / (subject.original.name if subject.source == subject.original else "cut.pdmodel")
    arguments = [*request.arguments, "-o", str(folder if subject.source == subject.original else path)]
    folder.mkdir()
    try:
        report = shears.prune(subject.source, *arguments)
        check_saved(subject, path, report, request.target_ops)
        for pick, entry in zip(request.targets, report["outputs"], strict=False):
            assert pick.typed in (None, entry["source"]), f"the output {entry} was typed as {pick.typed}"
        inputs = inputs_of_cut(subject, request, report, fed)
        results = subject.judge.run(path, inputs)
        for engine, outputs in results.items():
            found = difference(outputs, expected, request.ordered)
            if found and not isinstance(outputs, Failure):
                # Only the predictor flushes subnormal numbers to zero, so the original in the same engine decides.
                found = difference(outputs, subject.reference.values(wanted, fed, engine), request.ordered)
            assert not found, f"in Paddle's {engine}: {found}"
        others = tuple(loader for loader in subject.loaders if loader not in results)
        check_loaders(subject.judge, path, inputs, cast(list[Tensor], results["executor"]), others)
        TALLY.loaders.update((*results, *others))
    except (AssertionError, UndefinedError) as error:
        raise AssertionError(f"{error}\n    {shlex.join(shears.command_line(subject.source, *arguments))}") from None
    TALLY.cut("pir" if subject.values.program.pir else "legacy", request.features)
    return report


def fed_values(subject: Subject, requests: list[Request], rng: Random) -> list[dict[Value, Tensor]]:
    """For each request, altered values to feed. One run of the original serves them all."""
    wanted = sorted({x.value for request in requests for x in request.feeds})
    original = dict(zip(wanted, subject.reference.values(wanted, {}) if wanted else [], strict=True))
    return [{x.value: altered(original[x.value], rng, subject.generated) for x in y.feeds} for y in requests]


def check_request(subject: Subject, request: Request, folder: Path) -> shears.Report:
    return check_cut(subject, request, fed_values(subject, [request], Random(0))[0], folder)


def check_random_cuts(subject: Subject, count: int, seed: str, scratch: Path) -> None:
    rng, faults, judged = Random(seed), [], 0
    drawer = Drawer(subject, rng)
    requests = [drawer.request() for _ in range(2 * count)]  # With spares for those that the original cannot run.
    for index, (request, fed) in enumerate(zip(requests, fed_values(subject, requests, rng), strict=True)):
        try:
            check_cut(subject, request, fed, scratch / f"cut-{index}")
        except UndefinedError:
            TALLY.redrawn += 1
            continue
        except AssertionError as fault:
            faults.append(str(fault))
        if (judged := judged + 1) == count:
            break
    assert not faults, "\n".join(faults)
    assert judged == count, f"the original could run only {judged} of {len(requests)} requests"
