"""Steps that show a polynomial to be positive wherever some others are, for all real values of its variables.

Each step takes a problem and some polynomials, and gives the problems that are left to solve.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import groupby
from typing import Any, NamedTuple

from referee.kernel.proof import Rejected

Poly = Any
"""FLINT's `fmpq_mpoly`."""

MOST_TERMS, HIGHEST_DEGREE, MOST_BITS = 200_000, 500, 100_000
MOST_WORK = 10**9
"""Products of two terms, in one certificate."""


class Sign(NamedTuple):
    """That a polynomial is `>`, `>=` or `==` 0."""

    polynomial: Poly
    relation: str


@dataclass
class Meter:
    work: int = 0

    def product(self, *factors: Poly) -> Poly:
        return reduce(self._product, factors)

    def _product(self, a: Poly, b: Poly) -> Poly:
        self.work += (products := len(a) * len(b)) + 100
        _need(products <= 100 * MOST_TERMS and self.work <= MOST_WORK, "it is too large to multiply out")
        result = a * b
        is_small = len(result) <= MOST_TERMS and result.total_degree() <= HIGHEST_DEGREE
        _need(is_small and result.leading_coefficient().height_bits() <= MOST_BITS, "it is too large")
        return result

    def power(self, base: Poly, exponent: int) -> Poly:
        _need(exponent <= HIGHEST_DEGREE, "a power is too high")
        return self.product(base**0, *[base] * exponent)

    def form(self, coefficients: list[Poly], x: Poly, y: Poly) -> Poly:
        """c[0]*y^n + c[1]*x*y^(n - 1) + ... + c[n]*x^n, by Horner's rule."""
        result, power = coefficients[-1], y**0
        for coefficient in coefficients[-2::-1]:
            power = self.product(power, y)
            result = self.product(result, x) + self.product(coefficient, power)
        return result


def _need(condition: object, failure: str) -> None:
    if not condition:
        raise Rejected(f"the certificate fails, as {failure}")


def scaled(p: Poly) -> Poly:
    return p / abs(p.leading_coefficient()) if p else p


def is_variable(p: Poly) -> bool:
    return bool(len(p) == 1 and p.total_degree() == 1 and p.leading_coefficient() == 1)


def place(x: Poly) -> int:
    _need(is_variable(x), "a variable is wanted")
    return int(x.degrees().index(1))


def _supports(p: Poly) -> set[frozenset[int]]:
    return {frozenset(k for k, power in enumerate(powers) if power) for powers in p.monoms()}


def coefficients(p: Poly, x: Poly) -> list[Poly]:
    """Of the powers of a variable, from the 0th."""
    found: list[Poly] = []
    while p or not found:
        p, rest = divmod(p, x)
        found.append(rest)
    return found


