"""Give a weightless Paddle inference program seeded weights, so that it can be run.

Needs numpy and paddlepaddle 3.3.1, or 2.6.2 for a legacy program that 3.3.1 cannot run.
Copies the program in MODEL_DIR, unchanged, to
DEST/model.pdmodel or DEST/model.json and writes model.pdiparams and inputs.npz
beside it. Weights start from fan-in scaling. One calibration run then sets the
batch-norm statistics and brings each convolution and matrix product to unit size.
The result is loaded back and run. A program in text form is written as a binary one.
"""

from __future__ import annotations

import argparse
import os
import sys
import warnings
from pathlib import Path

import numpy as np
import paddle
from paddle import static

from .common import Array, Arrays, dtype_of
from .inputs import Feed, draw_inputs, for_paddle
from .legacy import LegacyProgram, binary_form
from .pir import PirProgram
from .records import write_weights
from .weights import calibrate, initial_weights

PIR_FLAG = "FLAGS_enable_pir_api"
PROGRAM_PATTERNS = ("*.pdmodel", "__model__", "*.json", "*.prototxt", "*.pbtxt")


def outputs_of(dest: Path, inputs: Arrays) -> list[Array]:
    """Loads the saved files anew, because Paddle would keep the length of a tensor array for the next run."""
    executor = static.Executor(paddle.CPUPlace())
    with static.scope_guard(static.Scope()):
        program, _, fetches = static.load_inference_model(str(dest / "model"), executor)
        return [np.array(x) for x in executor.run(program, for_paddle(inputs), fetches, return_numpy=False)]


def check(dest: Path, first: Arrays, second: Arrays) -> None:
    """Runs the saved files on two different inputs."""
    runs = [outputs_of(dest, inputs) for inputs in (first, second)]
    for i, (a, b) in enumerate(zip(*runs, strict=True)):
        if a.size == 0 or not (np.isfinite(a).all() and np.isfinite(b).all()):
            sys.exit(f"output {i} is empty or not finite")
        if a.dtype.kind == "f" and a.shape == b.shape and np.allclose(a, b, rtol=1e-2, atol=1e-6):
            sys.exit(f"output {i} does not depend on the inputs")
        print(f"output {i}: {list(a.shape)}, from {a.min():.3g} to {a.max():.3g}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.tools.fill_weights", description=__doc__)
    parser.add_argument("model_dir", metavar="MODEL_DIR", type=Path)
    parser.add_argument("dest", metavar="DEST", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    source = next((x for p in PROGRAM_PATTERNS for x in sorted(args.model_dir.glob(p))), None)
    if source is None:
        parser.error(f"{args.model_dir} holds none of {', '.join(PROGRAM_PATTERNS)}")
    if args.dest.resolve() == args.model_dir.resolve():
        parser.error("DEST must differ from MODEL_DIR")
    if args.seed < 0:
        parser.error("the seed must not be negative")
    pir = source.suffix == ".json"
    if os.environ.get(PIR_FLAG) != str(int(pir)):  # Paddle reads the flag on import.
        env = os.environ | {PIR_FLAG: str(int(pir)), "GLOG_minloglevel": "2"}
        os.execve(sys.executable, [sys.executable, "-m", "scripts.tools.fill_weights", *sys.argv[1:]], env)

    warnings.simplefilter("ignore")
    paddle.enable_static()
    rng = np.random.default_rng(args.seed)
    program = PirProgram(source) if pir else LegacyProgram(source)
    feeds = {name: Feed(list(x.shape), dtype_of(x), not pir and x.lod_level > 0) for name, x in program.feeds.items()}
    weights = initial_weights(program, rng)
    calibrate(program, weights, for_paddle(draw_inputs(feeds, rng, batch=4)))

    args.dest.mkdir(parents=True, exist_ok=True)
    (args.dest / ("model.json" if pir else "model.pdmodel")).write_bytes(binary_form(source))
    write_weights(args.dest / "model.pdiparams", weights)
    inputs = draw_inputs(feeds, rng, batch=1)
    np.savez(args.dest / "inputs.npz", allow_pickle=False, **inputs)
    check(args.dest, inputs, draw_inputs(feeds, rng, batch=1))


if __name__ == "__main__":
    main()
