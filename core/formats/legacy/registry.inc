// Made by scripts/tools/legacy_registry.py from PaddlePaddle 2.6.2. registry.cpp explains the rows.
"abs acos acosh asin asinh atan atanh bernoulli bitwise_not ceil cos cosh digamma erf erfinv exp expm1 "
    "fill_zeros_like floor is_empty isfinite_v2 isinf_v2 isnan_v2 lgamma lod_array_length log log10 log1p log2 "
    "logical_not logsigmoid mean poisson reciprocal relu round rsqrt sequence_softmax share_data sigmoid sign silu "
    "sin sinh softsign sqrt square tan tanh tanh_shrink trunc | X | Out | ",
"accuracy | Out Indices Label | Accuracy Correct Total | ",
"addmm | Input X Y | Out | Beta:FLOAT=1.0 Alpha:FLOAT=1.0",
"affine_channel | X Scale Bias | Out | data_layout:STRING=AnyLayout",
"affine_grid:1 | Theta OutputShape? | Output | output_shape:INTS= align_corners:BOOLEAN=1",
"allclose:2 isclose | Input Other Rtol? Atol? | Out | rtol:STRING=1e-5 atol:STRING=1e-8 equal_nan:BOOLEAN=0",
"anchor_generator | Input | Anchors Variances | anchor_sizes:FLOATS aspect_ratios:FLOATS variances:FLOATS "
    "stride:FLOATS=16.0,16.0 offset:FLOAT=0.5",
"arg_max arg_min | X | Out | axis^:LONG keepdims:BOOLEAN=0 flatten:BOOLEAN=0 dtype:INT=3",
"argsort | X | Out Indices | axis:INT=-1 descending:BOOLEAN=0",
"assert | Cond Data* |  | summarize:LONG=-1",
"assign | X? | Out | ",
"assign_value |  | Out | shape:INTS dtype:INT bool_values:INTS= fp32_values:FLOATS= fp64_values:FLOAT64S= "
    "int32_values:INTS= int64_values:LONGS=",
"atan2 | X1 X2 | Out | ",
"auc:1 | Predict Label StatPos StatNeg InsTagWeight? | AUC StatPosOut StatNegOut | curve:STRING=ROC "
    "num_thresholds:INT=8191 slide_steps:INT=1",
"batch_norm | X Scale? Bias? Mean Variance MomentumTensor? | Y MeanOut VarianceOut SavedMean~ SavedVariance~ "
    "ReserveSpace?~ | is_test:BOOLEAN=0 momentum:FLOAT=0.9 epsilon:FLOAT=1e-05 data_layout:STRING=NCHW "
    "use_global_stats:BOOLEAN=0 trainable_statistics:BOOLEAN=0",
"bce_loss | X Label | Out | ",
"beam_search | pre_ids pre_scores ids? scores | selected_ids selected_scores parent_idx? | level:INT "
    "beam_size:INT end_id:INT is_accumulated:BOOLEAN=1",
"beam_search_decode | Ids Scores | SentenceIds SentenceScores | beam_size:INT end_id:INT",
"bicubic_interp bilinear_interp nearest_interp | X OutSize? SizeTensor*? Scale? | Out | data_layout:STRING=NCHW "
    "out_d:INT=0 out_h:INT=0 out_w:INT=0 scale:FLOAT=0.0 interp_method:STRING=bilinear align_corners:BOOLEAN=1 "
    "align_mode:INT=1",
"bicubic_interp_v2 bilinear_interp_v2 linear_interp_v2 nearest_interp_v2 trilinear_interp_v2 | X OutSize? "
    "SizeTensor*? Scale? | Out | data_layout:STRING=NCHW out_d:INT=0 out_h:INT=0 out_w:INT=0 scale:FLOATS= "
    "interp_method:STRING=bilinear align_corners:BOOLEAN=1 align_mode:INT=1",
"bilinear_tensor_product | X Y Weight Bias? | Out | ",
"bincount | X Weights? | Out | minlength^:INT=0",
"bitwise_and bitwise_or bitwise_xor bmm dot elementwise_fmax elementwise_fmin elementwise_heaviside equal_all "
    "kron logical_and logical_or logical_xor | X Y | Out | ",
"box_clip | Input ImInfo | Output | ",
"box_coder | PriorBox PriorBoxVar? TargetBox | OutputBox | code_type:STRING=encode_center_size "
    "box_normalized:BOOLEAN=1 axis:INT=0 variance:FLOATS=",
