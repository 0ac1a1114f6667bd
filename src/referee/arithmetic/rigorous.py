"""Exact and ball arithmetic: the system that decides."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from fractions import Fraction
from functools import reduce
from math import factorial
from operator import and_, mul
from typing import Any

import numpy as np
from flint import acb, acb_series, arb, ctx, fmpq, fmpz

from referee.arithmetic import rigorous_matrices, scalars
from referee.arithmetic.scalars import HALF, ONE, ZERO, Ball, Exact, Infinite, Scalar, enclosed, exact_bits
from referee.arithmetic.system import Array, System, Value
from referee.arithmetic.truth import NoValue, OutOfReach, Truth, Undecided

PRECISIONS = (64, 256, 1024, 4096)
"""Precision rises through these numbers of bits until a question is decided."""
_HIGHEST_DERIVATIVE = 1000


class Rigorous(System):
    name = "rigorous"

    def __init__(self, bits: int = 128) -> None:
        self.bits = bits

    def active(self) -> AbstractContextManager[object]:
        return ctx.workprec(self.bits)

    def number(self, value: Fraction | int) -> Scalar:
        return scalars.exact(value)

    def integer(self, value: Scalar) -> int:
        return int(scalars.as_integer(value).re.p)

    def settle(self, value: Value, facts: frozenset[str]) -> Value:
        if "real" not in facts:
            return value
        if isinstance(value, np.ndarray):
            if any(isinstance(entry, Ball) for entry in value.flat):
                return np.frompyfunc(lambda entry: self.settle(entry, facts), 1, 1)(value)
        elif isinstance(value, Ball):
            real = value.ball.real
            is_writable = "integer" in facts and abs(real) < arb(2) ** exact_bits()
            if is_writable and (only := real.unique_fmpz()) is not None:
                return Exact(fmpq(only))
            if "nonnegative" in facts and not real >= 0:
                return value.narrowed(acb(real.nonnegative_part()))
            if not value.is_real:
                return value.narrowed(acb(real))
        return value

    def less(self, a: Scalar, b: Scalar) -> Truth:
        return scalars.less(a, b)

    def equal(self, a: Scalar, b: Scalar) -> Truth:
        return scalars.equal(a, b)

    def same(self, a: Array, b: Array) -> Truth:
        pairs = list(zip(a.flat, b.flat, strict=True))
        if any(not x.ball.overlaps(y.ball) for x, y in pairs):
            return Truth.FALSE
        if len(pairs) > 64 and not all(isinstance(x, Exact) and isinstance(y, Exact) for x, y in pairs):
            # Algebra on the entries of a large matrix is dear, so stop at the first tie that it leaves.
            return next((t for x, y in pairs if (t := scalars.equal(x, y)) is not Truth.TRUE), Truth.TRUE)
        return reduce(and_, (scalars.equal(x, y) for x, y in pairs))

    def matmul(self, a: Array, b: Array) -> Array:
        return rigorous_matrices.matmul(a, b)


def lifted(
    name: str, function: Callable[..., acb], at_infinity: Mapping[int, Scalar] | None = None
) -> Callable[..., Scalar]:
    """A function of FLINT's balls as one of scalars. `at_infinity` gives its limits, by the sign of `oo`."""

    def enclose(*args: Scalar) -> Scalar:
        if at_infinity and isinstance(args[0], Infinite) and args[0].sign in at_infinity:
            return at_infinity[args[0].sign]
        return enclosed(function(*(arg.ball for arg in args)), name, *args)

    return enclose


exp, log = lifted("exp", acb.exp), lifted("log", acb.log)


def pi() -> Scalar:
    return enclosed(acb.pi(), "pi")


def atan(value: Scalar) -> Scalar:
    if isinstance(value, Infinite):
        return pi() * (HALF if value.sign > 0 else -HALF)
    return enclosed(value.ball.atan(), "atan", value)


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if isinstance(base, Infinite) or isinstance(exponent, Infinite):
        if isinstance(base, Infinite) and base.sign > 0 and not isinstance(exponent, Infinite):
            if scalars.is_zero(exponent).decided():
                return ONE
            return base if scalars.less(ZERO, scalars.as_real(exponent)).decided() else ZERO
        raise NoValue("a power with oo")
    if isinstance(exponent, Exact) and exponent.is_integer:
        return _whole_power(base, int(exponent.re.p))
    if (vanishes := scalars.is_zero(base)) is not Truth.FALSE:
        return _power_near_zero(base, exponent, vanishes)
    if isinstance(exponent, Exact) and exponent.is_real and exponent.re.q == 2:
        return _whole_power(scalars.sqrt(base), int(exponent.re.p))
    return enclosed(base.ball**exponent.ball, "^", base, exponent)


