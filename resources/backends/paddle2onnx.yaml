# What Paddle2ONNX fails on or gets wrong, with ONNX Runtime behind it. README.md gives the format.

- for: paddle2onnx@1.3.1
  ops: >-
    pool2d pixel_shuffle pad3d nearest_interp nearest_interp_v2 bilinear_interp bilinear_interp_v2 bicubic_interp_v2
  when: data_format in ['NHWC', 'NDHWC']
  wrong: It takes NHWC for NCHW, so the result is wrong.

- for: paddle2onnx
  ops: conv2d depthwise_conv2d conv2d_transpose depthwise_conv2d_transpose batch_norm batch_norm_ prelu
  when: data_format == 'NHWC' and not mode == 'all'
  fails: It is refused with data_format NHWC.

- for: paddle2onnx@2.1.0
  ops: pool2d nearest_interp nearest_interp_v2 bilinear_interp bilinear_interp_v2 bicubic_interp bicubic_interp_v2
  when: data_format == 'NHWC'
  fails: It is refused with data_format NHWC.

- for: paddle2onnx
  ops: pool2d
  when: adaptive and not global_pooling and known(kernel) != 1 and unknown(sides(x))
  fails: Adaptive pooling of an input of unknown size is refused, or gives invalid ONNX.
  remedy: Fix the inputs' shapes.

- for: paddle2onnx
  ops: pool2d max_pool2d_with_index
  when: adaptive and not global_pooling and known(sides(x) % kernel) != 0
  wrong: Adaptive pooling to a size that does not divide the input's gives wrong values.

- for: paddle2onnx@1.3.1
  ops: softplus
  when: beta != 1 or threshold != 20
  wrong: Its beta and threshold are ignored, so the values are wrong.

- for: paddle2onnx@2.1.0
  ops: softplus
  fails: It is refused, even with the standard beta and threshold.

- for: paddle2onnx
  ops: gelu
  when: approximate
  differs: It ignores 'approximate', so the values differ by up to 5e-4.

- for: paddle2onnx@1.3.1
  ops: pad3d
  when: mode == 'circular'
  fails: Circular padding gives invalid ONNX.

- for: paddle2onnx@2.1.0
  ops: nearest_interp nearest_interp_v2 bilinear_interp bilinear_interp_v2 bicubic_interp bicubic_interp_v2
  when: stored(scale) == 'float64' or format == 'legacy' and has(scale) and count(scale) > 0
  fails: It is refused when its scale holds doubles, as Paddle 3.3 writes it.

- for: paddle2onnx@2.1.0
  ops: lookup_table
  fails: It converts, but to ONNX of the wrong shape, which ONNX Runtime rejects.

- for: paddle2onnx@2.1.0
  ops: reshape2
  when: rank(ShapeTensor) == 1
  fails: Sizes that come as a list of tensors become a Concat of the wrong rank, which ONNX Runtime rejects.

- for: paddle2onnx@2.1.0
  ops: >-
    relu sigmoid tanh softmax exp sqrt scale clip reshape2
    elementwise_add elementwise_sub elementwise_mul elementwise_div
  when: overwritten(x) or overwritten(y)
  fails: It overwrites its operand, so Paddle translates it to an in-place op, which is refused.

- for: paddle2onnx@2.1.0
  ops: prelu
  needs: data_format
  as: text
  to: "'NCHW'"

- for: paddle2onnx
  ops: while
  when: kind(reads) == 'array'
  fails: A loop that uses a tensor array is refused, or gives invalid ONNX.

- for: paddle2onnx@1.3.1
  ops: while
  when: owner == 'while' and weight(reads)
  fails: A loop inside a loop gives invalid ONNX, with a weight defined twice.

- for: paddle2onnx@2.1.0
  ops: while
  when: format == 'pir' and writer(reads) == 'parameter'
  fails: A loop that reads a weight gives ONNX that ONNX Runtime rejects.

# What a loop carries has no writer in its body.
- for: paddle2onnx@2.1.0
  ops: yield
  when: owner == 'while' and writer(reads) == 'weight'
  fails: It aborts on a loop that hands one carried value on as another, unchanged.

- for: paddle2onnx
  ops: group_norm affine_channel
  when: data_format == 'NHWC' or data_layout == 'NHWC'
  fails: It is refused with data_format NHWC.

# Convolutions. With SAME padding Paddle ignores the dilations.

- for: paddle2onnx
  ops: conv2d depthwise_conv2d
  when: padding_algorithm == 'SAME' and dilations != 1
  fails: Dilations with SAME padding are refused, or give invalid ONNX.
  set: dilations
  as: int32 list
  to: "[1, 1]"

