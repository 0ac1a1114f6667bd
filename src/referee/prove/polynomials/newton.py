"""Which monomials a sum of squares needs: those in the Newton polytope that have the problem's symmetries.

If scaling the variables, or changing some of their signs, keeps the target and each hypothesis up to a
factor, then it does the same to some certificate. That is homogeneity and sign symmetry.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
from flint import fmpq_mpoly, fmpz_mat
from numpy.typing import NDArray

from referee.prove.polynomials.invariants import Permutation, monomials, restricted

Exponents = NDArray[np.int64]
"""A monomial in each row."""

_MOST_MONOMIALS = 100_000


class TooLarge(Exception):
    pass


def support(polynomial: fmpq_mpoly) -> Exponents:
    return np.array(monomials(polynomial), dtype=np.int64)


class Grading:
    """The degrees and the parities in which all the given polynomials are homogeneous."""

    def __init__(self, polynomials: Sequence[fmpq_mpoly]) -> None:
        differences = np.vstack([points - points[0] for points in map(support, polynomials)])
        identity = np.eye(differences.shape[1], dtype=np.int64)
        self.weights = restricted(identity, differences.T @ differences)
        lattice = fmpz_mat(np.vstack([np.unique(differences % 2, axis=0), 2 * identity]).tolist()).hnf()
        self._lattice = np.array(lattice.tolist()[: len(identity)], dtype=np.int64)

    def degrees(self, points: Exponents) -> Exponents:
        return points @ self.weights.T

    def parities(self, points: Exponents) -> Exponents:
        """Two monomials have the same row here if each symmetry of signs treats them alike."""
        for i, row in enumerate(self._lattice):
            points = points - np.outer(points[:, i] // row[i], row)
        return points


def up_to_degree(degree: int, highest: Sequence[int]) -> Exponents:
    """The monomials of at most this degree, with each exponent at most its `highest`."""
    points = np.zeros((1, 0), dtype=np.int64)
    for top in highest:
        room = degree - points.sum(axis=1)
        parts = [np.insert(points[room >= k], points.shape[1], k, axis=1) for k in range(top + 1)]
        points = np.vstack(parts)
        if len(points) > _MOST_MONOMIALS:
            raise TooLarge
    return points


class Polytope:
    """The convex hull of a sum of sets of points, or a little more, as only some directions are bounded."""

    def __init__(self, summands: Sequence[Exponents], group: Sequence[Permutation]) -> None:
        self.directions = _directions(tuple(group))
        self.bounds = sum((points @ self.directions).max(axis=0) for points in summands)

    def holds(self, points: Exponents, shifts: Exponents) -> NDArray[np.bool_]:
        """Whether each point is inside after each of the shifts."""
        room = self.bounds - (shifts @ self.directions).max(axis=0)
        inside = np.ones(len(points), dtype=bool)
        for start in range(0, len(room), 64):
            some = slice(start, start + 64)
            inside[inside] = (points[inside] @ self.directions[:, some] <= room[some]).all(axis=1)
        return inside


@cache
def _directions(group: tuple[Permutation, ...]) -> NDArray[np.float64]:
    """Short whole vectors, as columns. The group permutes them."""
    count = len(group[0])
    random, wanted = np.random.default_rng(0), 300 // len(group) + 10
    drawn = [random.integers(-reach, reach + 1, (wanted, count)) for reach in (1, 1, 2, 4)]
    plain = np.vstack([np.ones((1, count)), np.eye(count)])
    vectors = np.vstack([plain, -plain, *drawn])
    vectors = np.unique(np.vstack([vectors[:, g] for g in group]), axis=0)
    return np.asarray(vectors[np.argsort(abs(vectors).sum(axis=1), kind="stable")].T)
