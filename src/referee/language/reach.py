"""Refuses an index that is plainly outside its family, such as `a[T + 1]` of one on `1..T`."""

from collections.abc import Iterator, Mapping, Sequence

from referee.language.errors import ClaimError
from referee.language.sizes import constant
from referee.language.syntax import Abbreviation, Syntax
from referee.language.terms import Expr, Name, Signature

Indices = Mapping[str, tuple[Expr, Sequence[Expr]]]
"""By its written name, each index around a place, with some values that it takes."""


def is_conditional(syntax: Syntax, abbreviations: Sequence[Abbreviation]) -> bool:
    """Whether some of its parts may go unread."""
    if syntax.form != "call":
        return syntax.form in ("if", "or", "and") or (syntax.form == "chain" and len(syntax.parts) > 2)
    is_own = any(line.name == syntax.text for line in abbreviations)
    return is_own or syntax.text in ("implies", "any", "count") or syntax.parts[-1].form == "such that"


def vet(syntax: Syntax, node: Expr, indices: Indices, minus: Signature) -> None:
    while node.head == "member":
        node, index, first, last = node.args
        for when, value in _values(index, indices):
            if any((constant(minus(*pair)) or 0) > 0 for pair in ((first, value), (value, last))):
                raise ClaimError(
                    f"{when}`{syntax}` is outside its family, whose index runs over `{first}..{last}`",
                    "Change the index or its range, or declare the family over a longer one.",
                    syntax.place,
                )


def _values(subscript: Expr, indices: Indices) -> Iterator[tuple[str, Expr]]:
    yield "", subscript
    for written, (index, ends) in indices.items():
        if isinstance(index, Name) and index.name in subscript.free:
            for end in (end for end in ends if end.known("integer")):
                yield f"at {written} = {end}, ", subscript.substitute({index.name: end})
