"""Writes out the members of the families that were solved forwards, each from the written ones before it."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import floor, log10

import numpy as np

from referee.arithmetic import NoValue, OutOfReach, Rigorous, Undecided, Value
from referee.arithmetic.scalars import Exact, Scalar
from referee.language import Claim, Expr, Name, Scope, Witness
from referee.language.limits import MAX_DIGITS, MAX_TERMS
from referee.search.certifying.exact import exact_text, values_at
from referee.search.restating.linear import rewritten
from referee.search.restating.recurrences import INDEX, Solved
from referee.search.space.numerals import written
from referee.vocabulary import Frame
from referee.vocabulary.sequences import Indices

_BITS = 256


def with_members(restated: Claim, solved: Sequence[Solved], point: Witness, digits: int) -> Witness:
    """A member that is only bounded is rounded inwards to so many digits, if it is any longer."""
    system = Rigorous(_BITS)
    with system.active():
        values = values_at(restated, point, system)
        writer = _Writer(Frame(system, values), Scope(restated.scope.lexicon), digits)
        values |= {each.family.name: partial(writer.member, each) for each in solved}
        ranges = [writer.indices(each) for each in solved]
        if max(map(len, ranges)) > MAX_TERMS:
            raise OutOfReach("a family has too many members")
        # In this order each member finds those that it reads, so the calls stay shallow.
        for index, k in sorted((index, k) for k, each in enumerate(ranges) for index in each):
            writer.member(solved[k], (index,))
    hidden = {variable.name for each in solved for variable in each.variables}
    return {key: text for key, text in point.items() if key.partition("[")[0] not in hidden} | dict(
        sorted(writer.texts.items(), key=lambda item: item[0].partition("[")[0])
    )


class _Writer:
    def __init__(self, frame: Frame, scope: Scope, digits: int) -> None:
        self.frame, self.scope, self.digits = frame, scope, digits
        self.values: dict[str, Value] = {}
        self.texts: dict[str, str | list[list[str]]] = {}

    def indices(self, each: Solved) -> range:
        first, last = (self.frame.system.integer(self.frame(end)) for end in each.family.within.ends)
        return range(first, last + 1)

    def member(self, each: Solved, at: Indices) -> Value:
        if (key := f"{each.family.name}{list(at)}") not in self.values:
            self.values[key] = None
            k = self.indices(each).index(at[0]) if at[0] in self.indices(each) else None
            if k is None:
                raise NoValue("an index is outside the range of its family")
            term, side = (each.starts[k], 0) if k < each.count else (each.step, each.side)
            frame = self.frame.bind({INDEX.name: self.frame.system.number(at[0])})
            value = frame(term)
            if side:
                value = frame.system.number(_inwards(value, side, self.digits))
            self.values[key], self.texts[key] = value, self._text(term, value, frame)
        if self.values[key] is None:
            raise NoValue("a member needs itself")
        return self.values[key]

    def _text(self, term: Expr, value: Value, frame: Frame) -> str | list[list[str]]:
        if term.is_matrix:
            return [[self._number(entry) for entry in row] for row in np.atleast_2d(value)]
        if not isinstance(value, Exact):
            with suppress(NoValue, Undecided):
                if len(text := str(rewritten(term, partial(self._closed, frame)))) < MAX_DIGITS:
                    return text
        return self._number(value)

    def _number(self, value: Scalar) -> str:
        """One that cannot be written exactly is written roughly, so that the point can at least be shown."""
        with suppress(OutOfReach):
            if len(text := exact_text(value, {})) <= MAX_DIGITS:
                return text
        return written(_inwards(value, 1, self.digits))

    def _closed(self, frame: Frame, node: Expr) -> Expr:
        """A variable or a member as the closed form that it has at this point."""
        if node.indices or node.is_matrix or node.head == "recursion":
            raise NoValue("a member has no short closed form")
        if node.head == "member":
            key = f"{node.args[0]}[{frame.system.integer(frame(node.args[1]))}]"
            return self.scope.read(str(self.texts.get(key) or self._number(frame(node))))
        return (
            self.scope.read(self._number(frame(node)))
            if isinstance(node, Name) and not node.is_function
            else node
        )


def _inwards(value: Scalar, side: int, digits: int) -> Fraction:
    """A short number that is at most the value, or with a `side` of -1, at least the value."""
    if isinstance(value, Exact):
        number = Fraction(int(value.re.p), int(value.re.q))
        if value.bits < 4 * digits or (value.bits < 4000 and len(written(number)) <= digits + 5):
            return number
    else:
        mantissa, exponent = (value.ball.real.lower() if side > 0 else value.ball.real.upper()).man_exp()
        if abs(exponent) > 3 * MAX_DIGITS:
            raise OutOfReach("a member is too long to write")
        number = int(mantissa) * Fraction(2) ** int(exponent)
    size = log10(abs(number.numerator) or 1) - log10(number.denominator)
    unit = Fraction(10) ** (floor(size) + 1 - digits)
    return side * floor(side * number / unit) * unit
