"""Hands a statement to the tactics for numbers, with a variable for each element, sum or norm in it."""

from collections.abc import Iterable, Iterator, Sequence

from referee.kernel.connectives import conjuncts, infinite_sign, operator
from referee.kernel.normal import Normaliser
from referee.language import Expr, Name, Variable
from referee.language.terms import ONE, REAL, ZERO
from referee.prove.matching import unguarded
from referee.prove.tactics.examples import seems
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.sums.elements import atoms, elements
from referee.prove.tactics.terms import (
    ORDERS,
    REALS,
    folds,
    is_algebraic,
    is_scalar_formula,
    known_facts,
    parts,
    range_of,
    rewritten,
    throughout,
)
from referee.vocabulary import CORE

_MOST_GENERALISED = 10
_ANY = Name("u", REAL)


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


def _are_independent(statement: Expr) -> bool:
    """Whether each atom is an element of a variable or a term of a sequence, or the norm of one."""
    found = elements(statement).items()
    plain = {x for x, (whole, _) in found if x.head == "term" or not (whole.args or whole.known("hermitian"))}
    return plain.issuperset(atom.args[0] if atom.head == "norm" else atom for atom in atoms(statement))


def as_numbers(goal: Goal) -> None:
    """Generalising is tried early where it loses nothing, and late elsewhere."""
    require(_are_independent(goal.statement))
    by_generalising(goal)


def as_bounded_numbers(goal: Goal) -> None:
    require(not _are_independent(goal.statement))
    by_generalising(goal)


def by_generalising(goal: Goal) -> None:
    """Each element, sum or norm becomes a real variable, of which the bounds that are known are kept."""
    statement, own = goal.statement, atoms(goal.statement)
    require(statement.head in (*ORDERS, "==", "!=") and own and all(atom.known("real") for atom in own))
    require(elements(statement) or not is_algebraic(rewritten(statement, dict.fromkeys(own, ONE))))
    for atom in own:
        is_positive(goal, atom)
    facts = [f for f in known_facts(goal.context) if f.head in (*ORDERS, "==") and _is_real(atoms(f))]
    facts = [fact for fact in facts if not any(map(infinite_sign, fact.args)) and fact.args[0].head != "im"]
    linked = dict.fromkeys([*own, *(a for fact in facts if set(atoms(fact)) & set(own) for a in atoms(fact))])
    kept = list(linked) if len(linked) <= _MOST_GENERALISED else own
    require(len(kept) <= _MOST_GENERALISED)
    in_numbers(goal, statement, [fact for fact in facts if set(kept).issuperset(atoms(fact))])
    goal.close()


def _is_real(terms: Sequence[Expr]) -> bool:
    return bool(terms) and all(term.known("real") for term in terms)


def is_positive(goal: Goal, term: Expr) -> bool:
    """If so, that becomes a step."""
    positive = operator(">", unguarded(term), ZERO)
    if not term.known("nonnegative") or positive in known_facts(goal.context):
        return term.known("nonnegative")
    if term.head == "sum" and goal.holds(
        positive, goal.lemma("sum-exceeds-term", c=term.ends[0], **range_of(term, f=term.body))
    ):
        return True
    if term.head in ("sum", "prod"):
        is_needed = any(_is_factor(term, node.args[-1]) for node in parts(goal.statement, "log", "/"))
        is_likely = is_needed and seems(goal.context, throughout(term, operator(">", term.body, ZERO)))
        needed = positive if term.head == "sum" else operator("!=", term, ZERO)
        return is_likely and goal.succeeds(lambda goal: goal.have(positive, goal.show(needed)))
    hints = ["definite-eigenvalues"] * bool(parts(term, "eigenvalues"))
    return bool(hints or folds(term) or not elements(term)) and goal.holds(positive, *hints)


def _is_factor(term: Expr, node: Expr) -> bool:
    return term == node or (node.head in ("*", "/", "sqrt") and any(_is_factor(term, x) for x in node.args))
