"""Rules whose premise is about a whole interval: the mean value theorem, antiderivatives and descent.

A step's `data` are a new variable t, the ends a and b of an interval, a function F of t, and what the rule
itself takes. The facts in its `by` may use t, and must show the rule's premise at each t of the interval.
"""

from collections.abc import Callable
from functools import partial

from referee.kernel.connectives import both, implies, infinite_sign, operator
from referee.kernel.context import Context, Theorem
from referee.kernel.fact import declared
from referee.kernel.proof import Rejected
from referee.kernel.valued import sufficient
from referee.language import Expr, Lambda, Name, Number
from referee.language.terms import ONE, REAL, ZERO
from referee.oracles.calculus import derivative_at, has
from referee.vocabulary import CORE

_theorem = partial(Theorem, rests_on=frozenset({("oracle", "differentiation")}))


class _Function:
    """F on an interval from a to b. A closed one may have its ends in either order."""

    def __init__(self, context: Context, name: str, a: str, b: str, function: str, *, domain: str) -> None:
        self.index = Name(name, REAL)
        self.a, self.b = (CORE.kinds["real"](context.scope.read(end)) for end in (a, b))
        if not name.isidentifier() or name in context.scope.variables:
            raise Rejected(f"{name} is not a new name")
        ends = (
            [CORE.functions[pick](self.a, self.b) for pick in ("min", "max")]
            if domain == "[]"
            else [self.a, self.b]
        )
        variable = declared(name, CORE.domains[domain](*ends))
        self.t, self.inside = variable.symbol, context.holding(variable)
        self.body = CORE.kinds["scalar"](context.scope.with_variables({name: self.index}).read(function))
        self.derivative, self.smooth = derivative_at(self.body, self.index, self.t)

    def ends(self) -> tuple[Expr, Expr, Expr]:
        """The limits at a and at b from inside, and that a < b."""
        start, stop = (
            CORE.binders["limit"](
                Lambda(self.index, self.body), end, ZERO if infinite_sign(end) else Number(side)
            )
            for end, side in ((self.a, 1), (self.b, -1))
        )
        return start, stop, operator("<", self.a, self.b)

    def at(self, point: Expr) -> Expr:
        return self.body.substitute({self.index.name: point})

    def integrand(self, integral: Expr) -> Expr:
        if integral.head != "integral" or integral.args[1:] != (self.a, self.b):
            raise Rejected(f"{integral} is not an integral from {self.a} to {self.b}")
        return integral.at(self.t)


def mean_value(context: Context, name: str, a: str, b: str, function: str, sign: str) -> Theorem:
    """If F' compares with 0 by `sign` throughout, then so does F(b-) - F(a+)."""
    if sign not in ("<", "<=", "==", ">=", ">"):
        raise Rejected(f"{sign} is not the sign of a derivative")
    f = _Function(context, name, a, b, function, domain="()")
    start, stop, ordered = f.ends()
    real = (lambda z: z) if sign == "==" else CORE.functions["re"]
    given = both(ordered, sufficient(start), sufficient(stop))
    premise = both(f.smooth, operator(sign, real(f.derivative), ZERO))
    return _theorem(f.inside, premise, implies(given, operator(sign, real(stop), real(start))))


def antiderivative(context: Context, name: str, a: str, b: str, function: str, integral: str) -> Theorem:
    """If f is F' from a to b, both included, then its integral is F(b) - F(a)."""
    f, whole = _Function(context, name, a, b, function, domain="[]"), context.scope.read(integral)
    integrand = f.integrand(whole)
    premise = both(f.smooth, sufficient(integrand), operator("==", integrand, f.derivative))
    given = both(sufficient(f.a), sufficient(f.b))
    return _theorem(f.inside, premise, implies(given, has(whole, operator("-", f.at(f.b), f.at(f.a)))))


def improper(
    context: Context, name: str, a: str, b: str, function: str, integral: str, *rest: str
) -> Theorem:
    """If f is F' + c*g + ... inside, then its integral is F(b-) - F(a+) + c*integral(g) + ...

    `rest` are the terms `c*integral(g, (t, a, b))`.
    """
    f, whole = _Function(context, name, a, b, function, domain="()"), context.scope.read(integral)
    start, stop, ordered = f.ends()
    integrand, parts, value = f.integrand(whole), f.derivative, operator("-", stop, start)
    for term in map(context.scope.read, rest):
        if term.head != "*":
            raise Rejected(f"{term} is not a multiple of an integral")
        parts = operator("+", parts, operator("*", term.args[0], f.integrand(term.args[1])))
        value = operator("+", value, term)
    equation = operator("==", integrand, parts)
    premise = both(f.smooth, sufficient(equation), equation)
    return _theorem(f.inside, premise, implies(both(ordered, sufficient(value)), has(whole, value)))


def descent(context: Context, name: str, a: str, b: str, function: str, sign: str) -> Theorem:
    """If F(t) compares with F(t + 1) by `sign` at each t >= a, then so does F(a) with F(oo)."""
    f = _Function(context, name, a, b, function, domain="[)")
    if sign not in ("<", "<=", ">=", ">") or f.b.head != "oo":
        raise Rejected("a descent is an order, and runs to oo")
    limit, real = f.ends()[1], CORE.functions["re"]
    here, following = real(f.at(f.t)), real(f.at(operator("+", f.t, ONE)))
    premise, given = (
        both(sufficient(here), operator(sign, here, following)),
        both(sufficient(f.a), sufficient(limit)),
    )
    return _theorem(f.inside, premise, implies(given, operator(sign, real(f.at(f.a)), real(limit))))


def _rule(theorem: Callable[..., Theorem]) -> Callable[[Context, tuple[str, ...]], Theorem]:
    def applied(context: Context, data: tuple[str, ...]) -> Theorem:
        if len(data) < 5 or (len(data) > 5 and theorem is not improper):
            raise Rejected("the rule has the wrong number of data")
        return theorem(context, *data)

    return applied


RULES = {
    "the mean value theorem": _rule(mean_value),
    "an antiderivative": _rule(antiderivative),
    "an improper antiderivative": _rule(improper),
    "descent": _rule(descent),
}
