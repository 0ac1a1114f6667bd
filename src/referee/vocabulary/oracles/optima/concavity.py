"""Shows that a problem has at most one optimal point in a box, as it is strictly concave there."""

from collections.abc import Sequence

import numpy as np

from referee.arithmetic import OutOfReach, Truth
from referee.vocabulary.oracles.optima.decisions import decide
from referee.vocabulary.oracles.optima.formulas import (
    FALSE,
    RING,
    Formula,
    Polynomial,
    Term,
    Unknowns,
    compared,
    joined,
    numbers_in,
)
from referee.vocabulary.oracles.optima.translation import sums_of_minors


def is_strictly_concave(
    unknowns: Unknowns, feasible: Formula, objective: Polynomial, numbers: Sequence[int], box: Formula
) -> bool:
    """Whether, within the box, the feasible set is convex and the objective strictly concave."""

    def never(formula: Formula) -> bool:
        return decide(unknowns, box & formula).truth is Truth.FALSE

    def bends_down(function: Polynomial, *, strictly: bool) -> bool:
        slopes = [_derivative(unknowns, function, k) for k in numbers]
        hessian = np.array([[Term(-_derivative(unknowns, slope, k)) for k in numbers] for slope in slopes])
        signs = (compared(">" if strictly else ">=", total.re) for total in sums_of_minors(hessian))
        return never(_singular(unknowns, function)) and never(~joined("and", signs))

    def is_convex(part: Formula) -> bool:
        if never(~part):
            return True
        return part.kind in (">", ">=") and bends_down(
            _without_a_root(unknowns, part.polynomial), strictly=False
        )

    if any(unknowns[k].kind != "real" for k in numbers):
        return False
    return bends_down(_without_a_root(unknowns, objective), strictly=True) and all(
        map(is_convex, feasible.conjuncts)
    )


def _without_a_root(unknowns: Unknowns, function: Polynomial) -> Polynomial:
    """`c - sqrt(p)` and `c^2 - p`, for a constant c >= 0, have the same signs and rank points alike."""
    for k in numbers_in(function):
        c, root = function + RING.gen(k), unknowns[k]
        if root.kind == "root" and root.args[1] == 2 and c.is_constant() and compared(">", -c) is FALSE:
            return c * c - root.args[0]
    return function


def _singular(unknowns: Unknowns, function: Polynomial) -> Formula:
    """Where the function may not be smooth."""
    kinds = {"reciprocal": "=", "root": ">=", "log": ">=", "x log x": ">="}
    parts = (unknowns[k] for k in unknowns.behind(function))
    return joined("or", (compared(kinds[part.kind], -part.args[0]) for part in parts if part.kind in kinds))


def _derivative(unknowns: Unknowns, function: Polynomial, variable: int) -> Polynomial:
    total = function.derivative(variable)
    for k in numbers_in(function):
        part, own = unknowns[k], RING.gen(k)
        if part.kind == "opaque":
            raise OutOfReach("a function of the inner variables is not known to be smooth")
        if k != variable and variable in unknowns.behind(own):
            x = part.args[0]
            match part.kind:
                case "exp":
                    slope = own
                case "log":
                    slope = unknowns.new("reciprocal", x)
                case "x log x":
                    slope = unknowns.new("log", x) + 1
                case "reciprocal":
                    slope = -own * own
                case "root":
                    slope = own * unknowns.new("reciprocal", x) / part.args[1].coeffs()[0]
                case "sin" | "cos":
                    slope = unknowns.new("cos", x) if part.kind == "sin" else -unknowns.new("sin", x)
                case _:
                    raise OutOfReach("a function of the inner variables is not known to be smooth")
            total += function.derivative(k) * slope * _derivative(unknowns, x, variable)
    return total