@dataclass(frozen=True, eq=False)
class Problem:
    """The goal, which is no equation, holds at each real point at which the facts do."""

    goal: Sign
    facts: tuple[Sign, ...]
    meter: Meter = field(default_factory=Meter)

    @cached_property
    def orthant(self) -> dict[int, bool]:
        """The variables that are known not to be negative, and whether each is positive."""
        signs = sorted((r == ">", place(p)) for p, r in self.facts if r != "==" and is_variable(p))
        return {k: is_strict for is_strict, k in signs}

    def is_evident(self, p: Poly, relation: str) -> bool:
        """Whether the signs of the variables show that no term is negative, and if need be one positive."""
        if not p or relation == "==":
            return not p and relation != ">"
        if p.leading_coefficient() < 0 or min(p.coeffs()) < 0:
            return False
        used = [k for k, degree in enumerate(p.degrees()) if degree]
        free, weak = [k for k in used if k not in self.orthant], [k for k in used if not self.orthant.get(k)]
        if free and any(powers[k] % 2 for powers in p.monoms() for k in free):
            return False
        return relation == ">=" or any(not any(powers[k] for k in weak) for powers in p.monoms())

    def knows(self, p: Poly, relation: str) -> bool:
        """Whether it is a fact, or is evident, or is a product of facts and of something evident."""
        if self.is_evident(p, relation) or any(
            Sign(scaled(p), r) in self.facts for r in (">", relation) if relation != "=="
        ):
            return True
        if relation == ">" and self.is_evident(p, ">=") and self._has_a_nonzero_term(p):
            return True
        if relation != ">" and any(r == "==" and scaled(p) in (f, -f) for f, r in self.facts):
            return True
        factors = [f for f, r in self.facts if r in (">", relation) and not f.is_constant()]
        for factor in sorted(factors, key=lambda f: -f.total_degree()) if p and relation != "==" else ():
            while not (division := divmod(p, factor))[1]:
                if self.is_evident(p := division[0], relation):
                    return True
        return False

    def _has_a_nonzero_term(self, p: Poly) -> bool:
        """Each strict fact has one. Whichever they are, their variables must make up a term of p."""
        own, choices = _supports(p), {frozenset[int]()}
        for terms in (_supports(f) for f, relation in self.facts if relation == ">"):
            if len(choices) * len(terms) <= 1000:
                joined = {choice | term for choice in choices for term in terms}
                choices = {choice for choice in joined if not any(term <= choice for term in own)}
        return not choices

    def given(self, facts: Iterable[Sign]) -> "Problem":
        """With these facts instead, less those that say nothing new."""
        every = replace(self, facts=tuple(Sign(scaled(p), relation) for p, relation in facts))
        kept: list[Sign] = []
        for p, relation in every.facts:
            is_new = Sign(p, relation) not in kept and (relation != ">=" or Sign(p, ">") not in every.facts)
            if is_new and (is_variable(p) or not every.is_evident(p, relation)):
                kept.append(Sign(p, relation))
        return replace(self, facts=tuple(kept))

    def assuming(self, *facts: Sign) -> "Problem":
        return self.given((*self.facts, *facts))

    def showing(self, p: Poly, relation: str = "") -> "Problem":
        return replace(self, goal=Sign(p, relation or self.goal.relation))

    def mapped(self, change: Callable[[Poly], Poly], *more: Sign) -> "Problem":
        facts = (Sign(change(p), relation) for p, relation in self.facts)
        return self.showing(change(self.goal.polynomial)).given((*facts, *more))


def evident(problem: Problem) -> list[Problem]:
    _need(problem.knows(*problem.goal), "what is left is not evidently positive")
    return []


def square(problem: Problem, root: Poly, *factors: Poly) -> list[Problem]:
    """Takes a square, times some factors that are known not to be negative, off the goal."""
    _need(all(problem.knows(factor, ">=") for factor in factors), "a factor may be negative")
    p, relation = problem.goal
    root = problem.meter.power(root, 2)
    if relation == ">" and all(problem.knows(factor, ">") for factor in (root, *factors)):
        relation = ">="
    return [problem.showing(p - problem.meter.product(root, *factors), relation)]


def multiple(problem: Problem, equation: Poly, cofactor: Poly) -> list[Problem]:
    """Takes a multiple of an equation off the goal."""
    _need(problem.knows(equation, "=="), "an equation is not known")
    return [problem.showing(problem.goal.polynomial - problem.meter.product(equation, cofactor))]


def times(problem: Problem, multiplier: Poly) -> list[Problem]:
    """Shows that a multiplier is positive, and then the goal times it."""
    product = problem.meter.product(multiplier, problem.goal.polynomial)
    return [problem.showing(multiplier, ">"), problem.showing(product)]


def densely(problem: Problem, multiplier: Poly) -> list[Problem]:
    """As `times`, from the signs of the variables alone. The multiplier may have zeros, by continuity."""
    _need(multiplier and problem.goal.relation == ">=", "continuity does not give the goal")
    gens = multiplier.context().gens()
    free = problem.given(Sign(gens[k], ">=") for k in problem.orthant)
    return [free.showing(multiplier), free.showing(problem.meter.product(multiplier, free.goal.polynomial))]


def factor(problem: Problem, divisor: Poly) -> list[Problem]:
    """Shows the goal of a factor, and then of the quotient."""
    _need(divisor and not problem.goal.polynomial % divisor, "a factor does not divide the goal")
    return [problem.showing(divisor), problem.showing(problem.goal.polynomial / divisor)]


