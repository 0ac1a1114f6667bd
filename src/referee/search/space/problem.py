"""A claim made ready for searching: its conditions, its constants, and what its batches cost."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from referee.arithmetic import Array, Floats, NotUniform, NoValue, Undecided
from referee.kernel.connectives import conclusion_of, operator, premises_of
from referee.language import Claim, Expr
from referee.language.terms import ONE
from referee.search.space.batch import Batch, Source
from referee.search.space.budget import Budget
from referee.search.space.conditions import Condition, conditions
from referee.search.space.forms import Roles, roles
from referee.search.space.layout import Chooser, Layout
from referee.search.space.meter import MOST_ENTRIES, Meter, MeteredFrame, most_nodes, work_of
from referee.vocabulary import Frame

FAILURES = (NoValue, Undecided, NotUniform, MemoryError, np.linalg.LinAlgError)
"""The ways in which a whole layout or batch can come to nothing."""

NEAR_TIE = 1e-9
"""Floats cannot be trusted with the sign of a smaller slack."""
_LARGEST_BATCH = 16384
_MOST_CONSTANTS = 64
_SIGNIFICANT = 6
"""A gap counts when it is this many times its rounding noise."""


class Cost(NamedTuple):
    """What one point costs, in the measures of a `Meter`."""

    work: float
    peak: float
    entries: float
    cubes: float
    nodes: int
    partial: bool
    """Whether no point met the hypotheses, so that the statement's own cost is not included."""


