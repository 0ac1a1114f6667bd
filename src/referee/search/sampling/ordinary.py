"""Ordinary points of a claim's domain, which have none of the coincidences that the search looks for."""

from collections.abc import Iterator, Sequence

import numpy as np

from referee.arithmetic import Array, NotUniform, Value
from referee.language import Variable
from referee.search.sampling import tuning
from referee.search.sampling.sources import RandomChooser, Sampler
from referee.search.space import FAILURES, Layout, Problem
from referee.search.space.projection import Constraints, projected
from referee.vocabulary import Form


def ordinary_points(problem: Problem) -> Iterator[tuple[Layout, Array, Array]]:
    """Batches of points that meet the hypotheses and nothing more, and where floats give them a value."""
    constants = np.array([x for x in problem.constants if abs(x) != 1])
    chooser = _OrdinaryChooser(problem.random, hints=[int(x) + 2 for x in constants if x in range(3, 65)])
    for turn in range(tuning.ORDINARY_LAYOUTS):
        if problem.budget.work > tuning.ORDINARY_WORK:
            return
        try:
            layout = problem.layout(chooser, 16 if turn % 4 < 3 else 256)
            count = problem.affordable(layout, tuning.ORDINARY_WORK / tuning.ORDINARY_LAYOUTS)
            count = min(count, tuning.ORDINARY_POINTS if turn else 8)
            batch = problem.drawn(layout, count, _OrdinarySampler(problem, count, constants, tuning.ORDINARY))
            if problem.equations:
                rows = projected(problem, layout, batch.points[:12], False, Constraints(problem.equations))
                batch = problem.at(layout, rows)
            if (feasible := problem.feasible(batch)).any():
                has_value = ~np.isnan(batch.verdict.slack)
                problem.note_cost(batch)
                yield layout, batch.points[feasible], has_value[feasible]
        except NotUniform:
            problem.make_uniform()
        except FAILURES:
            continue


class _OrdinaryChooser(RandomChooser):
    def size(self, name: str, low: float, high: float) -> int:
        size = self.random.choice([*tuning.ORDINARY_SIDES, *self.hints[:4]])
        return int(max(min(size if size > low else low + size - 2, high), low))

    def form(self, variable: Variable, forms: Sequence[Form], nested: bool) -> Form:
        return forms[0]


class _OrdinarySampler(Sampler):
    def _related(self, entries: Array, twin: Array) -> Array:
        return entries

    def _integers(self, entries: Array, low: Value, high: Value) -> Array:
        """Among infinitely many integers, 0 and 1 are not ordinary."""
        drawn = super()._integers(entries, low, high)
        is_special = (abs(drawn) < 2) & (high - low >= 15)
        return np.where(is_special, np.where(high >= 3, 3, -3), drawn)
