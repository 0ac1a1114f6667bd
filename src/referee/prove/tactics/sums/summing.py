"""Summing what holds at each step, as the proofs of regret bounds and rates of convergence do."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from referee.kernel.connectives import both, conjuncts, operator
from referee.kernel.unfolding import HAS_VALUE, is_analytic
from referee.language import Expr, Name
from referee.language.terms import ONE
from referee.prove.matching import shifted
from referee.prove.tactics.examples import seems
from referee.prove.tactics.generalising import by_generalising
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.sums.elements import atoms, elements, instances, within
from referee.prove.tactics.sums.recurrences import Definition
from referee.prove.tactics.sums.steps import (
    by_linearity,
    by_multiple,
    compare_terms,
    identically,
    sums_of,
    surely,
    telescoped,
)
from referee.prove.tactics.sums.summands import (
    Summands,
    added,
    compared,
    count_of,
    gathered,
    lemma_for,
    summed,
    tidied,
)
from referee.prove.tactics.sums.termwise import by_sharing, term_by_term
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    ORDERS,
    distance,
    equal,
    folds,
    gap,
    parts,
    rewritten,
    sides,
    throughout,
    written,
)

_MOST_BOUNDS = 6


class Bound(NamedTuple):
    """A term with one atom replaced by what a fact allows. It changes by `factor` times the fact's gap."""

    term: Expr
    fact: Expr
    factor: Expr | None


def bounded(term: Expr, atom: Expr, fact: Expr) -> Bound | None:
    """If the fact is linear in the atom, or in its square."""
    symbolic = Symbolic()
    sympy, u, f, h = symbolic.sympy, symbolic(atom), symbolic(term), symbolic(gap(fact))
    power = u**2 if h.has(u**2) else u
    linear = h.xreplace({power: (v := sympy.Dummy())})
    scale, rest = linear.diff(v), linear.xreplace({v: sympy.S.Zero})
    if scale == 0 or scale.has(u, v) or rest.has(u):
        return None
    new = f.subs(power, -rest / scale)
    if new.has(u, sympy.zoo, sympy.nan):
        return None
    factor = sympy.cancel(f.diff(u) / scale if power == u and not f.diff(u).has(u) else (f - new) / h)
    is_plain = not sympy.denom(factor).has(u) and not any(x.has(u) for x in factor.atoms(sympy.Function))
    new = sympy.expand_mul(new)
    return Bound(symbolic.tree(new), fact, symbolic.tree(sympy.factor(factor)) if is_plain else None)


def comparisons_in(fact: Expr) -> list[Expr]:
    """A bound on a modulus is also one on either side."""
    if fact.head not in (*ORDERS, "==") or fact.args[0].is_matrix:
        return []
    small, large = sides(fact)
    if fact.head == "==" or small.head != "abs" or not small.args[0].known("real"):
        return [fact]
    return [fact, *(written(text, x=small.args[0], c=large) for text in ("x <= c", "-c <= x"))]


def by_a_hypothesis(goal: Goal) -> None:
    """An element of the terms gives way to its bound, which brings in no other element of the same whole."""
    require(goal.statement.head in (*ORDERS, "==") and sums_of(goal.statement))
    whole, rest = gathered(goal)
    [k], body = whole.indices, whole.body
    varying = [atom for atom in atoms(body) if k.name in atom.free and not atom.indices]
    # An element that occurs at two places is left for the normal form.
    varying = [a for a in varying if not any(_is_shifted(a, b, k) for b in varying)]
    require(varying and not whole.is_matrix)
    facts = [
        c for i in instances(goal, body, *conjuncts(within(k, whole))) for c in comparisons_in(i.statement)
    ]

    def bounds() -> Iterator[Bound]:
        for fact in (fact for fact in facts if fact.head == "==" or goal.statement.head != "=="):
            for atom in (atom for atom in atoms(fact) if atom in varying):
                others = (_wholes(other) for other in atoms(fact) if other != atom and k.name in other.free)
                if _wholes(atom) not in others and (bound := bounded(body, atom, fact)):
                    goal.budget.spend(0.5)
                    if seems(goal.context, throughout(whole, operator(">=", body, bound.term))):
                        yield bound

    goal.first(partial(_by_bound, whole=whole, rest=rest, bound=bound) for bound in bounds())


