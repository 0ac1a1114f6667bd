"""Small integer vectors that span a subspace, which may be known only in floats."""

from collections.abc import Sequence

import numpy as np
from flint import arb, fmpz_mat

from referee.solvers.semidefinite import Floats

_LARGEST_RELATION = 2**20


def orthogonal_complement(vectors: Sequence[Sequence[int]], size: int) -> list[list[int]]:
    """A basis of short integer vectors that are orthogonal to the given ones."""
    if not vectors:
        return [[int(i == j) for j in range(size)] for i in range(size)]
    heavy = 2**20 * max(abs(entry) for vector in vectors for entry in vector) + 1
    given = fmpz_mat([list(vector) for vector in vectors])
    nullity = size - given.rank()
    while True:
        rows = [[int(i == j) for j in range(size)] + [heavy * v[i] for v in vectors] for i in range(size)]
        reduced = fmpz_mat(rows).lll().tolist()
        basis = [[int(entry) for entry in row[:size]] for row in reduced if not any(row[size:])]
        if len(basis) == nullity:
            return basis
        heavy *= heavy + 1


def integer_relations(values: Sequence[arb], bits: int) -> list[list[int]]:
    """A basis of the short integer vectors that are orthogonal to numbers known to so many binary places."""
    whole = fmpz_mat([[(value * 2**bits).mid().floor().unique_fmpz()] for value in values])
    size, relations = len(values), []
    basis = fmpz_mat(orthogonal_complement([], size))
    # The digits are fed in gradually, which is faster, until what is no relation has grown long.
    for used in range(64, bits, 64):
        residuals = (basis * whole).entries()
        rows = [[*row, r >> (bits - used)] for row, r in zip(basis.tolist(), residuals, strict=True)]
        basis = fmpz_mat([row[:-1] for row in fmpz_mat(rows).lll().tolist()])
        short = [
            ([int(entry) for entry in row], abs(residual))
            for row, residual in zip(basis.tolist(), (basis * whole).entries(), strict=True)
            if max(map(abs, row)) < _LARGEST_RELATION
        ]
        relations = [row for row, residual in short if residual < size * _LARGEST_RELATION]
        if len(relations) == len(short):
            break
    return relations


def rational_rows(vectors: Floats, is_precise: bool) -> list[list[int]]:
    """Those rows of the echelon form of some independent vectors that look rational, as integers."""
    from scipy.linalg import qr

    pivots = qr(vectors, mode="r", pivoting=True)[1][: len(vectors)]
    largest, most_doubt = (200_000, 0.005) if is_precise else (2000, 0.1)
    found = []
    for row in np.linalg.solve(vectors[:, pivots], vectors):
        denominators, doubts = np.arange(1, 13), np.zeros(12)
        if abs(12 * row - (12 * row).round()).max() > 1e-10:
            denominators, doubts = np.arange(1, largest), np.zeros(largest - 1)
        for entry in row[abs(row - row.round()) > 1e-13]:
            # By chance alone, some denominator q comes within about 1/q of an integer.
            errors = abs(denominators * entry - (denominators * entry).round())
            doubts = np.maximum(doubts, denominators * (errors + 1e-12))
            denominators, doubts = denominators[doubts < most_doubt], doubts[doubts < most_doubt]
        if len(doubts):
            found.append([round(entry) for entry in row * denominators[doubts.argmin()]])
    return found
