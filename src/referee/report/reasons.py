"""The words for what a step cites, and which citations are worth a reader's notice."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from referee.kernel.proof import Use
from referee.library import Lemma, library
from referee.report.markup import Code, Reference


@dataclass(frozen=True)
class Math:
    """Text of the claim language. A `link` is a sign and the side that follows it."""

    text: str
    kind: Literal["formula", "let", "where", "link"] = "formula"

    def __str__(self) -> str:
        return self.text


Words = tuple[str | Math | Code, ...]


class Reason(NamedTuple):
    words: Words
    is_telling: bool = True
    """Whether a step that cites it carries an idea."""


INDUCTION = Reason(("the induction hypothesis",))
_SOURCES = {
    "derivative": Reason(("the rules of differentiation",)),
    "limit law": Reason(("the laws of limits",)),
    "enclosure": Reason(("interval arithmetic",)),
    "growth": Reason(("a bound on its terms",)),
    "continuity": Reason(("continuity",), False),
    "computation": Reason(("computation",), False),
    "definition": Reason(("the definitions",), False),
}
_SILENT_SOURCES = ("instance", "congruence", "identity", "finite value")
_SILENT_LEMMAS = re.compile(r"(all|any|real)-.*|.*-(termwise|nonzero)|whole-power|multiply|divide|power-zero")
"""Logic and domains, which no one would cite."""
_PLAIN_LEMMAS = {
    "(matrix-)?power-(step|sum|of-.*)|square-root": "the laws of powers",
    ".*-(first|last)": "taking out one term",
    ".*-entr(y|ies)(-shifted)?|entrywise": "comparing entries",
    ".*-signs?|zero-product": "the signs of its terms",
}
_KINDS = (
    "inequality|inequalities|theorem|formulas?|identity|identities|lemma|integral|rule|bounds|"
    "decomposition|expansion|conditions"
)
_TITLE = re.compile(
    rf"(?:The |(?=[A-Z].*'s ))(?:(?!of |is )[\w*'-]+ ){{1,5}}?(?:{_KINDS})(?=[,:.]| (?:for|in|on|along|\())"
)
_LONGEST_QUOTATION = 80
_MOST_QUOTATIONS = 2


def reason_for(use: Use) -> Reason | None:
    """None for an earlier step, and for what goes without saying."""
    if use.source == "step":
        if use.name == "induction":
            return INDUCTION
        return Reason(("the hypotheses",), False) if use.name.startswith("hypothesis ") else None
    if use.source == "claim":
        return Reason((Reference(use.name),))
    if use.source != "lemma":
        return None if use.source in _SILENT_SOURCES else _SOURCES.get(use.source, Reason((use.source,)))
    if not (lemma := library().get(use.name)):
        return Reason(("the lemma ", Code(use.name)))
    if _SILENT_LEMMAS.fullmatch(lemma.name):
        return None
    for names, words in _PLAIN_LEMMAS.items():
        if re.fullmatch(names, lemma.name):
            return Reason((words,), False)
    return Reason(title_of(lemma), not (lemma.triggers or lemma.says.startswith("The definition")))


def title_of(lemma: Lemma) -> Words:
    """The name with which its description starts; or else that description, if it is short.

    >>> title_of(library()["vector-cauchy-schwarz"]), title_of(library()["sum-monotone"])
    (('the Cauchy-Schwarz inequality',), ('“a sum grows with its terms”',))
    """
    if named := _TITLE.match(lemma.says) or re.match(r"The definition of [^,:.`]+(?=[,:.])", lemma.says):
        return (_in_a_sentence(named[0]),)
    sentence = re.split(r"[.:](?: |$)| \(DLMF", lemma.says)[0].replace("`", "")
    if re.search(r"\(\d{4}\)", sentence):
        return (sentence,)
    if len(sentence) > _LONGEST_QUOTATION:
        return "the lemma ", Code(lemma.name)
    return (f"“{_in_a_sentence(sentence)}”",)


def _in_a_sentence(text: str) -> str:
    """A person's name keeps its capital."""
    is_name = re.match(r"\w+('s|, [A-Z]| and [A-Z]|-[A-Z]|$| [A-Z]\w+'s)", text) and text[:4] != "The "
    return text if is_name else text[:1].lower() + text[1:]


def is_named(reason: Words) -> bool:
    return not str(reason[0]).startswith("“")


def shortened(reasons: list[Words]) -> list[Words]:
    """Each once, and those with names first. Of many without, the rest are counted."""
    named, others = ([each for each in dict.fromkeys(reasons) if is_named(each) == k] for k in (True, False))
    if len(others) > _MOST_QUOTATIONS:
        others[1:] = [(f"{len(others) - 1} other lemmas",)]
    return named + others


def listed(items: list[Words], last: str = " and ") -> Words:
    """As in `a, b and c`."""
    signs = [""] + [", "] * (len(items) - 2) + [last]
    return tuple(word for sign, item in zip(signs, items, strict=False) for word in (sign, *item) if word)
