"""Each case gives a settings file, and the tensors that its own toolkit makes of a picture by it."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from PIL import Image

import onnx

from .toolkits import definitions

CLI = os.environ.get("SHEARS_CLI") or Path(__file__).resolve().parents[2] / "build" / "bin" / "shears-cli"
DETECTOR = """g (float[N,3,H,W] image, float[N,2] im_shape, float[N,2] scale_factor) => (float[N,3,H,W] y, float[N,2] z)
    { y = Relu(image) z = Add(im_shape, scale_factor) }"""
MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
SIZES = [(213, 320), (301, 173), (37, 411), (50, 41)]
# OpenCV and Pillow resize bytes in fixed point, which may round to the next level. Pillow rounds twice.
LEVELS, PILLOW_LEVELS = 1.01, 2.01

OCR, CLAS, SEG, X3 = "paddleocr==2.10.0", "paddleclas==2.6.0", "paddleseg==2.8.0", "paddlex==3.7.2"
X3_MODELS = "paddlex/inference/models"


def photograph(height, width):
    """Has smooth parts, sharp edges and noise, so that every filter shows."""
    rng = np.random.default_rng([height, width])
    picture = cv2.resize(rng.integers(256, size=(5, 7, 3), dtype=np.uint8), (width, height))
    picture[height // 3 : height // 2, width // 4 : width // 2] = 255, 0, 30
    picture[-height // 3 :] = rng.integers(256, size=picture[-height // 3 :].shape)
    return picture


def run_shears(folder, settings, picture, suffix=".png", graph=DETECTOR):
    onnx.save(onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 13]> {graph}'), folder / "model.onnx")
    (folder / "inference.yml").write_text(yaml.safe_dump(settings))
    file = folder / f"picture{suffix}"
    if picture is not None:
        Image.fromarray(picture).save(file)
    line = [CLI, "run", folder, "--picture", file, "--save-inputs", folder / "in.npz", "--json"]
    answer = json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE, timeout=60).stdout)
    assert answer["warnings"] == []
    return dict(np.load(folder / "in.npz")), answer


def typed(steps):
    return [{"type": name, **options} for name, options in steps]


def named(steps):
    return [{name: options} for name, options in steps]


def chw(picture):
    return np.transpose(picture, (2, 0, 1))


def paddle_detection(steps, rgb):
    """PaddleDetection's wheel lacks its deployment code, of which PaddleClas has a copy."""
    code = definitions(CLAS, "paddleclas/deploy/python/det_preprocess.py")
    info = {"input_shape": [3, 0, 0], "im_shape": rgb.shape[:2], "scale_factor": (1, 1)}
    for name, options in steps:
        if name == "LetterBoxResize":
            tracking = definitions("paddledet==2.6.0", "ppdet/data/transform/mot_operators.py", Gt2TTFTarget=object)
            info = tracking.LetterBoxResize(**options).apply({"image": rgb, "im_shape": rgb.shape[:2]})
            rgb = info["image"]
        else:
            rgb, info = getattr(code, f"Det{name}")(**options)(rgb, info)
    return {"Preprocess": typed(steps)}, {
        "image": rgb,
        "im_shape": info["im_shape"],
        "scale_factor": info["scale_factor"],
    }


def paddle_ocr(steps, rgb):
    code = vars(definitions(OCR, "paddleocr/ppocr/data/imaug/operators.py"))
    code = code | vars(definitions(OCR, "paddleocr/ppocr/data/imaug/rec_img_aug.py"))
    data = {"image": rgb[:, :, ::-1].copy()}
    for name, options in steps:
        data = code[name](**options)(data)
    listed = named([("DecodeImage", {"img_mode": "BGR"}), *steps, ("KeepKeys", {"keep_keys": ["image"]})])
    return {"PreProcess": {"transform_ops": listed}}, {"image": data["image"]}


