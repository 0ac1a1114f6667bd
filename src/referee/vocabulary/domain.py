"""A domain: what its members are, and how to construct them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from referee.language import ClaimError, Expr, Name, Scope, Type
from referee.language.sizes import constant
from referee.vocabulary.template import Template

if TYPE_CHECKING:
    from referee.vocabulary.registry import Vocabulary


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
    """For a domain whose two parameters are rows and columns."""
    weight: float = 1
    """How often the search takes this form, against the domain's others."""


ENTRIES = Form("entries", "", (), weight=6)
"""The form that draws each entry directly."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Domain:
    name: str
    doc: str
    vocabulary: "Vocabulary" = field(repr=False)
    parameter_names: tuple[str, ...]
    parameters: tuple[str, ...]
    type: Callable[..., Type]
    """A member's type, from the arguments. Its facts must follow from `member`."""
    member: str
    """Exactly when a finite `X` of the right shape is a member."""
    forms: tuple[Form, ...] = ()
    """The first reaches every member, and the others its corners. No forms means `ENTRIES`."""

    def declare(self, name: str, *args: Expr) -> tuple[Name, tuple[Expr, ...]]:
        if len(args) != len(self.parameters):
            usage = f"{self.name}({', '.join(self.parameter_names)})" if self.parameters else self.name
            raise ClaimError(f"`{self.name}` does not take these arguments", f"Write `{usage}`.")
        args = tuple(
            self.vocabulary.kinds[kind](arg) for arg, kind in zip(args, self.parameters, strict=True)
        )
        type = self.type(*args)
        if any((size := constant(side)) is not None and size < 1 for side in type.shape):
            raise ClaimError("a matrix needs at least one row and one column")
        return Name(name, type), args

    def scope(self, args: tuple[Expr, ...], **others: Expr) -> Scope:
        """Reads text about the domain's parameters, at these arguments."""
        parts = dict(zip(self.parameter_names, args, strict=True)) | others
        return Template.of(self.vocabulary.lexicon, parts, self.parameter_names)

    def membership(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        return self.scope(args, X=value).read(self.member)
