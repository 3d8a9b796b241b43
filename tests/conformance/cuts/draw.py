"""Draws seeded requests."""

import re
from random import Random

from ..oracle.values import Value
from .request import Pick, Request
from .subject import Subject


class Drawer:
    def __init__(self, subject: Subject, rng: Random) -> None:
        self.rng, self.values, self.program = rng, subject.values, subject.values.program
        self.generated = subject.generated
        # An exporter's unread outputs, such as XShape, need not hold a value.
        self.pool = [x for x in self.values.tensors() if self.generated or x in self.values.read]
        self.allowed = set(self.pool)

    def pick(self, among: list[Value]) -> Value:
        """Mostly computed values, although weights and constants outnumber them."""
        computed = [x for x in among if self.values.is_computed(x)]
        return self.rng.choice(computed if computed and self.rng.random() < 0.75 else among)

    def upstream(self, request: Request) -> list[Value]:
        """Roughly the values that the targets depend on, themselves included."""
        found, waiting = set(), [x.value for x in request.targets]
        while waiting:
            if (value := waiting.pop()) not in found:
                found.add(value)
                waiting += self.values.read_by[value.position] if value.position >= 0 else []
        return sorted(found & self.allowed)

    def related(self, request: Request) -> list[Value]:
        """Other writes of the names already picked: the values that make a cut rename."""
        picked = [x.value for x in request.feeds + request.targets]
        return [x for y in picked for x in self.values.history[y.cell] if x in self.allowed and x not in picked]

    def add_target(self, request: Request, value: Value) -> None:
        request.target(value, self.rng.choice(self.values.spellings(value, fed=False)))

    def add_feed(self, request: Request, value: Value) -> None:
        if all(x.value != value for x in request.feeds):
            request.feed(value, self.rng.choice(self.values.spellings(value, fed=True)))

    def named_targets(self, request: Request) -> bool:
        if self.rng.random() < 0.2:
            request.arguments.append("--keep-outputs")
            request.targets += map(Pick, self.values.outputs)
        outputs = {x.value for x in request.targets}  # Whether one that is named again is repeated is left open.
        late = self.pool[len(self.pool) // 2 :]
        for _ in range(self.rng.choice((1, 1, 2, 3, 4))):
            value = self.pick(self.rng.choice((self.pool, late, self.related(request) or late)))
            if value not in outputs:
                self.add_target(request, value)
        if request.targets[-1].typed and self.rng.random() < 0.12:
            self.add_target(request, request.targets[-1].value)
        return True

    def own_outputs(self, request: Request) -> bool:
        request.targets += map(Pick, self.values.outputs)
        return True

    def by_op(self, request: Request, flag: str, position: int, meant: list[Value]) -> bool:
        request.arguments += [flag, f"0:{position}"]
        (request.feeds if flag == "--start-at" else request.targets).extend(map(Pick, meant))
        return bool(meant) and self.allowed.issuperset(meant)

    def computed(self, values: list[Value]) -> list[Value]:
        return [value for value in values if self.values.is_computed(value)]

    def before(self, request: Request) -> bool:
        position = self.rng.choice(self.values.plain_ops())
        return self.by_op(request, "--before", position, self.computed(self.values.operands(position)))

    def target_op(self, request: Request) -> bool:
        position = self.rng.choice(self.values.plain_ops())
        request.target_ops.append(position)
        written = self.values.written_by[position]
        return self.by_op(
            request, "--target-op", position, [x for x in written if x in self.values.read] or written[:1]
        )

    def split_after(self, request: Request) -> bool:
        position, request.ordered = self.rng.choice(self.values.plain_ops()), False
        return self.by_op(request, "--split-after", position, self.computed(self.values.crossing(position)))

    def pattern(self, request: Request, flag: str, among: list[Value]) -> list[Pick]:
        """A pattern for a few legacy names that are written once."""
        once = [x for x in self.computed(among) if len(self.values.history[x.cell]) == 1]
        chosen = sorted({x.position: x for x in self.rng.sample(once, min(3, len(once)))}.values())
        request.arguments += [flag, "^(" + "|".join(re.escape(x.cell) for x in reversed(chosen)) + ")$"]
        return [Pick(value, value.cell) for value in chosen]

    def target_matching(self, request: Request) -> bool:
        request.targets += self.pattern(request, "--target-matching", self.pool)
        return bool(request.targets)

    def no_feeds(self, request: Request) -> bool:
        return bool(request.arguments)

    def named_feeds(self, request: Request) -> bool:
        upstream = self.upstream(request) or self.pool
        for _ in range(self.rng.choice((1, 1, 2, 3, 4))):
            stored = [x for x in upstream if x in self.values.names]
            among = self.rng.choice((upstream, upstream, upstream, stored, self.related(request), self.pool))
            self.add_feed(request, self.pick(among or upstream))
        fed = request.feeds[-1].value
        if "--target" in request.arguments and self.rng.random() < 0.15 and fed not in self.values.outputs:
            self.add_target(request, fed)
        return True

    def start_at(self, request: Request) -> bool:
        positions = [x.position for x in self.computed(self.upstream(request))]
        # What a generated legacy body captures depends on the order of its reads and writes.
        owners = [x for x in positions if self.program.ops[x].blocks and (self.program.pir or not self.generated)]
        plain = [x for x in positions if not self.program.ops[x].blocks]
        if not plain:
            return False
        position = self.rng.choice(owners if owners and self.rng.random() < 0.5 else plain)
        request.ordered &= position not in owners
        return self.by_op(request, "--start-at", position, self.computed(self.values.operands(position)))

    def feed_matching(self, request: Request) -> bool:
        request.feeds += self.pattern(request, "--feed-matching", self.upstream(request))
        return bool(request.feeds)

    def features(self, request: Request) -> set[str]:
        feeds, targets = ([x.value for x in picks] for picks in (request.feeds, request.targets))
        inputs, weights = self.values.inputs.values(), self.values.weights.values()
        present = {
            "several feeds": len(feeds) > 1,
            "several targets": len(targets) > 1,
            "both ends cut": bool(feeds) and targets != self.values.outputs,
            "a fed weight": any(x in weights for x in feeds),
            "a feed as a target": any(x in targets for x in feeds),
            "an input or a weight as a target": any(x in inputs or x in weights for x in targets),
            "a target twice": len(set(targets)) < len(targets),
            "a write that is not the last": any(x != self.values.history[x.cell][-1] for x in feeds + targets),
        }
        return {name for name, found in present.items() if found} | {x for x in request.arguments if x[:2] == "--"}

    def request(self) -> Request:
        ends = [self.named_targets] * 6 + [self.own_outputs] * 2 + [self.before]
        starts = [self.named_feeds] * 6 + [self.no_feeds] * 3 + [self.start_at] * 2
        if not self.generated:  # Whether a dead op or a skipped write counts as a reader is left open.
            ends += [self.before, self.target_op, self.split_after] * 2
        if not self.program.pir:
            ends.append(self.target_matching)
            starts.append(self.feed_matching)
        while True:
            request = Request()
            if self.rng.choice(ends)(request) and self.rng.choice(starts)(request):
                request.features = self.features(request)
                return request