"brelu | X | Out | t_min:FLOAT=0.0 t_max:FLOAT=24.0",
"broadcast_tensors meshgrid | X* | Out* | ",
"cast | X | Out | out_dtype:INT in_dtype:INT use_mkldnn:BOOLEAN=0",
"celu elu | X | Out | alpha:FLOAT=1.0",
"channel_shuffle | X | Out | groups:INT data_format:STRING=NCHW",
"clip:1 | X Min? Max? | Out | min:FLOAT max:FLOAT",
"collect_fpn_proposals:1 | MultiLevelRois* MultiLevelScores* MultiLevelRoIsNum*? | FpnRois RoisNum? | "
    "post_nms_topN:INT",
"concat | X* AxisTensor? | Out | axis:INT=0",
"conditional_block conditional_block_infer | Cond* Input* | Out* Scope | sub_block:BLOCK "
    "is_scalar_condition:BOOLEAN=0",
"conv2d:1 | Input Filter | Output | strides:INTS=1,1 paddings:INTS=0,0 padding_algorithm:STRING=EXPLICIT "
    "dilations:INTS=1,1 groups:INT=1 data_format:STRING=NCHW",
"conv2d_transpose:2 depthwise_conv2d_transpose:1 | Input Filter Bias?~ | Output | strides:INTS=1,1 "
    "paddings:INTS=0,0 output_padding:INTS= output_size^:INTS= padding_algorithm:STRING=EXPLICIT groups:INT=1 "
    "dilations:INTS=1,1 data_format:STRING=NCHW",
"conv3d:1 | Input Filter | Output | strides:INTS=1,1,1 paddings:INTS=0,0,0 padding_algorithm:STRING=EXPLICIT "
    "groups:INT=1 dilations:INTS=1,1,1 data_format:STRING=NCDHW",
"conv3d_transpose:1 | Input Filter | Output | strides:INTS=1,1,1 paddings:INTS=0,0,0 output_padding:INTS= "
    "output_size:INTS= padding_algorithm:STRING=EXPLICIT groups:INT=1 dilations:INTS=1,1,1 data_format:STRING=NCHW",
"crf_decoding | Emission Transition Label? Length? | ViterbiPath | ",
"crop_tensor | X Shape? ShapeTensor*? Offsets? OffsetsTensor*? | Out | shape:INTS= offsets:INTS=",
"cross | X Y | Out | dim:INT=9",
"cross_entropy | X Label | Y | soft_label:BOOLEAN=0 ignore_index:INT=-100",
"cross_entropy2 | X Label | Y XShape MatchX | ignore_index:INT=-100",
"ctc_align | Input InputLength? | Output OutputLength? | blank:INT=0 merge_repeated:BOOLEAN=1 padding_value:INT=0",
"cumprod | X | Out | dim:INT",
"cumsum:1 | X | Out | axis^:INT=-1 flatten:BOOLEAN=0 exclusive:BOOLEAN=0 reverse:BOOLEAN=0",
"cvm | X CVM | Y | use_cvm:BOOLEAN=1",
"data_norm:1 | scale_w? bias? X BatchSize BatchSum BatchSquareSum | Y Means~ Scales~ | epsilon:FLOAT=1e-04 "
    "slot_dim:INT=-1 summary_decay_rate:FLOAT=0.9999999 enable_scale_and_shift:BOOLEAN=0 data_layout:STRING=NCHW "
    "sync_stats:BOOLEAN=0",
"deformable_conv | Input Offset Filter Mask | Output | strides:INTS=1,1 paddings:INTS=0,0 dilations:INTS=1,1 "
    "deformable_groups:INT=1 groups:INT=1 im2col_step:INT=64",
"deformable_conv_v1 | Input Offset Filter | Output | strides:INTS=1,1 paddings:INTS=0,0 dilations:INTS=1,1 "
    "groups:INT=1 deformable_groups:INT=1 im2col_step:INT=64",
"density_prior_box | Input Image | Boxes Variances | variances:FLOATS clip:BOOLEAN=1 flatten_to_2d:BOOLEAN=0 "
    "step_w:FLOAT=0.0 step_h:FLOAT=0.0 offset:FLOAT=0.5 fixed_sizes:FLOATS= fixed_ratios:FLOATS= densities:INTS=",
"depthwise_conv2d:1 | Input Filter | Output | strides:INTS=1,1 paddings:INTS=0,0 "
    "padding_algorithm:STRING=EXPLICIT groups:INT=1 dilations:INTS=1,1 data_format:STRING=NCHW",
"dequantize_linear quantize_linear | X Scale ZeroPoint InAccum?~ InState?~ | Y OutState?~ OutAccum?~ OutScale?~ |"
    " quant_axis:INT=0 bit_length:INT=8 round_type:INT=0 is_test:BOOLEAN=1 only_observer:BOOLEAN=0",
