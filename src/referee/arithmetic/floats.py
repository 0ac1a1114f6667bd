"""float64, a batch of points at a time. It proposes, and never decides.

Leading axes run over the batch and over the indices of sums, and broadcast. NaN stands for no value.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from referee.arithmetic.system import Array, System, Value
from referee.arithmetic.truth import NoValue, OutOfReach

TIE = 1e-13
"""Sides this close, relative to their size, count as equal."""


class NotUniform(Exception):
    """A size differs within the batch."""


@dataclass(frozen=True, slots=True)
class Margin:
    """The truth of a statement over a batch, and by how much.

    `slack` runs from -1 (plainly false) to 1 (plainly true), and is NaN where there is no value.
    """

    holds: Array
    slack: Array

    def __invert__(self) -> "Margin":
        return Margin(~self.holds, -self.slack)

    def __and__(self, other: "Margin") -> "Margin":
        """It runs from left to right, so where this is false, `other` need not have a value."""
        unneeded = ~self.holds & np.isnan(other.slack)
        return Margin(
            self.holds & other.holds, np.where(unneeded, self.slack, np.minimum(self.slack, other.slack))
        )

    def __or__(self, other: "Margin") -> "Margin":
        return ~(~self & ~other)

    @property
    def true(self) -> Array:
        return self.holds & ~np.isnan(self.slack)

    @property
    def false(self) -> Array:
        return ~self.holds & ~np.isnan(self.slack)


class Floats(System):
    name = "floats"
    batched = True

    def active(self) -> AbstractContextManager[object]:
        return np.errstate(all="ignore")

    def number(self, value: Fraction | int) -> Value:
        try:
            return np.float64(value)
        except OverflowError:
            return np.float64(np.inf if value > 0 else -np.inf)

    def integers(self, table: Array) -> Array:
        return table.astype(float)

    def integer(self, value: Value) -> int:
        first = float(value.flat[0])
        if first != first:
            raise NoValue("a size has no value")
        if value.ndim and (value != first).any():
            raise NotUniform
        if abs(first) > 2**53:
            raise OutOfReach("a size is too large")
        return round(first)

    def settle(self, value: Value, facts: frozenset[str]) -> Value:
        if "real" in facts and value.dtype.kind == "c":
            value = value.real
        return np.maximum(value, 0.0) if "nonnegative" in facts else value

    def less(self, a: Value, b: Value) -> Margin:
        slack = _relative(b - a, abs(a), abs(b))
        return Margin(slack > TIE, slack)

    def equal(self, a: Value, b: Value) -> Margin:
        return _near(a, b, abs)

    def same(self, a: Array, b: Array) -> Margin:
        return _near(a, b, largest_entry)


def largest_entry(matrix: Array) -> Array:
    return abs(matrix).max(axis=(-2, -1))  # type: ignore[no-any-return]


def _relative(gap: Array, left: Array, right: Array) -> Array:
    """The gap as a share of the sizes of its two sides."""
    size = left + 5e-324 + right
    if not (size < 1e308).all():
        # The cap keeps the sign of a gap to one infinite side; two infinite sides of one sign give NaN.
        gap, size = np.minimum(np.maximum(gap, -1e308), 1e308), np.minimum(size, 1e308)
    return gap / size


def _near(a: Array, b: Array, norm: Callable[[Array], Array]) -> Margin:
    slack = _relative(-norm(a - b), norm(a), norm(b))
    return Margin(slack >= -TIE, slack)


def without_poles(value: Array) -> Array:
    return np.where(np.isinf(value), np.nan, value)


def principal(function: Callable[[Array], Array], side: Callable[[Array], Value]) -> Callable[[Array], Array]:
    """Continue a NumPy function into the complex plane, with mpmath's value on its branch cuts.

    NumPy reads the side of a cut from the sign of a zero. `side` gives the direction to come from instead.
    """

    def continued(x: Array) -> Array:
        if x.dtype.kind != "c":
            value = function(x)
            if not (np.isnan(value) & ~np.isnan(x)).any():
                return value
        z, direction = np.array(x, dtype=complex), side(x)
        z.real = np.where(z.real == 0, np.copysign(0.0, np.real(direction)), z.real)
        z.imag = np.where(z.imag == 0, np.copysign(0.0, np.imag(direction)), z.imag)
        return function(z)

    return continued


def from_above(x: Array) -> complex:
    return 1j


def counterclockwise(x: Array) -> Array:
    """The side for the cuts of the inverse sines and tangents."""
    return -1j * x


log = principal(lambda x: without_poles(np.log(x)), from_above)
sqrt = principal(np.sqrt, from_above)


def divide(a: Array, b: Array) -> Array:
    return np.where(b == 0, np.nan, a / b)


def power(base: Array, exponent: Array) -> Array:
    whole = exponent.dtype.kind != "c" and (exponent == np.rint(exponent)).all()
    if whole or (base.dtype.kind == exponent.dtype.kind == "f" and not (base < 0).any()):
        value = np.power(base, exponent)
    else:
        exact = exponent == np.rint(exponent.real)
        value = np.where(exact, np.power(base, np.rint(exponent.real)), np.exp(exponent * log(base)))
        value = np.where((base == 0) & (exponent.real > 0), 0.0, value)
    # NumPy makes NaN^0 and 1^NaN equal to 1.
    pole = (base == 0) & (exponent.real <= 0) & (exponent != 0)
    return np.where(pole | np.isnan(base) | np.isnan(exponent), np.nan, value)


def binomial(top: Array, k: Array) -> Array:
    from scipy import special

    whole = k == np.rint(k.real)
    # gamma has poles at the negative integers, so there the top is reflected.
    reflected = whole & (top == np.rint(top.real)) & (top.real < 0)
    sign, top = np.where(reflected, 1 - 2 * (k.real % 2), 1), np.where(reflected, k - top - 1, top)
    if top.dtype.kind == k.dtype.kind == "f":
        value = special.binom(top, k)
    else:
        value = special.gamma(top + 1) * special.rgamma(k + 1) * special.rgamma(top - k + 1)
    return np.where(whole & (k.real < 0), 0 * top, sign * value)
