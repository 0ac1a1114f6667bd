"""Follows a margin out to long horizons, with a shape in place of the members of each family."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from math import inf

import numpy as np

from referee.arithmetic import Array
from referee.search.optimising import tuning
from referee.search.optimising.evolution import mutated
from referee.search.optimising.methods import descend
from referee.search.optimising.optimiser import Objective
from referee.search.sampling.explorer import Explorer
from referee.search.sampling.sources import RandomChooser
from referee.search.sampling.tuning import SIMPLE, SMOOTH
from referee.search.space import FAILURES, NEAR_TIE, Layout
from referee.search.space.resizing import refitted

_EXTREME = 1e8


def continuation_in_horizon(explorer: Explorer) -> Iterator[None]:
    problem, random = explorer.problem, explorer.random
    for turn in count():
        names = [name for name in problem.horizons if not turn or random.random() < 0.7] or problem.horizons
        roles = replace(problem.roles, shapes=problem.roles.shapes | {*names}, shaped=True)
        sizes = dict.fromkeys(names, random.randint(5, 16) if turn else 16)
        side = (1, 2, 1, 3)[turn % 4]
        with suppress(*FAILURES):
            chooser = RandomChooser(random, side, side, sizes=sizes, bias=1 if turn > 1 else inf)
            layout = problem.layout(chooser, 16, roles)
            if not layout.width and not turn:
                # With nothing to optimise, the horizons are enumerated.
                return
            yield from _Climb(explorer, layout, names).run(is_first=not turn)
        explorer.boost[continuation_in_horizon] = 1
        yield


class _Climb:
    """An evolution strategy whose horizon grows. A wide generation takes no more steps than a narrow one."""

    def __init__(self, explorer: Explorer, layout: Layout, names: list[str]) -> None:
        self.explorer, self.problem, self.budget = explorer, explorer.problem, explorer.budget
        self.layout, self.shortest, self.names = layout, layout, names
        goal = explorer.random.choice(self.problem.goals)
        # A relative margin also falls where both sides only grow, so at times it is the gap that is lowered.
        self.objective = Objective(
            goal, raw=goal.is_order and explorer.record.has_ties and explorer.random.random() < 0.3
        )
        self.best, self.lowest = np.zeros((0, layout.width)), inf
        self.count = 64
        self.price = 0.0
        """The work of the last generation."""

    def run(self, *, is_first: bool) -> Iterator[None]:
        """The first climb goes as far as it can. Later ones end where the margin has stopped falling."""
        total, stalls, growth = self.budget.total, 0, 1.0
        while self.layout.width:
            before, price = self.lowest, self.price
            yield from self._settle(total / tuning.RUNGS)
            is_falling = self.lowest < 0.98 * before
            stalls = 0 if is_falling else stalls + 1
            self.explorer.boost[continuation_in_horizon] = 3 if is_falling else 1
            if stalls > (inf if is_first else 2) or (
                stalls and not len(self.best) and not self.budget.trials
            ):
                return
            # The work may grow as a power of the horizon, and the last rise shows which.
            power = max(1, np.log(self.price / price) / np.log(growth)) if price else 2
            room = (total / tuning.DEAREST / self.price) ** (1 / power)
            longest = max(self.layout.sizes.get(name, inf) for name in self.names)
            growth = min(4 if is_first else self.explorer.random.uniform(1.5, 3), room)
            if (growth := min(growth, tuning.FURTHEST / max(longest, 1))) < 1.3:
                break
            old = self.layout
            self.layout = old.resized({name: round(growth * old.sizes[name]) for name in self.names})
            if self.layout.sizes == old.sizes:
                break
            self.best = self._carried(self.best, old)
            if cost := self.problem.cost(old):
                self.count = self._width(cost.work * growth**power, cost.peak * growth**power)
        if not stalls and self.layout.width:
            yield from self._settle(total / tuning.DEAREST)

    def _carried(self, rows: Array, old: Layout) -> Array:
        return refitted(rows, old, self.layout)[0] if len(rows) else np.zeros((0, self.layout.width))

    def _width(self, work: float, peak: float) -> int:
        """Points cost about as much in all as the steps that they share."""
        seconds = max(self.budget.per_batch, self.problem.overhead(self.layout))
        return int(max(min(seconds / work, 4e5 / peak, self.budget.largest_batch, 512), 8))

    def _settle(self, seconds: float) -> Iterator[None]:
        """Lower the margin at this horizon, for about so much work."""
        until, self.lowest, idle = self.budget.work + seconds, inf, 0
        while True:
            before, work = self.lowest, self.budget.work
            self._generation()
            self.price = self.budget.work - work
            idle = 0 if self.lowest < 0.98 * before else idle + 1
            yield
            if idle > 2 or self.budget.work + self.price > until:
                break
        if len(self.best) and self.budget.work + 12 * self.price < until:
            self.best = np.vstack([(yield from self._descended(until)), self.best])

    def _descended(self, until: float) -> Generator[None, None, Array]:
        if self.layout.width > tuning.WIDEST_AT_RANDOM or self.objective.goal.is_equation:
            return self.best[:0]
        objective = replace(self.objective, relative=self.explorer.random.random() < 0.5)
        steps = int(min((until - self.budget.work) / self.price, 25))
        rows, values = yield from descend(self.explorer, self.layout, self.best, objective, steps)
        self.lowest = min(self.lowest, values.min(where=values > NEAR_TIE, initial=inf))
        return rows[:4]

    def _generation(self) -> None:
        problem, layout, best = self.problem, self.layout, self.best
        styles = self.explorer.random.choice((SMOOTH, SMOOTH[:5], SMOOTH + SIMPLE))
        fresh = self.explorer.draw(self.shortest, self.count // (3 if len(best) else 1), styles).points
        rows = [best[: self.count // 4], self._carried(fresh, self.shortest)]
        if len(best):
            ranks = (len(best) * problem.rng.random(self.count - len(fresh)) ** 2).astype(int)
            rows.append(mutated(problem, layout, best[ranks]))
        problem.budget.work += 4e-4
        if batch := self.explorer.attempt(problem.at(layout, _moderate(np.vstack(rows)))):
            # A tie would trap its lineage, and so would a violation that is only rounding.
            values = self.objective.at(batch)
            usable = np.flatnonzero(values > (-inf if self.objective.goal.is_equation else NEAR_TIE))
            order = usable[np.unique(values[usable], return_index=True)[1]]
            # The best of each kind of shape is kept, as it may overtake the others later.
            kinds = batch.points[order] @ (layout.integer * np.sqrt(2 + np.arange(layout.width)))
            kept = np.union1d(np.arange(len(order))[:3], np.unique(kinds, return_index=True)[1])[:12]
            self.best = batch.points[order[kept]]
            self.lowest = min(self.lowest, values[order].min(initial=inf))
        if cost := problem.cost(layout):
            self.count = self._width(cost.work, cost.peak)


def _moderate(rows: Array) -> Array:
    """Over many steps, extreme numbers would overflow or vanish, and floats would mislead."""
    return np.clip(np.where(abs(rows) < 1 / _EXTREME, 0, rows), -_EXTREME, _EXTREME)
