"""Puts equals for equals inside sums and products, however these are bracketed.

An equation follows from others if its difference is a linear combination of multiples `u*(a - b)*v` of
theirs. The multiples that share a monomial with it are eliminated by Gauss's method, lowest degree first.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from heapq import heappop, heappush
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from flint import fmpq

from referee.kernel.connectives import TRUE, both, operator
from referee.kernel.normal import Normaliser
from referee.kernel.polynomial import Polynomial
from referee.language import Expr, Number
from referee.language.terms import ONE
from referee.prove.matching import distributed, primitive, unguarded
from referee.vocabulary import CORE

Word = tuple[int, ...]
Monomial = tuple[Word, Word]
"""Its scalar factors, sorted, and its matrix factors in their order."""
Expansion = dict[Monomial, fmpq]
Key = TypeVar("Key")

_MOST_MULTIPLES = 500
_HIGHEST_POWER = 4
_RING = ("+", "-", "negate", "*", "/", "@", "scale", "H", "T", "eye", "zeros")


class Equation(NamedTuple):
    left: Expr
    right: Expr
    guard: Expr = TRUE
    """It is known wherever this holds."""


def equations(statement: Expr, guard: Expr = TRUE) -> Iterator[Equation]:
    """Those that a statement asserts, outright or in some case."""
    match statement.head, statement.args:
        case "==", (a, b) if a.type.kind in ("scalar", "matrix"):
            yield Equation(a, b, guard)
        case "and", parts:
            for part in parts:
                yield from equations(part, guard)
        case "or", parts:
            for part in parts:
                others = (operator("not", other) for other in parts if other != part)
                yield from equations(part, both(guard, *others))
        case "implies", (premise, conclusion):
            yield from equations(conclusion, both(guard, premise))
        case "if", (first, condition, second):
            yield from equations(first, both(guard, condition))
            yield from equations(second, both(guard, operator("not", condition)))


class Multiple(NamedTuple):
    """`scalars * before * (left - right) * after`, or the same with the adjoint of the difference."""

    equation: Equation
    scalars: Word
    before: Word
    after: Word
    is_adjoint: bool


class Echelon(Generic[Key]):
    """Rows by their leading monomials. Each is a multiple, less some shares of the rows before it."""

    def __init__(self) -> None:
        self.rows: dict[Monomial, tuple[Expansion, Key, dict[Monomial, fmpq]]] = {}

    def add(self, multiple: Key, row: Expansion) -> None:
        shares = self.eliminate(row)
        if row:
            self.rows[_leading(row)] = row, multiple, shares

    def eliminate(self, row: Expansion) -> dict[Monomial, fmpq]:
        """Take rows from this one until its leading monomial is new, and give the share of each."""
        shares = {}
        while row and (pivot := _leading(row)) in self.rows:
            other = self.rows[pivot][0]
            shares[pivot] = row[pivot] / other[pivot]
            add(row, other, -shares[pivot])
        return shares

    def weights(self, shares: dict[Monomial, fmpq]) -> dict[Key, fmpq]:
        """Shares of the rows, as weights of the multiples."""
        found = {}
        for pivot, (_, multiple, earlier) in reversed(self.rows.items()):
            if pivot in shares:
                found[multiple] = shares[pivot]
                add(shares, earlier, -shares[pivot])
        return found


def _degree(monomial: Monomial) -> int:
    return len(monomial[0]) + len(monomial[1])


def _leading(row: Expansion) -> Monomial:
    return max(row, key=lambda monomial: (_degree(monomial), monomial))


class Ring:
    """Terms multiplied out. Factors with the same normal form have the same number."""

    def __init__(self) -> None:
        self.normal = Normaliser()
        self.factors: list[Expr] = []
        self.cases: list[Equation] = []
        """That each factor with an `if` equals one of its branches."""
        self._numbers: dict[object, int] = {}
        self._expansions: dict[Expr, Expansion] = {}

    def __call__(self, term: Expr) -> Expansion:
        if term not in self._expansions:
            self._expansions[term] = self._expanded(term)
        return self._expansions[term]

    def _expanded(self, term: Expr) -> Expansion:
        term = primitive(term) if primitive(term).head in _RING else term
        match term.head, term.args:
            case "+" | "-", (a, b):
                return add(dict(self(a)), self(b), fmpq(1 if term.head == "+" else -1))
            case "negate", (a,):
                return add({}, self(a), fmpq(-1))
            case "*" | "@" | "scale", (a, b):
                return times(self(a), self(b))
            case "/", (a, b) if a != ONE:
                return times(self(a), self(operator("/", ONE, b)))
            case "^" | "matrix_power", (a, Number(value=power)) if power in range(_HIGHEST_POWER + 1):
                return reduce(times, [self(a)] * int(power), {((), ()): fmpq(1)})
            case "H" | "T", (a,) if primitive(a).head in (*_RING, "matrix_power"):
                return self.flipped(self(a), term.head)
            case "eye", _:
                return {((), ()): fmpq(1)}
            case "zeros", _:
                return {}
        return self(parts) if (parts := distributed(term)) else self._factor(term)

    def _factor(self, term: Expr) -> Expansion:
        value = self.normal(term)
        if isinstance(value, Polynomial) and value.value is not None:
            return {((), ()): fmpq(value.value.numerator, value.value.denominator)} if value.value else {}
        if value not in self._numbers:
            self._numbers[value] = len(self.factors)
            self.factors.append(term)
            if (cases := primitive(unguarded(term))).head == "if":
                first, condition, second = cases.args
                self.cases += [
                    Equation(term, first, condition),
                    Equation(term, second, operator("not", condition)),
                ]
        word = (self._numbers[value],)
        return {((), word) if term.is_matrix else (word, ()): fmpq(1)}

    def flipped(self, expansion: Expansion, head: str) -> Expansion:
        def flip(factor: Expr) -> Expansion:
            if factor.is_matrix:
                return self._factor(operator(head, factor))
            return self._factor(CORE.functions["conj"](factor) if head == "H" else factor)

        total: Expansion = {}
        for (scalars, word), weight in expansion.items():
            flips = (flip(self.factors[k]) for k in (*scalars, *reversed(word)))
            add(total, reduce(times, flips, self(ONE)), weight)
        return total

    def neighbours(self, term: Expr) -> Iterator[Expr]:
        """The factors of a matrix once it is multiplied out, and the products of adjacent ones."""
        for _, word in self(term):
            yield from (self.factors[k] for k in word)
            yield from (operator("*", self.factors[a], self.factors[b]) for a, b in pairwise(word))

    def combination(self, a: Expr, b: Expr, known: Sequence[Equation]) -> dict[Multiple, fmpq] | None:
        """Multiples of the known equations that add up to `a - b`."""
        rest, rows = dict(self(operator("-", a, b))), Echelon[Multiple]()
        shares: dict[Monomial, fmpq] = {}
        pending = sorted((0, monomial) for monomial in rest)
        seen: set[object] = set(rest)
        differences = [part for equation in known for part in self.differences(equation)]
        while rest and pending and len(rows.rows) < _MOST_MULTIPLES:
            distance, monomial = heappop(pending)
            for multiple, row in _multiples(monomial, differences):
                if multiple not in seen:
                    for new in row.keys() - seen:
                        heappush(pending, (distance + 1 + max(_degree(new) - _degree(monomial), 0), new))
                    seen.update(row, [multiple])
                    rows.add(multiple, row)
            shares |= rows.eliminate(rest)
        return None if rest else rows.weights(shares)

    def differences(self, equation: Equation) -> Iterator[tuple[Equation, bool, Expansion]]:
        difference = self(operator("-", equation.left, equation.right))
        yield equation, False, difference
        if equation.left.is_matrix and (adjoint := self.flipped(difference, "H")) != difference:
            yield equation, True, adjoint

    def congruences(self, b: Expr, weights: dict[Multiple, fmpq]) -> list[Expr]:
        """Equations whose sides are built alike from equal parts. They lead from `b` to the other side."""
        found, totals = [], [b, b]
        for multiple, weight in weights.items():
            left, right = multiple.equation.left, multiple.equation.right
            sides = [operator("-", side, right) for side in (left, right)]
            sides = [operator("H", side) for side in sides] if multiple.is_adjoint else sides
            scalars = self.product(multiple.scalars, number(weight))
            if not left.is_matrix:
                sides = [operator("*", scalars, side) for side in sides]
                found.append(operator("==", *sides))
            if b.is_matrix:
                first = [scalars] if left.is_matrix else []
                last = [] if left.is_matrix or multiple.before else [CORE.functions["eye"](b.rows)]
                before, after = (
                    [self.factors[k] for k in word] for word in (multiple.before, multiple.after)
                )
                terms = [_product([*first, *before, side, *after, *last]) for side in sides]
                totals = [operator("+", *pair) for pair in zip(totals, terms, strict=True)]
        return [*found, operator("==", *totals)] if b.is_matrix and weights else found

    def product(self, word: Word, *first: Expr) -> Expr:
        return _product([*first, *(self.factors[k] for k in word)])


def _product(factors: Sequence[Expr]) -> Expr:
    return reduce(lambda a, b: operator("*", a, b), [factor for factor in factors if factor != ONE] or [ONE])


def _multiples(
    monomial: Monomial, differences: Sequence[tuple[Equation, bool, Expansion]]
) -> Iterator[tuple[Multiple, Expansion]]:
    """Each way of multiplying a difference so that one of its monomials becomes this one."""
    scalars, word = Counter(monomial[0]), monomial[1]
    factors = {*scalars, *word}
    for equation, is_adjoint, difference in differences:
        is_matrix = equation.left.is_matrix
        for own, part in difference:
            if not (part if is_matrix else own) or not factors.issuperset(own + part):
                continue
            starts = [k for k in range(len(word)) if word[k : k + len(part)] == part] if part else [len(word)]
            for start in starts if Counter(own) <= scalars else ():
                others = tuple(sorted((scalars - Counter(own)).elements()))
                before, after = word[:start], word[start + len(part) :]
                row = between(difference, others, before, after)
                yield Multiple(equation, others, before, after, is_adjoint), row


def between(middle: Expansion, scalars: Word, before: Word, after: Word) -> Expansion:
    return {(tuple(sorted(scalars + s)), before + w + after): x for (s, w), x in middle.items()}


def add(total: dict[Key, fmpq], more: dict[Key, fmpq], weight: fmpq) -> dict[Key, fmpq]:
    for monomial, x in more.items():
        if value := total.pop(monomial, 0) + weight * x:
            total[monomial] = value
    return total


def number(weight: fmpq) -> Number:
    return Number(Fraction(int(weight.p), int(weight.q)))


def times(a: Expansion, b: Expansion) -> Expansion:
    total: Expansion = {}
    for (scalars, word), x in a.items():
        add(total, between(b, scalars, word, ()), x)
    return total
