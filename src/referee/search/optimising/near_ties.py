"""Examines points at high precision, where floats see only a tie, noise or an overflow."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, count

import numpy as np

from referee.arithmetic import Array
from referee.arithmetic.rigorous import PRECISIONS
from referee.check import Outcome
from referee.search.certifying.certifier import QUICK
from referee.search.optimising.tuning import SHORTLIST_TURNS
from referee.search.sampling.explorer import Explorer
from referee.search.sampling.tuning import SIMPLE, STYLES
from referee.search.space import FAILURES, Candidate, Chart, complexity, simplest
from referee.search.space.numerals import nearest_short, recognised
from referee.search.space.projection import exact_solutions


def examine_near_ties(explorer: Explorer) -> Iterator[None]:
    certifier = explorer.certifier
    for step in count():
        kinds = SHORTLIST_TURNS if certifier.findings.example else ("passed", "passed", "")
        kind = kinds[step % len(kinds)]
        listed = _from_shortlist(explorer, kind, step)
        point = listed or _fresh(explorer, step)
        unseen = (kind == "no value" and listed is not None) or not explorer.record.has_values
        if point and certifier.price(point) < explorer.allowance:
            with suppress(*FAILURES):
                if kind in ("broken", "minimum") or step % 4 == 0:
                    _certify_shortened(explorer, point)
                _certify(explorer, point, unseen)
                if kind == "minimum":
                    yield from _newton(explorer, point)
        explorer.budget.work += 1e-4
        yield


def _from_shortlist(explorer: Explorer, kind: str, step: int) -> Candidate | None:
    shortlist = explorer.record.shortlist
    kept = shortlist[kind] or (shortlist["tied"] if kind in ("broken", "minimum", "passed") else [])
    if not kept:
        return None
    # The simplest of a few points takes turns with almost any one.
    few = explorer.random.sample(kept, min(len(kept), 6 if step % 2 == 0 else 2))
    point = min(few, key=lambda point: point.complexity if step % 2 == 0 else point.layout.width)
    kept.remove(point)
    explorer.budget.work += 5e-5 * len(few)
    return point


def _fresh(explorer: Explorer, step: int) -> Candidate | None:
    """A point whatever its float value, since floats may have none for the claim."""
    with suppress(*FAILURES):
        if layout := explorer.layout(min(1 + step // 8, 4)):
            batch = explorer.draw(layout, 1, SIMPLE if step % 4 else STYLES)
            with suppress(*FAILURES):
                if not explorer.problem.feasible(batch)[0] and explorer.budget.trials:
                    return None
            return Candidate(layout, batch.points[0]) if batch.inside[0] else None
    return None


def _certify(explorer: Explorer, point: Candidate, unseen: bool) -> None:
    """`unseen` says that floats have no value at the point, so that it is not yet a trial."""
    certifier, problem = explorer.certifier, explorer.problem
    precisions = PRECISIONS[:3] if explorer.random.random() < 0.3 else QUICK
    outcome = certifier.certify(point, precisions, explorer.allowance).outcome
    if unseen and outcome in (Outcome.HOLDS, Outcome.TIED):
        explorer.record.count_exact(point)
    worthwhile = certifier.findings.example is None or explorer.budget.total > 1
    if problem.equations and worthwhile and outcome in (Outcome.EXCLUDED, Outcome.UNSURE):
        batch = problem.at(point.layout, exact_solutions(problem, point))
        if (feasible := problem.feasible(batch)).any():
            certifier.certify(simplest(point.layout, batch.points[feasible]), QUICK, explorer.allowance)


def _certify_shortened(explorer: Explorer, point: Candidate) -> None:
    """An exact tie is at a short number or a closed form. A minimum places it to half the digits."""
    layout, row = point.layout, point.row
    if layout.width <= 6:
        explorer.budget.work += 3e-4 * layout.width
        for tolerance in (2e-7, 1e-5):
            closed = [next((value for value, _ in recognised(x, tolerance)), x) for x in row]
            short = np.array([0 if abs(x) < tolerance else nearest_short(x, tolerance) for x in row])
            _certify_simplest(explorer, point, np.where(layout.integer, row, np.vstack([short, closed])), 2)
    _certify_simplest(explorer, point, point.roundings(), 1)


def _certify_simplest(explorer: Explorer, point: Candidate, rows: Array, most: int) -> None:
    rows = explorer.problem.failing(point.layout, rows, clearly=False)
    for row in rows[np.argsort(complexity(point.layout, rows))[:most]]:
        explorer.certifier.certify(Candidate(point.layout, row), QUICK, explorer.allowance)


def _newton(explorer: Explorer, point: Candidate) -> Iterator[None]:
    """Newton's method on the exact margin, from a minimum that is a tie in floats."""
    certifier, layout = explorer.certifier, point.layout
    for size in (1e-6, 1e-9, 1e-12):
        chart = Chart(layout, point.row[None], False)
        width = len(chart.columns)
        axes, pairs = np.eye(width), list(combinations(range(min(width, 8)), 2))
        if not 0 < width <= 6 or certifier.price(point) * width**2 > explorer.budget.total / 60:
            return
        probes = np.vstack([np.zeros(width), axes, -axes, *(axes[i] + axes[j] for i, j in pairs)])
        margins = []
        for row in explorer.problem.at(layout, chart.near(size * probes)).points:
            margins.append(certifier.certify(Candidate(layout, row), (256,)).margin)
            yield
            if not margins[-1] > 0:
                return
        middle, above, below, mixed = np.split(np.array(margins), [1, 1 + width, 1 + 2 * width])
        hessian = np.diag(above + below - 2 * middle)
        for (i, j), margin in zip(pairs, mixed, strict=True):
            hessian[i, j] = hessian[j, i] = margin - above[i] - above[j] + middle[0]
        step = -size * np.linalg.lstsq(hessian, (above - below) / 2, rcond=1e-8)[0]
        point = Candidate(layout, explorer.problem.at(layout, chart.near(step[None])).points[0])
        if not 0 < certifier.certify(point, (256,)).margin < middle[0] / 2:
            return
