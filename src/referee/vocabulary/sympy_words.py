"""Our words in SymPy and SymPy's functions as our words, from the field `sympy` of each record."""

from functools import cache
from typing import Any

from referee.vocabulary.registry import CORE
from referee.vocabulary.word import Word


def in_sympy(word: Word, *args: Any) -> Any:
    import sympy

    theirs = getattr(sympy, word.sympy)
    return theirs(*args) if args else theirs


def word_for(term: Any) -> Word | None:
    """The word that means what the head of a SymPy term does. It goes by the class, and never by a name."""
    word = _by_class().get(type(term))
    if word and (len(term.args) == len(word.parameters) or "..." in word.usage):
        return word
    return None


@cache
def _by_class() -> dict[Any, Word]:
    words = (word for word in (*CORE.operators.values(), *CORE.functions.values()) if word.sympy)
    return {in_sympy(word) if word.parameters else type(in_sympy(word)): word for word in words}