def paddle_clas(steps, rgb):
    code = definitions(CLAS, "paddleclas/deploy/python/preprocess.py")
    for name, options in steps:
        rgb = getattr(code, name)(**options)(rgb)
    return {"PreProcess": {"transform_ops": named(steps)}}, {"image": chw(rgb)}


def paddle_seg(steps, rgb):
    functional = definitions(SEG, "paddleseg/transforms/functional.py")
    code = definitions(SEG, "paddleseg/transforms/transforms.py", functional=functional)
    compose = code.Compose([getattr(code, name)(**options) for name, options in steps])
    return {"Deploy": {"transforms": typed(steps)}}, {
        "image": compose({"img": rgb[:, :, ::-1].astype("float32")})["img"]
    }


def paddlex_2(steps, rgb):
    helpers = vars(definitions("paddlex==2.1.0", "paddlex/cv/transforms/functions.py"))
    code = definitions("paddlex==2.1.0", "paddlex/cv/transforms/operators.py", **helpers)
    sample = {"image": rgb, "scale_factor": (1, 1)}
    for name, options in steps:
        sample = getattr(code, name)(**options).apply(sample)
    settings = {"version": "2.1.0", "Transforms": named(steps)}
    return settings, {
        "image": chw(sample["image"]),
        "im_shape": sample["im_shape"],
        "scale_factor": sample["scale_factor"],
    }


def paddlex_1(steps, rgb):
    helpers = vars(definitions("paddlex==1.3.11", "paddlex/cv/transforms/ops.py"))
    code = definitions("paddlex==1.3.11", "paddlex/cv/transforms/det_transforms.py", **helpers)
    picture = rgb.astype("float32")
    for name, options in steps:
        picture = getattr(code, name)(**options)(picture)[0]
    return {"version": "1.3.11", "TransformsMode": "RGB", "Transforms": named(steps)}, {"image": chw(picture)}


@cache
def paddlex_3_code(task):
    functions = definitions(X3, f"{X3_MODELS}/common/vision/funcs.py")
    common = definitions(X3, f"{X3_MODELS}/common/vision/processors.py", F=functions)
    bases = vars(common) | {"CommonResize": common.Resize, "CommonNormalize": common.Normalize}
    bases |= {"CommonReadImage": object, "validate_text_rec_image_array": lambda *_, **__: None}
    return definitions(X3, f"{X3_MODELS}/{task}/processors.py", **bases)


def paddlex_3_detector(steps, rgb):
    code = paddlex_3_code("object_detection")
    make = {
        "Resize": lambda target_size, interp, keep_ratio: code.Resize(
            target_size[::-1], keep_ratio, interp=["NEAREST", "LINEAR", "BICUBIC"][interp]
        ),
        "NormalizeImage": code.Normalize,
        "Pad": code.DetPad,
        "WarpAffine": code.WarpAffine,
    }
    data = {"img": rgb, "img_size": rgb.shape[1::-1], "scale_factors": (1, 1)}
    for name, options in steps:
        [data] = make[name](**options)([data])
    wanted = {
        "image": chw(data["img"]),
        "im_shape": data["img_size"][::-1],
        "scale_factor": data["scale_factors"][::-1],
    }
    return {"Global": {"model_name": "PicoDet-S"}, "Preprocess": typed(steps)}, wanted


def paddle_ocr_3(steps, rgb):
    [(name, options)] = steps
    bgr = rgb[:, :, ::-1].copy()
    if name == "RecResizeImg":
        [wanted] = paddlex_3_code("text_recognition").OCRReisizeNormImg(options["image_shape"])([bgr])
    else:
        resize = paddlex_3_code("text_detection").DetResizeForTest(
            limit_side_len=options["resize_long"], limit_type="max"
        )
        wanted = chw(resize([bgr])[0][0])
    listed = named([("DecodeImage", {"img_mode": "BGR"}), *steps])
    return {"Global": {"model_name": "PP-OCRv5_mobile"}, "PreProcess": {"transform_ops": listed}}, {"image": wanted}


