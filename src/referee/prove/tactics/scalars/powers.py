"""Inequalities between products of powers: both sides are raised, or logarithms are taken or undone."""

from collections.abc import Callable
from fractions import Fraction
from math import lcm

from referee.kernel.connectives import operator
from referee.language import Expr, Number
from referee.language.terms import ONE, ZERO
from referee.prove.matching import unguarded
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.scalars.cloud import Cloud, cloud_of
from referee.prove.tactics.scalars.products import (
    added,
    exponent_of,
    factors,
    functions,
    monomial,
    parted,
    power,
    powers,
    quotient,
    summands,
    tidied,
)
from referee.prove.tactics.scalars.signs import (
    Hints,
    alike,
    apart,
    finish,
    is_strict,
    nonnegative,
    real,
    simpler,
)
from referee.prove.tactics.scalars.splitting import at_most, terms_of
from referee.prove.tactics.terms import constant, written

_HIGHEST_ROOT = 12


def log(x: Expr) -> Expr:
    return written("log(x)", x=x)


def index_of(term: Expr) -> int:
    """The least power of a product that has no root among its factors."""
    term = unguarded(term)
    if (p := exponent_of(term)) is not None:
        return (p / index_of(term.args[0])).denominator if p.denominator == 1 else p.denominator
    return lcm(*map(index_of, term.args)) if term.head in ("*", "/") else 1


def raised(goal: Goal, term: Expr, n: int) -> tuple[Expr, Hints]:
    """term^n, with the roots among its factors undone, and the lemmas that say so."""
    term, exponent = unguarded(term), Number(n)
    if index_of(term) == 1:
        return power(term, n), []
    if term.head in ("*", "/"):
        (x, y), name = term.args, "power-of-product" if term.head == "*" else "power-of-quotient"
        (u, first), (v, second) = raised(goal, x, n), raised(goal, y, n)
        value, law = operator(term.head, u, v), goal.lemma(name, x=x, y=y, n=exponent)
        return value, [*first, *second, law, *alike(goal, operator(term.head, u, power(y, n)), value)]
    base, k = term.args[0], (exponent_of(term) or 0) * n
    if term.head == "sqrt":
        return power(base, k), [goal.lemma("power-of-root", z=base, n=Number(k))]
    value, hints = raised(goal, base, int(k)) if k % index_of(base) == 0 else (power(base, k), [])
    return value, [*hints, goal.lemma("power-of-power", z=base, p=term.args[1], n=exponent)]


def by_raising(goal: Goal) -> None:
    """Where a side is one product with roots, and the other has none or is like it."""
    terms = terms_of(goal)
    require(all(exponent_of(f) is not None for f in functions(goal.statement) if f.free))
    rooted = [(sign, term) for sign, term in terms if index_of(term) > 1]
    require(len(rooted) == 1 or (len(rooted) == len(terms) == 2 and rooted[0][0] != rooted[1][0]))
    side, term = rooted[0]
    rest = added((-side * sign, other) for sign, other in terms if (sign, other) != rooted[0])
    small, large = (rest, term)[::side]
    n, cloud = lcm(index_of(small), index_of(large)), cloud_of(goal)
    require(n <= _HIGHEST_ROOT and cloud.is_nonnegative(large))
    (u, first), (v, second) = raised(goal, small, n), raised(goal, large, n)
    if cloud.is_nonnegative(small):
        hints = [simpler(goal, at_most(goal, u, v)), *nonnegative(goal, cloud, small)]
    else:
        assumed = [] if cloud.holds(at_most(goal, u, v)) else [operator(">=", small, ZERO)]
        hints = [simpler(goal, at_most(goal, u, v), assume=assumed), *real(goal, cloud, small)]
    order = goal.lemma("power-order", x=small, y=large, p=Number(n))
    finish(goal, [*hints, *first, *second, *nonnegative(goal, cloud, large), order])