"diag_embed | Input | Out | offset:INT=0 dim1:INT=-2 dim2:INT=-1",
"diag_v2 | X | Out | offset:INT=0 padding_value:FLOAT=0.0",
"diagonal trace:1 | Input | Out | offset:INT=0 axis1:INT=0 axis2:INT=1",
"dist | X Y | Out | p:FLOAT=2.0",
"distribute_fpn_proposals:2 | FpnRois RoisNum? | MultiFpnRois* RestoreIndex MultiLevelRoIsNum*? | min_level:INT "
    "max_level:INT refer_level:INT refer_scale:INT pixel_offset:BOOLEAN=1",
"dropout | X Seed?~ | Out Mask~ | dropout_prob^:FLOAT=0.5 is_test:BOOLEAN=0 "
    "dropout_implementation:STRING=downgrade_in_infer fix_seed:BOOLEAN=0 seed:INT=0",
"einsum | Operands* | Out InnerCache*~ XShape*~ | equation:STRING",
"elementwise_add:1 elementwise_div:1 elementwise_floordiv elementwise_max elementwise_min elementwise_mod "
    "elementwise_mul:1 elementwise_pow:1 elementwise_sub:1 | X Y | Out | axis:INT=-1",
"empty | ShapeTensor? ShapeTensorList*? | Out | shape:LONGS= dtype:INT=5",
"equal:1 greater_equal:1 greater_than:1 less_equal:1 less_than:1 not_equal:1 | X Y | Out | axis:INT=-1 "
    "force_cpu:BOOLEAN=0",
"expand | X ExpandTimes? expand_times_tensor*? | Out | expand_times:INTS=",
"expand_as_v2 | X Y? | Out | target_shape:INTS=",
"expand_v2 | X Shape? expand_shapes_tensor*? | Out | shape:INTS=",
"exponential | X | Out | lambda:FLOAT=1.0",
"eye |  | Out | num_rows^:LONG num_columns^:LONG=-1 dtype:INT=5",
"fake_channel_wise_dequantize_max_abs:2 | X Scales* | Out | quant_bits:INTS=8 quant_axis:INT=0 "
    "x_num_col_dims:INT=1",
"fake_channel_wise_quantize_dequantize_abs_max | X | Out OutScale | quant_axis:INT=0 bit_length:INT=8 "
    "round_type:INT=1",
"fake_dequantize_max_abs | X Scale | Out | max_range:FLOAT",
"fake_quantize_dequantize_abs_max | X | Out OutScale | bit_length:INT=8 round_type:INT=1",
"fake_quantize_dequantize_moving_average_abs_max fake_quantize_moving_average_abs_max | X InScale InAccum? "
    "InState? | Out OutScale OutState? OutAccum? | moving_rate:FLOAT=0.9 bit_length:INT=8 is_test:BOOLEAN=0 "
    "round_type:INT=1",
"fake_quantize_range_abs_max | X InScale Iter? | Out OutScale OutScales? | window_size:INT=10000 bit_length:INT=8"
    " is_test:BOOLEAN=0 round_type:INT=1",
"fc | Input W Bias? | Out | in_num_col_dims:INT=1 activation_type:STRING= padding_weights:BOOLEAN=0",
"feed fetch | X | Out | col:INT",
"fill_any | X | Out | value^:FLOAT=0.0",
"fill_any_like | X | Out | value^:FLOAT=0.0 dtype:INT=-1",
"fill_constant:2 | ValueTensor? ShapeTensor? ShapeTensorList*? | Out | dtype:INT=5 shape:LONGS= value:FLOAT=0.0 "
    "str_value:STRING= force_cpu:BOOLEAN=0",
"fill_constant_batch_size_like | Input | Out | shape:INTS input_dim_idx:INT=0 output_dim_idx:INT=0 dtype:INT=5 "
    "value:FLOAT=0.0 str_value:STRING= force_cpu:BOOLEAN=0",
"flash_attn | q k v fixed_seed_offset? attn_mask? | out softmax softmax_lse seed_offset | dropout:FLOAT=0.0 "
    "causal:BOOLEAN=0 return_softmax:BOOLEAN=0 is_test:BOOLEAN=0 rng_name:STRING=",
"flatten2 | X | Out XShape~ | axis:INT=1",
"flatten_contiguous_range | X | Out XShape~ | start_axis:INT=1 stop_axis:INT=1",
"flip:1 | X | Out | axis:INTS",
"fold | X | Y | output_sizes:INTS kernel_sizes:INTS strides:INTS paddings:INTS dilations:INTS",
"frobenius_norm reduce_max reduce_mean reduce_min reduce_prod reduce_sum | X | Out | dim^:INTS=0 "
    "keep_dim:BOOLEAN=0 reduce_all:BOOLEAN=0 in_dtype:INT=-1 out_dtype:INT=-1",
