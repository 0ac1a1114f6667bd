"""A proved claim's condition: where its domains, hypotheses and statement have a value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from referee.kernel.connectives import TRUE, both, conjuncts, implies, linked, operator
from referee.kernel.context import Context, Theory
from referee.kernel.fact import valued_domains
from referee.kernel.valued import in_plain_terms, may_be_infinite, of_finite_parts, sufficient, when_true
from referee.language import Claim, Expr, Lambda, Name
from referee.language.terms import fresh_name
from referee.vocabulary import CORE

_SMALL = 24


@dataclass
class Shows:
    """Whether a statement follows at once from some others, with the `facts` that share a name with it."""

    theory: Theory
    facts: Sequence[Expr]
    has_succeeded: bool = False

    def __call__(self, known: list[Expr], part: Expr) -> bool:
        near = [fact for fact in self.facts if fact.free & part.free]
        follows = any(self.theory.entails([*some, *near], part, 0) for some in selections(known, part))
        self.has_succeeded |= follows
        return follows


Test = Callable[[list[Expr], Expr], bool]


def selections(known: list[Expr], goal: Expr) -> list[list[Expr]]:
    """The small facts first, as z3 is easily led astray by large ones that it does not need."""
    names = linked(goal.free, [fact.free for fact in known])
    known = [fact for fact in known if fact.free & names]
    small = [part for fact in known for part in conjuncts(fact) if part.nodes <= _SMALL]
    return [small] if all(fact.nodes <= _SMALL for fact in known) else [small, known]


def of_hypotheses(claim: Claim, context: Context, shows: Test) -> Expr:
    """A hypothesis needs a value at each point that no other hypothesis turns away, whatever their order.

    Whether an integral or the like in it has one is left to `search/survey.py`.
    """
    hypotheses = conjuncts(both(*claim.hypotheses))
    not_false = [
        implies(sufficient(hypothesis), hypothesis)
        for hypothesis in hypotheses
        if not may_be_infinite(hypothesis)
    ]
    needed = both(valued_domains(claim.variables, in_plain_terms), *map(of_finite_parts, hypotheses))
    return _remaining(
        needed, _memberships(claim, context) + not_false, shows, frozenset(context.scope.variables)
    )


def of_statement(
    claim: Claim, context: Context, shows: Test, valued: Callable[[Expr], Expr] = in_plain_terms
) -> Expr:
    known = [*_memberships(claim, context), *map(when_true, claim.hypotheses)]
    return _remaining(valued(claim.conclusion), known, shows, frozenset(context.scope.variables))


def _memberships(claim: Claim, context: Context) -> list[Expr]:
    """Where an end has no value a proof takes it for 0, so that such a membership says nothing."""
    facts = ((variable, context.facts.get(f"let {variable.name}")) for variable in claim.variables)
    return [implies(valued_domains([variable]), fact.formula) for variable, fact in facts if fact]


def _remaining(condition: Expr, known: list[Expr], shows: Test, variables: frozenset[str]) -> Expr:
    """The condition, less the parts that are shown to hold. z3 reads all as finite, so it sees no others."""
    parts: list[Expr] = []
    for part in conjuncts(condition):
        so_far = [*known, *(earlier for earlier in parts if not may_be_infinite(earlier))]
        if part.head == "implies":
            premise = TRUE if may_be_infinite(part.args[0]) else part.args[0]
            parts.append(implies(premise, _remaining(part.args[1], [*so_far, premise], shows, variables)))
        elif part.head == "all":
            (first, last), (written,) = part.ends, part.indices
            taken = variables.union(*(other.free for other in (part, *so_far)))
            index = Name(fresh_name(written.name, taken), written.type)
            inside = [operator("<=", first, index), operator("<=", index, last)]
            finite = [bound for bound in inside if not may_be_infinite(bound)]
            inner = _remaining(part.at(index), so_far + finite, shows, variables)
            if inner != TRUE:
                parts.append(CORE.binders["all"](Lambda(index, inner), first, last))
        elif not shows(so_far, part):
            parts.append(part)
    return both(*parts)
