"""An inequality about a few points, from the inequalities that their classes give there."""

from collections.abc import Iterator, Sequence

from referee.kernel.connectives import conjuncts, operator
from referee.kernel.unfolding import HAS_VALUE
from referee.language import Expr
from referee.prove.matching import shifted
from referee.prove.tactics.classes.iterates import Iterates, reads_a_class, simplified
from referee.prove.tactics.classes.members import Definitions, Inequalities, by_hints
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.gram.facts import Known, in_force
from referee.prove.tactics.gram.tactic import from_facts
from referee.prove.tactics.sums.elements import is_counted, within
from referee.prove.tactics.sums.steps import surely
from referee.prove.tactics.terms import ORDERS, distance, known_facts, parts, range_of, rewritten

_WORK = 900
_MOST_TERMS = 12


def is_about_a_class(goal: Goal) -> bool:
    statement = goal.statement
    is_comparison = statement.head in (*ORDERS, "==") and statement.args[0].type.kind in ("scalar", "matrix")
    if not is_comparison or not any(part.is_matrix for part in statement.walk()):
        return False
    return any(
        reads_a_class(fact) for fact in (statement, *known_facts(goal.context)) if fact.free & statement.free
    )


def by_parts(goal: Goal) -> None:
    """What is said of a method needs no induction as a whole, so each part is shown by itself."""
    statement = goal.statement
    require(statement.head == "and" and parts(statement, "term") and reads_a_class(statement))
    for part in sorted(conjuncts(statement), key=lambda part: part.head != HAS_VALUE.name):
        goal.show(part)
    goal.close()


def by_interpolation(goal: Goal) -> None:
    require(is_about_a_class(goal) and not any(map(reads_a_class, parts(goal.statement, "sum"))))
    definitions = Definitions.of(goal.context)
    require(definitions.hidden)
    with goal.subgoal(goal.statement) as inner:
        definitions.hide(inner)
        at_its_points(inner, definitions)
    goal.close()


def at_its_points(goal: Goal, definitions: Definitions, more: Sequence[Known] = ()) -> None:
    """The definitions must be hidden. `more` are further facts that may be used."""
    known = [*in_force(goal, ()), *more]
    known += list(_extremes(goal, [goal.statement, *(fact.statement for fact in known)]))
    iterates = Iterates(goal, definitions, [goal.statement, *(fact.statement for fact in known)])
    statement = rewritten(simplified(goal.statement), iterates.starts)
    squares, bounds = iterates.roots()
    statement = rewritten(statement, {fact.statement.args[0]: fact.statement.args[1] for fact in squares})
    known = [*iterates.equations(), *iterates.from_the_start(known), *bounds]
    said = [statement, *(fact.statement for fact in known)]
    known += Inequalities(goal, definitions, said, iterates.inside)
    if statement == goal.statement:
        from_facts(goal, known, _WORK)
        return
    with goal.subgoal(statement) as inner:
        inner.first([Goal.close, lambda inner: from_facts(inner, known, _WORK)])
    for fact in (*map(iterates.equation, iterates.starts), *squares):
        fact.cited(goal)
    surely(goal)


def _extremes(goal: Goal, statements: Sequence[Expr]) -> Iterator[Known]:
    """The least and the greatest term bound the others: all of a few, or those at the indices that occur."""
    indices = [term.args[1] for statement in statements for term in parts(simplified(statement), "term")]
    for whole in dict.fromkeys(node for s in statements for node in parts(s, "min_over", "max_over")):
        span = distance(*reversed(whole.ends))
        is_short = span in range(_MOST_TERMS)
        places = [shifted(whole.ends[0], k) for k in range(int(span or 0) + 1)] if is_short else indices
        for place in dict.fromkeys([*places, *whole.ends[:1] * any(not k.free for k in indices)]):
            if is_counted(goal.context, within(place, whole)):
                lemma = goal.lemma("extremes-bound", c=place, **range_of(whole, f=whole.body))
                bound = operator(
                    "<=" if whole.head == "min_over" else ">=", whole, simplified(whole.at(place))
                )
                yield by_hints(bound, lemma)
