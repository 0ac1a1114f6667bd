"""Exact rational solutions of semidefinite programs.

A solution whose blocks are definite survives rounding. At a tight bound there is none, as all the solutions
share a kernel. That kernel is guessed as small rationals and imposed, and the smaller program is solved
again: this is facial reduction. It fails where the kernel is irrational.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import gcd
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from referee.solvers.faces import Face
from referee.solvers.semidefinite import Block, Floats, Linear, Program, Solution

Square = tuple[fmpq, list[int]]
"""A positive weight and a vector v of coprime integers, which stand for weight * v * v.T."""
Spend = Callable[[float], object]

_MOST_REDUCTIONS = 10
_MOST_POLISHED = 450
"""Unknowns and equations together. Polishing is dense."""
_NOISE = 1e-5
"""A margin below this may be 0."""
_CHEAP = 3
"""The work of a program that is worth solving again for a shorter solution."""
_STEPS = [*(fmpq(1, 600 * 10**k) for k in range(40, -1, -1)), *(fmpq(1, q) for q in (60, 12, 4, 2))]
_STEPS += [fmpq(10**k) for k in range(40)]
"""The spacings of the grids to which unknowns are rounded. Each divides the next."""


@dataclass(frozen=True)
class Exact:
    values: list[fmpq]
    """The value of each unknown."""
    squares: dict[Block, list[Square]]
    """Each block as a sum of weighted squares."""

    @property
    def length(self) -> int:
        """About how many bits it takes to write the squares."""
        squares = [square for some in self.squares.values() for square in some]
        return sum(30 + 2 * w.height_bits() + sum(10 + c.bit_length() for c in v if c) for w, v in squares)


def solve_exactly(program: Program, spend: Spend = lambda _: None) -> Exact | None:
    """A rational solution, if one is found. `spend` is told the `work` of each solution beforehand.

    There is no objective: to certify a bound, require it as an equation.
    """
    found = _descend(Face.whole(program), spend)
    if found is None:
        return None
    exact, face = found
    if face.work < _CHEAP and sum(map(len, exact.squares.values())) > 2:
        # This is not charged, so that a solution in hand is not lost for want of work.
        sparse = face.sparsest()
        if sparse and (found := _descend(sparse, lambda _: None)) and found[0].length < exact.length:
            return found[0]
    return exact


def _descend(face: Face, spend: Spend) -> tuple[Exact, Face] | None:
    if not face.is_consistent:
        return None
    for _ in range(_MOST_REDUCTIONS):
        spend(face.work)
        centre = face.centre()
        if not centre.value > -_NOISE:
            break
        if centre.value > 1e-10 and (exact := _rounded(face, centre.primal)):
            return exact, face
        if centre.value > _NOISE:
            break
        smaller = next((f for f in _reductions(face, centre, spend) if f.is_consistent), None)
        if smaller is None:
            break
        if smaller.work >= _CHEAP and (exact := _rounded(smaller, smaller.restricted(face, centre.primal))):
            return exact, smaller
        face = smaller
    return None


def _reductions(face: Face, centre: Solution, spend: Spend) -> Iterator[Face]:
    size = face.unknowns + len(face.rows)
    if size < _MOST_POLISHED:
        spend(0.1 + len(face.blocks) / 30 + size**3 / 2e7)
        if polished := face.polished(centre):
            yield from face.reductions(polished, is_precise=True)
    yield from face.reductions(centre, is_precise=False)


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


def _rounded(face: Face, point: Floats) -> Exact | None:
    """Rounds all the unknowns but some pivots, as coarsely as will do, and solves for the pivots."""
    from scipy.linalg import lu

    scalars = [block.start for block in face.blocks if block.size == 1]
    matrices = [block for block in face.blocks if block.size > 1]

    def is_inside(near: Floats) -> bool:
        least = (np.linalg.eigvalsh(block.of(near))[0] for block in matrices)
        return bool((near[scalars] > -1e-13).all()) and all(value > -1e-13 for value in least)

    if not is_inside(point):
        return None
    # Free unknowns make the best pivots, as no error in them can leave the cone.
    preference = np.where(np.arange(len(point)) < len(face.free), 1e3, 1)
    order = lu(face.matrix.toarray().T * preference[:, None], p_indices=True)[0] if len(face.rows) else []
    pivots = np.argsort(order)[: len(face.rows)]
    try:
        inverse = np.linalg.inv(face.matrix[:, pivots].toarray())
    except np.linalg.LinAlgError:
        return None
    point = face.projected(point)
    spacings, tries = np.array([float(step) for step in _STEPS]), 2
    for error in 8 * 0.4 ** np.arange(34):
        grids = (np.searchsorted(spacings, error * face.units) - 1).clip(0)
        counts = np.round(point * face.units / spacings[grids])
        counts[pivots] = 0
        near = counts * spacings[grids] / face.units
        near[pivots] = inverse @ (face.right - face.matrix @ near)
        if is_inside(near):
            values = [int(count) * _STEPS[grid] for count, grid in zip(counts, grids, strict=True)]
            exact, tries = _completed(face, values, pivots.tolist()), tries - 1
            if exact or not tries:
                return exact
    return None


def _completed(face: Face, values: list[fmpq], pivots: list[int]) -> Exact | None:
    """The exact solution with these values off the pivots, where they are 0."""
    equations = [face.program.equations[row] for row in face.rows]
    columns: dict[int, list[tuple[int, fmpq | int]]] = {}
    for row, (form, _) in enumerate(equations):
        for unknown, coefficient in form.items():
            columns.setdefault(unknown, []).append((row, coefficient))
    square = fmpq_mat(len(pivots), len(pivots))
    for place, pivot in enumerate(pivots):
        for unknown, times in face.lifted_unknown(pivot):
            for row, coefficient in columns.get(unknown, ()):
                square[row, place] += times * coefficient
    try:
        solved = square.solve(fmpq_mat(len(pivots), 1, _residuals(equations, face.lifted(values)))).entries()
    except ZeroDivisionError:
        return None
    for pivot, value in zip(pivots, solved, strict=True):
        values[pivot] = value
    lifted, squares = face.lifted(values), {}
    if any(_residuals(face.program.equations, lifted)):
        return None
    for block, reduced, basis in zip(face.program.blocks, face.blocks, face.bases, strict=True):
        found = weighted_squares(reduced.exactly(values))
        if found is None:
            return None
        squares[block] = [_primitive(weight, np.array(v, dtype=object) @ basis) for weight, v in found]
    return Exact(lifted, squares)


def _residuals(equations: Sequence[tuple[Linear, fmpq]], values: list[fmpq]) -> list[fmpq]:
    return [value - sum((values[u] * c for u, c in form.items()), fmpq()) for form, value in equations]


def _primitive(weight: fmpq, vector: NDArray[Any]) -> Square:
    divisor = gcd(*vector)
    return weight * divisor**2, [entry // divisor for entry in vector]
