"""PIR ops and forms that conversion must handle, beyond those that Shears can run."""

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import _C_ops
from paddle.static.nn import cond, while_loop
from paddle.vision import ops

from .draw import Draw, Value
from .heads import _boxes


def functions(d: Draw) -> list[Value]:
    x, y = (d.floats(shape, 0.1, 0.9) for shape in [d.shape()] * 2)
    unary = ("expm1", "erfinv", "lgamma", "digamma", "stanh")
    binary = ("atan2", "fmax", "fmin", "heaviside", "dist", "equal_all", "isclose", "allclose", "kron")
    return [
        *(getattr(paddle, name)(x) for name in unary),
        *(getattr(paddle, name)(x, y) for name in binary),
        paddle.trunc(x * 9),
        paddle.logit(x, 0.2),
        paddle.lerp(x, y, 0.3),
        paddle.cumprod(x, d.axis(x)),
        paddle.logsumexp(x, d.pick(d.axis(x), None), d.flag()),
        paddle.is_empty(x),
        _C_ops.mean_all(x),
        _C_ops.round(x * 99, d.pick(1, -1)),
        paddle.floor_divide(d.floats([9], -40, 40), d.floats([9], 1, 3) * d.pick(1, -1)),
        paddle.floor_divide(d.integers([9]), d.integers([9], -4, -1)),
    ]


def algebra(d: Draw) -> list[Value]:
    x, y, vector = d.floats([3, 3]), d.floats([3, 3]), d.floats([3])
    return [
        paddle.dot(vector, vector),
        paddle.mv(x, vector),
        paddle.cross(x, y, d.pick(0, 1)),
        paddle.trace(x, d.pick(0, 1)),
        paddle.diagonal(x),
        paddle.diag_embed(x),
        paddle.linalg.norm(x, "fro", [0, 1], d.flag()),
        F.bilinear(x, y, d.floats([2, 3, 3]), d.floats([1, 2])),
    ]


def volumes(d: Draw) -> list[Value]:
    return list(F.max_pool3d(d.floats([1, 2, 5, 6, 4]), 2, return_mask=True))


def images(d: Draw) -> list[Value]:
    x, counts = d.floats([2, 4, 10, 10]), d.given(np.array([2, 1], np.int32))
    pooled, places = F.max_pool2d(x, 2, return_mask=True)
    return [
        F.max_unpool2d(pooled, places, 2),
        F.maxout(x, 2),
        F.pixel_unshuffle(x, 2),
        F.channel_shuffle(x, 2),
        F.temporal_shift(x, 2),
        F.fold(F.unfold(x, 3), [10, 10], 3),
        F.affine_grid(d.floats([2, 2, 3]), [2, 1, 4, 5], d.flag()),
        F.affine_grid(d.floats([2, 2, 3]), d.given(np.array([2, 1, 3, 3], np.int32))),
        F.interpolate(x, scale_factor=d.pick(0.7, 0.9, 1.1, 2.3), mode="bilinear"),
        F.rrelu(x, training=False),
        ops.roi_pool(x, _boxes(d, 3, extent=10), counts, 2),
        ops.psroi_pool(paddle.concat([x, -x], 1), _boxes(d, 3, extent=10), counts, 2),
        _C_ops.affine_channel(x, d.floats([4]), d.floats([4]), "NCHW"),
        _C_ops.shuffle_channel(x, 2),
    ]


def channels_last(d: Draw) -> list[Value]:
    """Each reads the result of oneDNN, which must not take it for an image in another order."""
    line, volume = F.relu(d.floats([2, 6, 4])), F.relu(d.floats([2, 3, 5, 6, 4]))
    image, mean, scale = F.max_pool2d(d.floats([2, 4, 6, 8]), 1), d.floats([4]), d.floats([4], 1, 2)
    return [
        F.conv1d(line, d.floats([3, 4, 2]), d.floats([3]), data_format="NLC"),
        F.conv3d(volume, d.floats([3, 4, 1, 2, 2]), padding=d.size(0, 1), data_format="NDHWC"),
        F.conv3d_transpose(volume, d.floats([4, 3, 1, 2, 2]), data_format="NDHWC"),
        F.max_pool3d(volume, 2, data_format="NDHWC"),
        F.interpolate(volume, size=[2, 7, 4], mode="trilinear", data_format="NDHWC"),
        F.interpolate(volume, scale_factor=2, mode="nearest", data_format="NDHWC"),
        F.interpolate(line, size=[d.size(1, 9)], mode="linear", data_format="NWC"),
        F.batch_norm(line, mean, scale, scale, mean, data_format="NLC"),
        F.batch_norm(volume, mean, scale, scale, mean, data_format="NDHWC"),
        F.group_norm(line, 2, 1e-3, scale, mean, "NLC"),
        F.group_norm(volume, 2, 1e-3, scale, mean, "NDHWC"),
        F.group_norm(volume, 3, 1e-3, data_format="NCDHW"),
        F.prelu(line, mean, "NLC"),
        F.local_response_norm(image, 3, data_format="NHWC"),
        F.pixel_unshuffle(image, 2, "NHWC"),
        F.channel_shuffle(image, 2, "NHWC"),
        F.temporal_shift(image, 2, data_format="NHWC"),
        F.maxout(image, 2, -1),
    ]


