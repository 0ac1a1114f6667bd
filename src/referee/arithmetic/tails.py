"""What an expansion shows of a limit, and of the sum or the integral over its whole ray."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from math import factorial

from flint import acb, arb

from referee.arithmetic import rigorous, scalars
from referee.arithmetic.expansions import Expansion, Ray
from referee.arithmetic.monomials import LINEAR, LOG, LOGLOG, Monomial, TooEarly, power_of_u, to_rational
from referee.arithmetic.scalars import INFINITY, ONE, ZERO, Exact, Infinite, Scalar, enclosed
from referee.arithmetic.truth import NoValue, OutOfReach, Truth

_MOST_DIFFERENCES = 40
_MOST_LOGS = 8


def limit(f: Expansion) -> Scalar:
    centre, small = f.centred()
    if small.is_small():
        return centre
    ball, unit = f.envelope()
    if unit.trend > 0 and unit.is_positive:
        return _infinity(ball)
    raise TooEarly("no limit was found")


def is_bounded(f: Expansion) -> bool:
    ball, unit = f.envelope()
    if unit.trend > 0 and ball.contains(acb(0)):
        raise TooEarly("no bound was found, from above or from below")
    return unit.trend <= 0


def _infinity(direction: acb) -> Scalar:
    if not direction.imag.contains(0):
        raise NoValue("it diverges, and is not real")
    if direction.imag.is_zero() and not direction.real.contains(0):
        return INFINITY if direction.real > 0 else -INFINITY
    raise TooEarly("neither convergence nor divergence was shown")


def sum_from_start(f: Expansion, tolerance: arb) -> Scalar:
    """The sum over the integers of a ray that starts at one."""
    ball, unit = f.envelope()
    if unit.trend >= 0 and not ball.contains(acb(0)) and _oscillates(unit):
        raise NoValue("the terms of a sum do not go to zero")
    return _total(f, tolerance, _exact_sum)


def integral_from_start(f: Expansion, tolerance: arb) -> Scalar:
    return _total(f, tolerance, _exact_integral)


def _oscillates(monomial: Monomial) -> bool:
    frequencies = {scale: x.ball.imag for scale, x in monomial.multiples.items() if not x.is_real}
    return (
        LINEAR in frequencies
        and max(frequencies) == LINEAR
        and not acb(0, frequencies[LINEAR]).exp().contains(acb(1))
    )


def _total(f: Expansion, tolerance: arb, exactly: Callable[[Monomial, arb], acb | None]) -> Scalar:
    """Adds up term by term. A bound replaces a formula if it is within `tolerance`, or if there is none."""
    ball, unit = f.envelope()
    if unit.is_positive and (unit * power_of_u(1, 1)).trend >= 0 and not ball.contains(acb(0)):
        return _infinity(ball)
    total = acb(0)
    for factor, monomial in f.terms:
        found = [factor.ball * _bounded_total(monomial, f.ray)]
        if not found[0].rad() <= tolerance and (value := exactly(monomial, f.ray.start)) is not None:
            found.append(factor.ball * value)
        total += min((ball for ball in found if ball.is_finite()), key=acb.rad, default=found[0])
    total += sum((ball * _bounded_total(monomial, f.ray) for ball, monomial in f.rests), acb(0))
    if not total.is_finite():
        raise TooEarly("neither convergence nor divergence was shown")
    return enclosed(acb(total.real) if f.looks_real() else total)


def _bounded_total(monomial: Monomial, ray: Ray) -> acb:
    """Encloses both the sum and the integral, by comparison with u^(-1 - excess), or else gives NaN."""
    size = (monomial * power_of_u(1)).size
    if not size or size[0][0] < LOG or not size[0][1] < 0:
        return acb(arb.nan())
    excess = Fraction(1) if size[0][0] > LOG else to_rational((size[0][1].abs_lower() / 2).mid().fmpq())
    try:
        ratio = ray.range(monomial * power_of_u(1 + excess))
    except TooEarly:
        return acb(arb.nan())
    power = scalars.exact(excess).ball.real
    return ratio * arb(0).union(ray.start**-power * (1 / power + 1 / ray.start))


def _exponents(monomial: Monomial) -> tuple[acb, int | None]:
    """Gives s and b in the factor u^-s * log(u)^b. Unless b is a small natural number, it is None."""
    b = monomial.multiples.get(LOGLOG, ZERO)
    natural = int(b.re.p) if isinstance(b, Exact) and b.is_integer and 0 <= b.re <= _MOST_LOGS else None
    return -monomial.multiples.get(LOG, ZERO).ball, natural


def _exact_sum(monomial: Monomial, start: arb) -> acb | None:
    s, logs = _exponents(monomial)
    if logs is None or not monomial.multiples.keys() <= {LINEAR, LOG, LOGLOG}:
        return None
    ratio = rigorous.exp(monomial.multiples.get(LINEAR, ZERO))
    if scalars.equal(ratio, ONE) is not Truth.TRUE:
        return _by_parts(monomial, ratio.ball, s, logs, start) if monomial.trend < 0 else None
    if not s.real > 1:
        return None
    return rigorous.taylor_derivative(lambda x: x.zeta(start), s, logs) * (1 - 2 * (logs % 2))


def _by_parts(monomial: Monomial, z: acb, s: acb, logs: int, start: arb) -> acb | None:
    """Euler's transformation of the sum of z^u * g(u), which converges, with g(u) = u^-s * log(u)^logs.

    The k-th difference of g is at most its k-th derivative; Cauchy's bound in s covers the logarithms.
    """
    differences = [acb(start + k) ** -s * (start + k).log() ** logs for k in range(_MOST_DIFFERENCES)]
    weight, total, found = (monomial.multiples[LINEAR].ball * start).exp(), acb(0), []
    for k in range(1, _MOST_DIFFERENCES):
        total += weight * differences[0] / (1 - z)
        weight, differences = weight * z / (1 - z), [b - a for a, b in pairwise(differences)]
        decay = s.real + k - (1 if logs else 0)
        if decay > 1:
            derivative = (abs(s) + 1).rising(k) * factorial(logs) if logs else abs(s.rising(k))
            error = abs(weight) * derivative * start**-decay * (1 + start / (decay - 1))
            found.append(total + acb(arb(0, error.upper()), arb(0, error.upper())))
    return min((ball for ball in found if ball.is_finite()), key=acb.rad, default=None)


def _exact_integral(monomial: Monomial, start: arb) -> acb | None:
    """Integrates from `start` to infinity by the incomplete gamma function, where that applies."""
    s, logs = _exponents(monomial)
    match [(scale, x.ball) for scale, x in monomial.multiples.items() if scale not in (LOG, LOGLOG)]:
        case [] if logs is not None and s.real > 1:
            return ((s - 1) * start.log()).gamma_upper(logs + 1) / (s - 1) ** (logs + 1)
        case [((p, 0), rate)] if logs == 0 and (monomial * power_of_u(1 - p)).trend < 0:
            power = scalars.exact(p).ball
            return (-rate * start**power).gamma_upper((1 - s) / power) * (-rate) ** ((s - 1) / power) / power
    return None


def require_narrow(value: Scalar, size: arb) -> Scalar:
    """A ball that is wide beside `size` would pass for a tie with almost anything."""
    if not (isinstance(value, Infinite) or value.ball.rad() <= size.max(abs(value.ball)) * 2**-12):
        raise OutOfReach("a sum or an integral could not be enclosed closely")
    return value
