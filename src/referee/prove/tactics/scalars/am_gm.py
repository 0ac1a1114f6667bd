"""The weighted inequality of the arithmetic and geometric means, with rational or variable weights."""

from collections.abc import Callable
from functools import partial

import numpy as np

from referee.kernel.connectives import operator
from referee.language import Expr, Number
from referee.language.terms import ONE, ZERO
from referee.prove.matching import unguarded
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.scalars.cloud import TOLERANCE, Cloud, cloud_of, simplest
from referee.prove.tactics.scalars.powers import Logarithms, log
from referee.prove.tactics.scalars.products import (
    added,
    comparisons,
    factors,
    functions,
    parted,
    quotient,
    tidied,
)
from referee.prove.tactics.scalars.signs import Hints, apart, finish, is_strict, nonnegative, real, step
from referee.prove.tactics.scalars.splitting import terms_of
from referee.prove.tactics.terms import constant, sides, total, written

Means = tuple[Expr, Expr, list[tuple[Expr, Expr]]]
"""The smaller side as a mean and its total weight, and the larger as weights and what they multiply."""


def by_means(goal: Goal) -> None:
    """One product is at most a sum of others."""
    terms = terms_of(goal)
    require("=" in goal.statement.head and len(terms) > 2)
    varying = [f.args[-1] for f in functions(goal.statement) if f.head in ("exp", "^")]
    parameters = frozenset[str]().union(*(exponent.free for exponent in varying))
    mean, scale, weighted = (_symbolic_weights if parameters else _rational_weights)(goal, parameters)
    cloud = cloud_of(goal)
    every = [mean, *(x for _, x in weighted)]
    vanishing = [
        operator(">", x, ZERO) for x in dict.fromkeys(_bases(cloud, every)) if not is_strict(cloud, x)
    ]
    if not vanishing:
        return _by_weights(goal, mean, scale, weighted)
    with goal.subgoal(goal.statement, assume=vanishing) as inner:
        _by_weights(inner, mean, scale, weighted)
    hints = [inner.derivation.fact]
    for term in (*every, *(w for w, _ in weighted)):
        hints += nonnegative(goal, cloud, term)
    return finish(goal, hints)


def _bases(cloud: Cloud, terms: list[Expr]) -> list[Expr]:
    found = []
    for term in terms:
        inner = list(term.args[: 2 if term.head in ("*", "/") else term.head in ("^", "sqrt")])
        found += _bases(cloud, inner) if inner and all(map(cloud.is_nonnegative, inner)) else [term]
    return found


def _rational_weights(goal: Goal, _: frozenset[str]) -> Means:
    """Those for which the logarithms of the terms, less that of the mean, are the same at all points."""
    plus, minus = parted(terms_of(goal))
    require(len(minus) == 1)
    cloud = cloud_of(goal)
    with np.errstate(all="ignore"):
        table = np.log([cloud(term) / cloud(minus[0]) for term in plus]).T
    table = table[np.isfinite(table).all(1)][:100]
    require(len(table) > len(plus))
    system, guess = np.vstack([np.ones(len(plus)), table - table[0]]), np.exp(table[0] - table[0].max())
    wanted, guess = np.eye(len(system))[0], guess / guess.sum()
    found = guess + np.linalg.lstsq(system, wanted - system @ guess, rcond=1e-9)[0]
    weights = [simplest(w, 1e-8) for w in found]
    require(sum(weights) == 1 and min(weights) > 0 and abs(system @ found - wanted).max() < 1e-7)
    require(found @ (table[0] - np.log(found)) > -TOLERANCE)
    pairs = zip(map(Number, weights), plus, strict=True)
    return minus[0], ONE, [(w, operator("/", term, w)) for w, term in pairs]


def _symbolic_weights(goal: Goal, parameters: frozenset[str]) -> Means:
    """Those factors that are rational in the variables of the exponents."""
    grouped: dict[Expr, list[tuple[int, Expr]]] = {}
    for sign, term in terms_of(goal):
        light = [[f for f in side if f.free <= parameters and not functions(f)] for side in factors(term)]
        heavy = [[f for f in side if f not in some] for side, some in zip(factors(term), light, strict=True)]
        grouped.setdefault(quotient(*heavy), []).append((sign, quotient(*light)))
    cloud = cloud_of(goal)
    weighted = [(added(ws), x) for x, ws in grouped.items() if cloud.is_nonnegative(added(ws))]
    others = [
        (x, added((-s, w) for s, w in ws)) for x, ws in grouped.items() if (added(ws), x) not in weighted
    ]
    require(len(others) == 1 and len(weighted) > 1)
    mean, scale = others[0]
    if whole := constant(total(w for w, _ in weighted)):
        mean, scale = tidied(written("c*x/w", c=scale, x=mean, w=Number(whole)), {}), Number(whole)
    require(cloud.holds(_mean_condition(log, mean, scale, weighted)))
    return mean, scale, weighted


def _mean_condition(
    logs: Callable[[Expr], Expr], mean: Expr, scale: Expr, weighted: list[tuple[Expr, Expr]]
) -> Expr:
    terms = (written("w*(1 + u - v)", w=w, u=logs(x), v=logs(mean)) for w, x in weighted)
    return operator("<=", scale, total(terms))


def _by_weights(goal: Goal, mean: Expr, scale: Expr, weighted: list[tuple[Expr, Expr]]) -> None:
    cloud = cloud_of(goal)
    logs, related = Logarithms(goal, cloud), Logarithms(goal, cloud)
    condition, hints = _mean_condition(logs, mean, scale, weighted), Hints()
    for fact in comparisons(goal.context):
        is_product = any(side.head in ("*", "/") for side in sides(fact))
        if is_product and fact.free <= cloud.values.keys() and all(map(related.is_positive, sides(fact))):
            x, y = sides(fact)
            related(x), related(y)
            hints.append(goal.lemma("logarithm-monotone", x=x, y=y))
    hints += [*related.hints, *real(goal, cloud, condition.args[1])]
    shown = [
        goal.first([partial(step, statement=condition, hints=hints), partial(apart, statement=condition)])
    ]
    for w, x in weighted:
        shown += [goal.lemma("mean-of-logarithms", x=x, y=mean, w=w, u=logs(x), v=logs(mean))]
        shown += [*nonnegative(goal, cloud, w), *real(goal, cloud, logs(x))]
    shown += [*real(goal, cloud, logs(mean)), *real(goal, cloud, condition.args[1])]
    finish(
        goal, [*shown, *logs.hints, goal.lemma("scaling", c=mean, x=scale, y=unguarded(condition.args[1]))]
    )
