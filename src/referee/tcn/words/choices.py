"""Names for objects that exist but are not unique, so that an axiom can speak of them.

Each stands for one fixed choice. No ball could be shown to hold that choice, so only floats evaluate them.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from referee.arithmetic import Array, Floats, NoValue, Value
from referee.tcn import tensors
from referee.tcn.words import measures, networks
from referee.tcn.words.measures import checked_head, of_real_filter
from referee.vocabulary import Vocabulary, facts

WORDS = Vocabulary(measures.WORDS)


def _one_by_one(choose: Callable[..., Array]) -> Callable[..., Array]:
    """The meaning in floats of a function of one matrix and some sizes."""

    def of_batch(matrices: Array, *values: Value) -> Array:
        sizes = [*map(Floats().integer, values)]
        if min(sizes) < 1:
            raise NoValue("a size must be at least 1")
        # LAPACK refuses what is not finite.
        is_finite = np.isfinite(tensors.energy(matrices))[..., None, None]
        each = np.vectorize(lambda matrix: choose(matrix, *sizes), signature="(a,b)->(c,d)")
        return np.where(is_finite, each(np.where(is_finite, matrices, 0.0)), np.nan)

    return of_batch


def _leading_vectors(matrix: Array, count: int) -> Array:
    return tensors.head(tensors.left_vectors(matrix), networks.checked_length(1, count, 1))


def _hosvd_factor(rho: Array, j: int, l: int, K: int, k: int) -> Array:
    if j > len(rho) or k > K:
        raise NoValue("there is no such input or mode")
    taps = checked_head(Floats(), rho, l, K)[j - 1]
    bases = [np.linalg.svd(tensors.mode(taps, l, mode + 1))[0] for mode in range(K)]
    places = np.argsort(-abs(taps @ reduce(np.kron, bases[::-1])), kind="stable")
    return bases[k - 1][:, places // l ** (k - 1) % l]


def _nearest_network(rho: Array, l: int, M: int, K: int) -> Array:
    networks.checked_length(len(rho) * M, l, K)
    rho = checked_head(Floats(), rho, l, K)
    layers = min(
        tensors.candidates(rho, l, M, K), key=lambda each: tensors.energy(rho - tensors.filter_of(each))
    )
    weights = np.zeros((len(rho) + (K - 1) * M, M * l))
    for layer, first in zip(layers, [0, *range(len(rho), len(weights), M)], strict=True):
        weights[first : first + len(layer), : layer[0].size] = layer.reshape(len(layer), -1)
    return weights


WORDS.function(
    "leading_singular_vectors(A: matrix, r: size)",
    "As columns, r leading left singular vectors of a real matrix; 0 past the last. It is never certified.",
    result=of_real_filter(lambda A, r: facts.matrix(A.rows, r, real=True)),
    requires="r >= 1",
    floats=_one_by_one(_leading_vectors),
)
WORDS.function(
    "hosvd_factor(rho: matrix, j: size, l: size, K: size, k: size)",
    "Column m is the singular vector of mode k that belongs to the m-th largest entry of the HOSVD core of"
    " input j. It is never certified.",
    result=of_real_filter(lambda rho, j, l, K, k: facts.matrix(l, networks.size("l^K", l=l, K=K), real=True)),
    requires="1 <= j <= rows(rho) and l >= 2 and 1 <= k <= K",
    floats=_one_by_one(_hosvd_factor),
)
WORDS.function(
    "nearest_network(rho: matrix, l: size, M: size, K: size)",
    "The weights of a network that attains `head_error`. It is never certified, and floats give the best"
    " that they find.",
    result=of_real_filter(lambda rho, l, M, K: networks.weights_type(rho.rows, M, l, K)),
    requires="l >= 2 and M >= 1 and K >= 1",
    floats=_one_by_one(_nearest_network),
)
