"""Takes apart a statement that does not follow at once, and shows each part from the same hints.

It opens conjunctions, implications and `all`s, shows the `all`s that its premises ask for, compares binders
by their terms and matrices by their entries, combines equations, and splits into cases. It only proposes.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from referee.kernel.checker import HAS_A_VALUE, after, goal_of
from referee.kernel.connectives import (
    TRUE,
    both,
    conclusion_of,
    conjuncts,
    implies,
    infinite_sign,
    operator,
    premises_of,
)
from referee.kernel.context import Context
from referee.kernel.fact import Origin
from referee.kernel.proof import Rejected, Step, Use
from referee.language import ClaimError, Expr, Name
from referee.language.reader import CONSTANTS
from referee.language.terms import fresh_name, parameters_of
from referee.prove.binders import alike, congruence, termwise, under_one_sum
from referee.prove.closing import Premise, Search, close, hinted, lemma_at, specialised
from referee.prove.combining import Equation, Ring, equations
from referee.prove.matching import Terms, primitive, unguarded, whole
from referee.prove.writing import written
from referee.vocabulary.facts import same_shape

_MOST_GOALS = (60, 15)
"""By the solver's effort."""
_MOST_PAIRS = 12
_MOST_DOUBTS = 6
_MOST_SPLITS = 3
_UNIVERSAL = ("all", "for_all")


@dataclass(frozen=True)
class Argument:
    """Steps, the context after them, and the facts from which the goal then follows."""

    context: Context
    steps: tuple[Step, ...] = ()
    by: tuple[Use, ...] = ()

    @property
    def origins(self) -> frozenset[Origin]:
        return self.context.choices_rest_on.union(*(self.context.fact(use).rests_on for use in self.by))


def argue(context: Context, goal: Expr, hints: Sequence[Use], numbers: Iterator[int]) -> Argument | None:
    """What is shown without assuming that the claim has a value can later show that it has one."""
    found = _cheapest(context, goal, hints, numbers)
    if found and _cites_value(Step(steps=found.steps, by=found.by)):
        facts = {name: fact for name, fact in context.facts.items() if HAS_A_VALUE not in fact.rests_on}
        if other := _Reduction(hints, numbers, 0).shown(replace(context, facts=facts), goal):
            return replace(
                other, context=replace(other.context, facts={**context.facts, **other.context.facts})
            )
    return found


def _cites_value(step: Step) -> bool:
    return Use("step", "value") in step.by or any(map(_cites_value, step.steps))


def _cheapest(context: Context, goal: Expr, hints: Sequence[Use], numbers: Iterator[int]) -> Argument | None:
    for effort in range(3):
        with suppress(Rejected, ClaimError):
            if (by := close(context, goal, hints, effort=effort, careful=True)) is not None:
                return Argument(context, by=by)
        if effort < len(_MOST_GOALS) and (found := _Reduction(hints, numbers, effort).shown(context, goal)):
            return found
    return None


def search_for(context: Context, goal: Expr, hints: Sequence[Use], ring: Ring) -> Search:
    """The hints, matched in the goal as it is multiplied out, and the facts that need no saying."""
    products = (node for nodes in Terms([goal]).by_head.values() for node in nodes if node.is_matrix)
    premises = hinted(
        context, [goal, *(n for node in products for n in ring.neighbours(node))], hints, freely=True
    )
    statements = [goal, *(premise.statement for premise in premises)]
    for base, exponent in (primitive(node).args for node in Terms(statements).by_head["^"]):
        if base.known("integer") and exponent.known("integer") and exponent.free:
            premises += lemma_at(context, "whole-power", x=base, n=exponent)
    for fact in context.facts.values():
        if fact.is_given:
            premises += _at_variables(context, fact.formula)
    return Search(context, goal, premises)


