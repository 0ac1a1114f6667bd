"""The inequalities of Hölder and Minkowski, which free a sum of its roots.

For terms t and any multipliers m, `sum(t)^q <= sum(t^q/m^(q - 1))*sum(m)^(q - 1)`, and
`sum(m)^(q + 1) <= sum(m^(q + 1)/t^q)*sum(t)^q`. Floats pick the multipliers from a small family.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain, combinations_with_replacement, islice, permutations
from itertools import product as tuples
from math import gcd, lcm

import numpy as np

from referee.arithmetic.system import Array
from referee.kernel.connectives import both, operator
from referee.language import Expr, Name, Number
from referee.language.terms import ONE, ZERO
from referee.prove.polynomials.tactic import by_certificate
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.scalars.cloud import Cloud, cloud_of, simplest, tightest
from referee.prove.tactics.scalars.powers import index_of, raised
from referee.prove.tactics.scalars.products import (
    added,
    exponent_of,
    monomial,
    power,
    powers,
    summands,
    tidied,
)
from referee.prove.tactics.scalars.signs import (
    apart,
    finish,
    in_its_place,
    is_strict,
    narrow,
    nonnegative,
    real,
    simpler,
    step,
)
from referee.prove.tactics.scalars.splitting import terms_of
from referee.prove.tactics.terms import equal, product, signed, total, variables_of, written

Powers = dict[Expr, Fraction]
Renaming = dict[str, Expr]
_MOST_TRIED, _MOST_BASES, _HIGHEST_ROOT = 2, 4, 5


def _degree(term: Expr) -> float:
    if term.head in ("*", "/"):
        return sum(map(_degree, term.args))
    if term.head == "^" and isinstance(term.args[1], Number):
        return _degree(term.args[0]) * abs(float(term.args[1].value))
    return max(map(_degree, term.args), default=len(term.free))


def _times(a: Powers, b: Powers, k: int) -> Powers:
    """a*b^k"""
    return {base: e for base in {**a, **b} if (e := a.get(base, 0) + k * b.get(base, Fraction()))}


def _forms(variables: list[Expr]) -> Iterator[tuple[list[Expr], Array]]:
    """Families of polynomials with small coefficients: their terms, and a row of coefficients for each."""
    squares = [product(pair) for pair in combinations_with_replacement(variables, 2)]
    families: list[list[Expr]] = [[ONE], variables, [*variables, ONE], squares]
    for terms in families:
        size = min(int(1000 ** (1 / len(terms))), 8)
        if len(terms) <= 6:
            rows = [row for row in tuples(range(size), repeat=len(terms)) if gcd(*row) == 1]
            yield terms, np.array(sorted(rows, key=sum))


@dataclass
class _Sum:
    """The goal as `sum(terms) <= rest`, or as `sum(terms) >= rest`."""

    goal: Goal
    cloud: Cloud
    terms: list[Expr]
    rest: Expr
    is_below: bool

    @cached_property
    def q(self) -> int:
        return lcm(*map(index_of, (*self.terms, self.rest)))

    @property
    def n(self) -> int:
        return self.q - 1 if self.is_below else self.q

    def partner(self, term: Powers, multiplier: Powers) -> Powers:
        """What stands beside the multiplier in the other sum."""
        u = _times({}, term, self.q)
        return (
            _times(u, multiplier, -self.n)
            if self.is_below
            else _times(_times({}, u, -1), multiplier, self.n + 1)
        )

    def suffice(self, cloud: Cloud, m: Array) -> Array:
        """For multipliers by term, by candidate and by point: which candidates leave a true inequality."""
        t, rest = np.array([cloud(term) for term in self.terms])[:, None], cloud(self.rest)
        with np.errstate(all="ignore"):
            ratios = t / (w := m * np.maximum(rest, 0) / m.sum(0))
            excess = (w * ratios ** (self.q if self.is_below else -self.q)).sum(0) / rest
        return np.array(
            ~((excess > 1 + 1e-9) & (excess < np.inf) | (m < 0).any(0)).any(1)
            & (np.isfinite(excess).mean(1) > 0.4)
        )

    def renamings(self) -> list[Renaming]:
        """For each term, a permutation of the variables, if possible a rotation, that gives it."""
        names = variables_of(self.goal.context, total(self.terms))
        turns = [names[k:] + names[:k] for k in range(len(names))]
        few, found = self.cloud.at(np.arange(20)), dict[Expr, Renaming]()
        for order in chain(turns, permutations(names) if len(names) < 5 else ()):
            renaming: Renaming = {x.name: y for x, y in zip(names, order, strict=True)}
            image = few(self.terms[0].substitute(renaming))
            found = {t: renaming for t in self.terms if np.allclose(few(t), image, equal_nan=True)} | found
            if len(found) == len(self.terms):
                return [found[term] for term in self.terms]
        return []

    def symmetric(self) -> Iterator[list[tuple[Powers, Powers]]]:
        """The first multiplier is some factors of its term times a form, and the others are like it."""
        renamings, first = self.renamings(), powers(self.terms[0])
        bases = [base for base in first if base.free]
        if not renamings or len(bases) > _MOST_BASES:
            return
        few, variables = self.cloud.at(np.arange(min(48, self.cloud.count))), list(renamings[0].values())
        ranges = [sorted({0, 1 if first[b] > 0 else -1, *[2] * (first[b] >= 1)}) for b in bases]
        choices = [
            {b: Fraction(int(k)) for b, k in zip(bases, ks, strict=True) if k} for ks in tuples(*ranges)
        ]

        def values(cloud: Cloud, choice: Powers, terms: list[Expr], rows: Array, way: int) -> Array:
            forms = np.array([rows @ [cloud(x.substitute(r)) for x in terms] for r in renamings])
            with np.errstate(all="ignore"):
                return np.array(
                    forms**way * np.array([[cloud(monomial(choice).substitute(r))] for r in renamings])
                )

        for terms, rows in _forms(variables):
            self.goal.budget.spend(len(choices) * len(rows) / 1000)
            found = []
            for choice, way in tuples(choices, (1, -1)[: len(terms)]):
                kept = rows
                for cloud in (few, self.cloud):
                    kept = (
                        kept[self.suffice(cloud, values(cloud, choice, terms, kept, way))][:40]
                        if len(kept)
                        else kept
                    )
                for row in kept[:3]:
                    form = total(
                        tidied(operator("*", Number(int(c)), x), {})
                        for c, x in zip(row, terms, strict=True)
                        if c
                    )
                    found.append(_times(choice, powers(form), way))
            for m in sorted(found, key=lambda m: self.cost(first, m))[:1]:
                pair = m, self.partner(first, m)
                yield [(_renamed(pair[0], r), _renamed(pair[1], r)) for r in renamings]

    def cost(self, term: Powers, m: Powers) -> float:
        """About the degree of the inequality that is left, and more if a denominator may vanish."""

        def degree(powers: Powers) -> float:
            return sum(_degree(b) * float(k if k > 0 else -k * len(self.terms)) for b, k in powers.items())

        partner = self.partner(term, m)
        cases = sum(k < 0 and not self.cloud.is_positive(b) for b, k in (*m.items(), *partner.items()))
        return degree(partner) + degree(m) * (self.n + (not self.is_below)) + 3 * cases

    def constant(self) -> Iterator[list[tuple[Powers, Powers]]]:
        """In the proportion of the terms where the goal is tightest."""
        point = tightest(self.goal)
        sizes = [point(term)[0] for term in self.terms]
        if min(sizes) > 0:
            ratios = [simplest(size / min(sizes), 1e-2) for size in sizes]
            if self.suffice(self.cloud, np.array(ratios, float)[:, None, None])[0]:
                ms = [powers(Number(ratio)) for ratio in ratios]
                yield [(m, self.partner(powers(t), m)) for t, m in zip(self.terms, ms, strict=True)]

    def prove(self, goal: Goal, pairs: list[tuple[Powers, Powers]]) -> None:
        """Where a new denominator vanishes, some variables do, and that case is left to the tactics."""
        ms, partners = ([monomial(pair[k]) for pair in pairs] for k in (0, 1))
        needed = [base for pair in pairs for side in pair for base, k in side.items() if k < 0]
        needed += [total(ms)] * (not self.is_below)
        doubtful = [
            x
            for x in dict.fromkeys(needed)
            if not (self.cloud.is_nonnegative(x) and is_strict(self.cloud, x))
        ]
        if not doubtful:
            return self._chain(goal, ms, partners)
        with goal.subgoal(goal.statement, assume=[operator(">", x, ZERO) for x in doubtful]) as inner:
            self._chain(inner, ms, partners)
        cases = [both(*(equal(x, ZERO) for x in some)) for some in self._zeros(doubtful)]
        hints = [inner.derivation.fact, *(apart(goal, goal.statement, assume=[case]) for case in cases)]
        for x in doubtful:
            hints.append(step(goal, operator("or", operator(">", x, ZERO), *cases), []))
        return finish(goal, hints)

    def _zeros(self, doubtful: list[Expr]) -> list[list[Name]]:
        """The least sets of variables that are 0 where one of these terms is."""
        names, found = variables_of(self.goal.context, self.goal.statement), set[frozenset[Expr]]()
        for term in doubtful:
            rows = np.flatnonzero(self.cloud(term) <= 0)
            found |= {frozenset(x for x in names if self.cloud(x)[row] == 0) for row in rows}
        require(found and all(found))
        least = (
            [x for x in names if x in some] for some in found if not any(other < some for other in found)
        )
        return sorted(least, key=str)

    def _chain(self, goal: Goal, ms: list[Expr], partners: list[Expr]) -> None:
        cloud, n, q = cloud_of(goal), self.n, self.q
        (target, hints), a, t = raised(goal, self.rest, q), total(partners), total(self.terms)
        if self.is_below:
            left = operator("<=", operator("*", a, power(total(ms), n)), target)
            hints += [
                *nonnegative(goal, cloud, self.rest),
                goal.lemma("power-order", x=t, y=self.rest, p=Number(q)),
            ]
        else:
            left = operator("<=", operator("*", target, a), power(total(ms), n + 1))
            hints += [goal.lemma("power-order", x=self.rest, y=t, p=Number(q)), *real(goal, cloud, self.rest)]
            hints += [
                goal.lemma("scaling", c=a, x=target, y=power(t, q)),
                *real(goal, cloud, target),
                *real(goal, cloud, power(t, q)),
            ]
        if not self.is_below:
            hints += [
                *nonnegative(goal, cloud, power(total(ms), n + 1)),
                *nonnegative(goal, cloud, power(t, q)),
            ]
            hints.append(goal.lemma("sign-of-product", x=a, y=power(t, q)))
        with in_its_place(goal).subgoal(left) as inner:
            narrow(inner)
            # z3 may crash on such a problem, so a certificate is tried first.
            inner.first([by_certificate, lambda goal: goal.without(by_certificate).solve()])
        hints.append(inner.derivation.fact)
        for term, m, partner in zip(self.terms, ms, partners, strict=True):
            u, laws = raised(goal, term, q)
            x, y = (u, power(m, n)) if self.is_below else (power(m, n + 1), u)
            hints += [*laws, apart(goal, equal(x, operator("*", partner, y)))]
            hints += [hint for factor in (term, m, partner) for hint in nonnegative(goal, cloud, factor)]
        xs, us = (self.terms, ms) if self.is_below else (ms, self.terms)
        for k in range(1, len(xs)):
            sums = {"x": total(xs[:k]), "a": total(partners[:k]), "u": total(us[:k])}
            hints.append(goal.lemma("holder-step", **sums, y=xs[k], b=partners[k], v=us[k], n=Number(n)))
        finish(goal, hints)


def _renamed(powers: Powers, renaming: Renaming) -> Powers:
    return {base.substitute(renaming): k for base, k in powers.items()}


def _has_a_root(term: Expr) -> bool:
    return any(base.free and k.denominator > 1 for base, k in powers(term).items())


def _sums(goal: Goal) -> Iterator[_Sum]:
    """The side with more roots: its terms that have one, or else all its terms."""
    terms = terms_of(goal)
    rooted = {side: [t for sign, t in terms if sign == side and _has_a_root(t)] for side in (1, -1)}
    for side in (side for side in rooted if len(rooted[side]) > len(rooted[-side])):
        for chosen in dict.fromkeys((tuple(rooted[side]), tuple(t for sign, t in terms if sign == side))):
            rest = added((-side * sign, t) for sign, t in terms if sign != side or t not in chosen)
            if len(chosen) > 1 and all(map((cloud := cloud_of(goal)).is_nonnegative, chosen)):
                yield _Sum(goal, cloud, list(chosen), rest, side < 0)


def by_holder(goal: Goal) -> None:
    require(goal.statement.head in ("<=", ">="))
    sums = (each for each in _sums(goal) if each.q <= _HIGHEST_ROOT)
    ways = (
        partial(each.prove, pairs=pairs)
        for each in sums
        for pairs in (each.symmetric() if each.renamings() else each.constant())
    )
    goal.first(islice(ways, _MOST_TRIED))


def _coordinates(term: Expr) -> list[Expr]:
    """Of the root of a sum of squares."""
    squares = summands(term.args[0]) if term.head == "sqrt" else ()
    found = [
        x.args[0] if exponent_of(x) == 2 else x
        for sign, x in squares
        if sign > 0 and (exponent_of(x) == 2 or x == ONE)
    ]
    return found if len(found) == len(squares) > 1 else []


def by_minkowski(goal: Goal) -> None:
    """The lengths of two vectors give way to that of their sum."""
    terms = list(terms_of(goal))
    lengths = [term for sign, term in terms if sign > 0 and _coordinates(term)][:2]
    require(len(lengths) == 2)
    xs, ys = map(_coordinates, lengths)
    require(len(xs) == len(ys))
    pairs, (u, v) = list(zip(xs, ys, strict=True)), (length.args[0] for length in lengths)
    inner, square = total(map(product, pairs)), total(power(total(pair), 2) for pair in pairs)
    for length in lengths:
        terms.remove((1, length))
    left, cloud = signed(goal.statement, added([(1, written("sqrt(s)", s=square)), *terms])), cloud_of(goal)
    require(cloud.holds(left))
    hints = [simpler(goal, left), apart(goal, written("w^2 <= u*v", w=inner, u=u, v=v))]
    hints += [hint for term in (u, v) for hint in nonnegative(goal, cloud, term)]
    finish(goal, [*hints, *real(goal, cloud, inner), goal.lemma("sum-of-lengths", u=u, v=v, w=inner)])
