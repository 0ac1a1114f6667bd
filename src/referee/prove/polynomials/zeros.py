"""The points at which an inequality is tight, to hundreds of digits.

Each square in a certificate vanishes there. As its coefficients are rational, it also vanishes at the
conjugates of an algebraic point, and all along a curve if it does at one point in general position. So the
points need not be recognised: integer relations among the values of a basis give all the squares that fit.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import prod
from random import Random
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq
from numpy.typing import NDArray

from referee.prove.polynomials.ansatz import Inequality
from referee.prove.polynomials.invariants import Monomial
from referee.prove.polynomials.newton import Exponents, support
from referee.solvers.lattices import integer_relations
from referee.solvers.semidefinite import Floats

_BITS = 768
_STARTS, _STEPS = 96, 48
_MOST_ORBITS, _MOST_IMAGES = 16, 24
_NEAR = 2e-3
"""A zero of order four is found in floats to about this accuracy."""


@dataclass
class Zero:
    point: list[arb]
    is_negative: bool
    """Whether the target is in fact below 0, as it can be where a denominator is 0."""
    vanishing: frozenset[int]
    """The numbers of the nonnegative polynomials that are 0 here."""
    flat: frozenset[int]
    """Those of them that can grow, alone, while the target stays 0 to first order."""
    values: dict[Monomial, arb] = field(default_factory=dict)

    def binds(self, factors: Collection[int]) -> bool:
        """Whether a square that has these factors beside it must vanish here."""
        vanishing = self.vanishing.intersection(factors)
        return len(vanishing) <= 1 and vanishing <= self.flat

    def allows(self, factors: Collection[int], base: Monomial) -> bool:
        """Whether the multiplier may have this term."""
        is_nonzero = all(x != 0 for x, exponent in zip(self.point, base, strict=True) if exponent)
        return not (self.is_negative and self.vanishing.isdisjoint(factors) and is_nonzero)

    def value(self, monomial: Monomial) -> arb:
        if monomial not in self.values:
            powers = (x**e for x, e in zip(self.point, monomial, strict=True) if e)
            self.values[monomial] = prod(powers, start=arb(1))
        return self.values[monomial]


def vanishing_at(zeros: Sequence[Zero], basis: Sequence[Monomial], rows: Exponents) -> NDArray[Any]:
    """The rational combinations of some polynomials that vanish at the zeros. A row has coefficients."""
    if not zeros or not len(rows):
        return rows
    random = Random(0)
    with ctx.workprec(_BITS):
        # A relation among these mixtures holds at each zero, as the weights are unrelated.
        weights = arb_mat([[_noise(random) + 1] for _ in zeros])
        values = arb_mat(rows.tolist()) * (arb_mat([[z.value(m) for z in zeros] for m in basis]) * weights)
        relations = integer_relations(values.entries(), _BITS - 100)
    return np.array(relations, dtype=np.int64).reshape(-1, len(rows)) @ rows


def _noise(random: Random) -> arb:
    return arb(fmpq(random.getrandbits(_BITS), 2**_BITS))


class Landscape:
    """The target, the equations and the nonnegative polynomials, in this order, for numerical work."""

    def __init__(self, inequality: Inequality) -> None:
        given = (inequality.target, *inequality.equations.values(), *inequality.nonnegative)
        self.polynomials = [p if p else p + 1 for p in given]
        self.equations, self.group = 1 + len(inequality.equations), inequality.group
        self.signed, self.scalings = sorted(inequality.signs), inequality.grading.weights.astype(float)
        self.supports = [support(p) for p in self.polynomials]
        self.exponents = np.vstack(self.supports).astype(float)
        self.starts = np.cumsum([0, *map(len, self.supports)])
        self.coefficients = np.concatenate(
            [[float(c) for c in (p / max(map(abs, p.coeffs()))).coeffs()] for p in self.polynomials]
        )
        self.count = self.exponents.shape[1]

    def zeros(self, spend: Callable[[float], None]) -> list[Zero]:
        """Some of the zeros of the target under the hypotheses, with their images under the group."""
        spend(1 + len(self.exponents) / 100 + len(self.polynomials) ** 2 / 100)
        found: list[Zero] = []
        seen: set[tuple[object, ...]] = set()
        with np.errstate(all="ignore"), ctx.workprec(_BITS):
            for near in self._candidates():
                lower = self._downhill(near)
                # One point of a curve is enough. Curves are told apart by which coordinates agree.
                key = _pattern if lower is not None or self._is_on_curve(near) else _rounded
                if seen.isdisjoint(key(near[list(g)]) for g in self.group) and len(seen) < _MOST_ORBITS:
                    seen.add(key(near))
                    spend(0.3 + len(self.exponents) / 200)
                    if lower is not None:
                        point = self._refined(lower, {}, is_minimum=False)
                    else:
                        point = self._refined(near, {}) or self._refined(near, _fractions(near))
                    found += self._orbit(point) if point else []
        return found

    def _terms(self, points: Floats) -> Floats:
        """The value of each term of each polynomial."""
        sizes = np.exp(np.log(abs(points)).clip(-700) @ self.exponents.T)
        is_odd = ((points < 0) @ self.exponents.T).astype(np.int64) & 1
        return np.asarray(sizes * (1 - 2 * is_odd) * self.coefficients)

    def _sums(self, terms: Floats) -> Floats:
        return np.add.reduceat(terms, self.starts[:-1], axis=-1)

    def _relative(self, points: Floats) -> Floats:
        """The value of each polynomial, over the size of its terms."""
        terms = self._terms(points)
        return self._sums(terms) / (self._sums(abs(terms)) + 1e-150)

    def _gradients(self, terms: Floats) -> Floats:
        """Of each polynomial, by the logarithms of the variables."""
        parts = map(slice, self.starts, self.starts[1:])
        return np.stack([terms[..., part] @ self.exponents[part] for part in parts], axis=-2)

    def _candidates(self) -> Iterator[Floats]:
        """Newton's method from many starts, of which some are symmetric and some are held to the boundary."""
        random = np.random.default_rng(0)
        points = np.exp(random.normal(size=(_STARTS, self.count)) * random.random((_STARTS, 1)) * 1.5)
        signs = random.choice([1, 1, -1], points.shape)
        signs[:, self.signed] = 1
        points *= signs
        points[0] = 1
        for k in range(1, _STARTS, 3):
            points[k] = np.maximum(points[k], points[k, random.choice(np.array(self.group))])
        moves = np.ones(points.shape)
        if self.signed:
            moves[np.arange(2, _STARTS, 4), random.choice(self.signed, _STARTS // 4)] = 0
        points *= moves
        for _ in range(_STEPS):
            points[abs(points) < 1e-30] = 1e-30
            terms = self._terms(points)
            values, rows = self._sums(terms), self._gradients(terms) / points[:, None]
            is_met = (values > 0) & (np.arange(values.shape[1]) >= self.equations)
            values[is_met], rows[is_met] = 0, 0
            # A homogeneous problem would slide to the origin, unless the steps are across its scalings.
            rows = np.concatenate([rows, self.scalings * points[:, None]], axis=1) * moves[:, None]
            values = np.pad(values, ((0, 0), (0, len(self.scalings))))
            lengths = np.linalg.norm(rows, axis=2) + 1e-150
            rows, values = np.nan_to_num(rows / lengths[..., None]), np.nan_to_num(values / lengths)
            gram = rows.mT @ rows + 1e-12 * np.eye(self.count)
            steps = np.linalg.solve(gram, rows.mT @ values[..., None])[..., 0]
            reach = 0.5 * np.linalg.norm(points, axis=1) / (np.linalg.norm(steps, axis=1) + 1e-150)
            points = np.nan_to_num(points - steps * reach.clip(max=1)[:, None]).clip(-1e4, 1e4)
        points = np.array([self._normalised(point) for point in points])
        points[abs(points) < _NEAR] = 0
        errors = self._relative(points)
        errors[:, self.equations :] = errors[:, self.equations :].clip(max=0)
        worst = abs(errors).max(axis=1)
        return (
            points[k] for k in worst.argsort(kind="stable") if worst[k] < 1e-5 and abs(points[k]).max() < 1e3
        )

    def _normalised(self, point: Floats) -> Floats:
        """Scaled as the problem allows, so that the first of its large coordinates are 1 or -1."""
        weights, chosen = self.scalings.copy(), []
        for _ in weights:
            sizes = abs(point) * (abs(weights).max(axis=0) > 1e-9)
            if not sizes.max() > _NEAR:
                break
            chosen.append(int(np.argmax(sizes > sizes.max() / 10)))
            column = weights[:, chosen[-1]]
            weights = weights - np.outer(column, column @ weights) / (column @ column)
        if not chosen:
            return point
        logarithms = np.linalg.lstsq(self.scalings.T[chosen], np.log(abs(point[chosen])))[0]
        return np.asarray(point * np.exp(-logarithms @ self.scalings))

    def _lagrange(self, point: Floats) -> tuple[Floats, NDArray[np.intp], Floats, Floats]:
        """The conditions for a minimum of 0, in the logarithms and the multipliers of the active constraints.

        It gives their Jacobian, the target and those constraints, and a size and a multiplier for each.
        """
        terms = self._terms(point)
        sizes = self._sums(abs(terms))
        is_active = (abs(self._relative(point)) < _NEAR / 10) | (np.arange(len(sizes)) < self.equations)
        active = np.flatnonzero(is_active & ((sizes > 1e-150) | (np.arange(len(sizes)) == 0)))
        sizes = np.where(sizes > 1e-150, sizes, 1)
        gradients = self._gradients(terms)[active] / sizes[active, None]
        multipliers = np.zeros(len(sizes))
        multipliers[active] = [1, *np.linalg.lstsq(gradients[1:].T, -gradients[0], rcond=1e-5)[0]]
        terms = terms * np.repeat(multipliers / sizes, np.diff(self.starts))
        hessian = self.exponents.T @ (terms[:, None] * self.exponents)
        jacobian = np.block(
            [[hessian, gradients[1:].T], [gradients, np.zeros((len(active), len(active) - 1))]]
        )
        return jacobian, active, sizes[active], multipliers[active]

    def _downhill(self, point: Floats) -> Floats | None:
        """A point nearby at which the target is negative, if this zero is no minimum."""
        jacobian, _, _, multipliers = self._lagrange(point)
        slope = multipliers @ jacobian[self.count :, : self.count]
        steepness = np.linalg.norm(slope)
        return point * np.exp(-_NEAR * slope / steepness) if steepness > 0.03 else None

    def _is_on_curve(self, point: Floats) -> bool:
        if _fractions(point).keys() >= set(np.flatnonzero(point)):
            return False
        jacobian, moving = self._lagrange(point)[0], np.flatnonzero(point)
        rank, of_multipliers = (
            np.linalg.matrix_rank(part, 1e-5) for part in (jacobian, jacobian[:, self.count :])
        )
        return bool(len(moving) - (rank - of_multipliers) > np.linalg.matrix_rank(self.scalings[:, moving]))

    def _refined(self, near: Floats, fixed: dict[int, fmpq], is_minimum: bool = True) -> list[arb] | None:
        """By Newton's method, with the residuals in high precision. It fails at a degenerate zero."""
        random = Random(0)
        point = [
            arb(fixed[i]) if i in fixed else x * (1 + _noise(random) / 2**40) for i, x in enumerate(near)
        ]
        jacobian, active, sizes, start = self._lagrange(np.array([float(x) for x in point]))
        # For each polynomial, a matrix takes the values of its monomials to its gradient and its value.
        forms = []
        for k, size in zip(active, sizes, strict=True):
            coefficients = self.polynomials[k].coeffs()
            unit = arb(max(map(abs, coefficients))) * size
            table = np.column_stack([self.supports[k], np.ones(len(coefficients), dtype=int)]).astype(object)
            forms.append(arb_mat((table.T * np.array(coefficients)).tolist()) / unit)
        multipliers, error = [arb(m) for m in start], np.inf
        is_free = np.array([x != 0 and i not in fixed for i, x in enumerate(near)])
        rows, columns = (np.append(is_free, [True] * (len(active) - k)).astype(bool) for k in (0, 1))
        if not is_minimum:
            rows[: self.count + 1] = columns[self.count :] = False
        degrees = self.exponents.max(axis=0).astype(int).tolist()
        for step in range(_STEPS):
            powers = [np.array([x**e for e in range(top + 1)]) for x, top in zip(point, degrees, strict=True)]
            tables = []
            for k, form in zip(active, forms, strict=True):
                values = np.prod([powers[i][column] for i, column in enumerate(self.supports[k].T)], axis=0)
                tables.append((form * arb_mat(len(values), 1, list(values))).entries())
            balance = (np.array(multipliers) @ np.array(tables))[:-1]
            residual = np.array([float(x) for x in (*balance, *(table[-1] for table in tables))])[rows]
            last, error = error, abs(residual).max(initial=0)
            if error < 2.0 ** (30 - _BITS):
                return point
            if not error < (last / 100 if step > 3 else 1) or not columns.any():
                return None
            if step < 6:
                jacobian, again, *_ = self._lagrange(np.array([float(x) for x in point]))
                if not np.array_equal(again, active) or not np.isfinite(jacobian).all():
                    return None
                inverse = np.linalg.pinv(jacobian[np.ix_(rows, columns)], 1e-9)
            change = np.zeros(len(columns))
            change[columns] = inverse @ residual
            point = [(x - x * d).mid() for x, d in zip(point, change.tolist(), strict=False)]
            multipliers[1:] = [
                m - d for m, d in zip(multipliers[1:], change[self.count :].tolist(), strict=True)
            ]
        return None

    def _orbit(self, point: list[arb]) -> Iterator[Zero]:
        near = np.array([float(x) for x in point])
        point = [x if abs(x) > 1e-100 else arb(0) for x in point]
        for g in list({tuple(near[list(g)].round(6)): g for g in self.group}.values())[:_MOST_IMAGES]:
            relative = self._relative(near[list(g)])
            if relative[0] < 1e-12 and (relative[self.equations :] > -1e-12).all():
                vanishing = np.flatnonzero(relative[self.equations :] < 1e-12).tolist()
                flat = self._flat(near[list(g)], vanishing)
                yield Zero([point[i] for i in g], relative[0] < -1e-9, frozenset(vanishing), flat)

    def _flat(self, point: Floats, vanishing: list[int]) -> frozenset[int]:
        """Those whose gradient is independent of the gradients of all else that is 0."""
        point = np.where(abs(point) < 1e-40, 1e-40, point)
        terms = self._terms(point)
        sizes = (self._gradients(abs(terms)) / abs(point)).max(axis=1, keepdims=True).clip(1e-20)
        rows = (self._gradients(terms) / point / sizes)[
            [*range(self.equations), *(self.equations + i for i in vanishing)]
        ]
        rank = np.linalg.matrix_rank(rows, 1e-11)
        ranks = (
            np.linalg.matrix_rank(np.delete(rows, k, 0), 1e-11) for k in range(self.equations, len(rows))
        )
        return frozenset(i for i, without in zip(vanishing, ranks, strict=True) if without < rank)


def _fractions(point: Floats) -> dict[int, fmpq]:
    """The coordinates that are near a simple fraction."""
    guesses = {i: Fraction(x).limit_denominator(12) for i, x in enumerate(point.tolist())}
    return {
        i: fmpq(guess.numerator, guess.denominator)
        for i, guess in guesses.items()
        if abs(guess - point[i]) < 2 * _NEAR / guess.denominator**2
    }


def _rounded(point: Floats) -> tuple[object, ...]:
    return tuple(point.round(2))


def _pattern(point: Floats) -> tuple[object, ...]:
    values = np.append(point, 0)
    return ("curve", *(abs(values[:, None] - values) < 1e-4).argmax(axis=0), *np.sign(point))
