"""Holds a whole run against its floor."""

from pathlib import Path

import pytest

from chains import chain

from .cuts import TALLY

# Met without the sample models and without a network.
FLOOR = 200


def falls_short(config):
    narrowed = config.option.keyword or config.option.deselect or config.option.collectonly
    is_whole = not narrowed and [Path(each).resolve() for each in config.args] == [Path(__file__).resolve().parent]
    return is_whole and TALLY["cuts of shipped models"] < FLOOR


def pytest_sessionfinish(session):
    if falls_short(session.config) and session.exitstatus == pytest.ExitCode.OK:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter, config):
    for what, count in sorted(TALLY.items()):
        terminalreporter.write_line(f"{what}: {count}")
    for line in chain.summary():
        terminalreporter.write_line(line)
    if falls_short(config):
        terminalreporter.write_line(f"too few cuts of shipped models; the floor is {FLOOR}")
