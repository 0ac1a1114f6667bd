"""Shares a budget among the ways of searching, and reports as it goes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from referee.arithmetic import Floats
from referee.arithmetic.rigorous import PRECISIONS
from referee.check import Outcome
from referee.language import Claim
from referee.search.budget import FIXED_SECONDS, Exhausted
from referee.search.explorer import Explorer
from referee.search.findings import Effort, Findings, Sighting
from referee.search.judge import QUICK
from referee.search.optimising import deepened, descending, evolving, growing
from referee.search.probing import counting_exactly, probing, resonating
from referee.search.problem import FAILURES
from referee.search.sampling import counting, sampling, solving, spreading, winding, zeroing
from referee.search.shrinking import Shrinker
from referee.search.strategies import hypothesising

Method = Callable[[Explorer], Iterator[None]]
"""A way of searching. It yields after each small step, and ends if it has nothing more to try."""

_REPORT_EVERY = 0.5
_STALE_STEPS = 2000
"""A search ends after so many steps in a row with no new point: a small domain is then used up."""


def search(claim: Claim, effort: Effort) -> Iterator[Findings]:
    """Look for a violation. Yields what is established whenever that changes, and once more at the end."""
    explorer = Explorer(claim, effort)
    last, reported = explorer.judge.findings, 0.0
    for _ in in_floats(_steps(explorer, effort)):
        if explorer.judge.findings is not last or explorer.budget.spent > reported + _REPORT_EVERY:
            last, reported = explorer.judge.findings, explorer.budget.spent
            yield _snapshot(explorer)
    yield _snapshot(explorer)


def in_floats(steps: Iterator[None]) -> Iterator[None]:
    """Take the steps until time is up. No state of NumPy's is left set between them."""
    while True:
        with Floats().active():
            try:
                next(steps)
            except (StopIteration, Exhausted, *FAILURES):
                return
        yield


def _snapshot(explorer: Explorer) -> Findings:
    found = explorer.judge.findings
    reason = found.reason
    if found.suspect is None and found.example is not None:
        reason = ""
    elif found.suspect is None and found.no_value is not None:
        reason = "the statement has no value at any point that was found to meet the hypotheses"
    elif not reason and explorer.budget.trials:
        reason = "the hypotheses hold in floats, but at no point that could be written exactly"
    elif not reason:
        reason = explorer.obstacle or "no point was found that meets the hypotheses"
    trials = max(explorer.budget.counted(), int(found.example is not None))
    return replace(found, trials=trials, coverage=explorer.record.coverage(), reason=reason)


def _steps(explorer: Explorer, effort: Effort) -> Iterator[None]:
    judge, budget, variables = explorer.judge, explorer.budget, explorer.problem.claim.variables
    for start in effort.starts if variables else ({},):
        judge.examine(start, dict.fromkeys(PRECISIONS, 0))
        yield
    # A given point is shown as it was given.
    if judge.findings.witness is not None or not variables or effort.trials == 0:
        return
    yield from hunt(explorer)
    if judge.findings.witness is None:
        _conclude(explorer)
    if judge.culprit:
        # A witness that was hard to find is worth more time.
        seconds = max(FIXED_SECONDS, min(budget.total / 3, 4 * budget.spent))
        if cost := explorer.problem.cost(judge.culprit.layout):
            # So is one that takes many steps to evaluate.
            seconds = max(seconds, 5e-4 * cost.nodes)
        with suppress(*FAILURES):
            yield from Shrinker(explorer, judge.culprit, seconds).steps()
        yield from deepened(explorer, judge.deepest, seconds / 8)


def _methods(explorer: Explorer) -> dict[Method, float]:
    """Each way of searching that suits the claim, with its share of the work."""
    problem, total = explorer.problem, explorer.budget.total
    symbols = [variable.symbol for variable in problem.claim.variables]
    integers = all(symbol.known("integer") and not symbol.is_matrix for symbol in symbols)
    has_margin = not all(goal.is_equation for goal in problem.goals)
    shares: dict[Method, float] = {
        sampling: 2.5 if total > 0.5 else 5,
        spreading: (5 if total > 0.5 else 0.7)
        * (problem.has_matrices and has_margin)
        / (1 + 3 * bool(problem.equations)),
        probing: 0.7 if has_margin and not integers else 1.2,
        resonating: 1,
        counting: 5 * (integers and len(symbols) == 1),
        counting_exactly: 4 * (integers and len(symbols) == 1),
        zeroing: 2 * (bool(problem.zeros) and not integers),
        solving: 1.5 if problem.equations else 0.3 * bool(problem.hypotheses),
        winding: 2 * (explorer.is_periodic and bool(problem.equations)),
        descending: (5 if total > 0.5 else 2.5) * (has_margin and not integers),
        evolving: 0.7 * (has_margin or bool(problem.hypotheses)),
        growing: 1.5 * (has_margin and any(symbol.name in problem.roles.shapes for symbol in symbols)),
        # Hypothesis draws on the constants in whatever modules are loaded, so its points are not repeatable.
        hypothesising: 0.4 * (total > 8 and not explorer.budget.is_by_trials),
    }
    return {method: share for method, share in shares.items() if share}


def hunt(explorer: Explorer) -> Iterator[None]:
    """Run the ways of searching by turns, until one of them has a certified violation."""
    budget, shares, stale = explorer.budget, _methods(explorer), 0
    running = {method: method(explorer) for method in shares}
    # All but sampling start a little late, so that an easy claim falls at once.
    used = {method: 0 if method is sampling else 2e-3 for method in shares}
    while used and not budget.over and explorer.judge.findings.witness is None and stale < _STALE_STEPS:
        method, before, trials = min(used, key=used.__getitem__), budget.spent, budget.trials
        budget.work += 2e-5
        try:
            next(running[method])
        except (StopIteration, *FAILURES):
            del used[method]
            continue
        used[method] += (budget.spent - before) / (shares[method] * explorer.promise.get(method, 1))
        stale = stale + 1 if budget.trials == trials > 0 and method is not counting_exactly else 0
        yield


def _conclude(explorer: Explorer) -> None:
    """Certify an example if there is none yet, and the tightest point."""
    judge, record = explorer.judge, explorer.record
    until = explorer.budget.work + FIXED_SECONDS
    for point in sorted(record.doubts["passed"], key=lambda point: point.ink)[:8]:
        if judge.findings.example is None and explorer.budget.work < until:
            judge.hear(point)
    if record.tightest:
        slack, point = record.tightest
        ruling = judge.hear(point, QUICK, explorer.budget.total / 10)
        if ruling.witness is not None and ruling.outcome in (Outcome.HOLDS, Outcome.TIED):
            margin = ruling.margin if ruling.margin >= 0 else float(slack)
            judge.update(tightest=Sighting(ruling.witness, margin))
