"""A formula laid out as boxes, and those boxes written as LaTeX and as MathML."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape

THIN, WIDE = "\u2009", "\u2003"
"""A row takes these spaces as signs."""

_SMALL = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi"
    " chi psi omega"
)
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = {
    name: unicodedata.lookup(f"greek {case} letter {name.lower().replace('lambda', 'lamda')}")
    for case, names in (("small", _SMALL), ("capital", _CAPITAL))
    for name in names.split()
}
COMMANDS = {letter: f"\\{name}" for name, letter in GREEK.items()} | {
    "ε": r"\varepsilon", "φ": r"\varphi", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∈": r"\in",
    "−": "-", "⋅": r"\cdot", "×": r"\times", "⊗": r"\otimes", "∘": r"\circ", "∗": r"\ast", "∞": r"\infty",
    "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow", "→": r"\to", "⪰": r"\succeq", "…": r"\ldots", "∑": r"\sum",
    "∏": r"\prod", "∫": r"\int", "‖": r"\Vert", "|": r"\vert", "⌊": r"\lfloor", "⌋": r"\rfloor",
    "⌈": r"\lceil", "⌉": r"\rceil", "⟨": r"\langle", "⟩": r"\rangle", "⊤": r"\top", "ℝ": r"\mathbb{R}",
    "ℂ": r"\mathbb{C}", "ℤ": r"\mathbb{Z}", "<": "<", ">": ">", "±": r"\pm", THIN: r"\,",
    WIDE: r"\quad", "⪯": r"\preceq", "≻": r"\succ", "∇": r"\nabla", "∩": r"\cap", "{": r"\{", "}": r"\}",
    "#": r"\#",
}  # fmt: skip
"""LaTeX's spelling of the characters that formulas use."""

_TABLES = ("table", "cases", "stack", "grid")
_BREAKS = set("=≠<>≤≥≈+−⇒⇔⪯")


@dataclass(frozen=True)
class Box:
    """
    | `kind` | `text` | `parts` |
    | --- | --- | --- |
    | letter, word, number, sign, prose | as it is shown | |
    | row | | from left to right |
    | fence | the two brackets | what they enclose |
    | fraction, binomial | | above, below |
    | root, bar | | what it covers |
    | scripts, limits | | base, lower, upper; an empty row for none |
    | table, cases, stack, grid | | rows of cells; a grid has headings first |
    """

    kind: str
    text: str = ""
    parts: tuple["Box", ...] = ()

    def __bool__(self) -> bool:
        return bool(self.text or self.parts)

    @cached_property
    def height(self) -> int:
        """0 for a line of text, 1 for two storeys, and 2 for more."""
        inner = max((part.height for part in self.parts[: 1 if self.kind == "scripts" else None]), default=0)
        if self.kind in _TABLES and len(self.parts) > 1:
            return 2
        return min(2, inner + (self.kind in ("fraction", "binomial", "limits")))


def row(*parts: Box | str) -> Box:
    """A string is a sign."""
    boxes = (Box("sign", part) if isinstance(part, str) else part for part in parts)
    return Box("row", parts=tuple(each for box in boxes for each in _items(box)))


def _items(box: Box) -> tuple[Box, ...]:
    return box.parts if box.kind == "row" else (box,)


