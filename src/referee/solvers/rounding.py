"""Exact rational solutions of semidefinite programs.

A solution whose blocks are definite survives rounding. At a tight bound there is none, as all the solutions
share a kernel. That kernel is guessed as small rationals and imposed, and the smaller program is solved
again: this is facial reduction. It fails where the kernel is irrational.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import gcd
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat
from numpy.typing import NDArray

from referee.solvers.semidefinite import (
    Block,
    Floats,
    Linear,
    Program,
    Solution,
    solve_floats,
    triangle,
    work,
)

Square = tuple[fmpq, list[int]]
"""A positive weight and a vector v of coprime integers, which stand for weight * v * v.T."""

_REDUCTIONS = 6
_NOISE = 1e-7
_DENOMINATORS = (1, 2, 4, 6, 12, 24, 60, 120, 360, *(10**k for k in range(3, 13)))
_LARGEST_GUESS = 2000


@dataclass(frozen=True)
class Exact:
    values: list[fmpq]
    """The value of each unknown."""
    squares: dict[Block, list[Square]]
    """Each block as a sum of weighted squares."""


def solve_exactly(program: Program, spend: Callable[[float], object] = lambda _: None) -> Exact | None:
    """A rational solution, if one is found. `spend` is told the `work` of each solution beforehand.

    There is no objective: to certify a bound, require it as an equation.
    """
    matrix, right = program.in_floats()
    face = _Face(program, matrix, right, [_identity(block.size) for block in program.blocks])
    for _ in range(_REDUCTIONS):
        if not face.is_consistent:
            break
        spend(work([block.size for block in face.blocks], len(face.rows)))
        margin, solution = face.centre()
        if not margin > -100 * _NOISE:
            break
        if margin > _NOISE / 10 and (exact := face.rounded(solution.primal)):
            return exact
        smaller = next((smaller for smaller in face.reductions(solution) if smaller.is_consistent), None)
        if smaller is None:
            break
        face = smaller
    return None


def weighted_squares(matrix: fmpq_mat) -> list[Square] | None:
    """The LDL decomposition of a symmetric matrix, or None if it is not semidefinite."""
    size, squares = matrix.nrows(), []
    while pivots := [i for i in range(size) if matrix[i, i] > 0]:
        pivot = min(pivots, key=lambda i: (matrix[i, i].height_bits(), i))
        row = fmpq_mat(1, size, [matrix[pivot, j] / matrix[pivot, pivot] for j in range(size)])
        whole, denominator = row.numer_denom()
        squares.append((matrix[pivot, pivot] / denominator**2, [int(entry) for entry in whole.entries()]))
        matrix = matrix - row.transpose() * (row * matrix[pivot, pivot])
    return None if any(matrix.entries()) else squares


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


def _identity(size: int) -> NDArray[Any]:
    return np.eye(size, dtype=object)


def _independent(matrix: Floats) -> NDArray[np.intp]:
    """The numbers of well-conditioned columns that span all the columns."""
    from scipy.linalg import qr

    if not matrix.any():
        return np.zeros(0, dtype=int)
    triangular, order = qr(matrix, mode="r", pivoting=True)
    diagonal = abs(triangular.diagonal())
    return np.array(order[: np.count_nonzero(diagonal > 1e-11 * diagonal[0])])


def _small_multiple(vector: Floats) -> list[int] | None:
    """The integer vector of which this one, with an entry 1, is a convincing approximation."""
    denominators = np.arange(1, _LARGEST_GUESS)
    multiples = np.outer(denominators, vector)
    # By chance alone, some denominator q comes within about 1/q of the integers.
    doubt = denominators * (abs(multiples - multiples.round()).max(axis=1) + 1e-12)
    best = doubt.argmin()
    return [round(entry) for entry in multiples[best]] if doubt[best] < 0.1 else None


def _guess_rational(kernel: Floats) -> list[list[int]]:
    """Those rows of the echelon form of `kernel` that look rational."""
    echelon = np.linalg.solve(kernel[:, _independent(kernel)], kernel)
    return [vector for vector in map(_small_multiple, echelon) if vector]


class _Face:
    """The program in which each block is W.T*Y*W, for a given integer matrix W and a semidefinite Y.

    Its unknowns are the free ones of the program, and then the entries of each Y.
    """

    def __init__(self, program: Program, matrix: Any, right: Floats, bases: list[NDArray[Any]]) -> None:
        self.program, self._given, self.bases = program, (matrix, right), bases
        bound = {unknown for block in program.blocks for unknown in range(block.start, block.end)}
        self.free = [unknown for unknown in range(program.unknowns) if unknown not in bound]
        dense = matrix.toarray()
        columns, start = [dense[:, self.free]], len(self.free)
        self.blocks: list[Block] = []
        for block, basis in zip(program.blocks, bases, strict=True):
            self.blocks.append(Block(start, len(basis)))
            start = self.blocks[-1].end
            part = dense[:, block.start : block.end]
            columns.append(part if len(basis) == block.size else part @ _lifting(basis.astype(float)))
        reduced = np.hstack(columns)
        # The rows are scaled by their length before the reduction, so that one that has cancelled stays 0.
        lengths = np.linalg.norm(np.column_stack([dense, right]), axis=1) + 1e-300
        reduced, right = reduced / lengths[:, None], right / lengths
        self.rows = _independent(reduced.T)
        self.matrix, self.right = reduced[self.rows], right[self.rows]
        self.pivots = _independent(self.matrix)
        self.is_consistent = len(self.pivots) == len(self.rows)
        if self.is_consistent:
            point = np.linalg.solve(self.matrix[:, self.pivots], self.right)
            error = np.linalg.norm(reduced[:, self.pivots] @ point - right)
            self.is_consistent = bool(error <= 1e-8 * np.linalg.norm(right))
        self.scale = float(abs(self.right).max(initial=0)) or 1.0

    def centre(self) -> tuple[float, Solution]:
        """The solution whose least eigenvalue is largest, up to 1, and that eigenvalue, over `scale`."""
        count = self.matrix.shape[1]
        identity = np.zeros(count)
        identity[[block[i, i] for block in self.blocks for i in range(block.size)]] = 1
        # The unknowns are Y - (1 - shortfall)*I and the shortfall.
        traces = self.matrix @ identity
        matrix, right = np.column_stack([self.matrix, -traces]), self.right / self.scale - traces
        found = solve_floats(matrix, right, np.eye(1, count + 1, count)[0], [*self.blocks, Block(count, 1)])
        margin = 1 - found.value if found.status in ("solved", "stalled") else -np.inf
        primal = found.primal[:count] + (1 - found.value) * identity
        return margin, Solution(found.status, margin, primal, found.dual, found.slack[:count])

    def reductions(self, solution: Solution) -> Iterator[_Face]:
        """Smaller faces that may hold all the solutions, the safest guess first."""
        spectra = []
        for block in self.blocks:
            values, vectors = np.linalg.eigh(block.of(solution.primal))
            duals = ((block.of(solution.slack) @ vectors) * vectors).sum(axis=0)
            spectra.append((values, duals, vectors.T))
        seen = [[len(basis) for basis in self.bases]]
        for ratio in (1e-2, 1e2, 1e-4):
            bases = []
            for basis, (values, duals, vectors) in zip(self.bases, spectra, strict=True):
                kernel = vectors[values - solution.value < ratio * duals]
                if len(kernel) == len(basis):
                    basis = basis[:0]
                elif len(kernel) and (guessed := _guess_rational(kernel)):
                    basis = np.array(orthogonal_complement(guessed, len(basis)), dtype=object) @ basis
                bases.append(basis)
            if (sizes := [len(basis) for basis in bases]) not in seen:
                seen.append(sizes)
                yield _Face(self.program, *self._given, bases)

    def rounded(self, point: Floats) -> Exact | None:
        """Rounds all the unknowns but the pivots, as coarsely as will do, and solves for the pivots."""
        square = self.matrix[:, self.pivots]
        inverse = np.linalg.inv(square)
        scalars = [block.start for block in self.blocks if block.size == 1]
        matrices = [block for block in self.blocks if block.size > 1]
        tries = 2
        for denominator in _DENOMINATORS:
            numerators = np.round(point * self.scale * denominator)
            numerators[self.pivots] = 0
            near = numerators / denominator
            near[self.pivots] = inverse @ (self.right - self.matrix @ near)
            least = -1e-12 * self.scale
            if (near[scalars] < least).any() or any(
                np.linalg.eigvalsh(block.of(near))[0] < least for block in matrices
            ):
                continue
            exact = self._completed([fmpq(int(numerator), denominator) for numerator in numerators])
            tries -= 1
            if exact or not tries:
                return exact
        return None

    def _completed(self, values: list[fmpq]) -> Exact | None:
        """The exact solution with these values off the pivots, where they are 0."""
        equations = [self.program.equations[row] for row in self.rows]
        columns: dict[int, list[tuple[int, fmpq | int]]] = {}
        for row, (form, _) in enumerate(equations):
            for unknown, coefficient in form.items():
                columns.setdefault(unknown, []).append((row, coefficient))
        size = len(equations)
        square = [fmpq()] * (size * size)
        for place, pivot in enumerate(self.pivots):
            for unknown, times in self._lifted_unknown(int(pivot)):
                for row, coefficient in columns.get(unknown, ()):
                    square[row * size + place] += times * coefficient
        residuals = fmpq_mat(size, 1, _residuals(equations, self._lifted(values)))
        try:
            solved = fmpq_mat(size, size, square).solve(residuals).entries()
        except ZeroDivisionError:
            return None
        for pivot, value in zip(self.pivots, solved, strict=True):
            values[pivot] = value
        lifted, squares = self._lifted(values), {}
        if any(_residuals(self.program.equations, lifted)):
            return None
        for block, reduced, basis in zip(self.program.blocks, self.blocks, self.bases, strict=True):
            found = weighted_squares(_exact_matrix(reduced, values))
            if found is None:
                return None
            squares[block] = [_primitive(weight, np.array(v, dtype=object) @ basis) for weight, v in found]
        return Exact(lifted, squares)

    def _lifted(self, values: list[fmpq]) -> list[fmpq]:
        """The values of the program's own unknowns."""
        lifted = [fmpq()] * self.program.unknowns
        for unknown, value in zip(self.free, values, strict=False):
            lifted[unknown] = value
        for block, reduced, basis in zip(self.program.blocks, self.blocks, self.bases, strict=True):
            if len(basis):
                rows = fmpq_mat(basis.tolist())
                matrix = rows.transpose() * _exact_matrix(reduced, values) * rows
                lifted[block.start : block.end] = [
                    matrix[i, j] for i in range(block.size) for j in range(i + 1)
                ]
        return lifted

    def _lifted_unknown(self, unknown: int) -> Iterator[tuple[int, int]]:
        """What one unknown of the face adds to each unknown of the program."""
        if unknown < len(self.free):
            yield self.free[unknown], 1
            return
        number = bisect(self.blocks, unknown, key=lambda block: block.end)
        block, reduced, basis = self.program.blocks[number], self.blocks[number], self.bases[number]
        a, b = (side[unknown - reduced.start] for side in triangle(reduced.size))
        for first, second in {(a, b), (b, a)}:
            for i, j in product(basis[first].nonzero()[0].tolist(), basis[second].nonzero()[0].tolist()):
                if i >= j:
                    yield block[i, j], basis[first, i] * basis[second, j]


def _lifting(basis: Floats) -> Floats:
    """The matrix that takes the entries of Y to those of basis.T*Y*basis."""
    (a, b), (i, j) = triangle(basis.shape[0]), triangle(basis.shape[1])
    left, right = basis.T[i], basis.T[j]
    return np.asarray(left[:, a] * right[:, b] + (a != b) * left[:, b] * right[:, a])


def _exact_matrix(block: Block, values: list[fmpq]) -> fmpq_mat:
    size = block.size
    return fmpq_mat(size, size, [values[block[i, j]] for i in range(size) for j in range(size)])


def _residuals(equations: Sequence[tuple[Linear, fmpq]], values: list[fmpq]) -> list[fmpq]:
    return [value - sum((values[u] * c for u, c in form.items()), fmpq()) for form, value in equations]


def _primitive(weight: fmpq, vector: NDArray[Any]) -> Square:
    divisor = gcd(*vector)
    return weight * divisor**2, [entry // divisor for entry in vector]
