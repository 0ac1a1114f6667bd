"""From float64 to the exact number that a person would write, and how simple that number is."""

from collections.abc import Callable, Iterator, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import e, exp, log, pi, sqrt

import numpy as np

from referee.arithmetic import Array
from referee.language import Expr, Number

_CLOSE = 4e-15
_DENOMINATORS = np.array([1, 2, 3, 4, 5, 10, 6, 8, 12, 9, 7, 20, 25, 100])


def written(number: Fraction) -> str:
    """The number as a fraction, a decimal or in scientific notation, whichever reads best."""
    is_short = number.denominator <= 100 and abs(number.numerator) < 10**6
    if is_short or "/" in (decimal := str(Number(number))):
        return str(number)
    value = Decimal(decimal).normalize(Context(prec=len(decimal)))
    choices = [f"{value:f}", f"{value:e}".replace("+", ""), str(number)]
    return min(choices, key=lambda text: len(text) + 2 * ("e" in text) + 2 * ("/" in text))


def _ratio(x: float, tolerance: float, largest: int) -> Fraction | None:
    if not 1 / (largest + 1) < abs(x) < 1e9:
        return None
    near = Fraction(x).limit_denominator(largest)
    # A long fraction fits any number, so it must be far shorter than the tolerance explains.
    short = abs(near.numerator) * near.denominator * tolerance < 0.02
    return near if short and abs(near - x) <= tolerance * abs(x) else None


def _times(ratio: Fraction, unit: str) -> str:
    top = {1: unit, -1: f"-{unit}"}.get(ratio.numerator, f"{ratio.numerator}*{unit}")
    return top if ratio.denominator == 1 else f"{top}/{ratio.denominator}"


def _root(ratio: Fraction, degree: int) -> str:
    return f"{ratio}^(1/{degree})" if ratio.denominator == 1 else f"({ratio})^(1/{degree})"


_Shape = tuple[Callable[[float], float], Callable[[float], float], Callable[[Fraction], str]]


def _multiple(unit: float, name: str) -> _Shape:
    return lambda x: x / unit, lambda r: r * unit, lambda r: _times(r, name)


_SHAPES: tuple[_Shape, ...] = (
    _multiple(pi, "pi"),
    (lambda x: x * x, sqrt, lambda r: f"sqrt({r})"),
    (log, exp, lambda r: f"exp({r})"),
    (lambda x: exp(min(x, 50)), log, lambda r: f"log({r})"),
    _multiple(e, "exp(1)"),
    _multiple(1 / e, "exp(-1)"),
    (lambda x: x * pi, lambda r: r / pi, lambda r: f"{r}/pi"),
    (lambda x: x**3, lambda r: r ** (1 / 3), lambda r: _root(r, 3)),
    (lambda x: x**4, lambda r: r**0.25, lambda r: _root(r, 4)),
    _multiple(log(2), "log(2)"),
    _multiple(sqrt(pi), "sqrt(pi)"),
    _multiple(pi * pi, "pi^2"),
)
"""Each kind of closed form has a rational inside it. These find it, undo that, and write the result."""


def recognised(x: float, tolerance: float) -> Iterator[tuple[float, str]]:
    """The closed forms within a relative `tolerance` of x."""
    if not 1e-6 < abs(x) < 1e6:
        return
    sign, size = (-1, -x) if x < 0 else (1, x)
    for inside, outside, text in _SHAPES:
        ratio = _ratio(inside(size), 30 * tolerance, 5000)
        if ratio and abs(outside(float(ratio)) - size) <= tolerance * size:
            yield sign * outside(float(ratio)), "-" * (sign < 0) + text(ratio)
    yield from _surds(x, tolerance)


