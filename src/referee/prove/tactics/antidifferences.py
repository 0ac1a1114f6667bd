"""Sums of formulas in the index: exactly by Gosper's algorithm, and between bounds by an integral."""

from collections import defaultdict
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from referee.kernel.connectives import both, operator
from referee.language import Expr, Lambda, Name
from referee.language.terms import ONE, ZERO
from referee.prove.combining import Expansion
from referee.prove.matching import shifted
from referee.prove.tactics.elements import elements, is_counted
from referee.prove.tactics.examples import seems
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.summands import (
    Summands,
    added,
    compared,
    count_of,
    gathered,
    lemma_for,
    nothing,
    tidied,
)
from referee.prove.tactics.sums import by_linearity, by_multiple, compare_terms, sums_of, telescoped
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import ORDERS, equal, parts, throughout, written
from referee.vocabulary import CORE

# Each is how many terms are kept as they are, and where the k-th term's unit interval starts, less k.
_COMPARISONS = ((0, 0), (0, -1), (1, 0), (1, -1), (2, 0), (2, -1))


def _sorted_terms(whole: Expr) -> tuple[Expr, Expr, Expr]:
    """Its term in three parts: what is free of the index, a formula in the index, and all else."""
    ring, [k] = Summands(), whole.indices
    kinds = defaultdict[int, Expansion](dict)
    for monomial, weight in ring(whole.body).items():
        varying = [ring.factors[f] for f in monomial[0] + monomial[1] if k.name in ring.factors[f].free]
        unknown = (part for f in varying for part in parts(f) if part.indices or part in elements(f))
        is_other = whole.is_matrix or any(k.name in part.free for part in unknown)
        kinds[bool(varying) * (1 + is_other)][monomial] = weight
    fixed, formula, other = (ring.term(kinds[kind], whole) for kind in range(3))
    return fixed, whole.body if set(filter(kinds.get, kinds)) == {1} else formula, other


def _with_others(whole: Expr, other: Expr, *values: Expr) -> Expr:
    return added([*[whole.over(other)] * (other != nothing(whole)), *values], whole)


def by_closed_form(goal: Goal) -> None:
    """The terms that are constant are counted, and Gosper's algorithm finds what the formula is a step of."""
    require(goal.statement.head in (*ORDERS, "==") and sums_of(goal.statement))
    whole, rest = gathered(goal)
    (fixed, formula, other), zero, count = _sorted_terms(whole), nothing(whole), count_of(whole)
    require(is_counted(goal.context, operator(">=", count, ZERO)))
    if formula == zero:
        require(fixed != zero and (other == zero or whole.is_matrix))
        goal.show(compared(goal.statement, _with_others(whole, other, operator("*", count, fixed), rest)))
        goal.have(equal(operator("*", whole.over(ONE), fixed), operator("*", count, fixed)))
        return by_linearity(goal, whole)
    formula, [k] = added([formula, fixed], whole), whole.indices
    g = whole.over(_antidifference(goal, formula, k))
    value = tidied(operator("-", g.at(shifted(whole.ends[1], 1)), g.at(whole.ends[0])))
    goal.aside(compared(goal.statement, _with_others(whole, other, value, rest)))
    telescoped(goal, whole.over(formula), g.body)
    return by_linearity(goal, whole)


def _antidifference(goal: Goal, formula: Expr, k: Name) -> Expr:
    """Of the whole, or else of each part that has its own power or binomial."""
    require(not any(k.name in node.free for node in parts(formula, "log", "sqrt", "abs")))
    like = next(whole.at(k) for whole in sums_of(goal.statement) if not whole.is_matrix)
    from referee.prove.tactics.hypergeometric import antidifference

    symbolic = Symbolic()
    with goal.budget.for_sympy():
        return symbolic.tree(antidifference(*map(symbolic, (formula, like, k))))


class _Integrand(NamedTuple):
    """A formula in the index, as a multiple of one whose integral is known."""

    scale: Expr
    shape: Lambda
    integral: Lambda


def by_an_integral(goal: Goal) -> None:
    """A monotone term lies between its integrals over the unit intervals on either side."""
    require(goal.statement.head in ORDERS and sums_of(goal.statement))
    whole, rest = gathered(goal)
    (fixed, formula, other), [k] = _sorted_terms(whole), whole.indices
    require(formula != ZERO and not parts(formula, "binomial", "gamma", "sin", "cos"))
    symbolic = Symbolic([k.name])
    sympy, x = symbolic.sympy, symbolic(k)
    with goal.budget.for_sympy():
        scale, shape = sympy.factor(symbolic(formula)).as_independent(x, as_Add=False)
        integral = sympy.integrate(
            sympy.powsimp(shape), x, conds="none", risch=False, meijerg=False, heurisch=False
        )
    require(not integral.has(sympy.Integral, sympy.Piecewise))
    integrand = _Integrand(symbolic.tree(scale), *(Lambda(k, symbolic.tree(f)) for f in (shape, integral)))
    beside = _with_others(whole, added([fixed, other], whole), rest)
    way = partial(_by_integral, whole=whole.over(formula), beside=beside, integrand=integrand)
    goal.first(partial(way, kept=kept, offset=offset) for kept, offset in _COMPARISONS)


def _by_integral(
    goal: Goal, whole: Expr, beside: Expr, integrand: _Integrand, kept: int, offset: int
) -> None:
    """The goal's gap is `whole + beside`."""
    (first, last), [k], scale = whole.ends, whole.indices, integrand.scale
    tails = [whole.over(whole.body, shifted(first, j), last) for j in range(kept + 1)]
    tail, is_positive = tails[-1], seems(goal.context, operator(">=", scale, ZERO))

    def integral(place: Expr) -> Expr:
        return tidied(integrand.integral.body.substitute({k.name: shifted(place, offset)}))

    step = operator("-", integral(shifted(k, 1)), integral(k))
    each = throughout(tail, operator(">=" if is_positive else "<=", integrand.shape.body, step))
    value = written("c*(b - a)", c=scale, a=integral(tail.ends[0]), b=integral(shifted(last, 1)))
    terms = [tidied(whole.at(longer.ends[0])) for longer in tails[:-1]]
    reduced = compared(goal.statement, added([*terms, value, beside], whole))
    require(is_counted(goal.context, operator(">=", count_of(tail), ZERO)))
    require(seems(goal.context, both(each, reduced), valued=True))
    goal.aside(reduced)
    x = goal.variable("x", CORE.domains["[)"](tail.ends[0], operator("oo")))
    comparison = goal.aside(each.at(x.symbol), let=[x])

    def by_shape(goal: Goal, j: Expr) -> None:
        by_multiple(
            goal, each.at(j), scale if is_positive else operator("negate", scale), comparison(**{x.name: j})
        )

    compare_terms(goal, tail, ">=", lower := operator("*", scale, step), by_shape)
    telescoped(goal, tail.over(lower), operator("*", scale, integral(k)))
    for term, (longer, shorter) in zip(terms, pairwise(tails), strict=True):
        goal.have(equal(longer, operator("+", term, shorter)), lemma_for(goal, "sum-first", longer))
    by_linearity(goal, whole)
