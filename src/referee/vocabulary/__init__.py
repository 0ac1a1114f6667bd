"""The words and domains, and the one evaluator."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

from referee.vocabulary.domain import Domain, Form, contains, domain_of
from referee.vocabulary.evaluator import Frame, evaluate
from referee.vocabulary.registry import CORE, Vocabulary
from referee.vocabulary.word import ALWAYS, Partial, Word, word_of

__all__ = [
    "ALWAYS",
    "CORE",
    "Domain",
    "Form",
    "Frame",
    "Partial",
    "Vocabulary",
    "Word",
    "contains",
    "domain_of",
    "evaluate",
    "standard",
    "word_of",
]

# Each of these enters its words in CORE as it is imported.
for _module in (
    "guards",
    "algebra",
    "logic",
    "elementary",
    "special",
    "piecewise",
    "ranges",
    "building",
    "matrices",
    "calculus",
    "domains",
    "sequences",
    "learning",
    "functions.classes",
    "functions.formulas",
    "functions.splines",
    "functions.tables",
):
    import_module(f"{__name__}.{_module}")


@cache
def standard() -> Vocabulary:
    """The core, with the `WORDS` of each module that is registered under the entry point `referee.words`."""
    return Vocabulary(CORE, *(entry.load().WORDS for entry in entry_points(group="referee.words")))