- for: paddle2onnx
  ops: conv2d_transpose depthwise_conv2d_transpose
  when: padding_algorithm == 'SAME' and (strides != 1 or dilations != 1)
  wrong: With SAME padding the result has another size.

- for: paddle2onnx
  ops: conv2d_transpose depthwise_conv2d_transpose
  when: >-
    not output_padding != 0 and not shape(output_size) == 0
    and (strides > 1) & (output_size > (sides(x) - 1) * strides + dilations * (shape(filter)[2, 3] - 1) + 1
    - paddings[0, count(paddings) / 2] - paddings[count(paddings) / 2 - 1, -1])
  wrong: It ignores 'output_size', so the result is too small.

- for: paddle2onnx@1.3.1
  ops: deformable_conv
  fails: It needs a later opset than this version can write.

# Pooling. Paddle's average counts as much padding after a side as there is before it.

- for: paddle2onnx
  ops: pool2d
  when: >-
    ceil_mode and not adaptive and not global_pooling and padding_algorithm == 'EXPLICIT'
    and (strides + paddings[count(paddings) / 2 - 1, -1] > kernel)
    & ((sides(result) - 1) * strides - paddings[0, count(paddings) / 2] >= sides(x))
  wrong: With 'ceil_mode' it drops a last window that starts in the padding.

- for: paddle2onnx
  ops: pool2d
  when: >-
    pooling_type == 'avg' and not exclusive and not adaptive and not global_pooling and count(paddings) == 4
    and (paddings[0, 2] != paddings[1, 3])
    & ((sides(result) - 1) * strides + kernel - paddings[0, 2] - min(paddings[0, 2], paddings[1, 3]) > sides(x))
  wrong: Without 'exclusive', a window that overhangs the input gives another average.

- for: paddle2onnx
  ops: pool2d
  when: >-
    pooling_type == 'avg' and not exclusive and not adaptive and not global_pooling and padding_algorithm == 'SAME'
    and max((ceil(sides(x) / strides) - 1) * strides + kernel - sides(x), 0) % 2 == 1
  wrong: Without 'exclusive', a window that overhangs the input gives another average.

- for: paddle2onnx
  ops: pool2d
  when: >-
    not adaptive and not global_pooling and padding_algorithm == 'SAME'
    and (strides > kernel) & ((ceil(sides(x) / strides) - 1) * strides + kernel < sides(x))
  fails: SAME padding with a stride above the kernel's size gives ONNX that ONNX Runtime rejects.

- for: paddle2onnx
  ops: max_pool2d_with_index
  when: count(readers(Mask)) > 0
  fails: It is refused if its indices are used.

# Resizing

- for: paddle2onnx@1.3.1
  ops: nearest_interp nearest_interp_v2
  when: align_corners
  wrong: With 'align_corners' it picks other pixels.

- for: paddle2onnx@1.3.1
  ops: nearest_interp_v2
  when: (known(scale) > 1) & (known(scale) * 8 % 1 != 0) & (sides(x) > 10)
  wrong: A scale that a float holds only roughly picks other pixels.

- for: paddle2onnx@1.3.1
  ops: nearest_interp bilinear_interp
  when: not operand(scale) and not operand(size) and scale % 1 != 0 and float(sides(x) * scale) % 1 != 0
  wrong: A scale that gives no whole size gives wrong values.

- for: paddle2onnx
  ops: bilinear_interp bilinear_interp_v2 bicubic_interp bicubic_interp_v2
  when: not align_corners and align_mode != 1 and known(sides(result)) == 1
  wrong: Resizing a side to size 1 gives wrong values.

# Arithmetic

- for: paddle2onnx
  ops: p_norm
  when: abs(porder) == inf
  wrong: An infinite order gives wrong values.

- for: paddle2onnx
  ops: p_norm
  when: asvector and rank(x) > 1
  wrong: It takes the norm along one axis instead of all, so the result is wrong.

- for: paddle2onnx
  ops: scale
  when: dtype(x) in ['int32', 'int64'] and (known(scale) % 1 != 0 or bias % 1 != 0)
  wrong: Paddle drops the fraction of a scale or a bias for integers, and it does not.

- for: paddle2onnx@1.3.1
  ops: round
  wrong: It rounds a half to the even number, and Paddle 2 rounds it away from zero.

- for: paddle2onnx@1.3.1
  ops: cumsum
  when: reverse or exclusive
  wrong: It ignores 'reverse' and 'exclusive', so the values are wrong.

- for: paddle2onnx@1.3.1
  ops: reduce_sum
  when: dtype(x) == 'bool'
  fails: It is refused for this element type.

- for: paddle2onnx
  ops: assign_value assign_value_
  when: dtype(result) == 'bool'
  fails: It is refused for this element type.

