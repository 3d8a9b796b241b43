# Made by scripts/tools/backends/needs.py.
- {needs: BatchCellPreAct, as: float32, for: "lite:arm lite:opencl", ops: lstm}
- {needs: BatchGate, as: float32, for: "lite", ops: gru}
- {needs: BatchGate, as: float32, for: "lite:arm lite:opencl", ops: lstm}
- {needs: BatchHidden, as: float32, for: "lite", ops: gru}
- {needs: BatchResetHiddenPrev, as: float32, for: "lite", ops: gru}
- {needs: DropoutState, as: uint8, for: "lite", ops: rnn}
- {needs: Gate, as: float32, for: "lite", ops: gru_unit}
- {needs: InputChannel, as: int32, to: "1", for: "lite:x86", ops: var_conv_2d}
- {needs: KernelH, as: int32, to: "1", for: "lite:x86", ops: var_conv_2d}
- {needs: KernelW, as: int32, to: "1", for: "lite:x86", ops: var_conv_2d}
- {needs: MaxIndex, as: int32, for: "lite", ops: sequence_pool}
- {needs: Mean, as: float32, for: "lite", ops: layer_norm}
- {needs: OutputChannel, as: int32, to: "1", for: "lite:x86", ops: var_conv_2d}
- {needs: Reserve, as: uint8, for: "lite", ops: rnn}
- {needs: ResetHiddenPrev, as: float32, for: "lite", ops: gru_unit}
- {needs: SavedMean, as: float32, for: "lite", ops: instance_norm}
- {needs: SavedVariance, as: float32, for: "lite", ops: instance_norm}
- {needs: StrideH, as: int32, to: "1", for: "lite:x86", ops: var_conv_2d}
- {needs: StrideW, as: int32, to: "1", for: "lite:x86", ops: var_conv_2d}
- {needs: Variance, as: float32, for: "lite", ops: layer_norm}
- {needs: XShape, as: float32, for: "lite", ops: reshape2}
- {needs: activation, as: text, to: "'tanh'", for: "lite", ops: gru}
- {needs: align_corners, as: bool, to: "1", for: "lite", ops: bilinear_interp bilinear_interp_v2 nearest_interp
   nearest_interp_v2}
- {needs: align_corners, as: bool, to: "1", for: "lite:arm@2.14rc0 lite:opencl@2.14rc0", ops: linear_interp
   linear_interp_v2}
- {needs: alpha, as: float32, to: "0.02", for: "lite", ops: leaky_relu}
- {needs: alpha, as: float32, to: "1.0", for: "lite", ops: elu matmul}
- {needs: alpha, as: float32, to: "1e-04", for: "lite:arm lite:opencl", ops: lrn}
- {needs: anchors, as: int32 list, to: "[]", for: "lite", ops: yolo_box}
- {needs: aspect_ratios, as: float32 list, to: "[]", for: "lite", ops: prior_box}
- {needs: axes, as: int32 list, to: "[]", for: "lite", ops: squeeze2}
- {needs: axis, as: int32 list, to: "[]", for: "lite@2.14rc0", ops: unique}
- {needs: axis, as: int32, to: "-1", for: "lite", ops: cumsum elementwise_add elementwise_div elementwise_floordiv
   elementwise_max elementwise_min elementwise_mod elementwise_mul elementwise_pow elementwise_sub equal greater_equal
   greater_than less_equal less_than not_equal top_k_v2}
- {needs: axis, as: int32, to: "0", for: "lite", ops: concat split stack unbind unstack}
- {needs: axis, as: int32, to: "1", for: "lite", ops: flatten2}
- {needs: background_label, as: int32, to: "0", for: "lite", ops: matrix_nms multiclass_nms multiclass_nms2
   multiclass_nms3}
- {needs: beta, as: float32, to: "0.75", for: "lite:arm lite:opencl", ops: lrn}
- {needs: beta, as: float32, to: "1.0", for: "lite", ops: softplus}
- {needs: beta, as: float32, to: "1.0", for: "lite@2.12", ops: swish}
- {needs: bias, as: float32, to: "0.0", for: "lite", ops: scale}
- {needs: bias_after_scale, as: bool, to: "1", for: "lite", ops: scale}
- {needs: bit_length, as: int32, to: "8", for: "lite", ops: dequantize_linear
   fake_channel_wise_quantize_dequantize_abs_max fake_quantize_abs_max fake_quantize_dequantize_abs_max
   fake_quantize_dequantize_moving_average_abs_max fake_quantize_moving_average_abs_max fake_quantize_range_abs_max
   quantize_linear}
