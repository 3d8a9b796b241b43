"""What the drivers share. Each runs in its tool's own Python, which for Paddle Lite is 3.7.

The tools abort as often as they raise, so a driver leaves a file in FOLDER after each stage that it survives.
"""

from __future__ import annotations

import argparse
import os
import signal
import sys
import traceback
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import numpy as np

CONVERTED = "converted"
LOADED = "loaded"
ON_CPU = "on-cpu"
OUTPUTS = "outputs.npz"
LOG = "log"
SECONDS_IN_BATCH = 60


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


def in_order(names: list[str], inputs: dict[str, Any]) -> list[str]:
    """Gives our name for each input of a tool, which renames one if it drops the op after it."""
    spare = (name for name in inputs if name not in names and not name.endswith(".lod0"))
    return [name if name in inputs else next(spare) for name in names]


def attempt(driver: Driver, program: Path, inputs: Path | None) -> None:
    driver.convert(program, program.with_suffix(".pdiparams"))
    (driver.folder / CONVERTED).touch()
    driver.load()
    (driver.folder / LOADED).touch()
    if inputs:
        np.savez(driver.folder / OUTPUTS, *driver.run(dict(np.load(inputs))))


def attempt_apart(driver: Driver, program: Path, inputs: Path | None) -> None:
    """Forks, so that the tool is imported only once for many models and can still abort on any of them."""
    if os.fork() > 0:
        os.wait()
        return
    try:
        signal.alarm(SECONDS_IN_BATCH)
        os.chdir(driver.folder)
        log = os.open(LOG, os.O_WRONLY | os.O_CREAT)
        os.dup2(log, sys.stdout.fileno())
        os.dup2(log, sys.stderr.fileno())
        attempt(driver, program, inputs)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(0)


def serve(driver_class: type[Driver]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target", default="")
    parser.add_argument("--table", type=Path, help="a file of candidate op types, which the answer replaces")
    parser.add_argument("--program", type=Path)
    parser.add_argument("--inputs", type=Path)
    parser.add_argument("--batch", type=Path, help="a file with a program, a tab and its inputs on each line")
    options = parser.parse_args()
    driver = driver_class(options.target, options.folder)
    if options.table:
        options.table.write_text("\n".join(driver.table(options.table.read_text().split())))
    elif options.batch:
        for number, line in enumerate(options.batch.read_text().splitlines()):
            program, inputs = line.split("\t")
            folder = options.folder / str(number)
            folder.mkdir()
            attempt_apart(driver_class(options.target, folder), Path(program), Path(inputs) if inputs else None)
    else:
        attempt(driver, options.program, options.inputs)
