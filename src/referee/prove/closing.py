"""Finds the facts from which one statement follows, so that a proof need name only the telling ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

from referee.kernel.connectives import conjuncts
from referee.kernel.context import Context
from referee.kernel.fact import Fact
from referee.kernel.proof import Rejected, Use
from referee.language import ClaimError, Expr
from referee.language.terms import parameters_of
from referee.library import Lemma, library
from referee.oracles.solver import attempts, follows
from referee.prove.matching import Terms, Values, filled, instances, instances_of, patterns_of, whole
from referee.prove.writing import written

_ROUNDS = 2
_MOST_UNASKED = 60


@dataclass(frozen=True)
class Premise:
    """One instance of a fact. Its text is written only if the proof keeps it."""

    source: str
    name: str
    statement: Expr
    values: Values | None = None
    use: Use | None = None
    is_given: bool = False

    @staticmethod
    def of(context: Context, use: Use) -> "Premise":
        return Premise(use.source, use.name, context.instance(use), use=use)

    def cited(self, context: Context) -> Use:
        if self.use:
            return self.use
        values, texts = self.values or {}, {}
        # A size such as l^k has a check that it is whole, which its own text would lose.
        sides = {
            side: f"{word}({written(context, matrix)})"
            for matrix in values.values()
            for word, side in zip(("rows", "columns"), matrix.type.shape, strict=False)
            if any(node.head == "as_integer" for node in side.walk())
        }
        for name, value in values.items():
            if parameters := parameters_of(value):
                name += f"({', '.join(parameter.name for parameter in parameters)})"
            texts[name] = sides.get(value) or written(context, value)
        return Use(self.source, self.name, texts)


def close(
    context: Context, goal: Expr, hints: Sequence[Use] = (), *, effort: int = 2, careful: bool = False
) -> tuple[Use, ...] | None:
    """Facts from which `goal` follows. A hint's variables that are left out are found by matching.

    Beside the hints it tries what the context knows of its own variables, and lemmas at their triggers.
    If `careful`, the facts that z3 says it needed are always tried again by themselves.
    """
    return Search(context, goal, hinted(context, [goal], hints)).close(effort, careful=careful)


def hinted(
    context: Context, statements: Sequence[Expr], hints: Sequence[Use], *, freely: bool = False
) -> list[Premise]:
    """The instances of the hints that speak of the terms of these statements, the goal being the first.

    If `freely`, a variable that is left out may also be its namesake, and a hint may have no instance here.
    """
    found: dict[Expr, Premise] = {}
    terms = Terms(statements)
    for use in sorted(hints, key=lambda use: not _is_complete(context, use)):
        with suppress(*(Rejected, ClaimError) if freely else ()):
            if _is_complete(context, use):
                matched = [Premise.of(context, use)]
            else:
                matched = _namesake(context, use) if freely else []
                matched += _matched(context, use, terms)
                if not matched:
                    known = (fact.formula for fact in context.facts.values() if not fact.symbols)
                    matched = _matched(context, use, Terms([*statements, *found, *known]))
                matched += _quantified(context, use, statements[0], is_matched=bool(matched))
            for premise in matched:
                found[premise.statement] = premise
                terms.add(premise.statement)
    return list(found.values())


def _is_complete(context: Context, use: Use) -> bool:
    try:
        return len(use.values) >= len(context.fact(use).symbols)
    except (Rejected, ClaimError):
        return True


def _matched(context: Context, use: Use, terms: Terms) -> list[Premise]:
    fact, given = context.fact(use), context.values(use)
    claim = library()[use.name].general if use.source == "lemma" else context.claims.get(use.name)
    stated = [claim.conclusion, *claim.hypotheses] if claim and use.source != "step" else []
    if unknown := given.keys() - fact.symbols.keys():
        raise Rejected(f"{use}: it has no variable {min(unknown)}, only {', '.join(fact.symbols)}")
    return list(_premises(use.source, use.name, fact, instances_of(fact, given, terms, stated)))


def _namesake(context: Context, use: Use) -> list[Premise]:
    """A step or a claim in the variables that are in scope. A lemma's names have nothing to do with them."""
    fact, names = context.fact(use), {}
    for name in fact.symbols if use.source != "lemma" else ():
        with suppress(ClaimError):
            names[name] = context.scope.read(name)
    return list(_premises(use.source, use.name, fact, filled(fact.symbols, context.values(use), names)))


