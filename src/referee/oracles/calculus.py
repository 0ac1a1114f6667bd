"""Facts about one derivative, limit or bound. Each is conditional on all that it needs."""

from referee.arithmetic import OutOfReach
from referee.kernel.connectives import both, implies, infinite_sign, operator
from referee.kernel.fact import Fact
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import HAS_VALUE
from referee.kernel.valued import sufficient
from referee.language import Call, Expr, Lambda, Name, Scope
from referee.language.terms import COMPLEX, ZERO, fresh_name
from referee.vocabulary import CORE
from referee.vocabulary.oracles.derivatives import differentiate

_ARITHMETIC = ("+", "-", "*", "/", "negate")


def derivative_at(function: Expr, variable: Name, at: Expr) -> tuple[Expr, Expr]:
    """The derivative at a point, and a condition under which the function is smooth around that point."""
    try:
        found = differentiate(function, variable)
    except OutOfReach as error:
        raise Rejected(str(error)) from None
    function, tree, condition = (
        e.substitute({variable.name: at}) for e in (function, found.tree, found.condition)
    )
    return tree, both(*map(sufficient, (at, function, condition)), condition, sufficient(tree))


def has(call: Expr, value: Expr) -> Expr:
    return both(HAS_VALUE(call), operator("==", call, value))


def _read(scope: Scope, text: str, head: str) -> Call:
    call = scope.read(text)
    if not isinstance(call, Call) or call.head != head:
        raise Rejected(f"{text} is not a call of `{head}`")
    return call


def derivative(scope: Scope, text: str) -> Fact:
    """`diff(f, x)` is what the rules of differentiation give."""
    call = _read(scope, text, "diff")
    tree, smooth = derivative_at(call.body, call.indices[0], call.args[1])
    return Fact(implies(smooth, has(call, tree)))


def continuity(scope: Scope, text: str) -> Fact:
    """`limit(f, (x, a))` is the value at a, if f is constant or is smooth there."""
    call = _read(scope, text, "limit")
    (function, at, _), (index,) = call.operands, call.indices
    if index.name not in function.free:
        return Fact(implies(both(sufficient(function), _is_a_place(at)), has(call, function)))
    if infinite_sign(at):
        raise Rejected("no function is smooth at infinity")
    return Fact(
        implies(derivative_at(function, index, at)[1], has(call, function.substitute({index.name: at})))
    )


def _is_a_place(at: Expr) -> Expr:
    return both() if infinite_sign(at) else sufficient(at)


def inner_limits(call: Call) -> list[Expr]:
    """For `limit(g(u, ...))`, the limits of `u, ...` at the same place."""
    return [call.over(arg) for arg in call.body.args]


def limit_law(scope: Scope, text: str) -> Fact:
    """`limit(g(u, ...))` is g of the finite limits of `u, ...`, if g is holomorphic there."""
    call = _read(scope, text, "limit")
    outer = call.body
    plain = all(
        node.head != "as_integer" and not node.indices and not (node.is_matrix or node.is_function)
        for node in outer.walk()
    )
    if not (plain and isinstance(outer, Call) and (outer.head in _ARITHMETIC or len(outer.args) == 1)):
        raise Rejected(f"there is no law for the limit of {outer}")
    limits = inner_limits(call)
    value = outer.word(*limits)
    conditions = [*map(sufficient, limits), sufficient(value)]
    if outer.head not in _ARITHMETIC:
        z = Name(fresh_name("z", call.free), COMPLEX)
        conditions.append(derivative_at(outer.word(z), z, limits[0])[1])
    return Fact(implies(both(*conditions), has(call, value)))


def growth(scope: Scope, text: str) -> Fact:
    """`all(abs(f) <= c, (n, a, oo))` makes f bounded, and `all(abs(f) >= c*n, ...)` with c > 0 unbounded."""
    call = _read(scope, text, "all")
    (comparison, first, last), (index,) = call.operands, call.indices
    if comparison.head not in ("<=", ">=") or comparison.args[0].head != "abs" or infinite_sign(first):
        raise Rejected(f"{text} does not compare the modulus of a sequence with a bound")
    grows, term, bound = comparison.head == ">=", comparison.args[0].args[0], comparison.args[1]
    if grows and (bound.head != "*" or bound.args[1] != index):
        raise Rejected(f"{bound} is not a multiple of {index}")
    factor = bound.args[0] if grows else bound
    if index.name in factor.free:
        raise Rejected(f"{factor} changes with {index}")
    bounded = CORE.binders["bounded"](Lambda(index, term), first, last)
    valued = call.over(sufficient(term))
    given = both(_is_a_place(first), _is_a_place(last), sufficient(factor), valued, call)
    if not grows:
        return Fact(implies(given, both(HAS_VALUE(bounded), bounded)))
    if last.head != "oo":
        raise Rejected("a finite sequence is bounded")
    return Fact(
        implies(both(given, operator(">", factor, ZERO)), both(HAS_VALUE(bounded), operator("not", bounded)))
    )
