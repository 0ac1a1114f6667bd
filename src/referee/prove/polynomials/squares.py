"""Sums of squares: a polynomial is nonnegative where others are, by an exact identity.

    multiplier*target == sum of weight*(product of nonnegative polynomials)*base^2 + sum of cofactor*zero

The degree of the identity is raised step by step, and each degree is one semidefinite program.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import inf, lcm, prod

import numpy as np
from flint import fmpq, fmpq_mpoly

from referee.prove.polynomials.ansatz import Ansatz, Factors, Inequality
from referee.prove.polynomials.invariants import Monomial, moved, permuted, slices
from referee.prove.polynomials.newton import Exponents, TooLarge, balancing_units, support
from referee.prove.polynomials.zeros import Landscape, Zero, vanishing_at
from referee.prove.tactics.budget import Budget
from referee.solvers.rounding import solve_exactly
from referee.solvers.semidefinite import Floats, Program, triangle

_MOST_VARIABLES = 24
_SMALL = 150
"""A program with fewer entries than this costs less than a search for zeros."""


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
    raises: Sequence[int] = range(12),
) -> Identity | None:
    """An identity that shows `target >= 0`, or None.

    `positive` has the numbers of those in `nonnegative` that are not 0. The identity's degree exceeds the
    target's by one of `raises`. A program is not begun if the budget could not pay for it.
    """
    ring = target.context()
    if target.is_zero():
        one = Summand(fmpq(1), (), ring.constant(1))
        return Identity([one], [], [ring.constant(0)] * len(zero))
    if not 0 < ring.nvars() <= _MOST_VARIABLES:
        return None

    def spend(units: float) -> None:
        if units > budget.work or time.monotonic() + units / 150 > (budget.deadline or inf):
            raise TooLarge
        budget.spend(units)

    try:
        spend(0.2 + len(target) * ring.nvars() ** 2 / 1e4)
        units = balancing_units([p for p in (target, *nonnegative, *zero) if p])
        forth, back = ([x * unit**k for x, unit in zip(ring.gens(), units, strict=True)] for k in (1, -1))
        (p,), gs, hs = ([q.compose(*forth) for q in some] for some in ([target], nonnegative, zero))
        inequality = Inequality(p / _size(p), [g / _size(g) for g in gs], [h / _size(h) for h in hs])
        found = _Search(inequality, positive, spend).identity(raises)
    except TooLarge:
        return None

    def restored(summands: list[Summand], times: fmpq) -> list[Summand]:
        return [
            Summand(
                times * s.weight / prod(_size(gs[i]) for i in s.factors), s.factors, s.base.compose(*back)
            )
            for s in summands
        ]

    if found is None:
        return None
    cofactors = [q.compose(*back) * _size(p) / _size(h) for q, h in zip(found.cofactors, hs, strict=True)]
    return Identity(restored(found.multiplier, fmpq(1)), restored(found.summands, _size(p)), cofactors)


def _size(polynomial: fmpq_mpoly) -> fmpq:
    """A number by which to divide it, so that its coefficients are moderate, or a lone one is 1."""
    largest = max(map(abs, polynomial.coeffs()), default=fmpq(1))
    return largest if len(polynomial) == 1 or not fmpq(1, 100) < largest < 1000 else fmpq(1)


@dataclass(frozen=True)
class _Gram:
    """A product, times a sum of squares of combinations of the rows. A row has coefficients of monomials."""

    factors: Factors
    monomials: list[Monomial]
    rows: Exponents


class _Search:
    def __init__(
        self, inequality: Inequality, positive: Collection[int], spend: Callable[[float], None]
    ) -> None:
        self.inequality, self.positive, self.spend = inequality, set(positive), spend
        self.ring, self.group = inequality.ring, inequality.group
        self.zeros: list[Zero] = []
        self._slices = cache(slices)
        # A monomial is known by a random linear function of its exponents.
        keys = np.random.default_rng(0).integers(2**50, size=self.ring.nvars())
        self._keys = keys[np.array(self.group)].T

    def identity(self, raises: Sequence[int]) -> Identity | None:
        inequality = self.inequality
        ansatzes, tried = inequality.ansatzes(raises, self.spend), []
        for ansatz in ansatzes:
            tried.append(ansatz)
            if ansatz.entries >= _SMALL:
                break
            if identity := self.solve(ansatz):
                return identity
        self.zeros = Landscape(inequality).zeros(self.spend)
        if any(
            zero.is_negative and not zero.vanishing and all(x != 0 for x in zero.point) for zero in self.zeros
        ):
            return None
        # With the zeros known, a program that was tight may now be solved.
        again = [ansatz for ansatz in tried if self.zeros or ansatz.entries >= _SMALL]
        return next(filter(None, map(self.solve, chain(again[-3:], ansatzes))), None)

    def solve(self, ansatz: Ansatz) -> Identity | None:
        """Asks that the average of the identity over the group hold: one equation an orbit of monomials."""
        inequality, program = self.inequality, Program()
        terms = [term for term in ansatz.multiplier if all(zero.allows(*term) for zero in self.zeros)]
        if not terms:
            return None
        self.spend(0.1 + ansatz.entries / 3e4 + len(ansatz.cofactors) / 300)
        grams = [gram for factors, basis in ansatz.squares for gram in self._grams(factors, basis)]
        self.spend(sum(0.04 + len(gram.rows) ** 2 * len(gram.monomials) / 2e4 for gram in grams))
        equations: dict[int, dict[int, fmpq | int]] = defaultdict(dict)

        def add(unknown: int, coefficients: list[fmpq], points: Exponents) -> int:
            for orbit, coefficient in zip(self._orbits(points).tolist(), coefficients, strict=True):
                equations[orbit][unknown] = equations[orbit].get(unknown, 0) + coefficient
            return unknown

        products = {factors: -inequality.target * inequality.product(factors) for factors, _ in terms}
        parts = {
            key: (p.coeffs(), support(p)) for key, p in (*products.items(), *inequality.equations.items())
        }
        weights = [add(program.nonnegative(), parts[f][0], parts[f][1] + m + m) for f, m in terms]
        cofactors = [add(program.free(), parts[i][0], parts[i][1] + m) for i, m in ansatz.cofactors]
        sure = [w for w, term in zip(weights, terms, strict=True) if self._is_positive(*term)]
        program.require(dict.fromkeys(sure or weights, 1), len(sure or weights))
        blocks = [program.matrix(len(gram.rows)) for gram in grams]
        for block, gram in zip(blocks, grams, strict=True):
            for orbit, place, coefficient in self._coefficients(gram):
                equations[orbit][block.start + place] = coefficient
        for form in equations.values():
            program.require(form)
        exact = solve_exactly(program, self.spend)
        if exact is None:
            return None
        multiplier = [
            Summand(exact.values[weight], factors, self.ring.term(exp_vec=base))
            for weight, (factors, base) in zip(weights, terms, strict=True)
            if exact.values[weight]
        ]
        summands = [
            Summand(
                weight * _denominator(inequality.product(gram.factors)),
                gram.factors,
                self._base(gram, vector),
            )
            for block, gram in zip(blocks, grams, strict=True)
            for weight, vector in exact.squares[block]
        ]
        multiples = [self.ring.constant(0)] * len(inequality.zero)
        for unknown, (i, monomial) in zip(cofactors, ansatz.cofactors, strict=True):
            multiples[i] = multiples[i] + self.ring.term(exact.values[unknown], monomial)
        return Identity(self._averaged(multiplier), self._averaged(summands), self._mean_cofactors(multiples))

    def _grams(self, factors: Factors, basis: list[Monomial]) -> Iterator[_Gram]:
        """One sum of squares, split by the symmetries, and cut down by the equations and the zeros."""
        stabiliser = [g for g in self.group if self.inequality.image(factors, g) == factors]
        zeros = [zero for zero in self.zeros if zero.binds(factors)]
        classes = defaultdict(list)
        for monomial, parity in zip(
            basis, self.inequality.grading.parities(np.array(basis)).tolist(), strict=True
        ):
            classes[tuple(parity)].append(monomial)
        seen: set[Monomial] = set()
        for part in classes.values():
            if part[0] not in seen:
                seen |= {moved(monomial, g) for monomial in part for g in stabiliser}
                quotient = self._quotient(part)
                for rows in self._slices(
                    tuple(part), tuple(g for g in stabiliser if moved(part[0], g) in part)
                ):
                    rows = _independent(rows, quotient)
                    self.spend(0.03 + (len(rows) ** 3 / 10000 if zeros else 0))
                    if len(rows := vanishing_at(zeros, part, rows)):
                        yield _Gram(factors, part, rows)

    def _quotient(self, basis: list[Monomial]) -> Floats:
        """The projection that takes the multiples of the equations to 0, in the span of some monomials."""
        place, multiples = {monomial: i for i, monomial in enumerate(basis)}, []
        for h in self.inequality.equations.values():
            shifts, coefficients = support(h), np.array([float(c) for c in h.coeffs()])
            for cofactor in np.array(basis) - shifts[0]:
                places = [place.get(tuple(point), -1) for point in (cofactor + shifts).tolist()]
                if min(places) >= 0 and cofactor.min() >= 0:
                    multiples.append(np.bincount(places, coefficients / abs(coefficients).max(), len(basis)))
        ideal = np.array(multiples).reshape(-1, len(basis))
        return np.asarray(np.eye(len(basis)) - np.linalg.pinv(ideal, 1e-10) @ ideal)

    def _orbits(self, points: Exponents) -> Exponents:
        """A number for each monomial, which only its images share."""
        return np.asarray((points @ self._keys).min(axis=-1))

    def _coefficients(self, gram: _Gram) -> Iterator[tuple[int, int, int]]:
        """What each unknown of a block adds to each orbit, with the product cleared of its denominator."""
        from scipy import sparse

        product = self.inequality.product(gram.factors)
        whole = [int(c) for c in (product * _denominator(product)).coeffs()]
        if sum(map(abs, whole)) * int(abs(gram.rows).sum(axis=1).max()) ** 2 > 2**61:
            raise TooLarge
        is_used = gram.rows.any(axis=0)
        points, rows = np.array(gram.monomials)[is_used], sparse.csr_array(gram.rows[:, is_used])
        pairs = (points[:, None] + points).reshape(len(points) ** 2, 1, -1)
        orbits, places = np.unique(self._orbits(pairs + support(product)), return_inverse=True)
        starts = np.arange(len(pairs) + 1) * len(whole)
        incidence = sparse.csr_array((np.tile(whole, len(pairs)), places.ravel(), starts))
        i, j = triangle(len(gram.rows))
        found = (sparse.kron(rows, rows, format="csr")[i * len(gram.rows) + j] @ incidence).tocoo()
        coefficients = found.data * np.where(i == j, 1, 2)[found.row]
        return zip(orbits[found.col].tolist(), found.row.tolist(), coefficients.tolist(), strict=True)

    def _base(self, gram: _Gram, vector: list[int]) -> fmpq_mpoly:
        coefficients = np.array(vector, dtype=object) @ gram.rows.astype(object)
        return self.ring.from_dict(dict(zip(gram.monomials, coefficients, strict=True)))

    def _is_positive(self, factors: Factors, base: Monomial) -> bool:
        return self.positive.issuperset(
            [*factors, *(self.inequality.signs.get(i) for i, e in enumerate(base) if e)]
        )

    def _averaged(self, summands: list[Summand]) -> list[Summand]:
        merged: dict[tuple[Factors, str], Summand] = {}
        for summand in summands:
            for g in self.group:
                factors, base = self.inequality.image(summand.factors, g), permuted(summand.base, g)
                base = base if base.leading_coefficient() > 0 else -base
                key, weight = (factors, str(base)), summand.weight / len(self.group)
                merged[key] = Summand(weight + (merged[key].weight if key in merged else 0), factors, base)
        return list(merged.values())

    def _mean_cofactors(self, cofactors: list[fmpq_mpoly]) -> list[fmpq_mpoly]:
        zero = self.inequality.zero
        means = [self.ring.constant(0)] * len(zero)
        for g in self.group:
            for h, cofactor in zip(zero, cofactors, strict=True):
                image = permuted(h, g)
                sign = 1 if image in zero else -1
                place = zero.index(sign * image)
                means[place] = means[place] + sign * permuted(cofactor, g) / len(self.group)
        return means


def _independent(rows: Exponents, quotient: Floats) -> Exponents:
    """Some of the rows, whose images are a well-conditioned basis of all the images."""
    from scipy.linalg import qr

    triangular, order = qr((rows @ quotient).T / np.linalg.norm(rows, axis=1), mode="r", pivoting=True)
    return np.asarray(rows[np.sort(order[: np.count_nonzero(abs(triangular.diagonal()) > 1e-8)])])


def _denominator(polynomial: fmpq_mpoly) -> int:
    return lcm(*(int(c.q) for c in polynomial.coeffs()))
