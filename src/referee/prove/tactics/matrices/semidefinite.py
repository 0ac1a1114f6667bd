"""The semidefinite order, by sums of squares of matrices that do not commute.

A matrix is semidefinite if, given the equations in force, it is a sum of terms `c*U.H*P*U` with each c not
negative and each P semidefinite. An inequality between traces or quadratic forms is shown alike. The
combinations U of words are found by a semidefinite program, and then the kernel only multiplies out.
"""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

from flint import fmpq

from referee.kernel.connectives import operator
from referee.language import Expr
from referee.language.sizes import same_size
from referee.language.terms import ONE, ZERO
from referee.prove.combining import Expansion, Monomial, Word, add, number, times
from referee.prove.derivation import Reference
from referee.prove.matching import unguarded
from referee.prove.tactics.goal import Goal, Inapplicable, require
from referee.prove.tactics.matrices.algebra import Algebra, adjoint, eye, gram_of, traced, zeros
from referee.prove.tactics.matrices.completion import order
from referee.prove.tactics.sums.elements import atoms
from referee.prove.tactics.terms import (
    ORDERS,
    equal,
    gap,
    givens,
    known_facts,
    parts,
    total,
    written,
)
from referee.solvers.rounding import solve_exactly
from referee.solvers.semidefinite import Program

_MOST_PRODUCTS = 2500
_OVERLAP, _MOST_RULES = 6, 24
BOUNDS = {"eig_max": "t*eye(m) - A", "eig_min": "A - t*eye(m)"}


class _Positive(NamedTuple):
    matrix: Expr
    hints: tuple[Reference, ...] = ()


class _Square(NamedTuple):
    """The terms `factor * U.H*P*U`, times Q in a trace, where U is a combination of the basis."""

    factor: Expr
    P: _Positive
    Q: _Positive
    basis: list[Monomial]


