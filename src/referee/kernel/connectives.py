"""Putting statements together and taking them apart."""

from collections.abc import Sequence

from referee.language import Expr
from referee.language.terms import ONE, ZERO
from referee.vocabulary import CORE

TRUE = CORE.operators["=="](ZERO, ZERO)
FALSE = CORE.operators["=="](ZERO, ONE)


def operator(name: str, *args: Expr) -> Expr:
    return CORE.operators[name](*args)


def conjuncts(statement: Expr) -> list[Expr]:
    if statement.head == "and":
        return [part for arg in statement.args for part in conjuncts(arg)]
    return [] if statement == TRUE else [statement]


def both(*statements: Expr) -> Expr:
    parts = list(dict.fromkeys(part for statement in statements for part in conjuncts(statement)))
    return operator("and", *parts) if len(parts) > 1 else parts[0] if parts else TRUE


def implies(premise: Expr, conclusion: Expr) -> Expr:
    return conclusion if TRUE in (premise, conclusion) else CORE.functions["implies"](premise, conclusion)


def premises_of(statement: Expr) -> list[Expr]:
    """What an instance of a fact asks for before it says anything."""
    if statement.head != "implies":
        return []
    return conjuncts(statement.args[0]) + premises_of(statement.args[1])


def conclusion_of(statement: Expr) -> Expr:
    return conclusion_of(statement.args[1]) if statement.head == "implies" else statement


def linked(names: frozenset[str], links: Sequence[frozenset[str]]) -> frozenset[str]:
    """The names, with all that some chain of the links joins to them."""
    count = -1
    while count < len(names):
        count, names = len(names), names.union(*(link for link in links if link & names))
    return names


def infinite_sign(node: Expr) -> int:
    """1 for a literal `oo`, -1 for `-oo`, and 0 for anything else."""
    return -infinite_sign(node.args[0]) if node.head == "negate" else int(node.head == "oo")