def element_types(d: Draw) -> list[Value]:
    """Paddle 2 lacks the kernels, or its predictor swaps the ops for ones that do."""
    small = d.pick("uint8", "int8", "int16")
    x, y = (d.integers([2, 3], 0, 120, small) for _ in range(2))
    wide = d.pick("int32", "int64")
    i, j, halves = d.integers([2, 3], dtype=wide), d.integers([3, 3], dtype=wide), d.among([4], (-1, 0.5, 2), "float16")
    return [
        x + y,
        paddle.static.setitem(x + y, (slice(None), -1), 1),
        paddle.flatten(d.truths([2, 2, 2]), 1),
        paddle.stack([halves, halves]),
        *(function(i) for function in (paddle.floor, paddle.ceil, paddle.round)),
        paddle.abs(i - j[0]),
        paddle.clip(i * j[0], -3, 3),
        paddle.matmul(i, j, transpose_y=d.flag()),
        paddle.matmul(j[0], j[1]),
        paddle.matmul(i, paddle.ones([3, 2], wide)),
        paddle.any(d.among([3], (0, 1.5))),
        paddle.all(d.among([], (0, 1.5))),
    ]


def odd_shapes(d: Draw) -> list[Value]:
    x, nothing = d.floats([3, 5]), d.floats([0, 5])
    rows = paddle.gather(x, paddle.nonzero(x[:, 0] > -9).flatten())  # Paddle cannot know how many there are.
    return [
        *(function(nothing, 0) for function in (paddle.sum, paddle.prod, paddle.any)),
        paddle.concat([nothing + x[0], x]),
        paddle.equal_all(nothing, nothing * 2),
        paddle.add_n([x.sum(), x.mean()]),
        paddle.expand(x, [2, -1, -1]),
        paddle.expand(rows, d.computed([2, -1, 5])),
        *paddle.split(rows, [1, -1, 1]),
        F.pad(rows, [d.size(0, 2) for _ in range(4)], value=d.pick(0.0, 1.5)),
        F.pad(x[0], [1, 2]),
        d.floats([2, 1, 2, 1, 2, 1, 3]).transpose([6, 5, 4, 3, 2, 1, 0]) * 2,
    ]


def corners(d: Draw) -> list[Value]:
    x, y = (d.among([3, 6], (-np.inf, -2.5, -1, 0, 0.5, 1, 3, np.inf)) for _ in range(2))
    tiny, line = d.among([2], (0, 1e-9, 1e-20), d.pick("float32", "float64")), d.floats([1, 2, d.size(2, 7)])
    places, rows = d.given(np.array([[-1], [0], [-6]])), d.given(np.array([-1, 0]))
    return [
        paddle.floor_divide(x, y),
        paddle.argsort(x, d.pick(0, -1), d.flag(), stable=True),
        paddle.equal_all(tiny, tiny * 2),
        paddle.equal_all(tiny, tiny[:1]),
        F.interpolate(line, size=[1], mode="linear", align_mode=d.pick(0, 1), data_format="NCW"),
        paddle.put_along_axis(d.floats([3, 6]), places, d.floats([3, 1]), -1, d.pick("assign", "add")),
        paddle.index_add(d.floats([3, 6]), rows, -1, d.floats([3, 2])),
        paddle.index_put(d.floats([3, 6]), (rows,), d.floats([2, 6])),
    ]


def constant_control(d: Draw) -> list[Value]:
    """The predictor folds whatever reads only constants."""
    x, weight, turns = d.floats([3]), d.parameter([3]), paddle.full([1], d.size(0, 2), "int64")
    chosen = cond(turns > 1, lambda: weight * 2, lambda: paddle.full([3], 4.0))
    first = [paddle.full([1], 0, "int64"), weight * 1]
    return [chosen + x, while_loop(lambda i, _: i < turns, lambda i, h: [i + 1, h + weight], first)[1] + x]


