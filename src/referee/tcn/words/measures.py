"""HOSVD tails, the best error of a network, and the complexity measures that are built on them."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce

import numpy as np
from mpmath import mp

from referee.arithmetic import Array, Floats, NoValue, OutOfReach, Rigorous, System, Value
from referee.arithmetic.float_matrices import singular_values
from referee.language import ClaimError, Expr, Type
from referee.language.terms import NONNEGATIVE, ONE
from referee.tcn import enclosures, tensors
from referee.tcn.words import networks
from referee.vocabulary import Vocabulary, facts

WORDS = Vocabulary(networks.WORDS)


def of_real_filter(result: Callable[..., Type]) -> Callable[..., Type]:
    def checked(rho: Expr, *others: Expr) -> Type:
        if not rho.known("real"):
            raise ClaimError("a filter must be real", "Declare it as `rho in filter(d, n)`.")
        return result(rho, *others)

    return checked


def checked_head(system: System, rho: Array, l: int, K: int) -> Array:
    if l < 2 or K < 1:
        raise NoValue("a network needs at least 2 taps and 1 layer")
    return tensors.head(rho, networks.checked_length(rho.shape[-2], l, K), system.number(0))


def _channels(system: System, M: Value) -> int:
    if (count := system.integer(M)) < 0:
        raise NoValue("the number of channels is negative")
    return count


def _mpmath_vectors(matrix: Array) -> Array:
    vectors = np.empty((*matrix.shape[:-1], min(matrix.shape[-2:])), dtype=object)
    for place in np.ndindex(matrix.shape[:-2]):
        ascending = mp.eigsy(mp.matrix((matrix[place] @ matrix[place].T).tolist()))[1]
        vectors[place] = np.array(ascending.tolist())[:, ::-1][:, : vectors.shape[-1]]
    return vectors


def _estimate(system: System, rho: Array, errors: Callable[[Array, tensors.Basis], Array]) -> Array:
    """Squared errors along a last axis, in floats or mpmath, with what is only rounding set to 0."""
    energy = np.asarray(tensors.energy(rho))[..., None]
    if not system.batched:
        found = errors(rho, _mpmath_vectors)
        return np.where(found > energy * mp.eps * 10**6, found, mp.zero)
    # LAPACK refuses a whole batch for one NaN.
    found = errors(np.where(np.isfinite(energy)[..., None], rho, 0.0), tensors.left_vectors)
    return np.where(found > energy * tensors.NOISE, found, 0 * energy)


def _worth_computing(system: System, rho: Array, l: int, K: int) -> tuple[Array, int]:
    """The head and its layers. Floats, which only propose, stop one layer past the filter's support."""
    padded = checked_head(system, rho, l, K)
    K = min(K, tensors.layers_for(rho.shape[-1], l) + 1) if system.batched else K
    return padded[..., : l**K], K


def _has_tie(core: Array, l: int, K: int) -> Array:
    """Whether some mode repeats a singular value that is not 0."""
    squares = np.stack([tensors.mode(core * core, l, k).sum(axis=-1) for k in range(1, K + 1)], axis=-2)
    later = squares[..., 1:]
    tied = (later > squares[..., :-1] * (1 - 1e-9)) & (later > squares[..., :1] * tensors.NOISE)
    return np.asarray(tied.any(axis=(-2, -1)))


def _hosvd_tails(system: System, rho: Array, taps: Value, layers: Value) -> Array:
    l, depth = system.integer(taps), system.integer(layers)
    rho, K = _worth_computing(system, rho, l, depth)
    if isinstance(system, Rigorous):
        return enclosures.hosvd_tails(rho, l, K)[:, None]

    unsure = np.zeros(rho.shape[:-2], dtype=bool)

    def errors(rho: Array, basis: tensors.Basis) -> Array:
        core = tensors.hosvd(rho, l, K, basis)[0]
        if system.batched and K > 1:
            unsure[...] = _has_tie(core, l, K).any(axis=-1)
        return tensors.head(tensors.tails(np.sort(core * core)[..., ::-1]).sum(axis=-2), l**depth)

    tails = _estimate(system, rho, errors)
    # What floats proposed from one choice of HOSVD, the ball over all choices could seldom confirm.
    tails[unsure, 1:] = np.nan
    return tails[..., None]


