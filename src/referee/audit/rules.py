"""The members of a long family as a rule, such as `g[t] = (9/10)^(210 - t) for t in 1..210`, and back."""

import re
from collections.abc import Sequence
from fractions import Fraction

from referee.language import ClaimError
from referee.language.limits import MAX_TERMS
from referee.language.parser import parse

_LONGEST_LIST, _MOST_RULES = 16, 4
_INTEGER = re.compile(r"((?<![\w.])(?<!e-)\d+(?![\w.]))")
_RULE = re.compile(r"(.+?)\s+for\s+(\w+)\s+in\s+(-?\d+)\s*\.\.\s*(-?\d+)", re.DOTALL)


def as_rules(stem: str, first: int, texts: Sequence[str]) -> str:
    """The members of a family such as `stem = "g["`, or "" if they are few or follow no rule."""
    if len(texts) <= _LONGEST_LIST or any(text.endswith("matrix)") for text in texts):
        return ""
    parts, k = list[str](), 0
    while k < len(texts) and len(parts) < _MOST_RULES:
        length, rule = max(_linear(texts[k:], first + k), _periodic(texts[k:], first + k), key=lambda r: r[0])
        if length > 2:
            parts.append(f"{stem}t] = {rule} for t in {first + k}..{first + k + length - 1}")
        else:
            parts.append(f"{stem}{first + k}] = {texts[k]}")
        k += length if length > 2 else 1
    return ", ".join(parts) if k == len(texts) else ""


def _linear(texts: Sequence[str], first: int) -> tuple[int, str]:
    """The longest start in which each integer stays as it is, or rises or falls with the index."""
    pieces = _INTEGER.split(texts[0])
    numbers, later = [*map(int, pieces[1::2])], [*map(int, _INTEGER.findall(texts[:2][-1]))]
    steps = [b - a for a, b in zip(numbers, later, strict=False)]
    if len(later) != len(numbers) or not {*steps} <= {-1, 0, 1}:
        return 1, texts[0]

    def filled(integers: list[str]) -> str:
        return "".join(a + b for a, b in zip(pieces[::2], [*integers, ""], strict=True))

    pairs = [*zip(numbers, steps, strict=True)]
    made = (filled([str(n + k * step) for n, step in pairs]) for k in range(len(texts)))
    differs = (k for k, text in enumerate(made) if _plain(text) != _plain(texts[k]))
    return next(differs, len(texts)), filled([_in_t(n - first * step, step) for n, step in pairs])


def _plain(text: str) -> Fraction | str:
    """`1/125` may be written as `0.008`."""
    return Fraction(text) if re.fullmatch(r"-?\d{1,20}(\.\d{1,20}|/[1-9]\d{,20})?", text) else text


def _in_t(constant: int, step: int) -> str:
    if step > 0:
        return f"(t {'+' if constant > 0 else '-'} {abs(constant)})" if constant else "t"
    return f"({constant} - t)" if step else str(constant)


def _periodic(texts: Sequence[str], first: int) -> tuple[int, str]:
    """Whether the first member comes again at even intervals, with one other between."""
    period = next((k for k, text in enumerate(texts) if k and text == texts[0]), 0)
    if period < 2 or any(text != texts[k % period > 0] for k, text in enumerate(texts)):
        return 0, ""
    return len(texts), f"{texts[0]} if mod(t, {period}) == {first % period} else {texts[1]}"


def from_rule(name: str, value: str) -> dict[str, str]:
    """The members that a rule gives, or none if the value is no rule."""
    if not (rule := _RULE.fullmatch(value)) or not name.endswith("]"):
        return {}
    index, indices = re.compile(rf"\b{rule[2]}\b"), range(int(rule[3]), int(rule[4]) + 1)
    stem, _, subscripts = name.partition("[")
    if not (0 < len(indices[: MAX_TERMS + 1]) <= MAX_TERMS and index.search(subscripts)):
        remedy = f"Write `{stem}[t] = 1/t for t in 1..20`, with at most {MAX_TERMS:,} members."
        raise ClaimError(f"`{name} = {value}` is not a rule for a family", remedy)
    return {
        str(parse(f"{stem}[{index.sub(str(k), subscripts)}")): index.sub(
            f"({k})" if k < 0 else str(k), rule[1]
        )
        for k in indices
    }