def to_latex(box: Box) -> str:
    """The result is for math mode with amsmath and amssymb. It is ASCII, whatever letters the names have."""
    if box.kind in _TABLES:
        texts = [" & ".join(map(to_latex, line.parts)) for line in box.parts]
        lines = r" \\ ".join(texts)
        if box.kind == "grid":
            lines = rf"{texts[0]} \\ \hline " + r" \\ ".join(texts[1:])
            return rf"\begin{{array}}[t]{{{'r' * len(box.parts[0].parts)}}} {lines} \end{{array}}"
        if box.kind == "stack":
            return rf"\substack{{{lines}}}"
        if box.kind == "cases":
            return rf"\begin{{cases}} {lines} \end{{cases}}"
        return rf"\begin{{array}}{{{'c' * len(box.parts[0].parts)}}} {lines} \end{{array}}"
    parts = [to_latex(part) for part in box.parts]
    match box.kind:
        case "row":
            # After a space, TeX would take a minus for a difference.
            return " ".join(parts).replace(r"\quad -", r"\quad {-}")
        case "fence":
            # Brackets of a fixed size let a long formula break inside them.
            sizes = (("", ""), (r"\biggl", r"\biggr"), (r"\left", r"\right"))[box.height]
            opening, closing = (size + _spelt(sign) for size, sign in zip(sizes, box.text, strict=True))
            if not box.height and box.text in ("||", "‖‖"):
                opening, closing = rf"\l{opening[1:]}", rf"\r{closing[1:]}"
            return f"{opening} {parts[0]} {closing}"
        case "fraction" | "binomial":
            return "\\{}{{{}}}{{{}}}".format("frac" if box.kind == "fraction" else "binom", *parts)
        case "root" | "bar":
            return "\\{}{{{}}}".format("sqrt" if box.kind == "root" else "overline", *parts)
        case "scripts" | "limits":
            base, lower, upper = parts
            if box.kind == "limits" and box.parts[0].kind == "word":
                base = rf"\mathop{{{base}}}\limits"
            elif box.parts[0].kind == "scripts":
                base = f"{{{base}}}"
            return base + f"_{{{lower}}}" * bool(lower) + f"^{{{upper}}}" * bool(upper)
        case "word":
            return rf"\mathrm{{{_spelt(box.text)}}}"
        case "prose":
            return rf"\text{{{box.text}}}" + r"\allowbreak" * box.text.endswith(" ")
    return _spelt(box.text)


def _spelt(text: str) -> str:
    known = COMMANDS | {"_": r"\_"}
    return "".join(known.get(c, c if c.isascii() else rf"\mathrm{{[U{ord(c):04X}]}}") for c in text)


def to_mathml(box: Box) -> str:
    """One element for each piece between the places where a line may break, as browsers do not break one."""
    pieces = ("".join(map(_element, piece)) for piece in _pieces(box))
    return "<wbr>".join(f"<math>{piece}</math>" for piece in pieces)


def _pieces(box: Box) -> Iterator[list[Box]]:
    piece: list[Box] = []
    for item in _items(box):
        piece.append(item)
        if len(piece) > 1 and (item.kind == "prose" or (item.kind == "sign" and item.text in _BREAKS)):
            # With nothing after it, a sign would be spaced as a suffix.
            yield [*piece, row()]
            piece = []
    yield piece


def _element(box: Box) -> str:
    text = escape(box.text)
    if box.kind in _TABLES:
        cells = ("".join(f"<mtd>{_element(cell)}</mtd>" for cell in line.parts) for line in box.parts)
        table = f'<mtable class="{box.kind}">' + "".join(f"<mtr>{line}</mtr>" for line in cells) + "</mtable>"
        return f"<mrow><mo>{{</mo>{table}</mrow>" if box.kind == "cases" else table
    inner = "".join(_element(part) for part in box.parts if part or box.kind not in ("scripts", "limits"))
    match box.kind:
        case "fence":
            tag = "<mo>" if box.height else '<mo stretchy="false">'
            return f"<mrow>{tag}{box.text[0]}</mo>{inner}{tag}{box.text[1]}</mo></mrow>"
        case "binomial":
            return f'<mrow><mo>(</mo><mfrac linethickness="0">{inner}</mfrac><mo>)</mo></mrow>'
        case "bar":
            return f'<mrow class="bar">{inner}</mrow>'
        case "scripts" | "limits":
            lower, upper = ("sub", "sup") if box.kind == "scripts" else ("under", "over")
            tag = "m" + lower * bool(box.parts[1]) + upper * bool(box.parts[2])
            return f"<{tag}>{inner}</{tag}>"
        case "word" if len(box.text) == 1:
            return f'<mi mathvariant="normal">{text}</mi>'
        case "prose":
            return "<mtext>{}</mtext>".format(text.replace(" ", "\xa0"))
        case "sign" if box.text in (THIN, WIDE):
            return f'<mspace width="{0.17 if box.text == THIN else 0.7}em"/>'
        case "sign" if box.text in "/:":
            return f"<mn>{text}</mn>"
    tag = {"row": "mrow", "fraction": "mfrac", "root": "msqrt", "sign": "mo", "number": "mn"}.get(
        box.kind, "mi"
    )
    return f"<{tag}>{text}{inner}</{tag}>"
