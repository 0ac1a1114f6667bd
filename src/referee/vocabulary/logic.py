"""Statements: comparisons, connectives and cases. They run left to right and stop once decided."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from referee.arithmetic import Margin, NoValue, System, Truth, Undecided, Value
from referee.arithmetic.system import as_matrix
from referee.language import Call, Expr, Type
from referee.language.terms import STATEMENT
from referee.vocabulary import facts
from referee.vocabulary.algebra import matched
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS

_statement = partial(CORE.operator, result=STATEMENT, requires=ALWAYS)

_statement("<(a: real, b: real)", shared=lambda system, a, b: system.less(a, b))
_statement("<=(a: real, b: real)", shared=lambda system, a, b: ~system.less(b, a))
_statement(">(a: real, b: real)", shared=lambda system, a, b: system.less(b, a))
_statement(">=(a: real, b: real)", shared=lambda system, a, b: ~system.less(a, b))


def _comparable(a: Expr, b: Expr) -> Type:
    facts.require_same_shape(a, b)
    return STATEMENT


def _equal(frame: Frame, node: Call) -> Value:
    compare = frame.system.same if node.args[0].is_matrix else frame.system.equal
    truth = compare(*map(frame, node.args))
    return truth if node.head == "==" else ~truth


_statement("==(a: value, b: value)", resolve=matched("=="), result=_comparable, lazy=_equal)
_statement("!=(a: value, b: value)", resolve=matched("!="), result=_comparable, lazy=_equal)
_statement("not(p: statement)", shared=lambda system, p: ~p)


def or_nan(frame: Frame, node: Expr) -> Value:
    """In a batch, a part that no point may need must not stop the rest by having no value."""
    try:
        return frame(node)
    except NoValue:
        nan = np.float64(np.nan)
        if node.type.kind == "statement":
            return Margin(np.asarray(False), np.asarray(nan))
        return as_matrix(nan) if node.is_matrix else nan


def conjunction(parts: Iterable[Callable[[], Truth]], so_far: Truth = Truth.TRUE) -> Truth:
    """Whether all hold at one point, evaluating none after the first that is false."""
    for part in parts:
        try:
            so_far &= part()
        except NoValue as error:
            if so_far is Truth.UNKNOWN:
                raise Undecided("an earlier comparison is too close to call") from error
            raise
        if so_far is Truth.FALSE:
            break
    return so_far


def _connective(frame: Frame, node: Call) -> Value:
    """`or` is `and` with everything negated."""

    def signed(truth: Value) -> Value:
        return truth if node.head == "and" else ~truth

    if not frame.system.batched:
        return signed(conjunction(partial(lambda arg: signed(frame(arg)), arg) for arg in node.args))
    so_far = signed(frame(node.args[0]))
    for arg in node.args[1:]:
        so_far &= signed(or_nan(frame, arg))
    return signed(so_far)


_statement("and(p: statement, q: statement...)", lazy=_connective)
_statement("or(p: statement, q: statement...)", lazy=_connective)
CORE.function(
    "implies(p: statement, q: statement)",
    "`not p or q`",
    definition="not p or q",
    lazy=lambda frame, node: frame(node.unfolded),
    notation="p ⇒ q",
    sympy="Implies",
    python="not {} or {}",
)


def _iff(system: System, p: Value, q: Value) -> Value:
    both = (p & q) | (~p & ~q)
    return Margin(both.holds, both.slack + 0 * p.slack * q.slack) if system.batched else both


CORE.function(
    "iff(p: statement, q: statement)",
    "Both hold or neither does.",
    result=STATEMENT,
    requires=ALWAYS,
    shared=_iff,
    notation="p ⇔ q",
    python="{} == {}",
)


def _either(a: Expr, condition: Expr, b: Expr) -> Type:
    facts.require_same_shape(a, b)
    return Type(a.type.kind, facts.common(a, b), a.type.shape)


def _cases(frame: Frame, node: Call) -> Value:
    first, condition, second = node.args
    truth = frame(condition)
    if not frame.system.batched:
        return frame(first if truth.decided() else second)
    if (true := truth.true).all():
        return frame(first)
    if (false := truth.false).all():
        return frame(second)
    a, b = or_nan(frame, first), or_nan(frame, second)
    if node.type.kind == "statement":
        return Margin(
            np.where(true, a.holds, b.holds), np.where(true, a.slack, np.where(false, b.slack, np.nan))
        )
    if node.is_matrix:
        true, false = as_matrix(true), as_matrix(false)
    return np.where(true, a, np.where(false, b, np.nan))


CORE.operator(
    "if(a: anything, condition: statement, b: anything)",
    resolve=matched("if"),
    result=_either,
    requires=ALWAYS,
    lazy=_cases,
)
