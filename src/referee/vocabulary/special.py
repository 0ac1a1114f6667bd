"""Special functions. Each takes its principal value, with mpmath's on a branch cut."""

from collections.abc import Callable
from typing import Any

import numpy as np
from mpmath import mp

from referee.arithmetic import Array, asymptotic_series, floats, precise, rigorous
from referee.arithmetic.extrapolation import by_cauchy
from referee.arithmetic.floats import without_poles
from referee.arithmetic.scalars import ONE, ZERO
from referee.language import Expr, Type
from referee.vocabulary import facts
from referee.vocabulary.analytic import (
    OFF_THE_NEGATIVE_AXIS,
    SATURATING,
    analytic,
    from_scipy,
    named_alike,
    taylor_series,
    when,
)
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS, Meaning, Monotone, Partial, is_whole, off_the_negative_axis

_NO_GAMMA_POLE = "im(x) != 0 or re(x) > 0 or floor(re(x)) != re(x)"


def _complex_from_above(name: str) -> Callable[[Array], Array]:
    return lambda x: from_scipy(name)(x + 0j)


def _gamma_type(x: Expr) -> Type:
    return facts.scalar(x.type.facts)


def _lambertw(x: Array) -> Array:
    return np.where(x == -np.exp(-1), -1.0, _complex_from_above("lambertw")(x))


analytic(
    "gamma",
    "The gamma function.",
    Partial("gamma(x)*digamma(x)*d"),
    _gamma_type,
    requires=_NO_GAMMA_POLE,
    rigorous=rigorous.gamma,
    taylor=taylor_series("gamma", 0),
    asymptotic=asymptotic_series.gamma,
    notation="Gamma(x)",
)
analytic(
    "loggamma",
    "The logarithm of the gamma function, continued from the positive axis.",
    Partial("digamma(x)*d", OFF_THE_NEGATIVE_AXIS, ALWAYS),
    when("nonnegative", "real"),
    in_floats=_complex_from_above("loggamma"),
    requires=_NO_GAMMA_POLE,
    real_where="x > 0",
    in_balls="lgamma",
    taylor=taylor_series("lgamma", 0),
    asymptotic=asymptotic_series.loggamma,
)
analytic(
    "digamma",
    "The derivative of `loggamma`.",
    Partial("polygamma(1, x)*d"),
    requires=_NO_GAMMA_POLE,
    monotone=Monotone(0),
    asymptotic=asymptotic_series.digamma,
)
analytic(
    "zeta",
    "Riemann's zeta function.",
    Partial("zeta_derivative(1, x)*d"),
    requires="x != 1",
    asymptotic=asymptotic_series.zeta,
)
analytic(
    "erf",
    "The error function.",
    Partial("2/sqrt(pi)*exp(-x^2)*d"),
    at_infinity=SATURATING,
    monotone=Monotone(),
    taylor=taylor_series("erf"),
    asymptotic=asymptotic_series.erf,
)
analytic(
    "erfc",
    "`1 - erf(x)`",
    Partial("-2/sqrt(pi)*exp(-x^2)*d"),
    when("real", "nonnegative"),
    at_infinity={1: ZERO, -1: ONE + ONE},
    monotone=Monotone(falling=True),
    taylor=taylor_series("erfc"),
    asymptotic=asymptotic_series.erfc,
)
analytic(
    "lambertw",
    "The principal branch of Lambert's W.",
    Partial("d/(x + exp(lambertw(x)))", off_the_negative_axis("x + exp(-1)"), "x != -exp(-1)"),
    when("nonnegative", "nonnegative"),
    in_floats=_lambertw,
    real_where="x >= -exp(-1)",
    sympy="LambertW",
)


def _derivatives_of(
    name: str, of: str, requires: str, in_precise: Meaning, to_pole: Callable[[Array], Array], **entry: Any
) -> None:
    named_alike(
        f"{name}(n: integer, x: scalar)",
        f"The n-th derivative of `{of}`.",
        result=lambda n, x: facts.scalar(real=x.known("real")),
        requires=f"n >= 0 and ({requires})",
        partials=(None, Partial(f"{name}(n + 1, x)*d")),
        floats=lambda n, x: by_cauchy(from_scipy(of), n, x, to_pole(x)),
        precise=precise.without_poles(lambda n, x: in_precise(int(n), x) if n >= 0 else mp.nan),
        rigorous=getattr(rigorous, name),
        **entry,
    )