"fused_conv2d fused_conv3d | Input Filter Bias? ResidualData? | Output | strides:INTS=1,1 paddings:INTS=0,0 "
    "padding_algorithm:STRING=EXPLICIT dilations:INTS=1,1 groups:INT=1 data_format:STRING=NCHW "
    "fuse_activation:STRING= fuse_residual_connection:BOOLEAN=0",
"fused_elementwise_add fused_elementwise_div fused_elementwise_mul fused_elementwise_sub | X Y | Out | "
    "axis:INT=-1 fuse_activation:STRING= fuse_alpha:FLOAT=0.0 fuse_beta:FLOAT=0.0 fused_output_scale:FLOAT=1.0 "
    "fused_unsqueeze2_axes:INTS= scale_x:FLOAT=1.0 scale_y:FLOAT=1.0 scale_out:FLOAT=1.0",
"fused_embedding_eltwise_layernorm | Ids* Embs* Bias Scale | Out | epsilon:FLOAT=1e-05",
"fused_fc_elementwise_layernorm | X W Y Bias0? Scale? Bias1? | Out Mean? Variance? | x_num_col_dims:INT=1 "
    "activation_type:STRING= epsilon:FLOAT=1e-05 begin_norm_axis:INT=1",
"fused_matmul | X Y ResidualData?~ | Out | trans_x:BOOLEAN=0 trans_y:BOOLEAN=0 matmul_alpha:FLOAT=1.0 "
    "fuse_activation:STRING= fuse_alpha:FLOAT=0.0 fuse_beta:FLOAT=0.0 fused_output_scale:FLOAT=1.0 "
    "fused_reshape_X:INTS= fused_transpose_X:INTS= fused_reshape_Y:INTS= fused_transpose_Y:INTS= "
    "fused_reshape_Out:INTS= fused_transpose_Out:INTS=",
"fused_softplus | X | Out | beta:FLOAT=1.0 threshold:FLOAT=20.0 fuse_activation:STRING= fuse_alpha:FLOAT=0.0 "
    "fuse_beta:FLOAT=0.0",
"fused_transpose | X | Out XShape~ | axis:INTS fused_squeeze2_axes:INTS= fused_unsqueeze2_axes:INTS= "
    "fused_reshape2_shape:INTS= scale:FLOAT=1.0 shift:FLOAT=0.0 output_data_type:STRING=",
"gather:1 | X Index Axis? | Out | axis:INT=0",
"gather_nd index_sample | X Index | Out | ",
"gather_tree | Ids Parents | Out | ",
"gaussian_random | ShapeTensor? ShapeTensorList*? | Out | shape:LONGS= mean:FLOAT=0.0 std:FLOAT=1.0 seed:INT=0 "
    "dtype:INT=5",
"gelu | X | Out | approximate:BOOLEAN=0",
"generate_proposals_v2:1 | Scores BboxDeltas ImShape Anchors Variances | RpnRois RpnRoiProbs RpnRoisNum? | "
    "pre_nms_topN:INT post_nms_topN:INT nms_thresh:FLOAT min_size:FLOAT eta:FLOAT pixel_offset:BOOLEAN=1",
"grid_sampler:1 | X Grid | Output | mode:STRING=bilinear padding_mode:STRING=zeros align_corners:BOOLEAN=1",
"group_norm | X Scale? Bias? | Y Mean~ Variance~ | epsilon:FLOAT=1e-05 groups:INT=-1 data_layout:STRING=NCHW",
"gru | Input H0? Weight Bias? | BatchGate~ BatchResetHiddenPrev~ BatchHidden~ Hidden | activation:STRING=tanh "
    "gate_activation:STRING=sigmoid is_reverse:BOOLEAN=0 origin_mode:BOOLEAN=0",
"gru_unit | Input HiddenPrev Weight Bias? | Gate~ ResetHiddenPrev~ Hidden | activation:INT=2 "
    "gate_activation:INT=1 origin_mode:BOOLEAN=0",
