"""The inequalities of Cauchy and Schwarz and of the triangle for sums, and inner products of sums."""

from collections import Counter, defaultdict
from functools import partial, reduce
from itertools import combinations
from itertools import product as pairs_of
from operator import and_

from flint import fmpq

from referee.kernel.connectives import conclusion_of, operator, premises_of
from referee.language import Expr, Name, Number
from referee.language.terms import ONE, ZERO
from referee.prove.combining import Expansion
from referee.prove.derivation import Reference
from referee.prove.matching import unguarded
from referee.prove.tactics.examples import seems
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.sums.elements import elements
from referee.prove.tactics.sums.steps import compare_terms, sums_of, surely
from referee.prove.tactics.sums.summands import (
    Summands,
    compared,
    count_of,
    gathered,
    linearity,
    new_index,
    nothing,
    summed,
)
from referee.prove.tactics.sums.termwise import constraints_on, scalar_sums
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    ORDERS,
    equal,
    gap,
    parts,
    product,
    range_of,
    rewritten,
    sides,
    throughout,
    total,
    written,
)
from referee.vocabulary import CORE


def by_cauchy_schwarz(goal: Goal) -> None:
    """Two of the goal's sums bound the square of a third, or a squared sum is bounded through weights."""
    require(goal.statement.head in ("<=", ">="))
    (small, large), sums = sides(goal.statement), scalar_sums(goal.statement)
    squares = (ring := Summands())(small) if sums else {}
    squared = [
        s for s in sums if any([ring.factors[f] for f in factors].count(s) == 2 for factors, _ in squares)
    ]
    ways = []
    for a, b in combinations([whole for whole in sums if whole not in squared], 2):
        (k,), symbolic = a.indices, Symbolic()
        middles = [whole.at(k) for whole in squared]
        if not squared and any(set(node.args) == {a, b} for node in parts(large, "*")):
            middles = [symbolic.tree(symbolic.sympy.sqrt(symbolic(a.body) * symbolic(b.at(k))))]
        ways += [partial(_cauchy_schwarz, first=a, g=b.at(k), h=h) for h in middles]
    for whole in squared:
        others = [
            (other.at(*whole.indices), other) for other in sums if other.ends == whole.ends and other != whole
        ]
        weights = (*constraints_on(goal, whole), (ONE, count_of(whole)), *others)
        ways += [partial(_with_weights, whole=whole, weight=weight, size=size) for weight, size in weights]
    goal.first(ways)


def _cauchy_schwarz(goal: Goal, first: Expr, g: Expr, h: Expr) -> None:
    lemma = goal.lemma("cauchy-schwarz-sums", **range_of(first, f=first.body, g=g, h=h))
    instance = goal.context.instance(lemma.use)
    for needed in (part for part in premises_of(instance) if part.head == "all"):
        goal.show(needed)
    goal.have(conclusion_of(instance), lemma)
    surely(goal)


def _with_weights(goal: Goal, whole: Expr, weight: Expr, size: Expr) -> None:
    h = whole.body
    square = written("x^2", x=h.args[0] if h.head == "abs" and h.args[0].known("real") else h)
    squares = whole.over(square if weight == ONE else operator("/", square, weight))
    if size.head == "sum":
        symbolic = Symbolic()
        squares = whole.over(symbolic.tree(symbolic.sympy.powsimp(symbolic(squares.body))))
    bound = operator("*", size, squares)
    if (statement := rewritten(goal.statement, {written("x^2", x=whole): bound})) == goal.statement:
        symbolic = Symbolic()
        difference = symbolic(gap(statement)).subs(symbolic(whole) ** 2, symbolic(bound))
        statement = compared(statement, symbolic.tree(difference))
    goal.show(statement)
    goal.have(equal(whole.over(weight), size))
    _cauchy_schwarz(goal, squares, weight, h)


