"""From a goal, and the facts in force, to a problem about polynomials. Any other term is a variable of it."""

from math import prod

from referee.kernel.connectives import both, conjuncts, infinite_sign, operator
from referee.language import Expr, Name
from referee.language.syntax import COMPARISONS
from referee.language.terms import ZERO, remembered
from referee.prove.matching import unguarded
from referee.prove.polynomials.certificates import Setting, leaves
from referee.prove.polynomials.reductions import Path
from referee.prove.polynomials.search import steps
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.terms import ORDERS, constant, equal, written

_MOST_ATOMS, _MOST_FACTS = 16, 40
_MOST_CASES = 16
_SPARE = 4
_DEEPEST_LONG = 3
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def by_certificate(goal: Goal, *, thorough: bool = False) -> None:
    """An inequality between quotients of polynomials in variables, square roots, `abs`, `max` and `min`."""
    require(goal.statement.head in ORDERS and _is_comparison(goal.statement) and goal.statement.free)
    facts, atoms = _relevant(goal)
    require(len(atoms) <= _MOST_ATOMS and len(facts) <= _MOST_FACTS)
    require(all(_is_tied(atom, facts) for atom in _atoms(goal.statement)))
    assumed = {atom for fact in facts for atom in _atoms(fact) if atom.head == "abs" and _radicand(atom)}
    _by_cases(goal, [atom for atom in atoms if atom.head in ("max", "min") or atom in assumed], thorough)


def by_a_long_certificate(goal: Goal) -> None:
    """With most of the work that is left, so not for a goal that lies deep in a guess."""
    require(len(goal.ancestors) <= _DEEPEST_LONG)
    by_certificate(goal, thorough=True)


def _is_comparison(statement: Expr) -> bool:
    return statement.head in COMPARISONS and all(
        side.type.kind == "scalar" and not infinite_sign(side) for side in statement.args
    )


def _atoms(statement: Expr) -> list[Expr]:
    """Each is followed by those under its root."""
    return [atom for side in statement.args for atom in _within(side)]


def _radicand(atom: Expr) -> Expr | None:
    if atom.head == "abs" and atom.args[0].known("real"):
        return written("x^2", x=atom.args[0])
    is_root = atom.head == "sqrt" or (atom.head == "^" and 2 * (constant(atom.args[1]) or 0) == 1)
    return unguarded(atom.args[0]) if is_root else None


def _is_tied(atom: Expr, facts: list[Expr]) -> bool:
    """Whether there is anything to go by but its being real."""
    is_plain = atom.known("real") or _radicand(atom) is not None
    return is_plain or any(atom in _atoms(fact) for fact in facts)


@remembered
def _within(term: Expr) -> tuple[Expr, ...]:
    found: list[Expr] = []
    for atom in leaves(term):
        radicand = _radicand(atom)
        inner = [radicand] if radicand else atom.args if atom.head in ("max", "min") else []
        found += [atom, *(part for operand in inner for part in _within(operand))]
    return tuple(found)


def _facts(goal: Goal) -> list[Expr]:
    found = []
    for fact in goal.context.facts.values():
        for part in conjuncts(fact.formula) if not fact.symbols and fact.role != "value" else ():
            if part.head == "not" and part.args[0].head in _OPPOSITES:
                part = operator(_OPPOSITES[part.args[0].head], *part.args[0].args)
            if _is_comparison(part) and part.args[0].head != "im":
                found.append(part)
    return list(dict.fromkeys(found))


def _relevant(goal: Goal) -> tuple[list[Expr], list[Expr]]:
    """The facts that a chain of shared atoms joins to the goal, and those atoms, innermost last."""
    facts, chosen = _facts(goal), [goal.statement]
    atoms: dict[Expr, None] = {}
    while fresh := [atom for statement in chosen for atom in _atoms(statement) if atom not in atoms]:
        atoms |= dict.fromkeys(fresh)
        chosen = [fact for fact in facts if any(atom in atoms for atom in _atoms(fact))]
    return chosen if atoms else [], list(atoms)


def _by_cases(goal: Goal, extremes: list[Expr], thorough: bool) -> None:
    """Each `max` and `min` is one of its arguments, and `abs(x)` is `max(x, -x)`."""
    if not extremes:
        _by_polynomials(goal, thorough)
        return
    require(prod(max(2, len(extreme.args)) for extreme in extremes) <= _MOST_CASES)
    extreme, *rest = extremes
    sign = "<=" if extreme.head == "min" else ">="
    values = (*extreme.args, operator("negate", *extreme.args)) if extreme.head == "abs" else extreme.args
    for value in values:
        order = [operator(sign, value, other) for other in values if other != value]
        with goal.subgoal(goal.statement, assume=[both(equal(extreme, value), *order)]) as case:
            _by_cases(case, rest, thorough)
    goal.close(effort=1)


def _by_polynomials(goal: Goal, thorough: bool) -> None:
    facts, atoms = _relevant(goal)
    roots = [(atom, radicand) for atom in reversed(atoms) if (radicand := _radicand(atom))]
    squares = [equal(written("x^2", x=atom), radicand) for atom, radicand in roots]
    signs = [
        operator(">" if (constant(_radicand(atom) or ZERO) or 0) > 0 else ">=", atom, ZERO)
        for atom in atoms
        if not isinstance(atom, Name) and (atom.known("nonnegative") or _radicand(atom))
    ]
    setting = Setting(goal.statement, [*facts, *signs, *squares], spare=_SPARE)
    named = list(zip(setting.reader.ring.gens(), setting.atoms.values(), strict=True))
    defined = [x for x, atom in named if atom and not isinstance(atom, Name)]
    path = Path(setting.problem, defined, [x for x, atom in named if atom is None])
    lines = steps(path, goal.budget, thorough=thorough)
    for (atom, radicand), square in zip(roots, squares, strict=True):
        if atom.head != "abs" and square not in facts:
            if not radicand.known("nonnegative"):
                goal.aside(operator(">=", radicand, ZERO))
            goal.have(both(square, operator(">=", atom, ZERO), written("im(x) == 0", x=atom)))
    setting.close(goal, lines)
