"""Usage: python -m scripts.tools.make_example FOLDER, with Paddle 2.6."""

from __future__ import annotations

import argparse
import types
from pathlib import Path

import numpy as np
import paddle
from paddle import static

from ..make_models.export import save_layer
from .network import SIDE, Network
from .scenes import LABELS, PADDING, showpiece
from .training import train

SETTINGS = f"""\
draw_threshold: 0.5
Preprocess:
- {{type: Resize, target_size: [{SIDE}, {SIDE}], keep_ratio: true, interp: 3}}
- {{type: Pad, size: [{SIDE}, {SIDE}], fill_value: {list(PADDING)}}}
- {{type: NormalizeImage, is_scale: true, mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5]}}
- {{type: Permute}}
label_list: [{", ".join(LABELS)}]
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    # Ops record the Python stack, and with it local paths, in `op_callstack`.
    paddle.base.framework.traceback = types.SimpleNamespace(extract_stack=list)
    paddle.seed(1)
    net = Network()
    train(net, np.random.default_rng(1))
    specs = [
        static.InputSpec([None, 3, SIDE, SIDE], "float32", "image"),
        static.InputSpec([None, 2], "float32", "scale_factor"),
    ]
    save_layer(folder, net, specs)
    (folder / "infer_cfg.yml").write_text(SETTINGS, encoding="utf-8")
    showpiece().save(folder / "shapes.png", optimize=True)


if __name__ == "__main__":
    main()
