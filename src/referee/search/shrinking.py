"""Turns a certified violation into the one that a person would write: small sizes, then short numbers."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf, prod

import numpy as np

from referee.arithmetic import Array
from referee.arithmetic.rigorous import PRECISIONS
from referee.check import Outcome
from referee.language import Witness
from referee.search.descent import Descent
from referee.search.draws import SIMPLE, STYLES
from referee.search.exact import plain_row
from referee.search.explorer import Explorer
from referee.search.layout import Layout
from referee.search.numerals import on_grid, significant
from referee.search.optimising import WIDEST, draw_tactic, promising
from referee.search.problem import FAILURES
from referee.search.projection import exact_solutions
from referee.search.record import NEAR_TIE, Point, ink
from referee.search.resizing import refitted, trimmings

_FAVOURITES = np.array([0, 1, -1, 2, -2, 1 / 2, 3, 4, 10, 1 / 10])[:, None]
_FRACTIONS = np.array([1, 2, 3, 4, 5, 10])[:, None]
_DIGITS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 10])[:, None]


Rank = tuple[float, float, float]
"""Entries, sizes and ink. The least is the simplest."""


class Shrinker:
    def __init__(self, explorer: Explorer, point: Point, seconds: float) -> None:
        self.explorer, self.problem, self.budget = explorer, explorer.problem, explorer.budget
        self.point, self.rank = point, (inf, inf, inf)
        self.plainly = True
        """Whether floats can see the violation, and so can sift its neighbours."""
        self._until = self.budget.spent + seconds
        self._seconds = seconds
        self._price = explorer.judge.price(point, PRECISIONS[1])

    def steps(self) -> Iterator[None]:
        self.rank = _as_written(self._rank(self.point), self.explorer.judge.findings.witness)
        self.plainly = len(self.explorer.failing(self.point.layout, self.point.row[None], plainly=True)) > 0
        while self._has_time(0.45):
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

    def _has_time(self, reserve: float = 0) -> bool:
        return self.budget.spent < self._until - reserve * self._seconds and self.budget.until_deadline > 0

    def _plain(self, point: Point) -> Point:
        layout = point.layout.plain()
        values = self.problem.at(point.layout, point.row[None]).entries
        return Point(layout, plain_row(layout, values))

    def _rank(self, point: Point) -> Rank:
        plain = self._plain(point)
        return *_extent(plain.layout), plain.ink

    def _adopted(self, layout: Layout, rows: Array, tries: int = 3, *, within: bool = False) -> bool:
        """Move to the simplest of the rows that is certified. `within` ranks by the free numbers alone."""
        if len(rows) > 64 and not within:
            rows = rows[self.problem.rng.permutation(len(rows))[:256]]
        order = np.unique(ink(layout, rows), return_index=True)[1]
        for row in rows[order[: tries if self.plainly else 8 * tries]]:
            rank = self._rank(point := Point(layout, row))
            if not self._has_time() or not (
                point.ink < self.point.ink - 1e-9 if within else rank < self.rank
            ):
                continue
            ruling = self.explorer.judge.hear(point, PRECISIONS[:3], max(self._seconds, 2 * self._price))
            if ruling.outcome is Outcome.VIOLATED:
                self.point = point
                if (rank := _as_written(rank, ruling.witness)) < self.rank:
                    self.rank = rank
                    self.explorer.judge.update(witness=ruling.witness)
                return True
        return False

    def _failing(self, layout: Layout, rows: Array) -> Array:
        most = max(self.problem.affordable(layout, self._seconds / 40), 1 if self.problem.pointwise else 4)
        if len(rows) > most:
            rows = rows[self.problem.rng.permutation(len(rows))[:most]]
        return self.explorer.failing(layout, rows, plainly=self.plainly) if len(rows) else rows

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
        """Drop rows and columns."""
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
            passing, second_look = 1, True
            while (size := self.point.layout.sizes.get(name, 0)) > 3 - (
                self._seconds > 0.5
            ) and self._has_time(0.3):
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
        if not (self.plainly and 0 < layout.width <= WIDEST) or self.problem.pointwise:
            return False
        tactic = replace(draw_tactic(self.explorer), raw=False, deepest=True)
        given = [
            *refitted(self.point.row[None], self.point.layout, layout)[:1],
            trimmings(self.point, layout)[::3],
        ]
        starts = np.vstack([*given, promising(self.explorer, layout, tactic)[:8]])
        descent = Descent(self.explorer, layout, starts, tactic)
        lanes = max(1, self.problem.affordable(layout, self._seconds / 400) // (layout.width + 5))
        for _ in descent.run(lanes, 40):
            yield
            if descent.values.min() < -NEAR_TIE or not self._has_time(0.3):
                break
        if not descent.values.min() < 0:
            return False
        reached = Point(layout, descent.best[descent.values.argmin()])
        return self._adopted(layout, self._failing(layout, self.explorer.shortened(reached)))

    def _shortened(self) -> Iterator[None]:
        while self._has_time() and self.point.layout.width:
            yield
            layout, row = self.point.layout, self.point.row
            rows = np.vstack([self.explorer.judge.roundings(self.point), *_simplifications(self.point)])
            self.budget.work += 1e-3 + 3e-7 * rows.size
            rows = self._failing(layout, rows[ink(layout, rows) < self.point.ink - 1e-9])
            rows = np.vstack([rows, self._failing(layout, _combined(layout, row, rows))])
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


def _simplifications(point: Point) -> Iterator[Array]:
    """Rows that differ from the point in a scale, in a leaf, in an entry, or in all entries of one size."""
    layout, row = point.layout, point.row
    real = ~layout.integer
    for place in [slice(None), *(leaf.place for leaf in layout.leaves if leaf.size > 1)]:
        chosen = np.zeros_like(real)
        chosen[place] = real[place]
        if len(sizes := abs(row[chosen & (row != 0)])):
            factors = np.array([1, 2, 3, 4, 5, 10, 20, 100])[:, None] / [sizes.max(), sizes.min()]
            scaled = row * np.append(factors, [1, -1])[:, None]
            for simple in (scaled, np.rint(scaled), significant(scaled, 1), on_grid(scaled * chosen, 2)):
                yield np.where(chosen, simple, row)
    options = np.vstack(
        [
            _FAVOURITES + 0 * row,
            np.floor(row * _FRACTIONS) / _FRACTIONS,
            np.ceil(row * _FRACTIONS) / _FRACTIONS,
            significant(row, _DIGITS),
            np.sign(row) * 10.0 ** (np.floor(np.log10(abs(row) + 1e-300)) + np.array([[0], [1]])),
            significant(np.sign(row) * abs(row) ** np.array([[0.25], [0.5], [0.75], [0.9]]), 1),
            abs(row),
            *(np.where(np.isfinite(end), end, row) for end in (layout.low, layout.high)),
        ]
    )
    widest = max(1, 60_000 // (len(options) * layout.width))
    for column in np.argsort(-abs(row - options[len(_FAVOURITES) + 12]) / (abs(row) + 1e-300) - (row != 0))[
        :widest
    ]:
        values = np.unique(_lower(row[column]) if layout.integer[column] else options[:, column])[:, None]
        yield np.where(np.arange(layout.width) == column, values, row)
        if (alike := real & (abs(row) == abs(row[column])) & (row != 0)).sum() > 1:
            yield np.where(alike, values * np.sign(row * row[column]), row)


def _lower(n: float) -> Array:
    return np.sign(n) * np.concatenate([np.arange(16), np.rint(np.linspace(0, abs(n), 48)), [abs(n) - 1, -n]])  # type: ignore[no-any-return]


def _combined(layout: Layout, row: Array, successes: Array) -> Array:
    """The best changes that each succeeded alone, made together: two of them, then three, and so on."""
    current, rows = row.copy(), []
    for success in successes[np.argsort(ink(layout, successes))]:
        changed = success != row
        if (current == row)[changed].all():
            current = np.where(changed, success, current)
            rows.append(current)
    return np.array(rows[1:]).reshape(-1, layout.width)