def _head_error(system: System, rho: Array, taps: Value, channels: Value, layers: Value) -> Value:
    l, M = system.integer(taps), _channels(system, channels)
    rho, K = _worth_computing(system, rho, l, system.integer(layers))
    if isinstance(system, Rigorous):
        return enclosures.head_error(rho, l, M, K)
    if M == 0:
        return tensors.energy(rho)

    def errors(rho: Array, basis: tensors.Basis) -> Array:
        filters = map(tensors.filter_of, tensors.candidates(rho, l, M, K, basis))
        return reduce(np.minimum, (np.asarray(tensors.energy(rho - near))[..., None] for near in filters))

    return _estimate(system, rho, errors)[..., 0][()]


def _head_errors(rho: Array, taps: Array, channels: Array, layers: Array) -> Array:
    """In a batch, each point may have its own M and K. It is NaN where they are out of reach."""
    system, batch = Floats(), np.broadcast_shapes(rho.shape[:-2], channels.shape, layers.shape)
    l, errors = system.integer(taps), np.full(batch, np.nan)
    rho = np.broadcast_to(rho, batch + rho.shape[-2:])
    for K in np.unique(layers[(layers >= 1) & (layers < networks.MAX_TAPS.bit_length())]):
        # No unfolding has more rows and columns than this, so more channels would only repeat the work.
        useful = np.minimum(channels, np.ceil(np.sqrt(rho.shape[-2] * float(l) ** K)))
        for M in np.unique(useful[useful >= 0]):
            if (chosen := np.broadcast_to((layers == K) & (useful == M), batch)).any():
                with suppress(OutOfReach):
                    errors[chosen] = _head_error(system, rho[chosen], taps, M, K)
    return errors


def _cut_tail(system: System, rho: Array, taps: Value, channels: Value, layers: Value, at: Value) -> Value:
    l, M, K, k = system.integer(taps), _channels(system, channels), system.integer(layers), system.integer(at)
    if not 0 <= k <= K:
        raise NoValue("there is no such cut")
    rho = checked_head(system, rho, l, K)
    if isinstance(system, Rigorous):
        return enclosures.cut_tail(rho, l**k, M)

    def errors(rho: Array, basis: tensors.Basis) -> Array:
        matrix = tensors.cut(rho, l**k)
        if system.batched:
            return np.asarray(tensors.energy(singular_values(matrix)[..., M:, :]))[..., None]
        wide = matrix if matrix.shape[-2] <= matrix.shape[-1] else matrix.mT
        return np.asarray(tensors.energy(basis(wide)[..., M:].mT @ wide))[..., None]

    return _estimate(system, rho, errors)[..., 0][()]


