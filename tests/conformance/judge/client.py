"""The tests' end of a judge: one process that has imported Paddle and forks for each job."""

import os
import subprocess
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from ..places import python_of
from ..tensor import Tensor

Job = tuple[Any, ...]  # The name of a function in jobs.py, then its arguments.
ENGINES = ("executor", "predictor")
DELETED_PASSES = "SHEARS_DELETED_PASSES"
# Paddle rewrites and reorders a PIR program even with optimisation off, and overlooks in-place changes as it does so.
REWRITES = ("common_subexpression_elimination", "constant_folding", "dead_code_elimination", "inplace")
AS_WRITTEN = {
    DELETED_PASSES: " ".join(f"{name}_pass" for name in REWRITES),
    "FLAGS_pir_apply_inplace_pass": "0",
    "FLAGS_new_executor_sequential_run": "1",
}


@dataclass(frozen=True)
class Failure:
    """Paddle raised an error, crashed or hung."""

    message: str


class Judge:
    def __init__(self, version: str, pir: bool, settings: dict[str, str] | None = None) -> None:
        self.version, self.pir, self.settings = version, pir, settings or {DELETED_PASSES: ""}
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self.connection, theirs = Pipe()
        environment = (
            os.environ
            | self.settings
            | {
                "FLAGS_enable_pir_api": str(int(self.pir)),  # Read once, on import.
                "GLOG_minloglevel": "2",
                "OMP_NUM_THREADS": "1",  # Thread pools do not survive a fork, and they reorder sums.
                "OPENBLAS_NUM_THREADS": "1",
                "PYTHONPATH": str(Path(__file__).parents[2]),
                "PYTHONWARNINGS": "ignore",
            }
        )
        command = [str(python_of(self.version)), "-m", "conformance.judge.server", str(theirs.fileno())]
        self.process = subprocess.Popen(command, env=environment, pass_fds=[theirs.fileno()])
        theirs.close()
        found = self.connection.recv()
        assert found == self.version, f"{command[0]} has Paddle {found}"

    def stop(self) -> None:
        if self.process is not None:
            self.connection.close()
            self.process.wait()
            self.process = None

    def do(self, *jobs: Job) -> list[Any]:
        """Runs the jobs side by side. Each gives its result or a Failure."""
        if self.process is None:
            self.start()
        self.connection.send(jobs)
        results: list[Any] = self.connection.recv()
        return results

    def run(
        self, program: Path, inputs: dict[str, Tensor], engines: tuple[str, ...] = ENGINES
    ) -> dict[str, list[Tensor] | Failure]:
        """A saved model's outputs, in the order of its fetch ops, from each engine."""
        return dict(zip(engines, self.do(*((engine, program, inputs) for engine in engines)), strict=True))


OLD_LEGACY = Judge("2.6.2", pir=False)
NEW_LEGACY = Judge("3.3.1", pir=False)
PIR = Judge("3.3.1", pir=True)
PIR_AS_WRITTEN = Judge("3.3.1", pir=True, settings=AS_WRITTEN)
JUDGES = (OLD_LEGACY, NEW_LEGACY, PIR, PIR_AS_WRITTEN)
