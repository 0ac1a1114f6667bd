"""The state that all methods of search share, and their common steps: draw a layout, and try a batch."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import inf

import numpy as np

from referee.arithmetic import Array, NotUniform, OutOfReach
from referee.language import Claim
from referee.search.certifying.certifier import Certifier
from referee.search.certifying.record import Record
from referee.search.certifying.triage import Triage
from referee.search.findings import Effort
from referee.search.sampling.sources import RandomChooser, Sampler
from referee.search.sampling.styles import Style
from referee.search.sampling.tuning import REACHES, SMALL_SIDES, STYLES
from referee.search.space import FAILURES, Batch, Budget, Layout, Problem, covers


class Explorer:
    def __init__(self, claim: Claim, effort: Effort) -> None:
        problem = Problem(claim, Budget(effort), effort.seed)
        self.problem, self.budget, self.random = problem, problem.budget, problem.random
        self.record, self.certifier = Record(problem), Certifier(problem)
        self._triages = [Triage(self.certifier, self.record) for _ in range(2)]
        self.last_failure = ""
        """Why the last batch that failed did so."""
        self.boost: dict[object, float] = {}
        """A method that is making progress enters here a factor on its share of the work."""
        self._too_costly: list[tuple[float, ...]] = []
        self.is_periodic = any(n.head in ("sin", "cos", "tan", "cot", "exp", "expm") for n in problem.nodes)

    @cached_property
    def _constants(self) -> Array:
        periods = [np.pi, np.pi / 2] if self.is_periodic else []
        return np.array([x for x in self.problem.constants if abs(x) != 1] + periods)

    def layout(
        self, largest: float = inf, sizes: Mapping[str, int] | None = None, smallest: int = 1, bias: float = 1
    ) -> Layout | None:
        """A random layout that is not known to cost too much."""
        problem = self.problem
        hints = [int(x) for x in self._constants if x == int(x) and 4 < x < 5000]
        for _ in range(6):
            reaches = [reach for reach in REACHES if reach <= 16 or largest > 4]
            reach = self.random.choices(reaches, [REACHES[reach] for reach in reaches])[0]
            try:
                chooser = RandomChooser(self.random, smallest, largest, hints, dict(sizes or {}), bias)
                layout = problem.layout(chooser, reach)
            except FAILURES as error:
                self.last_failure = str(error)
                continue
            if not self.is_too_costly(layout):
                return layout
        return None

    def confirm(self, batch: Batch, feasible: Array) -> None:
        """False alarms at extreme entries say nothing of shapes, so those have a triage of their own."""
        self._triages[batch.layout.roles.shaped].confirm(batch, feasible)

    @property
    def allowance(self) -> float:
        """The work that may go into examining a point exactly, where floats show no violation."""
        return self.budget.total / (40 if self.certifier.findings.example else 4)

    def small_layout(self, turn: int) -> Layout | None:
        smallest, largest = SMALL_SIDES[turn % len(SMALL_SIDES)]
        return self.layout(largest, smallest=smallest, bias=self.random.choice((1, 2, 2)))

    def is_too_costly(self, layout: Layout) -> bool:
        budget = self.budget
        return bool(budget.trials) and (
            layout.width > budget.largest_matrix
            or any(covers(layout.scale, scale) for scale in self._too_costly)
            or self.problem.forecast(layout) > budget.total / 2
        )

    def room(self, layout: Layout, seconds: float) -> float:
        """How many points a batch of so much work may hold."""
        seconds = max(seconds, self.problem.overhead(layout) / 2)
        return min(self.problem.affordable(layout, seconds), self.budget.largest_batch)

    def draw(self, layout: Layout, count: int, styles: Sequence[Style] = STYLES) -> Batch:
        problem = self.problem
        self.budget.work += (6e-5 + 2e-8 * count) * len(layout.leaves) + 2e-8 * count * layout.width
        return problem.drawn(layout, count, Sampler(problem, count, self._constants, styles))

    def sample(self, layout: Layout, seconds: float, styles: Sequence[Style] = STYLES) -> Batch | None:
        try:
            return self.attempt(self.draw(layout, int(self.room(layout, seconds)), styles))
        except FAILURES as error:
            self.failed(layout, error)
            return None

    def failed(self, layout: Layout, error: Exception) -> None:
        self.last_failure = str(error)
        if isinstance(error, NotUniform):
            self.problem.make_uniform()
        elif isinstance(error, OutOfReach) and max(layout.scale) > 8 and self.budget.trials:
            known = self.problem.costs.get(layout.scale)
            if known and self.problem.affordable(layout, inf) > 1:
                self.problem.costs[layout.scale] = known._replace(peak=4 * known.peak)
            else:
                self._too_costly.append(layout.scale)

    def attempt(self, batch: Batch) -> Batch | None:
        """Try the batch's points. The result holds those that meet the hypotheses."""
        problem, layout = self.problem, batch.layout
        self.budget.batches += 1
        feasible = problem.feasible(batch)
        if not feasible.any():
            if layout.scale not in problem.costs:
                problem.note_cost(batch, partial=True)
            return None
        known = problem.cost(layout)
        if feasible.mean() < 0.7 or (known and known.partial):
            most = problem.affordable(layout, 4 * self.budget.per_batch) if known and not known.partial else 1
            batch = problem.at(layout, batch.points[feasible][: max(most, 8 * (max(layout.scale) <= 4))])
            feasible = np.ones(batch.count, dtype=bool)
        self.record.enter(batch, feasible)
        self.budget.work += 3e-4 + 3e-8 * batch.count
        problem.note_cost(batch)
        cost = problem.costs[layout.scale]
        if cost.work + 2e-6 * cost.nodes > self.budget.total / 100 and max(layout.scale) > 4:
            self._too_costly.append(layout.scale)
        self.confirm(batch, feasible)
        batch.inside = feasible
        return batch
