"""Monotone and convex functions on an interval, by their definitions at the points of a claim."""

from functools import partial
from itertools import combinations, permutations

from referee.kernel.connectives import TRUE, both, conclusion_of, implies, operator, premises_of
from referee.language import Expr, Lambda, Name, Number
from referee.language.terms import INTEGER, ONE, ZERO
from referee.prove.tactics.domains import candidates
from referee.prove.tactics.domains.candidates import Place
from referee.prove.tactics.domains.quantifiers import choose, establish, instance, peeled
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.sums.steps import compare_terms, sums_of
from referee.prove.tactics.sums.summands import new_index, summed
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import ORDERS, folds, givens, integers, parts, rewritten, written

_MOST_POINTS, _MOST_IN_ANY_ORDER = 7, 4


def _calls(statement: Expr, function: Expr) -> list[Expr]:
    return [call for call in parts(statement, "value") if call.args[0] == function]


def _definitions(goal: Goal) -> list[tuple[Expr, Expr, int]]:
    """Each function that the goal has, with an inequality of its class and the number of points in that."""
    calls = (node for node in goal.statement.walk() if node.head == "value")
    functions, found = dict.fromkeys(call.args[0] for call in calls if call.args[0].type.ends), []
    for fact in givens(goal.context) if functions else ():
        variables, body = peeled(goal, fact) if fact.head == "for_all" else ((), TRUE)
        if conclusion_of(body).head in ORDERS:
            found += [(function, fact, len(variables)) for function in functions if _calls(body, function)]
    return found


def by_definitions(goal: Goal) -> None:
    """Points whose order varies are tried only if there are few, as z3 must then take cases."""
    definitions, said = _definitions(goal), both(goal.statement, *givens(goal.context))
    require(definitions and parts(goal.statement, "value") and not folds(goal.statement))
    sure, unsure, everywhere = list[partial[None]](), list[partial[None]](), candidates.holding(goal, TRUE)
    for function, fact, count in definitions:
        points = [call.args[1] for call in _calls(said, function)][:_MOST_POINTS]
        if count != 3:
            sure += [partial(_at, fact=fact, place=place) for place in permutations(points, count)]
            continue
        for x, y, z in ((x, y, z) for x, z in combinations(points, 2) for y in points if y not in (x, z)):
            where = candidates.holding(goal, written("(y - x)*(z - y) >= 0", x=x, y=y, z=z))
            if where == everywhere or (where and len(points) <= _MOST_IN_ANY_ORDER):
                (sure if where == everywhere else unsure).append(partial(_chord, fact=fact, place=(x, y, z)))

    def through(goal: Goal, ways: list[partial[None]]) -> None:
        require([way for way in ways if goal.succeeds(way)])
        if not goal.closes():
            goal.close(effort=1)

    goal.first(partial(through, ways=ways) for ways in (sure, *[sure + unsure] * bool(unsure)))


def _at(goal: Goal, fact: Expr, place: Place) -> None:
    needed, there, hints = instance(goal, fact, place)
    goal.have(implies(both(*needed), there), *hints)


def _chord(goal: Goal, fact: Expr, place: Place) -> None:
    """The value at y against the chord from x to z, in either order, with its weight cancelled down."""
    named = dict(zip("xyz", place, strict=True))
    with goal.budget.for_sympy():
        symbolic = Symbolic()
        named["t"] = symbolic.tree(symbolic.sympy.cancel(symbolic(written("(y - x)/(z - x)", **named))))
    needed, there, hints = instance(goal, fact, place)
    values = {call.args[1]: call for call in parts(there, "value")}
    for name, point in zip("XYZ", place, strict=True):
        named[name] = (
            values[point] if conclusion_of(there).head == "<=" else operator("negate", values[point])
        )
    hints += [*instance(goal, fact, place[::-1])[2], goal.lemma("chord-weight", **named)]
    premise = both(*needed, written("0 <= t <= 1 and y == (1 - t)*x + t*z", **named))
    below = written("Y <= (1 - t)*X + t*Z", **named)
    goal.have(below if goal.holds(premise) else implies(premise, below), *hints)


def by_a_supporting_line(goal: Goal) -> None:
    """Jensen's argument: a line that touches at the mean lies below the values at the other points."""
    require(goal.statement.head in ORDERS)
    ways: list[partial[None]] = []
    for function, fact, count in _definitions(goal):
        calls = sorted(_calls(goal.statement, function), key=lambda call: -call.nodes)
        if count == 3 and calls:
            for whole in sums_of(goal.statement):
                k = new_index(goal, whole)
                inner = _calls((whole := summed(k, whole.at(k), *whole.ends)).body, function)
                ways += [partial(_in_a_sum, fact=fact, mean=calls[0], whole=whole, call=c) for c in inner]
            ways += [partial(_at_each, fact=fact, calls=calls)] * (len(calls) > 3)
    require(ways)
    goal.first(ways)


def _at_each(goal: Goal, fact: Expr, calls: list[Expr]) -> None:
    mean, *others = calls
    k, point = Name(goal.variable("k", integers(ONE, ONE)).name, INTEGER), others[0].args[1]
    for j, call in enumerate(others[1:], 2):
        point = written("a if k == j else b", a=call.args[1], k=k, j=Number(j), b=point)
    line = _line(goal, fact, mean, summed(k, point, ONE, Number(len(others))))
    goal.close(*(instance(goal, line, (Number(j + 1),))[2][0] for j in range(len(others))), effort=1)


def _in_a_sum(goal: Goal, fact: Expr, mean: Expr, whole: Expr, call: Expr) -> None:
    line = _line(goal, fact, mean, whole.over(call.args[1]))
    [k], weight = whole.indices, whole.over(rewritten(whole.body, {call: ONE}))
    above, below = (operator("*", weight.body, side) for side in line.at(k).args)

    def weighted(each: Goal, j: Expr) -> None:
        establish(each, operator(">=", weight.at(j), ZERO))
        each.close(*instance(each, line, (j,))[2])

    compare_terms(goal, whole.over(above), ">=", below, weighted)
    goal.close(effort=1)


def _line(goal: Goal, fact: Expr, mean: Expr, points: Expr) -> Expr:
    """That some line through the value `mean` supports the function at each term of the sum `points`."""
    (function, m), [k] = mean.args, points.indices
    sign = "" if conclusion_of(peeled(goal, fact)[1]).head == "<=" else "-"
    run, rise = (
        Lambda(k, written(text, x=points.body, m=m, a=mean.rebuilt((function, points.body)), b=mean))
        for text in ("x - m", f"{sign}(a - b)")
    )
    lemma = goal.lemma("supporting-line", a=points.ends[0], b=points.ends[1], f=run, g=rise)
    said = goal.context.instance(lemma.use)
    *needed, chords, flat = premises_of(said)
    establish(goal, *needed, *instance(goal, fact, (m,))[0], flat)
    i, j = (goal.variable(name, integers(*points.ends), said) for name in "ij")
    with goal.subgoal(chords.at(i.symbol).at(j.symbol), let=[i, j]) as pair:
        inside, _, hints = instance(pair, fact, (points.at(i.symbol), m, points.at(j.symbol)))
        establish(pair, *inside)
        pair.close(*hints)
    goal.have(chords, pair.derivation.fact)
    return choose(goal, conclusion_of(said), lemma)[1]
