"""A rate for all horizons, by a potential that each step of the method lowers."""

from collections.abc import Callable, Iterator
from functools import partial

from referee.kernel.connectives import TRUE, both, conjuncts, infinite_sign, operator
from referee.kernel.valued import sufficient
from referee.language import Expr, Name
from referee.language.terms import ONE, ZERO, function_of
from referee.prove.derivation import Reference
from referee.prove.matching import shifted
from referee.prove.tactics import samples
from referee.prove.tactics.classes.candidates import Potential, Rate, factored
from referee.prove.tactics.classes.iterates import Iterates, reads_a_class, simplified
from referee.prove.tactics.classes.members import Definitions, Shown, by_hints, instance
from referee.prove.tactics.classes.tactic import at_its_points, is_about_a_class
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.gram.facts import Known, seeing_only, show_scalar
from referee.prove.tactics.gram.reading import combination
from referee.prove.tactics.sums.induction import by_induction
from referee.prove.tactics.sums.steps import surely
from referee.prove.tactics.sums.summands import Summands, at_value, count_of, slope
from referee.prove.tactics.terms import (
    ORDERS,
    REALS,
    distance,
    equal,
    folds,
    integers,
    is_scalar_formula,
    known_facts,
    parts,
    range_of,
    rewritten,
    sides,
    variables_of,
    written,
)


def by_a_stated_potential(goal: Goal) -> None:
    """One that is among the claim's steps."""
    require(any(reads_a_class(claim.conclusion) for claim in goal.context.claims.values()))
    _by_some_potential(goal, Rate.stated)


def by_a_potential(goal: Goal) -> None:
    _by_some_potential(goal, iter)


def _by_some_potential(goal: Goal, candidates: Callable[[Rate], Iterator[Potential]]) -> None:
    statement = goal.statement
    require(statement.head in ORDERS and is_about_a_class(goal))
    ends = [fold.ends[1] for fold in parts(statement, "sum", "min_over", "max_over") if reads_a_class(fold)]
    places = [*ends, *(term.args[1] for term in parts(statement, "term"))]
    horizons = [n for n in variables_of(goal.context, statement) if any(slope(p, n) == 1 for p in places)]
    definitions = Definitions.of(goal.context)
    require(horizons and definitions.hidden)
    n, start = horizons[-1], samples.ends(goal.context, horizons[-1], next(iter(goal.points), {}))[0]
    require(not infinite_sign(start.at))
    with goal.subgoal(statement) as inner:
        definitions.hide(inner)
        rate = Rate(inner, definitions, n, shifted(start.at, 0 if start.closed else 1))
        for id in (id for id, claim in goal.context.claims.items() if not reads_a_class(claim.conclusion)):
            inner.succeeds(partial(_restate, definitions=definitions, id=id))
        inner.first(
            partial(_by, definitions=definitions, n=n, potential=potential) for potential in candidates(rate)
        )
    if any(folds(quotient.args[1]) for quotient in parts(statement, "/")):
        goal.succeeds(_has_a_value)
    goal.close()


def _has_a_value(goal: Goal) -> None:
    """To divide by a sum of step sizes is no condition, but that needs the domain of their family."""
    assumed = [fact.formula for fact in goal.context.facts.values() if fact.role != "domain"]
    with seeing_only(goal, sufficient(goal.statement), lambda fact: fact not in assumed) as inner:
        inner.solve()


