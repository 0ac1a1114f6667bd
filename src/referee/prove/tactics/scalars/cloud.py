"""Many points in floats at which a goal's hypotheses hold, to tell a true step from a false one at a glance.

It crowds where inequalities are tight: at equal variables, at closed ends and on the edge of a hypothesis.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from referee.arithmetic.floats import Floats, NotUniform
from referee.arithmetic.system import Array
from referee.kernel.connectives import conjuncts, infinite_sign, linked
from referee.language import Expr, Name, Number
from referee.language.terms import remembered
from referee.prove.matching import unguarded
from referee.prove.tactics.goal import Goal, Inapplicable, require
from referee.prove.tactics.scalars.products import is_opaque, plain, summands
from referee.prove.tactics.terms import ORDERS, gap, is_scalar_formula, parts, rewritten, sides, written
from referee.vocabulary import evaluate

TOLERANCE = 1e-10
_DRAWN, _FEWEST = 1200, 30
_SPREADS = (0.03, 0.3, 0.7, 1.5, 3)
_AT_THE_END = -800.0
"""A coordinate whose exponential is 0."""


@remembered
def _in_names(node: Expr) -> Expr:
    """A norm, a sum or the like counts as one more variable."""
    return rewritten(node, lambda part: Name(f"?{part}", part.type) if is_opaque(part) else None)


class Cloud:
    """The first point is the most symmetric one, if that meets the hypotheses."""

    def __init__(self, values: dict[str, Array], count: int) -> None:
        self.values, self.count = values, count
        self._done: dict[Expr, Array] = {}

    def __call__(self, term: Expr) -> Array:
        """NaN where it has no real value."""
        if term not in self._done:
            require((named := _in_names(term)).free <= self.values.keys())
            found = np.broadcast_to(self.value(named), self.count)
            self._done[term] = np.where((found.imag == 0) & np.isfinite(found), found.real, np.nan)
        return self._done[term]

    def value(self, node: Expr) -> Any:
        try:
            return evaluate(node, Floats(), self.values)
        except NotUniform:
            raise Inapplicable("a word takes only one size at a time") from None

    def at(self, chosen: Array) -> "Cloud":
        return Cloud({name: x[chosen] for name, x in self.values.items()}, len(chosen))

    def share(self, term: Expr) -> Array:
        """A sum over the size of its terms, so that rounding counts alike at each scale."""
        terms = [sign * self(part) for sign, part in summands(term)] or [np.zeros(self.count)]
        with np.errstate(all="ignore"):
            return np.array(sum(terms) / (sum(map(abs, terms)) + 1e-300))

    def is_nonnegative(self, term: Expr) -> bool:
        """Rounding may leave a trace of a term such as log(1), which should vanish."""
        share = self.share(term)
        broken = (share < -TOLERANCE) & (self(term) < -1e-14)
        return bool(np.isnan(share).mean() < 0.7 and not broken.any())

    def is_positive(self, term: Expr) -> bool:
        return self.is_nonnegative(term) and not (self.share(term) < 1e-13).any()

    def holds(self, statement: Expr) -> bool:
        """A strict comparison counts as a weak one."""
        if statement.head in ORDERS:
            return any(map(infinite_sign, statement.args)) or self.is_nonnegative(gap(statement))
        return not self.value(_in_names(statement)).false.any()


@dataclass(frozen=True)
class _Region:
    """Each variable is a function of one free coordinate, which keeps it within its bounds."""

    variables: tuple[Name, ...]
    facts: tuple[Expr, ...]

    def bounds(self, x: Name, upper: bool) -> list[tuple[Expr, bool]]:
        """Those by earlier variables, and whether each may be attained."""
        earlier = {y.name for y in self.variables[: self.variables.index(x)]}
        pairs = (
            (sides(fact)[:: 1 if upper else -1], "=" in fact.head)
            for fact in self.facts
            if fact.head in ORDERS
        )
        found = [(end, closed) for (y, end), closed in pairs if y == x and end.free <= earlier]
        return [(end, closed) for end, closed in found if not infinite_sign(end)]

    def placed(self, z: Array) -> Cloud:
        points = Cloud({}, len(z))
        for x, t in zip(self.variables, z.T, strict=True):
            low, high = ([points(end) for end, _ in self.bounds(x, upper)] for upper in (False, True))
            low += [np.zeros(len(z))] * x.known("nonnegative")
            if low and high:
                share = 1 / (1 + np.exp(-t))
                place = np.max(low, 0) * (1 - share) + np.min(high, 0) * share
            else:
                place = (
                    np.max(low, 0) + np.exp(t)
                    if low
                    else np.min(high, 0) - np.exp(-t)
                    if high
                    else np.sinh(t)
                )
            points.values[x.name] = np.round(place) if x.known("integer") else place
        return points

    @property
    def constraints(self) -> list[Expr]:
        real = (fact for fact in self.facts if fact.head in (*ORDERS, "==") and fact.args[0].head != "im")
        return [fact for fact in real if not any(map(infinite_sign, fact.args))]

    def _excess(self, z: Array) -> Array:
        points = self.placed(z)
        shares = [(points.share(gap(fact)), fact.head == "==") for fact in self.constraints]
        excess = [share if is_equation else np.minimum(share, 0) for share, is_equation in shares]
        return np.array(np.nan_to_num(np.reshape(excess, (-1, len(z))).T))

    def met(self, z: Array) -> tuple[Array, Cloud]:
        """Newton's method draws the points onto the hypotheses. Those that it cannot are dropped."""
        z, n = z.copy(), z.shape[1]
        moving = np.flatnonzero(abs(self._excess(z)).sum(1) > 1e-14)
        for _ in range(14):
            if not len(moving):
                break
            near = z[moving] + 1e-7 * np.eye(n + 1, n, -1)[:, None]
            excess = self._excess(near.reshape(-1, n)).reshape(n + 1, len(moving), -1)
            slopes = ((excess[1:] - excess[0]) / 1e-7).transpose(1, 0, 2)
            gram = slopes.transpose(0, 2, 1) @ slopes
            gram += 1e-12 * (1 + gram.max((1, 2), keepdims=True)) * np.eye(slopes.shape[2])
            step = (slopes @ np.linalg.solve(gram, excess[0][..., None]))[..., 0]
            z[moving] -= step / np.maximum(1, abs(step).max(1, keepdims=True))
            moving = moving[abs(excess[0]).sum(1) > 1e-14]
        points, kept = self.placed(z), np.ones(len(z), bool)
        for fact in self.facts:
            if fact in self.constraints:
                share = points.share(gap(fact))
                kept &= (
                    -abs(share) >= -1e-13
                    if fact.head == "=="
                    else share >= (-1e-14 if "=" in fact.head else 1e-9)
                )
            else:
                kept &= points.value(fact).true
        return z[kept], points.at(np.flatnonzero(kept))


