"""The normal form of finite sums: one range, one order of summation, and each element at the index itself.

So `sum(w[t]*(d[t] - d[t + 1]), t in 1..T)` is `sum((w[t] - w[t - 1])*d[t], t in 2..T)` and two more terms.
Shifting, reversing, telescoping and summation by parts are all this one step.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from referee.kernel.connectives import both, operator
from referee.language import Expr, Name, Number
from referee.language.terms import INTEGER, ONE, ZERO, function_of
from referee.prove.binders import summand, sums_in
from referee.prove.combining import Expansion, Monomial, number
from referee.prove.derivation import Reference
from referee.prove.matching import shifted
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.sums.elements import elements, is_counted
from referee.prove.tactics.sums.steps import (
    MOST_WRITTEN_OUT,
    by_combining,
    compare_terms,
    sums_of,
    surely,
    written_out,
)
from referee.prove.tactics.sums.summands import (
    Summands,
    added,
    at_value,
    compared,
    count_of,
    difference_of,
    index_for,
    lemma_for,
    linearity,
    new_index,
    nothing,
    places_in,
    slope,
    summed,
    tidied,
)
from referee.prove.tactics.terms import ORDERS, REALS, distance, equal, folds, rewritten

_MOST_ORDERS = 3


class _Piece(NamedTuple):
    """Some terms of a sum, and the same with a new index."""

    old: Expr
    place: Expr
    """The new index, in the old."""
    new: Expr


def by_normal_form(goal: Goal) -> None:
    """Where several elements occur at more than one place, each takes its turn as the one to be aligned."""
    statement, ring = goal.statement, Summands()
    require(statement.head in (*ORDERS, "==") and sums_of(statement))
    k, (units, rest) = new_index(goal, sums_of(statement)[0]), _units(goal, ring)
    sums = [whole for unit in units.values() for whole in unit]
    places: dict[object, set[object]] = defaultdict(set)
    ranks: dict[object, tuple[bool, bool]] = {}
    for monomial in (monomial for whole in sums for monomial in ring(whole.at(k))):
        for kind, place, factor in _kinds(ring, monomial, k):
            places[kind].add(ring.normal(place))
            ranks[kind] = not elements(factor), factor.head == "name"
    scattered = sorted((kind for kind in places if len(places[kind]) > 1), key=ranks.__getitem__)
    is_ragged = len({tuple(map(ring.normal, whole.ends)) for whole in sums}) > 1
    require(scattered or is_ragged)
    order = sorted(places if is_ragged else scattered, key=lambda kind: (ranks[kind], kind not in scattered))
    leaders = [kind for kind in scattered if statement.head != "==" and ranks[kind] == ranks[order[0]]]
    orders = [[leader, *order] for leader in leaders[:_MOST_ORDERS]] or [order]
    goal.first(partial(_aligned, ring=ring, k=k, units=units, rest=rest, order=order) for order in orders)


def _units(goal: Goal, ring: Summands) -> tuple[dict[Expr, list[Expr]], Expr | None]:
    """The total of its sums and the rest, if the goal is linear in them. Otherwise each stands by itself."""
    difference = difference_of(goal.statement)
    sums, rest = [], {}
    for monomial, weight in ring(difference).items():
        found = [node for _, node in sums_in(ring, monomial)]
        if sum(len(folds(ring.factors[f])) for f in monomial[0] + monomial[1]) > len(found) or found[1:]:
            return {whole: [whole] for whole in sums_of(goal.statement)}, None
        if found:
            k = new_index(goal, found[0])
            term = required(summand(ring, monomial, found[0], k))
            sums.append(summed(k, operator("*", number(weight), term), *found[0].ends))
        else:
            rest[monomial] = weight
    return {added(sums, difference): sums}, ring.term(rest, difference)


def _kinds(ring: Summands, monomial: Monomial, k: Name) -> Iterator[tuple[object, Expr, Expr]]:
    """Of each element, or else each factor: what it is up to a shift, its place, and itself."""
    factors = [ring.factors[f] for f in monomial[0] + monomial[1] if k.name in ring.factors[f].free]
    for factor in list(filter(elements, factors)) or factors:
        if place := next(places_in(factor, k), None):
            yield ring.normal(factor.substitute({k.name: index_for(place, k, k)})), place, factor


def _pieces(ring: Summands, whole: Expr, k: Name, order: Sequence[object]) -> Iterator[_Piece]:
    def rank(found: tuple[object, Expr, Expr]) -> tuple[int, int, float]:
        return order.index(found[0]), -slope(found[1], k), float(distance(found[1], k) or 0)

    groups: dict[Expr, Expansion] = defaultdict(dict)
    for monomial, weight in ring(whole.at(k)).items():
        leader = min((x for x in _kinds(ring, monomial, k) if x[0] in order), key=rank, default=(0, k))
        groups[tidied(leader[1])][monomial] = weight
    for place, group in groups.items():
        body, ends = ring.term(group, whole), [tidied(place.substitute({k.name: end})) for end in whole.ends]
        moved = tidied(body.substitute({k.name: index_for(place, k, k)}))
        yield _Piece(summed(k, body, *whole.ends), place, summed(k, moved, *ends[:: slope(place, k)]))


def _is_near(a: Expr, b: Expr) -> bool:
    gaps = (distance(*pair) for pair in zip(a.ends, b.ends, strict=True))
    return all(gap is not None and abs(gap) < MOST_WRITTEN_OUT for gap in gaps)


def _common_range(ring: Summands, near: list[Expr]) -> tuple[Expr, Expr]:
    """Where all those sums have terms that do not cancel. So no index leaves the range that it had."""
    left = ring(added((whole.body for whole in near), near[0])) if _is_one_shape(near) else None
    lasting = [whole for whole in near if left is None or ring(whole.body).keys() & left.keys()] or near[:1]
    firsts, lasts = zip(*(whole.ends for whole in lasting), strict=True)
    return max(firsts, key=lambda a: distance(a, firsts[0]) or 0), min(
        lasts, key=lambda b: distance(b, lasts[0]) or 0
    )


def _is_one_shape(sums: list[Expr]) -> bool:
    return len({whole.type.shape for whole in sums}) == 1


def _aligned(
    goal: Goal, ring: Summands, k: Name, units: dict[Expr, list[Expr]], rest: Expr | None, order: list[object]
) -> None:
    goal.budget.spend()
    pieces = {u: [p for whole in sums for p in _pieces(ring, whole, k, order)] for u, sums in units.items()}
    moved = [piece.new for some in pieces.values() for piece in some]
    ranges = {new: _common_range(ring, [other for other in moved if _is_near(new, other)]) for new in moved}
    require(
        any(p.place != k or any(map(distance, p.new.ends, ranges[p.new])) for u in units for p in pieces[u])
    )
    values, hints = {}, {}
    for unit in units:
        bodies, beside = defaultdict(list), []
        hints[unit] = [hint for whole in units[unit] for hint in linearity(goal, whole)]
        for piece in pieces[unit]:
            terms, cuts = _fitted(goal, piece.new, *ranges[piece.new])
            bodies[ranges[piece.new]].append(piece.new.body)
            beside += terms
            fitted = piece.new.over(piece.new.body, *ranges[piece.new])
            hints[unit] += [
                *linearity(goal, piece.old),
                *_moving(goal, piece),
                *cuts,
                *linearity(goal, fitted),
            ]
        sums = [summed(k, ring.collected(added(terms, unit)), *ends) for ends, terms in bodies.items()]
        hints[unit] += [hint for whole in sums for hint in linearity(goal, whole)]
        kept = [whole for whole in sums if whole.body != nothing(unit)]
        values[unit] = ring.collected(added([*kept, *beside], unit))

    def in_general(goal: Goal) -> None:
        if rest is None:
            goal.show(rewritten(goal.statement, values))
        else:
            goal.show(compared(goal.statement, ring.collected(added([*values.values(), rest], rest))))
        if goal.statement.args[0].is_matrix:
            return by_combining(goal, *(hint for unit in units for hint in hints[unit]))
        for unit, value in values.items():
            with goal.subgoal(equal(unit, value)) as step:
                by_combining(step, *hints[unit])
        return surely(goal)

    counts = [count_of(summed(k, ZERO, *ends)) for ends in (*ranges.values(), *(new.ends for new in moved))]
    _unless_short(goal, list(dict.fromkeys(counts)), in_general)


def _moving(goal: Goal, piece: _Piece) -> Iterator[Reference]:
    whole, (k,) = piece.old, piece.old.indices
    if slope(piece.place, k) < 0:
        yield lemma_for(goal, "sum-reversed", whole)
        whole = whole.over(whole.at(operator("-", operator("+", *whole.ends), k)))
    if (offset := tidied(operator("-", whole.ends[0], piece.new.ends[0]))) != ZERO:
        yield lemma_for(goal, "sum-shift", whole, c=offset)


def _fitted(goal: Goal, whole: Expr, first: Expr, last: Expr) -> tuple[list[Expr], list[Reference]]:
    """The terms by which a sum exceeds the same over a nearby range, and the hints that split them off."""
    terms, hints = [], []
    a, b = whole.ends
    early, late = int(distance(first, a) or 0), int(distance(b, last) or 0)
    widest = (first if early < 0 else a), (last if late < 0 else b)
    # Both ranges are the widest, less some terms.
    for low, count, sign in ((a, (-early, -late), -1), (first, (early, late), 1)):
        for j in range(max(count[0], 0)):
            place = tidied(shifted(widest[0], j))
            terms.append(operator("*", Number(sign), tidied(whole.at(place))))
            hints.append(lemma_for(goal, "sum-first", whole.over(whole.body, place, widest[1])))
        for j in range(max(count[1], 0)):
            place = tidied(shifted(widest[1], -j))
            terms.append(operator("*", Number(sign), tidied(whole.at(place))))
            hints.append(lemma_for(goal, "sum-last", whole.over(whole.body, low, place)))
    return terms, hints


def _unless_short(goal: Goal, counts: list[Expr], in_general: Callable[[Goal], None]) -> None:
    """Where a range is too short for the terms that are split off, the sums are written out instead."""
    lacking = [n for n in counts if not is_counted(goal.context, operator(">=", n, ZERO))]
    if not lacking:
        return in_general(goal)
    count = min(lacking, key=lambda n: distance(n, lacking[0]) or 0)
    require(all(distance(n, count) is not None for n in lacking))
    short = next((j for j in (1, 2, 3) if is_counted(goal.context, operator(">=", count, Number(-j)))), None)
    n = required(next((x for x in count.walk() if isinstance(x, Name) and slope(count, x)), None))
    with goal.subgoal(goal.statement, assume=[operator(">=", count, ZERO)]) as long:
        in_general(long)
    for j in range(required(short)):
        value = index_for(count, n, Number(-1 - j))
        with goal.subgoal(goal.statement, assume=[equal(n, value)]) as case:
            case.reduce_to(at_value(written_out(case, {n.name: value}), n, value))
    return goal.close()


def by_splitting(goal: Goal) -> None:
    """A sum is cut where another begins or ends."""
    sums = sums_of(goal.statement)
    require(goal.statement.head in (*ORDERS, "==") and len({whole.ends for whole in sums}) > 1)
    cuts = dict.fromkeys(tidied(c) for whole in sums for c in (shifted(whole.ends[0], -1), whole.ends[1]))
    for whole, cut in ((whole, cut) for whole in sums for cut in cuts):
        first, last = whole.ends
        inside = both(operator("<=", shifted(first, -1), cut), operator("<=", cut, last))
        if all(distance(cut, end) is None for end in whole.ends) and is_counted(goal.context, inside):
            halves = whole.over(whole.body, first, cut), whole.over(whole.body, tidied(shifted(cut, 1)), last)
            value = operator("+", *halves)
            goal.show(rewritten(goal.statement, {whole: value}))
            goal.have(equal(whole, value), lemma_for(goal, "sum-split", whole, c=cut))
            return goal.close()
    return require(False)


def by_separating(goal: Goal) -> None:
    """Over a rectangle, what has the outer index comes out of the inner sum, which is then a number."""
    require(goal.statement.head in (*ORDERS, "=="))
    ring, values = Summands(), {}
    for whole in sums_of(goal.statement):
        i = new_index(goal, whole)
        inner = {s: _separated(ring, s, i) for s in sums_of(whole.at(i)) if i.name in s.free}
        if inner and not any(i.name in s.free for value in inner.values() for s in sums_of(value)):
            values[whole] = summed(i, ring.collected(rewritten(whole.at(i), inner)), *whole.ends)
    require(values)
    goal.show(rewritten(goal.statement, values))
    for whole, value in values.items():
        compare_terms(goal, value, "==", whole.at(*value.indices), lambda each, _: surely(each))
    goal.close()


def _separated(ring: Summands, whole: Expr, i: Name) -> Expr:
    terms, [j] = [], whole.indices
    if whole.is_matrix or any(i.name in end.free for end in whole.ends):
        return whole
    for (factors, _), weight in ring(whole.body).items():
        varying = tuple(f for f in factors if j.name in ring.factors[f].free)
        inside = whole.over(ring.term({(varying, ()): weight / weight})) if varying else count_of(whole)
        terms.append(
            operator("*", ring.term({(tuple(f for f in factors if f not in varying), ()): weight}), inside)
        )
    return added(terms, whole)


def by_exchanging(goal: Goal) -> None:
    """Two sums change places, over a rectangle or a triangle, so that the outer one runs over the elements.

    If there are elements at both indices, the one that is first by name decides, to agree with another sum.
    """
    require(goal.statement.head in (*ORDERS, "=="))
    ring, ways = Summands(), []
    doubles = [
        s for s in sums_of(goal.statement) if any(s.indices[0].name in x.free for x in sums_of(s.body))
    ]
    for whole in doubles:
        i = new_index(goal, whole)
        for monomial, weight in ring(whole.at(i)).items():
            for _, inner in [found for found in sums_in(ring, monomial) if i.name in found[1].free][:1]:
                j = Name(goal.variable(inner.indices[0].name, REALS, summed(i, ZERO, ONE, ONE)).name, INTEGER)
                body = operator("*", number(weight), required(summand(ring, monomial, inner, j)))
                found = sorted(elements(body).values(), key=lambda element: str(element[0]))
                leading = [index for _, places in found for index in (i, j) if index.name in places[0].free]
                if leading[:1] == [j] and (i not in leading or doubles[1:]):
                    double = summed(i, summed(j, body, *inner.ends), *whole.ends)
                    others = ring.term({m: x for m, x in ring(whole.at(i)).items() if m != monomial}, whole)
                    ways.append(partial(_exchanged, whole=whole, double=double, others=others))
    goal.first(ways[:1])


def _exchanged(goal: Goal, whole: Expr, double: Expr, others: Expr) -> None:
    inner, (a, b) = double.body, double.ends
    (i,), (j,), (c, d) = double.indices, inner.indices, inner.ends
    if i.name not in c.free | d.free:
        name, values, outer, ends = "sum-swap", {"c": c, "d": d}, (c, d), (a, b)
    elif i.name not in c.free and slope(d, i) > 0:
        e = d.substitute({i.name: ZERO})
        name, values = "sum-swap-below", {"c": c, "e": e}
        outer, ends = (c, operator("+", b, e)), (operator("-", j, e), b)
    else:
        require(i.name not in d.free and slope(c, i) > 0)
        e = c.substitute({i.name: ZERO})
        name, values = "sum-swap-above", {"d": d, "e": e}
        outer, ends = (operator("+", a, e), d), (a, operator("-", j, e))
    function = {"F" if whole.is_matrix else "f": function_of((i, j), inner.body)}
    lemma = goal.lemma("matrix-" * whole.is_matrix + name, a=a, b=b, **values, **function)
    value = tidied(summed(j, summed(i, inner.body, *ends), *outer))
    value = value if others == nothing(whole) else operator("+", value, double.over(others))
    goal.show(rewritten(goal.statement, {whole: value}))
    with goal.subgoal(equal(whole, value)) as step:
        by_combining(step, lemma, *linearity(goal, whole))
    goal.close()
