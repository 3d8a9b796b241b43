# Made by scripts/tools/backends/needs.py.
- {needs: Counts, as: float32, for: "paddle2onnx@1.3.1", ops: unique}
- {needs: Indices, as: int64, for: "paddle2onnx@1.3.1", ops: unique}
- {needs: NmsRoisNum, as: int32, for: "paddle2onnx@1.3.1", ops: multiclass_nms3}
- {needs: Repeats, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: repeat_interleave}
- {needs: adaptive, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: max_pool3d_with_index pool3d}
- {needs: align_corners, as: bool, to: "1", for: "paddle2onnx@1.3.1", ops: bicubic_interp_v2 bilinear_interp
   bilinear_interp_v2 grid_sampler linear_interp_v2 nearest_interp nearest_interp_v2 trilinear_interp_v2}
- {needs: align_mode, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: bicubic_interp_v2 bilinear_interp
   bilinear_interp_v2 linear_interp_v2 nearest_interp nearest_interp_v2 trilinear_interp_v2}
- {needs: aligned, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: roi_align}
- {needs: allow_out_of_range, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: one_hot_v2}
- {needs: alpha, as: float32, to: "0.02", for: "paddle2onnx@1.3.1", ops: leaky_relu}
- {needs: alpha, as: float32, to: "1.0", for: "paddle2onnx@1.3.1", ops: elu matmul}
- {needs: alpha, as: float32, to: "1.6732632", for: "paddle2onnx@1.3.1", ops: selu}
- {needs: anchors, as: int32 list, to: "[]", for: "paddle2onnx@1.3.1", ops: yolo_box}
- {needs: axes, as: int32 list, to: "[]", for: "paddle2onnx@1.3.1", ops: unsqueeze2}
- {needs: axis, as: int32 list, to: "[0]", for: "paddle2onnx@1.3.1", ops: logsumexp}
- {needs: axis, as: int32 list, to: "[]", for: "paddle2onnx@1.3.1", ops: unique}
- {needs: axis, as: int32, to: "-1", for: "paddle2onnx@1.3.1", ops: argsort cumsum elementwise_add elementwise_div
   elementwise_floordiv elementwise_max elementwise_min elementwise_mul elementwise_pow elementwise_sub equal
   log_softmax p_norm softmax softmax_with_cross_entropy top_k_v2}
- {needs: axis, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: concat split stack unbind unstack}
- {needs: axis, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: flatten2}
- {needs: axis, as: int64 list, to: "[]", for: "paddle2onnx@1.3.1", ops: roll}
- {needs: background_label, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: multiclass_nms3}
- {needs: begin_norm_axis, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: layer_norm}
- {needs: beta, as: float32, to: "1.0", for: "paddle2onnx@1.3.1", ops: softplus}
- {needs: bias, as: float32, to: "0.0", for: "paddle2onnx@1.3.1", ops: scale}
- {needs: bias_after_scale, as: bool, to: "1", for: "paddle2onnx@1.3.1", ops: scale}
- {needs: bit_length, as: int32, to: "8", for: "paddle2onnx@1.3.1", ops: dequantize_linear quantize_linear}
- {needs: ceil_mode, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: pool2d pool3d}
- {needs: class_num, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: yolo_box}
- {needs: clip_bbox, as: bool, to: "1", for: "paddle2onnx@1.3.1", ops: yolo_box}
- {needs: conf_thresh, as: float32, to: "0.01", for: "paddle2onnx@1.3.1", ops: yolo_box}
- {needs: data_format, as: text, to: "'NCDHW'", for: "paddle2onnx@1.3.1", ops: conv3d pad3d pool3d}
- {needs: data_format, as: text, to: "'NCHW'", for: "paddle2onnx@1.3.1", ops: conv2d conv2d_transpose depthwise_conv2d
   depthwise_conv2d_transpose pool2d temporal_shift}
- {needs: data_layout, as: text, to: "'AnyLayout'", for: "paddle2onnx@1.3.1", ops: affine_channel}
- {needs: data_layout, as: text, to: "'NCHW'", for: "paddle2onnx@1.3.1", ops: bicubic_interp_v2 bilinear_interp
   bilinear_interp_v2 data_norm linear_interp_v2 nearest_interp nearest_interp_v2 trilinear_interp_v2}