def _by(goal: Goal, definitions: Definitions, n: Name, potential: Potential) -> None:
    value, first, bound, decay, needs = potential
    variable = goal.variable("t", integers(first, shifted(n, -1)), value(n))
    t, known = variable.symbol, list[Known]()
    if decay and decay.head == "exp":
        # A step gives the factor 1 - c, which is below exp(-c).
        rise = factored(operator("-", at_value(decay.args[0], n, shifted(n, 1)), decay.args[0]))
        count = simplified(operator("-", n, first))
        power, lemma = (
            written("b^k", b=combination([(ONE, ONE), (rise, ONE)]), k=count),
            goal.lemma("power-below-exponential", x=written("1 + c", c=rise), p=count),
        )
        known.append(by_hints(operator("<=", power, decay), lemma))
        decay = power
    ratio, hints = _ratio(goal, decay, n, t) if decay else (ONE, [])
    falls = operator("<=", value(shifted(t, 1)), value(t) if ratio == ONE else operator("*", ratio, value(t)))
    with goal.subgoal(falls, let=[variable]) as step:
        step.first(
            [
                partial(_as_stated, definitions=definitions, t=t),
                partial(_step, definitions=definitions, needs=needs(t)),
            ]
        )
    values = {"V": function_of([t], value(t)), "a": first, "b": n}
    if decay:
        power = simplified(at_value(decay, n, t))
        show_scalar(goal, operator(">=", ratio, ZERO))
        geometric = equal(at_value(power, t, shifted(t, 1)), operator("*", ratio, power))
        with goal.subgoal(both(falls, geometric), let=[variable]) as each:
            surely(each, step.derivation.fact(**{t.name: t}), *hints)
        goal.have(equal(simplified(at_value(decay, n, first)), ONE))
        lemma = goal.lemma("contraction", r=ratio, p=function_of([t], power), **values)
        goal.have(operator("<=", value(n), operator("*", decay, value(first))), each.derivation.fact, lemma)
        known.append(Shown(operator(">=", decay, ZERO), way=_plainly))
    else:
        with goal.subgoal(operator("<=", value(n), bound or value(first))) as whole:
            if bound:
                with whole.subgoal(operator("<=", value(first), bound)) as base:
                    _step(base, definitions)
            whole.close(step.derivation.fact, goal.lemma("potential", **values))
    if not goal.succeeds(partial(_with_starts, said=value(first) if decay or not bound else TRUE)):
        finish = partial(at_its_points, definitions=definitions, more=known)
        by_sizes = partial(_by_step_sizes, definitions=definitions, value=value(n))
        goal.first([partial(_under_a_root, finish=finish), finish, by_sizes])


def _under_a_root(goal: Goal, finish: Callable[[Goal], None]) -> None:
    small, large = sides(goal.statement)
    require(large.head == "sqrt")
    with goal.subgoal(written("a^2 <= b", a=small, b=large.args[0])) as squared:
        finish(squared)
    x, y = (goal.variable(name, REALS) for name in "ab")
    assumed, concluded = (written(text, a=x.symbol, b=y.symbol) for text in ("a^2 <= b", "a <= sqrt(b)"))
    surely(goal, goal.in_general(concluded, {x: small, y: large.args[0]}, [assumed]))


def _ratio(goal: Goal, decay: Expr, n: Name, t: Name) -> tuple[Expr, list[Reference]]:
    """Of a power or its reciprocal from t to t + 1, and the hints that show it."""
    base, exponent = (decay.args[1] if decay.head == "/" else decay).args
    rise = distance(at_value(exponent, n, shifted(n, 1)), exponent) or 0
    require(rise in range(-4, 5) and rise and not base.free & n.free)
    low = at_value(exponent, n, t if rise > 0 else shifted(t, 1))
    hints = [goal.lemma("power-step", z=base, n=shifted(low, k)) for k in range(abs(int(rise)))]
    ratio = base if abs(rise) == 1 else written(f"a^{abs(rise)}", a=base)
    return operator("/", ONE, ratio) if (decay.head == "/") != (rise < 0) else ratio, hints


def _as_stated(goal: Goal, definitions: Definitions, t: Name) -> None:
    """From one of the claim's steps, at t or at the index after it."""
    steps = {id: claim for id, claim in goal.context.claims.items() if reads_a_class(claim.conclusion)}
    require(steps)
    hints, iterates = list[Reference](), Iterates(goal, definitions, [goal.statement])
    for term in iterates.terms:
        iterates.valued(term).cited(goal)
    for id, claim in steps.items():
        said, places = claim.conclusion, (t, shifted(t, 1))
        if said.head == "all":
            goal.succeeds(partial(_restate, definitions=definitions, id=id))
            hints += [instance(goal, said, place) for place in places]
        else:
            own = {name for term in parts(said, "term") for name in term.args[1].free}
            hints += [_in_these_variables(goal, id)(**dict.fromkeys(own, place)) for place in places]
    definitions.seen(goal.statement, *hints).cited(goal)
    goal.close()


