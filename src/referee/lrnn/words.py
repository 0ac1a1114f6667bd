"""The first paper's words in the claim language."""

import numpy as np

from referee.arithmetic import Array, Floats
from referee.lrnn.delay_matrix import dense_delay
from referee.vocabulary import CORE, Vocabulary

WORDS = Vocabulary(CORE)


def _dense_delay(weights: Array, lags: Array) -> Array:
    m, n = weights.shape[-1], Floats().integer(lags)
    Floats().shape(np.float64(n * m), np.float64((n + 1) * m))  # Refuses a size beyond the limit.
    return dense_delay(weights, n)


WORDS.define(
    "delay(W: square, n: size)",
    "kron(matrix(1 if j == i else 0, (i, 1, n), (j, 1, n + 1)), eye(rows(W)))"
    " + kron(matrix(1 if j == i + 1 else 0, (i, 1, n), (j, 1, n + 1)), W)",
    "n block rows, with I on the diagonal and W above it.",
    floats=_dense_delay,
)
WORDS.define(
    "gendet(M: matrix)",
    "prod(sigma(M, j), (j, 1, rows(singular_values(M))))",
    "The product of the singular values.",
    numpy="np.prod(np.linalg.svdvals({}))",
)
WORDS.define(
    "tridiag(a: scalar, b: scalar, c: scalar, n: size)",
    "matrix(a if i == j else b if j == i + 1 else c if i == j + 1 else 0, (i, 1, n), (j, 1, n))",
    "The n x n Toeplitz matrix with a on the diagonal, b above it and c below it.",
)
WORDS.define(
    "block_tridiag(A: square, B: square, C: square, n: size)",
    "kron(eye(n), A) + kron(tridiag(0, 1, 0, n), B) + kron(tridiag(0, 0, 1, n), C)",
    "n block rows, with A on the diagonal, B above it and C below it.",
)
WORDS.define(
    "shuffle(n: size, m: size)",
    "matrix(1 if j == m*mod(i - 1, n) + floor((i - 1)/n) + 1 else 0, (i, 1, n*m), (j, 1, n*m))",
    "The permutation that regroups n blocks of size m as m blocks of size n.",
)
