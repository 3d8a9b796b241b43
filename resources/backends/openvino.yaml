# What OpenVINO fails on or gets wrong. README.md gives the format.

- for: openvino
  ops: pool2d nearest_interp nearest_interp_v2 bilinear_interp bilinear_interp_v2 bicubic_interp_v2
  when: data_format == 'NHWC'
  wrong: It takes NHWC for NCHW, so the result is wrong.

- for: openvino
  ops: softplus
  when: beta != 1 or threshold != 20
  fails: It is refused unless beta is 1 and threshold is 20.

- for: openvino
  ops: pad3d
  when: mode == 'circular'
  fails: Circular padding is refused.

- for: openvino
  ops: rnn
  when: mode != 'LSTM'
  fails: It is refused unless its mode is LSTM.

- for: openvino
  ops: tensor_array_to_tensor
  when: axis != 0
  fails: It is refused unless its axis is 0.

- for: openvino
  ops: conditional_block
  when: weight(reads)
  fails: A branch that reads a weight is refused.

- for: openvino
  ops: concat pad3d
  when: operand(AxisTensor) or operand(Paddings)
  wrong: An axis or paddings that are computed give a wrong result.

- for: openvino
  ops: prior_box
  when: unknown(shape(reads))
  fails: It compiles only for static shapes.
  remedy: Fix the inputs' shapes.

- for: openvino
  ops: prior_box
  when: step_w != step_h
  wrong: Steps that differ between width and height give wrong boxes.

- for: openvino
  ops: roi_align
  when: known(shape(x)[0]) > 1
  fails: It takes only one image.

- for: openvino
  ops: yolo_box
  when: iou_aware
  fails: It aborts with 'iou_aware'.

- for: openvino
  ops: multiclass_nms3
  when: rank(Scores) == 2
  wrong: Boxes that differ by class give wrong values.

# Convolutions

- for: openvino
  ops: conv2d depthwise_conv2d conv2d_transpose depthwise_conv2d_transpose
  when: data_format == 'NHWC'
  fails: It is refused with data_format NHWC.

# With SAME padding Paddle ignores the dilations.
- for: openvino
  ops: conv2d depthwise_conv2d
  when: padding_algorithm == 'SAME' and dilations != 1
  wrong: Dilations with SAME padding give wrong values.
  set: dilations
  as: int32 list
  to: "[1, 1]"

- for: openvino
  ops: conv2d_transpose depthwise_conv2d_transpose
  when: padding_algorithm == 'SAME'
  wrong: With SAME padding the result has another size.

- for: openvino
  ops: conv2d_transpose depthwise_conv2d_transpose
  when: output_padding != 0
  wrong: It ignores 'output_padding', so the result is too small.

- for: openvino
  ops: conv2d_transpose depthwise_conv2d_transpose
  when: >-
    not output_padding != 0
    and (strides > 1) & (output_size > (sides(x) - 1) * strides + dilations * (shape(filter)[2, 3] - 1) + 1
    - paddings[0, count(paddings) / 2] - paddings[count(paddings) / 2 - 1, -1])
  wrong: It ignores 'output_size', so the result is too small.

# Pooling. Paddle's average counts no more padding after a side than there is before it.

- for: openvino
  ops: pool2d
  when: >-
    pooling_type == 'avg' and not exclusive and not adaptive and not global_pooling and padding_algorithm == 'EXPLICIT'
    and paddings != 0 and (ceil_mode or count(paddings) == 4 and paddings[0, 2] < paddings[1, 3])
    and (sides(result) - 1) * strides + kernel - 2 * paddings[0, count(paddings) / 2] > sides(x)
  wrong: Without 'exclusive', a window that overhangs the input gives another average.

- for: openvino
  ops: pool2d
  when: >-
    pooling_type == 'avg' and not exclusive and not adaptive and not global_pooling and padding_algorithm == 'SAME'
    and max((ceil(sides(x) / strides) - 1) * strides + kernel - sides(x), 0) % 2 == 1
  wrong: Without 'exclusive', a window that overhangs the input gives another average.

- for: openvino
  ops: pool2d max_pool2d_with_index
  when: adaptive and not global_pooling and known(kernel) == 1 and known(kernel) != 1
  wrong: Adaptive pooling of one side to size 1 pools the other side too.

- for: openvino
  ops: max_pool2d_with_index
  when: count(readers(Mask)) > 0 and (not adaptive or kernel == 1)
  fails: It is refused if its indices are used.

# Resizing

- for: openvino
  ops: nearest_interp bilinear_interp
  fails: The first version of this op is refused.

- for: openvino
  ops: nearest_interp_v2
  when: >-
    known(scale) > 0 and (known(scale) < 1) & (float(1 / known(scale)) % 1 != 0)
    or not known(scale) > 0 and known((sides(result) < sides(x)) & (sides(x) % sides(result) != 0))
  wrong: Shrinking by a ratio that is not whole picks other pixels.