IMAGENET = {"mean": MEAN, "std": STD}
PERMUTE = ("Permute", {})
OCR_END = [("NormalizeImage", IMAGENET | {"scale": "1./255.", "order": "hwc"}), ("ToCHWImage", {})]
CLAS_END = [("CropImage", {"size": [31, 28]}), ("NormalizeImage", IMAGENET | {"scale": 0.00392157, "order": ""})]
CASES = [
    *(
        (paddle_detection, [("Resize", {"target_size": [96, 160], "keep_ratio": keeps, "interp": interp}), PERMUTE])
        for keeps in (False, True)
        for interp in range(5)
    ),
    (
        paddle_detection,
        [("Resize", {"target_size": 100}), ("NormalizeImage", IMAGENET), PERMUTE, ("PadStride", {"stride": 32})],
    ),
    (paddle_detection, [("NormalizeImage", {"mean": [123, 117, 104], "std": [127.5] * 3, "is_scale": False}), PERMUTE]),
    (paddle_detection, [("LetterBoxResize", {"target_size": [76, 136]}), PERMUTE]),
    *(
        (paddle_ocr, [("DetResizeForTest", options), *OCR_END])
        for options in (
            {},
            {"limit_side_len": 200, "limit_type": "max"},
            {"limit_side_len": 100},
            {"limit_side_len": 176, "limit_type": "resize_long"},
            {"image_shape": [64, 96]},
            {"image_shape": [64, 96], "keep_ratio": True},
        )
    ),
    (paddle_ocr, [("RecResizeImg", {"image_shape": [3, 48, 320], "eval_mode": True})]),
    (paddle_ocr, [("ClsResizeImg", {"image_shape": [3, 48, 192]})]),
    (paddle_ocr_3, [("DetResizeForTest", {"resize_long": 240})]),
    (paddle_ocr_3, [("RecResizeImg", {"image_shape": [3, 48, 320]})]),
    (paddle_clas, [("ResizeImage", {"resize_short": 45}), *CLAS_END]),
    *(
        (paddle_clas, [("ResizeImage", {"size": [70, 44], "backend": "pil", "interpolation": name}), *CLAS_END])
        for name in ("bilinear", "bicubic", "lanczos", "box", "nearest")
    ),
    (paddle_seg, [("Normalize", {})]),
    (paddle_seg, [("Resize", {"target_size": [128, 72]}), ("Normalize", IMAGENET)]),
    (paddle_seg, [("Resize", {"target_size": [200, 90], "keep_ratio": True, "size_divisor": 32}), ("Normalize", {})]),
    (paddle_seg, [("ResizeByLong", {"long_size": 90}), ("Padding", {"target_size": [100, 96]}), ("Normalize", {})]),
    (
        paddle_seg,
        [("ResizeByShort", {"short_size": 60, "max_size": 200}), ("PaddingByAspectRatio", {"aspect_ratio": 1.5})],
    ),
    (paddle_seg, [("LimitLong", {"max_long": 310, "min_long": 64}), ("Normalize", {})]),
    (
        paddlex_1,
        [
            ("Normalize", IMAGENET),
            ("ResizeByShort", {"short_size": 80, "max_size": 133}),
            ("Padding", {"coarsest_stride": 32}),
        ],
    ),
    (
        paddlex_1,
        [("Resize", {"target_size": [64, 48], "interp": "CUBIC"}), ("Normalize", IMAGENET | {"min_val": [9, 0, 0]})],
    ),
    (paddlex_2, [("ResizeByShort", {"short_size": 40}), ("CenterCrop", {"crop_size": 33}), ("Normalize", IMAGENET)]),
    (
        paddlex_2,
        [
            ("Resize", {"target_size": [64, 96], "keep_ratio": True}),
            ("Padding", {"target_size": [64, 96], "pad_mode": 1}),
        ],
    ),
    (
        paddlex_3_detector,
        [("Resize", {"target_size": [64, 96], "keep_ratio": False, "interp": 2}), ("NormalizeImage", IMAGENET)],
    ),
    (
        paddlex_3_detector,
        [
            ("Resize", {"target_size": [96, 96], "keep_ratio": True, "interp": 1}),
            ("Pad", {"size": [96, 96], "fill_value": [114] * 3}),
        ],
    ),
    (paddlex_3_detector, [("WarpAffine", {"keep_res": True})]),
    (paddlex_3_detector, [("WarpAffine", {"keep_res": False, "input_h": 64, "input_w": 64})]),
]


