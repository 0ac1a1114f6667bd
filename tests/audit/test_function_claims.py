"""Claims about functions, through the Python interface."""

import numpy as np
import pytest
from hypothesis import given, settings

import referee
from referee.search import Effort, sharpen

LET = ["f in convex(d) and smooth(d, 1)", "z in minimisers(f)", "x0 in vector(d)"]
STEP = ["x[0] = x0", "x[t + 1] = x[t] - grad(f, x[t])"]
ONLINE = referee.claim(
    "0 == 0",
    let=[
        "K in convex_set(d)",
        "u in K",
        "x in vector(d)",
        "f[t] in convex(d) and lipschitz(d, 2) for t in 1..2",
    ],
)


@settings(database=None, derandomize=True, deadline=None, max_examples=8)
@given(ONLINE.strategy(largest=3))
def test_a_strategy_draws_functions_and_sets_that_numpy_can_call(point):
    drawn = ONLINE.arrays(point)
    u, x, f, within = drawn["u"], drawn["x"], drawn["f"][2], drawn["K"]
    slack = 1e-9 * (1 + abs(f(x)) + abs(f(u)))
    assert f(u) >= f(x) + (f.grad(x) * (u - x)).sum() - slack
    assert np.linalg.norm(f.grad(x.ravel())) <= 2 + 1e-9
    assert np.linalg.norm(within.proj(x) - u) <= within.diameter() + 1e-6 * (1 + abs(u).max())


def test_sharpening_finds_the_rate_of_gradient_descent():
    claim = referee.claim("f(x[2]) - f(z) <= C*norm(x0 - z)^2", let=LET, where=["C = 1", *STEP])
    *_, best = sharpen(claim, "C", Effort(trials=200))
    assert float(best.bound) == pytest.approx(1 / 10, rel=1e-4)
    assert best.bound <= 0.1
    assert best.settled
    assert best.point.keys() == {"d", "f", "z", "x0"}


def test_a_false_rate_is_refuted_by_a_formula_and_the_result_verifies():
    claim = referee.claim("f(x[3]) - f(z) <= 0.99*norm(x0 - z)^2/14", let=LET, where=STEP)
    result = claim.check()
    assert result.verdict == "refuted"
    assert "table" not in str(result)
    assert claim.examine(result.witness).outcome == "violated"
