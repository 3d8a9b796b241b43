"""Draws one command after another, and has the real runtime judge each model that is saved.

The values that a saved model must give come from the runtime too: it runs the model that the command was given, with
the targets copied out and the feeds put in. If each link is right, so is the chain.
"""

import json
import re
import shlex
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from conformance.places import SHEARS_CLI

from .model import REFERENCE, Block, Model, Outputs, Point, Run, difference, fits
from .programs import Array, Inputs

Report = dict[str, Any]
KINDS: tuple[str, ...] = ("cut", "shape", "fold", "rename", "set", "convert", "tail", "block", "recipe", "adapt")
KINDS += ("freeze", "bypass", "simplify")
BACKENDS = ("lite:x86@2.12", "lite:arm", "openvino", "paddle2onnx")
TIMEOUT_SECONDS = 120

SAVED: Counter[str] = Counter()  # The models that were judged, by what their commands did.
REFUSED: Counter[str] = Counter()  # By the message, without its names and numbers.
CHAINS: Counter[str] = Counter()  # By the format that they start in.


@dataclass(frozen=True)
class Case:
    number: int
    inputs: Inputs
    outputs: Outputs


@dataclass(frozen=True)
class Link:
    """A model that the runtime has found right."""

    model: Model
    cases: list[Case]
    # Paddle's own passes get some programs wrong. A loader judges only while it was right about the model before.
    loaders: frozenset[str]
    # These do not fit the inputs since their shapes were fixed, but would if those were freed.
    shelved: list[Case] = field(default_factory=list)


@dataclass
class Command:
    """A command as it is drawn. Each case holds all that it may take, by its source, and what it must give."""

    cases: list[Case]
    shelved: list[Case]
    flags: list[str] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    targets: list[str] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # The new name of an end, by its source.
    first_input: str | None = None
    excused: set[str] = field(default_factory=set)  # These loaders fail on a new attribute, whoever sets it.


class DeadEndError(Exception):
    """The model does not lend itself to the command that was drawn, or Shears has refused that."""


def other_value(array: Array, rng: Random) -> Array:
    if array.dtype.kind == "f":
        return np.array(array * 0.5 + 0.125, array.dtype)
    return np.array(~array if array.dtype.kind == "b" else array + rng.choice((0, 1)), array.dtype)


