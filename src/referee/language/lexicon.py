"""What the language is handed: the words and domains that exist."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.language.syntax import Abbreviation
from referee.language.terms import Signature


@dataclass(frozen=True)
class Lexicon:
    operators: Mapping[str, Signature]
    """What the grammar itself writes, such as `+` and `entry`, by name."""
    functions: Mapping[str, Signature]
    binders: Mapping[str, Signature]
    """The functions that run over an index, by spelling."""
    domains: Mapping[str, Signature]
    own: Mapping[str, Abbreviation] = field(default_factory=dict)
    """The text of an audit's own definitions, and of its domains' tests, which take the member last."""
