"""Induction on an integer, for sums, products, powers and recurrences."""

from collections.abc import Callable
from functools import partial

from referee.kernel.connectives import both, infinite_sign, operator
from referee.kernel.unfolding import HAS_VALUE, unfolds
from referee.kernel.valued import sufficient
from referee.language import Expr, Name
from referee.prove.matching import shifted
from referee.prove.tactics import samples
from referee.prove.tactics.examples import seems
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.sums.elements import elements, instances
from referee.prove.tactics.sums.inductive_step import inductive_step, linked
from referee.prove.tactics.sums.recurrences import Definition, folded, unrolled, with_values
from referee.prove.tactics.sums.steps import (
    surely,
    written_out,
)
from referee.prove.tactics.sums.summands import at_value
from referee.prove.tactics.terms import (
    ORDERS,
    distance,
    equal,
    folds,
    givens,
    integers,
    parts,
    rewritten,
    sides,
    variables_of,
)
from referee.vocabulary import CORE


def by_unrolling(goal: Goal) -> None:
    """Terms at fixed indices are written out, and later terms are written in the earliest."""
    values = unrolled(goal, goal.statement, parts(goal.statement, "term"))
    require(values)
    plain = both(rewritten(folded(goal.statement), values))
    # An identity often holds whatever the earliest terms are, and induction would only unroll it further.
    may_be_free = plain.head == "==" and parts(plain, "term") and not folds(plain)
    ways = [lambda goal: goal.without(along_a_recurrence).reduce_to(plain)] if may_be_free else []
    if not goal.closes():
        goal.first([*ways, lambda goal: goal.reduce_to(plain)])


def has_a_value(goal: Goal) -> None:
    """A term of a recurrence has one if each has, from the start up to it."""
    require(goal.statement.head == HAS_VALUE.name and goal.statement.args[0].head == "term")
    term = goal.statement.args[0]
    (sequence, last), (starts, _, way) = term.args, Definition.of(term)
    first = min(starts, key=lambda index: way * (distance(index, next(iter(starts))) or 0))
    # A sequence that is tied to it may start later, and then so does the induction.
    tied = (Definition.of(other).starts for other in parts(with_values(goal.statement), "term"))
    delay = max(min(way * int(distance(index, first) or 0) for index in some) for some in tied)

    def about(m: Expr) -> Expr:
        return HAS_VALUE(term.rebuilt([sequence, m]))

    if delay <= 0:
        return _induction(goal, about, first, last, way, is_bounded=True)
    late = shifted(first, way * delay)
    with goal.subgoal(goal.statement, assume=[operator(">=", *(last, late)[::way])]) as later:
        _induction(later, about, late, last, way, is_bounded=True)
    unrolled(goal, both(*(about(shifted(first, way * k)) for k in range(delay))), [])
    return goal.close()


def at_each_term(goal: Goal) -> None:
    """An `all` about a recurrence is shown together with its having a value, which may rest on it."""
    every = goal.statement
    require(every.head == "all" and parts(every.body, "term"))
    valued = sufficient(every.body)
    each = goal.for_each(every.over(both(valued, every.body)))
    [name] = goal.context.fact(each.use).symbols
    for part in map(every.over, (valued, every.body)):
        goal.have(part, goal.for_each(part, lambda k: each(**{name: k})))
    goal.close()


def along_a_recurrence(goal: Goal) -> None:
    """A conjunction is kept whole, since each part may need the others at the earlier terms."""
    require(goal.statement.head != HAS_VALUE.name)
    _on_some_variable(goal, [term.args[1] for term in parts(goal.statement, "term")])


def by_induction(goal: Goal) -> None:
    statement = goal.statement
    require(statement.head != "!=" and not parts(statement, "term"))
    powers = [node.args[-1] for node in parts(statement, "^", "matrix_power", "gamma")]
    require(folds(statement) or not _linked_places(goal))
    # Clearing a denominator that may be complex squares it, and with a new term in it that takes minutes.
    require(all(fold.known("real") for node in parts(statement, "/") for fold in folds(node.args[1])))
    _on_some_variable(goal, [fold.ends[1] for fold in folds(statement)] + powers)


def along_a_hypothesis(goal: Goal) -> None:
    """One such as `all(a[t + 1] <= r*a[t] + b, t in 1..T)` is a recurrence, though an inequality."""
    places = _linked_places(goal)
    require(goal.statement.head in (*ORDERS, "==") and places)
    require(
        not any(
            whole in linked(goal)
            for fold in folds(goal.statement)
            for whole, _ in elements(fold.body).values()
        )
    )
    if not goal.succeeds(_by_a_majorant):
        _on_some_variable(goal, places)


