"""The types and the choice of format that all makers share."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Inputs = dict[str, Array]
Rng = np.random.Generator
Draw = Callable[[], Inputs]  # Returns fresh valid inputs on every call.
Tensor = Any  # An eager tensor, a legacy variable or a PIR value.

FORMATS = ("legacy", "pir")
PIR_FLAG = "FLAGS_enable_pir_api"


def is_pir() -> bool:
    return os.environ[PIR_FLAG] == "1"
