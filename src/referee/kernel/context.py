"""What is in force at one place in a proof: the names in scope, and the facts that are known."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from referee.kernel.connectives import TRUE
from referee.kernel.fact import Fact, Origin, Role, as_fact, declared, own_membership
from referee.kernel.proof import Rejected, Use
from referee.kernel.sources import SOURCES, Source
from referee.language import Claim, Expr, Scope, Variable, did_you_mean
from referee.language.parser import parse_abbreviation, parse_let
from referee.language.reader import CONSTANTS
from referee.language.terms import INTEGER, Name, fresh_name, function_of, remembered
from referee.vocabulary import CORE


class Citable(Protocol):
    @property
    def fact(self) -> Fact: ...


@dataclass(frozen=True)
class Theorem:
    """If `premise` holds `inside`, where a new variable runs over an interval, then `conclusion` holds."""

    inside: "Context"
    premise: Expr
    conclusion: Expr
    rests_on: frozenset[Origin]


@dataclass(frozen=True)
class Theory:
    """All that a proof takes on trust beside the kernel. What each part gives says what it rests on."""

    lemmas: Mapping[str, Citable]
    sources: Mapping[str, Source]
    """Oracles that make a fact out of a piece of text."""
    rules: Mapping[str, Callable[["Context", tuple[str, ...]], Theorem]]
    """Oracles that make a theorem out of a step's `data`."""
    entails: Callable[[Sequence[Expr], Expr, int], bool]
    """The solver: whether it shows, with some effort, that a goal follows from premises."""


@dataclass(frozen=True)
class Context:
    scope: Scope
    theory: Theory
    claims: Mapping[str, Claim]
    """The claims that may be cited. Whoever accepts the proof must see to it that they are proved."""
    facts: Mapping[str, Fact] = field(default_factory=dict)
    choices_rest_on: frozenset[Origin] = frozenset()
    """What the existence of the chosen variables rests on, and with it all that follows."""

    def knowing(self, name: str, fact: Fact) -> "Context":
        return replace(self, facts={**self.facts, name: fact})

    def given(self, name: str, statement: Expr, role: Role, *origins: Origin) -> "Context":
        fact = Fact(statement, rests_on=frozenset(origins), role=role)
        return self if statement == TRUE else self.knowing(name, fact)

    def statement(self, text: str) -> Expr:
        return CORE.kinds["statement"](self.scope.read(text))

    def abbreviating(self, lines: tuple[str, ...]) -> "Context":
        abbreviations = (*self.scope.abbreviations, *map(parse_abbreviation, lines))
        if any(abbreviation.index for abbreviation in abbreviations):
            # Its rule could ask whether it has a value itself, and so contradict its own definition.
            raise Rejected("a proof cannot define a sequence")
        return replace(self, scope=replace(self.scope.with_variables({}), abbreviations=abbreviations))

    def declaring(self, lines: tuple[str, ...]) -> tuple["Context", tuple[Variable, ...]]:
        """With new variables, each known to lie in its domain. No name in scope may be declared again."""
        context, variables = self, []
        for let in map(parse_let, lines):
            domain = context.scope.declared(let)
            for name in let.names:
                if name in context.scope.variables or name in CONSTANTS:
                    raise Rejected(f"{name} is already in use")
                variables.append(declared(name, domain))
                context = context.holding(variables[-1])
        return context, tuple(variables)

    def holding(self, variable: Variable) -> "Context":
        context = replace(self, scope=self.scope.with_variables({variable.name: variable.symbol}))
        return context.given(f"let {variable.name}", own_membership(variable), "domain")

    def fact(self, use: Use) -> Fact:
        if source := SOURCES.get(use.source) or self.theory.sources.get(use.source):
            return source(self.scope, use.name)
        tables: dict[str, Mapping[str, object]] = {"step": self.facts, "lemma": self.theory.lemmas}
        known = (tables | {"claim": self.claims}).get(use.source, {})
        if use.name not in known:
            raise Rejected(f"there is no {use.source} {use.name}. {did_you_mean(use.name, known)}".strip())
        if use.source == "claim":
            return _claim_fact(self.claims[use.name], use.name)
        return self.facts[use.name] if use.source == "step" else self.theory.lemmas[use.name].fact

    def cited(self, use: Use) -> Fact:
        """The fact at the values that are given, with what it rests on."""
        try:
            fact = self.fact(use)
            return Fact(fact.instance(self.values(use)), rests_on=fact.rests_on)
        except Rejected as error:
            raise Rejected(f"{use}: {error}") from None

    def instance(self, use: Use) -> Expr:
        return self.cited(use).formula

    def values(self, use: Use) -> dict[str, Expr]:
        return dict(self._value(written, text) for written, text in use.values.items())

    def _value(self, written: str, text: str) -> tuple[str, Expr]:
        head = parse_abbreviation(f"{written} = 0")
        if head.index:
            raise Rejected(f"a function is given as {head.name}(k)")
        if not head.parameters:
            return head.name, self.scope.read(text)
        taken = {*self.scope.variables, *self.scope.sequences, *head.parameters}
        indices = tuple(Name(fresh_name(f"{name}_", taken), INTEGER) for name in head.parameters)
        inner = dict(zip(head.parameters, indices, strict=True))
        scope = replace(self.scope, inner=inner, taken=frozenset(index.name for index in indices))
        return head.name, function_of(indices, scope.read(text))


@remembered
def _claim_fact(claim: Claim, id: str) -> Fact:
    return as_fact(claim, ("claim", id))
