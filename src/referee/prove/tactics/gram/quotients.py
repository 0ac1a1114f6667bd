"""Rational functions of the parameters, and linear equations over them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from referee.kernel.positivity import Poly
from referee.solvers.semidefinite import Floats

CONSTANT = -1
"""In a linear equation, the key of the term that has no unknown."""


def values_of(p: Poly, points: Floats) -> Floats:
    """A point is a row."""
    powers = np.array(p.monoms(), dtype=float).reshape(len(p), points.shape[1])
    return np.asarray((points[:, None, :] ** powers).prod(axis=2) @ [float(c) for c in p.coeffs()])


def factors_of(*polynomials: Poly) -> list[Poly]:
    return list({str(f): f for p in polynomials if not p.is_constant() for f, _ in p.factor()[1]}.values())


@dataclass(frozen=True)
class Quotient:
    """In lowest terms, with a monic denominator."""

    above: Poly
    below: Poly

    @staticmethod
    def of(above: Poly, below: Poly | None = None) -> "Quotient":
        if below is None or below.is_one():
            return Quotient(above, above**0 if below is None else below)
        common = above.gcd(below) * below.leading_coefficient()
        return Quotient(above / common, below / common)

    def __bool__(self) -> bool:
        return not self.above.is_zero()

    def __add__(self, other: "Quotient") -> "Quotient":
        if self.below == other.below:
            return Quotient.of(self.above + other.above, self.below)
        return Quotient.of(self.above * other.below + other.above * self.below, self.below * other.below)

    def __neg__(self) -> "Quotient":
        return Quotient(-self.above, self.below)

    def __sub__(self, other: "Quotient") -> "Quotient":
        return self + -other

    def __mul__(self, other: "Quotient") -> "Quotient":
        return Quotient.of(self.above * other.above, self.below * other.below)

    def __truediv__(self, other: "Quotient") -> "Quotient":
        return Quotient.of(self.above * other.below, self.below * other.above)

    def times(self, number: Any) -> "Quotient":
        return Quotient.of(self.above * number, self.below)

    @cached_property
    def is_constant(self) -> bool:
        return bool(self.above.is_constant() and self.below.is_constant())

    @property
    def size(self) -> int:
        return len(str(self.above)) + len(str(self.below))

    def at(self, points: Floats) -> Floats:
        if self.is_constant:
            return np.full(len(points), float(self.above.leading_coefficient()))
        return values_of(self.above, points) / values_of(self.below, points)


def add_to(total: dict[Any, Any], more: Mapping[Any, Any], weight: Any) -> None:
    for key, x in more.items():
        if value := total.pop(key) + weight * x if key in total else weight * x:
            total[key] = value


class Equations:
    """Linear equations over any field, solved for some of their unknowns in terms of the others."""

    def __init__(self, one: Any, solved: Mapping[int, Mapping[Any, Any]] | None = None) -> None:
        self.one, self.solved = one, dict(solved or {})

    def __getitem__(self, unknown: int) -> Mapping[Any, Any]:
        """Its value, in the unknowns that are free."""
        return self.solved.get(unknown, {unknown: self.one})

    def copy(self) -> "Equations":
        return Equations(self.one, self.solved)

    def require(self, form: Mapping[Any, Any]) -> bool:
        """Adds `form == 0`, and says whether there still is a solution. It is solved for its last unknown."""
        rest: dict[Any, Any] = {}
        for unknown, x in form.items():
            add_to(rest, self[unknown], x)
        if rest.keys() <= {CONSTANT}:
            return not rest
        divisor = -rest.pop(pivot := max(rest))
        value = {unknown: x / divisor for unknown, x in rest.items()}
        for unknown, old in self.solved.items():
            if pivot in old:
                new = self.solved[unknown] = dict(old)
                add_to(new, value, new.pop(pivot))
        self.solved[pivot] = value
        return True

    def particular(self, unknown: int) -> Any:
        """Its value where each free unknown is 0."""
        return self[unknown].get(CONSTANT, self.one - self.one)
