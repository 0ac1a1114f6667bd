"""The facts that a certificate may use. Each becomes a step only if it is used."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import combinations, combinations_with_replacement, product

from referee.kernel.connectives import both, conclusion_of, conjuncts, infinite_sign, operator, premises_of
from referee.kernel.normal import Normaliser
from referee.kernel.polynomial import UNITY, Polynomial
from referee.language import Expr
from referee.language.terms import ONE, ZERO, remembered
from referee.oracles.solver import follows
from referee.prove.closing import specialised
from referee.prove.derivation import Reference
from referee.prove.matching import shifted, unguarded
from referee.prove.tactics.goal import Goal, citing
from referee.prove.tactics.gram.reading import Reading, combination, gap
from referee.prove.tactics.terms import (
    ORDERS,
    constant,
    is_scalar_formula,
    known_facts,
    parts,
    rewritten,
    subscripts,
    total,
    written,
)
from referee.vocabulary import CORE

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_LINEAR = ("+", "-", "negate", "scale", "@", "T", "H", "as_matrix", "matrix_power")
BRANCHING = ("abs", "max", "min")
_MOST_LENGTHS = 8
# By word: a statement about its argument A and its value s, the lemma, and the lemma's name for s, if any.
_IMPLICIT: dict[str, list[tuple[str, ...]]] = {
    "eig_min": [("is_psd(A - s*eye(rows(A)))", "eigenvalue-bounds", "t")],
    "eig_max": [("is_psd(s*eye(rows(A)) - A)", "eigenvalue-bounds", "t")],
    "sigma_min": [("is_psd(A.H*A - s^2*eye(columns(A)))", "gram-bounds")],
    "norm": [
        ("is_psd(s^2*eye(columns(A)) - A.H*A)", "gram-bounds"),
        ("is_psd(s^2*eye(rows(A)) - A*A.H)", "norm-semidefinite", "c"),
    ],
    "inv": [("A*s == eye(rows(A))", "inverse")],
    "sqrtm": [("s*s == A", "matrix-root")],
}
_IMPLICIT["sigma_max"] = _IMPLICIT["norm"]


@dataclass(frozen=True, eq=False)
class Known:
    """A statement that follows at once from the hints, its parents and what it `needs`."""

    statement: Expr
    hints: tuple[Reference, ...] = ()
    parents: tuple["Known", ...] = ()
    needs: tuple[Expr, ...] = ()

    def cited(self, goal: Goal) -> Sequence[Reference]:
        if not (self.parents or self.needs):
            return self.hints
        if self.statement not in known_facts(goal.context):
            hints = [hint for parent in self.parents for hint in parent.cited(goal)]
            for part in self.needs:
                if not goal.holds(part):
                    goal.show(part)
            if not goal.holds(self.statement, *self.hints, *hints):
                goal.have(self.statement, *self.hints, *hints, effort=1)
        return ()


@contextmanager
def seeing_only(goal: Goal, statement: Expr, is_visible: Callable[[Expr], bool]) -> Iterator[Goal]:
    """A step out of sight of the other facts, which would only slow z3."""
    with goal.subgoal(statement) as inner:
        kept = {
            name: fact
            for name, fact in inner.context.facts.items()
            if fact.symbols or is_visible(fact.formula)
        }
        inner.derivation.context = replace(inner.context, facts=kept)
        yield inner


def is_near(fact: Expr, used: Set[Expr]) -> bool:
    """Whether it is one of those that are used, or compares nothing that is made of vectors."""
    return not used.isdisjoint(conjuncts(fact)) or not _measures(fact)


@remembered
def _measures(fact: Expr) -> bool:
    return fact.head in ORDERS and any(node.is_matrix for node in fact.walk())


@remembered
def is_scalar(statement: Expr) -> bool:
    """Whether it is silent on inner products and on whole matrices."""
    return not any(
        part.head in ("dot", "fro", "tr", "as_scalar")
        or (part.head == "norm" and constant(part.args[0].columns) == 1)
        or (part.head == "==" and part.args[0].is_matrix)
        for part in parts(statement)
    )


def show_scalar(goal: Goal, statement: Expr, *, by_tactics: bool = True) -> None:
    """A condition on the parameters, from the hypotheses on them, as a step that holds nothing else."""
    if all(fact.formula != statement for fact in goal.context.facts.values()):
        with seeing_only(goal, statement, is_scalar) as inner:
            inner.first([Goal.close, Goal.solve if by_tactics else citing()])


def plain(statement: Expr) -> Iterator[Expr]:
    """Its conjuncts that are of use."""
    for part in conjuncts(statement):
        if part.head == "not" and part.args[0].head in ORDERS:
            part = operator(_OPPOSITE[part.args[0].head], *part.args[0].args)
        elif part.head == "==" and part.args[0].type.shape == (ONE, ONE):
            part = operator("==", *map(CORE.kinds["scalar"], part.args))
        is_finite = not any(map(infinite_sign, part.args))
        if part.head in (*ORDERS, "==", "is_psd") and is_finite and part.args[0].type.kind != "multiset":
            yield part


def in_force(goal: Goal, hints: Sequence[Reference]) -> list[Known]:
    """With each `all` at the indices that occur. What a hint asks for is taken on credit."""
    stated = (
        fact.formula for fact in goal.context.facts.values() if not fact.symbols and fact.role != "value"
    )
    found = [Known(part) for fact in stated for part in plain(fact)]
    for fact in known_facts(goal.context):
        if fact.head == "!=" and fact.args[0].is_matrix:
            difference = operator("-", *fact.args)
            positive = written("a^2 > 0", a=length(difference))
            found.append(Known(positive, (goal.lemma("norm-definite", A=difference),)))
    for hint in hints:
        found += [Known(part, (hint,)) for part in plain(conclusion_of(goal.context.instance(hint.use)))]
    return [*found, *_instances(goal, [goal.statement, *(fact.statement for fact in found)])]


def _elements(statement: Expr) -> dict[Expr, tuple[Expr, ...]]:
    """The members, terms, entries and columns in it, each with its indices."""
    found = {part: part.args[1::2] if part.head == "slice" else subscripts(part) for part in parts(statement)}
    return {part: places for part, places in found.items() if places}


def _instances(goal: Goal, statements: Sequence[Expr]) -> Iterator[Known]:
    """Each `all`, where two of its elements occur, or its only one."""
    normal, facts = Normaliser(), known_facts(goal.context)
    elements = {part: places for statement in statements for part, places in _elements(statement).items()}
    present, indices = set(map(normal, elements)), [k for places in elements.values() for k in places]
    places = {normal(k): k for offset in (1, -1, 0) for k in (shifted(index, offset) for index in indices)}
    for whole, place in product((fact for fact in facts if fact.head == "all"), places.values()):
        own = set(map(normal, _elements(whole.at(place))))
        if own and len(own & present) >= min(len(own), 2):
            for premise in specialised(goal.context, whole, place):
                goal.budget.spend(0.2)
                near = [fact for fact in facts if fact is whole or is_scalar_formula(fact)]
                if follows(near, both(*premises_of(premise.statement)), 0) is not None:
                    hint = Reference(premise.cited(goal.context))
                    yield from (Known(part, (hint,)) for part in plain(whole.at(place)))


def definition(reading: Reading, fact: Known) -> tuple[Expr, Known] | None:
    """An atom that an equation gives, and the equation with that on its left."""
    if fact.statement.head != "==":
        return None
    a, b = fact.statement.args
    values, is_root = (reading(a), reading(b)), b.head == "^" and b.args[0].head == "sqrt"
    for atom, other in ((a, b), (b, a)):
        is_named = atom in reading.terms.values() and (atom.is_matrix or not reading.geometric(reading(atom)))
        is_new = atom != other and put(other, {atom: other}) == other
        if (is_named or atom.head in BRANCHING) and is_new and (is_root or not atom.known("integer")):
            return atom, fact if atom == a else Known(operator("==", b, a), parents=(fact,))
    if a.is_matrix or reading.geometric(difference := values[0] - values[1]) or not difference.is_real:
        return None
    below = set[int]().union(*(p.unknowns for p in reading.unknowns.reciprocals.values()))
    for k in sorted(difference.unknowns & reading.terms.keys(), key=lambda k: (k in below, -k)):
        own = [(tuple(j for j in term if j != k), x) for term, x in difference.terms if k in term]
        is_linear = all(term.count(k) < 2 for term, _ in difference.terms)
        if (
            is_linear
            and k not in reading.unknowns.reciprocals
            and (is_root or not reading.terms[k].known("integer"))
        ):
            way = 1 if own[0][1] > 0 else -1
            above = reading.written((term, -way * x) for term, x in difference.terms if k not in term)
            divisor = reading.written((term, way * x) for term, x in own)
            value = above if divisor == ONE else operator("/", above, divisor)
            if put(value, {(atom := reading.terms[k]): value}) == value:
                return atom, Known(operator("==", atom, value), parents=(fact,))
    return None


def put(statement: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Atoms such as `grad(f, x)` and `sqrt(L)` stay as they are."""

    def rule(node: Expr) -> Expr | None:
        is_atom = node.head not in _LINEAR if node.is_matrix else node.head == "sqrt" or subscripts(node)
        # In dimension 1 an equation is between numbers, and says nothing of `f(x)`.
        is_opaque = node.head == "value" and node.args[1].type.shape == (ONE, ONE)
        return values.get(node, node if is_atom or is_opaque else None)

    return rewritten(statement, rule)


