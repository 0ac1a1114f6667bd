"""Hypothesis strategies for a claim's variables, made from the same forms as the search's own points."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from referee.arithmetic import Array, Floats, Value
from referee.check import Outcome, examine
from referee.kernel.connectives import TRUE
from referee.language import Claim, ClaimError, Variable, Witness
from referee.search.certifying.exact import witness_at
from referee.search.findings import Effort
from referee.search.sampling.explorer import Explorer
from referee.search.sampling.sources import placed
from referee.search.space import FAILURES, Budget, Candidate, Exhausted, Leaf, Problem, complexity
from referee.search.space.projection import exact_solutions, projected
from referee.vocabulary import Form

if TYPE_CHECKING:
    from hypothesis.strategies import DrawFn, SearchStrategy

_ATTEMPTS = 4


def strategy_of_numbers(claim: Claim, largest: int) -> "SearchStrategy[Witness]":
    """Exact points that are certified to meet the claim's `let` and `assume`, with sizes up to `largest`.

    They shrink toward small sizes and the entries 0 and 1.
    """
    from hypothesis import reject
    from hypothesis import strategies as st

    # The statement plays no part in drawing a point, and may be slow to evaluate.
    premises = replace(claim, conclusion=TRUE)
    problem = Problem(claim, Budget(Effort()), 0)

    @st.composite
    def points(draw: "DrawFn") -> Witness:
        for _ in range(_ATTEMPTS):
            with Floats().active(), suppress(*FAILURES, ClaimError):
                point = drawn_point(problem, draw, largest)
                for row in _meeting_hypotheses(problem, point):
                    witness = witness_at(point.layout, row, problem.constants)
                    if examine(premises, witness, (64, 256)).outcome is Outcome.HOLDS:
                        return witness
        return reject()

    return points()


def sample_by_hypothesis(explorer: Explorer) -> Iterator[None]:
    """Hypothesis favours numbers that the other samplers do not, and it steers by the margin."""
    from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, target
    from hypothesis import strategies as st
    from hypothesis.errors import Flaky

    def attempt(data: st.DataObject) -> None:
        explorer.budget.work += 1e-3
        with suppress(*FAILURES, Exhausted):
            point = drawn_point(explorer.problem, data.draw, 6)  # type: ignore[arg-type]
            if explorer.is_too_costly(point.layout):
                return
            batch = explorer.problem.at(point.layout, point.row[None])
            if explorer.attempt(batch) and np.isfinite(slack := batch.verdict.slack[0]):
                target(-float(slack))

    quietly = settings(
        max_examples=40,
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.target),
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    while True:
        # What the search has learnt about costs can cut a draw short, which Hypothesis takes for flakiness.
        with suppress(Flaky):
            seed(explorer.random.getrandbits(32))(quietly(given(st.data())(attempt)))()
        yield


def drawn_point(problem: Problem, draw: "DrawFn", largest: int) -> Candidate:
    choices = _Choices(draw, largest)
    layout = problem.layout(choices, 8 * largest)
    return Candidate(layout, problem.drawn(layout, 1, choices.entries).points[0])


def _meeting_hypotheses(problem: Problem, point: Candidate) -> Array:
    layout, rows = point.layout, point.row[None]
    # A point must depend on Hypothesis's choices alone.
    problem.rng = np.random.default_rng(0)
    if problem.feasible(problem.at(layout, rows))[0]:
        return rows
    if not problem.hypotheses or not 0 < layout.width <= 64:
        return rows[:0]
    rows = projected(problem, layout, rows, False)
    if not problem.feasible(problem.at(layout, rows))[0]:
        return rows[:0]
    rows = exact_solutions(problem, Candidate(layout, rows[0]), count=4)
    return rows[np.argsort(complexity(layout, rows))]


class _Choices:
    def __init__(self, draw: "DrawFn", largest: int) -> None:
        from hypothesis import strategies as st

        self.draw, self.largest, self.st = draw, largest, st
        self.short = st.builds(
            lambda top, bottom: top / bottom, st.integers(-12, 12), st.sampled_from((1, 1, 2, 3, 4, 10))
        )
        self.number = st.one_of(
            st.integers(-1, 1),
            self.short,
            st.builds(lambda top, decade: float(f"{top}e{decade}"), st.integers(-99, 99), st.integers(-8, 4)),
        )

    def size(self, name: str, low: float, high: float) -> int:
        first = int(max(low, min(0, high)))
        span = self.draw(self.st.sampled_from((2, 2, 3, 3, 3, 5, 7, self.largest)))
        return self.draw(self.st.integers(first, int(min(high, first + span, max(first, self.largest)))))

    def form(self, variable: Variable, forms: Sequence[Form], nested: bool) -> Form:
        if nested or len(forms) == 1:
            return forms[0]
        return self.draw(self.st.sampled_from([f for f in forms for _ in range(max(1, round(f.weight)))]))

    def entries(self, leaf: Leaf, low: Value, high: Value) -> Array:
        number, first, last = self.number, np.min(low), np.max(high)
        if leaf.integer and first <= last:
            first, last = max(first, min(last, 0) - 10**6), min(last, max(first, 0) + 10**6)
            number = self.st.integers(int(first), int(last))
        # A large leaf repeats a short list, since Hypothesis allows a test only so many choices.
        count = leaf.size if leaf.size <= 64 else 23
        entries = np.resize(np.array([self.draw(number) for _ in range(count)], dtype=float), (1, leaf.size))
        return entries if leaf.integer else placed(entries, leaf, low, high, may_stay=True)