def _quantified(context: Context, use: Use, goal: Expr, *, is_matched: bool) -> list[Premise]:
    """A variable that is left out stands for all its values if it is an index, or if the goal asks."""
    fact = context.fact(use)
    left = [variable for variable in fact.variables if variable.name not in use.values]
    is_asked = any(node.head in ("for_all", "exists") for node in goal.walk())
    are_indices = all(variable.domain.name == ".." for variable in left)
    if not is_matched if use.name == "induction" else is_asked or are_indices:
        with suppress(Rejected, ClaimError):
            return [Premise.of(context, use)]
    if not is_matched:
        missing = ", ".join(name for name in fact.symbols if name not in use.values)
        raise Rejected(f"{use} matches no term here; give values for {missing}")
    return []


class Search:
    """The premises that one goal may use, and the choice among them."""

    def __init__(self, context: Context, goal: Expr, hinted: list[Premise]) -> None:
        self.context, self.goal, self.hinted = context, goal, hinted
        ground = {name: fact for name, fact in context.facts.items() if not fact.symbols}
        self.ground = [
            Premise("step", name, fact.formula, is_given=fact.is_given) for name, fact in ground.items()
        ]

    def close(self, effort: int, *, careful: bool = True) -> tuple[Use, ...] | None:
        started: list[tuple[list[Premise], Iterator[list[int] | None]]] = []

        def first_round() -> Iterator[tuple[list[Premise], Iterator[list[int] | None]]]:
            for premises in self._selections():
                started.append((premises, attempts([premise.statement for premise in premises], self.goal)))
                yield started[-1]

        for level in range(effort + 1):
            for premises, tries in started if level else first_round():
                if (core := next(tries)) is not None:
                    needed = self._needed(premises, [premises[k] for k in core], level, careful=careful)
                    return tuple(premise.cited(self.context) for premise in needed)
        return None

    def _core(self, premises: list[Premise], effort: int) -> list[int] | None:
        return follows([premise.statement for premise in premises], self.goal, effort)

    def _needed(
        self, premises: list[Premise], needed: list[Premise], level: int, *, careful: bool
    ) -> list[Premise]:
        # What is shown without assuming that the claim has a value can later show that it has one.
        if any(premise.name == "value" for premise in needed):
            others = [premise for premise in premises if premise.name != "value"]
            if (core := self._core(others, 0)) is not None:
                premises, needed = others, [others[k] for k in core]
        # Fewer premises can make a hard problem harder, or lose the brackets of a substitution.
        fragile = level or any(_equates_matrices(p.statement) for p in premises if p not in needed)
        if not (fragile or (careful and needed != premises)):
            return needed
        bracketed = [premise for premise in premises if premise in needed or premise.source == "congruence"]
        fewer = [needed] if bracketed == needed else [needed, bracketed]
        return next((some for some in fewer if self._core(some, level) is not None), premises)

    def _selections(self) -> Iterator[list[Premise]]:
        """Each is made only when those before it have failed."""
        named = {premise.statement for premise in self.hinted}
        others = [premise for premise in self.ground if premise.statement not in named]
        givens = [premise for premise in others if premise.is_given]
        yield self.hinted + others
        if self.triggered:
            yield self.hinted + others + self.triggered
        # Polynomial reasoning is easily led astray by facts that it does not need.
        if len(givens) < len(others):
            yield self.hinted + givens
            statements = [self.goal, *(premise.statement for premise in self.hinted)]
            if near := _unasked(self.context, statements, [given.statement for given in givens], rounds=1):
                yield self.hinted + givens + near

    @cached_property
    def triggered(self) -> list[Premise]:
        known = (premise.statement for premise in (*self.hinted, *reversed(self.ground)))
        return _unasked(self.context, [self.goal, *known], [])

    @cached_property
    def known(self) -> list[Expr]:
        return [premise.statement for premise in (*self.hinted, *self.ground, *self.triggered)]

    def shows(self, statement: Expr) -> bool:
        """Whether another statement follows at once from the same premises."""
        return follows(self.known, statement, 0) is not None


