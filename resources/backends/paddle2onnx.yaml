# What Paddle2ONNX fails on or gets wrong, with ONNX Runtime behind it. README.md gives the format.

- for: paddle2onnx@1.3.1
  ops: pool2d
  when: data_format == 'NHWC'
  wrong: It takes NHWC for NCHW, so the result is wrong.

- for: paddle2onnx@2.1.0
  ops: pool2d
  when: data_format == 'NHWC'
  fails: It is refused with data_format NHWC.

- for: paddle2onnx
  ops: pool2d
  when: adaptive and not global_pooling and known(kernel) != 1 and unknown(sides(x))
  fails: Adaptive pooling of an input of unknown size is refused, or gives invalid ONNX.
  remedy: Fix the inputs' shapes.

- for: paddle2onnx
  ops: pool2d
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
  ops: nearest_interp nearest_interp_v2 bilinear_interp bilinear_interp_v2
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
  when: format == 'pir'
  fails: All but the smallest loops give ONNX that ONNX Runtime rejects.
