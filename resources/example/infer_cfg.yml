draw_threshold: 0.5
Preprocess:
- {type: Resize, target_size: [128, 128], keep_ratio: true, interp: 3}
- {type: Pad, size: [128, 128], fill_value: [114, 114, 114]}
- {type: NormalizeImage, is_scale: true, mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5]}
- {type: Permute}
label_list: [circle, square, triangle]
