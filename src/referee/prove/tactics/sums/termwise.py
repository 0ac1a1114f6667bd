"""Inequalities between sums over the elements of a vector or a family, by way of a few numbers."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise

from referee.kernel.connectives import both, operator
from referee.kernel.unfolding import is_analytic
from referee.language import Expr
from referee.language.terms import ONE, ZERO
from referee.prove.matching import unguarded
from referee.prove.tactics.examples import seems
from referee.prove.tactics.generalising import is_positive
from referee.prove.tactics.goal import Goal, Inapplicable, require, required
from referee.prove.tactics.sums.elements import is_at_an_index
from referee.prove.tactics.sums.steps import by_linearity, compare_terms, sums_of, surely
from referee.prove.tactics.sums.summands import (
    Gathered,
    Summands,
    compared,
    count_of,
    gathered,
    nothing,
)
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    ORDERS,
    equal,
    gap,
    givens,
    integers,
    parts,
    range_of,
    rewritten,
    sides,
    subscripts,
    throughout,
    total,
    written,
)


def scalar_sums(node: Expr) -> list[Expr]:
    return [whole for whole in sums_of(node) if not whole.is_matrix]


def by_one_term(goal: Goal) -> None:
    """A sum of terms that are not negative is at least each: one that the goal speaks of, or the first."""
    statement = goal.statement
    require(statement.head in (*ORDERS, "!="))
    small, large = sides(statement)
    require(len(scalar_sums(statement)) == len(scalar_sums(large)) == 1)
    [whole] = scalar_sums(large)
    places = [subscripts(node)[0] for node in parts(small) if subscripts(node)]
    if small == ZERO and statement.head in ("<", ">", "!="):
        places.append(whole.ends[0])
    goal.first(partial(_by_term_at, whole=whole, place=place) for place in dict.fromkeys(places))


def _by_term_at(goal: Goal, whole: Expr, place: Expr) -> None:
    goal.show(rewritten(goal.statement, {whole: whole.at(place)}))
    each = goal.for_each(throughout(whole, operator(">=", whole.body, ZERO)))
    surely(goal, each, goal.lemma("sum-exceeds-term", c=place, **range_of(whole, f=whole.body)))


def by_choosing(goal: Goal) -> None:
    """The largest or least of some terms is one of them, and bounds the others."""
    extremes = [node for node in parts(goal.statement, "max_over", "min_over") if not is_analytic(node)]
    require(goal.statement.head in ORDERS and extremes)
    extreme, values = extremes[0], range_of(extremes[0], f=extremes[0].body)
    j = goal.variable("j", integers(*extreme.ends))
    attained = extreme.at(j.symbol)
    with goal.subgoal(equal(attained, extreme), let=[j], choose=True) as choice:
        choice.close(goal.lemma("extremes-attained", **values))
    bounds = throughout(
        extreme, operator("<=" if extreme.head == "max_over" else ">=", extreme.body, attained)
    )
    goal.have(bounds, goal.for_each(bounds, lambda k: goal.lemma("extremes-bound", c=k, **values)))
    goal.reduce_to(rewritten(goal.statement, {extreme: attained}))


def constraints_on(goal: Goal, whole: Expr) -> list[tuple[Expr, Expr]]:
    """The terms and the value of each sum over the same range that a given equation fixes."""
    equations = (fact.args for fact in givens(goal.context) if fact.head == "==")
    return [
        (left.at(*whole.indices), right)
        for left, right in equations
        if left.head == "sum" and left.ends == whole.ends and not scalar_sums(right)
    ]


def term_by_term(goal: Goal) -> None:
    """The gap is a sum of terms that are not negative, or that vanish, and a rest which is so too."""
    require(goal.statement.head in (*ORDERS, "=="))
    found = _gatherings(goal, products=goal.statement.head != "==" and not is_at_an_index(goal))
    goal.without(by_undoing).first(partial(_apart, whole=whole, rest=rest) for whole, rest in found)


def by_sharing(goal: Goal) -> None:
    """Each term takes a share of the rest, and multiples of the constraints, and is then not negative."""
    require(goal.statement.head in ("<=", ">="))
    pairs = [
        (w, r)
        for w, r in _gatherings(goal, products=not is_at_an_index(goal))
        if not any(map(scalar_sums, parts(r, "abs", "norm")))
    ]
    goal.without(by_undoing).first(way for whole, rest in pairs for way in _shared(goal, whole, rest))


def _gatherings(goal: Goal, *, products: bool) -> list[Gathered]:
    found = []
    for way in (False, True)[: 1 + products] if sums_of(goal.statement) else ():
        with suppress(Inapplicable):
            found.append(gathered(goal, products=way))
    return list(dict.fromkeys(found))


def _apart(goal: Goal, whole: Expr, rest: Expr) -> None:
    sign, zero = "==" if goal.statement.head == "==" else ">=", nothing(whole)
    remainder = compared(goal.statement, rest)
    require(seems(goal.context, both(remainder, throughout(whole, operator(sign, whole.body, zero)))))
    if rest != zero or "=" not in goal.statement.head:
        goal.show(remainder)
    compare_terms(goal, whole, sign, zero)
    by_linearity(goal, whole)


def _shared(goal: Goal, whole: Expr, rest: Expr) -> Iterator[Callable[[Goal], None]]:
    constraints, count, [k] = constraints_on(goal, whole), count_of(whole), whole.indices
    divisors = [node.args[1] for node in parts(whole.body, "/") if node.args[1] in scalar_sums(node)]
    masses = [(mass.at(k), mass) for mass in divisors if mass.ends == whole.ends and is_positive(goal, mass)]
    # Each slack sums to 0, and each weight to 1.
    slacks = [written("f - c/n", f=f, c=c, n=count) for f, c in constraints]
    weights = [operator("/", f, c) for f, c in (*masses, (ONE, count), *constraints)]
    shares = [_share(rest, weight, whole) for weight in weights[:: -1 if scalar_sums(rest) else 1]]
    terms = [whole.body] if rest == ZERO else [operator("+", whole.body, share) for share in shares]
    for term in dict.fromkeys(map(_collected, terms)) if scalar_sums(rest) else terms:
        for tangent in _tangents(term, slacks) if slacks else [term]:
            if tangent != whole.body and seems(
                goal.context, throughout(whole, operator(">=", tangent, ZERO))
            ):
                yield partial(_by_terms, whole=whole.over(tangent))


def _collected(term: Expr) -> Expr:
    symbolic = Symbolic()
    return symbolic.tree(symbolic.sympy.expand(symbolic(term), log=False, power_exp=False, power_base=False))


def _share(rest: Expr, weight: Expr, like: Expr) -> Expr:
    """Terms that add up to `rest` if the weights add up to 1: its tangent, as in Jensen's inequality."""
    terms, [k] = [operator("*", weight, rest)], like.indices
    for whole in (whole for whole in scalar_sums(rest) if whole.ends == like.ends):
        symbolic = Symbolic()
        change = symbolic.tree(symbolic(rest).diff(symbolic(whole)))
        terms.append(written("c*(f - w*s)", c=change, f=whole.at(k), w=weight, s=whole))
    return total(terms)


