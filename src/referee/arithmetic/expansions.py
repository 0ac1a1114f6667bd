"""Asymptotic expansions with a proven remainder.

An expansion states that f(u) lies in c_1*M_1(u) + ... + c_k*M_k(u) + B*M(u) for every u from a start on: each
c is one number, each M a `Monomial`, and B a ball. An operation succeeds only where its result has a value
for all those u. Limits, and the tails of sums and integrals, are read from this.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cmp_to_key, reduce
from math import factorial
from operator import mul

from flint import acb, arb

from referee.arithmetic import rigorous, scalars
from referee.arithmetic.monomials import (
    CONSTANT,
    LOG,
    LOGLOG,
    Monomial,
    Scale,
    TooEarly,
    power_of_u,
    to_rational,
)
from referee.arithmetic.scalars import MINUS_ONE, ONE, UNIT, ZERO, Ball, Exact, Scalar, enclosed, exact
from referee.arithmetic.truth import OutOfReach, Truth, Undecided

Term = tuple[Scalar, Monomial]
Bound = tuple[acb, Monomial]

LEAST_START = 16
"""From here on log(u) > 1, which the order of the scales relies on."""
_LARGEST_MULTIPLIED_POWER = 64


def _larger_first(a: Monomial, b: Monomial) -> int:
    return -(a / b).trend or b.is_positive - a.is_positive


_by_size = cmp_to_key(_larger_first)


@dataclass(frozen=True)
class Ray:
    """All u >= `start`, on which expansions keep at most `order` terms."""

    start: arb
    order: int
    _ranges: dict[Monomial, acb] = field(default_factory=dict, repr=False)

    def range(self, monomial: Monomial) -> acb:
        if monomial not in self._ranges:
            self._ranges[monomial] = monomial.range(self.start)
        return self._ranges[monomial]

    def enclose(self, bounds: Iterable[Bound], unit: Monomial) -> acb:
        return sum((ball * self.range(monomial / unit) for ball, monomial in bounds), acb(0))

    def term(self, factor: Scalar, monomial: Monomial = CONSTANT) -> "Expansion":
        return self.expansion([(factor, monomial)])

    def bound(self, ball: acb, monomial: Monomial = CONSTANT) -> "Expansion":
        return self.expansion([], [(ball, monomial)])

    def expansion(self, terms: Iterable[Term], bounds: Iterable[Bound] = ()) -> "Expansion":
        ordered = _merged(terms)
        rests = [bound for bound in bounds if not bound[0].is_zero()]
        kept = ordered[: self.order]
        if len(kept) < len(ordered) or rests:
            unit = min((monomial for _, monomial in (*rests, *ordered[self.order :])), key=_by_size)
            kept = [term for term in kept if (term[1] / unit).trend > 0]
            rests += [(factor.ball, monomial) for factor, monomial in ordered[len(kept) :]]
            unit = min((monomial for _, monomial in rests), key=_by_size)
            if not (ball := self.enclose(rests, unit)).is_finite():
                raise TooEarly("a remainder is unbounded")
            return Expansion(self, tuple(kept), (ball, unit))
        return Expansion(self, tuple(kept))


def _merged(terms: Iterable[Term]) -> list[Term]:
    total: dict[Monomial, Scalar] = {}
    for factor, monomial in terms:
        total[monomial] = total.get(monomial, ZERO) + factor
    ordered: list[Term] = []
    for monomial in sorted(total, key=_by_size):
        # Equal monomials may be made of different balls.
        same = ordered and (ordered[-1][1] / monomial).is_one
        ordered.append((total[monomial] + (ordered.pop()[0] if same else ZERO), monomial))
    return [term for term in ordered if scalars.is_zero(term[0]) is not Truth.TRUE]


@dataclass(frozen=True)
class Expansion:
    ray: Ray
    terms: tuple[Term, ...]
    """The largest term comes first, and each is of a larger order than `rest`."""
    rest: Bound | None = None
    is_real: bool = False
    """Whether the whole is known to be real, though its terms may not be."""

    @property
    def rests(self) -> list[Bound]:
        return [self.rest] if self.rest else []

    @property
    def bounds(self) -> list[Bound]:
        return [(factor.ball, monomial) for factor, monomial in self.terms] + self.rests

    @property
    def is_zero(self) -> bool:
        return not self.terms and not self.rest

    def envelope(self) -> Bound:
        """Gives a ball B and the largest monomial M, such that the whole lies in B*M."""
        bounds = self.bounds
        unit = bounds[0][1] if bounds else CONSTANT
        if len(bounds) > 1 and not (bounds[1][1] / unit).trend:
            unit = unit.modulus()
        return self._within(unit), unit

    def range(self) -> acb:
        return self._within(CONSTANT)

    def _within(self, unit: Monomial) -> acb:
        ball = self.ray.enclose(self.bounds, unit)
        return acb(ball.real) if self.is_real and unit.is_positive else ball

    def sign(self) -> int:
        """The sign that a real expansion has on the whole ray."""
        ball, unit = self.envelope()
        if self.is_zero or (unit.is_positive and (ball.real > 0 or ball.real < 0)):
            return (ball.real > 0) - (ball.real < 0)
        raise TooEarly("a sign is not yet seen to settle")

    def looks_real(self) -> bool:
        """Whether the numbers themselves show that the whole is real."""
        return self.is_real or all(ball.imag.is_zero() and m.is_positive for ball, m in self.bounds)

    def real(self) -> "Expansion":
        """This expansion, given that the whole is real."""
        if not all(monomial.is_positive for _, monomial in self.bounds):
            return replace(self, is_real=True)
        # The terms are of different orders, so no imaginary parts can cancel.
        terms = ((c.narrowed(acb(c.ball.real)) if isinstance(c, Ball) else c, m) for c, m in self.terms)
        return Expansion(self.ray, tuple(terms), self.rest and (acb(self.rest[0].real), self.rest[1]), True)

    def conjugate(self) -> "Expansion":
        if self.looks_real():
            return self
        terms = [(factor.conjugate(), monomial.conjugate()) for factor, monomial in self.terms]
        return self.ray.expansion(terms, [(ball.conjugate(), m.conjugate()) for ball, m in self.rests])

    def __add__(self, other: "Expansion") -> "Expansion":
        total = self.ray.expansion(self.terms + other.terms, self.rests + other.rests)
        return replace(total, is_real=self.looks_real() and other.looks_real())

    def __neg__(self) -> "Expansion":
        return self.times(MINUS_ONE)

    def __sub__(self, other: "Expansion") -> "Expansion":
        return self + -other

    def times(self, factor: Scalar, monomial: Monomial = CONSTANT) -> "Expansion":
        return self * self.ray.term(factor, monomial)

    def __mul__(self, other: "Expansion") -> "Expansion":
        terms = [(a * b, m * n) for a, m in self.terms for b, n in other.terms]
        bounds = [(a * b, m * n) for a, m in self.rests for b, n in other.bounds]
        bounds += [(a.ball * b, m * n) for b, n in other.rests for a, m in self.terms]
        return replace(self.ray.expansion(terms, bounds), is_real=self.looks_real() and other.looks_real())

    def without(self, count: int) -> "Expansion":
        """All but the first `count` terms."""
        return Expansion(self.ray, self.terms[count:], self.rest)

    def is_small(self) -> bool:
        return all(monomial.trend < 0 for _, monomial in self.bounds)

    def taylor(self, coefficients: Sequence[Scalar], next_one: acb) -> "Expansion":
        """Substitutes this small expansion into a Taylor polynomial.

        `next_one` encloses the next Taylor coefficient over the whole range, which bounds the remainder.
        """
        total = self.ray.bound(next_one)
        for coefficient in reversed(coefficients):
            total = total * self + self.ray.term(coefficient)
        return total

    def exp(self) -> "Expansion":
        large = [(c, m) for c, m in self.terms if m.trend > 0]
        if (self.rest and self.rest[1].trend > 0) or not all(_as_scale(m) for _, m in large):
            return self._decaying_exp()
        monomial = reduce(mul, (Monomial.of(_as_scale(m) or LOG, c) for c, m in large), CONSTANT)
        centre, small = self.without(len(large)).centred()
        if not small.is_small():
            bounded = replace(self.without(len(large)), is_real=self.is_real and not large)
            return self.ray.bound(bounded.range().exp(), monomial)
        count = self.ray.order
        series = small.taylor(
            [exact(Fraction(1, factorial(k))) for k in range(count)], small.range().exp() / factorial(count)
        )
        return series.times(rigorous.exp(centre), monomial)

    def centred(self) -> tuple[Scalar, "Expansion"]:
        """The leading term if it is a constant, or else 0; and the remaining terms."""
        return (self.terms[0][0], self.without(1)) if self.terms and self.terms[0][1].is_one else (ZERO, self)

    def _decaying_exp(self) -> "Expansion":
        """A bound on the exponential of something below -c*u^p."""
        ball, unit = self.envelope()
        for p in (1, Fraction(1, 2), Fraction(1, 16)):
            if unit.is_positive and ball.real < 0 and (power_of_u(p) / unit).trend <= 0:
                rate = (ball.real.upper() / self.ray.range(power_of_u(p) / unit).abs_upper()).upper()
                values = acb(arb(0).union(arb(1))) if ball.imag.is_zero() else acb(arb(0, 1), arb(0, 1))
                return self.ray.bound(values, Monomial.of((p, 0), enclosed(acb(rate))))
        raise OutOfReach("an exponent grows in a way that no method covers")

    def _factored(self) -> tuple[Scalar, Monomial, "Expansion"] | None:
        """Writes the whole as c*M*(1 + e) with a small e, if one term outgrows all others."""
        if not self.terms or (len(self.terms) > 1 and not (self.terms[0][1] / self.terms[1][1]).trend):
            return None
        factor, monomial = self.terms[0]
        small = self.without(1).times(factor.reciprocal(), CONSTANT / monomial)
        if not abs(small.range()) < 0.75:
            raise TooEarly("the leading term does not yet lead")
        return factor, monomial, small

    def log(self) -> "Expansion":
        factored = self._factored()
        ball, monomial = self.envelope()
        if not monomial.is_positive:
            raise OutOfReach("the logarithm of something that oscillates")
        growth = self.ray.expansion(
            [(x, power_of_u(*scale)) for scale, x in monomial.multiples.items() if scale != LOGLOG],
            # 0 < log(log(u)) < sqrt(log(u))
            [
                (x.ball * arb(0).union(arb(1)), power_of_u(0, Fraction(1, 2)))
                for s, x in monomial.multiples.items()
                if s == LOGLOG
            ],
        )
        if not factored:
            return growth + self.ray.bound(ball.log())
        factor, _, small = factored
        count = self.ray.order
        coefficients = [
            _continued_log(factor, small),
            *(exact(Fraction((-1) ** (k + 1), k)) for k in range(1, count)),
        ]
        return growth + small.taylor(coefficients, -((-1 / (1 + small.range())) ** count) / count)

    def __pow__(self, p: Scalar) -> "Expansion":
        if isinstance(p, Exact) and p.is_integer and 0 <= p.re <= _LARGEST_MULTIPLIED_POWER:
            total = self.ray.term(ONE)
            for bit in bin(int(p.re.p))[2:]:
                total = total * total * self if bit == "1" else total * total
            return total
        if self.is_zero:
            return self.ray.term(rigorous.power(ZERO, p))
        whole, factored = scalars.is_integer(p) is Truth.TRUE, self._factored()
        if not (whole or self.envelope()[1].is_positive):
            raise OutOfReach("a root of something that oscillates")
        if not factored:
            ball, monomial = self.envelope()
            return self.ray.bound(rigorous.power(enclosed(ball), p).ball, monomial**p)
        factor, monomial, small = factored
        *coefficients, last = _binomials(p, self.ray.order)
        series = small.taylor(coefficients, last.ball * (1 + small.range()) ** (p.ball - self.ray.order))
        leading = rigorous.power(factor, p)
        if not whole and _is_below_the_cut(factor, small):
            leading *= rigorous.exp(-p * _full_turn())
        return series.times(leading, monomial**p)


def _binomials(p: Scalar, count: int) -> list[Scalar]:
    values: list[Scalar] = [ONE]
    for k in range(count):
        values.append(values[-1] * (p - exact(k)) / exact(k + 1))
    return values


def _as_scale(monomial: Monomial) -> Scale | None:
    p, q = (monomial.multiples.get(scale, ZERO) for scale in (LOG, LOGLOG))
    if monomial.multiples.keys() <= {LOG, LOGLOG} and isinstance(p, Exact) and isinstance(q, Exact):
        return (to_rational(p.re), to_rational(q.re)) if p.is_real and q.is_real else None
    return None


def _full_turn() -> Scalar:
    return exact(2) * rigorous.pi() * UNIT


def _continued_log(factor: Scalar, small: Expansion) -> Scalar:
    """log(factor*(1 + small)) - log(1 + small)"""
    return rigorous.log(factor) - (_full_turn() if _is_below_the_cut(factor, small) else ZERO)


def _is_below_the_cut(factor: Scalar, small: Expansion) -> bool:
    """Whether factor*(1 + small) lies across the negative axis from `factor`. It must keep to one side."""
    path = factor.ball * (1 + small.range())
    if path.real > 0 or not path.imag.contains(0) or path.imag.is_zero():
        return False
    ball, unit = small.envelope()
    if factor.is_real and factor.ball.real < 0 and unit.is_positive and not ball.imag.contains(0):
        return ball.imag > 0
    raise Undecided("a number may cross a branch cut")
