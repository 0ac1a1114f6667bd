"""An inequality over a box, by bisection and interval arithmetic on the extended real line.

An interval holds the expression's value at each point of the box where it has one, and where each function's
argument lies in its real domain. Both are left as conditions of the fact.
"""

import operator as arithmetic
from collections.abc import Callable
from functools import lru_cache
from math import inf
from typing import Any

from flint import acb, arb, arb_series, ctx

from referee.arithmetic import NoValue, Rigorous, Undecided
from referee.arithmetic.scalars import Ball
from referee.kernel.connectives import both, conjuncts, implies, operator
from referee.kernel.fact import Fact
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import expanded
from referee.kernel.valued import sufficient
from referee.language import Expr, Name, Number, Scope
from referee.language.sizes import constant
from referee.vocabulary import CORE, evaluate, word_of

Interval = tuple[arb, arb]
Box = dict[str, Interval]

_BITS, _ORDER, _MOST_BOXES, _DEEPEST = 192, 6, 1500, 90
_UP, _DOWN = arb("inf"), arb("-inf")
_LINE = (_DOWN, _UP)

# For each function: the ends of a domain on which it is monotone, and bounds of its range at those ends.
_MONOTONE: dict[str, tuple[float, float, Callable[[], arb], Callable[[], arb]]] = {
    "exp": (-inf, inf, lambda: arb(0), lambda: _UP),
    "log": (0, inf, lambda: _DOWN, lambda: _UP),
    "sqrt": (0, inf, lambda: arb(0), lambda: _UP),
    "digamma": (0, inf, lambda: _DOWN, lambda: _UP),
    "sinh": (-inf, inf, lambda: _DOWN, lambda: _UP),
    "asinh": (-inf, inf, lambda: _DOWN, lambda: _UP),
    "tanh": (-inf, inf, lambda: arb(-1), lambda: arb(1)),
    "erf": (-inf, inf, lambda: arb(-1), lambda: arb(1)),
    "erfc": (-inf, inf, lambda: arb(2), lambda: arb(0)),
    "atan": (-inf, inf, lambda: -arb.pi() / 2, lambda: arb.pi() / 2),
    "asin": (-1, 1, lambda: -arb.pi() / 2, lambda: arb.pi() / 2),
    "acos": (-1, 1, arb.pi, lambda: arb(0)),
}
_WITH_SERIES = {"exp", "log", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "erf", "erfc", "gamma"}
_BY_EXPONENTIALS = {"sinh", "cosh", "tanh", "cot", "asinh", "atanh"}
_RING: dict[str, Callable[..., Any]] = {
    "+": arithmetic.add,
    "-": arithmetic.sub,
    "*": arithmetic.mul,
    "negate": arithmetic.neg,
    "as_real": lambda x: x,
}


def enclosure(scope: Scope, text: str) -> Fact:
    """`implies(a <= x and x <= b and ..., f < g)`, or with `<=`, for constant ends. An end may be missing."""
    statement = CORE.kinds["statement"](scope.read(text))
    ends, inequality = statement.args if statement.head == "implies" else (both(), statement)
    if inequality.head not in ("<", "<=") or any(end.head != "<=" for end in conjuncts(ends)):
        raise Rejected(f"{text} is not an inequality over a box")
    gap = expanded(operator("-", *reversed(inequality.args)))
    if any(node.is_function or node.is_matrix or node.head in ("1j", "oo") for node in gap.walk()):
        raise Rejected(f"{inequality} is not made of real functions of scalars")
    if not all(node.known("real") for node in gap.walk() if isinstance(node, Name)):
        raise Rejected(f"{inequality} has a variable that is not real")
    if not _holds(gap, ends, inequality.head == "<"):
        raise Rejected(f"bisection does not show {text}")
    return Fact(
        implies(
            both(sufficient(ends), ends, sufficient(inequality), *map(_in_domain, gap.walk())), inequality
        )
    )


def _in_domain(node: Expr) -> Expr:
    name = "sqrt" if node.head == "^" and _whole_exponent(node) is None else node.head
    if name not in _MONOTONE:
        return both()
    pairs = zip((">=", "<="), _MONOTONE[name][:2], strict=True)
    return both(*(operator(sign, node.args[0], Number(end)) for sign, end in pairs if isinstance(end, int)))


