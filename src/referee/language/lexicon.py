"""What the language is handed: the words and domains that exist."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from referee.language.syntax import Abbreviation
from referee.language.tree import Expr, Name, Signature


class DomainSignature(Protocol):
    @property
    def name(self) -> str: ...

    def declare(self, name: str, *args: Expr) -> tuple[Name, tuple[Expr, ...]]:
        """A variable of this domain, and the arguments once checked."""


@dataclass(frozen=True)
class Lexicon:
    operators: Mapping[str, Signature]
    """What the grammar itself writes, such as `+` and `entry`, by name."""
    functions: Mapping[str, Signature]
    binders: Mapping[str, Signature]
    """The functions that run over an index, by spelling."""
    domains: Mapping[str, DomainSignature]
    own: Mapping[str, Abbreviation] = field(default_factory=dict)
    """The text of an audit's own definitions, and of its domains' tests, which take the member last."""
