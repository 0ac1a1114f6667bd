"""The parts of a claim in its author's words. Its terms have lost `mean`, conditions and abbreviations."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from referee.language import Call, Claim, Expr, Lambda, Name, Scope
from referee.language.printing import to_syntax
from referee.language.syntax import Syntax

Show = Callable[[Expr], str]


@dataclass(frozen=True)
class _Recording(Scope):
    typed: dict[Expr, Syntax] = field(default_factory=dict)

    def _node(self, syntax: Syntax, depth: int) -> Expr:
        node = super()._node(syntax, depth)
        # Inside an abbreviation, a name may stand for something else, and the text would not read back.
        is_literal = all(isinstance(term, Name) and term.name == name for name, term in self.inner.items())
        if is_literal and isinstance(node, Call | Lambda) and syntax.form not in _NEVER_TYPED:
            is_made_up = any(part.form in _NEVER_TYPED for part in syntax.parts)
            self.typed.update({} if is_made_up else {node: syntax})
        return node


_NEVER_TYPED = ("bound", "only if", "attained")


@lru_cache(maxsize=8)
def _typed(claim: Claim) -> dict[Expr, Syntax]:
    known = claim.scope
    scope = _Recording(known.lexicon, known.variables, known.abbreviations, sequences=known.sequences)
    # In the order of the first reading, so that the indices inside abbreviations get the same names.
    names = (line.name for line in known.abbreviations if not line.parameters)
    for text in (*names, *claim.statement.assume, claim.statement.states):
        scope.read(text)
    return scope.typed


def as_typed(claim: Claim, concrete: Claim) -> Show:
    """Shows the parts of `concrete`, which is the claim with formulas for its functions and sets."""
    formulas = {name: term for name, term in concrete.scope.variables.items() if not isinstance(term, Name)}
    typed = {node.substitute(concrete.scope.variables): syntax for node, syntax in _typed(claim).items()}
    names = {term: Syntax("name", name) for name, term in formulas.items()}
    return lambda node: str(to_syntax(node, typed | names))
