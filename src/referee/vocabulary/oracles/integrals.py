"""Integrals over a real range, in each number system. An end may be infinite or singular, and so may 0."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from math import prod

import numpy as np
from flint import acb, arb, ctx
from mpmath import mp

from referee.arithmetic import (
    Array,
    NotUniform,
    NoValue,
    OutOfReach,
    Truth,
    Undecided,
    Value,
    extrapolation,
    scalars,
    tails,
)
from referee.arithmetic.expansions import LEAST_START, Ray
from referee.arithmetic.monomials import power_of_u
from referee.arithmetic.scalars import ONE, ZERO, Infinite, Scalar, enclosed
from referee.arithmetic.system import checked_shape
from referee.language import Call, Expr
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.logic import or_nan
from referee.vocabulary.oracles.asymptotics import Expander, approaching
from referee.vocabulary.oracles.continuation import continued, is_regular
from referee.vocabulary.oracles.knots import between_knots
from referee.vocabulary.oracles.newton_cotes import as_a_sum
from referee.vocabulary.strictness import always_evaluated

_MOST_BITS = 112
"""The accuracy that quadrature aims at stops rising here, since its cost grows with the square."""
_MOST_EVALUATIONS = 6000
_ORDER = 10
_DOUBLINGS = (0, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)
_NAN = acb(arb.nan(), arb.nan())


def integral(frame: Frame, node: Call) -> Value:
    if simpler := between_knots(node) or as_a_sum(node):
        return frame(simpler)
    a, b = map(frame, node.args[1:])
    if frame.system.batched:
        return _in_floats(frame, node, a, b)
    if frame.system.equal(a, b) is Truth.TRUE:
        # In `integral(1/x, (t, 0, x))` at x = 0 there is no integrand.
        for part in always_evaluated(node.body):
            if node.indices[0].name not in part.free:
                frame(part)
        return frame.system.number(0)
    less, zero = frame.system.less, frame.system.number(0)
    rising = less(a, b).decided()
    low, high = (a, b) if rising else (b, a)
    points = [low, zero, high] if less(low, zero) & less(zero, high) is Truth.TRUE else [low, high]
    if frame.system.name == "precise":
        total = _in_mpmath(frame, node, points)
    else:
        quadrature = _Quadrature(frame, node.body, node.indices[0].name)
        total = sum((quadrature.between(*ends) for ends in pairwise(points)), ZERO)
    return total if rising else -total


def _in_floats(frame: Frame, node: Call, a: Array, b: Array) -> Array:
    x, weights = (part.reshape(-1, *[1] * len(frame.axes)) for part in extrapolation.HALF_LINE)
    checked_shape(len(x), -(-prod(frame.axes) // 4))

    def between(low: Array, high: Array) -> Array:
        width = high - low
        finite = np.where(x < 1, low + width * x / (1 + x), high - width / (1 + x))
        t = np.where(np.isinf(high), low + x, np.where(np.isinf(low), high - x, finite))
        try:
            values = or_nan(frame.bind({node.indices[0].name: t}, (len(x),)), node.body)
        except NotUniform:
            raise OutOfReach("a size changes inside an integral") from None
        weighted = values * weights * np.where(np.isinf(width), 1.0, width / (1 + x) ** 2)
        return np.where(low == high, 0.0, extrapolation.quadrature(weighted))

    low, high = np.minimum(a, b), np.maximum(a, b)
    middle = np.clip(0.0, low, high)
    parts = [between(*ends) for ends in ((low, middle), (middle, high)) if (ends[0] != ends[1]).any()]
    return np.sign(b - a) * sum(parts)  # type: ignore[no-any-return]


def _in_mpmath(frame: Frame, node: Call, points: list[Value]) -> Value:
    ends = [point for point in points if mp.isfinite(point)]

    def integrand(t: Value) -> Value:
        try:
            return frame.bind({node.indices[0].name: t})(node.body)
        except NoValue:
            if any(mp.almosteq(t, end, 2**30 * mp.eps) for end in ends):
                return mp.zero
            raise
        except OutOfReach:
            if len(ends) < len(points) and abs(t) > 1000:
                return mp.zero
            raise

    value, error = mp.quad(integrand, points, error=True, maxdegree=7)
    if not error <= mp.sqrt(mp.eps) * min(abs(value) + mp.sqrt(mp.eps), 1):
        raise Undecided("mpmath's quadrature did not settle")
    return value


class _Hull(Frame):
    """Where a ball straddles two cases, it encloses both."""

    def _compute(self, node: Expr) -> Value:
        if node.head == "if" and node.type.kind == "scalar" and self(node.args[1]) is Truth.UNKNOWN:
            return enclosed(self(node.body).ball.union(self(node.args[2]).ball))
        if node.head == "sign" and self(node.body).is_real and self(node.body).ball.contains(acb(0)):
            return ZERO if scalars.is_zero(self(node.body)) is Truth.TRUE else enclosed(acb(arb(0, 1)))
        return super()._compute(node)


_Substitution = Callable[[acb], tuple[acb, acb]]
"""It maps s to t and to |dt/ds|. It is entire, and real on the real line."""


class _Quadrature:
    """Gauss-Legendre with proven bounds; towards a singular or infinite end, an expansion takes over."""

    def __init__(self, frame: Frame, body: Expr, name: str) -> None:
        self.frame, self.body, self.name = frame, body, name
        self.goal = arb(2) ** -min(ctx.prec * 3 // 4, _MOST_BITS)
        self.size = arb(0)
        """A guess at the integral of the modulus, which sets the tolerance and nothing else."""

    def between(self, a: Scalar, b: Scalar) -> Scalar:
        finite = [end.ball.real for end in (a, b) if not isinstance(end, Infinite)]
        far = (2 * abs(finite[0]) + 2).upper()
        near = (4 / (finite[1] - finite[0])).max(arb(2)).upper() if len(finite) == 2 else arb(2)
        stops: list[arb] = []
        ends: list[tuple[Scalar, Scalar, arb]] = []
        for end, inwards in ((a, ONE), (b, -ONE)):
            if isinstance(end, Infinite):
                stops.append(far * end.sign)
                ends.append((end, inwards, far))
            elif is_regular(self.frame, self.body, self.name, end.ball.real):
                stops.append(end.ball.real)
            else:
                stops.append((end.ball + inwards.ball / near).real)
                ends.append((end, inwards, near))
        self._sample(_unchanged, *stops)
        outer = sum((self._towards(*end) for end in ends), ZERO)
        return tails.require_narrow(outer + self._segment(_unchanged, *stops), self.size)

    def _towards(self, end: Scalar, inwards: Scalar, start: arb) -> Scalar:
        """The part where t = end + inwards/u, or t = u or -u, for u >= start. Quadrature is in log(u)."""

        def substitution(s: acb) -> tuple[acb, acb]:
            if isinstance(end, Infinite):
                return end.sign * s.exp(), s.exp()
            return end.ball + inwards.ball * (-s).exp(), (-s).exp()

        found: list[tuple[Scalar, arb]] = []
        reached = start
        for doublings in _DOUBLINGS:
            ray = Ray(start.max(arb(LEAST_START)).upper() * 2**doublings, _ORDER)
            self._sample(substitution, reached.log(), ray.start.log())
            reached = ray.start
            try:
                f = Expander(self.frame, self.name, approaching(ray, end, inwards))(self.body)
                f = f if isinstance(end, Infinite) else f.times(ONE, power_of_u(-2))
                found.append((tails.integral_from_start(f, self.goal * self.size), ray.start))
            except OutOfReach:
                raise
            except Undecided:
                continue
            tail = found[-1][0]
            if isinstance(tail, Infinite):
                return tail + self._segment(substitution, start.log(), ray.start.log())
            if tail.ball.rad() <= self.goal * self.size.max(abs(tail.ball)):
                break
        if not found:
            raise OutOfReach("an integral was shown neither to converge nor to diverge")
        tail, reached = min(found, key=lambda pair: pair[0].ball.rad())
        return tail + self._segment(substitution, start.log(), reached.log())

    def _at(self, t: arb) -> acb:
        ball: acb = _Hull(self.frame.system, {self.name: enclosed(acb(t))}, parent=self.frame)(self.body).ball
        return ball

    def _sample(self, substitution: _Substitution, low: arb, high: arb) -> None:
        """Estimates the integrand's size, and raises `NoValue` if it has no value on a whole interval."""
        for k in range(7):
            t, jacobian = substitution(acb(low + (high - low) * (arb(k) + arb(1) / 64) / (6 + arb(1) / 7)))
            with suppress(Undecided):
                value = (
                    self._at(t.real + arb(0, (abs(t) * arb(2) ** -ctx.prec).upper()))
                    * jacobian
                    * (high - low)
                )
                self.size = self.size.max(value.abs_lower() / 8).upper()

    def _segment(self, substitution: _Substitution, low: arb, high: arb) -> Scalar:
        refusals: list[OutOfReach] = []

        def integrand(s: acb, analytic: bool) -> acb:
            (t, jacobian), segment = substitution(s), substitution(acb(s.real))[0].real
            if refusals:
                return acb(0)
            try:
                return jacobian * (
                    continued(self.frame, self.body, self.name, segment, t) if analytic else self._at(segment)
                )
            except OutOfReach as error:
                refusals.append(error)
            except (NoValue, Undecided):
                pass
            return _NAN

        total = acb.integral(
            integrand,
            low,
            high,
            rel_tol=self.goal,
            abs_tol=self.goal * self.size,
            eval_limit=_MOST_EVALUATIONS,
            use_heap=True,
        )
        if refusals or not total.is_finite():
            raise refusals[0] if refusals else OutOfReach("an integrand could not be bounded")
        return enclosed(total)


def _unchanged(s: acb) -> tuple[acb, acb]:
    return s, acb(1)
