"""Bounds on norms, singular values and eigenvalues, by a bounded search through the library."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial, reduce
from itertools import islice

from referee.kernel.connectives import conjuncts, operator
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import expanded
from referee.language import Call, ClaimError, Expr, Number
from referee.language.terms import ONE
from referee.library import Lemma, library
from referee.prove.derivation import Reference
from referee.prove.matching import Terms, instances_of, shifted, unguarded
from referee.prove.tactics.goal import Goal, citing, require
from referee.prove.tactics.terms import constant, givens, parts, written

_FAMILIES = {
    **dict.fromkeys(("norm", "sigma_max", "sigma_min", "singular_values", "cond", "nuc"), "sigma"),
    **dict.fromkeys(("eig_max", "eig_min", "eigenvalues"), "eig"),
    "fro": "tr",
}
_PLAIN = {"abs", "re", "im", "conj", "min", "max", "eye", "zeros", "sqrt"}
_PLAIN |= {"iff", "implies", "and", "or", "not"}
_EIGENVALUE_TO_TRACE = ("hermitian-norm", "schatten-order", "trace-nuclear")
_MOST_INSTANCES, _MOST_OF_ONE = 30, 4


def _subjects(words: Iterable[str]) -> frozenset[str]:
    return frozenset(_FAMILIES.get(word, word) for word in words) - _PLAIN


def _subjects_in(*terms: Expr) -> frozenset[str]:
    return _subjects(node.word.spelling for term in terms for node in term.walk() if isinstance(node, Call))


@cache
def _subjects_of(lemma: Lemma) -> frozenset[str]:
    """From its text, since reading every lemma would cost more than most proofs."""
    return _subjects(re.findall(r"([a-z_]+)\(", " ".join((lemma.states, *lemma.where))))


def structural(goal: Goal, statement: Expr) -> list[Reference]:
    """The lemmas that follow the form of each matrix whose size or sign the statement speaks of."""
    words, hints = {node.head for node in parts(statement)}, []
    measures = ("norm", "sigma_max", "is_psd", *("fro", "nuc", "tr") * bool(words & {"fro", "nuc", "norm"}))
    pending = [(node.head, unguarded(node.args[0])) for node in parts(statement, *measures)]
    for word, matrix in pending:
        if matrix.head == "matrix_power" and constant(matrix.args[1]) in (2, 3, 4):
            matrix = operator("@", matrix.args[0], operator("^", matrix.args[0], shifted(matrix.args[1], -1)))
        if found := _lemma_on(word, matrix, words):
            hints.append(goal.lemma(found[0], **found[1]))
            pending += [(word, part) for part in found[1].values() if part.is_matrix and part != matrix]
    return [*hints, *_spectra(goal, statement)][:_MOST_INSTANCES]


def _lemma_on(word: str, matrix: Expr, words: set[str]) -> tuple[str, dict[str, Expr]] | None:
    """What the library says of `word` at a matrix of this form, in terms of its parts."""
    match "norm" if word == "sigma_max" else word, matrix.head, matrix.args:
        case "norm", "+" | "-", (a, b):
            return "norm-triangle", {"A": a, "B": b if matrix.head == "+" else operator("negate", b)}
        case "norm", "@", (a, b):
            return "norm-product", {"A": a, "B": b}
        case "norm", "negate" | "scale", (*c, a):
            return "norm-homogeneous", {"c": c[0] if c else Number(-1), "A": a}
        case "norm", "H" | "T", (a,):
            return "norm-adjoint", {"A": a, "j": ONE}
        case "norm", "inv", (a,):
            return "inverse-norm", {"A": a}
        case "norm", "eye", _:
            return "isometry-singular-values", {"A": matrix}
        case "fro" | "nuc" | "tr", "+" | "-", (a, b):
            return "schatten-triangle", {"A": a, "B": b}
        case "fro" | "nuc" | "tr", "@", (a, b):
            return "schatten-hoelder" if words & {"nuc", "tr"} else "frobenius-product", {"A": a, "B": b}
        case "is_psd", "+", (a, b):
            return "semidefinite-sum", {"A": a, "B": b, "c": ONE}
        case "is_psd", "scale", (c, b):
            return "semidefinite-sum", {"A": written("zeros(m, m)", m=b.rows), "B": b, "c": c}
        case "is_psd", "@", _ if len(factors := _factors(matrix)) == 3:
            return "semidefinite-congruence", {"A": factors[1], "X": factors[0]}
    return None


def _spectra(goal: Goal, statement: Expr) -> Iterator[Reference]:
    """Weyl's inequalities compare the eigenvalues or singular values of two matrices."""
    values = [node.args for node in parts(expanded(statement), "entry")]
    spectra = [
        (v.head, unguarded(v.args[0]), j)
        for v, j, _ in values
        if v.head in ("eigenvalues", "singular_values")
    ]
    for kind, a, j in spectra:
        if kind == "eigenvalues" and a.known("psd"):
            yield goal.lemma("semidefinite", A=a)
        for b in (
            b for other, b, i in spectra if (other, i, b.type.shape) == (kind, j, a.type.shape) and b != a
        ):
            change = operator("-", b, a)
            if kind == "singular_values":
                yield goal.lemma("weyl-singular-values", A=a, B=change, j=j)
            else:
                yield goal.lemma("weyl", A=a, B=change, j=j)
                yield goal.lemma("hermitian-norm", A=change)
                yield goal.lemma("semidefinite", A=change)


