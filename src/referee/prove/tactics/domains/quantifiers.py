"""`any` by a candidate, and hypotheses with `all` or `any` over a domain."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, product

from referee.kernel.connectives import TRUE, both, conclusion_of, conjuncts, implies, operator, premises_of
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import has_calculus
from referee.kernel.valued import sufficient
from referee.language import ClaimError, Expr, Lambda, Name
from referee.language.terms import ONE, ZERO, fresh_name
from referee.prove.derivation import Reference
from referee.prove.matching import unguarded
from referee.prove.tactics.domains import candidates, quadratics
from referee.prove.tactics.domains.candidates import Place, Variables, at
from referee.prove.tactics.examples import seems
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.terms import ORDERS, REALS, gap, givens, integers, known_facts, parts, written
from referee.vocabulary import CORE, contains, word_of

SOME, EVERY = ("exists", "any"), ("for_all", "all")
_SHARES = CORE.domains["[]"](ZERO, ONE)
_MOST_TRIED, _MOST_INSTANCES, _WORK_ON_A_GUESS = 4, 10, 200


def domain_of(quantifier: Expr) -> Expr:
    return integers(*quantifier.ends) if quantifier.head in ("all", "any") else quantifier.ends[0]


def peeled(goal: Goal, statement: Expr) -> tuple[Variables, Expr]:
    """The variables of quantifiers of one kind that stand in one another, under new names, and the body."""
    heads, variables = SOME if statement.head in SOME else EVERY, list[tuple[Name, Expr]]()
    taken = {*goal.context.scope.variables, *statement.free}
    while statement.head in heads:
        x = Name(fresh_name(statement.indices[0].name, taken), statement.indices[0].type)
        variables.append((x, domain_of(statement)))
        taken.add(x.name)
        statement = statement.at(x)
    return variables, statement


def instance(goal: Goal, statement: Expr, place: Place) -> tuple[list[Expr], Expr, list[Reference]]:
    """What the place must meet, the body of the quantifiers there, and the hints that link the two."""
    needed, hints = list[Expr](), []
    for value in place:
        hint = goal.rule("instance", statement)
        [name] = goal.context.fact(hint.use).symbols
        hints.append(hint(**{name: value}))
        needed += conjuncts(contains(domain_of(statement), value))
        needed += conjuncts(sufficient(value)) if has_calculus(statement) else []
        statement = statement.at(value)
    return needed, statement, hints


def establish(goal: Goal, *statements: Expr) -> None:
    """Makes each a step, unless it is known."""
    for part in conjuncts(both(*statements)):
        if part not in known_facts(goal.context) and not goal.holds(part):
            goal.show(part)


def choose(goal: Goal, statement: Expr, *hints: Reference) -> tuple[Place, Expr]:
    """Names a place at which a known `any` holds, and gives its body there."""
    place: Place = ()
    while statement.head in SOME:
        x = goal.variable(statement.indices[0].name, domain_of(statement), statement)
        place, statement = (*place, x.symbol), statement.at(x.symbol)
        with goal.subgoal(statement, let=[x], choose=True) as choice:
            choice.close(*hints)
    return place, statement


def by_places(goal: Goal, places: Sequence[Place]) -> None:
    """An `any`, at one of the places that the samples allow, or else by cases among several."""
    variables, body = peeled(goal, goal.statement)
    wanted, everywhere = both(candidates.inside(variables), body), candidates.holding(goal, TRUE)
    found: dict[Place, frozenset[int]] = {}
    for place in places:
        goal.budget.spend(0.1)
        with suppress(ClaimError):
            there = at(wanted, variables, place)
            if not any(x.is_matrix for x, _ in variables) or seems(goal.context, there):
                found[place] = candidates.holding(goal, there)
    good = [(place,) for place, where in found.items() if where == everywhere][:_MOST_TRIED]
    cover, left = list[Place](), everywhere
    while (
        left and (best := max(found, key=lambda p: len(found[p] & left), default=None)) and found[best] & left
    ):
        cover, left = [*cover, best], left - found[best]
    # The samples miss the cases of measure zero, for which the simple places often serve.
    several = [cover] * (len(cover) > 1) + [[*dict.fromkeys([*cover, *islice(found, 2 * _MOST_TRIED)])]]
    several = several if not left and not any(x.is_matrix for x, _ in variables) else []
    ways = (partial(_at_some, places=some) for some in (*good[:2], *several, *good[2:]))
    goal.first(partial(Goal.briefly, work=_WORK_ON_A_GUESS, way=way) for way in ways)


def _at_some(goal: Goal, places: Sequence[Place]) -> None:
    found = [instance(goal, goal.statement, place) for place in places]
    cases = [both(*needed, body) for needed, body, _ in found]
    if len(cases) == 1:
        establish(goal, *found[0][0])
        goal.show(found[0][1])
    else:
        goal.have(operator("or", *cases), effort=1)
    goal.close(*(hint for *_, hints in found for hint in hints))


def by_a_candidate(goal: Goal) -> None:
    require(goal.statement.head in SOME)
    variables, body = peeled(goal, goal.statement)
    require(all(x.type.kind in ("scalar", "matrix") for x, _ in variables))
    mentioned = both(body, *reversed(givens(goal.context)))
    goal.first(
        [
            lambda goal: by_places(goal, _solutions(goal, variables, body)),
            lambda goal: by_places(goal, candidates.guesses(variables, mentioned)),
        ]
    )


def _solutions(goal: Goal, variables: Variables, body: Expr) -> list[Place]:
    """Where an equation holds or an inequality has most room. On a line, also between any two roots."""
    [(x, domain), *others] = variables
    if x.is_matrix:
        require(not others)
        return [(z,) for z in quadratics.solutions(goal, body, x, domain)]
    if body.head in EVERY and not others:
        return _beyond(goal, x, domain, body)
    gaps = [gap(part) for part in conjuncts(body) if part.head in ORDERS]
    found = candidates.critical(goal, variables, gaps, body)
    return found if others else [*found, *((z,) for z in candidates.between(x, [z for (z,) in found]))]


def _beyond(goal: Goal, x: Name, domain: Expr, body: Expr) -> list[Place]:
    """A threshold, as in a limit, lies near where the inner statement turns. A bound is a value of a gap."""
    inner, statement = peeled(goal, body)
    claimed = conclusion_of(statement)
    require(len(inner) == 1)
    if x.name in claimed.free:
        gaps = [gap(part) for part in conjuncts(claimed) if part.head in ORDERS]
        return candidates.critical(goal, [(x, domain)], [], both(*_at_critical(goal, inner, gaps, claimed)))
    turns = [z for (z,) in candidates.critical(goal, [(inner[0][0], domain)], [], claimed)]
    limits = both(candidates.inside(inner), *premises_of(statement))
    limits = both(*(at(limits, inner, (z,)) for z in turns))
    walls = [z for (z,) in candidates.critical(goal, [(x, domain)], [], limits)]
    return [(z,) for z in (*candidates.between(x, walls), *walls)]


def _at_critical(goal: Goal, variables: Variables, gaps: list[Expr], statement: Expr) -> list[Expr]:
    return [at(statement, variables, place) for place in candidates.critical(goal, variables, gaps, TRUE)]


def _is_about_numbers(fact: Expr) -> bool:
    """The classes of functions and sets have tactics of their own."""
    return all(node.type.kind not in ("map", "set") for node in fact.walk())


def by_naming_members(goal: Goal) -> None:
    """What a hypothesis says to exist gets a name."""
    found = [fact for fact in givens(goal.context) if fact.head in SOME]
    require(found)
    goal.show(goal.statement, assume=[choose(goal, fact)[1] for fact in found])
    goal.close()


def by_specialising(goal: Goal) -> None:
    """An `all` over a domain is taken where it is tightest, and at the terms of the goal."""
    found = [fact for fact in givens(goal.context) if fact.head == "for_all" and _is_about_numbers(fact)]
    require(found and goal.statement.head not in ("and", "implies", *EVERY))
    conditions = list[Expr]()
    for fact in found:
        with suppress(Rejected):
            conditions.append(goal.first([partial(_optimality, fact=fact)]))

    def given(goal: Goal, *, with_terms: bool) -> None:
        new = [part for fact in found for part in _specialised(goal, fact)] if with_terms else []
        require(conditions or new)
        goal.show(goal.statement, assume=[*conditions, *new])
        goal.close()

    goal.first(partial(given, with_terms=flag) for flag in (False, True)[not conditions :])


def _specialised(goal: Goal, fact: Expr, places: Iterable[Place] | None = None) -> list[Expr]:
    """Instances of a known `all`, each of which becomes a step."""
    variables, body = peeled(goal, fact)
    new: list[Expr] = []

    def take(goal: Goal, place: Place) -> None:
        needed, there, hints = instance(goal, fact, place)
        needed, claimed = [*needed, *premises_of(there)], conclusion_of(there)
        require(claimed.head not in ORDERS or unguarded(claimed.args[0]) != unguarded(claimed.args[1]))
        if not goal.holds(claimed, *hints):
            claimed = implies(both(*needed), claimed)
            goal.have(claimed, *hints)
        new.append(claimed)

    for place in islice(dict.fromkeys(places or _telling(goal, variables, body)), _MOST_INSTANCES):
        goal.succeeds(partial(take, place=place))
    return new


def _telling(goal: Goal, variables: Variables, body: Expr) -> Iterator[Place]:
    claimed, condition = conclusion_of(body), both(*premises_of(body))
    gaps, [(x, domain), *others] = (
        [gap(part) for part in conjuncts(claimed) if part.head in ORDERS],
        variables,
    )
    with suppress(Rejected, ClaimError):
        if x.is_matrix and len(gaps) == 1 and not others:
            yield from ((z,) for z in quadratics.minimisers(goal, gaps[0], x, domain, condition))
        yield from candidates.critical(goal, variables, gaps, condition)
    yield from product(*(candidates.terms_like(y, goal.statement)[:3] for y, _ in variables))
    yield from candidates.guesses(variables, TRUE)[:3]
    with suppress(Rejected, ClaimError):
        require(not others)
        roots = [z for (z,) in candidates.critical(goal, variables, [], body)]
        yield from ((z,) for z in candidates.between(x, roots))


def _optimality(goal: Goal, fact: Expr) -> Expr:
    """The condition of first order, if the `all` says that a quadratic is nowhere less than at some z."""
    [(y, domain), *others], body = peeled(goal, fact)
    claimed = conclusion_of(body)
    require(not others and claimed.head in ("<=", ">="))
    least, term = map(unguarded, claimed.args[:: 1 if claimed.head == "<=" else -1])
    names = (z for z in parts(least, "name") if z.type == y.type)
    z = required(next((z for z in names if term.substitute({y.name: z}) == least), None))
    f = quadratics.quadratic(goal, quadratics.squared(term), y)
    is_free = claimed == body and word_of(domain).name == "vector"
    u, t = goal.variable("u", domain, fact), goal.variable("t", REALS if is_free else _SHARES, fact)
    values = {"H": f.h, "r": f.slope(z), "z": z, "u": u.symbol, "t": t.symbol}
    feasible = premises_of(fact.at(u.symbol))
    slope, curvature = (written(text, **values) for text in ("dot(u - z, r)", "dot(u - z, H*(u - z))"))
    rises = written("2*t*p + t^2*q >= 0", t=t.symbol, p=slope, q=curvature)
    with goal.subgoal(rises, let=[u, t], assume=feasible) as step:
        needed, there, hints = instance(step, fact, (written("z + t*(u - z)", **values),))
        establish(step, *needed, *premises_of(there))
        step.close(*hints)
    if is_free:
        length = written("dot(r, r)/(1 + dot(r, H*r)^2)", **values)
        against = step.derivation.fact(**{u.name: written("z - r", **values), t.name: length})
        equation = written("H*z == -g", H=f.h, z=z, g=f.g)
        goal.have(equation, against, goal.lemma("stationary-point", H=f.h, r=values["r"]))
        return equation
    short = written("abs(p)/(1 + abs(p) + q^2)", p=slope, q=curvature)
    condition = implies(both(*feasible), operator(">=", slope, ZERO))
    with goal.subgoal(condition, let=[u]) as each:
        towards = step.derivation.fact(**{u.name: u.symbol, t.name: short})
        each.close(towards, each.lemma("first-order", p=slope, q=curvature))
    everywhere = fact.rebuilt((Lambda(u.symbol, condition), domain))
    goal.have(everywhere, each.derivation.fact)
    near = [term for term in candidates.terms_like(y, goal.statement) if term != z][:3]
    require(near)
    return both(*_specialised(goal, everywhere, [(term,) for term in near]))
