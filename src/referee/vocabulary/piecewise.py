"""Functions of scalars that are not holomorphic: parts of a number, rounding and extremes."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from mpmath import mp

from referee.arithmetic import precise, rigorous
from referee.language import Expr, Type
from referee.language.terms import NONNEGATIVE, REAL
from referee.vocabulary import facts
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS, Partial


def _total(header: str, doc: str, result: Callable[..., Type] | Type, **entry: Any) -> None:
    CORE.function(header, doc, result=result, requires=ALWAYS, **entry)


def _conjugate_matrix(x: Expr) -> Expr | None:
    return CORE.operators["T"](CORE.operators["H"](x)) if x.is_matrix and not facts.is_single(x) else None


_total(
    "abs(x: scalar)",
    "The modulus.",
    lambda x: NONNEGATIVE.given(integer=x.known("integer")),
    partials=(Partial("re(conj(sign(x))*d)", "", "x != 0"),),
    elementary="sqrt(x*conj(x))",
    shared=lambda _, x: abs(x),
    notation="|x|",
    sympy="Abs",
    python="abs({})",
)
_total(
    "re(x: scalar)",
    "The real part.",
    lambda x: facts.scalar(x.type.facts, real=True),
    partials=(Partial("re(d)", "", ALWAYS),),
    elementary="(x + conj(x))/2",
    shared=lambda _, x: x.real,
    notation="Re(x)",
    sympy="re",
    python="{}.real",
)
_total(
    "im(x: scalar)",
    "The imaginary part.",
    REAL,
    partials=(Partial("im(d)", "", ALWAYS),),
    elementary="(x - conj(x))/2j",
    floats=lambda x: x.imag + 0 * x.real,
    shared=lambda _, x: x.imag,
    notation="Im(x)",
    sympy="im",
    python="{}.imag",
)
_total(
    "conj(x: scalar)",
    "The complex conjugate, also of a matrix.",
    lambda x: x.type,
    resolve=_conjugate_matrix,
    partials=(Partial("conj(d)", "", ALWAYS),),
    shared=lambda _, x: x.conjugate(),
    notation="‾x",
    sympy="conjugate",
    python="np.conj({})",
)
_total(
    "sign(x: scalar)",
    "`x/abs(x)`, and 0 at 0.",
    lambda x: facts.scalar(x.type.facts, integer=x.known("real")),
    partials=(Partial("1j*sign(x)*im(d/x)", "", "x != 0"),),
    elementary="x/abs(x)",
    floats=np.sign,
    precise=mp.sign,
    rigorous=rigorous.sign,
    sympy="sign",
    numpy="np.sign({})",
    mpmath="mp.sign({})",
)
_total(
    "floor(x: real)",
    "The largest integer that is at most x.",
    lambda x: facts.scalar(x.type.facts, integer=True),
    partials=(Partial("0*d", "", "floor(x) != x"),),
    floats=np.floor,
    precise=precise.floor,
    rigorous=rigorous.floor,
    notation="⌊x⌋",
    sympy="floor",
    numpy="int(np.floor({}))",
    mpmath="int(mp.floor({}))",
)
CORE.define(
    "ceil(x: real)",
    "-floor(-x)",
    result=lambda x: facts.scalar(x.type.facts, integer=True),
    notation="⌈x⌉",
    sympy="ceiling",
    numpy="int(np.ceil({}))",
    mpmath="int(mp.ceil({}))",
)
CORE.define("mod(a: real, b: real)", "a - b*floor(a/b)", sympy="Mod", python="{} % {}")

EXTREMES: dict[str, dict[str, Any]] = {
    "max": {"floats": np.maximum, "precise": max, "rigorous": rigorous.maximum},
    "min": {"floats": np.minimum, "precise": min, "rigorous": rigorous.minimum},
}


def _extreme(name: str, doc: str, elementary: str, result: Callable[..., Type]) -> None:
    pairwise = EXTREMES[name]
    _total(
        f"{name}(a: real, b: real...)",
        doc,
        result,
        elementary=elementary,
        shared=lambda system, *xs: reduce(pairwise[system.name], xs),
        sympy=name.title(),
        python=f"{name}({{all}})",
    )


_extreme(
    "max",
    "The largest.",
    "a if a >= b else b",
    lambda *xs: facts.scalar(facts.common(*xs), nonnegative=any(x.known("nonnegative") for x in xs)),
)
_extreme("min", "The smallest.", "a if a <= b else b", lambda *xs: facts.scalar(facts.common(*xs)))
