"""The one error that a fault in a user's input raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

_EXCERPT = 60


@dataclass(frozen=True, slots=True)
class Place:
    """A stretch of the text that a user wrote."""

    text: str
    start: int
    end: int

    def underlined(self) -> str:
        first, last = max(0, self.start - _EXCERPT), min(self.end, self.start + _EXCERPT)
        line = "".join(" " if c.isspace() else c for c in self.text[first : last + _EXCERPT])
        return f"    {line}\n    {' ' * (self.start - first)}{'^' * max(1, last - self.start)}"


class ClaimError(ValueError):
    """Input that cannot be read: what is wrong, where, and how to write it instead."""

    def __init__(self, problem: str, remedy: str = "", place: Place | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.remedy = remedy
        self.place = place
        self.context: list[str] = []

    def __str__(self) -> str:
        lines = [": ".join([*self.context, self.problem])]
        if self.place:
            lines.append(self.place.underlined())
        if self.remedy:
            lines.append(self.remedy)
        return "\n".join(lines)


class Ambiguous(ClaimError):
    """Text with two readings. The remedy shows how to write each."""


@contextmanager
def within(context: str) -> Iterator[None]:
    """Name the file, claim or key in any `ClaimError` raised inside."""
    try:
        yield
    except ClaimError as error:
        error.context.insert(0, context)
        raise


def did_you_mean(written: str, known: Iterable[str], otherwise: str = "") -> str:
    close = get_close_matches(written, sorted(known), n=1, cutoff=0.7)
    return f"Did you mean `{close[0]}`?" if close else otherwise
