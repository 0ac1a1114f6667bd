"""What closed forms of linear recurrences need: products that move with the horizon, and a remainder."""

from functools import partial
from itertools import permutations

from referee.kernel.connectives import operator
from referee.kernel.unfolding import HAS_VALUE
from referee.language import Expr, Lambda, Name
from referee.language.terms import INTEGER, ZERO
from referee.prove.matching import shifted
from referee.prove.tactics.examples import seems
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.sums.recurrences import Definition, by_definition, folded
from referee.prove.tactics.sums.steps import split_first, split_last, surely, written_out
from referee.prove.tactics.sums.summands import (
    Summands,
    at_value,
    count_of,
    index_for,
    lemma_for,
    slope,
    tidied,
)
from referee.prove.tactics.terms import (
    REALS,
    distance,
    equal,
    folds,
    integers,
    parts,
    rewritten,
    variables_of,
    written,
)
from referee.vocabulary import CORE


def _is_tail(short: Expr, long: Expr, skipped: int) -> bool:
    """Whether the terms of one sum or product are those of another, after it has skipped some."""
    k, ring = Name("#k", INTEGER), Summands()
    a, b = (operator("+", fold.ends[0], k) for fold in (short, long))
    return bool(ring.normal(short.at(a)) == ring.normal(long.at(shifted(b, skipped))))


def by_one_factor(goal: Goal) -> None:
    """A product that has one factor more than another, at either end, is written in that other."""
    require(goal.statement.head == "==")
    products = [fold for fold in folds(goal.statement) if fold.head == "prod"]
    goal.first(
        partial(_by_factor, short=short, long=long, skipped=skipped)
        for short, long in permutations(products, 2)
        if short.type.shape == long.type.shape and distance(count_of(long), count_of(short)) == 1
        for skipped in (0, 1)
        if _is_tail(short, long, skipped)
    )


def _by_factor(goal: Goal, short: Expr, long: Expr, skipped: int) -> None:
    if skipped:
        value = split_first(goal, long, short)
    else:
        rest, factor = split_last(goal, long).args
        value, offset = operator("*", short, factor), tidied(operator("-", long.ends[0], short.ends[0]))
        goal.have(equal(rest, short), lemma_for(goal, "product-shift", rest, c=offset))
    goal.aside(rewritten(goal.statement, {long: value}))
    surely(goal)


def with_a_remainder(goal: Goal) -> None:
    """A backward recurrence `x[t] = a[t]*x[t + 1] + b[t]` is unrolled from the term that is asked for.

    The closed form at an earlier horizon m is what that term would be, had the recurrence started at m.
    So it is off by the product of the coefficients, times the amount by which `x[m]` differs from that start.
    """
    statement = goal.statement
    require(statement.head == "==" and len(terms := parts(statement, "term")) == 1)
    [term] = terms
    starts, _, way = Definition.of(term)
    require(way < 0 and len(starts) == 1 and term in statement.args)
    [(end, start)], closed = starts.items(), statement.args[statement.args[0] == term]
    n = required(next((n for n in variables_of(goal.context, end) if slope(end, n) > 0), None))
    require(n.name not in term.args[1].free)
    first = index_for(end, n, term.args[1])
    variable = goal.variable("m", integers(first, n))
    m, t = variable.symbol, Name(goal.variable("t", REALS).name, INTEGER)

    def at(place: Expr) -> Expr:
        return folded(term.rebuilt([term.args[0], place]))

    a = _coefficient(Definition.of(at(t)).rule, at(shifted(t, 1)))

    def form(horizon: Expr) -> Expr:
        place = tidied(at_value(end, n, horizon))
        factor = CORE.binders["prod"](Lambda(t, a), term.args[1], shifted(place, -1))
        factor = factor if t.name in a.free else operator("^", a, count_of(factor))
        known, begun = (at_value(part, n, horizon) for part in (closed, start))
        return tidied(written("c + p*(x - s)", c=known, p=factor, x=at(place), s=begun))

    invariant, before = equal(term, form(m)), shifted(m, -1)
    new, old = (at(tidied(at_value(end, n, horizon))) for horizon in (m, before))
    with goal.subgoal(invariant, let=[variable], induction=operator("-", m, first)) as each:
        require(seems(each.context, invariant))
        with each.subgoal(invariant, assume=[equal(m, first)]) as base:
            _for_any(base, tidied(written_out(base, {m.name: first}).substitute({m.name: first})), term)
            surely(base)
        with each.subgoal(invariant, assume=[operator(">", m, first)]) as step:
            step.have(equal(term, form(before)), each.derivation.induction(**{m.name: before}))
            step.aside(HAS_VALUE(new))
            by_definition(step, old, rule := Definition.of(old).rule, rule)
            _for_any(step, equal(form(m), rewritten(form(before), {old: rule})), new)
            surely(step)
        each.close()
    by_definition(goal, at(end), start, start)
    goal.have(equal(term, form(n)), each.derivation.fact(**{m.name: n}))
    goal.aside(equal(rewritten(form(n), {at(tidied(end)): start}), closed))
    surely(goal)


def _coefficient(rule: Expr, read: Expr) -> Expr:
    """Of the one term that a linear rule reads. It is a scalar, unless it must be a matrix."""
    require(parts(rule, "term") == [read])
    ring, found = Summands(), {}
    for (scalars, matrices), weight in ring(rule).items():
        reading = [f for f in scalars + matrices if parts(ring.factors[f], "term")]
        if reading:
            require(len(reading) == 1 and ring.normal(ring.factors[reading[0]]) == ring.normal(read))
            require(not read.is_matrix or matrices[-1] in reading)
            found[tuple(f for f in scalars if f not in reading), matrices[:-1]] = weight
    is_matrix = any(matrices for _, matrices in found)
    return ring.term(found, CORE.functions["eye"](read.rows) if is_matrix else ZERO)


def _for_any(goal: Goal, statement: Expr, term: Expr) -> None:
    """Shows an identity with an unknown in the place of a term, so that no induction is tried on it."""
    require(term.known("real"))
    x = goal.variable("z", CORE.domains["matrix"](*term.type.shape) if term.is_matrix else REALS, statement)
    goal.have(statement, goal.in_general(rewritten(statement, {term: x.symbol}), {x: term}))
