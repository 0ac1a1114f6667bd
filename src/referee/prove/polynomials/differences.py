"""Successive difference substitution: cuts the region into cones, on which no coefficient is negative.

For `a^2 + b^2 - a*b`, the cone `a >= b` has `a = b + d`, and there the form is `b^2 + b*d + d^2`.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import exp, inf, lgamma, log
from typing import Any

import numpy as np

from referee.kernel import positivity
from referee.kernel.positivity import Poly, Problem, place
from referee.kernel.proof import Rejected
from referee.prove.polynomials.certificates import Line
from referee.prove.polynomials.cones import Cones
from referee.prove.polynomials.points import Floats
from referee.prove.polynomials.reductions import (
    Path,
    groups,
    ordered,
    projective,
    shifted,
    variables,
)
from referee.prove.tactics.budget import Budget

_DEPTH = 20
"""Of the cuts, for each dimension."""
_UNEVEN = 4


def on_each_cone(path: Path, finish: Callable[[Path], list[Line]], budget: Budget) -> list[Line]:
    """Cuts the region that the linear facts leave into simplicial cones, one of each symmetric set."""
    return _triangulated(ordered(projective(path)), finish, budget)


def _triangulated(path: Path, finish: Callable[[Path], list[Line]], budget: Budget) -> list[Line]:
    budget.spend(0.2)
    while changed := shifted(path, path.equations, inf):
        budget.spend(0.1 + len(path.goal) / 2000)
        path = changed
    cut = next((x for x in path.base if place(x) not in path.problem.orthant), None)
    for p in (p for p in (*path.equations, *path.constraints) if p.total_degree() == 1):
        terms = [x * p.derivative(place(x)) for x in variables(p)]
        rising, falling = ([t for t in terms if sign * t.leading_coefficient() > 0] for sign in (1, -1))
        if cut is None and len(rising) > 1 and falling:
            cut = rising[0] + falling[0]
    if cut is None:
        return [*path.lines, *finish(path.at(path.problem))]
    lines = [*path.lines, ("cases", cut)]
    for side, case in zip((cut, -cut), positivity.cases(path.problem, cut), strict=True):
        part = path.at(case)
        if not case.is_evident(side, ">="):
            x = next((x for x in variables(side) if side.derivative(place(x)).leading_coefficient() > 0), cut)
            part = part.then(("solve", x, side))
        lines += _triangulated(part, finish, budget)
    return lines


def by_differences(path: Path, budget: Budget) -> list[Line]:
    """Cuts each cone in two, across the direction in which its worst coefficient bends most."""
    scaled = groups(path)
    cones, pairs = Cones(path, scaled, budget), [pair for some in scaled for pair in combinations(some, 2)]
    deepest = _DEPTH * sum(len(some) - 1 for some in scaled)

    def solved(problem: Problem, edges: Floats, depth: int) -> list[Line]:
        """A row of `edges` is the direction in which that variable now runs."""
        sizes = edges.sum(axis=1)
        if lines := cones.closed(problem, dict(enumerate(map(int, sizes)))):
            return lines
        if depth >= deepest:
            raise Rejected("difference substitution does not end")
        scores = _bends(cones.stuck, [(place(x), place(y)) for x, y in pairs], sizes)
        # With roots or constraints, that polynomial is only one of several that might have served.
        if not scores.any() or (depth % 3 == 2 and (cones.roots or cones.has_constraints)):
            ends = edges / sizes[:, None]
            scores = np.array([np.linalg.norm(ends[place(x)] - ends[place(y)]) for x, y in pairs])
        x, y = sorted(pairs[int(scores.argmax())], key=lambda x: sizes[place(x)])
        # Edges of about one size are added, or else a cone would shrink only slowly.
        path, ratio = Path(problem), int(sizes[place(y)] // sizes[place(x)])
        if ratio >= _UNEVEN:
            path, edges = path.then(("solve", x, x / ratio)), edges.copy()
            edges[place(x)] *= ratio
        lines = [*path.lines, ("split", x, y)]
        for half, lesser in zip(positivity.split(path.problem, x, y), (y, x), strict=True):
            cut = edges.copy()
            cut[place(lesser)] = edges[place(x)] + edges[place(y)]
            lines += solved(half, cut, depth + 1)
        return lines

    return solved(path.problem, np.eye(path.goal.context().nvars()), 0)


def _bends(p: Poly, pairs: list[tuple[int, int]], sizes: Floats) -> Floats:
    """How far the lowest of the Bernstein coefficients lies below the mean of its neighbours, each way."""
    scales = np.log(sizes).tolist()

    def weight(powers: Sequence[int]) -> float:
        return sum(lgamma(n + 1) - n * scale for n, scale in zip(powers, scales, strict=True))

    def size(c: Any) -> float:
        return log(abs(int(c.p))) - log(int(c.q))

    negative = [(size(c), list(map(int, p.monomial(k)))) for k, c in enumerate(p.coeffs()) if c < 0]
    if not negative:
        return np.zeros(len(pairs))
    lowest, powers = max((magnitude + weight(powers), powers) for magnitude, powers in negative)

    def neighbour(i: int, j: int) -> float:
        moved = tuple(n + (k == i) - (k == j) for k, n in enumerate(powers))
        c = p[moved]
        return (1 if c > 0 else -1) * exp(min(size(c) + weight(moved) - lowest, 100)) if c else 0

    return np.array(
        [max(0, 2 + neighbour(i, j) + neighbour(j, i)) if powers[i] and powers[j] else 0 for i, j in pairs]
    )
