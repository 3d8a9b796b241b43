"""Imports Paddle once, then forks for each job: a bad model can crash Paddle, and weights share one global scope."""

import contextlib
import gc
import os
import signal
import sys
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

import paddle

from . import jobs
from .client import Failure, Job

TIMEOUT_SECONDS = int(os.environ.get("SHEARS_CONFORMANCE_TIMEOUT", "90"))


def start(job: Job) -> tuple[int, Connection]:
    reader, writer = Pipe(duplex=False)
    if child := os.fork():
        writer.close()
        return child, reader
    try:
        signal.alarm(TIMEOUT_SECONDS)
        gc.disable()  # A collection would touch, and so copy, most of the parent's memory.
        for stream in (sys.stdout, sys.stderr):  # The predictor prints its passes whatever it is told.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        writer.send(getattr(jobs, job[0])(*job[1:]))
    except Exception as error:
        writer.send(Failure(f"{type(error).__name__}: {str(error).strip()[-700:]}"))
    finally:
        os._exit(0)


def finish(child: int, reader: Connection) -> Any:
    try:
        result = reader.recv()
    except EOFError:
        return Failure(f"Paddle died with code {os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}")
    finally:
        reader.close()
    os.waitpid(child, 0)
    return result


def main() -> None:
    paddle.enable_static()
    connection = Connection(int(sys.argv[1]))
    connection.send(paddle.__version__)
    with contextlib.suppress(EOFError):
        while True:
            children = [start(job) for job in connection.recv()]
            connection.send([finish(*child) for child in children])


if __name__ == "__main__":
    main()
