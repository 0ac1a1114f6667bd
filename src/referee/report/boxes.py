"""The ways of putting boxes together, which know nothing of the claim language."""

from collections.abc import Iterable

from referee.report.notation import Box, row

NOTHING = row()


def unbroken(box: Box) -> Box:
    """It stays in one piece inside a row, so a leading minus is spaced as a sign."""
    return Box("row", parts=(box,))


def in_prose(text: str) -> Box:
    return Box("prose", text)


def in_brackets(box: Box, brackets: str = "()") -> Box:
    return Box("fence", brackets, (box,))


def with_scripts(base: Box, lower: Box = NOTHING, upper: Box = NOTHING) -> Box:
    return Box("scripts", parts=(base, lower, upper)) if lower or upper else base


def subscripted(base: Box, lower: Box) -> Box:
    """A base that already has a subscript or an exponent goes in brackets."""
    return with_scripts(in_brackets(base) if lower and base.kind == "scripts" else base, lower)


def separated(boxes: Iterable[Box], between: Box | str = ",") -> Box:
    return row(*[each for box in boxes for each in (between, box)][1:])
