"""Tries tactics on a goal until one closes it, within a limit on the work."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import TypeVar

from referee.arithmetic import NoValue, Undecided
from referee.kernel.proof import Rejected
from referee.language import ClaimError, Expr
from referee.prove.derivation import Derivation, Hint, Lines, Reference
from referee.prove.tactics import samples
from referee.prove.tactics.lemmas import routine
from referee.prove.tactics.terms import givens, is_scalar_formula

Tactic = Callable[["Prover", Derivation], object]
"""It closes the goal, perhaps after handing smaller goals back to the prover, or raises `Rejected`."""

Result = TypeVar("Result")

_DEEPEST = 30
_COST_BY_EFFORT = (1, 4, 30, 200)
"""A unit of work is about 10 ms."""
_SYMPY_COST = 1
_CALLS_PER_UNIT = 15_000


class Exhausted(BaseException):
    """The work or the time is spent. It is no `Exception`, since it must pass through SymPy."""


def require(condition: object) -> None:
    if not condition:
        raise Rejected("the tactic does not apply")


class Prover:
    def __init__(self, tactics: Sequence[Tactic], work: float, deadline: float | None = None) -> None:
        self.tactics, self.work, self.deadline = tactics, work, deadline
        self._calls, self._most_calls = 0, work * _CALLS_PER_UNIT
        self.open: list[Tactic] = []
        """The tactics that are waiting for the present goal."""
        self._goals: list[object] = []
        self._statements: list[Expr] = []

    def spend(self, units: float = 1) -> None:
        self.work -= units
        is_late = self.deadline is not None and time.monotonic() + units / 200 > self.deadline
        if self.work < 0 or self._calls > self._most_calls or is_late:
            raise Exhausted

    @contextmanager
    def metered(self) -> Iterator[None]:
        """For a search of SymPy's, which has no limit of its own: its function calls are counted.

        The count varies a little with what the process has done before. So it has an allowance apart, which
        only ends a search that runs away, and the prover's own work is charged a fixed price.
        """
        from sympy.core import cache, random

        self.spend(_SYMPY_COST)
        cache.clear_cache()
        random.seed(0)
        outer = sys.getprofile()

        def count(*_: object) -> None:
            self._calls += 1
            if self._calls % _CALLS_PER_UNIT == 0:
                self.spend(0)

        sys.setprofile(count)
        try:
            yield
        except (Rejected, ClaimError):
            raise
        except Exception as error:
            raise Rejected(f"SymPy gave up: {error}") from error
        finally:
            sys.setprofile(outer)

    def solve(self, d: Derivation) -> None:
        goal = d.goal.statement, givens(d.context)
        require(len(self._goals) < _DEEPEST and goal not in self._goals)
        require(samples.is_plausible(d.context, d.goal.statement))
        self._goals.append(goal)
        self._statements.append(d.goal.statement)
        try:
            untried = takewhile(lambda _: self._goals[-1] is goal, self.tactics)
            self.first(d, (partial(self._run, tactic, d) for tactic in untried))
        finally:
            self._goals.pop()
            self._statements.pop()

    @property
    def is_in_a_case(self) -> bool:
        """Whether the present goal is an open one again, under further assumptions."""
        return self._statements.count(self._statements[-1]) > 1

    def commit(self) -> None:
        """The present tactic loses nothing, so if it fails no other is tried on this goal."""
        self._goals[-1] = None

    def _run(self, tactic: Tactic, d: Derivation) -> None:
        self.spend(0.02)
        self.open.append(tactic)
        try:
            tactic(self, d)
        finally:
            self.open.pop()

    def first(self, d: Derivation, ways: Iterable[Callable[[], Result]]) -> Result:
        """What the first way that succeeds gives. The steps of those that fail are taken back."""
        for way in ways:
            before = dict(vars(d))
            try:
                return way()
            except (Rejected, ClaimError, NoValue, Undecided):
                vars(d).update(before)
        raise Rejected("no way succeeds")

    def succeeds(self, d: Derivation, way: Callable[[], object]) -> bool:
        try:
            self.first(d, [way])
        except Rejected:
            return False
        return True

    def close(self, d: Derivation, *hints: Hint, effort: int = 0) -> None:
        """By z3, from the hints and from what is routine about the goal's functions."""
        self.spend(_COST_BY_EFFORT[effort] * (1 + len(hints) / 5) + d.goal.statement.nodes / 60)
        usual = routine(d, d.goal.statement)
        if not d.attempt(*hints, *usual, effort=effort, careful=True):
            # A failure goes through every selection of premises, and these make each dearer.
            self.spend(len(usual))
            require(False)

    def have(self, d: Derivation, states: Expr | str, *hints: Hint, effort: int = 0) -> Reference:
        with d.block(str(states)) as inner:
            self.close(inner, *hints, effort=effort)
        return inner.fact

    def holds(self, d: Derivation, states: Expr | str, *hints: Hint) -> bool:
        """Whether a statement follows at once. If so it becomes a step."""
        return self.succeeds(d, lambda: self.have(d, states, *hints))

    def show(self, d: Derivation, states: Expr | str, *, let: Lines = (), assume: Lines = ()) -> Reference:
        """A step, by all the tactics."""
        with d.block(str(states), let=let, assume=assume) as inner:
            self.solve(inner)
        return inner.fact

    def aside(self, d: Derivation, states: Expr | str, *, let: Lines = (), assume: Lines = ()) -> Reference:
        """As `show`, but out of sight of the earlier steps, which would only slow z3."""
        with d.block(str(states), let=let, assume=assume) as inner:
            goal = inner.goal.statement
            is_plain, facts = is_scalar_formula(goal), inner.context.facts
            needed = {
                name: fact
                for name, fact in facts.items()
                if fact.role != "step" and (not is_plain or is_scalar_formula(fact.formula))
            }
            inner.context = replace(inner.context, facts=needed)
            self.solve(inner)
        return inner.fact