"gumbel_softmax | X | Out | temperature:FLOAT=1.0 hard:BOOLEAN=0 axis:INT=-1",
"hard_shrink:1 | X | Out | threshold:FLOAT=0.5",
"hard_sigmoid | X | Out | slope:FLOAT=0.2 offset:FLOAT=0.5",
"hard_swish | X | Out | threshold:FLOAT=6.0 scale:FLOAT=6.0 offset:FLOAT=3.0",
"huber_loss | X Y | Out Residual~ | delta:FLOAT",
"increment | X | Out | step:FLOAT=1.0",
"index_add | X Index AddValue | Out | axis:INT=0",
"index_put | x indices* value | out | accumulate:BOOLEAN=0",
"index_select | X Index | Out | dim:INT=0",
"instance_norm:1 | X Scale? Bias? | Y SavedMean~ SavedVariance~ | epsilon:FLOAT=1e-05",
"inverse | Input | Output | ",
"kthvalue | X | Out Indices | k:INT=1 axis:INT=-1 keepdim:BOOLEAN=0",
"layer_norm | X Scale? Bias? | Y Mean~ Variance~ | epsilon:FLOAT=1e-05 begin_norm_axis:INT=1",
"leaky_relu:1 | X | Out | alpha:FLOAT=0.02",
"lerp | X Y Weight | Out | ",
"linear_chain_crf | Emission Transition Label Length? | Alpha~ EmissionExps~ TransitionExps~ LogLikelihood | ",
"linspace:1 | Start Stop Num | Out | dtype:INT",
"lod_reset | X Y? | Out | target_lod:INTS= append:BOOLEAN=0",
"log_loss | Predicted Labels | Loss | epsilon:FLOAT",
"log_softmax softmax | X | Out | axis:INT=-1",
"logit | X | Out | eps:FLOAT=1e-06",
"logsumexp | X | Out | axis:INTS=0 keepdim:BOOLEAN=0 reduce_all:BOOLEAN=0",
"lookup_table:1 | W Ids | Out | is_sparse:BOOLEAN=0 is_distributed:BOOLEAN=0 padding_idx:LONG=-1 "
    "remote_prefetch:BOOLEAN=0 entry_config:STRING= is_test:BOOLEAN=0 entry:STRING=none table_class:STRING=none "
    "table_names:STRINGS= trainer_id:INT=0 slot:INT=0 grad_inplace:BOOLEAN=0 epmap:STRINGS= height_sections:LONGS=",
"lookup_table_v2:1 | Ids W | Out | padding_idx:LONG=-1",
"lrn | X | Out MidOut | n:INT=5 k:FLOAT=2.0 alpha:FLOAT=1e-04 beta:FLOAT=0.75 data_format:STRING=AnyLayout",
"lstm | Input H0? C0? Weight Bias | Hidden Cell BatchGate~ BatchCellPreAct~ | use_peepholes:BOOLEAN=1 "
    "is_reverse:BOOLEAN=0 is_test:BOOLEAN=0 gate_activation:STRING=sigmoid cell_activation:STRING=tanh "
    "candidate_activation:STRING=tanh",
"masked_select | X Mask | Y | ",
"matmul:1 | X Y | Out | transpose_X:BOOLEAN=0 transpose_Y:BOOLEAN=0 alpha:FLOAT=1.0 head_number:INT=1",
"matmul_v2 | X Y | Out | trans_x:BOOLEAN=0 trans_y:BOOLEAN=0",
"matrix_nms:1 | BBoxes Scores | Out Index RoisNum? | score_threshold:FLOAT nms_top_k:INT keep_top_k:INT "
    "post_threshold:FLOAT=0.0 use_gaussian:BOOLEAN=0 gaussian_sigma:FLOAT=2.0 background_label:INT=0 "
    "normalized:BOOLEAN=1",
"max_pool2d_with_index | X | Out Mask | ksize:INTS strides:INTS=1,1 paddings:INTS=0,0 global_pooling:BOOLEAN=0 "
    "adaptive:BOOLEAN=0",
"max_pool3d_with_index | X | Out Mask | ksize:INTS strides:INTS=1,1,1 paddings:INTS=0,0,0 "
    "global_pooling:BOOLEAN=0 adaptive:BOOLEAN=0",
"maxout | X | Out | groups:INT axis:INT=1",
"mish:1 | X | Out | threshold:FLOAT=20.0",
"moving_average_abs_max_scale:2 | X InAccum? InState? | Out? OutScale OutState? OutAccum? | moving_rate:FLOAT=0.9"
    " is_test:BOOLEAN=0",
"mul | X Y | Out | x_num_col_dims:INT=1 y_num_col_dims:INT=1",
"multiclass_nms | BBoxes Scores | Out | background_label:INT=0 score_threshold:FLOAT nms_top_k:INT "
    "nms_threshold:FLOAT=0.3 nms_eta:FLOAT=1.0 keep_top_k:INT normalized:BOOLEAN=1",
