"""The benchmarks of the window."""

import json
import shutil
import statistics
import tempfile
from pathlib import Path

from conformance.places import SHEARS_CLI

from .command_line import cell
from .models import all_made, made, samples
from .netron_timer import time_netron
from .running import BUILD, Rows, Run, median, open_window, run
from .wide_models import tower, write_model

REAL_ONES = ("picodet-s", "slanet", "pir-slanet", "ctr-wide-infer", "ctr-wide-1338", "train-ctr-join")


def time_opening(model: Path) -> Run:
    return median([open_window(model) for _ in range(5)])


def first_picture() -> Rows:
    yield "Model", "Ops", "Shears", "Netron", "Sooner"
    real = [model for model in samples() if model.ops >= 300 or model.name == "fit-a-line-2018"]
    for model in [*real, *all_made("encoder-1k", "tangle-5k", "encoder-10k", "encoder-100k")]:
        ours, theirs = time_opening(model.program), time_netron(model.program)
        compared = (cell(theirs), f"{theirs.milliseconds / ours.milliseconds:.0f}x") if theirs else ("no picture", "")
        yield model.name, f"{model.ops:,}", cell(ours), *compared


def interaction() -> Rows:
    yield (
        "Model, at Ops",
        "All laid out",
        "Another level: worst",
        "Click: median, worst",
        "Frame: median, 95%",
        "95% at the worst zoom",
        "Stall",
    )
    real = [model for model in samples() if model.name in REAL_ONES]
    for model in [*real, *all_made("tangle-5k", "encoder-10k", "encoder-100k")]:
        done = run(BUILD / "tests/bench_window", model.program)
        result = json.loads(done.output)
        clicks, frames = result["previews"], [time for _, time in result["frames"]]
        by_zoom: dict[float, list[float]] = {}
        for zoom, time in result["frames"]:
            by_zoom.setdefault(zoom, []).append(time)
        worst, zoom = max((percentile_95(times), zoom) for zoom, times in by_zoom.items() if len(times) >= 10)
        stall, action = max((time, action) for action, time in result["stalls"].items())
        yield (
            model.name,
            cell(Run(result["layout"], done.megabytes)),
            f"{max(result['levels']):,.0f} ms",
            f"{statistics.median(clicks):.0f}, {max(clicks):.0f} ms",
            f"{statistics.median(frames):.1f}, {percentile_95(frames):.1f} ms",
            f"{worst:.1f} ms at {100 * zoom:.3g}%",
            f"{stall:,.0f} ms, {action}",
        )


def largest() -> Rows:
    yield "Model", "First picture", "All ops laid out", "Click: median", "Stall"
    for form in ("legacy", "pir", "onnx"):
        for count in (100_000, 1_000_000):
            with tempfile.TemporaryDirectory() as folder:
                program = write_model(tower(count), form, Path(folder) / "model")
                first, done = open_window(program), run(BUILD / "tests/bench_window", program)
            result = json.loads(done.output)
            stall, action = max((time, action) for action, time in result["stalls"].items())
            yield (
                f"{count:,} ops, {form}",
                cell(first),
                cell(Run(result["layout"], done.megabytes)),
                f"{statistics.median(result['previews']):.0f} ms",
                f"{stall:,.0f} ms, {action}",
            )


def percentile_95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def looks() -> Rows:
    """Models without a flaw in either picture share one row."""
    yield "Model", "Overlaps", "Edges through cards", "Stubs", "Crossings", "Crossings of one `dot` call"
    flawless = 0
    for model in samples():
        counts = json.loads(run(BUILD / "tests/bench_looks", model.program).output)
        if all(count == 0 for count in counts.values()):
            flawless += 1
        else:
            yield model.name, *("did not finish" if count is None else f"{count:,}" for count in counts.values())
    yield f"{flawless} other models", *"00000"


def heavy_weights() -> Rows:
    yield "With 2.1 GB of weights", "Result"
    model = made("heavy", "legacy")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield "First picture", cell(time_opening(model.program))
        yield "The same without the weights file", cell(time_opening(Path(shutil.copy(model.program, folder))))
        done = run(BUILD / "tests/bench_window", model.program, folder / "cut")
        result = json.loads(done.output)
        saving = Run(result["saving"], done.megabytes)
        yield "Saving in the window", f"{cell(saving)}, {result['steps']} steps of progress"
        yield "Cancelling, until nothing is left", f"{result['cancelling']:,.0f} ms"
        shutil.rmtree(folder / "cut")
        yield "`shears-cli prune -o`", cell(run(SHEARS_CLI, "prune", model.program, "-o", folder / "cut"))
