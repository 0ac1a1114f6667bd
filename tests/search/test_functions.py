"""The search over functions and sets finds a witness of each kind, and passes what is true."""

import pytest

from referee.check import Outcome, examine
from referee.search import Effort, search

PAIRS = {
    "no convexity": (
        ["L in (0, oo)", "f in {}smooth(d, L)", "x, y in vector(d)"],
        "dot(grad(f, x) - grad(f, y), x - y) >= 0",
        ("convex(d) and ", ""),
    ),
    "a map that turns": (
        ["F in monotone_map(d, 3) and lipschitz_map(d, 5)", "x, y in vector(d)"],
        "norm(x - y - (F(x) - F(y))/10)^2 <= {}*norm(x - y)^2",
        ("0.65", "0.5"),
    ),
    "a projection": (
        ["K in convex_set(d)", "u in K", "x in vector(d)"],
        "norm(proj(K, x) - u) <= {}*norm(x - u)",
        ("1", "0.9"),
    ),
    "a kink": (
        ["a in real", "b in (a, oo)", "g in convex([a, b])"],
        "integral(g(s), s in [a, b])/(b - a) <= (g(a) + {0}*g((a + b)/2) + g(b))/({0} + 2)",
        ("2", "4"),
    ),
    "a jump": (
        ["g in increasing([0, 2]){}", "x in [0, 1]"],
        "integral(g(x + s), s in [0, 1]) <= (g(x) + g(x + 1))/2",
        (" and convex([0, 2])", ""),
    ),
    "a derivative": (
        ["g in differentiable((0, 2)) and {}((0, 2))", "x in (0, 1)"],
        "g(1) >= g(x) + diff(g(x), x)*(1 - x)",
        ("convex", "increasing"),
    ),
}


@pytest.mark.parametrize("name", PAIRS)
@pytest.mark.parametrize("is_false", [False, True])
def test_the_false_one_of_a_pair_falls(claim, name, is_false):
    let, states, options = PAIRS[name]
    stated = claim(states.format(options[is_false]), *(line.format(options[is_false]) for line in let))
    *_, found = search(stated, Effort(share=1 if is_false else 0.2))
    if is_false:
        assert examine(stated, found.witness).outcome is Outcome.VIOLATED
    else:
        assert (found.witness, found.suspect) == (None, None)
        assert examine(stated, found.example).outcome in (Outcome.HOLDS, Outcome.TIED)


STEP = "pieces([1, 2], [0, 2, 0], [0, 0], [3, 0], 0, 0, 1/3)"
"""0 before 1, then 3 + (x - 1)^2 up to 2, and then of slope 2."""


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("g(1)", "1"),
        ("g(3)", "6"),
        ("integral(g(s), s in [0, 3])", "25/3"),
        ("integral(g(s), (s, 3, 0))", "-25/3"),
        ("integral(g(3 - 2*s), s in [0, 3/2])", "25/6"),
        ("integral(g(0*s + 1), s in [0, 2])", "2"),
        ("integral(g(s)*g(3 - s), s in [0, 1])", "0"),
        ("integral(g(s)*g(s + 2), s in [0, 1]) + integral(s*g(s), s in [2, 3])", "38/3"),
        ("diff(g(s), (s, 3/2))", "1"),
    ],
)
def test_calculus_goes_piece_by_piece(claim, term, value):
    stated = claim(f"abs({term} - {value}) < 1e-12", "g in increasing([0, 3])")
    assert examine(stated, {"g": STEP}).outcome is Outcome.HOLDS


@pytest.mark.parametrize("term", ["g(-1)", "integral(g(s), s in [0, 4])", "integral(g(2*s), s in [0, 2])"])
def test_a_function_has_no_value_outside_its_interval(claim, term):
    assert examine(claim(f"{term} > 0", "g in increasing([0, 3])"), {"g": STEP}).outcome is Outcome.NO_VALUE


@pytest.mark.parametrize("name", ["continuous", "differentiable", "decreasing", "convex", "concave"])
def test_a_step_is_in_no_other_class(claim, name):
    assert examine(claim("0 < 1", f"g in {name}([0, 3])"), {"g": STEP}).outcome is Outcome.EXCLUDED