def _whole_power(base: Scalar, exponent: int) -> Scalar:
    if exponent <= 0:
        return _whole_power(base.reciprocal(), -exponent) if exponent else ONE
    small = isinstance(base, Exact) and (base.bits - 1) * exponent <= exact_bits()
    if isinstance(base, Exact) and base.is_real and small and exponent <= exact_bits():
        return Exact(base.re**exponent)
    if not small and exponent > 64 and not base.ball.contains(acb(0)):
        return enclosed(base.ball ** acb(exponent), "^", base, scalars.exact(exponent))
    # Squaring by products: FLINT's power of a ball around zero can be NaN.
    result: Scalar = ONE
    for bit in bin(exponent)[2:]:
        result = result * result * base if bit == "1" else result * result
    return result


def _power_near_zero(base: Scalar, exponent: Scalar, vanishes: Truth) -> Scalar:
    if vanishes is Truth.TRUE:
        if scalars.is_zero(exponent).decided():
            return ONE
        if scalars.less(ZERO, exponent.real).decided():
            return ZERO
        raise NoValue("a negative power of zero")
    if not (exponent.is_real and exponent.ball.real > 0):
        raise Undecided("a power of a number that may be zero")
    disc = arb(0, (base.ball.abs_upper() ** exponent.ball.real).abs_upper())
    return enclosed(acb(disc) if base.is_real and base.ball.real >= 0 else acb(disc, disc))


def floor(value: Scalar) -> Scalar:
    if isinstance(value, Exact):
        return Exact(fmpq(value.re.floor()))
    if scalars.is_integer(value) is Truth.TRUE:
        return scalars.as_integer(value)
    return enclosed(acb(value.ball.real.floor()), "floor", value)


def sign(value: Scalar) -> Scalar:
    if scalars.is_zero(value).decided():
        return ZERO
    if value.is_real:
        return ONE if scalars.less(ZERO, value).decided() else -ONE
    return value / abs(value)


def maximum(a: Scalar, b: Scalar) -> Scalar:
    if (order := scalars.less(a, b)) is not Truth.UNKNOWN:
        return b if order is Truth.TRUE else a
    return enclosed(acb(a.ball.real.max(b.ball.real)), "max", a, b)


def minimum(a: Scalar, b: Scalar) -> Scalar:
    return -maximum(-a, -b)


def gamma(value: Scalar) -> Scalar:
    if isinstance(value, Exact) and value.is_real and 0 < value.re < exact_bits() // 16:
        if value.is_integer:
            return Exact(fmpq(factorial(int(value.re.p) - 1)))
        if value.re == HALF.re:
            return scalars.sqrt(pi())
    return enclosed(value.ball.gamma(), "gamma", value)


def binomial(top: Scalar, bottom: Scalar) -> Scalar:
    if scalars.is_integer(bottom) is Truth.TRUE:
        k = int(scalars.as_integer(bottom).re.p)
        if k < 0:
            return ZERO
        if isinstance(top, Exact) and top.is_integer:
            if top.re < 0:
                return _whole_power(-ONE, k % 2) * binomial(bottom - top - ONE, bottom)
            if top.re < k:
                return ZERO
            k = min(k, int(top.re.p) - k)
            if top.bits < 60 and k * top.bits <= exact_bits():
                return Exact(fmpq(fmpz.bin_uiui(int(top.re.p), k)))
        if k <= 256:
            factors = ((top - scalars.exact(i)) / scalars.exact(i + 1) for i in range(k))
            return reduce(mul, factors, ONE)
    a, b = top.ball, bottom.ball
    return enclosed((a + 1).gamma() * (b + 1).rgamma() * (a - b + 1).rgamma(), "binomial", top, bottom)


def polygamma(order: Scalar, x: Scalar) -> Scalar:
    _derivative_order(order)
    return enclosed(x.ball.polygamma(order.ball), "polygamma", order, x)


def zeta_derivative(order: Scalar, x: Scalar) -> Scalar:
    count = _derivative_order(order)
    return enclosed(taylor_derivative(acb_series.zeta, x.ball, count), "zeta_derivative", order, x)


def taylor_derivative(function: Callable[[Any], Any], at: acb, order: int) -> acb:
    """A derivative of a function of FLINT's power series."""
    series = function(acb_series([at, 1], prec=order + 1))
    if series.prec <= order:
        raise OutOfReach("a derivative is of too high an order")
    derivative: acb = series[order] * factorial(order)
    return derivative


def _derivative_order(order: Scalar) -> int:
    count = int(scalars.as_integer(order).re.p)
    if count < 0:
        raise NoValue("a derivative of negative order")
    if count > _HIGHEST_DERIVATIVE:
        raise OutOfReach("a derivative is of too high an order")
    return count


def to_complex(value: Scalar) -> complex:
    """The midpoint, for display and for proposals."""
    if isinstance(value, Infinite):
        return complex(value.sign * np.inf)
    try:
        return complex(value.ball)
    except OverflowError as error:
        raise OutOfReach("a number is too large for float64") from error
