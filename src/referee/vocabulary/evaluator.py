"""The one evaluator, over any number system."""

from collections.abc import Mapping
from typing import Protocol

from referee.arithmetic import OutOfReach, System, Value
from referee.language import Call, Expr, Name, Number


class Evaluable(Protocol):
    """All that the evaluator knows of a word."""

    def value(self, frame: "Frame", call: Call) -> Value: ...


class Frame:
    """The values of some names, and of every subexpression already computed from them.

    A subexpression is computed in the outermost frame that binds one of its names, so what does not depend
    on an index is computed once. Call a frame inside `with system.active()`.

    `axes` is the shape of the leading axes in a batched system: the indices, innermost first, then the batch.
    """

    def __init__(
        self,
        system: System,
        values: Mapping[str, Value],
        axes: tuple[int, ...] = (1,),
        parent: "Frame | None" = None,
    ) -> None:
        self.system, self.values, self.axes, self.parent = system, values, axes, parent
        self._computed: dict[Expr, Value] = {}

    def bind(self, values: Mapping[str, Value], axes: tuple[int, ...] = ()) -> "Frame":
        return type(self)(self.system, values, axes + self.axes, self)

    def __call__(self, node: Expr) -> Value:
        frame = self
        while frame.parent and node.free.isdisjoint(frame.values):
            frame = frame.parent
        value = frame._computed.get(node)
        if value is None:
            value = frame._computed[node] = frame._compute(node)
        return value

    def _compute(self, node: Expr) -> Value:
        if isinstance(node, Call):
            word: Evaluable = node.word  # type: ignore[assignment]
            value, type = word.value(self, node), node.type
            return value if type.kind in ("statement", "function") else self.system.settle(value, type.facts)
        if isinstance(node, Number):
            return self.system.number(node.value)
        if not isinstance(node, Name):
            raise OutOfReach("a function is not a value")
        frame = self
        while frame.parent and node.name not in frame.values:
            frame = frame.parent
        return frame.values[node.name]


def evaluate(node: Expr, system: System, values: Mapping[str, Value] | None = None) -> Value:
    """The value of `node`. Raises `NoValue` or `Undecided`; a batch has NaN where it has no value."""
    with system.active():
        return Frame(system, values or {})(node)
