"""Short networks with weights, of the ops that the passes of Paddle's predictor fuse. Only conversion uses them."""

from collections.abc import Callable

import paddle
import paddle.nn.functional as F

from .draw import Draw, Value

SIZE = 4  # Every tensor has the shape [2, SIZE, SIZE, SIZE], so that any two steps fit together.
ACTIVATIONS = ("relu", "relu6", "sigmoid", "tanh", "gelu", "swish", "hardswish", "hardsigmoid", "mish", "softplus")


class _Network:
    """Steps read earlier values and weights again, since a pass may overlook that something else needs them."""

    def __init__(self, d: Draw) -> None:
        self.d, self.layout = d, d.pick("NCHW", "NCHW", "NHWC")
        self.values = [d.floats([2, SIZE, SIZE, SIZE], -1, 1)]
        self.weights: dict[tuple[float, ...], Value] = {}

    def weight(self, *shape: int, least: float = -1) -> Value:
        if (least, *shape) not in self.weights or self.d.random.random() < 0.6:
            self.weights[least, *shape] = self.d.parameter(shape, least)
        return self.weights[least, *shape]

    def earlier(self) -> Value:
        return self.d.random.choice(self.values)

    def convolution(self, x: Value) -> Value:
        function, groups, width = self.d.pick(F.conv2d, F.conv2d, F.conv2d_transpose), self.d.pick(1, 1, 2, SIZE), 3
        kernel, bias = self.weight(SIZE, SIZE // groups, width, width), self.weight(SIZE) if self.d.flag() else None
        return function(x, kernel, bias, padding=1, groups=groups, data_format=self.layout)

    def norm(self, x: Value) -> Value:
        statistics = (self.weight(SIZE), self.weight(SIZE, least=0.5), self.weight(SIZE), self.weight(SIZE))
        return F.batch_norm(x, *statistics, data_format=self.layout)

    def product(self, x: Value) -> Value:
        y = self.weight(SIZE, SIZE) if self.d.flag() else self.earlier()
        return paddle.matmul(x, y, self.d.pick(False, False, True), self.d.pick(False, False, True))

    def dense(self, x: Value) -> Value:
        rows = x.reshape([-1, SIZE]) if self.d.flag() else x
        return self.activation(F.linear(rows, self.weight(SIZE, SIZE), self.weight(SIZE))).reshape(x.shape)

    def arithmetic(self, x: Value) -> Value:
        shape = self.d.pick((), (), (), (1,), (SIZE,), (SIZE, 1, 1), (1, SIZE, 1, 1), (2, SIZE, SIZE, SIZE))
        operands = [x, self.weight(*shape) if shape else self.earlier()][:: self.d.pick(1, 1, -1)]
        return self.d.pick(paddle.add, paddle.add, paddle.subtract, paddle.multiply)(*operands)

    def activation(self, x: Value) -> Value:
        name = self.d.pick(*ACTIVATIONS, "relu", "relu", "abs", "clip", "leaky_relu")
        if name == "clip":
            return paddle.clip(x, self.d.pick(None, -0.5), 0.75)
        return paddle.abs(x) if name == "abs" else getattr(F, name)(x)

    def scale(self, x: Value) -> Value:
        if self.d.random.random() < 0.2:
            return F.dropout(x, 0.25, training=False, mode=self.d.pick("upscale_in_train", "downscale_in_infer"))
        return paddle.scale(x, self.d.pick(0.5, -2.0, 1.0), self.d.pick(0.0, 0.0, 0.5), self.d.flag())

    def move(self, x: Value) -> Value:
        order = self.d.pick([0, 2, 1, 3], [0, 1, 3, 2], [0, 2, 3, 1], [0, 3, 1, 2])
        match self.d.pick("transpose", "heads", "merged", "shuffle", "axis", "halves"):
            case "heads":
                return x.flatten(2).reshape([0, 0, SIZE, SIZE]).transpose(order)
            case "merged":
                return x.transpose(order).reshape([0, 0, SIZE * SIZE]).reshape(x.shape)
            case "shuffle":
                return x.reshape([2, 2, 2, SIZE, SIZE]).transpose([0, 2, 1, 3, 4]).reshape(x.shape)
            case "axis":
                return x.unsqueeze(2).squeeze(2).transpose(order).unsqueeze(1).sum(1)
            case "halves":
                axis = self.d.pick(1, 3)
                return paddle.concat([paddle.split(y, 2, axis)[1] for y in (x, self.earlier())], axis)
        return x.transpose(order)

    def other(self, x: Value) -> Value:
        match self.d.pick("pool", "resize", "prelu", "softmax", "layer_norm", "mean", "cast"):
            case "pool":
                return self.d.pick(F.max_pool2d, F.avg_pool2d)(x, 3, 1, 1, data_format=self.layout)
            case "resize":
                larger = F.interpolate(x, scale_factor=2, mode="nearest", data_format=self.layout)
                return F.avg_pool2d(larger, 2, data_format=self.layout)
            case "prelu":
                return F.prelu(x, self.weight(self.d.pick(1, SIZE)), self.layout)
            case "softmax":
                return F.softmax(x, self.d.pick(1, -1))
            case "layer_norm":
                return F.layer_norm(x, [SIZE], self.weight(SIZE), self.weight(SIZE), 1e-3)
            case "mean":
                return x - x.mean(self.d.pick(1, -1, [2, 3]), keepdim=True) / 2
        return self.activation(x.astype("float64") + self.earlier().astype("float64")).astype("float32")

    def grow(self, steps: list[Callable[[Value], Value]]) -> list[Value]:
        for step in steps:
            self.d.notes.append(step.__name__)
            self.values.append(step(self.values[-1] if self.d.random.random() < 0.85 else self.earlier()))
        last = self.values.pop()
        return [last + self.earlier()] if self.d.flag() else [last, self.earlier()]


def convolutions(d: Draw) -> list[Value]:
    net = _Network(d)
    following = [net.convolution, net.norm, net.norm, net.arithmetic, net.arithmetic, net.activation, net.activation]
    return net.grow([net.convolution, *d.random.choices([*following, net.scale, net.move, net.other], k=d.size(2, 6))])


def products(d: Draw) -> list[Value]:
    net = _Network(d)
    steps = [net.product, net.product, net.dense, net.arithmetic, net.activation, net.scale, net.scale, net.move]
    return net.grow(d.random.choices(steps, k=d.size(2, 7)))


def mixtures(d: Draw) -> list[Value]:
    net = _Network(d)
    layers = [net.convolution, net.norm, net.product, net.dense, net.other, net.other]
    return net.grow(d.random.choices([*layers, net.arithmetic, net.activation, net.scale, net.move], k=d.size(3, 8)))


def twins(d: Draw) -> list[Value]:
    """Layers that have the same operand and the same weight, and differ in all else."""
    x = d.floats([2, SIZE, SIZE, SIZE], -1, 1) * 2
    if d.flag():
        kernel = d.parameter((SIZE, SIZE, 3, 3), -1)
        return [F.conv2d(x, kernel, stride=stride, padding=d.pick(0, 1)) for stride in (1, 2, 3)]
    weight = d.parameter((SIZE, SIZE), -1)
    first, second, third = (F.linear(x, weight, d.parameter((SIZE,), -1)) for _ in range(3))
    return [first, F.relu(second), F.tanh(third)]
