"""Statements about polynomials, in a form in which equal ones are mostly written alike."""

from functools import total_ordering

from referee.kernel.polynomial import NOUGHT, Polynomial
from referee.language.terms import Interned, remembered


@total_ordering
class Formula(metaclass=Interned):
    """`kind` is `and` or `not` of `parts`, or says that the real `polynomial` is `zero` or `positive`."""

    def __init__(self, kind: str, parts: tuple["Formula", ...], polynomial: Polynomial, /) -> None:
        self.kind, self.parts, self.polynomial = kind, parts, polynomial
        self.unknowns: frozenset[int] = polynomial.unknowns.union(*[part.unknowns for part in parts])
        self._order: tuple[object, ...] = kind, tuple([part._order for part in parts]), polynomial.terms

    def __lt__(self, other: "Formula") -> bool:
        return self._order < other._order

    @remembered
    def __invert__(self) -> "Formula":
        return self.parts[0] if self.kind == "not" else Formula("not", (self,), NOUGHT)

    def __and__(self, other: "Formula") -> "Formula":
        return every(self, other)

    def __or__(self, other: "Formula") -> "Formula":
        return ~(~self & ~other)

    def __rshift__(self, other: "Formula") -> "Formula":
        return ~self | other

    def iff(self, other: "Formula") -> "Formula":
        return (self >> other) & (other >> self)


YES = Formula("and", (), NOUGHT)
NO = ~YES


@remembered
def every(*formulas: Formula) -> Formula:
    parts = {
        part for formula in formulas for part in (formula.parts if formula.kind == "and" else (formula,))
    }
    if NO in parts:
        return NO
    return parts.pop() if len(parts) == 1 else Formula("and", tuple(sorted(parts)), NOUGHT)


@remembered
def is_zero(polynomial: Polynomial) -> Formula:
    return (
        _vanishes(polynomial)
        if polynomial.is_real
        else _vanishes(polynomial.real) & _vanishes(polynomial.imag)
    )


def _vanishes(real: Polynomial) -> Formula:
    if real.value is not None:
        return NO if real.value else YES
    return Formula("zero", (), real.over(real.terms[-1][1]))


@remembered
def is_positive(real: Polynomial) -> Formula:
    if real.value is not None:
        return YES if real.value > 0 else NO
    return Formula("positive", (), real.over(max(leading := real.terms[-1][1], -leading)))


@remembered
def at_most(a: Polynomial, b: Polynomial) -> Formula:
    return ~is_positive(a - b)