def by_entries(goal: Goal) -> None:
    """Beside sums over entries, the inner products and lengths of real vectors are written as sums too."""
    statement, sums = goal.statement, {}
    calls = [node for node in parts(statement, "dot", "norm") if node.args[0].columns == ONE]
    is_plain = statement.head in ORDERS and all(n.columns == ONE for n in parts(statement) if n.is_matrix)
    lengths = {(ONE, call.args[0].rows) for call in calls}
    require(
        calls
        and (any(s.ends in lengths for s in scalar_sums(statement)) or (is_plain and not elements(statement)))
    )
    require(all(arg.known("real") for call in calls for arg in call.args))
    for call in calls:
        u, v = call.args[0], call.args[-1]
        whole = written("sum(u[k]*v[k], (k, 1, n))", u=u, v=v, n=u.rows)
        definition = goal.lemma("product-entry", A=operator("H", u), B=v, i=ONE, j=ONE)
        goal.have(written("dot(u, v) == s", u=u, v=v, s=whole), definition)
        sums[call] = whole if call.head == "dot" else written("sqrt(s)", s=whole)
        if call.head == "norm":
            goal.have(equal(call, sums[call]), goal.lemma("vector-norm", v=v), effort=1)
    goal.reduce_to(rewritten(statement, sums))


def by_triangle(goal: Goal) -> None:
    """The modulus or norm of a sum is at most the sum of those of its terms, with the scalars taken out."""
    require(goal.statement.head in ORDERS)
    lengths = [node for node in parts(sides(goal.statement)[0], "abs", "norm") if sums_of(node)]
    goal.first(partial(_by_triangle, length=node, spread=s) for node in lengths[:1] for s in (False, True))


def _by_triangle(goal: Goal, length: Expr, *, spread: bool) -> None:
    """If `spread`, each term takes an equal share of what stands beside the sum."""
    inside = unguarded(length.args[0])
    whole, rest = gathered(goal, inside)
    require(rest != nothing(rest) or not spread)
    if spread:
        whole, rest = whole.over(written("f + r/n", f=whole.body, r=rest, n=count_of(whole))), nothing(rest)
    lengths = whole.over(length.rebuilt([whole.body]))
    size, unit = _with_scalars_out(goal, whole)
    bounds = whole.over(product([size] * (size != ONE) + [length.rebuilt([unit])]))
    value = bounds if rest == nothing(rest) else operator("+", bounds, length.rebuilt([rest]))
    goal.show(rewritten(goal.statement, {length: value}))
    with goal.subgoal(operator("<=", length, value)) as step:
        if spread:
            step.show(equal(inside, whole))
        if bounds != lengths:
            compare_terms(
                step, bounds, ">=", lengths.body, partial(_by_homogeneity, whole=whole, unit=unit, size=size)
            )
        if rest != nothing(rest):
            step.show(operator("<=", length, operator("+", length.rebuilt([whole]), length.rebuilt([rest]))))
        name, f = ("norm-sum", "F") if whole.is_matrix else ("modulus-sum", "f")
        step.close(goal.lemma(name, **range_of(whole, **{f: whole.body})))
    u, v = (goal.variable(name, CORE.domains["[)"](ZERO, operator("oo"))) for name in "uv")
    squares = written("u^2 <= v^2", u=u.symbol, v=v.symbol), {u: length, v: value}
    is_squared = written("x^2", x=length) in parts(goal.statement)
    hints = [goal.in_general(*squares, [operator("<=", u.symbol, v.symbol)])] if is_squared else []
    surely(goal, *hints)


def _with_scalars_out(goal: Goal, whole: Expr) -> tuple[Expr, Expr]:
    """The term of a sum, as a number that is not negative times what is left."""
    ring = Summands()
    expansion = ring(whole.body)
    common = reduce(and_, (Counter(scalars) for scalars, _ in expansion), Counter(next(iter(expansion))[0]))
    rests = {(tuple((Counter(s) - common).elements()), word): x for (s, word), x in expansion.items()}
    sizes, signed = [], list[Expr]()
    if len({word for _, word in rests}) == 1 and whole.is_matrix:
        # What multiplies one matrix is one number, as 1 - beta is.
        factors = [ring.term({(s, ()): x for (s, _), x in rests.items()})]
        rests = {((), next(iter(rests))[1]): fmpq(1)}
    else:
        factors = []
    for factor in (*factors, *(ring.factors[k] for k in common.elements())):
        is_size = not elements(factor) or factor.known("nonnegative")
        if is_size and seems(goal.context, throughout(whole, operator(">=", factor, ZERO))):
            sizes.append(factor)
        else:
            signed.append(factor)
    return product(x for x in sizes if x != ONE), product([*signed, ring.term(rests, whole)])