class Problem:
    def __init__(self, claim: Claim, budget: Budget, seed: int) -> None:
        self.claim, self.budget = claim, budget
        self.rng = np.random.default_rng(abs(seed))
        self.random = Random(seed)
        self.roles = roles(claim.variables, [*claim.hypotheses, claim.conclusion])
        self.nodes = [node for tree in (*claim.hypotheses, claim.conclusion) for node in tree.walk()]
        budget.multiply(1 if self.roles.inner_sizes is None else 3)
        self.hypotheses = conditions(claim.hypotheses)
        self.equations = [condition for condition in self.hypotheses if condition.is_equation]
        conclusion = conclusion_of(claim.conclusion)
        self.premises = conditions(premises_of(claim.conclusion))
        self.goals = conditions([conclusion])
        self.has_margin = not all(goal.is_equation for goal in self.goals)
        self.zeros = [Condition(operator("==", *g.node.args)) for g in self.goals if g.node.head == "!="]
        """The equations whose solutions break the statement."""
        shapes = (variable.symbol.type.value.shape for variable in claim.variables)
        self.has_matrices = any(shape and ONE not in shape for shape in shapes)
        self.costs: dict[tuple[float, ...], Cost] = {}
        self._roots: dict[object, MeteredFrame] = {}
        self.pointwise = False
        """Whether a shape depends on a real number, so that no two points can share a batch."""

    @cached_property
    def horizons(self) -> list[str]:
        """The integer variables that decide how long a family or a recurrence is, and no member's shape."""
        symbols = [variable.symbol for variable in self.claim.variables]
        names = self.roles.counts | (self.roles.lengths if self.roles.has_recurrence else set())
        names = names.difference(*(symbol.type.value.free for symbol in symbols))
        return [s.name for s in symbols if s.name in names and s.type.kind == "scalar" and s.known("integer")]

    @cached_property
    def constants(self) -> dict[float, Expr]:
        """The real numbers that the claim mentions, by value."""
        frame, found = Frame(Floats(), {}), dict[float, Expr]()
        ends = (node for v in self.claim.variables for arg in v.args for node in arg.walk())
        for node in (*ends, *self.nodes):
            simple = not node.free and node.nodes < 12 and not any(part.indices for part in node.walk())
            if simple and node.type.kind == "scalar" and len(found) < _MOST_CONSTANTS:
                with suppress(*FAILURES):
                    value = complex(frame(node).flat[0])
                    if not value.imag and 0 < abs(value.real) < inf:
                        found.setdefault(value.real, node)
        return found

    def layout(self, chooser: Chooser, reach: float = inf, roles: Roles | None = None) -> Layout:
        self.budget.work += 1e-4
        layout = Layout(self.claim, roles or self.roles, self.budget, chooser, reach)
        self.budget.work += 4e-5 * layout.steps
        if sum(map(abs, layout.sizes.values())) <= 12:
            layout.root = self._roots.setdefault(tuple(layout.sizes.items()), layout.root)
        return layout

    def drawn(self, layout: Layout, count: int, source: Source, *, noisy: bool = False) -> Batch:
        self.budget.work += 6e-5 + 3e-5 * layout.steps + 6e-9 * count * layout.width
        return Batch(layout, Meter(self.budget, self.rng if noisy else None), count, source)

    def at(self, layout: Layout, points: Array, *, noisy: bool = False) -> Batch:
        return self.drawn(layout, len(points), lambda leaf, low, high: points[:, leaf.place], noisy=noisy)

    def feasible(self, batch: Batch) -> Array:
        """Where the hypotheses hold, an equation to within its rounding noise."""
        holds, perturbed = batch.inside.copy(), None
        for condition in self.hypotheses:
            if not holds.any():
                break
            true = batch.margin(condition.node).true
            if condition.is_equation:
                gap, size = condition.measure(batch.frame)
                near = holds & ~true & (-gap < 1e-11 * np.maximum(size, condition.has_one_term))
                if near.any():
                    perturbed = perturbed or self.at(batch.layout, batch.points, noisy=True)
                    noise = abs(condition.residual(perturbed.frame) - condition.residual(batch.frame))
                    true = true | (near & (-gap <= 100 * noise.max(axis=1)))
            holds &= true
        return holds

    def tie_distance(self, batch: Batch) -> Array:
        """The statement's slack. That of `f(x) >= 0` is only a sign, so there the gap counts too."""
        slack = batch.verdict.slack
        for goal in (goal for goal in self.goals if goal.has_one_term):
            slack = np.fmin(slack, abs(goal.slack(batch.frame))) + 0 * slack
        return slack

    def significant(self, layout: Layout, points: Array) -> Array:
        """Where the statement fails by much more than rounding explains."""
        fails = self._beyond_noise(layout, points, 1)
        if fails.any():
            # What is only noise can repeat itself a few times by chance.
            fails[fails] = self._beyond_noise(layout, points[fails], 7)
        return fails

    def _beyond_noise(self, layout: Layout, points: Array, copies: int) -> Array:
        plain, perturbed = self.at(layout, points), self.at(layout, np.tile(points, (copies, 1)), noisy=True)
        fails = np.zeros(len(points), dtype=bool)
        for goal in self.goals:
            gap, size = goal.measure(plain.frame)
            noise = abs(goal.measure(perturbed.frame)[0].reshape(copies, -1) - gap).max(axis=0)
            fails |= (-gap > _SIGNIFICANT * noise + 1e-15 * size) & (size > 1e-290)
        return fails

    def failing(self, layout: Layout, rows: Array, *, clearly: bool) -> Array:
        """The rows that violate the claim `clearly`, or else those that floats cannot show to pass."""
        if len(rows) > (most := self.affordable(layout, inf)) and self.cost(layout):
            rows = rows[np.linspace(len(rows) - 1, 0, most).astype(int)[::-1]]
        batch = self.at(layout, rows[-1:] if self.pointwise else rows)
        feasible = self.feasible(batch)
        if not feasible.any():
            return rows[:0]
        if not feasible.all():
            batch = self.at(layout, batch.points[feasible])
        if not clearly:
            return batch.points[~(self.tie_distance(batch) > NEAR_TIE)]
        rows = batch.points[batch.verdict.false]
        return rows[self.significant(layout, rows)] if len(rows) else rows

    def note_cost(self, batch: Batch, *, partial: bool = False) -> None:
        meter, root, count, width = batch.meter, batch.layout.root.meter, batch.count, batch.layout.width
        measured = [
            meter.work / count + 2e-8 * (width + 2) + root.work * (not width),
            max(meter.peak / count, width, 1),
            meter.entries / count + root.entries,
            meter.cubes / count + root.cubes,
        ]
        # Layouts of one scale differ in their forms, and batches in their longest sum.
        if known := self.costs.get(batch.layout.scale):
            measured = [max(new, 0.8 * old) for new, old in zip(measured, known, strict=False)]
        work, peak, entries, cubes = measured
        self.costs[batch.layout.scale] = Cost(work, peak, entries, cubes, meter.nodes + root.nodes, partial)
        if not partial:
            self.budget.fewest_nodes = min(self.budget.fewest_nodes, meter.nodes)

    def cost(self, layout: Layout) -> Cost | None:
        """The cost as it was measured at these sizes, or else at the cheapest larger ones."""
        if known := self.costs.get(layout.scale):
            return known
        larger = (cost for at, cost in self.costs.items() if covers(at, layout.scale) and not cost.partial)
        return min(larger, key=lambda cost: cost.work, default=None)

    def forecast(self, layout: Layout) -> float:
        """The work of one point at sizes not yet tried, if it grows as their cubes."""
        if layout.scale in self.costs or not self.costs:
            return 0
        ratios = np.maximum(np.abs(layout.scale) / np.maximum(np.abs(list(self.costs)), 1), 1)
        if self.roles.has_recurrence:
            # Its steps grow as its length, which is a size or the reach.
            lengths = [*(variable.name in self.roles.lengths for variable in self.claim.variables), True]
            nodes = ratios[:, lengths].max(axis=1) * [cost.nodes for cost in self.costs.values()]
            if nodes.min() > 1.5 * most_nodes(self.budget):
                return inf
        growth = (ratios[:, :-1] ** 3).prod(axis=1) * ratios[:, -1]
        return float((growth * [cost.work for cost in self.costs.values()]).min())

    def overhead(self, layout: Layout) -> float:
        """The work of a recurrence's steps, which is the same for a batch of any width."""
        cost = self.cost(layout) if self.roles.has_recurrence else None
        return work_of(cost.nodes) if cost else 0

    def affordable(self, layout: Layout, seconds: float) -> int:
        """How many points of the layout to evaluate at once."""
        cost = self.cost(layout)
        if self.pointwise or not layout.width:
            return 1
        if self.roles.inner_sizes is not None:
            # The steps of an inner search cost as much for one point as for a dozen.
            # Its cost is not yet known where no point has reached it.
            return (
                8 if cost is None else int(np.clip(10 * seconds / cost.work, 1, 32 if cost.partial else 128))
            )
        if cost is None and self.roles.has_recurrence and self.costs:
            # Its steps cost as much for two points as for a hundred.
            return int(min(max(seconds / self.forecast(layout), 2), 256))
        if cost is None:
            largest = max(map(abs, layout.scale[:-1]), default=0)
            return 2 if largest > 3 or layout.scale[-1] > 16 else 32 if largest > 2 else 128
        most = min(_LARGEST_BATCH, MOST_ENTRIES / 3 / cost.peak, 1e7 / (cost.entries + 1))
        return int(max(1, min(seconds / cost.work, most)))

    def make_uniform(self) -> None:
        """After a shape differed within a batch, treat the integers as sizes, or else go point by point."""
        integers = {variable.name for variable in self.claim.variables if variable.symbol.known("integer")}
        self.pointwise = integers <= self.roles.shapes
        self.roles = replace(self.roles, shapes=self.roles.shapes | integers)


def covers(larger: tuple[float, ...], smaller: tuple[float, ...]) -> bool:
    return all(abs(a) >= abs(b) for a, b in zip(larger, smaller, strict=True))
