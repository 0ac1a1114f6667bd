"""The lemmas that are worth citing whenever a function appears."""

from referee.language import Expr, Name
from referee.language.sizes import constant
from referee.library import library
from referee.prove.derivation import Derivation, Reference
from referee.prove.tactics.terms import parts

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


def routine(d: Derivation, statement: Expr) -> list[Reference]:
    hints = []
    for node in parts(statement):
        if node.head == "exp" and not node.known("real"):
            hints.append(d.use("exponential-nonzero", z=node.args[0]))
        if node.head in ("sin", "cos") and node.known("real"):
            hints.append(d.use("wave-signs", x=node.args[0]))
        if node.head in _LEMMAS and not _is_whole_power(node):
            name, *variables = _LEMMAS[node.head]
            hints.append(d.use(name, **dict(zip(variables, node.args, strict=True))))
    return hints[:_MOST]


def _is_whole_power(node: Expr) -> bool:
    return node.head == "^" and node.args[1].known("integer") and constant(node.args[1]) is not None


def cite(d: Derivation, name: str, /, **values: object) -> Reference:
    """A lemma, with its sizes read from the matrices that are given."""
    symbols = library()[name].fact.symbols
    shapes = [(symbols[key].type.shape, x.type.shape) for key, x in values.items() if isinstance(x, Expr)]
    sizes = {
        side.name: size
        for pair in shapes
        for side, size in zip(*pair, strict=False)
        if isinstance(side, Name)
    }
    return d.use(name, **sizes | values)
