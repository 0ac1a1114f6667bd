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
from referee.language.printing import to_syntax
from referee.language.terms import parameters_of
from referee.library import Lemma, library
from referee.oracles.solver import attempts, follows
from referee.prove.matching import Terms, Values, instances, instances_of, patterns_of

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

    def cited(self, abbreviated: dict[Expr, str]) -> Use:
        if self.use:
            return self.use
        written = {}
        for name, value in (self.values or {}).items():
            if parameters := parameters_of(value):
                name += f"({', '.join(parameter.name for parameter in parameters)})"
            written[name] = str(to_syntax(value, abbreviated))
        return Use(self.source, self.name, written)


def close(
    context: Context, goal: Expr, hints: Sequence[Use] = (), *, effort: int = 2, careful: bool = False
) -> tuple[Use, ...] | None:
    """Facts from which `goal` follows. A hint's variables that are left out are found by matching.

    Beside the hints it tries what the context knows of its own variables, and lemmas at their triggers.
    If `careful`, the facts that z3 says it needed are always tried again by themselves.
    """
    search = _Search(context, goal, hints)
    started: list[tuple[list[Premise], Iterator[list[int] | None]]] = []

    def first_round() -> Iterator[tuple[list[Premise], Iterator[list[int] | None]]]:
        for premises in search.selections():
            started.append((premises, attempts([premise.statement for premise in premises], goal)))
            yield started[-1]

    for level in range(effort + 1):
        for premises, tries in started if level else first_round():
            if (core := next(tries)) is not None:
                needed = [premises[k] for k in core]
                # What is shown without assuming that the claim has a value can later show that it has one.
                if any(premise.name == "value" for premise in needed):
                    others = [premise for premise in premises if premise.name != "value"]
                    if (core := follows([premise.statement for premise in others], goal, 0)) is not None:
                        premises, needed = others, [others[k] for k in core]
                # Fewer premises can make a hard problem harder, or lose the brackets of a substitution.
                fragile = level or any(_equates_matrices(p.statement) for p in premises if p not in needed)
                fragile = fragile or (careful and needed != premises)
                if fragile and follows([premise.statement for premise in needed], goal, level) is None:
                    needed = premises
                names = _abbreviated(context) if any(premise.values for premise in needed) else {}
                return tuple(premise.cited(names) for premise in needed)
    return None


def _equates_matrices(statement: Expr) -> bool:
    return any(part.head == "==" and part.args[0].is_matrix for part in conjuncts(statement))


def _abbreviated(context: Context) -> dict[Expr, str]:
    names = {}
    for abbreviation in context.scope.abbreviations:
        if not abbreviation.parameters:
            with suppress(ClaimError):
                names[context.scope.read(abbreviation.name)] = abbreviation.name
    return {node: name for node, name in names.items() if node.args}


class _Search:
    def __init__(self, context: Context, goal: Expr, hints: Sequence[Use]) -> None:
        self.context, self.goal = context, goal
        ground = {name: fact for name, fact in context.facts.items() if not fact.symbols}
        self.ground = [
            Premise("step", name, fact.formula, is_given=fact.is_given) for name, fact in ground.items()
        ]
        self.hinted = self._hinted(hints)

    def selections(self) -> Iterator[list[Premise]]:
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
            if self.near:
                yield self.hinted + givens + self.near

    def _hinted(self, hints: Sequence[Use]) -> list[Premise]:
        found: dict[Expr, Premise] = {}
        terms = Terms([self.goal])
        open_hints = []
        for use in hints:
            fact = self.context.fact(use)
            if len(use.values) >= len(fact.symbols):
                statement = self.context.instance(use)
                found[statement] = Premise(use.source, use.name, statement, use=use)
                terms.add(statement)
            else:
                open_hints.append((use, fact))
        wider: Terms | None = None
        for use, fact in open_hints:
            matched = list(self._matched(use, fact, terms))
            if not matched:
                wider = wider or Terms([self.goal, *found, *(premise.statement for premise in self.ground)])
                matched = list(self._matched(use, fact, wider))
            with suppress(Rejected, ClaimError):
                if (use.name != "induction" or not matched) and self._may_quantify(use, fact):
                    matched.append(Premise(use.source, use.name, self.context.instance(use), use=use))
            if not matched:
                missing = ", ".join(name for name in fact.symbols if name not in use.values)
                raise Rejected(f"{use} matches no term here; give values for {missing}")
            for premise in matched:
                found[premise.statement] = premise
                terms.add(premise.statement)
        return list(found.values())

    def _may_quantify(self, use: Use, fact: Fact) -> bool:
        """A variable that is left out stands for all its values if it is an index, or if the goal asks."""
        left = [variable for variable in fact.variables if variable.name not in use.values]
        is_asked = any(node.head in ("for_all", "exists") for node in self.goal.walk())
        return is_asked or use.name == "induction" or all(variable.domain.name == ".." for variable in left)

    def _matched(self, use: Use, fact: Fact, terms: Terms) -> Iterator[Premise]:
        claim = library()[use.name].general if use.source == "lemma" else self.context.claims.get(use.name)
        stated = [claim.conclusion, *claim.hypotheses] if claim and use.source != "step" else []
        given = self.context.values(use)
        if unknown := given.keys() - fact.symbols.keys():
            raise Rejected(f"{use}: it has no variable {min(unknown)}, only {', '.join(fact.symbols)}")
        return _premises(use.source, use.name, fact, instances_of(fact, given, terms, stated))

    @cached_property
    def triggered(self) -> list[Premise]:
        known = (premise.statement for premise in (*self.hinted, *reversed(self.ground)))
        return _unasked(self.context, [self.goal, *known], [])

    @cached_property
    def near(self) -> list[Premise]:
        givens = [premise.statement for premise in self.ground if premise.is_given]
        return _unasked(
            self.context, [self.goal, *(premise.statement for premise in self.hinted)], givens, rounds=1
        )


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
        each = (premise for node in {**alls, **terms.by_head["all"]} for premise in _specialised(node, terms))
        fresh = [premise for premise in each if premise.name in context.theory.lemmas]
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


def _specialised(node: Expr, terms: Terms) -> Iterator[Premise]:
    [index], (body, first, last) = node.indices, node.operands
    inner = {i.name: i for part in body.walk() if part.head == "all" for i in part.indices}
    innermost = next(part for part in body.walk() if part.head not in ("all", "lambda"))
    symbols = {index.name: index} | {name: i for name, i in inner.items() if name in innermost.free}
    places = {values[index.name] for values in instances(patterns_of(innermost, symbols), symbols, {}, terms)}
    name, ends = (
        ("all-from", {"a": first}) if last.head == "oo" else ("all-instance", {"a": first, "b": last})
    )
    found = [{"P": node.args[0], **ends, "c": place} for place in sorted(places, key=str)]
    return _premises("lemma", name, library()[name].assumed, found)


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
