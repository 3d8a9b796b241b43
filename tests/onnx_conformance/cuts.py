"""Draws cuts of one model, and checks each that is saved."""

import random
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import onnx
from conformance.shears import Report, prune

from .graphs import all_graphs, dead_parts, input_names, read_names, result_names, rewired, weight_names
from .judges import CannotRunError, Values, is_same, misfit, objection, run

TALLY: Counter[str] = Counter()
RANDOM_OPS = {"Bernoulli", "Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}


@dataclass
class Subject:
    path: Path
    inputs: Values

    def __post_init__(self) -> None:
        """Raises CannotRunError if ONNX Runtime cannot run the original."""
        self.model = onnx.load(self.path)
        graph = self.model.graph
        self.objections = {full: objection(self.path, full) for full in (False, True)}
        # ONNX Runtime loses a sparse constant that is also an output.
        sparse = {node.output[0] for node in graph.node if any(each.name == "sparse_value" for each in node.attribute)}
        probed = rewired(self.model, {}, [name for name in result_names(graph) if name not in sparse])
        self.values = run(probed, self.inputs)
        self.is_random = any(node.op_type in RANDOM_OPS for node in graph.node)
        drawn = {name for node in graph.node if node.op_type in RANDOM_OPS for name in node.output}
        again = run(probed, self.inputs) if self.is_random else self.values
        self.steady = [name for name, value in self.values.items() if name not in drawn and is_same(again[name], value)]
        self.values |= self.inputs | {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}

    def needs(self, targets: list[str], feeds: list[str]) -> set[str]:
        """What the targets are computed from, up to the feeds."""
        needed = set(targets)
        for node in reversed(self.model.graph.node):
            if any(name in needed and name not in feeds for name in node.output):
                needed |= read_names(onnx.GraphProto(node=[node])) - {""}
        return needed

    def ancestors(self, targets: list[str]) -> list[str]:
        needed = self.needs(targets, [])
        return [name for name in self.values if name in needed]


def draw_request(subject: Subject, draw: random.Random) -> tuple[list[str], list[str]]:
    own = [each.name for each in subject.model.graph.output]
    candidates = [name for name in subject.steady if isinstance(subject.values[name], np.ndarray | list)]
    candidates = [name for name in candidates if name in own or isinstance(subject.values[name], np.ndarray)] or own
    targets = own if draw.random() < 0.25 else draw.choices(candidates, k=draw.randint(1, 3))
    if draw.random() < 0.1:
        targets = [*targets, draw.choice(subject.ancestors(targets))]
        targets = [name for name in targets if name in subject.steady or not subject.is_random]
    above = [name for name in subject.ancestors(targets) if isinstance(subject.values[name], np.ndarray)]
    results = [name for name in above if name in subject.steady]
    pool = results if results and draw.random() < 0.7 else above
    return draw.sample(pool, min(len(pool), draw.choice([0, 1, 1, 2, 3]))), targets


def reference(subject: Subject, feeds: list[str], targets: list[str]) -> tuple[Values, Values]:
    """The inputs for a cut, with other numbers in its feeds where the original can take them, and its outputs."""
    fed = {name: subject.values[name] for name in feeds}
    changed = {
        name: np.array(value * 0.5 + 0.125, value.dtype) for name, value in fed.items() if value.dtype.kind == "f"
    }
    changed = {name: value for name, value in changed.items() if value.size > 4}
    if changed and not subject.is_random:
        codes = {name: onnx.helper.np_dtype_to_tensor_dtype(value.dtype) for name, value in fed.items()}
        inputs = subject.inputs | fed | changed
        try:
            return inputs, run(rewired(subject.model, codes, targets), inputs)
        except CannotRunError:
            pass
    return subject.inputs | fed, subject.values


def check_file(subject: Subject, path: Path, report: Report) -> onnx.ModelProto:
    """What must hold of any saved cut, without running it."""
    saved = onnx.load(path, load_external_data=False)
    assert input_names(saved.graph) == [each["name"] for each in report["inputs"]]
    assert [each.name for each in saved.graph.output] == [each["name"] for each in report["outputs"]]
    assert {name for graph in all_graphs(saved.graph) for name in weight_names(graph)} == set(report["weights"])
    assert dead_parts(saved) == []
    for field in ("ir_version", "metadata_props", "producer_name", "doc_string", "model_version"):
        assert getattr(saved, field) == getattr(subject.model, field)
    # Only an Identity that was added may need one more.
    count = len(subject.model.opset_import)
    assert saved.opset_import[:count] == subject.model.opset_import[:]
    assert len(saved.opset_import) == count or all(each.domain for each in subject.model.opset_import)
    for full, known in subject.objections.items():
        assert known is not None or objection(path, full) is None, objection(path, full)
    return saved


def type_flags(subject: Subject, report: Report) -> list[str]:
    """Answers as a user would, where Shears says that it could not infer an end's rank."""
    flags = []
    graph = subject.model.graph
    optional = {each.name for each in [*graph.input, *graph.output] if each.type.HasField("optional_type")}
    for end in report["inputs"] + report["outputs"]:
        value = subject.values[end["source"]]
        if end["shape"] is None and isinstance(value, np.ndarray) and end["source"] not in optional:
            assert any(f"'{end['name']}'" in warning and "rank" in warning for warning in report["warnings"])
            flags += ["--shape", f"{end['source']}={','.join(['-1'] * value.ndim)}"]
    return flags


def check_cut(subject: Subject, feeds: list[str], targets: list[str], destination: Path) -> None:
    request = [f"--feed={name}" for name in feeds] + [f"--target={name}" for name in targets]
    report = prune(subject.path, *request, "--force", "-o", destination)
    if flags := type_flags(subject, report):
        TALLY["cuts in which a rank had to be given"] += 1
        report = prune(subject.path, *request, *flags, "--force", "-o", destination)
    path = destination if destination.suffix == ".onnx" else destination / subject.path.name
    check_file(subject, path, report)

    inputs, expected = reference(subject, feeds, targets)
    actual = run(path, inputs)
    assert [each["source"] for each in report["outputs"]] == targets
    for end in report["outputs"]:
        assert is_same(actual[end["name"]], expected[end["source"]]), f"{end['source']} differs"
        is_own = any(each.name == end["source"] for each in subject.model.graph.output)
        assert is_own or not misfit(end, actual[end["name"]]), end
    # The top block keeps nothing that the targets do not need. A loop or a branch may need less than it reads.
    needed = subject.needs(targets, feeds) - set(feeds)
    most = [i for i, node in enumerate(subject.model.graph.node) if needed.intersection(node.output)]
    has_blocks = len(list(all_graphs(subject.model.graph))) > 1
    assert set(report["kept"]["0"]) <= set(most) if has_blocks else report["kept"]["0"] == most


def check_random_cuts(subject: Subject, count: int, seed: Any, origin: str, folder: Path) -> None:
    draw = random.Random(str(seed))
    for _ in range(count):
        feeds, targets = draw_request(subject, draw)
        # A data file that an earlier cut left behind belongs to no model, so --force would not replace it.
        shutil.rmtree(folder / "cut", ignore_errors=True)
        try:
            check_cut(subject, feeds, targets, folder / draw.choice(["cut", "cut.onnx"]))
        except (AssertionError, CannotRunError) as error:
            raise AssertionError(f"{subject.path}: feeds {feeds}, targets {targets}: {error}") from error
        TALLY[f"cuts of {origin}"] += 1
