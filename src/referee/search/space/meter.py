"""Frames that count their work and refuse what is too large, and that can show how much rounding matters."""

import gc
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf, prod

import numpy as np

from referee.arithmetic import Floats, OutOfReach, Value
from referee.arithmetic.system import as_matrix
from referee.language import Call, Expr
from referee.language.terms import APPLICATIONS, spine
from referee.search.space.budget import Budget
from referee.search.space.runs import Table, run_of
from referee.vocabulary import CORE, Frame, word_of
from referee.vocabulary.oracles.optima import numerical
from referee.vocabulary.oracles.optima.binders import as_attained, is_open

MOST_ENTRIES = 1_500_000
"""The most entries that one value may have over a whole batch."""

_NODE, _ENTRY, _FOREIGN_ENTRY, _READ = 9e-6, 2.5e-9, 1.5e-7, 1.5e-6
"""The work of a node, of an entry of its value, of one from a user's routine, and of reading a term."""
_RUN, _STEP = 1e-4, 3e-6
"""The work of starting a sequence, and of a step beside that of its nodes."""
_INNER_STEP, _INNER_POINT, _CUBES_A_SECOND = 2e-4, 4e-7, 2.5e6
"""The work of one sample of an inner variable and of each point in it, and the unit of an optimum's price."""
_ROUNDING = 2.0**-48
_FACTORING = {
    **dict.fromkeys(("singular_values", "eigenvalues"), 0.6),
    **dict.fromkeys(("pinv", "absm", "eigvals", "spectral_radius"), 1.6),
    **dict.fromkeys(("matrix_power", "logm", "rank", "expm", "same_values"), 1.0),
    **dict.fromkeys(("is_psd", "as_psd"), 0.6),
    **dict.fromkeys(("inv", "det"), 0.15),
    "@": 0.03,
}
"""The cost of a word on a matrix, against that of a symmetric eigenproblem."""
_IN_RATIONALS = {"pinv": 30, "inv": 3, "matrix_power": 3}
"""The exact routines of these words cost more still, because their numbers grow."""
_SLOW_SCALARS = {"zeta": 3e-7, "besselj": 1e-6, "lambertw": 3e-7, "loggamma": 1e-7, "binomial": 1e-7}
_SLOW_SCALARS |= {"^": 2e-8}


@dataclass
class Meter:
    """The tally of one evaluation."""

    budget: Budget
    noise: np.random.Generator | None = None
    """If given, each result is moved by a few roundings."""
    nodes: int = 0
    entries: int = 0
    cubes: float = 0
    """The cubes of the sides of the matrices that were factored."""
    peak: int = 0
    work: float = 0.0
    """The part of the work that grows with the number of points."""
    is_inner: bool = False
    """Whether it counts the search for an optimum, whose steps the checker will not have to repeat."""

    def hold(self, entries: int) -> None:
        """Count the making of a whole sequence."""
        if entries > 3 * MOST_ENTRIES and not self.noise:
            raise OutOfReach("a batch is too large")
        self.peak = max(self.peak, entries)
        self.budget.held += entries
        if self.budget.held > MOST_ENTRIES:
            # A run and its frame refer to each other, and the collector counts objects, not bytes.
            self.budget.held = 0
            gc.collect()
        self.work += (work := 3 * _ENTRY * entries)
        self.budget.work += _RUN + work

    def pace(self, steps: int, entries: int, *, alike: bool) -> Iterator[bool]:
        """Says of each step of a run whether to count it. Those that are `alike` cost what the third did."""
        budget, counted = self.budget, min(steps, 3) if alike and not self.noise else steps
        self.hold(entries)
        budget.work += _STEP * steps
        for _ in range(counted):
            before = replace(self)
            yield True
        if not (rest := steps - counted):
            return
        nodes, work = rest * (self.nodes - before.nodes), rest * (self.work - before.work)
        self.nodes += nodes // 3
        if self.nodes > most_nodes(budget):
            raise OutOfReach("a point takes too many steps for this budget")
        self.entries += rest * (self.entries - before.entries)
        self.cubes += rest * (self.cubes - before.cubes)
        self.work += work
        budget.work += work + nodes * _NODE / 3
        for step in range(rest):
            if not step % 16:
                budget.check()
            yield False


