"""Writes the gap of an inequality as multiples of facts plus weighted squares, and makes steps of that."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from referee.kernel.connectives import conjuncts, linked, operator
from referee.kernel.polynomial import Polynomial
from referee.kernel.proof import Rejected
from referee.language import Expr
from referee.language.terms import ONE, ZERO
from referee.prove.derivation import Reference
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.gram import facts
from referee.prove.tactics.gram.facts import Known
from referee.prove.tactics.gram.multipliers import solution
from referee.prove.tactics.gram.quotients import CONSTANT, factors_of
from referee.prove.tactics.gram.reading import Form, Parameters, Reading, combination, gap
from referee.prove.tactics.gram.system import Square, System, squares
from referee.prove.tactics.terms import ORDERS, constant, parts, total, written
from referee.solvers.semidefinite import Program
from referee.vocabulary import CORE

Term = tuple[Expr, Known]
"""A coefficient, and the fact whose gap it multiplies."""
_STRICT = ("<", ">")
_MOST_FORCED = 10
_TERMS_OF_A_STEP = 8


@dataclass(frozen=True)
class Cone:
    """A quadratic form that is not negative at any combination of some atoms."""

    atoms: Sequence[Expr]
    inner: Callable[[Expr, Expr], Polynomial]
    at: Callable[[Expr], Known]
    weight: Known | None = None


def _of_vectors(reading: Reading, goal: Goal, atoms: Sequence[Expr], weight: Known | None) -> Cone:
    matrix = weight and weight.statement.args[0]

    def inner(u: Expr, v: Expr) -> Polynomial:
        right = reading(matrix) * reading(v) if matrix else reading(v)
        return reading.normal.trace(reading(u).flipped(True, True) * right).real

    def at(u: Expr) -> Known:
        # In dimension 1, a combination of vectors is a number.
        u = u if u.is_matrix else CORE.kinds["matrix"](u)
        if not (weight and matrix):
            return Known(written("a^2 >= 0", a=facts.length(u)))
        form = written("dot(u, W*u)" if constant(u.columns) == 1 else "tr(u.H*W*u)", u=u, W=matrix)
        statement = written("a >= 0" if form.known("real") else "re(a) >= 0", a=form)
        return Known(statement, (goal.lemma("semidefinite-form", W=matrix, V=u),), (weight,))

    return Cone(atoms, inner, at, weight)


def _is_real(reading: Reading, fact: Known) -> bool:
    statement = fact.statement
    return statement.head != "is_psd" and not statement.args[0].is_matrix and reading(gap(statement)).is_real


def _gathered(
    reading: Reading, goal: Goal, known: Sequence[Known], with_lengths: bool
) -> tuple[list[Known], list[Cone]]:
    """The real comparisons that follow from what is known, and the cones of the atoms that they mention."""
    known = [*known, *(new for fact in known for new in facts.consequences(reading, goal, fact))]
    statements, cones = [goal.statement, *(fact.statement for fact in known)], []
    if with_lengths:
        lengths, more = facts.of_lengths(reading, goal, statements, known)
        require(lengths)
        known += more
        square = partial(written, "a^2 >= 0")
        cones.append(
            Cone([*lengths, ONE], lambda a, b: reading(operator("*", a, b)), lambda a: Known(square(a=a)))
        )
    scalars = [fact for fact in known if _is_real(reading, fact)]
    gaps = [reading(gap(statement)) for statement in (goal.statement, *(f.statement for f in scalars))]
    gaps += [cone.inner(a, a) for cone in cones for a in cone.atoms]
    weights = {reading(f.statement.args[0]): f for f in reversed(known) if f.statement.head == "is_psd"}
    equations = [fact for fact in known if fact.statement.head == "==" and fact.statement.args[0].is_matrix]
    gaps += [
        reading(written("fro(a - b)^2", a=f.statement.args[0], b=f.statement.args[1]))
        for f in equations
        if constant(f.statement.args[0].columns) == 1
    ]
    products = sorted(set[int]().union(*map(reading.geometric, gaps)) - reading.unknowns.squares.keys())
    atoms = sorted(dict.fromkeys(u for k in products for u in reading.halves(k)), key=lambda u: u.nodes)
    atoms += [written("1j*u", u=u) for u in atoms if reading.imaginary.intersection(products)]
    scalars += [new for fact in equations for new in facts.tested(fact, atoms)]
    groups: dict[tuple[Polynomial, Polynomial], list[Expr]] = {}
    for u in atoms:
        groups.setdefault((reading(u).rows, reading(u).columns), []).append(u)
    for (rows, _), group in groups.items():
        fitting = [fact for matrix, fact in weights.items() if matrix.rows == rows]
        cones += [_of_vectors(reading, goal, group, weight) for weight in (None, *fitting)]
    present = frozenset[int]().union(*(value.unknowns for value in gaps))
    present = present.union(*(p.unknowns for k, p in reading.unknowns.reciprocals.items() if k in present))
    for k, term in list(reading.terms.items()):
        if term.type.kind == "scalar" and k in present and k not in reading.products:
            scalars += facts.of_atom(goal, term)
    scalars.append(Known(operator(">", ONE, ZERO)))
    return list({reading(fact.statement): fact for fact in reversed(scalars)}.values())[::-1], cones


class _Problem:
    """The semidefinite program of one goal."""

    def __init__(
        self, reading: Reading, statement: Expr, known: Sequence[Known], cones: Sequence[Cone]
    ) -> None:
        target, *gaps = (reading(gap(s)) for s in (statement, *(fact.statement for fact in known)))
        inner = [
            {(u, v): c.inner(u, v) for k, u in enumerate(c.atoms) for v in c.atoms[: k + 1]} for c in cones
        ]
        self.read = read = Parameters(reading, [target, *gaps, *(x for gram in inner for x in gram.values())])
        self.target, self.is_strict = read(target), statement.head in _STRICT
        forms = {fact: form for fact, value in zip(known, gaps, strict=True) if (form := read(value))}
        self.hypotheses = {
            fact: form[()]
            for fact, form in forms.items()
            if form.keys() == {()} and not form[()].is_constant and fact.statement.head != "=="
        }
        self.facts = {
            fact: form
            for fact, form in forms.items()
            if form.keys() != {()} or (form[()].is_constant and fact.statement.head in _STRICT)
        }
        self.cones = [
            (cone, {pair: read(x) for pair, x in gram.items()})
            for cone, gram in zip(cones, inner, strict=True)
        ]
        while self._pruned():
            pass
        if self.target:
            self._connected()
        scalars = (
            part for s in (statement, *(f.statement for f in self.facts)) for part in parts(s, "+", "-")
        )
        values = (
            read(x).get(())
            for part in scalars
            if not part.is_matrix and (x := reading(part)).unknowns <= read.found and x.is_real
        )
        self.familiar = [x.above for x in values if x]

    def _pruned(self) -> bool:
        """Leaves out each fact and each square that has a term which nothing could cancel."""
        entries = (form for _, gram in self.cones for form in gram.values())
        uses = Counter(key for form in (self.target, *self.facts.values(), *entries) for key in form)
        before = uses.total()

        def is_usable(form: Form) -> bool:
            return bool(form) and all(uses[key] > 1 for key in form)

        self.facts = {fact: form for fact, form in self.facts.items() if is_usable(form)}
        for k, (cone, gram) in enumerate(self.cones):
            atoms = [u for u in cone.atoms if is_usable(gram[u, u])]
            kept = {pair: form for pair, form in gram.items() if pair[0] in atoms and pair[1] in atoms}
            self.cones[k] = replace(cone, atoms=atoms), kept
        left = (*self.facts.values(), *(form for _, gram in self.cones for form in gram.values()))
        return len(self.target) + sum(map(len, left)) < before

    def _connected(self) -> None:
        """Leaves out what no chain of shared terms joins to the target."""
        keys = [frozenset[Any](form) - {()} for form in self.facts.values()]
        whole = [frozenset[Any]().union(*gram.values()) - {()} for _, gram in self.cones]
        near = linked(frozenset[Any](self.target), [*keys, *whole])
        self.facts = {f: form for (f, form), own in zip(self.facts.items(), keys, strict=True) if own <= near}
        self.cones = [cone for cone, own in zip(self.cones, whole, strict=True) if own <= near]

    def solved(
        self, spend: Callable[[float], object], forced: tuple[Cone, Expr] | None = None
    ) -> tuple[list[Term], list[tuple[Cone, Expr, Expr]]]:
        """The multiples of facts, and each square's cone, weight and root. One atom may be `forced` in."""
        program, rows = Program(), {key: {CONSTANT: -x} for key, x in self.target.items()}
        multipliers = {
            f: program.free() if f.statement.head == "==" else program.nonnegative() for f in self.facts
        }
        columns = {multipliers[fact]: form for fact, form in self.facts.items()}
        blocks = [(cone, gram, program.matrix(len(cone.atoms))) for cone, gram in self.cones if cone.atoms]
        for cone, gram, block in blocks:
            for (u, v), form in gram.items():
                place = block[cone.atoms.index(u), cone.atoms.index(v)]
                columns[place] = {key: x.times(2 - (u == v)) for key, x in form.items()}
        for unknown, form in columns.items():
            for key, x in form.items():
                rows.setdefault(key, {})[unknown] = x
        for cone, _, block in blocks:
            if forced and forced[0] is cone:
                place = cone.atoms.index(forced[1])
                rows[(CONSTANT,)] = {block[place, place]: self.read.one, CONSTANT: -self.read.one}
        strict = [k for fact, k in multipliers.items() if self.is_strict and fact.statement.head in _STRICT]
        require(all(row.keys() != {CONSTANT} for row in rows.values()) and (strict or not self.is_strict))
        signs = [x.above * x.below for x in self.hypotheses.values()]
        system = System(
            self.read.ring,
            program.unknowns,
            list(rows.values()),
            program.blocks,
            signs,
            self.familiar,
            strict,
        )
        values = required(solution(system, spend))
        point = system.points[:1] if system.parameters else np.ones((1, self.read.ring.nvars()))
        write = partial(self.read.written, point=point)
        terms = [(write(values[k]), fact) for fact, k in multipliers.items() if values[k]]
        entries = (x for form in (self.target, *self.facts.values()) for x in form.values())
        positive = (x.above for fact, x in self.hypotheses.items() if fact.statement.head in _STRICT)
        safe = factors_of(
            *(x.below for x in entries), *(values[k].below for k in multipliers.values()), *positive
        )

        def cost(square: Square) -> tuple[int, int]:
            risky = [f for f in factors_of(*(x.below for x in square[1])) if f not in safe]
            return len(risky), sum(x.size for x in square[1])

        found = []
        for cone, _, block in blocks:
            for weight, vector in required(squares(block, values, cost)):
                root = combination((write(x), u) for x, u in zip(vector, cone.atoms, strict=True) if x)
                found.append((cone, write(weight), root))
        return terms, found


