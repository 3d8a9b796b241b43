"""Simplified and frozen models pass the checker, and give the original's values in ONNX Runtime."""

import numpy as np
import pytest

import onnx
from conformance.shears import edit

from .corpus import REAL_NAMES, real_model
from .generate import generate
from .graphs import all_graphs, input_names
from .judges import CannotRunError, is_same, objection, run


def check_simplified(path, inputs, folder):
    saved = folder / "simple.onnx"
    edit(path, "--simplify", "-o", saved)
    for full in (False, True):
        assert objection(path, full) is not None or objection(saved, full) is None
    try:
        expected = run(path, inputs)
    except CannotRunError:
        return
    kept = {name: inputs[name] for name in input_names(onnx.load(saved).graph)}
    for optimise in (False, True):
        actual = run(saved, kept, optimise)
        assert list(actual) == list(expected)
        assert all(is_same(actual[name], expected[name], 1e-3) for name in expected)


@pytest.mark.parametrize("name", REAL_NAMES)
def test_a_real_model(name, tmp_path):
    check_simplified(*real_model(name), tmp_path)


@pytest.mark.parametrize("seed", range(24))
def test_a_generated_model(seed, tmp_path):
    check_simplified(*generate(seed, tmp_path), tmp_path)


@pytest.mark.parametrize(("rate", "samples"), [(16000, 512), (8000, 256)])
def test_a_frozen_rate_leaves_one_network(rate, samples, tmp_path):
    path, inputs = real_model("onnx-silero-vad")
    inputs = inputs | {"input": inputs["input"][:, :samples], "sr": np.array(rate)}
    edit(path, "--freeze", f"sr={rate}", "-o", tmp_path / "one.onnx")
    saved = onnx.load(tmp_path / "one.onnx")
    assert input_names(saved.graph) == ["input", "state"]
    convolutions = [
        sum(node.op_type == "Conv" for graph in all_graphs(model.graph) for node in graph.node)
        for model in (saved, onnx.load(path))
    ]
    assert 2 * convolutions[0] == convolutions[1]
    actual, expected = run(tmp_path / "one.onnx", {x: inputs[x] for x in ("input", "state")}, True), run(path, inputs)
    assert all(is_same(actual[name], expected[name]) for name in expected)