def _at_variables(context: Context, statement: Expr) -> Iterator[Premise]:
    """A hypothesis about all j up to n holds at the variable j, and at each variable that is bounded by n."""
    for node in (node for node in conjuncts(statement) if node.head == "all"):
        for name, place in context.scope.variables.items():
            domain = context.facts.get(f"let {name}")
            is_alike = domain and any(unguarded(node.ends[1]) in part.args for part in domain.formula.walk())
            if (
                place.known("integer")
                and name not in node.free
                and (is_alike or name == node.indices[0].name)
            ):
                yield from specialised(context, node, place)
                yield from _at_variables(context, node.at(place))


@dataclass(frozen=True)
class _Part:
    statement: Expr
    let: tuple[str, ...] = ()
    assume: tuple[Expr, ...] = ()


def _opened(context: Context, statement: Expr, names: Sequence[str] = ()) -> _Part:
    """Its leading `all`s become variables, under `names` or their own where free; then its premises."""
    scope, let, assume = context.scope, list[str](), list[Expr]()
    taken = {*scope.variables, *scope.sequences, *CONSTANTS, *(known.name for known in scope.abbreviations)}
    while statement.head in _UNIVERSAL:
        wanted = names[len(let)] if len(let) < len(names) else statement.indices[0].name
        index = Name(fresh_name(wanted, taken), statement.indices[0].type)
        ends = [written(context, whole(end)) if infinite_sign(end) <= 0 else "" for end in statement.ends]
        let.append(f"{index} in {'..'.join(ends)}")
        taken.add(index.name)
        statement = statement.at(index)
    while statement.head in ("implies", "or"):
        *cases, last = statement.args
        assume += cases if statement.head == "implies" else [operator("not", case) for case in cases]
        statement = last
    return _Part(statement, tuple(let), tuple(assume))


def _is_universal(statement: Expr) -> bool:
    return any(node.head in _UNIVERSAL for node in statement.walk())


def _parts(search: Search) -> list[_Part]:
    context, goal = search.context, search.goal
    match goal.head, goal.args:
        case "and", _:
            plain = [part for part in conjuncts(goal) if not _is_universal(part)]
            met = plain if 1 < len(plain) < len(conjuncts(goal)) and search.shows(both(*plain)) else []
            stuck = [part for part in conjuncts(goal) if part not in met and not search.shows(part)]
            return [_opened(context, part) for part in stuck or conjuncts(goal)]
        case "iff", (p, q):
            return [_Part(q, assume=(p,)), _Part(p, assume=(q,))]
        case "if", (first, condition, second):
            return [_Part(first, assume=(condition,)), _Part(second, assume=(operator("not", condition),))]
    return [_opened(context, goal)]


Fresh = frozenset[str] | None
"""The indices opened since an enclosing goal took up its premises, if one has. Only they make new ones."""


