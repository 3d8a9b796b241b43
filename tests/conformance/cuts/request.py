"""A request as it is typed, and the values that it means."""

from dataclasses import dataclass, field

from ..oracle.values import Value


@dataclass(frozen=True)
class Pick:
    value: Value
    typed: str | None = None  # The VAR, where the request names the value itself.


@dataclass
class Request:
    arguments: list[str] = field(default_factory=list)
    feeds: list[Pick] = field(default_factory=list)
    targets: list[Pick] = field(default_factory=list)  # The model's outputs included, where they are meant.
    target_ops: list[int] = field(default_factory=list)  # Positions in block 0.
    ordered: bool = True  # False where the command line promises no order.
    features: set[str] = field(default_factory=set)

    def feed(self, value: Value, typed: str) -> None:
        self.arguments += ["--feed", typed]
        self.feeds.append(Pick(value, typed))

    def target(self, value: Value, typed: str) -> None:
        self.arguments += ["--target", typed]
        self.targets.append(Pick(value, typed))
