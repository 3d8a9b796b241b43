"""A runnable model, with all that is needed to judge its cuts."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from google.protobuf import text_format

from ..files.models import read_program, write_program
from ..files.weights import read_records, record_of, write_combined
from ..generate import legacy, pir
from ..judge.client import OLD_LEGACY, PIR_AS_WRITTEN, Judge
from ..loaders import sound_loaders
from ..oracle.interpreter import Interpreter
from ..oracle.probed import ProbedOriginal
from ..oracle.reference import Reference
from ..oracle.values import Values
from ..tensor import Tensor


@dataclass
class Subject:
    original: Path  # What Paddle runs.
    source: Path  # What Shears opens: the same model, perhaps in a form that Paddle cannot run.
    values: Values
    records: dict[str, bytes]
    inputs: dict[str, Tensor]
    judge: Judge
    reference: Reference
    generated: bool = False

    @cached_property
    def loaders(self) -> tuple[str, ...]:
        """These get the original right, so they must get right what is made from it."""
        sound = sound_loaders(self.judge, self.original, self.inputs, self.reference.values(self.values.outputs, {}))
        # The passes of Paddle 3 overlook changes in place, so they get such a program right only by chance.
        is_chancy = self.judge is PIR_AS_WRITTEN
        return tuple(loader for loader in sound if not (is_chancy and loader == "default_predictor"))


def saved_subject(path: Path, inputs: dict[str, Tensor], judge: Judge, scratch: Path) -> Subject:
    program, weights = read_program(path), scratch / "all.pdiparams"
    records = read_records(path, program.weights.values())
    write_combined(weights, records)
    reference = ProbedOriginal(program, weights if records else None, inputs, judge, scratch / "probed")
    return Subject(path, path, Values(program), records, inputs, judge, reference)


def generated_subject(form: str, seed: int, scratch: Path) -> Subject:
    """Of every four legacy programs, Shears gets one as text and two with wrong slots."""
    made = pir.Generator(seed).program() if form == "pir" else legacy.Generator(seed).program()
    records = {name: record_of(array) for name, array in made.weights.items()}
    original = source = write_program(scratch / "original", made.record)
    if form == "legacy" and seed % 2:
        source = write_program(scratch / "source", legacy.with_wrong_slots(made.record, seed))
    elif form == "legacy" and seed % 4:
        source = scratch / "source" / "model.pbtxt"
        source.parent.mkdir()
        source.write_text(text_format.MessageToString(made.record))
    for path in (original, source):
        write_combined(path.with_suffix(".pdiparams"), records)
    program = read_program(original)
    reference = Interpreter(program, made.weights, made.inputs)
    judge = PIR_AS_WRITTEN if program.pir else OLD_LEGACY
    return Subject(original, source, Values(program), records, made.inputs, judge, reference, generated=True)
