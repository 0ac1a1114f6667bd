"""Finds the theorem of the library that a goal is a case of, by the words of its conclusion."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import islice

from referee.kernel.connectives import both, conclusion_of, conjuncts, implies, premises_of
from referee.kernel.normal import Normaliser
from referee.kernel.proof import Rejected
from referee.language import Call, ClaimError, Expr
from referee.language.terms import ONE
from referee.library import Lemma, library
from referee.prove.derivation import Reference
from referee.prove.matching import Terms, instances_of
from referee.prove.tactics.examples import seems
from referee.prove.tactics.generalising import in_numbers, is_transcendental
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.matrices.algebra import adjoint, factors_of
from referee.prove.tactics.sums.elements import atoms
from referee.prove.tactics.terms import (
    ORDERS,
    constant,
    givens,
    is_scalar_formula,
    parts,
    product,
    rewritten,
    written,
)

_MEASURES = {"norm", "fro", "nuc", "cond", "sigma", "eig", "spectral_radius", "tr", "det", "rank", "dot"}
_MEASURES |= {"is_psd", "sum", "prod"}
_PLAIN = {"abs", "re", "im", "conj", "min", "max", "sqrt", "floor", "iff", "implies", "and", "or", "not"}
_MOST_TRIED, _WORK, _LARGEST = 4, 40, 150


def _subject(words: Iterable[str]) -> frozenset[str]:
    """Its measures of matrices and its sums, or if there are none its functions."""
    found = frozenset(re.sub(r"_(max|min)$", "", word) for word in words if word.isidentifier())
    return found & _MEASURES or found - _PLAIN


@cache
def _index() -> dict[tuple[frozenset[str], bool], list[Lemma]]:
    """By the subject of each part of a conclusion, and by whether that is an equation.

    It is made from the texts, since reading every lemma would cost more than most proofs.
    """
    found: dict[tuple[frozenset[str], bool], list[Lemma]] = {}
    for lemma in (lemma for lemma in library().values() if len(lemma.functions) < 2):
        for part in lemma.states.split(" and "):
            named = [line for line in lemma.where if re.search(rf"\b{re.split(r'[ (]', line)[0]}\b", part)]
            subject = _subject(re.findall(r"([a-z_]+)\(", " ".join((part, *named))))
            subject = subject or frozenset(["entry"] * ("[" in part))
            alike = found.setdefault((subject, "==" in part), [])
            alike += [lemma] * (lemma not in alike)
    return found


def _terms(statement: Expr) -> list[Expr]:
    """What a theorem must speak of. The rest is arithmetic."""
    calls = (node for node in parts(statement) if isinstance(node, Call) and _subject([node.word.spelling]))
    return [statement] if statement.head == "is_psd" else atoms(statement) or list(calls)


def _in_dots(node: Expr) -> Expr | None:
    """The library writes an inner product with `dot`, and a product of three factors as `dot(u, A*v)`."""
    if node.head == "^" and node.args[0].head == "norm" and constant(node.args[1]) == 2:
        vector = node.args[0].args[0]
        return written("dot(v, v)", v=vector) if vector.columns == ONE else None
    if node.head == "as_scalar" and (inner := node.args[0]).head == "@":
        scalars, (first, *rest) = factors_of(inner)
        if first.rows == ONE != first.columns:
            return product([*scalars, written("dot(u, v)", u=adjoint(first), v=product(rest))])
    return None


def _fitting(goal: Goal, statement: Expr) -> Iterator[tuple[Reference, Expr]]:
    """Each instance, with the parts of its conclusion that speak of just the goal's terms."""
    subjects = (
        _subject(node.word.spelling for node in nodes if isinstance(node, Call))
        for nodes in (statement.walk(), parts(statement))
    )
    entries = frozenset("entry" for node in parts(statement, "entry") if node.args[0].known("psd"))
    keys = ((subject or entries, statement.head == "==") for subject in subjects if subject or entries)
    lemmas = {lemma: None for key in keys for lemma in _index().get(key, ())}
    normal, terms = Normaliser(), Terms([statement] * bool(lemmas))
    wanted = {normal(term) for term in _terms(statement)} if lemmas else set()
    for lemma in (lemma for lemma in lemmas if lemma.name in goal.context.theory.lemmas):
        stated = [*conjuncts(lemma.general.conclusion), *lemma.general.hypotheses]
        for values in instances_of(lemma.assumed, {}, terms, stated):
            goal.budget.spend(0.1)
            with suppress(Rejected, ClaimError):
                said = conjuncts(conclusion_of(lemma.assumed.instance(values)))
                said = [part for part in said if part.head in (*ORDERS, "==", "is_psd")]
                if fit := [part for part in said if {*map(normal, _terms(part))} == wanted]:
                    yield goal.lemma(lemma.name, **values), both(*fit)


def by_a_theorem(goal: Goal) -> None:
    """The goal follows from the conclusion by arithmetic, and the premises are left to the tactics."""
    statement = goal.statement
    require(statement.head in (*ORDERS, "==", "is_psd"))
    # The tactics for numbers state many goals, and cite what is routine about each function.
    require(len(goal.ancestors) == 1 or not is_scalar_formula(statement))
    require(statement.nodes <= _LARGEST)
    spellings = dict.fromkeys([statement, rewritten(statement, _in_dots)])
    fitting = islice((found for spelling in spellings for found in _fitting(goal, spelling)), _MOST_TRIED)
    goal.first(partial(_by_instance, lemma=lemma, conclusion=conclusion) for lemma, conclusion in fitting)


def _by_instance(goal: Goal, lemma: Reference, conclusion: Expr) -> None:
    statement = goal.statement
    require(seems(goal.context, both(*premises_of(goal.context.instance(lemma.use)))))
    effort = 0 if is_scalar_formula(statement) else 1
    if not goal.succeeds(lambda goal: goal.have(implies(conclusion, statement), effort=effort)):
        # An increasing function of a measure, such as the logarithm of a determinant, is beyond z3.
        require(len({atom.head for atom in atoms(statement)}) == 1 and conclusion.head != "==")
        require(is_transcendental(statement))
        with goal.subgoal(statement, assume=[conclusion]) as inner:
            inner.briefly(_WORK, lambda goal: in_numbers(goal, statement, givens(goal.context)))
            inner.close()
    goal.briefly(_WORK, lambda goal: goal.apply(lemma))
    goal.close()
