"""Identities between matrices, traces and quadratic forms for all sizes, by completing what is known."""

from functools import partial, reduce

from flint import fmpq

from referee.kernel.connectives import operator
from referee.language import Expr
from referee.language.terms import ONE, ZERO
from referee.prove.combining import Expansion, Monomial, Ring, Word, number
from referee.prove.matching import shifted, unguarded
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.matrices.algebra import (
    MOST_RULES,
    Algebra,
    Shares,
    eye,
    factors_of,
    gram_of,
    traced,
)
from referee.prove.tactics.matrices.completion import Share
from referee.prove.tactics.sums.elements import atoms
from referee.prove.tactics.sums.steps import telescoped
from referee.prove.tactics.terms import equal, parts, product, rewritten, written
from referee.vocabulary import CORE
from referee.vocabulary.facts import is_single

_RING = ("+", "-", "negate", "@", "scale", "H", "T", "eye", "zeros", "matrix_power")
_SHORT_OVERLAP, _WORK, _MOST_EQUATIONS = 5, 50, 6


def by_matrix_algebra(goal: Goal) -> None:
    """Rules are added until the sides differ by nothing, or by terms whose coefficients vanish."""
    require(goal.statement.head == "==" and goal.statement.args[0].is_matrix)
    algebra, difference = Algebra(goal), operator("-", *goal.statement.args)
    expansion, rules = algebra.meet(algebra(difference)), algebra.rules
    while algebra.remainder(expansion) and rules.count < MOST_RULES and rules.advance():
        goal.budget.spend(0.25)
    remainder, taken = rules.reduced(expansion)
    coefficients: dict[Word, Expansion] = {}
    for (scalars, word), x in remainder.items():
        coefficients.setdefault(word, {})[scalars, ()] = x
    require(all(any(scalars for scalars, _ in coefficient) for coefficient in coefficients.values()))
    hints, rest, nothing = algebra.reasons(taken, difference), [], []
    for word, coefficient in coefficients.items():
        matrix = algebra.matrix({((), word): fmpq(1)}, difference.rows, difference.columns)
        goal.show(equal(factor := algebra.scalar(coefficient), ZERO))
        rest.append(operator("*", factor, matrix))
        nothing.append(operator("*", ZERO, matrix))
    if coefficients:
        left, right = (reduce(partial(operator, "+"), terms) for terms in (rest, nothing))
        goal.have(equal(difference, left), *hints)
        goal.have(equal(left, right))
        goal.have(equal(difference, right))
    goal.close(*hints * (not coefficients))


def by_simplifying(goal: Goal) -> None:
    """Inside words such as `tr` and `norm`, each matrix becomes its remainder. A trace is turned to suit."""
    calls = [node for node in parts(goal.statement) if node.head not in (*_RING, "==", "!=")]
    calls += [CORE.kinds["scalar"](side) for side in goal.statement.args if is_single(side)]
    operands = [(call, matrix) for call in calls for matrix in _operands(call) if matrix.head in _RING]
    require(operands)
    algebra, simpler = Algebra(goal), {}
    for _, matrix in operands:
        algebra.meet(algebra(matrix))
    require(algebra.rules.count)
    algebra.complete(_SHORT_OVERLAP)
    for call, matrix in operands:
        if gram_of(call) or traced(call):
            old = written("x^2", x=call) if gram_of(call) else call
            if is_single(matrix):
                remainder, taken = algebra.rules.reduced(algebra(matrix))
                shares: Shares = {ONE: taken} if taken else {}
            else:
                remainder, shares = algebra.trace_remainder(algebra(matrix), matrix.rows, real=False)
            new, hints, is_simpler = algebra.trace(remainder), algebra.trace_reasons(shares), bool(shares)
        else:
            remainder, taken = algebra.rules.reduced(algebra(old := matrix))
            new = algebra.matrix(remainder, matrix.rows, matrix.columns)
            hints, is_simpler = algebra.reasons(taken, matrix), bool(taken)
        if is_simpler:
            goal.have(equal(old, new), *hints)
            simpler[old] = new
    require(simpler)
    if not goal.closes():
        goal.briefly(_WORK, lambda goal: goal.reduce_to(rewritten(goal.statement, simpler)))


def by_eliminating(goal: Goal) -> None:
    """Each quadratic form is a number, and completion finds equations between these alone."""
    forms = [atom for atom in atoms(goal.statement) if (inner := traced(atom)) and is_single(inner)]
    require(len(forms) > 1 and any(parts(form, "inv") for form in forms))
    algebra = Algebra(goal)
    for form in forms:
        algebra.meet(algebra(form))
    algebra.complete(_SHORT_OVERLAP + 1)
    found = {}
    for rule in algebra.rules.unsized:
        multiple = next(iter(rule.weights))
        first = algebra.factors[multiple.before[0]] if multiple.before else multiple.equation.left
        if first.is_matrix and first.rows == ONE:
            found[frozenset(rule.difference)] = rule
    require(found)
    for rule in list(found.values())[:_MOST_EQUATIONS]:
        reasons = algebra.reasons([Share(fmpq(1), (), (), rule, ())], eye(ONE), traces=True)
        goal.have(equal(algebra.scalar(rule.difference), ZERO), *reasons)
    goal.close(effort=1)


def by_linearity(goal: Goal) -> None:
    """In an equation, the trace of a sum of matrices becomes the sum of their traces."""
    sums = {}
    for node in parts(goal.statement, "tr") if goal.statement.head == "==" else ():
        scalars, factors = factors_of(node.args[0])
        if whole := next((factor for factor in factors if factor.head == "sum"), None):
            require(factors.count(whole) == 1 and whole.indices[0].name not in node.free)
            term = product([*scalars, *(whole.body if factor == whole else factor for factor in factors)])
            sums[node] = whole.over(written("tr(X)", X=term))
    require(sums)
    goal.briefly(_WORK, lambda goal: goal.reduce_to(rewritten(goal.statement, sums)))


def _operands(call: Expr) -> list[Expr]:
    inner = gram_of(call) or traced(call)
    return [inner] if inner else [unguarded(arg) for arg in call.args if arg.is_matrix]


def by_matrix_telescoping(goal: Goal) -> None:
    """The terms of a sum are differences of one of their own products, once its powers are gathered."""
    sums, ring = [node for node in parts(goal.statement, "sum") if node.is_matrix], Ring()
    require(goal.statement.head == "==" and sums and parts(sums[0].body, "matrix_power"))

    def by_differences(goal: Goal, monomial: Monomial, x: fmpq) -> None:
        factors = reduce(_gathered, (ring.factors[k] for k in monomial[1]), list[Expr]())
        g = ring.product((), ring.product(monomial[0], number(-x)), *factors)
        goal.reduce_to(rewritten(goal.statement, {sums[0]: telescoped(goal, sums[0], g)}))

    terms = list(ring(sums[0].body).items())[:4]
    goal.first(partial(by_differences, monomial=monomial, x=x) for monomial, x in terms if monomial[1])


def _gathered(factors: list[Expr], last: Expr) -> list[Expr]:
    for a, b in ((factors[-1], last), (last, factors[-1])) if factors else ():
        if a.head == "matrix_power" and a.args[0] == b:
            return [*factors[:-1], operator("^", b, shifted(a.args[1], 1))]
    return [*factors, last]
