"""Elementary and special functions. Each takes its principal value, with mpmath's on a branch cut."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Any

import numpy as np
from flint import acb, arb_series
from mpmath import mp

from referee.arithmetic import Array, Undecided, asymptotic_series, floats, precise, rigorous
from referee.arithmetic.extrapolation import by_cauchy
from referee.arithmetic.floats import counterclockwise, from_above, principal, without_poles
from referee.arithmetic.scalars import INFINITY, ONE, ZERO, Scalar, sqrt
from referee.language import Expr, Type
from referee.language.terms import REAL
from referee.vocabulary import facts
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS, Meaning, Monotone, Partial, is_whole, off_the_negative_axis


def _special(name: str) -> Callable[..., Array]:
    """One of SciPy's functions, which is imported only if it is used."""

    def function(*args: Array) -> Array:
        from scipy import special

        return getattr(special, name)(*args)  # type: ignore[no-any-return]

    return function


def _when(given: str, gives: str) -> Callable[[Expr], Type]:
    return lambda x: facts.scalar(frozenset({gives} if x.known(given) else ()))


def _taylor(name: str, low: float = -inf, high: float = inf) -> Callable[[arb_series], arb_series]:
    """One of FLINT's functions of a power series, which is real and analytic between these ends."""

    def function(series: arb_series) -> arb_series:
        if not low < series[0] < high:
            raise Undecided("a function may not be analytic")
        return getattr(series, name)()  # type: ignore[no-any-return]

    return function


def _named_alike(header: str, doc: str, **entry: Any) -> None:
    """Enters a word that mpmath and SymPy know by the same name. NumPy may know it too."""
    name = header.partition("(")[0]
    call = f"{name}({', '.join(['{}'] * header.count(':'))})"
    spellings = {"sympy": name, "mpmath": f"mp.{call}", "numpy": f"np.{call}" if hasattr(np, name) else ""}
    if "precise" not in entry:
        entry["precise"] = precise.without_poles(getattr(mp, name))
    CORE.function(header, doc, **spellings | entry)


def _analytic(
    name: str,
    doc: str,
    derivative: Partial | None,
    result: Callable[[Expr], Type] | Type = _when("real", "real"),  # noqa: B008
    *,
    requires: str = ALWAYS,
    in_floats: Callable[[Array], Array] | None = None,
    in_balls: str = "",
    at_infinity: Mapping[int, Scalar] | None = None,
    **entry: Any,
) -> None:
    """Enters a function of one variable. By default, NumPy or SciPy and FLINT know it by the same name."""
    in_floats = in_floats or getattr(np, name, None) or _special(name)
    in_mpmath = precise.without_poles(getattr(mp, name))
    defaults = {
        "floats": in_floats if requires == ALWAYS else lambda x: without_poles(in_floats(x)),
        "precise": in_mpmath if name in ("log", "sqrt") else lambda x: in_mpmath(precise.within_reach(x)),
        "rigorous": rigorous.lifted(name, getattr(acb, in_balls or name), at_infinity),
        "partials": (derivative,),
    }
    _named_alike(f"{name}(x: scalar)", doc, result=result, requires=requires, **defaults | entry)


def _complex_from_above(name: str) -> Callable[[Array], Array]:
    return lambda x: _special(name)(x + 0j)


def _gamma_type(x: Expr) -> Type:
    return facts.scalar(x.type.facts)


def _lambertw(x: Array) -> Array:
    return np.where(x == -np.exp(-1), -1.0, _complex_from_above("lambertw")(x))


_ODD = {1: INFINITY, -1: -INFINITY}
_SATURATING: dict[int, Scalar] = {1: ONE, -1: -ONE}
_NO_GAMMA_POLE = "im(x) != 0 or re(x) > 0 or floor(re(x)) != re(x)"
_OFF_THE_NEGATIVE_AXIS = off_the_negative_axis("x")
_OFF_THE_REAL_CUTS = "-1 < re(x) < 1 or im(x) != 0"
_OFF_THE_IMAGINARY_CUTS = "-1 < im(x) < 1 or re(x) != 0"
_anything = facts.scalar()

