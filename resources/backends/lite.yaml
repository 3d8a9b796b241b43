# What Paddle Lite fails on or gets wrong. README.md gives the format.
#
# Only x86 is ever run. A rule is for every target where the fault lies in an op itself, or in a kernel that all share.

# Weights

- for: lite@2.12
  weights: dtype(it) == 'bool'
  fails: A bool weight cannot be loaded.
  mend: store as floats

- for: lite
  weights: shape(it) == 0
  fails: A weight without elements cannot be loaded.
  mend: make

# 0-d tensors. An input or a weight can be one, and in 2.14rc0 the result of a reduction. Other ops give the shape [1].

- for: lite@2.12
  ops: fill_constant
  when: count(shape) == 0 and not operand(shape)
  fails: A 0-d constant aborts when the model runs.
  widen: Out

- for: lite@2.12
  ops: &comparisons equal not_equal less_than less_equal greater_than greater_equal
  when: >-
    rank(x) == 0 and rank(y) > 0 and roots(x) in ['feed', 'weight', 'fill_constant', 'assign_value']
    or rank(y) == 0 and rank(x) > 0 and roots(y) in ['feed', 'weight', 'fill_constant', 'assign_value']
  fails: It aborts on a 0-d operand.
  widen: x y

- for: lite@2.14rc0
  ops: *comparisons
  when: >-
    rank(x) == 0 and rank(y) > 0 and not roots(x) in ['fill_constant', 'slice', 'squeeze2']
    or rank(y) == 0 and rank(x) > 0 and not roots(y) in ['fill_constant', 'slice', 'squeeze2']
  fails: It aborts on a 0-d operand.
  widen: x y

# Both are 0-d in Paddle, but only one is in Lite, as in `x.sum() > 0`.
- for: lite@2.14rc0
  ops: *comparisons
  when: >-
    rank(x) == 0 and rank(y) == 0
    and [roots(x), roots(y)] in ['feed', 'reduce_max', 'reduce_mean', 'reduce_min', 'reduce_prod', 'reduce_sum']
    and (not roots(x) in ['fill_constant', 'slice']) != (not roots(y) in ['fill_constant', 'slice'])
  fails: It aborts on a 0-d operand.
  widen: x y

- for: lite@2.12
  ops: slice strided_slice
  when: >-
    rank(StartsTensorList) == 0 and roots(StartsTensorList) in ['feed', 'weight']
    or rank(EndsTensorList) == 0 and roots(EndsTensorList) in ['feed', 'weight']
  fails: It aborts on a 0-d operand.
  widen: StartsTensorList EndsTensorList

- for: lite@2.14rc0
  ops: slice strided_slice
  when: >-
    rank(StartsTensorList) == 0 and not roots(StartsTensorList) in ['fill_constant', 'slice', 'squeeze2']
    or rank(EndsTensorList) == 0 and not roots(EndsTensorList) in ['fill_constant', 'slice', 'squeeze2']
  fails: It aborts on a 0-d operand.
  widen: StartsTensorList EndsTensorList

- for: lite@2.12
  ops: stack
  when: >-
    rank(x) == 0 and not roots(x) in ['feed', 'weight']
    and not readers(result) in ['reshape2', 'fill_constant', 'expand_v2', 'tile']
  wrong: With a 0-d operand the result has an axis too many.
  widen: x

- for: lite@2.14rc0
  ops: stack
  when: >-
    rank(x) == 0 and roots(x) in ['fill_constant', 'slice', 'squeeze2']
    and not readers(result) in ['reshape2', 'fill_constant', 'expand_v2', 'tile']
  wrong: With a 0-d operand the result has an axis too many.
  widen: x

- for: lite@2.12
  ops: unsqueeze2
  when: rank(x) == 0 and not roots(x) in ['feed', 'weight'] and readers(result) in ['concat', 'stack', 'shape']
  wrong: With a 0-d operand the result has an axis too many.
  widen: x

- for: lite@2.12
  ops: gather
  when: rank(index) == 0
  wrong: With a 0-d operand the result has an axis too many.

