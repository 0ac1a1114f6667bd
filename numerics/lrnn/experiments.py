"""The random experiments behind the first paper's Figures 6 to 8, at its sizes."""

from functools import cache

import numpy as np

from referee.lrnn import DelayMatrix, dense_delay

SIZES, NORMS, SWEEP_LAGS = np.arange(1, 36), np.linspace(0, 1, 35), (2, 4, 8, 16)
FEW, SMALL_NORMS, DRAWS = (1, 2, 4, 8), np.linspace(0, 0.5, 100), 100
SPECTRUM_SIZE = 32


def gaussian(rng, m, norms):
    """For each norm, a matrix of standard normal entries that is scaled to have it."""
    W = rng.standard_normal((*np.shape(norms), m, m))
    return W * (norms / np.linalg.norm(W, 2, axis=(-2, -1)))[..., None, None]


@cache
def sweep(seed):
    """By n: ln cond and ln S, with a row for each size, a column for each norm, and one draw in each cell."""
    rng, grids = np.random.default_rng([seed, 6]), {}
    for n in SWEEP_LAGS:
        matrices = ((DelayMatrix(W, n) for W in gaussian(rng, m, NORMS)) for m in SIZES)
        cells = np.array([[(np.log(M.cond()), M.log_gendet()) for M in row] for row in matrices])
        grids[n] = {"cond": cells[..., 0], "volume": cells[..., 1]}
    return grids


@cache
def replicates(seed):
    """By m and n: cond, with a row for each draw and a column for each norm."""
    rng = np.random.default_rng([seed, 8])

    def one_row(m, n):
        # At these norms cond is at most 3, so the Gram matrix loses nothing.
        M = dense_delay(gaussian(rng, m, SMALL_NORMS), n)
        squares = np.linalg.eigvalsh(M @ M.mT)
        return np.sqrt(squares[:, -1] / squares[:, 0])

    return {(m, n): np.array([one_row(m, n) for _ in range(DRAWS)]) for m in FEW for n in FEW}


def spectra(seed, n):
    """By class of weights: the singular values, smallest first."""
    rng, m = np.random.default_rng([seed, 9]), SPECTRUM_SIZE
    weights = {
        "zero": np.zeros((m, m)),
        "random, norm 1/2": gaussian(rng, m, 0.5),
        "random, norm 1": gaussian(rng, m, 1.0),
        "unitary": np.linalg.qr(gaussian(rng, m, 1.0)).Q,
        "identity": np.eye(m),
    }
    return {name: DelayMatrix(W, n).singular_values()[::-1] for name, W in weights.items()}
