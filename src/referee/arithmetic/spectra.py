"""Enclosures of eigenvalues, singular values and functions of Hermitian matrices, repeated ones included.

An exact matrix goes through its characteristic polynomial, so a rational eigenvalue comes out exact. Any
other is diagonalised approximately and the residual is bounded, which needs no gap between eigenvalues.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from flint import acb, acb_mat, arb, ctx, fmpq_poly

from referee.arithmetic import rigorous, scalars
from referee.arithmetic.rigorous_matrices import (
    det,
    diagonal,
    frobenius,
    from_balls,
    is_diagonal,
    is_exact,
    is_real,
    matmul,
    to_balls,
    to_rationals,
)
from referee.arithmetic.scalars import HALF, ZERO, Ball, Exact, Scalar, enclosed
from referee.arithmetic.system import Array, adjoint
from referee.arithmetic.truth import NoValue, Truth, Undecided

_FLOAT_BITS = 64
"""Up to this precision LAPACK's eigenvectors are as good as FLINT's, and far cheaper."""
_CHEAP_POLYNOMIAL = 12


def _column(values: list[Scalar]) -> Array:
    return np.array(values, dtype=object)[:, None]


def eigenvalues(hermitian: Array) -> Array:
    """The eigenvalues, from the largest down, of a matrix that is known to be Hermitian."""
    if is_diagonal(hermitian):
        return _descending([entry.real for entry in hermitian.diagonal()])
    if is_exact(hermitian) and (len(hermitian) <= _CHEAP_POLYNOMIAL or ctx.prec > _FLOAT_BITS):
        embed = not is_real(hermitian)
        roots = _roots(to_rationals(hermitian, embed=embed).charpoly(), real=True)
        # The real embedding has each eigenvalue twice, and the copies are listed together.
        return _descending(roots[::2] if embed else roots)
    near = _diagonalised(hermitian)
    return _descending([enclosed(acb(value + arb(0, near.distance))) for value in near.values])


def singular_values(matrix: Array) -> Array:
    wide = matrix if matrix.shape[0] <= matrix.shape[1] else adjoint(matrix)
    squares = list(eigenvalues(matmul(wide, adjoint(wide))).flat)
    roots = {id(square): scalars.sqrt(_nonnegative(square)) for square in squares}
    return _column([roots[id(square)] for square in squares])


def _nonnegative(value: Scalar) -> Scalar:
    return value.narrowed(acb(value.ball.real.nonnegative_part())) if isinstance(value, Ball) else value


def semidefinite(hermitian: Array) -> Truth:
    if not is_exact(hermitian):
        return ~scalars.less(eigenvalues(hermitian)[-1, 0], ZERO)
    # All roots are real, so by Descartes none is negative exactly when the signs alternate.
    coefficients = to_rationals(hermitian, embed=not is_real(hermitian)).charpoly().coeffs()
    return Truth.of(all((-c if k % 2 else c) >= 0 for k, c in enumerate(reversed(coefficients))))


def _roots(polynomial: fmpq_poly, *, real: bool) -> list[Scalar]:
    """Lists each root as often as it occurs, with its copies. `real` says that all roots are real."""
    roots: list[Scalar] = []
    for factor, count in polynomial.factor()[1]:
        *lower, _ = (Exact(c / factor.coeffs()[-1]) for c in factor.coeffs())
        if len(lower) == 1:
            distinct: list[Scalar] = [-lower[0]]
        elif len(lower) == 2:
            middle = -lower[1] * HALF
            offset = scalars.sqrt(middle * middle - lower[0])
            distinct = [middle + offset, middle - offset]
        elif real:
            distinct = _real_roots(factor)
        else:
            distinct = [enclosed(root) for root in _isolated(factor)]
        roots += [root for value in distinct for root in [value.real if real else value] * count]
    return roots


def _isolated(irreducible: fmpq_poly) -> list[acb]:
    with_multiplicities: Any = irreducible.complex_roots()
    return [root for root, _ in with_multiplicities]


def _real_roots(irreducible: fmpq_poly) -> list[Scalar]:
    balls = sorted((root.real for root in _isolated(irreducible)), key=arb.mid)
    # A root is named by its place in the order, once that is certain, so that it ties with itself.
    ordered = all(balls[k] < balls[k + 1] for k in range(len(balls) - 1))
    key = tuple(irreducible.coeffs())
    return [enclosed(acb(ball), (key, k)) if ordered else enclosed(acb(ball)) for k, ball in enumerate(balls)]


def _descending(values: list[Scalar]) -> Array:
    """Sort real numbers. Where balls overlap, the k-th lies between the k-th lower and the k-th upper end."""
    if all(isinstance(value, Exact) for value in values):
        return _column(sorted(values, key=lambda value: value.re, reverse=True))  # type: ignore[attr-defined]
    pairs = sorted(
        ((value.ball.real, value) for value in values), key=lambda pair: pair[0].mid(), reverse=True
    )
    lows = sorted((ball.lower() for ball, _ in pairs), reverse=True)
    highs = sorted((ball.upper() for ball, _ in pairs), reverse=True)
    return _column(
        [
            value
            if all(not ball.overlaps(near) or _are_copies(other, value) for near, other in pairs)
            else enclosed(acb(low.union(high)))
            for (ball, value), low, high in zip(pairs, lows, highs, strict=True)
        ]
    )


def _are_copies(a: Scalar, b: Scalar) -> bool:
    return a is b or (isinstance(a, Exact) and isinstance(b, Exact) and a.re == b.re)


def eigvals(matrix: Array) -> Array:
    """The eigenvalues of any square matrix, in no order."""
    if is_diagonal(np.where(np.tri(len(matrix), dtype=bool), matrix, np.array(ZERO))):
        return _column(list(matrix.diagonal()))
    if is_exact(matrix) and is_real(matrix):
        return _column(_roots(to_rationals(matrix, embed=False).charpoly(), real=False))
    if is_exact(matrix) and all(
        t is Truth.TRUE for t in map(scalars.equal, matrix.flat, adjoint(matrix).flat)
    ):
        return eigenvalues(matrix)
    try:
        return _column([enclosed(value) for value in to_balls(matrix).eig(multiple=True)])
    except ValueError as error:
        raise Undecided("the eigenvalues could not be separated") from error


def spectral_radius(matrix: Array) -> Scalar:
    if is_exact(matrix):
        # The real embedding adds only the conjugates of the eigenvalues.
        values = _roots(to_rationals(matrix, embed=not is_real(matrix)).charpoly(), real=False)
    else:
        values = list(eigvals(matrix).flat)
    return reduce(rigorous.maximum, map(abs, values))


def same_values(u: Array, v: Array) -> Truth:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    def can_pair(allowed: Array) -> bool:
        return bool((maximum_bipartite_matching(csr_array(allowed)) >= 0).all())

    truths = np.array([[scalars.equal(a, b).value for b in v.flat] for a in u.flat])
    if not can_pair(truths != Truth.FALSE.value):
        return Truth.FALSE
    return Truth.TRUE if can_pair(truths == Truth.TRUE.value) else Truth.UNKNOWN


@dataclass(frozen=True)
class _Diagonalisation:
    """For some unitary Q, |A - Q D Q*|_F <= distance and |V X V* - Q X Q*|_F <= skew |X|_2."""

    vectors: acb_mat
    values: list[arb]
    distance: arb
    skew: arb

    def rebuilt(self, values: list[arb]) -> acb_mat:
        return _conjugated(self.vectors, values)


def _conjugated(vectors: acb_mat, values: list[arb]) -> acb_mat:
    scaled = acb_mat(
        [[entry * value for entry, value in zip(row, values, strict=True)] for row in vectors.tolist()]
    )
    return scaled * vectors.transpose().conjugate()


def _largest(values: list[arb]) -> arb:
    return max(value.abs_upper() for value in values)


def _diagonalised(hermitian: Array, *, psd: bool = False) -> _Diagonalisation:
    balls, size = to_balls(hermitian), len(hermitian)
    vectors = _approximate_vectors(balls)
    inverse = vectors.transpose().conjugate()
    rotated = inverse * balls * vectors
    values = [rotated[k, k].real.mid() for k in range(size)]
    values = [max(value, arb(0)) for value in values] if psd else values
    # V = Q P, with |P - I| <= |P^2 - I| = defect.
    defect = frobenius(inverse * vectors - acb_mat(size, size, 1))
    skew = defect * (2 + defect)
    distance = (frobenius(balls - _conjugated(vectors, values)) + skew * _largest(values)).upper()
    if not distance.is_finite():
        raise Undecided("a matrix could not be diagonalised")
    return _Diagonalisation(vectors, values, distance, skew)


def _approximate_vectors(balls: acb_mat) -> acb_mat:
    """Nearly orthonormal eigenvectors. Nothing rests on how good they are."""
    middle = ((balls + balls.transpose().conjugate()) / 2).mid()
    if ctx.prec <= _FLOAT_BITS and (scale := frobenius(middle)) > 0:
        rounded = np.array([[complex(entry) for entry in row] for row in (middle / scale).tolist()])
        return acb_mat(np.linalg.eigh(rounded if rounded.imag.any() else rounded.real)[1].tolist())
    done: list[list[acb]] = []
    # Within a repeated eigenvalue FLINT's vectors may be parallel: a nudge splits it, then Gram-Schmidt.
    nudge = frobenius(middle) * arb(2) ** (ctx.prec // 8 - ctx.prec)
    for k in range(middle.nrows()):
        middle[k, k] = (middle[k, k] + nudge * arb(k + 2).sqrt()).mid()
    for row in middle.eig(right=True, algorithm="approx")[1].transpose().tolist():
        vector = acb_mat([row])
        for _ in range(2 if done else 0):
            vector = (vector - vector * acb_mat(done).transpose().conjugate() * acb_mat(done)).mid()
        done.append((vector * (1 / frobenius(vector))).mid().tolist()[0])
    return acb_mat(done).transpose()


def _applied(near: _Diagonalisation, function: Callable[[Scalar], Scalar], change: arb) -> Array:
    """Encloses f(A), given that `change` bounds |f(A) - Q f(D) Q*|."""
    values = [function(enclosed(acb(value))).ball.real for value in near.values]
    error = arb(0, (change + near.skew * _largest(values)).upper())
    size = len(values)
    return from_balls(near.rebuilt(values) + acb_mat(size, size, [acb(error, error)] * size**2))


def _lowest_possible(near: _Diagonalisation, psd: Array) -> arb:
    """A positive lower bound on the eigenvalues of both A and D."""
    lowest = (min(near.values) - near.distance).lower()
    if lowest > 0:
        return lowest
    if scalars.is_zero(det(psd)) is Truth.TRUE:
        raise NoValue("the matrix must be positive definite")
    raise Undecided("a matrix may be singular")


def logm(psd: Array) -> Array:
    """For Hermitian matrices, a bound L on the derivative of f gives |f(A) - f(B)| <= L |A - B|."""
    if is_diagonal(psd):
        if any(scalars.is_zero(entry).decided() for entry in psd.diagonal()):
            raise NoValue("the matrix must be positive definite")
        return diagonal([rigorous.log(_nonnegative(entry)) for entry in psd.diagonal()])
    near = _diagonalised(psd, psd=True)
    return _applied(near, rigorous.log, near.distance / _lowest_possible(near, psd))


def psd_power(psd: Array, exponent: Scalar) -> Array:
    """The bound is that of `logm`, but for eigenvalues below `low`, whose powers are at most low^p."""
    if is_diagonal(psd):
        return diagonal([rigorous.power(_nonnegative(entry), exponent) for entry in psd.diagonal()])
    near, p = _diagonalised(psd, psd=True), exponent.ball.real
    if p > 0 and not min(near.values) > 2 * near.distance:
        low = max(near.distance, (_largest(near.values) * arb(2) ** -ctx.prec).upper())
        flat = low**p * arb(len(psd)).sqrt()
    else:
        low, flat = _lowest_possible(near, psd), arb(0)
    high = (_largest(near.values) + near.distance + low).upper()
    lipschitz = abs(p) * (low ** (p - 1)).max(high ** (p - 1))
    return _applied(near, lambda value: rigorous.power(value, exponent), lipschitz * near.distance + flat)