def _equates_matrices(statement: Expr) -> bool:
    return any(part.head == "==" and part.args[0].is_matrix for part in conjuncts(statement))


def lemma_at(context: Context, name: str, **values: Expr) -> list[Premise]:
    """The one instance, or none if the theory lacks the lemma or the values do not suit it."""
    if name not in context.theory.lemmas:
        return []
    fact = library()[name].assumed
    return list(_premises("lemma", name, fact, filled(fact.symbols, values, {})))


def _premises(source: str, name: str, fact: Fact, found: Sequence[Values]) -> Iterator[Premise]:
    for values in found:
        with suppress(Rejected, ClaimError):
            yield Premise(source, name, fact.instance(values), values)


def _unasked(
    context: Context, statements: list[Expr], quantified: list[Expr], rounds: int = _ROUNDS
) -> list[Premise]:
    """Lemmas at their triggers, and each `all` at the indices that the terms suggest."""
    terms, found = Terms(statements), dict[Expr, Premise]()
    tried: set[object] = set()
    alls = Terms(quantified).by_head["all"]
    for _ in range(rounds):
        nodes = {**alls, **terms.by_head["all"]}
        fresh = [
            p for node in nodes for place in _places(node, terms) for p in specialised(context, node, place)
        ]
        for lemma in _triggered_by(frozenset(head for head, nodes in terms.by_head.items() if nodes)):
            for trigger in _triggers(lemma) if lemma.name in context.theory.lemmas else ():
                matches = instances(trigger, lemma.assumed.symbols, {}, terms)
                new = [values for values in matches if (lemma.name, frozenset(values.items())) not in tried]
                tried.update((lemma.name, frozenset(values.items())) for values in new)
                fresh += _premises("lemma", lemma.name, lemma.assumed, new)
        for premise in fresh:
            if len(found) < _MOST_UNASKED:
                found.setdefault(premise.statement, premise)
                terms.add(premise.statement)
    return list(found.values())


def _places(node: Expr, terms: Terms) -> list[Expr]:
    [index], body = node.indices, node.body
    inner = {i.name: i for part in body.walk() if part.head == "all" for i in part.indices}
    innermost = next(part for part in body.walk() if part.head not in ("all", "lambda"))
    symbols = {index.name: index} | {name: i for name, i in inner.items() if name in innermost.free}
    found = instances(patterns_of(innermost, symbols), symbols, {}, terms)
    return sorted({values[index.name] for values in found}, key=str)


def specialised(context: Context, node: Expr, place: Expr) -> list[Premise]:
    """That an `all` holds at one place."""
    first, last = map(whole, node.ends)
    if last.head == "oo":
        return lemma_at(context, "all-from", P=node.args[0], a=first, c=place)
    return lemma_at(context, "all-instance", P=node.args[0], a=first, b=last, c=place)


@cache
def _trigger_heads() -> list[tuple[Lemma, set[str]]]:
    """For each lemma with triggers, the primitive words that head them."""
    return [
        (lemma, {Terms.head(t[0]) for t in _triggers(lemma)})
        for lemma in library().values()
        if lemma.triggers
    ]


def _triggered_by(heads: frozenset[str]) -> list[Lemma]:
    return [lemma for lemma, own in _trigger_heads() if own & heads]


@cache
def _triggers(lemma: Lemma) -> list[list[Expr]]:
    """A trigger is a term, or several between semicolons that must all be present."""
    return [[lemma.general.scope.read(term) for term in trigger.split(";")] for trigger in lemma.triggers]