def indexing(d: Draw) -> list[Value]:
    x, rows = d.floats([4, 5]), d.given(np.array([2, 0]))
    return [
        paddle.index_add(x, rows, 0, d.floats([2, 5])),
        paddle.crop(x, d.computed([2, 3]), d.computed([1, 1])),
        *paddle.kthvalue(x, 2),
        *paddle.unique(d.integers([9], 0, 4), True, True, True),
        paddle.searchsorted(paddle.sort(x), d.floats([4, 2])),
        paddle.bincount(d.integers([9], 0, 4), minlength=7),
        F.sequence_mask(d.integers([3], 0, 4), d.pick(None, 6)),
        F.gather_tree(d.integers([3, 2, 2]), d.integers([3, 2, 2], 0, 1)),
        x[d.integers([], 1, 3) :: -1, d.pick(-1, 3) : d.pick(-9, -6, 0) : -2],
    ]


def losses(d: Draw) -> list[Value]:
    x, label = d.floats([4, 1], 0.1, 0.9), d.floats([4, 1], 0, 1)
    return [
        F.log_loss(x, label),
        F.binary_cross_entropy(x, label),
        F.binary_cross_entropy_with_logits(x, label),
        F.smooth_l1_loss(x, label, delta=0.3),
        _C_ops.sigmoid_cross_entropy_with_logits(x, label, None, False, -100),
        paddle.metric.accuracy(d.floats([6, 3]), d.integers([6, 1], 0, 2)),
    ]


def quantisation(d: Draw) -> list[Value]:
    """Without `dequantize_linear`, for which Paddle 3.3.1 runs the kernel that quantises."""
    x, scale, zero = d.floats([3, 4]), d.floats([1], 1, 2), paddle.zeros([1])
    linear = (x, scale, zero, scale * 2, scale * 3, -1, 8, -128, 127, 0, True, False)
    return [
        _C_ops.quantize_linear(*linear)[0],
        _C_ops.fake_quantize_dequantize_moving_average_abs_max(x, scale, scale * 2, scale * 3, 0.9, 8, True, 1)[0],
        *_C_ops.fake_quantize_dequantize_abs_max(x, d.pick(4, 8), d.pick(0, 1)),
        *_C_ops.fake_channel_wise_quantize_dequantize_abs_max(x, 8, 1, d.pick(0, 1)),
    ]


def random_shapes(d: Draw) -> list[Value]:
    """The draws differ between the versions, but not their shapes, nor what holds for every draw."""
    shape, chances = d.computed(d.shape()), d.floats([2, 5], 0.1, 0.9)
    uniform = paddle.uniform(shape, min=2.1, max=2.9)
    return [
        paddle.floor(uniform),
        paddle.randint(4, 5, shape),
        paddle.sort(paddle.randperm(d.size())),
        paddle.bernoulli(paddle.ones_like(chances)),
        *map(paddle.shape, (paddle.randn(shape), paddle.empty(shape), paddle.multinomial(chances, 3))),
        *map(paddle.shape, (paddle.poisson(chances), F.gumbel_softmax(chances))),
    ]


def scalars(d: Draw) -> list[Value]:
    """0-d tensors of each origin: a constant, a size, an input and a reduction."""
    x = d.floats([3, 4])
    size = paddle.shape(paddle.nonzero(x > -9))[0]
    numbers = (paddle.full([], 2.5), size.astype("float32"), d.floats([]), x.sum(), x[1, 2], x[1][-1])
    turn = len(d.feeds) // 2  # Paddle is slow to load all origins in every draw.
    chosen = numbers[turn % 3 :: 3]
    return [size, paddle.stack(numbers), *(result for number in chosen for result in _of_scalar(number, x, size))]


def _of_scalar(number: Value, x: Value, size: Value) -> list[Value]:
    return [
        number,
        number * x,
        paddle.where(number > 1, number, -number),
        F.softmax(number),
        paddle.shape(number),
        paddle.numel(number),
        paddle.mean(number),
        paddle.cumsum(number),
        paddle.argmax(number),
        paddle.stack([number, number]),
        paddle.unsqueeze(number, [0, 1]),
        paddle.flatten(number),
        paddle.expand(number, [2, 3]),
        paddle.tile(number, [2]),
        paddle.full_like(number, 3),
        paddle.reshape(x[:1, :1], []),
        paddle.squeeze(x[:1, :1]),
        paddle.gather(x, size - 11),
        paddle.clip(x, -paddle.abs(number), paddle.abs(number)),
        paddle.full([2], number),
        F.one_hot(size, 20),
    ]


