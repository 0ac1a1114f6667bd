"""Inequalities between sums over a vector's entries, reduced to inequalities between a few numbers."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise

from referee.kernel.connectives import conjuncts, operator
from referee.kernel.unfolding import is_analytic
from referee.language import Expr, Name, Number
from referee.language.terms import ONE, REAL, ZERO
from referee.prove.derivation import Derivation
from referee.prove.matching import unguarded
from referee.prove.tactics.identities import by_rewriting
from referee.prove.tactics.lemmas import cite
from referee.prove.tactics.logic import by_lemma, for_each
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.sums import combined
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    ORDERS,
    as_function,
    fresh,
    givens,
    is_algebraic,
    is_scalar_formula,
    parts,
    rewritten,
    throughout,
    total,
    written,
)

_MIXTURES = (Fraction(1, 2), Fraction(1, 3), Fraction(2, 3))


def _sums(node: Expr) -> list[Expr]:
    return [part for part in parts(node) if part.head == "sum" and not (is_analytic(part) or part.is_matrix)]


def _opaque(node: Expr) -> list[Expr]:
    """The outermost scalars that are no function of scalars: entries, sums, norms and the like."""
    if node.type.kind == "scalar" and (node.indices or any(arg.is_matrix for arg in node.args)):
        return [node]
    return list(dict.fromkeys(part for arg in node.args for part in _opaque(arg)))


def by_naming(prover: Prover, d: Derivation) -> None:
    """Each entry, sum or norm becomes a real variable, of which its sign and the facts about it are kept."""
    goal = d.goal.statement
    terms = _opaque(goal)
    require(goal.head in (*ORDERS, "==", "!=") and 0 < len(terms) <= 4 and not goal.args[0].is_matrix)
    require(all(term.known("real") and (goal.head in ORDERS or term.head == "entry") for term in terms))
    names = {term: Name(fresh(d.context, f"u{k}"), REAL) for k, term in enumerate(terms, 1)}
    named = rewritten(goal, names)
    require(is_scalar_formula(named) and (not is_algebraic(named) or any(t.head == "entry" for t in terms)))
    if all(term.head == "entry" for term in terms) and not is_algebraic(named):
        prover.commit()
    let = []
    for term, name in names.items():
        is_positive = term.known("nonnegative") and _is_positive(prover, d, term)
        let.append(
            f"{name} in {'(0, oo)' if is_positive else '[0, oo)' if term.known('nonnegative') else 'real'}"
        )
    hypotheses = (fact.formula for fact in d.context.facts.values() if fact.role != "domain")
    for every in (part for fact in hypotheses for part in conjuncts(fact) if part.head == "all"):
        for place in {term.args[1]: None for term in terms if term.head == "entry"}:
            there = every.at(place)
            if set(_opaque(there)) <= set(terms):
                prover.holds(d, there)
    facts = [
        part for fact in d.context.facts.values() if not fact.symbols for part in conjuncts(fact.formula)
    ]
    kept = [rewritten(fact, names) for fact in facts if fact.head in ORDERS and _opaque(fact)]
    assumed = [str(fact) for fact in kept if is_scalar_formula(fact) and not _is_sign(fact, names)]
    general = prover.aside(d, named, let=let, assume=assumed)
    prover.close(d, general(**{name.name: term for term, name in names.items()}))


def _is_sign(fact: Expr, names: dict[Expr, Name]) -> bool:
    """Whether it says no more than a name's domain does."""
    return ZERO in fact.args and all(t.known("nonnegative") for t, u in names.items() if u.name in fact.free)


def _is_eigenvalue(term: Expr) -> bool:
    return any(node.head == "eigenvalues" for node in parts(term))


def _is_positive(prover: Prover, d: Derivation, term: Expr) -> bool:
    if term.head == "entry" and (domain := d.context.facts.get(f"let {term.args[0]}")):
        return any(node.head == ">" for node in domain.formula.walk())
    if prover.holds(d, operator(">", term, ZERO), *["definite-eigenvalues"] * _is_eigenvalue(term)):
        return True
    plainly = term.head == "sum" and term.body.head in ("exp", "entry", "*")
    return plainly and prover.succeeds(d, partial(_above_term, prover, d, term, term.args[1], True))