class _Reduction:
    def __init__(self, hints: Sequence[Use], numbers: Iterator[int], effort: int) -> None:
        self.hints, self.numbers, self.effort = hints, numbers, effort
        self.goals_left, self.splits_left = _MOST_GOALS[effort], _MOST_SPLITS

    def shown(self, context: Context, goal: Expr, fresh: Fresh = None) -> Argument | None:
        self.goals_left -= 1
        if self.goals_left < 0:
            return None
        ring, is_compound = Ring(), goal.head in ("and", "or", "implies", "iff", "if", *_UNIVERSAL)
        search = search_for(context, goal, self.hints, ring)
        if (by := search.close(0 if is_compound else self.effort)) is not None:
            return Argument(context, by=by)
        if is_compound:
            return self._by_parts(Argument(context), search, _parts(search), fresh)
        return self._by_facts(search, ring, fresh)

    def _by_parts(
        self, argument: Argument, search: Search, parts: list[_Part], fresh: Fresh
    ) -> Argument | None:
        for part in parts:
            if not (longer := self._with_step(argument, part, fresh)):
                return None
            argument = longer
        return self._closed(argument, search.goal, search.hinted if search.goal.head == "and" else [])

    def _with_step(self, argument: Argument, part: _Part, fresh: Fresh) -> Argument | None:
        """The argument with one more step, which `by` cites."""
        context = argument.context
        states, *assume = (written(context, statement) for statement in (part.statement, *part.assume))
        step = Step(name=str(next(self.numbers)), states=states, let=part.let, assume=tuple(assume))
        with suppress(Rejected, ClaimError):
            goal = goal_of(context, step)
            fresh = None if fresh is None else fresh.union(variable.name for variable in goal.variables)
            if inner := self.shown(goal.context, goal.statement, fresh):
                step = replace(step, steps=inner.steps, by=inner.by)
                context = after(context, step, goal, inner.origins)
                return Argument(context, (*argument.steps, step), (*argument.by, Use("step", step.name)))
        return None

    def _search(self, argument: Argument, goal: Expr, premises: list[Premise]) -> Search:
        steps = [Premise.of(argument.context, use) for use in argument.by]
        return Search(argument.context, goal, steps + premises)

    def _closed(self, argument: Argument, goal: Expr, premises: list[Premise]) -> Argument | None:
        by = self._search(argument, goal, premises).close(self.effort)
        return None if by is None else replace(argument, by=by)

    def _by_facts(self, search: Search, ring: Ring, fresh: Fresh) -> Argument | None:
        """Each fact is offered in turn, and taken once what it asks for is shown. The likeliest are first."""
        context, goal = search.context, search.goal
        pairs = list(
            alike([goal, *(p.statement for p in search.hinted)], [p.statement for p in search.ground])
        )
        argument, premises, tried, doubts = Argument(context), list(search.hinted), set[Expr](), list[Expr]()

        def by_terms(pairs: Iterable[tuple[Expr, Expr]]) -> Iterator[list[Premise]]:
            new = (pair for pair in pairs if fresh is None or fresh & (pair[0].free | pair[1].free))
            return islice(filter(None, (termwise(context, ring, *pair) for pair in new)), _MOST_PAIRS)

        def would_do(a: Expr, b: Expr) -> bool:
            granted = a.type.kind != "statement" and bool(termwise(context, ring, a, b))
            return granted and self._search(argument, goal, premises).shows(
                implies(operator("==", a, b), goal)
            )

        def offers() -> Iterator[list[Premise]]:
            yield from (
                [p] for p in search.hinted if _asked_for(p) and (fresh is None or fresh & p.statement.free)
            )
            yield under_one_sum(context, ring, goal)
            in_goal = set(map(primitive, goal.walk()))
            sums = [pair for pair in pairs if pair[0].head in ("sum", "prod")]
            yield from by_terms(
                pair for pair in pairs if (pair in sums or pair[0] in in_goal) and would_do(*pair)
            )
            yield _combined(self._search(argument, goal, premises), ring, pairs, doubts)
            count = len(premises)
            yield from by_terms(sums)
            if len(premises) > count:
                yield _combined(self._search(argument, goal, premises), ring, pairs, doubts)
            if goal.head == "==" and goal.args[0].is_matrix:
                yield lemma_at(context, "entrywise", A=goal.args[0], B=goal.args[1])

        for offer in filter(None, offers()):
            steps, is_met = argument.steps, True
            for premise, part in ((p, part) for p in offer for part in _asked_for(p)):
                if is_met and not self._search(argument, goal, premises).shows(part):
                    longer = part not in tried and self._with_step(
                        argument, _opened(context, part, _indices_of(context, premise)), frozenset()
                    )
                    argument, is_met = longer or argument, bool(longer)
                    tried.add(part)
            new = [premise for premise in offer if is_met and premise not in premises]
            premises += new
            if (new or argument.steps != steps) and (found := self._closed(argument, goal, premises)):
                return found
        return self._by_cases(argument, search, doubts)

    def _by_cases(self, argument: Argument, search: Search, doubts: list[Expr]) -> Argument | None:
        """On an open condition under which the equations would combine."""
        cases = (case for case in doubts if not search.shows(operator("not", case)))
        if self.splits_left <= 0 or (case := next(cases, None)) is None:
            return None
        self.splits_left -= 1
        parts = [_Part(search.goal, assume=(assumed,)) for assumed in (operator("not", case), case)]
        found = self._by_parts(argument, search, parts, None)
        self.splits_left += found is not None
        return found


