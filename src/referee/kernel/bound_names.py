"""Canonical names for the parameters of functions, so that terms that differ only in those are one."""

from referee.language import Call, Expr, Lambda, Name
from referee.language.terms import function_of, remembered

_BOUND = "#"


@remembered
def _height(node: Expr, name: str) -> int:
    """More than that of each function inside that uses the name. A function's is that of its parameter."""
    if name not in node.free:
        return 0
    own = [_height(node.body, node.parameter.name) + 1] if isinstance(node, Lambda) else []
    return max([*own, *(_height(arg, name) for arg in node.args)], default=0)


@remembered
def opened(function: Expr) -> tuple[tuple[Name, ...], Expr]:
    """Its parameters and its value, under names that depend on no context and that nothing can capture."""
    if not isinstance(function, Lambda):
        return (), function
    type = function.parameter.type
    name = Name(f"{_BOUND}{_height(function.body, function.parameter.name)}{sorted(type.value.facts)}", type)
    others, body = opened(function.body.substitute({function.parameter.name: name}))
    return (name, *others), body


@remembered
def as_written(node: Expr) -> Expr:
    """The same term for all that differ only in the names of their parameters."""
    parameters, body = opened(node)
    if parameters:
        return function_of(parameters, as_written(body))
    return Call(node.word, tuple(map(as_written, node.args)), node.type) if isinstance(node, Call) else node


def bound_in(node: Expr) -> frozenset[str]:
    return frozenset(name for name in node.free if name.startswith(_BOUND))
