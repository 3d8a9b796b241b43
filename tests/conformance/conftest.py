"""Starts the makers, stops the judges, and holds the run against the floors."""

import pytest

from chains import chain

from .catalogue import Filled, Made, Sample
from .judge.client import JUDGES
from .makers import WORKSHOP
from .places import SAMPLES
from .tally import TALLY


def model_of(item):
    return item.callspec.params.get("model") if hasattr(item, "callspec") else None


def is_whole_run(config):
    narrowed = config.option.keyword or config.option.markexpr or config.option.deselect or config.option.collectonly
    narrowed = narrowed or config.option.converters
    return config.args_source == pytest.Config.ArgsSource.TESTPATHS and not narrowed


def pytest_addoption(parser):
    parser.addoption("--converters", action="store_true", help="run the tests that need real converters, and no others")


def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if bool(item.get_closest_marker("converters")) == config.option.converters]
    # The tests that wait for no maker go first.
    items.sort(key=lambda item: isinstance(model_of(item), Made | Filled))
    for item in items:
        name = model_of(item).name if isinstance(model_of(item), Sample) else None
        if name and not SAMPLES.is_dir():
            item.add_marker(pytest.mark.skip(reason=f"{name}: SHEARS_MODELS names no folder of sample models"))


def pytest_collection_finish(session):
    for model in () if session.config.option.collectonly else map(model_of, session.items):
        if isinstance(model, Made) or (isinstance(model, Filled) and SAMPLES.is_dir()):
            model.order()


def pytest_sessionfinish(session):
    WORKSHOP.close()
    for judge in JUDGES:
        judge.stop()
    if is_whole_run(session.config) and TALLY.shortfalls() and session.exitstatus == pytest.ExitCode.OK:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_unconfigure(config):
    if config.option.help or config.option.collectonly:
        return
    floors = TALLY.shortfalls() if is_whole_run(config) else ["a part of the suite ran, so the floors do not apply"]
    print(*TALLY.lines(), *chain.summary(), *floors, sep="\n")
