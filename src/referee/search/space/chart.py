"""Unbounded coordinates around some points, in which a step of 1 is large and no step leaves the ends."""

import numpy as np

from referee.arithmetic import Array
from referee.search.space.layout import Layout


class Chart:
    """With `relative`, a step multiplies a column, so that zeros stay. Otherwise it adds to the column."""

    def __init__(self, layout: Layout, centres: Array, relative: Array | bool) -> None:
        self.layout, self.centres = layout, centres
        low, high = layout.low, layout.high
        self.columns = np.flatnonzero(~layout.integer & (low < high))
        """The columns that move."""
        self._kinds = 2 * (np.isfinite(low).astype(int) + np.isfinite(high)) + relative
        self._end = np.where(np.isfinite(low), low, np.where(np.isfinite(high), high, 0))
        self._unit = np.where(np.isfinite(high - low), high - low, np.where(np.isfinite(high), -1, 1))
        offsets = (centres - self._end) / self._unit
        typical = np.ones_like(centres)
        for leaf in layout.leaves:
            size = abs(offsets[:, leaf.place]).max(axis=1, keepdims=True)
            typical[:, leaf.place] = np.where(size > 1e-290, size, 1)
        self._start, self._scale = np.zeros_like(centres), np.ones_like(centres)
        for kind in np.unique(self._kinds):
            at = self._kinds == kind
            self._start[:, at], self._scale[:, at] = _MAPS[kind][0](offsets[:, at], typical[:, at])
        self.keep(np.ones(len(self.columns), dtype=bool))

    def keep(self, moving: Array) -> None:
        self.columns = self.columns[moving]
        kinds = self._kinds[self.columns]
        self._groups = [(kind, np.flatnonzero(kinds == kind)) for kind in np.unique(kinds)]

    def points(self, origins: Array, steps: Array) -> Array:
        """`steps[k, ...]` are taken from the centre `origins[k]`. The result has a row for each step."""
        rows = np.repeat(self.centres[origins][:, None], steps.shape[1], axis=1)
        for kind, places in self._groups:
            columns = self.columns[places]
            start, scale = (part[origins][:, None, columns] for part in (self._start, self._scale))
            offsets = _MAPS[kind][1](start + steps[:, :, places]) * scale
            rows[:, :, columns] = self._end[columns] + self._unit[columns] * offsets
        return rows.reshape(-1, self.layout.width)

    def near(self, steps: Array) -> Array:
        """The points at these steps from the first centre."""
        return self.points(np.zeros(1, dtype=int), steps[None])


def stencil(width: int) -> Array:
    """The steps of a forward difference: none, and then one along each axis."""
    return np.eye(width + 1, width, -1)


# A column has no end, one or two, and its steps add or multiply. For each of these six cases, the first
# function takes an offset to its coordinate and scale, and the second takes a coordinate back.
_MAPS = (
    (lambda x, size: (x / size, size), lambda u: u),
    (lambda x, size: (np.full_like(x, np.arcsinh(20)), x / 20), np.sinh),
    (lambda x, size: (np.sqrt(x / size), size), np.square),
    (lambda x, size: (0 * x, x), np.exp),
    (lambda x, size: (np.arcsin(np.sqrt(np.clip(x, 0, 1))), 1), lambda u: np.sin(u) ** 2),
    (lambda x, size: (np.clip(np.log(x / (1 - x)), -700, 40), 1), lambda u: 1 / (1 + np.exp(-u))),
)
