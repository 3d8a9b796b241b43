# Made by scripts/tools/backends/needs.py.
- {needs: adaptive, as: bool, to: "0", for: "openvino@2026.5.1", ops: max_pool2d_with_index max_pool3d_with_index pool2d
   pool3d}
- {needs: alpha, as: float32, to: "0.02", for: "openvino@2026.5.1", ops: leaky_relu}
- {needs: anchors, as: int32 list, to: "[]", for: "openvino@2026.5.1", ops: yolo_box}
- {needs: axes, as: int32 list, to: "[]", for: "openvino@2026.5.1", ops: unsqueeze2}
- {needs: axis, as: int32 list, to: "[]", for: "openvino@2026.5.1", ops: unique}
- {needs: axis, as: int32, to: "-1", for: "openvino@2026.5.1", ops: elementwise_add elementwise_div elementwise_max
   elementwise_min elementwise_mod elementwise_mul elementwise_pow elementwise_sub equal greater_equal greater_than
   less_equal less_than not_equal softmax}
- {needs: axis, as: int32, to: "0", for: "openvino@2026.5.1", ops: concat}
- {needs: axis, as: int64 list, to: "[]", for: "openvino@2026.5.1", ops: roll}
- {needs: background_label, as: int32, to: "0", for: "openvino@2026.5.1", ops: matrix_nms multiclass_nms3}
- {needs: beta, as: float32, to: "1.0", for: "openvino@2026.5.1", ops: softplus}
- {needs: bias, as: float32, to: "0.0", for: "openvino@2026.5.1", ops: scale}
- {needs: bias_after_scale, as: bool, to: "1", for: "openvino@2026.5.1", ops: scale}
- {needs: class_num, as: int32, to: "1", for: "openvino@2026.5.1", ops: yolo_box}
- {needs: clip_bbox, as: bool, to: "1", for: "openvino@2026.5.1", ops: yolo_box}
- {needs: conf_thresh, as: float32, to: "0.01", for: "openvino@2026.5.1", ops: yolo_box}
- {needs: data_format, as: text, to: "'NCDHW'", for: "openvino@2026.5.1", ops: pad3d}
- {needs: data_format, as: text, to: "'NCHW'", for: "openvino@2026.5.1", ops: conv2d conv2d_transpose depthwise_conv2d
   depthwise_conv2d_transpose}
- {needs: decrease_axes, as: int64 list, to: "[]", for: "openvino@2026.5.1", ops: set_value}
- {needs: deformable_groups, as: int32, to: "1", for: "openvino@2026.5.1", ops: deformable_conv deformable_conv_v1}
- {needs: depth, as: int32, to: "-1", for: "openvino@2026.5.1", ops: one_hot_v2}
- {needs: diagonal, as: int32, to: "0", for: "openvino@2026.5.1", ops: tril_triu}
- {needs: dilations, as: int32 list, to: "[1, 1]", for: "openvino@2026.5.1", ops: conv2d conv2d_transpose
   deformable_conv deformable_conv_v1 depthwise_conv2d depthwise_conv2d_transpose}
- {needs: dim, as: int32 list, to: "[0]", for: "openvino@2026.5.1", ops: reduce_all reduce_any reduce_max reduce_mean
   reduce_min reduce_prod reduce_sum}
- {needs: downsample_ratio, as: int32, to: "32", for: "openvino@2026.5.1", ops: yolo_box}
- {needs: dropout_implementation, as: text, to: "'downgrade_in_infer'", for: "openvino@2026.5.1", ops: dropout}
- {needs: dropout_prob, as: float32, to: "0.5", for: "openvino@2026.5.1", ops: dropout}
- {needs: dtype, as: int32, to: "3", for: "openvino@2026.5.1", ops: arg_max arg_min unique}
- {needs: dtype, as: int32, to: "5", for: "openvino@2026.5.1", ops: fill_constant fill_constant_batch_size_like
   set_value}
- {needs: factor, as: float32, to: "1.0", for: "openvino@2026.5.1", ops: pow}
- {needs: flatten, as: bool, to: "0", for: "openvino@2026.5.1", ops: arg_max arg_min}
- {needs: gaussian_sigma, as: float32, to: "2.0", for: "openvino@2026.5.1", ops: matrix_nms}
- {needs: global_pooling, as: bool, to: "0", for: "openvino@2026.5.1", ops: max_pool2d_with_index pool2d pool3d}
- {needs: groups, as: int32, to: "-1", for: "openvino@2026.5.1", ops: group_norm}
- {needs: groups, as: int32, to: "1", for: "openvino@2026.5.1", ops: conv2d conv2d_transpose deformable_conv
   deformable_conv_v1 depthwise_conv2d depthwise_conv2d_transpose}
