"""Most violations in floats are rounding. This decides which are worth certifying, and in what form."""

from contextlib import suppress
from math import inf

import numpy as np

from referee.arithmetic import Array, Precise, Truth
from referee.arithmetic.rigorous import PRECISIONS
from referee.check import Outcome
from referee.language import Claim, Witness
from referee.search.certifying.certifier import QUICK, TOO_COSTLY, Certification, Certifier
from referee.search.certifying.exact import values_at, witness_at
from referee.search.certifying.record import Record
from referee.search.space import FAILURES, Batch, Candidate, Chart, Problem, complexity, simplest, stencil
from referee.search.space.projection import MET, Constraints, exact_solutions
from referee.search.space.resizing import trimmings
from referee.vocabulary import Frame

IRRATIONAL = (
    "the statement fails near this point, where the hypotheses have a solution with no short closed form"
)


class Triage:
    def __init__(self, certifier: Certifier, record: Record) -> None:
        self.certifier, self.record = certifier, record
        self.problem, self.budget = certifier.problem, certifier.problem.budget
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
            passing, place = 0, leaf.place.start
            if leaf.integer and not leaf.shape and leaf.name in layout.roles.lengths and row[place] > 256:
                while row[place] > 1.001 * passing + 1:
                    trial = np.where(np.arange(layout.width) == place, (passing + row[place]) // 2, row)
                    is_inside = trial[place] >= leaf.bounds[0]
                    if is_inside and len(self.problem.failing(layout, trial[None], clearly=True)):
                        row = trial
                    else:
                        passing = trial[place]
        return Candidate(layout, row)

    def _with_smaller_sizes(self, point: Candidate) -> Candidate:
        """For the same reason, a large matrix loses rows and columns while it still fails in floats."""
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
        if self.certifier.findings.suspect is None and results and Outcome.HOLDS not in outcomes:
            with suppress(*FAILURES):
                self._note_if_likely(point, results)
        return False

    def _note_if_likely(self, point: Candidate, results: list[Certification]) -> None:
        """A violation that the checker left open may be likely enough to keep the claim from `survived`."""
        problem, sizes = self.problem, abs(point.row[point.row != 0])
        if len(sizes) and not 1e-8 < sizes.min() <= sizes.max() < 1e8:
            return
        if problem.roles.inner_sizes is not None:
            unsure = next((result for result in results if result.outcome is Outcome.UNSURE), None)
            if unsure and unsure.witness is not None and _inner_searches_agree(problem, point):
                self.certifier.update(suspect=unsure.witness, reason=unsure.reason)
            return
        for result in (r for r in results if r.outcome is Outcome.UNSURE and point.layout.width <= 50):
            if result.witness is not None and _fails_in_mpmath(problem.claim, result.witness):
                self.certifier.update(suspect=result.witness, reason=result.reason)
                return
        is_trusted = self.budget.left > self.budget.total / 3 and not self._false_alarms
        is_costly = is_trusted and all(result.reason == TOO_COSTLY for result in results)
        is_excluded = all(result.outcome is Outcome.EXCLUDED for result in results)
        if is_costly or (is_excluded and problem.equations and _is_near_a_violation(problem, point)):
            suspect = witness_at(point.layout, point.row, problem.constants)
            self.certifier.update(suspect=suspect, reason=TOO_COSTLY if is_costly else IRRATIONAL)

    @property
    def _allowance(self) -> float:
        """With each false alarm, less work is spent on the word of floats."""
        return self.budget.total / (10 * self._false_alarms) + 0.004 if self._false_alarms else inf


def _fails_in_mpmath(claim: Claim, witness: Witness) -> bool:
    for system in (Precise(30), Precise(90)):
        with system.active():
            frame = Frame(system, values_at(claim, witness, system))
            is_met = all(frame(hypothesis) is Truth.TRUE for hypothesis in claim.hypotheses)
            if not is_met or frame(claim.conclusion) is Truth.TRUE:
                return False
    return True


def _inner_searches_agree(problem: Problem, point: Candidate) -> bool:
    """One search may only have fallen short, but several seldom miss an optimum widely by the same amount."""
    batch = problem.at(point.layout, np.tile(point.row, (8, 1)), noisy=True)
    measured = (goal.measure(batch.frame) for goal in problem.goals if goal.is_order or goal.is_equation)
    return any(
        (-gap > 0.05 * np.maximum(size, 1e-3)).all() and np.ptp(gap) < -gap[0] / 1e4 for gap, size in measured
    )


def _is_near_a_violation(problem: Problem, point: Candidate) -> bool:
    """The equations are regular at the point, and everything else is decided alike all around it."""
    chart, constraints = Chart(point.layout, point.row[None], False), Constraints(problem.hypotheses)
    width = len(chart.columns)
    batch = problem.at(point.layout, chart.near(1e-7 * stencil(width)))
    levels, equations = constraints.levels(batch), constraints.is_equation
    jacobian = (levels[1:] - levels[0])[:, equations] / 1e-7
    is_regular = width >= equations.sum() and np.linalg.svd(jacobian, compute_uv=False).min() > 1e-2
    is_inside = abs(levels[0, equations]).max() < MET and (levels[:, ~equations] > 1e-5).all()
    smooth = (g for g in problem.goals if g.is_order and all(part.head != "rank" for part in g.node.walk()))
    slacks = (goal.slack(batch.frame) for goal in smooth)
    return bool(is_inside and is_regular and any(s[0] < -1e-5 and np.ptp(s) < -s[0] / 100 for s in slacks))
