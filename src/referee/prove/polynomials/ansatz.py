"""The terms that a sum of squares may have, degree by degree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from heapq import merge
from itertools import chain, combinations, pairwise
from math import prod
from typing import Any

import numpy as np
from flint import fmpq_mpoly
from numpy.typing import NDArray

from referee.prove.polynomials.invariants import Monomial, Permutation, permuted, symmetries
from referee.prove.polynomials.newton import (
    Exponents,
    Grading,
    Polytope,
    TooLarge,
    directions,
    support,
    up_to_degree,
)
from referee.solvers.semidefinite import Floats

Factors = tuple[int, ...]
"""A product of the nonnegative polynomials, by their numbers."""
Term = tuple[Factors, Monomial]
"""A product, times the square of a monomial."""

_MOST_EQUATIONS = 1200


@dataclass(frozen=True)
class Ansatz:
    """The monomials of an identity. Of each orbit of products under the symmetries it has one member."""

    extra: int = field(compare=False)
    multiplier: list[Term]
    squares: list[tuple[Factors, list[Monomial]]]
    cofactors: list[tuple[int, Monomial]]

    @property
    def entries(self) -> int:
        return sum(len(basis) ** 2 for _, basis in self.squares)


class Inequality:
    """That the target is nonnegative where some polynomials are, and where some others are 0."""

    def __init__(
        self, target: fmpq_mpoly, nonnegative: Sequence[fmpq_mpoly], zero: Sequence[fmpq_mpoly]
    ) -> None:
        self.target, self.nonnegative, self.zero = target, list(nonnegative), list(zero)
        self.ring = target.context()
        useful = {i: g for i, g in enumerate(nonnegative) if not g.is_constant() and g not in nonnegative[:i]}
        self.equations = {i: h for i, h in enumerate(zero) if h}
        self.group = symmetries(target, list(useful.values()), zero)
        self.grading = Grading([target, *useful.values(), *self.equations.values()])
        gens = self.ring.gens()
        self.signs = {gens.index(g): i for i, g in useful.items() if g in gens}
        """The variables that are nonnegative, each with the number of that hypothesis."""
        self._others = [i for i in useful if i not in self.signs.values()]
        self._multiplier = cache(self._largest_class)
        self._images = {
            g: {i: self.nonnegative.index(permuted(p, g)) for i, p in useful.items()} for g in self.group
        }

    def product(self, factors: Factors) -> fmpq_mpoly:
        return prod((self.nonnegative[i] for i in factors), start=self.ring.constant(1))

    def image(self, factors: Factors, g: Permutation) -> Factors:
        return tuple(sorted(self._images[g][i] for i in factors))

    def ansatzes(self, raises: Sequence[int], spend: Callable[[float], None]) -> Iterator[Ansatz]:
        """From small to large. Nothing outside the Newton polytope is of use unless hypotheses can cancel."""
        families = [(raises, "hull")]
        if self._others or self.equations:
            families = [(raises[:1], "hull"), (raises, "divisors"), (raises, "degree")]
        every = merge(*(self._family(*family, spend) for family in families), key=lambda a: a.entries)
        seen: list[Ansatz] = []
        for ansatz, larger in pairwise(chain(every, [Ansatz(-1, [], [], [])])):
            is_outdone = larger.extra >= ansatz.extra and larger.entries < 1.4 * ansatz.entries
            if not is_outdone and ansatz not in seen:
                seen.append(ansatz)
                yield ansatz

    def _family(self, raises: Sequence[int], kind: str, spend: Callable[[float], None]) -> Iterator[Ansatz]:
        """Within the Newton polytope, or its monomials and all their divisors, or all up to their degree."""
        points, weights = support(self.target), self._weights
        simplex = np.eye(len(weights) + 1, len(weights)) / weights
        given = [self.nonnegative[i] for i in self._others] + list(self.equations.values())
        bounded = weights[:, None]
        if kind != "degree":
            bounded = np.hstack([bounded, directions(tuple(self.group))])
        with suppress(TooLarge):
            for extra in raises:
                multiplier, reach = self._multiplier(extra)
                region: list[NDArray[Any]] = [points, reach]
                if kind == "degree":
                    region = [((points @ weights).max() + extra) * simplex]
                elif kind == "divisors":
                    region = [np.vstack([points, *map(support, given)]), extra * simplex]
                polytope = Polytope(region, bounded, with_divisors=kind == "divisors")
                inside = up_to_degree(polytope.bounds[0], weights, sum(part.max(axis=0) for part in region))
                spend(0.05 + len(inside) / 5e4)
                grade = self.grading.grades(reach[:1] + points[0])
                inside = inside[(self.grading.grades(inside) == grade).all(axis=1)]
                inside = inside[polytope.holds(inside, 0 * points[:1])]
                if len(inside) > _MOST_EQUATIONS * len(self.group):
                    return
                spend(0.15 + len(inside) * len(self._products(polytope.bounds[0])) / 5e3)
                yield Ansatz(extra, multiplier, *self._terms(inside, polytope))

    @cached_property
    def _weights(self) -> Floats:
        """What each variable adds to a degree: 1, unless homogeneity says more, as of a root of a quartic."""
        scalings = self.grading.weights.astype(float)
        weights = (np.linalg.pinv(scalings) @ scalings).sum(axis=1)
        is_plain = weights > 1e-9
        for points in map(support, self.equations.values()):
            degrees = points.sum(axis=1)[:, None]
            lowest_with = np.where(points > 0, degrees, np.inf).min(axis=0)
            is_plain &= ~points.any(axis=0) | (lowest_with <= np.where(points > 0, 0, degrees).max(axis=0))
        is_needed = self.equations and is_plain.any()
        return (weights / weights[is_plain].min()).round(9).clip(1) if is_needed else np.ones(len(weights))

    def _products(self, degree: float) -> list[Factors]:
        """Of each orbit, one product of those hypotheses that are not just the sign of a variable."""
        longest = 3 if len(self._others) <= 4 else 2 if len(self._others) <= 12 else 1
        return [
            product
            for length in range(longest + 1)
            for product in combinations(self._others, length)
            if sum(int(self.nonnegative[i].total_degree()) for i in product) <= degree
            and all(product <= self.image(product, g) for g in self.group)
        ]

    def _as_terms(self, product: Factors, points: Exponents) -> list[Term]:
        """The product times each of the monomials that is nonnegative."""
        free = [i for i in range(self.ring.nvars()) if i not in self.signs]
        points = points[~(points[:, free] % 2).any(axis=1)]
        return [
            (tuple(sorted([*product, *(sign for i, sign in self.signs.items() if odd[i])])), tuple(half))
            for odd, half in zip((points % 2).tolist(), (points // 2).tolist(), strict=True)
        ]

    def _largest_class(self, degree: int) -> tuple[list[Term], Exponents]:
        """The most terms up to this degree that are graded alike, one an orbit, and all their monomials."""
        classes = defaultdict(list)
        free = [i for i in range(self.ring.nvars()) if i not in self.signs]
        for product in self._products(degree):
            shifts = support(self.product(product))
            room = degree - (shifts @ self._weights).max()
            if room < 0:
                continue
            points = up_to_degree(room, self._weights)
            points = points[~(points[:, free] % 2).any(axis=1)]
            grades, is_kept = self.grading.grades(points + shifts[0]), np.ones(len(points), dtype=bool)
            order = (room + 1.0) ** np.arange(self.ring.nvars())
            for g in self.group:
                is_kept &= (self.grading.grades((points + shifts[0])[:, g]) == grades).all(axis=1)
                if self.image(product, g) == product:
                    is_kept &= points @ order <= points[:, g] @ order
            terms = self._as_terms(product, points[is_kept])
            for term, point, grade in zip(terms, points[is_kept], grades[is_kept].tolist(), strict=True):
                classes[tuple(grade)].append((term, point + shifts))
        chosen = max(classes.values(), key=lambda terms: (len(terms), terms[0][1].sum(axis=1).max()))
        reach = np.vstack([points for _, points in chosen])
        return [term for term, _ in chosen], np.vstack([reach[:, g] for g in self.group])

    def _terms(
        self, inside: Exponents, polytope: Polytope
    ) -> tuple[list[tuple[Factors, list[Monomial]]], list[tuple[int, Monomial]]]:
        """The squares and the cofactors whose monomials are among those inside the polytope."""

        def beside(factor: fmpq_mpoly) -> Exponents:
            shifts = support(factor)
            points = inside[(inside >= shifts[0]).all(axis=1)] - shifts[0]
            return np.asarray(points[polytope.holds(points, shifts)])

        bases = defaultdict(list)
        for product in self._products(polytope.bounds[0]):
            for factors, base in self._as_terms(product, beside(self.product(product))):
                bases[factors].append(base)
        squares, seen = [], set()
        for factors, basis in bases.items():
            if factors not in seen:
                seen |= {self.image(factors, g) for g in self.group}
                squares.append((factors, basis))
        cofactors = [(i, tuple(point)) for i, h in self.equations.items() for point in beside(h).tolist()]
        return squares, cofactors