def _above_term(prover: Prover, d: Derivation, whole: Expr, place: Expr, strictly: bool = False) -> None:
    each = for_each(prover, d, throughout(whole, operator(">" if strictly else ">=", whole.body, ZERO)))
    weak = for_each(prover, d, throughout(whole, operator(">=", whole.body, ZERO))) if strictly else each
    lemma = d.use("sum-exceeds-term", f=as_function(whole), a=whole.args[1], b=whole.args[2], c=place)
    [k] = d.context.fact(each.use).symbols
    claim = operator(">", whole, ZERO) if strictly else operator(">=", whole, whole.at(place))
    prover.have(d, claim, lemma, weak, each(**{k: place}))


def _constraints(d: Derivation, whole: Expr) -> list[Expr]:
    """The given equations that fix a sum over the same range."""
    equations = [fact for fact in givens(d.context) if fact.head == "==" and fact.args[0].head == "sum"]
    return [fact for fact in equations if fact.args[0].args[1:] == whole.args[1:] and not _sums(fact.args[1])]


def termwise(prover: Prover, d: Derivation) -> None:
    """The gap is a sum of terms that are not negative, once multiples of the constraints are added."""
    goal = d.goal.statement
    require(goal.head in ("<=", ">=") and _sums(goal) and any(node.head == "entry" for node in goal.walk()))
    found = combined(goal)
    require(found)
    assert found
    prover.spend(2)
    if by_cauchy_schwarz in prover.open:
        prover.commit()
    whole, rest = found
    count = written("b - a + 1", a=whole.args[1], b=whole.args[2]) if whole.args[1] != ONE else whole.args[2]
    constraints, k = _constraints(d, whole), whole.indices[0]
    # Each of these sums to 0.
    slacks = [written("f - c/n", f=c.args[0].at(k), c=c.args[1], n=count) for c in constraints]
    weights = [
        written("1/n", n=count),
        *(written("f/c", f=c.args[0].at(k), c=c.args[1]) for c in constraints),
    ]
    shares = [_share(rest, weight, k) for weight in (weights[::-1] if _sums(rest) else weights)]
    terms = [whole.body] if rest == ZERO else [operator("+", whole.body, share) for share in shares]
    terms = list(dict.fromkeys(map(_collected, terms))) if _sums(rest) else terms
    prover.first(
        d, (partial(_by_terms, prover, d, whole, t) for term in terms for t in _tangents(term, slacks))
    )


def _collected(term: Expr) -> Expr:
    symbolic = Symbolic()
    return symbolic.tree(symbolic.sympy.expand(symbolic(term), log=False, power_exp=False, power_base=False))


def _share(rest: Expr, weight: Expr, k: Name) -> Expr:
    """Terms that add up to `rest` if the weights add up to 1: its tangent, as in Jensen's inequality."""
    symbolic, terms = Symbolic(), [operator("*", weight, rest)]
    for whole in _sums(rest):
        change = symbolic.tree(symbolic(rest).diff(symbolic(whole)))
        terms.append(written("c*(f - w*s)", c=change, f=whole.at(k), w=weight, s=whole))
    return total(terms)


def _tangents(term: Expr, slacks: list[Expr]) -> Iterator[Expr]:
    """The term, less the multiples of the slacks that make it level where they agree or vanish."""
    symbolic = Symbolic()
    sympy, f = symbolic.sympy, symbolic(term)
    lines = [symbolic(slack) for slack in slacks]
    entries = [symbol for node, symbol in symbolic.symbols.items() if node.head == "entry"]
    for line in [a - b for a, b in pairwise(lines)] + lines:
        x = next((entry for entry in entries if line.diff(entry).is_number and line.has(entry)), None)
        if x is not None:
            level = sympy.expand(x - line / line.diff(x))
            multiple = sympy.expand_log(sympy.simplify((f.diff(x) / line.diff(x)).subs(x, level)), force=True)
            if multiple != 0 and not multiple.has(*entries, sympy.nan, sympy.Derivative):
                yield operator("-", term, operator("*", symbolic.tree(multiple), symbolic.tree(line)))
    yield term


