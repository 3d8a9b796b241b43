"""Make seeded test models with PaddlePaddle's own exporters.

Run it from the top of the checkout. Needs paddlepaddle 3.3.1 and numpy. Writes DEST/<name>-legacy and DEST/<name>-pir,
each with the program, its weights and inputs.npz, and lists them in
DEST/MANIFEST.tsv. Both forms of a model hold the same weights and inputs. Every
model but the largest is loaded back and run before it is listed.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path

from .catalogue import MODELS
from .common import FORMATS, PIR_FLAG
from .make import make_one


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.tools.make_models", description=__doc__)
    parser.add_argument("dest", metavar="DEST", type=Path, nargs="?")
    parser.add_argument("names", metavar="NAME", nargs="*", help="default: every model")
    parser.add_argument("--list", action="store_true", help="list the models and stop")
    parser.add_argument("--seed", type=int, default=0, help="changes weights and small sizes")
    parser.add_argument("--child", choices=FORMATS, help=argparse.SUPPRESS)
    args = parser.parse_intermixed_args()
    if args.list:
        for name, model in MODELS.items():
            print(f"{name:16}{','.join(model.formats):12}{model.exercises}")
        return 0
    if args.dest is None:
        parser.error("DEST is required")
    if args.seed < 0:
        parser.error("the seed must not be negative")
    if unknown := [name for name in args.names if name not in MODELS]:
        parser.error(f"unknown model: {', '.join(unknown)} (see --list)")
    if args.child:
        make_one(args.dest, args.names[0], args.child, args.seed)
        return 0

    # Paddle reads the format flag on import and numbers names globally: one process each.
    failed = []
    for name in args.names or MODELS:
        for form in MODELS[name].formats:
            arguments = [str(args.dest), name, f"--seed={args.seed}", f"--child={form}"]
            env = os.environ | {PIR_FLAG: str(int(form == "pir")), "GLOG_minloglevel": "2"}
            child = subprocess.run(
                [sys.executable, "-m", "scripts.tools.make_models", *arguments], env=env, check=False
            )
            if child.returncode != 0:
                failed.append(f"{name}-{form}")
    if failed:
        print(f"failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
