"""A domain: what its members are, and how to construct them."""

from collections.abc import Callable
from dataclasses import dataclass

from referee.language import Call, ClaimError, Expr, Name, Scope, Type, Variable
from referee.language.sizes import constant
from referee.language.terms import ONE, remembered
from referee.vocabulary.template import Template
from referee.vocabulary.word import ALWAYS, Word

INTERVALS = ("()", "[]", "(]", "[)")
"""The names of the domains that are real intervals."""


@dataclass(frozen=True)
class Form:
    """A way to construct members: `value`, for all values of the variables that `let` declares.

    Both may use the domain's parameters. The map is rational, so rational parameters give an exact member.
    A form only proposes: each witness is checked against the domain's own `member`.
    """

    name: str
    value: str
    let: tuple[str, ...]
    square_only: bool = False
    """Whether the form needs the domain's two parameters, its rows and columns, to be equal."""
    weight: float = 1
    """How often the search takes this form, against the domain's others."""


ENTRIES = Form("entries", "", (), weight=6)
"""The form that draws each entry directly."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Domain(Word):
    """A word that gives a domain, as `matrix(m, n)` does."""

    requires: str = ALWAYS
    type: Callable[..., Type]
    """A member's type, from the arguments. Its facts must follow from `member`."""
    member: str
    """This statement holds exactly when a finite `X` of the right shape is a member."""
    forms: tuple[Form, ...] = ()
    """The first reaches every member, and the others its corners. No forms means `ENTRIES`."""

    @property
    def head(self) -> str:
        return "domain"

    @property
    def standard_name(self) -> str:
        """It is empty for an audit's domain, which is never taken for one of ours of the same name."""
        return "" if self.vocabulary.is_own else self.name

    def _kinds(self, count: int, index_count: int) -> tuple[str, ...]:
        if count != len(self.parameters):
            usage = f"{self.name}({', '.join(self.parameter_names)})" if self.parameters else self.name
            raise ClaimError(f"`{self.name}` does not take these arguments", f"Write `{usage}`.")
        return self.parameters

    def _type(self, operands: tuple[Expr, ...]) -> Type:
        type = self.type(*operands)
        if any((size := constant(side)) is not None and size < 1 for side in type.shape):
            raise ClaimError("a matrix needs at least one row and one column")
        return Type("domain", of=(type,))

    def scope(self, args: tuple[Expr, ...], **others: Expr) -> Scope:
        """Reads text about the domain's parameters, at these arguments."""
        parts = dict(zip(self.parameter_names, args, strict=True)) | others
        return Template.of(self.vocabulary.lexicon, parts, self.parameter_names)

    def membership(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        return self.scope(args, X=value).read(self.member)

    def admits(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        """The test of a witness. It need only be sufficient, so it must not decide a quantifier."""
        return self.membership(value, args)


def domain_of(term: Expr) -> Domain:
    assert isinstance(term, Call)
    assert isinstance(term.word, Domain)
    return term.word


@remembered
def membership_test(variable: Variable) -> Expr:
    """It sees the variable's name with no facts, or it would take for granted what it is there to show."""
    bare = Name(variable.name, variable.symbol.type.bare)
    return domain_of(variable.within).admits(bare, variable.args)


@remembered
def contains(domain: Expr, value: Expr) -> Expr:
    """That a value of the right shape is a member. Inside a proof, a matrix may have no rows."""
    word = domain_of(domain)
    operators, test = word.vocabulary.operators, word.membership(value, domain.args)
    sides = [operators[">="](side, ONE) for side in value.type.shape if side != ONE]
    return operators["and"](*sides, test) if sides else test