def _summands(term: Expr, is_negative: bool = False) -> Iterator[tuple[bool, Expr]]:
    if term.head == "re" and parts(term, "sqrt"):
        yield from _summands(term.args[0], is_negative)
    elif term.head in ("+", "-", "negate"):
        for k, arg in enumerate(term.args):
            yield from _summands(arg, is_negative ^ (term.head != "+" and k == len(term.args) - 1))
    elif term != ZERO:
        yield is_negative, term


def solved(vector: Expr) -> Expr:
    """That a combination of atoms is 0, with one of them by itself on the left if that can be."""
    summands = list(_summands(vector))
    _, atom = next((pair for pair in summands if not pair[0] and pair[1].head != "scale"), (True, vector))
    rest = [(ONE if minus else written("-1"), x) for minus, x in summands if x != atom and atom != vector]
    return operator("==", atom, combination(rest) if rest else written("zeros(rows(u), columns(u))", u=atom))


def _squared(term: Expr) -> Expr:
    if term.head in ("*", "/") and parts(term, "sqrt") and not any(arg.is_matrix for arg in term.args):
        return operator(term.head, *map(_squared, term.args))
    return term.args[0] if term.head == "sqrt" else written("a^2", a=term)


def squaring(reading: Reading, goal: Goal, statement: Expr) -> tuple[Expr, Known, Expr, Expr] | None:
    """For a comparison of lengths: that of the squares, the link between the two, and the sides."""
    if statement.head == "is_psd" or statement.args[0].is_matrix:
        return None
    geometric = reading.geometric(value := reading(gap(statement)))
    roots = [root for root in parts(statement, "sqrt") if reading.geometric(reading(root.args[0]))]
    if not (geometric or roots) or not geometric <= reading.unknowns.squares.keys():
        return None
    if any(len(geometric.intersection(term)) > 1 for term, _ in value.terms):
        return None
    summands = list(_summands(gap(statement)))
    below = [x for is_negative, x in summands if is_negative]
    lengths = [x for x in below if reading.geometric(reading(x)) or set(roots) & set(parts(x))] or below
    small = total(lengths)
    large = combination(
        (written("-1") if minus else ONE, x) for minus, x in summands if not minus or x not in lengths
    )
    squares = [_squared(side) for side in (small, large)]
    needs = [written("im(a) == 0", a=side) for side in (small, large) if not side.known("real")]
    needs += [
        written("a^2 == b", a=a, b=b)
        for a, b in zip((small, large), squares, strict=True)
        if parts(a, "sqrt")
    ]
    relation = {">": "<", ">=": "<="}.get(statement.head, statement.head)
    hints = [goal.lemma("compare-squares", a=small, b=large)]
    hints += [goal.lemma("compare-squares", a=large, b=small)] if relation == "==" else []
    return operator(relation, *squares), Known(statement, tuple(hints), needs=tuple(needs)), small, large


