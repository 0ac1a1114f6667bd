"""Moves points onto the hypotheses by Newton's method, and from there to points that meet them exactly."""

from collections.abc import Sequence

import numpy as np

from referee.arithmetic import Array
from referee.search.space.batch import Batch
from referee.search.space.candidate import Candidate
from referee.search.space.chart import Chart, stencil
from referee.search.space.conditions import Condition
from referee.search.space.layout import Layout
from referee.search.space.numerals import is_short, nearest_short, on_grid, rounded
from referee.search.space.problem import Problem

MET = 1e-12
"""A point this near to the constraints meets them."""
_INSIDE = 1e-9
"""A step aims this far inside an inequality."""
_STEP = 1e-7
_MOST_ENTRIES = 1_000_000


class Constraints:
    def __init__(self, conditions: Sequence[Condition]) -> None:
        self.conditions = conditions
        self.is_equation = np.zeros(0, dtype=bool)
        """Which columns of the last `levels` belong to equations."""

    def levels(self, batch: Batch) -> Array:
        parts = [condition.levels(batch.frame) for condition in self.conditions]
        if not parts:
            return np.zeros((batch.count, 0))
        kinds = [condition.is_equation for condition in self.conditions]
        self.is_equation = np.repeat(kinds, [part.shape[1] for part in parts])
        return np.hstack(parts)

    def excess(self, levels: Array) -> Array:
        return np.where(self.is_equation | ~(levels >= -MET / 1000), levels - _INSIDE * ~self.is_equation, 0)

    def distance(self, levels: Array) -> Array:
        return np.fmin(abs(self.excess(levels)).max(axis=-1, initial=0), np.inf)  # type: ignore[no-any-return]

    def met(self, problem: Problem, layout: Layout, rows: Array) -> Array:
        """The rows that meet the constraints."""
        batch = problem.at(layout, rows)
        return batch.points[batch.inside & (self.distance(self.levels(batch)) < MET)]


def finite(values: Array) -> Array:
    return np.where(abs(values) < 1e150, values, 0)


def least_step(jacobian: Array, change: Array) -> Array:
    """The shortest steps that make these changes. `jacobian[k, i]` is the effect of coordinate i."""
    jacobian, change = finite(jacobian), finite(change)
    gram = np.swapaxes(jacobian, -1, -2) @ jacobian
    ridge = 1e-11 * np.trace(gram, axis1=-2, axis2=-1)[..., None, None] + 1e-200
    weights = np.linalg.solve(gram + ridge * np.eye(gram.shape[-1]), change[..., None])
    return (jacobian @ weights)[..., 0]


def projected(
    problem: Problem,
    layout: Layout,
    rows: Array,
    relative: bool,
    constraints: Constraints | None = None,
    free: Array | None = None,
    rounds: int = 14,
) -> Array:
    """The rows, moved to meet the hypotheses where that succeeds. Only the entries that are `free` move."""
    chart, constraints = Chart(layout, rows, relative), constraints or Constraints(problem.hypotheses)
    if free is not None:
        chart.keep(np.asarray(free[:, chart.columns].any(axis=0)))
    width, alive = len(chart.columns), np.arange(len(rows))
    if not 0 < len(rows) * width**2 <= _MOST_ENTRIES:
        return rows
    movable = np.ones((len(rows), width)) if free is None else free[:, chart.columns]
    steps, probes = np.zeros((len(rows), width)), _STEP * stencil(width)
    best, closest = rows.copy(), np.full(len(rows), np.inf)
    crossed = np.zeros(len(rows), dtype=bool)
    for done in range(rounds):
        points = chart.points(alive, steps[alive, None] + probes)
        batch = problem.at(layout, points)
        levels = constraints.levels(batch).reshape(len(alive), width + 1, -1)
        if not done:
            start = constraints.excess(levels[:, 0])
        distance = constraints.distance(levels[:, 0])
        better = distance < closest[alive]
        going = (distance > 2e-16) & (distance < np.inf) & ((distance < 0.7 * closest[alive]) | (done < 6))
        going &= better | (closest[alive] > MET)
        best[alive[better]], closest[alive[better]] = batch.points[:: width + 1][better], distance[better]
        alive, levels = alive[going], levels[going]
        if not len(alive):
            break
        excess = constraints.excess(levels[:, 0])
        # Levels are logarithmic, which brings a far point near in a few steps but overshoots a simple root.
        # Once one has changed sign, take Newton's step for the residual itself.
        crossed[alive] |= (excess * start[alive] < 0).any(axis=1)
        excess = np.where(crossed[alive, None], np.tanh(excess), excess)
        jacobian = (levels[:, 1:] - levels[:, :1]) / _STEP * movable[alive, :, None]
        step = least_step(jacobian * (constraints.is_equation | (excess != 0))[:, None], -excess)
        steps[alive] += step / np.maximum(1, abs(step).max(axis=1, keepdims=True) / 3)
        problem.budget.work += 3e-4 + 1e-9 * jacobian.size * jacobian.shape[-1]
    return best if free is None else np.where(free, best, rows)


def shortened(problem: Problem, point: Candidate) -> Array:
    """Rows of short numbers near the point, which meet any equations."""
    return exact_solutions(problem, point) if problem.equations else point.roundings()


def exact_solutions(
    problem: Problem, point: Candidate, constraints: Constraints | None = None, count: int = 12
) -> Array:
    """Rows near the point that meet the equations with short numbers.

    Entries are rounded a few at a time, and the rest solved for. What is left at the end is determined by
    rationals, so it is often a rational or a closed form that can be recognised.
    """
    layout, rng = point.layout, problem.rng
    if not 0 < count * layout.width**2 <= _MOST_ENTRIES / 8:
        return point.row[None]
    rows, free = np.tile(point.row, (count, 1)), np.tile(~layout.integer, (count, 1))
    digits = np.resize([1, 2, 1, 3, 2, 4], count)[:, None]
    order = np.argsort(rng.random(rows.shape), axis=1)
    lines, constraints = np.arange(count)[:, None], constraints or Constraints(problem.hypotheses)
    loose = max(min(2 * constraints.levels(problem.at(layout, rows[:1])).shape[1] + 2, layout.width), 1)
    bulk = layout.width - loose
    for first, last in [(0, bulk)] * (bulk > 0) + [(k, k + 1) for k in range(bulk, layout.width)]:
        chosen = np.zeros_like(free)
        chosen[lines, order[:, first:last]] = True
        short = np.where(lines % 2, rounded(rows, digits), on_grid(rows, digits))
        trial = projected(
            problem, layout, np.where(chosen & free, short, rows), False, constraints, free & ~chosen, 8
        )
        batch = problem.at(layout, trial)
        met = (batch.inside & (constraints.distance(constraints.levels(batch)) < MET))[:, None]
        rows, free = np.where(met, batch.points, rows), free & ~(chosen & met)
    rows[free] = [0.0 if abs(x) < 1e-15 else nearest_short(x, 2e-14) for x in rows[free]]
    unrecognised = np.zeros_like(free)
    unrecognised[free] = [not is_short(x) for x in rows[free]]
    return rows if unrecognised.any(axis=1).all() else rows[~unrecognised.any(axis=1)]
