"""Determinants, Kronecker products and blocks: lemmas, read from left to right, take them apart."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from referee.kernel.connectives import conclusion_of, conjuncts, operator
from referee.kernel.proof import Rejected
from referee.language import Expr, Number
from referee.language.sizes import same_size
from referee.language.terms import ONE
from referee.library import library
from referee.prove.matching import Terms, Values, instances, unguarded
from referee.prove.tactics.generalising import in_numbers, is_transcendental
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.matrices.algebra import factors_of
from referee.prove.tactics.terms import (
    ORDERS,
    equal,
    givens,
    parts,
    product,
    rewritten,
    written,
)

_EXPANSIONS = (
    *("kron-product", "kron-adjoint", "kron-inverse", "kron-determinant", "kron-norm", "kron-identity"),
    *("determinant-scalar", "determinant-identity", "determinant-product", "determinant-adjoint"),
    *("determinant-scale", "determinant-inverse", "determinant-power", "determinant-exponential"),
    *("determinant-update", "schur-determinant", "block-product", "block-trace"),
    *("diagonal-determinant", "diagonal-product-trace"),
)
_MOST_REWRITES, _WORK = 16, 40


def by_expanding(goal: Goal) -> None:
    require(
        goal.statement.head in (*ORDERS, "==", "!=") and parts(goal.statement, "kron", "det", "block", "diag")
    )
    _rewrite(goal, _EXPANSIONS)


def _rewrite(goal: Goal, lemmas: Sequence[str]) -> None:
    """Innermost terms first. Each equation is a step, and the goal follows from what is left."""
    statement, seen, count = goal.statement, set[Expr](), 0
    while count < _MOST_REWRITES and (nodes := [node for node in parts(statement) if node not in seen]):
        seen.add(node := min(nodes, key=lambda node: node.depth))
        ways = (partial(_equal, node, *rule) for rule in _rules(node, lemmas))
        with suppress(Rejected):
            statement, count = rewritten(statement, {node: goal.first(ways)}), count + 1
    require(count)

    def as_numbers(goal: Goal) -> None:
        require(is_transcendental(statement) and not parts(statement, "kron", "block"))
        if not goal.closes():
            goal.briefly(_WORK, lambda goal: in_numbers(goal, statement, givens(goal.context)))
            goal.close()

    goal.first([as_numbers, lambda goal: goal.briefly(2 * _WORK, lambda goal: goal.reduce_to(statement))])


def by_turning(goal: Goal) -> None:
    """By Sylvester's identity, a product may be turned in `det(eye(n) + A*B)`."""
    hints = []
    for node in parts(goal.statement, "det") if goal.statement.head == "==" else ():
        if (matrix := node.args[0]).head in ("+", "-") and any(side.head == "eye" for side in matrix.args):
            scalars, factors = factors_of(matrix.args[matrix.args[0].head == "eye"])
            scalars += [Number(-1)] * (matrix.head == "-")
            for k in range(1, len(factors)):
                hints.append(
                    goal.lemma("sylvester", A=product(scalars + factors[:k]), B=product(factors[k:]))
                )
    require(hints)
    goal.close(*hints)


def _rules(node: Expr, lemmas: Sequence[str]) -> Iterator[tuple[str, Values, Expr]]:
    """The lemmas with an equation whose left side is like the term, each with its values and right side."""
    for lemma in (library()[name] for name in lemmas):
        for equation in map(conclusion_of, conjuncts(lemma.general.conclusion)):
            if equation.head == "==" and equation.args[0].head == node.head:
                terms = Terms()
                terms.by_head[Terms.head(node)][node] = None
                for values in instances(equation.args[:1], lemma.assumed.symbols, {}, terms):
                    yield lemma.name, values, equation.args[1]


def _equal(node: Expr, name: str, values: Values, right: Expr, goal: Goal) -> Expr:
    for key, symbol in library()[name].fact.symbols.items():
        shape = (side.substitute(values) for side in symbol.type.shape)
        require(all(map(same_size, shape, values[key].type.shape)))
    if name == "determinant-update" and values["A"].head == "eye":
        # From the identity it leads back to the same form, which is progress only if that is 1 x 1.
        require(values["k"] == ONE)
        u = values["U"] if node.args[0].head == "+" else operator("negate", values["U"])
        right = written(f"det(eye(1) {node.args[0].head} V*U)", **values)
        goal.have(equal(node, right), goal.lemma("sylvester", A=u, B=values["V"]))
        return right
    value = right.substitute(values)
    if (
        name == "determinant-scalar"
        and (inner := values["A"]).head in ("+", "-")
        and inner.args[0].head == "eye"
    ):
        value = operator(inner.head, ONE, inner.args[1])
    goal.have(equal(node, value), goal.lemma(name, **values))
    return value


def by_blocks(goal: Goal) -> None:
    """An inverse of four blocks is multiplied out, and blocks are compared one by one."""
    statement = goal.statement
    require(statement.head == "==" and any(side.head == "block" for side in statement.args))
    blocks, other = sorted(map(unguarded, statement.args), key=lambda side: side.head != "block")
    require(len(blocks.args) == 5)
    if other.head == "inv":
        goal.show(written("X*Y == eye(m)", X=other.args[0], Y=blocks, m=blocks.rows))
        return goal.close(goal.lemma("inverse-unique", A=other.args[0], B=blocks))
    hints = []
    if other.head == "eye":
        hints = [goal.lemma("block-identity", m=blocks.args[1].rows, n=blocks.args[4].rows)]
        other = goal.context.instance(hints[0].use).args[-1].args[0]
    require(other.head == "block" and len(other.args) == 5)
    for pair in zip(blocks.args[1:], other.args[1:], strict=True):
        goal.show(equal(*pair))
    return goal.close(*hints)
