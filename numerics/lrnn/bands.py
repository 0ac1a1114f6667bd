"""Banded matrices in mpmath, built entry by entry from their definitions.

A row is a dict from column to entry, so hundreds of rows are cheap. Nothing here knows a closed form.
"""

import numpy as np
from mpmath import mp


def toeplitz(a, b, c, n):
    return [{j: x for j, x in ((i - 1, c), (i, a), (i + 1, b)) if 0 <= j < n} for i in range(n)]


def delay(W, n):
    m = W.rows
    return [
        {k * m + i: mp.one} | {(k + 1) * m + j: W[i, j] for j in range(m)} for k in range(n) for i in range(m)
    ]


def gram(rows):
    """The matrix times its adjoint."""
    columns = {}
    for i, row in enumerate(rows):
        for j, entry in row.items():
            columns.setdefault(j, []).append((i, entry))
    product = [{} for _ in rows]
    for column in columns.values():
        for i, left in column:
            for k, right in column:
                product[i][k] = product[i].get(k, 0) + left * right.conjugate()
    return product


def determinant(rows, shift=0):
    """Of the matrix less `shift` times the identity, by elimination with row exchanges."""
    reach = max(i - min(row) for i, row in enumerate(rows))
    rows = [row | {i: row[i] - shift} for i, row in enumerate(rows)]
    product = mp.one
    for k in range(len(rows)):
        near = range(k, min(k + reach + 1, len(rows)))
        best = max(near, key=lambda i: mp.mag(rows[i].get(k, 0)))
        rows[k], rows[best] = rows[best], rows[k]
        if not (pivot := rows[k].pop(k, 0)):
            return mp.zero
        product *= pivot if best == k else -pivot
        for row in (rows[i] for i in near[1:] if k in rows[i]):
            factor = row.pop(k) / pivot
            for j, entry in rows[k].items():
                row[j] = row.get(j, 0) - factor * entry
    return product


def eigenvalues(rows, places):
    """The simple eigenvalues at these places, counted from 1 by falling real part.

    LAPACK locates each, and the secant method on the determinant adds the digits.
    """
    dense = np.zeros((len(rows), len(rows)), dtype=complex)
    for i, row in enumerate(rows):
        dense[i, list(row)] = list(row.values())
    solver = (
        np.linalg.eigvalsh if np.allclose(dense, dense.conj().T, rtol=1e-15, atol=0) else np.linalg.eigvals
    )
    guesses = np.sort(solver(dense))[::-1]
    return [_polished(rows, mp.convert(guesses[place - 1])) for place in places]


def _polished(rows, x):
    previous = x + 1e-14
    before = determinant(rows, previous)
    # The error after a step is about the product of the last two steps.
    while (value := determinant(rows, x)) != before:
        step, last = value * (x - previous) / (value - before), abs(x - previous)
        previous, before, x = x, value, x - step
        if abs(step) * last < mp.eps:
            break
    return x
