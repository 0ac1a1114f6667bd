from math import prod

import numpy as np
import pytest
from flint import fmpq, fmpq_mpoly_ctx

from referee.prove.polynomials.ansatz import Inequality
from referee.prove.polynomials.invariants import slices, symmetries
from referee.prove.polynomials.newton import up_to_degree
from referee.prove.polynomials.squares import sum_of_squares
from referee.prove.polynomials.zeros import Landscape, vanishing_at
from referee.prove.tactics.budget import Budget

a, b, c = ORTHANT = fmpq_mpoly_ctx.get(("a", "b", "c"), "lex").gens()


def shows(target, nonnegative=(), zero=(), work=150, **options):
    """The identity, once it is checked."""
    identity = sum_of_squares(target, nonnegative, zero, Budget(work), **options)
    if identity:

        def total(summands):
            assert all(s.weight > 0 for s in summands)
            return sum(s.weight * prod(nonnegative[i] for i in s.factors) * s.base**2 for s in summands)

        ideal = sum(q * h for q, h in zip(identity.cofactors, zero, strict=True))
        assert identity.multiplier
        assert total(identity.multiplier) * target == total(identity.summands) + ideal
    return identity


def cyclic(p):
    return p + p.compose(b, c, a) + p.compose(c, a, b)


TIGHT = {
    "a form": (cyclic(a**4 - a**3 * b), [], []),
    "Motzkin's form": (a**4 * b**2 + a**2 * b**4 + c**6 - 3 * (a * b * c) ** 2, [], []),
    "Schur's inequality": (cyclic(a * (a - b) * (a - c)), ORTHANT, []),
    "irrational zeros": (cyclic(a**2) ** 2 - 3 * cyclic(a**3 * b), [], []),
    "a zero with a conjugate outside": (a**3 - 6 * a + 4 * c + (a - c) ** 2 * b**4, [a, c], [c**2 - 2]),
    "a sphere": (9 - a - 2 * b - 2 * c, [], [cyclic(a**2) - 9]),
    "a simplex": (1 - 27 * a * b * c, ORTHANT, [a + b + c - 1]),
    "a box": (1 - cyclic(a * (1 - b)), [*ORTHANT, 1 - a, 1 - b, 1 - c], []),
    "a root": (a + b - 2 * c, ORTHANT, [c**2 - a * b]),
    "equations that are permuted": (2 - a * c - b * c, [], [a**2 - 1, 1 - b**2, c**2 - 1]),
}


@pytest.mark.parametrize("name", TIGHT)
def test_tight_inequalities_and_their_false_neighbours(name):
    target, nonnegative, zero = TIGHT[name]
    assert shows(target, nonnegative, zero)
    less = cyclic(a ** int(target.total_degree())) * fmpq(1, 10**9)
    assert not shows(target - less, nonnegative, zero, raises=range(3))


def test_the_multiplier_is_positive_where_it_can_be():
    target = a**4 * b**2 + a**2 * b**4 + 1 - 3 * (a * b) ** 2
    assert any(s.base == 1 for s in shows(target).multiplier)
    assert not shows(target, raises=[0])


def test_the_multiplier_vanishes_where_a_denominator_does():
    x, y, z, r, s, t = gens = fmpq_mpoly_ctx.get(("x", "y", "z", "r", "s", "t"), "lex").gens()
    roots = [r**2 * (2 * x + y) - 3 * x, s**2 * (2 * y + z) - 3 * y, t**2 * (2 * z + x) - 3 * z]
    assert shows(3 - r - s - t, gens, roots, work=40)


def test_variables_of_very_different_sizes():
    x, y, z = a / 3000, b * 700, c
    assert shows(1 - 27 * x * y * z + (x - y) ** 4, ORTHANT, [x + y + z - 1])
    assert shows((x**4 + y**4 + 2 - 4 * x * y) / 10**20, [5 - x])


def test_an_irrational_zero_on_the_boundary():
    assert shows(cyclic(a * b**2) * cyclic(a) - 18 * a * b * c, ORTHANT, [cyclic(a**2) - 12], work=20)


def test_a_large_program_is_refused_for_little_work():
    gens = fmpq_mpoly_ctx.get(("x", 7), "lex").gens()
    budget = Budget(150)
    assert not sum_of_squares(sum((x + k) ** 10 for k, x in enumerate(gens)), [], [], budget)
    assert budget.work > 140


def test_the_polynomials_that_vanish_on_a_curve_and_at_conjugates():
    def vanishing(target, zero):
        zeros = Landscape(Inequality(target, [], zero)).zeros(lambda _: None)
        basis = [tuple(m) for m in up_to_degree(2, np.ones(3)).tolist()]
        rows = vanishing_at(zeros, basis, np.eye(len(basis), dtype=int)).tolist()
        return [a.context().from_dict(dict(zip(basis, row, strict=True))) for row in rows]

    on_curve = vanishing((b - a**2) ** 2 + (c - a * b) ** 2, [])
    assert len(on_curve) == 3
    assert not any(p.compose(a, a**2, a**3) for p in on_curve)
    at_root = vanishing((b - 3 * a) ** 2 + (c - 1) ** 2, [a**3 - 2])
    assert len(at_root) == 7
    assert not any(p.compose(a, 3 * a, a**0) % (a**3 - 2) for p in at_root)


def test_symmetry_splits_the_basis():
    assert len(symmetries(cyclic(a**2 * b), ORTHANT, [])) == 3
    assert len(symmetries(cyclic(a), [a], [])) == 2
    sextics = [tuple(m) for m in up_to_degree(6, np.ones(3)).tolist() if sum(m) == 6]
    assert [len(s) for s in slices(sextics, symmetries(cyclic(a), [], []))] == [3, 7, 9]
