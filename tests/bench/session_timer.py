"""Prints, for each model, its nodes and the milliseconds of a warm run in ONNX Runtime with its default settings.

Usage: python session_timer.py INPUTS.npz MODEL...
"""

import statistics
import sys
import time

import numpy as np
import onnxruntime

import onnx

ROUNDS = 7  # The models take turns, so that a slow second of the machine meets them all.
REPEATS = 15


def nodes_in(graph: onnx.GraphProto) -> int:
    nodes = [node for node in graph.node if node.op_type != "Constant"]
    return len(nodes) + sum(nodes_in(attribute.g) for node in nodes for attribute in node.attribute)


def warm_time(model: str, inputs: dict[str, object]) -> float:
    """A session's idle threads spin, so only one session lives at a time."""
    session, times = onnxruntime.InferenceSession(model), []
    for _ in range(REPEATS):
        started = time.perf_counter()
        session.run(None, inputs)
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def main(inputs: str, *models: str) -> None:
    arrays = dict(np.load(inputs))
    rounds = [[warm_time(model, arrays) for model in models] for _ in range(ROUNDS)]
    for model, times in zip(models, zip(*rounds, strict=True), strict=True):
        print(nodes_in(onnx.load(model).graph), min(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
