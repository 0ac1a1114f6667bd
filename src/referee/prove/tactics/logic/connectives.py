"""Tactics that follow the form of a statement, and those that leave all to z3 or to computation."""

from referee.kernel.connectives import both, conjuncts, operator
from referee.kernel.unfolding import HAS_VALUE, is_analytic
from referee.language import Expr
from referee.language.terms import ZERO, remembered
from referee.prove.tactics import samples
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.terms import (
    ORDERS,
    constant,
    gap,
    has_elements,
    is_algebraic,
    is_scalar_formula,
    parts,
    rewritten,
    sides,
    written,
)

_MOST_PARTS, _LONGEST_AT_ONCE = 32, 90
_HIGHEST_DEGREE = 4
_TRANSCENDENTAL = ("exp", "log", "gamma", "digamma", "binomial", "sin", "cos", "tan", "atan", "erf")


def _is_heavy(statement: Expr) -> bool:
    """Whether z3 would probably fail, and take long over it."""
    links = conjuncts(statement)
    if statement.head == "==" and statement.args[0].head == "im":
        return False
    if statement.head == "and" and statement.nodes > _LONGEST_AT_ONCE and parts(statement, "all"):
        return True
    if is_scalar_formula(statement) and parts(statement, *_TRANSCENDENTAL):
        is_chain = 1 < len(links) < 4 and all(link.head in ORDERS and link.nodes > 8 for link in links)
        if is_chain or not statement.free or statement.head == "==":
            return True
    if statement.head == "==" and any(node.nodes > 20 for node in parts(statement, "sum")):
        return True
    return any(
        (link.nodes > 25 and any(has_elements(node.args[1]) for node in parts(link, "/")))
        or sum(bool(node.free) for node in parts(link, *_TRANSCENDENTAL)) >= 3
        or (has_elements(link) and any(node.head == "log" for node in link.walk()))
        for link in links
        if link.head in (*ORDERS, "==")
    )


def _is_for_a_certificate(goal: Goal) -> bool:
    """Whether it is an inequality of high degree, over which z3 may run away, and no step leads up to it."""
    statement = goal.statement
    if statement.head not in ORDERS or len(statement.free) < 3 or not is_algebraic(statement):
        return False
    has_steps = any(fact.role == "step" for fact in goal.context.facts.values())
    return not has_steps and _degrees(gap(statement))[0] > _HIGHEST_DEGREE


@remembered
def _degrees(term: Expr) -> tuple[int, int]:
    """Of its numerator and denominator, if nothing cancels."""
    if term.head in ("+", "-", "*", "/"):
        (p, q), (r, s) = map(_degrees, term.args)
        return {"*": (p + r, q + s), "/": (p + s, q + r)}.get(term.head, (max(p + s, r + q), q + s))
    if term.head == "^":
        (p, q), n = _degrees(term.args[0]), int(constant(term.args[1]) or 0)
        return (n * p, n * q) if n >= 0 else (-n * q, -n * p)
    return _degrees(term.args[0]) if term.head in ("negate", "as_real") else (int(bool(term.free)), 0)


def at_once(goal: Goal) -> None:
    require(not (_is_heavy(goal.statement) or _is_for_a_certificate(goal)))
    goal.close()


def at_last(goal: Goal) -> None:
    require(_is_heavy(goal.statement) or _is_for_a_certificate(goal))
    goal.close()


def by_real_algebra(goal: Goal) -> None:
    require(is_algebraic(goal.statement) and not _is_for_a_certificate(goal))
    goal.close(effort=1)


def by_computation(goal: Goal) -> None:
    """A statement with no variables."""
    stated = [p for p in conjuncts(goal.statement) if all(node.head != HAS_VALUE.name for node in p.walk())]
    require(stated and not goal.statement.free)
    finite = [goal.rule("finite value", node) for node in parts(goal.statement) if is_analytic(node)]
    goal.budget.spend(10 * len(finite))
    goal.close(*finite, *(goal.rule("computation", part) for part in stated))


def each_part(goal: Goal) -> None:
    links = list(dict.fromkeys(conjuncts(goal.statement)))
    require(goal.statement.head == "and" and len(links) <= _MOST_PARTS)
    # The conditions for a term to have a value are many and easy, so they are tried together.
    conditions = [link for link in links if link.head in ("!=", "or")]
    if 2 < len(conditions) < len(links) and goal.holds(both(*conditions)):
        links = [link for link in links if link not in conditions]
    for link in links:
        goal.show(link)
    goal.close()


def by_assuming(goal: Goal) -> None:
    """An implication, either way of an equivalence, or the last of some alternatives."""
    head = goal.statement.head
    require(head in ("implies", "iff", "or"))
    *others, last = goal.statement.args
    goal.show(last, assume=[operator("not", other) if head == "or" else other for other in others])
    if head == "iff":
        goal.show(others[0], assume=[last])
    goal.close()


def at_each_member(goal: Goal) -> None:
    require(goal.statement.head in ("all", "for_all"))
    goal.close(goal.for_each(goal.statement))


def by_sign(goal: Goal) -> None:
    """Two real numbers differ because one is larger."""
    statement = goal.statement
    require(statement.head == "!=" and is_scalar_formula(statement))
    side = samples.common_sign(gap(statement), goal.points)
    require(side)
    goal.reduce_to(operator(">" if side > 0 else "<", *statement.args))


def without_modulus(goal: Goal) -> None:
    """A real `abs`, by its two cases. On the smaller side of an inequality they need no assumption."""
    statement = goal.statement
    require(statement.head in (*ORDERS, "==") and is_scalar_formula(statement))
    node = required(next(reversed(parts(statement, "abs")), None))
    inner = node.args[0]
    require(all(samples.sign(inner, point) is not None for point in goal.points))
    if not inner.known("real"):
        goal.show(written("im(z) == 0", z=inner))
    for sign, value in ((">=", inner), ("<", operator("negate", inner))):
        if statement.head != "==" and node == sides(statement)[0]:
            goal.show(rewritten(statement, {node: value}))
            continue
        with goal.subgoal(statement, assume=[operator(sign, inner, ZERO)]) as case:
            if not case.closes():
                case.reduce_to(rewritten(statement, {node: value}))
    goal.close(effort=1)
