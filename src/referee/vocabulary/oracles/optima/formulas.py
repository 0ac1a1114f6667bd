"""Statements about real unknowns: polynomials, their signs, connectives and quantifiers.

What is not a polynomial, such as a root, is one more unknown, with a record of how it depends on the others.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from referee.arithmetic import OutOfReach

Polynomial = Any
RING = fmpq_mpoly_ctx.get(("x", 64), "lex")
NOUGHT = RING.constant(0)
_OPPOSITE = {"and": "or", "exists": "forall", ">": ">=", "=": "!="}
_OPPOSITE |= {second: first for first, second in _OPPOSITE.items()}


def numbers_in(polynomial: Polynomial) -> list[int]:
    return [number for number, degree in enumerate(polynomial.degrees()) if degree > 0]


def constant_of(polynomial: Polynomial) -> fmpq | None:
    return number_of(polynomial) if polynomial.is_constant() else None


def number_of(constant: Polynomial) -> fmpq:
    assert constant.is_constant()
    return next(iter(constant.coeffs()), fmpq())


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    """A complex number whose parts are polynomials."""

    re: Polynomial
    im: Polynomial = None

    def __post_init__(self) -> None:
        if self.im is None:
            object.__setattr__(self, "im", NOUGHT)

    @property
    def real(self) -> "Term":
        return Term(self.re)

    @property
    def imag(self) -> "Term":
        return Term(self.im)

    @property
    def constant(self) -> fmpq | None:
        """Its value, if that is a rational number."""
        return constant_of(self.re) if self.im.is_zero() else None

    def conjugate(self) -> "Term":
        return Term(self.re, -self.im)

    def __neg__(self) -> "Term":
        return Term(-self.re, -self.im)

    def __add__(self, other: "Term") -> "Term":
        return Term(self.re + other.re, self.im + other.im)

    def __sub__(self, other: "Term") -> "Term":
        return self + -other

    def __mul__(self, other: "Term") -> "Term":
        if (len(self.re) + len(self.im)) * (len(other.re) + len(other.im)) > 100_000:
            raise OutOfReach("a polynomial in the inner variables is too long")
        return Term(self.re * other.re - self.im * other.im, self.re * other.im + self.im * other.re)


@dataclass(frozen=True, slots=True, eq=False)
class Formula:
    """A comparison of `polynomial` with 0, or else a connective or a quantifier. None is a negation."""

    kind: str
    parts: tuple["Formula", ...] = ()
    polynomial: Polynomial = None
    bound: tuple[int, ...] = ()

    def __invert__(self) -> "Formula":
        kind = _OPPOSITE[self.kind]
        if self.polynomial is not None:
            return Formula(kind, (), -self.polynomial)
        if not self.parts:
            return FALSE if self is TRUE else TRUE
        return Formula(kind, tuple(~part for part in self.parts), None, self.bound)

    def __and__(self, other: "Formula") -> "Formula":
        return joined("and", (self, other))

    def __or__(self, other: "Formula") -> "Formula":
        return joined("or", (self, other))

    @property
    def conjuncts(self) -> tuple["Formula", ...]:
        return self.parts if self.kind == "and" else (self,)

    def walk(self) -> Iterator["Formula"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def polynomials(self) -> list[Polynomial]:
        return [part.polynomial for part in self.walk() if part.polynomial is not None]

    def mapped(self, change: Callable[["Formula"], "Formula"]) -> "Formula":
        """With each comparison changed."""
        if self.polynomial is not None:
            return change(self)
        parts = tuple(part.mapped(change) for part in self.parts)
        return joined(self.kind, parts) if self.kind in ("and", "or") else replace(self, parts=parts)


TRUE, FALSE = Formula("and"), Formula("or")


def compared(kind: str, polynomial: Polynomial) -> Formula:
    if (value := constant_of(polynomial)) is None:
        return Formula(kind, (), polynomial)
    return TRUE if {">": value > 0, ">=": value >= 0, "=": value == 0, "!=": value != 0}[kind] else FALSE


def joined(kind: str, formulas: Iterable[Formula]) -> Formula:
    neutral, decisive = (TRUE, FALSE) if kind == "and" else (FALSE, TRUE)
    parts = tuple(part for each in formulas for part in (each.parts if each.kind == kind else [each]))
    if decisive in parts:
        return decisive
    return Formula(kind, parts) if parts[1:] else parts[0] if parts else neutral


def exists(numbers: Iterable[int], formula: Formula) -> Formula:
    return formula if formula in (TRUE, FALSE) else Formula("exists", (formula,), None, tuple(numbers))


@dataclass(frozen=True)
class Unknown:
    """By its `kind`:

    - `real` or `integer`: a variable.
    - `between`: one irrational number, which lies between its two arguments.
    - `root`: the root of the first argument, whose order is the second.
    - `if`: the first argument under the `condition`, and otherwise the second.
    - `max`, `reciprocal`, `exp`, `log`, `x log x`, `sin`, `cos` or `atan`: that function of its arguments.
    - `opaque`: some function of the variables, of which nothing is known.
    """

    kind: str
    args: tuple[Polynomial, ...] = ()
    condition: Formula = TRUE

    @property
    def is_variable(self) -> bool:
        return self.kind in ("real", "integer")


class Unknowns(list[Unknown]):
    """Each depends only on earlier ones. Its number is its place, here and in `RING`."""

    def new(self, kind: str, *args: Polynomial, condition: Formula = TRUE) -> Polynomial:
        unknown = Unknown(kind, args, condition)
        if kind in ("real", "integer", "between", "opaque") or unknown not in self:
            if len(self) == RING.nvars():
                raise OutOfReach("the inner problem has too many unknowns")
            self.append(unknown)
            return RING.gen(len(self) - 1)
        return RING.gen(self.index(unknown))

    def behind(self, *polynomials: Polynomial) -> list[int]:
        """The unknowns in the polynomials, and all on which those depend, in order."""
        found = {number for polynomial in polynomials for number in numbers_in(polynomial)}
        for number, unknown in reversed([*enumerate(self)]):
            if number in found:
                found.update(*map(numbers_in, (*unknown.args, *unknown.condition.polynomials)))
        return sorted(found)

    def kinds(self, formula: Formula) -> set[str]:
        return {self[number].kind for number in self.behind(*formula.polynomials)}

    def alone(self, term: Term) -> Unknown | None:
        """The unknown that the term is."""
        numbers = numbers_in(term.re)
        return self[numbers[0]] if numbers and term.re == RING.gen(numbers[0]) and term.im == 0 else None

    def is_closed(self, formula: Formula) -> bool:
        """Whether its form shows that it holds on a closed set, within one on which it has a value."""
        signs = {part.kind for part in formula.walk()}
        return signs <= {"and", "or", ">=", "="} and not self.kinds(formula) & {"if", "opaque"}