- for: paddle2onnx
  ops: matmul_v2 matmul
  when: rank(y) == 1 and rank(x) > 1 and transpose_x
  wrong: A transposed matrix times a vector gives wrong values.

- for: paddle2onnx@1.3.1
  ops: quantize_linear dequantize_linear
  when: not weight(Scale) and writer(Scale) != 'assign_value'
  fails: It is refused unless its scale is a weight.

# Moving data

- for: paddle2onnx
  ops: squeeze2 squeeze
  when: known(shape(x)[known(axis)]) == 1 and known(shape(x)[known(axis)]) != 1
  fails: It cannot squeeze an axis whose size is not 1, which Paddle skips.

- for: paddle2onnx@1.3.1
  ops: squeeze2
  when: known(axis) == 0 and known(shape(x)[0]) != 1
  fails: It cannot squeeze an axis whose size is not 1, which Paddle skips.

- for: paddle2onnx@1.3.1
  ops: slice
  when: dtype(EndsTensorList) == 'int32' and known(EndsTensorList) == 2147483647
  wrong: An open end beside a computed one overflows.

- for: paddle2onnx@1.3.1
  ops: strided_slice
  when: (known(strides) < 0) & (ends == -1)
  wrong: A backward slice that runs to the first element is empty.

- for: paddle2onnx
  ops: roll
  when: count(axis) > 0 and known((abs(shifts) > shape(x)[axis]) & (shifts % shape(x)[axis] != 0))
  wrong: A shift by more than the size gives wrong values.
  set: shifts
  as: int64 list
  to: shifts % shape(x)[axis]

- for: paddle2onnx
  ops: roll
  when: count(axis) == 0 and known(abs(shifts) > product(shape(x)))
  wrong: A shift by more than the size gives wrong values.
  set: shifts
  as: int64 list
  to: shifts % product(shape(x))

- for: paddle2onnx
  ops: roll
  when: writer(shifts) != 'full_int_array'
  fails: Computed shifts are refused, or give invalid ONNX.

- for: paddle2onnx
  ops: split
  when: known(sections) == -1 and writer(sections) != 'full_int_array'
  fails: A size of -1 beside a computed one fails.

- for: paddle2onnx
  ops: split
  when: known(sections) == -1 and unknown(shape(x)[known(axis)])
  fails: A size of -1 on an axis of unknown size is refused.
  remedy: Fix the inputs' shapes.

- for: paddle2onnx@2.1.0
  ops: split
  when: writer(sections) == 'stack' and count(known(sections[0])) > 0 and unknown(sections)
  fails: It aborts if its sizes are a list of tensors that starts with a constant.

- for: paddle2onnx@1.3.1
  ops: repeat_interleave
  when: not operand(repeats) and unknown(shape(x)[axis])
  fails: It fails on an input of unknown size.
  remedy: Fix the inputs' shapes.

- for: paddle2onnx@2.1.0
  ops: repeat_interleave
  when: not operand(repeats) and unknown(shape(x))
  fails: It fails on an input of unknown size.
  remedy: Fix the inputs' shapes.

- for: paddle2onnx
  ops: expand_as_v2 expand_as
  when: shape < 0
  fails: A target of unknown size gives ONNX that fails when it runs.
  remedy: Export the model with fixed shapes.

- for: paddle2onnx@1.3.1
  ops: tile
  when: >-
    operand(RepeatTimes) and known(shape(RepeatTimes)) != rank(x)
    or operand(repeat_times_tensor) and count(rank(repeat_times_tensor)) != rank(x)
  fails: Computed repeats fail unless there is one for each axis.

- for: paddle2onnx
  ops: unsqueeze2 unsqueeze
  when: count(axis) > 1 and known(axis[0] > axis[1]) and axis[1] >= 0
  wrong: Axes that do not ascend give another shape.

- for: paddle2onnx@1.3.1
  ops: set_value
  when: not operand(ValueTensor) and has(values)
  fails: It cannot read the value as Paddle 2.6 stores it.

- for: paddle2onnx@1.3.1
  ops: set_value
  when: count(axes) != 1
  fails: It is refused unless it has one axis.

- for: paddle2onnx@1.3.1
  ops: stack
  when: rank(x) == 0 and roots(x) == 'reduce_max'
  wrong: With a 0-d operand the result has an axis too many.
  widen: x

- for: paddle2onnx
  ops: expand_v2 expand
  when: >-
    rank(x) == 0
    and roots(x) in ['reduce_max', 'reduce_mean', 'reduce_min', 'reduce_prod', 'max', 'min', 'prod']
  fails: It aborts on a 0-d operand.

- for: paddle2onnx@2.1.0
  ops: expand
  when: rank(x) == 0 and roots(x) in ['mean', 'sum']
  fails: It aborts on a 0-d operand.