"multiclass_nms2 | BBoxes Scores | Out Index~ | background_label:INT=0 score_threshold:FLOAT nms_top_k:INT "
    "nms_threshold:FLOAT=0.3 nms_eta:FLOAT=1.0 keep_top_k:INT normalized:BOOLEAN=1",
"multiclass_nms3 | BBoxes Scores RoisNum? | Out Index NmsRoisNum? | score_threshold:FLOAT nms_top_k:INT "
    "keep_top_k:INT nms_threshold:FLOAT=0.3 normalized:BOOLEAN=1 nms_eta:FLOAT=1.0 background_label:INT=0",
"multihead_matmul | Input W Bias BiasQK? | Out | transpose_Q:BOOLEAN=0 transpose_K:BOOLEAN=1 "
    "transpose_V:BOOLEAN=0 alpha:FLOAT=1.0 head_number:INT=1",
"multinomial | X | Out | num_samples^:INT=1 replacement:BOOLEAN=0",
"mv | X Vec | Out | ",
"nms | Boxes | KeepBoxesIdxs | iou_threshold:FLOAT=1.0",
"norm | X | Out Norm~ | axis:INT epsilon:FLOAT=1e-10 is_test:BOOLEAN=0",
"one_hot_v2 | X depth_tensor? | Out | depth:INT=-1 dtype:INT=5 allow_out_of_range:BOOLEAN=0",
"p_norm:1 | X | Out | porder:FLOAT=2.0 axis:INT=-1 epsilon:FLOAT=1e-12 keepdim:BOOLEAN=0 asvector:BOOLEAN=0",
"pad | X | Out | paddings:INTS pad_value^:FLOAT=0.0",
"pad2d | X Paddings? | Out | paddings:INTS pad_value:FLOAT=0.0 mode:STRING=constant data_format:STRING=NCHW",
"pad3d | X Paddings? | Out | paddings:INTS mode:STRING=constant value:FLOAT=0.0 data_format:STRING=NCDHW",
"pixel_shuffle:1 | X | Out | upscale_factor:INT=1 data_format:STRING=NCHW",
"pixel_unshuffle | X | Out | downscale_factor:INT=1 data_format:STRING=NCHW",
"pool2d | X | Out | ksize^:INTS strides:INTS=1,1 paddings:INTS=0,0 ceil_mode:BOOLEAN=0 exclusive:BOOLEAN=1 "
    "data_format:STRING=NCHW pooling_type:STRING= global_pooling:BOOLEAN=0 adaptive:BOOLEAN=0 "
    "padding_algorithm:STRING=EXPLICIT",
"pool3d | X | Out | ksize:INTS strides:INTS=1,1,1 paddings:INTS=0,0,0 ceil_mode:BOOLEAN=0 exclusive:BOOLEAN=1 "
    "data_format:STRING=NCDHW pooling_type:STRING= global_pooling:BOOLEAN=0 adaptive:BOOLEAN=0 "
    "padding_algorithm:STRING=EXPLICIT",
"pow | X FactorTensor? | Out | factor:FLOAT=1.0",
"prelu | X Alpha | Out | data_format:STRING=NCHW mode:STRING=all",
"print:1 | In | Out | first_n:INT message:STRING summarize:INT print_tensor_name:BOOLEAN=1 "
    "print_tensor_type:BOOLEAN=1 print_tensor_shape:BOOLEAN=1 print_tensor_layout:BOOLEAN=1 "
    "print_tensor_lod:BOOLEAN=1 print_phase:STRING=BOTH is_forward:BOOLEAN=1",
"prior_box | Input Image | Boxes Variances | min_sizes:FLOATS max_sizes:FLOATS= aspect_ratios:FLOATS= "
    "variances:FLOATS= flip:BOOLEAN=1 clip:BOOLEAN=1 step_w:FLOAT=0.0 step_h:FLOAT=0.0 offset:FLOAT=0.5 "
    "min_max_aspect_ratios_order:BOOLEAN=0",
"psroi_pool | X ROIs RoisNum? | Out | pooled_height:INT=1 pooled_width:INT=1 output_channels:INT=1 "
    "spatial_scale:FLOAT=1.0",
"put_along_axis | Input Index Value | Result | Axis:INT Reduce:STRING=assign Include_self:BOOLEAN=1",
"pylayer | Input* | Out* Scope | blocks:BLOCKS",
"randint | ShapeTensor? ShapeTensorList*? | Out | low:INT high:INT shape:LONGS= dtype:INT=3 seed:INT=0",
"randperm |  | Out | n:INT dtype:INT=3 seed:INT=0",
"range | Start End Step | Out | ",
"read_from_array | X I X_W? | Out | ",
"recurrent | inputs* initial_states* parameters* | outputs* step_scopes | has_states:BOOLEAN=0 ex_states:STRINGS "
    "states:STRINGS sub_block:BLOCK reverse:BOOLEAN=0 is_train:BOOLEAN=1 skip_eager_deletion_vars:STRINGS=",