def _by_terms(prover: Prover, d: Derivation, whole: Expr, term: Expr) -> None:
    each = for_each(prover, d, throughout(whole, operator(">=", term, ZERO)))
    lemma = d.use(
        "sum-monotone",
        f=as_function(whole, ZERO),
        g=as_function(whole, term),
        a=whole.args[1],
        b=whole.args[2],
    )
    by_lemma(prover, d, lemma, each)
    prover.close(d, effort=1)


def by_cauchy_schwarz(prover: Prover, d: Derivation) -> None:
    """A squared sum is bounded through weights, and a product of two through the roots of its terms."""
    goal = d.goal.statement
    require(goal.head in ("<=", ">=") and by_cauchy_schwarz not in prover.open[:-1])
    small, large = goal.args[:: 1 if goal.head == "<=" else -1]
    ways = []
    for node in parts(large):
        if node.head == "*" and all(side in _sums(node) for side in node.args):
            f, g = (side.at(node.args[0].indices[0]) for side in node.args)
            symbolic = Symbolic()
            ways.append(
                partial(
                    _bounded_product,
                    prover,
                    d,
                    node.args[0],
                    f,
                    g,
                    symbolic.tree(symbolic.sympy.sqrt(symbolic(f) * symbolic(g))),
                )
            )
    for whole in _sums(small):
        if any(node.head == "^" and node.args == (whole, Number(2)) for node in parts(small)):
            ways += [partial(_bounded_square, prover, d, whole, weight) for weight in _weights(d, whole)]
    prover.first(d, ways)


def _weights(d: Derivation, whole: Expr) -> Iterator[Expr]:
    weights = [fact.args[0].at(whole.indices[0]) for fact in _constraints(d, whole)]
    for p, q in pairwise(weights):
        yield from (total([operator("*", Number(c), p), operator("*", Number(1 - c), q)]) for c in _MIXTURES)
    yield from (*weights, ONE)


def _cauchy_schwarz(prover: Prover, d: Derivation, like: Expr, f: Expr, g: Expr, h: Expr) -> None:
    terms = {name: as_function(like, term) for name, term in zip("fgh", (f, g, h), strict=True)}
    by_lemma(prover, d, d.use("cauchy-schwarz-sums", a=like.args[1], b=like.args[2], **terms))


def _bounded_product(prover: Prover, d: Derivation, like: Expr, f: Expr, g: Expr, h: Expr) -> None:
    _cauchy_schwarz(prover, d, like, f, g, h)
    prover.close(d, effort=1)


def _bounded_square(prover: Prover, d: Derivation, whole: Expr, weight: Expr) -> None:
    h, weights = whole.body, whole.over(weight)
    square = written("x^2", x=h.args[0] if h.head == "abs" and h.args[0].known("real") else h)
    f = square if weight == ONE else operator("/", square, weight)
    size = whole.args[2] if weight == ONE else ONE
    prover.have(d, operator("==", weights, size))
    bound = operator("*", size, whole.over(f))
    prover.show(d, rewritten(d.goal.statement, {written("x^2", x=whole): bound}))
    _cauchy_schwarz(prover, d, whole, f, weight, h)
    prover.close(d, effort=1)


