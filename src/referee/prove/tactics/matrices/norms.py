"""Bounds on norms, singular values and eigenvalues, by a bounded search through the library."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import islice, permutations, product

from flint import fmpq

from referee.kernel.connectives import both, conclusion_of, conjuncts, operator
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import expanded
from referee.language import Call, ClaimError, Expr, Number
from referee.language.terms import ONE
from referee.library import Lemma, library
from referee.prove.combining import Echelon, add, number
from referee.prove.derivation import Reference
from referee.prove.matching import Terms, instances_of, shifted, unguarded
from referee.prove.tactics.generalising import in_numbers
from referee.prove.tactics.goal import Goal, Tactic, citing, require
from referee.prove.tactics.matrices.algebra import Algebra, adjoint, eye, traced
from referee.prove.tactics.sums.elements import atoms
from referee.prove.tactics.terms import (
    ORDERS,
    constant,
    equal,
    givens,
    parts,
    rewritten,
    sides,
    total,
    written,
)
from referee.vocabulary.facts import is_single, same_shape

_FAMILIES = {
    **dict.fromkeys(("norm", "sigma_max", "sigma_min", "singular_values", "cond", "nuc"), "sigma"),
    **dict.fromkeys(("eig_max", "eig_min", "eigenvalues"), "eig"),
    "fro": "tr",
}
_PLAIN = {"abs", "re", "im", "conj", "min", "max", "eye", "zeros", "sqrt"}
_PLAIN |= {"iff", "implies", "and", "or", "not"}
_BINDERS = {"sum", "prod", "matrix", "all"}
_EIGENVALUES = ("eig_min", "eig_max")
_EIGENVALUE_TO_TRACE = ("hermitian-norm", "schatten-order", "trace-nuclear")
_MOST_INSTANCES, _MOST_OF_ONE = 30, 4
_MOST_PIECES, _OVERLAP = 4, 5


def _subjects(words: Iterable[str]) -> frozenset[str]:
    return frozenset(_FAMILIES.get(word, word) for word in words) - _PLAIN


def _subjects_in(*terms: Expr) -> frozenset[str]:
    return _subjects(node.word.spelling for term in terms for node in term.walk() if isinstance(node, Call))


@cache
def _subjects_of(lemma: Lemma) -> frozenset[str]:
    """From its text, since reading every lemma would cost more than most proofs."""
    return _subjects(re.findall(r"([a-z_]+)\(", " ".join((lemma.states, *lemma.where))))


def structural(goal: Goal, statement: Expr, whole: Container[Expr] = ()) -> list[Reference]:
    """The lemmas that follow the form of each matrix whose size or sign the statement speaks of.

    Those in `whole` are not taken apart.
    """
    words, hints = {node.head for node in parts(statement)}, []
    measures = ("norm", "sigma_max", "is_psd", *("fro", "nuc", "tr") * bool(words & {"fro", "nuc", "norm"}))
    words |= {node.head for fact in givens(goal.context) for node in parts(fact, *_EIGENVALUES)}
    pending = [
        (node.head, unguarded(node.args[0])) for node in parts(statement, *measures, "sigma_min", "rank")
    ]
    if statement.head == "!=" and statement.args[0].head == "det" and _measured(both(*givens(goal.context))):
        hints.append(goal.lemma("invertible", A=statement.args[0].args[0]))
        pending.append(("sigma_min", statement.args[0].args[0]))
    for word, matrix in pending:
        found = (
            list(_lemmas_on(goal, word, matrix, words)) if matrix not in whole or matrix.head == "inv" else []
        )
        for name, values, inner in found:
            hints.append(goal.lemma(name, **values))
            pending += [pair for pair in inner if pair not in pending]
    return [*hints, *_spectra(goal, statement)][:_MOST_INSTANCES]


def _lemmas_on(
    goal: Goal, word: str, matrix: Expr, words: set[str]
) -> Iterator[tuple[str, dict[str, Expr], list[tuple[str, Expr]]]]:
    """Each with its values, and with the measures of other matrices that it brings in."""
    if matrix.head == "matrix_power" and constant(matrix.args[1]) in (2, 3, 4):
        matrix = operator("@", matrix.args[0], operator("^", matrix.args[0], shifted(matrix.args[1], -1)))
    if word in ("norm", "sigma_min") and matrix.known("psd") and not words.isdisjoint(_EIGENVALUES):
        yield "semidefinite-singular-values", {"A": matrix, "j": ONE if word == "norm" else matrix.rows}, []
    if word == "norm" and matrix.head == "@" and not words.isdisjoint(("sigma_min", "eig_min")):
        a = matrix.args[0]
        if a.rows == a.columns and not a.args:
            yield "least-stretch", {"A": a, "B": matrix.args[1]}, [("sigma_min", a)]
            yield from [("definite", {"A": a}, [])] if a.known("psd") else ()
    if word == "norm" and matrix.head == "inv" and matrix.args[0].head == "+":
        a, change = matrix.args[0].args
        if written("inv(A)*E", A=a, E=change) in _measured(both(*givens(goal.context))):
            yield "inverse-perturbation", {"A": a, "E": change}, []
            return
    if word == "norm" and _is_isometry(goal, matrix):
        yield "isometry-singular-values", {"A": matrix}, []
    if matrix.head == "@" and word == "rank":
        yield "rank-gram", {"A": matrix.args[0]}, []
    if matrix.head == "@" and word in ("norm", "sigma_max", "sigma_min"):
        a, b = matrix.args
        if a.rows == a.columns and _is_isometry(goal, a):
            yield "unitary-invariance", {"U": a, "A": b, "V": eye(b.columns)}, [(word, b)]
        if b.rows == b.columns and _is_isometry(goal, b):
            yield "unitary-invariance", {"U": eye(a.rows), "A": a, "V": b}, [(word, a)]
    if word == "sigma_min":
        yield from _perturbed(goal, matrix)
    elif found := _lemma_on(word, matrix, words):
        inner = "sigma_min" if matrix.head == "inv" else word
        yield *found, [(inner, part) for part in found[1].values() if part.is_matrix and part != matrix]


def _is_isometry(goal: Goal, matrix: Expr) -> bool:
    """Whether a hypothesis seems to say so."""
    plain = matrix.args[0] if matrix.head in ("T", "H") else matrix
    products = (f.args[0] for f in givens(goal.context) if f.head == "==" and f.args[1].head == "eye")
    return any(whole.head == "@" and plain in whole.args for whole in products)


def _perturbed(goal: Goal, matrix: Expr) -> Iterator[tuple[str, dict[str, Expr], list[tuple[str, Expr]]]]:
    """A matrix is nearly as far from singular as one near it: the identity, or one that is inverted."""
    if matrix.rows != matrix.columns:
        return
    algebra, known = Algebra(goal), both(goal.statement, *givens(goal.context))
    near = [node.args[0] for node in parts(known, "inv", "sigma_min") if same_shape(node.args[0], matrix)]
    near += [eye(matrix.rows)] * (((), ()) in algebra(matrix))
    measured = [algebra(part) for part in _measured(known)]
    for other in dict.fromkeys(near):
        change = algebra(operator("-", matrix, other))
        is_measured = change in measured or add({}, change, fmpq(-1)) in measured
        if change and (is_measured or len(change) < len(algebra(matrix))):
            b = algebra.matrix(change, matrix.rows, matrix.rows)
            yield "weyl-singular-values", {"A": other, "B": b, "j": matrix.rows}, [("norm", b)]
            yield "norm-homogeneous", {"c": Number(-1), "A": b}, []
            yield "isometry-singular-values" if other.head == "eye" else "inverse-norm", {"A": other}, []


def _measured(node: Expr) -> list[Expr]:
    return [call.args[0] for call in parts(node, "norm", "fro")]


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
        case "norm", "sqrtm", (a,):
            return "root-norm", {"A": unguarded(a)}
        case "norm", "matrix_power", (a, k) if k.known("integer") and k.known("nonnegative"):
            return "norm-power", {"A": a, "k": k}
        case "norm", "inv", (a,):
            return "inverse-norm", {"A": a}
        case "norm", "eye", _:
            return "isometry-singular-values", {"A": matrix}
        case "fro" | "nuc" | "tr", "+" | "-", (a, b):
            return "schatten-triangle", {"A": a, "B": b}
        case "fro" | "nuc" | "tr", "@", (a, b):
            return "schatten-hoelder" if words & {"nuc", "tr"} else "frobenius-product", {"A": a, "B": b}
        case "rank", "+" | "-", (a, b):
            return "rank-sum" if matrix.head == "+" else "rank-difference", {"A": a, "B": b}
        case "rank", "@", (a, b):
            return "rank-product", {"A": a, "B": b}
        case "rank", "H" | "T", (a,):
            return "rank-gram", {"A": a}
        case "rank", _, _:
            return "rank-sides", {"A": matrix}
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
        elif a.known("psd") and any(other == "eigenvalues" for other, *_ in spectra):
            yield goal.lemma("semidefinite-singular-values", A=a, j=j)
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
        if (inner := traced(node)) and is_single(inner) and len(factors := _factors(inner)) > 1:
            u, v = adjoint(factors[0]), reduce(partial(operator, "@"), factors[1:])
            if u != v and u.columns == ONE:
                lengths = structural(goal, written("norm(u)*norm(v)", u=u, v=v))
                yield [goal.lemma("vector-cauchy-schwarz", u=u, v=v), *lengths]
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
    own, subjects, terms = _subjects_in(goal.statement) - _BINDERS, _subjects_in(*known), Terms(known)
    for lemma in (lemma for name, lemma in library().items() if name in goal.context.theory.lemmas):
        words = _subjects_of(lemma)
        if lemma.functions or not words & own or len(words - subjects) > unfamiliar or len(lemma.assume) > 2:
            continue
        goal.budget.spend(0.2)
        stated = [*conjuncts(lemma.general.conclusion), *lemma.general.hypotheses]
        for values in instances_of(lemma.assumed, {}, terms, stated)[:_MOST_OF_ONE]:
            with suppress(Rejected, ClaimError):
                lemma.assumed.instance(values)
                yield goal.lemma(lemma.name, **values)


def by_form(goal: Goal) -> None:
    hints = structural(goal, goal.statement)
    require(hints)
    _by_bounds(goal, goal.statement, hints)


def _by_bounds(goal: Goal, statement: Expr, hints: list[Reference]) -> None:
    """If z3 fails amid the matrices, the bounds that the lemmas give are put to it as numbers."""
    if not goal.closes(*hints):
        require(statement.head in (*ORDERS, "!=") and not parts(statement, "sum"))
        said = (part for hint in hints for part in conjuncts(conclusion_of(goal.context.instance(hint.use))))
        bounds = [part for part in said if part.head in (*ORDERS, "==", "iff") and atoms(part)]
        goal.have(both(*bounds), *hints)
        real = replace(goal, tactics=[Tactic(citing(effort=1))])
        in_numbers(real, statement, [*bounds, *givens(goal.context)])
        goal.close()


def by_powers(goal: Goal) -> None:
    """`norm(A^k) <= c^k` follows from `norm(A) <= c`."""
    require(goal.statement.head in ("<=", ">="))
    small, large = sides(goal.statement)
    require(small.head == "norm" and small.args[0].head == "matrix_power" and large.head == "^")
    (a, k), (c, exponent) = small.args[0].args, large.args
    require(k == exponent and k.known("integer"))
    goal.show(operator("<=", norm := written("norm(A)", A=a), c))
    goal.close(goal.lemma("norm-power", A=a, k=k), goal.lemma("power-monotone", x=norm, y=c, p=k))


def by_factoring(goal: Goal) -> None:
    """A matrix whose norm is to be bounded is rewritten in products of those whose norms are spoken of."""
    require(goal.statement.head in ORDERS)
    small, large = sides(goal.statement)
    require(len(_measured(small)) == 1 and _measured(both(goal.statement, *givens(goal.context)))[1:])
    [matrix], algebra = _measured(small), Algebra(goal)
    require(any(node.is_matrix and ONE not in node.type.shape for node in parts(goal.statement)))
    pieces = list(dict.fromkeys(m for node in (large, *givens(goal.context)) for m in _measured(node)))
    for part in (matrix, *pieces):
        algebra.meet(algebra(part))
    algebra.complete(_OVERLAP)

    def by_terms(goal: Goal, terms: dict[Expr, fmpq]) -> None:
        other = total(algebra.product((), number(x), term) for term, x in terms.items())
        taken = algebra.rules.reduced(algebra(operator("-", matrix, other)))[1]
        goal.have(equal(matrix, other), *algebra.reasons(taken, matrix))
        statement = rewritten(
            goal.statement, {part: part.rebuilt([other]) for part in parts(small, "norm", "fro")}
        )
        _by_bounds(goal, statement, structural(goal, statement, [m for m in pieces if m.head != "@"]))

    ways = islice(_factorings(algebra, matrix, large, pieces), 2)
    goal.first(partial(by_terms, terms=terms) for terms in ways if list(terms) != [matrix])


def _factorings(
    algebra: Algebra, matrix: Expr, bound: Expr, pieces: list[Expr]
) -> Iterator[dict[Expr, fmpq]]:
    """A sum of products that mirrors the bound, and then single products, in which inverses may take part."""

    def products(choices: Iterable[Sequence[Expr]]) -> Iterator[Expr]:
        for factors in choices:
            with suppress(ClaimError):
                if factors and same_shape(whole := reduce(partial(operator, "@"), factors), matrix):
                    yield whole

    def spanned(terms: Iterable[Expr]) -> Iterator[dict[Expr, fmpq]]:
        rows, rest = Echelon[Expr](), algebra.remainder(algebra(matrix))
        for term in terms:
            algebra.goal.budget.spend(0.03)
            rows.add(term, algebra.remainder(algebra(term)))
        shares = rows.eliminate(rest)
        if shares and not rest:
            yield rows.weights(shares)

    monomials = ([m for k in scalars for m in _measured(algebra.factors[k])] for scalars, _ in algebra(bound))
    yield from spanned(products(order for m in monomials if len(m) < 5 for order in permutations(m)))
    pieces = list(dict.fromkeys([*pieces, *parts(matrix, "inv")]))[:_MOST_PIECES]
    for term in products(choice for length in (2, 3) for choice in product(pieces, repeat=length)):
        yield from spanned([term])


def by_inner_products(goal: Goal) -> None:
    require(goal.statement.head in ORDERS)
    ways = list(islice(_inner_products(goal, goal.statement), _MOST_OF_ONE))
    require(ways)
    usual = structural(goal, goal.statement)
    goal.first(citing(*hints, *usual) for hints in ways)


def by_library(goal: Goal) -> None:
    """For a statement about some whole matrix, and not just about the entries of variables."""
    read = (arg for node in parts(goal.statement) for arg in node.args if node.head != "entry" or arg.args)
    require(any(arg.is_matrix for arg in read) and goal.statement.head != "and")
    goal.first(_ways(goal, structural(goal, goal.statement)))


def _ways(goal: Goal, usual: list[Reference]) -> Iterator[Callable[[Goal], None]]:
    """Products of many norms are dear to z3, so the wider searches are thorough only under a deadline."""
    selections: list[list[Reference]] = []
    for unfamiliar in (0, 1):
        hints = list(islice(_matched(goal, unfamiliar), _MOST_INSTANCES))
        if hints and hints not in selections:
            selections.append(hints)
            yield citing(*hints, *usual, effort=0)
    for hints in selections if goal.budget.deadline is not None else ():
        yield citing(*hints, *usual)
