"""Sums of squares: a polynomial is nonnegative where others are, by an exact identity.

    multiplier*target == sum of weight*(product of nonnegative polynomials)*base^2 + sum of cofactor*zero

The degree of the identity is raised step by step, and each degree is one semidefinite program.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, takewhile
from math import inf, prod

import numpy as np
from flint import fmpq, fmpq_mpoly

from referee.prove.polynomials.invariants import (
    Monomial,
    Permutation,
    monomials,
    moved,
    permuted,
    slices,
    symmetries,
)
from referee.prove.polynomials.newton import Exponents, Grading, Polytope, TooLarge, support, up_to_degree
from referee.prove.polynomials.zeros import Landscape, Zero, vanishing_at
from referee.prove.tactics.budget import Budget
from referee.solvers.rounding import solve_exactly
from referee.solvers.semidefinite import Floats, Program

Factors = tuple[int, ...]
"""A product of the nonnegative polynomials, by their numbers."""

_MOST_VARIABLES = 24
_MOST_EQUATIONS = 900
_SMALL = 150


@dataclass(frozen=True)
class Summand:
    """weight*product(factors)*base^2, with a positive weight."""

    weight: fmpq
    factors: Factors
    base: fmpq_mpoly


@dataclass(frozen=True)
class Identity:
    """sum(multiplier)*target == sum(summands) + sum(cofactors[i]*zero[i])."""

    multiplier: list[Summand]
    """Each base is a monomial. Where no summand is known to be positive, the caller must see to its zeros."""
    summands: list[Summand]
    cofactors: list[fmpq_mpoly]


def sum_of_squares(
    target: fmpq_mpoly,
    nonnegative: Sequence[fmpq_mpoly],
    zero: Sequence[fmpq_mpoly],
    budget: Budget,
    positive: Collection[int] = (),
    most_work: float = inf,
    raises: Sequence[int] = range(12),
) -> Identity | None:
    """An identity that shows `target >= 0`, or None.

    `positive` has the numbers of those in `nonnegative` that are not 0. The identity's degree exceeds the
    target's by one of `raises`. A program is not begun if it would take the work past `most_work`.
    """
    ring = target.context()
    if target.is_zero():
        one = Summand(fmpq(1), (), ring.constant(1))
        return Identity([one], [], [ring.constant(0)] * len(zero))
    if not 0 < ring.nvars() <= _MOST_VARIABLES:
        return None
    left = min(most_work, budget.work)
    if budget.deadline is not None:
        left = min(left, 100 * (budget.deadline - time.monotonic()))

    def spend(units: float) -> None:
        nonlocal left
        if units > left:
            raise TooLarge
        left -= units
        budget.spend(units)

    try:
        spend(0.2 + len(target) * ring.nvars() ** 2 / 1e4)
        problem = _Problem(target, nonnegative, zero, positive)
        # The smallest programs cost less than a search for zeros.
        for ansatz in takewhile(lambda ansatz: ansatz.entries < _SMALL, problem.ansatzes(raises)):
            if identity := problem.solve(ansatz, spend):
                return identity
        problem.find_zeros(spend)
        for ansatz in problem.ansatzes(raises):
            if identity := problem.solve(ansatz, spend):
                return identity
    except TooLarge:
        pass
    return None


@dataclass(frozen=True)
class _Ansatz:
    """The monomials of an identity. Of each orbit under the symmetries it has one member."""

    multiplier: list[tuple[Factors, Monomial]]
    squares: list[tuple[Factors, list[Monomial]]]
    cofactors: list[tuple[int, Monomial]]
    equations: int
    """About how many there are."""

    @property
    def entries(self) -> int:
        return sum(len(basis) ** 2 for _, basis in self.squares)


class _Problem:
    def __init__(
        self,
        target: fmpq_mpoly,
        nonnegative: Sequence[fmpq_mpoly],
        zero: Sequence[fmpq_mpoly],
        positive: Collection[int],
    ) -> None:
        self.target, self.nonnegative, self.zero = target, list(nonnegative), list(zero)
        self.positive, self.ring = set(positive), target.context()
        self.useful = [
            i for i, g in enumerate(nonnegative) if not g.is_constant() and g not in nonnegative[:i]
        ]
        hypotheses = [nonnegative[i] for i in self.useful]
        self.group = symmetries(target, hypotheses, zero)
        self.images = {
            g: {i: self.nonnegative.index(permuted(nonnegative[i], g)) for i in self.useful}
            for g in self.group
        }
        """Where each symmetry takes each nonnegative polynomial."""
        gens = self.ring.gens()
        self.signs = {gens.index(nonnegative[i]): i for i in self.useful if nonnegative[i] in gens}
        """The variables that are nonnegative, each with the number of that hypothesis."""
        self.others = [i for i in self.useful if i not in self.signs.values()]
        self.equations = [i for i, h in enumerate(zero) if not h.is_zero()]
        self.grading = Grading([target, *hypotheses, *(zero[i] for i in self.equations)])
        self._orbits: dict[Monomial, Monomial] = {}
        self.zeros: list[Zero] = []

    def find_zeros(self, spend: Callable[[float], None]) -> None:
        landscape = Landscape(self.target, self.nonnegative, self.zero, self.signs, self.grading.weights)
        self.zeros = landscape.zeros(self.group, spend)

    def product(self, factors: Factors) -> fmpq_mpoly:
        return prod((self.nonnegative[i] for i in factors), start=self.ring.constant(1))

    def ansatzes(self, raises: Sequence[int]) -> Iterator[_Ansatz]:
        last = None
        for extra in raises:
            multiplier = self._multiplier(extra)
            reach = np.vstack([support(self._term(factors, base)) for factors, base in multiplier])
            reach = np.vstack([reach[:, g] for g in self.group])
            degree = int(self.target.total_degree()) + extra
            # Without cancellation between hypotheses, nothing outside the Newton polytope is of use.
            regions = [[support(self.target), reach]]
            if self.others or self.equations:
                simplex = degree * np.eye(self.ring.nvars() + 1, self.ring.nvars(), dtype=np.int64)
                regions = [*regions[: extra == 0], [simplex]]
            for region in regions:
                ansatz = self._ansatz(multiplier, reach[:1] + support(self.target)[:1], region)
                if ansatz != last:
                    yield (last := ansatz)

    def _products(self, degree: int) -> list[Factors]:
        """Products of the hypotheses that are not just the sign of a variable."""
        longest = 3 if len(self.others) <= 4 else 2 if len(self.others) <= 12 else 1
        products = (some for k in range(longest + 1) for some in combinations(self.others, k))
        return [p for p in products if sum(self.nonnegative[i].total_degree() for i in p) <= degree]

    def _term(self, factors: Factors, base: Monomial) -> fmpq_mpoly:
        return self.product(factors) * self.ring.term(exp_vec=base) ** 2

    def _as_squares(self, product: Factors, points: Exponents) -> list[tuple[Factors, Monomial]]:
        """Those of the monomials that are nonnegative, as signed variables times a square."""
        free = [i for i in range(self.ring.nvars()) if i not in self.signs]
        return [
            (
                tuple(sorted([*product, *(sign for i, sign in self.signs.items() if point[i] % 2)])),
                tuple([e // 2 for e in point]),
            )
            for point in points[~(points[:, free] % 2).any(axis=1)].tolist()
        ]

    def _image(self, factors: Factors, g: Permutation) -> Factors:
        return tuple(sorted(self.images[g][i] for i in factors))

    def _multiplier(self, degree: int) -> list[tuple[Factors, Monomial]]:
        """The largest set of terms, of at most this degree, that is homogeneous and symmetric."""
        classes = defaultdict(list)
        for product in self._products(degree):
            room = degree - int(self.product(product).total_degree())
            for factors, base in self._as_squares(product, up_to_degree(room, [room] * self.ring.nvars())):
                point = support(self._term(factors, base))[0]
                orbit = point[np.array(self.group)]
                degrees, parities = self.grading.degrees(orbit), self.grading.parities(orbit)
                is_first = all(
                    (factors, base) <= (self._image(factors, g), moved(base, g)) for g in self.group
                )
                if is_first and (degrees == degrees[0]).all() and (parities == parities[0]).all():
                    classes[*degrees[0], *parities[0]].append((factors, base))
        return max(classes.values(), key=lambda terms: (len(terms), self._term(*terms[0]).total_degree()))

    def _ansatz(
        self, multiplier: list[tuple[Factors, Monomial]], like: Exponents, region: list[Exponents]
    ) -> _Ansatz:
        """All the terms that lie in the sum of the sets of `region`, and are graded `like` a monomial."""
        degree = sum(int(points.sum(axis=1).max()) for points in region)
        candidates = up_to_degree(degree, np.sum([points.max(axis=0) for points in region], axis=0).tolist())
        polytope, degrees = Polytope(region, self.group), self.grading.degrees(candidates)

        def beside(factor: fmpq_mpoly) -> Exponents:
            shifts = support(factor)
            points = candidates[(degrees == self.grading.degrees(like - shifts[0])).all(axis=1)]
            points = points[~self.grading.parities(points + shifts[0] - like).any(axis=1)]
            return np.asarray(points[polytope.holds(points, shifts)])

        equations = len(beside(self.ring.constant(1))) // len(self.group)
        if equations > _MOST_EQUATIONS:
            raise TooLarge
        bases = defaultdict(list)
        for product in self._products(degree):
            if all(product <= self._image(product, g) for g in self.group):
                for factors, base in self._as_squares(product, beside(self.product(product))):
                    bases[factors].append(base)
        squares, seen = [], set()
        for factors, basis in bases.items():
            if factors not in seen:
                seen |= {self._image(factors, g) for g in self.group}
                squares.append((factors, basis))
        cofactors = [(i, tuple(point)) for i in self.equations for point in beside(self.zero[i]).tolist()]
        return _Ansatz(multiplier, squares, cofactors, equations)

    def _bases(self, factors: Factors, basis: list[Monomial]) -> Iterator[list[fmpq_mpoly]]:
        """Splits the monomials of one sum of squares by the symmetries."""
        stabiliser = [g for g in self.group if self._image(factors, g) == factors]
        zeros = [zero for zero in self.zeros if zero.vanishing.isdisjoint(factors)]
        classes = defaultdict(list)
        for monomial, parity in zip(basis, self.grading.parities(np.array(basis)).tolist(), strict=True):
            classes[tuple(parity)].append(monomial)
        seen: set[Monomial] = set()
        for part in classes.values():
            if part[0] not in seen:
                seen |= {moved(monomial, g) for monomial in part for g in stabiliser}
                quotient = self._quotient(part)
                for rows in slices(part, [g for g in stabiliser if moved(part[0], g) in part]):
                    if len(rows := vanishing_at(zeros, part, _independent(rows, quotient))):
                        yield [self.ring.from_dict(dict(zip(part, r, strict=True))) for r in rows.tolist()]

    def _quotient(self, basis: list[Monomial]) -> Floats:
        """The projection that takes the multiples of the equations to 0, in the span of some monomials."""
        place, multiples = {monomial: i for i, monomial in enumerate(basis)}, []
        for h in (self.zero[i] for i in self.equations):
            shifts, coefficients = support(h), np.array([float(c) for c in h.coeffs()])
            for cofactor in np.array(basis) - shifts[0]:
                places = [place.get(tuple(point), -1) for point in (cofactor + shifts).tolist()]
                if min(places) >= 0 and cofactor.min() >= 0:
                    multiples.append(np.bincount(places, coefficients / abs(coefficients).max(), len(basis)))
        ideal = np.array(multiples).reshape(-1, len(basis))
        return np.asarray(np.eye(len(basis)) - np.linalg.pinv(ideal, 1e-10) @ ideal)

    def _orbit(self, monomial: Monomial) -> Monomial:
        if monomial not in self._orbits:
            self._orbits |= {moved(monomial, g): monomial for g in self.group}
        return self._orbits[monomial]

    def solve(self, ansatz: _Ansatz, spend: Callable[[float], None]) -> Identity | None:
        """Asks that the average of the identity over the group hold: one equation an orbit of monomials."""
        spend(ansatz.entries / 2000)
        blocks = [(factors, basis) for factors, m in ansatz.squares for basis in self._bases(factors, m)]
        program = Program()
        rows: dict[Monomial, dict[int, fmpq]] = defaultdict(dict)

        def add(unknown: int, polynomial: fmpq_mpoly) -> int:
            for monomial, coefficient in zip(monomials(polynomial), polynomial.coeffs(), strict=True):
                row = rows[self._orbit(monomial)]
                row[unknown] = row.get(unknown, 0) + coefficient
            return unknown

        weights = [add(program.nonnegative(), -self.target * self._term(*t)) for t in ansatz.multiplier]
        sure = [w for w, t in zip(weights, ansatz.multiplier, strict=True) if self._is_positive(*t)]
        program.require(dict.fromkeys(sure or weights, 1), len(sure or weights))
        grams = [program.matrix(len(basis)) for _, basis in blocks]
        for gram, (factors, basis) in zip(grams, blocks, strict=True):
            product = self.product(factors)
            for i, first in enumerate(basis):
                for j, second in enumerate(basis[: i + 1]):
                    add(gram[i, j], product * first * second * (1 if i == j else 2))
        terms = [(i, self.ring.term(exp_vec=monomial)) for i, monomial in ansatz.cofactors]
        free = [add(program.free(), self.zero[i] * term) for i, term in terms]
        for row in rows.values():
            program.require(row)
        exact = solve_exactly(program, spend)
        if exact is None:
            return None
        multiplier = [
            Summand(exact.values[weight], factors, self.ring.term(exp_vec=base))
            for weight, (factors, base) in zip(weights, ansatz.multiplier, strict=True)
            if exact.values[weight]
        ]
        summands = [
            Summand(weight, factors, sum((c * b for c, b in zip(vector, basis, strict=True)), 0 * basis[0]))
            for gram, (factors, basis) in zip(grams, blocks, strict=True)
            for weight, vector in exact.squares[gram]
        ]
        cofactors = [self.ring.constant(0)] * len(self.zero)
        for unknown, (i, term) in zip(free, terms, strict=True):
            cofactors[i] = cofactors[i] + exact.values[unknown] * term
        return Identity(self._averaged(multiplier), self._averaged(summands), self._mean_cofactors(cofactors))

    def _is_positive(self, factors: Factors, base: Monomial) -> bool:
        return self.positive.issuperset([*factors, *(self.signs.get(i) for i, e in enumerate(base) if e)])

    def _averaged(self, summands: list[Summand]) -> list[Summand]:
        merged: dict[tuple[Factors, str], Summand] = {}
        for summand in summands:
            for g in self.group:
                factors, base = self._image(summand.factors, g), permuted(summand.base, g)
                base = base if base.leading_coefficient() > 0 else -base
                key, weight = (factors, str(base)), summand.weight / len(self.group)
                merged[key] = Summand(weight + (merged[key].weight if key in merged else 0), factors, base)
        return list(merged.values())

    def _mean_cofactors(self, cofactors: list[fmpq_mpoly]) -> list[fmpq_mpoly]:
        means = [self.ring.constant(0)] * len(self.zero)
        for g in self.group:
            for h, cofactor in zip(self.zero, cofactors, strict=True):
                image = permuted(h, g)
                sign = 1 if image in self.zero else -1
                place = self.zero.index(sign * image)
                means[place] = means[place] + sign * permuted(cofactor, g) / len(self.group)
        return means


def _independent(rows: Exponents, quotient: Floats) -> Exponents:
    """Some of the rows, whose images are a well-conditioned basis of all the images."""
    from scipy.linalg import qr

    triangular, order = qr((rows @ quotient).T / np.linalg.norm(rows, axis=1), mode="r", pivoting=True)
    return np.asarray(rows[np.sort(order[: np.count_nonzero(abs(triangular.diagonal()) > 1e-8)])])
