"""Text to a typed, immutable `Claim`. The language is handed its words, and evaluates nothing."""

from referee.language.claim import Claim, Notes, Statement, Variable, Witness, read_claim
from referee.language.errors import ClaimError, did_you_mean, within
from referee.language.lexicon import Lexicon
from referee.language.reader import Scope
from referee.language.terms import Call, Expr, Lambda, Name, Number, Type

__all__ = [
    "Call",
    "Claim",
    "ClaimError",
    "Expr",
    "Lambda",
    "Lexicon",
    "Name",
    "Notes",
    "Number",
    "Scope",
    "Statement",
    "Type",
    "Variable",
    "Witness",
    "did_you_mean",
    "read_claim",
    "within",
]
