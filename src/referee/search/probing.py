"""The ways of searching that work at high precision, where floats see only a tie, noise or an overflow."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, count

import numpy as np
from mpmath import mp

from referee.arithmetic import Array, NoValue, Precise
from referee.arithmetic.rigorous import PRECISIONS
from referee.check import Outcome
from referee.language import Expr
from referee.search.chart import Chart
from referee.search.draws import SIMPLE, STYLES
from referee.search.explorer import Explorer
from referee.search.judge import QUICK, TOO_DEAR
from referee.search.layout import Like, reach_for
from referee.search.numerals import nearest_short, recognised
from referee.search.problem import FAILURES
from referee.search.projection import exact_solutions
from referee.search.record import Point, ink, simplest
from referee.vocabulary import evaluate

_ROUND = ("broken", "minimum", "tied", "no value", "tied", "", "minimum", "passed", "tied")
_PERIODS = {"floor": 1, "ceil": 1, **dict.fromkeys(("sin", "cos", "tan", "cot"), mp.pi)}


def probing(explorer: Explorer) -> Iterator[None]:
    judge = explorer.judge
    for step in count():
        kind = _ROUND[step % len(_ROUND)] if judge.findings.example else ("passed", "passed", "")[step % 3]
        doubt = _doubt(explorer, kind, step)
        point = doubt or _fresh(explorer, step)
        unseen = (kind == "no value" and doubt is not None) or not explorer.record.has_values
        if point and judge.price(point) < _allowance(explorer):
            with suppress(*FAILURES):
                if kind in ("broken", "minimum") or step % 4 == 0:
                    _hear_shortened(explorer, point)
                _hear(explorer, point, unseen)
                if kind == "minimum":
                    yield from polishing(explorer, point)
        explorer.budget.work += 1e-4
        yield


def _allowance(explorer: Explorer) -> float:
    return explorer.budget.total / (40 if explorer.judge.findings.example else 4)


def _doubt(explorer: Explorer, kind: str, step: int) -> Point | None:
    doubts = explorer.record.doubts
    kept = doubts[kind] or (doubts["tied"] if kind in ("broken", "minimum", "passed") else [])
    if not kept:
        return None
    # By turns the simplest of a few, and any one.
    few = explorer.random.sample(kept, min(len(kept), 6 if step % 2 == 0 else 2))
    kept.remove(point := min(few, key=lambda point: point.ink if step % 2 == 0 else point.layout.width))
    explorer.budget.work += 5e-5 * len(few)
    return point


def _fresh(explorer: Explorer, step: int) -> Point | None:
    """A point whatever its float value, since floats may have none for the claim."""
    with suppress(*FAILURES):
        if layout := explorer.layout(min(1 + step // 8, 4)):
            batch = explorer.draw(layout, 1, SIMPLE if step % 4 else STYLES)
            with suppress(*FAILURES):
                if not explorer.problem.admitted(batch)[0] and explorer.budget.trials:
                    return None
            return Point(layout, batch.points[0]) if batch.inside[0] else None
    return None


def _hear(explorer: Explorer, point: Point, unseen: bool) -> None:
    """`unseen` says that floats have no value at the point, so that it is not yet a trial."""
    judge, problem = explorer.judge, explorer.problem
    precisions = PRECISIONS[:3] if explorer.random.random() < 0.3 else QUICK
    outcome = judge.hear(point, precisions, _allowance(explorer)).outcome
    if unseen and outcome in (Outcome.HOLDS, Outcome.TIED):
        explorer.record.count_exact(point)
    worthwhile = judge.findings.example is None or explorer.budget.total > 1
    if problem.equations and worthwhile and outcome in (Outcome.EXCLUDED, Outcome.UNSURE):
        batch = problem.at(point.layout, exact_solutions(problem, point))
        if (admitted := problem.admitted(batch)).any():
            judge.hear(simplest(point.layout, batch.points[admitted]), QUICK, _allowance(explorer))


def _hear_shortened(explorer: Explorer, point: Point) -> None:
    """An exact tie is at a short number or a closed form. A minimum places it to half the digits."""
    layout, row = point.layout, point.row
    if layout.width <= 6:
        explorer.budget.work += 3e-4 * layout.width
        for tolerance in (2e-7, 1e-5):
            closed = [next((value for value, _ in recognised(x, tolerance)), x) for x in row]
            short = np.array([0 if abs(x) < tolerance else nearest_short(x, tolerance) for x in row])
            _hear_simplest(
                explorer, Point(layout, row), np.where(layout.integer, row, np.vstack([short, closed])), 2
            )
    _hear_simplest(explorer, point, explorer.judge.roundings(point), 1)


def _hear_simplest(explorer: Explorer, point: Point, rows: Array, most: int) -> None:
    rows = explorer.failing(point.layout, rows, plainly=False)
    for row in rows[np.argsort(ink(point.layout, rows))[:most]]:
        explorer.judge.hear(Point(point.layout, row), QUICK, _allowance(explorer))


def polishing(explorer: Explorer, point: Point) -> Iterator[None]:
    """Newton's method on the exact margin, from a minimum that is a tie in floats."""
    judge, layout, owner = explorer.judge, point.layout, np.zeros(1, dtype=int)
    for size in (1e-6, 1e-9, 1e-12):
        chart = Chart(layout, point.row[None], False)
        width = len(chart.columns)
        axes, pairs = np.eye(width), list(combinations(range(min(width, 8)), 2))
        if not 0 < width <= 6 or judge.price(point) * width**2 > explorer.budget.total / 60:
            return
        stencil = np.vstack([np.zeros(width), axes, -axes, *(axes[i] + axes[j] for i, j in pairs)])
        margins = []
        for row in explorer.problem.at(layout, chart.points(owner, size * stencil[None])).points:
            margins.append(judge.hear(Point(layout, row), (256,)).margin)
            yield
            if not margins[-1] > 0:
                return
        middle, above, below, mixed = np.split(np.array(margins), [1, 1 + width, 1 + 2 * width])
        hessian = np.diag(above + below - 2 * middle)
        for (i, j), margin in zip(pairs, mixed, strict=True):
            hessian[i, j] = hessian[j, i] = margin - above[i] - above[j] + middle[0]
        step = -size * np.linalg.lstsq(hessian, (above - below) / 2, rcond=1e-8)[0]
        point = Point(layout, explorer.problem.at(layout, chart.points(owner, step[None, None])).points[0])
        if not 0 < judge.hear(point, (256,)).margin < middle[0] / 2:
            return