def _by_homogeneity(goal: Goal, k: Expr, whole: Expr, unit: Expr, size: Expr) -> None:
    c, x = (whole.over(term).at(k) for term in (size, unit))
    goal.show(operator(">=", c, ZERO))
    surely(goal, *[goal.lemma("norm-homogeneous", c=c, A=x)] if x.is_matrix else [])


def by_bilinearity(goal: Goal) -> None:
    """Squared lengths are multiplied out, and a sum of inner products with one vector becomes one product."""
    statement = goal.statement
    require(
        statement.head in (*ORDERS, "==")
        and any(node.head == "sum" and node.is_matrix for node in statement.walk())
    )
    values = {whole: _taken_out(goal, whole, prove=False) for whole in scalar_sums(statement)}
    values = {whole: value for whole, value in values.items() if any(n.is_matrix for n in sums_of(value))}
    require(values)
    goal.show(_as_products(rewritten(statement, values)))
    for whole in values:
        _taken_out(goal, whole, prove=True)
    surely(goal, *_lengths(goal, statement))


def _squared_vector(node: Expr) -> Expr | None:
    is_square = node.head == "^" and node.args[1] == Number(2) and node.args[0].head == "norm"
    return node.args[0].args[0] if is_square and node.args[0].args[0].columns == ONE else None


def _as_products(node: Expr) -> Expr:
    return rewritten(node, lambda part: (v := _squared_vector(part)) and written("dot(v, v)", v=v))


def _lengths(goal: Goal, node: Expr) -> list[Reference]:
    return [goal.lemma("vector-norm", v=v) for v in map(_squared_vector, parts(node)) if v]


def _taken_out(goal: Goal, whole: Expr, *, prove: bool) -> Expr:
    """A sum, with each vector that is free of its index outside it. If `prove`, their equality is a step."""
    ring, k = Summands(), new_index(goal, whole)
    inner = {part: _taken_out(goal, part, prove=False) for part in scalar_sums(whole.at(k))}
    body, terms, hints = _as_products(rewritten(whole.at(k), inner)), [], []
    for monomial, weight in ring(body).items():
        products = [
            f for f in monomial[0] if ring.factors[f].head == "dot" and k.name in ring.factors[f].free
        ]
        if len(products) != 1:
            terms.append(summed(k, ring.term({monomial: weight}), *whole.ends))
            continue
        c = ring.term({(tuple(f for f in monomial[0] if f != products[0]), ()): weight})
        for u, v in pairs_of(*(_by_index(ring, side, k) for side in ring.factors[products[0]].args)):
            if (k.name in u.free) == (k.name in v.free) or not (u.known("real") and v.known("real")):
                terms.append(summed(k, written("c*dot(u, v)", c=c, u=u, v=v), *whole.ends))
                continue
            u, v = (u, v) if k.name in u.free else (v, u)
            terms.append(written("dot(v, s)", v=v, s=summed(k, operator("*", c, u), *whole.ends)))
            entries = summed(k, written("v.H*(c*u)", c=c, u=u, v=v), *whole.ends)
            hints.append(goal.lemma("matrix-sum-entry", i=ONE, j=ONE, **range_of(entries, F=entries.body)))
    value = total(terms)

    def by_terms(goal: Goal, j: Expr) -> None:
        for part in scalar_sums(whole.at(j)):
            _taken_out(goal, part, prove=True)
        surely(goal, *_lengths(goal, goal.statement))

    if prove:
        with goal.subgoal(equal(whole, value)) as step:
            compare_terms(step, summed(k, whole.at(k), *whole.ends), "==", body, by_terms)
            step.close(*hints, *linearity(goal, summed(k, body, *whole.ends)))
    return value


def _by_index(ring: Summands, vector: Expr, k: Name) -> list[Expr]:
    """Its part that depends on the index and its part that does not, where they are not 0."""
    halves = defaultdict[bool, Expansion](dict)
    for monomial, weight in ring(vector).items():
        halves[any(k.name in ring.factors[f].free for f in monomial[0] + monomial[1])][monomial] = weight
    return [ring.term(half, vector) for half in halves.values()]
