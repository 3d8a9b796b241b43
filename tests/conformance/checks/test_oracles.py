"""The suite's own instruments: the two references agree, and the search for dead parts finds them."""

from random import Random

import pytest

from ..cuts.check import fed_values
from ..cuts.draw import Drawer
from ..cuts.subject import generated_subject
from ..files import legacy
from ..files.schema import declare_tensor, make_op, pb, set_ends
from ..oracle.dead import dead_parts
from ..oracle.probed import ProbedOriginal
from ..oracle.reference import UndefinedError


def is_defined(subject, fed):
    try:
        subject.reference.values([], fed)
    except UndefinedError:
        return False
    return True


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("form", ["legacy", "pir"])
def test_paddle_and_numpy_agree_on_single_writes_with_values_put_in(form, seed, tmp_path):
    subject, rng = generated_subject(form, seed, tmp_path), Random(seed)
    weights = subject.original.with_suffix(".pdiparams")
    paddle = ProbedOriginal(subject.values.program, weights, subject.inputs, subject.judge, tmp_path / "probed")
    drawer = Drawer(subject, rng)
    candidates = fed_values(subject, [drawer.request() for _ in range(10)], rng)
    fed = next(x for x in candidates if x and is_defined(subject, x))

    expected = subject.reference.values(drawer.pool, fed)
    assert [x.bits() for x in paddle.values(drawer.pool, fed)] == [x.bits() for x in expected]
    assert [x.bits() for x in subject.reference.values(drawer.pool, {})] != [x.bits() for x in expected]


def test_dead_writes_loop_state_and_variables_are_found():
    desc = pb.ProgramDesc()
    top, body = desc.blocks.add(idx=0, parent_idx=-1), desc.blocks.add(idx=1, parent_idx=0)
    for name in ("x", "late", "carried", "idle", "flag", "unnamed"):
        declare_tensor(top, name, "float32", [1])

    def step(source, destination):
        return make_op("abs", {"X": [source]}, {"Out": [destination]})

    top.ops.extend([step("x", name) for name in ("late", "late", "carried", "idle", "flag")])
    body.ops.extend([step("carried", "late"), step("x", "carried"), step("idle", "idle"), step("x", "flag")])
    slots = {"Condition": ["flag"], "X": ["carried", "x"]}, {"Out": ["late", "x"]}
    top.ops.append(make_op("while", *slots, sub_block=(pb.BLOCK, 1)))
    set_ends(top, ["x"], ["late"])

    assert dead_parts(legacy.read(desc)) == [
        "op 0:1 (abs)",
        "op 0:4 (abs)",
        "op 1:2 (abs)",
        "x in the slots of 0:6",
        "variable unnamed",
    ]
