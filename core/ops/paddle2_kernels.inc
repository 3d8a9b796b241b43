// Made by scripts/tools/legacy_registry.py from PaddlePaddle 2.6.2. paddle2.cpp explains the rows.
"abs | complex128 complex64 float32 float64 int32 int64 | bfloat16 float32",
"accuracy addmm affine_channel affine_grid allclose anchor_generator bce_loss bernoulli bicubic_interp "
    "bilinear_tensor_product bmm box_clip box_coder brelu ceil celu channel_shuffle collect_fpn_proposals "
    "conv3d_transpose crf_decoding cross_entropy cross_entropy2 cvm data_norm deformable_conv_v1 density_prior_box "
    "depthwise_conv2d_transpose digamma dist distribute_fpn_proposals erfinv exponential "
    "fake_channel_wise_dequantize_max_abs fake_dequantize_max_abs floor frobenius_norm generate_proposals_v2 "
    "grid_sampler group_norm gru gru_unit gumbel_softmax hard_shrink hard_sigmoid huber_loss instance_norm inverse "
    "lerp lgamma linear_chain_crf logit logsumexp lstm matrix_nms max_pool2d_with_index max_pool3d_with_index maxout "
    "multiclass_nms multiclass_nms2 multiclass_nms3 multinomial mv nms norm p_norm pixel_shuffle pixel_unshuffle "
    "poisson pool3d psroi_pool reciprocal rnn rsqrt sampling_id selu sequence_conv sequence_pool sequence_softmax "
    "sigmoid_cross_entropy_with_logits softmax_with_cross_entropy softshrink tanh_shrink temporal_shift "
    "thresholded_relu top_k truncated_gaussian_random unfold unpool viterbi_decode warpctc yolo_box | float32 float64"
    " | ",
"acos acosh asin asinh atan atanh cos cosh einsum fold isclose logsigmoid silu sin sinh softsign stanh tan | "
    "complex128 complex64 float32 float64 | ",
"arg_max arg_min | float32 float64 int16 int32 int64 uint8 | ",
"argsort beam_search bincount crop_tensor cross diag_embed elementwise_fmax elementwise_fmin "
    "elementwise_heaviside elementwise_mod increment is_empty kthvalue linspace masked_select meshgrid pow randperm "
    "range reduce_amax reduce_amin reduce_prod scatter searchsorted sequence_mask shuffle_batch square top_k_v2 trunc"
    " unique where | float32 float64 int32 int64 | ",
"assert | bool | ",
"assign empty feed fetch fill_any index_put strided_slice | bfloat16 bool complex128 complex64 float16 float32 "
    "float64 int16 int32 int64 int8 uint8 | ",
"assign_value | bool float32 float64 int32 int64 int8 | ",
"atan2 beam_search_decode diag_v2 eye index_add lod_reset | float16 float32 float64 int32 int64 | ",
"auc fake_channel_wise_quantize_dequantize_abs_max fake_quantize_dequantize_abs_max "
    "fake_quantize_dequantize_moving_average_abs_max fake_quantize_moving_average_abs_max fake_quantize_range_abs_max"
    " log_loss moving_average_abs_max_scale quantize_linear | float32 | ",
"batch_norm conv3d gaussian_random round | float32 float64 | float32",
"bicubic_interp_v2 | bfloat16 float16 float32 float64 | ",
"bilinear_interp | float32 float64 uint8 | float32",
"bilinear_interp_v2 | bfloat16 float16 float32 float64 uint8 | bfloat16 float16 float32",
"bitwise_and bitwise_not bitwise_or bitwise_xor | bool int16 int32 int64 int8 uint8 | ",
"broadcast_tensors set_value tril_triu | bool complex128 complex64 float16 float32 float64 int32 int64 | ",
"clip reduce_max reduce_min | float32 float64 int32 int64 | bfloat16 float32",
"concat slice split transpose2 | bfloat16 bool complex128 complex64 float16 float32 float64 int16 int32 int64 "
    "int8 uint8 | bfloat16 float32 int8 uint8",
"conv2d depthwise_conv2d fc matmul mul pool2d | float32 float64 | bfloat16 float32 int8 uint8",
"conv2d_transpose elu gelu layer_norm leaky_relu log_softmax mish prelu relu relu6 shuffle_channel softmax sqrt "
    "swish | float32 float64 | bfloat16 float32",
