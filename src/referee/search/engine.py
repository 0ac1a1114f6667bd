"""Shares a budget among the methods of search, and reports as it goes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from referee.arithmetic import Floats
from referee.arithmetic.rigorous import PRECISIONS
from referee.check import Outcome
from referee.check.formulas import is_abstract
from referee.language import Claim
from referee.search.certifying.certifier import QUICK
from referee.search.findings import Effort, Extremum, Findings
from referee.search.functions.by_kinds import search_by_kinds
from referee.search.optimising import methods as optimising
from referee.search.optimising.horizons import continuation_in_horizon
from referee.search.optimising.near_ties import examine_near_ties
from referee.search.restating.restatements import search_restated
from referee.search.sampling import methods as sampling
from referee.search.sampling.explorer import Explorer
from referee.search.sampling.integers import enumerate_exactly, enumerate_in_floats, try_convergents
from referee.search.sampling.optima import examine_simple_points
from referee.search.sampling.strategies import sample_by_hypothesis
from referee.search.shrinking.shrinker import Shrinker
from referee.search.space import FAILURES, FIXED_SECONDS, Exhausted
from referee.vocabulary.oracles.optima.work import charged_to

Method = Callable[[Explorer], Iterator[None]]
"""A method of search. It yields after each small step, and ends if it has nothing more to try."""

_REPORT_EVERY = 0.5
_STALE_STEPS = 2000
"""A search ends after so many steps in a row with no new point: a small domain is then used up."""


def search(claim: Claim, effort: Effort) -> Iterator[Findings]:
    """Look for a violation. Yields what is established whenever that changes, and once more at the end."""
    if any(map(is_abstract, claim.variables)):
        yield from search_by_kinds(claim, effort, search)
    else:
        yield from search_restated(claim, effort, _search_as_written)


def _search_as_written(claim: Claim, effort: Effort) -> Iterator[Findings]:
    explorer = Explorer(claim, effort)
    last, reported = explorer.certifier.findings, 0.0
    for _ in in_floats(_steps(explorer, effort)):
        if explorer.certifier.findings is not last or explorer.budget.spent > reported + _REPORT_EVERY:
            last, reported = explorer.certifier.findings, explorer.budget.spent
            yield _snapshot(explorer, effort)
    yield _snapshot(explorer, effort)


def in_floats(steps: Iterator[None]) -> Iterator[None]:
    """Take the steps until time is up. No state of NumPy's is left set between them."""
    while True:
        with Floats().active():
            try:
                next(steps)
            except (StopIteration, Exhausted, *FAILURES):
                return
        yield


def _snapshot(explorer: Explorer, effort: Effort) -> Findings:
    found = explorer.certifier.findings
    reason = found.reason
    if found.suspect is None and found.example is not None:
        reason = ""
    elif found.suspect is None and found.no_value is not None:
        reason = "the statement has no value at any point that was found to meet the hypotheses"
    elif not reason and explorer.budget.trials:
        reason = "the hypotheses hold in floats, but at no point that could be written exactly"
    elif not reason:
        reason = explorer.last_failure or "no point was found that meets the hypotheses"
    trials = explorer.budget.trials if effort.trials is None else min(explorer.budget.trials, effort.trials)
    trials = max(trials, int(found.example is not None))
    return replace(found, trials=trials, coverage=explorer.record.coverage(), reason=reason)


def _steps(explorer: Explorer, effort: Effort) -> Iterator[None]:
    certifier, budget, variables = explorer.certifier, explorer.budget, explorer.problem.claim.variables
    for start in effort.starts if variables else ({},):
        certifier.examine(start, dict.fromkeys(PRECISIONS, 0))
        yield
    # A given point is shown as it was given.
    if certifier.findings.witness is not None or not variables or effort.trials == 0:
        return
    yield from interleave(explorer)
    if certifier.findings.witness is None:
        _conclude(explorer)
    if certifier.counterexample:
        # A witness that was hard to find is worth more time.
        seconds = max(FIXED_SECONDS, min(budget.total / 3, 4 * budget.spent))
        if cost := explorer.problem.cost(certifier.counterexample.layout):
            # So is one that takes many steps to evaluate.
            seconds = max(seconds, 1e-3 * cost.nodes)
        with suppress(*FAILURES):
            yield from Shrinker(explorer, certifier.counterexample, seconds).steps()
        yield from optimising.maximise_violation(explorer, seconds / 8)