_analytic(
    "exp",
    "The exponential.",
    Partial("exp(x)*d"),
    _when("real", "nonnegative"),
    at_infinity={1: INFINITY, -1: ZERO},
    monotone=Monotone(),
    taylor=_taylor("exp"),
    has_closed_form=True,
)
_analytic(
    "log",
    "The natural logarithm.",
    Partial("d/x", _OFF_THE_NEGATIVE_AXIS, ALWAYS),
    _when("nonnegative", "real"),
    in_floats=floats.log,
    requires="x != 0",
    real_where="x > 0",
    at_infinity={1: INFINITY},
    monotone=Monotone(0),
    taylor=_taylor("log", 0),
    has_closed_form=True,
)
_analytic(
    "sqrt",
    "The square root.",
    Partial("d/(2*sqrt(x))", _OFF_THE_NEGATIVE_AXIS, "x != 0"),
    _when("nonnegative", "nonnegative"),
    in_floats=floats.sqrt,
    real_where="x >= 0",
    elementary="x^0.5",
    rigorous=sqrt,
    monotone=Monotone(0),
    taylor=_taylor("sqrt", 0),
    has_closed_form=True,
    notation="√x",
)
_analytic(
    "sin",
    "The sine.",
    Partial("cos(x)*d"),
    elementary="sinh(1j*x)/1j",
    bounds=(-1, 1),
    taylor=_taylor("sin"),
    has_closed_form=True,
)
_analytic(
    "cos",
    "The cosine.",
    Partial("-sin(x)*d"),
    elementary="cosh(1j*x)",
    bounds=(-1, 1),
    taylor=_taylor("cos"),
    has_closed_form=True,
)
_analytic(
    "tan",
    "The tangent.",
    Partial("d/cos(x)^2"),
    requires="cos(x) != 0",
    elementary="sin(x)/cos(x)",
    taylor=_taylor("tan"),
    has_closed_form=True,
)
_analytic(
    "cot",
    "The cotangent.",
    Partial("-d/sin(x)^2"),
    in_floats=lambda x: 1 / np.tan(x),
    requires="sin(x) != 0",
    elementary="cos(x)/sin(x)",
    has_closed_form=True,
    numpy="1 / np.tan({})",
)
_analytic(
    "sinh",
    "The hyperbolic sine.",
    Partial("cosh(x)*d"),
    at_infinity=_ODD,
    elementary="(exp(x) - exp(-x))/2",
    monotone=Monotone(),
    has_closed_form=True,
)
_analytic(
    "cosh",
    "The hyperbolic cosine.",
    Partial("sinh(x)*d"),
    _when("real", "nonnegative"),
    at_infinity={1: INFINITY, -1: INFINITY},
    elementary="(exp(x) + exp(-x))/2",
    monotone=Monotone(0, even=True),
    has_closed_form=True,
)
_analytic(
    "tanh",
    "The hyperbolic tangent.",
    Partial("d/cosh(x)^2"),
    requires="cosh(x) != 0",
    at_infinity=_SATURATING,
    elementary="sinh(x)/cosh(x)",
    monotone=Monotone(),
    has_closed_form=True,
)
_analytic(
    "asin",
    "The inverse sine.",
    Partial("d/sqrt(1 - x^2)", _OFF_THE_REAL_CUTS, "x^2 != 1"),
    _anything,
    in_floats=principal(np.arcsin, counterclockwise),
    real_where="-1 <= x <= 1",
    elementary="log(1j*x + sqrt(1 - x^2))/1j",
    monotone=Monotone(-1, 1),
    taylor=_taylor("asin", -1, 1),
)
_analytic(
    "acos",
    "The inverse cosine.",
    Partial("-d/sqrt(1 - x^2)", _OFF_THE_REAL_CUTS, "x^2 != 1"),
    _anything,
    in_floats=principal(np.arccos, counterclockwise),
    real_where="-1 <= x <= 1",
    elementary="pi/2 - asin(x)",
    monotone=Monotone(-1, 1, falling=True),
    taylor=_taylor("acos", -1, 1),
)
_analytic(
    "atan",
    "The inverse tangent.",
    Partial("d/(1 + x^2)", _OFF_THE_IMAGINARY_CUTS, ALWAYS),
    in_floats=principal(np.arctan, counterclockwise),
    requires="x^2 != -1",
    elementary="atanh(1j*x)/1j",
    rigorous=rigorous.atan,
    monotone=Monotone(),
    taylor=_taylor("atan"),
)
_analytic(
    "asinh",
    "The inverse hyperbolic sine.",
    Partial("d/sqrt(1 + x^2)", _OFF_THE_IMAGINARY_CUTS, ALWAYS),
    in_floats=principal(np.arcsinh, counterclockwise),
    at_infinity=_ODD,
    elementary="log(x + sqrt(1 + x^2))",
    monotone=Monotone(),
)
_analytic(
    "acosh",
    "The inverse hyperbolic cosine.",
    Partial("d/(sqrt(x - 1)*sqrt(x + 1))", off_the_negative_axis("x - 1"), "x^2 != 1"),
    _anything,
    in_floats=principal(np.arccosh, from_above),
    real_where="x >= 1",
    elementary="log(x + sqrt(x - 1)*sqrt(x + 1))",
)
_analytic(
    "atanh",
    "The inverse hyperbolic tangent.",
    Partial("d/(1 - x^2)", _OFF_THE_REAL_CUTS, ALWAYS),
    _anything,
    in_floats=principal(np.arctanh, counterclockwise),
    requires="x^2 != 1",
    real_where="-1 < x < 1",
    elementary="(log(1 + x) - log(1 - x))/2",
)
_analytic(
    "gamma",
    "The gamma function.",
    Partial("gamma(x)*digamma(x)*d"),
    _gamma_type,
    requires=_NO_GAMMA_POLE,
    rigorous=rigorous.gamma,
    taylor=_taylor("gamma", 0),
    asymptotic=asymptotic_series.gamma,
    notation="Gamma(x)",
)
_analytic(
    "loggamma",
    "The logarithm of the gamma function, continued from the positive axis.",
    Partial("digamma(x)*d", _OFF_THE_NEGATIVE_AXIS, ALWAYS),
    _when("nonnegative", "real"),
    in_floats=_complex_from_above("loggamma"),
    requires=_NO_GAMMA_POLE,
    real_where="x > 0",
    in_balls="lgamma",
    taylor=_taylor("lgamma", 0),
    asymptotic=asymptotic_series.loggamma,
)
_analytic(
    "digamma",
    "The derivative of `loggamma`.",
    Partial("polygamma(1, x)*d"),
    requires=_NO_GAMMA_POLE,
    monotone=Monotone(0),
    asymptotic=asymptotic_series.digamma,
)
_analytic(
    "zeta",
    "Riemann's zeta function.",
    Partial("zeta_derivative(1, x)*d"),
    requires="x != 1",
    asymptotic=asymptotic_series.zeta,
)
_analytic(
    "erf",
    "The error function.",
    Partial("2/sqrt(pi)*exp(-x^2)*d"),
    at_infinity=_SATURATING,
    monotone=Monotone(),
    taylor=_taylor("erf"),
    asymptotic=asymptotic_series.erf,
)
_analytic(
    "erfc",
    "`1 - erf(x)`",
    Partial("-2/sqrt(pi)*exp(-x^2)*d"),
    _when("real", "nonnegative"),
    at_infinity={1: ZERO, -1: ONE + ONE},
    monotone=Monotone(falling=True),
    taylor=_taylor("erfc"),
    asymptotic=asymptotic_series.erfc,
)
_analytic(
    "lambertw",
    "The principal branch of Lambert's W.",
    Partial("d/(x + exp(lambertw(x)))", off_the_negative_axis("x + exp(-1)"), "x != -exp(-1)"),
    _when("nonnegative", "nonnegative"),
    in_floats=_lambertw,
    real_where="x >= -exp(-1)",
    sympy="LambertW",
)
_analytic(
    "arg",
    "The angle, in (-pi, pi]; 0 at 0.",
    None,
    REAL,
    in_floats=lambda x: np.angle(x + 0j),
    elementary="im(log(x))",
    rigorous=rigorous.lifted("arg", lambda z: acb(z.arg())),
    sympy="",
    numpy="np.angle({})",
)


