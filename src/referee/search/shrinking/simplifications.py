"""Points near a given one whose numbers are shorter to write."""

from collections.abc import Iterator

import numpy as np

from referee.arithmetic import Array
from referee.search.shrinking.tuning import DENOMINATORS, DIGITS, FAVOURITES, ROUND_ENTRIES, SCALES
from referee.search.space import Candidate, Layout, complexity
from referee.search.space.numerals import on_grid, rounded


def simplifications(point: Candidate) -> Iterator[Array]:
    """Rows that differ from the point in a scale, in a leaf, in an entry, or in all entries of one size."""
    layout, row = point.layout, point.row
    real, ends = ~layout.integer, (layout.low, layout.high)
    for place in [slice(None), *(leaf.place for leaf in layout.leaves if leaf.size > 1)]:
        chosen = np.zeros_like(real)
        chosen[place] = real[place]
        if len(sizes := abs(row[chosen & (row != 0)])):
            factors = np.vstack(SCALES) / [sizes.max(), sizes.min()]
            scaled = row * np.append(factors, [1, -1])[:, None]
            for simple in (scaled, np.rint(scaled), rounded(scaled, 1), on_grid(scaled * chosen, 2)):
                yield np.where(chosen, simple, row)
    options = np.vstack([*_alternatives(row), *(np.where(np.isfinite(end), end, row) for end in ends)])
    widest = max(1, ROUND_ENTRIES // (len(options) * layout.width))
    # The entries that are furthest from having one digit come first.
    for column in np.argsort(-abs(row - rounded(row, 1)) / (abs(row) + 1e-300) - (row != 0))[:widest]:
        values = np.unique(_lower(row[column]) if layout.integer[column] else options[:, column])[:, None]
        yield np.where(np.arange(layout.width) == column, values, row)
        if (alike := real & (abs(row) == abs(row[column])) & (row != 0)).sum() > 1:
            yield np.where(alike, values * np.sign(row * row[column]), row)


def _alternatives(row: Array) -> Iterator[Array]:
    """Shorter numbers that might stand for each entry."""
    sign, size, denominators = np.sign(row), abs(row), np.vstack(DENOMINATORS)
    yield np.vstack(FAVOURITES) + 0 * row
    yield from (whole(row * denominators) / denominators for whole in (np.floor, np.ceil))
    yield rounded(row, np.vstack(DIGITS))
    yield sign * 10.0 ** (np.floor(np.log10(size + 1e-300)) + np.array([[0], [1]]))
    yield rounded(sign * size ** np.array([[0.25], [0.5], [0.75], [0.9]]), 1)
    yield size


def _lower(n: float) -> Array:
    return np.sign(n) * np.concatenate([np.arange(16), np.rint(np.linspace(0, abs(n), 48)), [abs(n) - 1, -n]])  # type: ignore[no-any-return]


def combined(layout: Layout, row: Array, successes: Array) -> Array:
    """The best changes that each succeeded alone, made together: two of them, then three, and so on."""
    current, rows = row.copy(), []
    for success in successes[np.argsort(complexity(layout, successes))]:
        changed = success != row
        if (current == row)[changed].all():
            current = np.where(changed, success, current)
            rows.append(current)
    return np.array(rows[1:]).reshape(-1, layout.width)
