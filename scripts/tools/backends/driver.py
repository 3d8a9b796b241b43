"""What the drivers share. Each runs in its tool's own Python, which for Paddle Lite is 3.7.

The tools abort as often as they raise, so a driver leaves a file in FOLDER after each stage that it survives.
"""

from __future__ import annotations

import argparse
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import numpy as np

CONVERTED = "converted"
LOADED = "loaded"
OUTPUTS = "outputs.npz"


class Driver(ABC):
    def __init__(self, target: str, folder: Path) -> None:
        self.target, self.folder = target, folder

    @abstractmethod
    def table(self, candidates: list[str]) -> list[str]:
        """The op types that the tool has. One that cannot list them tries each candidate."""

    @abstractmethod
    def convert(self, program: Path, weights: Path) -> None: ...

    @abstractmethod
    def load(self) -> None:
        """Hands what was converted to the runtime."""

    @abstractmethod
    def run(self, inputs: dict[str, Any]) -> list[Any]: ...


def serve(driver_class: type[Driver]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target", default="")
    parser.add_argument("--table", type=Path, help="a file of candidate op types, which the answer replaces")
    parser.add_argument("--program", type=Path)
    parser.add_argument("--inputs", type=Path)
    options = parser.parse_args()
    driver = driver_class(options.target, options.folder)
    if options.table:
        options.table.write_text("\n".join(driver.table(options.table.read_text().split())))
        return
    driver.convert(options.program, options.program.with_suffix(".pdiparams"))
    (options.folder / CONVERTED).touch()
    driver.load()
    (options.folder / LOADED).touch()
    if options.inputs:
        np.savez(options.folder / OUTPUTS, *driver.run(dict(np.load(options.inputs))))
