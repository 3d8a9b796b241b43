"""Each op alone gives Paddle's results, over seeded shapes and attribute values."""

import os

import pytest

from .. import running
from ..files.models import read_program
from ..judge.client import OLD_LEGACY, PIR_AS_WRITTEN, Failure
from ..ops.names import MODULES, case_names
from ..tally import TALLY

DRAWS = int(os.environ.get("SHEARS_CONFORMANCE_DRAWS", "10"))


@pytest.mark.parametrize(("case", "form"), case_names((*MODULES, "edges")), ids=str)
def test_op(case, form, tmp_path):
    judge = PIR_AS_WRITTEN if form == "pir" else OLD_LEGACY
    (built,) = judge.do(("build_case", case, DRAWS, tmp_path))
    assert not isinstance(built, Failure), built.message
    path, inputs, draws, expected = built
    got = list(running.run(path, inputs).values())
    faults = [(draw, running.mismatch(*pair)) for draw, *pair in zip(draws, got, expected, strict=True)]
    assert not any(fault for _, fault in faults), "\n".join(f"{draw} {fault}" for draw, fault in faults if fault)
    TALLY.op_draws += DRAWS
    TALLY.op_types[form].update(op.type.rstrip("_") for block in read_program(path).blocks for op in block.ops)