- {needs: blank, as: int32, to: "0", for: "lite", ops: ctc_align}
- {needs: box_normalized, as: bool, to: "1", for: "lite", ops: box_coder}
- {needs: candidate_activation, as: text, to: "'tanh'", for: "lite:arm lite:opencl", ops: lstm}
- {needs: cell_activation, as: text, to: "'tanh'", for: "lite:arm lite:opencl", ops: lstm}
- {needs: class_num, as: int32, to: "1", for: "lite", ops: yolo_box}
- {needs: clip, as: bool, to: "1", for: "lite", ops: density_prior_box}
- {needs: code_type, as: text, to: "'encode_center_size'", for: "lite", ops: box_coder}
- {needs: conf_thresh, as: float32, to: "0.01", for: "lite", ops: yolo_box}
- {needs: contextStart, as: int32, to: "0", for: "lite", ops: sequence_conv}
- {needs: contextStride, as: int32, to: "1", for: "lite", ops: sequence_conv}
- {needs: corr_type_multiply, as: int32, to: "1", for: "lite", ops: correlation}
- {needs: data_format, as: text, to: "'NCDHW'", for: "lite", ops: pad3d}
- {needs: data_format, as: text, to: "'NCHW'", for: "lite", ops: pad2d}
- {needs: data_layout, as: text, to: "'NCHW'", for: "lite:arm@2.14rc0 lite:opencl@2.14rc0", ops: linear_interp
   linear_interp_v2}
- {needs: deformable_groups, as: int32, to: "1", for: "lite", ops: deformable_conv}
- {needs: diagonal, as: int32, to: "0", for: "lite", ops: tril_triu}
- {needs: dilations, as: int32 list, to: "[1, 1]", for: "lite", ops: conv2d conv2d_transpose deformable_conv
   depthwise_conv2d}
- {needs: dilations, as: int32 list, to: "[1, 1]", for: "lite:arm lite:opencl", ops: depthwise_conv2d_transpose}
- {needs: dim, as: int32 list, to: "[0]", for: "lite", ops: reduce_all reduce_any reduce_max reduce_mean reduce_min
   reduce_prod reduce_sum}
- {needs: dim_t, as: int32, to: "1", for: "lite:x86", ops: match_matrix_tensor}
- {needs: downsample_ratio, as: int32, to: "32", for: "lite", ops: yolo_box}
- {needs: dropout_prob, as: float32, to: "0.0", for: "lite", ops: rnn}
- {needs: dropout_prob, as: float32, to: "0.5", for: "lite", ops: dropout}
- {needs: dtype, as: int32, to: "5", for: "lite", ops: fill_constant fill_constant_batch_size_like one_hot_v2
   uniform_random}
- {needs: dtype, as: int32, to: "5", for: "lite@2.14rc0", ops: set_value}
- {needs: epsilon, as: float32, to: "1e-05", for: "lite", ops: group_norm instance_norm}
- {needs: epsilon, as: float32, to: "1e-10", for: "lite", ops: norm}
- {needs: exclusive, as: bool, to: "0", for: "lite", ops: cumsum}
- {needs: factor, as: float32, to: "1.0", for: "lite", ops: pow}
- {needs: fixed_ratios, as: float32 list, to: "[]", for: "lite", ops: density_prior_box}
- {needs: fixed_sizes, as: float32 list, to: "[]", for: "lite", ops: density_prior_box}
- {needs: force_cpu, as: bool, to: "0", for: "lite", ops: equal fill_constant greater_equal greater_than less_equal
   less_than not_equal}
- {needs: gate_activation, as: text, to: "'sigmoid'", for: "lite", ops: gru}
- {needs: gate_activation, as: text, to: "'sigmoid'", for: "lite:arm lite:opencl", ops: lstm}
- {needs: gaussian_sigma, as: float32, to: "2.0", for: "lite", ops: matrix_nms}
- {needs: global_pooling, as: bool, to: "0", for: "lite", ops: max_pool2d_with_index pool2d}
- {needs: group, as: int32, to: "1", for: "lite", ops: shuffle_channel}
- {needs: groups, as: int32, to: "-1", for: "lite", ops: group_norm}
- {needs: groups, as: int32, to: "1", for: "lite", ops: conv2d conv2d_transpose deformable_conv depthwise_conv2d}
- {needs: groups, as: int32, to: "1", for: "lite:arm lite:opencl", ops: depthwise_conv2d_transpose}
- {needs: hidden_size, as: int32, to: "100", for: "lite", ops: rnn}
- {needs: im2col_step, as: int32, to: "64", for: "lite", ops: deformable_conv}
- {needs: in_num_col_dims, as: int32, to: "1", for: "lite", ops: fc}
- {needs: include_bos_eos_tag, as: bool, to: "1", for: "lite:arm@2.14rc0 lite:opencl@2.14rc0", ops: viterbi_decode}
- {needs: input_size, as: int32, to: "10", for: "lite", ops: rnn}
- {needs: interp_method, as: text, to: "'bilinear'", for: "lite", ops: bilinear_interp bilinear_interp_v2 nearest_interp
   nearest_interp_v2}