def by_a_crude_bound(goal: Goal) -> None:
    """A factor gives way to its value at one end, or a product of neighbours to the mean of their squares."""
    require(goal.statement.head in ORDERS and sums_of(goal.statement))
    (whole, rest), ring = gathered(goal), Summands()
    [k], terms = whole.indices, []
    for monomial, weight in ring(whole.body).items():
        varying = [ring.factors[f] for f in monomial[0] if k.name in ring.factors[f].free]
        term = ring.term({monomial: weight})
        others = ring.term({m: x for m, x in ring(whole.body).items() if m != monomial})
        for factor in (f for f in varying if varying[1:] and not elements(f) and not folds(f)):
            inner = factor.args[1] if factor.head == "/" else factor
            values = (rewritten(term, {inner: tidied(inner.substitute({k.name: end}))}) for end in whole.ends)
            terms += [added([others, value], whole) for value in values if k.name in value.free]
        if len(varying) == 2 and _is_shifted(varying[0], varying[1], k):
            c = rewritten(term, dict.fromkeys(varying, ONE))
            squares = written("c*(u^2 + v^2)/2", c=c, u=varying[0], v=varying[1])
            terms.append(ring.collected(operator("+" if weight < 0 else "-", others, squares)))
    bounds = (Bound(term, operator(">=", whole.body, term), None) for term in terms[:_MOST_BOUNDS])
    likely = (b for b in bounds if seems(goal.context, throughout(whole, b.fact), valued=True))
    goal.first(partial(_by_bound, whole=whole, rest=rest, bound=bound) for bound in likely)


def _is_shifted(a: Expr, b: Expr, k: Name) -> bool:
    return any(tidied(a.substitute({k.name: shifted(k, j)})) == tidied(b) for j in (-2, -1, 1, 2))


def _wholes(atom: Expr) -> set[Expr]:
    return {whole for whole, _ in elements(atom).values()}


def _by_bound(goal: Goal, whole: Expr, rest: Expr, bound: Bound) -> None:
    def by_fact(goal: Goal, j: Expr) -> None:
        if bound.factor is None:
            return goal.solve()
        [k], found = whole.indices, instances(goal, whole.at(j))
        fact, factor = (tidied(term.substitute({k.name: j})) for term in (bound.fact, bound.factor))
        return by_multiple(goal, fact, factor, *(hint for instance in found for hint in instance.hints))

    goal.show(compared(goal.statement, added([whole.over(bound.term), rest], rest)))
    compare_terms(goal, whole, "==" if bound.fact.head == "==" else ">=", bound.term, by_fact)
    by_linearity(goal, whole, whole.over(bound.term))


def by_a_potential(goal: Goal) -> None:
    """What the bound says of the first iterate is said of each, and the terms pay for its fall."""
    require(goal.statement.head in ORDERS and sums_of(goal.statement))
    (whole, rest), ring = gathered(goal), Summands()
    moved = _starts(whole)
    terms = {m: x for m, x in ring(rest).items() if rewritten(t := ring.term({m: x}), moved) != t}
    require(terms)
    way = partial(_by_potential, whole=whole, rest=rest, start=ring.term(terms), moved=moved)
    goal.first(partial(way, spared=spared) for spared in (False, True))


def _starts(whole: Expr) -> dict[Expr, Expr]:
    """The first elements of the sequences that the terms speak of, each with its like at the index."""
    [k], first, moved = whole.indices, whole.ends[0], dict[Expr, Expr]()
    for element in (element for element in elements(whole.body) if k.name in element.free):
        starts = Definition.of(element).starts if element.head == "term" else {}
        for there in (tidied(element.substitute({k.name: shifted(k, j)})) for j in (0, -1, 1)):
            moved[at_first := tidied(there.substitute({k.name: first}))] = there
            moved |= {x: there for i, x in starts.items() if x.free and distance(i, at_first.args[1]) == 0}
    return moved


def _by_potential(
    goal: Goal, whole: Expr, rest: Expr, start: Expr, moved: dict[Expr, Expr], spared: bool
) -> None:
    """If the last term is `spared`, it need not pay, since no step follows it."""
    [k], (first, last), g = whole.indices, whole.ends, whole.over(rewritten(start, moved))
    paying = whole.over(whole.body, first, tidied(shifted(last, -spared)))
    fall, end = operator("-", g.body, tidied(g.at(shifted(k, 1)))), tidied(g.at(shifted(paying.ends[1], 1)))
    paid, left = paying.over(operator("+", whole.body, fall)), [tidied(whole.at(last))] * spared
    remainder = Summands().collected(added([operator("-", rest, start), end, *left], rest))
    require(seems(goal.context, throughout(paid, equal(paid.body, paid.body)), valued=True))
    with goal.subgoal(compared(goal.statement, operator("+", paid, remainder))) as stronger:
        stronger.first([term_by_term, by_sharing])
    identically(goal, tidied(g.at(first)), start)
    telescoped(goal, paying.over(fall), operator("negate", g.body))
    if spared:
        goal.have(equal(whole, operator("+", paying, *left)), lemma_for(goal, "sum-last", whole))
    by_linearity(goal, whole, paid)