def _in_these_variables(goal: Goal, id: str) -> Reference:
    return goal.derivation.use(id, **{x.name: x.name for x in goal.context.claims[id].variables})


def _restate(goal: Goal, definitions: Definitions, id: str) -> None:
    """A step says nothing where it has no value, so that is shown first."""
    said = goal.context.claims[id].conclusion
    if said not in known_facts(goal.context):
        goal.show(sufficient(said))
        definitions.seen(said, _in_these_variables(goal, id)).cited(goal)


def _step(goal: Goal, definitions: Definitions, needs: Expr = TRUE) -> None:
    """Each sum that is short is written out, and the last term is split off one that grows."""
    statement, splits = goal.statement, list[Known]()
    sums = [fold for fold in folds(statement) if fold.head == "sum"]
    for fold in sums:
        shorter = simplified(fold.over(fold.body, fold.ends[0], shifted(fold.ends[1], -1)))
        span, last = distance(*reversed(fold.ends)), simplified(fold.at(fold.ends[1]))
        if span in (-1, 0) or shorter in sums:
            split = ZERO if span == -1 else last if span == 0 else operator("+", shorter, last)
            hints = [goal.lemma("sum-last", **range_of(x, f=fold.body)) for x in (fold, shorter)]
            splits.append(by_hints(equal(fold, split), *hints[: 1 + (span == 0)]))
            statement = rewritten(statement, {fold: split})
    known = [Shown(part, way=_plainly) for part in conjuncts(needs)]
    ways: list[Callable[[Goal], None]] = [
        _at_the_start,
        partial(at_its_points, definitions=definitions, more=known),
    ]
    if not splits:
        goal.first(ways)
        return
    with goal.subgoal(statement) as inner:
        inner.first(ways)
    for split_off in splits:
        split_off.cited(goal)
    surely(goal)


def _plainly(goal: Goal) -> None:
    goal.first([Goal.close, Goal.solve])


def _at_the_start(goal: Goal) -> None:
    """With the starting values put in, there is often nothing left to show."""
    require(not any(term.args[1].free for term in parts(goal.statement, "term")))
    _with_starts(goal, goal.statement)


def _with_starts(goal: Goal, said: Expr) -> None:
    iterates = Iterates(goal, Definitions({}), [said])
    for term in iterates.starts:
        iterates.equation(term).cited(goal)
    goal.close()


def _by_step_sizes(goal: Goal, definitions: Definitions, value: Expr) -> None:
    """What is left is a bound on the sum of the step sizes."""
    ring, sums = Summands(), [fold for fold in folds(value) if not reads_a_class(fold)]
    require(len(sums) == 1)
    left = ring(operator("-", value, operator("-", *sides(goal.statement))))
    rest = ring.term({m: x for m, x in left.items() if not reads_a_class(ring.term({m: x}))})
    at_0, at_1 = (rewritten(rest, {sums[0]: x}) for x in (ZERO, ONE))
    bound = operator("<=", sums[0], factored(written("a/(a - b)", a=at_0, b=at_1)))
    with seeing_only(goal, bound, is_scalar_formula) as inner:
        inner.first([by_induction, Goal.solve])
    at_its_points(goal, definitions)


def by_averaging(goal: Goal) -> None:
    """The value at the mean of the iterates is at most the mean of their values."""
    require(goal.statement.head in ORDERS and is_about_a_class(goal))
    calls = (call for call in parts(sides(goal.statement)[0], "value") if call.args[0].known("convex"))
    means = {}
    for call in calls:
        f, point = call.args
        for whole in (fold for fold in folds(point) if fold.is_matrix and parts(fold.body, "term")):
            values = whole.over(written("f(x)", f=f, x=whole.body))
            means[call] = operator("/", values, count_of(whole))
            lemma = goal.lemma("jensen-mean", f=f, p=point, **range_of(whole, x=whole.body))
            goal.have(operator("<=", call, means[call]), lemma)
    # A mean divides by a sum of ones.
    for ones in (fold for fold in folds(rewritten(goal.statement, means)) if fold.body == ONE):
        goal.have(equal(ones, means.setdefault(ones, count_of(ones))))
    require(means)
    goal.reduce_to(rewritten(goal.statement, means))
