"""Inequalities between sums over the elements of a vector or a family, by way of a few numbers."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, pairwise

from referee.kernel.connectives import both, conjuncts, infinite_sign, operator
from referee.kernel.unfolding import is_analytic
from referee.language import Expr, Name, Number
from referee.language.terms import ONE, ZERO
from referee.prove.matching import shifted, unguarded
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.sums import combined
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    ORDERS,
    REALS,
    equal,
    folds,
    givens,
    has_elements,
    integers,
    is_algebraic,
    is_scalar_formula,
    known_facts,
    parts,
    range_of,
    rewritten,
    sides,
    subscripts,
    throughout,
    total,
    written,
)
from referee.vocabulary import CORE

_MOST_GENERALISED = 4


def _sums(node: Expr) -> list[Expr]:
    return [fold for fold in folds(node) if fold.head == "sum" and not fold.is_matrix]


def _atoms(node: Expr) -> list[Expr]:
    """The outermost scalars that are no function of scalars: elements, sums, norms and the like."""
    if node.type.kind == "scalar" and any(arg.is_matrix or arg.is_function for arg in node.args):
        return [node]
    return list(dict.fromkeys(part for arg in node.args for part in _atoms(arg)))


def _instances(statement: Expr, places: list[Expr]) -> Iterator[Expr]:
    """Its conjuncts, with each `all` at each of these indices."""
    for part in conjuncts(statement):
        if part.head == "all":
            yield from (fact for place in places for fact in _instances(part.at(place), places))
        else:
            yield part


def by_generalising(goal: Goal) -> None:
    """Each element, sum or norm becomes a real variable, of which the bounds that are known are kept."""
    statement = goal.statement
    atoms = _atoms(statement)
    require(statement.head in (*ORDERS, "==", "!=") and 0 < len(atoms) <= _MOST_GENERALISED)
    require(all(atom.known("real") and (statement.head in ORDERS or subscripts(atom)) for atom in atoms))
    half_line = CORE.domains["[)"](ZERO, operator("oo"))
    variables = {
        goal.variable(f"u{k}", half_line if atom.known("nonnegative") else REALS): atom
        for k, atom in enumerate(atoms, 1)
    }
    names: dict[Expr, Expr] = {atom: variable.symbol for variable, atom in variables.items()}
    general, places = rewritten(statement, names), [*dict.fromkeys(k for a in atoms for k in subscripts(a))]
    require(is_scalar_formula(general) and (places or not is_algebraic(general)))
    for atom in atoms:
        _is_positive(goal, atom)
    known, assumed = known_facts(goal.context), []
    for fact in dict.fromkeys(_instances(both(*known), places)):
        if fact.head in ORDERS and _atoms(fact) and not any(map(infinite_sign, fact.args)):
            bound = rewritten(fact, names)
            if is_scalar_formula(bound) and (fact in known or goal.holds(fact)):
                assumed.append(bound)
    goal.close(goal.in_general(general, variables, assumed))


def _is_positive(goal: Goal, term: Expr) -> bool:
    """If so, that becomes a step."""
    positive = operator(">", term, ZERO)
    return term.known("nonnegative") and (
        goal.holds(positive, *["definite-eigenvalues"] * bool(parts(term, "eigenvalues")))
        or (term.head == "sum" and goal.succeeds(lambda goal: goal.show(positive)))
    )


def by_one_term(goal: Goal) -> None:
    """A sum of terms that are not negative is at least each: one that the goal speaks of, or the first."""
    statement = goal.statement
    require(statement.head in (*ORDERS, "!="))
    small, large = sides(statement)
    require(len(_sums(statement)) == len(_sums(large)) == 1)
    [whole] = _sums(large)
    places = [subscripts(node)[0] for node in parts(small) if subscripts(node)]
    if small == ZERO and statement.head in ("<", ">", "!="):
        places.append(whole.ends[0])
    goal.first(partial(_by_term_at, whole=whole, place=place) for place in dict.fromkeys(places))


def _by_term_at(goal: Goal, whole: Expr, place: Expr) -> None:
    goal.show(rewritten(goal.statement, {whole: whole.at(place)}))
    each = goal.for_each(throughout(whole, operator(">=", whole.body, ZERO)))
    goal.close(each, goal.lemma("sum-exceeds-term", c=place, **range_of(whole, f=whole.body)), effort=1)


def by_choosing(goal: Goal) -> None:
    """The largest or least of some terms is one of them, and bounds the others."""
    extremes = [node for node in parts(goal.statement, "max_over", "min_over") if not is_analytic(node)]
    require(goal.statement.head in ORDERS and extremes)
    extreme, values = extremes[0], range_of(extremes[0], f=extremes[0].body)
    j = goal.variable("j", integers(*extreme.ends))
    attained = extreme.at(j.symbol)
    with goal.subgoal(equal(attained, extreme), let=[j], choose=True) as choice:
        choice.close(goal.lemma("extremes-attained", **values))
    bounds = throughout(
        extreme, operator("<=" if extreme.head == "max_over" else ">=", extreme.body, attained)
    )
    goal.have(bounds, goal.for_each(bounds, lambda k: goal.lemma("extremes-bound", c=k, **values)))
    goal.reduce_to(rewritten(goal.statement, {extreme: attained}))


def _constraints(goal: Goal, whole: Expr) -> list[tuple[Expr, Expr]]:
    """The terms and the value of each sum over the same range that a given equation fixes."""
    equations = (fact.args for fact in givens(goal.context) if fact.head == "==")
    return [
        (left.at(*whole.indices), right)
        for left, right in equations
        if left.head == "sum" and left.ends == whole.ends and not _sums(right)
    ]


def _count(whole: Expr) -> Expr:
    first, last = whole.ends
    return last if first == ONE else operator("-", shifted(last, 1), first)


def term_by_term(goal: Goal) -> None:
    """The gap is a sum of terms that are not negative, once multiples of the constraints are added."""
    require(goal.statement.head in ("<=", ">=") and has_elements(goal.statement))
    whole, rest = combined(goal.statement)
    require(not any(map(_sums, parts(rest, "abs"))))
    goal.budget.spend(2)
    constraints, count = _constraints(goal, whole), _count(whole)
    # Each slack sums to 0, and each weight to 1.
    slacks = [written("f - c/n", f=f, c=c, n=count) for f, c in constraints]
    weights = [operator("/", f, c) for f, c in ((ONE, count), *constraints)]
    shares = [_share(rest, weight, whole.indices[0]) for weight in weights[:: -1 if _sums(rest) else 1]]
    terms = [whole.body] if rest == ZERO else [operator("+", whole.body, share) for share in shares]
    terms = list(dict.fromkeys(map(_collected, terms))) if _sums(rest) else terms
    ways = (partial(_by_terms, whole=whole, term=t) for term in terms for t in _tangents(term, slacks))
    goal.without(by_undoing).first(ways)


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
    elements = [symbol for node, symbol in symbolic.symbols.items() if subscripts(node)]
    for line in [a - b for a, b in pairwise(lines)] + lines:
        x = next(
            (element for element in elements if line.diff(element).is_number and line.has(element)), None
        )
        if x is not None:
            level = sympy.expand(x - line / line.diff(x))
            multiple = sympy.expand_log(sympy.simplify((f.diff(x) / line.diff(x)).subs(x, level)), force=True)
            if multiple != 0 and not multiple.has(*elements, sympy.nan, sympy.Derivative):
                yield operator("-", term, operator("*", symbolic.tree(multiple), symbolic.tree(line)))
    yield term


def _by_terms(goal: Goal, whole: Expr, term: Expr) -> None:
    each = goal.for_each(throughout(whole, operator(">=", term, ZERO)))
    goal.apply(goal.lemma("sum-monotone", **range_of(whole, f=ZERO, g=term)), each)
    goal.close(effort=1)


def by_cauchy_schwarz(goal: Goal) -> None:
    """Two of the goal's sums bound the square of a third, or a squared sum is bounded through weights."""
    require(goal.statement.head in ("<=", ">="))
    (small, large), sums = sides(goal.statement), _sums(goal.statement)
    squared = [whole for whole in sums if operator("^", whole, Number(2)) in parts(small)]
    ways = []
    for a, b in combinations([whole for whole in sums if whole not in squared], 2):
        (k,), symbolic = a.indices, Symbolic()
        middles = [whole.at(k) for whole in squared]
        if not squared and any(set(node.args) == {a, b} for node in parts(large, "*")):
            middles = [symbolic.tree(symbolic.sympy.sqrt(symbolic(a.body) * symbolic(b.at(k))))]
        ways += [partial(_cauchy_schwarz, first=a, g=b.at(k), h=h) for h in middles]
    for whole in squared:
        weights = (*_constraints(goal, whole), (ONE, _count(whole)))
        ways += [partial(_with_weights, whole=whole, weight=weight, size=size) for weight, size in weights]
    goal.first(ways)