def not_negative(term: Expr) -> tuple[Expr, ...]:
    return () if term.known("nonnegative") else (operator(">=", term, ZERO),)


def consequences(reading: Reading, goal: Goal, fact: Known) -> Iterator[Known]:
    """A bound on a length is squared, and an absolute value or an extreme bounds its arguments."""
    if found := squaring(reading, goal, fact.statement):
        squared, link, small, large = found
        if small.known("nonnegative") and not reading.geometric(reading(large)) and large.known("real"):
            yield Known(operator(">=", large, ZERO), parents=(fact,))
        yield Known(squared, link.hints, (fact,), link.needs + not_negative(small))
    for node in parts(fact.statement, *BRANCHING):
        for arg in node.args if all(arg.type.kind == "scalar" for arg in node.args) else ():
            texts = {"abs": "a >= re(b) and a >= -re(b)", "max": "a >= b", "min": "a <= b"}[node.head]
            yield from (Known(part, parents=(fact,)) for part in conjuncts(written(texts, a=node, b=arg)))


def tested(equation: Known, atoms: Sequence[Expr]) -> Iterator[Known]:
    """An equation between vectors or matrices, against each atom or pair of atoms."""
    a, b = equation.statement.args
    for u in atoms:
        if u.type.shape == a.type.shape:
            yield Known(written("re(tr(u.H*a)) == re(tr(u.H*b))", u=u, a=a, b=b), parents=(equation,))
    for u, v in product(atoms, repeat=2):
        if (u.rows, v.rows, u.columns) == (*a.type.shape, v.columns) and a.columns != ONE:
            yield Known(
                written("re(tr(u.H*(a*v))) == re(tr(u.H*(b*v)))", u=u, v=v, a=a, b=b), parents=(equation,)
            )


def _is_invertible(reading: Reading, radicand: Expr) -> bool:
    """Whether a name in it is a rational function of its root, as in `L/mu` and `2*N + 1`."""
    if all(x.head in ("name", "/") for x in radicand.walk()):
        return True
    monomials = [term for term, _ in reading(radicand).terms if term]
    is_counter = is_scalar_formula(radicand) and radicand.known("integer")
    return is_counter and list(map(len, monomials)) == [1]