- {needs: input_dim_idx, as: int32, to: "0", for: "openvino@2026.5.1", ops: fill_constant_batch_size_like}
- {needs: keep_dim, as: bool, to: "0", for: "openvino@2026.5.1", ops: reduce_all reduce_any reduce_max reduce_mean
   reduce_min reduce_prod reduce_sum}
- {needs: lower, as: bool, to: "0", for: "openvino@2026.5.1", ops: tril_triu}
- {needs: mode, as: text, to: "'RNN_TANH'", for: "openvino@2026.5.1", ops: rnn}
- {needs: mode, as: text, to: "'constant'", for: "openvino@2026.5.1", ops: pad3d}
- {needs: nms_eta, as: float32, to: "1.0", for: "openvino@2026.5.1", ops: multiclass_nms3}
- {needs: nms_threshold, as: float32, to: "0.3", for: "openvino@2026.5.1", ops: multiclass_nms3}
- {needs: num, as: int32, to: "0", for: "openvino@2026.5.1", ops: split}
- {needs: out_d, as: int32, to: "0", for: "openvino@2026.5.1", ops: bicubic_interp_v2 bilinear_interp bilinear_interp_v2
   linear_interp_v2 nearest_interp nearest_interp_v2 trilinear_interp_v2}
- {needs: out_h, as: int32, to: "0", for: "openvino@2026.5.1", ops: bicubic_interp_v2 bilinear_interp bilinear_interp_v2
   linear_interp_v2 nearest_interp nearest_interp_v2 trilinear_interp_v2}
- {needs: out_w, as: int32, to: "0", for: "openvino@2026.5.1", ops: bicubic_interp_v2 bilinear_interp bilinear_interp_v2
   linear_interp_v2 nearest_interp nearest_interp_v2 trilinear_interp_v2}
- {needs: output_dim_idx, as: int32, to: "0", for: "openvino@2026.5.1", ops: fill_constant_batch_size_like}
- {needs: overwrite, as: bool, to: "1", for: "openvino@2026.5.1", ops: scatter}
- {needs: padding_algorithm, as: text, to: "'EXPLICIT'", for: "openvino@2026.5.1", ops: conv2d conv2d_transpose
   depthwise_conv2d depthwise_conv2d_transpose}
- {needs: padding_idx, as: int64, to: "-1", for: "openvino@2026.5.1", ops: lookup_table_v2}
- {needs: paddings, as: int32 list, to: "[0, 0]", for: "openvino@2026.5.1", ops: conv2d conv2d_transpose deformable_conv
   deformable_conv_v1 depthwise_conv2d depthwise_conv2d_transpose max_pool2d_with_index pool2d}
- {needs: post_threshold, as: float32, to: "0.0", for: "openvino@2026.5.1", ops: matrix_nms}
- {needs: quant_axis, as: int32, to: "0", for: "openvino@2026.5.1", ops: quantize_linear}
- {needs: scale, as: float32 list, to: "[]", for: "openvino@2026.5.1", ops: bicubic_interp_v2 bilinear_interp_v2
   linear_interp_v2 nearest_interp_v2 trilinear_interp_v2}
- {needs: scale, as: float32, to: "0.0", for: "openvino@2026.5.1", ops: bilinear_interp nearest_interp}
- {needs: scale, as: float32, to: "1.0", for: "openvino@2026.5.1", ops: scale}
- {needs: shape, as: int32 list, to: "[]", for: "openvino@2026.5.1", ops: reshape2}
- {needs: shape, as: int64 list, to: "[]", for: "openvino@2026.5.1", ops: fill_constant set_value}
- {needs: start_axis, as: int32, to: "1", for: "openvino@2026.5.1", ops: flatten_contiguous_range}
- {needs: stop_axis, as: int32, to: "1", for: "openvino@2026.5.1", ops: flatten_contiguous_range}
- {needs: strides, as: int32 list, to: "[1, 1]", for: "openvino@2026.5.1", ops: conv2d conv2d_transpose deformable_conv
   deformable_conv_v1 depthwise_conv2d depthwise_conv2d_transpose max_pool2d_with_index pool2d}
- {needs: strides, as: int32 list, to: "[]", for: "openvino@2026.5.1", ops: strided_slice}
- {needs: threshold, as: float32, to: "20.0", for: "openvino@2026.5.1", ops: softplus}
- {needs: use_gaussian, as: bool, to: "0", for: "openvino@2026.5.1", ops: matrix_nms}
- {needs: value, as: float32, to: "0.0", for: "openvino@2026.5.1", ops: fill_constant fill_constant_batch_size_like}
