"""Running text with formulas in it, written as HTML, Markdown or LaTeX. Plain strings always stay text."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from referee.report.notation import COMMANDS, Box, to_latex, to_mathml
from referee.report.screen import plain


@dataclass(frozen=True)
class Code:
    text: str

    def __str__(self) -> str:
        return f"`{self.text}`"


@dataclass(frozen=True)
class Reference(Code):
    """The id of a claim in the same report."""


Text = str | Box | Code | list["Text"]


def with_code(message: str) -> Text:
    """One of referee's own messages, in which backticks mark code."""
    return [Code(part) if k % 2 else part for k, part in enumerate(message.split("`"))]


def anchor(id: str) -> str:
    return "claim-" + quote(id, safe="", errors="backslashreplace").replace("%", "~")


@dataclass(frozen=True)
class Writer:
    prose: Callable[[str], str]
    formula: Callable[[Box], str]
    code: Callable[[Code], str]

    def __call__(self, text: object) -> Markup:
        if isinstance(text, Markup):
            return text
        if isinstance(text, list):
            return Markup("").join(map(self, text))
        if isinstance(text, Box):
            return Markup(self.formula(text))
        if isinstance(text, Code):
            return Markup(self.code(text) if text.text.strip() else "")
        return Markup(self.prose(_one_line(str(text))))


def _one_line(text: str) -> str:
    return re.sub(r"[\ud800-\udfff\ufffe\uffff]", "?", plain(re.sub(r"\s+", " ", text)))


def _html_code(code: Code) -> str:
    shown = f"<code>{escape(_one_line(code.text))}</code>"
    return f'<a href="#{anchor(code.text)}">{shown}</a>' if isinstance(code, Reference) else shown


def _markdown_prose(text: str) -> str:
    """Escapes markup, and keeps a line from starting a list and a forge from making links or mentions."""
    text = re.sub(r"[\\`*_\[\]<>|~$&!#]|^[-+=]|(?<=\d)[.)](?= )|:(?=//|\w+:)|(?<=www)\.", r"\\\g<0>", text)
    return text.replace("@", "@\u2060")


def _markdown_formula(box: Box) -> str:
    return "$`{}`$".format(to_latex(box).replace(r"\allowbreak", ""))


def _markdown_code(code: Code) -> str:
    text = _one_line(code.text)
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if len(ticks) > 1 else f"`{text}`"


_LATEX_TEXT = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": r"\texttt{\char18}",
    "[": "{[}",
    "]": "{]}", "*": "{*}", "-": "-{}", "“": "``", "”": "''", "‘": "`", "’": "'", "–": "--", "—": "---",
    "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "ı": r"\i{}",
    "§": r"\S{}",
}  # fmt: skip
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def _latex_character(character: str) -> str:
    """pdfLaTeX stops at a character that it has no font for, so such a one is given by its number."""
    if character in _LATEX_TEXT or character.isascii():
        return _LATEX_TEXT.get(character, character)
    if character in COMMANDS:
        return rf"\ensuremath{{{COMMANDS[character]}}}"
    letter, *marks = [*unicodedata.normalize("NFD", character)]
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _latex_prose(text: str) -> str:
    return re.sub(r"-\{\}(?!-)", "-", "".join(map(_latex_character, text)))


HTML = Writer(escape, lambda box: f'<span class="math">{to_mathml(box)}</span>', _html_code)
MARKDOWN = Writer(_markdown_prose, _markdown_formula, _markdown_code)
LATEX = Writer(
    _latex_prose,
    lambda box: rf"$\displaystyle {to_latex(box)}$",
    lambda code: rf"\texttt{{{_latex_prose(_one_line(code.text))}}}".replace("-", r"-\allowbreak{}"),
)