def by_bounded_weights(goal: Goal) -> None:
    """Each rise of a monotone sequence has a weight, which gives way to the factor of its last term."""
    require(goal.statement.head in ("<=", ">=") and len(sums := sums_of(goal.statement)) == 1)
    [whole], ring = sums, Summands()
    [k], last = whole.indices, whole.ends[1]
    require(not whole.is_matrix and whole.body.head in ("*", "/") and parts(whole.body, "term"))
    rises = (x for x in parts(whole.body, "-") if k.name in x.free and _is_shifted(x.args[0], x.args[1], k))
    rise = required(next(rises, None))
    weight, level = rewritten(whole.body, {rise: ONE}), whole.over(rise.args[1])
    require(k.name in weight.free and ring(whole.body) == ring(operator("*", weight, rise)))
    symbolic = Symbolic()
    total, end = symbolic(tidied(gap(goal.statement))), symbolic(tidied(whole.over(rise.args[0]).at(last)))
    unknown, scale = symbolic.sympy.Dummy(), total.diff(symbolic(tidied(whole)))
    ratio = symbolic.sympy.cancel(-total.subs(end, unknown).diff(unknown) / scale)
    require(scale != 0 and ratio != 0 and not ratio.has(unknown))
    bound = symbolic.tree(ratio)
    slack, larger = operator("-", bound, weight), whole.over(operator("*", bound, rise))
    signs = [operator("<=", weight, bound), operator(">=", *rise.args)]
    require(seems(goal.context, throughout(whole, both(*signs))))

    def by_signs(each: Goal, j: Expr) -> None:
        below, rising = (tidied(sign.substitute({k.name: j})) for sign in signs)
        each.aside(below)
        with each.subgoal(rising) as step:
            step.first([_by_one_step, Goal.solve])
        x, y = (part.substitute({k.name: j}) for part in (slack, rise))
        surely(each, each.lemma("multiple-sign", x=x, y=y))

    value = telescoped(goal, larger, operator("*", bound, level.body))
    goal.aside(rewritten(goal.statement, {whole: tidied(value)}))
    compare_terms(goal, larger, ">=", whole.body, by_signs)
    surely(goal)


def _by_one_step(goal: Goal) -> None:
    """The terms on the left give way to their rules, whatever the earlier terms may be."""
    rules = {term: Definition.of(term).rule for term in parts(goal.statement.args[0], "term")}
    require(rules)
    with goal.subgoal(rewritten(goal.statement, rules)) as plain:
        by_generalising(plain)
    for term, rule in rules.items():
        goal.aside(HAS_VALUE(term))
        goal.have(equal(term, rule), goal.rule("definition", term))
    surely(goal)


def by_averaging(goal: Goal) -> None:
    """The least term is at most a mean, as the greatest is at least one. The goal may suggest the weights."""
    require(goal.statement.head in ORDERS)
    pairs = zip(sides(goal.statement), ("min_over", "max_over"), strict=True)
    extremes = [node for side, head in pairs for node in parts(side, head) if not is_analytic(node)]
    require(extremes)
    extreme, [k] = extremes[0], extremes[0].indices
    require(
        all(
            set(elements(whole.at(k))).isdisjoint(elements(extreme.body)) for whole in sums_of(goal.statement)
        )
    )
    first, last = extreme.ends
    masses = [s for node in parts(goal.statement, "/") for s in sums_of(node.args[1])]
    means = [
        written("s/m", s=mass.over(operator("*", mass.body, extreme.at(*mass.indices))), m=mass)
        for mass in masses
    ]
    for ends in ((first, last), (first, shifted(last, -1)), (shifted(first, 1), last)):
        whole = summed(k, extreme.body, *ends)
        means.append(operator("/", whole, count_of(whole)))
    goal.first(partial(_by_mean, extreme=extreme, mean=mean) for mean in means)


def _by_mean(goal: Goal, extreme: Expr, mean: Expr) -> None:
    bound = operator("<=" if extreme.head == "min_over" else ">=", extreme, mean)
    require(seems(goal.context, bound, valued=True))
    goal.show(rewritten(goal.statement, {extreme: mean}))
    goal.show(bound)
    surely(goal)
