"""A set of words and domains. The core is one; a paper or an audit adds its own on top."""

import re
from collections import ChainMap
from collections.abc import Callable
from typing import Any

from referee.language import Expr, Lexicon, Type
from referee.language.syntax import BINDING, Abbreviation
from referee.vocabulary.domain import Domain, Form
from referee.vocabulary.facts import SIDES
from referee.vocabulary.template import Template
from referee.vocabulary.word import Word

_IN_THE_GRAMMAR = (*BINDING, *SIDES, "T", "H", "entry", "slice", "list", "block", "conj", "implies", "iff")
"""These are read or printed by name."""
_IN_RESULTS = ("eye", "zeros", "diag", "sqrt", "mod", "eig_min")
"""Witnesses and their explanations are written with these."""


class Vocabulary:
    """Words are declared by a header that names each argument's kind, as in `sigma(A: matrix, j: integer)`.

    The kinds are statement, scalar, real, integer, size, matrix, square, vector, hermitian and psd. An
    argument that is not known to be of its kind is checked at each point, and has no value where it is not.

    >>> words = Vocabulary(CORE)
    >>> _ = words.define("commutator(A: square, B: square)", "A*B - B*A")
    """

    is_own = False
    """Whether these are an audit's words. They may hide ours, so that a new word does not break an audit."""

    def __init__(self, *bases: "Vocabulary") -> None:
        """It starts with what its bases hold now. An earlier base hides a later one."""
        self.kinds: dict[str, Callable[[Expr], Expr]] = dict(ChainMap(*(base.kinds for base in bases)))
        self.operators: dict[str, Word] = dict(ChainMap(*(base.operators for base in bases)))
        self.functions: dict[str, Word] = dict(ChainMap(*(base.functions for base in bases)))
        for base in reversed(bases):
            self.functions |= base._own_functions()
        self.binders: dict[str, Word] = dict(ChainMap(*(base.binders for base in bases)))
        self.domains: dict[str, Domain] = dict(ChainMap(*(base.domains for base in bases)))
        for base in reversed(bases):
            self.domains |= {name: each for name, each in base.domains.items() if each.vocabulary.is_own}
        self.own: dict[str, Abbreviation] = dict(ChainMap(*(base.own for base in bases)))
        self.lexicon = Lexicon(self.operators, self.functions, self.binders, self.domains, self.own)

    def function(self, header: str, doc: str, **entry: Any) -> Word:
        """A word with a meaning in Python: `floats`, `precise` and `rigorous`, or one that is `shared`."""
        return self._add(self.functions, header, doc=doc, **entry)

    def define(self, header: str, definition: str, doc: str = "", **entry: Any) -> Word:
        """A word in terms of other words, so that it means the same in every system and in proofs.

        `floats` may add a faster routine, which only proposes. A recursive definition needs a `result`.
        """
        return self._add(self.functions, header, doc=doc or f"`{definition}`", definition=definition, **entry)

    def operator(self, header: str, **entry: Any) -> Word:
        return self._add(self.operators, header, doc="", **entry)

    def binder(self, header: str, doc: str, *, index_count: int = 1, **entry: Any) -> Word:
        return self._add(self.binders, header, doc=doc, index_count=index_count, **entry)

    def domain(
        self,
        header: str,
        doc: str,
        type: Callable[..., Type],
        member: str,
        *forms: Form,
        kind: Callable[..., Domain] = Domain,
        **entry: Any,
    ) -> Domain:
        domain = kind(
            **self._headed(header), spelling="", doc=doc, type=type, member=member, forms=forms, **entry
        )
        known = self.domains.get(domain.name)
        if known and (
            known.vocabulary.is_own
            or not self.is_own
            or domain.name == "one of"
            or not domain.name[0].isalpha()
        ):
            raise ValueError(f"there is already a domain called {domain.name}")
        self.domains[domain.name] = domain
        return domain

    def read(self, text: str, /, **parts: Expr) -> Expr:
        """Text in these words, whose names stand for the given terms."""
        return Template.of(self.lexicon, parts).read(text)

    def _add(self, table: dict[str, Word], header: str, spelling: str | None = None, **entry: Any) -> Word:
        meanings = {system: entry.pop(system) for system in entry.keys() & {"floats", "precise", "rigorous"}}
        headed = self._headed(header)
        name = headed["name"]
        word = Word(**headed, spelling=name if spelling is None else spelling, meanings=meanings, **entry)
        taken = {*self.operators, *self.functions, *(binder.name for binder in self.binders.values())}
        if self.is_own:
            taken = {*self._reserved(), *self._own_functions()}
        if name in taken:
            raise ValueError(f"there is already a word called {name}")
        table[word.spelling if table is self.binders else name] = word
        return word

    def _own_functions(self) -> dict[str, Word]:
        return {name: word for name, word in self.functions.items() if word.vocabulary.is_own}

    def _reserved(self) -> set[str]:
        """The names that no own word may hide. A condition may show any that our records are written in."""
        words = (w for w in (*self.operators.values(), *self.functions.values()) if not w.vocabulary.is_own)
        texts = [text for word in words for text in (word.definition, word.requires, word.real_where)]
        texts += [domain.member for domain in self.domains.values() if not domain.vocabulary.is_own]
        return {*_IN_THE_GRAMMAR, *_IN_RESULTS, *self.binders, *re.findall(r"(\w+)\(", " ".join(texts))}

    def _headed(self, header: str) -> dict[str, Any]:
        """The fields that a header gives a word of this vocabulary."""
        name, bracket, rest = header.rpartition("(")
        pairs = [item.split(":") for item in rest.removesuffix(")").split(",")] if bracket else []
        names, kinds = (tuple(pair[side].strip() for pair in pairs) for side in (0, 1))
        return {"name": name or header, "parameter_names": names, "parameters": kinds, "vocabulary": self}


CORE = Vocabulary()
