"""The classes that a proof's functions, maps and sets are in, and their inequalities at given points."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, permutations, product

from referee.kernel.bound_names import as_written
from referee.kernel.connectives import conclusion_of, conjuncts, operator
from referee.kernel.context import Context
from referee.kernel.fact import Fact
from referee.kernel.normal import Normaliser
from referee.kernel.proof import Use
from referee.language import Expr, Name
from referee.language.terms import REAL, ZERO, remembered, spine
from referee.oracles.solver import entails
from referee.prove.derivation import Reference
from referee.prove.tactics.goal import Goal
from referee.prove.tactics.gram.facts import Known, is_near, plain, seeing_only
from referee.prove.tactics.sums.steps import surely
from referee.prove.tactics.terms import is_scalar_formula, known_facts, parts, written
from referee.vocabulary import CORE, contains, facts
from referee.vocabulary.domain import domain_of

WORDS = ("value", "grad", "prox", "proj")
_CLASSES = ("strongly_convex", "smooth", "lipschitz", "lipschitz_map", "monotone_map")
_FEW_POINTS = 4
"""At more points than this, what the interpolation inequalities imply is left out."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Shown(Known):
    """A fact that has a way of its own to be shown."""

    way: Callable[[Goal], object]

    def cited(self, goal: Goal) -> Sequence[Reference]:
        if not set(conjuncts(self.statement)) <= set(known_facts(goal.context)):
            for parent in self.parents:
                parent.cited(goal)
            used = {part for parent in self.parents for part in conjuncts(parent.statement)}
            with seeing_only(goal, self.statement, partial(is_near, used=used)) as inner:
                self.way(inner)
        return ()


def by_hints(statement: Expr, *hints: Reference) -> Known:
    return Shown(statement, way=lambda goal: surely(goal, *hints))


@remembered
def _is_quantified(formula: Expr) -> bool:
    return any(node.head == "for_all" for node in formula.walk())


def on_a_space(subject: Expr) -> bool:
    return subject.type.kind in ("map", "set") and bool(subject.type.of[0].shape)


def _in_place_of(hole: Expr, pattern: Expr, node: Expr) -> Expr | None:
    if pattern == hole:
        return node
    pairs = zip(pattern.args, node.args, strict=False) if pattern.head == node.head else ()
    return next((found for a, b in pairs if (found := _in_place_of(hole, a, b))), None)


def _definition(name: str, subject: Expr, *bound: Expr) -> Expr:
    whole = contains(CORE.domains[name](subject.type.of[0].shape[0], *bound), subject)
    return next(part for part in conjuncts(whole) if part.head == "for_all")


@remembered
def _classes(subject: Expr, said: Sequence[Expr]) -> dict[str, Expr]:
    """By name, each class whose definition is among the facts, with its constant."""
    found, hole, is_real = dict[str, Expr](), Name("?", REAL), not subject.type.of[1].shape
    is_smooth = is_real and subject.known("gradient")
    if is_smooth and as_written(_definition("convex", subject)) in map(as_written, said):
        found["convex"] = ZERO
    for name, fact in product(_CLASSES, said):
        if name.endswith("map") != is_real and (is_smooth or name not in _CLASSES[:2]):
            bound = _in_place_of(hole, _definition(name, subject, hole), fact)
            is_constant = bound and bound.type.kind == "scalar" and bound.free <= fact.free
            if bound and is_constant and as_written(_definition(name, subject, bound)) == as_written(fact):
                found[name] = bound
    return found


