"""The permutations of the variables that leave a problem as it is, and the bases that they split.

If the average of a sum of squares over the group is to be the target, then the squares may be taken from one
slice of each irreducible representation, so one large semidefinite block becomes several small ones.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from flint import fmpq_mpoly, fmpz_mat
from numpy.typing import NDArray

Monomial = tuple[int, ...]
Permutation = tuple[int, ...]

_LARGEST_GROUP = 120
_MOST_CANDIDATES = 800


def monomials(polynomial: fmpq_mpoly) -> list[Monomial]:
    return [tuple(map(int, monomial)) for monomial in polynomial.monoms()]


def moved(monomial: Monomial, permutation: Permutation) -> Monomial:
    return tuple([monomial[i] for i in permutation])


def permuted(polynomial: fmpq_mpoly, permutation: Permutation) -> fmpq_mpoly:
    gens = polynomial.context().gens()
    return polynomial.compose(*(gens[permutation.index(old)] for old in range(len(gens))))


def symmetries(
    target: fmpq_mpoly, nonnegative: Sequence[fmpq_mpoly], zero: Sequence[fmpq_mpoly]
) -> list[Permutation]:
    """The group that fixes the target and permutes each kind of hypothesis, or a subgroup if it is large."""
    count = target.context().nvars()
    kinds = [[target], list(nonnegative), [*zero, *(-h for h in zero)]]
    terms = [
        (kind, hash(coefficient), monomial)
        for kind, polynomials in enumerate(kinds)
        for polynomial in polynomials
        for monomial, coefficient in zip(monomials(polynomial), polynomial.coeffs(), strict=True)
    ]
    # A symmetry keeps how each pair of variables occurs.
    colour = [
        [hash(tuple(sorted((k, c, m[i], m[j], sum(m)) for k, c, m in terms if m[i]))) for j in range(count)]
        for i in range(count)
    ]

    def extended(start: Permutation) -> Iterator[Permutation]:
        if len(start) == count:
            yield start
        for image in sorted(set(range(count)).difference(start)):
            longer = (*start, image)
            if all(colour[len(start)][i] == colour[image][old] for i, old in enumerate(longer)):
                yield from extended(longer)

    for fixed in range(count):
        candidates = list(islice(extended(tuple(range(fixed))), _MOST_CANDIDATES))
        if len(candidates) < _MOST_CANDIDATES:
            group = [g for g in candidates if all(permuted(p, g) in kind for kind in kinds for p in kind)]
            if len(group) <= _LARGEST_GROUP:
                return group
    return [tuple(range(count))]


def slices(basis: Sequence[Monomial], group: Sequence[Permutation]) -> list[NDArray[np.int64]]:
    """Subspaces whose squares give all the invariant sums of squares. A row has coefficients in `basis`."""
    size = len(basis)
    identity = np.eye(size, dtype=np.int64)
    if len(group) == 1 or size == 1:
        return [identity]
    place = {monomial: i for i, monomial in enumerate(basis)}
    action = {g: [place[moved(monomial, g)] for monomial in basis] for g in group}
    # These operators are symmetric, commute, and have whole eigenvalues.
    central = sum(identity[action[g]] * _class_weight(g) for g in group)
    spaces = [identity]
    for operator in [np.asarray(central), *(identity[action[g]] for g in _commuting_involutions(group))]:
        eigenvalues = sorted({round(value) for value in np.linalg.eigvalsh(operator)})
        parts = (restricted(s, s @ (operator - value * identity)) for s in spaces for value in eigenvalues)
        spaces = [part for part in parts if len(part)]
    kept, reached = [], np.zeros((size, size))
    for space in sorted(spaces, key=len):
        square = space.T @ space
        wider = reached + sum(square[np.ix_(order, order)] for order in action.values())
        if np.linalg.matrix_rank(wider, hermitian=True) > np.linalg.matrix_rank(reached, hermitian=True):
            kept.append(space)
            reached = wider
    return kept


def restricted(space: NDArray[np.int64], images: NDArray[np.int64]) -> NDArray[np.int64]:
    """The combinations of the rows of `space` whose image is 0, given the image of each row."""
    kernel, nullity = fmpz_mat(images.T.tolist()).nullspace()
    if not nullity:
        return space[:0]
    rows = np.array([list(map(int, row)) for row in kernel.transpose().tolist()[:nullity]], dtype=object)
    rows = rows @ space
    return np.array(rows // np.gcd.reduce(rows, axis=1)[:, None], dtype=np.int64)


def _class_weight(permutation: Permutation) -> int:
    """A number that depends on the cycle type alone."""
    fixed = sum(i == image for i, image in enumerate(permutation))
    fixed_by_square = sum(i == image for i, image in enumerate(moved(permutation, permutation)))
    return fixed * fixed + 7 * fixed_by_square + 1


def _commuting_involutions(group: Sequence[Permutation]) -> list[Permutation]:
    identity = tuple(range(len(group[0])))
    chosen: list[Permutation] = []
    generated = {identity}
    for g in sorted(group, key=lambda g: sum(i != image for i, image in enumerate(g))):
        if g not in generated and moved(g, g) == identity and all(moved(g, h) == moved(h, g) for h in chosen):
            chosen.append(g)
            generated |= {moved(g, h) for h in generated}
    return chosen
