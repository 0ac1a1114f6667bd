"""Polynomials in matrices that do not commute, and a bounded completion of the relations between them.

Each relation remembers how it came from earlier ones, so that it can be stated as a step.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count

from referee.kernel.polynomial import IMAGINARY, NOUGHT, UNITY, Polynomial

Word = tuple[int, ...]
Terms = dict[Word, Polynomial]
"""Words in numbered letters, with scalar coefficients."""

_LONGEST_WORD = 9


@dataclass(frozen=True)
class Multiple:
    """`factor * left * relation * right`"""

    factor: Polynomial
    left: Word
    relation: "Relation"
    right: Word = ()


@dataclass(eq=False)
class Relation:
    """`terms` vanish: as the sum of `parts`, or if there are none as something given."""

    terms: Terms
    parts: list[Multiple] = field(default_factory=list)

    @property
    def leading(self) -> Word:
        return max(self.terms, key=_order)


def _order(word: Word) -> tuple[int, Word]:
    return len(word), word


def added(a: Terms, b: Terms, factor: Polynomial = UNITY, left: Word = (), right: Word = ()) -> Terms:
    """`a + factor*left*b*right`"""
    result = dict(a)
    for word, coefficient in b.items():
        result[left + word + right] = result.get(left + word + right, NOUGHT) + factor * coefficient
    return {word: coefficient for word, coefficient in result.items() if coefficient.terms}


def multiplied(a: Terms, b: Terms) -> Terms:
    result: Terms = {}
    for word, coefficient in a.items():
        result = added(result, b, coefficient, word)
    return result


def _quotient(a: Polynomial, b: Polynomial) -> Polynomial | None:
    """If b is a number, or a is a number times b."""
    if (size := (b * b.conjugate()).value) is not None:
        return (a * b.conjugate()).over(size)
    ratio = UNITY.times(Fraction(a.terms[-1][1]) / b.terms[-1][1])
    return next((c for c in (ratio, ratio * IMAGINARY, -ratio * IMAGINARY) if c * b == a), None)


class Rules:
    def __init__(self) -> None:
        self.rules: dict[Word, Relation] = {}
        self._pending: list[tuple[int, int, list[Multiple]]] = []
        self._numbers = count()

    def give(self, relation: Relation) -> None:
        if relation.terms:
            self._queue(0, [Multiple(UNITY, (), relation)])

    def _queue(self, size: int, parts: list[Multiple]) -> None:
        heappush(self._pending, (size, next(self._numbers), parts))

    def reduced(self, terms: Terms) -> tuple[Terms, list[Multiple]]:
        """A remainder, and the multiples of relations that were taken away to leave it."""
        taken = []
        while found := next(self._divisions(terms), None):
            terms = added(terms, found.relation.terms, -found.factor, found.left, found.right)
            taken.append(found)
        return terms, taken

    def _divisions(self, terms: Terms) -> Iterator[Multiple]:
        for word in sorted(terms, key=_order, reverse=True):
            for i, j in (
                (i, i + size) for size in range(1, len(word) + 1) for i in range(len(word) - size + 1)
            ):
                if (rule := self.rules.get(word[i:j])) and (
                    c := _quotient(terms[word], rule.terms[word[i:j]])
                ):
                    yield Multiple(c, word[:i], rule, word[j:])

    def advance(self, *, given_only: bool = False) -> bool:
        """Adds one rule, from a relation that is given or from an overlap of two. False if none is left."""
        while self._pending and not (given_only and self._pending[0][0]):
            parts, terms = heappop(self._pending)[2], Terms()
            for part in parts:
                terms = added(terms, part.relation.terms, part.factor, part.left, part.right)
            terms, taken = self.reduced(terms)
            if not terms:
                continue
            parts = parts + [Multiple(-m.factor, m.left, m.relation, m.right) for m in taken]
            new = parts[0].relation if len(parts) == 1 else Relation(terms, parts)
            if new.leading and new.leading not in self.rules:
                self.rules[new.leading] = new
                for old in list(self.rules.values()):
                    self._overlap(new, old)
                    self._overlap(old, new)
                return True
        return False

    def _overlap(self, a: Relation, b: Relation) -> None:
        """Where b's leading word starts inside a's."""
        u, v = a.leading, b.leading
        for start in range(a is b, len(u)):
            shared = min(len(u) - start, len(v))
            whole = u + v[shared:]
            if u[start : start + shared] == v[:shared] and len(whole) <= _LONGEST_WORD:
                first = Multiple(b.terms[v], (), a, v[shared:])
                self._queue(len(whole), [first, Multiple(-a.terms[u], u[:start], b, u[start + shared :])])
