"""Words that run over an integer index: sums, products, extremes and quantifiers.

At one point they loop. In a batch the index is one more leading axis, unless a shape depends on it.
"""

import operator
from collections.abc import Callable, Iterator
from functools import partial, reduce
from math import prod

import numpy as np

from referee.arithmetic import Array, Margin, NotUniform, NoValue, OutOfReach, Value
from referee.arithmetic.system import as_matrix
from referee.language import Call, ClaimError, Expr, Number, Type
from referee.language.limits import MAX_ENTRIES
from referee.language.sizes import same_size
from referee.language.terms import STATEMENT
from referee.vocabulary import facts
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.logic import conjunction, or_nan
from referee.vocabulary.oracles import series
from referee.vocabulary.piecewise import EXTREMES
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS


def _finite(node: Call) -> None:
    if any(map(is_infinity, node.args[1:])):
        raise OutOfReach(f"`{node.word.spelling}` over an infinite range has no direct value")


def _count(terms: float) -> int:
    if terms > MAX_ENTRIES:
        raise OutOfReach(f"a range may have at most {MAX_ENTRIES:,} terms")
    return max(int(terms), 0)


def _frames(frame: Frame, node: Call) -> Iterator[Frame]:
    """Gives a frame for each value of the index, in order, at one point."""
    _finite(node)
    first, last = (frame.system.integer(frame(end)) for end in node.args[1:])
    for k in range(first, first + _count(last - first + 1)):
        yield frame.bind({node.indices[0].name: frame.system.number(k)})


def _stacked(frame: Frame, node: Call) -> tuple[Value, Array, Array]:
    """Gives a batch's terms on a new first axis, a mask of those in range, and NaN where an end is NaN."""
    _finite(node)
    body, index = node.body, node.indices[0].name
    first, last = map(frame, node.args[1:])
    count = _count(np.fmax.reduce(last - first + 1, axis=None, initial=1))
    _count(count * prod(frame.axes) / 4)
    steps = np.arange(count, dtype=float).reshape(-1, *[1] * len(frame.axes))
    try:
        terms = or_nan(frame.bind({index: first + steps}, (count,)), body)
    except NotUniform:
        terms = _stack([or_nan(frame.bind({index: first + k}), body) for k in range(count)], frame, body)
    return terms, first + steps <= last, 0 * first * last


def _stack(terms: list[Value], frame: Frame, body: Expr) -> Value:
    if body.type.kind == "statement":
        return Margin(
            *(stack_arrays([getattr(t, part) for t in terms], len(frame.axes)) for part in ("holds", "slack"))
        )
    return stack_arrays(terms, len(frame.axes) + len(body.type.shape))


def stack_arrays(arrays: list[Array], dimensions: int) -> Array:
    return np.stack(np.broadcast_arrays(np.zeros([1] * dimensions), *arrays)[1:])


def _masked(terms: Array, inside: Array, filler: Value) -> Array:
    if inside.all():
        return np.broadcast_to(terms, np.broadcast_shapes(np.shape(terms), inside.shape))
    return np.where(inside, terms, filler)


def _fold(
    frame: Frame,
    node: Call,
    combine: Callable[[Value, Value], Value],
    in_floats: np.ufunc,
    empty: Callable[[], Value],
) -> Value:
    if not frame.system.batched:
        total = None
        for inner in _frames(frame, node):
            total = inner(node.body) if total is None else combine(total, inner(node.body))
        return empty() if total is None else total
    stack, inside, unsound = _stacked(frame, node)
    if node.is_matrix:
        inside, unsound = as_matrix(inside), as_matrix(unsound)
    return in_floats.reduce(_masked(stack, inside, empty()), axis=0) + unsound


def _identity(frame: Frame, node: Call, value: int) -> Value:
    """The empty sum or product."""
    if not node.is_matrix:
        return frame.system.number(value)
    return frame.system.integers(value * np.eye(*frame.system.shape(*map(frame, node.type.shape)), dtype=int))


def _infinite(frame: Frame, node: Call) -> Value:
    return frame(series.from_below(node)) if is_infinity(node.args[1]) else series.infinite_fold(frame, node)


