"""Every draw of a single op goes through the real tools. Shears must not accept one that fails or is wrong there."""

import os

import numpy as np
import pytest

from scripts.tools.backends.tools import LITE_X86, NEW_PADDLE2ONNX, OLD_PADDLE2ONNX, OPENVINO

from .. import shears
from ..converters import trials
from ..converters.client import attempt_all
from ..judge.client import OLD_LEGACY
from ..tensor import Tensor

pytestmark = pytest.mark.converters

DRAWS = int(os.environ.get("SHEARS_CONFORMANCE_DRAWS", "10")) * 2 // 5 or 1
TOOLS = {"legacy": [*LITE_X86, OLD_PADDLE2ONNX, OPENVINO], "pir": [NEW_PADDLE2ONNX]}
# No rule can tell these uses from those that work, because the data or a neighbouring op decides.
UNTOLD = {
    "generate_proposals_v2": "an image for which no proposal is left",
    "sequence_pool": "Lite loses the sequences in a concat along axis 0",
    "where": "OpenVINO fails on some conditions of one element",
    "slice": "an index of -1 that is fed",
}


@pytest.fixture(scope="module")
def exported(tmp_path_factory, request):
    """Starts each Paddle once, for the cases that are selected."""
    folder = tmp_path_factory.mktemp("draws")
    chosen = [item.callspec.params for item in request.session.items if item.module is request.module]
    for form in TOOLS:
        # The cases of known uses go through lists of up to six.
        for prefix, draws in (("ops.", DRAWS), ("converters.", max(DRAWS, 6))):
            if cases := sorted({x["case"] for x in chosen if x["form"] == form and x["case"].startswith(prefix)}):
                trials.export(cases, form, draws, folder / form)
    return folder


def verdict_on(tool, program):
    code, report = shears.answer("support", program, "--backend", str(tool))
    return code, report["ops"]


def works(tried, trial):
    return trials.outcome(tried, trial.expected) in ("right", "differs")


def is_untold(trial, ops):
    types = {op["type"] for op in ops}
    has_fed_index = any(array.ndim == 0 and array == -1 for array in np.load(trial.inputs).values())
    return bool(types & (UNTOLD.keys() - ({"slice"} if not has_fed_index else set())))


def outputs_in_paddle(program, trial, engine="executor", may_fail=False):
    arrays = np.load(trial.inputs)
    lods = {name: [arrays[f"{name}.lod0"].tolist()] for name in arrays if f"{name}.lod0" in arrays}
    inputs = {name: Tensor(arrays[name], lods.get(name, [])) for name in arrays if not name.endswith(".lod0")}
    (outputs,) = OLD_LEGACY.run(program, inputs, (engine,)).values()
    if may_fail and not isinstance(outputs, list):
        return None
    assert isinstance(outputs, list), outputs
    return [(x.array.dtype, x.array.shape, x.array.tobytes()) for x in outputs]


def faults_of(tool, drawn):
    accepted = []
    for trial in drawn:
        program = trial.program
        code, ops = verdict_on(tool, program)
        if any(op.get("adaptable") for op in ops):
            program = trial.program.parent / str(tool).replace(":", "-") / trial.program.name
            shears.edit(trial.program, "--adapt", str(tool), "-o", program)
            # Paddle itself needs some of the outputs that its exporter strips and that adapting restores.
            before = outputs_in_paddle(trial.program, trial, may_fail=True)
            if before not in (None, outputs_in_paddle(program, trial)):
                yield f"adapting changes {trial.note}: {program}"
            code, ops = verdict_on(tool, program)
        if code == 0 and not is_untold(trial, ops):
            accepted.append((trial, program))
    attempts = attempt_all(tool, [(program, trial.inputs) for trial, program in accepted]) if accepted else []
    for (trial, program), tried in zip(accepted, attempts, strict=True):
        if not works(tried, trial):
            yield f"it fails on or gets wrong what we accept, {trial.note}: {program}\n{tried.log[-300:]}"


@pytest.mark.parametrize(("case", "form"), trials.CASES)
def test_what_is_accepted_works(case, form, exported, tmp_path):
    drawn = trials.trials_in(exported / form / case, tmp_path)
    assert drawn
    faults = [f"{tool}: {fault}" for tool in TOOLS[form] for fault in faults_of(tool, drawn)]
    assert not faults, "\n".join(faults)


def folded(trial):
    arrays = np.load(trial.inputs)
    shapes = [f"--shape={name}={','.join(map(str, arrays[name].shape))}" for name in arrays]
    program = trial.program.parent / "folded" / trial.program.name
    shears.edit(trial.program, *shapes, "--fold-shapes", "-o", program)
    return program


@pytest.mark.parametrize(("case", "form"), [("converters.uses.sizes", form) for form in TOOLS])
def test_folded_constants_run_wherever_the_original_does(case, form, exported, tmp_path):
    drawn = trials.trials_in(exported / form / case, tmp_path)
    pairs = [(trial, folded(trial)) for trial in drawn]
    for trial, program in pairs if form == "legacy" else []:
        assert outputs_in_paddle(program, trial) == outputs_in_paddle(trial.program, trial), program
        assert outputs_in_paddle(program, trial, "default_predictor"), program
    for tool in TOOLS[form]:
        before = attempt_all(tool, [(trial.program, trial.inputs) for trial in drawn])
        working = [pair for pair, tried in zip(pairs, before, strict=True) if works(tried, pair[0])]
        assert working
        after = attempt_all(tool, [(program, trial.inputs) for trial, program in working])
        assert not [program for (trial, program), tried in zip(working, after, strict=True) if not works(tried, trial)]
