"""Finds the steps that solve a problem: by difference substitution, or else by a sum of squares."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import prod

from referee.kernel import positivity
from referee.kernel.positivity import Poly, is_variable
from referee.kernel.proof import Rejected
from referee.prove.polynomials.certificates import EVIDENT, Line
from referee.prove.polynomials.differences import by_differences, on_each_cone
from referee.prove.polynomials.points import Points
from referee.prove.polynomials.reductions import Path, factors, simplified, variables, without_known_factors
from referee.prove.tactics.budget import Budget

_MOST_WORK = 3000
"""For one method, however long the deadline."""


def steps(path: Path, budget: Budget, *, thorough: bool) -> list[Line]:
    """Raises `Rejected` if none are found. Unless it is thorough, it spends a part of the default work."""
    if path.problem.knows(*path.problem.goal):
        return [EVIDENT]
    budget.spend(0.2 + len(path.goal) / 500)
    if Points(path.problem).is_ever_negative(path.goal):
        raise Rejected("it does not follow from the polynomial facts")
    path = simplified(path)
    budget.spend(0.3 + len(path.goal) / 500)
    lines, path = list(path.lines), path.at(path.problem)
    # A factor that keeps its sign, as a denominator often does, is a smaller problem of its own.
    parts = sorted((f for f, _ in factors(path.goal)), key=len)[:-1]
    points = Points(path.problem) if parts else None
    for f in parts:
        if points and len(signs := [p for p in (f, -f) if not points.is_ever_negative(p)]) == 1:
            own, rest = positivity.factor(path.problem, signs[0])
            with suppress(Rejected):
                lines += [("factor", signs[0]), *_by_each_method(path.at(own), budget, thorough)]
                path = path.at(rest)
    return lines + _by_each_method(path, budget, thorough)


def _by_each_method(path: Path, budget: Budget, thorough: bool) -> list[Line]:
    if path.problem.knows(*path.problem.goal):
        return [EVIDENT]
    methods: list[tuple[Callable[[Budget], list[Line]], float, float]] = [
        (partial(_on_cones, path, by_differences), 0.4, 40),
        (partial(_by_squares, path), 0.5, 30),
        (partial(_by_contraposition, path), 0.3, 15),
    ]
    if thorough:
        methods.append((partial(_on_cones, path, _on_a_cone), 0.7, 0))
    for method, share, most in methods:
        with suppress(Rejected), budget.share(_MOST_WORK if thorough else most, part=share):
            return method(budget)
    raise Rejected("no certificate is found")


def _by_contraposition(path: Path, budget: Budget) -> list[Line]:
    """Where the goal is simpler than a fact, it is assumed to fail, and the fact is shown to fail too."""
    fact = max((*path.constraints, *path.equations), key=len, default=None)
    if fact is None or len(fact) <= len(path.goal):
        raise Rejected("no fact is longer than the goal")
    one, path = fact**0, path.then(("absurd",))
    if fact in path.equations:
        others = Points(path.problem, (other for other in path.problem.facts if other.polynomial != fact))
        path = path.then(("multiple", fact, one if others.is_ever_negative(fact) else -one))
    else:
        path = path.then(("square", one, fact))
    return _on_cones(simplified(path.then(("forget", fact))), by_differences, budget)


def _on_cones(path: Path, method: Callable[[Path, Budget], list[Line]], budget: Budget) -> list[Line]:
    return on_each_cone(path, lambda cone: method(cone, budget), budget)


def _on_a_cone(path: Path, budget: Budget) -> list[Line]:
    with suppress(Rejected), budget.share(10, part=0.1):
        return by_differences(path, budget)
    path = without_known_factors(path)
    return [*path.lines, *_by_squares(path, budget)]


def _by_squares(path: Path, budget: Budget) -> list[Line]:
    from referee.prove.polynomials.squares import sum_of_squares

    problem, (goal, relation) = path.problem, path.problem.goal
    zero = [p for p, sign in problem.facts if sign == "=="]
    used = variables(goal, *zero, *path.constraints)
    if not used:
        raise Rejected("it has no variable")
    signs = [p for p, _ in problem.facts if is_variable(p) and p in used and p not in zero]
    facts = signs + path.constraints
    positive = [k for k, p in enumerate(facts) if problem.knows(p, ">")]
    whole = goal.context()
    ring = type(whole).get(tuple(map(str, used)), "lex")
    margin = _margin(path, used) if relation == ">" else 0 * goal
    target, *given = (p.project_to_context(ring) for p in (goal - margin, *facts, *zero))
    identity = sum_of_squares(target, given[: len(facts)], given[len(facts) :], budget, positive)
    if identity is None:
        raise Rejected("no sum of squares is found")
    lines: list[Line] = [("square", goal**0, margin)] if margin else []
    terms: list[list[Line]] = [
        [
            ("square", s.base.project_to_context(whole), s.weight * goal**0, *(facts[k] for k in s.factors))
            for s in some
        ]
        for some in (identity.multiplier, identity.summands)
    ]
    multiplier = sum(prod(factors, start=base**2) for _, base, *factors in terms[0])
    if problem.knows(multiplier, ">"):
        lines += [("times", multiplier), EVIDENT] * (multiplier != 1)
    elif not zero and all(
        k < len(signs) for s in (*identity.multiplier, *identity.summands) for k in s.factors
    ):
        lines += [("densely", multiplier), EVIDENT]
    else:
        lines += _off_its_zeros(path, multiplier, terms[0], budget)
    cofactors = zip(zero, identity.cofactors, strict=True)
    lines += terms[1] + [("multiple", p, c.project_to_context(whole)) for p, c in cofactors if c]
    return [*lines, EVIDENT]


def _off_its_zeros(path: Path, multiplier: Poly, squares: list[Line], budget: Budget) -> list[Line]:
    """Multiplies the goal by a sum of squares. Where the simplest is 0, there is a smaller problem."""

    def doubtful(square: Line) -> list[Poly]:
        parts = [*variables(square[1]), *square[2:]]
        return [p for k, p in enumerate(parts) if p not in parts[:k] and not path.problem.knows(p**2, ">")]

    if path.problem.goal.relation == ">":
        raise Rejected("a multiplier may be 0")
    lines, problem = list[Line](), path.problem
    for p in min(map(doubtful, squares), key=lambda parts: sum(map(len, parts))):
        zero, problem = positivity.vanishing(problem, p)
        lines += [("vanishing", p), *steps(path.at(zero), budget, thorough=False)]
    return [*lines, ("times", multiplier), *squares, EVIDENT]


def _margin(path: Path, used: list[Poly]) -> Poly:
    """Something small that is known to be positive, and has the shape of the goal if it can."""
    goal, problem = path.goal, path.problem
    terms = (goal.context().term(abs(c), powers) for powers, c in goal.terms())
    shape = sum((term for term in terms if problem.is_evident(term, ">=")), 0 * goal)
    strict = [p for p, relation in problem.facts if relation == ">"]
    points = Points(problem)
    for positive in (shape, goal**0, *strict):
        for size in (16, 1024) if problem.knows(positive, ">") else ():
            if not points.is_ever_negative(goal - 16 * positive / size):
                return positive / size
    raise Rejected("no margin is found")
