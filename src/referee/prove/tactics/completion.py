"""A bounded completion of the relations between matrices that do not commute, as in Buchberger's algorithm.

Each relation remembers how it came from earlier ones, so that it can be stated as a step.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, reduce
from heapq import heappop, heappush
from itertools import count
from operator import add

from referee.kernel.polynomial import IMAGINARY, UNITY, Combination, Polynomial, Product, single

_LONGEST_PRODUCT = 9


def _longest_first(matrix: Combination) -> list[tuple[Product, Polynomial]]:
    return sorted(matrix.terms, key=lambda term: (len(term[0]), term[0]), reverse=True)


@dataclass(eq=False)
class Relation:
    """`matrix` vanishes: as the sum of `parts`, or if there are none as something given."""

    matrix: Combination
    parts: list["Multiple"] = field(default_factory=list)

    @cached_property
    def leading(self) -> tuple[Product, Polynomial]:
        return _longest_first(self.matrix)[0]


@dataclass(frozen=True)
class Multiple:
    """`factor * left * relation * right`"""

    factor: Polynomial
    left: Product
    relation: Relation
    right: Product = ()

    @property
    def matrix(self) -> Combination:
        middle = self.relation.matrix
        return (
            single(self.left, middle.rows).scaled(self.factor) * middle * single(self.right, middle.columns)
        )


def _quotient(a: Polynomial, b: Polynomial) -> Polynomial | None:
    """If b is a number, or a is a number times b."""
    if (size := (b * b.conjugate()).value) is not None:
        return (a * b.conjugate()).over(size)
    ratio = UNITY.times(Fraction(a.terms[-1][1]) / b.terms[-1][1])
    return next((c for c in (ratio, ratio * IMAGINARY, -ratio * IMAGINARY) if c * b == a), None)


class Rules:
    def __init__(self) -> None:
        self.rules: dict[Product, Relation] = {}
        self._pending: list[tuple[int, int, list[Multiple]]] = []
        self._numbers = count()

    def give(self, relation: Relation) -> None:
        self._queue(0, [Multiple(UNITY, (), relation)])

    def _queue(self, size: int, parts: list[Multiple]) -> None:
        heappush(self._pending, (size, next(self._numbers), parts))

    def reduced(self, matrix: Combination) -> tuple[Combination, list[Multiple]]:
        """A remainder, and the multiples of relations that were taken away to leave it."""
        taken = []
        while found := next(self._divisions(matrix), None):
            matrix -= found.matrix
            taken.append(found)
        return matrix, taken

    def _divisions(self, matrix: Combination) -> Iterator[Multiple]:
        for product, factor in _longest_first(matrix):
            length = len(product)
            for i, j in ((i, i + size) for size in range(1, length + 1) for i in range(length - size + 1)):
                if (rule := self.rules.get(product[i:j])) and (c := _quotient(factor, rule.leading[1])):
                    yield Multiple(c, product[:i], rule, product[j:])

    def advance(self, *, given_only: bool = False) -> bool:
        """Adds one rule, from a relation that is given or from an overlap of two. False if none is left."""
        while self._pending and not (given_only and self._pending[0][0]):
            parts = heappop(self._pending)[2]
            matrix, taken = self.reduced(reduce(add, (part.matrix for part in parts)))
            parts += [replace(multiple, factor=-multiple.factor) for multiple in taken]
            new = parts[0].relation if len(parts) == 1 else Relation(matrix, parts)
            if matrix.terms and (leading := new.leading[0]) and leading not in self.rules:
                self.rules[leading] = new
                for old in list(self.rules.values()):
                    self._overlap(new, old)
                    self._overlap(old, new)
                return True
        return False

    def _overlap(self, a: Relation, b: Relation) -> None:
        """Where b's leading product starts inside a's."""
        (u, x), (v, y) = a.leading, b.leading
        for start in range(a is b, len(u)):
            shared = min(len(u) - start, len(v))
            length = len(u) + len(v) - shared
            if u[start : start + shared] == v[:shared] and length <= _LONGEST_PRODUCT:
                self._queue(
                    length, [Multiple(y, (), a, v[shared:]), Multiple(-x, u[:start], b, u[start + shared :])]
                )