def _whole_exponent(power: Expr) -> int | None:
    value = constant(power.args[1])
    return int(value) if value is not None and value.denominator == 1 and abs(value) <= 1000 else None


@lru_cache(maxsize=256)
def _holds(gap: Expr, ends: Expr, strictly: bool) -> bool:
    with ctx.workprec(_BITS):
        pending = [(_box(gap, ends), 0)]
        for _ in range(_MOST_BOXES):
            box, depth = pending.pop()
            least = _Intervals(box).tight(gap)[0]
            if not (least > 0 or (least >= 0 and not strictly)):
                if depth > _DEEPEST or not box:
                    return False
                name = sorted(box)[depth % len(box)]
                pending += [({**box, name: half}, depth + 1) for half in _halves(*box[name])]
            if not pending:
                return True
    return False


def _box(gap: Expr, ends: Expr) -> Box:
    box = dict.fromkeys(gap.free, _LINE)
    for low, high in (end.args for end in conjuncts(ends)):
        if isinstance(high, Name) and high.name in box and not low.free:
            box[high.name] = _constant(low).lower(), box[high.name][1]
        elif isinstance(low, Name) and low.name in box and not high.free:
            box[low.name] = box[low.name][0], _constant(high).upper()
    if not all(low <= high for low, high in box.values()):
        raise Rejected("the box is empty")
    return box


def _constant(node: Expr) -> arb:
    try:
        value: arb = evaluate(node, Rigorous(_BITS)).ball.real
    except (NoValue, Undecided):
        raise Rejected(f"{node} cannot be enclosed") from None
    return value


def _halves(low: arb, high: arb) -> tuple[Interval, Interval]:
    if low.is_finite() and high.is_finite():
        cut = (low + high) / 2
    else:
        cut = low + abs(low) + 1 if low.is_finite() else high - abs(high) - 1 if high.is_finite() else arb(0)
    return (low, cut.mid()), (cut.mid(), high)


def _hull(*values: arb) -> Interval:
    if any(value.is_nan() or not value.rad().is_finite() for value in values):
        return _LINE
    return min(value.lower() for value in values), max(value.upper() for value in values)


def _times(a: Interval, b: Interval) -> Interval:
    """An infinite end is never attained, so beside 0 it gives 0."""
    return _hull(*(arb(0) if x.is_zero() or y.is_zero() else x * y for x in a for y in b))


def _reciprocal(low: arb, high: arb) -> Interval:
    if low < 0 < high:
        return _LINE
    return _hull(*((_UP if high > 0 else _DOWN) if x.is_zero() else 1 / x for x in (low, high)))


def _modulus(low: arb, high: arb) -> Interval:
    return _hull(abs(low), abs(high), *[arb(0)] * bool(low < 0 < high))


def _power(base: Interval, exponent: int) -> Interval:
    if exponent <= 0:
        return _reciprocal(*_power(base, -exponent)) if exponent else _hull(arb(1))
    ends = base if exponent % 2 else _modulus(*base)
    return _hull(*(x**exponent if x.is_finite() else x for x in ends))


def _monotone(name: str, argument: Interval) -> Interval:
    first, last, at_first, at_last = _MONOTONE[name]
    return _hull(
        *(at_first() if x <= first else at_last() if x >= last else getattr(x, name)() for x in argument)
    )