def along_partial_sums(goal: Goal) -> None:
    """A term with the sum so far under a root or in a divisor, as in AdaGrad's, is part of a recurrence."""
    bodies = [(whole.indices[0], whole.body) for whole in folds(goal.statement)]
    inner = ((k, node.args[-1]) for k, body in bodies for node in parts(body, "/", "sqrt", "log"))
    require(any(k.name in fold.ends[1].free for k, node in inner for fold in folds(node)))
    by_induction(goal)


def _linked_places(goal: Goal) -> list[Expr]:
    """The subscripts of the elements that recurrences speak of, under the sum signs too."""
    wholes, terms = linked(goal), [goal.statement, *(f.at(f.ends[1]) for f in folds(goal.statement))]
    return [
        place for term in terms for whole, its in elements(term).values() if whole in wholes for place in its
    ]


def _by_a_majorant(goal: Goal) -> None:
    """As in Gronwall's lemma, an element that a sum of the earlier ones bounds gives way to that bound."""
    require(goal.statement.head in ORDERS)
    small = sides(goal.statement)[0]
    found = (i for i in instances(goal, small) if i.statement.head in ORDERS and folds(i.statement))
    bound = required(next((i for i in found if sides(i.statement)[0] == small), None))
    with goal.subgoal(rewritten(goal.statement, {small: sides(bound.statement)[1]})) as stronger:
        by_induction(stronger)
    goal.close(*bound.hints)


def _on_some_variable(goal: Goal, places: list[Expr]) -> None:
    """The newest variable first. The size of a matrix will do only if just its entries are read."""
    whole = [
        arg for node in goal.statement.walk() if node.head not in ("entry", "slice") for arg in node.args
    ]
    names = {name for place in places for name in place.free}
    names -= {name for matrix in whole for size in matrix.type.shape for name in size.free}
    # The step could not relate a paper's own measure of a matrix at m to that at m - 1.
    names -= {name for call in parts(goal.statement) if _is_of_a_paper(goal, call) for name in call.free}
    usable = [n for n in variables_of(goal.context, goal.statement) if n.name in names and n.known("integer")]
    goal.first(partial(_on, n=n) for n in reversed(usable))


def _is_of_a_paper(goal: Goal, node: Expr) -> bool:
    is_foreign = node.head in goal.context.scope.lexicon.functions and node.head not in CORE.functions
    return is_foreign and not unfolds(node) and any(arg.is_matrix for arg in node.args)


def _on(goal: Goal, n: Name) -> None:
    """Whatever else rests on n, such as a family or a hypothesis, is held fixed while m runs up to n."""
    way = min((Definition.of(term).direction for term in parts(goal.statement, "term")), default=1)
    start, stop = samples.ends(goal.context, n, next(iter(goal.points), {}))[::way]
    require(not infinite_sign(start.at))
    is_bounded = not infinite_sign(stop.at) or any(fact.free > n.free for fact in givens(goal.context))
    first = shifted(start.at, 0 if start.closed else way)
    # A recurrence that is a hypothesis may start before n does.
    if way > 0 and not parts(goal.statement, "term") and _linked_places(goal):
        earlier = shifted(first, -1)
        first = earlier if seems(goal.context, at_value(goal.statement, n, earlier), valued=True) else first
    _induction(goal, partial(at_value, goal.statement, n), first, n, way, is_bounded)


def _induction(
    goal: Goal, about: Callable[[Expr], Expr], first: Expr, last: Expr, way: int, is_bounded: bool
) -> None:
    """The goal is `about(last)`. A recurrence with two starting values needs two cases and two hypotheses."""
    definitions = [Definition.of(term) for term in parts(with_values(about(last)), "term")]
    order = max((len(definition.starts) for definition in definitions), default=1)
    variable = goal.variable("m", integers(first, operator("oo")) if way > 0 else integers(last, first))
    m = variable.symbol
    invariant, count = with_values(statement := about(m)), operator("-", *(m, first)[::way])
    bound = [operator("<=", m, last)] * (is_bounded and way > 0)
    with goal.subgoal(invariant, let=[variable], assume=bound, induction=count) as each:
        require(seems(each.context, statement))
        for start in (shifted(first, way * k) for k in range(order)):
            with each.subgoal(invariant, assume=[equal(m, start)]) as base:
                case = written_out(base, {m.name: start}).substitute({m.name: start})
                if statement.head == HAS_VALUE.name:
                    unrolled(base, case, [])
                else:
                    base.aside(case)
                surely(base)
        past = operator(">=" if way > 0 else "<=", m, shifted(first, way * order))
        with each.subgoal(invariant, assume=[past]) as step:
            for k in range(1, order + 1):
                earlier = {m.name: shifted(m, -way * k)}
                step.have(invariant.substitute(earlier), each.derivation.induction(**earlier))
            inductive_step(step, statement, m, way, parts(invariant.substitute(earlier), "term"))
        each.close()
    goal.close(each.derivation.fact(**{m.name: last}))
