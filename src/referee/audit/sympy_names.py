"""The names in a claim's SymPy expressions. Each must mean to SymPy what the claim declares it to be."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import sympy

from referee.check import Rejected
from referee.kernel.fact import own_membership
from referee.language import Claim, ClaimError, Expr, Lexicon, Statement, read_claim
from referee.language.parser import parse, parse_abbreviation
from referee.language.reader import CONSTANTS
from referee.language.sizes import same_size
from referee.oracles.solver import follows
from referee.vocabulary import ALWAYS, standard

_ASSUMPTIONS = {
    "real": "im({0}) == 0",
    "imaginary": "re({0}) == 0 and {0} != 0",
    "nonnegative": "{0} >= 0",
    "nonpositive": "{0} <= 0",
    "nonzero": "{0} != 0",
    "even": "mod({0}, 2) == 0",
    "odd": "mod({0}, 2) == 1",
    # Of our domains only the integers are rational, and none is of primes.
    **dict.fromkeys(("integer", "algebraic"), "floor({0}) == {0}"),
    **dict.fromkeys(("prime", "composite", "irrational", "noninteger", "infinite"), "0 == 1"),
}
"""Each of the others, such as `positive`, is deduced with some of these, which together imply it."""


def plain_name(text: str) -> str:
    """The name that we would read this as, or nothing if it is not read as a variable's name."""
    with suppress(ClaimError):
        if text.isidentifier() and (syntax := parse(text)).form == "name" and syntax.text not in CONSTANTS:
            return syntax.text
    return ""


@dataclass
class Names:
    declared: Statement = field(default_factory=lambda: Statement(ALWAYS))
    """The claim's `let` and `where`, and the hypotheses that have been read so far."""
    lexicon: Lexicon = field(default_factory=lambda: standard().lexicon)
    symbols: dict[str, Any] = field(default_factory=dict)
    """The free symbols that have been met, by their names in the claim."""

    def variable(self, symbol: Any) -> str:
        name = plain_name("_" * symbol.is_Dummy + symbol.name)
        if not name:
            remedy = "Give it a plain name, such as `x_1`. The constants are `sympy.pi` and `sympy.oo`."
            raise ClaimError(f"a symbol called `{symbol.name}` would be read as something else", remedy)
        if name not in self.symbols and (node := self._read(name)):
            self._require_shape(symbol, name, node)
        if (other := self.symbols.setdefault(name, symbol)) != symbol:
            both = " and ".join(map(sympy.srepr, (other, symbol)))
            raise ClaimError(f"two different symbols are called `{name}`: {both}", "Use one, or rename one.")
        return name

    def word(self, name: str) -> str:
        """One of our functions, for SymPy's of the same meaning."""
        if place := self._hidden_by(name):
            raise ClaimError(f"`{place}` hides `{name}`, which SymPy's expression needs", "Rename it there.")
        return name

    def _hidden_by(self, name: str) -> str:
        is_own = self.lexicon.functions.get(name) is not standard().functions.get(name)
        return "where" if name in self._abbreviated() else "words.py" if is_own else ""

    def function(self, written: str) -> str:
        """An undefined function of SymPy's, which only the user can give a meaning."""
        name, ours = plain_name(written), standard().lexicon
        is_ours = name in {*ours.functions, *ours.binders} and not self._hidden_by(name)
        if not name or is_ours:
            remedy = "Use SymPy's own function, define one of another name in `where`, or write it as text."
            raise ClaimError(f'`Function("{written}")` is undefined to SymPy, and is not read', remedy)
        return name

    def shows(self, states: str, let: Sequence[str], assume: Sequence[str]) -> bool:
        """Whether a statement follows at once from what is declared, with these further lines."""
        with suppress(Rejected):
            if claim := self._claim(states, let, assume):
                given = [*map(own_membership, claim.variables), *claim.hypotheses]
                return follows(given, claim.conclusion, effort=0) is not None
        return False

    def is_whole(self, text: str, let: Sequence[str]) -> bool:
        node = self._read(text, let)
        return bool(node and node.known("integer"))

    def require_assumptions(self) -> None:
        """SymPy simplifies by a symbol's assumptions, so the claim must imply each of them."""
        for name, symbol in self.symbols.items():
            if symbol.is_Matrix or not self._read(name):
                continue
            for assumption, statement in _ASSUMPTIONS.items():
                if symbol.assumptions0.get(assumption) and not self.shows(statement.format(name), (), ()):
                    problem = f"SymPy takes `{name}` to be {assumption}, which `let` and `assume` do not show"
                    raise ClaimError(problem, "Narrow `let`, or make the symbol with no assumptions.")

    def _require_shape(self, symbol: Any, name: str, node: Expr) -> None:
        if not symbol.is_Matrix:
            if node.is_matrix and symbol.is_commutative:
                remedy = f'Write `MatrixSymbol("{name}", rows, columns)`.'
                raise ClaimError(f"`{name}` is a matrix, which SymPy's symbol takes to commute", remedy)
            return
        # A size whose name the claim does not know stands for any.
        sizes = [self._read(str(size)) for size in symbol.shape]
        declared = node.type.shape or (self._read("1"),) * 2
        if not all(not a or (b and same_size(a, b)) for a, b in zip(sizes, declared, strict=True)):
            theirs, ours = (" x ".join(map(str, shape)) for shape in (symbol.shape, declared))
            raise ClaimError(f"`{name}` is {theirs} to SymPy, and {ours} in the claim", "Make them agree.")

    def _abbreviated(self) -> set[str]:
        with suppress(ClaimError):
            return {parse_abbreviation(line).name for line in self.declared.where}
        return set()

    def _read(self, text: str, let: Sequence[str] = ()) -> Expr | None:
        with suppress(ClaimError):
            if claim := self._claim(ALWAYS, let):
                return claim.scope.read(text)
        return None

    def _claim(self, states: str, let: Sequence[str] = (), assume: Sequence[str] = ()) -> Claim | None:
        """None if it cannot be read. A fault in the user's own text is reported when the claim is read."""
        declared = self.declared
        more = replace(declared, states=states, let=(*declared.let, *let), assume=(*declared.assume, *assume))
        with suppress(ClaimError):
            return read_claim(more, self.lexicon)
        return None
