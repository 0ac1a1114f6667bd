"""The unknowns of one problem: values that are named, with what is known of them."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from math import floor
from operator import mul

from referee.kernel.formula import NO, YES, Formula, at_most, every, is_positive, is_zero
from referee.kernel.polynomial import IMAGINARY, NOUGHT, UNITY, Combination, Polynomial, monomial, total

Normal = Polynomial | Combination | Formula
"""A scalar, a matrix or a statement in normal form."""
_NONE = frozenset[str]()


@dataclass
class Unknowns:
    numbers: dict[Hashable, int] = field(default_factory=lambda: {"1j": 0})
    indices: list[frozenset[str]] = field(default_factory=lambda: [frozenset()])
    """For each unknown, the bound indices that it depends on. Such an unknown is only part of a name."""
    bound: set[int] = field(default_factory=set)
    """The unknowns that depend on some index."""
    integers: set[int] = field(default_factory=set)
    reciprocals: dict[int, Polynomial] = field(default_factory=dict)
    squares: dict[int, Polynomial] = field(default_factory=dict)
    """The square of each unknown that is a length."""
    axioms: dict[Formula, None] = field(default_factory=dict)
    applications: dict[Hashable, dict[tuple[tuple[Normal, ...], Normal], None]] = field(default_factory=dict)
    """For each function, its arguments and values: equal arguments give equal values."""

    def depends(self, *values: Normal) -> frozenset[str]:
        found = _NONE
        for value in values:
            for k in self.bound.intersection(value.unknowns):
                found |= self.indices[k]
        return found

    def number(self, key: Hashable, indices: frozenset[str]) -> int:
        if key not in self.numbers:
            self.numbers[key] = len(self.indices)
            self.indices.append(indices)
            if indices:
                self.bound.add(self.numbers[key])
        return self.numbers[key]

    def know(self, axiom: Formula) -> None:
        if axiom != YES and not self.depends(axiom):
            self.axioms[axiom] = None

    def applied(self, function: Hashable, args: tuple[Normal, ...], value: Normal) -> None:
        if args and not self.depends(value, *args):
            self.applications.setdefault(function, {})[args, value] = None

    def scalar(
        self, function: Hashable, args: tuple[Normal, ...], *, real: bool, inner: frozenset[str] = frozenset()
    ) -> Polynomial:
        """The value of a function. `inner` are the indices that the function itself depends on."""
        indices = self.depends(*args) | inner
        value = monomial(self.number((function, args, "re"), indices))
        if not real:
            value += IMAGINARY * monomial(self.number((function, args, "im"), indices))
        self.applied(function, args, value)
        return value

    def statement(
        self, function: Hashable, args: tuple[Normal, ...], inner: frozenset[str] = frozenset()
    ) -> Formula:
        """Statements are kept apart from scalars by name, and are true where their unknown is positive."""
        truth = is_positive(monomial(self.number((function, args, "truth"), self.depends(*args) | inner)))
        self.applied(function, args, truth)
        return truth

    def mark_integer(self, value: Polynomial) -> None:
        if len(unknowns := list(value.unknowns)) == 1 and value == monomial(*unknowns):
            self.integers.update(unknowns)

    def is_integer(self, value: Polynomial) -> bool:
        return all(factor.denominator == 1 and self.integers.issuperset(m) for m, factor in value.terms)

    def either(self, condition: Formula, a: Polynomial, b: Polynomial) -> Polynomial:
        if condition in (YES, NO) or a == b:
            return a if condition == YES else b
        value = self.scalar(
            ("if", condition, a, b), (), real=a.imag == b.imag == NOUGHT, inner=self.depends(condition, a, b)
        )
        self.know((condition >> is_zero(value - a)) & (~condition >> is_zero(value - b)))
        if self.is_integer(a) and self.is_integer(b):
            self.mark_integer(value)
        return value

    def floor(self, real: Polynomial) -> Polynomial:
        if real.value is not None:
            return UNITY.times(floor(real.value))
        if self.is_integer(real):
            return real
        value = self.scalar("floor", (real,), real=True)
        self.mark_integer(value)
        self.know(at_most(value, real) & is_positive(value + UNITY - real))
        parts = [monomial(unknown) for unknown in sorted(real.unknowns - self.integers)]
        if parts != [real] and all(factor.denominator == 1 for _, factor in real.terms):
            self.know(every(*(is_zero(self.floor(part) - part) for part in parts)) >> is_zero(value - real))
        return value

    def root(self, square: Polynomial) -> Polynomial:
        """Of a value that is never negative."""
        value = self.scalar("sqrt", (square,), real=True)
        self.squares[min(value.unknowns)] = square
        self.know(at_most(NOUGHT, value) & at_most(NOUGHT, square) & is_zero(value * value - square))
        return value

    def reduced(self, value: Normal) -> Normal:
        """With no length squared. A square holds only earlier unknowns, so this ends."""
        if isinstance(value, Formula) or self.squares.keys().isdisjoint(value.unknowns):
            return value
        if isinstance(value, Combination):
            return value.holding((product, self.lowered(factor)) for product, factor in value.terms)
        return self.lowered(value)

    def lowered(self, value: Polynomial) -> Polynomial:
        parts = []
        for term, factor in value.terms:
            k = next((k for k, (a, b) in enumerate(pairwise(term)) if a == b and a in self.squares), None)
            rest = monomial(*(term if k is None else term[:k] + term[k + 2 :])).times(factor)
            parts.append(rest if k is None else self.lowered(rest * self.squares[term[k]]))
        return total(parts)

    def reciprocal(self, value: Polynomial) -> Polynomial:
        """1/value, which is 0 at 0. So it is multiplicative, and its own inverse."""
        if value.imag != NOUGHT:
            return value.conjugate() * self.reciprocal(value * value.conjugate())
        if value == NOUGHT:
            return value
        last, factor = value.terms[-1]
        parts = [monomial(unknown) for unknown in last] if len(value.terms) == 1 else [value.over(factor)]
        return reduce(mul, map(self._reciprocal, parts), UNITY).over(factor)

    def _reciprocal(self, real: Polynomial) -> Polynomial:
        unknown = real.terms[0][0][0] if len(real.terms) == 1 else None
        if unknown in self.reciprocals:
            return self.reciprocals[unknown]
        value = self.scalar("1/", (real,), real=True)
        self.reciprocals[min(value.unknowns)] = real
        return value
