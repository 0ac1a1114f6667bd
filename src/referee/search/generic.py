"""Whether a claim has a value at ordinary points, or only on a thin part of its domain.

`eig_min(A)` of a real matrix has one only if A is symmetric. What holds wherever it has a value is then no
theorem about all matrices. A mistake here makes a verdict `undecided`, or leaves it with its condition.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from referee.arithmetic import Array, Floats, NotUniform, Value
from referee.check import Outcome, examine
from referee.check.terms import TRUE, both, conjuncts, operator
from referee.check.valued import in_plain_terms, sufficient
from referee.language import Claim, Expr, Variable, Witness
from referee.search.budget import Budget
from referee.search.draws import ORDINARY, RandomChooser, Sampler
from referee.search.engine import search
from referee.search.findings import Effort
from referee.search.judge import QUICK, Judge
from referee.search.layout import Layout
from referee.search.problem import FAILURES, Problem
from referee.search.projection import Constraints, exact_solutions, projected
from referee.search.record import Point
from referee.vocabulary import CORE, Form
from referee.vocabulary.guards import is_infinity

_LAYOUTS = 24
_MOST_POINTS = 96
_MOST_WORK = 0.15
_EXAMINED = 3
_SIDES = (3, 3, 4, 5)
"""Each matrix of side 1 is symmetric, and so are half the orthogonal ones of side 2."""


@dataclass(frozen=True)
class Gap:
    """A part of a claim that had a value at no ordinary point. At one of them, that was certified."""

    part: Expr
    reason: str
    missing: Expr | None
    """The condition for its value that fails there."""


def thin_part(claim: Claim, seed: int) -> Gap | None:
    with Floats().active():
        gaps = _Gaps(claim, seed)
        return (
            gaps.in_domains()
            or gaps.in_all([*claim.hypotheses], [])
            or gaps.of(claim.conclusion, [*claim.hypotheses])
        )


def undefined_hypotheses(claim: Claim, seed: int) -> Iterator[Witness]:
    """Points at which a hypothesis has no value, and no other is false. The main search passes them over."""
    hypotheses = conjuncts(both(*claim.hypotheses))
    plain = [hypothesis for hypothesis in hypotheses if sufficient(hypothesis) == TRUE]
    if others := [hypothesis for hypothesis in hypotheses if hypothesis not in plain]:
        has_values = both(*(CORE.functions["iff"](other, other) for other in others))
        *_, found = search(claim.stating(has_values, plain), Effort(seed=seed, trials=200))
        yield from [] if found.no_value is None else [found.no_value]


@dataclass(frozen=True)
class _Gaps:
    claim: Claim
    seed: int

    def in_domains(self) -> Gap | None:
        for position, variable in enumerate(self.claim.variables):
            earlier = self.claim.variables[:position]
            names = {other.name for other in earlier}
            given = [part for part in conjuncts(both(*self.claim.hypotheses)) if part.free <= names]
            given = [part for part in given if sufficient(part) == TRUE]
            for end in (end for end in variable.args if not is_infinity(end) and sufficient(end) != TRUE):
                if gap := _gap(self.claim.stating(operator("==", end, end), given, earlier), end, self.seed):
                    return gap
        return None

    def in_all(self, statements: list[Expr], given: list[Expr]) -> Gap | None:
        """One may give another its value, as `A == A.T` does for `eig_min(A) > 0`, so order is no matter."""
        pending = sorted(conjuncts(both(*statements)), key=lambda part: sufficient(part) != TRUE)
        given, gaps = [*given], dict[Expr, Gap]()
        while len(gaps) < len(pending):
            part = next(part for part in pending if part not in gaps)
            if gap := self.of(part, given):
                gaps[part] = gap
            else:
                pending.remove(part)
                given.append(part)
                gaps.clear()
        return next(iter(gaps.values()), None)

    def of(self, statement: Expr, given: list[Expr]) -> Gap | None:
        """Each branch is judged among the points that reach it."""
        if sufficient(statement) == TRUE:
            return None
        match statement.head, statement.args:
            case "and", parts:
                return self.in_all([*parts], given)
            case "not", (part,):
                return self.of(part, given)
            case "implies", (premise, conclusion):
                return self.of(premise, given) or self.of(conclusion, [*given, premise])
            case "or", (first, *others):
                rest = operator("or", *others) if len(others) > 1 else others[0]
                return self.of(first, given) or self.of(rest, [*given, _denied(first)])
        return _gap(self.claim.stating(statement, given), statement, self.seed)


def _denied(statement: Expr) -> Expr:
    """As an equation if it is one, so that points can be moved onto it."""
    if statement.head == "!=":
        return operator("==", *statement.args)
    return statement.args[0] if statement.head == "not" else operator("not", statement)


def _gap(claim: Claim, part: Expr, seed: int) -> Gap | None:
    if not claim.variables:
        return None
    problem = Problem(claim, Budget(Effort()), seed)
    judge, unvalued, doubted = Judge(problem), list[Point](), 0
    for layout, rows, has_value in _ordinary_points(problem):
        if has_value.mean() > 0.5 or doubted > _EXAMINED:
            return None
        # Floats take a number that has underflowed for real, and a huge one for whole.
        for row in rows[has_value][:_EXAMINED]:
            doubted += 1
            if judge.hear(Point(layout, row)).outcome is not Outcome.NO_VALUE:
                return None
        unvalued += (Point(layout, row) for row in rows[~has_value][:1])
    for point in sorted(unvalued, key=lambda point: point.layout.width)[:_EXAMINED]:
        with suppress(*FAILURES):
            short = exact_solutions(problem, point)[:4] if problem.equations else judge.roundings(point)[:4]
            for row in short:
                ruling = judge.hear(Point(point.layout, row))
                if ruling.outcome is Outcome.NO_VALUE and ruling.witness is not None:
                    return Gap(part, ruling.reason, _missing(claim, part, ruling.witness))
    return None


def _missing(claim: Claim, part: Expr, point: Witness) -> Expr | None:
    for condition in conjuncts(in_plain_terms(part)):
        if examine(claim.stating(condition, ()), point, QUICK).outcome is Outcome.VIOLATED:
            return condition
    return None


def _ordinary_points(problem: Problem) -> Iterator[tuple[Layout, Array, Array]]:
    """Batches of points that meet the hypotheses and nothing more, and where floats give them a value."""
    constants = np.array([x for x in problem.constants if abs(x) != 1])
    chooser = _OrdinaryChooser(problem.random, hints=[int(x) + 2 for x in constants if x in range(3, 65)])
    for turn in range(_LAYOUTS):
        if problem.budget.work > _MOST_WORK:
            return
        try:
            layout = problem.layout(chooser, 16 if turn % 4 < 3 else 256)
            count = min(problem.affordable(layout, _MOST_WORK / _LAYOUTS), _MOST_POINTS if turn else 8)
            batch = problem.drawn(
                layout, count, _OrdinarySampler(problem.rng, problem.random, count, constants, ORDINARY)
            )
            if problem.equations:
                rows = projected(problem, layout, batch.points[:12], False, Constraints(problem.equations))
                batch = problem.at(layout, rows)
            if (admitted := problem.admitted(batch)).any():
                has_value = ~np.isnan(batch.verdict.slack)
                problem.note_cost(batch)
                yield layout, batch.points[admitted], has_value[admitted]
        except NotUniform:
            problem.make_uniform()
        except FAILURES:
            continue


class _OrdinaryChooser(RandomChooser):
    def size(self, name: str, low: float, high: float) -> int:
        size = self.random.choice([*_SIDES, *self.hints[:4]])
        return int(max(min(size if size > low else low + size - 2, high), low))

    def form(self, variable: Variable, forms: Sequence[Form], nested: bool) -> Form:
        return forms[0]


class _OrdinarySampler(Sampler):
    def _related(self, entries: Array, twin: Array) -> Array:
        return entries

    def _integers(self, entries: Array, low: Value, high: Value) -> Array:
        """Among infinitely many integers, 0 and 1 are not ordinary."""
        drawn = super()._integers(entries, low, high)
        is_special = (abs(drawn) < 2) & (high - low >= 15)
        return np.where(is_special, np.where(high >= 3, 3, -3), drawn)
