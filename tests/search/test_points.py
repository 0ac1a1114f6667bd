"""Forms, exact numbers and Hypothesis strategies."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import find, given, settings

from referee.arithmetic import Floats
from referee.check import Outcome, examine
from referee.search import Effort, strategy, to_arrays
from referee.search.certifying.exact import witness_at
from referee.search.sampling.explorer import Explorer
from referee.search.space.layout import SameChoices
from referee.search.space.numerals import identified, written
from referee.vocabulary import CORE

SEEDED = settings(database=None, derandomize=True, deadline=None, max_examples=300)
FORMS = [(domain, form) for domain in CORE.domains.values() for form in domain.forms]


@pytest.mark.parametrize(("domain", "form"), FORMS, ids=[f"{d.name}: {f.name}" for d, f in FORMS])
def test_each_form_gives_members_and_the_same_ones_in_floats(claim, domain, form):
    args = ({"R": "2", "v": "[1/7, 2]"}.get(name, name) for name in domain.parameter_names)
    sizes = f"({', '.join(args)})" if domain.parameters else ""
    member = claim("X == X", f"X in {domain.name}{sizes}")
    problem, rng = Explorer(member, Effort()).problem, np.random.default_rng(0)
    for m, n in [(1, 1), (3, 3), *[(2, 3), (3, 2)] * (not form.square_only)]:
        with Floats().active():
            layout = problem.layout(SameChoices({"m": m, "n": n}, {"X": form}))
            row = np.abs(rng.integers(1, 60, layout.width)) / 7 * rng.choice([-1, 1], layout.width)
            batch = problem.at(layout, np.where(layout.low == 0, abs(row), row)[None])
        witness = witness_at(layout, batch.points[0], {})
        assert layout.forms["X"] is form
        assert examine(member, witness).outcome is Outcome.HOLDS
        np.testing.assert_allclose(
            to_arrays(member, witness)["X"], batch.entries["X"][0], rtol=1e-9, atol=1e-11
        )


def test_an_eigenvalue_that_floats_take_for_zero_counts_as_noise(claim):
    true = claim("tr(A^0.1) >= A[1, 1]^0.1 + 0.9*A[2, 2]^0.1", "A in psd(2)")
    problem, row = Explorer(true, Effort()).problem, np.array([[1, 1e-20]])
    with Floats().active():
        diagonal = next(form for form in CORE.domains["psd"].forms if form.name == "diagonal")
        layout = problem.layout(SameChoices({}, {"A": diagonal}))
        assert problem.at(layout, row).verdict.false.all()
        assert not problem.significant(layout, row).any()


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (-3.0, "-3"),
        (2 / 3, "2/3"),
        (0.1, "1/10"),
        (1.793282133, "1.793282133"),
        (1e-40, "1e-40"),
        (2.5e17, "2.5e17"),
        (777451915729368.0, "777451915729368"),
        (-3 * math.pi / 4, "-3*pi/4"),
        (math.sqrt(2 / 3), "sqrt(2/3)"),
        (math.exp(-1), "exp(-1)"),
        ((1 + math.sqrt(5)) / 2, "(1 + sqrt(5))/2"),
        (0.7390851332151607, "0.7390851332151607"),
    ],
)
def test_a_float_is_written_as_the_number_it_stands_for(number, text):
    exact = identified(number, {})
    assert (written(exact) if isinstance(exact, Fraction) else exact) == text


@pytest.mark.parametrize(
    ("let", "assume", "holds"),
    [
        (["U in unitary(m)"], [], lambda U, m: np.allclose(U @ U.conj().T, np.eye(m))),
        (["x in (0, 1)", "y in (x, pi/2]"], [], lambda x, y: 0 < x < y <= np.pi / 2),
        (["n in 2..", "k in 1..n - 1"], [], lambda n, k: isinstance(k, int) and 1 <= k < n),
        (["A in psd(m)"], ["tr(A) == 1"], lambda A, m: np.isclose(np.trace(A), 1)),
        (["a, b in (0, oo)"], ["a*b == 6"], lambda a, b: np.isclose(a * b, 6)),
    ],
)
def test_a_strategy_meets_let_and_assume(claim, let, assume, holds):
    premises, seen = claim("0 == 0", *let, assume=assume), set()

    @settings(SEEDED, max_examples=25)
    @given(strategy(premises, largest=6))
    def check(point):
        seen.add(str(point))
        assert holds(**to_arrays(premises, point))

    check()
    assert len(seen) >= 5


@pytest.mark.parametrize(
    "corner",
    [
        lambda W: len(W) > 1 and W.any() and not (W @ W).any(),
        lambda W: len(W) > 1 and W.imag.any() and np.allclose(W @ W.conj().T, np.eye(len(W))),
        lambda W: len(W) > 1 and np.tril(W, -1).any() and (W == W.conj().T).all(),
        lambda W: len(W) > 8,
    ],
    ids=["nilpotent", "unitary", "hermitian", "large"],
)
def test_a_strategy_reaches_the_corners(claim, corner):
    any_matrix = claim("W == W", "W in complex matrix(m, m)")
    no_shrinking = settings(SEEDED, phases=["generate"], max_examples=1000)
    point = find(
        strategy(any_matrix, largest=12),
        lambda p: corner(to_arrays(any_matrix, p)["W"]),
        settings=no_shrinking,
    )
    assert corner(to_arrays(any_matrix, point)["W"])


def test_a_strategy_shrinks(claim):
    false = claim("tr(A*B) >= 0", "A, B in symmetric(m)")
    point = find(strategy(false), lambda p: examine(false, p).outcome is Outcome.VIOLATED, settings=SEEDED)
    assert sorted([point["A"], point["B"]]) == [[["-1"]], [["1"]]]
