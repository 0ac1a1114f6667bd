"""Turns a certified violation into the one that a person would write: small sizes, then short numbers."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from math import inf, prod

import numpy as np

from referee.arithmetic import Array
from referee.arithmetic.rigorous import PRECISIONS
from referee.check import Outcome
from referee.language import Witness
from referee.search.certifying.exact import plain_row
from referee.search.optimising.descent import Descent
from referee.search.optimising.evolution import mutated
from referee.search.optimising.methods import random_objective, starting_points
from referee.search.optimising.tuning import WIDEST
from referee.search.sampling.explorer import Explorer
from referee.search.sampling.tuning import SIMPLE, STYLES
from referee.search.shrinking.simplifications import combined, simplifications
from referee.search.shrinking.tuning import AFTER_BISECTION, AFTER_RESAMPLING, CHILDREN, LONGEST_LIST
from referee.search.space import FAILURES, NEAR_TIE, Candidate, Layout, complexity
from referee.search.space.numerals import rounded
from referee.search.space.projection import exact_solutions, shortened
from referee.search.space.resizing import refitted, trimmings

Rank = tuple[float, float, float]
"""Witnesses are ordered by their number of entries, then their sizes, and then their complexity."""


class Shrinker:
    def __init__(self, explorer: Explorer, point: Candidate, seconds: float) -> None:
        self.explorer, self.problem, self.budget = explorer, explorer.problem, explorer.budget
        self.point, self.rank = point, (inf, inf, inf)
        self.clearly = True
        """Whether floats can see the violation, and so can sift its neighbours."""
        self._trail: list[Candidate] | None = None
        """While floats are trusted, these are the points that were adopted."""
        self._until = self.budget.spent + seconds
        self._seconds = seconds
        self._allowance = max(seconds, 2 * explorer.certifier.price(point, PRECISIONS[1]))

    def steps(self) -> Iterator[None]:
        self.rank = _as_written(self._rank(self.point), self.explorer.certifier.findings.witness)
        self.clearly = len(self.problem.failing(self.point.layout, self.point.row[None], clearly=True)) > 0
        if self.point.layout.roles.shaped and self.clearly:
            yield from self._reshaped()
            if self._is_long:
                return
        while self._has_time(AFTER_RESAMPLING):
            yield
            if not (self._resampled() or self._trimmed()):
                break
        yield from self._bisected()
        for _ in range(2):
            yield from self._shortened()
            self.point = self._plain(self.point)
            yield from self._shortened()
            if not (self._trimmed() or self._sampled(self.point.layout.sizes, 5)):
                break

    @property
    def _is_long(self) -> bool:
        """Whether the point reads better as a shape than it would as a list."""
        sizes = (self.point.layout.sizes.get(name, 0) for name in self.problem.horizons)
        return (
            any(leaf.name.endswith(".kind") for leaf in self.point.layout.leaves)
            and max(sizes) > LONGEST_LIST
        )

    def _reshaped(self) -> Iterator[None]:
        """A long run is dear to certify, so floats alone find a shorter horizon and a simpler shape."""
        start, self._trail = self.point, []
        for name in start.layout.plain().sizes:
            if name not in self.problem.horizons:
                self._lowered(name, 1)
        for children in (CHILDREN, CHILDREN, 1):
            for name in self.problem.horizons:
                self._lowered(name, children)
                yield
            yield from self._shortened()
        trail, self.point, self._trail = self._trail, start, None
        for point in trail[::-1][:: len(trail) // 3 + 1]:
            if self._certified(point):
                return

    def _lowered(self, name: str, children: int) -> None:
        """Bisect a size, trying the point and so many random changes to it at each."""
        passing = 0
        while (size := self.point.layout.sizes.get(name, 0)) > passing + 1 and self._has_time():
            old, trial = self.point, max((size + passing) // 2 if passing else size // 4, passing + 1)
            if children > 1 and (size - passing < size / 40 or not self._has_time(AFTER_BISECTION)):
                return
            with suppress(*FAILURES):
                if (layout := old.layout.resized({name: trial})).sizes[name] < size:
                    self._adopted(layout, self._failing(layout, self._evolved(layout, children)), 1)
            passing = trial if self.point is old else passing

    def _evolved(self, layout: Layout, children: int) -> Array:
        """The clearest violations among the point at these sizes and two generations of changes to it."""
        problem, old, rows = self.problem, self.point.layout, trimmings(self.point, layout)[:1]
        count = min(children, problem.affordable(old, problem.overhead(old) + 1e-3)) - 1
        for _ in range(2 if count else 1):
            changed = rounded(mutated(problem, layout, rows[:1].repeat(count, 0)), 2)
            batch = problem.at(layout, np.vstack([rows[:1], changed]))
            gaps = (goal.slack(batch.frame) for goal in problem.goals)
            slack = np.where(problem.feasible(batch), np.fmin(reduce(np.minimum, gaps), inf), inf)
            rows = batch.points[np.argsort(slack, kind="stable")]
            if slack.min() < 0:
                return rows[: min((slack < 0.7 * slack.min()).sum(), 16)]
        return rows[:0]

    def _has_time(self, reserve: float = 0) -> bool:
        # What floats have found is lost unless there is time to certify it.
        needed = self.explorer.certifier.price(self.point) if self._trail else 0
        return (
            self.budget.spent < self._until - reserve * self._seconds and self.budget.until_deadline > needed
        )

    def _plain(self, point: Candidate) -> Candidate:
        layout = point.layout.plain()
        values = self.problem.at(point.layout, point.row[None]).entries
        return Candidate(layout, plain_row(layout, values))

    def _rank(self, point: Candidate) -> Rank:
        plain = self._plain(point)
        return *_extent(plain.layout), plain.complexity

    def _adopted(self, layout: Layout, rows: Array, tries: int = 3, *, within: bool = False) -> bool:
        """Move to the simplest of the rows that is certified. `within` ranks by the free numbers alone."""
        if len(rows) > 64 and not within:
            rows = rows[self.problem.rng.permutation(len(rows))[:256]]
        order = np.unique(complexity(layout, rows), return_index=True)[1]
        for row in rows[order[: tries if self.clearly else 8 * tries]]:
            point = Candidate(layout, row)
            is_simpler = (
                point.complexity < self.point.complexity - 1e-9 if within else self._rank(point) < self.rank
            )
            if not (self._has_time() and is_simpler):
                continue
            if self._trail is not None:
                self.point = point
                self._trail.append(point)
                return True
            if self._certified(point):
                return True
        return False

    def _certified(self, point: Candidate) -> bool:
        result = self.explorer.certifier.certify(point, PRECISIONS[:3], self._allowance)
        if result.outcome is Outcome.VIOLATED:
            self.point = point
            if (rank := _as_written(self._rank(point), result.witness)) < self.rank or self._is_long:
                self.rank = rank
                self.explorer.certifier.update(witness=result.witness)
        return result.outcome is Outcome.VIOLATED

    def _failing(self, layout: Layout, rows: Array) -> Array:
        seconds = max(self._seconds / 40, self.problem.overhead(layout))
        most = max(self.problem.affordable(layout, seconds), 1 if self.problem.pointwise else 4)
        if len(rows) > most:
            rows = rows[self.problem.rng.permutation(len(rows))[:most]]
        return self.problem.failing(layout, rows, clearly=self.clearly) if len(rows) else rows

    def _smaller_sizes(self) -> Iterator[dict[str, int]]:
        names = self.point.layout.plain().sizes
        # A layout raises each size to the least that its domain allows.
        for size in (1, 2, 3, 4):
            if any(value > size for value in names.values()):
                yield {name: min(value, size) for name, value in names.items()}
        for name, value in names.items():
            for smaller in sorted({0, 1, value // 2, value * 3 // 4, value - 1}):
                if smaller < value and (len(names) > 1 or not 1 <= smaller <= 4):
                    yield {**names, name: smaller}

    def _resampled(self) -> bool:
        return any(self._sampled(sizes, 3 + 3 * (len(sizes) > 2)) for sizes in self._smaller_sizes())

    def _sampled(self, sizes: dict[str, int], batches: int) -> bool:
        found = False
        for step in range(batches):
            layout = self.explorer.layout(4, sizes)
            if layout and self._has_time() and _extent(layout) <= self.rank[:2]:
                with suppress(*FAILURES):
                    count = min(self.problem.affordable(layout, self._seconds / 200), 400)
                    rows = self.explorer.draw(layout, count, STYLES if step % 3 == 2 else SIMPLE).points
                    found |= self._adopted(layout, self._failing(layout, rows), 1)
        return found

    def _trimmed(self) -> bool:
        """Drop rows, columns and members."""
        for point in (self.point, self._plain(self.point)):
            for sizes in self._smaller_sizes():
                with suppress(*FAILURES):
                    layout = point.layout.resized(sizes)
                    if self._has_time() and layout.scale != point.layout.scale:
                        rows = trimmings(point, layout)
                        if self._adopted(layout, self._failing(layout, rows), 2):
                            return True
        return False

    def _bisected(self) -> Iterator[None]:
        """A violation that needs a large size may survive at a smaller one only after a new descent."""
        for name in self.point.layout.plain().sizes:
            passing, second_look, least = 1, True, 2 if self._seconds > 0.5 else 3
            while (size := self.point.layout.sizes.get(name, 0)) > least and self._has_time(AFTER_BISECTION):
                if size <= passing + 1:
                    if not second_look:
                        break
                    passing, second_look = size // 2, False
                trial = min((size + passing + 1) // 2, 2 * passing + 4)
                found = False
                with suppress(*FAILURES):
                    found = yield from self._descended(self.point.layout.resized({name: trial}))
                passing = passing if found else trial

    def _descended(self, layout: Layout) -> Generator[None, None, bool]:
        if not (self.clearly and 0 < layout.width <= WIDEST) or self.problem.pointwise:
            return False
        objective = replace(random_objective(self.explorer), raw=False, past_zero=True)
        old = self.point
        given = refitted(old.row[None], old.layout, layout)[0], trimmings(old, layout)[::3]
        starts = np.vstack([*given, starting_points(self.explorer, layout, objective)[:8]])
        descent = Descent(self.explorer, layout, starts, objective)
        parallel = max(1, self.problem.affordable(layout, self._seconds / 400) // (layout.width + 5))
        for _ in descent.run(parallel, 40):
            yield
            if descent.values.min() < -NEAR_TIE or not self._has_time(AFTER_BISECTION):
                break
        if not descent.values.min() < 0:
            return False
        reached = Candidate(layout, descent.best[descent.values.argmin()])
        return self._adopted(layout, self._failing(layout, shortened(self.problem, reached)))

    def _shortened(self) -> Iterator[None]:
        while self._has_time() and self.point.layout.width:
            yield
            layout, row = self.point.layout, self.point.row
            rows = np.vstack([self.point.roundings(), *simplifications(self.point)])
            self.budget.work += 1e-3 + 3e-7 * rows.size
            rows = self._failing(layout, rows[complexity(layout, rows) < self.point.complexity - 1e-9])
            rows = np.vstack([rows, self._failing(layout, combined(layout, row, rows))])
            if not self._adopted(layout, rows, within=True) and not self._solved():
                return

    def _solved(self) -> bool:
        if not self.problem.equations:
            return False
        rows = exact_solutions(self.problem, self.point)
        return self._adopted(self.point.layout, self._failing(self.point.layout, rows), within=True)


def _extent(layout: Layout) -> tuple[float, float]:
    """The number of entries in a witness, and the sum of its sizes."""
    entries = sizes = 0
    for variable in layout.claim.variables:
        block, sides = layout.blocks.get(variable.name), variable.symbol.type.value.shape
        entries += prod(layout.root(side).item() for side in sides) * (len(block.indices) if block else 1)
        sizes += abs(layout.sizes.get(variable.name, 0))
    return entries, sizes


def _as_written(rank: Rank, witness: Witness | None) -> Rank:
    """A number that looks short in floats can be a long fraction."""
    texts = [text for value in (witness or {}).values() for text in np.ravel(value)]
    return *rank[:2], rank[2] + sum(max(len(text) - 14, 0) for text in texts)
