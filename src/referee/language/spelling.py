"""Spellings that our grammar shares with another notation, in which they mean something else."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from referee.language.errors import Ambiguous
from referee.language.sizes import same_size
from referee.language.syntax import Syntax
from referee.language.terms import Expr

Names = Callable[[str], bool]


def vet(syntax: Syntax, node: Expr, is_name: Names, is_index: Names) -> None:
    """`node` is what `syntax` was read as."""
    match syntax.form:
        case "number":
            _number(syntax, is_name)
        case "name" if not is_index(syntax.text):
            _subscript(syntax, is_index)
        case "chain":
            _inequations(syntax, node)
        case "list":
            _entries(syntax)
        case "^" if node.is_matrix and syntax.parts[1].form == "name" and not syntax.parts[1].bracketed:
            if syntax.parts[1].text in ("T", "H"):
                raise _transpose_or_power(syntax.parts[0], syntax.parts[1].text)
        case "attribute" if _typed(syntax).endswith(("ᵀ", "ᴴ")):
            is_scalar = node.args[0].head == "as_matrix"
            if is_scalar or (is_name(syntax.text) and same_size(node.rows, node.columns)):
                raise _transpose_or_power(syntax.parts[0], syntax.text)


def _typed(syntax: Syntax) -> str:
    return syntax.place.text[syntax.place.start : syntax.place.end] if syntax.place else ""


def _between(left: Syntax, right: Syntax) -> str:
    return left.place.text[left.place.end : right.place.start] if left.place and right.place else ""


def _number(syntax: Syntax, is_name: Names) -> None:
    text, place = syntax.text, syntax.place
    before = place.text[max(0, place.start - 2) : place.start] if place else ""
    if re.fullmatch(r"\d,", before) and re.match(r"0\d", text):
        raise Ambiguous(
            "this comma parts two numbers, but looks like part of one",
            "Write a number with no comma, as in `1000` or `0.05`.",
        )
    # Nobody writes a factor of 1, so `1j` and `1e-6` are plain.
    if text.endswith("j") and text != "1j" and is_name("j"):
        raise Ambiguous(
            f"`{text}` is an imaginary number, but `j` is also a name here",
            f"Write `{text[:-1]}*j` for the product, or `{text[:-1]}*1j` for the imaginary number.",
        )
    if (found := re.fullmatch(r"([\d.]+)([eE])([-+]?)(\d+)", text)) and found[1] != "1":
        factor, letter, sign, digits = found.groups()
        name, rest = (letter, f" {sign} {digits}") if sign else (letter + digits, "")
        if is_name(name):
            raise Ambiguous(
                f"`{text}` is one number, but `{name}` is also a name here",
                f"Write `{factor}*{name}{rest}` for the product, "
                f"or `{factor}*10^{sign.strip('+')}{digits}` for the number.",
            )


def _subscript(syntax: Syntax, is_index: Names) -> None:
    if found := re.fullmatch(r"(.+?)(?:_([^_]+)|([ᵢⱼₐ-ₜᵣᵤᵥ]+))", _typed(syntax)):
        lowered = unicodedata.normalize("NFKC", found[2] or found[3])
        if is_index(lowered) or (len(lowered) == 2 and all(map(is_index, lowered))):
            indices = lowered if is_index(lowered) else ", ".join(lowered)
            raise Ambiguous(
                f"`{found[0]}` is one name, and does not change with the index",
                f"For an entry, declare `{found[1]}` as an array and write `{found[1]}[{indices}]`. "
                "For a constant, give it another name.",
            )


def _inequations(syntax: Syntax, node: Expr) -> None:
    if "!= !=" in syntax.text:
        raise Ambiguous(
            "a chain of `!=` compares only neighbours, and may be meant for all pairs",
            "Write each pair: `a != b and b != c and a != c`.",
        )
    links = node.args if node.head == "and" else (node,)
    for (left, right), link in zip(pairwise(syntax.parts), links, strict=True):
        if re.match(r"\)*!=", gap := _between(left, right)) and link.args[0].known("integer"):
            # `i!=j` and `n!=0` are plain.
            is_formula = bool(link.args[0].free & link.args[1].free) or not link.free
            if is_formula or "!= " in gap:
                raise Ambiguous(
                    "this `!=` may be a factorial before an equals sign",
                    f"Write `factorial({left}) == {right}`, or with spaces `{left} != {right}`.",
                )


def _entries(row: Syntax) -> None:
    for entry in row.parts:
        while entry.form in ("+", "-"):
            if re.fullmatch(r"\)*\s+[-+−]\(*", _between(*entry.parts)):
                left, right = entry.parts
                raise Ambiguous(
                    "this may be one entry or two",
                    f"Write `{left}, {entry.form.strip('+')}{right}` for two entries, or `{entry}` for one.",
                    entry.place,
                )
            entry = entry.parts[0]


def _transpose_or_power(base: Syntax, letter: str) -> Ambiguous:
    flipped = Syntax("attribute", letter, (base,))
    power = Syntax("^", parts=(base, replace(Syntax("name", letter), bracketed=True)))
    kind = "transpose" if letter == "T" else "adjoint"
    return Ambiguous(
        f"this may be the {kind} or a power", f"Write `{flipped}` for the {kind}, or `{power}` for the power."
    )
