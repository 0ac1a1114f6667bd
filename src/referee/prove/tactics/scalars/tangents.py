"""A function gives way to its tangent, its chord or another bound of the library, if the goal stays true."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from math import pi

from referee.kernel.connectives import conjuncts, infinite_sign, operator
from referee.kernel.fact import own_membership
from referee.kernel.proof import Rejected
from referee.language import ClaimError, Expr, Number
from referee.language.terms import ONE, ZERO
from referee.library import library
from referee.prove.derivation import Reference
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.scalars.cloud import Cloud, cloud_of, recognised, simplest, tightest
from referee.prove.tactics.scalars.products import atoms, exponent_of, functions, plain, summands, tidied
from referee.prove.tactics.scalars.signs import Hints, apart, finish, is_strict, nonnegative, real, step
from referee.prove.tactics.scalars.splitting import terms_of
from referee.prove.tactics.terms import ORDERS, constant, equal, gap, rewritten, sides, written

# Each lemma compares a function of x, or x^p, with its bound. A tangent or a chord meets it at y.
_BOUNDS = {
    "exp": ("exponential-tangent", "exponential-of-negative", "exponential-below-parabola"),
    "log": (
        "logarithm-tangent",
        "logarithm-from-below",
        "logarithm-above-quotient",
        "logarithm-above-parabola",
    ),
    "^": (
        "concave-power-tangent",
        "convex-power-tangent",
        "concave-power-chord",
        "convex-power-chord",
        "power-below-exponential",
        "exponent-tangent",
    ),
    "cosh": ("hyperbolic-cosine-bound",),
    "sqrt": ("root-tangent",),
    "sin": ("sine-tangent",),
    "cos": ("cosine-tangent",),
    "tan": ("tangent-convex",),
}
_CIRCULAR = ("sin", "cos", "tan")
_MOST_TERMS, _MOST_TRIES = 8, 80


@dataclass(frozen=True)
class _Bound:
    """An instance of a lemma, by which a term that the goal has with this factor is replaced."""

    lemma: str
    values: dict[str, Expr]
    term: Expr
    factor: Expr

    def _instance(self, statement: Expr) -> Expr:
        return statement.substitute(self.values)

    @property
    def premises(self) -> list[Expr]:
        claim = library()[self.lemma].general
        stated = (*map(own_membership, claim.variables), *claim.hypotheses)
        parts = [
            part for statement in stated for part in conjuncts(statement) if part.head in (*ORDERS, "or")
        ]
        return [self._instance(plain(part)) for part in parts if not any(map(infinite_sign, part.args))]

    @property
    def is_upper(self) -> bool:
        return library()[self.lemma].general.conclusion.head == "<="

    @property
    def raw(self) -> Expr:
        side = library()[self.lemma].general.conclusion.args[1]
        return self._instance(side.args[0] if side.head == "as_real" else side)

    @property
    def signed_factor(self) -> Expr:
        return operator("negate", self.factor) if self.is_upper else self.factor


def _factor(node: Expr, term: Expr) -> Expr | None:
    """What multiplies `term` in `node`, if it is linear in it."""
    if node == term or term not in atoms(node):
        return ONE if node == term else ZERO
    inner = [_factor(arg, term) for arg in node.args]
    known = [factor for factor in inner if factor is not None]
    if len(known) < len(inner):
        return None
    if node.head in ("+", "-", "negate", "as_real"):
        return tidied(node.rebuilt(known), {})
    if node.head in ("*", "/") and term not in atoms(node.args[1]):
        return tidied(node.rebuilt([known[0], node.args[1]]), {})
    if node.head == "*" and term not in atoms(node.args[0]):
        return tidied(node.rebuilt([node.args[0], known[1]]), {})
    return None


def _exact_values(cloud: Cloud, bound: Expr) -> dict[Expr, Expr]:
    """Of the functions at a number, where that is rational or the root of a rational number."""
    found: dict[Expr, Expr] = {}
    for call in functions(bound):
        if call.head == "^" and call.args[0] == ONE:
            found[call] = ONE
        elif (
            not call.free
            and (value := recognised(cloud(call)[0]))
            and not (call.head == "sqrt" and value.args)
        ):
            found[call] = value
    return found


class _Search:
    def __init__(self, goal: Goal) -> None:
        self.goal, self.cloud = goal, cloud_of(goal)
        self.tries = 0
        self.tight = cache(lambda: tightest(goal))

    def _anchors(self, x: Expr, head: str, others: list[Expr]) -> Iterator[list[Expr]]:
        """The usual point; the arguments of its likes; and multiples of those, as at a point of equality."""
        yield [ZERO if head in ("exp", *_CIRCULAR) else ONE]
        likes = [other.args[0] for other in others if other.head == head]
        inverses = [other for other in others if {head, other.head} == {"exp", "log"}]
        yield [*likes, *inverses, *(written("1/v", v=v) for v in likes if head == "log")]
        if len(self.goal.statement.free) == 1 and not likes:
            return
        units = [written("pi")] if head in _CIRCULAR else [*likes * (head != "exp"), ONE]
        ratios = [(self.tight()(x)[0] / (self.tight()(v)[0] or pi), v) for v in units]
        multiples = (operator("*", Number(simplest(r, near)), v) for near in (2e-3, 0.1) for r, v in ratios)
        yield [tidied(multiple, {}) for multiple in dict.fromkeys(multiples)]

    def bounds(self, statement: Expr, term: Expr, factor: Expr) -> Iterator[_Bound]:
        others = [other for other in functions(statement) if other != term]
        given = dict(zip("xp", term.args, strict=False))
        is_of_exponent = term.head == "^" and not term.args[0].free
        lemmas = [name for name in _BOUNDS[term.head] if is_of_exponent == (name == "exponent-tangent")]
        moving, head = (term.args[1], "exp") if is_of_exponent else (term.args[0], term.head)
        for k, anchors in enumerate(self._anchors(moving, head, others)):
            for name in lemmas:
                if "y" in library()[name].assumed.symbols:
                    yield from (_Bound(name, {**given, "y": y}, term, factor) for y in anchors)
                elif k == 0 and exponent_of(term) is None:
                    yield _Bound(name, given, term, factor)

    def replaced(self, statement: Expr, bound: _Bound) -> Expr | None:
        cloud = self.cloud
        require(self.tries < _MOST_TRIES)
        with suppress(Rejected, ClaimError):
            if cloud.is_nonnegative(bound.signed_factor) and all(map(cloud.holds, bound.premises)):
                self.tries += 1
                self.goal.budget.spend(0.1)
                new = rewritten(statement, {bound.term: tidied(bound.raw, _exact_values(cloud, bound.raw))})
                return new if cloud.holds(new) else None
        return None

    def chains(
        self, statement: Expr, terms: list[Expr], chosen: list[_Bound]
    ) -> Iterator[tuple[Expr, list[_Bound]]]:
        """Each term in turn is replaced, or is left. One at which another's bound is taken has to stay."""
        anchors = {call for bound in chosen for call in functions(bound.raw)}
        if terms:
            factor = _factor(gap(statement), terms[0]) if terms[0] not in anchors else None
            for bound in self.bounds(statement, terms[0], factor) if factor else ():
                if new := self.replaced(statement, bound):
                    yield from self.chains(new, terms[1:], [*chosen, bound])
            yield from self.chains(statement, terms[1:], chosen)
        elif chosen:
            # To leave other functions behind only makes their inequality tighter, unless it is of products.
            left = [f for f in functions(statement) if f.free and f not in anchors and exponent_of(f) is None]
            if not left or (len(summands(gap(statement))) == 2 and chosen[0].term.head in ("^", "cosh")):
                yield statement, chosen


