"""Goals that come down to the semidefinite order: blocks, extreme eigenvalues, norms and determinants."""

from collections.abc import Iterator
from functools import partial

from referee.kernel.connectives import conclusion_of, conjuncts, operator
from referee.language import Expr
from referee.language.terms import ONE, ZERO
from referee.prove.combining import Expansion
from referee.prove.derivation import Reference
from referee.prove.matching import primitive, unguarded
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.matrices.algebra import Algebra, adjoint, eye, factors_of, traced
from referee.prove.tactics.matrices.completion import order
from referee.prove.tactics.matrices.semidefinite import BOUNDS, by_squares, is_operator
from referee.prove.tactics.matrices.spectral import by_spectrum
from referee.prove.tactics.terms import (
    gap,
    givens,
    parts,
    rewritten,
    sides,
    total,
    written,
)
from referee.prove.tactics.terms import product as multiplied
from referee.vocabulary.facts import same_shape

_WORK = 50


def by_definition(goal: Goal) -> None:
    """`is_pd` is written out, in the goal and in the hypotheses."""
    statement, known = goal.statement, givens(goal.context)
    said = [part for fact in known if fact.head == "is_pd" for part in conjuncts(primitive(fact))]
    new = [part for part in said if part not in known]
    require(new or statement.head == "is_pd")
    goal.show(primitive(statement) if statement.head == "is_pd" else statement, assume=new)
    goal.close()


def _definite(goal: Goal, matrix: Expr) -> None:
    with goal.subgoal(written("det(A) != 0", A=matrix)) as inner:
        inner.close(*_regularity(inner, matrix))
    _semidefinite(goal, matrix)


def by_schur_complement(goal: Goal) -> None:
    """Four blocks, in the goal or in a hypothesis, give way to the Schur complement of a definite one."""
    facts = [fact for fact in (goal.statement, *givens(goal.context)) if fact.head == "is_psd"]
    blocks = [fact for fact in facts if fact.args[0].head == "block" and len(fact.args[0].args) == 5]
    require(blocks)
    statement, complements = goal.statement, []
    for fact in blocks:
        _, a, b, _, c = fact.args[0].args
        for name, pivot in (("schur-complement", a), ("schur-complement-last", c)):
            if goal.succeeds(partial(_definite, matrix=pivot)):
                lemma = goal.lemma(name, A=a, B=b, C=c)
                complement = conclusion_of(goal.context.instance(lemma.use)).args[1]
                goal.have(written("iff(p, q)", p=fact, q=complement), lemma)
                if fact == goal.statement:
                    statement = complement
                    break
                complements.append(complement)
    require(complements or statement != goal.statement)
    goal.show(statement, assume=complements)
    goal.close()


def by_the_order(goal: Goal) -> None:
    """A bound on an extreme eigenvalue or on a norm is a statement in the semidefinite order."""
    require(goal.statement.head in ("<=", ">="))
    small, large = sides(goal.statement)
    measure, t = (large, small) if large.head == "eig_min" else (small, large)
    require(measure.head in ("eig_min" if measure is large else "eig_max", "norm"))
    a = unguarded(measure.args[0])
    require(a.columns != ONE)
    if measure.head == "norm":
        text, lemma = "t^2*eye(m) - A*B", goal.lemma("norm-semidefinite", A=a, c=t)
    else:
        text, lemma = BOUNDS[measure.head], goal.lemma("eigenvalue-bounds", A=a, t=t)
    scalars, factors = factors_of(a)
    flipped = multiplied([*scalars, *map(adjoint, reversed(factors))])
    _by_either(goal, written(f"is_psd({text})", t=t, A=a, B=flipped, m=a.rows))
    goal.close(lemma, effort=1)


def _by_either(goal: Goal, statement: Expr) -> None:
    with goal.subgoal(statement) as inner:
        inner.first([by_squares, lambda goal: goal.briefly(_WORK, by_spectrum)])


def _acting_on(algebra: Algebra, expansion: Expansion, vector: Expr, *, sides: int) -> Expansion:
    """The M for which this may be `M*vector` or, with two sides, `vector.H*M*vector`."""
    (_, end), x = max(algebra(vector).items(), key=lambda item: order(item[0]))
    start = algebra.adjoint(end) * (sides - 1)
    return {
        (scalars, word[len(start) : -len(end)]): y / x**sides
        for (scalars, word), y in expansion.items()
        if len(word) >= sides * len(end) and word[: len(start)] == start and word[-len(end) :] == end
    }