def _lemma(relation: str) -> Callable[[Problem, Poly], list[Problem]]:
    """Shows the sign of another polynomial, which is then a fact."""
    return lambda problem, p: [problem.showing(p, relation), problem.assuming(Sign(p, relation))]


def absurd(problem: Problem) -> list[Problem]:
    """Assumes that the goal fails, and shows 0 > 0."""
    p, relation = problem.goal
    return [problem.assuming(Sign(-p, ">=" if relation == ">" else ">")).showing(0 * p, ">")]


def cases(problem: Problem, p: Poly) -> list[Problem]:
    return [problem.assuming(Sign(p, ">=")), problem.assuming(Sign(-p, ">"))]


def vanishing(problem: Problem, p: Poly) -> list[Problem]:
    """A polynomial is 0, or it is not."""
    size = p if problem.knows(p, ">=") else problem.meter.power(p, 2)
    return [problem.assuming(Sign(p, "==")), problem.assuming(Sign(size, ">"))]


def forget(problem: Problem, *polynomials: Poly) -> list[Problem]:
    return [problem.given(fact for fact in problem.facts if fact.polynomial not in polynomials)]


def solve(problem: Problem, x: Poly, fact: Poly) -> list[Problem]:
    """Solves an equation for x, in which it is linear. If the fact is an inequality, x comes to name it."""
    _need(fact.degrees()[place(x)] == 1, "a fact is not linear")
    relation = next((r for r in ("==", ">", ">=") if problem.knows(fact, r)), "")
    _need(relation, "a fact is not known")
    rest, slope = coefficients(fact, x)
    above = -rest if relation == "==" else x - rest
    if not problem.knows(slope, ">"):
        above, slope = -above, -slope
        _need(problem.knows(slope, ">"), "a coefficient may be 0")
    named = [] if relation == "==" else [Sign(x, relation)]
    return [problem.mapped(lambda p: problem.meter.form(coefficients(p, x), above, slope), *named)]


def split(problem: Problem, x: Poly, y: Poly) -> list[Problem]:
    """Difference substitution: x becomes x + y where it is the larger, and elsewhere y does."""
    larger, smaller = cases(problem, x - y)
    return solve(larger, x, x - y) + solve(smaller, y, y - x)


def least(problem: Problem, *cycles: Poly) -> list[Problem]:
    """If a permutation leaves the problem as it is, the first variable of its first cycle is least in that.

    A 0 parts one cycle from the next.
    """
    parts = [list(cycle) for is_cycle, cycle in groupby(cycles, bool) if is_cycle]
    moves = {place(x): y for part in parts for x, y in zip(part, (*part[1:], part[0]), strict=True)}
    _need(parts and len(moves) == sum(map(len, parts)), "a variable is repeated")
    images = [moves.get(k, x) for k, x in enumerate(cycles[0].context().gens())]
    is_kept = all(problem.knows(p.compose(*images), relation) for p, relation in problem.facts)
    _need(is_kept and problem.goal.polynomial.compose(*images) == problem.goal.polynomial, "it is not cyclic")
    return [problem.assuming(*(Sign(x - parts[0][0], ">=") for x in parts[0][1:]))]


def slack(problem: Problem, x: Poly, p: Poly, q: Poly) -> list[Problem]:
    """A variable that is not in use names p/q, where q is positive."""
    used = (p, q, *(sign.polynomial for sign in (problem.goal, *problem.facts)))
    _need(all(f.degrees()[place(x)] <= 0 for f in used), "a variable is in use")
    _need(problem.knows(q, ">"), "a denominator may be 0")
    signs = (Sign(x, relation) for relation in (">", ">=") if problem.knows(p, relation))
    return [problem.assuming(Sign(x * q - p, "=="), *signs)]


