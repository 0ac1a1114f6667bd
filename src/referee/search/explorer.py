"""The steps that every way of searching shares: draw a layout, try a batch, and certify what fails."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from math import inf

import numpy as np

from referee.arithmetic import Array, NotUniform, OutOfReach
from referee.arithmetic.rigorous import PRECISIONS
from referee.check import Outcome
from referee.language import Claim
from referee.search.batch import Batch
from referee.search.budget import Budget
from referee.search.draws import STYLES, RandomChooser, Sampler, Style
from referee.search.findings import Effort
from referee.search.judge import QUICK, Judge, Ruling
from referee.search.layout import Layout
from referee.search.problem import FAILURES, Problem, covers
from referee.search.projection import exact_solutions
from referee.search.record import NEAR_TIE, Point, Record, ink, simplest
from referee.search.resizing import trimmings
from referee.search.suspicion import suspected

_REACHES = {4: 3, 16: 6, 64: 4, 256: 2, 1024: 1.5, 8192: 1, 65536: 0.5, 2**20: 0.3}
_SMALL_SIDES = ((2, 2), (3, 3), (3, 3), (2, 2), (4, 4), (3, 3), (2, 3), (5, 6), (3, 3), (3, 3), (2, 8))
"""Matrices of side 2 have special properties, and a conjecture that holds for them mostly fails at side 3."""


class Explorer:
    def __init__(self, claim: Claim, effort: Effort) -> None:
        problem = Problem(claim, Budget(effort), effort.seed)
        self.problem, self.budget, self.random = problem, problem.budget, problem.random
        self.record, self.judge = Record(problem), Judge(problem)
        self.obstacle = ""
        """Why the last batch that failed did so."""
        self.promise: dict[object, float] = {}
        """By way of searching, a factor on its share of the work."""
        self._too_dear: list[tuple[float, ...]] = []
        self._false_alarms = 0
        self._largest_error = 0.0
        """The most by which floats were seen to err without showing any noise, as in a slow series."""
        self._wasted = 0.0
        """The work spent on float violations that came to nothing."""

    @cached_property
    def is_periodic(self) -> bool:
        claim = self.problem.claim
        heads = {node.head for tree in (*claim.hypotheses, claim.conclusion) for node in tree.walk()}
        return bool(heads & {"sin", "cos", "tan", "cot", "exp", "expm"})

    @cached_property
    def _constants(self) -> Array:
        periods = [np.pi, np.pi / 2] if self.is_periodic else []
        return np.array([x for x in self.problem.constants if abs(x) != 1] + periods)

    def layout(
        self,
        largest: float = inf,
        sizes: Mapping[str, int] | None = None,
        smallest: int = 1,
        bias: float = 1,
    ) -> Layout | None:
        """A random layout that is not known to be too dear."""
        problem = self.problem
        hints = [int(x) for x in self._constants if x == int(x) and 4 < x < 5000]
        for _ in range(6):
            reaches = [reach for reach in _REACHES if reach <= 16 or largest > 4]
            reach = self.random.choices(reaches, [_REACHES[reach] for reach in reaches])[0]
            try:
                chooser = RandomChooser(self.random, smallest, largest, hints, dict(sizes or {}), bias)
                layout = problem.layout(chooser, reach)
            except FAILURES as error:
                self.obstacle = str(error)
                continue
            if not self.is_too_dear(layout):
                return layout
        return None

    def small_layout(self, turn: int) -> Layout | None:
        smallest, largest = _SMALL_SIDES[turn % len(_SMALL_SIDES)]
        return self.layout(largest, smallest=smallest, bias=self.random.choice((1, 2, 2)))

    def is_too_dear(self, layout: Layout) -> bool:
        budget = self.budget
        return bool(budget.trials) and (
            layout.width > budget.largest_matrix
            or any(covers(layout.scale, scale) for scale in self._too_dear)
            or self.problem.forecast(layout) > budget.total / 2
        )

    def draw(self, layout: Layout, count: int, styles: Sequence[Style] = STYLES) -> Batch:
        problem = self.problem
        self.budget.work += (6e-5 + 2e-8 * count) * len(layout.leaves) + 2e-8 * count * layout.width
        return problem.drawn(layout, count, Sampler(problem.rng, self.random, count, self._constants, styles))

    def sample(self, layout: Layout, seconds: float, styles: Sequence[Style] = STYLES) -> Batch | None:
        count = min(self.problem.affordable(layout, seconds), self.budget.largest_batch)
        try:
            return self.attempt(self.draw(layout, int(count), styles))
        except FAILURES as error:
            self.failed(layout, error)
            return None

    def failed(self, layout: Layout, error: Exception) -> None:
        self.obstacle = str(error)
        if isinstance(error, NotUniform):
            self.problem.make_uniform()
        elif isinstance(error, OutOfReach) and max(layout.scale) > 8 and self.budget.trials:
            known = self.problem.costs.get(layout.scale)
            if known and self.problem.affordable(layout, inf) > 1:
                self.problem.costs[layout.scale] = known._replace(peak=4 * known.peak)
            else:
                self._too_dear.append(layout.scale)

    def attempt(self, batch: Batch) -> Batch | None:
        """Try the batch's points. The result holds those that meet the hypotheses."""
        problem, layout = self.problem, batch.layout
        self.budget.batches += 1
        admitted = problem.admitted(batch)
        if not admitted.any():
            if layout.scale not in problem.costs:
                problem.note_cost(batch, partial=True)
            return None
        known = problem.cost(layout)
        if admitted.mean() < 0.7 or (known and known.partial):
            most = 1 if known is None or known.partial else problem.affordable(layout, 4 * self.budget.slice)
            batch = problem.at(layout, batch.points[admitted][: max(most, 8 * (max(layout.scale) <= 4))])
            admitted = np.ones(batch.count, dtype=bool)
        self.record.enter(batch, admitted)
        self.budget.work += 3e-4 + 3e-8 * batch.count
        problem.note_cost(batch)
        cost = problem.costs[layout.scale]
        if cost.work + 2e-6 * cost.nodes > self.budget.total / 100 and max(layout.scale) > 4:
            self._too_dear.append(layout.scale)
        self.pursue(batch, admitted)
        batch.inside = admitted
        return batch

    def pursue(self, batch: Batch, admitted: Array) -> None:
        """Certify one of the batch's violations, if any stands out from the noise."""
        if self.judge.findings.witness is not None or self._wasted > 0.3 * self.budget.spent + 0.01:
            return
        places = np.flatnonzero(admitted & batch.verdict.false)
        if not len(places):
            return
        before, layout = self.budget.spent, batch.layout
        most = min(max(self.problem.affordable(layout, self.budget.slice / 4), 2), 128)
        if len(places) > most:
            # Noise is mostly tiny or else total, so those in between come first.
            depth = -batch.verdict.slack[places]
            unlikely = 1.0 * (depth < 1e-8) + 0.5 * (depth > 0.99) + self.problem.rng.random(len(places))
            places = places[np.argsort(unlikely)[:most]]
        rows, slack = batch.points[places], batch.verdict.slack[places]
        convincing = self.problem.convincing(layout, rows)
        if convincing.any():
            if (clear := convincing & (-slack > 3 * self._largest_error)).any():
                convincing = clear
            rows, slack = rows[convincing], slack[convincing]
            if self.certify(simplest(layout, rows)):
                self.certify(simplest(layout, rows[slack <= 0.99 * slack.min()]))
            else:
                self._largest_error = max(self._largest_error, min(-slack.max(), 1e-3))
        else:
            # A tie breaks a strict inequality, and it is at simple points that ties are exact.
            self.record.keep("broken", simplest(layout, rows))
        self._wasted += self.budget.spent - before

    def failing(self, layout: Layout, rows: Array, *, plainly: bool) -> Array:
        """The rows that may be violations: `plainly` so, or as far as floats can tell."""
        if len(rows) > (most := self.problem.affordable(layout, inf)) and self.problem.cost(layout):
            rows = rows[np.linspace(len(rows) - 1, 0, most).astype(int)[::-1]]
        batch = self.problem.at(layout, rows[-1:] if self.problem.pointwise else rows)
        admitted = self.problem.admitted(batch)
        if not admitted.any():
            return rows[:0]
        if not admitted.all():
            batch = self.problem.at(layout, batch.points[admitted])
        if not plainly:
            return batch.points[~(self.problem.nearness(batch) > NEAR_TIE)]
        rows = batch.points[batch.verdict.false]
        return rows[self.problem.convincing(layout, rows)] if len(rows) else rows

    def _with_fewer_terms(self, point: Point) -> Point:
        """A long sum is far dearer to certify than to add up in floats, so its length is bisected first."""
        layout, row = point.layout, point.row
        for leaf in layout.leaves:
            if (
                leaf.integer
                and leaf.size == 1
                and leaf.name in layout.roles.lengths
                and row[leaf.place.start] > 256
            ):
                passing, place = 0, leaf.place.start
                while row[place] > 1.001 * passing + 1:
                    trial = np.where(np.arange(layout.width) == place, (passing + row[place]) // 2, row)
                    if trial[place] >= leaf.bounds[0] and len(
                        self.failing(layout, trial[None], plainly=True)
                    ):
                        row = trial
                    else:
                        passing = trial[place]
        return Point(layout, row)

    def _with_smaller_sizes(self, point: Point) -> Point:
        """Likewise a large matrix."""
        for name in point.layout.sizes:
            for share in (1 / 4, 1 / 2, 1 / 2, 3 / 4, 3 / 4):
                if self.judge.price(point) > self.budget.total / 200 and point.layout.sizes[name] > 4:
                    with suppress(*FAILURES):
                        layout = point.layout.resized({name: int(share * point.layout.sizes[name])})
                        if len(rows := self.failing(layout, trimmings(point, layout)[::5], plainly=True)):
                            point = Point(layout, rows[0])
        return point

    def shortened(self, point: Point) -> Array:
        """Rows of short numbers near the point, which meet any equations."""
        return exact_solutions(self.problem, point) if self.problem.equations else self.judge.roundings(point)

    def certify(self, point: Point) -> bool:
        """Try to turn a plain float violation into a certified one."""
        point = self._with_smaller_sizes(self._with_fewer_terms(point))
        layout, rulings = point.layout, list[Ruling]()
        rows = self.failing(layout, self.judge.roundings(point), plainly=True)
        for row in (*rows[:1], *rows[1:][-1:]):
            near = Point(layout, row)
            # What floats see plainly seldom needs many bits.
            deep = self.judge.price(near, PRECISIONS[2]) < self.budget.total / 10
            rulings.append(self.judge.hear(near, PRECISIONS[: 2 + deep], self._allowance))
            if rulings[-1].outcome is Outcome.VIOLATED:
                return True
            if rulings[-1].outcome in (Outcome.HOLDS, Outcome.TIED) and self._false_alarms + (not deep):
                break
        if self.problem.equations and all(r.outcome in (Outcome.EXCLUDED, Outcome.UNSURE) for r in rulings):
            solutions = exact_solutions(self.problem, point)
            rows = self.failing(layout, solutions, plainly=True)
            rows = rows if len(rows) else solutions[:2]
            for row in rows[np.argsort(ink(layout, rows))][:4]:
                rulings.append(self.judge.hear(Point(layout, row), QUICK, self._allowance))
                if rulings[-1].outcome is Outcome.VIOLATED:
                    return True
        self._false_alarms += any(
            r.outcome in (Outcome.HOLDS, Outcome.TIED, Outcome.NO_VALUE) for r in rulings
        )
        is_open = self.judge.findings.suspect is None and all(r.outcome is not Outcome.HOLDS for r in rulings)
        if is_open and (suspicion := suspected(self.problem, point, rulings, misled=self._false_alarms > 0)):
            self.judge.update(suspect=suspicion[0], reason=suspicion[1])
        return False

    @property
    def _allowance(self) -> float:
        """With each false alarm, less work is spent on the word of floats."""
        return self.budget.total / (10 * self._false_alarms) + 0.004 if self._false_alarms else inf