- {needs: interp_method, as: text, to: "'bilinear'", for: "lite:arm@2.14rc0 lite:opencl@2.14rc0", ops: linear_interp
   linear_interp_v2}
- {needs: is_bidirec, as: bool, to: "0", for: "lite", ops: rnn}
- {needs: is_forward, as: bool, to: "1", for: "lite", ops: print}
- {needs: is_reverse, as: bool, to: "0", for: "lite", ops: gru}
- {needs: is_reverse, as: bool, to: "0", for: "lite:arm lite:opencl", ops: lstm}
- {needs: is_scalar_condition, as: bool, to: "0", for: "lite", ops: conditional_block}
- {needs: k, as: float32, to: "2.0", for: "lite:arm lite:opencl", ops: lrn}
- {needs: k, as: int32, to: "1", for: "lite", ops: top_k top_k_v2}
- {needs: level, as: int32, to: "0", for: "lite", ops: merge_lod_tensor}
- {needs: level, as: int32, to: "0", for: "lite:arm lite:opencl", ops: split_lod_tensor}
- {needs: lower, as: bool, to: "0", for: "lite", ops: tril_triu}
- {needs: max, as: float32, to: "1.0", for: "lite", ops: sampling_id uniform_random}
- {needs: max_sizes, as: float32 list, to: "[]", for: "lite", ops: prior_box}
- {needs: maxlen, as: int32, to: "-1", for: "lite", ops: sequence_mask}
- {needs: merge_repeated, as: bool, to: "1", for: "lite", ops: ctc_align}
- {needs: min, as: float32, to: "-1.0", for: "lite", ops: uniform_random}
- {needs: min, as: float32, to: "0.0", for: "lite", ops: sampling_id}
- {needs: mode, as: text, to: "'RNN_TANH'", for: "lite", ops: rnn}
- {needs: mode, as: text, to: "'all'", for: "lite", ops: prelu}
- {needs: mode, as: text, to: "'constant'", for: "lite", ops: pad2d pad3d}
- {needs: n, as: int32, to: "5", for: "lite:arm lite:opencl", ops: lrn}
- {needs: nms_eta, as: float32, to: "1.0", for: "lite", ops: multiclass_nms multiclass_nms2 multiclass_nms3}
- {needs: nms_threshold, as: float32, to: "0.3", for: "lite", ops: multiclass_nms multiclass_nms2 multiclass_nms3}
- {needs: normalized, as: bool, to: "1", for: "lite", ops: matrix_nms}
- {needs: num, as: int32, to: "0", for: "lite", ops: split unstack}
- {needs: num_layers, as: int32, to: "1", for: "lite", ops: rnn}
- {needs: offset, as: float32, to: "0.5", for: "lite", ops: density_prior_box hard_sigmoid}
- {needs: offset, as: float32, to: "3.0", for: "lite", ops: hard_swish}
- {needs: offsets, as: int32 list, to: "[]", for: "lite", ops: crop crop_tensor}
- {needs: output_shape, as: int32 list, to: "[]", for: "lite:arm lite:opencl", ops: affine_grid}
- {needs: pad_value, as: float32, to: "0.0", for: "lite@2.14rc0", ops: pad}
- {needs: pad_value, as: float32, to: "0.0", for: "lite", ops: pad2d}
- {needs: padded_length, as: int32, to: "-1", for: "lite", ops: sequence_pad}
- {needs: padding_idx, as: int64, to: "-1", for: "lite", ops: lookup_table lookup_table_v2}
- {needs: padding_idx, as: int64, to: "-1", for: "lite:arm lite:opencl", ops: lookup_table_dequant}
- {needs: padding_value, as: int32, to: "0", for: "lite", ops: ctc_align}
- {needs: paddings, as: int32 list, to: "[0, 0, 0, 0]", for: "lite", ops: im2sequence}
- {needs: paddings, as: int32 list, to: "[0, 0]", for: "lite", ops: conv2d conv2d_transpose deformable_conv
   depthwise_conv2d max_pool2d_with_index pool2d}
