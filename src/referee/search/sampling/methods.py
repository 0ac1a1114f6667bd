"""The methods that draw random points: in every style, in a few special ones, and onto the hypotheses."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, product
from math import inf

import numpy as np

from referee.search.certifying.certifier import QUICK
from referee.search.sampling.explorer import Explorer
from referee.search.sampling.sources import Corners
from referee.search.sampling.styles import Draw
from referee.search.sampling.tuning import SIMPLE, SMOOTH, STEEP, STYLES, WIDE
from referee.search.space import FAILURES, Batch, Candidate, Layout, complexity
from referee.search.space.projection import Constraints, exact_solutions, projected


def in_all_styles(explorer: Explorer) -> Iterator[None]:
    problem, seconds = explorer.problem, explorer.budget.per_batch
    names = [variable.name for variable in problem.claim.variables if variable.name in problem.roles.shapes]
    yield from _simplest_first(explorer, names[:4])
    # With no sizes there is little to vary between batches, and a large one costs less for each point.
    seconds *= 1 if names else 2
    for step in count():
        if step < 30 and step % 3 == 1:
            # Large sizes are covered whatever the luck of the draw.
            layout = explorer.layout(sizes=dict.fromkeys(names, 4 << step // 3), bias=inf)
        else:
            layout = explorer.layout(inf if step % 3 else 4, smallest=1 if step % 3 else 2)
        if layout:
            explorer.sample(layout, seconds, SIMPLE if step % 6 == 0 else STYLES)
        yield


def _simplest_first(explorer: Explorer, names: list[str]) -> Iterator[None]:
    """The simplest points at the smallest sizes, so that an easy claim falls where a person would look."""
    choices = sorted(product((1, 2, 3), repeat=len(names)), key=lambda sizes: (max((0, *sizes)), sum(sizes)))
    openings, seen = [dict(zip(names, sizes, strict=True)) for sizes in choices[:6]], set[object]()
    if counts := explorer.problem.roles.counts:
        # A family may have no members at all.
        openings.insert(0, {name: int(name not in counts) for name in names})
    for sizes in openings:
        if (layout := explorer.layout(3, sizes, bias=inf)) and layout.scale[:-1] not in seen:
            try:
                _corners(explorer, layout, 1 if seen else 4)
            except FAILURES as error:
                explorer.failed(layout, error)
            seen.add(layout.scale[:-1])
            yield
        if layout := explorer.layout(3, sizes):
            explorer.sample(layout, min(explorer.budget.per_batch / 2, 5e-4))
        yield


def _corners(explorer: Explorer, layout: Layout, examined: int) -> None:
    problem = explorer.problem
    most = min(problem.affordable(layout, 1e-3), max(explorer.budget.largest_batch, 16), 256)
    source = Corners(problem.rng, layout.width, int(most))
    batch = problem.drawn(layout, source.count, source)
    if (feasible := problem.feasible(batch)).any():
        # Floats cannot be trusted at a tie or a pole, and those are the points that matter here.
        kinds = batch.verdict.false, np.isnan(batch.verdict.slack), np.isfinite(batch.verdict.slack)
        for kind, many in zip(kinds, (2, examined, examined - 1), strict=True):
            for row in batch.points[kind & feasible][:many]:
                if explorer.certifier.findings.witness is None:
                    explorer.certifier.certify(Candidate(layout, row), QUICK, explorer.budget.total / 30)
    explorer.attempt(batch)


def over_wide_ranges(explorer: Explorer) -> Iterator[None]:
    """Small matrices whose entries are sparse and of very different sizes, or else raised to large powers."""
    for turn in count():
        if layout := explorer.small_layout(turn):
            steep = turn % 4 == 1 and any(not leaf.shape and "." not in leaf.name for leaf in layout.leaves)
            explorer.sample(layout, explorer.budget.per_batch, STEEP if steep else WIDE)
        yield


def at_multiples_of_pi(explorer: Explorer) -> Iterator[None]:
    """An equation in a periodic function has isolated solutions, often at multiples of pi."""
    for turn in count():
        size = (2, 2, 1, 2, 3)[turn % 5]
        if layout := explorer.layout(size, smallest=size, bias=inf):
            explorer.sample(layout, explorer.budget.per_batch, [Draw.multiples_of_pi])
        yield


def on_hypotheses(explorer: Explorer) -> Iterator[None]:
    """Random points seldom meet some hypotheses, so they are projected onto them."""
    while True:
        if layout := explorer.layout(explorer.random.choice((2, 3, 3, 4, 6, 12))):
            with suppress(*FAILURES):
                projected_batch(explorer, layout, explorer.budget.per_batch / 2)
        yield


def projected_batch(explorer: Explorer, layout: Layout, seconds: float) -> Batch | None:
    problem = explorer.problem
    if problem.pointwise or not 0 < layout.width <= 150:
        return None
    count = min(problem.affordable(layout, seconds) // (layout.width + 1) + 2, 256)
    rows = explorer.draw(layout, count, SMOOTH[:5] + SIMPLE[2:4]).points
    rows = projected(problem, layout, rows, explorer.random.random() < 0.4)
    return explorer.attempt(problem.at(layout, rows))


def find_roots(explorer: Explorer) -> Iterator[None]:
    """A statement `a != b` fails only where an equation holds, so solve that."""
    problem, random = explorer.problem, explorer.random
    while True:
        layout = explorer.layout(random.choice((2, 3, 4)), bias=random.choice((1, inf)))
        if layout and 0 < layout.width <= 40 and not problem.pointwise:
            with suppress(*FAILURES):
                constraints = Constraints([*problem.hypotheses, random.choice(problem.zeros)])
                rows = explorer.draw(layout, 8, SMOOTH[:3] + SIMPLE).points
                rows = constraints.met(problem, layout, projected(problem, layout, rows, False, constraints))
                if len(rows):
                    rows = exact_solutions(problem, Candidate(layout, rows[0]), constraints)
                    for row in rows[np.argsort(complexity(layout, rows))[:2]]:
                        explorer.certifier.certify(Candidate(layout, row))
        yield
