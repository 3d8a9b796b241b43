"""Edited, split and fitted models pass the checker, and compute what they should when ONNX Runtime optimises them."""

import json
import random
import subprocess

import numpy as np
import pytest

import onnx
from conformance.places import SHEARS_CLI
from conformance.shears import prune

from .corpus import real_model
from .cuts import Subject
from .generate import generate
from .graphs import all_graphs, dead_parts, input_names, result_names, subgraphs, weight_names
from .judges import is_same, objection, run

SEEDS = range(8)


def shears(*arguments, code=0):
    done = subprocess.run([SHEARS_CLI, *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stderr
    return done.stderr if code == 2 else json.loads(done.stdout)


def checked_run(path, inputs, original):
    """Optimising is what makes ONNX Runtime rely on recorded shapes."""
    for full in (False, True):
        assert objection(original, full) is not None or objection(path, full) is None
    return run(path, inputs, optimise=True)


def assert_same(actual, expected):
    assert list(actual) == list(expected)
    assert all(is_same(actual[name], expected[name]) for name in expected)


def with_recorded_shapes(path, folder):
    onnx.save(onnx.shape_inference.infer_shapes(onnx.load(path)), folder / "recorded.onnx")
    return folder / "recorded.onnx"


def shapes_of(infos):
    return {each.name: [axis.dim_value or -1 for axis in each.type.tensor_type.shape.dim] for each in infos}


@pytest.mark.parametrize("name", ["onnx-silero-vad", "onnx-ultraface", "onnx-external-data", "onnx-nested-loop"])
def test_an_edit_that_is_undone_gives_the_same_files(name, tmp_path):
    path, _ = real_model(name)
    first = input_names(onnx.load(path).graph)[0]
    shears("edit", path, "--rename", f"{first}=别名", "-o", tmp_path / "there")
    shears("edit", tmp_path / "there", "--rename", f"别名={first}", "-o", tmp_path / "back")
    assert onnx.load(tmp_path / "back" / path.name) == onnx.load(path)


@pytest.mark.parametrize("seed", SEEDS)
def test_renaming_and_reordering(seed, tmp_path):
    path, inputs = generate(seed, tmp_path)
    graph = onnx.load(path).graph
    new = {name: f"新/{name}" for name in input_names(graph) + weight_names(graph) + result_names(graph)}
    last = graph.output[-1].name
    flags = [f"--rename={old}={name}" for old, name in new.items()]
    shears("edit", path, *flags, "--input-order", "y", "--output-order", last, "-o", tmp_path / "edited.onnx")
    saved = onnx.load(tmp_path / "edited.onnx").graph
    assert input_names(saved) == ["新/y", "新/x"]
    assert result_names(saved) + weight_names(saved) == [
        new[name] for name in result_names(graph) + weight_names(graph)
    ]
    assert [each.name for each in saved.value_info] == [new[each.name] for each in graph.value_info]
    actual = checked_run(tmp_path / "edited.onnx", {new[name]: value for name, value in inputs.items()}, path)
    assert_same(actual, {new[name]: value for name, value in reversed(run(path, inputs).items())})


@pytest.mark.parametrize("seed", [*SEEDS, "onnx-ultraface", "onnx-silero-vad", "onnx-external-data"])
def test_head_and_tail(seed, tmp_path):
    path, inputs = real_model(seed) if isinstance(seed, str) else generate(seed, tmp_path)
    nodes = onnx.load(path).graph.node
    places = [i for i, node in enumerate(nodes[:-1]) if set(node.input) & set(inputs) or subgraphs(node)]
    place = f"0:{random.Random(seed).randint(places[0] if places else len(nodes) - 1, len(nodes) - 1)}"
    prune(path, "--split-after", place, "-o", tmp_path / "head", "--tail", tmp_path / "tail")
    between = checked_run(tmp_path / "head" / path.name, inputs, path)
    assert_same(checked_run(tmp_path / "tail" / path.name, inputs | between, path), run(path, inputs))
    assert dead_parts(onnx.load(tmp_path / "tail" / path.name)) == []


@pytest.mark.parametrize("seed", [*SEEDS, "onnx-silero-vad"])
def test_a_block_alone(seed, tmp_path):
    """One of an If's two arms gives its results, and a body, turned by hand, gives its Loop's states."""
    path, inputs = real_model(seed) if isinstance(seed, str) else generate(seed, tmp_path)
    subject = Subject(path, inputs)
    graphs = list(all_graphs(subject.model.graph))
    for node in subject.model.graph.node:
        for graph in subgraphs(node):
            saved = tmp_path / "block.onnx"
            shears("prune", path, "--block", graphs.index(graph), "--force", "-o", saved)
            assert dead_parts(onnx.load(saved)) == []
            assert objection(path, False) is not None or objection(saved, False) is None
            expected = [subject.values[name] for name in node.output]
            if node.op_type == "If":
                arm = "then_branch" if subject.values[node.input[0]] else "else_branch"
                if any(each.name == arm and each.g == graph for each in node.attribute):
                    assert is_same(list(run(saved, subject.values).values()), expected)
            elif node.op_type == "Loop":
                names = [each.name for each in graph.input]
                states = [np.array(True), *(subject.values[name] for name in node.input[2:])]
                for turn in range(3):
                    given = dict(zip(names, [np.array(turn), *states], strict=True))
                    states = list(run(saved, subject.values | given).values())[: len(states)]
                assert is_same(states[1:], expected[: len(states) - 1])


def test_another_input_size_and_where_it_conflicts(tmp_path):
    path = with_recorded_shapes(real_model("onnx-ultraface")[0], tmp_path)
    larger = ["--shape", "input=2,3,480,640"]
    assert "conflict at Mul (0:221)" in shears("edit", path, *larger, "-o", tmp_path / "no.onnx", code=2)
    prune(path, *larger, "--target", "scores", "--target", "460", "-o", tmp_path / "larger.onnx")
    inputs = {"input": np.random.default_rng(0).uniform(-1, 1, (2, 3, 480, 640)).astype(np.float32)}
    actual = checked_run(tmp_path / "larger.onnx", inputs, path)
    assert shapes_of(onnx.load(tmp_path / "larger.onnx").graph.output) == {k: list(v.shape) for k, v in actual.items()}
    assert actual["460"].shape == (2, 17640, 4)


def test_static_shapes_are_folded(tmp_path):
    path, inputs = real_model("all-MiniLM-L6-v2")
    report = shears(
        "edit", path, *(f"--shape={name}=2,5" for name in inputs), "--fold-shapes", "-o", tmp_path / "m.onnx"
    )
    assert report["outputs"][0]["shape"] == [2, 5, 384]
    assert "Shape" not in {node.op_type for node in onnx.load(tmp_path / "m.onnx").graph.node}
    assert_same(checked_run(tmp_path / "m.onnx", inputs, path), run(path, inputs))


@pytest.mark.parametrize("seed", SEEDS)
def test_folding_inside_blocks(seed, tmp_path):
    path, inputs = generate(seed, tmp_path)
    shears("edit", path, "--fold-shapes", "-o", tmp_path / "folded.onnx")
    assert_same(checked_run(tmp_path / "folded.onnx", inputs, path), run(path, inputs))


def test_attributes_and_the_types_after_them(tmp_path):
    text = """<ir_version: 8, opset_import: ["": 17]> g (float[1, 1, 8] x) => ({}[{}] y) {{
        a = MaxPool<kernel_shape = [2], strides = [{}]>(x)
        b = LeakyRelu<alpha = {}>(a)
        shape = Constant<value = int64[2] {{{}}}>()
        c = Reshape(b, shape)
        y = Cast<to = {}>(c) }}"""
    onnx.save(onnx.parser.parse_model(text.format("float", "1, 4", 2, 0.5, "1, -1", 1)), tmp_path / "plain.onnx")
    path = with_recorded_shapes(tmp_path / "plain.onnx", tmp_path)
    edits = ["MaxPool.strides=[4]", "LeakyRelu.alpha=0.25", "Constant.value=[-1,1]", "Cast.to=11"]
    shears("edit", path, *(f"--set={each}" for each in edits), "-o", tmp_path / "edited.onnx")
    wanted = onnx.parser.parse_model(text.format("double", "2, 1", 4, 0.25, "-1, 1", 11))
    inputs = {"x": -np.arange(8, dtype=np.float32).reshape(1, 1, 8)}
    assert_same(checked_run(tmp_path / "edited.onnx", inputs, path), run(wanted, inputs))
    assert onnx.load(tmp_path / "edited.onnx").graph.output == wanted.graph.output

    with pytest.raises(AssertionError, match="the new attributes conflict at Reshape"):
        shears("edit", path, "--set", "Constant.value=[3,-1]", "-o", tmp_path / "misfit.onnx")


def test_a_recipe_repeats_a_cut_on_an_export_with_other_names(tmp_path):
    path, inputs = real_model("onnx-ultraface")
    flags = ["--target", "scores", "--target", "460", "--rename", "460=offsets"]
    prune(path, *flags, "--save-recipe", tmp_path / "recipe.json", "-o", tmp_path / "first.onnx")
    other = onnx.compose.add_prefix(onnx.load(path), "v2/")
    onnx.save(other, tmp_path / "other.onnx")
    prune(tmp_path / "other.onnx", "--recipe", tmp_path / "recipe.json", "-o", tmp_path / "second.onnx")
    actual = checked_run(tmp_path / "second.onnx", {"v2/input": inputs["input"]}, path)
    assert list(actual) == ["v2/scores", "offsets"]
    assert is_same(list(actual.values()), list(run(tmp_path / "first.onnx", inputs).values()))


@pytest.mark.parametrize(("name", "missing"), [("onnx-ultraface", "Exp"), ("onnx-silero-vad", "LSTM")])
def test_a_table_of_ones_own(name, missing, tmp_path):
    path, inputs = real_model(name)
    nodes = {
        f"{block}:{i}": node.op_type
        for block, graph in enumerate(all_graphs(onnx.load(path).graph))
        for i, node in enumerate(graph.node)
    }
    (tmp_path / "npu.txt").write_text("\n".join(set(nodes.values()) - {missing}))
    report = shears("support", path, "--backend", tmp_path / "npu.txt", code=1)
    assert {each["op"]: each["type"] for each in report["ops"]} == nodes
    blamed = {each["type"] for each in report["ops"] if each["verdict"] != "supported" and not each.get("inherited")}
    assert blamed == {missing}
    assert all(place in nodes for partition in report["partitions"] for place in partition)
    prune(path, "--fit", tmp_path / "npu.txt", "-o", tmp_path / "head.onnx", "--tail", tmp_path / "tail.onnx")
    shears("support", tmp_path / "head.onnx", "--backend", tmp_path / "npu.txt")
    between = checked_run(tmp_path / "head.onnx", inputs, path)
    assert_same(checked_run(tmp_path / "tail.onnx", inputs | between, path), run(path, inputs))


def test_shapes_are_folded_up_to_what_only_a_run_tells(tmp_path):
    path, inputs = real_model("piper-ljspeech-medium")
    shapes = [f"--shape={key}={','.join(map(str, value.shape))}" for key, value in inputs.items() if value.ndim]
    report = shears("edit", path, *shapes, "--fold-shapes", "-o", tmp_path / "static.onnx")
    assert "cannot follow past NonZero" in report["warnings"][0]
    assert_same(checked_run(tmp_path / "static.onnx", inputs, path), run(path, inputs))
