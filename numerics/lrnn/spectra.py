"""Eqs. (17) and (18) and Proposition 3.12, against the eigenvalues of the matrices themselves."""

from mpmath import mp

import referee

from . import bands
from .weights import HERMITIAN, NORMAL, SCALARS, UNIT, places


def compared(label, listed, matrix):
    listed, chosen = sorted(listed, key=mp.re, reverse=True), places(len(matrix))
    return label, [listed[j - 1] for j in chosen], bands.eigenvalues(matrix, chosen)


@referee.numerics("toeplitz-eigenvalues")
def toeplitz_eigenvalues(claim, digits):
    # Unless |b| = |c|, the eigenvalues of a large matrix are too sensitive for LAPACK to locate them.
    for a, b, c, n in [("1", "2", "3", 1), ("1j", "2 - 1j", "-0.3j", 7), ("2 + 1j", UNIT, "1j", 300)]:
        point = {"a": a, "b": b, "c": c, "n": n}
        matrix = bands.toeplitz(*(claim.evaluate(name, point, digits) for name in "abc"), n)
        listed = claim.evaluate(claim.conclusion.args[1], point, digits)
        yield compared(f"a = {a}, b = {b}, c = {c}, n = {n}", listed, matrix)


def scalar_gram(claim, point, digits):
    return bands.gram(bands.delay(mp.matrix([claim.evaluate("w", point, digits)]), point["n"]))


@referee.numerics("scalar-singular-values")
def scalar_singular_values(claim, digits):
    for w, n in [(w, n) for w in SCALARS for n in (4, 200)]:
        point = {"w": w, "n": n}
        squares = bands.eigenvalues(scalar_gram(claim, point, digits), places(n))
        listed = [claim.evaluate(claim.sides[1], point | {"j": j}, digits) for j in places(n)]
        yield f"w = {w}, n = {n}", listed, [mp.sqrt(square) for square in squares]


@referee.numerics("scalar-condition-exact")
def scalar_condition(claim, digits):
    for w in SCALARS:
        point = {"w": w, "n": 200}
        largest, smallest = bands.eigenvalues(scalar_gram(claim, point, digits), (1, 200))
        yield f"w = {w}, n = 200", claim.evaluate(claim.sides[1], point, digits), mp.sqrt(largest / smallest)


def block_eigenvalues(claim, digits, weights, sizes):
    for name, n in zip(weights, sizes, strict=True):
        point = {"W": weights[name], "n": n}
        matrix = bands.gram(bands.delay(claim.evaluate("W", point, digits), n))
        yield compared(f"{name}, n = {n}", claim.evaluate(claim.conclusion.args[1], point, digits), matrix)


@referee.numerics("hermitian-eigenvalues")
def hermitian_eigenvalues(claim, digits):
    yield from block_eigenvalues(claim, digits, HERMITIAN, (4, 3, 100))


@referee.numerics("normal-eigenvalues")
def normal_eigenvalues(claim, digits):
    yield from block_eigenvalues(claim, digits, NORMAL, (4,))
