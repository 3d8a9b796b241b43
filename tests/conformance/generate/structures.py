"""Legacy programs that cannot run, but have every structure that Paddle's pruning looks at."""

from random import Random
from typing import Any

from ..files.schema import EMPTY, Message, declare_tensor, make_op, pb, set_ends

MAX_DEPTH = 3
# Forward, loss, backward, backward and loss, optimize, optimize and schedule, schedule, RPC.
ROLES = (0, 0, 0, 0, 0, 0x100, 0x1, 0x101, 0x2, 0x2, 0x12, 0x10, 0x4)


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng, self.desc = Random(seed), pb.ProgramDesc()
        self.finished: list[int] = []  # Sub-blocks that a second op may own too.

    def some(self, names: list[str], least: int, most: int) -> list[str]:
        return self.rng.choices(names, k=self.rng.randint(least, most))

    def ownership(self, block: int, visible: list[str], depth: int) -> tuple[str, dict[str, tuple[int, Any]]]:
        def child() -> int:
            return self.block(block, visible, depth + 1)

        siblings = [x for x in self.finished if self.desc.blocks[x].parent_idx == block]
        match self.rng.choice(("while", "conditional_block", "recurrent", "pylayer", "shared", "two", "both", "root")):
            case "recurrent":
                body = child()
                local = [variable.name for variable in self.desc.blocks[body].vars] + visible[:2]
                states = {name: (pb.STRINGS, self.some(local, 0, 2)) for name in ("states", "ex_states")}
                return "recurrent", {"sub_block": (pb.BLOCK, body), **states}
            case "pylayer":
                return "pylayer", {"blocks": (pb.BLOCKS, [child() for _ in range(self.rng.randint(1, 2))])}
            case "shared" if siblings:
                return "conditional_block", {"sub_block": (pb.BLOCK, self.rng.choice(siblings))}
            case "two":
                return "two_blocks", {"first": (pb.BLOCK, child()), "second": (pb.BLOCK, child())}
            case "both":
                return "both_kinds", {
                    "sub_block": (pb.BLOCK, child()),
                    "unused": (pb.STRINGS, self.some(visible, 1, 2)),
                }
            case "root":
                return "names_block_0", {"sub_block": (pb.BLOCK, 0)}
            case kind:
                return kind, {"sub_block": (pb.BLOCK, child())}

    def op(self, block: int, own: list[str], visible: list[str], depth: int) -> Message:
        names = [*visible, EMPTY, "undeclared"] if self.rng.random() < 0.15 else visible
        owns = depth < MAX_DEPTH and self.rng.random() < 0.2
        kind, attributes = self.ownership(block, visible, depth) if owns else ("plain", {})
        if self.rng.random() < 0.9:
            attributes["op_role"] = (pb.INT, self.rng.choice(ROLES))
        if self.rng.random() < 0.1:  # Paddle resolves these in the op's own block only.
            attributes["axis"] = (pb.VAR, self.rng.choice(own))
        if self.rng.random() < 0.1:
            attributes["shape"] = (pb.VARS, self.some(own, 1, 2))
        if not owns and self.rng.random() < 0.05:  # Only `recurrent` gives these a meaning.
            attributes["states"] = (pb.STRINGS, self.some(visible, 1, 2))
        inputs = {"X": self.some(names, 0, 3 if owns else 2), "Y": self.some(names, 0, 1)}
        op = make_op(
            kind, inputs, {"Out": self.some(names, 1, 3 if owns else 1), "Z": self.some(names, 0, 1)}, **attributes
        )
        op.is_target = self.rng.random() < 0.05
        return op

    def block(self, parent: int, outer: list[str], depth: int) -> int:
        index = len(self.desc.blocks)
        block = self.desc.blocks.add(idx=index, parent_idx=parent)
        own = [f"v{index}_{i}" for i in range(self.rng.randint(1, 4) if depth else self.rng.randint(5, 24))]
        own += [self.rng.choice(outer)] if outer and self.rng.random() < 0.3 else []  # Hides the outer one.
        self.rng.shuffle(own)
        for name in own:
            declare_tensor(block, name, "float32", [1], persistable=self.rng.random() < 0.2)
        visible = own + self.rng.sample(outer, min(len(outer), 6))
        for _ in range(self.rng.randint(0, 6) if depth else self.rng.randint(4, 20)):
            block.ops.append(self.op(index, own, visible, depth))
        self.finished.append(index)
        return index

    def program(self) -> Message:
        self.block(-1, [], 0)
        top = self.desc.blocks[0]
        if self.rng.random() < 0.5:
            names = [variable.name for variable in top.vars]
            set_ends(
                top, self.rng.sample(names, self.rng.randint(1, 3)), self.rng.sample(names, self.rng.randint(1, 3))
            )
        return self.desc