def by_the_operator(goal: Goal) -> None:
    """A bound `norm(M*x) <= c*norm(x)` is one on the norm of M, and `dot(x, M*x) >= 0` is `is_psd(M)`."""
    statement = goal.statement
    require(statement.head in ("<=", ">=") and any(is_operator(node) for node in parts(statement)))
    small, large = sides(statement)
    calls = [call for call in parts(statement, "norm", "dot") if call.args[0].columns == ONE]
    algebra = Algebra(goal)
    if small.head == "norm" and small in calls:
        length = required(next((call for call in parts(large, "norm") if call in calls), None))
        x, image = length.args[0], algebra(small.args[0])
        matrix = algebra.matrix(_acting_on(algebra, image, x, sides=1), small.args[0].rows, x.rows)
        factor = large.args[large.args[0] == length] if large.head == "*" and length in large.args else ONE
        factor = factor if factor != ONE else rewritten(large, {length: ONE})
        require(
            algebra(operator("*", matrix, x)) == image
            and algebra(large) == algebra(operator("*", factor, length))
        )
        goal.briefly(1.5 * _WORK, lambda goal: goal.show(written("norm(M) <= c", M=matrix, c=factor)))
        goal.have(written("norm(M)*y <= c*y", M=matrix, c=factor, y=length))
        goal.close(goal.lemma("norm-product", A=matrix, B=x))
    else:
        vectors = [node for node in parts(statement) if node.is_matrix and node.columns == ONE != node.rows]
        names = {name for vector in vectors for name in parts(vector, "name") if name in vectors}
        x = required(min((v for v in vectors if names <= {*parts(v)}), key=lambda v: v.nodes, default=None))
        forms = algebra.in_traces(gap(statement))
        inner = _acting_on(algebra, forms, x, sides=2)
        matrix = algebra.matrix(inner, x.rows, x.rows)
        require(inner and not any(traced(algebra.factors[k]) for scalars, _ in inner for k in scalars))
        require(algebra(written("x.H*M*x", x=x, M=matrix)) == forms)
        with goal.subgoal(written("is_psd(M)", M=matrix)) as each:
            each.briefly(_WORK, by_spectrum)
        goal.close(goal.lemma("semidefinite-trace", P=matrix, Q=eye(ONE), U=x, c=ONE))


def _summands(matrix: Expr) -> list[Expr]:
    return [term for side in matrix.args for term in _summands(side)] if matrix.head == "+" else [matrix]


def _regularity(goal: Goal, matrix: Expr) -> Iterator[Reference]:
    """The lemmas that follow its form, by which its determinant may be seen to be no zero."""
    inner = [arg for arg in matrix.args if arg.is_matrix and same_shape(arg, matrix)]
    match matrix.head, matrix.args:
        case "scale", (c, a):
            yield goal.lemma("determinant-scale", c=c, A=a)
            yield goal.lemma("power-nonzero", z=c, p=a.rows)
        case "inv", (a,):
            yield goal.lemma("determinant-inverse", A=a)
        case "@", (a, b) if inner:
            yield goal.lemma("determinant-product", A=a, B=b)
        case "T" | "H", (a,):
            yield goal.lemma("determinant-adjoint", A=a)
        case "+", _:
            terms = _summands(matrix)
            inner = [term for term in terms if term.head != "@" and term.known("psd")]
            for term in inner:
                rest = total(other for k, other in enumerate(terms) if k != terms.index(term))
                if goal.succeeds(partial(_semidefinite, matrix=rest)):
                    yield goal.lemma("determinant-order", A=term, B=matrix)
        case _:
            facts = (fact.args[0] for fact in givens(goal.context) if fact.head == "is_psd")
            lower = [fact.args[1] for fact in facts if fact.head == "-" and fact.args[0] == matrix]
            yield from (goal.lemma("determinant-order", A=below, B=matrix) for below in lower)
            inner = [
                below for below in lower if below.args and not matrix.args and matrix not in parts(below)
            ]
    for part in inner:
        goal.budget.spend(0.1)
        yield from _regularity(goal, part)


def _semidefinite(goal: Goal, matrix: Expr) -> None:
    with goal.subgoal(written("is_psd(A)", A=matrix)) as inner:
        (Goal.close if matrix.known("psd") else by_squares)(inner)


def by_definiteness(goal: Goal) -> None:
    """A determinant is positive if its matrix exceeds a definite one: a term, or one of a hypothesis."""
    statement = goal.statement
    require(statement.head in ("!=", "<", ">") and ZERO in statement.args)
    determinant = unguarded(statement.args[statement.args[0] == ZERO])
    require(determinant.head == "det")
    hints = list(_regularity(goal, determinant.args[0]))
    require(hints)
    goal.close(*hints)
