"""Steps that cite a lemma for each operation in a term, so that z3 needs only linear arithmetic."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from referee.kernel.connectives import conjuncts, linked, operator
from referee.kernel.proof import Rejected, Use
from referee.language import Expr, Variable
from referee.language.terms import ZERO
from referee.prove.derivation import Reference
from referee.prove.matching import unguarded
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.scalars.cloud import Cloud
from referee.prove.tactics.scalars.products import atoms, comparisons, functions, plain
from referee.prove.tactics.terms import constant, equal, written

Hints = list[Reference]


def finish(goal: Goal, hints: Iterable[Reference]) -> None:
    """Closes the goal from the givens and the hints, out of sight of the other steps."""
    distinct = list({str(hint.use): hint for hint in hints}.values())
    whole, cited = goal.context, {hint.use.name for hint in distinct}
    facts = {name: fact for name, fact in whole.facts.items() if fact.role != "step" or name in cited}
    goal.derivation.context = replace(whole, facts=facts)
    for effort, price in enumerate((0.5, 5)):
        goal.budget.spend(price + len(distinct) / 8 + goal.statement.nodes / 100)
        if goal.derivation.attempt(*distinct, effort=effort, careful=True):
            goal.derivation.context = whole
            return
    raise Rejected("z3 does not show it")


def _earlier(goal: Goal, statement: Expr) -> Reference | None:
    steps = goal.context.facts.items()
    names = (name for name, fact in steps if not fact.symbols and statement in conjuncts(fact.formula))
    return next((Reference(Use("step", name)) for name in names), None)


def step(goal: Goal, statement: Expr, hints: Iterable[Reference]) -> Reference:
    if earlier := _earlier(goal, statement):
        return earlier
    with goal.subgoal(statement) as inner:
        finish(inner, hints)
    return inner.derivation.fact


def apart(
    goal: Goal, statement: Expr, *, let: Iterable[Variable] = (), assume: Iterable[Expr] = ()
) -> Reference:
    """A step by the tactics, which see only the givens that bear on its variables."""
    if earlier := _earlier(goal, statement):
        return earlier
    with goal.subgoal(statement, let=let, assume=assume) as inner:
        narrow(inner)
        inner.solve()
    return inner.derivation.fact


def simpler(goal: Goal, statement: Expr, *, assume: Iterable[Expr] = ()) -> Reference:
    """As `apart`, for a simpler inequality. It takes the goal's place, and lies no deeper."""
    return apart(in_its_place(goal), statement, assume=assume)


def in_its_place(goal: Goal) -> Goal:
    return replace(goal, ancestors=goal.ancestors[:-1])


def narrow(goal: Goal, without: Sequence[Expr] = ()) -> None:
    facts = {n: f for n, f in goal.context.facts.items() if f.role != "step"}
    facts = {
        n: f for n, f in facts.items() if not any(plain(part) in without for part in conjuncts(f.formula))
    }
    names = linked(goal.statement.free, [fact.formula.free for fact in facts.values() if fact.is_given])
    goal.derivation.context = replace(
        goal.context, facts={n: f for n, f in facts.items() if f.formula.free & names}
    )


def alike(goal: Goal, x: Expr, y: Expr) -> Hints:
    """Equal parts give equal quotients. z3 does not see that where the normal form takes them apart."""
    return [goal.rule("congruence", equal(x, y))] if x != y and x.head == y.head == "/" else []


def is_strict(cloud: Cloud, term: Expr) -> bool:
    """Whether a term that is not negative seems positive. Its form tells, where floats would underflow."""
    term = unguarded(term)
    if term.head in ("*", "/", "+") and all(map(cloud.is_nonnegative, term.args)):
        strict = [is_strict(cloud, arg) for arg in term.args]
        if term.head == "+":
            return any(strict) or (not functions(term) and cloud.is_positive(term))
        return strict[0] if term.head == "/" else all(strict)
    if term.head in ("^", "sqrt") and cloud.is_nonnegative(term.args[0]):
        return is_strict(cloud, term.args[0])
    return term.head == "exp" or cloud.is_positive(term)


def nonnegative(goal: Goal, cloud: Cloud, term: Expr) -> Hints:
    """Shows that a term is real and not negative, and that it is positive if it seems so."""
    term = unguarded(term)
    require(cloud.is_nonnegative(term))
    if constant(term) is not None:
        return []
    is_built = term.head in ("*", "/", "^", "sqrt", "exp") or (term.head == "+" and functions(term))
    signed = term.args[: {"exp": 0, "^": 1}.get(term.head)]
    if not (is_built and all(map(cloud.is_nonnegative, signed))):
        return _by_tactics(goal, cloud, term)
    hints = [hint for arg in signed for hint in nonnegative(goal, cloud, arg)]
    hints += [hint for arg in term.args[len(signed) :] for hint in real(goal, cloud, arg)]
    match term.head, term.args:
        case "*", (x, y) if constant(x) is None and constant(y) is None:
            hints.append(goal.lemma("sign-of-product", x=x, y=y))
        case "/", (x, y) if constant(y) is None:
            hints += [
                goal.lemma("reciprocal-sign", x=y),
                goal.lemma("sign-of-product", x=x, y=written("1/y", y=y)),
            ]
        case "^", (x, p):
            hints.append(goal.lemma("real-power", x=x, p=p))
        case "sqrt" | "exp", (x,):
            hints.append(goal.lemma("real-root" if term.head == "sqrt" else "real-exponential", x=x))
    return hints


def _by_tactics(goal: Goal, cloud: Cloud, term: Expr) -> Hints:
    sign = "<" if is_strict(cloud, term) else "<="
    if operator(sign, ZERO, term) in comparisons(goal.context):
        return []
    return [*real(goal, cloud, term), apart(goal, operator(sign.replace("<", ">"), term, ZERO))]


def real(goal: Goal, cloud: Cloud, term: Expr) -> Hints:
    if (term := unguarded(term)).known("real"):
        return []
    statement, hints = written("im(z) == 0", z=term), Hints()
    if earlier := _earlier(goal, statement):
        return [earlier]
    for atom in (atom for atom in atoms(term) if not atom.known("real")):
        if atom.head == "log":
            hints += [*nonnegative(goal, cloud, atom.args[0]), goal.lemma("logarithm-bound", x=atom.args[0])]
        elif atom.head == "exp" or (atom.head in ("sqrt", "^") and cloud.is_nonnegative(atom.args[0])):
            hints += nonnegative(goal, cloud, atom)
        else:
            hints.append(apart(goal, written("im(z) == 0", z=atom)))
    return [step(goal, statement, hints)]
