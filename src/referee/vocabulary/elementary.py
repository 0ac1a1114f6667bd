"""Elementary functions. Each takes its principal value, with mpmath's on a branch cut."""

import numpy as np
from flint import acb

from referee.arithmetic import floats, rigorous
from referee.arithmetic.floats import counterclockwise, from_above, principal
from referee.arithmetic.scalars import INFINITY, ZERO, sqrt
from referee.language.terms import REAL
from referee.vocabulary import facts
from referee.vocabulary.analytic import OFF_THE_NEGATIVE_AXIS, SATURATING, analytic, taylor_series, when
from referee.vocabulary.word import ALWAYS, Monotone, Partial, off_the_negative_axis

_ODD = {1: INFINITY, -1: -INFINITY}
_OFF_THE_REAL_CUTS = "-1 < re(x) < 1 or im(x) != 0"
_OFF_THE_IMAGINARY_CUTS = "-1 < im(x) < 1 or re(x) != 0"
_anything = facts.scalar()

analytic(
    "exp",
    "The exponential.",
    Partial("exp(x)*d"),
    when("real", "nonnegative"),
    at_infinity={1: INFINITY, -1: ZERO},
    monotone=Monotone(),
    taylor=taylor_series("exp"),
    has_closed_form=True,
)
analytic(
    "log",
    "The natural logarithm.",
    Partial("d/x", OFF_THE_NEGATIVE_AXIS, ALWAYS),
    when("nonnegative", "real"),
    in_floats=floats.log,
    requires="x != 0",
    real_where="x > 0",
    at_infinity={1: INFINITY},
    monotone=Monotone(0),
    taylor=taylor_series("log", 0),
    has_closed_form=True,
)
analytic(
    "sqrt",
    "The square root.",
    Partial("d/(2*sqrt(x))", OFF_THE_NEGATIVE_AXIS, "x != 0"),
    when("nonnegative", "nonnegative"),
    in_floats=floats.sqrt,
    real_where="x >= 0",
    elementary="x^0.5",
    rigorous=sqrt,
    monotone=Monotone(0),
    taylor=taylor_series("sqrt", 0),
    has_closed_form=True,
    notation="√x",
)
analytic(
    "sin",
    "The sine.",
    Partial("cos(x)*d"),
    elementary="sinh(1j*x)/1j",
    bounds=(-1, 1),
    taylor=taylor_series("sin"),
    has_closed_form=True,
)
analytic(
    "cos",
    "The cosine.",
    Partial("-sin(x)*d"),
    elementary="cosh(1j*x)",
    bounds=(-1, 1),
    taylor=taylor_series("cos"),
    has_closed_form=True,
)
analytic(
    "tan",
    "The tangent.",
    Partial("d/cos(x)^2"),
    requires="cos(x) != 0",
    elementary="sin(x)/cos(x)",
    taylor=taylor_series("tan"),
    has_closed_form=True,
)
analytic(
    "cot",
    "The cotangent.",
    Partial("-d/sin(x)^2"),
    in_floats=lambda x: 1 / np.tan(x),
    requires="sin(x) != 0",
    elementary="cos(x)/sin(x)",
    has_closed_form=True,
    numpy="1 / np.tan({})",
)
analytic(
    "sinh",
    "The hyperbolic sine.",
    Partial("cosh(x)*d"),
    at_infinity=_ODD,
    elementary="(exp(x) - exp(-x))/2",
    monotone=Monotone(),
    has_closed_form=True,
)
analytic(
    "cosh",
    "The hyperbolic cosine.",
    Partial("sinh(x)*d"),
    when("real", "nonnegative"),
    at_infinity={1: INFINITY, -1: INFINITY},
    elementary="(exp(x) + exp(-x))/2",
    monotone=Monotone(0, even=True),
    has_closed_form=True,
)
analytic(
    "tanh",
    "The hyperbolic tangent.",
    Partial("d/cosh(x)^2"),
    requires="cosh(x) != 0",
    at_infinity=SATURATING,
    elementary="sinh(x)/cosh(x)",
    monotone=Monotone(),
    has_closed_form=True,
)
analytic(
    "asin",
    "The inverse sine.",
    Partial("d/sqrt(1 - x^2)", _OFF_THE_REAL_CUTS, "x^2 != 1"),
    _anything,
    in_floats=principal(np.arcsin, counterclockwise),
    real_where="-1 <= x <= 1",
    elementary="log(1j*x + sqrt(1 - x^2))/1j",
    monotone=Monotone(-1, 1),
    taylor=taylor_series("asin", -1, 1),
)
analytic(
    "acos",
    "The inverse cosine.",
    Partial("-d/sqrt(1 - x^2)", _OFF_THE_REAL_CUTS, "x^2 != 1"),
    _anything,
    in_floats=principal(np.arccos, counterclockwise),
    real_where="-1 <= x <= 1",
    elementary="pi/2 - asin(x)",
    monotone=Monotone(-1, 1, falling=True),
    taylor=taylor_series("acos", -1, 1),
)
analytic(
    "atan",
    "The inverse tangent.",
    Partial("d/(1 + x^2)", _OFF_THE_IMAGINARY_CUTS, ALWAYS),
    in_floats=principal(np.arctan, counterclockwise),
    requires="x^2 != -1",
    elementary="atanh(1j*x)/1j",
    rigorous=rigorous.atan,
    monotone=Monotone(),
    taylor=taylor_series("atan"),
)
analytic(
    "asinh",
    "The inverse hyperbolic sine.",
    Partial("d/sqrt(1 + x^2)", _OFF_THE_IMAGINARY_CUTS, ALWAYS),
    in_floats=principal(np.arcsinh, counterclockwise),
    at_infinity=_ODD,
    elementary="log(x + sqrt(1 + x^2))",
    monotone=Monotone(),
)
analytic(
    "acosh",
    "The inverse hyperbolic cosine.",
    Partial("d/(sqrt(x - 1)*sqrt(x + 1))", off_the_negative_axis("x - 1"), "x^2 != 1"),
    _anything,
    in_floats=principal(np.arccosh, from_above),
    real_where="x >= 1",
    elementary="log(x + sqrt(x - 1)*sqrt(x + 1))",
)
analytic(
    "atanh",
    "The inverse hyperbolic tangent.",
    Partial("d/(1 - x^2)", _OFF_THE_REAL_CUTS, ALWAYS),
    _anything,
    in_floats=principal(np.arctanh, counterclockwise),
    requires="x^2 != 1",
    real_where="-1 < x < 1",
    elementary="(log(1 + x) - log(1 - x))/2",
)
analytic(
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