def power(problem: Problem, exponent: Poly, *variables: Poly) -> list[Problem]:
    """Each variable, which is not negative, is a power of another such."""
    n, orthant = int(exponent.leading_coefficient()), problem.orthant
    _need(n >= 1 and all(place(x) in orthant for x in variables), "a root may not exist")
    images = [problem.meter.power(x, n) if x in variables else x for x in exponent.context().gens()]
    signs = (Sign(x, ">" if orthant[place(x)] else ">=") for x in variables)
    return [problem.mapped(lambda p: problem.meter.product(p.compose(*images), p**0), *signs)]


def homogenise(problem: Problem, high: Poly, low: Poly, *variables: Poly) -> list[Problem]:
    """As high/low is 1, each term may take a power of it: that which evens out degrees in the variables."""
    _need(problem.knows(high - low, "==") and problem.knows(low, ">"), "a quotient is not known to be 1")
    places, ring = [place(x) for x in variables], high.context()
    step = max(1, int(high.total_degree() - low.total_degree()))

    def evened(p: Poly) -> Poly:
        degrees = [int(sum(powers[k] for k in places)) for powers in p.monoms()]
        top = max(degrees, default=0)
        parts: list[dict[Any, Any]] = [{} for _ in range((top - min(degrees, default=0)) // step + 1)]
        for degree, (powers, coefficient) in zip(degrees, p.terms(), strict=True):
            parts[(top - degree) // step][powers] = coefficient
        return problem.meter.form([ring.from_dict(part) for part in parts], high, low)

    return [problem.mapped(evened)]


def radicand(problem: Problem, x: Poly) -> tuple[Poly, Poly] | None:
    """The p and q of the first fact `q*x^2 == p` in which q is positive."""
    for equation in (f for f, relation in problem.facts if relation == "==" and f.degrees()[place(x)] == 2):
        rest, linear, leading = coefficients(equation, x)
        for sign in (1, -1) if not linear else ():
            if problem.knows(sign * leading, ">"):
                return -sign * rest, sign * leading
    return None


def _about_a_root(problem: Problem, x: Poly) -> tuple[Poly, Poly, Poly, Poly]:
    """The a, b, p and q for which the goal has the sign of `a + b*x`, and x is `sqrt(p/q)`."""
    found = radicand(problem, x)
    if found is None or place(x) not in problem.orthant:
        raise Rejected("the certificate fails, as a variable is no square root")
    powers = coefficients(problem.goal.polynomial, x)
    powers += [0 * x] * (len(powers) % 2)
    return problem.meter.form(powers[::2], *found), problem.meter.form(powers[1::2], *found), *found


def root(problem: Problem, x: Poly, way: Poly) -> list[Problem]:
    """Rids the goal `a + b*x` of a square root x.

    The way is 0 if neither part is negative, 1 if a outweighs `b*x`, and -1 if it is outweighed.
    """
    (a, b, p, q), product = _about_a_root(problem, x), problem.meter.product
    if not way:
        return [problem.showing(a), problem.showing(b, ">=")]
    excess = product(a, a, q) - product(b, b, p)
    larger, excess = (a, excess) if way == 1 else (b, -excess)
    return [problem.showing(larger, ">="), problem.showing(excess)]


def tangent(problem: Problem, x: Poly, m: Poly, n: Poly) -> list[Problem]:
    """A square root lies between the harmonic and the arithmetic mean of `m/n` and `x^2*n/m`."""
    (a, b, p, q), product = _about_a_root(problem, x), problem.meter.product
    _need(problem.knows(m, ">") and problem.knows(n, ">"), "a guess at a root is not positive")
    total, twice = product(p, n, n) + product(q, m, m), 2 * product(m, n)
    if problem.knows(b, ">="):
        return [problem.showing(product(a, total) + product(b, p, twice))]
    _need(problem.knows(-b, ">="), "the factor of a root has no known sign")
    return [problem.showing(product(a, q, twice) + product(b, total))]


_STEPS = (evident, square, multiple, times, densely, factor, absurd, cases, vanishing, forget)
_CHANGES = (solve, split, least, slack, power, homogenise, root, tangent)
STEPS: dict[str, Callable[..., list[Problem]]] = {step.__name__: step for step in (*_STEPS, *_CHANGES)}
STEPS |= {"positive": _lemma(">"), "nonnegative": _lemma(">=")}