class _Problem:
    def __init__(self, goal: Goal, whole: Expr) -> None:
        self.goal, self.whole, self.algebra = goal, whole, Algebra(goal)
        algebra = self.algebra
        self.raw = algebra.meet(algebra(whole) if whole.is_matrix else algebra.in_traces(whole))
        self.signs = self._signs()
        self.positives = [*self._positives()]
        algebra.complete(_OVERLAP, _MOST_RULES)
        self._remainders: dict[tuple[Monomial, Expr], Expansion] = {}
        self.target = self.reduced(self.raw, ONE)
        seen = [self.raw, self.target, *(algebra.remainder(algebra(p.matrix)) for p in self.positives)]
        self.scalars = sorted({k for expansion in seen for scalars, _ in expansion for k in scalars})
        require(all(algebra.factors[k].known("real") for k in self.scalars))
        self.letters = sorted({k for some in seen for _, w in some for k in w + algebra.adjoint(w)})

    def _signs(self) -> list[Expr]:
        """Scalars that the hypotheses say are not negative."""
        facts = (fact for fact in givens(self.goal.context) if fact.head in ORDERS)
        gaps = (gap(fact) for fact in facts if not parts(fact, "oo"))
        return [x for x in gaps if not any(map(traced, atoms(x))) and not x.known("integer")]

    def _positives(self) -> Iterator[_Positive]:
        goal, algebra = self.goal, self.algebra
        for fact in dict.fromkeys(known_facts(goal.context)):
            if fact.head == "is_psd" and fact.args[0].head != "name" and fact.free & self.whole.free:
                algebra.meet(algebra(fact.args[0]))
                yield _Positive(fact.args[0])
        for node in dict.fromkeys(atom for x in (self.whole, *self.signs) for atom in parts(x)):
            a = unguarded(node.args[0]) if node.args else node
            if node.head in BOUNDS:
                bound = goal.lemma("eigenvalue-bounds", A=a, t=node)
                yield _Positive(written(BOUNDS[node.head], t=node, A=a, m=a.rows), (bound,))
            elif node.head == "norm" and a.known("hermitian"):
                for text in ("t*eye(m) - A", "t*eye(m) + A"):
                    yield _Positive(written(text, t=node, A=a, m=a.rows), (goal.lemma("norm-order", A=a),))
            elif node.head == "norm" and (self.whole.is_matrix or a.columns != ONE):
                for b in (a, adjoint(a)):
                    hints = (
                        goal.lemma("norm-semidefinite", A=b, c=node),
                        goal.lemma("norm-adjoint", A=a, j=ONE),
                    )
                    yield _Positive(written("t^2*eye(m) - B*B.H", t=node, B=b, m=b.rows), hints)
        yield from (_Positive(a) for a in list(algebra.factors) if a.is_matrix and a.known("psd"))

    def reduced(self, expansion: Expansion, size: Expr) -> Expansion:
        found: Expansion = {}
        for monomial, x in expansion.items():
            if (monomial, size) not in self._remainders:
                one = {monomial: fmpq(1)}
                self._remainders[monomial, size] = (
                    self.algebra.remainder(one)
                    if self.whole.is_matrix
                    else self.algebra.trace_remainder(one, size, real=True)[0]
                )
            add(found, self._remainders[monomial, size], x)
        return found

    def _rows(self, word: Word, columns: Expr) -> Expr:
        return self.algebra.factors[word[0]].rows if word else columns

    def _words(self, *, extended: bool) -> dict[Expr, set[Word]]:
        """By their columns: the ends of the words of the target, and perhaps these after one more letter."""
        algebra, found = self.algebra, dict[Expr, set[Word]]()
        for _, own in (*self.raw, *self.target):
            for word in (own, algebra.adjoint(own)):
                turns = [word[k:] + word[:k] for k in range(len(word))] or [()]
                vectors = [turn for turn in turns if self._rows(turn, ONE) == ONE]
                for turn in [word] if self.whole.is_matrix else vectors or turns:
                    columns = self.whole.columns if self.whole.is_matrix else self._rows(turn, ONE)
                    found.setdefault(columns, set()).update(turn[k:] for k in range(len(turn) + 1))
        for columns, words in found.items():
            for word, k in product(list(words), self.letters if extended else ()):
                if same_size(algebra.factors[k].columns, self._rows(word, columns)):
                    words.add((k, *word))
        return found

    def squares(self, *, scaled: bool, extended: bool) -> list[_Square]:
        algebra, found = self.algebra, list[_Square]()
        own = [algebra.factors[k] for k in self.scalars if algebra.factors[k].known("nonnegative")]
        signs = [x for x in self.signs if any({*s} & {*self.scalars} for s, _ in algebra(x))]
        signs = list({algebra.normal(x): x for x in (*signs, *own)}.values())
        pairs = [operator("*", *pair) for pair in combinations(signs, 2) if scaled and len(signs) < 4]
        scalars = [(), *((k,) for k in self.scalars if scaled)]
        for columns, words in self._words(extended=extended).items():
            monomials = [
                m for m in sorted(product(scalars, words), key=order) if m in algebra.remainder({m: fmpq(1)})
            ]
            units = {self._rows(word, columns): None for word in sorted(words)}
            positives = [*(_Positive(eye(size)) for size in units), *self.positives]
            lasts = [_Positive(eye(columns))]
            if not self.whole.is_matrix and columns != ONE:
                lasts += [q for q in self.positives if same_size(q.matrix.rows, columns)]
            for factor, p, q in product([ONE, *signs, *pairs], positives, lasts):
                basis = [m for m in monomials if same_size(self._rows(m[1], columns), p.matrix.rows)]
                found += [_Square(factor, p, q, basis)] * bool(basis)
        return self._short(found, extended=extended)

    def _short(self, squares: list[_Square], *, extended: bool) -> list[_Square]:
        """Without the words whose squares are far longer than any word of the target."""
        longest = max(len(word) for _, word in (*self.raw, *self.target)) + 2 + extended

        def is_short(square: _Square, u: Monomial) -> bool:
            return max((len(word) for _, word in self.product(square, u, u)), default=0) <= longest

        return [square._replace(basis=[u for u in square.basis if is_short(square, u)]) for square in squares]

    def product(self, square: _Square, u: Monomial, v: Monomial) -> Expansion:
        algebra = self.algebra
        left = times(algebra(square.factor), {(u[0], algebra.adjoint(u[1])): fmpq(1)})
        whole = times(times(left, algebra(square.P.matrix)), times({v: fmpq(1)}, algebra(square.Q.matrix)))
        return self.reduced(whole, square.Q.matrix.rows)

    def solved(self, squares: list[_Square]) -> list[tuple[_Square, fmpq, Expansion]] | None:
        """Each square that is needed, with its weight and its U."""
        count = sum(len(square.basis) ** 2 for square in squares)
        require(count <= 2 * _MOST_PRODUCTS)
        self.goal.budget.spend(count / 250)
        columns: dict[tuple[int, Monomial, Monomial], Expansion] = {}
        for k, square in enumerate(squares):
            for u, v in combinations_with_replacement(square.basis, 2):
                columns[k, u, v] = self.product(square, u, v)
                if u != v:
                    add(columns[k, u, v], self.product(square, v, u), fmpq(1))
        columns = _pruned(columns, self.target)
        program, rows = Program(), {monomial: dict[int, fmpq]() for monomial in self.target}
        bases = [[u for u in square.basis if (k, u, u) in columns] for k, square in enumerate(squares)]
        blocks = {k: program.matrix(len(basis)) for k, basis in enumerate(bases) if basis}
        for (k, u, v), column in columns.items():
            for monomial, x in column.items():
                rows.setdefault(monomial, {})[blocks[k][bases[k].index(u), bases[k].index(v)]] = x
        for monomial, row in rows.items():
            program.require(row, self.target.get(monomial, 0))
        if not all(rows.values()) or not (exact := solve_exactly(program, self.goal.budget.spend)):
            return None
        return [
            (squares[k], weight, {u: fmpq(x) for u, x in zip(bases[k], vector, strict=True) if x})
            for k, block in blocks.items()
            for weight, vector in exact.squares[block]
        ]

    def search(self) -> list[tuple[_Square, fmpq, Expansion]]:
        """The smaller programs first."""
        if not self.target:
            return []
        for extended, scaled in product((False, True), (False, True)[: 1 + bool(self.scalars)]):
            if (found := self.solved(self.squares(scaled=scaled, extended=extended))) is not None:
                return found
        raise Inapplicable("no sum of squares is found")

    def state(self, found: list[tuple[_Square, fmpq, Expansion]]) -> None:
        goal, algebra, whole = self.goal, self.algebra, self.whole
        for positive in {str(p.matrix): p for square, *_ in found for p in square[1:3] if p.hints}.values():
            goal.have(written("is_psd(P)", P=positive.matrix), *positive.hints)
        for factor in dict.fromkeys(square.factor for square, *_ in found):
            if not factor.known("nonnegative"):
                goal.have(operator(">=", factor, ZERO), effort=1)
        hints, terms = [], [zeros(whole.rows, whole.rows)] if whole.is_matrix else []
        for (factor, p, q, _), weight, combination in found:
            c = algebra.product((), number(weight), factor)
            u = algebra.matrix(combination, p.matrix.rows, q.matrix.rows)
            if whole.is_matrix:
                hints.append(goal.lemma("semidefinite-square", S=total(terms), P=p.matrix, U=u, c=c))
                terms.append(written("c*(U.H*P*U)", P=p.matrix, U=u, c=c))
            else:
                hints.append(goal.lemma("semidefinite-trace", P=p.matrix, Q=q.matrix, U=u, c=c))
                terms.append(written("c*re(tr(U.H*P*U*Q))", P=p.matrix, Q=q.matrix, U=u, c=c))
        rest = operator("-", whole, total(terms))
        if whole.is_matrix:
            reasons = algebra.reasons(algebra.rules.reduced(algebra(rest))[1], whole)
        else:
            reasons = algebra.trace_reasons(
                algebra.trace_remainder(algebra.in_traces(rest), ONE, real=True)[1]
            )
        goal.have(equal(whole, total(terms)), *reasons)
        goal.close(*hints)