def counting_exactly(explorer: Explorer) -> Iterator[None]:
    """For a claim about one integer: each value in turn, since floats lose the last digits of a large one."""
    variable, judge = explorer.problem.claim.variables[0], explorer.judge
    if layout := explorer.layout(1):
        low = layout.sizes[variable.name] if layout.sizes else np.clip(0, layout.low[0], layout.high[0])
        for n in count(int(low)):
            with suppress(NoValue):
                layout = explorer.problem.layout(Like({variable.name: n}, None), reach_for(n - low))
                batch = explorer.problem.at(layout, np.full((1, layout.width), float(n)))
                if layout.sizes.get(variable.name, n) != n or (batch.points != n).any():
                    return
                if explorer.is_too_dear(layout):
                    return
                if explorer.attempt(batch):
                    point = Point(layout, batch.points[0])
                    if judge.hear(point, QUICK, _allowance(explorer)).reason == TOO_DEAR:
                        return
            yield


def resonating(explorer: Explorer) -> Iterator[None]:
    """`floor(a*n)` and `sin(a*n)` misbehave at the denominators of the convergents of a/period."""
    for node in explorer.problem.claim.conclusion.walk():
        if node.head in _PERIODS and len(node.free) == 1 and (layout := explorer.layout(3)):
            for leaf in (leaf for leaf in layout.leaves if leaf.integer and {leaf.name} == node.free):
                with suppress(*FAILURES):
                    row = explorer.draw(layout, 1, SIMPLE).points[0]
                    for denominator in _denominators(node, leaf.name):
                        row = np.where(np.arange(layout.width) == leaf.place.start, denominator, row)
                        if leaf.bounds[0] <= denominator <= leaf.bounds[1]:
                            explorer.judge.hear(Point(layout, row))
                            yield


def _denominators(node: Expr, name: str) -> list[int]:
    system, found, (before, last) = Precise(120), [], (0, 1)
    if any(part.is_function for part in node.walk()):
        return []
    with system.active():
        first, second = (evaluate(node.args[0], system, {name: mp.mpf(10**40 + k)}) for k in (0, 1))
        rest = mp.frac(mp.re(second - first) / _PERIODS[node.head])
        while rest > 1e-20 and last < 2**53:
            found.append(last)
            before, last, rest = last, before + last * int(1 / rest), mp.frac(1 / rest)
    return found