def _indices_of(context: Context, premise: Premise) -> list[str]:
    """The names in which its first function is written, for the hints to use."""
    values = context.values(premise.use) if premise.use else premise.values or {}
    first: tuple[Name, ...] = next(filter(None, map(parameters_of, values.values())), ())
    return [parameter.name.rstrip("_") for parameter in first]


def _asked_for(premise: Premise) -> list[Expr]:
    """Its premises that the solver cannot show by itself, as they speak of every member of a range."""
    if premise.name in ("all-instance", "all-from"):
        return []
    # The solver has congruence for every word but the binders.
    sides = (side for part in conjuncts(conclusion_of(premise.statement)) for side in part.args)
    if premise.source == "congruence" and not any(primitive(side).indices for side in sides):
        return []
    return [part for part in premises_of(premise.statement) if _is_universal(part)]


def _combined(
    search: Search, ring: Ring, pairs: Iterable[tuple[Expr, Expr]], doubts: list[Expr]
) -> list[Premise]:
    """Congruences that give the equations at issue. `doubts` gets the conditions that would give more.

    At issue are those of the goal and of the hints' premises, and those between the arguments of like terms.
    """
    asked = [search.goal, *(part for premise in search.hinted for part in premises_of(premise.statement))]
    wanted = [(e.left, e.right) for statement in asked for e in equations(statement) if e.left.is_matrix]
    wanted += [(e.left, e.right) for e in equations(search.goal)]
    wanted += islice((args for pair in pairs if (args := _differing(ring, *pair))), _MOST_PAIRS)
    holds, found = dict[Expr, bool](), list[Premise]()

    def is_met(condition: Expr) -> bool:
        if condition not in holds:
            holds[condition] = search.shows(condition)
        return holds[condition]

    def congruences(a: Expr, b: Expr, known: list[Equation]) -> list[Expr] | None:
        """An equation's guard is examined only once a combination needs it."""
        while True:
            is_open = sum(not met for met in holds.values()) < _MOST_DOUBTS
            usable = [e for e in known if all(holds.get(part, is_open) for part in conjuncts(e.guard))]
            if (weights := ring.combination(a, b, usable)) is None:
                return None
            guard = both(*(multiple.equation.guard for multiple in weights))
            if guard == TRUE or search.shows(guard) or all(map(is_met, conjuncts(guard))):
                return ring.congruences(b, weights)

    named = [e for premise in (*search.hinted, *search.ground) for e in equations(premise.statement)]
    routine = [e for premise in search.triggered for e in equations(premise.statement)]
    # The normal form also takes factors out of a sum, which the ring does not.
    first: dict[object, Expr] = {}
    for side in (*chain(*wanted), *(side for e in (*named, *routine) for side in (e.left, e.right))):
        if ring(side) != ring(same := first.setdefault(ring.normal(side), side)):
            named.append(Equation(side, same))
    for a, b in dict.fromkeys(wanted):
        # Equations that nobody named can crowd out those that are needed.
        more = [named + routine + ring.cases] if routine or ring.cases else []
        tiers = (congruences(a, b, known) for known in (named, *more))
        for equation in next((tier for tier in tiers if tier is not None), ()):
            found += congruence(search.context, equation)
    doubts += [condition for condition, met in holds.items() if not met]
    return found


def _differing(ring: Ring, a: Expr, b: Expr) -> tuple[Expr, Expr] | None:
    """The one pair of matrices in which two like terms differ, such as X and Y in det(X) and det(Y)."""
    if (
        a.indices
        or a.head in ("+", "-", "@", "scale", "H", "T", "negate", "==", "!=")
        or len(a.args) != len(b.args)
    ):
        return None
    pairs = zip(map(unguarded, a.args), map(unguarded, b.args), strict=True)
    match [(x, y) for x, y in pairs if x != y and (x.is_function or ring.normal(x) != ring.normal(y))]:
        case [(x, y)] if x.is_matrix and same_shape(x, y):
            return x, y
    return None
