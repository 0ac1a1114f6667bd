"""Sums, products and quantifiers over an infinite range, in each number system."""

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, reduce
from itertools import count, islice, pairwise
from math import prod

import numpy as np
from flint import acb, arb, ctx
from mpmath import mp

from referee.arithmetic import (
    Array,
    NotUniform,
    NoValue,
    OutOfReach,
    Truth,
    Undecided,
    Value,
    extrapolation,
    rigorous,
    scalars,
    tails,
)
from referee.arithmetic.expansions import LEAST_START, Ray
from referee.arithmetic.rigorous_matrices import frobenius, to_balls
from referee.arithmetic.scalars import INFINITY, ONE, ZERO, Infinite, Scalar, enclosed
from referee.arithmetic.system import checked_shape
from referee.language import Call, Expr, Number
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.logic import conjunction, or_nan
from referee.vocabulary.oracles.asymptotics import Expander, approaching
from referee.vocabulary.registry import CORE

TERMS_IN_FLOATS = 128
_TERMS_IN_MPMATH = 1000
_CHECKPOINTS = tuple(2**k for k in range(4, 15))
"""After each of these numbers of terms, an expansion is tried for the rest."""
_SLOW_CHECKPOINTS = (64, 256, 1024, 4096, 16384)
"""At these the rest is tried even if the terms are not yet negligible."""
_ENOUGH_FOR_A_SLOW_SUM = 2.0**-100
_ROUGH, _FINE = 6, 14


def from_below(node: Call) -> Expr:
    """A range that starts at `-oo`, by ranges that run upwards from an integer."""
    negate, last = CORE.operators["negate"], node.ends[1]
    mirrored = node.at(negate(node.indices[0]))
    infinity = CORE.operators["oo"]()
    if not is_infinity(last):
        return node.over(mirrored, negate(last), infinity)
    join = CORE.operators[{"sum": "+", "prod": "*", "all": "and", "any": "or", "bounded": "and"}[node.head]]
    return join(node.over(node.body, Number(0), infinity), node.over(mirrored, Number(1), infinity))


def _terms(frame: Frame, node: Call) -> Iterator[Value]:
    for k in count(frame.system.integer(frame(node.args[1]))):
        yield frame.bind({node.indices[0].name: frame.system.number(k)})(node.body)


def _expander(frame: Frame, node: Call, terms: int, order: int) -> Expander:
    """Expands the terms that come after the first `terms` of them."""
    start = frame.system.integer(frame(node.args[1])) + terms
    if start < LEAST_START:
        raise Undecided("an expansion cannot start this early")
    return Expander(frame, node.indices[0].name, approaching(Ray(arb(start), order), INFINITY))


def infinite_fold(frame: Frame, node: Call) -> Value:
    """A sum, or a product of scalars."""
    if node.is_matrix and node.head == "prod":
        raise OutOfReach("no method covers an infinite product of matrices")
    return {"floats": _in_floats, "precise": _in_mpmath, "rigorous": _in_balls}[frame.system.name](
        frame, node
    )


