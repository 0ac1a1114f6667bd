"""Polynomials over the rationals in real unknowns and the imaginary unit, and their matrix counterpart."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, total_ordering
from itertools import chain
from typing import NamedTuple

from referee.kernel.proof import Rejected
from referee.language.terms import Interned, remembered

_MOST_PRODUCTS = 200_000
_IMAGINARY = 0

Monomial = tuple[int, ...]
"""Unknowns by number, sorted, each as often as its power. Number 0 is the imaginary unit."""


Rational = Fraction | int


@total_ordering
class Polynomial(metaclass=Interned):
    """Interned, as terms are. Each problem numbers its unknowns from 1, so the same few recur."""

    def __init__(self, terms: tuple[tuple[Monomial, Rational], ...], /) -> None:
        # Whole numbers are kept as `int`, which is many times faster.
        self.terms = tuple([(term, x.numerator if x.denominator == 1 else x) for term, x in terms])
        present = frozenset[int]().union(*[term for term, _ in terms])
        self.is_real = _IMAGINARY not in present
        self.value: Rational | None = None if present else self.terms[0][1] if terms else 0
        """The rational number that it is, if it is one."""
        self.unknowns = present - {_IMAGINARY}

    def __lt__(self, other: "Polynomial") -> bool:
        return self.terms < other.terms

    @staticmethod
    def of(terms: Iterable[tuple[Monomial, Rational]]) -> "Polynomial":
        total: dict[Monomial, Rational] = {}
        for monomial, factor in terms:
            total[monomial] = total[monomial] + factor if monomial in total else factor
        return Polynomial(tuple(sorted(term for term in total.items() if term[1])))

    @remembered
    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial.of(self.terms + other.terms)

    def __neg__(self) -> "Polynomial":
        return self.times(-1)

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + -other

    @remembered
    def __mul__(self, other: "Polynomial") -> "Polynomial":
        _refuse_over(len(self.terms) * len(other.terms))
        return Polynomial.of(_product(a, b, x * y) for a, x in self.terms for b, y in other.terms)

    @remembered
    def times(self, factor: Rational) -> "Polynomial":
        return Polynomial(tuple([(monomial, x * factor) for monomial, x in self.terms if factor]))

    def over(self, divisor: Rational) -> "Polynomial":
        return self if divisor == 1 else self.times(-1 if divisor == -1 else 1 / Fraction(divisor))

    @property
    def real(self) -> "Polynomial":
        return self if self.is_real else Polynomial(tuple(t for t in self.terms if _IMAGINARY not in t[0]))

    @property
    def imag(self) -> "Polynomial":
        if self.is_real:
            return NOUGHT
        return Polynomial(tuple((monomial[1:], x) for monomial, x in self.terms if _IMAGINARY in monomial))

    def conjugate(self) -> "Polynomial":
        return self if self.is_real else self.real - IMAGINARY * self.imag


def _refuse_over(products: int) -> None:
    if products > _MOST_PRODUCTS:
        raise Rejected("an expression is too large to multiply out")


def _product(a: Monomial, b: Monomial, factor: Rational) -> tuple[Monomial, Rational]:
    merged = tuple(sorted(a + b))
    return (merged[2:], -factor) if merged[:2] == (_IMAGINARY, _IMAGINARY) else (merged, factor)


def monomial(*unknowns: int) -> Polynomial:
    return Polynomial(((unknowns, 1),))


NOUGHT, UNITY, IMAGINARY = Polynomial(()), monomial(), monomial(_IMAGINARY)


def total(parts: Iterable[Polynomial]) -> Polynomial:
    return Polynomial.of(chain.from_iterable(part.terms for part in parts))


class Letter(NamedTuple):
    """An unknown matrix, perhaps transposed or conjugated, with its symmetries."""

    unknown: int
    rows: Polynomial
    columns: Polynomial
    real: bool
    hermitian: bool
    transposed: bool = False
    conjugated: bool = False

    def flipped(self, transpose: bool, conjugate: bool) -> "Letter":
        transposed, conjugated = self.transposed ^ transpose, self.conjugated ^ conjugate
        if self.hermitian and transposed:
            transposed, conjugated = False, not conjugated
        rows, columns = (self.columns, self.rows) if transpose else (self.rows, self.columns)
        return self._replace(
            rows=rows, columns=columns, transposed=transposed, conjugated=conjugated and not self.real
        )


Product = tuple[Letter, ...]
"""The empty product is the identity."""


def flipped(product: Product, transpose: bool, conjugate: bool) -> Product:
    letters = tuple(letter.flipped(transpose, conjugate) for letter in product)
    return letters[::-1] if transpose else letters


@dataclass(frozen=True, order=True)
class Combination:
    """A matrix: a sum of products of unknown matrices, with scalar coefficients."""

    rows: Polynomial
    columns: Polynomial
    terms: tuple[tuple[Product, Polynomial], ...] = ()

    def holding(self, terms: Iterable[tuple[Product, Polynomial]]) -> "Combination":
        """A matrix of this shape, with other terms."""
        merged: dict[Product, Polynomial] = {}
        for product, factor in terms:
            merged[product] = merged.get(product, NOUGHT) + factor
        return Combination(self.rows, self.columns, tuple(sorted(t for t in merged.items() if t[1].terms)))

    def __add__(self, other: "Combination") -> "Combination":
        return self.holding(self.terms + other.terms)

    def __neg__(self) -> "Combination":
        return self.scaled(-UNITY)

    def __sub__(self, other: "Combination") -> "Combination":
        return self + -other

    def __mul__(self, other: "Combination") -> "Combination":
        _refuse_over(20 * len(self.terms) * len(other.terms))
        products = ((a + b, x * y) for a, x in self.terms for b, y in other.terms)
        return Combination(self.rows, other.columns).holding(products)

    def scaled(self, factor: Polynomial) -> "Combination":
        return self.holding((product, x * factor) for product, x in self.terms)

    def flipped(self, transpose: bool, conjugate: bool) -> "Combination":
        shape = Combination(self.columns, self.rows) if transpose else self
        return shape.holding(
            (flipped(p, transpose, conjugate), x.conjugate() if conjugate else x) for p, x in self.terms
        )

    @cached_property
    def unknowns(self) -> frozenset[int]:
        letters = [letter.unknown for product, _ in self.terms for letter in product]
        return self.rows.unknowns.union(self.columns.unknowns, letters, *[x.unknowns for _, x in self.terms])


def single(product: Product, size: Polynomial) -> Combination:
    """One product as a matrix. `size` is needed only for the identity."""
    rows, columns = (product[0].rows, product[-1].columns) if product else (size, size)
    return Combination(rows, columns, ((product, UNITY),))
