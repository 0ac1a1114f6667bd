"""Products of inner products. All factors but one become parameters, which leaves a goal that is linear."""

from functools import partial

from referee.kernel.connectives import operator
from referee.language import Expr, Variable
from referee.language.terms import ONE, ZERO
from referee.prove.matching import unguarded
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.gram.facts import is_scalar
from referee.prove.tactics.terms import REALS, constant, parts, rewritten, written
from referee.vocabulary import CORE

_LENGTHS = ("norm", "fro")
_MOST_NAMED = 4


def _is_square(node: Expr) -> bool:
    return node.head == "^" and node.args[0].head in _LENGTHS and constant(node.args[1]) == 2


def linearised(goal: Goal) -> tuple[Expr, dict[Variable, Expr], list[Expr]]:
    """The goal with new variables for some factors, those factors, and what is assumed of the variables.

    So `dot(x, y)^2 <= norm(x)^2*norm(y)^2` becomes `p^2 <= q*norm(y)^2`, with equations for p and q.
    """
    names: dict[Expr, Variable] = {}

    def named(node: Expr) -> Expr | None:
        if is_scalar(node):
            return node
        if not (node.head in ("dot", "tr", "as_scalar", "re", "im", "sqrt", *_LENGTHS) or _is_square(node)):
            return None
        require(node.known("real") or node.head == "sqrt")
        taken = (variable.symbol for variable in names.values())
        return names.setdefault(node, goal.variable("p", REALS, *taken)).symbol

    def linear(node: Expr) -> Expr | None:
        if is_scalar(node) and not node.is_matrix:
            return node
        if node.head == "@" and all(arg.type.shape == (ONE, ONE) for arg in node.args):
            node = operator("*", *map(CORE.kinds["scalar"], node.args))
        varies = [not is_scalar(arg) for arg in node.args]
        if (node.head == "*" and all(varies)) or (node.head == "scale" and varies[0]):
            return node.rebuilt([rewritten(node.args[0], named), rewritten(node.args[1], linear)])
        if node.head == "/" and varies[1]:
            return node.rebuilt([rewritten(node.args[0], linear), rewritten(node.args[1], named)])
        is_bent = node.head == "sqrt" or (node.head == "^" and not _is_square(node))
        return rewritten(node, named) if is_bent else None

    statement, assumed = rewritten(goal.statement, linear), []
    require(0 < len(names) <= _MOST_NAMED)
    for node, variable in names.items():
        p, inside = variable.symbol, unguarded(node.args[0]) if node.head == "sqrt" else node
        is_signed = inside.known("nonnegative") or goal.succeeds(partial(_as_a_form, term=inside))
        require(is_signed or node.head != "sqrt")
        # As a difference, so that the equation is not taken for a definition and undone.
        text = {"sqrt": "p^2 - a", **dict.fromkeys(_LENGTHS, "p^2 - a^2")}.get(node.head, "p - a")
        assumed += [written(f"{text} == 0", p=p, a=inside), *[operator(">=", p, ZERO)] * is_signed]
    return statement, {variable: node for node, variable in names.items()}, assumed


def _as_a_form(goal: Goal, term: Expr) -> None:
    """Shows that `dot(u, W*u)` or `u.T*W*u` is not negative."""
    factors = [part.args for part in parts(term, "@")]
    require(term.head in ("dot", "as_scalar") and factors)
    weights = [a for pair in factors for a in pair if a.known("psd") and a.rows != ONE]
    hints = [goal.lemma("semidefinite-form", W=weight, V=factors[0][1]) for weight in weights[:1]]
    require(hints)
    goal.have(operator(">=", term, ZERO), *hints)
