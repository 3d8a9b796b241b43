import pytest

from chains.chain import Chain
from chains.programs import draw_cases, is_static
from chains.seeds import seeds

from .chain_builder import build
from .chain_model import OnnxModel


@pytest.mark.parametrize("seed", seeds())
def test_a_chain_of_commands(seed, tmp_path):
    Chain(seed, tmp_path).follow(OnnxModel(build(seed, tmp_path)), draw_cases(seed, is_static(seed)))
