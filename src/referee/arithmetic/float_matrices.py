"""Linear algebra on batches of float64 matrices. One bad matrix gives NaN, and spoils no other."""

from collections.abc import Callable
from functools import wraps

import numpy as np

from referee.arithmetic import floats
from referee.arithmetic.floats import TIE, Margin, largest_entry
from referee.arithmetic.system import Array, adjoint, as_matrix

_TAYLOR_TERMS = 14
_MOST_SQUARINGS = 64


def _finite_only(routine: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """LAPACK refuses a whole batch for one NaN, so it sees an identity there instead."""

    @wraps(routine)
    def guarded(matrix: Array) -> Array:
        finite = np.isfinite(matrix)
        if finite.all():
            return routine(matrix)
        good = as_matrix(finite.all(axis=(-2, -1)))
        return np.where(good, routine(np.where(good, matrix, np.eye(*matrix.shape[-2:]))), np.nan)

    return guarded


@_finite_only
def singular_values(matrix: Array) -> Array:
    if 1 in matrix.shape[-2:]:
        return np.linalg.norm(matrix, axis=(-2, -1), keepdims=True)  # type: ignore[no-any-return]
    return np.linalg.svd(matrix, compute_uv=False)[..., None]


@_finite_only
def eigenvalues(hermitian: Array) -> Array:
    return np.linalg.eigvalsh(hermitian)[..., ::-1, None]


@_finite_only
def eigvals(matrix: Array) -> Array:
    return np.linalg.eigvals(matrix)[..., None]


@_finite_only
def pinv(matrix: Array) -> Array:
    return np.linalg.pinv(matrix, rtol=TIE)


@_finite_only
def absm(matrix: Array) -> Array:
    _, values, rows = np.linalg.svd(matrix, full_matrices=False)
    return adjoint(rows) * values[..., None, :] @ rows  # type: ignore[no-any-return]


@_finite_only
def inv(matrix: Array) -> Array:
    try:
        return np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        singular = as_matrix(np.linalg.slogdet(matrix).sign == 0)
        return np.where(singular, np.nan, np.linalg.inv(np.where(singular, np.eye(matrix.shape[-1]), matrix)))


def rank(matrix: Array) -> Array:
    values = singular_values(matrix)[..., 0]
    return (values > TIE * values[..., :1]).sum(axis=-1) + 0 * values[..., 0]  # type: ignore[no-any-return]


def semidefinite(hermitian: Array) -> Margin:
    values = eigenvalues(hermitian)
    slack = values[..., -1, 0] / np.maximum(largest_entry(values), 5e-324)
    return Margin(slack >= -TIE, slack)


@_finite_only
def expm(matrix: Array) -> Array:
    """Scales and squares, since SciPy's routine takes a batch one matrix at a time."""
    squarings = np.maximum(np.frexp(abs(matrix).sum(axis=-1).max(axis=-1))[1] + 1, 0)
    scaled = matrix * as_matrix(np.where(squarings > _MOST_SQUARINGS, np.nan, 0.5**squarings))
    result = identity = np.eye(matrix.shape[-1])
    for k in range(_TAYLOR_TERMS, 0, -1):
        result = identity + scaled @ result / k
    for done in range(min(squarings.max(), _MOST_SQUARINGS)):
        result = np.where(as_matrix(squarings > done), result @ result, result)
    return result


def _of_eigenvalues(psd: Array, function: Callable[[Array], Array]) -> Array:
    good = as_matrix(np.isfinite(psd).all(axis=(-2, -1)))
    values, vectors = np.linalg.eigh(np.where(good, psd, 0.0))
    # Rounding leaves 1e-17 for a zero eigenvalue, and its 20th root is far from zero.
    values = np.where(values > 4e-16 * values.shape[-1] * values[..., -1:], values, 0.0)
    return np.where(good, vectors * function(values)[..., None, :] @ adjoint(vectors), np.nan)


def logm(psd: Array) -> Array:
    return _of_eigenvalues(psd, floats.log)


def psd_power(psd: Array, exponent: Array) -> Array:
    return _of_eigenvalues(psd, lambda values: floats.power(values, exponent[..., None]))


def integer_power(matrix: Array, exponent: Array) -> Array:
    """Squares repeatedly. Each point of the batch may have its own exponent."""
    if (exponent < 0).any():
        matrix = np.where(as_matrix(exponent < 0), inv(matrix), matrix)
    if not exponent.ndim and 1 <= abs(exponent) < 2**53:
        return np.linalg.matrix_power(matrix, int(abs(exponent)))
    usable = abs(exponent) < 2**53
    result = np.where(as_matrix(usable), np.eye(matrix.shape[-1]), np.nan) + 0 * matrix
    remaining = np.where(usable, abs(exponent), 0).astype(np.int64)
    while remaining.any():
        result = np.where(as_matrix(remaining % 2 == 1), result @ matrix, result)
        matrix, remaining = matrix @ matrix, remaining // 2
    return result  # type: ignore[no-any-return]


def same_values(u: Array, v: Array) -> Margin:
    """Pairs each value of `u` in turn with the nearest free one of `v`."""
    distances = abs(u - np.swapaxes(v, -1, -2))
    worst, free = np.zeros(distances.shape[:-2]), np.ones(distances.shape[:-1], dtype=bool)
    for row in np.moveaxis(distances, -2, 0):
        candidates = np.where(free, row, np.inf)
        worst = np.maximum(worst, candidates.min(axis=-1))
        np.put_along_axis(free, candidates.argmin(axis=-1)[..., None], False, axis=-1)
    slack = -worst / np.maximum(largest_entry(u) + largest_entry(v), 5e-324)
    return Margin(slack >= -TIE, slack)


def beyond(precondition: Margin, margin: Margin) -> Margin:
    """The conjunction. Where the precondition holds it adds no slack, since an equality has none."""
    return Margin(
        precondition.holds & margin.holds, np.where(precondition.holds, margin.slack, precondition.slack)
    )


def det(matrix: Array) -> Array:
    return np.linalg.det(matrix)  # type: ignore[no-any-return]