@dataclass(frozen=True)
class Definitions:
    """The facts about all vectors. They slow z3, so they are kept out of sight until one is cited."""

    hidden: Mapping[str, Fact]
    given: Sequence[Expr] = field(default=())
    """Their conjuncts."""

    @staticmethod
    def of(context: Context) -> "Definitions":
        hidden = {name: f for name, f in context.facts.items() if not f.symbols and _is_quantified(f.formula)}
        return Definitions(hidden, [part for fact in hidden.values() for part in conjuncts(fact.formula)])

    def hide(self, goal: Goal) -> None:
        visible = {name: fact for name, fact in goal.context.facts.items() if name not in self.hidden}
        goal.derivation.context = replace(goal.context, facts=visible)
        for f in (f for f in goal.context.scope.variables.values() if f.type.kind == "map" and on_a_space(f)):
            # A claim need not say that mu is at most L, and the signs of its coefficients may rest on that.
            mu, smooth = map(self.classes(goal, f).get, ("strongly_convex", "smooth"))
            if mu and smooth and not _follows(goal, operator("<=", mu, smooth)):
                self.cite(goal, "curvature-order", L=smooth, mu=mu, f=f)[0].cited(goal)

    def reveal(self, goal: Goal) -> None:
        goal.derivation.context = replace(goal.context, facts={**goal.context.facts, **self.hidden})

    def seen(self, statement: Expr, *hints: Reference, parents: Sequence[Known] = ()) -> Known:
        """A statement that follows from the hints and the definitions."""

        def way(goal: Goal) -> None:
            self.reveal(goal)
            surely(goal, *hints)

        return Shown(statement, parents=tuple(parents), way=way)

    def _members(self, goal: Goal, subject: Expr) -> Iterator[tuple[Expr, list[Reference]]]:
        """For a member of a family, the family's domain at its index."""
        if subject.head == "member":
            for fact in (f for f in self.given if f.head == "all" and spine(subject)[0].free <= f.free):
                yield fact.at(subject.args[1]), [instance(goal, fact, subject.args[1])]

    def classes(self, goal: Goal, subject: Expr) -> dict[str, Expr]:
        said = [*self.given, *(part for own, _ in self._members(goal, subject) for part in conjuncts(own))]
        return _classes(subject, tuple(fact for fact in said if fact.head == "for_all"))

    def cite(self, goal: Goal, name: str, parents: Sequence[Known] = (), **values: Expr) -> list[Known]:
        """What a theorem of the library concludes."""
        subject = next(value for value in values.values() if on_a_space(value))
        values["d"] = subject.type.of[0].shape[0]
        hints = [hint for _, own in self._members(goal, subject) for hint in own]
        if name in ("smooth-convex-interpolation", "proximal-point") and "convex" not in (
            classes := self.classes(goal, subject)
        ):
            mu = classes["strongly_convex"]
            hints.append(goal.derivation.use("strongly-convex-is-convex", d=values["d"], mu=mu, f=subject))
        lemma = Reference(Use("lemma", name))(**values)
        said = conclusion_of(goal.context.fact(lemma.use).formula).substitute(values)
        return [self.seen(part, lemma, *hints, parents=parents) for part in conjuncts(said)]

    def minimisers(self, function: Expr) -> Iterator[tuple[Expr, Expr | None]]:
        """Each with the set in which it is one, if any."""
        return (
            (fact.body.args[0].args[1], _set_of(fact)) for fact in self.given if _is_least(fact, function)
        )

    def hypotheses(self) -> list[Expr]:
        """Those that define no class, such as that a point is a minimiser."""
        return [
            fact
            for name, whole in self.hidden.items()
            for fact in conjuncts(whole.formula)
            if (fact.body if fact.head == "all" else fact).head == "for_all"
            if not any(
                name == f"let {part}" for part in fact.walk() if part.head == "name" and on_a_space(part)
            )
        ]


def _is_least(fact: Expr, function: Expr) -> bool:
    """Whether it is `all(f(z) <= f(y), y in D)`."""
    if fact.head != "for_all" or fact.body.head != "<=" or {x.head for x in fact.body.args} != {"value"}:
        return False
    (f, z), (g, y) = (side.args for side in fact.body.args)
    return f == g == function and y == fact.indices[0] and fact.indices[0].name not in z.free


def _set_of(every: Expr) -> Expr | None:
    return next((arg for arg in every.ends[0].args if on_a_space(arg)), None)


def instance(goal: Goal, every: Expr, member: Expr) -> Reference:
    hint = goal.rule("instance", every)
    [name] = goal.context.fact(hint.use).symbols
    return hint(**{name: member})


def _is_about(fact: Expr, subject: Expr) -> bool:
    return (spine(subject)[0] if subject.head == "member" else subject).free <= fact.free


def _innermost(fact: Expr) -> Expr:
    return _innermost(fact.body) if fact.head in ("all", "for_all") else fact