def _methods(explorer: Explorer) -> dict[Method, float]:
    """Each method that suits the claim, with its share of the work."""
    problem, total = explorer.problem, explorer.budget.total
    symbols = [variable.symbol for variable in problem.claim.variables]
    integers = all(symbol.known("integer") and not symbol.is_matrix for symbol in symbols)
    has_margin, is_long = problem.has_margin, total > 0.5
    has_sizes = any(symbol.name in problem.roles.shapes for symbol in symbols)
    has_spectra = problem.has_matrices and has_margin
    # An inner search gives a margin with few digits, and none at extreme scales.
    accuracy = 1 if problem.roles.inner_sizes is None else 0.2
    shares: dict[Method, float] = {
        sampling.in_all_styles: 2.5 if is_long else 5,
        sampling.over_wide_ranges: (5 if is_long else 0.7)
        * has_spectra
        * accuracy
        / (4 if problem.equations else 1),
        examine_near_ties: 0.7 if has_margin and not integers else 1.2,
        examine_simple_points: 6 * (problem.roles.inner_sizes is not None),
        try_convergents: 1,
        enumerate_in_floats: 5 * (integers and len(symbols) == 1),
        enumerate_exactly: 4 * (integers and len(symbols) == 1),
        sampling.find_roots: 2 * (bool(problem.zeros) and not integers),
        sampling.on_hypotheses: 1.5 if problem.equations else 0.3 * bool(problem.hypotheses),
        sampling.at_multiples_of_pi: 2 * (explorer.is_periodic and bool(problem.equations)),
        optimising.multistart_bfgs: (5 if is_long else 2.5) * (has_margin and not integers) * accuracy,
        optimising.evolution_strategy: 0.7 * (has_margin or bool(problem.hypotheses)),
        optimising.continuation_in_size: 1.5 * (has_margin and has_sizes),
        continuation_in_horizon: 4 * bool(problem.horizons),
        # Hypothesis draws on the constants in whatever modules are loaded, so its points are not repeatable.
        sample_by_hypothesis: 0.4 * (total > 8 and not explorer.budget.is_by_trials),
    }
    return {method: share for method, share in shares.items() if share}


def interleave(explorer: Explorer) -> Iterator[None]:
    """Run the methods by turns, until one of them has a certified violation."""
    budget, shares, stale = explorer.budget, _methods(explorer), 0
    running = {method: method(explorer) for method in shares}
    # All but sampling start a little late, so that an easy claim falls at once.
    used = {method: 0 if method is sampling.in_all_styles else 2e-3 for method in shares}
    while used and not budget.over and explorer.certifier.findings.witness is None and stale < _STALE_STEPS:
        method, before, trials = min(used, key=used.__getitem__), budget.spent, budget.trials
        budget.work += 2e-5
        try:
            with charged_to(budget.add):
                next(running[method])
        except (StopIteration, *FAILURES):
            del used[method]
            continue
        used[method] += (budget.spent - before) / (shares[method] * explorer.boost.get(method, 1))
        stale = stale + 1 if budget.trials == trials > 0 and method is not enumerate_exactly else 0
        yield


def _conclude(explorer: Explorer) -> None:
    """Certify an example if there is none yet, and the tightest point."""
    certifier, record = explorer.certifier, explorer.record
    until = explorer.budget.work + FIXED_SECONDS
    for point in sorted(record.shortlist["passed"], key=lambda point: point.complexity)[:8]:
        if certifier.findings.example is None and explorer.budget.work < until:
            certifier.certify(point)
    for slack, point in sorted(record.tightest.values(), key=lambda each: (each[0], each[1].layout.entries)):
        result = certifier.certify(point, QUICK, explorer.budget.total / 10)
        if result.witness is not None and result.outcome in (Outcome.HOLDS, Outcome.TIED):
            margin = result.margin if result.margin >= 0 else float(slack)
            certifier.update(tightest=Extremum(result.witness, margin))
            return