class _Intervals:
    def __init__(self, box: Box) -> None:
        self.box, self._done = box, dict[Expr, Interval]()

    def __call__(self, node: Expr) -> Interval:
        if node not in self._done:
            self._done[node] = self._computed(node)
        return self._done[node]

    def tight(self, node: Expr) -> Interval:
        """In one variable, Taylor's formula with Lagrange's remainder may narrow the interval."""
        low, high = self(node)
        if len(self.box) != 1 or low > 0:
            return low, high
        [(first, last)] = self.box.values()
        whole = first.union(last)
        try:
            remainder = _Series(whole)(node)[_ORDER]
            series = _Series(whole.mid())(node)
        except Undecided:
            return low, high
        for k in reversed(range(_ORDER)):
            remainder = series[k] + remainder * (whole - whole.mid())
        return max(low, _hull(remainder)[0]), min(high, _hull(remainder)[1])

    def _computed(self, node: Expr) -> Interval:
        if isinstance(node, Name):
            return self.box[node.name]
        if not node.args:
            return _hull(_constant(node))
        if node.type.kind != "scalar" or node.head == "if":
            raise Rejected(f"{node} cannot be enclosed")
        if node.head == "abs":
            return _modulus(*self.tight(node.args[0]))
        args = [self(arg) for arg in node.args]
        match node.head, args:
            case "negate" | "as_real", [a]:
                return _hull(*map(_RING[node.head], a))
            case "+", [a, b]:
                return _hull(a[0] + b[0], a[1] + b[1])
            case "-", [a, b]:
                return _hull(a[0] - b[1], a[1] - b[0])
            case "*", [a, b]:
                return _times(a, b)
            case "/", [a, b]:
                return _times(a, _reciprocal(*b))
            case "^", [a, b]:
                whole = _whole_exponent(node)
                return _monotone("exp", _times(b, _monotone("log", a))) if whole is None else _power(a, whole)
            case "max" | "min", _:
                pick = max if node.head == "max" else min
                return pick(a[0] for a in args), pick(a[1] for a in args)
            case name, [a] if name in _MONOTONE:
                return _monotone(name, a)
            case "cosh", [a]:
                return _hull(*(x.cosh() if x.is_finite() else _UP for x in _modulus(*a)))
            case "sin" | "cos", [(low, high)]:
                low, high = _hull(getattr(low.union(high), node.head)())
                return max(low, arb(-1)), min(high, arb(1))
        return _in_balls(node, args)


def _in_balls(node: Expr, args: list[Interval]) -> Interval:
    """Any other word. Unless its type says that it is real, the enclosure must."""
    balls = [low.union(high) for low, high in args]
    try:
        if all(ball.is_finite() for ball in balls):
            value = word_of(node).apply(Rigorous(_BITS), [Ball(acb(ball), (), 0) for ball in balls])
            if value.is_real or node.known("real"):
                return _hull(value.ball.real)
    except (NoValue, Undecided):
        pass
    if node.known("real"):
        return _LINE
    raise Rejected(f"{node} may not be real")


class _Series:
    """Taylor coefficients at each point of a ball. `Undecided` unless all is real and analytic there."""

    def __init__(self, at: arb) -> None:
        self.at, self._done = at, dict[Expr, arb_series]()

    def __call__(self, node: Expr) -> arb_series:
        if node not in self._done:
            series = self._done[node] = self._computed(node)
            if series.prec <= _ORDER or not all(c.is_finite() for c in series.coeffs()):
                raise Undecided
        return self._done[node]

    def _computed(self, node: Expr) -> Any:
        if not node.args:
            return arb_series([self.at, 1] if isinstance(node, Name) else [_constant(node)], prec=_ORDER + 1)
        if node.head in _BY_EXPONENTIALS or (node.head == "^" and _whole_exponent(node) is None):
            return self(word_of(node).read(word_of(node).elementary, node.args))
        args = [self(arg) for arg in node.args]
        match node.head, args:
            case head, _ if head in _RING:
                return _RING[head](*args)
            case "/", [a, b] if b[0] != 0:
                return a / b
            case "^", [a, _] if (whole := _whole_exponent(node) or 0) > 0 or a[0] != 0:
                result, factor = arb_series([1], prec=_ORDER + 1), a if whole > 0 else 1 / a
                for _ in range(abs(whole)):
                    result *= factor
                return result
            case "abs", [a] if a[0] != 0:
                return a if a[0] > 0 else -a
            case "log" | "sqrt" | "gamma", [a] if not a[0] > 0:
                raise Undecided
            case "asin" | "acos", [a] if not abs(a[0]) < 1:
                raise Undecided
            case "loggamma", [a] if a[0] > 0:
                return a.lgamma()
            case head, [a] if head in _WITH_SERIES:
                return getattr(a, head)()
        raise Undecided
