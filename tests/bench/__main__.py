"""Measures Shears beside its peers, and prints a Markdown table for each part."""

import argparse

from . import command_line, comparing, deploying, executor, exporting, onnx_models, simplifying, widths, window

PARTS = {
    "first-picture": window.first_picture,
    "interaction": window.interaction,
    "largest": window.largest,
    "looks": window.looks,
    "prune": command_line.prune,
    "scaling": command_line.scaling,
    "wide": widths.wide,
    "weight-files": widths.weight_files,
    "weights": window.heavy_weights,
    "running": executor.running,
    "warm-runs": executor.beside_onnx_runtime,
    "support": deploying.support,
    "diff": comparing.comparing,
    "onnx-picture": onnx_models.first_picture,
    "onnx-cut": onnx_models.cut,
    "onnx-export": exporting.exporting,
    "simplify": simplifying.simplifying,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("parts", metavar="PART", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"unknown part: {', '.join(unknown)}")
    for name in names:
        print(f"\n## {name}\n")
        for index, row in enumerate(PARTS[name]()):
            print("| " + " | ".join(row) + " |" + ("\n" + "|---" * len(row) + "|" if index == 0 else ""), flush=True)


main()