"reduce_all reduce_amax reduce_amin reduce_any | X AxisTensor? AxisTensorList*? | Out | dim:INTS=0 "
    "keep_dim:BOOLEAN=0 reduce_all:BOOLEAN=0 in_dtype:INT=-1 out_dtype:INT=-1",
"relu6 | X | Out | threshold:FLOAT=6.0",
"repeat_interleave | X RepeatsTensor? | Out | Repeats:INT=0 dim:INT=0",
"reshape | X Shape? ShapeTensor*? | Out | shape:INTS=",
"reshape2 | X Shape? ShapeTensor*? | Out XShape~ | shape:INTS=",
"reverse | X | Out | axis^:INTS",
"rms_norm | x bias? residual? norm_weight norm_bias? | out residual_out? | epsilon:FLOAT begin_norm_axis:INT "
    "quant_scale:FLOAT quant_round_type:INT quant_max_bound:FLOAT quant_min_bound:FLOAT",
"rnn | Input PreState* WeightList* SequenceLength? | Out DropoutState? State* Reserve~ | dropout_prob:FLOAT=0.0 "
    "is_bidirec:BOOLEAN=0 input_size:INT=10 hidden_size:INT=100 num_layers:INT=1 mode:STRING=RNN_TANH seed:INT=0 "
    "is_test:BOOLEAN=0",
"roi_align:3 | X ROIs RoisNum? | Out | pooled_height:INT=1 pooled_width:INT=1 spatial_scale:FLOAT=1.0 "
    "sampling_ratio:INT=-1 aligned:BOOLEAN=0",
"roi_pool:2 | X ROIs RoisNum? | Out Argmax~ | pooled_height:INT=1 pooled_width:INT=1 spatial_scale:FLOAT=1.0",
"roll:2 | X ShiftsTensor? | Out | shifts:LONGS= axis:LONGS=",
"rrelu | X | Out Noise~ | is_test:BOOLEAN=0 lower:FLOAT=0.125 upper:FLOAT=0.33333334",
"sampling_id | X | Out | min:FLOAT=0.0 max:FLOAT=1.0 seed:INT=0",
"scale | X ScaleTensor? | Out | scale:FLOAT=1.0 bias:FLOAT=0.0 bias_after_scale:BOOLEAN=1",
"scatter | X Ids Updates | Out | overwrite:BOOLEAN=1",
"scatter_nd_add | X Index Updates | Out | ",
"searchsorted | SortedSequence Values | Out | out_int32:BOOLEAN=0 right:BOOLEAN=0",
"select_input | X* Mask | Out | ",
"select_output | X Mask | Out* | ",
"selu | X | Out | scale:FLOAT=1.050701 alpha:FLOAT=1.6732632",
"sequence_conv | X PaddingData? Filter | Out | paddingTrainable:BOOLEAN=0 contextLength:INT contextStart:INT=0 "
    "contextStride:INT=1",
"sequence_mask | X MaxLenTensor? | Y | maxlen:INT=-1 out_dtype:INT",
"sequence_pool | X | Out MaxIndex~ | is_test:BOOLEAN=0 pooltype:STRING=AVERAGE pad_value:FLOAT=0.0",
"sequence_reverse | X | Y | ",
"set_value:4 | Input ValueTensor? StartsTensorList*? EndsTensorList*? StepsTensorList*? | Out | dtype:INT=5 "
    "axes:LONGS starts:LONGS= ends:LONGS= steps:LONGS= decrease_axes:LONGS= none_axes:LONGS= values:SCALARS= "
    "shape:LONGS=",
"shape size | Input | Out | ",
"shuffle_batch | X Seed | Out ShuffleIdx SeedOut | startup_seed:INT=0",
"shuffle_channel | X | Out | group:INT=1",
"sigmoid_cross_entropy_with_logits | X Label pos_weight? | Out | normalize:BOOLEAN=0 ignore_index:INT=-100",
"skip_layernorm | X Y Scale Bias | Out | epsilon:FLOAT begin_norm_axis:INT",
"slice | Input StartsTensor? EndsTensor? StartsTensorList*? EndsTensorList*? | Out | axes:INTS starts:INTS= "
    "ends:INTS= infer_flags:INTS= decrease_axis:INTS=",
