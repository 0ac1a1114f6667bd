"""Which monomials a sum of squares needs: those in the Newton polytope that have the problem's symmetries.

If scaling the variables, or changing some of their signs, keeps the target and each hypothesis up to a
factor, then it does the same to some certificate. That is homogeneity and sign symmetry.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import log2
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mpoly, fmpz_mat
from numpy.typing import NDArray

from referee.prove.polynomials.invariants import Permutation, monomials, restricted
from referee.solvers.semidefinite import Floats

Exponents = NDArray[np.int64]
"""A monomial in each row."""

_MOST_MONOMIALS = 100_000


class TooLarge(Exception):
    """A program, or the next step towards it, would cost more than may be spent."""


def support(polynomial: fmpq_mpoly) -> Exponents:
    return np.array(monomials(polynomial), dtype=np.int64)


def balancing_units(polynomials: Sequence[fmpq_mpoly]) -> list[fmpq]:
    """For each variable a unit, in which the coefficients of each polynomial are of about one size."""
    tables = [
        np.column_stack([support(p), [log2(abs(int(c.p))) - log2(int(c.q)) for c in p.coeffs()]])
        for p in polynomials
    ]
    table = np.vstack([(table - table.mean(axis=0)) / len(table) ** 0.5 for table in tables])
    logarithms = np.linalg.lstsq(table[:, :-1], -table[:, -1], rcond=1e-9)[0].round(6)
    # A unit near 1 would only spoil the numbers of the certificate.
    return [fmpq(2) ** (round(x) if abs(logarithms).max() > 2.5 else 0) for x in logarithms.tolist()]


class Grading:
    """The degrees and the parities in which all the given polynomials are homogeneous."""

    def __init__(self, polynomials: Sequence[fmpq_mpoly]) -> None:
        differences = np.vstack([points - points[0] for points in map(support, polynomials)])
        identity = np.eye(differences.shape[1], dtype=np.int64)
        self.weights = restricted(identity, differences.T @ differences)
        lattice = fmpz_mat(np.vstack([np.unique(differences % 2, axis=0), 2 * identity]).tolist()).hnf()
        self._lattice = np.array(lattice.tolist()[: len(identity)], dtype=np.int64)

    def grades(self, points: Exponents) -> Exponents:
        """The degrees and then the parities of each monomial."""
        return np.hstack([points @ self.weights.T, self.parities(points)])

    def parities(self, points: Exponents) -> Exponents:
        """Two monomials have the same row here if each symmetry of signs treats them alike."""
        for i, row in enumerate(self._lattice):
            points = points - np.outer(points[:, i] // row[i], row)
        return points


def up_to_degree(degree: float, weights: Floats, highest: Floats | float = np.inf) -> Exponents:
    """The monomials of at most this weighted degree, with each exponent at most its `highest`."""
    points, room = np.zeros((1, 0), dtype=np.int64), np.array([degree + 1e-9])
    for weight, top in np.broadcast(weights, highest):
        counts = (np.minimum(room / weight, top + 1e-9) + 1).astype(int)
        if counts.sum() > _MOST_MONOMIALS:
            raise TooLarge
        exponents = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        points = np.column_stack([np.repeat(points, counts, axis=0), exponents])
        room = np.repeat(room, counts) - weight * exponents
    return points


class Polytope:
    """The convex hull of a sum of sets of points, or a little more, as only some directions are bounded."""

    def __init__(self, summands: Sequence[NDArray[Any]], directions: Floats, with_divisors: bool) -> None:
        self.directions = directions
        upwards = directions.clip(0) if with_divisors else directions
        self.bounds = np.sum([(points @ upwards).max(axis=0) for points in summands], axis=0) + 1e-9

    def holds(self, points: Exponents, shifts: Exponents) -> NDArray[np.bool_]:
        """Whether each point is inside after each of the shifts."""
        room = self.bounds - (shifts @ self.directions).max(axis=0)
        inside = np.ones(len(points), dtype=bool)
        for start in range(0, len(room), 64):
            some = slice(start, start + 64)
            inside[inside] = (points[inside] @ self.directions[:, some] <= room[some]).all(axis=1)
        return inside


@cache
def directions(group: tuple[Permutation, ...]) -> Floats:
    """Short whole vectors, as columns. The group permutes them."""
    count = len(group[0])
    random, wanted = np.random.default_rng(0), 300 // len(group) + 10
    drawn = [random.integers(-reach, reach + 1, (wanted, count)) for reach in (1, 1, 2, 4)]
    plain = np.vstack([np.ones((1, count)), np.eye(count)])
    vectors = np.vstack([plain, -plain, *drawn])
    vectors = np.unique(np.vstack([vectors[:, g] for g in group]), axis=0)
    return np.asarray(vectors[np.argsort(abs(vectors).sum(axis=1), kind="stable")].T)
