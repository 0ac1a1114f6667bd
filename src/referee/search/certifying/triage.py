"""Most violations in floats are rounding. This decides which are worth certifying, and in what form."""

from contextlib import suppress
from math import inf

import numpy as np

from referee.arithmetic import Array
from referee.arithmetic.rigorous import PRECISIONS
from referee.check import Outcome
from referee.search.certifying.certifier import QUICK, Certification, Certifier
from referee.search.certifying.likely import likely_violation
from referee.search.certifying.record import Record
from referee.search.space.batch import Batch
from referee.search.space.candidate import Candidate, complexity, simplest
from referee.search.space.problem import FAILURES
from referee.search.space.projection import exact_solutions
from referee.search.space.resizing import trimmings


class Triage:
    def __init__(self, certifier: Certifier, record: Record) -> None:
        self.certifier, self.record, self.problem, self.budget = (
            certifier,
            record,
            certifier.problem,
            certifier.problem.budget,
        )
        self._false_alarms = 0
        self._largest_error = 0.0
        """The most by which floats were seen to err without showing any noise, as in a slow series."""
        self._wasted = 0.0
        """The work spent on float violations that came to nothing."""

    def confirm(self, batch: Batch, feasible: Array) -> None:
        """Certify one of the batch's violations, if any stands out from the noise."""
        if self.certifier.findings.witness is not None or self._wasted > 0.3 * self.budget.spent + 0.01:
            return
        places = np.flatnonzero(feasible & batch.verdict.false)
        if not len(places):
            return
        before, layout = self.budget.spent, batch.layout
        most = min(max(self.problem.affordable(layout, self.budget.per_batch / 4), 2), 128)
        if len(places) > most:
            # Noise is mostly tiny or else total, so those in between come first.
            depth = -batch.verdict.slack[places]
            unlikely = 1.0 * (depth < 1e-8) + 0.5 * (depth > 0.99) + self.problem.rng.random(len(places))
            places = places[np.argsort(unlikely)[:most]]
        rows, slack = batch.points[places], batch.verdict.slack[places]
        significant = self.problem.significant(layout, rows)
        if significant.any():
            if (clear := significant & (-slack > 3 * self._largest_error)).any():
                significant = clear
            rows, slack = rows[significant], slack[significant]
            if self._certified(simplest(layout, rows)):
                self._certified(simplest(layout, rows[slack <= 0.99 * slack.min()]))
            else:
                self._largest_error = max(self._largest_error, min(-slack.max(), 1e-3))
        else:
            # A tie breaks a strict inequality, and it is at simple points that ties are exact.
            self.record.keep("broken", simplest(layout, rows))
        self._wasted += self.budget.spent - before

    def _with_fewer_terms(self, point: Candidate) -> Candidate:
        """A long sum costs far more to certify than to add up in floats, so its length is bisected first."""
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
                    is_inside = trial[place] >= leaf.bounds[0]
                    if is_inside and len(self.problem.failing(layout, trial[None], clearly=True)):
                        row = trial
                    else:
                        passing = trial[place]
        return Candidate(layout, row)

    def _with_smaller_sizes(self, point: Candidate) -> Candidate:
        """So is a large matrix, and so its rows and columns are dropped while it still fails in floats."""
        for name in point.layout.sizes:
            for share in (1 / 4, 1 / 2, 1 / 2, 3 / 4, 3 / 4):
                if self.certifier.price(point) > self.budget.total / 200 and point.layout.sizes[name] > 4:
                    with suppress(*FAILURES):
                        layout = point.layout.resized({name: int(share * point.layout.sizes[name])})
                        rows = self.problem.failing(layout, trimmings(point, layout)[::5], clearly=True)
                        point = Candidate(layout, rows[0]) if len(rows) else point
        return point

    def _certified(self, point: Candidate) -> bool:
        """Try to turn a clear float violation into a certified one."""
        point = self._with_smaller_sizes(self._with_fewer_terms(point))
        layout, results = point.layout, list[Certification]()
        rows = self.problem.failing(layout, point.roundings(), clearly=True)
        for row in (*rows[:1], *rows[1:][-1:]):
            near = Candidate(layout, row)
            # What floats see clearly seldom needs many bits.
            deep = self.certifier.price(near, PRECISIONS[2]) < self.budget.total / 10
            results.append(self.certifier.certify(near, PRECISIONS[: 2 + deep], self._allowance))
            if results[-1].outcome is Outcome.VIOLATED:
                return True
            if results[-1].outcome in (Outcome.HOLDS, Outcome.TIED) and self._false_alarms + (not deep):
                break
        if self.problem.equations and all(r.outcome in (Outcome.EXCLUDED, Outcome.UNSURE) for r in results):
            solutions = exact_solutions(self.problem, point)
            rows = self.problem.failing(layout, solutions, clearly=True)
            rows = rows if len(rows) else solutions[:2]
            for row in rows[np.argsort(complexity(layout, rows))][:4]:
                results.append(self.certifier.certify(Candidate(layout, row), QUICK, self._allowance))
                if results[-1].outcome is Outcome.VIOLATED:
                    return True
        outcomes = {result.outcome for result in results}
        self._false_alarms += bool(outcomes & {Outcome.HOLDS, Outcome.TIED, Outcome.NO_VALUE})
        is_open = self.certifier.findings.suspect is None and Outcome.HOLDS not in outcomes
        if is_open and (
            likely := likely_violation(self.problem, point, results, misled=self._false_alarms > 0)
        ):
            self.certifier.update(suspect=likely[0], reason=likely[1])
        return False

    @property
    def _allowance(self) -> float:
        """With each false alarm, less work is spent on the word of floats."""
        return self.budget.total / (10 * self._false_alarms) + 0.004 if self._false_alarms else inf
