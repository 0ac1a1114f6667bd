"""A point in floats that may become a witness, and how simple it is."""

from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from referee.arithmetic import Array
from referee.search.space.layout import Layout
from referee.search.space.numerals import on_grid, rounded, written_length

_DIGITS = np.array([1, 2, 3, 4, 6, 8, 10, 12])[:, None]


@dataclass(frozen=True, eq=False)
class Candidate:
    layout: Layout
    row: Array

    @cached_property
    def complexity(self) -> float:
        return float(complexity(self.layout, self.row))

    def roundings(self) -> Array:
        """The point rounded to ever more digits, the simplest first, and then the point itself."""
        layout, row = self.layout, self.row
        rows = np.tile(row, (len(_DIGITS), 1))
        gridded = rows.copy()
        for leaf in layout.leaves:
            gridded[:, leaf.place] = on_grid(rows[:, leaf.place], _DIGITS)
        rows = np.vstack([gridded, rounded(rows, _DIGITS), row])
        rows = np.where(layout.integer, row, rows)
        return rows[np.argsort(complexity(layout, rows), kind="stable")]


def complexity(layout: Layout, rows: Array) -> Array:
    """How long each point is to write. A smaller integer is always the simpler, and an end is short."""
    cost = 3 * np.log10(1 + abs(rows)) + 0.2 * (rows < 0)
    if (real := ~layout.integer).any():
        at_an_end = ((rows == layout.low) | (rows == layout.high))[..., real]
        cost[..., real] = np.minimum(written_length(rows[..., real]), np.where(at_an_end, 3, inf))
    # Of two points that differ only in order, the one that starts with its largest entries reads better.
    return (cost + 0.8 * layout.imaginary * (rows != 0)) @ (1 + 1e-4 * np.arange(layout.width))  # type: ignore[no-any-return]


def simplest(layout: Layout, rows: Array) -> Candidate:
    return Candidate(layout, rows[complexity(layout, rows).argmin()].copy())