- {needs: decrease_axes, as: int64 list, to: "[]", for: "paddle2onnx@1.3.1", ops: set_value}
- {needs: deformable_groups, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: deformable_conv}
- {needs: depth, as: int32, to: "-1", for: "paddle2onnx@1.3.1", ops: one_hot_v2}
- {needs: descending, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: argsort}
- {needs: dilations, as: int32 list, to: "[1, 1, 1]", for: "paddle2onnx@1.3.1", ops: conv3d}
- {needs: dilations, as: int32 list, to: "[1, 1]", for: "paddle2onnx@1.3.1", ops: conv2d conv2d_transpose
   deformable_conv depthwise_conv2d depthwise_conv2d_transpose}
- {needs: dim, as: int32 list, to: "[0]", for: "paddle2onnx@1.3.1", ops: reduce_all reduce_any reduce_max reduce_mean
   reduce_min reduce_prod reduce_sum}
- {needs: dim, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: index_select repeat_interleave}
- {needs: downsample_ratio, as: int32, to: "32", for: "paddle2onnx@1.3.1", ops: yolo_box}
- {needs: dropout_implementation, as: text, to: "'downgrade_in_infer'", for: "paddle2onnx@1.3.1", ops: dropout}
- {needs: dropout_prob, as: float32, to: "0.0", for: "paddle2onnx@1.3.1", ops: rnn}
- {needs: dropout_prob, as: float32, to: "0.5", for: "paddle2onnx@1.3.1", ops: dropout}
- {needs: dtype, as: int32, to: "3", for: "paddle2onnx@1.3.1", ops: arg_max arg_min unique}
- {needs: dtype, as: int32, to: "5", for: "paddle2onnx@1.3.1", ops: empty fill_constant_batch_size_like one_hot_v2}
- {needs: epsilon, as: float32, to: "1e-04", for: "paddle2onnx@1.3.1", ops: data_norm}
- {needs: epsilon, as: float32, to: "1e-05", for: "paddle2onnx@1.3.1", ops: batch_norm group_norm instance_norm
   layer_norm}
- {needs: exclusive, as: bool, to: "1", for: "paddle2onnx@1.3.1", ops: pool3d}
- {needs: factor, as: float32, to: "1.0", for: "paddle2onnx@1.3.1", ops: pow}
- {needs: flatten, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: arg_max arg_min cumsum}
- {needs: global_pooling, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: max_pool2d_with_index max_pool3d_with_index
   pool2d pool3d}
- {needs: groups, as: int32, to: "-1", for: "paddle2onnx@1.3.1", ops: group_norm}
- {needs: groups, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: conv2d conv2d_transpose conv3d deformable_conv
   depthwise_conv2d depthwise_conv2d_transpose}
- {needs: hidden_size, as: int32, to: "100", for: "paddle2onnx@1.3.1", ops: rnn}
- {needs: ignore_index, as: int32, to: "-100", for: "paddle2onnx@1.3.1", ops: softmax_with_cross_entropy}
- {needs: im2col_step, as: int32, to: "64", for: "paddle2onnx@1.3.1", ops: deformable_conv}
- {needs: in_dtype, as: int32, to: "-1", for: "paddle2onnx@1.3.1", ops: reduce_all reduce_any reduce_max reduce_mean
   reduce_min reduce_prod reduce_sum}
- {needs: input_dim_idx, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: fill_constant_batch_size_like}
- {needs: input_size, as: int32, to: "10", for: "paddle2onnx@1.3.1", ops: rnn}
- {needs: iou_aware, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: yolo_box}
- {needs: iou_aware_factor, as: float32, to: "0.5", for: "paddle2onnx@1.3.1", ops: yolo_box}
- {needs: is_bidirec, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: rnn}
- {needs: k, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: top_k top_k_v2}
- {needs: keep_dim, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: reduce_all reduce_any reduce_max reduce_mean
   reduce_min reduce_prod reduce_sum}
