"""When a violation that the checker left open is likely enough to keep a claim from `survived`."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from referee.arithmetic import Precise, Truth
from referee.check import Outcome
from referee.language import Claim, Witness
from referee.search.chart import Chart
from referee.search.exact import values_at, witness_at
from referee.search.judge import TOO_DEAR, Ruling
from referee.search.problem import FAILURES, Problem
from referee.search.projection import MET, Constraints
from referee.search.record import Point
from referee.vocabulary import Frame

_IRRATIONAL = (
    "the statement fails near this point, where the hypotheses have a solution with no short closed form"
)


def suspected(
    problem: Problem, point: Point, rulings: Sequence[Ruling], *, misled: bool
) -> tuple[Witness, str] | None:
    """The point and the reason. `misled` says that floats have already raised a false alarm on this claim."""
    sizes = abs(point.row[point.row != 0])
    if not rulings or (len(sizes) and not 1e-8 < sizes.min() <= sizes.max() < 1e8):
        return None
    with suppress(*FAILURES):
        for ruling in (r for r in rulings if r.outcome is Outcome.UNSURE and r.witness is not None):
            if point.layout.width <= 50 and _fails_in_mpmath(problem.claim, ruling.witness or {}):
                return ruling.witness or {}, ruling.reason
        early = problem.budget.left > problem.budget.total / 3
        if early and not misled and all(ruling.reason == TOO_DEAR for ruling in rulings):
            return witness_at(point.layout, point.row, problem.constants), TOO_DEAR
        excluded = all(ruling.outcome is Outcome.EXCLUDED for ruling in rulings)
        if excluded and problem.equations and _is_near_a_violation(problem, point):
            return witness_at(point.layout, point.row, problem.constants), _IRRATIONAL
    return None


def _fails_in_mpmath(claim: Claim, witness: Witness) -> bool:
    for system in (Precise(30), Precise(90)):
        with system.active():
            frame = Frame(system, values_at(claim, witness, system))
            if (
                any(frame(h) is not Truth.TRUE for h in claim.hypotheses)
                or frame(claim.conclusion) is Truth.TRUE
            ):
                return False
    return True


def _is_near_a_violation(problem: Problem, point: Point) -> bool:
    """The equations are regular at the point, and everything else is decided alike all around it."""
    chart, constraints = Chart(point.layout, point.row[None], False), Constraints(problem.hypotheses)
    width = len(chart.columns)
    steps = 1e-7 * np.eye(width + 1, width, -1)
    batch = problem.at(point.layout, chart.points(np.zeros(1, dtype=int), steps[None]))
    levels, equations = constraints.levels(batch), constraints.is_equation
    jacobian = (levels[1:] - levels[0])[:, equations] / 1e-7
    return bool(
        width >= equations.sum()
        and abs(levels[0, equations]).max() < MET
        and (levels[:, ~equations] > 1e-5).all()
        and np.linalg.svd(jacobian, compute_uv=False).min() > 1e-2
        and any(
            goal.is_order
            and all(side.head != "rank" for side in goal.node.walk())
            and np.ptp(slack) < -slack[0] / 100
            for goal in problem.goals
            for slack in [goal.slack(batch.frame)]
            if slack[0] < -1e-5
        )
    )
