"""What every source of expected values offers."""

from typing import Protocol

from ..tensor import Tensor
from .values import Value


class UndefinedError(Exception):
    """The original itself cannot run with these values put in, so no cut can be judged by them."""


class Reference(Protocol):
    def values(self, wanted: list[Value], fed: dict[Value, Tensor], engine: str | None = None) -> list[Tensor]:
        """What the original computes when each fed value is replaced right after it is written.

        Without an engine, the reference uses its quickest.
        """
