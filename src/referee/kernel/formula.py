"""Statements about polynomials, in a form in which equal ones are mostly written alike."""

from dataclasses import dataclass

from referee.kernel.polynomial import NOUGHT, Polynomial


@dataclass(frozen=True, order=True, slots=True)
class Formula:
    """`kind` is `and` or `not` of `parts`, or says that the real `polynomial` is `zero` or `positive`."""

    kind: str
    parts: tuple["Formula", ...] = ()
    polynomial: Polynomial = NOUGHT

    def __invert__(self) -> "Formula":
        return self.parts[0] if self.kind == "not" else Formula("not", (self,))

    def __and__(self, other: "Formula") -> "Formula":
        return every(self, other)

    def __or__(self, other: "Formula") -> "Formula":
        return ~(~self & ~other)

    def __rshift__(self, other: "Formula") -> "Formula":
        return ~self | other

    def iff(self, other: "Formula") -> "Formula":
        return (self >> other) & (other >> self)

    def unknowns(self) -> frozenset[int]:
        return self.polynomial.unknowns().union(*[part.unknowns() for part in self.parts])


YES = Formula("and")
NO = ~YES


def every(*formulas: Formula) -> Formula:
    parts = {
        part for formula in formulas for part in (formula.parts if formula.kind == "and" else (formula,))
    }
    if NO in parts:
        return NO
    return parts.pop() if len(parts) == 1 else Formula("and", tuple(sorted(parts)))


def is_zero(polynomial: Polynomial) -> Formula:
    return (
        _vanishes(polynomial)
        if polynomial.is_real
        else _vanishes(polynomial.real) & _vanishes(polynomial.imag)
    )


def _vanishes(real: Polynomial) -> Formula:
    if real.value is not None:
        return NO if real.value else YES
    return Formula("zero", polynomial=real.over(real.terms[-1][1]))


def is_positive(real: Polynomial) -> Formula:
    if real.value is not None:
        return YES if real.value > 0 else NO
    return Formula("positive", polynomial=real.over(max(leading := real.terms[-1][1], -leading)))


def at_most(a: Polynomial, b: Polynomial) -> Formula:
    return ~is_positive(a - b)
