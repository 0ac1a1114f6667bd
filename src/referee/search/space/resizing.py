"""Carries points from one layout to another with the same forms and other sizes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from referee.arithmetic import Array
from referee.search.space.candidate import Candidate
from referee.search.space.layout import Layout, Leaf


def refitted(rows: Array, old: Layout, new: Layout) -> list[Array]:
    """The rows at other sizes, in several ways."""
    ways = ("edge", "constant", "wrap", "stretch") if len(rows) else ()
    return [_carried(rows, old, new, partial(_extended, way)) for way in ways]


def _extended(way: str, values: Array, leaf: Leaf) -> Array:
    if way == "stretch" or any(np.less(leaf.shape, values.shape[1:])):
        for axis, wanted in enumerate(leaf.shape, 1):
            values = values.take(np.arange(wanted) * values.shape[axis] // wanted, axis)
        return values
    extra = [(0, wanted - have) for wanted, have in zip(leaf.shape, values.shape[1:], strict=True)]
    return np.pad(values, [(0, 0), *extra], way)  # type: ignore[call-overload, no-any-return]


def trimmings(point: Candidate, layout: Layout) -> Array:
    """The point in a smaller layout, with a run of indices dropped at each of several places."""

    def without(share: float, values: Array, leaf: Leaf) -> Array:
        for axis, wanted in enumerate(leaf.shape, 1):
            kept = np.arange(wanted)
            extra = values.shape[axis] - wanted
            values = values.take(kept + extra * (kept >= round(share * wanted)), axis, mode="clip")
        return values

    longest = max((max(leaf.shape, default=1) for leaf in layout.leaves), default=1)
    shares = np.linspace(1, 0, min(longest + 1, 12))
    return np.vstack([_carried(point.row[None], point.layout, layout, partial(without, s)) for s in shares])


def _carried(points: Array, old: Layout, new: Layout, fit: Callable[[Array, Leaf], Array]) -> Array:
    """Points of one layout in another with the same forms. `fit` reshapes a leaf whose shape differs."""
    rows = np.ones((len(points), new.width))
    earlier = {leaf.name: leaf for leaf in old.leaves}
    for leaf in new.leaves:
        if (source := earlier.get(leaf.name)) and len(source.shape) == len(leaf.shape):
            values = points[:, source.place].reshape(len(points), *source.shape)
            values = values if source.shape == leaf.shape else fit(values, leaf)
            rows[:, leaf.place] = values.reshape(len(points), -1)
    return rows