def _sum(frame: Frame, node: Call) -> Value:
    if any(map(is_infinity, node.args[1:])):
        return _infinite(frame, node)
    return _fold(frame, node, operator.add, np.add, partial(_identity, frame, node, 0))


def _product(frame: Frame, node: Call) -> Value:
    if any(map(is_infinity, node.args[1:])):
        return _infinite(frame, node)
    empty = partial(_identity, frame, node, 1)
    if not node.is_matrix:
        return _fold(frame, node, operator.mul, np.multiply, empty)
    if not frame.system.batched:
        return _fold(frame, node, frame.system.matmul, np.matmul, empty)
    stack, inside, unsound = _stacked(frame, node)
    return reduce(np.matmul, np.where(as_matrix(inside), stack, empty())) + as_matrix(unsound)


def _extreme(frame: Frame, node: Call) -> Value:
    system, name = frame.system, node.word.spelling

    def empty() -> Value:
        if not system.batched:
            raise NoValue(f"`{name}` over an empty range")
        return np.inf if name == "min" else -np.inf

    value = _fold(frame, node, EXTREMES[name][system.name], EXTREMES[name]["floats"], empty)
    return np.where(frame(node.args[1]) <= frame(node.args[2]), value, np.nan) if system.batched else value


def _quantifier(frame: Frame, node: Call) -> Value:
    """`any` is `all` with everything negated."""

    def signed(truth: Value) -> Value:
        return truth if node.head == "all" else ~truth

    if is_infinity(node.args[1]):
        return frame(series.from_below(node))
    if is_infinity(node.args[2]):
        if not frame.system.batched:
            return signed(series.for_all(frame, node, signed))
        last = CORE.operators["+"](node.args[1], Number(series.TERMS_IN_FLOATS))
        return frame(node.over(node.body, node.ends[0], last))
    if not frame.system.batched:
        parts = (partial(lambda inner: signed(inner(node.body)), inner) for inner in _frames(frame, node))
        return signed(conjunction(parts))
    stack, inside, unsound = _stacked(frame, node)
    terms = signed(stack)
    holds, slack = np.broadcast_arrays(_masked(terms.holds, inside, True), _masked(terms.slack, inside, 1.0))
    # A term after the first false one need not have a value.
    needed = np.cumsum(~holds & ~np.isnan(slack), axis=0) == 0
    least = np.where(needed | ~np.isnan(slack), slack, 1.0).min(axis=0)
    return signed(Margin(np.asarray(holds.all(axis=0)), least + unsound))


def _sum_type(body: Expr, *ends: Expr) -> Type:
    return facts.like(body, body.type.facts - ({"integer"} if any(map(is_infinity, ends)) else set()))


def _product_type(body: Expr, *ends: Expr) -> Type:
    if body.is_matrix and not same_size(body.rows, body.columns):
        raise ClaimError(f"`prod` needs scalars or square matrices, not {facts.describe(body)}")
    return facts.like(body, _sum_type(body, *ends).facts - facts.WHOLE)


_over = partial(CORE.binder, requires=ALWAYS, oracle="expansions")
_over(
    "sum(term: value, first: start, last: end)",
    "`sum(x^k, (k, 0, n))`; 0 if empty. It may run to `oo`.",
    result=_sum_type,
    lazy=_sum,
)
_over(
    "prod(term: value, first: start, last: end)",
    "`prod(x + k, (k, 1, n))`; 1 if empty. Matrices multiply from left to right.",
    result=_product_type,
    lazy=_product,
)
for _name in EXTREMES:
    CORE.binder(
        f"{_name}_over(term: real, first: start, last: end)",
        f"`{_name}(v[k], (k, 1, n))`; no value if empty.",
        spelling=_name,
        result=_sum_type,
        requires="first <= last",
        lazy=_extreme,
    )
for _name in ("all", "any"):
    _over(
        f"{_name}(p: statement, first: start, last: end)",
        f"`{_name}(v[k] > 0, (k, 1, n))`",
        result=STATEMENT,
        lazy=_quantifier,
    )
