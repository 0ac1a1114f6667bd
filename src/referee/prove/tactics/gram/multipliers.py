"""Solves a `System` in rational functions of its parameters.

Parameters that only set a scale are taken out, and if none is left the program is solved in rationals.
Otherwise linear conditions are added until one solution is left: that a multiplier, a row or an entry of a
block is 0, that a block has some vector in its kernel, or that an unknown is some simple function. A
condition is kept if the program stays feasible at sample points.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice

import numpy as np

from referee.prove.tactics.gram.guessing import guesses
from referee.prove.tactics.gram.quotients import CONSTANT, Equations, Quotient, add_to
from referee.prove.tactics.gram.system import Row, System
from referee.solvers.rounding import solve_exactly
from referee.solvers.semidefinite import Block, Floats, Program, solve, solve_floats, work

Spend = Callable[[float], object]

_TESTED, _FITTED = 6, 18
_ROUNDS = 3
_MOST_GUESSES = 4
_MOST_UNKNOWNS = 250
_MOST_BITS = 400
"""The square of a larger number may overflow a float."""
_NOISE = 1e-7


@np.errstate(all="ignore")
def solution(system: System, spend: Spend) -> list[Quotient] | None:
    numbers = (c for row in system.rows for x in row.values() for c in (*x.above.coeffs(), *x.below.coeffs()))
    if any(c.height_bits() > _MOST_BITS for c in numbers):
        return None
    if not system.parameters:
        return _in_rationals(system, spend)
    if not len(system.points):
        return None
    if scaling := system.without_scale():
        values = solution(scaling[0], spend)
        return values and [scaling[1](unknown, x) for unknown, x in enumerate(values)]
    equations, points = Equations(system.one), system.points[:_FITTED]
    if system.unknowns > _MOST_UNKNOWNS or not all(map(equations.require, system.rows)):
        return None
    for _ in range(_ROUNDS):
        if (values := _Search(system, equations, points, spend).solution()) is None:
            break
        there = np.array([x.at(system.points) for x in values]).T
        margins = np.array([_margin(system.blocks, x) for x in there])
        if margins.min() > -1e-11:
            return values
        points = np.vstack([system.points[margins.argmin()], points])
    return None


def _margin(blocks: Sequence[Block], x: Floats) -> float:
    least = (x[b.start] if b.size == 1 else np.linalg.eigvalsh(b.of(x))[0] for b in blocks)
    return float(min(least, default=0) / (abs(x).max() or 1))


def _in_rationals(system: System, spend: Spend) -> list[Quotient] | None:
    """First with only the multipliers of the solution whose sum is least, since that proof is shorter."""
    program = Program()
    program.unknowns, program.blocks = system.unknowns, list(system.blocks)
    for row in system.rows:
        form = {unknown: x.above.leading_coefficient() for unknown, x in row.items()}
        program.require(form, -form.pop(CONSTANT, 0))
    spend(work([block.size for block in system.blocks], len(system.rows)))
    scalars = [block.start for block in system.blocks if block.size == 1 and block.start not in system.strict]
    least = solve(program, dict.fromkeys(scalars, 1))
    if least.status == "infeasible":
        return None
    idle = [k for k in scalars if least.primal[k] < 1e-5 * abs(least.primal).max()]
    for zeros in (idle, [])[: 1 + bool(idle)]:
        program.equations[len(system.rows) :] = []
        for k in zeros:
            program.require({k: 1})
        exact = solve_exactly(program, spend)
        if exact and (not system.strict or any(exact.values[k] for k in system.strict)):
            return [system.one.times(x) for x in exact.values]
    return None


class _Search:
    def __init__(self, system: System, equations: Equations, points: Floats, spend: Spend) -> None:
        self.system, self.equations, self.points, self.spend = system, equations, points, spend
        self.tested = list(range(len(points)))[:_TESTED]
        self.matrices = [block for block in system.blocks if block.size > 1]
        self.identity = np.zeros(system.unknowns)
        self.identity[[block[i, i] for block in system.blocks for i in range(block.size)]] = 1
        self._values: dict[int, tuple[Quotient, Floats]] = {}

    @property
    def free(self) -> list[int]:
        return [k for k in range(self.system.unknowns) if k not in self.equations.solved]

    def solution(self) -> list[Quotient] | None:
        if not self.is_feasible(self.equations):
            return None
        self.drop([block.start for block in reversed(self.system.blocks) if block.size == 1])
        for block in reversed(self.matrices):
            for i in reversed(range(block.size)):
                self.imposes(*({block[i, j]: self.system.one} for j in range(block.size)))
        while self.free:
            kinds = (self.cancellations(), self.kernels(), self.choices())
            if not any(self.imposes(*rows) for kind in kinds for rows in kind):
                return None
        return [self.equations.particular(k) for k in range(self.system.unknowns)]

    def drop(self, multipliers: Sequence[int]) -> None:
        """Sets each in turn to 0 if it may be. Most may, so they are tried many at a time."""
        multipliers = [k for k in multipliers if self.equations[k]]
        if not self.imposes(*({k: self.system.one} for k in multipliers)) and len(multipliers) > 1:
            self.drop(multipliers[: len(multipliers) // 2])
            self.drop(multipliers[len(multipliers) // 2 :])

    def imposes(self, *rows: Row) -> bool:
        """Whether the conditions are new and may be added, and so have been."""
        trial = self.equations.copy()
        self.spend(0.02)
        is_new = all(map(trial.require, rows)) and len(trial.solved) > len(self.equations.solved)
        if is_new := is_new and self.is_feasible(trial):
            self.equations = trial
        return is_new

    def is_feasible(self, equations: Equations) -> bool:
        if self.system.strict and not any(equations[k] for k in self.system.strict):
            return False
        for k in self.tested:
            if not _margin(self.system.blocks, self.solved(equations, k)) > -_NOISE:
                # A point that turns one condition away tends to turn away the next.
                self.tested.sort(key=k.__ne__)
                return False
        return True

    def affine(self, equations: Equations, point: int) -> tuple[Floats, Floats]:
        """The equations at one point, as a matrix and a right side."""
        matrix = np.zeros((len(equations.solved), self.system.unknowns + 1))
        for row, (pivot, value) in zip(matrix, equations.solved.items(), strict=True):
            row[pivot] = -1
            for unknown, x in value.items():
                if id(x) not in self._values:
                    self._values[id(x)] = x, x.at(self.points)
                row[unknown] = self._values[id(x)][1][point]
        return matrix[:, :-1], -matrix[:, CONSTANT]

    def solved(self, equations: Equations, point: int, objective: Floats | None = None) -> Floats:
        """The solution that is deepest in the cone, or one at which the objective is least."""
        (matrix, right), count = self.affine(equations, point), self.system.unknowns
        if not np.isfinite(matrix).all() or not np.isfinite(right).all():
            return -self.identity
        if len(matrix) == count:
            return np.asarray(np.linalg.solve(matrix, right), dtype=float)
        self.spend(work([block.size for block in self.system.blocks], len(matrix)) / 2)
        scale, traces = abs(right).max(initial=0) or 1, matrix @ self.identity
        if objective is not None:
            found = solve_floats(matrix, right / scale + 1e-10 * traces, objective, self.system.blocks)
            is_bounded = found.status != "unbounded" and abs(found.value) < 1e6
            return scale * found.primal if is_bounded else np.where(objective > 0, -np.inf, np.inf)
        # The unknowns are X + (shortfall - 1)*I and the shortfall.
        blocks, shortfall = [*self.system.blocks, Block(count, 1)], np.eye(1, count + 1, count)[0]
        found = solve_floats(np.column_stack([matrix, -traces]), right / scale - traces, shortfall, blocks)
        x = scale * (found.primal[:count] + (1 - found.primal[count]) * self.identity)
        if not np.isfinite(x).all():
            return -self.identity
        # The solver's residual must not pass for feasibility.
        x[list(equations.solved)] += matrix @ x - right
        return np.asarray(x)

    def cancellations(self) -> Iterator[Sequence[Row]]:
        """That a mixed term cancels, or that a minor of order 2 is largest along a free unknown."""
        pairs = [
            (b[i, i], b[j, j], b[i, j]) for b in self.matrices for i, j in combinations(range(b.size), 2)
        ]
        yield from ([{mixed: self.system.one}] for _, _, mixed in pairs)
        for t in self.free if len(self.free) < 3 else ():
            for a, b, mixed in pairs:
                slope: dict[int, Quotient] = {}
                for u, v, times in ((a, b, 1), (b, a, 1), (mixed, mixed, -2)):
                    if t in self.equations[u]:
                        add_to(slope, {v: self.equations[u][t]}, self.system.one.times(times))
                yield [slope]

    def kernels(self) -> Iterator[Sequence[Row]]:
        """A tight inequality has a worst case, which lies in the kernel of every solution."""
        centres = [self.solved(self.equations, k) for k in range(len(self.points))]
        for block in self.matrices:
            spectra = [np.linalg.eigh(block.of(x) / abs(x).max()) for x in centres]
            nullities = [np.count_nonzero(values < 1e-6) for values, _ in spectra]
            if not (nullity := int(np.median(nullities))):
                continue
            usual = [k for k, found in enumerate(nullities) if found == nullity]
            kernels = np.array([spectra[k][1][:, :nullity].T for k in usual])
            pivots: list[int] = []
            for j in range(block.size):
                sizes = np.linalg.svd(kernels[:, :, [*pivots, j]], compute_uv=False)
                pivots += [j] * bool(len(pivots) < nullity and np.median(sizes[:, -1]) > 1e-2)
            if len(pivots) < nullity:
                continue
            for vectors in (np.linalg.pinv(kernels[:, :, pivots]) @ kernels).transpose(1, 2, 0):
                vector = [self.guessed(entry, usual) for entry in vectors]
                if all(x is not None for x in vector):
                    yield [{block[i, j]: x for j, x in enumerate(vector) if x} for i in range(block.size)]

    def guessed(self, values: Floats, places: list[int]) -> Quotient | None:
        if np.median(abs(values)) < 1e-4:
            return self.system.one.times(0)
        self.spend(0.2)
        return next(guesses(values, values, self.points[places], self.system.factors), None)

    def choices(self) -> Iterator[Sequence[Row]]:
        """That a free unknown is a simple function within the range that it has at each point."""
        for t in self.free:
            objective = np.eye(1, self.system.unknowns, t)[0]
            low, high = (
                np.array(
                    [self.solved(self.equations, k, way * objective)[t] for k in range(len(self.points))]
                )
                for way in (1, -1)
            )
            self.spend(1)
            for x in islice(guesses(low, high, self.points, self.system.factors), _MOST_GUESSES):
                yield [{t: self.system.one, CONSTANT: -x}]