def by_extremes(prover: Prover, d: Derivation) -> None:
    """The largest or least term is attained somewhere, and sums are compared with their terms there."""
    goal = d.goal.statement
    extremes = [
        node for node in parts(goal) if node.head in ("max_over", "min_over") and not is_analytic(node)
    ]
    require(goal.head in ORDERS and extremes)
    extreme, j = extremes[0], fresh(d.context, "j", goal)
    ends = {"a": extreme.args[1], "b": extreme.args[2]}
    place = Name(j, extreme.indices[0].type)
    attained = extreme.at(place)
    d.choose(
        f"{j} in {ends['a']}..{ends['b']}",
        f"{attained} == {extreme}",
        d.use("extremes-attained", f=as_function(extreme), **ends),
    )
    k = Name(fresh(d.context, "k", goal), place.type)
    sign = "<=" if extreme.head == "max_over" else ">="
    for whole in (whole for whole in _sums(goal) if whole.args[1:] == extreme.args[1:]):
        prover.succeeds(d, partial(_above_term, prover, d, whole, place))

        def at_most_extreme(whole: Expr = whole) -> None:
            there = whole.at(place)
            with d.block(
                str(operator(sign, whole.at(k), there)), let=f"{k} in {ends['a']}..{ends['b']}"
            ) as each:
                bound = each.use("extremes-bound", f=as_function(extreme), c=k, **ends)
                prover.have(each, operator(sign, extreme.at(k), attained), bound)
                increasing = each.use("exponential-monotone", x=extreme.at(k), y=attained)
                prover.first(each, (partial(prover.close, each, increasing), partial(prover.solve, each)))
            pair = [as_function(whole), as_function(whole, there)][:: 1 if sign == "<=" else -1]
            lemma = d.use("sum-monotone", f=pair[0], g=pair[1], **ends)
            count = ends["b"] if ends["a"] == ONE else written("b - a + 1", **ends)
            prover.have(d, operator(sign, whole, operator("*", count, there)), lemma, each.fact, effort=1)

        prover.succeeds(d, at_most_extreme)
    by_rewriting(prover, d, rewritten(goal, {extreme: attained}))


def by_entries(prover: Prover, d: Derivation) -> None:
    """Beside sums over entries, the inner products and lengths of real vectors are written as sums too."""
    goal, sums = d.goal.statement, {}
    calls = [node for node in parts(goal) if node.head in ("dot", "norm") and node.args[0].columns == ONE]
    is_plain = all(node.columns == ONE for node in parts(goal) if node.is_matrix) and goal.head in ORDERS
    require(
        calls and (_sums(goal) or is_plain) and all(arg.known("real") for call in calls for arg in call.args)
    )
    for call in calls:
        u, v = call.args[0], call.args[-1]
        whole = written("sum(u[k]*v[k], (k, 1, n))", u=u, v=v, n=u.rows)
        prover.have(
            d,
            written("dot(u, v) == s", u=u, v=v, s=whole),
            cite(d, "product-entry", A=operator("H", u), B=v, i=1, j=1),
        )
        sums[call] = whole if call.head == "dot" else written("sqrt(s)", s=whole)
        if call.head == "norm":
            prover.have(d, operator("==", call, sums[call]), cite(d, "vector-norm", v=v), effort=1)
    by_rewriting(prover, d, rewritten(goal, sums))


def by_undoing(prover: Prover, d: Derivation) -> None:
    """A root or a logarithm of a sum is undone on both sides."""
    goal = d.goal.statement
    undone = [node for node in parts(goal) if node.head in ("sqrt", "log") and _sums(node)]
    require(goal.head in ORDERS and undone and not {by_undoing, termwise} & set(prover.open[:-1]))
    require(undone[0].head == "sqrt" or len(_sums(goal)) == 1)
    sides, symbolic = [unguarded(side) for side in goal.args], Symbolic()
    if undone[0].head == "sqrt":
        squares = (symbolic.tree(symbolic(side) ** 2) for side in sides)
        return by_rewriting(prover, d, operator(goal.head, *squares))
    require(all(_is_positive(prover, d, node.args[0]) for node in undone))
    raised = [symbolic.tree(symbolic.sympy.exp(symbolic(side))) for side in sides]
    for side, value in zip(sides, raised, strict=True):
        prover.show(d, written("exp(x) == y", x=side, y=value))
    monotone = (d.use("exponential-monotone", x=x, y=y) for x, y in (sides, sides[::-1]))
    return by_rewriting(prover, d, operator(goal.head, *raised), *monotone)