def _derivatives_of(
    name: str, of: str, requires: str, in_precise: Meaning, to_pole: Callable[[Array], Array], **entry: Any
) -> None:
    _named_alike(
        f"{name}(n: integer, x: scalar)",
        f"The n-th derivative of `{of}`.",
        result=lambda n, x: facts.scalar(real=x.known("real")),
        requires=f"n >= 0 and ({requires})",
        partials=(None, Partial(f"{name}(n + 1, x)*d")),
        floats=lambda n, x: by_cauchy(_special(of), n, x, to_pole(x)),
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
_named_alike(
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
_named_alike(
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
            f"{is_whole('order')} or {_OFF_THE_NEGATIVE_AXIS}",
            f"{is_whole('order')} or x != 0",
        ),
    ),
    floats=lambda order, x: np.where(
        order.imag == 0, without_poles(_special("jv")(order.real, x + 0j)), np.nan
    ),
    rigorous=rigorous.lifted("besselj", lambda order, x: x.bessel_j(order)),
    notation="J_order(x)",
)
_named_alike(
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
            f"{is_whole('order')} or {_OFF_THE_NEGATIVE_AXIS}",
            f"{is_whole('order')} or x != 0",
        ),
    ),
    monotone=Monotone(0, provided="order >= 0"),
    floats=lambda order, x: np.where(order.imag == 0, _special("iv")(order.real, x + 0j), np.nan),
    # mpmath reaches a negative whole order by a limit, which leaves an imaginary part.
    precise=precise.without_poles(lambda order, x: mp.besseli(abs(order) if mp.isint(order) else order, x)),
    rigorous=rigorous.lifted("besseli", lambda order, x: x.bessel_i(order)),
    notation="I_order(x)",
)
