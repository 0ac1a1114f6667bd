"""The lemmas that are worth citing whenever a function appears."""

from referee.language import Expr
from referee.prove.tactics.terms import constant, parts

# By word: the lemma, and its variables in the order of the word's arguments.
_LEMMAS = {
    "exp": ("exponential-bound", "x"),
    "log": ("logarithm-bound", "x"),
    "sqrt": ("real-root", "x"),
    "gamma": ("gamma-sign", "z"),
    "binomial": ("binomial-outside", "n", "k"),
    "^": ("power-nonzero", "z", "p"),
    **dict.fromkeys(("sin", "cos"), ("real-waves", "x")),
    **dict.fromkeys(("sinh", "cosh"), ("hyperbolic-cosine", "x")),
    **dict.fromkeys(("asin", "acos", "atanh"), ("real-inverses", "x")),
}
_MOST = 16


def routine(statement: Expr) -> list[tuple[str, dict[str, Expr]]]:
    """Each lemma's name, with the values of its variables."""
    found = []
    for node in parts(statement):
        if node.head == "exp" and not node.known("real"):
            found.append(("exponential-nonzero", {"z": node.args[0]}))
        if node.head in ("sin", "cos") and node.known("real"):
            found.append(("wave-signs", {"x": node.args[0]}))
        is_whole_power = node.head == "^" and node.args[1].known("integer")
        if node.head in _LEMMAS and not (is_whole_power and constant(node.args[1]) is not None):
            name, *variables = _LEMMAS[node.head]
            found.append((name, dict(zip(variables, node.args, strict=True))))
    return found[:_MOST]
