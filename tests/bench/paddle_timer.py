"""Prints the milliseconds that Paddle takes to load a model, prune it to its first output and save it.

Usage: python paddle_timer.py SOURCE_PREFIX DESTINATION_PREFIX
"""

import sys
import time

import paddle
from paddle import static


def main(source: str, destination: str) -> None:
    paddle.enable_static()
    executor = static.Executor(paddle.CPUPlace())
    started = time.perf_counter()
    program, names, fetches = static.load_inference_model(source, executor)
    block = program.global_block()
    if paddle.framework.in_pir_mode():
        feeds = [op.result(0) for op in block.ops if op.name() in ("pd_op.data", "pd_op.feed")]
    else:
        feeds = [block.var(name) for name in names]
    static.save_inference_model(destination, feeds, fetches[:1], executor, program=program)
    print(1000 * (time.perf_counter() - started))


if __name__ == "__main__":
    main(*sys.argv[1:])
