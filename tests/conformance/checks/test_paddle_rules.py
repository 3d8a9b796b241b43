"""`--rules paddle` keeps the ops, variables and blocks that `Program._prune_with_input` keeps."""

from random import Random

import pytest

from .. import shears
from ..catalogue import Sample
from ..files import legacy
from ..files.models import write_program
from ..files.schema import make_op, pb, set_ops
from ..generate.structures import Generator
from ..judge.client import NEW_LEGACY, OLD_LEGACY, Failure
from ..paddle_rules import Question, check_questions, draw_question, is_end
from ..places import SAMPLES
from ..tally import TALLY

PROGRAMS, QUESTIONS_PER_PROGRAM, QUESTIONS_PER_SAMPLE = 200, 12, 6
SAMPLE_PROGRAMS = """
    blazeface/model.pdmodel ctr-prediction-text/__model__.prototxt ctr-wide-1338/old_join_common_train_program.bin
    ctr-wide-infer/rec_inference.pdmodel ctr-wide-infer-pruned/pruned_inference.pdmodel fit-a-line-2018/__model__
    humanseg-v2-lite/model.pdmodel lac-2x/inference.pdmodel lac-seg/__model__ mobilenet-v1/__model__
    mtcnn-pnet/PNet.pdmodel picodet-s/model.pdmodel pplcnet-orientation/inference.pdmodel
    ppocr-v2-cls/inference.pdmodel ppocr-v3-det/inference.pdmodel ppocr-v4-det/inference.pdmodel
    ppocr-v4-rec-korean/inference.pdmodel resnet-fluid-2018/__model__ resnet50/inference.pdmodel
    resnet50-int8/__model__ rumor-lstm/__model__ se-resnext50/__model__ slanet/inference.pdmodel
    startup-ctr-join/startup_program train-ctr-join/main_program train-ctr-join-text/main_program.pbtxt
"""


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_generated_program(seed, tmp_path):
    desc, rng = Generator(seed).program(), Random(seed)
    questions = [draw_question(desc, rng) for _ in range(QUESTIONS_PER_PROGRAM)]
    check_questions(write_program(tmp_path, desc), desc, questions, (OLD_LEGACY, NEW_LEGACY)[seed % 2], "generated")


@pytest.mark.parametrize("model", [Sample(x, 0) for x in SAMPLE_PROGRAMS.split()], ids=lambda model: model.name)
def test_sample(model):
    path, rng = SAMPLES / model.name, Random(model.name)
    desc = legacy.parse(path)
    questions = [draw_question(desc, rng) for _ in range(QUESTIONS_PER_SAMPLE)]
    check_questions(path, desc, questions, OLD_LEGACY, "samples")


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", ["feed", "fetch"])
def test_misplaced_end_is_refused_as_paddle_refuses_it(kind, seed, tmp_path):
    desc, rng = Generator(seed).program(), Random(seed)
    top = desc.blocks[0]
    ops, name = list(top.ops), top.vars[0].name
    plain = [i for i, op in enumerate(ops) if not is_end(op)]
    slots = ({"X": ["feed"]}, {"Out": [name]}) if kind == "feed" else ({"X": [name]}, {"Out": ["fetch"]})
    ops.insert(rng.choice(plain) + (kind == "feed"), make_op(kind, *slots, col=(pb.INT, 3)))
    set_ops(top, ops)

    ((answer,),) = OLD_LEGACY.do(("prune_with_input", desc.SerializeToString(), [([], [name])]))
    assert isinstance(answer, Failure) and kind in answer.message.lower()
    assert kind in shears.refusal(write_program(tmp_path, desc), *Question([], [name]).arguments())
    TALLY.requests["misplaced ends"] += 1
