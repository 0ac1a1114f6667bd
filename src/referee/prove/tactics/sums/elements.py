"""Goals about the elements of vectors, families and sequences: what is known of each."""

from collections.abc import Iterator
from itertools import product as combinations_of
from typing import NamedTuple

from referee.kernel.connectives import both, conjuncts, infinite_sign, operator
from referee.kernel.context import Context
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import HAS_VALUE, is_analytic
from referee.language import Expr
from referee.language.terms import ZERO, fresh_name, remembered, spine
from referee.oracles.solver import entails
from referee.prove.derivation import Reference
from referee.prove.tactics.examples import seems
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.sums.summands import index_for, slope, tidied
from referee.prove.tactics.terms import (
    folds,
    givens,
    is_scalar_formula,
    known_facts,
    parts,
    range_of,
    subscripts,
    throughout,
)

_MOST_INSTANCES = 24


def if_it_seems_true(goal: Goal) -> None:
    """It closes nothing, but ends the search at a goal about sums or elements that an example breaks."""
    require(folds(goal.statement) or elements(goal.statement))
    goal.budget.spend(0.3)
    require(not seems(goal.context, goal.statement))
    raise Rejected("it is false at an example")


@remembered
def elements(node: Expr) -> dict[Expr, tuple[Expr, tuple[Expr, ...]]]:
    """The entries, slices, members and terms outside all binders, each with its whole and its subscripts."""
    found = {}
    for part in parts(node):
        if part.head in ("entry", "slice"):
            found[part] = part.args[0], part.args[1:]
        elif subscripts(part) and not part.is_function:
            found[part] = spine(part)
    return found


def atoms(node: Expr) -> list[Expr]:
    """The outermost scalars that are no function of scalars: elements, sums, norms and the like."""
    if node.type.kind == "scalar" and any(arg.is_matrix or arg.is_function for arg in node.args):
        return [node]
    inner = () if node.indices or node.head == HAS_VALUE.name else node.args
    return list(dict.fromkeys(part for arg in inner for part in atoms(arg)))


class Instance(NamedTuple):
    """What a known `all` says at one place, and the hints that give it."""

    statement: Expr
    hints: tuple[Reference, ...]


def is_counted(context: Context, statement: Expr, *assumed: Expr) -> bool:
    """Whether a comparison of indices follows from those that are known."""
    known = [fact for fact in (*known_facts(context), *assumed) if _is_about_indices(fact)]
    return entails(known, statement, 0)


@remembered
def _is_about_indices(fact: Expr) -> bool:
    return is_scalar_formula(fact) and all(n.known("integer") for n in fact.walk() if n.head == "name")


def within(place: Expr, binder: Expr) -> Expr:
    return both(operator("<=", binder.ends[0], place), operator("<=", place, binder.ends[1]))


def instances(goal: Goal, about: Expr, *assumed: Expr) -> list[Instance]:
    """Each known `all`, wherever it speaks of an element of `about`. Hypotheses come before domains."""

    def of(fact: Expr, hints: tuple[Reference, ...]) -> Iterator[Instance]:
        if fact.head != "all":
            yield Instance(tidied(fact), hints)
            return
        for place in _places(fact, about):
            goal.budget.spend(0.05)
            if is_counted(goal.context, within(place, fact), *assumed):
                hint, name = goal.rule("instance", fact), fresh_name(fact.indices[0].name, fact.free)
                for part in conjuncts(fact.at(place)):
                    yield from of(part, (*hints, hint(**{name: place})))

    alls = [fact for fact in reversed(known_facts(goal.context)) if fact.head == "all"]
    found = {i.statement: i for fact in alls if _is_telling(fact) for i in of(fact, ())}
    return [i for i in found.values() if _is_telling(i.statement)][:_MOST_INSTANCES]


@remembered
def _is_telling(fact: Expr) -> bool:
    """Whether it says more than types and the ranges of indices do."""
    if fact.head in ("all", "and"):
        return any(map(_is_telling, [fact.body] if fact.indices else fact.args))
    is_typed = fact.head == "==" and fact.args[0].head == "im" and fact.args[0].args[0].known("real")
    return bool(elements(fact)) and not is_typed and not any(map(infinite_sign, fact.args))


def _places(fact: Expr, about: Expr) -> list[Expr]:
    [k], body = fact.indices, fact.body
    inner = [node.body for node in body.walk() if node.head == "all"]
    pairs = combinations_of(elements(both(body, *inner)).values(), elements(about).values())
    places = (
        index_for(mine, k, theirs)
        for (whole, own), (other, its) in pairs
        if whole == other
        for mine, theirs in zip(own, its, strict=False)
        if slope(mine, k) and not (mine.free - k.free) & (body.free ^ fact.free | _bound_in(body))
    )
    return list(dict.fromkeys(places))


def _bound_in(node: Expr) -> set[str]:
    return {index.name for part in node.walk() if part.head == "all" for index in part.indices}


def _bounds(goal: Goal, about: Expr) -> Iterator[Instance]:
    """A term lies between the extremes, and below a sum of terms that are not negative."""
    for whole in parts(about, "max_over", "min_over", "sum"):
        is_sum = whole.head == "sum"
        is_idle = is_sum and (not whole.known("nonnegative") or parts(about, "log", "exp"))
        if is_analytic(whole) or whole.is_matrix or is_idle:
            continue
        bound = throughout(whole, operator(">=" if whole.head == "min_over" else "<=", whole.body, ZERO))
        for place in _places(bound, about):
            if is_counted(goal.context, within(place, whole)):
                name = "sum-exceeds-term" if is_sum else "extremes-bound"
                lemma = goal.lemma(name, c=place, **range_of(whole, f=whole.body))
                yield Instance(operator(bound.body.head, tidied(whole.at(place)), whole), (lemma,))


def by_instances(goal: Goal) -> None:
    """What is known of the goal's elements becomes its hypotheses, where every tactic will see it."""
    statement, known = goal.statement, givens(goal.context)
    require(statement.head != HAS_VALUE.name and elements(statement))
    require(is_at_an_index(goal) or not folds(statement))
    found = instances(goal, statement)
    # The elements that these bring in have their domains too.
    more = instances(goal, both(*(i.statement for i in found))) if found else []
    found += [i for i in more if len(elements(i.statement)) == 1]
    new = {i.statement: i.hints for i in (*found, *_bounds(goal, statement)) if i.statement not in known}
    require(new)
    goal.show(statement, assume=new)
    goal.close(*{str(hint): hint for hints in new.values() for hint in hints}.values())


def is_at_an_index(goal: Goal) -> bool:
    """Whether it is about one term, and its sums are mere numbers, as the mean is in `(x[k] - mean)^2`."""
    places = {name for _, its in elements(goal.statement).values() for place in its for name in place.free}
    return bool(places.difference(*(fold.free for fold in folds(goal.statement))))
