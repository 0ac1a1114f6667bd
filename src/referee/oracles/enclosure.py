"""An inequality over a box, by bisection and interval arithmetic on the extended real line.

An interval holds the expression's value at each point of the box where it has one, and where each function's
argument lies in its real domain. Both are left as conditions of the fact.
"""

import operator as arithmetic
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import factorial, inf
from typing import Any

from flint import acb, arb, arb_series, ctx

from referee.arithmetic import NoValue, Rigorous, Truth, Undecided
from referee.arithmetic.scalars import Ball, Infinite, Scalar, exact
from referee.kernel.connectives import both, conjuncts, implies, operator
from referee.kernel.fact import Fact
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import expanded
from referee.kernel.valued import sufficient
from referee.language import Call, Expr, Name, Number, Scope
from referee.language.sizes import constant
from referee.language.terms import REAL, remembered
from referee.oracles.computation import origins_of
from referee.vocabulary import CORE, Frame, Word, evaluate, word_of
from referee.vocabulary.oracles.derivatives import derivatives

Interval = tuple[arb, arb]
Box = dict[str, Interval]

_BITS, _ORDER, _MOST_BOXES, _DEEPEST = 192, 6, 1500, 90
_UP, _DOWN = arb("inf"), arb("-inf")
_LINE = (_DOWN, _UP)
_BALLS, _X = Rigorous(_BITS), Name("the argument", REAL)
_EXP, _LOG = CORE.functions["exp"], CORE.functions["log"]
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
    given = both(sufficient(ends), ends, sufficient(inequality), *map(_in_domain, gap.walk()))
    return Fact(implies(given, inequality), rests_on=origins_of(statement))


def _in_domain(node: Expr) -> Expr:
    """The argument of a monotone function of one variable is taken to lie where the function is monotone."""
    if node.head == "^" and _whole_exponent(node) is None:
        return _in_domain(_LOG(node.args[0]))
    if len(node.args) != 1 or not (rule := word_of(node).monotone) or rule.even:
        return both()
    ends = ((">=", rule.first), ("<=", rule.last))
    return both(
        *(operator(sign, node.args[0], Number(Fraction(end))) for sign, end in ends if abs(end) < inf)
    )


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
        value: arb = evaluate(node, _BALLS).ball.real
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


def _scalar(ball: arb) -> Scalar:
    return Ball(acb(ball), (), 0)


def _is_monotone(node: Expr, argument: Interval) -> bool:
    """Whether the word's record applies. Only a word of one argument has its interval as a condition."""
    word, others = word_of(node), node.args[:-1]
    if not (rule := word.monotone) or not others:
        return bool(rule)
    if any(other.free for other in others) or not rule.first <= argument[0] <= argument[1] <= rule.last:
        return False
    try:
        return evaluate(word.read(rule.provided, node.args), _BALLS) is Truth.TRUE
    except (NoValue, Undecided):
        return False


def _monotone(word: Word, argument: Interval, others: tuple[Expr, ...] = ()) -> Interval:
    rule = word.monotone
    assert rule

    def at(x: arb) -> arb:
        if x <= rule.first or x >= rule.last:
            return _at_an_end(word(*others, _X), bool(x >= rule.last))
        value: arb = word.apply(
            _BALLS, [*(evaluate(other, _BALLS) for other in others), _scalar(x)]
        ).ball.real
        return value

    try:
        return _hull(*map(at, _modulus(*argument) if rule.even else argument))
    except (NoValue, Undecided):
        return _LINE


@remembered
def _at_an_end(call: Expr, is_last: bool) -> arb:
    """Where a monotone word has no value at an end of its interval, it is taken to be unbounded there."""
    rule = word_of(call).monotone
    assert rule
    end = rule.last if is_last else rule.first
    place = exact(Fraction(end)) if abs(end) < inf else Infinite(1 if is_last else -1)
    try:
        value = evaluate(call, _BALLS, {_X.name: place})
    except NoValue:
        return _DOWN if is_last == rule.falling else _UP
    return _UP * value.sign if isinstance(value, Infinite) else arb(value.ball.real)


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
                return _monotone(_EXP, _times(b, _monotone(_LOG, a))) if whole is None else _power(a, whole)
            case "max" | "min", _:
                pick = max if node.head == "max" else min
                return pick(a[0] for a in args), pick(a[1] for a in args)
        if _is_monotone(node, args[-1]):
            return _monotone(word_of(node), args[-1], node.args[:-1])
        return _in_balls(node, args)


def _in_balls(node: Expr, args: list[Interval]) -> Interval:
    """Encloses a word by its meaning in balls. Its type, its record or that ball must show it to be real."""
    word, balls = word_of(node), [low.union(high) for low, high in args]
    (low, high), is_real = _LINE, node.known("real") or bool(word.bounds)
    with suppress(NoValue, Undecided):
        if all(ball.is_finite() for ball in balls):
            value = word.apply(_BALLS, [*map(_scalar, balls)])
            (low, high), is_real = _hull(value.ball.real), is_real or value.is_real
    if not is_real:
        raise Rejected(f"{node} may not be real")
    return (max(low, arb(word.bounds[0])), min(high, arb(word.bounds[1]))) if word.bounds else (low, high)


class _Series:
    """Encloses the Taylor coefficients at each point of a ball, where all is real and analytic.

    Elsewhere it raises `Undecided`.
    """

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
        word = word_of(node)
        if word.is_holomorphic and word.elementary and not word.taylor:
            form = word.read(word.elementary, node.args)
            is_real = all(part.head != "1j" for part in form.walk())
            if is_real and (node.head != "^" or _whole_exponent(node) is None):
                return self(form)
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
            case _, [a] if word.taylor:
                return word.taylor(a)
            case head, _ if word.is_holomorphic and head not in ("/", "^"):
                return _by_derivatives(node, args)
        raise Undecided


def _by_derivatives(node: Expr, args: list[arb_series]) -> arb_series:
    """The series of a word in its one varying argument, from the rule for its derivative."""
    assert isinstance(node, Call)
    position, *others = [k for k, arg in enumerate(node.args) if arg.free] or [len(args) - 1]
    if others:
        raise Undecided
    function, inner = node.word(*node.args[:position], _X, *node.args[position + 1 :]), args[position]
    frame, steps = Frame(_BALLS, {_X.name: _scalar(inner[0])}), derivatives(function, _X, _ORDER)
    try:
        values = [frame(tree) for tree in (function, *(step.tree for step in steps))]
        if not all(v.is_real for v in values) or any(frame(s.condition) is not Truth.TRUE for s in steps):
            raise Undecided
    except NoValue:
        raise Undecided from None
    series, change = arb_series([], prec=_ORDER + 1), arb_series([0, *inner.coeffs()[1:]], prec=_ORDER + 1)
    for k in reversed(range(_ORDER + 1)):
        series = series * change + values[k].ball.real / factorial(k)
    return series
