"""The methods that follow a margin down: from random starts, and from one size up to the next."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from math import inf

import numpy as np

from referee.arithmetic import Array
from referee.check import Outcome
from referee.search.certifying.certifier import QUICK
from referee.search.findings import Extremum
from referee.search.optimising import tuning
from referee.search.optimising.descent import Descent
from referee.search.optimising.evolution import Evolution
from referee.search.optimising.optimiser import Objective
from referee.search.sampling.explorer import Explorer
from referee.search.sampling.methods import projected_batch
from referee.search.space import FAILURES, NEAR_TIE, Candidate, Layout, simplest
from referee.search.space.projection import shortened
from referee.search.space.resizing import refitted


def multistart_bfgs(explorer: Explorer) -> Iterator[None]:
    random, refills = explorer.random, int(5 * explorer.budget.total**0.5)
    for turn in count():
        if explorer.problem.has_matrices:
            layout = explorer.small_layout(turn)
        else:
            layout = explorer.layout(random.choice((3, 6, 16, 32)), smallest=random.choice((1, 2, 3)))
        if layout and not layout.integer.all() and layout.width <= tuning.WIDEST_AT_RANDOM:
            with suppress(*FAILURES):
                objective = random_objective(explorer)
                objective = _escaping(explorer, layout, objective) if turn else objective
                starts = starting_points(explorer, layout, objective)
                yield from descend(explorer, layout, starts, objective, 50, refills)
        yield


def evolution_strategy(explorer: Explorer) -> Iterator[None]:
    while True:
        layout = explorer.layout(explorer.random.choice((3, 4, 6, 16, inf)), smallest=2)
        if layout and layout.width:
            with suppress(*FAILURES):
                objective = Objective(explorer.random.choice(explorer.problem.goals))
                starts = starting_points(explorer, layout, objective, rough=True)
                yield from evolve(explorer, layout, starts, objective, 30)
        yield


def continuation_in_size(explorer: Explorer) -> Iterator[None]:
    """Many claims first fail at some large size, at a point much like the tightest of a smaller one."""
    for turn in count():
        explorer.boost[continuation_in_size] = 1
        layout = explorer.layout(3, smallest=2, bias=1 if turn % 2 else inf)
        if layout and layout.sizes:
            with suppress(*FAILURES):
                yield from _continued(explorer, layout, turn)
        yield


def _continued(explorer: Explorer, layout: Layout, turn: int) -> Iterator[None]:
    random, objective, ratios = explorer.random, random_objective(explorer), tuning.GROWTH_RATIOS
    names = [name for name in layout.sizes if "." not in name]
    names = [name for name in names if random.random() < 0.7] or names
    best, ratio = np.zeros((0, layout.width)), random.choice(ratios) if turn else ratios[1]
    lowest, ties, stalls = inf, 0, 0
    # Where every size ends in a tie there is no trend, and only a cheap claim is worth the climb.
    while stalls < 2 and (ties < 3 or _is_cheap(explorer, layout, 8 * layout.width)):
        larger = layout.resized({name: int(layout.sizes[name] * ratio + 1) for name in names})
        if larger.sizes == layout.sizes or explorer.is_too_costly(larger):
            return
        starts = starting_points(explorer, larger, objective, refitted(best, layout, larger), rough=True)
        layout, values = larger, np.zeros(0)
        if layout.width <= tuning.WIDEST and _is_cheap(explorer, layout, layout.width):
            starts, values = yield from descend(explorer, layout, starts, objective, 20 if ties else 30)
        if layout.width > 12 and _is_cheap(explorer, layout, 40):
            starts, values = yield from evolve(explorer, layout, starts, objective, 4)
        best = starts[:2]
        if len(values) and values[0] < NEAR_TIE:
            ties += 1
        elif len(values):
            ties, stalls = 0, 0 if values[0] < 0.995 * lowest else stalls + 1
            lowest = min(lowest, values[0])
        # The climb gets more of the budget while the margin falls, and less while it only ties.
        explorer.boost[continuation_in_size] = 0.5 if ties > 1 or stalls else 1 if ties else 4
        yield


def _is_cheap(explorer: Explorer, layout: Layout, points: int) -> bool:
    return explorer.problem.affordable(layout, explorer.budget.total / 300) >= points


def random_objective(explorer: Explorer) -> Objective:
    random, goals = explorer.random, explorer.problem.goals
    goal = random.choice([goal for goal in goals if not goal.is_equation] or goals)
    signed = goal.is_order and not all(side.known("nonnegative") for side in goal.sides)
    return Objective(goal, relative=random.random() < 0.4, raw=signed and random.random() < 0.12)


def _escaping(explorer: Explorer, layout: Layout, objective: Objective) -> Objective:
    """Where there are cases of equality, a descent must at times be kept from falling into them."""
    random, luck = explorer.random, explorer.random.random()
    if not explorer.record.has_ties or luck < 0.35:
        return objective
    if luck < 0.55:
        return replace(objective, raw=False, contrast=random.choice((0.1, 0.4)))
    # Hold the scalars and perhaps the vectors, such as spectra, or else one variable.
    narrowest, variable = random.choice((0, 1)), random.choice(layout.leaves).name.partition(".")[0]
    held = {leaf.name for leaf in layout.leaves if sum(side > 1 for side in leaf.shape) <= narrowest}
    if len(held) == len(layout.leaves) or random.random() < 0.25:
        held = {leaf.name for leaf in layout.leaves if leaf.name.partition(".")[0] == variable}
    return objective if len(held) == len(layout.leaves) else replace(objective, held=frozenset(held))


def starting_points(
    explorer: Explorer, layout: Layout, objective: Objective, given: Sequence[Array] = (), rough: bool = False
) -> Array:
    """Points that meet the hypotheses and are no ties. The lowest alternate with random ones."""
    problem, seconds = explorer.problem, explorer.budget.per_batch / 2
    if problem.pointwise:
        return np.zeros((0, layout.width))
    styles = explorer.random.choice(tuning.ROUGH_STARTS if rough else tuning.SMOOTH_STARTS)
    if problem.cost(layout) is None:
        explorer.sample(layout, seconds, styles)
    batches = [explorer.sample(layout, seconds, styles)]
    if problem.hypotheses and (batches[0] is None or batches[0].inside.sum() < 8):
        batches.append(projected_batch(explorer, layout, seconds))
    if given:
        batches.append(explorer.attempt(problem.at(layout, np.vstack(given))))
    tried = [batch for batch in batches if batch]
    if not tried:
        return np.zeros((0, layout.width))
    rows, values = np.vstack([b.points for b in tried]), np.concatenate([objective.at(b) for b in tried])
    usable = np.flatnonzero(values > (-inf if objective.goal.is_equation else NEAR_TIE))
    lowest = usable[np.argsort(values[usable])]
    order = np.stack([lowest, problem.rng.permutation(usable)], axis=1).ravel()[:600]
    return rows[order[np.sort(np.unique(order, return_index=True)[1])]]  # type: ignore[no-any-return]


Progress = Generator[None, None, tuple[Array, Array]]
"""Yields after each step, and returns the points reached and their values, lowest first."""


def descend(
    explorer: Explorer, layout: Layout, starts: Array, objective: Objective, iterations: int, refills: int = 0
) -> Progress:
    if not len(starts) or layout.integer.all():
        return starts, np.zeros(len(starts))
    points = (layout.width + len(tuning.STEP_LENGTHS) + 1) * (2 if objective.contrast else 1)
    seconds = explorer.budget.per_batch * (0.4 if refills else 0.15) + 3e-4
    room = explorer.room(layout, seconds)
    parallel = int(min(max(room // points, 1 + (refills > 0)), 64, 2e5 // layout.width**2 + 1))
    descent = Descent(explorer, layout, starts[: parallel * (1 + refills // 2)], objective)
    yield from descent.run(parallel, iterations, refills)
    return descent.finish()


def evolve(
    explorer: Explorer, layout: Layout, starts: Array, objective: Objective, generations: int
) -> Progress:
    if not len(starts):
        return starts, np.zeros(0)
    room = explorer.room(layout, explorer.budget.per_batch / 3)
    parents = starts[: int(min(max(room // (16 + 4 * layout.width), 1), 24))]
    evolution = Evolution(explorer, layout, parents, objective)
    yield from evolution.run(int(min(max(room // len(parents), 8), 400)), generations)
    return evolution.finish()


def maximise_violation(explorer: Explorer, seconds: float, digits: int = 2) -> Iterator[None]:
    """Descend from the worst violation so far, and certify the result to about so many digits."""
    problem, budget, certifier = explorer.problem, explorer.budget, explorer.certifier
    point = certifier.worst
    if point is None or not 0 < point.layout.width <= tuning.WIDEST or problem.pointwise:
        return
    layout, until = point.layout, budget.spent + seconds
    batch = problem.at(layout, point.row[None])
    broken = min(problem.goals, key=lambda goal: np.nan_to_num(goal.slack(batch.frame)[0]))
    objective = Objective(broken, past_zero=True)
    if objective.at(batch)[0] < -digits:
        return
    descent = Descent(explorer, layout, point.row[None], objective)
    for _ in descent.run(1, 8 * digits):
        yield
        if budget.spent > until or budget.until_deadline < 0 or descent.values[0] < -1.5 * digits:
            break
    if descent.values[0] < objective.at(batch)[0] * (1 + 10.0**-digits):
        rows = shortened(problem, Candidate(layout, descent.best[0]))
        if len(rows := problem.failing(layout, rows, clearly=True)):
            values = objective.at(problem.at(layout, rows))
            near = rows[values <= values.min() * (1 - 10.0**-digits)]
            result = certifier.certify(point := simplest(layout, near if len(near) else rows), QUICK, seconds)
            # The relative margin of `f(x) <= 0` is always -1, but a best constant needs the widest gap.
            if digits > 2 and broken.has_one_term and result.outcome is Outcome.VIOLATED and result.witness:
                certifier.worst = point
                certifier.update(worst=Extremum(result.witness, -1))
