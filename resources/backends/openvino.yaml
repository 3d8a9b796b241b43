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
