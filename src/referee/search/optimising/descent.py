"""Drives a margin down from many starts at once, by BFGS along the hypotheses."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from referee.arithmetic import Array
from referee.search.optimising.optimiser import Objective, Optimiser
from referee.search.optimising.tuning import DIFFERENCE_STEP, LONGEST_STEP, STALLS, STEP_LENGTHS, TIE
from referee.search.sampling.explorer import Explorer
from referee.search.space import Batch, Candidate, Chart, Layout, stencil
from referee.search.space.projection import MET, Constraints, finite, least_step, projected


class Descent(Optimiser):
    def __init__(self, explorer: Explorer, layout: Layout, starts: Array, objective: Objective) -> None:
        super().__init__(explorer, layout, starts, objective)
        self.chart = Chart(layout, starts, objective.relative)
        self.constraints = Constraints(self.problem.hypotheses + self.problem.premises)
        self._offsets = objective.contrast * self.problem.rng.standard_normal((len(starts), 1, layout.width))

    def run(self, parallel: int, iterations: int, refills: int = 0) -> Iterator[None]:
        """Run so many descents at a time. In the first `refills` iterations, one that ends is replaced."""
        started = min(parallel, len(self.best))
        if not self._drop_idle_columns():
            return
        iterates = _Iterates.starting(np.arange(started), width := len(self.chart.columns))
        for iteration in range(iterations + refills):
            going = self._advance(iterates) & (iterates.age < iterations)
            room = parallel - going.sum() if iteration < refills else 0
            if room or not going.all():
                fresh = np.arange(started, min(started + room, len(self.best)))
                started += len(fresh)
                parts = zip(iterates, _Iterates.starting(fresh, width), strict=True)
                iterates = _Iterates(*(np.concatenate([old[going], new]) for old, new in parts))
            yield
            if len(iterates.origins) <= parallel // 8:
                return

    def _drop_idle_columns(self) -> bool:
        """A form may ignore some of its entries. Returns whether any is left."""
        if (width := len(self.chart.columns)) > 3:
            steps = 0.01 * (stencil(width) + self.problem.rng.random(width))
            batch = self.problem.at(self.layout, Chart(self.layout, self.best[:1], False).near(steps))
            entries = np.hstack([value.reshape(width + 1, -1) for value in batch.entries.values()])
            self.chart.keep((entries[1:] != entries[0]).any(axis=1))
        is_free = self.layout.by_column([leaf.name not in self.objective.held for leaf in self.layout.leaves])
        self.chart.keep(is_free[self.chart.columns])
        return len(self.chart.columns) > 0

    def _advance(self, iterates: "_Iterates") -> Array:
        """Take one step of each descent, with an exact penalty for the constraints. Returns which go on."""
        origins, here = iterates.origins, iterates.here
        value, levels, gradient, jacobian = self._derivatives(origins, here)
        steepness = np.linalg.norm(gradient, axis=1, keepdims=True)
        penalties = 3 * steepness / (np.linalg.norm(jacobian, axis=1) + 1e-9)
        merit = value + (penalties * abs(self.constraints.excess(levels))).sum(axis=1)
        pressed = (levels < 1e-6) & (np.einsum("kd,kdc->kc", gradient, jacobian) > 0)
        binding = jacobian * (self.constraints.is_equation | pressed)[:, None]
        direction = _tangent(iterates.direction(_tangent(gradient, binding)), binding)
        longest = LONGEST_STEP * np.power(STEP_LENGTHS, 0.6) / abs(direction).max(axis=1, keepdims=True)
        lengths = np.minimum(STEP_LENGTHS, longest)
        trials = self._restored(origins, here[:, None] + lengths[..., None] * direction[:, None], jacobian)
        merits, batch = self._merits(origins, trials, penalties)
        lines, choice = np.arange(len(origins)), merits.argmin(axis=1)
        better = merits[lines, choice] < merit
        reached = self.values[origins] = np.where(better, merits[lines, choice], merit)
        iterates.here[:] = np.where(better[:, None], trials[lines, choice], here)
        self.best[origins[better]] = batch.points[(lines * len(STEP_LENGTHS) + choice)[better]]
        work = 4e-4 + 6e-9 * iterates.inverse.size + 2e-8 * gradient.size * self.layout.width
        self.problem.budget.work += work
        going = iterates.progressing(merit, reached) & (steepness[:, 0] > 0)
        return going & (self.objective.past_zero | (reached > TIE))  # type: ignore[no-any-return]

    def _evaluated(self, origins: Array, steps: Array) -> tuple[Batch, Array, Array]:
        batch = self.problem.at(self.layout, self.chart.points(origins, steps))
        value, levels = self.objective.at(batch), self.constraints.levels(batch)
        met = ~np.isnan(value) & (self.constraints.distance(levels) < MET)
        self.problem.budget.trials += int(met.sum())
        if self.objective.contrast:
            moved = self.chart.points(origins, steps + self._offsets[origins, :, : steps.shape[-1]])
            away = abs(self.objective.at(self.problem.at(self.layout, moved)))
            value = np.where(abs(value) > 1e-10, value / away, np.nan)
        return batch, value.reshape(steps.shape[:2]), levels.reshape(*steps.shape[:2], -1)

    def _derivatives(self, origins: Array, here: Array) -> tuple[Array, Array, Array, Array]:
        _, value, levels = self._evaluated(origins, here[:, None] + DIFFERENCE_STEP * stencil(here.shape[1]))
        gradient, jacobian = (finite((f[:, 1:] - f[:, :1]) / DIFFERENCE_STEP) for f in (value, levels))
        return value[:, 0], levels[:, 0], gradient, jacobian

    def _restored(self, origins: Array, trials: Array, jacobian: Array) -> Array:
        """The trial steps, brought back toward the constraints."""
        constraints = self.constraints
        for _ in range(2 if jacobian.size else 0):
            batch = self.problem.at(self.layout, self.chart.points(origins, trials))
            excess = constraints.excess(constraints.levels(batch)).reshape(*trials.shape[:2], -1)
            if not (abs(excess) > MET).any():
                break
            broken = jacobian[:, None] * (constraints.is_equation | (excess != 0))[:, :, None]
            trials = trials + np.clip(least_step(broken, -excess), -LONGEST_STEP, LONGEST_STEP)
        return trials

    def _merits(self, origins: Array, trials: Array, penalties: Array) -> tuple[Array, Batch]:
        batch, values, levels = self._evaluated(origins, trials)
        merits = values + (penalties[:, None] * abs(self.constraints.excess(levels))).sum(axis=2)
        merits = np.where(np.isnan(merits), np.inf, merits)
        if len(places := np.flatnonzero(merits < -TIE)):
            # Left alone, a descent finds the points where rounding is worst.
            significant = self.problem.significant(self.layout, batch.points[places])
            merits.flat[places[~significant]] = np.inf
            if significant.any() and not self.objective.past_zero:
                places = places[significant]
                self._confirm(batch.points[places[np.argsort(merits.flat[places])[:4]]])
            elif not significant.all():
                tie = batch.points[places[~significant][0]]
                self.explorer.record.keep("tied", Candidate(self.layout, tie))
        return merits, batch

    def _confirm(self, rows: Array) -> None:
        if self.problem.hypotheses:
            rows = projected(self.problem, self.layout, rows, self.objective.relative)
        batch = self.problem.at(self.layout, rows)
        self.explorer.confirm(batch, self.problem.feasible(batch))


def _tangent(vectors: Array, binding: Array) -> Array:
    if not binding.any():
        return vectors
    return vectors - least_step(binding, np.einsum("kd,kdc->kc", vectors, binding))


class _Iterates(NamedTuple):
    """The state of BFGS. Each array has a row for each descent that is under way."""

    origins: Array
    here: Array
    last: Array
    gradient: Array
    inverse: Array
    """The estimate of the inverse Hessian."""
    stalls: Array
    age: Array
    restart: Array
    """Where this is positive, the descent starts afresh with a steepest step of this length."""

    @staticmethod
    def starting(origins: Array, width: int) -> "_Iterates":
        shapes = [(width,)] * 3 + [(width, width), (), ()]
        return _Iterates._make([origins, *(np.zeros((len(origins), *s)) for s in shapes), 0 * origins + 0.5])

    def direction(self, gradient: Array) -> Array:
        step, change = self.here - self.last, gradient - self.gradient
        curvature = (step * change).sum(axis=1)
        usable = curvature > 1e-10 * np.sqrt((step * step).sum(axis=1) * (change * change).sum(axis=1))
        weight = np.where(usable, 1 / curvature, 0)[:, None]
        image = (self.inverse @ change[..., None])[..., 0] * weight
        half = step * weight * (1 + (image * change).sum(axis=1, keepdims=True)) / 2 - image
        self.inverse[:] += np.stack([half, step], axis=2) @ np.stack([step, half], axis=1)
        # Where the curve bends down, longer steps are safe.
        self.inverse[~usable] *= 2
        if (fresh := self.restart > 0).any():
            length = self.restart[fresh] / (abs(gradient[fresh]).max(axis=1) + 1e-200)
            self.inverse[fresh] = length[:, None, None] * np.eye(gradient.shape[1])
        self.last[:], self.gradient[:] = self.here, gradient
        return -(self.inverse @ gradient[..., None])[..., 0]

    def progressing(self, before: Array, after: Array) -> Array:
        failed, slow = ~(after < before), ~(before - after > 2e-3 * abs(after))
        self.stalls[:] = np.where(slow, self.stalls + 1 + failed, np.maximum(self.stalls - 1, 0))
        self.restart[:] = np.where(failed, 0.1**self.stalls, 0)
        self.age[:] += 1
        return self.stalls < STALLS
