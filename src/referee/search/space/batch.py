"""A claim at many points of one layout, in float64. Use it inside `with Floats().active()`."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from referee.arithmetic import Array, Margin, Value
from referee.language import Expr
from referee.search.space.layout import Block, Derived, Layout, Leaf, Shaped
from referee.search.space.meter import Meter, metered
from referee.search.space.runs import Table
from referee.search.space.shapes import Shape
from referee.vocabulary import Frame
from referee.vocabulary.logic import or_nan
from referee.vocabulary.sequences import Members

_FAMILY, _MEMBER = 3e-5, 5e-7

Source = Callable[[Leaf, Value, Value], Array]
"""Gives a leaf's entries at each point, from its ends there."""


class Batch:
    def __init__(self, layout: Layout, meter: Meter, count: int, source: Source) -> None:
        self.layout, self.meter, self.count = layout, meter, count
        self.points = np.empty((count, layout.width))
        self.entries: dict[str, Array] = {}
        """By variable, its value at each point. For a family, the second axis runs over the members."""
        self.shaped: dict[str, Array] = {}
        """By leaf, the entries that a shape gives it."""
        self._values: dict[str, Value] = {}
        # The layout's own frame would hide from each batch the work of a recurrence, or the noise.
        is_shared = not (meter.noise or layout.roles.has_recurrence)
        root = layout.root if is_shared else metered(meter, layout.root.values)
        self.frame = metered(meter, self._values, (count,), root)
        self.inside = np.ones(count, dtype=bool)
        """Where each variable is in its domain."""
        for block in layout.blocks.values():
            if block.ranges:
                self._make_family(block, source)
            else:
                self.entries[block.name] = self._make(block, source, self.frame, self._values)
        self.inside &= np.isfinite(self.points).all(axis=1)

    def margin(self, statement: Expr) -> Margin:
        margin = or_nan(self.frame, statement)
        if np.shape(margin.holds) == np.shape(margin.slack) == (self.count,):
            return margin  # type: ignore[no-any-return]
        return Margin(*(np.broadcast_to(part, (self.count,)) for part in (margin.holds, margin.slack)))

    @cached_property
    def verdict(self) -> Margin:
        return self.margin(self.layout.claim.conclusion)

    def _make_family(self, block: Block, source: Source) -> None:
        members = np.zeros((0, self.count))
        if block.indices:
            values = dict(zip(block.ranges, np.array(block.indices, dtype=float).T[..., None], strict=True))
            members = self._make(block, source, self.frame.bind(values, (len(block.indices),)), values)
        self.entries[block.name] = members.swapaxes(0, 1)
        self.meter.budget.work += _FAMILY
        if len(block.ranges) == 1 and block.indices:
            self._values[block.name] = Table(members, block.indices[0][0])
        else:
            self._values[block.name] = Members(zip(block.indices, members, strict=True))
            self.meter.budget.work += _MEMBER * len(members)

    def _make(self, block: Block, source: Source, frame: Frame, values: dict[str, Value]) -> Array:
        for step in block.steps:
            if isinstance(step, Derived):
                values[step.name] = self._derived(step, frame)
            else:
                values[step.name] = self._filled(step, frame, source, block)
        for guard in block.guards:
            self.inside &= _by_point(or_nan(frame, guard).true, frame).all(axis=1)
        return values[block.name]  # type: ignore[no-any-return]

    def _derived(self, step: Derived, frame: Frame) -> Value:
        value = frame.system.settle(frame(step.value), step.facts & {"real"})
        shape = frame.axes + (value.shape[-2:] if step.value.is_matrix else ())
        if value.shape != shape:
            value = np.broadcast_to(value, shape)
        if not (finite := np.isfinite(value)).all():
            self.inside &= _by_point(finite.reshape(*frame.axes, -1).all(axis=-1), frame).all(axis=1)
        return value

    def _filled(self, leaf: Leaf, frame: Frame, source: Source, block: Block) -> Value:
        low, high = leaf.bounds
        if leaf.moving:
            first, last = (_by_point(frame(end), frame) for end in leaf.ends)
            first, last = (np.ceil(first), np.floor(last)) if leaf.integer else (first, last)
            low, high = np.maximum(first, low), np.minimum(last, high)
        entries = self._entries(leaf, low, high, source)
        shape = (*frame.axes[::-1], *leaf.shape[len(block.ranges) :])
        return entries.reshape(shape).swapaxes(0, len(frame.axes) - 1)

    def _entries(self, leaf: Leaf, low: Value, high: Value, source: Source) -> Array:
        if isinstance(leaf, Shaped):
            self.meter.hold(self.count * leaf.size)
            shape = Shape(*(self._entries(part, *part.bounds, source) for part in leaf.parts))
            entries = shape.entries(leaf.shape[0])
        else:
            entries = source(leaf, low, high)
        past = _well_past if self.layout.roles.shaped and not isinstance(leaf, Shaped) else _past
        low, high = (low if leaf.closed[0] else past(low, 1)), (high if leaf.closed[1] else past(high, -1))
        if leaf.moving or low > high:
            self.inside &= np.atleast_2d(low <= high).all(axis=1)
        entries = np.minimum(np.maximum(np.rint(entries) if leaf.integer else entries, low), high)
        if isinstance(leaf, Shaped):
            self.shaped[leaf.name] = entries
        else:
            self.points[:, leaf.place] = entries
        return entries


def _by_point(scalars: Value, frame: Frame) -> Array:
    """A row for each point, with a column for each member of the family that the frame runs over."""
    return np.broadcast_to(scalars, frame.axes).reshape(-1, frame.axes[-1]).T


def _past(end: Value, side: int) -> Value:
    """The nearest number to an open end that is safely inside."""
    return end + side * (4e-16 * np.minimum(abs(end), 1e308) + 1e-300)


def _well_past(end: Value, side: int) -> Value:
    """A point with a long run must certify at the first try, so it is not left to be taken for the end."""
    return end + side * np.where(end == 0, 1e-8, 1e-4 * np.minimum(abs(end), 1e308))