WORDS.function(
    "hosvd_tails(rho: matrix, l: size, K: size)",
    "The column of `hosvd_tail` at M = 0, ..., l^K - 1.",
    result=of_real_filter(
        lambda rho, l, K: facts.matrix(networks.size("l^K", l=l, K=K), ONE, nonnegative=True)
    ),
    requires="l >= 2 and K >= 1",
    shared=_hosvd_tails,
    numpy="""def hosvd_tails(rho, l, K):
    total = 0
    for taps in np.pad(rho, [(0, 0), (0, l ** K)])[:, :l ** K]:
        core = taps.reshape([l] * K)
        for _ in range(K):
            U = np.linalg.svd(core.reshape(l, -1))[0]
            core = np.tensordot(core, U, (0, 0))
        total += np.sort(core.ravel() ** 2).cumsum()[::-1, None]
    return total.round(14)""",
)
WORDS.define(
    "hosvd_tail(rho: matrix, l: size, M: integer, K: size)",
    "rate_at(hosvd_tails(rho, l, K), M)",
    "Over the inputs, the energy beyond the M largest entries of the HOSVD core of the first l^K lags."
    " Where the HOSVD is not unique, a verdict holds for every choice.",
)
WORDS.function(
    "head_error(rho: matrix, l: size, M: integer, K: integer)",
    "The least squared distance from the first l^K lags to the filter of a network; the zero filter at M = 0."
    " It is certified between a lower bound and the error of an actual network; floats give the latter.",
    result=of_real_filter(lambda *args: NONNEGATIVE),
    requires="l >= 2 and M >= 0 and K >= 1",
    floats=_head_errors,
    shared=_head_error,
    numpy="""def head_error(rho, l, M, K):
    head = np.pad(rho, [(0, 0), (0, l ** K)])[:, :l ** K]
    tails = [np.sum(head ** 2) if M == 0 else 0]
    for k in range(1, K if M else 1):
        cut = np.hstack([taps.reshape(-1, l ** k) for taps in head])
        tails.append(np.sum(np.linalg.svdvals(cut)[M:] ** 2))
    # The least error lies between the largest of the cuts' tails and their sum.
    assert np.isclose(max(tails), sum(tails))
    return round(max(tails), 14)""",
)
WORDS.define(
    "best_error(rho: matrix, l: size, M: integer, K: integer)",
    "head_error(rho, l, M, K) + tail_energy(rho, l^K)",
    "The least squared distance from a filter to that of a network with M channels and K layers.",
)
WORDS.define(
    "cut_tail(rho: matrix, l: size, M: size, K: size, k: size)",
    "sum(sigma(cut_unfolding(rho, l, K, k), i)^2, (i, M + 1, min(rows(rho)*l^k, l^(K - k))))",
    "The sum of the squares of the singular values of `cut_unfolding` beyond the M largest.",
    result=of_real_filter(lambda *args: NONNEGATIVE),
    requires="l >= 2 and M >= 0 and K >= 1 and 0 <= k <= K",
    shared=_cut_tail,
)


def _measure(header: str, definition: str, doc: str) -> None:
    WORDS.define(header, definition, doc, may_be_infinite=True)


_measure(
    "least_factor(a: real, b: real)",
    "a/b if b > 0 else (0 if a <= 0 else oo)",
    "For a, b >= 0, the least c >= 0 with a <= c*b; `oo` if there is none.",
)

# Past `layers_for`, more layers only pad a filter with zeros, so each supremum over K is a maximum.
_EACH_DEPTH = "(deep, 1, layers_for(columns(rho), l))"
_measure(
    "spectrum_complexity(rho: matrix, g: vector, l: size)",
    "max(max(least_factor(hosvd_tail(rho, l, wide, deep), rate_at(g, wide)), (wide, 0, l^deep - 1)),"
    f" {_EACH_DEPTH})",
    "C1: the least c with `hosvd_tail(rho, l, M, K) <= c*g(M)` for all M >= 0 and K >= 1.",
)
_measure(
    "memory_complexity(rho: matrix, f: vector)",
    "max(least_factor(tail_energy(rho, s), rate_at(f, s)), (s, 0, columns(rho) - 1))",
    "C2: the least c with `tail_energy(rho, s) <= c*f(s)` for all s >= 0.",
)
_measure(
    "horizon_complexity(rho: matrix, f: vector, l: size)",
    f"max(least_factor(tail_energy(rho, l^deep), rate_at(f, l^deep)), {_EACH_DEPTH})",
    "The least c with `tail_energy(rho, l^K) <= c*f(l^K)` for all K >= 1.",
)

# An unfolding has at most this many columns that are not 0, so more channels leave no error.
_EACH_WIDTH = "(wide, 1, ceil(columns(rho)/l))"
_measure(
    "cut_complexity(rho: matrix, g: vector, l: size)",
    "max(max(max(least_factor(cut_tail(rho, l, wide, deep, k), rate_at(g, wide)), (k, 1, deep)),"
    f" {_EACH_WIDTH}), {_EACH_DEPTH})",
    "The least c with `cut_tail(rho, l, M, K, k) <= c*g(M)` for all M, K, k >= 1.",
)
_measure(
    "train_complexity(rho: matrix, g: vector, l: size)",
    f"max(max(least_factor(head_error(rho, l, wide, deep), rate_at(g, wide)), {_EACH_WIDTH}), {_EACH_DEPTH})",
    "The least c with `head_error(rho, l, M, K) <= c*g(M)` for all M, K >= 1.",
)
