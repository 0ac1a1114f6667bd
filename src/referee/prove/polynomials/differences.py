"""Successive difference substitution: cuts the region into cones, on which no coefficient is negative.

For `a^2 + b^2 - a*b`, the cone `a >= b` has `a = b + d`, and there the form is `b^2 + b*d + d^2`.
"""

from collections.abc import Callable, Sequence
from math import inf

from referee.kernel import positivity
from referee.kernel.positivity import Poly, Problem, coefficients, place, radicand
from referee.kernel.proof import Rejected
from referee.prove.polynomials.certificates import EVIDENT, Line
from referee.prove.polynomials.reductions import (
    Path,
    groups,
    ordered,
    projective,
    shifted,
    square_root,
    variables,
)
from referee.prove.tactics.budget import Budget

_MOST_ROUNDS = 14
_UNEVEN = 4
_MOST_ROOTS = 5
_WORK_PER_UNIT = 150_000
"""Of the kernel's meter."""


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
    return _Substitution(path, budget).solved(
        path.problem, dict.fromkeys(range(path.goal.context().nvars()), 1), _MOST_ROUNDS
    )


class _Substitution:
    def __init__(self, path: Path, budget: Budget) -> None:
        self.path, self.budget, self.roots = path, budget, path.roots
        self.has_constraints = bool(path.constraints or path.equations)
        if len(self.roots) > _MOST_ROOTS:
            raise Rejected("there are too many roots")
        inner = [variables(*radicand(path.problem, x) or (x,)) for x in self.roots]
        self.depths = [sum(x in some for some in inner) for x in self.roots]
        degrees = path.goal.degrees()
        self.groups = [
            group
            for group in groups(path)
            if len(group) > 1
            and (
                self.roots
                or self.has_constraints
                or any(degrees[place(x)] > 1 for x in group)
                or len(group) > 2
            )
        ]
        self.charged = path.problem.meter.work

    def _charge(self, problem: Problem) -> None:
        work, self.charged = problem.meter.work - self.charged, problem.meter.work
        self.budget.spend((work + 20 * len(problem.goal.polynomial)) / _WORK_PER_UNIT + 0.01)

    def solved(self, problem: Problem, sizes: dict[int, int], rounds: int) -> list[Line]:
        """`sizes` are those of the cone's edges, by the place of the variable that runs along each."""
        return self._leaf(problem) or self._round(problem, sizes, rounds)

    def _round(self, problem: Problem, sizes: dict[int, int], rounds: int) -> list[Line]:
        """Sorts each group. Edges of about one size are added, or else a cone would shrink only slowly."""
        if not (rounds and self.groups) or self._fails_at_a_corner(problem):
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
        sizes: dict[int, int],
        rounds: int,
        chain: list[Poly],
        left: list[tuple[Poly, int]],
    ) -> list[Line]:
        """By insertion, for a cone that is not closed.

        `chain` has the differences between the variables that are in order. `left` has those that are still
        to be put in, each with the place from which it is compared, or -1 if it begins a group.
        """
        if not left:
            return self._round(problem, sizes, rounds)
        (x, k), *left = left
        if not 0 <= k < len(chain):
            return self._sorted(problem, sizes, rounds, [x] if k < 0 else [*chain, x], left)
        y, lines = chain[k], list[Line]([("split", x, chain[k])])
        ways = ((y, chain, [(x, k + 1), *left]), (x, [*chain[:k], x, *chain[k:]], left))
        for half, (lesser, *order) in zip(positivity.split(problem, x, y), ways, strict=True):
            grown = sizes | {place(lesser): sizes[place(x)] + sizes[place(y)]}
            lines += self._leaf(half) or self._sorted(half, grown, rounds, *order)
        return lines

    def _fails_at_a_corner(self, problem: Problem) -> bool:
        p = problem.goal.polynomial
        if self.roots or self.has_constraints:
            return False
        return any(c < 0 and max(powers) == sum(powers) == p.total_degree() for powers, c in p.terms())

    def _leaf(self, problem: Problem) -> list[Line]:
        """A root that vanishes somewhere on the cone has few terms. It varies fastest, so it goes first."""
        sizes = [len((radicand(problem, x) or (x,))[0]) for x in self.roots]
        order = sorted(range(len(sizes)), key=lambda k: (self.depths[k], sizes[k]))
        return self._closed(problem, [self.roots[k] for k in order]) or self._by_a_constraint(problem)

    def _closed(self, problem: Problem, roots: Sequence[Poly]) -> list[Line]:
        """The steps, if the signs of coefficients show the goal once the roots are squared away."""
        self._charge(problem)
        p, relation = problem.goal
        if problem.is_evident(p, ">="):
            return [EVIDENT] if problem.knows(p, relation) else []
        present = [k for k, x in enumerate(roots) if p.degrees()[place(x)] > 0]
        if not present or problem.is_evident(-p, ">="):
            return []
        x, rest = roots[present[0]], roots[present[0] + 1 :]
        a, b = positivity.root(problem, x, 0 * x)
        first, second = self._closed(a, rest), self._closed(b, rest)
        if first and second:
            return [("root", x, 0 * x), *first, *second]
        if not (first or second) or not b.goal.polynomial:
            return []
        if second and (lines := self._without_a_modulus(problem, x, rest)):
            return lines
        way = x**0 if first else -(x**0)
        excess = self._closed(positivity.root(problem, x, way)[1], rest)
        return [("root", x, way), *first, *second, *excess] if excess else []

    def _without_a_modulus(self, problem: Problem, x: Poly, roots: Sequence[Poly]) -> list[Line]:
        """The root of a square is at least each number that has that square."""
        p, q = radicand(problem, x) or (x, x)
        powers, one = coefficients(problem.goal.polynomial, x), x**0
        if len(powers) == 2 and problem.knows(powers[1], ">=") and (value := square_root(p * q)) is not None:
            for excess in (q * x - value, q * x + value):
                path = Path(problem).then(("nonnegative", excess), ("root", x, -one), EVIDENT, EVIDENT)
                path = path.then(("times", q), EVIDENT).then(("square", one, excess, powers[1]))
                if lines := self._closed(path.problem, roots):
                    return [*path.lines, *lines]
        return []

    def _by_a_constraint(self, problem: Problem) -> list[Line]:
        """A multiple of one fact takes the negative terms off the goal."""
        if not self.has_constraints:
            return []
        p = problem.goal.polynomial
        for fact, relation in problem.facts:
            if problem.is_evident(fact, ">=") or any(x in self.roots for x in variables(fact)):
                continue
            total = sum(variables(p, fact))
            excess = int(p.total_degree() - fact.total_degree())
            if excess < 0:
                continue
            cofactor = problem.meter.power(total, excess)
            have, taken = p.to_dict(), problem.meter.product(fact, cofactor).to_dict()
            self.budget.spend((len(have) + len(taken)) / 2000)
            lower = [have.get(powers, 0) / c for powers, c in taken.items() if c < 0]
            upper = [have.get(powers, 0) / c for powers, c in taken.items() if c > 0]
            weight = max(lower) if lower else min(upper)
            line = (
                ("multiple", fact, weight * cofactor)
                if relation == "=="
                else ("square", p**0, fact, weight * cofactor)
            )
            if weight > 0 or relation == "==":
                rest = Path(problem).then(line).problem
                if rest.is_evident(rest.goal.polynomial, ">=") and rest.knows(*rest.goal):
                    return [line, EVIDENT]
        return []
