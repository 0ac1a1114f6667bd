"""A statement as separate conditions, each with a smooth measure of how well it holds."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from referee.arithmetic import Array, Value
from referee.kernel.connectives import conjuncts
from referee.language import Expr, Number
from referee.vocabulary import Frame
from referee.vocabulary.logic import or_nan

_ORDERS = {"<": 1, "<=": 1, ">": -1, ">=": -1}


class Condition:
    def __init__(self, node: Expr) -> None:
        self.node = node
        self.is_equation = node.head == "=="
        self.is_order = node.head in _ORDERS

    @cached_property
    def sides(self) -> tuple[Expr, ...]:
        """In an inequality, the side that should be smaller comes first."""
        return self.node.args[:: _ORDERS.get(self.node.head, 1)]

    @cached_property
    def terms(self) -> list[Expr]:
        return [term for side in self.sides for term in _terms(side)]

    def measure(self, frame: Frame) -> tuple[Array, Array]:
        """The gap, which is negative where the condition fails, and a size to hold it against."""
        if self.is_equation:
            return -abs(self.residual(frame)).max(axis=1), self._size(frame)
        if not self.is_order:
            return _spread(or_nan(frame, self.node).slack, frame), np.ones(frame.axes)
        smaller, larger = (or_nan(frame, side) for side in self.sides)
        return _spread(larger - smaller, frame), self._size(frame)

    def slack(self, frame: Frame) -> Array:
        """The gap relative to the terms. That of `f(x) >= 0` stays absolute, or it would be only a sign."""
        gap, size = self.measure(frame)
        return gap if self.has_one_term else gap / np.maximum(size, 5e-324)

    def levels(self, frame: Frame) -> Array:
        """A row for each point, of numbers that are 0 where an equation holds, or else at least 0."""
        gap, size = self.measure(frame)
        fixed = [term for term in self.terms if not term.free] if self.is_order or self.is_equation else []
        if fixed or self.has_one_term:
            size = _spread(sum(abs(frame(term)).max() for term in fixed) or 1.0, frame)
        rows = self.residual(frame) if self.is_equation else gap[:, None]
        return np.arcsinh(rows / np.maximum(size, 5e-324)[:, None])

    @cached_property
    def has_one_term(self) -> bool:
        return (self.is_order or self.is_equation) and len(self.terms) < 2

    def residual(self, frame: Frame) -> Array:
        """The difference of an equation's sides, as a row of real numbers for each point."""
        a, b = (or_nan(frame, side) for side in self.sides)
        difference = a - b
        shape = difference.shape[-2:] if self.sides[0].is_matrix else ()
        rows = np.broadcast_to(difference, frame.axes + shape).reshape(frame.axes[0], -1)
        return rows if all(side.known("real") for side in self.sides) else np.hstack([rows.real, rows.imag])

    def _size(self, frame: Frame) -> Array:
        sizes = (np.max(abs(or_nan(frame, t)), axis=(-2, -1) if t.is_matrix else ()) for t in self.terms)
        return _spread(sum(sizes), frame)


def _spread(value: Value, frame: Frame) -> Array:
    return value if np.shape(value) == frame.axes else np.broadcast_to(value, frame.axes)


def _terms(node: Expr) -> Iterator[Expr]:
    if node.head in ("+", "-", "negate", "as_real"):
        for arg in node.args:
            yield from _terms(arg)
    elif node.head != "zeros" and not (isinstance(node, Number) and node.value == 0):
        yield node


def conditions(statements: Iterable[Expr]) -> list[Condition]:
    return [Condition(part) for statement in statements for part in conjuncts(statement) or [statement]]
