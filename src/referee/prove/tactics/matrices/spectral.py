"""Functions of one Hermitian matrix, by its eigenvalues.

A trace becomes a sum over them and a determinant a product. A norm, an extreme eigenvalue and `is_psd` are
decided at one of them. What is left is a statement about numbers.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from referee.kernel.connectives import both, operator, premises_of
from referee.language import Expr, Name, Number
from referee.language.terms import ONE, ZERO, function_of
from referee.prove.derivation import Reference
from referee.prove.matching import unguarded
from referee.prove.tactics.generalising import in_numbers
from referee.prove.tactics.goal import Goal, Inapplicable, require, required
from referee.prove.tactics.matrices.algebra import adjoint, eye, factors_of
from referee.prove.tactics.sums.elements import atoms
from referee.prove.tactics.terms import (
    ORDERS,
    constant,
    equal,
    givens,
    integers,
    parts,
    product,
    range_of,
    rewritten,
    sides,
    written,
)
from referee.vocabulary import CORE
from referee.vocabulary.facts import is_single

Lemmas = list[tuple[str, dict[str, Expr]]]

_FUNCTIONS = {
    "inv": ("eigenvector-inverse", "1/a"),
    "sqrtm": ("eigenvector-root", "sqrt(a)"),
    "expm": ("eigenvector-exponential", "exp(a)"),
    "logm": ("eigenvector-logarithm", "log(a)"),
}
_EXTREMES = ("eig_max", "eig_min", "norm", "sigma_max", "is_psd")
_TOTALS = ("tr", "det", "fro")
_WORK = 80


def _image(matrix: Expr, base: Expr, x: Expr, lemmas: Lemmas) -> Expr:
    """The number by which it multiplies an eigenvector of the base with the eigenvalue x."""
    matrix = unguarded(matrix)
    if matrix == base:
        return x

    def of(part: Expr) -> Expr:
        return _image(part, base, x, lemmas)

    def combined(b: tuple[Expr, Expr], c: tuple[Expr, Expr], s: Expr = ZERO) -> None:
        lemmas.append(("eigenvector-algebra", {"B": b[0], "b": b[1], "C": c[0], "c": c[1], "s": s}))

    match matrix.head, [*map(unguarded, matrix.args)]:
        case "eye" | "zeros", _:
            return ONE if matrix.head == "eye" else ZERO
        case "+" | "-", (a, b):
            combined((a, y := of(a)), (b, z := of(b)), Number(1 if matrix.head == "+" else -1))
            return operator(matrix.head, y, z)
        case "@" | "scale" | "negate", _:
            scalars, factors = factors_of(matrix)
            own, pairs = factors_of(base)[1], list[tuple[Expr, Expr]]()
            while factors:
                first = base if factors[: len(own)] == own else factors[0]
                pairs.append((first, of(first)))
                factors = factors[len(own) if first == base else 1 :]
            whole = pairs[0]
            for pair in pairs[1:]:
                combined(whole, pair)
                whole = operator("@", whole[0], pair[0]), operator("*", whole[1], pair[1])
            if scalars:
                combined((written("0*A", A=base), ZERO), whole, product(scalars))
            return product([*scalars, *[whole[1]] * (whole[1] != ONE)])
        case "matrix_power", (a, p) if p.known("integer") and p.known("nonnegative"):
            lemmas.append(("eigenvector-power", {"B": a, "b": (y := of(a)), "k": p}))
            return operator("^", y, p)
        case "matrix_power", (a, p) if constant(p) == 0.5:
            return of(written("sqrtm(A)", A=a))
        case head, (a,) if head in _FUNCTIONS:
            lemmas.append((_FUNCTIONS[head][0], {"B": a, "a": (y := of(a))}))
            return written(_FUNCTIONS[head][1], a=y)
    raise Inapplicable("it is no function of the matrix")


def _is_function(matrix: Expr, base: Expr) -> bool:
    with suppress(Inapplicable):
        return matrix.type.shape == base.type.shape and bool(_image(matrix, base, ONE, []))
    return False


def _bases(matrix: Expr) -> Iterator[Expr]:
    """Its Hermitian parts, the smallest first. A Gram matrix counts even if a scalar comes between."""
    for part in sorted(parts(matrix), key=lambda part: part.nodes):
        if part.head == "@":
            yield from (operator("@", a, b) for a, b in pairwise(factors_of(part)[1]) if a == adjoint(b) != b)
        if (
            part.is_matrix
            and part.known("hermitian")
            and part == unguarded(part)
            and part.free - part.type.free
        ):
            yield part


class _Spectrum:
    def __init__(self, goal: Goal, base: Expr) -> None:
        self.goal, self.base = goal, base
        self.j = goal.variable("j", integers(ONE, base.rows))
        self.x = written("eigenvalues(A)[j]", A=base, j=self.j.symbol)
        self.each: dict[Expr, Reference] = {}
        """What is known of each eigenvalue."""
        j, a = self.j.symbol, base
        hints = [goal.lemma("eigenvalues-ordered", A=a, j=i, k=k) for i, k in ((ONE, j), (j, a.rows))]
        self.between = written("eig_min(A) <= x <= eig_max(A)", A=a, x=self.x)
        self.know(self.between, *hints)
        if goal.holds(written("eig_min(A) > 0", A=a), goal.lemma("definite", A=a)):
            self.know(operator(">", self.x, ZERO), hints[1])

    def know(self, statement: Expr, *hints: Reference) -> None:
        with self.goal.subgoal(statement, let=[self.j]) as inner:
            inner.close(*hints)
        self.each[statement] = inner.derivation.fact

    def at(self, place: object) -> list[Reference]:
        return [fact(**{self.j.name: place}) for fact in self.each.values()]

    def mapped(self, matrix: Expr, theorem: str) -> tuple[Expr, list[Reference]]:
        """Its eigenvalue at x, and the hints by which a theorem on such functions applies."""
        goal, a, j, lemmas = self.goal, self.base, self.j, Lemmas()
        f = _image(matrix, a, self.x, lemmas)
        vectors = goal.variable("X", CORE.domains["complex matrix"](a.rows, a.rows))
        acts = written("im(f) == 0 and B*X == f*X", B=matrix, f=f, X=vectors.symbol)
        given = written("A*X == x*X", A=a, x=self.x, X=vectors.symbol)
        with goal.subgoal(acts, let=[j, vectors], assume=[given]) as inner:
            hints = [inner.lemma(name, X=vectors.symbol, **values) for name, values in lemmas]
            for hint in (hint for hint in hints if hint.use.name != "eigenvector-algebra"):
                for part in premises_of(inner.context.instance(hint.use)):
                    is_open = part.head in (*ORDERS, "!=", "is_psd") and j.name in part.free
                    if is_open and not parts(part, "oo") and not inner.holds(part, *self.at(j.name)):
                        inner.have(both(*self.each), *self.at(j.name))
                        in_numbers(inner, part, [*self.each, *givens(goal.context)])
            inner.close(*hints, *self.at(j.name))
        lemma = goal.lemma(theorem, A=a, B=matrix, f=function_of([j.symbol], f))
        premise = premises_of(goal.context.instance(lemma.use))[-1]

        def on_eigenspace(k: Expr) -> Reference:
            shift = written("A - eig(A, k)*eye(m)", A=a, k=k, m=a.rows)
            projection = written("I - pinv(N)*N", I=eye(a.rows), N=shift)
            return inner.derivation.fact(**{j.name: k, vectors.name: projection})

        return f, [goal.for_each(premise, on_eigenspace), lemma]

    def over(self, word: str, term: Expr) -> Expr:
        return CORE.binders[word](function_of([self.j.symbol], term), ONE, self.base.rows)

    def total(self, node: Expr) -> Expr:
        """A trace, a determinant, its logarithm or a Frobenius norm, as a sum or a product."""
        goal, matrix = self.goal, unguarded(node.args[0])
        if node.head == "fro":
            value = written("sqrt(s)", s=self.total(written("tr(B*B)", B=matrix)))
            goal.have(equal(node, value), effort=1)
        elif node.head == "log":
            trace = written("tr(logm(B))", B=(inner := matrix.args[0]))
            goal.have(equal(node, trace), goal.lemma("spectral-mapping-definite", A=inner))
            value = self.total(trace)
        else:
            is_base = matrix == self.base
            f, hints = (
                (self.x, [goal.lemma("eigenvalue-totals", A=matrix)])
                if is_base
                else self.mapped(matrix, "function-totals")
            )
            goal.have(equal(node, value := self.over("sum" if node.head == "tr" else "prod", f)), *hints)
        return value

    def extreme(self, node: Expr) -> Expr:
        """The largest or least number that a measure is, or that `is_psd` says is not negative."""
        f, hints = self.mapped(unguarded(node.args[0]), "function-extremes")
        real = f if f.known("real") else written("re(f)", f=f)
        term = written("abs(x)", x=real) if node.head in ("norm", "sigma_max") else real
        whole = self.over("min" if node.head in ("eig_min", "is_psd") else "max", term)
        text = "iff(p, x >= 0)" if node.head == "is_psd" else "p == x"
        self.goal.have(written(text, p=node, x=whole), *hints)
        return whole

    def bound(self, whole: Expr, by: Expr) -> None:
        """Each term of an extreme is on one side of it, and so of what is known to lie beyond."""
        lemma = self.goal.lemma("extremes-bound", c=self.j.symbol, **range_of(whole, f=whole.body))
        if whole.body.head == "abs":
            self.know(written("-c <= x <= c", x=whole.body.args[0], c=by), lemma)
        else:
            self.know(operator("<=" if whole.head == "max_over" else ">=", whole.body, by), lemma)

    def attained(self, whole: Expr) -> Name:
        place = self.goal.variable("i", integers(*whole.ends))
        with self.goal.subgoal(equal(whole.at(place.symbol), whole), let=[place], choose=True) as choice:
            choice.close(self.goal.lemma("extremes-attained", **range_of(whole, f=whole.body)))
        return place.symbol


def _measures(statement: Expr) -> list[Expr]:
    return [statement] if statement.head == "is_psd" else atoms(statement)


def by_spectrum(goal: Goal) -> None:
    statement = goal.statement
    if statement.head == "==" and statement.args[0].is_matrix and not is_single(statement.args[0]):
        difference = operator("-", *statement.args)
        require(
            parts(difference, *_FUNCTIONS) and any(_is_function(difference, a) for a in _bases(difference))
        )
        with goal.subgoal(written("norm(D) <= 0", D=difference)) as inner:
            by_spectrum(inner)
        return goal.close(goal.lemma("norm-definite", A=difference))
    measures = _measures(statement)
    require(statement.head in (*ORDERS, "==", "!=", "is_psd") and measures)
    require(all(node.head in (*_EXTREMES, *_TOTALS) for node in measures))
    matrices = [unguarded(node.args[0]) for node in measures]
    base = required(next((a for a in _bases(matrices[0]) if all(_is_function(b, a) for b in matrices)), None))

    def is_open(node: Expr) -> bool:
        is_own = unguarded(node.args[0]) == base and (
            node.head in ("eig_max", "eig_min") or (node.head == "is_psd" and base.known("psd"))
        )
        return not is_own and _is_function(node.args[0], base)

    require(any(map(is_open, measures)))
    # Of a sum or a product of different matrices, taken as a whole, too little is known.
    is_opaque = base.head in ("+", "-", "list") or (base.head == "@" and len(factors_of(base)[1]) > 2)
    require(not is_opaque or base.known("psd") or {base} != {*matrices})
    spectrum, given = _Spectrum(goal, base), givens(goal.context)
    for node in dict.fromkeys(node for fact in given for node in _measures(fact)):
        if node.head in _EXTREMES and is_open(node):
            limits = (sides(fact) for fact in given if fact.head in ORDERS and node.head != "eig_min")
            beyond = next((large for small, large in limits if small == node and not atoms(large)), node)
            spectrum.bound(spectrum.extreme(node), ZERO if node.head == "is_psd" else beyond)
    values, places = dict[Expr, Expr](), list[Expr]()
    for node in (node for node in measures if node.head in _EXTREMES and is_open(node)):
        places.append(spectrum.attained(whole := spectrum.extreme(node)))
        value = whole.at(places[-1])
        plain = value.args[0] if value.head == "re" else value
        values[node] = operator(">=", plain, ZERO) if node.head == "is_psd" else value
        # What is attained is enough to bound a norm from above.
        if node.head != "is_psd" and not (
            statement.head in ORDERS and sides(statement)[whole.head == "min_over"] == node
        ):
            spectrum.bound(whole, value)
            places += [ONE, base.rows]
    logarithms = [node for node in parts(statement, "log") if unguarded(node.args[0]).head == "det"]
    for node in logarithms:
        values[node] = spectrum.total(node)
    for node in atoms(
        rewritten(statement, dict.fromkeys(values, ZERO)) if statement.head != "is_psd" else ZERO
    ):
        if node.head in _TOTALS:
            values[node] = spectrum.total(node)
    rest = rewritten(statement, values)
    known = [fact for fact in spectrum.each if fact != spectrum.between]
    if len(places) > 1 or parts(both(rest, *given), "eig_max", "eig_min"):
        known.append(spectrum.between)
    facts = [fact.substitute({spectrum.j.name: place}) for place in dict.fromkeys(places) for fact in known]
    if facts:
        goal.have(both(*facts), *(hint for place in dict.fromkeys(places) for hint in spectrum.at(place)))
    if parts(rest, "sum", "prod"):
        for fact in known:
            goal.have(spectrum.over("all", fact), spectrum.each[fact])
        goal.briefly(_WORK, lambda goal: goal.show(rest))
    else:
        goal.briefly(_WORK, lambda goal: in_numbers(goal, rest, [*facts, *given]))
    return goal.close(effort=1)
