"""Points at which the parameters meet their hypotheses, and rational functions guessed from values there."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import comb, floor, prod
from typing import Any

import numpy as np
from flint import fmpq

from referee.kernel.positivity import Poly
from referee.prove.tactics.gram.quotients import Quotient, values_of
from referee.solvers.semidefinite import Floats

_DRAWS, _KEPT = 4000, 300
_MOST_PRODUCTS = 60_000
_NOISE = 2e-4
_TALLEST = 1000
"""A fraction with larger terms fits by chance."""


def points_where(nonnegative: Sequence[Poly], count: int) -> Floats:
    """Values of so many parameters. Every third point is near the boundary, where guesses tend to fail."""
    chance = np.random.default_rng(0)

    def inside(points: Floats) -> Any:
        return np.all([np.ones(len(points)), *(values_of(p, points) > 0 for p in nonnegative)], axis=0)

    for spread in (1, 3):
        draws = np.exp(spread * chance.normal(size=(_DRAWS, count)))
        for k in range(count):
            if not any(p == p.context().gen(k) for p in nonnegative):
                draws[:, k] *= chance.choice([-1, 1, 1], _DRAWS)
        if (is_inside := inside(draws)).sum() > _KEPT / 10:
            break
    points, outside = draws[is_inside][:_KEPT], draws[~is_inside]
    if len(points) and len(outside):
        near, far = points[2::3], outside[chance.integers(len(outside), size=len(points[2::3]))]
        for _ in range(6):
            is_in = inside(middle := (near + far) / 2)[:, None]
            near, far = np.where(is_in, middle, near), np.where(is_in, far, middle)
        points[2::3] = near
    return np.asarray(points)


def guesses(low: Floats, high: Floats, points: Floats, factors: Sequence[Poly]) -> Iterator[Quotient]:
    """Simple functions that lie between the bounds at each point, or half way between them."""
    slack = _NOISE * np.minimum(abs(low), abs(high)) + 1e-7
    yield from _products(low - slack, high + slack, points, factors)
    for values in (low, high, (low + high) / 2)[: 1 if np.allclose(low, high, rtol=_NOISE) else 3]:
        if np.isfinite(values).all():
            yield from _interpolant(values, points, factors[0].context())


def _simplest(low: float, high: float) -> Fraction:
    """The fraction in the interval that has the least numerator and denominator."""
    if low <= 0:
        return Fraction(0) if high >= 0 else -_simplest(-high, -low)
    if (whole := floor(low)) == low or whole + 1 <= high:
        return Fraction(whole + (whole != low))
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))


def _products(low: Floats, high: Floats, points: Floats, factors: Sequence[Poly]) -> Iterator[Quotient]:
    """Of each degree, the first product of powers of the factors of which a simple multiple fits."""
    values = np.array([values_of(f, points) for f in factors])
    values, one = np.vstack([values, 1 / values]), Quotient.of(factors[0] ** 0)
    choices = [*map(Quotient.of, factors), *(one / Quotient.of(f) for f in factors)]
    for degree in range(7):
        if comb(len(values) + degree - 1, degree) > _MOST_PRODUCTS:
            return
        chosen = np.array(list(combinations_with_replacement(range(len(values)), degree)), dtype=int)
        least, most = np.full(len(chosen), -np.inf), np.full(len(chosen), np.inf)
        for k in range(len(points)):
            ends = np.array([[low[k]], [high[k]]]) / values[chosen, k].prod(axis=1)
            least, most = np.maximum(least, ends.min(axis=0)), np.minimum(most, ends.max(axis=0))
            chosen, least, most = (array[least <= most] for array in (chosen, least, most))
        if len(chosen):
            best = (most - least).argmax()
            number = _simplest(float(least[best]), float(most[best]))
            if max(map(abs, ratio := number.as_integer_ratio())) < _TALLEST:
                yield prod((choices[k] for k in chosen[best]), start=one).times(fmpq(*ratio))


def _interpolant(values: Floats, points: Floats, ring: Poly) -> Iterator[Quotient]:
    """The quotient of least degree that has these values, if its coefficients look rational."""
    varying = [k for k in range(points.shape[1]) if np.ptp(points[:, k])]
    for degrees in sorted(product(range(4), repeat=2), key=sum):
        above, below = (
            [
                prod((ring.gen(k) for k in powers), start=ring.constant(1))
                for total in range(degree + 1)
                for powers in combinations_with_replacement(varying, total)
            ]
            for degree in degrees
        )
        if len(above) + len(below) + 3 > len(points):
            continue
        matrix = np.array(
            [*(values_of(m, points) for m in above), *(-values * values_of(m, points) for m in below)]
        )
        _, sizes, vectors = np.linalg.svd((matrix / abs(matrix).max(axis=0)).T)
        if sizes[-1] < _NOISE and sizes[-1] < sizes[-2] / 100:
            found = vectors[-1] / abs(vectors[-1]).max()
            error = float(3 * sizes[-1] / sizes[-2] + 1e-7)
            numbers = [fmpq(*_simplest(x - error, x + error).as_integer_ratio()) for x in found.tolist()]
            terms = [x * m for x, m in zip(numbers, above + below, strict=True)]
            if (divisor := sum(terms[len(above) :])) and max(x.q for x in numbers) < _TALLEST:
                yield Quotient.of(sum(terms[: len(above)]), divisor)
            return
