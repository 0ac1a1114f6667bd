"""The values of limits, of derivatives at a point and of `bounded`, in each number system."""

from contextlib import suppress

import numpy as np
from flint import arb
from mpmath import mp

from referee.arithmetic import (
    Array,
    NoValue,
    OutOfReach,
    Truth,
    Undecided,
    Value,
    extrapolation,
    scalars,
    tails,
)
from referee.arithmetic.expansions import Ray
from referee.arithmetic.monomials import U
from referee.arithmetic.scalars import ONE, UNIT, Infinite, Scalar
from referee.language import Call, Expr
from referee.language.sizes import constant
from referee.language.terms import function_of
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.logic import or_nan
from referee.vocabulary.oracles import series
from referee.vocabulary.oracles.asymptotics import Expander, approaching
from referee.vocabulary.oracles.continuation import is_regular
from referee.vocabulary.oracles.derivatives import derivative_of
from referee.vocabulary.registry import CORE

_NO_DERIVATIVE = "a function is not differentiable"
_CONTINUOUS = ("diff", "limit", "integral")
_RAYS = ((2**8, 6), (2**24, 12), (2**200, 20))
"""The starts and orders at which a limit is tried."""


def _one_sided(frame: Frame, node: Call, direction: Scalar, less: Scalar | None = None) -> Scalar:
    """The limit of a binder's body at its point, or with `less` that of its difference quotient."""
    for start, order in _RAYS:
        ray = Ray(arb(start), order)
        try:
            f = Expander(frame, node.indices[0].name, approaching(ray, frame(node.args[1]), direction))(
                node.body
            )
            if less is not None:
                f = (f - ray.term(less)).times(direction.reciprocal(), U)
                if not tails.is_bounded(f):
                    raise NoValue(_NO_DERIVATIVE)
            return tails.limit(f)
        except OutOfReach:
            raise
        except Undecided as error:
            reason = str(error)
    raise OutOfReach(reason)


def _common(values: list[Scalar], problem: str) -> Scalar:
    if not all(scalars.equal(values[0], other).decided() for other in values[1:]):
        raise NoValue(problem)
    return values[0]


def diff(frame: Frame, node: Call) -> Value:
    if frame.system.batched:
        found = derivative_of(node)
        return np.where(or_nan(frame, found.condition).true, or_nan(frame, found.tree), np.nan)
    value = frame.bind({node.indices[0].name: frame(node.args[1])})(node.body)
    with suppress(NoValue, OutOfReach):
        if frame(derivative_of(node).condition).decided():
            return frame(derivative_of(node).tree)
    if frame.system.name == "precise":
        raise Undecided("no rule gives the derivative here")
    # The rules are silent at a kink or a branch point, so the definition decides.
    along_reals = node.indices[0].known("real")
    directions = (ONE, -ONE) if along_reals else (ONE, -UNIT, UNIT, -ONE)
    derivative = _common(
        [_one_sided(frame, node, way, scalars.finite(value)) for way in directions], _NO_DERIVATIVE
    )
    if not along_reals:
        raise OutOfReach("no rule gives the derivative here")
    return derivative


def _as_series(node: Call) -> Expr | None:
    """`sum(a(k), (k, 1, n))` as n goes to `oo` is the infinite sum, and likewise a product or an integral."""
    body, index = node.body, node.indices[0]
    if body.head not in ("sum", "prod", "integral"):
        return None
    first, last = body.ends
    whole = body.over(body.body, first, CORE.operators["oo"]())
    return (
        whole
        if index in (last, *last.args[: last.head == "as_integer"]) and index.name not in whole.free
        else None
    )


def limit(frame: Frame, node: Call) -> Value:
    if node.args[1].head == "oo" and (whole := _as_series(node)):
        return frame(whole)
    at, side = frame(node.args[1]), constant(node.args[2])
    signs = [int(side)] if side else [1, -1]
    if frame.system.name == "rigorous":
        with suppress(OutOfReach):
            if not isinstance(at, Infinite) and is_regular(
                frame, node.body, node.indices[0].name, at.ball.real
            ):
                return frame.bind({node.indices[0].name: at})(node.body)
        directions = [ONE] if isinstance(at, Infinite) else map(scalars.exact, signs)
        return _common(
            [_one_sided(frame, node, way) for way in directions], "the limits from the two sides differ"
        )
    _refuse_sizes(node)
    if frame.system.batched:
        steps = extrapolation.STEPS.reshape(-1, *[1] * len(frame.axes))
        points = (np.where(np.isinf(at), np.sign(at) / steps, at + sign * steps) for sign in signs)
        first, *others = (extrapolation.richardson(_sampled(frame, node, t)) for t in points)
        return np.where(np.isclose(first, (others or [first])[0], rtol=1e-5, atol=1e-9), first, np.nan)
    step, tolerance = mp.eps**2, mp.sqrt(mp.eps)
    with mp.workprec(16 * mp.prec):
        near = [
            mp.sign(at) / h if mp.isinf(at) else at + sign * h for h in (step, step / 3) for sign in signs
        ]
        values = [frame.bind({node.indices[0].name: t})(node.body) for t in near]
    if any(abs(value - values[0]) > tolerance * (1 + abs(values[0])) for value in values):
        raise Undecided("a limit did not settle")
    return mp.chop(values[0], mp.eps)


def work_grows(node: Call) -> bool:
    """Whether a size or a range inside a binder depends on its index."""
    for part in node.body.walk():
        is_counted = part.head == "term" or (part.indices and part.head not in _CONTINUOUS)
        sizes = (*part.type.shape, *(part.ends if is_counted else ()))
        if any(node.indices[0].name in size.free for size in sizes):
            return True
    return False


def _refuse_sizes(node: Call) -> None:
    if work_grows(node):
        raise OutOfReach(f"`{node.head}` needs a closed form or a bound, since a size grows with the index")


def _sampled(frame: Frame, node: Call, points: Array) -> Array:
    values: Array = or_nan(frame.bind({node.indices[0].name: points}, (len(points),)), node.body)
    return values + np.zeros(points.shape)


def bounded(frame: Frame, node: Call) -> Value:
    (body, first, last), system = node.operands, frame.system
    if is_infinity(first):
        return frame(series.from_below(node))
    if not is_infinity(last):
        is_finite = CORE.operators["<"](CORE.functions["abs"](body), CORE.operators["oo"]())
        return frame(CORE.binders["all"](function_of(node.indices, is_finite), first, last))
    if system.name == "rigorous":
        if whole := _as_series(node):
            # An integral may start by running backwards, over a range that the whole does not cover.
            start = frame.bind({node.indices[0].name: frame(first)})(body)
            # Partial sums with no limit may still be bounded.
            with suppress(NoValue):
                return Truth.of(not any(isinstance(value, Infinite) for value in (start, frame(whole))))
        return series.is_bounded(frame, node)
    _refuse_sizes(node)
    # A guess: the terms far out are not much larger than the earlier ones.
    steps = [0, 1, 2, 3, 2**5, 2**10, 2**20, 2**20 + 1, 2**20 + 2, 2**40, 2**40 + 1]
    if system.batched:
        sizes = abs(_sampled(frame, node, frame(first) + np.reshape(steps, (-1, *[1] * len(frame.axes)))))
    else:
        sizes = np.array([abs(frame.bind({node.indices[0].name: frame(first) + k})(body)) for k in steps])
    return ~system.less(1.25 * sizes[:-2].max(axis=0), sizes[-2:].max(axis=0))
