"""Bounds on norms, singular values and eigenvalues, by a bounded search through the library."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from itertools import islice

from referee.kernel.connectives import conjuncts, operator
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import expanded
from referee.language import ClaimError, Expr
from referee.language.sizes import constant
from referee.language.terms import ONE
from referee.library import Lemma, library
from referee.prove.derivation import Derivation, Reference
from referee.prove.matching import Terms, instances_of, unguarded
from referee.prove.tactics.lemmas import cite
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.terms import givens, parts

_FAMILIES = {
    **dict.fromkeys(("norm", "sigma_max", "sigma_min", "singular_values", "cond", "nuc"), "sigma"),
    **dict.fromkeys(("eig_max", "eig_min", "eigenvalues"), "eig"),
    "fro": "tr",
}
_PLAIN = {
    "abs",
    "re",
    "im",
    "conj",
    "min",
    "max",
    "eye",
    "zeros",
    "iff",
    "implies",
    "sqrt",
    "and",
    "or",
    "not",
}
_EIGENVALUE_TO_TRACE = ("hermitian-norm", "schatten-order", "trace-nuclear")
_MOST_INSTANCES, _MOST_OF_ONE = 30, 4


def _subjects(text: str) -> frozenset[str]:
    return frozenset(_FAMILIES.get(word, word) for word in re.findall(r"([a-z_]+)\(", text)) - _PLAIN


@cache
def _subjects_of(lemma: Lemma) -> frozenset[str]:
    return _subjects(" ".join((lemma.states, *lemma.where)))


def _structural(d: Derivation, goal: Expr) -> Iterator[Reference]:
    """Norms and extreme eigenvalues follow the form of their matrix. Weyl compares two spectra."""
    pending = [unguarded(node.args[0]) for node in parts(goal) if node.head in ("norm", "sigma_max")]
    for matrix in pending:
        match matrix.head, matrix.args:
            case "+" | "-", (a, b):
                pending += [a, b := b if matrix.head == "+" else operator("negate", b)]
                yield cite(d, "norm-triangle", A=a, B=b)
            case "@", (a, b):
                pending += [a, b]
                yield cite(d, "norm-product", A=a, B=b)
            case "matrix_power", (a, p) if constant(p) in (2, 3, 4):
                pending.append(operator("@", a, operator("^", a, operator("-", p, ONE))))
            case "negate" | "scale", (*c, a):
                pending.append(a)
                yield cite(d, "norm-homogeneous", c=c[0] if c else -1, A=a)
            case "H" | "T", (a,):
                pending.append(a)
                yield cite(d, "norm-adjoint", A=a, j=1)
            case "inv", (a,):
                yield cite(d, "inverse-norm", A=a)
            case "eye", _:
                yield cite(d, "isometry-singular-values", A=matrix)
    values = [node.args for node in parts(expanded(goal)) if node.head == "entry"]
    spectra = [
        (v.head, unguarded(v.args[0]), j)
        for v, j, _ in values
        if v.head in ("eigenvalues", "singular_values")
    ]
    for kind, a, j in spectra:
        if kind == "eigenvalues" and a.known("psd"):
            yield cite(d, "semidefinite", A=a)
        for b in (
            b for other, b, i in spectra if (other, i, b.type.shape) == (kind, j, a.type.shape) and b != a
        ):
            change = operator("-", b, a)
            if kind == "singular_values":
                yield cite(d, "weyl-singular-values", A=a, B=change, j=j)
            else:
                yield cite(d, "weyl", A=a, B=change, j=j)
                yield cite(d, "hermitian-norm", A=change)
                yield cite(d, "semidefinite", A=change)


def _schatten(d: Derivation, goal: Expr) -> Iterator[Reference]:
    """Traces and the Frobenius and nuclear norms follow the form of their matrix too."""
    words = {node.head for node in parts(goal)}
    pending = [unguarded(node.args[0]) for node in parts(goal) if node.head in ("fro", "nuc", "tr")]
    for matrix in pending if words & {"fro", "nuc", "norm"} else ():
        match matrix.head, matrix.args:
            case "+" | "-", (a, b):
                pending += [a, b]
                yield cite(d, "schatten-triangle", A=a, B=b)
            case "@", (a, b):
                pending += [a, b]
                yield cite(d, "schatten-hoelder" if words & {"nuc", "tr"} else "frobenius-product", A=a, B=b)


def _inner_products(d: Derivation, goal: Expr) -> Iterator[list[Reference]]:
    """Ways to read a trace or a `dot` as an inner product, and to bound it."""
    for node in parts(goal):
        if node.head == "dot" and node.args[0] != node.args[1]:
            lengths = [cite(d, "vector-norm", v=v) for v in node.args]
            yield [cite(d, "vector-cauchy-schwarz", u=node.args[0], v=node.args[1]), *lengths]
        elif node.head == "tr" and len(factors := _factors(node.args[0])) > 1:
            middle = len(factors) // 2
            a, b = (reduce(partial(operator, "@"), half) for half in (factors[:middle], factors[middle:]))
            if pairs := [(x, y) for x, y in ((a, b), (b, a)) if x.known("hermitian") and y.known("psd")]:
                bounds = [cite(d, "trace-rayleigh", A=x, B=y) for x, y in pairs]
                yield bounds
                yield bounds + [cite(d, name, A=pairs[0][0]) for name in _EIGENVALUE_TO_TRACE]
            yield [cite(d, "cauchy-schwarz", A=operator("H", a), B=b)]
            yield [cite(d, "trace-nuclear", A=node.args[0])]


def _factors(matrix: Expr) -> list[Expr]:
    if matrix.head == "matrix_power" and constant(matrix.args[1]) == 2:
        return _factors(matrix.args[0]) * 2
    return [factor for side in matrix.args for factor in _factors(side)] if matrix.head == "@" else [matrix]


def _matched(d: Derivation, goal: Expr, unfamiliar: int) -> Iterator[Reference]:
    """Instances of the lemmas that speak of the goal's words, and of at most so many others."""
    known = [goal, *(fact for fact in givens(d.context) if fact.args)]
    subjects, terms = _subjects(" ".join(map(str, known))), Terms(known)
    own = _subjects(str(goal))
    for lemma in library().values():
        words = _subjects_of(lemma)
        if lemma.functions or not words & own or len(words - subjects) > unfamiliar or len(lemma.assume) > 2:
            continue
        stated = [*conjuncts(lemma.general.conclusion), *lemma.general.hypotheses]
        for values in instances_of(lemma.fact, {}, terms, stated)[:_MOST_OF_ONE]:
            try:
                lemma.fact.instance(values)
            except (Rejected, ClaimError):
                continue
            yield d.use(lemma.name, **values)


def by_library(prover: Prover, d: Derivation) -> None:
    goal = d.goal.statement
    require(any(node.is_matrix for node in parts(goal)) and goal.head != "and")
    structural = [*_structural(d, goal), *_schatten(d, goal)][:_MOST_INSTANCES]
    prover.first(d, _ways(prover, d, structural))


def _ways(prover: Prover, d: Derivation, structural: list[Reference]) -> Iterator[Callable[[], None]]:
    """Products of many norms are dear to z3, so the wider searches are thorough only under a deadline."""
    if structural:
        yield partial(prover.close, d, *structural, effort=1)
    for hints in islice(_inner_products(d, d.goal.statement), _MOST_OF_ONE):
        yield partial(prover.close, d, *hints, *structural, effort=1)
    selections: list[list[Reference]] = []
    for unfamiliar in (0, 1):
        prover.spend(10)
        hints = list(_matched(d, d.goal.statement, unfamiliar))[:_MOST_INSTANCES]
        if hints and hints not in selections:
            selections.append(hints)
            yield partial(prover.close, d, *hints, *structural)
    for hints in selections if prover.deadline is not None else ():
        yield partial(prover.close, d, *hints, *structural, effort=1)
