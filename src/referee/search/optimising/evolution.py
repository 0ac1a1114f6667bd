"""Drives a margin down by random changes, for what has no slope: integers, signs, zeros and kinks."""

from collections.abc import Iterator

import numpy as np

from referee.arithmetic import Array
from referee.search.optimising.optimiser import Optimiser
from referee.search.optimising.tuning import IDLE_GENERATIONS, MUTATIONS, TIE
from referee.search.space import Layout, Problem


class Evolution(Optimiser):
    """In each generation, each parent is replaced by the best of its children."""

    def run(self, children: int, generations: int) -> Iterator[None]:
        idle = 0
        for _ in range(generations):
            parents, before = self.best.copy(), self.values.copy()
            offspring = np.repeat(parents[:, None], children, axis=1)
            offspring[:, 1:] = mutated(self.problem, self.layout, offspring[:, 1:])
            offspring, values = self._selected(offspring)
            if self.layout.width > 8:
                self._selected(_crossed(parents, offspring, values))
            idle = 0 if (self.values < before - 1e-3 * abs(self.values)).any() else idle + 1
            yield
            if idle >= IDLE_GENERATIONS:
                return

    def _selected(self, offspring: Array) -> tuple[Array, Array]:
        problem = self.problem
        batch = problem.at(self.layout, offspring.reshape(-1, self.layout.width))
        feasible = problem.feasible(batch)
        valued = self.explorer.record.count(batch, feasible)
        self.explorer.confirm(batch, feasible)
        values = self.objective.at(batch)
        # A tie would trap its lineage. Under an equation all points tie, and the lineages just wander.
        usable = valued & (self.objective.goal.is_equation | (values > TIE))
        values = np.where(usable, np.maximum(values, 0), np.inf).reshape(len(offspring), -1)
        offspring = batch.points.reshape(offspring.shape)
        lines, choice = np.arange(len(offspring)), len(values[0]) - 1 - values[:, ::-1].argmin(axis=1)
        least = values[lines, choice]
        better = (least <= self.values) & (least < np.inf)
        self.best[better], self.values[better] = offspring[lines, choice][better], least[better]
        problem.budget.work += 3e-4 + 4e-8 * offspring.size
        return offspring, values


def mutated(problem: Problem, layout: Layout, rows: Array) -> Array:
    """Each row changes in one way, in one entry or in several."""
    rng, each, width = problem.rng, (*rows.shape[:-1], 1), rows.shape[-1]
    span = 4 if problem.random.random() < 0.6 else 14
    kind, strength = rng.random(each), np.exp(2 - span * rng.random(each))
    chosen = rng.random(rows.shape) < rng.random(each) ** 6
    chosen |= np.arange(width) == rng.integers(width, size=each)
    noise, coin = rng.standard_normal(rows.shape) * strength, rng.random(each) < 0.5
    typical = np.empty_like(rows)
    for leaf in layout.leaves:
        typical[..., leaf.place] = abs(rows[..., leaf.place]).max(axis=-1, keepdims=True)
    typical[typical == 0] = 1
    changes = [
        rows + noise * typical / 4 + np.sign(noise) * layout.integer,
        rows * np.exp(np.where(coin, noise, np.sign(noise) * strength)),
        np.where(coin, 0, -rows),
        np.sign(noise) * np.where(coin, 1, typical),
        np.take_along_axis(rows, (np.arange(width) + rng.integers(width, size=each)) % width, axis=-1),
        np.where(coin, np.rint(rows + noise / strength), rows + np.sign(noise)),
    ]
    changed = np.select([kind < edge for edge in MUTATIONS], changes)
    return np.where(chosen, np.where(layout.integer, np.clip(changed, -(2**53), 2**53), changed), rows)


def _crossed(parents: Array, offspring: Array, values: Array) -> Array:
    """The changes of the best children, made together: those of 2, of 4, and so on."""
    order = np.argsort(values, axis=1)[:, :32]
    lines, current, crosses = np.arange(len(parents)), parents.copy(), [parents]
    for place, choice in enumerate(order.T, 1):
        child, gained = offspring[lines, choice], values[lines, choice] < values[:, 0]
        current = np.where(gained[:, None] & (current == parents), child, current)
        if place in (2, 4, 8, 16, 32):
            crosses.append(current)
    return np.stack(crosses, axis=1)
