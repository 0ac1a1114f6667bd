"""What the float trials have shown: their range, and the points that deserve a closer look."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from referee.arithmetic import Array
from referee.search.batch import Batch
from referee.search.forms import member_of
from referee.search.layout import Layout
from referee.search.numerals import complexity
from referee.search.problem import Problem

NEAR_TIE = 1e-9
_KEPT = 48
_SLOT_BITS = 24
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Point:
    layout: Layout
    row: Array

    @cached_property
    def ink(self) -> float:
        return float(ink(self.layout, self.row))


def ink(layout: Layout, rows: Array) -> Array:
    """How long each point is to write. A smaller integer is always the simpler, and an end is short."""
    cost = np.minimum(complexity(rows), np.where((rows == layout.low) | (rows == layout.high), 3, inf))
    cost = np.where(layout.integer, 3 * np.log10(1 + abs(rows)) + 0.2 * (rows < 0), cost)
    # Of two points that differ only in order, the one that starts with its largest entries reads better.
    return (cost + 0.8 * layout.imaginary * (rows != 0)) @ (1 + 1e-4 * np.arange(layout.width))  # type: ignore[no-any-return]


class Record:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.tightest: tuple[float, Point] | None = None
        self.doubts: dict[str, list[Point]] = defaultdict(list)
        """Points that floats cannot decide, and a few that they can, to check on them."""
        self._ranges: dict[str, tuple[float, float]] = {}
        self._seen = np.zeros(2**_SLOT_BITS, dtype=bool)
        self._exact: set[object] = set()
        self.has_values = False
        """Whether floats have given the statement a value anywhere."""
        self._has_margin = not all(goal.is_equation for goal in problem.goals)

    def count(self, batch: Batch, admitted: Array) -> Array:
        """Count the trials, and return where they are."""
        valued = admitted & ~np.isnan(batch.verdict.slack)
        budget, layout = self.problem.budget, batch.layout
        if layout.integer.all():
            # Integer points recur, and each is one trial. Two that share a slot count once.
            slots = np.full(valued.sum(), hash(tuple(layout.sizes.values())) % 2**64, dtype=np.uint64)
            for column in batch.points[valued].T:
                slots = (slots ^ (slots >> np.uint64(29)) ^ column.astype(np.int64).view(np.uint64)) * _MIXER
            slots = np.sort(slots >> np.uint64(64 - _SLOT_BITS))
            budget.trials += int((~self._seen[slots])[np.diff(slots, prepend=-1) != 0].sum())
            self._seen[slots] = True
            budget.work += 6e-5 + 8e-8 * batch.count
        else:
            budget.trials += int(valued.sum())
        return valued

    def enter(self, batch: Batch, admitted: Array) -> None:
        valued, verdict = self.count(batch, admitted), batch.verdict
        self.doubt("no value", batch, admitted & ~valued)
        if valued.any():
            self.has_values = True
            nonzero = batch.points.any(axis=1) | (not batch.layout.width)
            self._cover(batch, valued)
            self.doubt("tied", batch, valued & (self.problem.nearness(batch) < NEAR_TIE) & nonzero)
            self.doubt("passed", batch, valued & verdict.holds)
            self.note_tightest(batch, valued & verdict.holds)

    @property
    def has_ties(self) -> bool:
        return self.tightest is not None and self.tightest[0] < NEAR_TIE

    def count_exact(self, point: Point) -> None:
        """Count a trial that only the checker could make."""
        sizes = point.layout.sizes
        if (key := (*sizes.values(), point.row.tobytes())) not in self._exact:
            self._exact.add(key)
            self.problem.budget.trials += 1
            scalars = {
                leaf.name: point.row[leaf.place.start] for leaf in point.layout.leaves if not leaf.shape
            }
            for name, value in (sizes | scalars).items():
                self.widen(name, value, value)

    def note_tightest(self, batch: Batch, passed: Array) -> None:
        if not self._has_margin or (self.tightest and not self.tightest[0] and batch.layout.width >= 16):
            return
        slack = np.where(batch.verdict.slack < 1e-13, 0, batch.verdict.slack)
        least = slack.min(where=passed, initial=inf)
        if least < inf and (not self.tightest or least <= self.tightest[0]):
            point = simplest(batch.layout, batch.points[passed & (slack == least)][:16])
            if not self.tightest or (least, point.ink) < (self.tightest[0], self.tightest[1].ink):
                self.tightest = least, point

    def doubt(self, kind: str, batch: Batch, where: Array) -> None:
        places = np.flatnonzero(where)
        if len(places):
            for _ in range(min(len(places), 2)):
                place = places[self.problem.random.randrange(len(places))]
                self.keep(kind, Point(batch.layout, batch.points[place].copy()))

    def keep(self, kind: str, point: Point) -> None:
        kept = self.doubts[kind]
        if len(kept) < _KEPT:
            kept.append(point)
        else:
            kept[self.problem.random.randrange(_KEPT)] = point

    def _cover(self, batch: Batch, valued: Array) -> None:
        for variable in self.problem.claim.variables:
            name, symbol = variable.name, member_of(variable)[0].symbol
            if name in batch.layout.sizes:
                self.widen(name, batch.layout.sizes[name], batch.layout.sizes[name])
            elif not symbol.is_matrix and (values := batch.entries[name][valued]).size:
                values = values if symbol.known("real") else abs(values)
                self.widen(name, values.min(), values.max())

    def widen(self, name: str, low: float, high: float) -> None:
        least, most = self._ranges.get(name, (inf, -inf))
        self._ranges[name] = min(least, low), max(most, high)

    def coverage(self) -> dict[str, str]:
        texts = {}
        for symbol in (
            member_of(v)[0].symbol for v in self.problem.claim.variables if v.name in self._ranges
        ):
            low, high = self._ranges[symbol.name]
            if symbol.known("integer"):
                texts[symbol.name] = f"{int(low)}..{int(high)}"
            else:
                texts[symbol.name] = "modulus in " * (not symbol.known("real")) + f"[{low:.3g}, {high:.3g}]"
        return texts


def simplest(layout: Layout, rows: Array) -> Point:
    return Point(layout, rows[ink(layout, rows).argmin()].copy())
