"""Determinants, Kronecker products, blocks and spectra: lemmas, read from left to right, take them apart."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from referee.kernel.connectives import conjuncts, operator
from referee.kernel.proof import Rejected
from referee.language import Expr, Name
from referee.language.sizes import same_size
from referee.library import library
from referee.prove.derivation import Derivation
from referee.prove.matching import Terms, Values, instances, unguarded
from referee.prove.tactics.lemmas import cite
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.terms import ORDERS, parts, rewritten, written

_EXPANSIONS = (
    *("kron-product", "kron-adjoint", "kron-inverse", "kron-determinant", "kron-norm", "kron-identity"),
    *("determinant-scalar", "determinant-identity", "determinant-product", "determinant-adjoint"),
    *("determinant-scale", "determinant-inverse", "determinant-power", "determinant-exponential"),
    *("determinant-update", "schur-determinant", "block-product"),
)
_SPECTRA = ("spectral-mapping-definite", "spectral-mapping-power", "spectral-mapping")
_MOST_REWRITES = 16


def by_expanding(prover: Prover, d: Derivation) -> None:
    goal = d.goal.statement
    require(
        goal.head in (*ORDERS, "==") and any(node.head in ("kron", "det", "block") for node in parts(goal))
    )
    _rewrite(prover, d, _EXPANSIONS)


def by_spectrum(prover: Prover, d: Derivation) -> None:
    """An inequality about one Hermitian matrix is one about its eigenvalues."""
    goal = d.goal.statement
    matrices = {node for node in goal.walk() if isinstance(node, Name) and node.is_matrix}
    require(goal.head in ORDERS and len(matrices) == 1 and matrices.pop().known("hermitian"))
    _rewrite(prover, d, _SPECTRA)


def _rewrite(prover: Prover, d: Derivation, lemmas: Sequence[str]) -> None:
    """Innermost terms first. Each equation is a step, and the goal follows from what is left."""
    require(prover.open.count(prover.open[-1]) < 3)
    statement, seen, count = d.goal.statement, set[Expr](), 0
    while count < _MOST_REWRITES and (nodes := [node for node in parts(statement) if node not in seen]):
        seen.add(node := min(nodes, key=lambda node: node.depth))
        ways = (partial(_equal, prover, d, node, *rule) for rule in _rules(node, lemmas))
        with suppress(Rejected):
            statement, count = rewritten(statement, {node: prover.first(d, ways)}), count + 1
    require(count)
    prover.show(d, statement)
    prover.close(d)


def _rules(node: Expr, lemmas: Sequence[str]) -> Iterator[tuple[str, Values, Expr]]:
    """The lemmas with an equation whose left side is like the term, each with its values and right side."""
    for lemma in (library()[name] for name in lemmas):
        for part in conjuncts(lemma.general.conclusion):
            equation = part.args[1] if part.head == "implies" else part
            if equation.head == "==" and equation.args[0].head == node.head:
                terms = Terms()
                terms.by_head[Terms.head(node)][node] = None
                for values in instances(equation.args[:1], lemma.fact.symbols, {}, terms):
                    yield lemma.name, values, equation.args[1]


def _equal(prover: Prover, d: Derivation, node: Expr, name: str, values: Values, right: Expr) -> Expr:
    for key, symbol in library()[name].fact.symbols.items():
        sides = (side.substitute(values) for side in symbol.type.shape)
        require(all(map(same_size, sides, values[key].type.shape)))
    if name == "determinant-update":
        # From the identity it leads back to the same form, which is progress only if that is 1 x 1.
        require(values["A"].head != "eye" or str(values["k"]) == "1")
    prover.have(d, operator("==", node, value := right.substitute(values)), d.use(name, **values))
    return value


def by_blocks(prover: Prover, d: Derivation) -> None:
    """An inverse of four blocks is multiplied out, and blocks are compared one by one."""
    goal = d.goal.statement
    require(goal.head == "==" and any(side.head == "block" for side in goal.args))
    blocks, other = sorted(map(unguarded, goal.args), key=lambda side: side.head != "block")
    require(len(blocks.args) == 5)
    if other.head == "inv":
        prover.show(d, written("X*Y == eye(m)", X=other.args[0], Y=blocks, m=blocks.rows))
        return prover.close(d, cite(d, "inverse-unique", A=other.args[0], B=blocks))
    hints = []
    if other.head == "eye":
        hints = [d.use("block-identity", m=blocks.args[1].rows, n=blocks.args[4].rows)]
        other = d.context.instance(hints[0].use).args[-1].args[0]
    require(other.head == "block" and len(other.args) == 5)
    for pair in zip(blocks.args[1:], other.args[1:], strict=True):
        prover.show(d, operator("==", *pair))
    return prover.close(d, *hints)
