"""Whether a violation that the checker left open is likely enough to keep a claim from `survived`."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from referee.arithmetic import Precise, Truth
from referee.check import Outcome
from referee.language import Claim, Witness
from referee.search.certifying.certifier import TOO_COSTLY, Certification
from referee.search.certifying.exact import values_at, witness_at
from referee.search.space.candidate import Candidate
from referee.search.space.chart import Chart, stencil
from referee.search.space.problem import FAILURES, Problem
from referee.search.space.projection import MET, Constraints
from referee.vocabulary import Frame

_IRRATIONAL = (
    "the statement fails near this point, where the hypotheses have a solution with no short closed form"
)


def likely_violation(
    problem: Problem, point: Candidate, results: Sequence[Certification], *, misled: bool
) -> tuple[Witness, str] | None:
    """The point and the reason. `misled` says that floats have already raised a false alarm on this claim."""
    sizes = abs(point.row[point.row != 0])
    if not results or (len(sizes) and not 1e-8 < sizes.min() <= sizes.max() < 1e8):
        return None
    with suppress(*FAILURES):
        for result in (r for r in results if r.outcome is Outcome.UNSURE and point.layout.width <= 50):
            if result.witness is not None and _fails_in_mpmath(problem.claim, result.witness):
                return result.witness, result.reason
        early = problem.budget.left > problem.budget.total / 3
        if early and not misled and all(result.reason == TOO_COSTLY for result in results):
            return witness_at(point.layout, point.row, problem.constants), TOO_COSTLY
        excluded = all(result.outcome is Outcome.EXCLUDED for result in results)
        if excluded and problem.equations and _is_near_a_violation(problem, point):
            return witness_at(point.layout, point.row, problem.constants), _IRRATIONAL
    return None


def _fails_in_mpmath(claim: Claim, witness: Witness) -> bool:
    for system in (Precise(30), Precise(90)):
        with system.active():
            frame = Frame(system, values_at(claim, witness, system))
            is_met = all(frame(hypothesis) is Truth.TRUE for hypothesis in claim.hypotheses)
            if not is_met or frame(claim.conclusion) is Truth.TRUE:
                return False
    return True


def _is_near_a_violation(problem: Problem, point: Candidate) -> bool:
    """The equations are regular at the point, and everything else is decided alike all around it."""
    chart, constraints = Chart(point.layout, point.row[None], False), Constraints(problem.hypotheses)
    width = len(chart.columns)
    batch = problem.at(point.layout, chart.near(1e-7 * stencil(width)))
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
