"""An audit's own functions and domains, declared with text and public names alone."""

from dataclasses import dataclass, fields
from typing import Any

from referee import vocabulary
from referee.language import ClaimError, Expr, Type, did_you_mean
from referee.language.parser import parse, parse_let
from referee.language.syntax import Abbreviation, Let
from referee.language.terms import COMPLEX, INTEGER, NONNEGATIVE, REAL, STATEMENT
from referee.vocabulary import CORE, Domain, Form, Word, domain_of

_RESULTS = {
    "complex": COMPLEX,
    "real": REAL,
    "nonnegative": NONNEGATIVE,
    "integer": INTEGER,
    "statement": STATEMENT,
}


class Vocabulary(vocabulary.Vocabulary):
    """The `WORDS` of an audit's `words.py`, on top of the standard ones.

    >>> WORDS = Vocabulary()
    >>> _ = WORDS.define("commutator(A: square, B: square)", "A*B - B*A")
    """

    is_own = True

    def __init__(self, *bases: vocabulary.Vocabulary) -> None:
        super().__init__(*bases, vocabulary.standard())

    def define(self, header: str, definition: str, doc: str = "", **entry: Any) -> Word:
        word = super().define(header, definition, doc, **_with_result(entry))
        self.own[word.name] = Abbreviation(word.name, word.parameter_names, parse(definition))
        return word

    def function(self, header: str, doc: str = "", **entry: Any) -> Word:
        """A word with a meaning in Python, on which verdicts rely. `result` may be a name, such as `real`."""
        return super().function(header, doc, **_with_result(entry))

    def subset(self, header: str, of: str, member: str, form: Form, *corners: Form, doc: str = "") -> Domain:
        """The domain of the `X` in `of` for which `member` holds. `form` constructs every one of them.

        >>> projection = Form("any", "A*pinv(A)", ("A in matrix(m, m)",))
        >>> _ = Vocabulary().subset("projection(m: size)", "symmetric(m)", "X*X == X", projection)
        """
        wider = parse_let(f"X in {of}")
        if wider.domain not in self.domains:
            raise ClaimError(f"`{wider.domain}` is not a domain", did_you_mean(wider.domain, self.domains))

        def type(*args: Expr) -> Type:
            return subset.scope(args).declared(wider).type.of[0]

        plain = self.domain(header, doc or f"`{member}`", type, member, form, *corners)
        subset = self.domains[plain.name] = _Subset(
            **{f.name: getattr(plain, f.name) for f in fields(plain)}, wider=wider
        )
        self.own[plain.name] = Abbreviation(plain.name, (*plain.parameter_names, "X"), parse(member))
        return subset


def _with_result(entry: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(result := entry.get("result"), str):
        return entry
    if result not in _RESULTS:
        raise ClaimError(f"`{result}` is not a result", f"Write one of: {', '.join(_RESULTS)}.")
    return entry | {"result": _RESULTS[result]}


@dataclass(frozen=True, eq=False, kw_only=True)
class _Subset(Domain):
    wider: Let

    def membership(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        wider = self.scope(args).declared(self.wider)
        return CORE.operators["and"](
            domain_of(wider).membership(value, wider.args), super().membership(value, args)
        )