class Inequalities:
    """Those of each function, map and set, at the points at which some statements read it."""

    def __init__(
        self,
        goal: Goal,
        definitions: Definitions,
        statements: Sequence[Expr],
        inside: Callable[[Expr, Expr], Known | None],
    ) -> None:
        """`inside(K, x)` is the fact that a term of a sequence lies in a set, if it does."""
        self.goal, self.definitions, self._inside = goal, definitions, inside
        self.cite = partial(definitions.cite, goal)
        calls = [call for statement in statements for call in parts(statement, *WORDS)]
        subjects = {call.args[0] for call in calls}
        self.hypotheses = [h for h in definitions.hypotheses() if any(_is_about(h, s) for s in subjects)]
        for fact in self.hypotheses:
            bound = _innermost(fact).free - fact.free
            calls += [call for call in parts(_innermost(fact), *WORDS) if not call.free & bound]
        normal = Normaliser()
        self.calls = [c for c in dict.fromkeys(calls) if on_a_space(c.args[0]) and c.args[1].known("real")]
        self.points: dict[Expr, list[Expr]] = {}
        for subject in dict.fromkeys(call.args[0] for call in self.calls):
            own = (c if c.head in ("prox", "proj") else c.args[1] for c in self.calls if c.args[0] == subject)
            self.points[subject] = list({normal(point): point for point in own}.values())
        self.vectors = [p for s in statements for p in parts(s, "name", "term", "member") if p.is_matrix]
        self.said = [*statements, *definitions.given, *known_facts(goal.context)]

    def __iter__(self) -> Iterator[Known]:
        """The plainest come first, since a certificate does without the last if it can."""
        for fact in self.hypotheses:
            yield from self._instances(fact, ())
        for subject, points in self.points.items():
            if subject.type.kind == "set":
                yield from self._of_set(subject)
            elif subject.type.of[1].shape:
                yield from self._of_map(subject, points)
            else:
                yield from self._of_function(subject, points)

    def inside(self, within: Expr, point: Expr) -> Known | None:
        said = written("proj(K, x) == x", K=within, x=point)
        if said in self.said:
            return self.definitions.seen(said)
        if point.head == "proj" and point.args[0] == within:
            return self.cite("projection-in-set", K=within, x=point.args[1])[0]
        return self._inside(within, point) if point.head == "term" else None

    def _members(self, within: Expr) -> dict[Expr, Known]:
        points = (*self.vectors, *(point for points in self.points.values() for point in points))
        fitting = (x for x in dict.fromkeys(points) if x.type.shape == within.type.of[0].shape)
        return {point: fact for point in fitting if (fact := self.inside(within, point))}

    def _instances(self, fact: Expr, hints: Sequence[Reference], *parents: Known) -> Iterator[Known]:
        if fact.head == "all":
            for k in dict.fromkeys(f.args[1] for f in self.points if f.head == "member"):
                yield from self._instances(fact.at(k), (*hints, instance(self.goal, fact, k)), *parents)
        elif fact.head != "for_all":
            yield from (self.definitions.seen(part, *hints, parents=parents) for part in plain(fact))
        elif (within := _set_of(fact)) or domain_of(fact.ends[0]) is CORE.domains["vector"]:
            own = (x for subject, points in self.points.items() if _is_about(fact, subject) for x in points)
            for x in dict.fromkeys(x for x in own if facts.same_shape(x, fact.indices[0])):
                if (member := within and self.inside(within, x)) or not within:
                    more = (*hints, instance(self.goal, fact, x))
                    yield from self._instances(fact.at(x), more, *parents, *[member] if member else ())

    def _of_set(self, within: Expr) -> Iterator[Known]:
        members = self._members(within)
        for call in (call for call in self.calls if call.args[0] == within):
            for y in (y for y in members if y not in (call, call.args[1])):
                yield from self.cite("projection", [members[y]], K=within, x=call.args[1], y=y)
        if bound := diameter_bound(within, self.said):
            ends = (x for x in members if x.head != "proj" or len(members) <= _FEW_POINTS)
            for x, y in combinations(ends, 2):
                parents = members[x], members[y]
                hint = self.goal.derivation.use("diameter", d=x.rows, K=within, x=x, y=y)
                yield self.definitions.seen(
                    written("norm(x - y) <= D", x=x, y=y, D=bound), hint, parents=parents
                )

    def _of_map(self, subject: Expr, points: Sequence[Expr]) -> Iterator[Known]:
        classes = self.definitions.classes(self.goal, subject)
        for x, y in combinations(points, 2):
            if mu := classes.get("monotone_map"):
                yield from self.cite("monotone-map", mu=mu, F=subject, x=x, y=y)
            if stretch := classes.get("lipschitz_map"):
                yield from self.cite("lipschitz-map", L=stretch, F=subject, x=x, y=y)

    def _at_a_constrained_minimiser(self, f: Expr, smooth: Expr, within: Expr, z: Expr) -> Iterator[Known]:
        least = next(
            fact for fact in self.definitions.given if _is_least(fact, f) and _set_of(fact) == within
        )
        step = written("proj(K, z - grad(f, z)/L)", K=within, z=z, f=f, L=smooth)
        lands = self.cite("projection-in-set", K=within, x=step.args[1])
        is_worse = self.definitions.seen(least.at(step), instance(self.goal, least, step), parents=lands)
        for y, member in self._members(within).items():
            if y != z:
                yield from self.cite(
                    "optimality-condition", [member, is_worse], L=smooth, f=f, K=within, z=z, y=y
                )

    def _of_function(self, f: Expr, points: Sequence[Expr]) -> Iterator[Known]:
        classes, cite = self.definitions.classes(self.goal, f), partial(self.cite, f=f)
        mu, smooth, slope = (classes.get(name) for name in ("strongly_convex", "smooth", "lipschitz"))
        is_strong = mu is not None and mu.known("nonnegative")
        is_convex, pairs = "convex" in classes or is_strong, list(permutations(points, 2))
        divides = smooth is not None and _follows(self.goal, operator(">", smooth, ZERO))
        for z, within in self.definitions.minimisers(f):
            others = [y for y in points if y != z]
            if smooth and divides and within:
                yield from self._at_a_constrained_minimiser(f, smooth, within, z)
            elif smooth and divides:
                yield from cite("fermat", L=smooth, z=z)
                for x in () if is_convex else others:
                    yield from cite("gradient-gap", L=smooth, z=z, x=x)
            elif mu and is_strong and not within:
                yield from (fact for y in others for fact in cite("quadratic-growth", mu=mu, z=z, y=y))
        for call, y in product((c for c in self.calls if c.head == "prox" and c.args[0] == f), points):
            if y != call and is_convex:
                values = {"h": call.args[2], "x": call.args[1], "y": y} | (
                    {"mu": mu} if mu and is_strong else {}
                )
                yield from cite("strongly-convex-" * is_strong + "proximal-point", **values)
        # Only a smooth function has gradients that tell anything where no statement reads them.
        read = {call.args[1] for call in self.calls if call.args[0] == f and call.head == "grad"}
        is_short = len(points) <= _FEW_POINTS or not divides
        for x, y in (pair for pair in pairs if is_short and (pair[0] in read or smooth or not read)):
            if mu:
                yield from cite("strong-convexity", mu=mu, x=x, y=y)
            elif is_convex:
                yield from cite("subgradient", x=x, y=y)
            if smooth:
                yield from cite("descent-lemma", L=smooth, x=x, y=y)[: 1 if is_convex else 2]
        if slope and "convex" in classes:
            for x in (x for x in points if x in read):
                yield cite("subgradient-bound", G=slope, x=x)[1]
        if slope and not read:
            yield from (fact for x, y in pairs for fact in cite("lipschitz-function", G=slope, x=x, y=y))
        if smooth and divides and (is_short or not mu):
            name = "smooth-convex-interpolation" if is_convex else "smooth-interpolation"
            yield from (fact for x, y in pairs for fact in cite(name, L=smooth, x=x, y=y))
        if smooth and mu:
            name = "strongly-convex-interpolation"
            yield from (fact for x, y in pairs for fact in cite(name, L=smooth, mu=mu, x=x, y=y))


def _follows(goal: Goal, statement: Expr) -> bool:
    known = (fact for fact in known_facts(goal.context) if fact.free & statement.free)
    return entails(list(filter(is_scalar_formula, known)), statement, 0)


def diameter_bound(within: Expr, said: Sequence[Expr]) -> Expr | None:
    """A set's diameter if the first statement speaks of it, or else what a hypothesis bounds it by."""
    diameter = CORE.functions["diameter"](within)
    if diameter in parts(said[0]):
        return diameter
    for fact in map(conclusion_of, said):
        if fact.head in ("<=", "<", "==") and fact.args[0] == diameter:
            return fact.args[1]
    return None