def _in_floats(frame: Frame, node: Call) -> Array:
    checked_shape(TERMS_IN_FLOATS, -(-prod(frame.axes) // 4))
    steps = np.arange(float(TERMS_IN_FLOATS)).reshape(-1, *[1] * len(frame.axes))
    inner = frame.bind({node.indices[0].name: frame(node.args[1]) + steps}, (len(steps),))
    try:
        terms = or_nan(inner, node.body) + (0 * steps[..., None, None] if node.is_matrix else 0 * steps)
    except NotUniform:
        raise OutOfReach("a size changes inside an infinite range") from None
    if node.head == "sum":
        return extrapolation.series(frame.system, terms)
    return np.exp(extrapolation.series(frame.system, np.log(terms + 0j)))


def _in_mpmath(frame: Frame, node: Call) -> Value:
    if node.head == "sum":
        return _summed(frame, partial(_terms, frame, node))
    return mp.exp(_summed(frame, lambda: map(mp.log, _terms(frame, node))))


def _summed(frame: Frame, terms: Callable[[], Iterator[Value]]) -> Value:
    total, largest, quiet = mp.zero, mp.zero, 0
    for term in islice(terms(), _TERMS_IN_MPMATH):
        size = np.max(abs(term))
        total, largest = term + total, max(largest, size)
        quiet = quiet + 1 if size <= mp.eps * largest else 0
        if quiet > 8 and largest:
            return total
    if not largest:
        return total
    order, tolerance = mp.dps + 10, mp.sqrt(mp.eps)
    # Levin's transformation cancels more digits than it gains.
    with mp.workdps(3 * order):
        first = np.array(list(islice(terms(), order)), dtype=object)
        if first.all() and size < np.max(abs(first[-1])):
            coarse, fine = (extrapolation.levin(frame.system, part) for part in (first[:-4], first))
            if np.max(abs(fine - coarse)) <= tolerance * largest:
                return fine
    raise Undecided("a series did not settle")


def _in_balls(frame: Frame, node: Call) -> Value:
    is_sum = node.head == "sum"
    terms, goal = _terms(frame, node), arb(2) ** (12 - ctx.prec)
    head, size, taken, found = None, arb(0 if is_sum else 1), 0, []
    for checkpoint in _CHECKPOINTS[: 7 if node.is_matrix else None]:
        batch = list(islice(terms, checkpoint - taken))
        head = reduce(operator.add if is_sum else operator.mul, batch if head is None else [head, *batch])
        sizes = [_size(term if is_sum else term - ONE) for term in batch]
        size, taken = max(size, *sizes), checkpoint
        fast = max(sizes[-4:]) <= goal * size
        if not (fast or checkpoint in (LEAST_START, *_SLOW_CHECKPOINTS)):
            continue
        try:
            tail = _tail(
                _expander(frame, node, taken, _FINE if taken > LEAST_START and not fast else _ROUGH),
                node,
                goal * size,
            )
        except OutOfReach:
            raise
        except Undecided:
            continue
        if isinstance(tail, Infinite):
            return head + tail if is_sum else _diverged_product(head, tail)
        found.append((tail.ball.rad(), head, tail))
        if found[-1][0] <= size.max(abs(tail.ball)) * (goal if fast else goal.max(_ENOUGH_FOR_A_SLOW_SUM)):
            break
    if not found:
        raise OutOfReach("a series was shown neither to converge nor to diverge")
    _, head, tail = min(found, key=lambda attempt: attempt[0])
    tails.require_narrow(tail, size)
    if node.is_matrix:
        # Each entry has its own error, so each needs a ball of its own.
        return np.frompyfunc(lambda entry: entry + enclosed(tail.ball), 1, 1)(head)
    return head + tail if is_sum else head * rigorous.exp(tail)


def _diverged_product(head: Scalar, logarithm: Infinite) -> Scalar:
    return ZERO if scalars.is_zero(head) is Truth.TRUE else head * (logarithm if logarithm.sign > 0 else ZERO)


def _size(term: Value) -> arb:
    if isinstance(term, Infinite):
        return arb(0)
    size: arb = frobenius(to_balls(term)) if isinstance(term, np.ndarray) else term.ball.abs_upper()
    return size


def _tail(expander: Expander, node: Call, tolerance: arb) -> Scalar:
    """The sum of the remaining terms, of their logarithms, or for a matrix a ball that holds each entry's."""
    if node.is_matrix:
        norm, unit = expander.norm_bound(node.body)
        terms = expander.ray.bound(acb(arb(0, norm.upper()), arb(0, norm.upper())), unit)
    else:
        terms = expander(node.body)
    if node.head == "sum":
        return tails.sum_from_start(terms, tolerance)
    try:
        return tails.sum_from_start(terms.log(), tolerance)
    except NoValue as error:
        raise OutOfReach("a product whose logarithm has no sum may still tend to 0") from error


def for_all(frame: Frame, node: Call, signed: Callable[[Value], Value]) -> Truth:
    """At one point, it is false at the first false term, and true once an expansion covers the rest."""
    terms, so_far = _terms(frame, node), Truth.TRUE
    for taken, checkpoint in pairwise((0, *_SLOW_CHECKPOINTS[:-1])):
        so_far = conjunction([lambda: signed(next(terms))] * (checkpoint - taken), so_far)
        if so_far is Truth.FALSE or frame.system.name == "precise":
            return so_far
        with suppress(Undecided):
            if signed(Truth.of(_expander(frame, node, checkpoint, _ROUGH).truth(node.body))) is Truth.TRUE:
                return so_far
    raise OutOfReach(f"no term decides `{node.head}` over an infinite range")


def is_bounded(frame: Frame, node: Call) -> Truth:
    """Decides in balls whether the terms from an integer to `oo` are all finite, and bounded."""
    terms = _terms(frame, node)
    for checkpoint in _SLOW_CHECKPOINTS[:-1]:
        try:
            bounded = tails.is_bounded(_expander(frame, node, checkpoint, _FINE)(node.body))
        except OutOfReach:
            raise
        except Undecided:
            continue
        head = list(islice(terms, checkpoint))
        return Truth.of(bounded and not any(isinstance(term, Infinite) for term in head))
    raise OutOfReach("no bound was found, from above or from below")
