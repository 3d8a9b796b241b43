"""The runnable models: made ones, and public samples with their own or with filled weights."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .cuts.subject import Subject, saved_subject
from .judge.client import NEW_LEGACY, OLD_LEGACY, PIR
from .makers import MAKER_VERSION, WORKSHOP, fill_weights, make_model
from .places import CHECKOUT, SAMPLES
from .tensor import Tensor

PROGRAM_PATTERNS = ("*.pdmodel", "*.json", "__model__")
SEQUENCES = [[0, 3, 7]]


def program_in(folder: Path) -> Path:
    return next(path for pattern in PROGRAM_PATTERNS for path in folder.glob(pattern))


def stored_inputs(folder: Path) -> dict[str, Tensor]:
    with np.load(folder / "inputs.npz", allow_pickle=False) as arrays:
        lods = {name.removesuffix(".lod0"): [arrays[name].tolist()] for name in arrays if name.endswith(".lod0")}
        return {name: Tensor(arrays[name], lods.get(name, [])) for name in arrays if not name.endswith(".lod0")}


def noise(*shape: int) -> Tensor:
    return Tensor(np.random.default_rng(shape).standard_normal(shape, dtype=np.float32))


def ids(*shape: int) -> Tensor:
    return Tensor(np.random.default_rng(shape).integers(1000, size=shape))


@dataclass
class Made:
    model: str
    form: str
    cuts: int

    @property
    def name(self) -> str:
        return f"{self.model}-{self.form}"

    def order(self) -> Future[Path]:
        return WORKSHOP.order(self.model, lambda: make_model(self.model))

    def folder(self) -> Path:
        return self.order().result() / self.name

    def subject(self, scratch: Path) -> Subject:
        judge = PIR if self.form == "pir" else NEW_LEGACY
        return saved_subject(program_in(self.folder()), stored_inputs(self.folder()), judge, scratch)


@dataclass
class Sample:
    """A public model that needs no other weights."""

    name: str
    cuts: int
    inputs: dict[str, Tensor] = field(default_factory=dict)
    home: Path = SAMPLES

    def prepare(self, scratch: Path) -> tuple[Path, dict[str, Tensor]]:
        return program_in(self.home / self.name), self.inputs

    def subject(self, scratch: Path) -> Subject:
        path, inputs = self.prepare(scratch)
        return saved_subject(path, inputs, PIR if path.suffix == ".json" else OLD_LEGACY, scratch)


@dataclass
class Filled(Sample):
    """A public model whose weights come from scripts/tools/fill_weights."""

    version: str = MAKER_VERSION  # Of the Paddle that fills them in.

    def order(self) -> Future[Path]:
        return WORKSHOP.order(f"filled {self.name}", lambda: fill_weights(self.home / self.name, self.version))

    def prepare(self, scratch: Path) -> tuple[Path, dict[str, Tensor]]:
        folder = self.order().result()
        return program_in(folder), stored_inputs(folder) | self.inputs


SMALL = {"branch": 10, "loop": 12, "nested-loop": 10, "two-tower": 6, "encoder": 6, "detector": 6, "encoder-1k": 2}
SMALL |= dict.fromkeys(("transformer", "greedy-decoder", "swin", "rt-detr", "mask-rcnn"), 2)
MADE = [Made("inplace", "legacy", 16)] + [Made(x, form, n) for x, n in SMALL.items() for form in ("legacy", "pir")]
TRAINING = Made("train", "legacy", 0)
WORDS = {"words": Tensor(ids(7, 1).array, SEQUENCES)}
FACE_INPUTS = {
    "image": noise(1, 3, 128, 128),
    "im_shape": Tensor(np.full((1, 2), 128, np.float32)),
    "scale_factor": Tensor(np.ones((1, 2), np.float32)),
}
PUBLIC = [
    Sample("fit-a-line-2018", 4, {"x": noise(2, 13)}),
    Sample("resnet-fluid-2018", 5, {"pixel": noise(1, 3, 32, 32)}),
    Sample("lac-seg", 6, WORDS),
    Sample("rumor-lstm", 6, WORDS),
    Sample("mtcnn-pnet", 6, {"x": noise(1, 3, 24, 24)}),
    Sample("ppocr-v2-cls", 5, {"x": noise(1, 3, 32, 100)}),
    Sample("ppocr-v3-det", 4, {"x": noise(1, 3, 64, 64)}),
    Sample("blazeface", 6, FACE_INPUTS),
    Sample("humanseg-v2-lite", 4, {"x": noise(1, 3, 144, 256)}),
    Sample("pir-ifelse", 8, {"0": Tensor(np.array(1)), "1": Tensor(np.array(7))}),
    Filled("ctr-wide-infer", 2),
    Filled("ctr-wide-infer-pruned", 2),
    Filled("lac-2x", 5),
    Filled("slanet", 2),
    Filled("pir-slanet", 2),
    *(Filled(name, 2) for name in ("ppocr-v4-det", "ppocr-v4-rec-korean", "picodet-s", "pplcnet-orientation")),
    *(Filled(name, 2) for name in ("pir-ppocr-v5-mobile-det", "pir-ppocr-v5-mobile-rec", "pir-uvdoc")),
    *(Filled(name, 2) for name in ("mobilenet-v1", "resnet50", "resnet50-int8", "se-resnext50")),
]
# These are run in Shears, but not cut at random.
EXAMPLE_INPUTS = {"image": noise(1, 3, 128, 128), "scale_factor": FACE_INPUTS["scale_factor"]}
RUN_ONLY = [Sample("example", 0, EXAMPLE_INPUTS, CHECKOUT / "resources"), Filled("ctr-prediction-text", 0)]
FOUND = SAMPLES.with_name("wild")
WILD = [
    Sample("picodet-coco", 0, {"image": noise(1, 3, 416, 416), "scale_factor": FACE_INPUTS["scale_factor"]}, FOUND),
    Sample("ppocr-v2-rec-german", 0, {"x": noise(1, 3, 32, 100)}, FOUND),
    Sample("ppocr-v3-det-slim", 0, {"x": noise(1, 3, 64, 64)}, FOUND),
    *(Filled(name, 0, home=FOUND) for name in ("bisenet", "picodet-layout", "yolov3-rbc")),
    *(Filled(name, 0, home=FOUND) for name in ("lac-rank", "mainbody-picodet", "mobilenet-qat-int8")),
    # A smaller image has fewer peaks than the model asks for, and Paddle fills up with equal scores in any order.
    Filled("smoke-3d", 0, {"images": noise(1, 3, 192, 192)}, FOUND),
    Filled("faster-rcnn-fpn-1x", 0, home=FOUND, version="2.6.2"),
    Sample("efficientgcn", 0, {"x": noise(16, 3, 6, 288, 25, 2)}, FOUND),
]
LARGE = [Made(x, form, 0) for x in ("resnet50", "mobilenet-v3", "tangle-5k") for form in ("legacy", "pir")]
LARGE.append(Made("encoder-10k", "legacy", 0))  # Paddle does not finish running its PIR form in minutes.
BY_NAME: dict[str, Made | Sample] = {x.name: x for x in MADE} | {x.name: x for x in PUBLIC}
