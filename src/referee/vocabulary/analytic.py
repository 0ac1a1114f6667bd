"""What the records of elementary and special functions have in common."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Any

import numpy as np
from flint import acb, arb_series
from mpmath import mp

from referee.arithmetic import Array, Undecided, precise, rigorous
from referee.arithmetic.floats import without_poles
from referee.arithmetic.scalars import ONE, Scalar
from referee.language import Expr, Type
from referee.vocabulary import facts
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS, Partial, off_the_negative_axis

SATURATING: dict[int, Scalar] = {1: ONE, -1: -ONE}
OFF_THE_NEGATIVE_AXIS = off_the_negative_axis("x")


def from_scipy(name: str) -> Callable[..., Array]:
    """One of SciPy's functions, which is imported only if it is used."""

    def function(*args: Array) -> Array:
        from scipy import special

        return getattr(special, name)(*args)  # type: ignore[no-any-return]

    return function


def when(given: str, gives: str) -> Callable[[Expr], Type]:
    return lambda x: facts.scalar(frozenset({gives} if x.known(given) else ()))


def taylor_series(name: str, low: float = -inf, high: float = inf) -> Callable[[arb_series], arb_series]:
    """One of FLINT's functions of a power series, which is real and analytic between these ends."""

    def function(series: arb_series) -> arb_series:
        if not low < series[0] < high:
            raise Undecided("a function may not be analytic")
        return getattr(series, name)()  # type: ignore[no-any-return]

    return function


def named_alike(header: str, doc: str, **entry: Any) -> None:
    """Enters a word that mpmath and SymPy know by the same name. NumPy may know it too."""
    name = header.partition("(")[0]
    call = f"{name}({', '.join(['{}'] * header.count(':'))})"
    spellings = {"sympy": name, "mpmath": f"mp.{call}", "numpy": f"np.{call}" if hasattr(np, name) else ""}
    if "precise" not in entry:
        entry["precise"] = precise.without_poles(getattr(mp, name))
    CORE.function(header, doc, **spellings | entry)


def analytic(
    name: str,
    doc: str,
    derivative: Partial | None,
    result: Callable[[Expr], Type] | Type = when("real", "real"),  # noqa: B008
    *,
    requires: str = ALWAYS,
    in_floats: Callable[[Array], Array] | None = None,
    in_balls: str = "",
    at_infinity: Mapping[int, Scalar] | None = None,
    **entry: Any,
) -> None:
    """Enters a function of one variable. By default, NumPy or SciPy and FLINT know it by the same name."""
    in_floats = in_floats or getattr(np, name, None) or from_scipy(name)
    in_mpmath = precise.without_poles(getattr(mp, name))
    defaults = {
        "floats": in_floats if requires == ALWAYS else lambda x: without_poles(in_floats(x)),
        "precise": in_mpmath if name in ("log", "sqrt") else lambda x: in_mpmath(precise.within_reach(x)),
        "rigorous": rigorous.lifted(name, getattr(acb, in_balls or name), at_infinity),
        "partials": (derivative,),
    }
    named_alike(f"{name}(x: scalar)", doc, result=result, requires=requires, **defaults | entry)