def _tangents(term: Expr, slacks: list[Expr]) -> Iterator[Expr]:
    """The term, less the multiples of the slacks that make it level where they agree or vanish."""
    symbolic = Symbolic()
    sympy, f = symbolic.sympy, symbolic(term)
    lines = [symbolic(slack) for slack in slacks]
    unknowns = [symbol for node, symbol in symbolic.symbols.items() if subscripts(node)]
    for line in [a - b for a, b in pairwise(lines)] + lines:
        x = next(
            (element for element in unknowns if line.diff(element).is_number and line.has(element)), None
        )
        if x is not None:
            level = sympy.expand(x - line / line.diff(x))
            multiple = sympy.expand_log(sympy.simplify((f.diff(x) / line.diff(x)).subs(x, level)), force=True)
            if multiple != 0 and not multiple.has(*unknowns, sympy.nan, sympy.Derivative):
                yield operator("-", term, operator("*", symbolic.tree(multiple), symbolic.tree(line)))
    yield term


def _by_terms(goal: Goal, whole: Expr) -> None:
    compare_terms(goal, whole, ">=", ZERO)
    by_linearity(goal, whole)


def by_undoing(goal: Goal) -> None:
    """A root or a logarithm of a sum is undone on both sides."""
    statement, symbolic = goal.statement, Symbolic()
    undone = [node for node in parts(statement, "sqrt", "log") if scalar_sums(node)]
    require(statement.head in ORDERS and undone)
    pair = [unguarded(side) for side in statement.args]
    if undone[0].head == "sqrt":
        return goal.reduce_to(operator(statement.head, *(symbolic.tree(symbolic(x) ** 2) for x in pair)))
    require(len(scalar_sums(statement)) == 1 and all(is_positive(goal, node.args[0]) for node in undone))
    raised = [symbolic.tree(symbolic.sympy.exp(symbolic(side))) for side in pair]
    for side, value in zip(pair, raised, strict=True):
        goal.show(written("exp(x) == y", x=side, y=value))
    monotone = (goal.lemma("exponential-monotone", x=x, y=y) for x, y in (pair, pair[::-1]))
    return goal.reduce_to(operator(statement.head, *raised), *monotone)


def by_cancelling(goal: Goal) -> None:
    """A sum that multiplies or divides both sides, and is not negative, is left out."""
    require(goal.statement.head in ("<=", ">=") and len(scalar_sums(goal.statement)) > 1)
    ring = Summands()
    difference = ring(gap(goal.statement))
    common = set.intersection(*(set(factors) for factors, _ in difference)) if difference else set()
    f = required(next((f for f in sorted(common) if scalar_sums(ring.factors[f])), None))
    rest = {(tuple(sorted((Counter(s) - Counter([f])).elements())), w): x for (s, w), x in difference.items()}
    goal.show(reduced := operator(">=", ring.term(rest), ZERO))
    goal.show(operator(">=", ring.factors[f], ZERO))
    goal.close(goal.lemma("multiple-sign", x=ring.factors[f], y=gap(reduced)))