class Chain:
    def __init__(self, seed: int, folder: Path) -> None:
        self.rng, self.folder = Random(seed), folder
        self.history: list[str] = []
        self.folders = 0

    def new_folder(self) -> Path:
        self.folders += 1
        return self.folder / str(self.folders)

    def destination(self, model: Model, flags: Sequence[str]) -> Path:
        return self.new_folder() / ("model.pdmodel" if "--to" in flags else model.path.name)

    def require(self, holds: object, fault: str) -> None:
        assert holds, "\n".join([fault, *self.history])

    def call(self, name: str, model: Model, flags: Sequence[str | Path]) -> Report:
        line = [str(SHEARS_CLI), name, str(model.path), *map(str, flags), "--json"]
        done = subprocess.run(line, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False)
        self.history.append(shlex.join(line))
        self.require(done.returncode in (0, 1, 2), f"exit code {done.returncode}: {done.stderr}")
        if done.returncode == 0:
            report: Report = json.loads(done.stdout)
            return report
        reasons = done.stderr
        if not reasons:
            report = json.loads(done.stdout)
            errors = [each["message"] for each in report["diagnostics"] if each["severity"] == "error"]
            reasons = errors[0] if errors else report["check"]["message"]
        self.history[-1] += f"  # {reasons.strip()}"
        REFUSED[re.sub(r"'[^']*'|\d+", "_", reasons.strip())[:200]] += 1
        raise DeadEndError

    def start(self, model: Model, cases: list[Inputs]) -> Link:
        cases = [{name: case[name] for name in model.inputs} for case in cases]
        runs = model.run(cases)
        known = [Case(i, cases[i], run.outputs) for i, run in enumerate(runs[REFERENCE]) if run.outputs is not None]
        if len(known) < len(cases):
            raise DeadEndError(next(run.failure for run in runs[REFERENCE] if run.failure))
        return Link(model, known, frozenset(name for name in runs if not self.fault_in(runs[name], known)))

    @staticmethod
    def fault_in(runs: list[Run], cases: list[Case]) -> str:
        for run, case in zip(runs, cases, strict=True):
            if fault := run.failure if run.outputs is None else difference(run.outputs, case.outputs):
                return f"case {case.number}: {fault}"
        return ""

    def judge(self, before: Link, path: Path, report: Report, cases: list[Case], kinds: set[str]) -> Link:
        """The cases have the saved model's own inputs and outputs."""
        model = before.model.open(path)
        self.require(model.inputs == [end["name"] for end in report["inputs"]], f"the inputs are {model.inputs}")
        self.require(model.output_names == [end["name"] for end in report["outputs"]], "the outputs have other names")
        for case in cases:
            arrays = [*(case.inputs[name] for name in model.inputs), *case.outputs]
            for end, array in zip(report["inputs"] + report["outputs"], arrays, strict=True):
                # A legacy variable has one shape, and if it is an output too, that is the shape of the input.
                is_overwritten = end["name"] in case.inputs and case.inputs[end["name"]] is not array
                is_true = (is_overwritten or fits(end["shape"], array)) and end["dtype"] in (None, array.dtype.name)
                self.require(is_true, f"case {case.number}: {end} is {array.dtype}{list(array.shape)}")
        runs = model.run([case.inputs for case in cases])
        faults = {name: self.fault_in(runs[name], cases) for name in runs}
        for name, fault in faults.items():
            self.require(not fault or (name not in before.loaders and "convert" not in kinds), f"{name}, {fault}")
        SAVED.update({"all", *kinds})
        return Link(model, cases, frozenset(name for name, fault in faults.items() if not fault))

    def probed(self, model: Model, wanted: Sequence[Point], cases: list[Case]) -> list[Case]:
        """The cases in which the model computes the tensors, with those as their outputs."""
        runs = model.probe(wanted, [], [(case.inputs, []) for case in cases])
        found = [replace(case, outputs=run.outputs) for case, run in zip(cases, runs, strict=True) if run.outputs]
        if not found:
            raise DeadEndError
        return found

    def draw_targets(self, model: Model, count: int) -> list[Point]:
        points = [point for point in model.points() if point.is_computed]
        if not points:
            raise DeadEndError
        return self.rng.sample(points, min(count, len(points)))

    def draw_cut(self, model: Model, command: Command, most_feeds: int, changes_feeds: bool) -> None:
        own = most_feeds > 0 and self.rng.random() < 0.5
        targets = model.outputs() if own else self.draw_targets(model, self.rng.randint(1, 2))
        above = [point for point in model.ancestors(targets) if point.is_computed]
        feeds = self.rng.sample(above, min(len(above), self.rng.randint(int(own), most_feeds)))
        command.targets = [] if own else [point.as_target for point in targets]
        command.feeds = [point.as_feed for point in feeds]
        command.flags += [word for each in command.targets for word in ("--target", each)]
        command.flags += [word for each in command.feeds for word in ("--feed", each)]
        cases = self.probed(model, feeds + targets, command.cases)
        fed = [case.outputs[: len(feeds)] for case in cases]
        outputs = [case.outputs[len(feeds) :] for case in cases]
        if feeds and changes_feeds:
            others = [[other_value(array, self.rng) for array in arrays] for arrays in fed]
            runs = model.probe(targets, feeds, list(zip([case.inputs for case in cases], others, strict=True)))
            for i, run in enumerate(runs):
                fed[i], outputs[i] = (others[i], run.outputs) if run.outputs else (fed[i], outputs[i])
        command.cases = [
            Case(case.number, case.inputs | dict(zip(command.feeds, fed[i], strict=True)), outputs[i])
            for i, case in enumerate(cases)
        ]
        command.shelved = []

    def draw_frozen(self, model: Model, command: Command) -> None:
        """An input or a computed tensor gets one value, in the cases in which it has that value's shape."""
        points = model.ancestors(model.outputs())
        if not points or (model.inputs and self.rng.random() < 0.4):
            self.draw_frozen_input(model, command)
            return
        point = self.rng.choice(points)
        if not point.is_computed:
            raise DeadEndError
        cases = self.probed(model, [point], command.cases)
        array = other_value(self.rng.choice(cases).outputs[0], self.rng)
        cases = [case for case in cases if case.outputs[0].shape == array.shape]
        self.put_in(model, command, point, cases, [array] * len(cases))
        command.flags += ["--freeze", f"{point.as_feed}={self.literal(array)}"]

    def draw_frozen_input(self, model: Model, command: Command) -> None:
        if not model.inputs:
            raise DeadEndError
        name = self.rng.choice(model.inputs)
        array = self.rng.choice(command.cases).inputs[name]
        alike = [case for case in command.cases if case.inputs[name].shape == array.shape]
        cases = [replace(case, inputs=case.inputs | {name: array}) for case in alike]
        command.cases, command.shelved = self.probed(model, model.outputs(), cases), []
        command.flags += ["--freeze", f"{name}={self.literal(array)}"]

    def literal(self, array: Array) -> str:
        if 0 < array.size <= 8 and np.isfinite(array).all():
            return json.dumps(array.tolist())
        path = self.new_folder().with_suffix(".npy")
        np.save(path, array)
        return str(path)

    def put_in(self, model: Model, command: Command, point: Point, cases: list[Case], arrays: Outputs) -> None:
        given = [(case.inputs, [array]) for case, array in zip(cases, arrays, strict=True)]
        runs = model.probe(model.outputs(), [point], given)
        command.cases = [replace(x, outputs=run.outputs) for x, run in zip(cases, runs, strict=True) if run.outputs]
        command.shelved = []
        if not command.cases:
            raise DeadEndError

    def draw_bypass(self, model: Model, command: Command) -> None:
        if not model.activations():
            raise DeadEndError
        place, operand, result = self.rng.choice(model.activations())
        cases = self.probed(model, [operand], command.cases)
        self.put_in(model, command, result, cases, [case.outputs[0] for case in cases])
        command.flags += ["--bypass", place]

    def draw_shapes(self, model: Model, command: Command) -> None:
        """Fixes the inputs at the sizes of one case, or frees the sizes in which the cases differ."""
        every = command.cases + command.shelved
        chosen, frees = self.rng.choice(every), self.rng.random() < 0.3
        shapes = {}
        for name in [*model.inputs, *command.feeds]:
            sizes = list(chosen.inputs[name].shape)
            others = [case.inputs[name].shape for case in every if case.inputs[name].ndim == len(sizes)]
            if sizes and all(sizes):
                is_open = [frees and any(other[i] != size for other in others) for i, size in enumerate(sizes)]
                shapes[name] = [-1 if is_open[i] else size for i, size in enumerate(sizes)]
                command.flags += ["--shape", f"{name}={','.join(map(str, shapes[name]))}"]
        fitting = [all(fits(shape, case.inputs[name]) for name, shape in shapes.items()) for case in every]
        command.cases = [case for case, does in zip(every, fitting, strict=True) if does]
        command.shelved = [case for case, does in zip(every, fitting, strict=True) if not does]

    def draw_names(self, model: Model, command: Command) -> None:
        """One name may be another end's old one, which then gets a new name too."""
        ends = list(dict.fromkeys([*model.inputs, *([] if command.targets else model.output_names)]))
        chosen = self.rng.sample(ends, min(len(ends), self.rng.randint(1, 3)))
        fresh = [f"{self.rng.choice(('a', 'z', 'out/'))}{self.folders}_{i}" for i in range(len(chosen))]
        swaps = len(chosen) > 1 and self.rng.random() < 0.3
        command.names = dict(zip(chosen, chosen[1:] + chosen[:1] if swaps else fresh, strict=True))
        command.flags += [word for old, new in command.names.items() for word in ("--rename", f"{old}={new}")]
        if model.inputs and self.rng.random() < 0.5:
            command.first_input = self.rng.choice(model.inputs)
            command.flags += ["--input-order", command.first_input]
        if (
            not command.targets
            and len(set(model.output_names)) == len(model.output_names) > 1
            and self.rng.random() < 0.5
        ):
            command.flags += ["--output-order", model.output_names[-1]]
            for cases in (command.cases, command.shelved):
                cases[:] = [replace(case, outputs=[case.outputs[-1], *case.outputs[:-1]]) for case in cases]

    def draw_command(self, link: Link, kinds: set[str], keeps_values: bool) -> Command:
        model = link.model
        command = Command(list(link.cases), list(link.shelved), kinds=kinds)
        if "set" in kinds:
            setting = model.with_setting(self.rng, self.new_folder())
            if setting is None:
                raise DeadEndError
            command.flags += ["--set", setting[0]]
            model = setting[1]
            command.cases, command.shelved = self.probed(model, model.outputs(), link.cases), []
            if len(command.cases) < len(link.cases):
                raise DeadEndError
            runs = model.run([case.inputs for case in link.cases])
            command.excused = {name for name in runs if self.fault_in(runs[name], command.cases)} - {REFERENCE}
        if "freeze" in kinds:
            self.draw_frozen(model, command)
        if "bypass" in kinds:
            self.draw_bypass(model, command)
        if kinds & {"cut", "tail"}:
            self.draw_cut(model, command, 0 if "tail" in kinds else 2, not keeps_values)
        if "shape" in kinds:
            self.draw_shapes(model, command)
        if "rename" in kinds:
            self.draw_names(model, command)
        command.flags += ["--fold-shapes"] * ("fold" in kinds) + ["--to", "legacy"] * ("convert" in kinds)
        command.flags += ["--adapt", self.rng.choice(BACKENDS)] * ("adapt" in kinds)
        command.flags += ["--simplify"] * ("simplify" in kinds)
        if kinds & {"fold", "convert", "adapt", "simplify"} or model.format == "onnx":
            command.shelved = []  # These may build on the sizes that the inputs have.
        return command

    def as_saved(self, cases: list[Case], report: Report) -> list[Case]:
        for end in report["inputs"]:
            self.require(all(end["source"] in case.inputs for case in cases), f"nobody asked for the input {end}")
        return [replace(case, inputs={x["name"]: case.inputs[x["source"]] for x in report["inputs"]}) for case in cases]

    def save(self, link: Link, kinds: set[str], keeps_values: bool = False) -> Link:
        command = self.draw_command(link, kinds, keeps_values)
        link = replace(link, loaders=link.loaders - command.excused)
        path, tail = (self.destination(link.model, command.flags) for _ in range(2))
        flags = [*command.flags, "-o", str(path), *(["--tail", str(tail)] if "tail" in kinds else [])]
        report = self.call("prune" if kinds & {"cut", "tail"} else "edit", link.model, flags)
        for end in report["inputs"] + report["outputs"]:
            wanted = command.names.get(end["source"], end["name"])
            is_told = any(each["code"] == "renamed-end" for each in report["diagnostics"])
            self.require(end["name"] == wanted or is_told, f"{end} should be named {wanted}")
        sources = [end["source"] for end in report["inputs"]]
        self.require(command.first_input not in sources[1:], f"the inputs are in the order {sources}")
        head = self.judge(link, path, report, self.as_saved(command.cases, report), kinds)
        if "tail" not in kinds:
            return replace(head, shelved=self.as_saved(command.shelved, report))
        whole = {case.number: case for case in link.cases}
        cases = []
        for case in head.cases:
            given = {command.names.get(name, name): array for name, array in whole[case.number].inputs.items()}
            given |= dict(zip(head.model.output_names, case.outputs, strict=True))
            names = [end["name"] for end in report["tail"]["inputs"]]
            self.require(set(names) <= set(given), f"nothing gives the tail its inputs {names}")
            cases.append(replace(whole[case.number], inputs={name: given[name] for name in names}))
        return self.rng.choice([head, *[self.judge(link, tail, report["tail"], cases, kinds)] * 2])

    def save_block(self, link: Link, kinds: set[str]) -> Link:
        """A block's model is judged on the cases in which the block runs exactly once."""
        if not link.model.blocks():
            raise DeadEndError
        block: Block = self.rng.choice(link.model.blocks())
        flags = ["--fold-shapes"] * ("fold" in kinds) + ["--to", "legacy"] * ("convert" in kinds)
        path = self.destination(link.model, flags)
        report = self.call("prune", link.model, ["--block", str(block.index), *flags, "-o", path])
        sources = {end["name"]: block.source_of(end["name"]) for end in report["inputs"]}
        results = [block.result_of(i, end["name"]) for i, end in enumerate(report["outputs"])]
        if any(source is None for source in sources.values()) or not any(results):
            raise DeadEndError
        points = [block.condition, block.count, *sources.values(), *results]
        wanted = list(dict.fromkeys(point for point in points if isinstance(point, Point)))
        entered = []
        for case in self.probed(link.model, wanted, link.cases):
            values = dict(zip(wanted, case.outputs, strict=True))
            is_entered = block.condition is None or bool(values[block.condition].all()) == block.wanted
            if is_entered and (block.count is None or values[block.count].item() == 1):
                inputs = {name: values[x] if isinstance(x, Point) else np.asarray(x) for name, x in sources.items()}
                entered.append((replace(case, inputs=inputs), values))
        runs = link.model.open(path).run([case.inputs for case, _ in entered])[REFERENCE] if entered else []
        cases = []
        for (case, values), run in zip(entered, runs, strict=True):
            self.require(run.outputs, f"case {case.number}: {run.failure}")
            own = run.outputs or []
            if not block.is_loop or block.count or not own[0].all():
                outputs = [values[point] if point else own[i] for i, point in enumerate(results)]
                cases.append(replace(case, outputs=outputs))
        if not cases:
            raise DeadEndError
        return self.judge(link, path, report, cases, {"block", *(kinds & {"fold", "convert"})})

    def apply_recipe(self, link: Link, kinds: set[str]) -> Link:
        """Makes a recipe, then changes the model. In the result, the recipe must give the same tensor or be refused."""
        (target,) = self.draw_targets(link.model, 1)
        expected = {case.number: case.outputs for case in self.probed(link.model, [target], link.cases)}
        recipe = self.new_folder().with_suffix(".shears")
        self.call("prune", link.model, ["--target", target.as_target, "--save-recipe", recipe])
        changes = {self.rng.choice(("cut", "tail", "fold", "rename")), *(kinds & {"rename", "fold"})}
        later = self.save(replace(link, shelved=[]), changes, keeps_values=True)
        path = self.destination(later.model, [])
        report = self.call("prune", later.model, ["--recipe", recipe, "-o", path])
        cases = [replace(case, outputs=expected[case.number]) for case in later.cases if case.number in expected]
        return self.judge(later, path, report, self.as_saved(cases, report), {"recipe"})

    def draw_kinds(self, model: Model) -> set[str]:
        barred = {"pir": [], "legacy": ["convert"], "onnx": ["convert", "adapt"]}[model.format]
        first = self.rng.choice([kind for kind in KINDS if kind not in barred])
        extras = [kind for kind in ("shape", "fold", "rename", "convert", "simplify") if kind not in barred]
        kinds = {first, *(kind for kind in extras if self.rng.random() < 0.2)}
        if first in ("shape", "fold", "rename", "set", "convert", "simplify") and self.rng.random() < 0.3:
            kinds.add("cut")
        if first in ("fold", "simplify") and self.rng.random() < 0.7:
            kinds.add("shape")
        return kinds | ({"convert"} if first == "adapt" and model.format == "pir" else set())

    def follow(self, model: Model, cases: list[Inputs]) -> None:
        link, left = self.start(model, cases), self.rng.randint(2, 4)
        for _ in range(3 * left):
            kinds = self.draw_kinds(link.model)
            step = self.save_block if "block" in kinds else self.apply_recipe if "recipe" in kinds else self.save
            try:
                link = step(link, kinds)
            except DeadEndError:
                continue
            left -= 1
            if left == 0 or not link.model.inputs:
                break
        CHAINS[model.format] += 1


def summary() -> list[str]:
    def listed(counts: Counter[str]) -> str:
        return ", ".join(f"{name}: {count}" for name, count in sorted(counts.items()))

    lines = [f"chains: {listed(CHAINS)}", f"models that they saved: {listed(SAVED)}"] if CHAINS else []
    return lines + [f"refused {count} times: {message}" for message, count in REFUSED.most_common()]
