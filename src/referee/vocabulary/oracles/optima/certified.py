"""A quantifier or an optimum at one exact point.

One inner point shows an `any`, breaks an `all` and bounds a `sup` from below, whoever proposed it. The other
direction takes a decision about the whole domain. First, the body must be shown to have a value all over it.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from math import isfinite

import numpy as np
from flint import arb, fmpq

from referee.arithmetic import NoValue, OutOfReach, Truth, Undecided, Value, tails
from referee.arithmetic.expansions import Ray
from referee.arithmetic.scalars import INFINITY, UNIT, ZERO, Exact, Infinite, Scalar, less
from referee.language import Call, Expr, Lambda, Number
from referee.vocabulary.domain import INTERVALS, domain_of
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.oracles.asymptotics import Expander, approaching
from referee.vocabulary.oracles.optima import numerical
from referee.vocabulary.oracles.optima.binders import has_an_optimum, member_of, membership, nest_of
from referee.vocabulary.oracles.optima.decisions import ALGEBRAIC, Decision, between, decide
from referee.vocabulary.oracles.optima.formulas import (
    RING,
    TRUE,
    Formula,
    Polynomial,
    compared,
    exists,
    joined,
    number_of,
    numbers_in,
)
from referee.vocabulary.oracles.optima.problems import Nested, Opened
from referee.vocabulary.oracles.optima.quadratics import Peak, peak
from referee.vocabulary.oracles.optima.translation import Record
from referee.vocabulary.registry import CORE
from referee.vocabulary.strictness import has_a_value

_DENOMINATORS = (1, 12, 10**3, 10**6, 10**12)
TIE = fmpq(1, 10**8)
"""An optimum is enclosed to about this share of its size."""
_MOST_HALVINGS = 40
_TAILS = (64, 4096)
"""Where an expansion may take over from bisection."""


class Problem:
    """`point` has the value of each variable at the best inner point that is known."""

    def __init__(self, frame: Frame, call: Call) -> None:
        self.frame, self.call, self.nest, self.record = frame, call, nest_of(call), Record()
        self.unknowns, self.point = self.record.unknowns, list[Value]()
        self.translation = Nested(frame, self.record, {})
        self.opened: Opened | None = None
        self.obstacle = "no method decides it here"

    def _open(self, opening: Callable[[], Opened]) -> bool:
        """Translates the problem. It says whether the body is shown to have a value all over the domain."""
        try:
            opened = opening()
        except (NoValue, OutOfReach, RecursionError) as error:
            self.obstacle = str(error)
            ends = [end for _, domain in self.nest.variables for end in domain.args]
            parts = [self.nest.body, *(end for end in ends if not is_infinity(end))]
            return all(has_a_value(part) and not part.is_function for part in parts)
        if all(decide(self.unknowns, limit).truth is Truth.FALSE for limit in self.record.limits):
            for gap in self.record.gaps:
                if (truth := decide(self.unknowns, gap).truth) is Truth.TRUE:
                    raise NoValue(f"the body of `{self.call}` has no value at some point")
                if truth is Truth.UNKNOWN:
                    break
            else:
                self.opened = opened
                return True
        self.obstacle = "its body is not known to be real and to have a value all over the domain"
        return False

    def failure(self) -> OutOfReach:
        return OutOfReach(f"`{self.call}` could not be certified: {self.obstacle}")

    def at(self, point: list[Value]) -> Frame | None:
        """The values at an inner point, if that is shown to lie in the domains."""
        frame = self.frame
        for (name, domain), value in zip(self.nest.variables, point, strict=True):
            if frame.bind({member_of(domain): value})(membership(domain)) is not Truth.TRUE:
                return None
            frame = frame.bind({name.name: frame.system.settle(value, name.type.facts)})
        return frame

    @cached_property
    def rays(self) -> list[Infinite]:
        """The ways in which the one real variable of a problem that is not algebraic runs to infinity."""
        (_, domain), *others = self.nest.variables
        kind, opened = domain_of(domain).standard_name, self.opened
        if others or not (opened and opened.numbers) or self.unknowns.kinds(opened.formula) <= ALGEBRAIC:
            return []
        ends = [-INFINITY, INFINITY] if kind == "real" else map(self.frame, domain.args)
        is_interval = kind in ("real", *INTERVALS)
        return [end for end in ends if isinstance(end, Infinite)] if is_interval else []

    def expander(self, end: Infinite, start: int) -> Expander:
        return Expander(self.frame, self.nest.variables[0][0].name, approaching(Ray(arb(start), 4), end))

    def without_tails(self, statement: Expr, truth: bool) -> Formula:
        """Cuts off each tail on which an expansion shows that the statement has this truth."""
        cuts = TRUE
        for end in self.rays:
            for start in _TAILS:
                with suppress(Undecided):
                    if self.expander(end, start).truth(statement) == truth:
                        assert self.opened
                        cuts &= compared(">=", start - end.sign * self.opened.values[0].re)
                        break
        return cuts

    def roundings(self, proposal: list[Value]) -> list[list[Value]]:
        """Exact points near one in floats, the simplest first. Each meets the affine equations."""
        points = []
        for most in _DENOMINATORS if all(np.isfinite(value).all() for value in proposal) else ():
            point = [numerical.rational(value, most) for value in proposal]
            points.append(values_at(self.opened, self.numbers_at(point)) if self.opened else point)
        return points

    def numbers_at(self, point: list[Value]) -> dict[int, Scalar]:
        """The unknowns, given the variables."""
        assert self.opened
        numbers: dict[int, Scalar] = {}
        for terms, values in zip(self.opened.values, point, strict=True):
            for term, x in zip(np.ravel(terms), np.ravel(values), strict=True):
                for p, part in ((term.re, x.real), (term.im, x.imag)):
                    numbers |= {k: part for k in numbers_in(p) if p == RING.gen(k)}
        return numbers


class Quantifier(Problem):
    @cached_property
    def truth(self) -> Truth:
        """It is unknown only at a tie: where a comparison decides it by less than the precision."""
        return self._has_a_case() if self.nest.sign > 0 else ~self._has_a_case()

    def _has_a_case(self) -> Truth:
        if not self._open(lambda: self.translation.cases(self.nest)):
            raise self.failure()
        formula = self.opened and self.opened.formula
        is_algebraic = formula and self.unknowns.kinds(formula) <= ALGEBRAIC - {"between"}
        is_small = formula and is_algebraic and len(self.unknowns.behind(*formula.polynomials)) <= 3
        for method in (self._by_decision, self._by_a_point)[:: 1 if is_small else -1]:
            if (truth := method()) is not Truth.UNKNOWN:
                return truth
        if formula and not is_algebraic:
            clearly = formula.mapped(self._by_a_margin) & self._cuts
            if decide(self.unknowns, clearly).truth is Truth.FALSE:
                return Truth.UNKNOWN
        raise self.failure()

    @cached_property
    def _cuts(self) -> Formula:
        return self.without_tails(self.nest.body, self.nest.sign < 0)

    def _by_decision(self) -> Truth:
        found = (
            decide(self.unknowns, self.opened.formula & self._cuts)
            if self.opened
            else Decision(Truth.UNKNOWN)
        )
        if found.truth is Truth.TRUE and found.point:
            self.point = values_at(self.opened, found.point)
        return found.truth

    def _by_a_point(self) -> Truth:
        for point in self.roundings(numerical.proposal(self.frame, self.call)[0]):
            with suppress(Undecided):
                if (frame := self.at(point)) and frame(self.nest.body) is Truth.of(self.nest.sign > 0):
                    self.point = point
                    return Truth.TRUE
        return Truth.UNKNOWN

    def _by_a_margin(self, sign: Formula) -> Formula:
        is_exact = self.unknowns.kinds(sign) <= {"real", "integer"} or sign.kind not in (">", ">=")
        return sign if is_exact else compared(">", sign.polynomial - TIE)


class Optimum(Problem):
    """It is taken as a `sup`: `low` and `high` bound the largest value of the term times its nest's sign."""

    def __init__(self, frame: Frame, call: Call) -> None:
        super().__init__(frame, call)
        self.low: Scalar = -INFINITY
        self.high: Scalar = INFINITY
        self.level = self.unknowns.new("real")
        is_valued = self._open(
            lambda: self.translation.beyond(self.nest, self.nest.sign * self.level, True, True)
        )
        if self.is_quadratic:
            self.low = self.high = Exact(self.peak.value) if self.peak else INFINITY
            if self.peak:
                self.point = values_at(self.opened, {k: Exact(x) for k, x in self.peak.point.items()})
        elif is_valued or self._is_a_sequence:
            self._enclose()
        # That no term of a sequence passes a level shows that each has a value.
        if not is_valued and self.high is INFINITY:
            raise self.failure()

    @property
    def bounds(self) -> tuple[Scalar, Scalar]:
        return (self.low, self.high) if self.nest.sign > 0 else (-self.high, -self.low)

    @property
    def value(self) -> Scalar:
        low, high = self.bounds
        if isinstance(low, Infinite) or isinstance(high, Infinite):
            if less(low, high) is Truth.TRUE:
                raise self.failure()
            return low
        return (
            between(low.ball.real.lower().fmpq(), high.ball.real.upper().fmpq()) if not self.is_exact else low
        )

    @property
    def is_exact(self) -> bool:
        return isinstance(self.low, Exact) and isinstance(self.high, Exact) and self.low.re == self.high.re

    @cached_property
    def parts(self) -> tuple[Formula, Polynomial] | None:
        """The feasible set and the objective, unless another optimum stands in the term."""
        conjuncts, (t,) = self.opened.formula.conjuncts if self.opened else (), numbers_in(self.level)
        tests = [part for part in conjuncts if t in self.unknowns.behind(*part.polynomials)]
        if len(tests) != 1 or tests[0].kind != ">" or t in numbers_in(tests[0].polynomial + self.level):
            return None
        return joined("and", (part for part in conjuncts if part not in tests)), tests[
            0
        ].polynomial + self.level

    @cached_property
    def is_quadratic(self) -> bool:
        if not (self.parts and self.opened and self.opened.formula.kind == ">"):
            return False
        kinds = {self.unknowns[k].kind for k in self.opened.numbers} | self.unknowns.kinds(
            self.opened.formula
        )
        return kinds == {"real"} and self.parts[1].total_degree() <= 2

    @cached_property
    def peak(self) -> Peak | None:
        assert self.parts
        assert self.opened
        return peak(self.parts[1], self.opened.numbers)

    def on_the_peak(self, point: list[Value]) -> list[Value]:
        """Of a quadratic, an optimal point that shares the entries that are free."""
        if not (self.is_quadratic and self.peak):
            return point
        numbers = self.numbers_at(point)
        return values_at(
            self.opened, numbers | {k: _affine(p, numbers) for k, p in self.peak.solution.items()}
        )

    @property
    def _is_a_sequence(self) -> bool:
        (_, domain), *others = self.nest.variables
        return not others and domain_of(domain).standard_name == ".." and domain.args[0].known("integer")

    def passing(self, level: fmpq, kind: str = ">") -> Formula:
        """If it holds somewhere, the optimum is at least the level, and otherwise it is at most that."""
        assert self.opened
        (t,) = numbers_in(self.level)
        return self.opened.formula.mapped(
            lambda sign: (
                compared(kind, sign.polynomial.subs({t: level})) if t in numbers_in(sign.polynomial) else sign
            )
        )

    def _try(self, level: fmpq) -> bool:
        """Moves a bound to a level that lies between them. It says whether no method has failed."""
        if less(Exact(level), self.low) is Truth.TRUE or less(Exact(level), self.high) is not Truth.TRUE:
            return True
        truth, passes = Truth.UNKNOWN, self.case(level)
        if self._is_a_sequence:
            ((k, domain),) = self.nest.variables
            with suppress(Undecided):
                truth = self.frame(CORE.binders["any"](Lambda(k, passes), *domain.args))
        if truth is Truth.UNKNOWN and self.opened:
            truth = decide(self.unknowns, self.passing(level) & self.without_tails(passes, False)).truth
        self.low = Exact(level) if truth is Truth.TRUE else self.low
        self.high = Exact(level) if truth is Truth.FALSE else self.high
        return truth is not Truth.UNKNOWN

    def case(self, level: fmpq) -> Expr:
        """That the term passes the level."""
        (term, condition), words, sign = self.nest.parts, CORE.operators, self.nest.sign
        size = Number(abs(Fraction(int(level.p), int(level.q))))
        passes = words[">" if sign > 0 else "<"](term, size if level * sign >= 0 else words["negate"](size))
        return words["and"](condition, passes) if condition else passes

    def _enclose(self) -> None:
        proposal, guess = numerical.proposal(self.frame, self.call)
        for point in self.roundings(proposal) if not has_an_optimum(self.nest.body) else ():
            with suppress(Undecided):
                if frame := self.at(point):
                    value = frame(self.nest.body) if self.nest.sign > 0 else -frame(self.nest.body)
                    if less(self.low, value) is Truth.TRUE:
                        self.low, self.point = value, point
        if self.opened and not isfinite(guess) and self._is_infinite(self.opened):
            return
        centre = fmpq(*float(guess).as_integer_ratio()) if 1e-9 < abs(guess) < 1e300 else fmpq()
        step = TIE * (abs(centre) or 1)
        if self._is_at(simplest(centre - 9 * step, centre + 9 * step)):
            return
        is_easy = [self._close_in(centre, side * step) for side in (1, -1)]
        if isinstance(self.low, Infinite) or isinstance(self.high, Infinite):
            if self.opened and isfinite(guess) and all(is_easy):
                self._is_infinite(self.opened)
            return
        for _ in range(_MOST_HALVINGS * all(is_easy)):
            low, high = self.low.ball.real.lower().fmpq(), self.high.ball.real.upper().fmpq()
            if high - low <= 8 * TIE * max(abs(low), abs(high), fmpq(1, 1000)):
                self._is_at(simplest(low, high))
                break
            if not self._try(simplest((2 * low + high) / 3, (low + 2 * high) / 3)):
                break

    def _close_in(self, centre: fmpq, step: fmpq) -> bool:
        """Seeks a bound on one side of a guess. If a close one is too hard, a loose one may still decide."""
        levels = [simplest(centre + step * 10**k, centre + 2 * step * 10**k) for k in range(19)]
        if not (is_easy := all(map(self._try, levels[::3]))):
            all(self._try(levels[k]) for k in (8, 7, 6, 4))
        return is_easy

    def _is_infinite(self, opened: Opened) -> bool:
        """It is so if no level is passed, or if each is."""
        for end in self.rays:
            with suppress(Undecided, NoValue):
                limit = tails.limit(self.expander(end, _TAILS[0])(self.nest.body))
                if isinstance(limit, Infinite) and limit.sign == self.nest.sign:
                    self.low = self.high
                    return True
        if isinstance(self.low, Infinite) and decide(self.unknowns, opened.formula).truth is Truth.FALSE:
            self.high = self.low
        elif decide(self.unknowns, ~exists(opened.numbers, opened.formula)).truth is Truth.FALSE:
            self.low = self.high
        return self.low is self.high

    def _is_at(self, level: fmpq) -> bool:
        """Tries a short fraction for the exact optimum. Bisection could not show a tie."""
        is_algebraic = self.opened and self.unknowns.kinds(self.opened.formula) <= ALGEBRAIC - {"between"}
        if level.q > 10**3 or not (is_algebraic or self._is_a_sequence):
            return False
        self._try(level)
        if self.opened and is_algebraic and isinstance(self.high, Exact) and self.high.re == level:
            found = (
                Decision(Truth.TRUE) if self.is_exact else decide(self.unknowns, self.passing(level, ">="))
            )
            self.point = values_at(self.opened, found.point) if found.point else self.point
            missed = compared(">", level - self.level) & ~exists(self.opened.numbers, self.opened.formula)
            if found.truth is Truth.TRUE or decide(self.unknowns, missed).truth is Truth.FALSE:
                self.low = self.high
        return self.is_exact


def values_at(opened: Opened | None, numbers: dict[int, Scalar]) -> list[Value]:
    """The variables, given the unknowns in which they are affine."""
    assert opened
    entry = np.frompyfunc(lambda x: _affine(x.re, numbers) + _affine(x.im, numbers) * UNIT, 1, 1)
    return [*map(entry, opened.values)]


def _affine(p: Polynomial, numbers: dict[int, Scalar]) -> Scalar:
    slopes = {k: Exact(number_of(p.derivative(k))) for k in numbers_in(p)}
    start: Scalar = Exact(number_of(p.subs(dict.fromkeys(slopes, 0))))
    return sum((slope * numbers.get(k, ZERO) for k, slope in slopes.items()), start)


def simplest(a: fmpq, b: fmpq) -> fmpq:
    """The fraction with the least denominator between two ends.

    >>> simplest(fmpq(3, 10), fmpq(2, 5))
    1/3
    """
    low, high = sorted((a, b))
    if low.ceil() <= high:
        return fmpq(low.ceil() if low > 0 else high.floor() if high < 0 else 0)
    return low.floor() + 1 / simplest(1 / (low - low.floor()), 1 / (high - low.floor()))
