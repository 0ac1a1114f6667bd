"""A few points at which a goal's hypotheses hold. They only steer the tactics."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice
from math import ceil, floor, inf, isfinite

from referee.arithmetic import Truth, Undecided
from referee.arithmetic.rigorous import to_complex
from referee.arithmetic.scalars import Infinite, exact
from referee.kernel.connectives import infinite_sign
from referee.kernel.context import Context
from referee.language import Expr, Name, Number
from referee.language.terms import remembered
from referee.prove.matching import unguarded
from referee.prove.sampling import Point as Point
from referee.prove.sampling import drawn
from referee.prove.sampling import value as value
from referee.prove.tactics.terms import ORDERS, givens, is_scalar_formula, written

_SHARES = (1e-4, 0.01, 0.05, *(k / 10 + 0.003 for k in range(1, 10)), 0.95, 0.99, 0.9999)
_DISTANCES = (1e-4, 0.01, 0.11, 0.26, 0.51, 0.77, 1.1, 1.6, 2.1, 3.1, 4.3, 6.1, 9.1, 20.1, 60.1, 500.1)
_WANTED, _TRIES = 5, 10


def number(node: Expr, point: Point) -> float | None:
    """None unless it has a real value."""
    if (found := value(node, point)) is None:
        return None
    try:
        z = to_complex(found)
    except Undecided:
        return None
    return z.real if abs(z.imag) < 1e-30 else None


def sign(node: Expr, point: Point) -> int | None:
    """0 if it may be zero, and None unless it has a real value."""
    if isinstance(found := value(node, point), Infinite):
        return found.sign
    if found is None or not found.ball.imag.contains(0):
        return None
    return 1 if found.ball.real > 0 else -1 if found.ball.real < 0 else 0


def common_sign(node: Expr, points: list[Point]) -> int:
    """The one sign that it takes apart from 0, or else 0."""
    signs = {sign(node, point) for point in points} - {0}
    return signs.pop() or 0 if len(signs) == 1 else 0


@dataclass(frozen=True)
class End:
    at: Expr
    closed: bool = False


def ends(context: Context, x: Expr, point: Point) -> tuple[End, End]:
    """Of the bounds on a variable that are given, those that are tightest at the point."""
    return _ends(givens(context), x, point)


def _ends(given: Sequence[Expr], x: Expr, point: Point) -> tuple[End, End]:
    found = [[(inf, False, End(written("-oo")))], [(inf, False, End(written("oo")))]]
    for fact in given:
        for k, side in enumerate(fact.args if fact.head in ORDERS else ()):
            other, upper = unguarded(fact.args[1 - k]), (fact.head[0] == "<") != k
            is_bound = unguarded(side) == x or (side.head == "re" and side.args[0] == x)
            other = other.args[0] if other.head == "re" else other
            if is_bound and not x.free & other.free and not infinite_sign(other):
                place, closed = number(other, point), "=" in fact.head
                if place is not None:
                    found[upper].append((place if upper else -place, closed, End(other, closed)))
    low, high = (min(bounds, key=lambda bound: bound[:2])[2] for bounds in found)
    return low, high


def grid(low: float, high: float) -> list[Fraction]:
    """Rising points of the open interval, crowded at its ends."""
    if isfinite(low) and isfinite(high):
        places = [low + share * (high - low) for share in _SHARES] if low < high else []
    elif isfinite(low) or isfinite(high):
        places = [low + far if isfinite(low) else high - far for far in _DISTANCES]
    else:
        places = [way * far for way in (-1, 1) for far in _DISTANCES]
    return sorted(Fraction(f"{place:.9g}") for place in places)


def span(low: End, high: End, point: Point) -> tuple[float, float]:
    first, last = number(low.at, point), number(high.at, point)
    return -inf if first is None else first, inf if last is None else last


def along(x: Name, low: End, high: End, points: list[Point]) -> list[Point]:
    return [{**p, x.name: exact(place)} for p in points for place in grid(*span(low, high, p))]


def points(context: Context) -> list[Point]:
    """Values for the scalar variables. There may be none, as under a hypothesis that is an equation."""
    scalars = [x for x in context.scope.variables.values() if isinstance(x, Name) and x.type.kind == "scalar"]
    return list(_points(tuple(scalars), tuple(givens(context))))


@remembered
def _points(scalars: Sequence[Name], given: Sequence[Expr]) -> list[Point]:
    facts = [fact for fact in given if is_scalar_formula(fact)]
    return [point for _, point in islice(drawn(scalars, facts, partial(_generic, given), _TRIES), _WANTED)]


def _generic(given: Sequence[Expr], x: Name, point: Point, chance: random.Random) -> Expr:
    """A value of moderate size within the variable's bounds, at which nothing vanishes by accident."""
    low, high = span(*_ends(given, x, point), point)
    if x.known("integer"):
        first = ceil(low) if isfinite(low) else floor(min(high, 3)) - 5
        return Number(chance.randint(first, max(first, floor(min(high, first + 5)))))
    places = grid(low, high)
    moderate = [place for place in places if 0.05 < abs(place) < 7] or places or [Fraction(low)]
    real = Number(chance.choice(moderate) + Fraction(chance.randint(0, 9), 10**6))
    return real if x.known("real") else written("a + 1j*b", a=real, b=Number(chance.choice(moderate)))


def is_plausible(context: Context, statement: Expr) -> bool:
    """False if a sample breaks it. Then no tactic can succeed, unless a fact was left out of the sampling."""
    if not all(is_scalar_formula(fact) or not fact.free & statement.free for fact in givens(context)):
        return True
    return not is_scalar_formula(statement) or all(
        value(statement, p) is not Truth.FALSE for p in points(context)
    )
