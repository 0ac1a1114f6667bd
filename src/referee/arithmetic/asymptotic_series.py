"""Expansions of the special functions at a large argument, each with its classical bound on the remainder."""

from fractions import Fraction
from math import prod

from flint import acb, arb, fmpq

from referee.arithmetic import rigorous, scalars
from referee.arithmetic.expansions import Expansion
from referee.arithmetic.monomials import TooEarly
from referee.arithmetic.scalars import HALF, MINUS_ONE, ONE, exact
from referee.arithmetic.truth import OutOfReach


def _right_half(x: Expansion) -> Expansion:
    ball, unit = x.envelope()
    if not (unit.is_positive and ball.real > 0):
        raise (TooEarly if unit.is_positive and not ball.real < 0 else OutOfReach)(
            "no expansion covers this side"
        )
    return x


def _asymptotic(x: Expansion, coefficients: list[Fraction], slack: int) -> Expansion:
    """A series in 1/x^2 whose remainder is at most `slack` times the last term given, or once it if real."""
    *kept, last = map(exact, coefficients)
    radius = (last.ball * (1 if x.looks_real() else slack)).abs_upper()
    remainder = acb(arb(0, radius), 0 if x.looks_real() else arb(0, radius))
    return (x ** exact(-2)).taylor(kept, remainder)


def _bernoulli(x: Expansion) -> list[tuple[int, Fraction]]:
    """Even n, each with its Bernoulli number."""
    numbers = ((n, fmpq.bernoulli(n)) for n in range(2, x.ray.order + 3, 2))
    return [(n, Fraction(int(value.p), int(value.q))) for n, value in numbers]


def loggamma(x: Expansion) -> Expansion:
    """Stirling's series. In the right half-plane sec(arg(x)/2)^2 <= 2 bounds the remainder's factor."""
    numbers, ray = _bernoulli(_right_half(x)), x.ray
    series = _asymptotic(x, [value / (n * (n - 1)) for n, value in numbers], 2 ** len(numbers))
    constant = rigorous.log(exact(2) * rigorous.pi()) * HALF
    return (x - ray.term(HALF)) * x.log() - x + ray.term(constant) + series * x**MINUS_ONE


def digamma(x: Expansion) -> Expansion:
    numbers = _bernoulli(_right_half(x))
    series = _asymptotic(x, [Fraction(0), *(value / n for n, value in numbers)], 2 ** (len(numbers) + 1))
    return x.log() - (x**MINUS_ONE).times(HALF) - series


def zeta(x: Expansion) -> Expansion:
    """For re(x) >= 2, the terms from the third on add up to at most 4*|3^-x|."""
    _right_half(x - x.ray.term(exact(2)))
    second, third = (x.times(-rigorous.log(exact(k))).exp() for k in (2, 3))
    rest = acb(arb(1).union(arb(4))) if x.looks_real() else acb(arb(0, 4), arb(0, 4))
    return x.ray.term(ONE) + second + third * x.ray.bound(rest)


def erfc(x: Expansion) -> Expansion:
    if not x.looks_real():
        raise OutOfReach("no expansion covers `erfc` far from the real line")
    if x.sign() < 0:
        return x.ray.term(exact(2)) - erfc(-x)
    coefficients = [
        prod((Fraction(1 - 2 * j, 2) for j in range(1, k + 1)), start=Fraction(1)) for k in range(x.ray.order)
    ]
    series = _asymptotic(x, coefficients, 1) * x**MINUS_ONE
    return (series * (-(x * x)).exp()).times(scalars.sqrt(rigorous.pi()).reciprocal())


def gamma(x: Expansion) -> Expansion:
    return loggamma(x).exp()


def erf(x: Expansion) -> Expansion:
    return x.ray.term(ONE) - erfc(x)
