"""The steps that show a goal on one cone with no further cut: by coefficients, once its roots are gone."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from math import log2, prod, sqrt

from flint import fmpq

from referee.kernel import positivity
from referee.kernel.positivity import Poly, Problem, coefficients, place, radicand
from referee.kernel.proof import Rejected
from referee.prove.polynomials.certificates import EVIDENT, Line
from referee.prove.polynomials.reductions import Path, square_root, variables
from referee.prove.tactics.budget import Budget

Sizes = Mapping[int, int]
"""Those of a cone's edges, by the place of the variable that runs along each."""
Point = dict[int, float]
"""By the places of the variables. One that is left out is 0."""

_MOST_ROOTS = 6
_WORK_PER_UNIT = 150_000
"""Of the kernel's meter."""
_TIGHT = 1e-9


def _terms(p: Poly, point: Point) -> list[float]:
    face = p.subs({k: 0 for k in range(p.context().nvars()) if k not in point})
    return [float(c) * prod(x ** int(powers[k]) for k, x in point.items()) for powers, c in face.terms()]


class Cones:
    def __init__(self, path: Path, groups: list[list[Poly]], budget: Budget) -> None:
        self.budget, self.roots, self.charged = budget, path.roots, path.problem.meter.work
        self.stuck = path.goal
        """The last polynomial that had a negative term."""
        self.has_constraints = bool(path.constraints or path.equations)
        if len(self.roots) > _MOST_ROOTS:
            raise Rejected("there are too many roots")
        inner = [variables(*radicand(path.problem, x) or (x,)) for x in self.roots]
        self.depths = [sum(x in some for some in inner) for x in self.roots]
        self.edges = path.base if groups == [path.base] and not self.has_constraints else []
        """The variables, if the goal can be read at the ends of the edges along which they run."""
        self.degrees: dict[int, int] = {}
        """Of the roots that are homogeneous of a whole degree."""
        with suppress(ArithmeticError):
            inside = {place(x): 1 + k / 7 for k, x in enumerate(self.edges)}
            near, far = (
                self._with_roots(path.problem, {k: t * x for k, x in inside.items()}) for t in (1, 2)
            )
            degrees = {k: log2(far[k] / near[k]) for k in map(place, self.roots) if inside and near[k]}
            self.degrees = {
                k: round(degree) for k, degree in degrees.items() if abs(degree - round(degree)) < 0.1
            }

    def closed(self, problem: Problem, sizes: Sizes) -> list[Line]:
        """No steps if it must be cut, and `Rejected` if the goal is false on an edge."""
        # A root that vanishes somewhere on the cone has few terms. It varies fastest, so it goes first.
        lengths = [len((radicand(problem, x) or (x,))[0]) for x in self.roots]
        roots = [
            self.roots[k] for k in sorted(range(len(lengths)), key=lambda k: (self.depths[k], lengths[k]))
        ]
        with suppress(ArithmeticError):
            corners = [self._with_roots(problem, {k: 1 / sizes[k]}) for k in map(place, self.edges)]
            values = [_terms(problem.goal.polynomial, corner) for corner in corners]
            room = min(
                (sum(terms) / sum(map(abs, terms)) if any(terms) else 0 for terms in values), default=0
            )
            if room < -_TIGHT:
                raise Rejected("it is false on an edge")
            if len(roots) > 1 and (path := self._by_tangents(problem, roots, corners, sizes)).lines:
                lines = self._squared(path.problem, roots)
                # Squaring is dear, and is needed only where a tangent may lose too much.
                if lines or room > _TIGHT:
                    return lines and [*path.lines, *lines]
        return self._squared(problem, roots) or self._by_a_constraint(problem)

    def _with_roots(self, problem: Problem, point: Point) -> Point:
        for x in reversed(self.roots):
            p, q = (sum(_terms(part, point)) for part in radicand(problem, x) or (x, x))
            point = point | {place(x): sqrt(max(p / q, 0))}
        return point

    def _by_tangents(self, problem: Problem, roots: list[Poly], corners: list[Point], sizes: Sizes) -> Path:
        """Bounds each root that it can by way of the linear function that agrees with it on the edges."""
        path, edges = Path(problem), [x * sizes[place(x)] for x in self.edges]
        for x in (x for x in roots if place(x) in self.degrees and path.goal.degrees()[place(x)] > 0):
            values = [Fraction(corner[place(x)]).limit_denominator(1000) for corner in corners]
            if x != roots[-1] and all(values):
                line = sum(
                    fmpq(*value.as_integer_ratio()) * edge for value, edge in zip(values, edges, strict=True)
                )
                total, degree = sum(edges), self.degrees[place(x)]
                with suppress(Rejected):
                    path = path.then(
                        ("tangent", x, line * total ** max(degree - 1, 0), total ** max(1 - degree, 0))
                    )
        return path

    def _charge(self, problem: Problem) -> None:
        work, self.charged = problem.meter.work - self.charged, problem.meter.work
        self.budget.spend((work + 20 * len(problem.goal.polynomial)) / _WORK_PER_UNIT + 0.01)

    def _squared(self, problem: Problem, roots: Sequence[Poly]) -> list[Line]:
        """The steps, if the signs of coefficients show the goal once the roots are squared away."""
        self._charge(problem)
        p, relation = problem.goal
        if problem.is_evident(p, ">="):
            return [EVIDENT] if problem.knows(p, relation) else []
        present = [k for k, x in enumerate(roots) if p.degrees()[place(x)] > 0]
        if not present or problem.is_evident(-p, ">="):
            self.stuck = p
            return []
        x, rest = roots[present[0]], roots[present[0] + 1 :]
        a, b = positivity.root(problem, x, 0 * x)
        first, second = self._squared(a, rest), self._squared(b, rest)
        if first and second:
            return [("root", x, 0 * x), *first, *second]
        if not (first or second) or not b.goal.polynomial:
            return []
        if second and (lines := self._without_a_modulus(problem, x, rest)):
            return lines
        way = x**0 if first else -(x**0)
        excess = self._squared(positivity.root(problem, x, way)[1], rest)
        return [("root", x, way), *first, *second, *excess] if excess else []

    def _without_a_modulus(self, problem: Problem, x: Poly, roots: Sequence[Poly]) -> list[Line]:
        """The root of a square is at least each number that has that square."""
        p, q = radicand(problem, x) or (x, x)
        powers, one = coefficients(problem.goal.polynomial, x), x**0
        if len(powers) == 2 and problem.knows(powers[1], ">=") and (value := square_root(p * q)) is not None:
            for excess in (q * x - value, q * x + value):
                path = Path(problem).then(("nonnegative", excess), ("root", x, -one), EVIDENT, EVIDENT)
                path = path.then(("times", q), EVIDENT).then(("square", one, excess, powers[1]))
                if lines := self._squared(path.problem, roots):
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
