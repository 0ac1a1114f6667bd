"""Sums of formulas in the index: exactly by Gosper's algorithm, and between bounds by an integral."""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from referee.kernel.connectives import both, operator
from referee.language import Expr, Name
from referee.language.terms import ONE, ZERO
from referee.prove.combining import Expansion
from referee.prove.matching import shifted
from referee.prove.tactics.examples import seems
from referee.prove.tactics.goal import Goal, Inapplicable, require
from referee.prove.tactics.sums.elements import elements, is_counted
from referee.prove.tactics.sums.steps import (
    by_linearity,
    by_multiple,
    compare_terms,
    identically,
    sums_of,
    surely,
    telescoped,
)
from referee.prove.tactics.sums.summands import (
    Summands,
    added,
    compared,
    count_of,
    difference_of,
    gathered,
    lemma_for,
    nothing,
    tidied,
)
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import ORDERS, constant, equal, parts, rewritten, throughout, written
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


def _simply(goal: Goal, value: Expr) -> None:
    """Shows of a value what the goal says of its gap. In an inequality, what cancels is first left out."""
    symbolic = Symbolic()
    simpler = symbolic.tree(symbolic.sympy.expand_mul(symbolic(value)))
    is_worth_it = goal.statement.head != "==" and 3 * simpler.nodes < 2 * value.nodes > 50
    goal.aside(compared(goal.statement, simpler if is_worth_it else value))
    identically(goal, value, simpler if is_worth_it else value)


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
    _simply(goal, _with_others(whole, other, value, rest))
    telescoped(goal, whole.over(formula), g.body)
    if not sums_of(rest) and any(node.args[1].head == "*" for node in parts(rest, "/")):
        # Gathering multiplies divisors together, which the kernel's normal form does not.
        sums = {node: nothing(node) for node in sums_of(goal.statement)}
        identically(goal, rewritten(difference_of(goal.statement), sums), rest)
    return by_linearity(goal, whole)


def of_binomials(goal: Goal) -> None:
    """Such a sum is seldom the simpler for being rearranged, so its closed form is looked for first."""
    require(_has_binomials(goal.statement))
    by_closed_form(goal)


def of_other_terms(goal: Goal) -> None:
    require(not _has_binomials(goal.statement))
    by_closed_form(goal)


def _has_binomials(statement: Expr) -> bool:
    return any(parts(whole.body, "binomial") and not elements(whole.body) for whole in sums_of(statement))


def _antidifference(goal: Goal, formula: Expr, k: Name) -> Expr:
    """Of the whole, or else of each part that has its own power or binomial."""
    require(not any(k.name in node.free for node in parts(formula, "log", "sqrt", "abs")))
    like = next(whole.at(k) for whole in sums_of(goal.statement) if not whole.is_matrix)
    from referee.prove.tactics.sums.hypergeometric import antidifference

    symbolic = Symbolic()
    with goal.budget.for_sympy():
        return symbolic.tree(antidifference(*map(symbolic, (formula, like, k))))


class _Integrand(NamedTuple):
    """A formula in the index, as a multiple of a power or of the logarithm of `base`, which is linear."""

    scale: Expr
    base: Expr
    power: Expr | None
    slope: Expr

    @property
    def shape(self) -> Expr:
        return written("log(u)", u=self.base) if self.power is None else self._raised(self.power)

    @property
    def is_algebraic(self) -> bool:
        return self.power is None or (constant(self.power) or Fraction(1, 3)).denominator <= 2

    def _raised(self, power: Expr) -> Expr:
        symbolic = Symbolic()
        raised = operator("^", self.base, power)
        return symbolic.tree(symbolic(raised)) if self.is_algebraic else raised

    @property
    def integral(self) -> Expr:
        if self.power is None or constant(self.power) == -1:
            along = written("log(u)" if self.power else "u*log(u) - u", u=self.base)
        else:
            along = operator("/", self._raised(shifted(self.power, 1)), shifted(self.power, 1))
        return along if self.slope == ONE else operator("/", along, self.slope)


def _integrand(formula: Expr, k: Name) -> _Integrand:
    symbolic = Symbolic([k.name])
    sympy, x = symbolic.sympy, symbolic(k)
    scale, shape = sympy.factor(symbolic(formula)).as_independent(x, as_Add=False)
    base, power = sympy.powdenest(sympy.powsimp(shape)).as_base_exp()
    is_logarithm = base.func == sympy.log and power == 1
    base = base.args[0] if is_logarithm else base
    require(base.has(x) and not base.diff(x).has(x) and not power.has(x))
    c, u, p, slope = map(symbolic.tree, (scale, base, power, base.diff(x)))
    return _Integrand(c, u, None if is_logarithm else p, slope)


def by_an_integral(goal: Goal) -> None:
    """A monotone term lies between its integrals over the unit intervals on either side."""
    require(goal.statement.head in ORDERS and sums_of(goal.statement))
    whole, rest = gathered(goal)
    (fixed, formula, other), [k] = _sorted_terms(whole), whole.indices
    require(formula != ZERO and not parts(formula, "binomial", "gamma", "sin", "cos"))
    ring = Summands()
    # Failing the whole formula, its first term is taken.
    first, *later = (ring.term({monomial: weight}) for monomial, weight in ring(formula).items())
    with goal.budget.for_sympy():
        try:
            integrand, later = _integrand(formula, k), []
        except Inapplicable:
            integrand, formula = _integrand(first, k), first
    beside = _with_others(whole, added([fixed, other, *later], whole), rest)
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
        return tidied(integrand.integral.substitute({k.name: shifted(place, offset)}))

    step = operator("-", integral(shifted(k, 1)), integral(k))
    each = throughout(tail, operator(">=" if is_positive else "<=", integrand.shape, step))
    value = written("c*(b - a)", c=scale, a=integral(tail.ends[0]), b=integral(shifted(last, 1)))
    terms = [tidied(whole.at(longer.ends[0])) for longer in tails[:-1]]
    reduced = added([*terms, value, beside], whole)
    require(is_counted(goal.context, operator(">=", count_of(tail), ZERO)))
    require(seems(goal.context, both(each, compared(goal.statement, reduced)), valued=True))
    _simply(goal, reduced)
    x = goal.variable("x", CORE.domains["[)"](tail.ends[0], operator("oo")))
    if integrand.power is None or integrand.is_algebraic:
        comparison = goal.aside(each.at(x.symbol), let=[x])
    else:
        here, there = (
            tidied(integrand.base.substitute({k.name: shifted(x.symbol, j)})) for j in (0, 2 * offset + 1)
        )
        with goal.subgoal(each.at(x.symbol), let=[x]) as unit:
            surely(unit, goal.lemma("power-integral", x=here, y=there, p=integrand.power))
        comparison = unit.derivation.fact

    def by_shape(goal: Goal, j: Expr) -> None:
        by_multiple(
            goal, each.at(j), scale if is_positive else operator("negate", scale), comparison(**{x.name: j})
        )

    compare_terms(goal, tail, ">=", lower := operator("*", scale, step), by_shape)
    telescoped(goal, tail.over(lower), operator("*", scale, integral(k)))
    for term, (longer, shorter) in zip(terms, pairwise(tails), strict=True):
        goal.have(equal(longer, operator("+", term, shorter)), lemma_for(goal, "sum-first", longer))
    by_linearity(goal, whole)
