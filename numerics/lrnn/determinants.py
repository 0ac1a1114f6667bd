"""Eqs. (20) to (22) and (32), against elimination on the matrices themselves."""

from itertools import product

import referee

from . import bands
from .spectra import scalar_gram
from .weights import CANCELLED_DIGITS, GENERAL, HERMITIAN, INSIDE, NORMAL, OUTSIDE, SCALARS, UNIT

SIZES = (1, 5, 300)


def toeplitz_determinants(claim, digits, triples):
    for (a, b, c), n in product(triples, SIZES):
        point = {"a": a, "b": b, "c": c, "n": n}
        matrix = bands.toeplitz(*(claim.evaluate(name, point, digits) for name in "abc"), n)
        closed_form = claim.evaluate(claim.sides[1], point, digits + CANCELLED_DIGITS)
        yield f"a = {a}, b = {b}, c = {c}, n = {n}", closed_form, bands.determinant(matrix)


@referee.numerics("toeplitz-determinant")
def distinct_roots(claim, digits):
    near_double = ("1 + (1 - 1e-30)^2", "1 - 1e-30", "1 - 1e-30")
    yield from toeplitz_determinants(claim, digits, [("1 + 2j", "0.5", "-3j"), ("1", "2", "3"), near_double])


@referee.numerics("toeplitz-determinant-double-root")
def double_root(claim, digits):
    yield from toeplitz_determinants(claim, digits, [("2", UNIT, f"1/({UNIT})"), ("6j", "-1", "9")])


def scalar_determinants(claim, digits, weights, form):
    """`form` gives det(M M*) in terms of the claim's right-hand side."""
    text = form.format(f"({claim.show(claim.sides[1])})")
    for w, n in product(weights, SIZES):
        point = {"w": w, "n": n}
        reference = bands.determinant(scalar_gram(claim, point, digits))
        yield f"w = {w}, n = {n}", claim.evaluate(text, point, digits + CANCELLED_DIGITS), reference


@referee.numerics("determinant-sum")
def geometric_sum(claim, digits):
    yield from scalar_determinants(claim, digits, SCALARS, "{}")


@referee.numerics("determinant-quotient")
def geometric_quotient(claim, digits):
    yield from scalar_determinants(claim, digits, INSIDE + OUTSIDE, "{}")


# Each bound of (22) is the whole geometric series. Without its tail, it must give the determinant exactly.
@referee.numerics("scalar-volume-inside")
def bound_inside(claim, digits):
    yield from scalar_determinants(claim, digits, INSIDE, "{}^2*(1 - r^(2*n + 2))")


@referee.numerics("scalar-volume-unit")
def bound_on_the_circle(claim, digits):
    yield from scalar_determinants(claim, digits, [UNIT, "-1"], "{}^2")


@referee.numerics("scalar-volume-outside")
def bound_outside(claim, digits):
    yield from scalar_determinants(claim, digits, OUTSIDE, "{}^2*(1 - r^(-2*n - 2))")


def block_determinants(claim, digits, weights, sizes):
    for name, n in product(weights, sizes):
        point = {"W": weights[name], "n": n}
        matrix = bands.gram(bands.delay(claim.evaluate("W", point, digits), n))
        yield f"{name}, n = {n}", claim.evaluate(claim.sides[1], point, digits), bands.determinant(matrix)


@referee.numerics("hermitian-determinant")
def hermitian_determinant(claim, digits):
    yield from block_determinants(claim, digits, HERMITIAN, (2, 200))


@referee.numerics("normal-determinant")
def normal_determinant(claim, digits):
    yield from block_determinants(claim, digits, NORMAL, (2, 200))


@referee.numerics("determinant-gramian")
def general_determinant(claim, digits):
    yield from block_determinants(claim, digits, GENERAL, (2, 30))
