"""The tangent-line trick: a sum of functions of one variable each, under one constraint of the same form.

With Lagrange's multiplier at the point of equality, it is a sum of inequalities in one variable.
"""

from functools import partial

import numpy as np

from referee.kernel.connectives import operator
from referee.language import Expr, Name, Number
from referee.prove.derivation import Reference
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.scalars.cloud import Cloud, cloud_of, recognised, simplest, tightest
from referee.prove.tactics.scalars.powers import Logarithms
from referee.prove.tactics.scalars.products import Signed, added, comparisons, summands, tidied
from referee.prove.tactics.scalars.signs import Hints, apart, finish
from referee.prove.tactics.scalars.splitting import terms_of
from referee.prove.tactics.terms import REALS, gap, sides, variables_of, written
from referee.vocabulary import CORE

_HALF_LINE = CORE.domains["[)"](Number(0), written("oo"))


def by_separating(goal: Goal) -> None:
    terms, names = terms_of(goal), goal.statement.free
    require(len(names) > 1 and "=" in goal.statement.head and all(len(term.free) < 2 for _, term in terms))
    goal.first(partial(_under, constraint=fact) for fact in comparisons(goal.context) if fact.free == names)


def _part(terms: tuple[Signed, ...], x: Name) -> Expr:
    return added((sign, term) for sign, term in terms if x.name in term.free)


def _slope(term: Expr, x: Name, point: Cloud) -> float:
    near = Cloud({x.name: point(x)[0] + np.array([-1e-5, 1e-5])}, 2)
    return float(np.diff(near(term))[0] / 2e-5)


def _under(goal: Goal, constraint: Expr) -> None:
    cloud, excess, hints = cloud_of(goal), gap(constraint), Hints()
    logs, (small, large) = Logarithms(goal, cloud), sides(constraint)
    if any(len(term.free) > 1 for _, term in summands(excess)):
        excess, hints = (
            operator("-", logs(large), logs(small)),
            [goal.lemma("logarithm-monotone", x=small, y=large)],
        )
    require(all(len(term.free) < 2 for _, term in summands(excess)))
    variables, point = variables_of(goal.context, excess), tightest(goal)
    point = Cloud({x.name: np.array([_rounded(point(x)[0])]) for x in variables}, 1)
    pairs = {x: (_part(terms_of(goal), x), _part(summands(excess), x)) for x in variables}
    f, g = pairs[variables[0]]
    multiplier = recognised(_slope(f, variables[0], point) / (_slope(g, variables[0], point) or np.inf), 1e-7)
    claims = {}
    for x, (f, g) in pairs.items():
        tilted = written("f - c*g", f=f, c=required(multiplier), g=g)
        at = required(recognised(point(x)[0]))
        least = recognised(point(tilted)[0]) or tilted.substitute({x.name: at})
        claims[x] = operator(">=", tidied(tilted, {}), least)
    require(all(map(cloud.holds, claims.values())))
    shown: dict[tuple[Expr, ...], Reference] = {}
    for x, claim in claims.items():
        t = goal.variable("t", _HALF_LINE if x.known("nonnegative") else REALS)
        bounds = _bounds(cloud, x)
        statement, *assumed = key = tuple(part.substitute({x.name: t.symbol}) for part in (claim, *bounds))
        shown[key] = shown.get(key) or apart(goal, statement, let=[t], assume=assumed)
        hints += [shown[key](**{t.name: x}), *(apart(goal, bound) for bound in bounds)]
    finish(goal, [*hints, *logs.hints])


def _rounded(x: float) -> float:
    near = recognised(x, 2e-3)
    return float(Cloud({}, 1)(near)[0]) if near else x


def _bounds(cloud: Cloud, x: Name) -> list[Expr]:
    """The simple numbers that the variable comes near to and does not pass."""
    found = []
    for sign, end in (("<", np.min(cloud(x))), (">", np.max(cloud(x)))):
        at = Number(simplest(round(end, 2), 0.02))
        bound = operator(sign + "=" * bool(np.isclose(end, float(at.value), 1e-12, 0)), at, x)
        found += [bound] if abs(end) < 30 and cloud.holds(bound) else []
    return found
