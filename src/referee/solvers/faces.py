"""A semidefinite program, restricted to a face of its cone and scaled for the solver."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, nmod_mat
from numpy.typing import NDArray

from referee.solvers.lattices import orthogonal_complement, rational_rows
from referee.solvers.semidefinite import Block, Floats, Program, Solution, solve_floats, triangle, work

Integers = NDArray[Any]

_PRIME = 4194301
"""Ranks are found modulo this. A long sum of products of two residues fits in 64 bits."""


@dataclass(frozen=True)
class _Equations:
    floats: Any
    right: Floats
    residues: Any
    right_residues: Integers


def _residue(x: fmpq | int) -> int:
    return x % _PRIME if isinstance(x, int) else int(x.p) * pow(int(x.q), _PRIME - 2, _PRIME) % _PRIME


def _congruence(left: Floats, right: Floats) -> Floats:
    """The matrix that takes the unknowns of a symmetric Y to the lower triangle of left*Y*right.T."""
    (i, j), (a, b) = triangle(left.shape[0]), triangle(left.shape[1])
    left, right = left[i], right[j]
    return np.asarray(left[:, a] * right[:, b] + (a != b) * left[:, b] * right[:, a])


class Face:
    """The program in which each block is W.T*Y*W, for a given integer basis W and a semidefinite Y.

    Its unknowns are the free ones of the program, and then the entries of each Y. In floats they are counted
    in `units`.
    """

    def __init__(self, program: Program, equations: _Equations, bases: list[Integers]) -> None:
        self.program, self._equations, self.bases = program, equations, bases
        bound = {unknown for block in program.blocks for unknown in range(block.start, block.end)}
        self.free = [unknown for unknown in range(program.unknowns) if unknown not in bound]
        self.blocks: list[Block] = []
        self.unknowns = len(self.free)
        for basis in bases:
            self.blocks.append(Block(self.unknowns, len(basis)))
            self.unknowns = self.blocks[-1].end
        self.rows, rank, self.is_consistent = self._rank()
        """The numbers of some equations that imply the rest."""
        self.work = work([block.size for block in self.blocks], rank)
        if self.is_consistent:
            self._scale(equations.floats[self.rows] @ self._lifting(), equations.right[self.rows])
            if rank < len(self.rows):
                self._keep_rows(rank)

    @staticmethod
    def whole(program: Program) -> Face:
        from scipy.sparse import csr_array

        floats, right = program.in_floats()
        entries = [_residue(c) for form, _ in program.equations for c in form.values()]
        residues = csr_array((np.array(entries, dtype=np.int64), floats.indices, floats.indptr), floats.shape)
        values = np.array([_residue(value) for _, value in program.equations], dtype=np.int64)
        bases = [np.eye(block.size, dtype=object) for block in program.blocks]
        return Face(program, _Equations(floats, right, residues, values), bases)

    def _rank(self) -> tuple[Integers, int, bool]:
        """The equations that are left, their rank, and whether they can hold, as seen at random points."""
        count = min(len(self.program.equations), self.unknowns) + 2
        random = np.random.default_rng(0)
        points = np.zeros((self.program.unknowns, count), dtype=np.int64)
        points[self.free] = random.integers(_PRIME, size=(len(self.free), count))
        for block, basis in zip(self.program.blocks, self.bases, strict=True):
            if len(basis):
                vectors = (basis.T % _PRIME).astype(np.int64) @ random.integers(
                    _PRIME, size=(len(basis), count)
                )
                i, j = triangle(block.size)
                vectors %= _PRIME
                points[block.start : block.end] = vectors[i] * vectors[j] % _PRIME
        images, right = self._equations.residues @ points % _PRIME, self._equations.right_residues
        # The right side comes last, so it has a pivot just when it is no combination of the images.
        entries = np.column_stack([images, right]).ravel().tolist()
        echelon, rank = nmod_mat(len(right), count + 1, entries, _PRIME).rref()
        is_consistent = not rank or any(echelon[rank - 1, j] for j in range(rank - 1, count))
        return np.flatnonzero(images.any(axis=1)), rank, is_consistent

    def _lifting(self) -> Any:
        """The sparse matrix that takes the unknowns of the face to those of the program."""
        from scipy.sparse import csr_array

        parts = [(np.ones(len(self.free)), np.array(self.free, dtype=int), np.arange(len(self.free)))]
        for block, reduced, basis in zip(self.program.blocks, self.blocks, self.bases, strict=True):
            if reduced.size == block.size:
                places = np.arange(block.end - block.start)
                parts.append((np.ones(len(places)), block.start + places, reduced.start + places))
            elif reduced.size:
                dense = _congruence(basis.T.astype(float), basis.T.astype(float))
                rows, columns = dense.nonzero()
                parts.append((dense[rows, columns], block.start + rows, reduced.start + columns))
        entries, rows, columns = map(np.concatenate, zip(*parts, strict=True))
        return csr_array((entries, (rows, columns)), shape=(self.program.unknowns, self.unknowns))

    def _scale(self, matrix: Any, right: Floats) -> None:
        """Chooses the units, by a diagonal congruence of each block, so that rows and columns are near 1."""
        from scipy.sparse import diags_array

        self._diagonal = [block[i, i] for block in self.blocks for i in range(block.size)]
        first, second = np.arange(self.unknowns), np.arange(self.unknowns)
        for block in self.blocks:
            if block.size > 1:
                diagonal = np.array([block[i, i] for i in range(block.size)])
                first[block.start : block.end], second[block.start : block.end] = diagonal[
                    np.array(triangle(block.size))
                ]
        squares = matrix * matrix
        lengths = np.sqrt(squares.sum(axis=0))
        lengths[lengths < 1e-14] = 1
        units = (lengths[first] * lengths[second]) ** -0.5
        weights = (squares @ units**2 + 1e-300) ** -0.5
        size = abs(weights * right).max(initial=0) or 1
        self.units: Floats = units * size
        self.matrix: Any = diags_array(weights) @ matrix @ diags_array(units)
        self.right: Floats = weights * right / size

    def _keep_rows(self, rank: int) -> None:
        """Those that are furthest from dependent, so that a small error in them is small in the rest."""
        from scipy.linalg import qr

        sketch = self.matrix @ np.random.default_rng(0).normal(size=(self.unknowns, rank + 10))
        kept = np.sort(qr(sketch.T, mode="r", pivoting=True)[1][:rank])
        self.rows, self.matrix, self.right = self.rows[kept], self.matrix[kept], self.right[kept]

    def centre(self) -> Solution:
        """A solution whose least eigenvalue is about the largest, up to 1. That margin is its `value`."""
        from scipy.sparse import hstack

        count, identity = self.unknowns, np.zeros(self.unknowns)
        identity[self._diagonal] = 1
        # The unknowns are Y - (1 - shortfall)*I and the shortfall.
        traces, shortfall = self.matrix @ identity, np.eye(1, count + 1, count)[0]
        matrix, blocks = hstack([self.matrix, -traces[:, None]]), [*self.blocks, Block(count, 1)]
        found = solve_floats(matrix, self.right - traces, shortfall, blocks, threshold=1)
        margin = 1 - found.value if found.status in ("solved", "stalled") else -np.inf
        primal = found.primal[:count] + (1 - found.value) * identity
        return replace(found, value=margin, primal=primal, slack=found.slack[:count])

    def projected(self, point: Floats) -> Floats:
        """The nearest point at which the equations hold."""
        gram, residual = (self.matrix @ self.matrix.T).toarray(), self.right - self.matrix @ point
        return np.asarray(point + self.matrix.T @ np.linalg.solve(gram + 1e-13 * np.eye(len(gram)), residual))

    def restricted(self, larger: Face, point: Floats) -> Floats:
        """A point of a larger face, as one of this."""
        point, parts = point * larger.units, []
        for block, old, new in zip(larger.blocks, larger.bases, self.bases, strict=True):
            if len(new) == len(old):
                parts.append(point[block.start : block.end])
            elif len(new):
                change = old.astype(float) @ np.linalg.pinv(new.astype(float))
                parts.append((change.T @ block.of(point) @ change)[triangle(len(new))])
        return self.projected(np.concatenate([point[: len(self.free)], *parts]) / self.units)

    def polished(self, centre: Solution) -> Solution | None:
        """A centre of margin 0 to full precision, by Newton's method on X*S == 0, if that converges.

        The solver leaves a kernel with only half of its digits, which is too few to guess large denominators.
        """
        count, matrix, free = self.unknowns, self.matrix.toarray(), slice(len(self.free))
        halves = np.full(count, 0.5)
        halves[self._diagonal] = 1
        to_slack = -halves[:, None] * matrix.T
        trace = to_slack[self._diagonal].sum(axis=0)
        x, y = centre.primal, centre.dual
        jacobian = np.zeros((count + len(y) + 1, count + len(y)))
        jacobian[free, count:], jacobian[count:-1, :count], jacobian[-1, count:] = (
            to_slack[free],
            matrix,
            trace,
        )
        for _ in range(8):
            slack = to_slack @ y
            for block in filter(lambda block: block.size, self.blocks):
                part, identity = slice(block.start, block.end), np.eye(block.size)
                by_x, by_slack = (
                    _congruence(m, identity) + _congruence(identity, m)
                    for m in (block.of(slack), block.of(x))
                )
                jacobian[part, part], jacobian[part, count:] = by_x, by_slack @ to_slack[part]
            residual = np.concatenate(
                [jacobian[:count, count:] @ y, matrix @ x - self.right, [trace @ y - 1]]
            )
            if not 1e-15 * abs(x).max() < (error := abs(residual).max()) < 1e-2:
                break
            normal = jacobian.T @ jacobian
            step = np.linalg.solve(
                normal + 1e-14 * abs(normal).max() * np.eye(len(normal)), jacobian.T @ residual
            )
            x, y = x - step[:count], y - step[count:]
        return replace(centre, value=0, primal=x, slack=to_slack @ y) if error < 1e-12 else None

    def reductions(self, centre: Solution, is_precise: bool) -> Iterator[Face]:
        """Smaller faces that may hold all the solutions, the safest guess first."""
        spectra = []
        for block in self.blocks:
            values, vectors = np.linalg.eigh(block.of(centre.primal))
            duals = ((block.of(centre.slack) @ vectors) * vectors).sum(axis=0)
            spectra.append((values - centre.value, duals, vectors.T / block.of(self.units).diagonal() ** 0.5))
        seen = [[len(basis) for basis in self.bases]]
        for ratio in (1e-2,) if is_precise else (1e-2, 1e-4, 1e2):
            bases = []
            for basis, (values, duals, vectors) in zip(self.bases, spectra, strict=True):
                kernel = vectors[values < ratio * duals + 1e-13]
                if len(kernel) == len(basis):
                    basis = basis[:0]
                elif len(kernel) and (guessed := rational_rows(kernel, is_precise)):
                    basis = np.array(orthogonal_complement(guessed, len(basis)), dtype=object) @ basis
                bases.append(basis)
            if (sizes := [len(basis) for basis in bases]) not in seen:
                seen.append(sizes)
                yield Face(self.program, self._equations, bases)

    def sparsest(self) -> Face | None:
        """The face without the rows that are 0 in a solution of least trace, if there are such."""
        trace = np.zeros(self.unknowns)
        # Unequal weights break ties, in favour of the simpler vectors.
        lengths = np.array([np.count_nonzero(row) for basis in self.bases for row in basis])
        trace[self._diagonal] = lengths + np.random.default_rng(0).random(len(lengths))
        point = solve_floats(self.matrix, self.right, trace, self.blocks).primal
        bases = [
            w[block.of(point).diagonal() > 1e-6] for block, w in zip(self.blocks, self.bases, strict=True)
        ]
        return Face(self.program, self._equations, bases) if sum(map(len, bases)) < len(lengths) else None

    def lifted(self, values: list[fmpq]) -> list[fmpq]:
        """The values of the program's own unknowns."""
        lifted = [fmpq()] * self.program.unknowns
        for unknown, value in zip(self.free, values, strict=False):
            lifted[unknown] = value
        for block, reduced, basis in zip(self.program.blocks, self.blocks, self.bases, strict=True):
            if len(basis):
                rows = fmpq_mat(basis.tolist())
                matrix = rows.transpose() * reduced.exactly(values) * rows
                lifted[block.start : block.end] = [
                    matrix[i, j] for i in range(block.size) for j in range(i + 1)
                ]
        return lifted

    def lifted_unknown(self, unknown: int) -> Iterator[tuple[int, int]]:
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
