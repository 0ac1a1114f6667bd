"""Hands a statement about matrices to the tactics for numbers, with a variable for each measure or entry."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from referee.kernel.connectives import conjuncts, infinite_sign, operator
from referee.kernel.normal import Normaliser
from referee.kernel.proof import Rejected
from referee.language import Expr, Name, Variable
from referee.language.terms import REAL, ZERO
from referee.prove.tactics.budget import Budget, Exhausted
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.sums.elements import atoms
from referee.prove.tactics.terms import REALS, is_algebraic, is_scalar_formula, known_facts, rewritten
from referee.vocabulary import CORE

_ANY = Name("u", REAL)


def briefly(goal: Goal, work: float, way: Callable[[Goal], object]) -> None:
    """A guess may take only so much of the work, so that a poor one leaves some to the other tactics."""
    budget = Budget(share := min(work, goal.budget.work), goal.budget.deadline)
    try:
        way(replace(goal, budget=budget))
    except Exhausted:
        raise Rejected("it takes too much work") from None
    finally:
        goal.budget.spend(share - budget.work)


def _domain(atom: Expr, *, is_positive: bool) -> Expr:
    if atom.known("nonnegative"):
        return CORE.domains["()" if is_positive else "[)"](ZERO, operator("oo"))
    return REALS if atom.known("real") else CORE.domains["complex"]()


def in_numbers(goal: Goal, statement: Expr, facts: Iterable[Expr]) -> None:
    """Shows a statement for any values of its atoms that meet these facts, which must be known already.

    Only the facts that some chain of atoms joins to the statement are kept.
    """
    normal, variables, names = Normaliser(), dict[Variable, Expr](), dict[object, Expr]()
    nonzero = {normal(fact) for fact in known_facts(goal.context) if fact.head == "!="}

    def name(atom: Expr) -> Expr:
        if normal(atom) not in names:
            is_positive = normal(operator("!=", atom, ZERO)) in nonzero
            variable = goal.variable(f"u{len(names) + 1}", _domain(atom, is_positive=is_positive))
            variables[variable], names[normal(atom)] = atom, variable.symbol
        return names[normal(atom)]

    def general(fact: Expr) -> Expr:
        return rewritten(fact, {atom: name(atom) for atom in atoms(fact)})

    conclusion, assumed = general(statement), list[Expr]()
    require(is_scalar_formula(conclusion))
    pending = list(dict.fromkeys(_numerical(facts)))
    while near := [fact for fact in pending if any(normal(atom) in names for atom in atoms(fact))]:
        assumed += map(general, near)
        pending = [fact for fact in pending if fact not in near]
    if variables:
        goal.have(statement, goal.in_general(conclusion, variables, dict.fromkeys(assumed)))
    else:
        goal.aside(statement)


def is_transcendental(statement: Expr) -> bool:
    """Whether it has a function of its atoms that is beyond z3."""
    return not is_algebraic(rewritten(statement, dict.fromkeys(atoms(statement), _ANY)))


def _numerical(facts: Iterable[Expr]) -> Iterator[Expr]:
    for part in (part for fact in facts for part in conjuncts(fact)):
        is_formula = is_scalar_formula(rewritten(part, dict.fromkeys(atoms(part), _ANY)))
        if is_formula and not any(map(infinite_sign, part.args)):
            yield part
