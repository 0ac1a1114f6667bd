"""Tactics that follow the form of a statement, and those that leave all to z3 or to computation."""

from functools import partial

from referee.kernel.connectives import both, conjuncts, infinite_sign, operator
from referee.kernel.unfolding import is_analytic
from referee.language import Expr, Name
from referee.language.terms import ZERO
from referee.prove.derivation import Derivation, Reference
from referee.prove.matching import unguarded
from referee.prove.tactics import samples
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.terms import (
    ORDERS,
    fresh,
    gap,
    is_algebraic,
    is_scalar_formula,
    parts,
    rewritten,
)

_MOST_PARTS = 32
_TRANSCENDENTAL = ("exp", "log", "gamma", "digamma", "binomial", "sin", "cos", "tan", "atan", "erf")


def _heads(node: Expr) -> set[str]:
    return {part.head for part in node.walk()}


def _is_heavy(prover: Prover, goal: Expr) -> bool:
    """Whether z3 would probably fail, and take long over it."""
    if is_scalar_formula(goal) and any(node.head in _TRANSCENDENTAL for node in parts(goal)):
        links = conjuncts(goal)
        is_chain = 1 < len(links) < 4 and all(link.head in ORDERS and link.nodes > 8 for link in links)
        if prover.is_in_a_case or is_chain or not goal.free or goal.head == "==":
            return True
    if goal.head == "==" and any(node.head == "sum" and node.nodes > 20 for node in parts(goal)):
        return True
    for part in (part for part in conjuncts(goal) if part.head in (*ORDERS, "==")):
        if part.nodes > 25 and any(n.head == "/" and "entry" in _heads(n.args[1]) for n in parts(part)):
            return True
        calls = [node.head for node in parts(part) if node.head in _TRANSCENDENTAL and node.free]
        if len(calls) >= 3 or {"log", "entry"} <= _heads(part):
            return True
    return False


def at_once(prover: Prover, d: Derivation) -> None:
    require(not _is_heavy(prover, d.goal.statement))
    prover.close(d)


def at_last(prover: Prover, d: Derivation) -> None:
    require(_is_heavy(prover, d.goal.statement))
    prover.close(d)


def by_real_algebra(prover: Prover, d: Derivation) -> None:
    require(is_algebraic(d.goal.statement))
    prover.close(d, effort=1)


def by_computation(prover: Prover, d: Derivation) -> None:
    """A statement with no variables."""
    goal = d.goal.statement
    stated = [part for part in conjuncts(goal) if all(node.head != "has_value" for node in part.walk())]
    require(stated and not goal.free)
    finite = [d.rule("finite value", node) for node in parts(goal) if is_analytic(node)]
    prover.spend(10 * len(finite))
    prover.close(d, *finite, *(d.computation(str(part)) for part in stated))


def each_part(prover: Prover, d: Derivation) -> None:
    links = list(dict.fromkeys(conjuncts(d.goal.statement)))
    require(d.goal.statement.head == "and" and len(links) <= _MOST_PARTS)
    prover.commit()
    # The conditions for a term to have a value are many and easy, so they are tried together.
    conditions = [link for link in links if link.head in ("!=", "or")]
    if 2 < len(conditions) < len(links) and prover.holds(d, both(*conditions)):
        links = [link for link in links if link not in conditions]
    for link in links:
        prover.show(d, link)
    prover.close(d)


def by_assuming(prover: Prover, d: Derivation) -> None:
    """An implication, either way of an equivalence, or the last of some alternatives."""
    goal = d.goal.statement
    require(goal.head in ("implies", "iff", "or"))
    *others, last = goal.args
    prover.commit()
    prover.show(d, last, assume=[f"not ({other})" if goal.head == "or" else str(other) for other in others])
    if goal.head == "iff":
        prover.show(d, others[0], assume=str(last))
    prover.close(d)


def at_each_index(prover: Prover, d: Derivation) -> None:
    goal = d.goal.statement
    require(goal.head == "all" and not infinite_sign(goal.args[1]))
    prover.close(d, for_each(prover, d, goal))


def for_each(prover: Prover, d: Derivation, statement: Expr) -> Reference:
    """Shows an `all`, as a step with a `let`."""
    k = Name(fresh(d.context, "k", statement), statement.indices[0].type)
    first, last = statement.ends
    return prover.show(d, statement.at(k), let=f"{k} in {first}..{'' if infinite_sign(last) else last}")


def by_cases(prover: Prover, d: Derivation, condition: Expr, opposite: Expr | None = None) -> None:
    for case in (condition, opposite or operator("not", condition)):
        prover.show(d, d.goal.statement, assume=str(case))
    prover.close(d)


def by_sign(prover: Prover, d: Derivation) -> None:
    """Two real numbers differ because one is larger."""
    goal = d.goal.statement
    require(goal.head == "!=" and is_scalar_formula(goal))
    side = samples.common_sign(gap(goal), samples.points(d.context))
    require(side)
    prover.show(d, operator(">" if side > 0 else "<", *goal.args))
    prover.close(d)


def without_modulus(prover: Prover, d: Derivation) -> None:
    """A real `abs`, by its two cases. On the smaller side of an inequality they need no assumption."""
    goal = d.goal.statement
    require(goal.head in (*ORDERS, "==") and is_scalar_formula(goal))
    node = next((part for part in reversed(parts(goal)) if part.head == "abs"), None)
    require(node)
    assert node
    inner, smaller = node.args[0], unguarded(goal.args[goal.head[0] == ">"])
    require(all(samples.sign(inner, point) is not None for point in samples.points(d.context)))
    if not inner.known("real"):
        prover.show(d, f"im({inner}) == 0")
    for sign, value in ((">=", inner), ("<", operator("negate", inner))):
        if node == smaller and goal.head != "==":
            prover.show(d, rewritten(goal, {node: value}))
            continue
        with d.block(str(goal), assume=str(operator(sign, inner, ZERO))) as case:
            if not prover.succeeds(case, partial(prover.close, case)):
                prover.show(case, rewritten(goal, {node: value}))
                prover.close(case, effort=1)
    prover.close(d, effort=1)


def by_lemma(prover: Prover, d: Derivation, lemma: Reference, *hints: Reference) -> Expr:
    """Shows what a lemma or rule needs, unless the hints give that, and then its conclusion."""
    formula, needed = d.context.instance(lemma.use), []
    while formula.head == "implies":
        needed += conjuncts(formula.args[0])
        formula = formula.args[1]
    is_quantified = any(part.head == "all" for part in needed)
    if (is_quantified and not hints) or not prover.holds(d, formula, lemma, *hints):
        for part in needed:
            if not (hints and prover.holds(d, part, *hints)):
                prover.show(d, part)
        prover.have(d, formula, lemma)
    return formula
