import doctest

import numpy as np
import pytest
from flint import fmpq, fmpq_mat

from referee.solvers import semidefinite
from referee.solvers.rounding import solve_exactly, weighted_squares
from referee.solvers.semidefinite import Program, solve


def gram_program(coefficients):
    """Says that the polynomial with these coefficients, the constant first, is a sum of squares."""
    program = Program()
    gram = program.matrix(len(coefficients) // 2 + 1)
    for degree, coefficient in enumerate(coefficients):
        pairs = [(i, degree - i) for i in range(gram.size) if 0 <= degree - i <= i]
        program.require({gram[i, j]: 1 if i == j else 2 for i, j in pairs}, coefficient)
    return program


def assert_solves(program, exact):
    for form, value in program.equations:
        assert sum(exact.values[unknown] * c for unknown, c in form.items()) == value
    for block in program.blocks:
        assert all(weight > 0 for weight, _ in exact.squares[block])
        for i, j in np.ndindex(block.size, block.size):
            assert exact.values[block[i, j]] == sum(w * v[i] * v[j] for w, v in exact.squares[block])


def test_the_example_of_the_module():
    assert doctest.testmod(semidefinite).failed == 0


def test_the_least_eigenvalue_with_its_dual():
    cost = np.array([[2, 1, 0], [1, 3, -2], [0, -2, 1]])
    program = Program()
    spare, block, shift = program.nonnegative(), program.matrix(3), program.free()
    program.require({block[i, i]: 1 for i in range(3)} | {spare: 1}, 1)
    program.require({shift: 1}, -5)
    objective = {block[i, j]: int(cost[i, j]) * (1 + (i != j)) for i, j in np.ndindex(3, 3)}
    found, least = solve(program, objective | {shift: 1}), np.linalg.eigvalsh(cost)[0]
    assert found.status == "solved"
    assert found.value == pytest.approx(least - 5)
    assert found.dual == pytest.approx([least, 1])
    assert block.of(found.slack) == pytest.approx(cost - least * np.eye(3), abs=1e-6)
    assert np.trace(cost @ block.of(found.primal)) == pytest.approx(least)


def test_programs_with_no_optimum():
    assert solve(gram_program([1, 3, 1])).status == "infeasible"
    program = Program()
    x, y = program.nonnegative(), program.free()
    program.require({x: 1, y: 1}, 1)
    assert solve(program, {y: 1}).status == "unbounded"
    assert solve(gram_program([1, 1, 1]), iterations=1).status == "stalled"


@pytest.mark.parametrize(
    "coefficients",
    [
        [5, 1, -3, 2, 7],
        [4, -12, 13, -12, 9],  # (3*x - 2)^2*(x^2 + 1)
        [1, -4, 7, -8, 7, -4, 1],  # (x - 1)^4*(x^2 + 1)
        [4, 0, -4, 0, 1],  # (x^2 - 2)^2
        [0, 0, 1, 1, 1],
        [37**2, -2 * 37 * 101, 101**2 + 37**2, -2 * 37 * 101, 101**2],  # (101*x - 37)^2*(x^2 + 1)
        [0, 0, 0],
    ],
)
def test_tight_bounds_are_exact_and_their_neighbours_fail(coefficients):
    program = gram_program(coefficients)
    assert_solves(program, solve_exactly(program))
    if coefficients[0] != 5:
        assert solve_exactly(gram_program([coefficients[0] - fmpq(1, 10**12), *coefficients[1:]])) is None


def test_scalars_that_must_vanish():
    program = Program()
    a, b, c, free = program.nonnegative(), program.nonnegative(), program.nonnegative(), program.free()
    program.require({a: 1, b: 3, c: 1, free: 1}, fmpq(1, 7))
    program.require({c: 1, free: 1}, fmpq(1, 7))
    program.require({c: 2, free: 2}, fmpq(2, 7))
    assert_solves(program, solve_exactly(program))
    program.require({a: 1}, fmpq(1, 10**12))
    assert solve_exactly(program) is None


def test_only_a_semidefinite_matrix_is_a_sum_of_squares():
    assert weighted_squares(fmpq_mat([[4, 6], [6, 9]])) == [(1, [2, 3])]
    assert weighted_squares(fmpq_mat([[4, 6], [6, 8]])) is None
    assert weighted_squares(fmpq_mat([[0, 1], [1, 0]])) is None
