"""What onnx.checker and ONNX Runtime make of a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

import onnx

Values = dict[str, Any]

onnxruntime.disable_telemetry_events()
onnxruntime.set_default_logger_severity(4)


class CannotRunError(Exception):
    pass


def run_each(
    model: Path | onnx.ModelProto, cases: Sequence[Values], optimise: bool = False
) -> list[Values | CannotRunError]:
    """Every output, for each case. Inputs that the model does not take are left out."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    source = str(model) if isinstance(model, Path) else model.SerializeToString()
    session, found = None, list[Values | CannotRunError]()
    for inputs in cases:
        try:
            session = session or onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
            results = session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})
            found.append({each.name: result for each, result in zip(session.get_outputs(), results, strict=True)})
        except Exception as error:  # Its errors have no common base.
            found.append(CannotRunError(repr(error)))
    return found


def run(model: Path | onnx.ModelProto, inputs: Values, optimise: bool = False) -> Values:
    (outputs,) = run_each(model, [inputs], optimise)
    if isinstance(outputs, CannotRunError):
        raise outputs
    return outputs


def objection(path: Path, full: bool) -> str | None:
    """What the checker holds against a model. The full check also infers its shapes, strictly."""
    try:
        onnx.checker.check_model(str(path), full_check=full)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        return str(error)
    return None


def is_same(actual: Any, expected: Any, tolerance: float = 1e-4) -> bool:
    """The tolerance is relative to the largest magnitude: a weight that is fed is multiplied by another kernel."""
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(is_same, actual, expected))
    if not isinstance(expected, np.ndarray):
        return bool(actual == expected)
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return False
    if expected.dtype.kind != "f":
        return np.array_equal(actual, expected)
    scale = float(np.abs(expected[np.isfinite(expected)]).max(initial=1e-3))
    return np.allclose(actual, expected, rtol=0, atol=tolerance * scale, equal_nan=True)


def misfit(declared: dict[str, Any], actual: Any) -> bool:
    """Whether a type in a report of shears-cli says anything false of a value."""
    if not isinstance(actual, np.ndarray):
        return False
    dtype = "string" if actual.dtype.kind in "OUS" else actual.dtype.name
    shape = actual.shape if declared["shape"] is None else declared["shape"]
    fits = len(shape) == actual.ndim and all(size in (-1, real) for size, real in zip(shape, actual.shape, strict=True))
    return not fits or declared["dtype"] not in (None, dtype)