_derivatives_of(
    "polygamma", "digamma", _NO_GAMMA_POLE, mp.psi, lambda x: abs(x - np.minimum(np.rint(x.real), 0))
)
_derivatives_of(
    "zeta_derivative",
    "zeta",
    "x != 1",
    lambda n, x: mp.zeta(x, 1, n),
    lambda x: np.minimum(abs(x - 1), 2),
    sympy="",
    mpmath="mp.zeta({1}, 1, {0})",
)
CORE.define(
    "factorial(x: scalar)",
    "gamma(x + 1)",
    result=lambda x: facts.scalar(x.type.facts if x.known("nonnegative") else x.type.facts - {"integer"}),
    notation="x!",
    sympy="factorial",
    mpmath="mp.factorial({})",
)
named_alike(
    "binomial(x: scalar, k: scalar)",
    "The binomial coefficient; 0 for an integer k < 0.",
    result=lambda x, k: facts.scalar(
        facts.common(x, k) - {"nonnegative"},
        nonnegative=x.known("nonnegative") and "integer" in facts.common(x, k),
    ),
    requires=f"{is_whole('k')} or im(x) != 0 or re(x) >= 0 or floor(re(x)) != re(x)",
    partials=(
        Partial("binomial(x, k)*(digamma(x + 1) - digamma(x - k + 1))*d"),
        Partial("binomial(x, k)*(digamma(x - k + 1) - digamma(k + 1))*d"),
    ),
    floats=lambda x, k: without_poles(floats.binomial(x, k)),
    precise=precise.without_poles(precise.binomial),
    rigorous=rigorous.binomial,
    notation="x choose k",
)
named_alike(
    "besselj(order: scalar, x: scalar)",
    "The Bessel function of the first kind.",
    result=lambda order, x: facts.scalar(
        real="real" in facts.common(order, x) and (order.known("integer") or x.known("nonnegative"))
    ),
    requires=f"x != 0 or re(order) > 0 or {is_whole('order')}",
    partials=(
        None,
        Partial(
            "(besselj(order - 1, x) - besselj(order + 1, x))/2*d",
            f"{is_whole('order')} or {OFF_THE_NEGATIVE_AXIS}",
            f"{is_whole('order')} or x != 0",
        ),
    ),
    floats=lambda order, x: np.where(
        order.imag == 0, without_poles(from_scipy("jv")(order.real, x + 0j)), np.nan
    ),
    rigorous=rigorous.lifted("besselj", lambda order, x: x.bessel_j(order)),
    notation="J_order(x)",
)
named_alike(
    "besseli(order: scalar, x: scalar)",
    "The modified Bessel function of the first kind.",
    result=lambda order, x: facts.scalar(
        real="real" in facts.common(order, x) and (order.known("integer") or x.known("nonnegative")),
        nonnegative="nonnegative" in facts.common(order, x),
    ),
    requires=f"x != 0 or re(order) > 0 or {is_whole('order')}",
    real_where="x >= 0",
    partials=(
        None,
        Partial(
            "(besseli(order - 1, x) + besseli(order + 1, x))/2*d",
            f"{is_whole('order')} or {OFF_THE_NEGATIVE_AXIS}",
            f"{is_whole('order')} or x != 0",
        ),
    ),
    monotone=Monotone(0, provided="order >= 0"),
    floats=lambda order, x: np.where(order.imag == 0, from_scipy("iv")(order.real, x + 0j), np.nan),
    # mpmath reaches a negative whole order by a limit, which leaves an imaginary part.
    precise=precise.without_poles(lambda order, x: mp.besseli(abs(order) if mp.isint(order) else order, x)),
    rigorous=rigorous.lifted("besseli", lambda order, x: x.bessel_i(order)),
    notation="I_order(x)",
)
