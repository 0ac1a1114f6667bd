"""Successive difference substitution: cuts the region into cones, on which no coefficient is negative.

For `a^2 + b^2 - a*b`, the cone `a >= b` has `a = b + d`, and there the form is `b^2 + b*d + d^2`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from referee.kernel import positivity
from referee.kernel.positivity import Poly, Problem, place
from referee.kernel.proof import Rejected
from referee.prove.polynomials.certificates import Line
from referee.prove.polynomials.cones import Cones, Sizes
from referee.prove.polynomials.reductions import (
    Path,
    groups,
    ordered,
    projective,
    shifted,
    variables,
)
from referee.prove.tactics.budget import Budget

_MOST_ROUNDS = 14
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
    scaled = groups(path)
    cones, sizes = Cones(path, scaled, budget), dict.fromkeys(range(path.goal.context().nvars()), 1)
    if not (path.roots or cones.has_constraints):
        # Nothing is gained by cutting along a parameter in which the goal is linear.
        scaled = [some for some in scaled if len(some) > 2 or path.goal.degrees()[place(some[0])] > 1]
    cuts = _Cuts(cones, [some for some in scaled if len(some) > 1])
    return cones.closed(path.problem, sizes) or cuts.round(path.problem, sizes, _MOST_ROUNDS)


@dataclass(frozen=True)
class _Cuts:
    cones: Cones
    groups: list[list[Poly]]

    def round(self, problem: Problem, sizes: Sizes, rounds: int) -> list[Line]:
        """Sorts each group. Edges of about one size are added, or else a cone would shrink only slowly."""
        if not (rounds and self.groups):
            raise Rejected("difference substitution does not end")
        path, sizes = Path(problem), dict(sizes)
        for group in self.groups:
            longest = max(sizes[place(x)] for x in group)
            for x in group:
                if (ratio := longest // sizes[place(x)]) >= _UNEVEN:
                    path = path.then(("solve", x, x / ratio))
                    sizes[place(x)] *= ratio
        left = [(x, -(k == 0)) for group in self.groups for k, x in enumerate(group)]
        return [*path.lines, *self._sorted(path.problem, sizes, rounds - 1, [], left)]

    def _sorted(
        self,
        problem: Problem,
        sizes: Sizes,
        rounds: int,
        chain: list[Poly],
        left: list[tuple[Poly, int]],
    ) -> list[Line]:
        """By insertion, for a cone that is not closed.

        `chain` has the differences between the variables that are in order. `left` has those that are still
        to be put in, each with the place from which it is compared, or -1 if it begins a group.
        """
        if not left:
            return self.round(problem, sizes, rounds)
        (x, k), *left = left
        if not 0 <= k < len(chain):
            return self._sorted(problem, sizes, rounds, [x] if k < 0 else [*chain, x], left)
        y, lines = chain[k], list[Line]([("split", x, chain[k])])
        ways = ((y, chain, [(x, k + 1), *left]), (x, [*chain[:k], x, *chain[k:]], left))
        for half, (lesser, *order) in zip(positivity.split(problem, x, y), ways, strict=True):
            grown = {**sizes, place(lesser): sizes[place(x)] + sizes[place(y)]}
            lines += self.cones.closed(half, grown) or self._sorted(half, grown, rounds, *order)
        return lines
