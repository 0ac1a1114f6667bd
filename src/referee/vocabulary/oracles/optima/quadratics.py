"""Exact linear algebra: affine equations, and the largest value of a quadratic."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq, fmpq_mat

from referee.vocabulary.oracles.optima.formulas import RING, Polynomial, number_of, numbers_in


def solved(equations: Sequence[Polynomial], numbers: Sequence[int]) -> dict[int, Polynomial]:
    """Some of these unknowns in terms of the rest, where the affine ones among the equations hold."""
    solution: dict[int, Polynomial] = {}
    for equation in equations:
        if equation.total_degree() == 1 and set(numbers_in(equation)) <= set(numbers):
            rest = substituted(equation, solution)
            for pivot in numbers_in(rest)[-1:]:
                value = {pivot: RING.gen(pivot) - rest / number_of(rest.derivative(pivot))}
                solution = {k: substituted(each, value) for k, each in solution.items()} | value
    return solution


def substituted(polynomial: Polynomial, values: dict[int, Polynomial]) -> Polynomial:
    if values.keys().isdisjoint(numbers_in(polynomial)):
        return polynomial
    return polynomial.compose(*(values.get(k, each) for k, each in enumerate(RING.gens())))


@dataclass(frozen=True)
class Peak:
    value: fmpq
    point: dict[int, fmpq]
    solution: dict[int, Polynomial]
    """It is attained just where these unknowns are these functions of the rest."""


def peak(quadratic: Polynomial, numbers: Sequence[int]) -> Peak | None:
    """Its largest value in these unknowns, which are all that it has, or None if it is unbounded."""
    slopes = [quadratic.derivative(k) for k in numbers]
    curvature = [number_of(-slope.derivative(k)) for slope in slopes for k in numbers]
    coefficients = fmpq_mat(len(numbers), len(numbers), curvature).charpoly().coeffs()
    if any((-1) ** k * c < 0 for k, c in enumerate(reversed(coefficients))):
        return None
    solution, origin = solved(slopes, numbers), dict.fromkeys(numbers, fmpq())
    if any(substituted(slope, solution) != 0 for slope in slopes):
        return None
    point = origin | {k: value_at(value, origin) for k, value in solution.items()}
    return Peak(value_at(quadratic, point), point, solution)


def value_at(polynomial: Polynomial, point: dict[int, fmpq]) -> fmpq:
    return number_of(polynomial.subs(point))