def _cauchy_schwarz(goal: Goal, first: Expr, g: Expr, h: Expr) -> None:
    goal.apply(goal.lemma("cauchy-schwarz-sums", **range_of(first, f=first.body, g=g, h=h)))
    goal.close(effort=1)


def _with_weights(goal: Goal, whole: Expr, weight: Expr, size: Expr) -> None:
    h = whole.body
    square = written("x^2", x=h.args[0] if h.head == "abs" and h.args[0].known("real") else h)
    squares = whole.over(square if weight == ONE else operator("/", square, weight))
    goal.have(equal(whole.over(weight), size))
    goal.show(rewritten(goal.statement, {written("x^2", x=whole): operator("*", size, squares)}))
    _cauchy_schwarz(goal, squares, weight, h)


def by_entries(goal: Goal) -> None:
    """Beside sums over entries, the inner products and lengths of real vectors are written as sums too."""
    statement, sums = goal.statement, {}
    calls = [node for node in parts(statement, "dot", "norm") if node.args[0].columns == ONE]
    is_plain = statement.head in ORDERS and all(n.columns == ONE for n in parts(statement) if n.is_matrix)
    require(calls and (_sums(statement) or is_plain))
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


def by_undoing(goal: Goal) -> None:
    """A root or a logarithm of a sum is undone on both sides."""
    statement, symbolic = goal.statement, Symbolic()
    undone = [node for node in parts(statement, "sqrt", "log") if _sums(node)]
    require(statement.head in ORDERS and undone)
    pair = [unguarded(side) for side in statement.args]
    if undone[0].head == "sqrt":
        return goal.reduce_to(operator(statement.head, *(symbolic.tree(symbolic(x) ** 2) for x in pair)))
    require(len(_sums(statement)) == 1 and all(_is_positive(goal, node.args[0]) for node in undone))
    raised = [symbolic.tree(symbolic.sympy.exp(symbolic(side))) for side in pair]
    for side, value in zip(pair, raised, strict=True):
        goal.show(written("exp(x) == y", x=side, y=value))
    monotone = (goal.lemma("exponential-monotone", x=x, y=y) for x, y in (pair, pair[::-1]))
    return goal.reduce_to(operator(statement.head, *raised), *monotone)