- {needs: paddings, as: int32 list, to: "[0, 0]", for: "lite:arm lite:opencl", ops: depthwise_conv2d_transpose}
- {needs: pooled_height, as: int32, to: "1", for: "lite", ops: roi_align}
- {needs: pooled_width, as: int32, to: "1", for: "lite", ops: roi_align}
- {needs: pooling_type, as: text, to: "''", for: "lite", ops: pool2d}
- {needs: pooltype, as: text, to: "'AVERAGE'", for: "lite", ops: sequence_pool}
- {needs: post_threshold, as: float32, to: "0.0", for: "lite", ops: matrix_nms}
- {needs: print_phase, as: text, to: "'BOTH'", for: "lite", ops: print}
- {needs: print_tensor_layout, as: bool, to: "1", for: "lite", ops: print}
- {needs: print_tensor_lod, as: bool, to: "1", for: "lite", ops: print}
- {needs: print_tensor_name, as: bool, to: "1", for: "lite", ops: print}
- {needs: print_tensor_shape, as: bool, to: "1", for: "lite", ops: print}
- {needs: print_tensor_type, as: bool, to: "1", for: "lite", ops: print}
- {needs: quant_axis, as: int32, to: "0", for: "lite", ops: dequantize_linear
   fake_channel_wise_quantize_dequantize_abs_max quantize_linear}
- {needs: quant_bits, as: int32 list, to: "[8]", for: "lite", ops: fake_channel_wise_dequantize_max_abs}
- {needs: ref_level, as: int32, to: "-1", for: "lite", ops: sequence_expand}
- {needs: reverse, as: bool, to: "0", for: "lite", ops: cumsum}
- {needs: sampling_ratio, as: int32, to: "-1", for: "lite", ops: roi_align}
- {needs: scale, as: float32, to: "1.0", for: "lite", ops: scale}
- {needs: scale, as: float32, to: "6.0", for: "lite", ops: hard_swish}
- {needs: sections, as: int32 list, to: "[]", for: "lite", ops: split}
- {needs: seed, as: int32, to: "0", for: "lite", ops: rnn sampling_id uniform_random}
- {needs: shape, as: int32 list, to: "[]", for: "lite", ops: crop crop_tensor expand_v2}
- {needs: shape, as: int64 list, to: "[]", for: "lite@2.14rc0", ops: set_value}
- {needs: shape, as: int64 list, to: "[]", for: "lite", ops: uniform_random}
- {needs: slope, as: float32, to: "0.2", for: "lite", ops: hard_sigmoid}
- {needs: spatial_scale, as: float32, to: "1.0", for: "lite", ops: roi_align}
- {needs: start_axis, as: int32, to: "1", for: "lite", ops: flatten_contiguous_range}
- {needs: step, as: float32, to: "1.0", for: "lite", ops: increment}
- {needs: stop_axis, as: int32, to: "1", for: "lite", ops: flatten_contiguous_range}
- {needs: stride, as: float32 list, to: "[16.0, 16.0]", for: "lite", ops: anchor_generator}
- {needs: strides, as: int32 list, to: "[1, 1]", for: "lite", ops: conv2d conv2d_transpose deformable_conv
   depthwise_conv2d im2sequence max_pool2d_with_index pool2d}
- {needs: strides, as: int32 list, to: "[1, 1]", for: "lite:arm lite:opencl", ops: depthwise_conv2d_transpose}
- {needs: target_lod, as: int32 list, to: "[]", for: "lite", ops: lod_reset}
- {needs: threshold, as: float32, to: "1.0", for: "lite", ops: thresholded_relu}
- {needs: threshold, as: float32, to: "20.0", for: "lite", ops: mish softplus}
- {needs: threshold, as: float32, to: "6.0", for: "lite", ops: hard_swish relu6}
- {needs: trans_x, as: bool, to: "0", for: "lite", ops: matmul_v2}
- {needs: trans_y, as: bool, to: "0", for: "lite", ops: matmul_v2}
- {needs: transpose_X, as: bool, to: "0", for: "lite", ops: matmul}
- {needs: transpose_Y, as: bool, to: "0", for: "lite", ops: matmul}
- {needs: use_gaussian, as: bool, to: "0", for: "lite", ops: matrix_nms}
- {needs: use_peepholes, as: bool, to: "1", for: "lite:arm lite:opencl", ops: lstm}
- {needs: value, as: float32, to: "0.0", for: "lite", ops: fill_any_like fill_constant pad3d}
- {needs: variances, as: float32 list, to: "[]", for: "lite", ops: prior_box}
- {needs: x_num_col_dims, as: int32, to: "1", for: "lite", ops: mul}
- {needs: y_num_col_dims, as: int32, to: "1", for: "lite", ops: mul}
