"""One convolution, in each of the forms in which Paddle's tools leave simulated quantisation."""

from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import static

from ..tensor import Tensor

STEPS = 127
INPUT = np.linspace(-1, 1, 48, dtype=np.float32).reshape(1, 3, 4, 4)
WHOLE = np.random.default_rng(0).integers(-STEPS, STEPS, (4, 3, 1, 1)).astype(np.float32)


def stored(array: Any) -> Any:
    array = np.asarray(array, np.float32)
    return paddle.create_parameter(
        list(array.shape), "float32", default_initializer=paddle.nn.initializer.Assign(array)
    )


def applied(kind: str, inputs: dict[str, Any], results: tuple[str, ...], **attributes: Any) -> Any:
    block = static.default_main_program().current_block()
    outputs = {slot: block.create_var(dtype="float32") for slot in results}
    block.append_op(type=kind, inputs=inputs, outputs=outputs, attrs=attributes)
    return outputs[results[0]]


def convolved(form: str, x: Any, scales: Any) -> Any:
    convolve, limit = paddle.nn.functional.conv2d, stored([1.5])
    if form == "pairs":
        kind = "fake_quantize_dequantize_moving_average_abs_max"
        x = applied(kind, {"X": x, "InScale": limit}, ("Out", "OutScale"), is_test=True)
        floats = stored(WHOLE * scales.reshape(-1, 1, 1, 1) / STEPS)
        return convolve(x, applied("fake_channel_wise_quantize_dequantize_abs_max", {"X": floats}, ("Out", "OutScale")))
    if form == "linear":
        for kind in ("quantize_linear", "dequantize_linear"):
            x = applied(kind, {"X": x, "Scale": limit, "ZeroPoint": stored([0])}, ("Y",), quant_axis=-1)
        operands = {"X": stored(WHOLE), "Scale": stored(scales), "ZeroPoint": stored([0] * len(scales))}
        return convolve(x, applied("dequantize_linear", operands, ("Y",), quant_axis=0))
    x = applied("fake_quantize_moving_average_abs_max", {"X": x, "InScale": limit}, ("Out", "OutScale"), is_test=True)
    y = convolve(x, stored(WHOLE))
    if form == "frozen":
        return applied(
            "fake_dequantize_max_abs", {"X": y, "Scale": limit}, ("Out",), max_range=STEPS * STEPS / float(scales[0])
        )
    return applied(
        "fake_channel_wise_dequantize_max_abs", {"X": y, "Scales": [stored(scales), limit]}, ("Out",), quant_bits=[8, 8]
    )


def build(form: str, folder: Path) -> tuple[dict[str, Tensor], list[Tensor]]:
    """Returns an input, and what numpy makes of it with the filter that the whole steps stand for."""
    scales = np.array([0.5] * 4 if form == "frozen" else [0.5, 1, 2, 0.25], np.float32)
    x, executor = static.data("x", INPUT.shape), static.Executor(paddle.CPUPlace())
    y = convolved(form, x, scales)
    executor.run(static.default_startup_program())
    static.save_inference_model(str(folder / "model"), [x], [y], executor, clip_extra=False)
    floats = WHOLE[:, :, 0, 0] * scales[:, None] / STEPS
    return {"x": Tensor(INPUT)}, [Tensor(np.einsum("oc,nchw->nohw", floats, INPUT))]
