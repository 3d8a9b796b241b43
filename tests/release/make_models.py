"""Made the models and arrays in files/, with the real exporters. Recorded answers depend on them, so they never change.

Run it from the top of the checkout, as `python tests/release/make_models.py FORMAT DEST`: for legacy and pir with the
Python of `scripts/install-python paddle-3.3.1`, and for onnx with that of `scripts/install-python onnx`.

Each format gets a detector with a branch and a loop, and a later export of it in which one more layer at the front has
shifted every name. Paddle's has three equal layers, and ONNX's has two branches that only their shapes tell apart, so
that recipes need every part of an anchor.
"""

import os
import sys
import types
from pathlib import Path
from typing import Any

import numpy as np

IMAGE = (1, 3, 4, 4)
WIDTH = 2

ONNX_DETECTOR = """
<ir_version: 8, opset_import: ["" : 13]>
detector (float[N,3,4,4] image, float[1,1] scale) => (float[N,16] boxes, float[N,?] scores)
<float[2,3,1,1] w = {1, -2, 3, -1, 2, 1}, float[1,2,1,1] v = {1, -1}, float[2,2,1,1] u = {1, 2, 3, 4},
 float[1,2,1,1] narrow = {2, 1}, float[2,2,1,1] wide = {0, 1, 1, 0},
 float half = {0.5}, int64 three = {3}, bool yes = {1}, int64[1] zero = {0}, int64[1] rest = {-1}>
{
    front = FRONT(image)
    $1 = Conv(front, w)
    $2 = Conv($1, narrow)
    $3 = Conv($1, wide)
    $4 = Relu($2)
    $5 = Relu($3)
    $6 = Add($4, $5)
    $7 = LeakyRelu <alpha = 0.1> ($6)
    $8 = ReduceMean <keepdims = 0> ($7)
    $9 = Less($8, half)
    $10 = If($9) <then_branch = dark () => (float[N,2,4,4] doubled) { doubled = Add($7, $7) },
                 else_branch = light () => (float[N,2,4,4] halved) { halved = Mul($7, half) }>
    $11 = Loop(three, yes, $10) <body = step (int64 i, bool go, float[N,2,4,4] state)
                                          => (bool again, float[N,2,4,4] next) {
        again = Identity(go)
        next = Tanh(state)
    }>
    $12 = Conv($11, v)
    $13 = Flatten($12)
    boxes = Div($13, scale)
    $14 = Conv($11, u)
    $15 = Shape($14)
    $16 = Gather($15, zero)
    $17 = Concat <axis = 0> ($16, rest)
    $18 = Reshape($14, $17)
    scores = Sigmoid($18)
}
"""


def make_onnx(folder: Path) -> None:
    import onnx

    first = ONNX_DETECTOR.replace("front = FRONT(image)", "").replace("front", "image").replace("$", "t")
    later = ONNX_DETECTOR.replace("FRONT", "Abs").replace("$", "u")
    for name, text in (("onnx", first), ("onnx-later", later)):
        model = onnx.shape_inference.infer_shapes(onnx.parser.parse_model(text), strict_mode=True)
        for node in model.graph.node:
            node.name = f"node_{node.output[0]}"
        onnx.checker.check_model(model, full_check=True)
        (folder / name).mkdir()
        onnx.save(model, folder / name / "model.onnx")
    for tensor in model.graph.initializer:
        tensor.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor), tensor.name))
    (folder / "onnx-external").mkdir()
    path = folder / "onnx-external" / "model.onnx"
    onnx.save(model, path, save_as_external_data=True, location="model.data", size_threshold=16)


def detector(paddle: Any, *, is_later: bool) -> tuple[list[Any], list[Any]]:
    from scripts.tools.make_models.vision import multiclass_nms
    from scripts.tools.make_models.weights import seeded

    nn, static, relu = paddle.nn, paddle.static, paddle.nn.functional.relu
    sizes = {"front": (3, 3)} if is_later else {}
    sizes |= {"stem": (3, WIDTH), "scores": (WIDTH, 2), "boxes": (WIDTH, 4)}
    sizes |= {f"layer{i}": (WIDTH, WIDTH) for i in range(3)}
    net = seeded(np.random.default_rng(1), **{name: nn.Conv2D(*io, 1, bias_attr=False) for name, io in sizes.items()})
    image, scale = static.data("image", [-1, *IMAGE[1:]]), static.data("scale", [1, 1])
    x = relu(net.stem(relu(net.front(image)) if is_later else image))
    for i in range(3):
        x = x + relu(getattr(net, f"layer{i}")(x))
    lit = static.nn.cond(paddle.mean(x) < paddle.full([], 0.5), lambda: x + x, lambda: x * 0.5)
    zero, one, three = (paddle.full([1], number, "int64") for number in (0, 1, 3))
    _, state = static.nn.while_loop(lambda i, _: i < three, lambda i, s: [i + one, paddle.tanh(s)], [zero, lit])
    scores = paddle.nn.functional.sigmoid(net.scores(state)).reshape([paddle.shape(state)[0], 2, 16])
    boxes = net.boxes(state).reshape([-1, 4, 16]).transpose([0, 2, 1]) / scale
    return [image, scale], list(multiclass_nms(boxes, scores))


def make_paddle(form: str, folder: Path) -> None:
    os.environ.update(FLAGS_enable_pir_api=str(int(form == "pir")))
    sys.path.insert(0, str(Path.cwd()))
    import paddle

    from scripts.tools.make_models.legacy_functions import restore_legacy_functions

    if form == "legacy":
        restore_legacy_functions()
        # Legacy ops record the Python stack, and with it local paths.
        paddle.base.framework.traceback = types.SimpleNamespace(extract_stack=list)
    paddle.enable_static()
    paddle.seed(1)
    static = paddle.static
    executor = static.Executor(paddle.CPUPlace())
    for name, is_later in ((form, False), (f"{form}-later", True)):
        with static.program_guard(static.Program(), static.Program()), paddle.utils.unique_name.guard():
            inputs, outputs = detector(paddle, is_later=is_later)
            static.save_inference_model(str(folder / name / "model"), inputs, outputs, executor)
    if form == "pir":
        with static.program_guard(static.Program(), static.Program()):
            x = static.data("x", [1, 2])
            y = paddle.i0(paddle.tanh(x))
            static.save_inference_model(str(folder / "pir-unconvertible" / "model"), [x], [y], executor)
        return
    with static.program_guard(static.Program(), static.Program()), paddle.utils.unique_name.guard():
        x = static.data("x", [-1, 2])
        y = static.nn.fc(paddle.nn.functional.dropout(static.nn.fc(x, 2)), 1, activation="sigmoid")
        paddle.optimizer.SGD(0.1).minimize(paddle.mean(y))
        executor.run(static.default_startup_program())
        program = static.default_main_program()
        static.save_vars(executor, str(folder / "training"), program, predicate=lambda variable: variable.persistable)
        (folder / "training" / "__model__").write_bytes(program.desc.serialize_to_string())
    image = np.random.default_rng(2).normal(size=IMAGE).astype(np.float32)
    np.savez(folder / "inputs.npz", image=image, scale=np.full((1, 1), 2, np.float32))


if __name__ == "__main__":
    if sys.argv[1] == "onnx":
        make_onnx(Path(sys.argv[2]))
    else:
        make_paddle(sys.argv[1], Path(sys.argv[2]))
