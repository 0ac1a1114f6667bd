"""Potentials to try for a rate: those that the claim's steps state, its own form, and the classical ones."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from referee.kernel.connectives import TRUE, operator
from referee.kernel.normal import Normaliser
from referee.kernel.proof import Rejected
from referee.language import Expr, Name, Number
from referee.language.terms import ONE, ZERO
from referee.prove.matching import shifted, unguarded
from referee.prove.tactics.classes.iterates import at, first_index, reads_a_class, rule_of, simplified
from referee.prove.tactics.classes.members import Definitions, diameter_bound, on_a_space
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.gram.reading import Parameters, Reading, combination
from referee.prove.tactics.sums.summands import Summands, at_value, count_of, index_for, slope, summed
from referee.prove.tactics.terms import (
    ORDERS,
    constant,
    distance,
    givens,
    parts,
    product,
    rewritten,
    sides,
    written,
)
from referee.vocabulary.guards import AS_SCALAR

_EXTREMES = ("min_over", "max_over")
Terms = list[tuple[Expr, Expr]]
"""Coefficients, each with what it multiplies."""


class Potential(NamedTuple):
    at: Callable[[Expr], Expr]
    """Its value where the horizon is this index."""
    first: Expr
    """From here on it does not rise."""
    bound: Expr | None = None
    """What it starts below, if that is plainer than its first value."""
    decay: Expr | None = None
    """A power, in the horizon, at whose rate it falls."""
    needs: Callable[[Expr], Expr] = lambda t: TRUE
    """What the step from an index needs of the parameters."""


def factored(scalar: Expr) -> Expr:
    reading = Reading()
    read = Parameters(reading, [value := reading(scalar)], only=True)
    with suppress(Rejected):
        found = read(value).get(())
        return read.written(found, np.full((1, read.ring.nvars()), 0.6)) if found else ZERO
    return scalar


def _is_measured(term: Expr) -> bool:
    return any(part.is_matrix for part in term.walk())


def _terms(term: Expr, factor: Expr = ONE) -> Terms:
    """Those that measure the iterates, and 1 for the rest."""
    term = unguarded(term)
    match term.head, term.args:
        case _ if not _is_measured(term):
            return [(operator("*", factor, term), ONE)]
        case "+" | "-", (a, b):
            return _terms(a, factor) + _terms(b, factor if term.head == "+" else operator("negate", factor))
        case "negate", (a,):
            return _terms(a, operator("negate", factor))
        case "*" | "/", (a, b) if not _is_measured(b):
            return _terms(a, operator(term.head, factor, b))
        case "*", (a, b) if not _is_measured(a):
            return _terms(b, operator("*", factor, a))
        case "^", (a, b) if constant(b) == 2 and a.head == "sqrt":
            return _terms(a.args[0], factor)
        case "^", (a, b) if constant(b) == 2 and len(inner := _terms(a)) == 1 and inner[0][1] != a:
            return _terms(operator("^", inner[0][1], b), written("f*c^2", f=factor, c=inner[0][0]))
    return [(factor, term)]


def _divided(terms: Terms, divisor: Expr) -> Expr:
    """Terms whose coefficients differ at most in sign are bracketed together."""
    groups: dict[Expr, Terms] = {}
    for c, term in terms:
        size = factored(operator("/", c, divisor))
        sign, size = (written("-1"), size.args[0]) if size.head == "negate" else (ONE, size)
        groups.setdefault(size, []).append((sign, term))
    groups.pop(ZERO, None)
    return combination(
        (operator("negate", size), group[0][1])
        if group[0][0] != ONE and not group[1:]
        else (size, combination(group))
        for size, group in groups.items()
    )


class Rate:
    """A goal that bounds the error of a method at the horizon n."""

    def __init__(self, goal: Goal, definitions: Definitions, n: Name, least: Expr) -> None:
        self.goal, self.definitions, self.n, self.least = goal, definitions, n, least
        statement = simplified(goal.statement)
        self.folds = [f for f in parts(statement, "sum", *_EXTREMES) if _is_measured(f) and n.free <= f.free]
        latest = [simplified(fold.at(fold.ends[1])) for fold in self.folds]
        self.said = [statement, *latest]
        late = (t for s in self.said for t in parts(s, "term") if t.is_matrix and slope(t.args[1], n) == 1)
        self.x = required(next((term for term in late if reads_a_class(term)), None))
        """The last iterate that the goal measures."""
        self.zero = first_index(self.x)
        self.start = simplified(rule_of(origin := at(self.x, self.zero)))
        statement = rewritten(statement, {origin: self.start})
        for fact in (fact for fact in givens(goal.context) if fact.head in ORDERS):
            # The bound may be in R, of which a hypothesis says that it is at least `norm(x0 - z)`.
            small, large = sides(rewritten(fact, {origin: self.start}))
            if large.head == "name" and self._is_initial(small) and not large.free & self.x.free:
                statement = rewritten(statement, {large: small})
        small, large = sides(statement)
        is_geometric = any(n.free <= power.args[-1].free for power in parts(large, "^", "exp"))
        is_length = not is_geometric and any(parts(side, "norm") for side in (small, *latest))
        if is_length and [term.head for _, term in _terms(large)] in (["norm"], ["sqrt"]):
            # Potentials are quadratic, so lengths are compared by their squares.
            small, large = (written("a^2", a=side) for side in (small, large))
        self.terms = _terms(operator("-", small, large))
        self.initial = [(c, term) for c, term in self.terms if self._is_initial(term)]
        self.others = [pair for pair in self.terms if pair not in self.initial]

    def _is_initial(self, term: Expr) -> bool:
        return self.start in parts(term) and not parts(term, "term")

    def _along(self, value: Expr) -> Callable[[Expr], Expr]:
        """The least term stays the least of all up to the horizon."""
        held = {fold: Name(f"?{k}", fold.type) for k, fold in enumerate(parts(value, *_EXTREMES))}
        general, back = rewritten(value, held), dict[Expr, Expr](zip(held.values(), held, strict=True))
        return lambda t: simplified(rewritten(at_value(general, self.n, t), back))

    def _next(self, steps: int = 1) -> Expr:
        return at(self.x, shifted(self.x.args[1], steps))

    @cached_property
    def origin(self) -> Expr:
        """The horizon at which the last iterate is the first."""
        return index_for(self.x.args[1], self.n, self.zero)

    def __iter__(self) -> Iterator[Potential]:
        if powers := self._powers():
            yield from self._geometric(powers[0])
        elif self._momentum:
            yield from self._classical()
            yield from self._from_the_bound()
        else:
            yield from self._anchored()
            yield from self._from_the_bound()
            yield from self._classical()

    def stated(self) -> Iterator[Potential]:
        """A step such as `V(t + 1) <= V(t)` or `all(V(t + 1) <= r*V(t), t in 0..N)`."""
        for claim in self.goal.context.claims.values():
            step = claim.conclusion.body if claim.conclusion.head == "all" else claim.conclusion
            if step.head not in ORDERS or not reads_a_class(step):
                continue
            later = simplified(sides(step)[0])
            own = [term for term in parts(later, "term") if term.args[0] == self.x.args[0]]
            place = own[0].args[1] if own else ZERO
            for k in (k for k in parts(place) if isinstance(k, Name) and slope(place, k)):
                value = simplified(at_value(later, k, index_for(place, k, self.x.args[1])))
                if value.free <= self.goal.context.scope.variables.keys():
                    decay = next(iter(self._powers()), None)
                    for first in dict.fromkeys([self.origin, self.least][: 1 if decay else 2]):
                        yield Potential(self._along(value), first, decay=decay)

    def _powers(self) -> list[Expr]:
        """A power that divides is given as its reciprocal."""
        found = []
        for c, _ in self.initial:
            below = {part for quotient in parts(c, "/") for part in parts(quotient.args[1])}
            for power in (p for p in parts(c, "^", "exp") if self.n.free <= p.args[-1].free):
                found.append(operator("/", ONE, power) if power in below else power)
        return found

    def _moved(self, point: Expr) -> Terms:
        """What the bound says of the first iterate, said of another point."""
        return [(c, rewritten(term, {self.start: point})) for c, term in self.initial]

    def _geometric(self, power: Expr) -> Iterator[Potential]:
        scale = self.initial[0][0]
        # What is constant in the bound goes with the first iterate, as `f(z)` does in `f(x0) - f(z)`.
        fixed = [(c, term) for c, term in self.others if set(parts(power, "^", "exp")) & set(parts(c))]
        measure = [pair for pair in self.others if pair not in fixed]
        for value in dict.fromkeys([_divided(self._moved(self.x) + fixed, scale), _divided(measure, ONE)]):
            yield Potential(self._along(value), self.origin, decay=power)

    def _from_the_bound(self) -> Iterator[Potential]:
        """For `E(n) <= R(x0)/c(n)`, it is `c(t)*E(t) + R(x[t])`, or else `c(t)*E(t)`."""
        scale = operator("negate", self.initial[0][0]) if self.initial else ONE
        # The last step can do without the `f(z)` of `f(x0) - f(z)`.
        is_fixed = self.initial and self.initial[0][1].head == "value"
        varying = [
            (c, x) for c, x in self.others if not is_fixed or self.n.free <= _divided([(c, x)], scale).free
        ]
        error, minus = _divided(varying, scale), operator("negate", scale)
        bound = _divided(self.initial, minus)
        is_whole = any(term in parts(error) for _, term in self._moved(self.x) + self._moved(self._next()))
        is_singular = any(self.n.free <= quotient.args[1].free for quotient in parts(error, "/"))
        moves = [(self.x, self.origin), (self._next(), shifted(self.origin, -1))][:: -1 if self.folds else 1]
        if self._momentum:
            moves = [(self._momentum, self.least)]
        for point, first in moves if self.initial and not is_whole else ():
            value = self._along(operator("+", error, _divided(self._moved(point), minus)))
            yield Potential(value, self.least if is_singular else self._earliest(value, first), bound)
        if self.initial or not self.folds:
            value = self._along(error)
            yield Potential(value, self.least if is_singular else self._earliest(value, self.origin), bound)

    def _earliest(self, value: Callable[[Expr], Expr], first: Expr) -> Expr:
        """The horizon from which a potential has a value. There its sums are often empty."""
        early = (distance(term.args[1], self.zero) or 0 for term in parts(value(first), "term"))
        return shifted(first, -int(min([0, *early])))

    def _read(self, term: Expr) -> Expr:
        """A step of the method with no projection or proximal map."""

        def rule(part: Expr) -> Expr | None:
            if part.head in ("proj", "prox"):
                return rewritten(part.args[1], rule)
            if part.head == "term" and distance(part.args[1], self.x.args[1]) == 1:
                return rewritten(simplified(rule_of(part)), rule)
            return part if part.head in ("grad", "value") else None

        return rewritten(term, rule)

    def _coefficient(self, term: Expr, atom: Expr) -> Expr:
        reading = Reading()
        if atom.rows == ONE:
            # In dimension 1 the language computes with numbers.
            [entry], whole = reading(AS_SCALAR(atom)).unknowns, self._read(term)
            value = reading(AS_SCALAR(whole) if whole.is_matrix else whole)
            return factored(
                reading.written(([k for k in m if k != entry], x) for m, x in value.terms if entry in m)
            )
        [(letter, _)] = reading(atom).terms
        found = [
            reading.written(factor.terms)
            for word, factor in reading(self._read(term)).terms
            if word == letter
        ]
        return factored(found[0]) if found else ZERO

    @cached_property
    def _momentum(self) -> Expr | None:
        """The point `x + a*(y - x)` that only gradients move, where y is the rest of the method's state."""
        reads = parts(self._read(self._next()), "term")
        state = [t for t in reads if t.is_matrix and t != self.x and t.args[1].free]
        if len(state) != 1:
            return None
        [y], n = state, self.n
        ahead, later = self._next(), at(y, shifted(y.args[1], 1))
        alpha, gamma = (self._coefficient(term, y) for term in (ahead, operator("-", later, ahead)))
        # It asks that a(n) == alpha + gamma*a(n + 1). Two indices settle an a that is linear.
        values = [
            [Normaliser()(c.substitute({n.name: Number(t)})).value for c in (alpha, gamma)] for t in (7, 8)
        ]
        if not (alpha.free | gamma.free) & n.free or None in values[0]:
            a = written("alpha/(1 - gamma)", alpha=alpha, gamma=gamma)
        else:
            (p, q, r), (u, v, w) = (
                (t - (t + 1) * g, 1 - g, Fraction(c)) for t, (c, g) in enumerate(values, 7)
            )
            require(determinant := p * v - q * u)
            rise, base = (Number(x / determinant) for x in (r * v - q * w, p * w - r * u))
            a = written("rise*n + base", rise=rise, base=base, n=n)
        return written("x + a*(y - x)", x=self.x, y=y, a=factored(a))

    def _classical(self) -> Iterator[Potential]:
        """The squared distance to a point of comparison, plus a multiple of the error."""
        values = [call for s in self.said for call in parts(s, "value") if not call.type.shape]
        rule = simplified(rule_of(self._next()))
        steps = parts(rule, "grad", "prox") or [g for g in parts(rule, "member") if g.is_matrix]
        require(steps)
        step, f = min(steps, key=lambda call: call.head), steps[0].args[0]
        points = [call.args[1] for call in values] + [x for s in self.said for x in parts(s, "name")]
        fixed = [x for x in points if x.is_matrix and not parts(x, "term") and x != self.start]
        z = required(next(iter([*fixed, *(z for z, _ in self.definitions.minimisers(f))]), None))
        is_implicit = step.head == "prox"
        h = step.args[2] if is_implicit else factored(written("-a", a=self._coefficient(self._next(), step)))
        classes = self.definitions.classes(self.goal, step.args[0]) if on_a_space(f) else {}
        measured = [(c, term) for c, term in self.others if term != ONE]
        lead = next((c for c, term in measured if self.n.free <= term.free), ONE)
        error = (
            _divided(measured, lead) if values or self.folds else written("f(x) - f(z)", f=f, x=self.x, z=z)
        )
        write = partial(written, x=self.x, z=z, h=h, E=error, x0=self.start)
        bound, count = write("norm(x0 - z)^2"), simplified(operator("-", self.x.args[1], self.zero))
        if self.folds:
            yield from self._regrets(write, classes.get("lipschitz") or self._steepest(step), h)
        elif self._momentum:
            moves = simplified(at_value(self._momentum, self.n, shifted(self.n, 1)))
            reach = at_value(self._coefficient(moves, step), self.n, shifted(self.n, -1))
            weight = factored(write("2*s^2/h", s=reach))
            value = write("w*E + norm(v - z)^2", w=weight, v=self._momentum)
            yield Potential(self._along(value), self.least, bound)
        elif (total := self._elapsed(h, count)) is not None:
            write = partial(write, S=total, g=step, f=f)
            if self.initial and self.initial[0][1].head == "value":
                value = write("S*norm(g)^2 + f(x)")
                yield Potential(self._along(value), self.origin)
            texts = ["2*S*E + norm(x - z)^2"]
            if steps == [step] and is_implicit:
                texts.insert(0, f"{texts[0]} + (S/s)^2*norm(x - before)^2")
            elif steps == [step] and "smooth" in classes and not parts(rule, "proj"):
                texts = [f"{texts[0]} + S*(S + 1/L)*norm(g)^2"]
            for text in texts:
                s = simplified(at_value(h, self.n, shifted(self.n, -1)))
                value = write(text, s=s, before=self._next(-1), L=classes.get("smooth", ONE))
                yield Potential(self._along(value), self.least if "before" in text else self.origin, bound)

    def _elapsed(self, h: Expr, count: Expr) -> Expr | None:
        """The sum of the step sizes so far. If they vary, it is written as the goal writes it."""
        if not h.free & self.n.free:
            return operator("*", count, h)
        for fold in parts(self.said[0], "sum"):
            factor = factored(operator("/", h, simplified(fold.at(shifted(fold.ends[1], 1)))))
            if not _is_measured(fold) and not factor.free & self.n.free:
                return combination([(factor, fold)])
        return None

    def _anchored(self) -> Iterator[Potential]:
        """For Halpern's `x[t + 1] = b*x0 + (1 - b)*T(x[t])`, where g is the residual `x - T(x)`."""
        rule = rewritten(simplified(rule_of(self._next())), {at(self.x, self.zero): self.start})
        if self.start in parts(rule) and (b := self._coefficient(rule, self.start)) != ZERO:
            atoms = [self.x, *(call for call in parts(rule, "value", "grad") if call.is_matrix)]
            shares = (
                written("e - c/(1 - b)", e=Number(int(u == self.x)), c=self._coefficient(rule, u), b=b)
                for u in atoms
            )
            g = combination((c, u) for c, u in zip(map(factored, shares), atoms, strict=True) if c != ZERO)
            k = simplified(operator("-", self.x.args[1], self.zero))
            value = written(
                "k*(k + 1)*norm(g)^2 + 2*(k + 1)*dot(g, x - x0)", k=k, g=g, x=self.x, x0=self.start
            )
            yield Potential(self._along(value), self.origin, ZERO)

    def _steepest(self, step: Expr) -> Expr:
        """What a hypothesis such as `all(norm(g[t]) <= G, t in 1..T)` bounds the directions by."""
        said = (
            node for fact in (*self.definitions.given, *givens(self.goal.context)) for node in fact.walk()
        )
        pairs = (sides(node) for node in said if node.head in ORDERS)
        found = (large for small, large in pairs if small.head == "norm" and small.args[0].head == step.head)
        return required(next(found, None))

    def _regrets(self, write: Callable[..., Expr], slope: Expr, h: Expr) -> Iterator[Potential]:
        """For subgradient steps. A step size may rest on the horizon, or else fall from step to step."""
        fold, later = self.folds[0], self._next()
        [k], (first, last) = fold.indices, fold.ends
        rule = simplified(rule_of(at(later, shifted(k, 1))))
        if not any(k.name in node.args[0].free for node in parts(rule, "scale")):
            fixed = Name("?h", h.type)
            text = (
                "norm(y - z)^2 + 2*s*E - k*s^2*G^2"
                if fold.head == "sum"
                else "norm(y - z)^2 + k*(2*s*E - s^2*G^2)"
            )
            general = self._along(write(text, y=later, s=fixed, G=slope, k=count_of(fold)))
            start, bound = shifted(self.origin, -1), write("norm(x0 - z)^2")
            yield Potential(lambda t: general(t).substitute({fixed.name: h}), start, bound)
        elif fold.head == "sum" and last == self.n:
            said = (*self.said, *self.definitions.given, *givens(self.goal.context))
            widths = (diameter_bound(call.args[0], said) for call in parts(rule, "proj"))
            inverse, ring = factored(write("1/(2*h)")), Summands()
            size = partial(at_value, inverse, self.n)
            # The sum of the step sizes is written without their constant factor.
            factors = (ring.factors[j] for monomial in ring(h) for j in monomial[0])
            shape = factored(product(x for x in factors if self.n.free <= x.free)) if len(ring(h)) == 1 else h
            total = summed(k, at_value(shape, self.n, k), first, last)
            weight = factored(write("G^2*h/(2*s)", G=slope, s=shape))
            is_regular = not any(self.n.free <= x.args[1].free for x in parts(inverse, "/", "member", "term"))
            for width in dict.fromkeys([*filter(None, widths), ZERO]):
                text = "E + c*norm(y - z)^2 - w*S" + " - c*D^2" * (width != ZERO)
                yield Potential(
                    self._along(write(text, c=inverse, y=later, D=width, w=weight, S=total)),
                    shifted(self.origin, -1) if is_regular else self.least,
                    ZERO,
                    needs=lambda t: written("0 <= a <= b and b > 0", a=size(t), b=size(shifted(t, 1))),
                )
