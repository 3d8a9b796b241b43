"""Counts what has passed, so that a suite which checks too little fails."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from .loaders import LOADERS

REQUEST_FLOOR = 2000
CUT_FLOOR = 300  # For each format, and met without the sample models.
LOADER_FLOOR = 100
TENSOR_FLOOR = 5000
FEATURE_FLOOR = 5
FEATURES = (
    *("--feed", "--target", "--feed-matching", "--target-matching", "--keep-outputs"),
    *("--before", "--target-op", "--start-at", "--split-after"),
    *("several feeds", "several targets", "both ends cut", "a fed weight", "a feed as a target"),
    *("an input or a weight as a target", "a target twice", "a write that is not the last"),
)


@dataclass
class Tally:
    requests: Counter[str] = field(default_factory=Counter)  # By the origin of the program.
    cuts: Counter[str] = field(default_factory=Counter)  # By format.
    features: Counter[str] = field(default_factory=Counter)
    loaders: Counter[str] = field(default_factory=Counter)  # The cuts that each has judged.
    redrawn: int = 0
    tensors: int = 0
    largest_difference: float = 0  # Of a tensor's largest magnitude.
    op_draws: int = 0
    op_types: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # By format.

    def cut(self, form: str, features: set[str]) -> None:
        self.cuts[form] += 1
        self.features.update(features)

    def lines(self) -> list[str]:
        def listed(counts: Counter[str]) -> str:
            return ", ".join(f"{name}: {count}" for name, count in sorted(counts.items()))

        types = Counter({form: len(names) for form, names in self.op_types.items()})
        return [
            f"cuts by feature: {listed(self.features)}",
            f"cuts by loader: {listed(self.loaders)}",
            f"requests redrawn because the original cannot run with the fed values: {self.redrawn}",
            f"`paddle` requests checked: {self.requests.total()} ({listed(self.requests)})",
            f"`safe` cuts checked: {self.cuts.total()} ({listed(self.cuts)})",
            f"inner tensors compared: {self.tensors}; the largest difference is {self.largest_difference:.2g}",
            f"draws of single ops: {self.op_draws}, over types in {listed(types)}",
        ]

    def shortfalls(self) -> list[str]:
        floors = [("requests on generated programs", self.requests["generated"], REQUEST_FLOOR)]
        floors.append(("inner tensors", self.tensors, TENSOR_FLOOR))
        floors += [(f"{form} cuts", self.cuts[form], CUT_FLOOR) for form in ("legacy", "pir")]
        floors += [(f"cuts judged by {name}", self.loaders[name], LOADER_FLOOR) for name in LOADERS]
        floors += [(f"cuts with {name}", self.features[name], FEATURE_FLOOR) for name in FEATURES]
        return [f"only {count} {what}; the floor is {floor}" for what, count, floor in floors if count < floor]


TALLY = Tally()