def _pruned(
    columns: dict[tuple[int, Monomial, Monomial], Expansion], target: Expansion
) -> dict[tuple[int, Monomial, Monomial], Expansion]:
    """A monomial that the target lacks, and that only squares of one sign have, rules out those squares."""
    idle = {(k, u) for (k, u, v), column in columns.items() if u == v and not column}
    while True:
        columns = {
            (k, u, v): x for (k, u, v), x in columns.items() if (k, u) not in idle and (k, v) not in idle
        }
        signs: dict[Monomial, set[int]] = {}
        for (_, u, v), column in columns.items():
            for monomial, x in column.items():
                signs.setdefault(monomial, set()).update([1, -1] if u != v else [1 if x > 0 else -1])
        lone = {monomial for monomial, some in signs.items() if len(some) == 1 and monomial not in target}
        if not (idle := {(k, u) for (k, u, _), column in columns.items() if not lone.isdisjoint(column)}):
            return columns


def by_squares(goal: Goal) -> None:
    """For `is_psd`, and for an inequality between traces or quadratic forms of square matrices."""
    statement = goal.statement
    if statement.head == "is_psd":
        whole = statement.args[0]
    else:
        require(statement.head in ("<=", ">="))
        measures = atoms(whole := gap(statement))
        require(any(traced(x) or gram_of(x) for x in measures))
        require(all(traced(x) or x.head in ("norm", "fro", *BOUNDS) for x in measures))
        require(any(map(is_operator, parts(statement))))
    problem = _Problem(goal, whole)
    problem.state(problem.search())


def is_operator(node: Expr) -> bool:
    return node.is_matrix and ONE not in node.type.shape
