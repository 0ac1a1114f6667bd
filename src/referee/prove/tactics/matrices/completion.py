"""A bounded completion of equations between matrices that do not commute, as in Buchberger's algorithm.

Each rule remembers the multiples of the given equations that add up to it, and these are its proof.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from flint import fmpq

from referee.prove.combining import Expansion, Monomial, Multiple, Word, add, between

Weights = dict[Multiple, fmpq]

_LONGEST_PRODUCT = 9


def order(monomial: Monomial) -> tuple[int, Word, int, Word]:
    """Multiplying keeps it, so rewriting ends."""
    scalars, word = monomial
    return len(word), word, len(scalars), scalars[::-1]


class Rule(NamedTuple):
    """`difference` vanishes, as it is the sum of the multiples in `weights`."""

    difference: Expansion
    weights: Weights

    @property
    def leading(self) -> Monomial:
        return max(self.difference, key=order)


class Share(NamedTuple):
    """`weight * scalars * before * rule * after`"""

    weight: fmpq
    scalars: Word
    before: Word
    rule: Rule
    after: Word

    @property
    def expansion(self) -> Expansion:
        return add({}, between(self.rule.difference, self.scalars, self.before, self.after), self.weight)


def weights_of(shares: Iterable[Share]) -> Weights:
    total: Weights = {}
    for weight, scalars, before, rule, after in shares:
        for multiple, x in rule.weights.items():
            left, right = before + multiple.before, multiple.after + after
            left, right = (left, right) if multiple.equation.left.is_matrix else (left + right, ())
            moved = multiple._replace(scalars=_sorted(scalars + multiple.scalars), before=left, after=right)
            add(total, {moved: x}, weight)
    return total


def _sorted(scalars: Iterable[int]) -> Word:
    return tuple(sorted(scalars))


def _less(a: Word, b: Word) -> Word:
    return _sorted((Counter(a) - Counter(b)).elements()) if b else a


class Rules:
    def __init__(self) -> None:
        self.count = 0
        self.unsized: list[Rule] = []
        """Multiples of the identity that vanish. Each is of one size, and cannot be put beside every word."""
        self._by_word: dict[Word, list[tuple[Word, Rule]]] = {}
        self._pending: list[tuple[int, int, list[Share]]] = []
        self._numbers = count()

    def give(self, rule: Rule) -> None:
        self._queue(0, [Share(fmpq(1), (), (), rule, ())])

    def _queue(self, size: int, shares: list[Share]) -> None:
        heappush(self._pending, (size, next(self._numbers), shares))

    def reduced(self, expansion: Expansion) -> tuple[Expansion, list[Share]]:
        """A remainder, and the shares of the rules that were taken away to leave it."""
        rest, remainder, taken = dict(expansion), {}, []
        while rest:
            monomial = max(rest, key=order)
            if share := next(self._divisions(monomial, rest[monomial]), None):
                add(rest, share.expansion, fmpq(-1))
                taken.append(share)
            else:
                remainder[monomial] = rest.pop(monomial)
        return remainder, taken

    def _divisions(self, monomial: Monomial, weight: fmpq) -> Iterator[Share]:
        scalars, word = monomial
        for size in range(len(word) + 1):
            for start in range(len(word) - size + 1 if size else 1):
                for own, rule in self._by_word.get(part := word[start : start + size], ()):
                    if len(others := _less(scalars, own)) + len(own) == len(scalars):
                        share = weight / rule.difference[own, part]
                        yield Share(share, others, word[:start], rule, word[start + size :])

    def advance(self, longest: int = _LONGEST_PRODUCT) -> bool:
        """Adds a rule that is given, or is from an overlap of at most this length. False if none is left."""
        while self._pending and self._pending[0][0] <= longest:
            shares, total = heappop(self._pending)[2], dict[Monomial, fmpq]()
            for share in shares:
                add(total, share.expansion, fmpq(1))
            remainder, taken = self.reduced(total)
            if not remainder:
                continue
            new = Rule(remainder, weights_of([*shares, *(s._replace(weight=-s.weight) for s in taken)]))
            scalars, word = new.leading
            if word or (scalars and not any(m.equation.left.is_matrix or m.before for m in new.weights)):
                self._by_word.setdefault(word, []).append((scalars, new))
                self.count += 1
                for part, rules in self._by_word.items():
                    for own, old in rules:
                        self._overlap(new, (scalars, word), old, (own, part))
                        self._overlap(old, (own, part), new, (scalars, word))
                return True
            self.unsized.append(new)
        return False

    def _overlap(self, a: Rule, first: Monomial, b: Rule, second: Monomial) -> None:
        """Where b's leading word starts inside a's. A rule about scalars meets one that shares a scalar."""
        (s, u), (t, v) = first, second
        for start in range(a is b, len(u)) if v else range(bool(a is not b and set(s) & set(t))):
            shared = min(len(u) - start, len(v))
            if u[start : start + shared] == v[:shared]:
                one = Share(1 / a.difference[first], _less(t, s), (), a, v[shared:])
                other = Share(-1 / b.difference[second], _less(s, t), u[:start], b, u[start + shared :])
                self._queue(len(u) + len(v) - shared + len(s + one.scalars) if v else 0, [one, other])
