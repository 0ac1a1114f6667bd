"""The words for integrals, derivatives, limits and boundedness."""

from referee.language.terms import STATEMENT
from referee.vocabulary import facts
from referee.vocabulary.oracles import integrals, limits
from referee.vocabulary.registry import CORE

CORE.binder(
    "integral(f: scalar, a: real, b: real)",
    "`integral(exp(-t^2), (t, 0, oo))`; improper where it must be.",
    result=lambda f, a, b: facts.scalar(real=f.known("real")),
    may_be_infinite=True,
    lazy=integrals.integral,
    oracle="quadrature",
)
CORE.binder(
    "diff(f: scalar, at: scalar)",
    "`diff(x^x, x)`, or at a point `diff(t^t, (t, 2))`; complex if the variable is.",
    result=lambda f, at: facts.scalar(real=f.known("real") and at.known("real")),
    lazy=limits.diff,
    oracle="differentiation",
)
CORE.binder(
    "limit(f: scalar, at: real, side: integer)",
    '`limit(sin(x)/x, (x, 0))`; one-sided: `(x, 0, "+")`',
    result=lambda f, at, side: facts.scalar(f.type.facts - {"integer"}),
    may_be_infinite=True,
    lazy=limits.limit,
    oracle="expansions",
)
CORE.binder(
    "bounded(term: scalar, first: start, last: end)",
    "`bounded(1/n, (n, 1, oo))`",
    result=STATEMENT,
    lazy=limits.bounded,
    oracle="expansions",
)