def _inner_products(goal: Goal, statement: Expr) -> Iterator[list[Reference]]:
    """Ways to read a trace or a `dot` as an inner product, and to bound it."""
    for node in parts(statement):
        if node.head == "dot" and node.args[0] != node.args[1]:
            lengths = [goal.lemma("vector-norm", v=v) for v in node.args]
            yield [goal.lemma("vector-cauchy-schwarz", u=node.args[0], v=node.args[1]), *lengths]
        elif node.head == "tr" and len(factors := _factors(node.args[0])) > 1:
            middle = len(factors) // 2
            a, b = (reduce(partial(operator, "@"), half) for half in (factors[:middle], factors[middle:]))
            if pairs := [(x, y) for x, y in ((a, b), (b, a)) if x.known("hermitian") and y.known("psd")]:
                bounds = [goal.lemma("trace-rayleigh", A=x, B=y) for x, y in pairs]
                yield bounds
                yield bounds + [goal.lemma(name, A=pairs[0][0]) for name in _EIGENVALUE_TO_TRACE]
            yield [goal.lemma("cauchy-schwarz", A=operator("H", a), B=b)]
            yield [goal.lemma("trace-nuclear", A=node.args[0])]


def _factors(matrix: Expr) -> list[Expr]:
    if matrix.head == "matrix_power" and constant(matrix.args[1]) == 2:
        return _factors(matrix.args[0]) * 2
    return [factor for side in matrix.args for factor in _factors(side)] if matrix.head == "@" else [matrix]


def _matched(goal: Goal, unfamiliar: int) -> Iterator[Reference]:
    """Instances of the lemmas that speak of the goal's words, and of at most so many others."""
    known = [goal.statement, *(fact for fact in givens(goal.context) if fact.args)]
    own, subjects, terms = _subjects_in(goal.statement), _subjects_in(*known), Terms(known)
    for lemma in (lemma for name, lemma in library().items() if name in goal.context.theory.lemmas):
        words = _subjects_of(lemma)
        if lemma.functions or not words & own or len(words - subjects) > unfamiliar or len(lemma.assume) > 2:
            continue
        stated = [*conjuncts(lemma.general.conclusion), *lemma.general.hypotheses]
        for values in instances_of(lemma.assumed, {}, terms, stated)[:_MOST_OF_ONE]:
            with suppress(Rejected, ClaimError):
                lemma.assumed.instance(values)
                yield goal.lemma(lemma.name, **values)


def by_form(goal: Goal) -> None:
    hints = structural(goal, goal.statement)
    require(hints)
    goal.close(*hints, effort=1)


def by_library(goal: Goal) -> None:
    """For a statement about some whole matrix, and not just about the entries of variables."""
    read = (arg for node in parts(goal.statement) for arg in node.args if node.head != "entry" or arg.args)
    require(any(arg.is_matrix for arg in read) and goal.statement.head != "and")
    goal.first(_ways(goal, structural(goal, goal.statement)))


def _ways(goal: Goal, usual: list[Reference]) -> Iterator[Callable[[Goal], None]]:
    """Products of many norms are dear to z3, so the wider searches are thorough only under a deadline."""
    for hints in islice(_inner_products(goal, goal.statement), _MOST_OF_ONE):
        yield citing(*hints, *usual)
    selections: list[list[Reference]] = []
    for unfamiliar in (0, 1):
        goal.budget.spend(10)
        hints = list(_matched(goal, unfamiliar))[:_MOST_INSTANCES]
        if hints and hints not in selections:
            selections.append(hints)
            yield citing(*hints, *usual, effort=0)
    for hints in selections if goal.budget.deadline is not None else ():
        yield citing(*hints, *usual)
