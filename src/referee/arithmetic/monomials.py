"""Rates of growth as u goes to `oo`, such as u^-2, log(u), z^u and exp(u*log(u) - u)."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from flint import acb, arb, fmpq

from referee.arithmetic import scalars
from referee.arithmetic.scalars import ONE, UNIT, ZERO, Exact, Scalar
from referee.arithmetic.truth import Truth, Undecided

Rational = Fraction | int
Scale = tuple[Rational, Rational]
"""(p, q) is u^p * log(u)^q, except that (0, 0) is log(log(u)). As tuples, they are in order of growth."""
LINEAR, LOG, LOGLOG = (1, 0), (0, 1), (0, 0)
_Part = tuple[tuple[Scale, Scalar], Rational]


class TooEarly(Undecided):
    """A bound that may hold further out does not hold from this start."""


def to_rational(value: fmpq) -> Rational:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def _ball(value: Rational) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


@dataclass(frozen=True)
class Monomial:
    """exp of a sum of multiples of scales.

    A multiple is held as a rational times an opaque number, so a quotient cancels exactly even among balls.
    """

    parts: frozenset[_Part] = frozenset()

    @staticmethod
    def of(scale: Scale, multiple: Scalar) -> "Monomial":
        return _collected(_parts(scale, multiple, 1))

    def __mul__(self, other: "Monomial") -> "Monomial":
        return _product(self, other, 1)

    def __truediv__(self, other: "Monomial") -> "Monomial":
        return _product(self, other, -1)

    def __pow__(self, p: Scalar) -> "Monomial":
        if isinstance(p, Exact) and p.is_real:
            return _collected((key, count * to_rational(p.re)) for key, count in self.parts)
        return _collected(part for (scale, x), count in self.parts for part in _parts(scale, x * p, count))

    def conjugate(self) -> "Monomial":
        return _collected(part for (s, x), count in self.parts for part in _parts(s, x.conjugate(), count))

    def modulus(self) -> "Monomial":
        return self if self.is_positive else (self * self.conjugate()) ** scalars.HALF

    @cached_property
    def multiples(self) -> dict[Scale, Scalar]:
        """The multiple of each scale, from the fastest down, unless it is shown to be zero."""
        total: dict[Scale, Scalar] = defaultdict(lambda: ZERO)
        for (scale, x), count in self.parts:
            total[scale] += x * scalars.exact(count)
        return {s: total[s] for s in sorted(total, reverse=True) if not _vanishes(total[s])}

    @cached_property
    def size(self) -> list[tuple[Scale, arb]]:
        """The multiples of the modulus."""
        return [(scale, x.ball.real) for scale, x in self.multiples.items() if not _vanishes(x.real)]

    @cached_property
    def trend(self) -> int:
        """It is 1 if the modulus tends to `oo`, 0 if the modulus is 1, and -1 if it tends to 0."""
        if not self.size:
            return 0
        if self.size[0][1].contains(0):
            raise Undecided("two rates of growth are too close to call")
        return 1 if self.size[0][1] > 0 else -1

    @cached_property
    def is_positive(self) -> bool:
        return all(_vanishes(x.imag) for x in self.multiples.values())

    @property
    def is_one(self) -> bool:
        return not self.multiples

    def at(self, u: arb) -> acb:
        return sum((x.ball * _scale_at(scale, u) for scale, x in self.multiples.items()), acb(0)).exp()

    def range(self, start: arb) -> acb:
        """A ball that holds every value from `start` on."""
        if self.is_one:
            return acb(1)
        if self.trend > 0 or not self._falls_from(start):
            raise TooEarly("a term is not yet seen to fall")
        largest = self.at(start).abs_upper() if self.size else arb(1)
        return acb(arb(0).union(largest)) if self.is_positive else acb(arb(0, largest), arb(0, largest))

    def _falls_from(self, start: arb) -> bool:
        """Whether the leading scale outweighs the others in u * d/du log|self|, there and ever after.

        Even one scale alone may start the wrong way: u/log(u)^6 falls up to u = exp(6).
        """
        if not self.size:
            return True
        log = start.log()
        (lead, total), *others = (_elasticity(scale, x, log) for scale, x in self.size)
        for scale, x in others:
            p, q = _ball(scale[0] - lead[0]), _ball(scale[1] - lead[1])
            if not x <= 0:
                if not p * log + q <= 0:
                    return False
                total += x.upper() * start**p * log**q
        return total < 0


def _vanishes(value: Scalar) -> bool:
    return scalars.is_zero(value) is Truth.TRUE


def _scale_at(scale: Scale, u: arb) -> arb:
    return u.log().log() if scale == LOGLOG else u ** _ball(scale[0]) * u.log() ** _ball(scale[1])


def _elasticity(scale: Scale, multiple: arb, least_log: arb) -> tuple[Scale, arb]:
    """Writes u * d/du of a multiple of a scale as c * u^p * log(u)^q, and gives (p, q) and the range of c."""
    p, q = scale
    if p:
        return scale, multiple * (_ball(p) + arb(0).union(_ball(q) / least_log))
    return (0, q - 1), multiple * _ball(q or 1)


def _parts(scale: Scale, x: Scalar, count: Rational) -> list[_Part]:
    if isinstance(x, Exact):
        return [((scale, ONE), count * to_rational(x.re)), ((scale, UNIT), count * to_rational(x.im))]
    return [((scale, x), count)]


def _collected(parts: Iterable[_Part]) -> Monomial:
    total: dict[tuple[Scale, Scalar], Rational] = defaultdict(int)
    for key, count in parts:
        total[key] += count
    return Monomial(frozenset(part for part in total.items() if part[1]))


@lru_cache(maxsize=8192)
def _product(a: Monomial, b: Monomial, sign: int) -> Monomial:
    return _collected([*a.parts, *((key, sign * count) for key, count in b.parts)])


def power_of_u(p: Rational, q: Rational = 0) -> Monomial:
    """u^p * log(u)^q"""
    return _collected([((LOG, ONE), p), ((LOGLOG, ONE), q)])


CONSTANT, U = Monomial(), power_of_u(1)