- {needs: keepdim, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: logsumexp p_norm}
- {needs: keepdims, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: arg_max arg_min}
- {needs: lambda, as: float32, to: "0.5", for: "paddle2onnx@1.3.1", ops: softshrink}
- {needs: largest, as: bool, to: "1", for: "paddle2onnx@1.3.1", ops: top_k_v2}
- {needs: length, as: int32, to: "-1", for: "paddle2onnx@1.3.1", ops: partial_concat partial_sum}
- {needs: mean, as: float32, to: "0.0", for: "paddle2onnx@1.3.1", ops: gaussian_random}
- {needs: mode, as: text, to: "'RNN_TANH'", for: "paddle2onnx@1.3.1", ops: rnn}
- {needs: mode, as: text, to: "'bilinear'", for: "paddle2onnx@1.3.1", ops: grid_sampler}
- {needs: mode, as: text, to: "'constant'", for: "paddle2onnx@1.3.1", ops: pad3d}
- {needs: momentum, as: float32, to: "0.9", for: "paddle2onnx@1.3.1", ops: batch_norm}
- {needs: nms_eta, as: float32, to: "1.0", for: "paddle2onnx@1.3.1", ops: multiclass_nms3}
- {needs: nms_threshold, as: float32, to: "0.3", for: "paddle2onnx@1.3.1", ops: multiclass_nms3}
- {needs: none_axes, as: int64 list, to: "[]", for: "paddle2onnx@1.3.1", ops: set_value}
- {needs: normalized, as: bool, to: "1", for: "paddle2onnx@1.3.1", ops: multiclass_nms3}
- {needs: num, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: split}
- {needs: num_columns, as: int64, to: "-1", for: "paddle2onnx@1.3.1", ops: eye}
- {needs: num_layers, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: rnn}
- {needs: offset, as: float32, to: "0.5", for: "paddle2onnx@1.3.1", ops: hard_sigmoid}
- {needs: offset, as: float32, to: "3.0", for: "paddle2onnx@1.3.1", ops: hard_swish}
- {needs: out_d, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: bicubic_interp_v2 bilinear_interp bilinear_interp_v2
   linear_interp_v2 nearest_interp nearest_interp_v2 trilinear_interp_v2}
- {needs: out_dtype, as: int32, to: "-1", for: "paddle2onnx@1.3.1", ops: reduce_all reduce_any reduce_max reduce_mean
   reduce_min reduce_prod reduce_sum}
- {needs: out_h, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: bicubic_interp_v2 bilinear_interp bilinear_interp_v2
   linear_interp_v2 nearest_interp nearest_interp_v2 trilinear_interp_v2}
- {needs: out_w, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: bicubic_interp_v2 bilinear_interp bilinear_interp_v2
   linear_interp_v2 nearest_interp nearest_interp_v2 trilinear_interp_v2}
- {needs: output_dim_idx, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: fill_constant_batch_size_like}
- {needs: output_size, as: int32 list, to: "[]", for: "paddle2onnx@1.3.1", ops: conv2d_transpose
   depthwise_conv2d_transpose}
- {needs: overwrite, as: bool, to: "1", for: "paddle2onnx@1.3.1", ops: scatter}
- {needs: p, as: float32, to: "2.0", for: "paddle2onnx@1.3.1", ops: dist}
- {needs: pad_value, as: float32, to: "0.0", for: "paddle2onnx@1.3.1", ops: pad}
- {needs: padding_algorithm, as: text, to: "'EXPLICIT'", for: "paddle2onnx@1.3.1", ops: conv2d_transpose conv3d
   depthwise_conv2d_transpose pool3d}
- {needs: padding_idx, as: int64, to: "-1", for: "paddle2onnx@1.3.1", ops: lookup_table lookup_table_v2}
- {needs: padding_mode, as: text, to: "'zeros'", for: "paddle2onnx@1.3.1", ops: grid_sampler}
- {needs: paddings, as: int32 list, to: "[0, 0, 0]", for: "paddle2onnx@1.3.1", ops: conv3d max_pool3d_with_index pool3d}
- {needs: paddings, as: int32 list, to: "[0, 0]", for: "paddle2onnx@1.3.1", ops: conv2d conv2d_transpose deformable_conv
   depthwise_conv2d depthwise_conv2d_transpose max_pool2d_with_index pool2d}
- {needs: pooled_height, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: roi_align}
- {needs: pooled_width, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: roi_align}
- {needs: pooling_type, as: text, to: "''", for: "paddle2onnx@1.3.1", ops: pool2d pool3d}
- {needs: porder, as: float32, to: "2.0", for: "paddle2onnx@1.3.1", ops: p_norm}
- {needs: quant_axis, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: dequantize_linear quantize_linear}
- {needs: reduce_all, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: logsumexp reduce_all reduce_any reduce_max
   reduce_mean reduce_min reduce_prod reduce_sum}
