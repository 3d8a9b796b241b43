"""Products of many axes, matrices, and the gates of language models."""

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import _C_ops

from .draw import Draw, Value

EQUATIONS = (
    "ij,jk->ik",
    "bhid,bhjd->bhij",
    "bqc,bchw->bqhw",
    "i,j->ji",
    "ijk,kj->",
    "ij,k->k",
    "ijk->ki",
    "ii->i",
    "...j,...j",
    "kj,ji",
    "ab,bc,cd->da",
)


def einsum(d: Draw) -> list[Value]:
    outputs = []
    for equation in d.random.sample(EQUATIONS, 4):
        terms = equation.split("->")[0].replace("...", "yz").split(",")
        sizes = {letter: d.size(2, 4) for letter in "".join(terms)}
        d.notes.append(equation)
        outputs.append(paddle.einsum(equation, *(d.floats([sizes[x] for x in term], 0.1, 2) for term in terms)))
    return outputs


def matrices(d: Draw) -> list[Value]:
    side, offset, (rows, columns) = d.size(), d.size(-2, 2), d.pair(3, 5)
    # Shuffled rows leave small numbers on the diagonal, which an elimination must not divide by.
    dominant = d.numbers.uniform(-1, 1, (*d.shape(0, 2), side, side)) + 6 * d.numbers.permutation(np.eye(side))
    return [
        paddle.inverse(d.given(dominant.astype(np.float32))),
        paddle.diag(d.any_numbers([side]), offset, d.pick(0, 7)),
        paddle.diag(d.any_numbers([rows, columns]), offset),
        paddle.addmm(
            d.floats([d.pick(1, rows), columns]),
            d.floats([rows, side]),
            d.floats([side, columns]),
            d.pick(1.0, 0.5),
            2.0,
        ),
    ]


def trigonometry(d: Draw) -> list[Value]:
    x = d.floats(d.shape(), -0.9, 0.9)
    names = ("tan", "asin", "acos", "sinh", "cosh", "asinh", "atanh")
    return [*(getattr(paddle, name)(x) for name in names), paddle.acosh(x + 2)]


def pir_gates(d: Draw) -> list[Value]:
    shape, turns = [*d.shape(1, 2), 2 * d.size()], d.flag()
    x, weight = d.floats(shape), d.floats([3, shape[-1]][:: 1 if turns else -1])
    return [F.swiglu(x, d.floats(shape)), F.swiglu(x), _C_ops.linear_v2(x, weight, d.floats([3]), turns)]
