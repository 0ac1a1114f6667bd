"""Hypotheses that only bound a variable's entries, so that they can be met by construction."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.language import Expr, Name
from referee.language.sizes import same_size
from referee.language.terms import ONE
from referee.vocabulary import CORE


class End(NamedTuple):
    name: str
    is_upper: bool
    value: Expr
    is_strict: bool


Ranges = dict[Expr, Expr]
"""The last value of each index that runs from 1."""


def assumed_ends(hypothesis: Expr, ranges: Ranges | None = None) -> Iterator[End]:
    """From `m >= 12`, `max(abs(g[t]), (t, 1, T)) <= 1`, `all(v[i] > 0, (i, 1, n))` and the like."""
    ranges, head = ranges or {}, hypothesis.head
    if head == "and":
        for part in hypothesis.args:
            yield from assumed_ends(part, ranges)
    elif head == "all" and hypothesis.args[1] == ONE:
        yield from assumed_ends(hypothesis.body, ranges | {hypothesis.indices[0]: hypothesis.args[2]})
    elif head in ("<", "<=", ">", ">="):
        smaller, larger = hypothesis.args[:: 1 if head[0] == "<" else -1]
        for node, value, is_upper in ((smaller, larger, True), (larger, smaller, False)):
            if not any(part.indices or part in ranges for part in value.walk()):
                yield from _ends(node, End("", is_upper, value, len(head) == 1), ranges)


def _ends(node: Expr, end: End, ranges: Ranges) -> Iterator[End]:
    if node.head == ("max_over" if end.is_upper else "min_over") and node.args[1] == ONE:
        yield from _ends(node.body, end, ranges | {node.indices[0]: node.args[2]})
    elif node.head == "abs" and end.is_upper:
        yield from _ends(node.args[0], end, ranges)
        below = end._replace(is_upper=False, value=CORE.operators["negate"](end.value))
        yield from _ends(node.args[0], below, ranges)
    elif isinstance(node, Name) and not ranges and node.known("real"):
        yield end._replace(name=node.name)
    elif node.head == "entry" and isinstance(matrix := node.args[0], Name) and matrix.known("real"):
        i, j = node.args[1:]
        lasts = [ONE if index == ONE else ranges.get(index) for index in (i, j)]
        whole = all(
            last and same_size(last, side) for last, side in zip(lasts, matrix.type.shape, strict=True)
        )
        if whole and i != j and ranges.keys() <= {i, j}:
            yield end._replace(name=matrix.name)
