"""What the optimisers share: the function that they lower, and the points that they have reached."""

from dataclasses import dataclass

import numpy as np

from referee.arithmetic import Array
from referee.search.sampling.explorer import Explorer
from referee.search.space import NEAR_TIE, Batch, Candidate, Condition, Layout
from referee.search.space.projection import projected


@dataclass(frozen=True)
class Objective:
    """What an optimiser lowers, and how it may move."""

    goal: Condition
    relative: bool = False
    """Whether entries move by factors."""
    raw: bool = False
    """Whether to lower the gap itself, which has a slope where the sides differ in sign."""
    contrast: float = 0
    """If this is positive, the margin is divided by its value this far away.

    Near a trivial case of equality both vanish, so the descent is not drawn there, as it is to a violation.
    """
    held: frozenset[str] = frozenset()
    """These leaves keep their values, which closes the easy ways to a trivial equality."""
    past_zero: bool = False
    """Whether to go on below zero, to the worst violation."""

    def at(self, batch: Batch) -> Array:
        """The slack, stretched so that it has a slope even where one side dwarfs the other."""
        if self.raw or self.goal.has_one_term:
            value = np.arcsinh(self.goal.measure(batch.frame)[0])
        else:
            value = np.arctanh(self.goal.slack(batch.frame) * (1 - 1e-15))
        return np.where(batch.inside, value, np.nan)


class Optimiser:
    """`best` holds where each start has got to, and `values` the objective there."""

    def __init__(self, explorer: Explorer, layout: Layout, starts: Array, objective: Objective) -> None:
        self.explorer, self.problem = explorer, explorer.problem
        self.layout, self.objective = layout, objective
        self.best, self.values = starts.copy(), np.full(len(starts), np.inf)

    def finish(self) -> tuple[Array, Array]:
        """Record the minima that were reached. Returns them and their values, the lowest first."""
        order, problem, layout = np.argsort(self.values), self.problem, self.layout
        rows, may_stray = self.best[order], problem.equations and layout.width < 64
        batch = problem.at(layout, projected(problem, layout, rows[:4], False) if may_stray else rows[:32])
        self.explorer.record.enter(batch, feasible := problem.feasible(batch))
        self.explorer.confirm(batch, feasible)
        for row in batch.points[feasible & (abs(problem.tie_distance(batch)) < NEAR_TIE)][:2]:
            self.explorer.record.keep("minimum", Candidate(layout, row))
        return rows, self.values[order]