def vanishing(goal: Goal, known: Sequence[Known]) -> list[tuple[Known | None, Expr]]:
    """Vectors at which the facts seem to force a form to 0. While they stay, there may be no certificate."""
    reading = Reading()
    problem = _Problem(
        reading, operator(">=", ZERO, ZERO), *_gathered(reading, goal, known, with_lengths=False)
    )
    options = [(cone, u) for cone, _ in problem.cones for u in reversed(cone.atoms)]
    for cone, atom in options[:_MOST_FORCED]:
        with suppress(Rejected):
            found = problem.solved(goal.budget.spend, (cone, atom))[1]
            return [(cone.weight, root) for other, _, root in found if other is cone]
    return []


def by_certificate(
    goal: Goal, known: Sequence[Known], where_zero: Callable[[Goal, Expr], object], *, with_lengths: bool
) -> None:
    """`where_zero` is to show the goal under an equation at which the certificate would divide by 0."""
    reading = Reading()
    problem = _Problem(reading, goal.statement, *_gathered(reading, goal, known, with_lengths))
    require(problem.target)
    terms, found = problem.solved(goal.budget.spend)
    terms += [(weight, cone.at(root)) for cone, weight, root in found]
    for fact in problem.hypotheses:
        hints = fact.cited(goal)
        holders = (f.formula for f in goal.context.facts.values() if fact.statement in conjuncts(f.formula))
        if not (gap(fact.statement).known("nonnegative") and fact.statement.head == ">=") and not any(
            map(facts.is_scalar, holders)
        ):
            goal.have(fact.statement, *hints)
    groups = [terms[k : k + _TERMS_OF_A_STEP] for k in range(0, len(terms), _TERMS_OF_A_STEP)]
    rest = reading(operator("-", gap(goal.statement), total(map(_total, groups))))
    _conclude(goal, groups, Parameters(reading, [rest]).divisors() if rest.terms else None, where_zero)


