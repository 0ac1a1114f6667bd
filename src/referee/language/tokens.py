"""Text to tokens. Signs pasted from a PDF become their plain forms here."""

import re
import unicodedata
from typing import NamedTuple

from referee.language.errors import ClaimError, Place
from referee.language.limits import MAX_CHARACTERS
from referee.language.remedies import SIGNS

_LOOKALIKES = {"-": "−–—‐‑", "*": "·⋅∙•×∗\u2062", "/": "÷∕⁄", '"': "“”", " ": "\u200b\u2060\u2061\ufeff\xad"}
_PLAIN = {ord(sign): plain for plain, signs in _LOOKALIKES.items() for sign in signs}
_PLAIN |= {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
"""One character for another, so that places stay as they were."""
_SIGNS = {
    "**": "^", "@": "*", "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!=",
    "∈": "in", "∧": "and", "∨": "or", "¬": "not", "∞": "oo", "…": "..", "...": "..",
    "⪯": "⪯", "≼": "⪯", "⪰": "⪰", "≽": "⪰",
}  # fmt: skip
_PASTED = "".join(sign for sign in _SIGNS if not sign.isascii())
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴷᴸᴹᴺ"
_DIGITS = "[0-9]+(?:_[0-9]+)*"
_KEYWORDS = {"and", "or", "not", "if", "else", "in"}
_TOKEN = re.compile(
    rf"""(?P<space>\s+)
    | (?P<sign>\.\.\.?|\*\*|[<>=!]=|[-+*/^@<>=(),:\[\]{{}}]|\.(?![0-9])|[{_PASTED}])
    | (?P<number>(?:{_DIGITS}(?:\.(?!\.)(?:{_DIGITS})?)?|\.{_DIGITS})
                 (?:[eE][-+]?{_DIGITS})?(?:j(?![^\W{_RAISED}]))?)
    | (?P<raised>[{_RAISED}]+|ᵀ|ᴴ)
    | (?P<name>[^\W\d{_RAISED}ᵀᴴ¼-¾⅐-⅞][^\W{_RAISED}ᵀᴴ]*)
    | (?P<string>"[^"]*"|'[^']*')""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str  # number, name, string, sign, raised (the start of a superscript) or end
    text: str
    place: Place


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_CHARACTERS:
        raise ClaimError(f"an expression has at most {MAX_CHARACTERS:,} characters", "Build it with `where`.")
    plain, position, tokens = text if text.isascii() else text.translate(_PLAIN), 0, []
    while position < len(text):
        match = _TOKEN.match(plain, position)
        if not match:
            sign, place = text[position], Place(text, position, position + 1)
            shown = f"`{sign}`" if sign.isprintable() else f"the character U+{ord(sign):04X}"
            raise ClaimError(f"{shown} is not part of the claim language", SIGNS.get(sign, ""), place)
        if match.lastgroup != "space":
            place = Place(text, position, match.end())
            for kind, word in _plain(str(match.lastgroup), match.group()):
                tokens.append(Token(kind, word, place))
        position = match.end()
    return [*tokens, Token("end", "", Place(text, position, position))]


def _plain(kind: str, text: str) -> list[tuple[str, str]]:
    if kind == "string":
        return [(kind, text)]
    if kind == "number":
        # A digit on each side of the point, so that an echo never runs a number into the dots of a range.
        return [(kind, re.sub(r"^(?=\.)|(?<=\.)(?!\d)", "0", text.replace("_", "")))]
    if kind == "raised":
        lowered = unicodedata.normalize("NFKC", text)
        mark, plain = (("sign", "."), lowered) if lowered in ("T", "H") else ((kind, "^"), f"({lowered})")
        return [mark, *((token.kind, token.text) for token in tokenize(plain)[:-1])]
    text = _SIGNS.get(text, text)
    if not text.isascii():
        text = "".join(map(_spelt_out, unicodedata.normalize("NFKC", text)))
    return [("name" if text.isidentifier() and text not in _KEYWORDS else "sign", text)]


def _spelt_out(letter: str) -> str:
    script, _, name = unicodedata.name(letter, "").partition(" LETTER ")
    if not script.startswith("GREEK") or " " in name:
        return letter
    name = name.lower().replace("lamda", "lambda")
    return name.capitalize() if "CAPITAL" in script else name
