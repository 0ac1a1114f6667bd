"""The one evaluator, over any number system."""

from collections.abc import Mapping
from contextlib import suppress

from referee.arithmetic import NoValue, OutOfReach, System, Truth, Undecided, Value
from referee.language import Call, Expr, Name, Number
from referee.vocabulary.word import ALWAYS, Word, word_of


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
        if isinstance(node, Name):
            frame = self
            while frame.parent and node.name not in frame.values:
                frame = frame.parent
            return frame.values[node.name]
        if isinstance(node, Number):
            return self.system.number(node.value)
        if not isinstance(node, Call):
            raise OutOfReach("a function is not a value")
        word = word_of(node)
        if word.lazy:
            value = word.lazy(self, node)
        elif self.system.name in word.meanings or word.shared:
            value = self._apply(word, node, [self(arg) for arg in node.args])
        elif word.definition:
            # A call has no value where an argument has none, even one that the definition does not use.
            for arg in node.args:
                self(arg)
            value = self._unfolded(node)
        else:
            raise OutOfReach(f"`{word.spelling}` has no meaning in {self.system.name} arithmetic")
        is_number = node.type.kind not in ("statement", "function")
        return self.system.settle(value, node.type.facts) if is_number else value

    def _unfolded(self, node: Call) -> Value:
        try:
            assert node.unfolded is not None
            return self(node.unfolded)
        except RecursionError:
            raise OutOfReach(f"the definition of `{node.word.name}` goes too deep") from None

    def _apply(self, word: Word, node: Call, args: list[Value]) -> Value:
        try:
            return word.apply(self.system, args)
        except Undecided:
            # An unbounded ball may be a true pole, which no precision would cure.
            if word.requires not in ("", ALWAYS):
                with suppress(Undecided):
                    if self(word.read(word.requires, node.args)) is Truth.FALSE:
                        raise NoValue(f"`{node}` is not defined there") from None
            raise


def evaluate(node: Expr, system: System, values: Mapping[str, Value] | None = None) -> Value:
    """The value of `node`. Raises `NoValue` or `Undecided`; a batch has NaN where it has no value."""
    with system.active():
        return Frame(system, values or {})(node)
