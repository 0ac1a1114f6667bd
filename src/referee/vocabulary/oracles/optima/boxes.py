"""Whether a formula holds somewhere, by bisection and interval arithmetic on the extended real line.

An interval holds an unknown's values at those points of a box where it has any. The mean value theorem
narrows it, and also serves on a box that is unbounded.
"""

from collections import deque
from collections.abc import Iterable
from functools import cache, reduce
from operator import and_, or_

from flint import arb, ctx, fmpq

from referee.arithmetic import Truth
from referee.vocabulary.oracles.optima.formulas import (
    Formula,
    Polynomial,
    Unknowns,
    constant_of,
    number_of,
    numbers_in,
)
from referee.vocabulary.oracles.optima.work import charge

Interval = tuple[arb, arb]
Box = dict[int, Interval]

_BITS, _MOST_BOXES, _MOST_VARIABLES = 96, 1200, 3
_UP, _DOWN, _NOUGHT, _UNIT = arb("inf"), arb("-inf"), arb(0), arb(1)
_LINE, _ZERO, _ONE = (_DOWN, _UP), (_NOUGHT, _NOUGHT), (_UNIT, _UNIT)


def bisect(unknowns: Unknowns, formula: Formula) -> tuple[Truth, dict[int, fmpq]]:
    """With a point at which it holds, if it does."""
    numbers = unknowns.behind(*formula.polynomials)
    variables = [k for k in numbers if unknowns[k].is_variable]
    is_nested = any(part.kind in ("exists", "forall") for part in formula.walk())
    if is_nested or len(variables) > _MOST_VARIABLES or any(unknowns[k].kind == "opaque" for k in numbers):
        return Truth.UNKNOWN, {}
    whole = {k for k in variables if unknowns[k].kind == "integer"}
    with ctx.workprec(_BITS):
        problem, pending = _Problem(unknowns, numbers), deque([(_first_box(formula, variables, whole), 0)])
        for _ in range(_MOST_BOXES if variables[1:] else _MOST_BOXES // 3):
            if not pending:
                return Truth.FALSE, {}
            box, depth = pending.popleft()
            charge(8e-5 * len(numbers))
            if any(low > high for low, high in box.values()):
                continue
            centre = {k: _centre(*side).floor() if k in whole else _centre(*side) for k, side in box.items()}
            if not all(x.is_exact() and box[k][0] <= x <= box[k][1] for k, x in centre.items()):
                break
            point = _Intervals(problem, {k: (x, x) for k, x in centre.items()})
            if point.is_smooth and point.truth(formula) is Truth.TRUE:
                return Truth.TRUE, {k: x.fmpq() for k, x in centre.items()}
            if _Intervals(problem, box, point).truth(formula) is not Truth.FALSE:
                if not (wide := [k for k, (low, high) in box.items() if low < high]):
                    break
                k = wide[depth % len(wide)]
                cut = _cut(*box[k]).floor() if k in whole else _cut(*box[k])
                halves = ((box[k][0], cut.upper()), ((cut + (k in whole)).lower(), box[k][1]))
                pending += [({**box, k: half}, depth + 1) for half in halves]
    return Truth.UNKNOWN, {}


def _first_box(formula: Formula, variables: list[int], whole: set[int]) -> Box:
    box = dict.fromkeys(variables, _LINE)
    for side in (part.polynomial for part in formula.conjuncts if part.kind in (">", ">=")):
        k, *others = numbers_in(side)
        if k in box and not others and (slope := constant_of(side.derivative(k))):
            end, (low, high) = -number_of(side.subs({k: 0})) / slope, box[k]
            ball = arb((end.ceil() if slope > 0 else end.floor()) if k in whole else end)
            box[k] = (max(low, ball.lower()), high) if slope > 0 else (low, min(high, ball.upper()))
    return box


def _centre(low: arb, high: arb) -> arb:
    ends = [end for end in (low, high) if end.is_finite()]
    return ((ends[0] + ends[-1]) / 2).mid() if ends else _NOUGHT


def _cut(low: arb, high: arb) -> arb:
    centre, direction = _centre(low, high), low.is_finite() - high.is_finite()
    return (centre + direction * (abs(centre) + 1)).mid()


def _hull(*values: arb) -> Interval:
    if not all(value.rad().is_finite() and not value.is_nan() for value in values):
        return _LINE
    return min([value.lower() for value in values]), max([value.upper() for value in values])


def _sum(intervals: Iterable[Interval]) -> Interval:
    lows, highs = zip(_ZERO, *intervals, strict=True)
    return _hull(sum(lows, _NOUGHT))[0], _hull(sum(highs, _NOUGHT))[1]


def _times(a: Interval, b: Interval) -> Interval:
    """An infinite end is never attained, so beside 0 it gives 0."""
    return _hull(*[_NOUGHT if x.is_zero() or y.is_zero() else x * y for x in a for y in b])


def _power(base: Interval, exponent: int) -> Interval:
    if exponent == 1:
        return base
    ends = base if exponent % 2 else _hull(*map(abs, base), *[_NOUGHT] * bool(base[0] < 0 < base[1]))
    return _hull(*(x**exponent if x.is_finite() else x for x in ends))


def _reciprocal(low: arb, high: arb) -> Interval:
    if low < 0 < high or low == 0 == high:
        return _LINE
    return _hull(*((_UP if high > 0 else _DOWN) if x.is_zero() else 1 / x for x in (low, high)))


def _log(low: arb, high: arb) -> Interval:
    return (
        _hull(*(_DOWN if x <= 0 else x.log() if x.is_finite() else x for x in (low, high)))
        if high > 0
        else _LINE
    )


def _function(kind: str, x: Interval, order: int) -> tuple[Interval, Interval, bool]:
    """Its values, its derivative, and whether it has a value all over the interval."""
    low, high = x
    if kind == "exp":
        value = _hull(*(end.exp() if end.is_finite() else max(end, _NOUGHT) for end in x))
        value = max(value[0], _NOUGHT), value[1]
        return value, value, True
    if kind == "log":
        return _log(*x), _reciprocal(*x), low > 0
    if kind == "x log x":
        # It is convex, with its least value at 1/e, and it tends to 0 at 0.
        ends = (_NOUGHT if end <= 0 else end * end.log() if end.is_finite() else end for end in x)
        turn = arb(-1).exp()
        return _hull(*ends, *[-turn] * (not (low > turn or high < turn))), _sum([_log(*x), _ONE]), low >= 0
    if kind == "root":
        value = _hull(*(_NOUGHT if end <= 0 else end.root(order) if end.is_finite() else end for end in x))
        return value, _reciprocal(*_times(_hull(arb(order)), _power(value, order - 1))), low >= 0
    if kind == "reciprocal":
        return _reciprocal(*x), _times(_hull(-_UNIT), _power(_reciprocal(*x), 2)), low > 0 or high < 0
    if kind == "atan":
        return _hull(*(end.atan() for end in x)), _reciprocal(*_sum([_ONE, _power(x, 2)])), True
    ball = low.union(high)
    sine, cosine = ball.sin_cos() if ball.is_finite() else (arb(0, 1), arb(0, 1))
    value, slope = (_hull(sine), _hull(cosine)) if kind == "sin" else (_hull(cosine), _hull(-sine))
    return (max(value[0], -_UNIT), min(value[1], _UNIT)), slope, True


class _Compiled:
    def __init__(self, polynomial: Polynomial) -> None:
        terms = polynomial.terms()
        self.terms = [
            (_hull(arb(c)), [(k, int(p)) for k, p in enumerate(powers) if p]) for powers, c in terms
        ]
        self.partials = cache(
            lambda: {k: _Compiled(polynomial.derivative(k)) for k in numbers_in(polynomial)}
        )


class _Problem:
    def __init__(self, unknowns: Unknowns, numbers: list[int]) -> None:
        self.defined = {k: unknowns[k] for k in numbers if not unknowns[k].is_variable}
        self._compiled: dict[int, _Compiled] = {}

    def compiled(self, polynomial: Polynomial) -> _Compiled:
        # The formula and the unknowns keep each polynomial alive.
        if id(polynomial) not in self._compiled:
            self._compiled[id(polynomial)] = _Compiled(polynomial)
        return self._compiled[id(polynomial)]


class _Intervals:
    """The unknowns over a box. Given their values at a `point` of it, their gradients too."""

    def __init__(self, problem: _Problem, box: Box, point: "_Intervals | None" = None) -> None:
        self.problem, self.box, self.point, self.values = problem, box, point, dict(box)
        self.gradients: dict[int, Box] = {k: {k: _ONE} for k in box}
        self.is_smooth = True
        """Whether each unknown has a value and is continuous all over the box."""
        for k, unknown in problem.defined.items():
            args = [*map(problem.compiled, unknown.args)]
            x, y = self._plain(args[0]), self._plain(args[-1])
            if unknown.kind == "between":
                self.values[k], slopes = (x[0], y[1]), [_ZERO, _ZERO]
            elif unknown.kind == "max":
                self.values[k] = max(x[0], y[0]), max(x[1], y[1])
                side = 1 if x[0] >= y[1] else -1 if y[0] >= x[1] else 0
                slopes = [_ZERO, _ONE][::-side] if side else []
            elif unknown.kind == "if":
                truth = self.truth(unknown.condition)
                self.is_smooth &= truth is not Truth.UNKNOWN
                cases = {Truth.TRUE: (x, [_ONE, _ZERO]), Truth.FALSE: (y, [_ZERO, _ONE])}
                self.values[k], slopes = cases.get(truth, (_hull(*x, *y), []))
            else:
                order = int(number_of(unknown.args[1]).p) if unknown.kind == "root" else 0
                self.values[k], slope, is_valued = _function(unknown.kind, x, order)
                self.is_smooth &= bool(is_valued)
                slopes = [slope]
            if point and self.is_smooth:
                self.gradients[k] = self._chained(slopes, [*map(self._gradient, args)])

    def _chained(self, slopes: list[Interval], gradients: list[Box]) -> Box:
        """With no slopes, the unknown is one or the other of its arguments."""
        if not slopes:
            return {k: _hull(*(end for each in gradients for end in each.get(k, _ZERO))) for k in self.box}
        pairs = [*zip(slopes, gradients, strict=False)]
        return {k: _sum(_times(slope, each[k]) for slope, each in pairs if k in each) for k in self.box}

    def _plain(self, polynomial: _Compiled) -> Interval:
        return _sum(
            reduce(_times, [_power(self.values[k], p) for k, p in ks], c) for c, ks in polynomial.terms
        )

    def _gradient(self, polynomial: _Compiled) -> Box:
        partials = polynomial.partials()
        slopes = [*map(self._plain, partials.values())]
        return self._chained(slopes, [self.gradients[k] for k in partials]) if partials else {}

    def truth(self, formula: Formula) -> Truth:
        if formula.polynomial is None:
            start = Truth.of(formula.kind == "and")
            return reduce(and_ if formula.kind == "and" else or_, map(self.truth, formula.parts), start)
        polynomial = self.problem.compiled(formula.polynomial)
        low, high = self._plain(polynomial)
        if self.point and self.is_smooth and low <= 0 <= high:
            steps = {k: _sum([side, _hull(-self.point.box[k][0])]) for k, side in self.box.items()}
            changes = (_times(slope, steps[k]) for k, slope in self._gradient(polynomial).items())
            least, most = _sum([self.point._plain(polynomial), *changes])
            low, high = max(low, least), min(high, most)
        is_zero, is_not = low == 0 == high, low > 0 or high < 0
        tests = {">": (low > 0, high <= 0), ">=": (low >= 0, high < 0), "=": (is_zero, is_not)}
        holds, fails = tests.get(formula.kind, (is_not, is_zero))
        return Truth.TRUE if holds else Truth.FALSE if fails else Truth.UNKNOWN