def implicit(reading: Reading, goal: Goal, statements: Sequence[Expr]) -> Iterator[Known]:
    """The semidefinite matrices and the equations that the words in these statements bring with them."""
    for node in dict.fromkeys(part for statement in statements for part in parts(statement)):
        if node.is_matrix and node.known("psd") and node.head not in (*_LINEAR, "eye", "zeros"):
            yield Known(written("is_psd(A)", A=node))
        if node.head == "sqrt" and node.known("real") and _is_invertible(reading, node.args[0]):
            yield Known(
                written("x == r^2", x=node.args[0], r=node), (goal.lemma("square-root", z=node.args[0]),)
            )
        if node.head in _IMPLICIT and (node.is_matrix or not reading.geometric(reading(node))):
            matrix = unguarded(node.args[0])
            for text, lemma, *name in _IMPLICIT[node.head]:
                hint = goal.lemma(lemma, A=matrix, **dict.fromkeys(name, node))
                yield Known(written(text, A=matrix, s=node), (hint,))


def of_lengths(
    reading: Reading, goal: Goal, statements: Sequence[Expr], facts: Sequence[Known]
) -> tuple[list[Expr], list[Known]]:
    """The lengths that occur, with Cauchy-Schwarz for each pair and the products of the bounds on them."""
    nodes = list(dict.fromkeys(part for statement in statements for part in parts(statement)))
    present = frozenset[int]().union(*(reading(statement).unknowns for statement in statements))
    vectors = [
        node.args[0]
        for node in nodes
        if node.head in ("norm", "fro")
        and reading.geometric(reading(node)) & present & reading.unknowns.squares.keys()
    ]
    bounds = []
    for u in (u for node in parts(statements[0], "dot") for u in node.args if u not in vectors):
        vectors += [u] * (u.head == "@")
    for u in vectors:
        if u.head == "@" and written("norm(A)", A=u.args[0]) in nodes and u.columns == ONE:
            hint = goal.lemma("norm-product", A=u.args[0], B=u.args[1])
            bounds.append(Known(written("norm(A*v) <= norm(A)*norm(v)", A=u.args[0], v=u.args[1]), (hint,)))
            vectors.append(u.args[1])
    named = {reading(length(u)): u for u in reversed(vectors)}
    vectors = list(named.values())[::-1][:_MOST_LENGTHS]
    found = []
    for u, v in combinations(vectors, 2):
        if reading(u).rows == reading(v).rows and reading(u).columns == reading(v).columns:
            inner = written("dot(u, v)" if reading(u).columns == UNITY else "tr(u.H*v)", u=u, v=v)
            bound = written("abs(a) <= b*c", a=inner, b=length(u), c=length(v))
            whole = Known(bound, (goal.lemma("cauchy-schwarz", A=u, B=v),))
            real = inner if inner.known("real") else written("re(a)", a=inner)
            halves = (operator("<=", side, bound.args[1]) for side in (real, operator("negate", real)))
            found += [whole, *(Known(part, parents=(whole,)) for part in halves)]
    signs = [Known(operator(">=", length(u), ZERO)) for u in vectors]
    linear = [
        fact for fact in (*facts, *bounds) if fact.statement.head in ORDERS and _is_linear(reading, fact)
    ]
    for p, q in combinations_with_replacement([*signs, *linear[:_MOST_LENGTHS]], 2):
        a, b = gap(p.statement), gap(q.statement)
        if p is not q:
            found.append(
                Known(written("a*b >= 0", a=a, b=b), (goal.lemma("product-sign", a=a, b=b),), (p, q))
            )
    return list(map(length, vectors)), [*signs, *bounds, *found]


def length(u: Expr) -> Expr:
    return written("norm(u)" if constant(u.columns) == 1 else "fro(u)", u=u)


def _is_linear(reading: Reading, fact: Known) -> bool:
    value: Polynomial = reading(gap(fact.statement))
    lengths = reading.geometric(value)
    is_of_lengths = bool(lengths) and lengths <= reading.unknowns.squares.keys()
    return is_of_lengths and all(len(lengths.intersection(term)) < 2 for term, _ in value.terms)


def of_atom(goal: Goal, atom: Expr) -> Iterator[Known]:
    """Its sign, and the order of the extreme eigenvalues and singular values."""
    if atom.known("nonnegative"):
        yield Known(operator(">=", atom, ZERO))
    if atom.head in ("eig_min", "sigma_min"):
        text = "a <= eig_max(A)" if atom.head == "eig_min" else "a <= norm(A)"
        order = written(text, a=atom, A=atom.args[0])
        yield Known(order, needs=(order,))
