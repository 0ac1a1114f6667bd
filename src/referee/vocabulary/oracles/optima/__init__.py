"""Quantifiers, bounds and optima over infinite domains.

`certified.py` and `attainment.py` evaluate them at one exact point.
`numerical.py` and `landscapes.py` only propose.
"""

from functools import cached_property, reduce
from operator import add, mul, sub, truediv

from referee.arithmetic import NoValue, OutOfReach, Truth, Undecided, Value, rigorous
from referee.arithmetic.scalars import ZERO, Infinite, Scalar, less
from referee.language import Call, Expr
from referee.language.syntax import COMPARISONS
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.oracles.optima import numerical
from referee.vocabulary.oracles.optima.attainment import Extremum
from referee.vocabulary.oracles.optima.binders import (
    BOUNDS,
    PLACES,
    QUANTIFIERS,
    as_attained,
    has_an_optimum,
    is_open,
)
from referee.vocabulary.oracles.optima.certified import Quantifier


def value(frame: Frame, call: Call) -> Value:
    if frame.system.batched:
        return numerical.value(frame, call)
    if frame.system.name != "rigorous":
        raise OutOfReach(f"mpmath has no method for `{call.word.spelling or 'max'}` over an infinite domain")
    problem = solved(frame, call)
    if isinstance(problem, Quantifier):
        return problem.truth
    return (
        problem.value if call.head in BOUNDS else problem.place if call.head in PLACES else problem.attained
    )


def solved(frame: Frame, call: Call) -> Quantifier | Extremum:
    """The inner problem, which is solved once for each frame of a `Bounding`."""
    while frame.parent and call.free.isdisjoint(frame.values):
        frame = frame.parent
    known = frame.problems if isinstance(frame, Bounding) else {}
    if call not in known:
        known[call] = (Quantifier if call.head in QUANTIFIERS else Extremum)(frame, call)
    return known[call]


class Bounding(Frame):
    """A frame in which a bound on one side of an optimum is enough for a comparison on that side."""

    @cached_property
    def problems(self) -> dict[Call, Quantifier | Extremum]:
        return {}

    def _compute(self, node: Expr) -> Value:
        try:
            return self(whole) if (whole := as_attained(node)) else super()._compute(node)
        except OutOfReach:
            is_bounded = node.head in COMPARISONS and has_an_optimum(node) and all(map(_is_real, node.args))
            if is_bounded and (truth := self._compared(node)) is not Truth.UNKNOWN:
                return truth
            raise

    def _compared(self, node: Expr) -> Truth:
        (a, b), (c, d) = map(self.bounds, node.args[:: -1 if node.head[0] == ">" else 1])
        if node.head in ("==", "!="):
            holds, fails = Truth.FALSE, less(b, c) | less(d, a)
            holds, fails = (holds, fails) if node.head == "==" else (fails, holds)
        else:
            holds, fails = (less(b, c), ~less(a, d)) if node.head in "<>" else (~less(c, b), less(d, a))
        return Truth.TRUE if holds is Truth.TRUE else Truth.FALSE if fails is Truth.TRUE else Truth.UNKNOWN

    def bounds(self, node: Expr) -> tuple[Scalar, Scalar]:
        """A real term is shown to have a value, and that lies between these, which may be infinite."""
        try:
            return self(node), self(node)
        except OutOfReach:
            if not (has_an_optimum(node) and _is_real(node)):
                raise
            if is_open(node) and node.head in BOUNDS:
                problem = solved(self, node)  # type: ignore[arg-type]
                assert isinstance(problem, Extremum)
                return problem.bounds
            if node.head not in ("negate", "+", "-", "*", "/", "^", "max", "min"):
                raise
            try:
                return _combined(node.head, [*map(self.bounds, node.args)])
            except (NoValue, Undecided):
                raise OutOfReach(f"`{node}` could not be bounded") from None


def _is_real(node: Expr) -> bool:
    return node.type.kind == "scalar" and node.known("real")


def _combined(head: str, args: list[tuple[Scalar, Scalar]]) -> tuple[Scalar, Scalar]:
    """Each of these words takes its extremes at the corners, where `oo - oo` or `0*oo` would also show."""
    (low, high), (first, last) = args[0], args[-1]
    if head == "negate":
        return -high, -low
    if head in ("max", "min"):
        pick = rigorous.maximum if head == "max" else rigorous.minimum
        return reduce(pick, (arg[0] for arg in args)), reduce(pick, (arg[1] for arg in args))
    # One factor, a divisor and an exponent must be known, and a base must be positive.
    is_power = first is last and (less(ZERO, low) & less(ZERO, first)) is Truth.TRUE
    if not {
        "*": any(a is b and not isinstance(a, Infinite) for a, b in args),
        "/": first is last,
        "^": is_power,
    }.get(head, True):
        raise Undecided
    operation = {"+": add, "-": sub, "*": mul, "/": truediv, "^": rigorous.power}[head]
    corners = [operation(x, y) for x in (low, high) for y in (first, last)]
    return reduce(rigorous.minimum, corners), reduce(rigorous.maximum, corners)