- {needs: sampling_ratio, as: int32, to: "-1", for: "paddle2onnx@1.3.1", ops: roi_align}
- {needs: scale, as: float32 list, to: "[]", for: "paddle2onnx@1.3.1", ops: bicubic_interp_v2 bilinear_interp_v2
   linear_interp_v2 nearest_interp_v2 trilinear_interp_v2}
- {needs: scale, as: float32, to: "0.0", for: "paddle2onnx@1.3.1", ops: bilinear_interp nearest_interp}
- {needs: scale, as: float32, to: "1.0", for: "paddle2onnx@1.3.1", ops: scale}
- {needs: scale, as: float32, to: "1.050701", for: "paddle2onnx@1.3.1", ops: selu}
- {needs: scale, as: float32, to: "6.0", for: "paddle2onnx@1.3.1", ops: hard_swish}
- {needs: scale_x_y, as: float32, to: "1.0", for: "paddle2onnx@1.3.1", ops: yolo_box}
- {needs: sections, as: int32 list, to: "[]", for: "paddle2onnx@1.3.1", ops: split}
- {needs: seed, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: gaussian_random rnn}
- {needs: shape, as: int32 list, to: "[]", for: "paddle2onnx@1.3.1", ops: expand_v2 reshape2}
- {needs: shape, as: int64 list, to: "[]", for: "paddle2onnx@1.3.1", ops: empty fill_constant gaussian_random set_value}
- {needs: shift_ratio, as: float32, to: "0.25", for: "paddle2onnx@1.3.1", ops: temporal_shift}
- {needs: slope, as: float32, to: "0.2", for: "paddle2onnx@1.3.1", ops: hard_sigmoid}
- {needs: soft_label, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: softmax_with_cross_entropy}
- {needs: sorted, as: bool, to: "1", for: "paddle2onnx@1.3.1", ops: top_k_v2}
- {needs: spatial_scale, as: float32, to: "1.0", for: "paddle2onnx@1.3.1", ops: roi_align}
- {needs: start_axis, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: flatten_contiguous_range}
- {needs: start_index, as: int32, to: "0", for: "paddle2onnx@1.3.1", ops: partial_concat partial_sum}
- {needs: std, as: float32, to: "1.0", for: "paddle2onnx@1.3.1", ops: gaussian_random}
- {needs: stop_axis, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: flatten_contiguous_range}
- {needs: strides, as: int32 list, to: "[1, 1, 1]", for: "paddle2onnx@1.3.1", ops: conv3d max_pool3d_with_index pool3d}
- {needs: strides, as: int32 list, to: "[1, 1]", for: "paddle2onnx@1.3.1", ops: conv2d conv2d_transpose deformable_conv
   depthwise_conv2d depthwise_conv2d_transpose max_pool2d_with_index pool2d}
- {needs: t_max, as: float32, to: "24.0", for: "paddle2onnx@1.3.1", ops: brelu}
- {needs: t_min, as: float32, to: "0.0", for: "paddle2onnx@1.3.1", ops: brelu}
- {needs: target_shape, as: int32 list, to: "[]", for: "paddle2onnx@1.3.1", ops: expand_as_v2}
- {needs: threshold, as: float32, to: "0.5", for: "paddle2onnx@1.3.1", ops: hard_shrink}
- {needs: threshold, as: float32, to: "1.0", for: "paddle2onnx@1.3.1", ops: thresholded_relu}
- {needs: threshold, as: float32, to: "20.0", for: "paddle2onnx@1.3.1", ops: mish softplus}
- {needs: threshold, as: float32, to: "6.0", for: "paddle2onnx@1.3.1", ops: hard_swish}
- {needs: trans_x, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: matmul_v2}
- {needs: trans_y, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: matmul_v2}
- {needs: transpose_X, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: matmul}
- {needs: transpose_Y, as: bool, to: "0", for: "paddle2onnx@1.3.1", ops: matmul}
- {needs: upscale_factor, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: pixel_shuffle}
- {needs: value, as: float32, to: "0.0", for: "paddle2onnx@1.3.1", ops: fill_any_like fill_constant
   fill_constant_batch_size_like pad3d}
- {needs: x_num_col_dims, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: mul}
- {needs: y_num_col_dims, as: int32, to: "1", for: "paddle2onnx@1.3.1", ops: mul}