def _total(terms: Sequence[Term]) -> Expr:
    return combination((coefficient, gap(fact.statement)) for coefficient, fact in terms)


def _conclude(
    goal: Goal,
    groups: list[list[Term]],
    divisors: list[Expr] | None,
    where_zero: Callable[[Goal, Expr], object],
) -> None:
    """With no `divisors`, the terms add up to the gap by multiplying out."""
    conditions = [operator("!=", divisor, ZERO) for divisor in divisors or ()]
    for divisor, condition in zip(divisors or (), conditions, strict=True):
        if not goal.succeeds(partial(facts.show_scalar, statement=condition, by_tactics=False)):
            with goal.subgoal(goal.statement, assume=[equation := operator("==", divisor, ZERO)]) as case:
                where_zero(case, equation)
            with goal.subgoal(goal.statement, assume=[condition]) as case:
                _conclude(case, groups, divisors, where_zero)
            goal.close()
            return
    for terms in groups:
        _add_up(goal, terms)
    if divisors is not None:
        identity = operator("==", gap(goal.statement), total(map(_total, groups)))
        with facts.seeing_only(goal, identity, conditions.__contains__) as step:
            step.close(effort=1)
    goal.close()


def _add_up(goal: Goal, terms: Sequence[Term]) -> None:
    """The step that their sum is not negative. For a strict goal it is positive if it can be."""
    hints: list[Reference] = []
    is_wanted = goal.statement.head in _STRICT
    strict = next((fact for _, fact in terms if is_wanted and fact.statement.head in _STRICT), None)
    for coefficient, fact in terms:
        hints += fact.cited(goal)
        if coefficient.free and fact.statement.head == "==":
            hints.append(goal.lemma("multiply", a=gap(fact.statement), b=ZERO, c=coefficient))
        elif coefficient.free:
            if fact is strict or not coefficient.known("nonnegative"):
                facts.show_scalar(goal, operator(">" if fact is strict else ">=", coefficient, ZERO))
            hints.append(goal.lemma("product-sign", a=coefficient, b=gap(fact.statement)))
    # In dimension 1 a step may come back from its text with other guards.
    used = {str(fact.statement) for _, fact in terms}

    def is_needed(fact: Expr) -> bool:
        others = [part for part in conjuncts(fact) if part.head in ORDERS and not facts.is_scalar(part)]
        return not others or not used.isdisjoint(map(str, others))

    with facts.seeing_only(goal, operator(">" if strict else ">=", _total(terms), ZERO), is_needed) as step:
        step.close(*hints)
