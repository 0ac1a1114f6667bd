"""Steps that make a problem simpler and lose nothing: shifts, eliminations, homogenising and symmetry."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise, permutations
from math import prod

import numpy as np
from flint.utils.flint_exceptions import DomainError

from referee.kernel.positivity import STEPS, Poly, Problem, coefficients, is_variable, place, radicand
from referee.kernel.proof import Rejected
from referee.prove.polynomials.certificates import EVIDENT, Line
from referee.prove.polynomials.points import Points, exponents

_MOST_FACTORED = 3000
_MOST_PERMUTED = 8


@dataclass(frozen=True)
class Path:
    """Some steps, and the one problem that they leave."""

    problem: Problem
    defined: Sequence[Poly] = ()
    """The variables that stand for functions of the others, such as roots."""
    spare: Sequence[Poly] = ()
    lines: tuple[Line, ...] = ()

    @property
    def goal(self) -> Poly:
        return self.problem.goal.polynomial

    def then(self, line: Line, *asides: Line) -> "Path":
        """The asides solve the problems that the step leaves before its last."""
        left = STEPS[line[0]](self.problem, *line[1:])
        return replace(self, problem=left[-1], lines=(*self.lines, line, *asides))

    def at(self, problem: Problem) -> "Path":
        return replace(self, problem=problem, lines=())

    def naming(self, p: Poly, q: Poly) -> tuple["Path", Poly]:
        """With a new variable for p/q."""
        if not self.spare:
            raise Rejected("no variable is left")
        return replace(self.then(("slack", self.spare[0], p, q)), spare=self.spare[1:]), self.spare[0]

    @cached_property
    def constraints(self) -> list[Poly]:
        """The inequalities that say more than the signs of the variables do."""
        facts = self.problem.facts
        telling = (p for p, relation in facts if relation != "==" and not self.problem.is_evident(p, ">="))
        return [p for p in telling if square_root(p) is None]

    @cached_property
    def roots(self) -> list[Poly]:
        """The defined variables that are square roots. None is in the radicand of a later one."""
        orthant = self.problem.orthant
        pairs = [(x, radicand(self.problem, x)) for x in self.defined if place(x) in orthant]
        left, found = [(x, variables(*pair)) for x, pair in pairs if pair], []
        while outer := [x for x, _ in left if not any(x in inner for _, inner in left)]:
            found += outer
            left = [pair for pair in left if pair[0] not in outer]
        return found

    @cached_property
    def equations(self) -> list[Poly]:
        """Those that do not just define a root."""
        pairs = [(x, radicand(self.problem, x)) for x in self.roots]
        defining = [pair[1] * x**2 - pair[0] for x, pair in pairs if pair]
        equations = [p for p, relation in self.problem.facts if relation == "=="]
        return [p for p in equations if p not in defining and -p not in defining]

    @property
    def base(self) -> list[Poly]:
        """The variables that matter, less the roots."""
        roots, equations = self.roots, [p for p, relation in self.problem.facts if relation == "=="]
        return [x for x in variables(self.goal, *self.constraints, *equations) if x not in roots]


def square_root(p: Poly) -> Poly | None:
    if p.total_degree() % 2 == 0:
        with suppress(DomainError):
            return p.sqrt()
    return None


def variables(first: Poly, *others: Poly) -> list[Poly]:
    degrees = zip(*(p.degrees() for p in (first, *others)), strict=True)
    return [x for x, powers in zip(first.context().gens(), degrees, strict=True) if max(powers) > 0]


def simplified(path: Path) -> Path:
    """By the steps that keep a symmetry."""
    path = _with_strict_signs(_without_idle_facts(path))
    while changed := _without_a_definition(path) or shifted(path, []):
        path = changed
    for equation in path.equations:
        path = _homogenised(without_known_factors(path), equation)
    return without_known_factors(_without_idle_facts(path))


def _without_idle_facts(path: Path) -> Path:
    problem, facts = path.problem, path.constraints
    linear = [p for p in facts if p.total_degree() == 1]
    # The sides of a triangle are positive anyway, and saying so would hide Ravi's substitution.
    sums = (p + q for p, q in combinations(linear, 2) if len(p + q) == 1)
    idle = [x for p in sums if is_variable(x := p / abs(p.leading_coefficient()))]
    idle = [
        x for x in idle if problem.knows(x, ">=") and (not problem.knows(x, ">") or _are_strict(path, linear))
    ]
    if problem.goal.relation == ">=" and (curved := [p for p in facts if p not in linear]):
        anywhere = Points(problem, ())
        below = [pair[1] for x in path.roots if (pair := radicand(problem, x))]
        idle += [p for p in curved if all(q % p for q in below) and not anywhere.is_ever_negative(p)]
    return path.then(("forget", *idle)) if idle else path


def _are_strict(path: Path, facts: list[Poly]) -> bool:
    return path.problem.goal.relation == ">=" or all(path.problem.knows(p, ">") for p in facts)


def _with_strict_signs(path: Path) -> Path:
    """No factor of a positive product is 0."""
    for p, relation in path.problem.facts:
        high, low = _sides(p)
        for x in variables(high) if len(high) == 1 and low and low.is_constant() else ():
            if all(place(y) in path.problem.orthant for y in variables(high)) and not path.problem.knows(
                x, ">"
            ):
                used = ("multiple", p, x**0) if relation == "==" else ("square", x**0, p)
                path = path.then(("positive", x), ("absurd",), used, ("square", x**0, -x, high / x), EVIDENT)
    return path


def _sides(p: Poly) -> tuple[Poly, Poly]:
    """Its positive terms, and its negative ones negated."""
    high = p.context().from_dict({powers: c for powers, c in p.terms() if c > 0})
    return high, high - p


def _solutions(path: Path, fact: Poly, is_equation: bool) -> Iterator[Poly]:
    """The variables for which a fact can be solved, so that their own sign says nothing more."""
    problem = path.problem
    linear = [x for x in variables(fact) if fact.degrees()[place(x)] == 1]
    for x in sorted(linear, key=lambda x: (place(x) in problem.orthant, x not in path.defined)):
        rest, slope = coefficients(fact, x)
        is_free = place(x) not in problem.orthant
        for sign in (1, -1) if is_equation or is_free else (1,):
            if problem.knows(sign * slope, ">") and (is_free or problem.is_evident(-sign * rest, ">=")):
                yield x


def _without_a_definition(path: Path) -> Path | None:
    """An equation such as `a == u^2` or `u == a - b` removes a variable."""
    for p in (p for p, relation in path.problem.facts if relation == "=="):
        plain = [x for x in variables(p) if p.derivative(place(x)).is_constant()]
        solved = [x for x in plain if x in path.defined]
        if solved := solved or [x for x in _solutions(path, p, True) if len(p) <= 2 and x in plain]:
            return path.then(("solve", solved[0], p))
    return None


def shifted(path: Path, equations: Sequence[Poly], degree: float = 1) -> Path | None:
    """With one constraint of at most this degree made the sign of a variable, or one equation solved."""
    pairs = filter(None, (radicand(path.problem, x) for x in path.roots))
    held = [*path.roots, *(x for pair in pairs for x in variables(*pair))]
    facts = [(p, False) for p in path.constraints] + [(p, True) for p in equations]
    for p, is_equation in sorted(facts, key=lambda fact: (fact[0].total_degree(), len(variables(fact[0])))):
        has_a_root = any(x in path.roots for x in variables(p))
        for x in _solutions(path, p, is_equation) if int(p.total_degree()) <= degree else ():
            if not (has_a_root and x in held):
                return path.then(("solve", x, p))
    return None


def _degrees(p: Poly, among: Sequence[Poly]) -> set[int]:
    return set(exponents(p)[:, [place(x) for x in among]].sum(axis=1).astype(int).tolist())


def _homogenised(path: Path, equation: Poly) -> Path:
    """By an equation between two forms, if no root of their quotient is needed."""
    problem, among = path.problem, variables(equation)
    if len(among) < 2 or not problem.knows(equation, "==") or len(_degrees(equation, among)) != 2:
        return path
    top = equation.total_degree()
    high = equation.context().from_dict({powers: c for powers, c in equation.terms() if sum(powers) == top})
    high, low = (high, high - equation) if problem.knows(high - equation, ">") else (-high, equation - high)
    step = int(top - low.total_degree())
    polynomials = (path.goal, *(p for p, _ in problem.facts))
    if not problem.knows(low, ">") or any(
        len({d % step for d in _degrees(p, among)}) > 1 for p in polynomials
    ):
        return path
    if not problem.knows(high, ">"):
        path = path.then(("positive", high), ("multiple", high - low, low**0), EVIDENT)
    return path.then(("homogenise", high, low, *among))


def without_known_factors(path: Path) -> Path:
    """Less the factors of the goal that are squares, or have a known sign."""
    problem, relation = path.problem, path.problem.goal.relation
    for f, power in factors(path.goal):
        known = next((p for p in (f, -f) if problem.knows(p, relation)), None)
        if known is not None:
            path = path.then(("factor", known**power), EVIDENT)
        elif power > 1 and relation == ">=":
            path = path.then(("factor", f ** (power - power % 2)), ("square", f ** (power // 2)), EVIDENT)
    return path


def factors(p: Poly) -> list[tuple[Poly, int]]:
    return [(f, int(power)) for f, power in p.factor()[1]] if len(p) <= _MOST_FACTORED else [(p, 1)]


def groups(path: Path) -> list[list[Poly]]:
    """The smallest disjoint sets of variables that can be scaled, with the roots following suit."""
    base, roots = path.base, path.roots
    polynomials = [path.goal, *(p for p, _ in path.problem.facts)]
    shifts = np.vstack([rows - rows[:1] for rows in map(exponents, polynomials)])
    moved, following = (shifts[:, [place(x) for x in some]] for some in (base, roots))
    if roots:
        moved = moved - following @ np.linalg.lstsq(following, moved)[0]
    gram, found, left = moved.T @ moved, [], list(range(len(base)))
    for size in range(1, len(base) + 1) if len(base) <= 10 else [len(base)]:
        for some in combinations(left, size):
            if set(some) <= set(left) and gram[np.ix_(some, some)].sum() < 1e-6:
                found.append([base[k] for k in some])
                left = [k for k in left if k not in some]
    return found


def projective(path: Path) -> Path:
    """With new variables for 1, so that the problem is homogeneous in each of some sets of variables."""
    for equation in path.equations:
        path = _by_quotients(path, equation)
    scaled = [x for group in groups(path) for x in group]
    left = [x for x in path.base if x not in scaled]
    tied: list[list[Poly]] = []
    for p in (*path.equations, *path.constraints):
        if len(some := [x for x in variables(p) if x in left]) > 1:
            met = [part for part in tied if any(x in part for x in some)]
            tied = [part for part in tied if part not in met]
            tied.append([x for x in left if x in some or any(x in part for part in met)])
    for part in filter(None, (*tied, [x for x in left if not any(x in part for part in tied)])):
        one = part[0] ** 0
        path, unit = path.naming(one, one)
        path = path.then(("homogenise", unit, one, *part, unit))
        path = _as_a_root(path, unit)
    return without_known_factors(path)


def _by_quotients(path: Path, equation: Poly) -> Path:
    """Numbers whose product is 1 are x/y, y/z and z/x. Here z is 1."""
    high, low = _sides(equation)
    factors = variables(high)
    is_product = low.is_constant() and high == prod(factors) and len(factors) > 1
    if not (is_product and path.problem.knows(equation, "==") and path.problem.knows(high, ">")):
        return path
    path = path.then(("solve", factors[-1], equation))
    for later, earlier in pairwise(factors[-2::-1]):
        path = path.then(("solve", earlier, earlier * later))
    return without_known_factors(path)


def _as_a_root(path: Path, unit: Poly) -> Path:
    """Under `a^2 + b^2 == 2`, the variable for 1 is a square root. A slack makes an inequality such."""
    if not any(unit in variables(p) for p in path.equations):
        for p in path.constraints:
            rest, *powers = coefficients(p, unit)
            if powers and len(powers) <= 2 and not any(powers[:-1]) and p.total_degree() > 1:
                if path.problem.knows(-powers[-1], ">"):
                    path = path.naming(p, rest - p)[0].then(("forget", p))
                elif len(powers) == 2 and p.total_degree() == 2:
                    path, slack = path.naming(p, unit**0)
                    path = path.then(("forget", p)).then(("power", 2 * unit**0, slack))
                break
    if any(unit in variables(p) for p in path.constraints if p.total_degree() == 1):
        return path
    return replace(path, defined=(*path.defined, unit)) if radicand(path.problem, unit) else path


def ordered(path: Path) -> Path:
    """With what a symmetry allows: one variable is the least, and perhaps another the least of the rest."""
    base = path.base
    alike: dict[object, list[Poly]] = {}
    for x in base if len(base) <= 2 * _MOST_PERMUTED else ():
        alike.setdefault(str(sorted(path.goal.derivative(place(x)).coeffs())), []).append(x)
    for some in alike.values():
        while 1 < len(some) <= _MOST_PERMUTED:
            cycles = [some] if len(some) > 4 else [[some[0], *rest] for rest in permutations(some[1:])]
            changed = next(filter(None, (_least(path, cycle) for cycle in cycles)), None)
            path, some = changed or path, some[1:] if changed else []
    return path


def _least(path: Path, cycle: list[Poly]) -> Path | None:
    problem, roots = path.problem, path.roots
    images = [
        cycle[(cycle.index(x) + 1) % len(cycle)] if x in cycle else x for x in cycle[0].context().gens()
    ]
    radicands = [radicand(problem, x) or (x, x) for x in roots]
    for x, (p, q) in reversed(list(zip(roots, radicands, strict=True))):
        p, q = p.compose(*images), q.compose(*images)
        images[place(x)] = next((y for y, (r, s) in zip(roots, radicands, strict=True) if p * s == q * r), x)
    line = list(cycle)
    for x in roots:
        if x not in line and images[place(x)] != x:
            line.append(0 * x)
            while x not in line:
                line.append(x)
                x = images[place(x)]
    with suppress(Rejected):
        return path.then(("least", *line))
    return None
