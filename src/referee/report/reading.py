"""Shows how a user's file of numbers was read, since no reader can tell a header `0` from a tap."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from referee.report.screen import Row

SHOWN = 6


def first(values: Sequence[complex]) -> list[float | str]:
    """JSON has no complex numbers, so they are given as text."""
    return [str(complex(x)).strip("()") if x.imag else float(x.real) for x in values[:SHOWN]]


def listed(values: Sequence[object], total: int) -> str:
    texts = [f"{value:.12g}" if isinstance(value, float) else str(value) for value in values[:SHOWN]]
    return ", ".join([*texts, *["..."] * (total > len(texts))])


def label_rows(summary: Mapping[str, Any]) -> Iterator[Row]:
    """What was taken for text, and not for numbers."""
    for key, label in {"header": "Header", "row_names": "Row names"}.items():
        if texts := [f"`{text[:80]}`" for text in summary[key]]:
            yield Row(f"{label}, not read as numbers: {listed(texts, len(texts))}")