- for: lite@2.14rc0
  ops: gather
  when: rank(index) == 0 and roots(index) in ['fill_constant', 'slice', 'squeeze2']
  wrong: With a 0-d operand the result has an axis too many.

# Attributes

- for: lite
  ops: reduce_all reduce_any reduce_max reduce_mean reduce_min reduce_prod reduce_sum
  when: stored(dim) == 'int64'
  fails: It is refused because of the type that the file gives an attribute.
  set: dim
  as: int32 list
  to: dim

- for: lite:x86@2.12
  ops: reduce_max reduce_mean reduce_min reduce_prod reduce_sum
  when: count(dim) == 0 and not reduce_all
  fails: It aborts if it is to reduce all axes and lists none.
  set: reduce_all
  as: bool
  to: 1

# Layouts

- for: lite
  ops: >-
    pool2d conv2d depthwise_conv2d conv2d_transpose pixel_shuffle
    nearest_interp nearest_interp_v2 bilinear_interp bilinear_interp_v2
  when: data_format == 'NHWC'
  wrong: It takes NHWC for NCHW, so the result is wrong.

- for: lite
  ops: pad3d
  when: data_format == 'NDHWC'
  wrong: It takes NHWC for NCHW, so the result is wrong.

- for: lite
  ops: prelu
  when: data_format == 'NHWC' and mode == 'channel'
  wrong: It takes NHWC for NCHW, so the result is wrong.

- for: lite
  ops: batch_norm group_norm
  when: data_format == 'NHWC'
  fails: It is refused with data_format NHWC.

# Element types

- for: lite:x86
  ops: abs clip square
  when: dtype(x) in ['int32', 'int64']
  wrong: It takes integers for floats, so the values are wrong.

- for: lite
  ops: flip index_select roll tril_triu top_k_v2
  when: dtype(x) in ['int32', 'int64']
  wrong: It takes integers for floats, so the values are wrong.

- for: lite:x86@2.12
  ops: transpose2
  when: dtype(x) == 'int32'
  wrong: It takes integers for floats, so the values are wrong.

- for: lite:x86
  ops: arg_max
  when: dtype(x) == 'int32' and negative(x)
  wrong: It takes integers for floats, so the values are wrong.

- for: lite
  ops: linspace
  when: dtype(result) == 'int64'
  wrong: It takes integers for floats, so the values are wrong.

- for: lite:x86
  ops: elementwise_mod
  when: dtype(x) == 'float32'
  wrong: It takes floats for integers, so the values are wrong.

- for: lite
  ops: assign_value
  when: dtype(result) == 'bool'
  wrong: It gives integers instead of bools, so the values are wrong.

- for: lite
  ops: cast
  when: >-
    dtype(result) in ['float64', 'uint8'] and dtype(x) != dtype(result) and dtype(x) != 'float32'
    or dtype(result) == 'float64' or dtype(x) == 'int64' and dtype(result) == 'bool'
  fails: A cast between these types aborts when the model runs.

- for: lite:x86
  ops: reduce_sum
  when: dtype(x) == 'bool'
  fails: It is refused for this element type.

# Arithmetic

- for: lite
  ops: gelu
  when: approximate
  differs: It ignores 'approximate', so the values differ by up to 5e-4.

- for: lite:x86
  ops: leaky_relu
  when: negative_slope > 1 and not (writer(x) in ['conv2d', 'depthwise_conv2d'] and count(readers(x)) == 1)
  wrong: A slope above 1 gives wrong values.

- for: lite:x86
  ops: elementwise_floordiv
  when: negative(x) or negative(y)
  wrong: It rounds a negative quotient the other way.

- for: lite
  ops: p_norm
  when: abs(porder) == inf
  wrong: An infinite order gives wrong values.

- for: lite
  ops: logical_and logical_or logical_xor
  when: >-
    product(known(shape(x))) != product(known(shape(y))) or count(known(shape(x))) - rank(x) != count(known(shape(y)))
    - rank(y)
  wrong: It does not broadcast, so the values are wrong.

