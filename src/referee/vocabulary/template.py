"""Reads the text of a definition at given arguments, so that it means at size 1 what it means at any size.

A proof puts 1 for a size in a call that it has already unfolded, so the two must agree.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from referee.language import ClaimError, Expr, Lexicon, Name, Scope
from referee.language.sizes import constant
from referee.language.syntax import Syntax
from referee.language.terms import NATURAL, Signature
from referee.vocabulary import facts
from referee.vocabulary.strictness import has_a_value

_ANY_SIZE = Name("any size", NATURAL)
_KEEP_A_MATRIX = {"*": 2, "/": 1, "^": 1, "conj": 1}
"""Each of these operations gives a matrix if one of its first so many operands is a matrix."""


@dataclass(frozen=True)
class Template(Scope):
    """Here a 1 x 1 matrix stands for a scalar only where no matrix could."""

    any_field: frozenset[str] = frozenset()
    """The names that may stand for something complex, whatever they stand for now."""

    @staticmethod
    def of(lexicon: Lexicon, parts: Mapping[str, Expr], reals: Iterable[str] = ()) -> "Template":
        """Its names stand for these trees, and its indices capture no name in them."""
        taken = frozenset[str]().union(*(part.free for part in parts.values()))
        return Template(lexicon, inner=parts, taken=taken, any_field=frozenset(parts).difference(reals))

    def _is_real(self, written: Syntax, point: Expr) -> bool:
        """A derivative is along the real line only if it is so at all arguments."""
        unknown = {
            name: Name(f"any {name}", replace(part.type, facts=frozenset()))
            for name, part in self.inner.items()
            if name in self.any_field
        }
        return replace(self, inner={**self.inner, **unknown}).read(written).known("real")

    def binding(self, written: str, index: Name) -> Scope:
        return Scope.binding(replace(self, any_field=self.any_field - {written}), written, index)

    def _applied(self, word: Signature, args: Sequence[Expr]) -> Expr:
        operators = self.lexicon.operators
        if word.name in facts.SIDES and len(args) == 1 and has_a_value(args[0], self.inner.values()):
            return operators["as_matrix"](args[0]).type.shape[facts.SIDES.index(word.name)]
        node = word(*args)
        if node.is_matrix or not any(arg.is_matrix for arg in args[: _KEEP_A_MATRIX.get(word.name, 0)]):
            return node
        if word.name == "conj":
            return operators["T"](operators["H"](*args))
        if word.name == "^" and not _is_either_power(*node.args):
            return operators["matrix_power"](*args)
        return operators["as_matrix"](node)

    def _part(self, syntax: Syntax, depth: int) -> Expr:
        node = super()._part(syntax, depth)
        if node.head == "slice" and len(syntax.parts) == 2 and facts.is_single(node.args[0]):
            raise ClaimError(
                f"`{syntax}` may be part of a row or of a column at size 1",
                "Write `A[1, a:b]` or `A[a:b, 1]`.",
            )
        return node


def _is_either_power(base: Expr, exponent: Expr) -> bool:
    """Whether the powers of a scalar and of a matrix agree. [[-1]]^0.5 has no value, though (-1)^0.5 has."""
    return exponent.known("integer") or (base.known("nonnegative") and exponent.known("real"))


def at_any_size(arg: Expr, parameter: str, kind: str) -> Expr:
    """A stand-in for an argument, with a variable for each size that happens to be 1."""

    def widened(size: Expr) -> Expr:
        return _ANY_SIZE if constant(size) == 1 else size

    if not arg.is_matrix:
        return widened(arg) if kind == "size" else arg
    shape = widened(arg.rows), arg.columns if kind == "vector" else widened(arg.columns)
    return Name(f"any {parameter}", replace(arg.type, shape=shape))