def by_bounds(goal: Goal) -> None:
    terms_of(goal)
    terms = [term for term in functions(goal.statement) if term.head in _BOUNDS and term.free]
    require(0 < len(terms) <= _MOST_TERMS)
    search = _Search(goal)
    statement, chosen = required(next(search.chains(goal.statement, terms, []), None))
    strict = (premise for bound in chosen for premise in bound.premises if premise.head in ("<", ">"))
    doubtful = dict.fromkeys(premise for premise in strict if not is_strict(search.cloud, gap(premise)))

    def replace(goal: Goal) -> None:
        cloud = cloud_of(goal)
        finish(goal, [apart(goal, statement), *(_shown(goal, cloud, bound) for bound in chosen)])

    if not doubtful:
        return replace(goal)
    # A tangent or a chord may have no value at 0, where the goal is usually plain.
    with goal.subgoal(goal.statement, assume=doubtful) as inner:
        replace(inner)
    cases = [apart(goal, goal.statement, assume=[equal(*premise.args)]) for premise in doubtful]
    signs = [hint for premise in doubtful for hint in nonnegative(goal, search.cloud, gap(premise))]
    return finish(goal, [inner.derivation.fact, *cases, *signs])


def by_hoeffding(goal: Goal) -> None:
    """A mean of two exponentials, which is a side, or the argument of a logarithm or a power."""
    terms_of(goal)
    statement = goal.statement
    outer = {call.args[0]: call for call in functions(statement) if call.head in ("log", "^")}
    sums = (x for x in (sides(statement)[0], *outer) if len(summands(x)) > 1 and 0 < len(functions(x)) < 3)
    mean = required(next((x for x in sums if all(f.head == "exp" for f in functions(x))), None))
    calls, cloud = functions(mean), cloud_of(goal)
    mass = Number(constant(rewritten(mean, dict.fromkeys(calls, ONE))) or 1)
    x, y, *_ = *(call.args[0] for call in calls), ZERO
    values = {"x": x, "y": y, "p": tidied(operator("/", required(_factor(mean, calls[0])), mass), {})}
    said = library()["hoeffding-lemma"].general.conclusion.substitute(values)
    same, bound = (tidied(operator("*", mass, side), {}) for side in sides(said))
    needed = [rewritten(statement, {mean: bound}), written("0 <= p <= 1", **values), equal(mean, same)]
    require(all(map(cloud.holds, (*needed[:2], operator("<=", mean, same)))))
    hints = [apart(goal.without(by_hoeffding), part) for part in needed]
    positive = [mean, bound]
    if (call := outer.get(mean)) and call.head == "log":
        hints.append(goal.lemma("logarithm-monotone", x=mean, y=bound))
    elif call:
        hints.append(goal.lemma("power-order", x=mean, y=bound, p=call.args[1]))
        positive.append(call.args[1])
    hints += [hint for term in positive for hint in nonnegative(goal, cloud, term)]
    finish(goal, [*hints, goal.lemma("hoeffding-lemma", **values)])


def _shown(goal: Goal, cloud: Cloud, bound: _Bound) -> Reference:
    """That the term times its factor is at least the bound times that factor."""
    values, hints = _exact_values(cloud, bound.raw), Hints()
    for call, value in values.items():
        is_power = call.head == "^" and call.free
        hints.append(
            goal.lemma("power-sign", x=ONE, p=call.args[1])
            if is_power
            else goal.rule("computation", equal(call, value))
        )
    hints += [hint for value in bound.values.values() for hint in real(goal, cloud, value)]
    for premise in (premise for premise in bound.premises if premise.free or atoms(premise)):
        is_sign = premise.head in ORDERS and ZERO in premise.args
        hints += nonnegative(goal, cloud, gap(premise)) if is_sign else [apart(goal, premise)]
    value, factor = tidied(bound.raw, values), bound.signed_factor
    small, large = (bound.term, value) if bound.is_upper else (value, bound.term)
    hints += [goal.lemma(bound.lemma, **bound.values), goal.lemma("scaling", c=factor, x=small, y=large)]
    hints += [*nonnegative(goal, cloud, factor), *real(goal, cloud, small), *real(goal, cloud, large)]
    return step(goal, written("c*x <= c*y", c=factor, x=small, y=large), hints)