- for: lite
  ops: less_than less_equal greater_than greater_equal
  when: rank(x) > rank(y) and not unknown(shape(x)) and product(shape(x)) < product(known(shape(y)))
  wrong: A first operand that is smaller than the second gives wrong values.

- for: lite
  ops: *comparisons
  when: rank(x) < rank(y) and known(shape(y)) != 1 and (rank(y) > 2 or known(shape(x)) != 1)
  wrong: A first operand that is smaller than the second gives wrong values.

- for: lite:x86@2.14rc0
  ops: softmax
  when: axis % rank(x) != rank(x) - 1
  wrong: Along any axis but the last it gives wrong values.

- for: lite:x86@2.14rc0
  ops: softmax
  when: rank(x) == 1
  wrong: A vector gives wrong values.

- for: lite:x86@2.14rc0
  ops: log_softmax
  when: axis % rank(x) != 0
  wrong: Along any axis but the first it gives wrong values.

- for: lite
  ops: arg_max
  when: flatten and rank(x) > 1
  wrong: Without an axis it looks along the first axis only, so the result is wrong.

- for: lite
  ops: top_k_v2
  when: not largest
  wrong: It ignores 'largest', so the values are wrong.

# Moving data

- for: lite
  ops: strided_slice
  when: (known(strides) < 0) & (ends == -1)
  fails: A backward slice that runs to the first element aborts.

- for: lite
  ops: strided_slice
  when: known(strides) < 0
  wrong: A slice with a negative step gives wrong values.

- for: lite
  ops: strided_slice
  when: not operand(starts) and known(starts + shape(x)[axes]) < 0
  wrong: A start before the first element gives wrong values.
  set: starts
  as: int32 list
  to: max(starts, -shape(x)[axes])

- for: lite@2.12
  ops: slice
  when: operand(StartsTensor) != operand(EndsTensor)
  fails: It aborts if only one of its starts and ends is a single tensor.

- for: lite:x86
  ops: slice
  when: dtype(EndsTensorList) == 'int32' and known(EndsTensorList) == 2147483647
  fails: An open end beside a computed one overflows.

- for: lite@2.12
  ops: index_select
  when: dim < 0
  wrong: It does not count a negative axis from the end, so the result is wrong.
  set: dim
  as: int32
  to: dim + rank(x)

- for: lite@2.12
  ops: unbind
  when: axis < 0
  wrong: It does not count a negative axis from the end, so the result is wrong.
  set: axis
  as: int32
  to: axis + rank(x)

- for: lite
  ops: unbind
  when: known(shape(x)[axis]) == 1
  fails: It aborts on an axis of size 1.

- for: lite
  ops: roll
  when: count(axis) == 0 and rank(x) > 1
  wrong: Without an axis it gives wrong values.

- for: lite@2.14rc0
  ops: set_value
  when: not operand(ValueTensor) and has(values)
  wrong: It cannot read the value as Paddle 2.6 stores it.

- for: lite@2.14rc0
  ops: set_value
  when: rank(ValueTensor) == 0
  fails: It aborts on a 0-d operand.

- for: lite
  ops: gather gather_nd index_select
  when: known(index) < 0
  wrong: It does not count a negative index from the end, so the values are wrong.

- for: lite
  ops: crop crop_tensor
  when: (known(shape) == -1) & (offsets != 0)
  wrong: A size of -1 ignores the offset, so the result is too large.

- for: lite
  ops: pad3d
  when: operand(Paddings)
  fails: It is refused if its paddings are computed.

- for: lite
  ops: pad3d
  when: not operand(Paddings) and mode == 'constant' and paddings[4, 5] != 0
  wrong: Constant padding of the depth gives wrong values.

- for: lite:x86
  ops: pad3d
  when: not operand(Paddings) and mode == 'constant' and value != 0 and paddings != 0
  wrong: Padding with any constant but 0 gives wrong values.

- for: lite
  ops: split
  when: known(SectionsTensorList) == -1
  fails: A size of -1 beside a computed one fails.

# The product is 2 to the power of the number of computed sizes.
- for: lite@2.12
  ops: split
  when: product(1 + (writer(SectionsTensorList) != 'fill_constant')) > 2
  fails: It aborts if several of its sizes are computed.