def _surds(x: float, tolerance: float) -> Iterator[tuple[float, str]]:
    """Roots of a*x^2 + b*x = c in small integers."""
    most = int(min(tolerance**-0.2, 60))
    a, b = np.ogrid[1 : most + 1, -most : most + 1]
    c = a * x * x + b * x
    found = np.argwhere(abs(c - np.rint(c)) <= tolerance * abs(x * (2 * a * x + b)))
    for i, j in found[:1]:
        lead, linear = int(i) + 1, int(j) - most
        square, sign = linear**2 + 4 * lead * round(c[i, j]), 1 if 2 * lead * x + linear > 0 else -1
        if linear and 0 < square < 10**5:
            value = (-linear + sign * sqrt(square)) / (2 * lead)
            yield value, f"({-linear} {'+' if sign > 0 else '-'} sqrt({square}))/{2 * lead}"


def nearest_short(x: float, tolerance: float) -> float:
    """The short fraction or closed form within a relative `tolerance` of x, or else x."""
    if ratio := _ratio(x, tolerance, 10**7):
        return float(ratio)
    return next((value for value, _ in recognised(x, tolerance)), x)


@lru_cache(maxsize=1 << 14)
def _identified(x: float) -> Fraction | str:
    if x == int(x) and abs(x) <= 2**53:
        return Fraction(int(x))
    short = Fraction(f"{x:.11e}")
    if abs(short - Fraction(x)) <= _CLOSE / 8 * abs(x):
        return short
    if ratio := _ratio(x, _CLOSE, 10**7):
        return ratio
    return next((text for _, text in recognised(x, _CLOSE)), Fraction(repr(x)))


def identified(x: float, constants: Mapping[float, Expr]) -> Fraction | str:
    """The rational that x stands for, or else the text of a closed form, such as one of `constants`."""
    number = _identified(x)
    if isinstance(number, Fraction) and number.denominator > 10**12 and abs(x) in constants:
        return str(constants[x]) if x in constants else f"-({constants[-x]})"
    return number


def is_short(x: float) -> bool:
    number = _identified(float(x))
    return isinstance(number, str) or number != Fraction(repr(float(x))) or len(repr(float(x))) < 15


def rounded(x: Array, digits: Array | int) -> Array:
    """Each entry rounded to so many significant digits."""
    places = digits - 1 - np.floor(np.log10(np.where(x == 0, 1, abs(x))))
    return _decimals(x, places)


def _decimals(x: Array, places: Array) -> Array:
    unit = 10.0 ** np.minimum(abs(places), 305)
    return np.where(places >= 0, np.rint(x * unit) / unit, np.rint(x / unit) * unit) + 0.0  # type: ignore[no-any-return]


def on_grid(x: Array, digits: Array | int) -> Array:
    """The entries rounded to so many digits of the largest in their row, so that negligible ones vanish."""
    largest = abs(x).max(axis=-1, keepdims=True, initial=0)
    return _decimals(x, digits - 1 - np.floor(np.log10(np.where(largest == 0, 1, largest))))


def written_length(x: Array) -> Array:
    """How long each number is to write: 0 for 0, 1 for 1, and more for -1, 2, 1/2, 0.37 and 1e-9."""
    size = abs(x)
    multiples = size[..., None] * _DENOMINATORS
    fits = abs(multiples - np.rint(multiples)) <= _CLOSE * multiples
    bottom = _DENOMINATORS[fits.argmax(axis=-1)]
    as_fraction = np.where(fits.any(axis=-1), 1 + np.log10(size * bottom) + 1.3 * np.log10(bottom), np.inf)
    decade = np.floor(np.log10(np.where(size == 0, 1, size)) + 1e-12)
    shifted = (size / 10.0 ** np.maximum(decade, -305))[..., None] * 10.0 ** np.arange(13)
    ends = abs(shifted - np.rint(shifted)) <= _CLOSE * shifted
    digits = np.where(ends.any(axis=-1), ends.argmax(axis=-1), 16)
    as_decimal = 2.5 + 1.2 * digits + 2 * np.log10(1 + abs(decade)) + abs(decade) / 20
    as_decimal = as_decimal + 0.1 * np.log10(shifted[..., 0])
    length = np.minimum(as_fraction + 0.4 * (bottom > 1), as_decimal)
    return np.where(size == 0, 0, np.fmin(length, 99) + 0.2 * (x < 0))
