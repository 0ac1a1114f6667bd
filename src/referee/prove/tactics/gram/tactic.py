"""Brings a goal about vectors to one that is linear in their inner products, and looks for a certificate."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from referee.kernel.connectives import conjuncts, operator
from referee.kernel.formula import YES
from referee.kernel.proof import Rejected
from referee.language import Expr
from referee.language.terms import ONE
from referee.oracles.solver import entails
from referee.prove.derivation import Reference
from referee.prove.tactics.goal import Goal, citing, require
from referee.prove.tactics.gram import facts
from referee.prove.tactics.gram.certificate import by_certificate, vanishing
from referee.prove.tactics.gram.facts import Known
from referee.prove.tactics.gram.products import linearised
from referee.prove.tactics.gram.reading import Reading, gap
from referee.prove.tactics.terms import ORDERS, is_scalar_formula, known_facts, parts, written

Way = Callable[[Goal, Sequence[Known], int], None]

_DEEPEST_CASE = 4
_MOST_PAIRS = 3
_WORK = 120


class _Put(Known):
    """A fact with equations put in. One step does for them all."""

    def cited(self, goal: Goal) -> Sequence[Reference]:
        if self.statement not in known_facts(goal.context):
            hints = [hint for parent in self.parents for hint in parent.cited(goal)]
            used = {str(parent.statement) for parent in self.parents}
            if not goal.succeeds(partial(self._from, used=used, hints=hints)):
                goal.have(self.statement, *hints, effort=1)
        return ()

    def _from(self, goal: Goal, used: set[str], hints: Sequence[Reference]) -> None:
        with facts.seeing_only(
            goal, self.statement, lambda f: not used.isdisjoint(map(str, conjuncts(f)))
        ) as step:
            step.first(citing(*hints, effort=effort) for effort in (0, 1))


def by_gram_matrix(goal: Goal, *hints: Reference) -> None:
    """From the hypotheses in force, and from what the hints conclude. Those may be hundreds."""
    statement = goal.statement
    require(statement.head in (*ORDERS, "==") and statement.args[0].type.kind in ("scalar", "matrix"))
    said = [statement, *(fact for fact in known_facts(goal.context) if fact.free & statement.free)]
    require(hints or any(part.head in ("@", "dot", "norm", "fro") for fact in said for part in parts(fact)))
    reading, known = Reading(), facts.in_force(goal, hints)
    is_geometric = any(reading.geometric(reading(fact.statement)) for fact in known)
    if not is_geometric:
        # An identity needs hypotheses, or else it is one of algebra alone.
        is_bound = any(fact.statement.args[0].is_matrix and reading(fact.statement) != YES for fact in known)
        require(statement.head != "==" or (is_bound and not statement.args[0].is_matrix))
        inner = (part for part in parts(statement) if part.type.kind == "scalar" and part.head != "oo")
        require(any(reading.geometric(reading(part)) for part in inner))
    from_facts(goal, known, _WORK + len(hints))


def from_facts(goal: Goal, known: Sequence[Known], work: float) -> None:
    """It takes at most so much work, so that a failure leaves some to the other tactics."""
    reading = Reading()
    known = [fact for fact in known if fact.statement.head != "==" or reading(fact.statement) != YES]
    known += list(facts.implicit(reading, goal, [goal.statement, *(fact.statement for fact in known)]))
    goal.without(by_gram_matrix).briefly(work, partial(_prove, known=known, depth=_DEEPEST_CASE))


def _prove(goal: Goal, known: Sequence[Known], depth: int, then: Way | None = None) -> None:
    """Puts in the atoms that equations give."""
    reading, statement, used = Reading(), goal.statement, list[Known]()
    while found := next(((f, d) for f in known if (d := facts.definition(reading, f))), None):
        source, (atom, equation) = found
        values = {atom: equation.statement.args[1]}
        known = [
            fact
            if (new := facts.put(fact.statement, values)) == fact.statement
            else _Put(new, parents=(*(fact.parents if isinstance(fact, _Put) else [fact]), equation))
            for fact in known
            if fact is not source
        ]
        if (new := facts.put(statement, values)) != statement:
            statement, used = new, [*used, equation]
    if not used:
        (then or _by_form)(goal, known, depth)
        return
    with goal.subgoal(statement) as inner:
        inner.first([Goal.close, lambda g: (then or _by_form)(g, known, depth)])
    hints = [hint for equation in used for hint in equation.cited(goal)]
    goal.first(citing(*hints, effort=effort) for effort in (0, 1))


def _by_form(goal: Goal, known: Sequence[Known], depth: int) -> None:
    statement, reading = goal.statement, Reading()
    branching = [
        n
        for n in parts(statement, *facts.BRANCHING)
        if all(reading(x).is_real for x in n.args if x.type.kind == "scalar")
    ]
    if statement.args[0].type.shape not in ((), (ONE, ONE)):
        difference = gap(statement)
        _through(goal, [written("a^2 <= 0", a=facts.length(difference))], known, depth)
        goal.close(goal.lemma("norm-definite", A=difference))
    elif statement.head == "==":
        _through(
            goal,
            [written(text, a=statement.args[0], b=statement.args[1]) for text in ("a <= b", "a >= b")],
            known,
            depth,
        )
        goal.close()
    elif branching and depth:
        flat = (n for n in branching if not any(parts(x, *facts.BRANCHING) for x in _options(n, n.head)))
        _by_cases(goal, next(flat, branching[-1]), known, depth)
    elif found := facts.squaring(reading, goal, statement):
        squared, link, _, large = found
        with goal.subgoal(squared) as inner:
            _linearly(inner, known, depth)
        for part in (*link.needs, *facts.not_negative(large)):
            if not goal.holds(part):
                goal.show(part)
        goal.close(*link.hints)
    else:
        _linearly(goal, known, depth)


def _through(goal: Goal, statements: Sequence[Expr], known: Sequence[Known], depth: int) -> None:
    for statement in statements:
        with goal.subgoal(statement) as inner:
            _by_form(inner, known, depth)


def _options(node: Expr, head: str) -> list[Expr]:
    """The terms of which it is the least or the greatest. An absolute value is a maximum."""
    if node.head == "abs" and head != "min":
        return [node.args[0], operator("negate", node.args[0])]
    return [x for arg in node.args for x in _options(arg, head)] if node.head == head else [node]


def _by_cases(goal: Goal, node: Expr, known: Sequence[Known], depth: int) -> None:
    """By which of its arguments an absolute value, a maximum or a minimum is."""
    options, beats = _options(node, node.head), partial(operator, "<=" if node.head == "min" else ">=")
    scalars = list(filter(is_scalar_formula, known_facts(goal.context)))
    # A term that wins only in a tie needs no case, and its case would have no interior to sample.
    for value in options[::-1] if is_scalar_formula(node) else ():
        if any(x != value and entails(scalars, beats(x, value), 0) for x in options):
            options.remove(value)
    for value in options:
        conditions = [beats(value, x) for x in options if x != value]
        with goal.subgoal(goal.statement, assume=conditions) as case:
            _prove(case, [Known(operator("==", node, value)), *known, *map(Known, conditions)], depth - 1)
    goal.close()


def _degenerate(goal: Goal, known: Sequence[Known], depth: int) -> None:
    """Where a divisor is 0, as `L - mu` may be, the hypotheses often force an equation between vectors."""
    equations = []
    with suppress(Rejected):
        for weight, vector in vanishing(goal, known):
            if weight:
                matrix = weight.statement.args[0]
                _through(goal, [written("re(tr(u.H*W*u)) <= 0", u=vector, W=matrix)], known, depth)
                hint = goal.lemma("null-form", W=matrix, V=vector)
                equations.append(Known(facts.solved(operator("*", matrix, vector)), (hint,), (weight,)))
            else:
                _through(goal, [equation := facts.solved(vector)], known, depth)
                equations.append(Known(equation))
    _prove(goal, [*equations, *known], depth)


def _linearly(goal: Goal, known: Sequence[Known], depth: int) -> None:
    ways = (_by_certificates, _by_minors, _by_naming)
    goal.first(partial(way, known=known, depth=depth) for way in ways)


def _by_certificates(goal: Goal, known: Sequence[Known], depth: int) -> None:
    """With the squares of the lengths alone, and then with their products too."""

    def where_zero(case: Goal, equation: Expr) -> None:
        # If it is known already, putting it in did not remove the divisor.
        require(depth and equation not in known_facts(goal.context))
        _prove(case, [Known(equation), *known], depth - 1, _degenerate)

    goal.first(
        partial(by_certificate, known=known, where_zero=where_zero, with_lengths=flag)
        for flag in (False, True)
    )


def _by_naming(goal: Goal, known: Sequence[Known], depth: int) -> None:
    statement, values, assumed = linearised(goal)
    with goal.subgoal(statement, let=values, assume=assumed) as general:
        _by_certificates(general, [*known, *map(Known, assumed)], depth)
    goal.close(general.derivation.fact(**{x.name: value for x, value in values.items()}))


def _by_minors(goal: Goal, known: Sequence[Known], depth: int) -> None:
    """Where inner products are multiplied together, z3 is given the Gram matrix's minors of order 2."""
    reading = Reading()
    value = reading(gap(goal.statement))
    inner = reading.geometric(value) & reading.products.keys()
    is_linear = all(sum(k in inner for k in term) < 2 for term, _ in value.terms)
    bent = (node.args[-1] for node in parts(goal.statement, "abs", "sqrt", "/"))
    require(
        not is_linear or reading.geometric(value) - inner or any(reading.geometric(reading(x)) for x in bent)
    )
    statements = (goal.statement, *(fact.statement for fact in known))
    pairs = []
    for u, v in dict.fromkeys(node.args for statement in statements for node in parts(statement, "dot")):
        is_weighted = v.head == "@" and v.args[0].known("psd")
        weight, v = v.args if is_weighted else (written("eye(rows(u))", u=u), v)
        pairs += [{"W": weight, "u": u, "v": v}] * (u != v)
    require(pairs)
    for fact in known:
        reading.geometric(reading(fact.statement))
    # Past the three inner products of two vectors, z3 takes seconds to fail.
    effort = int(len(reading.products) <= 3)
    goal.close(
        *(goal.lemma("weighted-cauchy-schwarz", **pair) for pair in pairs[:_MOST_PAIRS]), effort=effort
    )