# Layers

- for: lite:x86
  ops: layer_norm
  when: not operand(scale) or not operand(bias)
  fails: It aborts unless it has both a scale and a bias.

- for: lite
  ops: matmul_v2
  when: rank(x) == 1 and rank(y) > 2 or rank(y) == 1 and rank(x) > 1 and transpose_x
  fails: It aborts on this product with a vector.

- for: lite:x86
  ops: matmul_v2
  when: rank(x) == 1 and rank(y) == 2 and transpose_y
  wrong: A vector times a transposed matrix gives wrong values.

- for: lite:x86
  ops: matmul_v2
  when: >-
    rank(x) > 2 and rank(y) > 2
    and (rank(x) != rank(y) or known(shape(x)[0] != shape(y)[0]) or rank(x) > 3 and known(shape(x)[1] != shape(y)[1]))
  fails: It does not broadcast batches of matrices.

- for: lite
  ops: max_pool2d_with_index
  when: count(readers(Mask)) > 0
  wrong: The indices that it gives are wrong.

- for: lite
  ops: max_pool2d_with_index
  when: paddings[0] != paddings[1] and not adaptive
  wrong: It pads the width as it does the height, so the result is wrong.

- for: lite@2.12
  ops: grid_sampler
  when: known(shape(grid)[1, 2] != sides(x))
  fails: It aborts unless the grid is as large as the input.

- for: lite:x86
  ops: bilinear_interp_v2
  when: >-
    not align_corners and not operand(size) and not operand(sizes) and not operand(scale)
    and (scale % 1 != 0) & (float(sides(x) * scale) % 1 != 0)
  wrong: A scale that gives no whole size gives wrong values.

- for: lite:x86
  ops: bmm
  fails: The table lists it, but there is no kernel for this target.

- for: lite:x86
  ops: rnn
  when: not mode in ['LSTM', 'GRU']
  fails: It aborts unless its mode is LSTM or GRU.

- for: lite:x86
  ops: rnn
  when: operand(lengths)
  fails: It aborts if it is given the lengths of the sequences.

- for: lite:x86
  ops: rnn
  when: num_layers > 1 and is_bidirec and count(readers(State)) > 0
  wrong: With several layers in both directions its last states are wrong.

- for: lite
  ops: yolo_box
  when: iou_aware
  fails: It aborts with 'iou_aware'.

- for: lite
  ops: yolo_box
  when: known(sides(x)[0] - sides(x)[1]) != 0
  wrong: A grid that is not square gives wrong boxes.

# Quantisers have no kernels. Lite merges each into the layer that it serves.

- for: lite
  ops: >-
    fake_quantize_moving_average_abs_max fake_quantize_range_abs_max fake_quantize_dequantize_moving_average_abs_max
  when: readers(Out) == 'fetch'
  fails: It works only as a part of a quantised layer, which it is not here.

- for: lite
  ops: fake_quantize_dequantize_abs_max fake_channel_wise_quantize_dequantize_abs_max
  when: not weight(X)
  fails: It works only as a part of a quantised layer, which it is not here.

- for: lite
  ops: fake_dequantize_max_abs fake_channel_wise_dequantize_max_abs
  when: writer(X) == 'feed'
  fails: It works only as a part of a quantised layer, which it is not here.

- for: lite
  ops: quantize_linear
  when: readers(Y) != 'dequantize_linear'
  fails: It works only as a part of a quantised layer, which it is not here.

- for: lite
  ops: dequantize_linear
  when: not weight(X) and writer(X) != 'quantize_linear'
  fails: It works only as a part of a quantised layer, which it is not here.

- for: lite:x86
  ops: conv2d
  when: >-
    writer(Filter) == 'fake_channel_wise_quantize_dequantize_abs_max'
    and writer(Input) == 'fake_quantize_dequantize_moving_average_abs_max'
  wrong: A convolution that is quantised in this way gives wrong values in some channels.

- for: lite:opencl
  ops: fake_quantize_moving_average_abs_max
  fails: For OpenCL, a model that is quantised in this way aborts over a missing input scale.