- for: paddle2onnx@1.3.1
  ops: linspace
  when: rank(Num) == 0 and roots(Num) == 'slice'
  fails: It aborts on a 0-d operand.
  widen: Num

- for: paddle2onnx@1.3.1
  ops: gather
  when: rank(index) == 0 and roots(index) in ['reduce_max']
  wrong: With a 0-d operand the result has an axis too many.

# Detection and sequences

- for: paddle2onnx
  ops: multiclass_nms3
  when: rank(scores) == 2 or known(shape(scores)[0]) > 1
  fails: It takes only the boxes of one image, shared by all classes.

- for: paddle2onnx
  ops: yolo_box
  when: iou_aware
  fails: It aborts with 'iou_aware'.

- for: paddle2onnx
  ops: roi_align
  when: known(shape(x)[0]) > 1
  wrong: It takes only one image.

- for: paddle2onnx
  ops: roi_align
  when: not aligned
  wrong: From opset 16 on it is always aligned, so the values are wrong.
  remedy: Choose an earlier opset.

- for: paddle2onnx@1.3.1
  ops: roi_align
  when: sampling_ratio < 0
  fails: A negative 'sampling_ratio' gives ONNX that ONNX Runtime rejects.
  set: sampling_ratio
  as: int32
  to: 0

- for: paddle2onnx
  ops: rnn
  when: not mode in ['LSTM', 'GRU']
  fails: It aborts unless its mode is LSTM or GRU.

- for: paddle2onnx
  ops: rnn
  when: num_layers > 1 and count(readers(State)) > 0
  wrong: Its last states are those of the last layer only.

- for: paddle2onnx
  ops: rnn
  when: operand(lengths)
  wrong: It ignores the lengths of the sequences, so the values are wrong for shorter ones.

# Version 2.1.0 alone. It misreads the numbers that Paddle 3.3 stores as doubles, as its translator also does.

- for: paddle2onnx@2.1.0
  ops: leaky_relu
  when: stored(negative_slope) == 'float64' or format == 'legacy'
  wrong: It misreads a number that is stored as a double, as Paddle 3.3 writes it.

- for: paddle2onnx@2.1.0
  ops: pad3d
  when: mode == 'constant' and value != 0 and (stored(pad_value) == 'float64' or format == 'legacy')
  wrong: It misreads a number that is stored as a double, as Paddle 3.3 writes it.

# The number differs from one conversion to the next.
- for: paddle2onnx@2.1.0
  ops: pad3d
  when: mode == 'constant' and stored(pad_value) == 'float64' and writer(paddings) != 'full_int_array'
  wrong: With computed paddings it may pad with an arbitrary number instead of 0.

- for: paddle2onnx@2.1.0
  ops: group_norm
  when: stored(epsilon) == 'float64'
  differs: It misreads a number that is stored as a double, as Paddle 3.3 writes it.

- for: paddle2onnx@2.1.0
  ops: hardtanh brelu
  when: t_min != -1 or t_max != 1
  wrong: It always clips to -1 and 1, so the values are wrong.

- for: paddle2onnx@2.1.0
  ops: pixel_shuffle pad3d
  when: data_format in ['NHWC', 'NDHWC']
  wrong: It takes NHWC for NCHW, so the result is wrong.

- for: paddle2onnx@2.1.0
  ops: mean
  when: shape(axis) == 0
  fails: It aborts if it is to reduce all axes and lists none.

- for: paddle2onnx@2.1.0
  ops: deformable_conv
  when: groups > 1 or not operand(mask)
  fails: With several groups or without a mask it gives ONNX that fails when it runs.

- for: paddle2onnx@2.1.0
  ops: tile
  when: not writer(repeats) in ['full_int_array'] and known(shape(repeats)) > rank(x)
  fails: Computed repeats fail unless there is one for each axis.

- for: paddle2onnx@2.1.0
  ops: gather
  when: rank(index) == 0 and writer(index) in ['cast', 'scale']
  wrong: With a 0-d operand the result has an axis too many.

- for: paddle2onnx@2.1.0
  ops: stack
  when: rank(x) == 1 and shape(x) == 1 and readers(result) == 'fetch'
  wrong: Tensors of one element are joined without a new axis.

- for: paddle2onnx@2.1.0
  ops: set_value set_value_ set_value_with_tensor set_value_with_tensor_
  when: count(none_axes) > 0
  fails: It is refused if the index adds an axis.

- for: paddle2onnx@2.1.0
  ops: set_value set_value_ set_value_with_tensor set_value_with_tensor_
  when: known(strides) < 0
  wrong: A slice with a negative step gives wrong values.