class Logarithms:
    """Takes the logarithms of positive terms apart. What shows that is put off until it is asked for."""

    def __init__(self, goal: Goal, cloud: Cloud, *, primes: bool = True) -> None:
        self.goal, self.cloud, self.primes = goal, cloud, primes
        self._pending: dict[Expr, Callable[[], Hints]] = {}

    def is_positive(self, term: Expr) -> bool:
        return self.cloud.is_nonnegative(term) and is_strict(self.cloud, term)

    def __call__(self, term: Expr) -> Expr:
        goal, cloud, term = self.goal, self.cloud, unguarded(term)
        require(self.is_positive(term))
        value: Expr
        laws, reals = Hints(), list[Expr]()
        if constant(term) == 1:
            value, laws = ZERO, [goal.lemma("logarithm-bound", x=ONE)]
        elif (number := constant(term)) is not None and self.primes and (split := _factorised(number)):
            x, y = split
            value = operator("+" if number.denominator == 1 else "-", self(x), self(y))
            laws = [goal.lemma("logarithm-of-product", x=x, y=y)]
        elif number is not None:
            value = log(Number(number))
        elif term.head in ("*", "/") and all(map(self.is_positive, term.args)):
            value = operator("+" if term.head == "*" else "-", *map(self, term.args))
            laws = [goal.lemma("logarithm-of-product", x=term.args[0], y=term.args[1])]
        elif term.head == "^" and self.is_positive(x := term.args[0]):
            value, reals = operator("*", term.args[1], u := self(x)), [u]
            laws = [goal.lemma("logarithm-of-power", x=x, p=term.args[1], u=u)]
        elif term.head == "sqrt":
            value, laws = (
                written("u/2", u=self(term.args[0])),
                [goal.lemma("logarithm-of-root", x=term.args[0])],
            )
        elif term.head == "exp":
            value, laws = term.args[0], [goal.lemma("logarithm-of-real-exponential", x=term.args[0])]
        else:
            value = log(term)
        self._pending[term] = lambda: [
            *laws,
            *nonnegative(goal, cloud, term),
            *(h for u in reals for h in real(goal, cloud, u)),
        ]
        return tidied(value, {})

    @property
    def hints(self) -> Hints:
        return [hint for pending in self._pending.values() for hint in pending()]


def _factorised(number: Fraction) -> tuple[Expr, Expr] | None:
    """A fraction's two parts, or two factors of a whole number that is neither prime nor large."""
    if number.denominator > 1:
        return Number(number.numerator), Number(number.denominator)
    least = next((k for k in range(2, min(int(number), 100)) if number % k == 0), None)
    return (Number(least), Number(number / least)) if least else None


def by_logarithms(goal: Goal) -> None:
    """Between positive products, one of which has an exponent that varies."""
    plus, minus = parted(terms_of(goal))
    require(len(plus) == len(minus) == 1)
    require(
        any(
            f.head in ("exp", "gamma") or (f.head == "^" and f.args[1].free)
            for side in (*plus, *minus)
            for f in powers(side)
        )
    )
    (small,), (large,), logs = minus, plus, Logarithms(goal, cloud_of(goal), primes=False)
    order = goal.lemma("logarithm-monotone", x=small, y=large)
    finish(
        goal,
        [apart(goal.without(by_exponentials), at_most(goal, logs(small), logs(large))), *logs.hints, order],
    )


def by_exponentials(goal: Goal) -> None:
    """Whole multiples of logarithms are gathered into one on each side, with what else is there."""
    terms, found, rest = terms_of(goal), dict[Expr, Fraction](), []
    for sign, term in terms:
        above, below = factors(term)
        calls = [factor for factor in above if factor.head == "log"]
        weight = constant(quotient([f for f in above if f not in calls], below)) if len(calls) == 1 else None
        if weight is None:
            rest.append((sign, term))
        else:
            found[calls[0].args[0]] = found.get(calls[0].args[0], 0) + sign * weight
    require(any(x.free for x in found) and not any(f.head == "log" for _, t in rest for f in functions(t)))
    # With other terms, that gains something only if the logarithms are of exponentials alone.
    require(
        not rest
        or all(
            f.head == "exp" for x in found if x.free for _, t in summands(x) for f in factors(t)[0] if f.free
        )
    )
    n, cloud = lcm(*(k.denominator for k in found.values())), cloud_of(goal)
    require(sum(abs(k) * n for k in found.values()) <= 2 * _HIGHEST_ROOT)
    small, large = (monomial({x: s * k * n for x, k in found.items() if s * k > 0}) for s in (-1, 1))
    if rest:
        small = tidied(written("x*exp(n*r)", x=small, n=Number(n), r=added((-s, t) for s, t in rest)), {})
    logs = Logarithms(goal, cloud)
    for term in (small, large, *found):
        logs(term)
    order = goal.lemma("logarithm-monotone", x=small, y=large)
    finish(goal, [apart(goal.without(by_logarithms), at_most(goal, small, large)), *logs.hints, order])
