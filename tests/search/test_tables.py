"""Tables stand for every function that interpolates them, and a semidefinite program finds the worst."""

import pytest

from referee.check import Outcome, examine
from referee.search import Effort
from referee.search.functions.by_tables import search_by_tables

START = ["z in minimisers(f)", "x0 in vector(d)"]
METHODS = {
    "gradient descent": (
        "f(x[3]) - f(z) <= {}*L*norm(x0 - z)^2/14",
        ["L in (0, oo)", "f in convex(d) and smooth(d, L)", *START],
        ["x[t + 1] = x[t] - grad(f, x[t])/L"],
    ),
    "subgradients": (
        "min(f(x[t]), t in 0..3) - f(z) <= {}*G*norm(x0 - z)/2",
        ["G in (0, oo)", "f in convex(d) and lipschitz(d, G)", *START],
        ["x[t + 1] = x[t] - grad(f, x[t])/(2*G)"],
    ),
    "proximal points": (
        "f(x[2]) - f(z) <= {}*norm(x0 - z)^2/(8*h)",
        ["h in (0, oo)", "f in convex(d)", *START],
        ["x[t + 1] = prox(f, x[t], h)"],
    ),
    "no convexity": (
        "min(norm(grad(f, x[t]))^2, t in 0..2) <= {}*(f(x0) - f(z))/2",
        ["f in smooth(d, 1)", *START],
        ["x[t + 1] = x[t] - grad(f, x[t])"],
    ),
    "averaged map": (
        "norm(x[1] - (z + F(z))/2) <= {}*norm(x0 - z)",
        ["F in lipschitz_map(d, 1)", "x0, z in vector(d)"],
        ["x[t + 1] = (x[t] + F(x[t]))/2"],
    ),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("factor", ["0.99", "1"])
def test_a_tight_rate_stands_and_one_that_is_a_little_better_falls(claim, method, factor):
    states, let, where = METHODS[method]
    stated = claim(states.format(factor), *let, where=["x[0] = x0", *where])
    *_, found = search_by_tables(stated, Effort())
    assert found.trials
    assert (found.witness is None) == (factor == "1")
    assert found.witness is None or examine(stated, found.witness).outcome is Outcome.VIOLATED


@pytest.mark.parametrize(
    ("domain", "table", "outcome"),
    [
        ("convex(1)", "[[0, 1]], [[0, 1]], [0, 0]", Outcome.HOLDS),
        ("convex(1)", "[[0, 1]], [[0, 1]], [0, 2]", Outcome.EXCLUDED),
        # It is convex, and its gradients are 1-Lipschitz, but no one function is both.
        ("convex(1) and smooth(1, 1)", "[[0, 1]], [[0, 1]], [0, 0]", Outcome.EXCLUDED),
        ("convex(1) and smooth(1, 1)", "[[0, 1]], [[0, 1]], [0, 1/2]", Outcome.HOLDS),
        ("smooth(1, 1)", "[[0, 1]], [[0, 0]], [0, 1/4]", Outcome.HOLDS),
        ("smooth(1, 1)", "[[0, 1]], [[0, 0]], [0, 1/3]", Outcome.EXCLUDED),
        ("smooth(1, -1)", "0, 0, 0", Outcome.EXCLUDED),
        ("convex(1) and lipschitz(1, 1)", "[[0, 1]], [[0, 2]], [0, 1]", Outcome.EXCLUDED),
        ("strongly_convex(1, 1) and lipschitz(1, 1)", "0, 0, 0", Outcome.EXCLUDED),
        ("convex(1)", "1, 0, 0", Outcome.UNSURE),
    ],
)
def test_a_table_must_be_interpolated_and_have_each_point(claim, domain, table, outcome):
    assert examine(claim("f(0) == 0", f"f in {domain}"), {"f": f"table({table})"}).outcome is outcome


def test_the_least_value_of_a_function_that_is_not_convex_leaves_room_to_descend(claim):
    stated = claim("0 == 0", "f in smooth(1, 1)", "z in minimisers(f)")
    tables = (f"table([[0, 9]], [[0, 1]], [0, {value}])" for value in ("1/2", "1/3"))
    assert [examine(stated, {"f": f, "z": "0"}).outcome for f in tables] == [Outcome.HOLDS, Outcome.EXCLUDED]


def test_no_table_stands_for_a_map_that_is_both_monotone_and_lipschitz(claim):
    stated = claim("F(0) == 1", "F in monotone_map(1, 0) and lipschitz_map(1, 1)")
    with pytest.raises(Exception, match="no test"):
        examine(stated, {"F": "map_table(0, 0)"})
