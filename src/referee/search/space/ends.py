"""Hypotheses that only bound a variable's entries, so that they can be met by construction."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.language import Expr, Name
from referee.language.sizes import same_size
from referee.language.terms import ONE, spine
from referee.vocabulary import CORE


class End(NamedTuple):
    name: str
    is_upper: bool
    value: Expr
    is_strict: bool


Ranges = dict[Expr, tuple[Expr, ...]]
"""The first and last value of each index."""


def assumed_ends(hypothesis: Expr, ranges: Ranges | None = None) -> Iterator[End]:
    """The ends set by `m >= 12`, `max(abs(g[t]), (t, 1, T)) <= 1`, `all(v[i] > 0, i in 1..n)` and so on."""
    ranges, head = ranges or {}, hypothesis.head
    if head == "and":
        for part in hypothesis.args:
            yield from assumed_ends(part, ranges)
    elif head == "all":
        yield from assumed_ends(hypothesis.body, ranges | {hypothesis.indices[0]: hypothesis.ends})
    elif head in ("<", "<=", ">", ">="):
        smaller, larger = hypothesis.args[:: 1 if head[0] == "<" else -1]
        for node, value, is_upper in ((smaller, larger, True), (larger, smaller, False)):
            if not any(part.indices or part in ranges for part in value.walk()):
                yield from _ends(node, End("", is_upper, value, len(head) == 1), ranges)


def _ends(node: Expr, end: End, ranges: Ranges) -> Iterator[End]:
    if node.head == ("max_over" if end.is_upper else "min_over"):
        yield from _ends(node.body, end, ranges | {node.indices[0]: node.ends})
    elif node.head == "abs" and end.is_upper:
        yield from _ends(node.args[0], end, ranges)
        below = end._replace(is_upper=False, value=CORE.operators["negate"](end.value))
        yield from _ends(node.args[0], below, ranges)
    elif isinstance(node, Name) and not ranges and node.known("real"):
        yield end._replace(name=node.name)
    elif node.head in ("entry", "member") and not node.is_matrix:
        # An entry of a member has the family's indices, and then the matrix's.
        whole, places = spine(node.args[0] if node.head == "entry" else node)
        spans, type = list[tuple[Expr, ...]](), whole.type
        while type.ends:
            spans, type = [*spans, type.ends], type.of[1]
        if node.head == "entry":
            places, spans = (*places, *node.args[1:]), [*spans, *((ONE, side) for side in type.shape)]
        if isinstance(whole, Name) and "real" in type.facts and _runs_over(places, spans, ranges):
            yield end._replace(name=whole.name)


def _runs_over(places: Sequence[Expr], spans: Sequence[tuple[Expr, ...]], ranges: Ranges) -> bool:
    """Whether the places take every value between their ends, each independently of the others."""
    indices = [place for place in places if place in ranges]
    if len(places) != len(spans) or not len(ranges) == len(indices) == len(set(indices)):
        return False
    taken = (ranges.get(place, (place, place)) for place in places)
    return all(all(map(same_size, ends, span)) for ends, span in zip(taken, spans, strict=True))
