"""Sums whose terms have cases, such as `e if j < i else 0`, as plain sums over shorter ranges."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from referee.kernel.connectives import both, conjuncts, operator
from referee.language import Expr
from referee.language.terms import ZERO
from referee.prove.matching import shifted
from referee.prove.tactics.goal import Goal, Inapplicable, require, required
from referee.prove.tactics.sums.elements import is_counted, within
from referee.prove.tactics.sums.steps import by_combining, compare_terms, sums_of, surely
from referee.prove.tactics.sums.summands import added, index_for, lemma_for, nothing, slope, tidied
from referee.prove.tactics.terms import ORDERS, equal, gap, parts, rewritten, throughout


class _Cases(NamedTuple):
    """A sum whose term is `first` up to `place`, or only there if it `is_single`, and `second` elsewhere."""

    whole: Expr
    place: Expr
    first: Expr
    second: Expr
    is_single: bool

    @property
    def halves(self) -> list[Expr]:
        (a, b), after = self.whole.ends, tidied(shifted(self.place, 1))
        return [self.whole.over(self.first, a, self.place), self.whole.over(self.second, after, b)]

    @property
    def value(self) -> Expr:
        whole, zero = self.whole, nothing(self.whole)
        if not self.is_single:
            return added((half for half in self.halves if half.body != zero), whole)
        change = whole.over(operator("-", self.first, self.second)).at(self.place)
        return added([*[whole.over(self.second)] * (self.second != zero), tidied(change)], whole)


def _cases(goal: Goal, whole: Expr, assumed: list[Expr]) -> _Cases:
    """Of the first condition that compares the index with a place in its range."""
    [k] = whole.indices
    tests = (n for n in parts(whole.body, "if") if n.args[1].head in (*ORDERS, "==", "!="))
    node = required(next((n for n in tests if slope(gap(n.args[1]), k)), None))
    test, way = node.args[1], slope(gap(node.args[1]), k)
    place, is_single = index_for(gap(test), k, ZERO), test.head in ("==", "!=")
    terms = [rewritten(whole.body, {node: branch}) for branch in node.args[::2]]
    if is_single:
        inside, way = within(place, whole), 1 if test.head == "!=" else -1
    else:
        place = tidied(shifted(place, -(("=" in test.head) == (way > 0))))
        inside = both(operator("<=", shifted(whole.ends[0], -1), place), operator("<=", place, whole.ends[1]))
    require(is_counted(goal.context, inside, *assumed))
    return _Cases(whole, place, terms[way > 0], terms[way < 0], is_single)


def _plain(goal: Goal, whole: Expr, assumed: list[Expr]) -> Expr:
    with suppress(Inapplicable):
        return _cases(goal, whole, assumed).value
    inside = [*assumed, *conjuncts(within(whole.indices[0], whole))]
    return whole.over(rewritten(whole.body, {s: _plain(goal, s, inside) for s in sums_of(whole.body)}))


def by_conditions(goal: Goal) -> None:
    statement = goal.statement
    require(statement.head in (*ORDERS, "==") and any(node.head == "if" for node in statement.walk()))
    values = {whole: value for whole in sums_of(statement) if (value := _plain(goal, whole, [])) != whole}
    require(values)
    goal.show(rewritten(statement, values))
    for whole, value in values.items():
        if not goal.succeeds(partial(_by_cases, whole=whole)):
            compare_terms(goal, whole, "==", value.body)
    surely(goal)


def _by_cases(goal: Goal, whole: Expr) -> None:
    cases, [k] = _cases(goal, whole, []), whole.indices
    with goal.subgoal(equal(whole, cases.value)) as step:
        if cases.is_single:
            change = whole.over(operator("-", whole.body, cases.second))
            others = operator("or", equal(k, cases.place), equal(change.body, nothing(whole)))
            hints = [
                step.for_each(throughout(whole, others)),
                lemma_for(goal, "sum-single", change, c=cases.place),
            ]
            step.have(equal(change, change.at(cases.place)), *hints)
            return by_combining(step)
        for half in cases.halves:
            compare_terms(step, whole.over(whole.body, *half.ends), "==", half.body)
        return by_combining(step, lemma_for(goal, "sum-split", whole, c=cases.place))