def level_of(steps):
    """Tells how much one level of a byte is in the tensor."""
    for name, options in steps:
        if name.startswith("Normalize"):
            return (1 / 255 if options.get("is_scale", True) else 1) / min(options.get("std", [0.5]))
        if name.endswith("ResizeImg"):
            return 2 / 255
    return 1


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize(("toolkit", "steps"), CASES)
def test_the_tensors_are_the_toolkits_own(tmp_path, toolkit, steps, size):
    settings, wanted = toolkit(steps, photograph(*size))
    fed, _ = run_shears(tmp_path, settings, photograph(*size))
    assert fed["image"].shape == (1, *wanted["image"].shape)
    levels = PILLOW_LEVELS if steps[0][1].get("backend") == "pil" else LEVELS
    assert np.abs(fed["image"][0] - wanted.pop("image")).max() <= levels * level_of(steps)
    for name, numbers in wanted.items():
        np.testing.assert_allclose(fed[name][0], numbers, rtol=1e-6)


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [(".jpg", "RGB"), (".jpg", "L"), (".png", "RGBA"), (".png", "P"), (".webp", "RGB"), (".bmp", "RGB")],
)
def test_files_are_decoded_as_opencv_does(tmp_path, suffix, mode):
    picture = Image.fromarray(photograph(48, 64)).convert(mode)
    if mode == "RGBA":
        picture.putalpha(Image.fromarray(photograph(48, 64)[:, :, 0]))
    turned = Image.Exif()
    turned[0x0112] = 6
    picture.save(tmp_path / f"picture{suffix}", **({"exif": turned} if suffix == ".jpg" else {}))
    fed, _ = run_shears(tmp_path, {"Preprocess": []}, None, suffix)
    np.testing.assert_array_equal(fed["image"][0], chw(cv2.imread(str(tmp_path / f"picture{suffix}"))[:, :, ::-1]))


def test_text_regions_are_those_of_paddle_ocr(tmp_path):
    picture = np.zeros((320, 480, 3), np.uint8)
    for centre, size, angle in [((120, 40), (180, 14), 0), ((300, 150), (220, 20), 17), ((70, 220), (12, 120), -8)]:
        cv2.fillPoly(picture, [cv2.boxPoints((centre, size, angle)).astype(np.int32)], (230, 230, 230))
    decoder = {"thresh": 0.3, "box_thresh": 0.6, "unclip_ratio": 1.5}
    steps = named([("NormalizeImage", {"mean": 0, "std": 1})])
    settings = {"PreProcess": {"transform_ops": steps}, "PostProcess": {"name": "DBPostProcess", **decoder}}
    graph = "g (float[N,3,H,W] image) => (float[N,1,H,W] y) { y = ReduceMean <axes = [1]> (image) }"
    fed, answer = run_shears(tmp_path, settings, picture, graph=graph)

    code = definitions(OCR, "paddleocr/ppocr/postprocess/db_postprocess.py")
    [wanted] = code.DBPostProcess(**decoder)({"maps": fed["image"][:, :1]}, [(320, 480, 1, 1)])
    found = np.array([region["corners"] for region in answer["result"]["found"]])
    # PaddleOCR rounds the corners to whole pixels twice.
    np.testing.assert_allclose(found, wanted["points"][::-1], atol=2.5)