"softmax_with_cross_entropy | Logits Label | Softmax Loss | soft_label:BOOLEAN=0 use_softmax:BOOLEAN=1 "
    "numeric_stable_mode:BOOLEAN=1 ignore_index:INT=-100 axis:INT=-1",
"softplus:1 | X | Out | beta:FLOAT=1.0 threshold:FLOAT=20.0",
"softshrink | X | Out | lambda:FLOAT=0.5",
"split | X AxisTensor? SectionsTensorList*? | Out* | sections:INTS= num:INT=0 axis:INT=0",
"squeeze2 | X | Out XShape~ | axes^:INTS=",
"stack | X* | Y | axis:INT=0",
"stanh | X | Out | scale_a:FLOAT=0.67 scale_b:FLOAT=1.7159",
"strided_slice | Input StartsTensor? StartsTensorList*? EndsTensor? EndsTensorList*? StridesTensor? "
    "StridesTensorList*? | Out | axes:INTS starts:INTS= ends:INTS= strides:INTS= infer_flags:INTS= "
    "decrease_axis:INTS=",
"sum | X* | Out | ",
"swish | X | Out | beta:FLOAT=1.0",
"take_along_axis | Input Index | Result | Axis:INT",
"temporal_shift | X | Out | seg_num:INT shift_ratio:FLOAT=0.25 data_format:STRING=NCHW",
"tensor_array_to_tensor | X | Out OutIndex | axis:INT=0 use_stack:BOOLEAN=0",
"thresholded_relu | X | Out | threshold:FLOAT=1.0",
"tile | X RepeatTimes? repeat_times_tensor*? | Out | repeat_times^:INTS=",
"top_k | X K? | Out Indices | k:INT=1",
"top_k_v2 | X K? | Out Indices | k:INT=1 axis:INT=-1 largest:BOOLEAN=1 sorted:BOOLEAN=1",
"top_p_sampling | x ps threshold? | out ids | seed:INT=-1",
"transpose | X | Out | axis:INTS data_format:STRING=AnyLayout",
"transpose2 | X | Out XShape~ | axis:INTS",
"tril_triu | X | Out | diagonal:INT=0 lower:BOOLEAN=0",
"truncated_gaussian_random |  | Out | shape:INTS mean:FLOAT=0.0 std:FLOAT=1.0 seed:INT=0 dtype:INT=5",
"unbind | X | Out* | axis:INT=0",
"unfold | X | Y | kernel_sizes:INTS strides:INTS paddings:INTS dilations:INTS",
"uniform_random | ShapeTensor? ShapeTensorList*? | Out | shape:LONGS= dtype:INT=5 min^:FLOAT=-1.0 max^:FLOAT=1.0 "
    "seed:INT=0 diag_num:INT=0 diag_step:INT=0 diag_val:FLOAT=1.0",
"uniform_random_batch_size_like | Input | Out | shape:INTS input_dim_idx:INT=0 output_dim_idx:INT=0 "
    "min:FLOAT=-1.0 max:FLOAT=1.0 seed:INT=0 diag_num:INT=0 diag_step:INT=0 diag_val:FLOAT=1.0 dtype:INT=5",
"unique | X | Out Indices? Index Counts? | return_index:BOOLEAN=0 return_inverse:BOOLEAN=0 "
    "return_counts:BOOLEAN=0 axis:INTS= dtype:INT=3 is_sorted:BOOLEAN=0",
"unpool | X Indices | Out | ksize:INTS unpooling_type:STRING strides:INTS=1,1 paddings:INTS=0,0 "
    "output_size^:INTS=0,0 data_format:STRING=NCHW",
"unsqueeze2 | X AxesTensor? AxesTensorList*? | Out XShape~ | axes:INTS=",
"unstack | X | Y* | axis:INT=0 num:INT=0",
"viterbi_decode | Input Transition Length | Scores Path | include_bos_eos_tag:BOOLEAN=1",
"warpctc | Logits Label LogitsLength? LabelLength? | Loss WarpCTCGrad~ | blank:INT=0 norm_by_times:BOOLEAN=0",
"where | Condition X Y | Out | ",
"where_index | Condition | Out | ",
"while | X* Condition* | Out* StepScopes | sub_block:BLOCK is_test:BOOLEAN=0",
"write_to_array | X I | Out | ",
"yolo_box:1 | X ImgSize | Boxes Scores | anchors:INTS= class_num:INT=1 conf_thresh:FLOAT=0.01 "
    "downsample_ratio:INT=32 clip_bbox:BOOLEAN=1 scale_x_y:FLOAT=1.0 iou_aware:BOOLEAN=0 iou_aware_factor:FLOAT=0.5",