# Past ten pixels, one falls on the border between two, where the rounding of the scale decides.
- for: openvino
  ops: nearest_interp_v2
  when: (known(scale) > 1) & (known(scale) * 8 % 1 != 0) & (sides(x) > 10)
  wrong: A scale that a float holds only roughly picks other pixels.

- for: openvino
  ops: bilinear_interp_v2 bicubic_interp_v2
  when: not align_corners and align_mode != 1 and known(sides(result)) == 1
  wrong: Resizing a side to size 1 gives wrong values.

# Conversion to the legacy format gives this for a scale that is not whole.
- for: openvino
  ops: bilinear_interp_v2
  when: operand(size) and known(scale) > 0 and writer(x) == 'slice' and unknown(sides(x))
  wrong: Resizing a slice of unknown size to a size that is computed in float64 gives an empty result.
  remedy: Fix the inputs' shapes.

# Arithmetic

- for: openvino
  ops: clip
  when: operand(min) or operand(max)
  wrong: It ignores bounds that are tensors, so the values are wrong.

- for: openvino
  ops: p_norm
  when: asvector and rank(x) > 1
  wrong: It takes the norm along one axis instead of all, so the result is wrong.

- for: openvino
  ops: transpose2
  when: >-
    weight(x) and rank(x) == 2 and shape(x)[0] == shape(x)[1] and axis[0] == 1
    and readers(x) == 'matmul_v2' and readers(result) == 'matmul_v2'
  wrong: Products with both a square weight and its transpose give wrong values.

- for: openvino
  ops: elementwise_add elementwise_sub elementwise_mul
  when: dtype(x) == 'int64' and abs(known([x, y])) > 2147483647
  wrong: It computes int64 in 32 bits, so large values overflow.

# A smaller factor seldom overflows.
- for: openvino
  ops: scale
  when: dtype(x) == 'int64' and abs(known([scale, bias])) >= 1000000000 and abs(x * scale + bias) > 2147483647
  wrong: It computes int64 in 32 bits, so large values overflow.

- for: openvino
  ops: elementwise_div
  when: dtype(x) in ['int32', 'int64'] and (negative(x) or negative(y))
  wrong: It rounds a negative quotient the other way.

- for: openvino
  ops: elementwise_floordiv
  when: rank(y) > rank(x) or known(shape(x) != shape(result))
  fails: It cannot broadcast its first operand.

- for: openvino
  ops: arg_max arg_min
  when: not flatten and not keepdims and known(axis) < 0
  fails: A negative axis is refused.
  set: axis
  as: int64
  to: axis + rank(x)

- for: openvino
  ops: arg_max arg_min
  when: dtype(x) in ['int32', 'int64']
  wrong: Of equal elements it may not pick the first.

- for: openvino
  ops: quantize_linear
  when: quant_axis != -1
  fails: It is refused with a scale for each channel.

- for: openvino
  ops: quantize_linear
  when: bit_length != 8
  wrong: It quantises to 8 bits, whatever 'bit_length' says.

# Moving data

- for: openvino
  ops: strided_slice
  when: (known(strides) < 0) & (ends == -1)
  wrong: A backward slice that runs to the first element is empty.

- for: openvino
  ops: slice
  when: dtype(EndsTensorList) == 'int32' and known(EndsTensorList) == 2147483647
  wrong: An open end beside a computed one overflows.

- for: openvino
  ops: unsqueeze2
  when: count(axes) > 1 and known(axes[0] > axes[1]) and axes[1] >= 0
  wrong: Axes that do not ascend give another shape.

- for: openvino
  ops: squeeze2
  when: count(axes) == 0 and unknown(shape(x))
  fails: Without axes it compiles only for static shapes.
  remedy: Fix the inputs' shapes.

- for: openvino
  ops: tril_triu
  when: rank(x) > 2
  fails: It is refused for more than two axes.

- for: openvino
  ops: set_value
  when: count(axes) == 0 or known(steps) < 0
  fails: It is refused without axes, or with a negative step.

- for: openvino
  ops: set_value
  when: >-
    rank(x) > 1 and count(decrease_axes) == rank(x) and not operand(ValueTensor)
    or rank(ValueTensor) == 0 and count(decrease_axes) < rank(x) and decrease_axes > 0
  fails: It cannot broadcast a single number to this index.

- for: openvino
  ops: set_value
  when: not operand(ValueTensor) and count(shape) == 1 and decrease_axes > count(decrease_axes)
  fails: It cannot broadcast a single number to this index.

# Only a negative index on an axis of unknown size leaves its item unknown.
- for: openvino
  ops: set_value
  when: >-
    not operand(StartsTensorList) and not operand(EndsTensorList)
    and unknown((min(starts, ends) < 0) & (shape(x)[axes] < 0))
  fails: A negative index on an axis of unknown size is refused.
  remedy: Fix the inputs' shapes.

- for: openvino
  ops: lod_array_length
  when: writer(reads) == 'write_to_array' and count(owner) == 0
  wrong: An array that is written outside a loop has a wrong length.

- for: openvino
  ops: tensor_array_to_tensor
  when: writer(reads) == 'write_to_array'
  fails: An array that is written outside a loop cannot be joined.