class MeteredFrame(Frame):
    meter: Meter

    def bind(self, values: Mapping[str, Value], axes: tuple[int, ...] = ()) -> "MeteredFrame":
        # A term in these indices would be refused as too large, but only after it was computed.
        if self.meter.budget.trials and not self.meter.noise and prod(axes + self.axes) > 3 * MOST_ENTRIES:
            raise OutOfReach("a batch is too large")
        if self.meter.is_inner and not values:
            self.meter.work += (work := _INNER_POINT * prod(axes + self.axes))
            self.meter.budget.work += work + _INNER_STEP
        return metered(self.meter, values, axes + self.axes, self)

    def searched(self, call: Call, search: Callable[[Frame, numerical.Noise], Value]) -> Value:
        """The result of a search over an inner variable."""
        meter, inner = self.meter, Meter(self.meter.budget, is_inner=True)
        value = search(metered(inner, {}, self.axes, self), meter.noise)
        meter.work, meter.peak = meter.work + inner.work, max(meter.peak, inner.peak)
        if not meter.is_inner:
            meter.cubes += _CUBES_A_SECOND * numerical.price(self, call) * prod(self.axes)
        return value

    def _compute(self, node: Expr) -> Value:
        meter = self.meter
        if node.head == "recursion" and (table := run_of(self, node, meter.pace)):
            return table
        if node.head in APPLICATIONS and isinstance(table := self(spine(node)[0]), Table):
            value = table.take(self(node.args[1]), node.is_matrix)
        elif whole := as_attained(node):
            return self(whole)
        elif isinstance(node, Call) and is_open(node):
            value = self.searched(node, lambda inner, noise: numerical.value(inner, node, noise))
        else:
            value = super()._compute(node)
        if node.is_function:
            return value
        if isinstance(node, Call):
            self._charge(node, value)
        if meter.noise and node.type.kind != "statement" and not node.known("integer"):
            return _perturbed(node, value, meter.noise)
        return value

    def _charge(self, node: Call, value: Value) -> None:
        meter, head = self.meter, node.head
        size = (value.slack if node.type.kind == "statement" else value).size
        work = size * _SLOW_SCALARS.get(head, _ENTRY)
        if head in _FACTORING:
            matrices = self(node.args[0])
            work += _FACTORING[head] * _factoring(matrices)
            exact_factor = _IN_RATIONALS.get(head, _FACTORING[head])
            meter.cubes += exact_factor * matrices.size * min(matrices.shape[-2:])
        elif head in APPLICATIONS and isinstance(self(spine(node)[0]), Table):
            meter.budget.work += 2 * _NODE
        elif head in APPLICATIONS:
            # The terms are gathered one at a time, and for each point only if its index is its own.
            reads = np.broadcast(*map(self, spine(node)[1]), [0])
            work += _READ * reads.size * (reads.shape[-1] > 1)
            meter.budget.work += _NODE * (2 if reads.size == 1 else 12 + reads.size / reads.shape[-1] / 2)
        elif (word := word_of(node)).vocabulary is not CORE and (word.shared or "floats" in word.meanings):
            # Nothing is known of another vocabulary's routine. One with no definition is seldom a cheap one.
            entries = size + sum(np.size(self(arg)) for arg in node.args)
            work += entries * (_ENTRY if word.definition else _FOREIGN_ENTRY)
            meter.budget.work += _NODE * (3 if word.definition else 25)
        meter.nodes += 1
        meter.entries += size
        meter.work += work
        meter.budget.work += work + _NODE
        meter.peak = max(meter.peak, size)
        # A noisy evaluation repeats one that was already allowed.
        if size > 4096 and not meter.noise:
            if size > MOST_ENTRIES * (1 if self.axes[-1] > 1 else 3):
                raise OutOfReach("a batch is too large")
            if node.is_matrix and value.shape[-1] * value.shape[-2] > meter.budget.largest_matrix:
                raise OutOfReach("a matrix is too large for this budget")
        if not meter.nodes % 16 or work > 0.01:
            meter.budget.check()
            if meter.nodes > most_nodes(meter.budget) and not meter.is_inner:
                raise OutOfReach("a point takes too many steps for this budget")


def work_of(nodes: float) -> float:
    return nodes * _NODE


def most_nodes(budget: Budget) -> float:
    """The most that one evaluation may take. The claim's shortest recurrence is allowed, however long."""
    return max(budget.total / 8 / _NODE, 2 * budget.fewest_nodes) if budget.trials else inf


def _perturbed(node: Expr, value: Value, rng: np.random.Generator) -> Value:
    value = value * (1 + _ROUNDING * (rng.random(np.shape(value)) - 0.5))
    if node.known("psd") and (side := value.shape[-1]) > 1:
        # A power takes a tiny eigenvalue for zero. Lifting it past that limit shows whether this mattered.
        trace = np.trace(abs(value), axis1=-2, axis2=-1)
        return value + as_matrix(trace * 6e-16 * side * (1 + rng.random(trace.shape))) * np.eye(side)
    return value


def metered(
    meter: Meter, values: Mapping[str, Value], axes: tuple[int, ...] = (1,), parent: Frame | None = None
) -> MeteredFrame:
    frame = MeteredFrame(parent.system if parent else Floats(), values, axes, parent)
    frame.meter = meter
    return frame


def _factoring(matrices: Value) -> float:
    side = min(matrices.shape[-2:])
    return float(matrices.size * (1.3e-7 + 2e-10 * side) * (1.8 if matrices.dtype.kind == "c" else 1))
