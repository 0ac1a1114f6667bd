"""Drives a margin down from many starts at once, by BFGS along the hypotheses."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from referee.arithmetic import Array
from referee.search.batch import Batch
from referee.search.chart import Chart
from referee.search.conditions import Condition
from referee.search.explorer import Explorer
from referee.search.layout import Layout
from referee.search.projection import MET, Constraints, finite, least_step, projected
from referee.search.record import Point

TIE = 3e-14
LENGTHS = np.array([0.07, 0.35, 1, 3])
"""The multiples of a step that each iteration tries."""

_STEP = 2e-7
_LONGEST = 3.0


@dataclass(frozen=True)
class Tactic:
    goal: Condition
    relative: bool = False
    """Whether entries move by factors."""
    raw: bool = False
    """Whether to lower the gap itself, which has a slope where the sides differ in sign."""
    contrast: float = 0
    """If positive, the margin is divided by its value this far away.

    Near a trivial case of equality both vanish, so it has no pull; near a violation only the first does.
    """
    held: frozenset[str] = frozenset()
    """Leaves that keep their values, which closes the easy ways to a trivial equality."""
    deepest: bool = False
    """Whether to go on below zero, to the worst violation."""

    def objective(self, batch: Batch) -> Array:
        """The slack, stretched so that it has a slope even where one side dwarfs the other."""
        if self.raw or self.goal.is_lone:
            value = np.arcsinh(self.goal.measure(batch.frame)[0])
        else:
            value = np.arctanh(self.goal.slack(batch.frame) * (1 - 1e-15))
        return np.where(batch.inside, value, np.nan)


class Descent:
    """`best` holds where each start has got to, and `values` the objective there."""

    def __init__(self, explorer: Explorer, layout: Layout, starts: Array, tactic: Tactic) -> None:
        self.explorer, self.problem, self.layout, self.tactic = explorer, explorer.problem, layout, tactic
        self.chart = Chart(layout, starts, tactic.relative)
        self.constraints = Constraints(self.problem.hypotheses + self.problem.premises)
        self.best, self.values = starts.copy(), np.full(len(starts), np.inf)
        self._offsets = tactic.contrast * self.problem.rng.standard_normal((len(starts), 1, layout.width))

    def run(self, lanes: int, iterations: int, refills: int = 0) -> Iterator[None]:
        """Run `lanes` starts at a time. During the first `refills` iterations, one that ends is replaced."""
        started = min(lanes, len(self.best))
        if not self._drop_idle_columns():
            return
        runners = _Runners(np.arange(started), len(self.chart.columns))
        for iteration in range(iterations + refills):
            going = self._advance(runners) & (runners.age < iterations)
            runners.keep(going)
            if iteration < refills:
                fresh = np.arange(started, min(started + lanes - going.sum(), len(self.best)))
                started += len(fresh)
                runners.add(_Runners(fresh, len(self.chart.columns)))
            yield
            if len(runners.owners) <= lanes // 8:
                return

    def _drop_idle_columns(self) -> bool:
        """A form may ignore some of its entries. Returns whether any is left."""
        if (width := len(self.chart.columns)) > 3:
            chart = Chart(self.layout, self.best[:1], False)
            steps = 0.01 * (np.eye(width + 1, width, -1) + self.problem.rng.random(width))
            batch = self.problem.at(self.layout, chart.points(np.zeros(1, dtype=int), steps[None]))
            entries = np.hstack([value.reshape(width + 1, -1) for value in batch.entries.values()])
            self.chart.keep((entries[1:] != entries[0]).any(axis=1))
        self.chart.keep(
            self.layout.by_column(lambda leaf: leaf.name not in self.tactic.held)[self.chart.columns]
        )
        return len(self.chart.columns) > 0

    def _advance(self, runners: "_Runners") -> Array:
        """One iteration. Returns which runners should go on."""
        owners, here = runners.owners, runners.here
        value, levels, gradient, jacobian = self._slopes(owners, here)
        steepness = np.linalg.norm(gradient, axis=1, keepdims=True)
        prices = 3 * steepness / (np.linalg.norm(jacobian, axis=1) + 1e-9)
        merit = value + (prices * abs(self.constraints.excess(levels))).sum(axis=1)
        pressed = (levels < 1e-6) & (np.einsum("kd,kdc->kc", gradient, jacobian) > 0)
        binding = jacobian * (self.constraints.is_equation | pressed)[:, None]
        direction = _tangent(runners.direction(_tangent(gradient, binding)), binding)
        lengths = np.minimum(LENGTHS, _LONGEST * LENGTHS**0.6 / abs(direction).max(axis=1, keepdims=True))
        trials = self._restored(owners, here[:, None] + lengths[..., None] * direction[:, None], jacobian)
        merits, batch = self._merits(owners, trials, prices)
        lines, choice = np.arange(len(owners)), merits.argmin(axis=1)
        better = merits[lines, choice] < merit
        reached = self.values[owners] = np.where(better, merits[lines, choice], merit)
        runners.here = np.where(better[:, None], trials[lines, choice], here)
        self.best[owners[better]] = batch.points[(lines * len(LENGTHS) + choice)[better]]
        self.problem.budget.work += (
            4e-4 + 6e-9 * runners.inverse.size + 2e-8 * gradient.size * self.layout.width
        )
        going = runners.progressing(merit, reached) & (steepness[:, 0] > 0)
        return going & (self.tactic.deepest | (reached > TIE))  # type: ignore[no-any-return]

    def _evaluated(self, owners: Array, steps: Array) -> tuple[Batch, Array, Array]:
        batch = self.problem.at(self.layout, self.chart.points(owners, steps))
        value, levels = self.tactic.objective(batch), self.constraints.levels(batch)
        met = ~np.isnan(value) & (self.constraints.distance(levels) < MET)
        self.problem.budget.trials += int(met.sum())
        if self.tactic.contrast:
            moved = self.chart.points(owners, steps + self._offsets[owners, :, : steps.shape[-1]])
            away = abs(self.tactic.objective(self.problem.at(self.layout, moved)))
            value = np.where(abs(value) > 1e-10, value / away, np.nan)
        return batch, value.reshape(steps.shape[:2]), levels.reshape(*steps.shape[:2], -1)

    def _slopes(self, owners: Array, here: Array) -> tuple[Array, Array, Array, Array]:
        width = here.shape[1]
        _, value, levels = self._evaluated(owners, here[:, None] + _STEP * np.eye(width + 1, width, -1))
        gradient, jacobian = (finite((part[:, 1:] - part[:, :1]) / _STEP) for part in (value, levels))
        return value[:, 0], levels[:, 0], gradient, jacobian

    def _restored(self, owners: Array, trials: Array, jacobian: Array) -> Array:
        """The trial steps, brought back toward the constraints."""
        constraints = self.constraints
        for _ in range(2 if jacobian.size else 0):
            batch = self.problem.at(self.layout, self.chart.points(owners, trials))
            excess = constraints.excess(constraints.levels(batch)).reshape(*trials.shape[:2], -1)
            if not (abs(excess) > MET).any():
                break
            broken = jacobian[:, None] * (constraints.is_equation | (excess != 0))[:, :, None]
            trials = trials + np.clip(least_step(broken, -excess), -_LONGEST, _LONGEST)
        return trials

    def _merits(self, owners: Array, trials: Array, prices: Array) -> tuple[Array, Batch]:
        batch, values, levels = self._evaluated(owners, trials)
        merits = values + (prices[:, None] * abs(self.constraints.excess(levels))).sum(axis=2)
        merits = np.where(np.isnan(merits), np.inf, merits)
        if len(places := np.flatnonzero(merits < -TIE)):
            # Left alone, a descent finds the points where rounding is worst.
            convincing = self.problem.convincing(self.layout, batch.points[places])
            merits.flat[places[~convincing]] = np.inf
            if convincing.any() and not self.tactic.deepest:
                places = places[convincing]
                self._pursue(batch.points[places[np.argsort(merits.flat[places])[:4]]])
            elif not convincing.all():
                self.explorer.record.keep("tied", Point(self.layout, batch.points[places[~convincing][0]]))
        return merits, batch

    def _pursue(self, rows: Array) -> None:
        if self.problem.hypotheses:
            rows = projected(self.problem, self.layout, rows, self.tactic.relative)
        batch = self.problem.at(self.layout, rows)
        self.explorer.pursue(batch, self.problem.admitted(batch))


def _tangent(vectors: Array, binding: Array) -> Array:
    if not binding.any():
        return vectors
    return vectors - least_step(binding, np.einsum("kd,kdc->kc", vectors, binding))


class _Runners:
    """For each start under way: its place, BFGS's estimate of the inverse Hessian, and its progress."""

    def __init__(self, owners: Array, width: int) -> None:
        count = len(owners)
        self.owners = owners
        self.here, self.last, self.gradient = np.zeros((3, count, width))
        self.inverse = np.zeros((count, width, width))
        self.restart = np.full(count, 0.5)
        """If positive, the length of a steepest step with which to start afresh."""
        self.stalls, self.age = np.zeros((2, count))

    def direction(self, gradient: Array) -> Array:
        step, change = self.here - self.last, gradient - self.gradient
        curvature = (step * change).sum(axis=1)
        usable = curvature > 1e-10 * np.sqrt((step * step).sum(axis=1) * (change * change).sum(axis=1))
        weight = np.where(usable, 1 / curvature, 0)[:, None]
        image = (self.inverse @ change[..., None])[..., 0] * weight
        half = step * weight * (1 + (image * change).sum(axis=1, keepdims=True)) / 2 - image
        self.inverse += np.stack([half, step], axis=2) @ np.stack([step, half], axis=1)
        # Where the curve bends down, longer steps are safe.
        self.inverse[~usable] *= 2
        if (fresh := self.restart > 0).any():
            length = self.restart[fresh] / (abs(gradient[fresh]).max(axis=1) + 1e-200)
            self.inverse[fresh] = length[:, None, None] * np.eye(gradient.shape[1])
        self.last, self.gradient = self.here, gradient
        return -(self.inverse @ gradient[..., None])[..., 0]

    def progressing(self, before: Array, after: Array) -> Array:
        failed, slow = ~(after < before), ~(before - after > 2e-3 * abs(after))
        self.stalls = np.where(slow, self.stalls + 1 + failed, np.maximum(self.stalls - 1, 0))
        self.restart = np.where(failed, 0.1**self.stalls, 0)
        self.age += 1
        return self.stalls < 5

    def keep(self, going: Array) -> None:
        if not going.all():
            vars(self).update({name: value[going] for name, value in vars(self).items()})

    def add(self, others: "_Runners") -> None:
        if len(others.owners):
            vars(self).update(
                {name: np.concatenate([v, vars(others)[name]]) for name, v in vars(self).items()}
            )