"ctc_align gather_tree one_hot_v2 randint | int32 int64 | ",
"cumprod dot index_sample roll unstack | complex128 complex64 float32 float64 int32 int64 | ",
"cumsum | float32 float64 int16 int32 int64 | ",
"dequantize_linear | float32 float64 int8 | ",
"diagonal fill_zeros_like flip tile | bool complex128 complex64 float32 float64 int32 int64 | ",
"dropout uniform_random uniform_random_batch_size_like | bfloat16 float32 float64 | ",
"elementwise_add | complex128 complex64 float32 float64 int16 int32 int64 | bfloat16 float32 int8 uint8",
"elementwise_div | bool complex128 complex64 float32 float64 int16 int32 int64 int8 uint8 | bfloat16 float32",
"elementwise_floordiv | bfloat16 float16 float32 float64 int16 int32 int64 int8 uint8 | ",
"elementwise_max elementwise_min elementwise_pow repeat_interleave | bfloat16 float32 float64 int32 int64 | ",
"elementwise_mul | bfloat16 bool complex128 complex64 float32 float64 int32 int64 | bfloat16 float32 int8 uint8",
"elementwise_sub | bfloat16 complex128 complex64 float32 float64 int16 int32 int64 | bfloat16 float32 int8 uint8",
"equal greater_equal greater_than less_equal less_than not_equal | bfloat16 bool float16 float32 float64 int16 "
    "int32 int64 int8 uint8 | ",
"equal_all expand expand_as_v2 fill_constant_batch_size_like reduce_all reduce_any | bool float32 float64 int32 "
    "int64 | ",
"erf rrelu | float16 float32 float64 | ",
"exp | complex128 complex64 float16 float32 float64 int32 int64 | bfloat16 float32",
"expand_v2 reshape2 scale squeeze2 | bfloat16 bool complex128 complex64 float16 float32 float64 int16 int32 int64"
    " int8 uint8 | bfloat16 float32",
"expm1 kron trace | complex128 complex64 float16 float32 float64 int32 int64 | ",
"fill_any_like size | bfloat16 bool complex128 complex64 float16 float32 float64 int16 int32 int64 uint8 | ",
"fill_constant stack | bfloat16 bool complex128 complex64 float16 float32 float64 int16 int32 int64 int8 uint8 | "
    "float32",
"flatten2 | float32 float64 int32 int64 int8 uint8 | bfloat16 float32",
"flatten_contiguous_range | bfloat16 float32 float64 int16 int32 int64 int8 uint8 | ",
"gather | bfloat16 float32 float64 int32 int64 uint8 | ",
"gather_nd | bool complex128 complex64 float32 float64 int16 int32 int64 int8 uint8 | ",
"hard_swish sigmoid softplus tanh | complex128 complex64 float32 float64 | bfloat16 float32",
"index_select | bfloat16 complex128 complex64 float32 float64 int32 int64 | ",
"isfinite_v2 isinf_v2 isnan_v2 log log10 log1p log2 | bfloat16 float16 float32 float64 int32 int64 | ",
"linear_interp_v2 trilinear_interp_v2 | bfloat16 float16 float32 float64 uint8 | ",
"logical_and logical_not logical_or logical_xor | bool complex128 complex64 float32 float64 int16 int32 int64 "
    "int8 | ",
"lookup_table | bfloat16 float32 float64 int16 int8 | ",
"lookup_table_v2 | bfloat16 float16 float32 float64 int8 | ",
"lrn | float32 | float32",
"matmul_v2 | complex128 complex64 float32 float64 int32 int64 | bfloat16 float32 int8 uint8",
"mean | bfloat16 complex128 complex64 float32 float64 | ",
"nearest_interp | float32 float64 uint8 | float32 int8 uint8",
"nearest_interp_v2 | bfloat16 float16 float32 float64 int32 int64 uint8 | bfloat16 float16 float32 int8 uint8",
"pad | bfloat16 complex128 complex64 float32 float64 int32 int64 | float32",
"pad3d | complex128 complex64 float32 float64 int32 int64 | bfloat16 float16 float32",
"prior_box | float32 float64 | float32 float64 int8 uint8",
"put_along_axis scatter_nd_add sequence_reverse take_along_axis | float32 float64 int32 int64 uint8 | ",
"reduce_mean | bool complex128 complex64 float32 float64 int32 int64 | bfloat16 float32",
"reduce_sum | bfloat16 bool complex128 complex64 float32 float64 int16 int32 int64 int8 uint8 | bfloat16 float32",
"reshape | float32 float64 int16 int32 int64 | bfloat16 float32",
"reverse | bool float32 float64 int32 int64 uint8 | ",
"roi_align roi_pool | float32 float64 int32 | ",
"shape | bool complex128 complex64 float32 float64 int32 int64 int8 uint8 | bfloat16 float32 int8 uint8",
"share_data | bool float16 float32 float64 int32 int64 int8 uint8 | ",
"sign | float32 float64 int16 int32 int64 int8 uint8 | ",
"sum | bfloat16 complex128 complex64 float16 float32 float64 int32 int64 | bfloat16 float32",
"unbind | bfloat16 bool complex128 complex64 float16 float32 float64 int32 int64 | ",
"unsqueeze2 | bfloat16 bool complex128 complex64 float32 float64 int16 int32 int64 int8 uint8 | ",
"where_index | bfloat16 bool float32 float64 int16 int32 int64 | ",
