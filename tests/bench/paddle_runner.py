"""Runs a model in Paddle's predictor, and prints the median milliseconds of a run.

Usage: python paddle_runner.py PROGRAM INPUTS.npz SETTING THREADS REPEATS
"""

import statistics
import sys
import time
from pathlib import Path

import numpy as np
from paddle import inference


def main(program: str, inputs: str, setting: str, threads: str, repeats: str) -> None:
    config = inference.Config(program, str(Path(program).with_suffix(".pdiparams")))
    config.disable_glog_info()
    config.set_cpu_math_library_num_threads(int(threads))
    config.switch_ir_optim(setting != "plain")
    if setting == "onednn":
        config.enable_mkldnn()
    else:
        config.disable_mkldnn()
    predictor = inference.create_predictor(config)
    with np.load(inputs, allow_pickle=False) as arrays:
        for name in predictor.get_input_names():
            predictor.get_input_handle(name).copy_from_cpu(arrays[name])
    times = []
    for _ in range(int(repeats)):
        started = time.perf_counter()
        predictor.run()
        times.append(1000 * (time.perf_counter() - started))
    print("\n", statistics.median(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
