"""Semidefinite programs with rational coefficients, and their solutions in floats.

The least t for which [[t, 1], [1, 4]] is semidefinite:

>>> program = Program()
>>> X = program.matrix(2)
>>> _ = program.require({X[0, 1]: 1}, 1), program.require({X[1, 1]: 1}, 4)
>>> round(solve(program, minimise={X[0, 0]: 1}).value, 6)
0.25
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Linear = Mapping[int, fmpq | int]
"""A linear form: the coefficient of each unknown, by its number."""
Status = Literal["solved", "infeasible", "unbounded", "stalled"]

ITERATIONS = 60
# Clarabel is given the dual program.
_STATUS: dict[str, Status] = {"DualInfeasible": "infeasible", "PrimalInfeasible": "unbounded"}
_STATUS |= {"Solved": "solved", "CallbackTerminated": "solved"}


@cache
def triangle(size: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and the columns of a block's unknowns, in their order."""
    rows, columns = np.tril_indices(size)
    return rows, columns


@dataclass(frozen=True)
class Block:
    """A semidefinite matrix of unknowns.

    `block[i, j]` and `block[j, i]` are one unknown, so in trace(C*X) it has the coefficient 2*C[i, j].
    """

    start: int
    size: int

    def __getitem__(self, place: tuple[int, int]) -> int:
        row, column = max(place), min(place)
        if column < 0 or row >= self.size:
            raise IndexError(place)
        return self.start + row * (row + 1) // 2 + column

    @property
    def end(self) -> int:
        return self.start + self.size * (self.size + 1) // 2

    def of(self, values: Floats) -> Floats:
        """The matrix, given the values of all the unknowns."""
        matrix = np.empty((self.size, self.size))
        matrix[triangle(self.size)] = matrix.T[triangle(self.size)] = values[self.start : self.end]
        return matrix

    def exactly(self, values: Sequence[fmpq]) -> fmpq_mat:
        places = range(self.size)
        return fmpq_mat(self.size, self.size, [values[self[i, j]] for i in places for j in places])


class Program:
    """Linear equations in numbered unknowns, of which some are the entries of semidefinite matrices."""

    def __init__(self) -> None:
        self.unknowns = 0
        self.blocks: list[Block] = []
        self.equations: list[tuple[Linear, fmpq]] = []

    def matrix(self, size: int) -> Block:
        self.blocks.append(Block(self.unknowns, size))
        self.unknowns = self.blocks[-1].end
        return self.blocks[-1]

    def nonnegative(self) -> int:
        return self.matrix(1).start

    def free(self) -> int:
        self.unknowns += 1
        return self.unknowns - 1

    def require(self, form: Linear, value: fmpq | int = 0) -> int:
        """Adds the equation `form == value`, and gives its number."""
        self.equations.append((form, fmpq(value)))
        return len(self.equations) - 1

    def in_floats(self) -> tuple[Any, Floats]:
        """The sparse matrix and the right side of the equations."""
        from scipy.sparse import csr_array

        forms = [form for form, _ in self.equations]
        entries = np.array([float(c) for form in forms for c in form.values()])
        columns = np.array([unknown for form in forms for unknown in form], dtype=int)
        starts = np.cumsum([0, *map(len, forms)])
        matrix = csr_array((entries, columns, starts), shape=(len(forms), self.unknowns))
        return matrix, np.array([float(value) for _, value in self.equations])


@dataclass(frozen=True)
class Solution:
    """If the solver has `stalled`, this is its last iterate, which is often good to a few digits."""

    status: Status
    value: float
    primal: Floats
    """The value of each unknown. `block.of(primal)` is a matrix."""
    dual: Floats
    """The multiplier of each equation: the derivative of the least value by its right side."""
    slack: Floats
    """`block.of(slack)` is the dual matrix, whose product with the primal one is 0."""


def work(sizes: Sequence[int], equations: int) -> float:
    """The cost of one solution with blocks of these sizes, in units of about 10 ms."""
    entries = [size * (size + 1) // 2 for size in sizes]
    factoring = sum(n**3 / 3 + n * n * equations for n in entries if n > 1) + equations**3
    return 0.3 + sum(entries) / 200 + sum(n * n for n in entries) / 3e4 + factoring / 1.2e7


def solve(program: Program, minimise: Linear | None = None, iterations: int = ITERATIONS) -> Solution:
    objective = np.zeros(program.unknowns)
    for unknown, coefficient in (minimise or {}).items():
        objective[unknown] = float(coefficient)
    return solve_floats(*program.in_floats(), objective, program.blocks, iterations)


def solve_floats(
    matrix: Any,
    right: Floats,
    objective: Floats,
    blocks: Sequence[Block],
    iterations: int = ITERATIONS,
    tolerance: float = 1e-9,
    threshold: float | None = None,
) -> Solution:
    """Minimises `objective @ x` where `matrix @ x == right` and the blocks of x are semidefinite.

    Given a `threshold`, it stops as soon as it is clear on which side of that the least value lies.
    """
    import clarabel
    from scipy import sparse

    scalars = [block.start for block in blocks if block.size == 1]
    matrices = [block for block in blocks if block.size > 1]
    bound = scalars + [unknown for block in matrices for unknown in range(block.start, block.end)]
    free = sorted(set(range(len(objective))).difference(bound))
    order = np.array(free + bound, dtype=int)
    cones = [clarabel.ZeroConeT(len(free)), clarabel.NonnegativeConeT(len(scalars))]
    cones += [clarabel.PSDTriangleConeT(block.size) for block in matrices]
    # Clarabel holds an entry off the diagonal times sqrt(2).
    scale = np.ones(len(objective))
    for block in matrices:
        scale[block.start : block.end] = np.where(np.equal(*triangle(block.size)), 1, 0.5**0.5)

    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, iterations
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = tolerance
    settings.chordal_decomposition_enable = False
    transposed = sparse.csc_matrix((sparse.diags_array(scale) @ sparse.csr_array(matrix.T))[order])
    quadratic = sparse.csc_matrix((len(right), len(right)))
    primal, dual, slack = np.zeros(len(order)), np.zeros(len(right)), np.zeros(len(order))

    def is_clear(info: Any) -> bool:
        error = max(5 * info.gap_abs, 1e3 * info.res_primal, 1e3 * info.res_dual)
        return threshold is not None and bool(error < min(abs(info.cost_primal + threshold), 0.1))

    try:
        solver = clarabel.DefaultSolver(
            quadratic, -right, transposed, (scale * objective)[order], cones, settings
        )
        solver.set_termination_callback(is_clear)
        with _quietly():
            found = solver.solve()
    except BaseException as error:
        # When LAPACK fails, Rust panics, and that is no `Exception`.
        if type(error).__name__ != "PanicException":
            raise
        return Solution("stalled", np.nan, primal, dual, slack)
    primal[order], dual[:], slack[order] = found.z, found.x, found.s
    status = _STATUS.get(str(found.status).removeprefix("Almost"), "stalled")
    return Solution(status, float(objective @ (scale * primal)), scale * primal, dual, scale * slack)


@contextmanager
def _quietly() -> Iterator[None]:
    """Rust reports a panic straight to the descriptor of standard error, past `sys.stderr`."""
    with ExitStack() as stack:
        with suppress(OSError):
            stack.callback(os.close, kept := os.dup(2))
            stack.callback(os.dup2, kept, 2)
            os.dup2(stack.enter_context(open(os.devnull, "wb")).fileno(), 2)
        yield