def computed_operands(d: Draw) -> list[Value]:
    x = d.floats([2, 6, 4])
    sizes = paddle.shape(paddle.nonzero(x > -9))  # 48 and 3, which Paddle cannot know beforehand.
    three = sizes[1]
    one = three - 2 if d.flag() else d.integers(d.pick([], [1]), 1, 1, d.pick("int32", "int64"))
    return [
        paddle.reshape(x, [sizes[0] // 6, three * 2]),
        paddle.reshape(paddle.arange(144), sizes),
        paddle.zeros(sizes[::-1]),
        paddle.arange(three),
        paddle.concat([x, x], one),
        *paddle.split(x, [one, 5], 1),
        *paddle.split(x, 2, one),
        paddle.sum(x, one),
        paddle.max(x, one),
        paddle.cumsum(x, one),
        paddle.argmax(x, one),
        paddle.unsqueeze(x, one),
        paddle.squeeze(x[:, :1], one),
        *paddle.topk(x, three),
        paddle.roll(x, one.reshape([1]), 1),
        paddle.eye(three),
        paddle.scale(x, three.astype("float32"), d.pick(0.0, 1.5), d.flag()),
        paddle.clip(d.integers([9], dtype="int32"), three.astype("int32")),
        paddle.clip(d.integers([9]), max=three),
        x[:, one:three],
        x[:, three - 4],
        paddle.static.setitem(x * 2, (slice(None), slice(one, three)), 7.0),
        F.interpolate(x.unsqueeze(0), size=[three, three * 2], mode="nearest"),
    ]


def wide_numbers(d: Draw) -> list[Value]:
    """Values that a float attribute would round. Only integers are compared exactly."""
    big, x = 2**40 + d.size(), d.integers([3])
    doubles = d.floats([3]).astype("float64")
    return [
        paddle.full([2], big, "int64"),
        paddle.full_like(x, big),
        paddle.full_like(doubles, float("-inf")),
        paddle.assign(np.array([big, -big])),
        ((paddle.full([2], 1 + 2**-40, "float64") - 1) * 2**40).astype("int64"),
        paddle.static.setitem(x * 1, 1, big),
        paddle.clip(x + paddle.full([1], big, "int64"), 0, 2**24 + 1),
        paddle.sum(x.astype("int32"), dtype="int32"),
    ]


def loops(d: Draw) -> list[Value]:
    turns, first = d.integers([], 0, 4), paddle.full([], 0, "int64")
    array = paddle.tensor.create_array("float32")
    paddle.tensor.array_write(d.floats([2]), first, array)

    def turn(i: Value, a: Value, b: Value, kept: Value) -> list[Value]:
        """Swaps two pieces of state, and hands an array on."""
        paddle.tensor.array_write(a + b, i + 1, kept)
        return [i + 1, b, a, kept]

    count, a, b, array = while_loop(lambda i, *_: i < turns, turn, [first, d.floats([2]) * 2, d.floats([2]) * 2, array])
    joined = paddle.tensor.manipulation.tensor_array_to_tensor(array, 0)[0]
    return [count, a, b, joined, array[-1], array[0], cond(count > 1, lambda: a.sum(), lambda: paddle.full([], 4.0))]


def fresh_arrays(d: Draw) -> list[Value]:
    """An array that a block makes is empty each time that the block runs, though it grew longer the time before."""

    def length(count: Value) -> Value:
        array, zero = paddle.tensor.create_array("int64"), paddle.full([1], 0, "int64")

        def write(j: Value) -> list[Value]:
            paddle.tensor.array_write(j, j, array)
            return [j + 1]

        (end,) = while_loop(lambda j: j < count, write, [zero])
        return paddle.tensor.array_length(array) + end

    def turn(i: Value, total: Value) -> list[Value]:
        return [i - 1, total + length(i) + cond(i > 0, lambda: length(i), lambda: i * 2)]

    return list(while_loop(lambda i, _: i > 0, turn, [d.integers([1], 2, 4) * 1, paddle.full([1], 0, "int64")]))


def old_ops(d: Draw) -> list[Value]:
    """These reach PIR mostly by translation from legacy."""
    x = d.floats([2, 6, 3, 3])
    lengths, labels = d.given(np.array([5, 4])), d.integers([2, 2], 1, 2, "int32")
    return [
        _C_ops.norm(x, d.pick(1, -1), 1e-3, True)[0],
        _C_ops.full_batch_size_like(x, [-1, 3], paddle.int64, 7, 0, 0, paddle.CPUPlace()),
        _C_ops.cvm(d.floats([3, 5], 0, 1), d.floats([3, 2]), d.flag()),
        *_C_ops.ctc_align(d.integers([2, 5], 0, 2), d.given(np.array([[5], [3]])), 0, True, 0),
        _C_ops.gru_unit(d.floats([2, 9]), d.floats([2, 3]), d.floats([3, 9]), d.floats([1, 9]), 2, 1, d.flag()),
        _C_ops.crf_decoding(d.floats([2, 5, 3]), d.floats([5, 3]), None, lengths),
        F.ctc_loss(d.floats([5, 2, 3]), labels, lengths, d.given(np.array([2, 1])), reduction="none"),
    ]


def side_effects(d: Draw) -> list[Value]:
    x = d.floats([3], 1, 2)
    return [paddle.static.Print(x, message="x"), paddle.static.nn.static_pylayer(paddle.exp, [x])]