@lru_cache(maxsize=64)
def _drawn(region: _Region) -> tuple[Array, Cloud]:
    chance, shape = np.random.default_rng(0), (_DRAWN, len(region.variables))
    spread, shift = (chance.choice(_SPREADS, (_DRAWN, 1)) for _ in range(2))
    z = spread * chance.normal(size=shape) + shift / 2 * chance.normal(size=(_DRAWN, 1))
    others = np.take_along_axis(z, chance.integers(shape[1], size=shape), 1)
    z = np.where(chance.random(shape) < 0.3, others + (chance.random(shape) < 0.5) * z / 20, z)
    often = chance.choice((0.03, 0.6), _DRAWN, p=(0.9, 0.1))
    for k, x in enumerate(region.variables):
        for upper in (False, True):
            bounds = region.bounds(x, upper) or [(x, x.known("nonnegative") and not upper)]
            if all(closed for _, closed in bounds):
                z[chance.random(_DRAWN) < often, k] = -_AT_THE_END if upper else _AT_THE_END
    z[0] = 0
    with np.errstate(all="ignore"):
        return region.met(z)


def _region(goal: Goal) -> _Region:
    statement, known = _in_names(goal.statement), goal.context.facts.values()
    facts = [
        _in_names(plain(part)) for fact in known if fact.role != "step" for part in conjuncts(fact.formula)
    ]
    facts = [fact for fact in facts if fact.free and is_scalar_formula(fact)]
    names = linked(statement.free, [fact.free for fact in facts])
    facts = [fact for fact in facts if fact.free <= names]
    order = list(goal.context.scope.variables)
    found = {x: None for term in (*facts, statement) for x in parts(term, "name") if isinstance(x, Name)}
    require(found and is_scalar_formula(statement) and all(x.known("real") for x in found))
    variables = sorted(found, key=lambda x: order.index(x.name) if x.name in order else len(order))
    return _Region(tuple(variables), tuple(unguarded(fact) for fact in facts))


def cloud_of(goal: Goal) -> Cloud:
    """For an inequality that seems to hold there."""
    cloud = _drawn(_region(goal))[1]
    require(cloud.count >= _FEWEST and cloud.holds(goal.statement))
    return cloud


def tightest(goal: Goal) -> Cloud:
    """One point at which the inequality is tight, or nearest to that, by a random search that narrows."""
    region, f, chance = _region(goal), gap(goal.statement), np.random.default_rng(0)
    z, cloud = _drawn(region)
    if abs(cloud.share(f)[0]) < TOLERANCE:
        return cloud.at(np.arange(1))
    goal.budget.spend(3)
    with np.errstate(all="ignore"):
        for radius in 0.5 ** np.arange(14):
            # Far out, the sides often agree only in the limit.
            best = z[np.nan_to_num(cloud.share(f) + (abs(z).max(1) > 4), nan=2).argmin()]
            z, cloud = region.met(np.vstack([best, best + radius * chance.normal(size=(150, len(best)))]))
            require(cloud.count)
    return cloud.at(np.nan_to_num(cloud.share(f), nan=2).argmin(0, keepdims=True))


def simplest(x: float, tolerance: float = 2e-3) -> Fraction:
    """The first convergent of its continued fraction that is this near, relative to its size."""
    require(np.isfinite(x))
    near: Sequence[Fraction] = [Fraction(x).limit_denominator(most) for most in (1, 4, 12, 40, 200, 999)]
    return next((r for r in near if abs(r - x) <= tolerance * abs(x) + 1e-9), near[-1])


def recognised(x: float, tolerance: float = 1e-11) -> Expr | None:
    """As a simple fraction, or else as the square root of one."""
    for n in (1, 2):
        near = simplest(abs(x) ** n, tolerance)
        if near.denominator**2 * tolerance < 0.02 and abs(near - abs(x) ** n) <= tolerance * near + 1e-9:
            whole = near.numerator * near.denominator
            outside = max(k for k in range(1, 100) if whole % k**2 == 0) if n == 2 else near.numerator
            factor = Number(Fraction(outside if x > 0 else -outside, near.denominator))
            return factor if n == 1 else written("c*sqrt(m)", c=factor, m=Number(whole // outside**2))
    return None
