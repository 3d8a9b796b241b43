import pytest

from chains.chain import Chain, DeadEndError
from chains.programs import draw_cases, is_static
from chains.seeds import seeds

from ..chain_model import PaddleModel
from ..judge.client import OLD_LEGACY, PIR, Failure

MOST_TRIES = 8


@pytest.mark.parametrize("seed", seeds())
@pytest.mark.parametrize("judge", [OLD_LEGACY, PIR], ids=["legacy", "pir"])
def test_a_chain_of_commands(judge, seed, tmp_path):
    """Paddle cannot build or run every program that is drawn, and then another is."""
    troubles = []
    for own in range(seed, seed + MOST_TRIES * 10**6, 10**6):
        folder = tmp_path / str(own)
        (path,) = judge.do(("build_chained", own, folder))
        if isinstance(path, Failure):
            troubles.append(path.message)
            continue
        try:
            Chain(own, folder).follow(PaddleModel(path), draw_cases(own, is_static(own)))
        except DeadEndError as error:
            troubles.append(str(error))
        else:
            print(*troubles, sep="\n")
            return
    pytest.fail("\n".join(troubles))
