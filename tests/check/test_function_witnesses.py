"""A witness gives a function or a set by a formula, which must be certified to lie in its class."""

import pytest

from referee.check import Outcome, examine
from referee.language import ClaimError

DESCENT = {
    "let": [
        "N in 1..",
        "L in (0, oo)",
        "f in convex(d) and smooth(d, L)",
        "z in minimisers(f)",
        "x0 in vector(d)",
    ],
    "where": ["x[0] = x0", "x[t + 1] = x[t] - grad(f, x[t])/L"],
}
WORST = {"d": "1", "N": "3", "L": "1", "f": "huber(1, 1/7, 0)", "z": "0", "x0": "1"}


def outcome(claim, states, let, point, where=()):
    return examine(claim(states, *let, where=list(where)), point).outcome


@pytest.mark.parametrize(
    ("sign", "changes", "expected"),
    [
        ("<=", {}, Outcome.HOLDS),
        ("<", {}, Outcome.VIOLATED),
        ("<", {"L": "1/2"}, Outcome.EXCLUDED),
        ("<", {"z": "1/100"}, Outcome.EXCLUDED),
        ("<", {"f": "huber(-1, 1/7, 0)"}, Outcome.EXCLUDED),
        ("<", {"f": "huber(1, 1/7, [0, 0])"}, Outcome.EXCLUDED),
        ("<", {"f": "quadratic(1, 0, 5)"}, Outcome.HOLDS),
        ("<", {"f": "quadratic(-1, 0, 0)"}, Outcome.EXCLUDED),
    ],
)
def test_hubers_function_attains_the_rate_of_gradient_descent(claim, sign, changes, expected):
    states = f"f(x[N]) - f(z) {sign} L*norm(x0 - z)^2/(4*N + 2)"
    assert outcome(claim, states, point=WORST | changes, **DESCENT) is expected


@pytest.mark.parametrize(
    ("domain", "members", "others"),
    [
        (
            "smooth(2, 1)",
            ["quadratic([[-1, 0], [0, 1]], [1, 2], 3)"],
            ["quadratic([[-2, 0], [0, 1]], [0, 0], 0)"],
        ),
        ("convex(2)", ["huber(9, 9, [1, 1])"], ["quadratic([[1, 1], [0, 1]], [0, 0], 0)"]),
        ("strongly_convex(1, 2)", ["quadratic(2, 0, 0)"], ["quadratic(1, 0, 0)", "huber(3, 1, 0)"]),
        ("strongly_convex(1, 2) and smooth(1, 1)", [], ["quadratic(2, 0, 0)", "quadratic(1, 0, 0)"]),
        (
            "lipschitz(1, 2)",
            ["huber(4, 1/2, 0)", "quadratic(0, -2, 0)"],
            ["huber(4, 1, 0)", "quadratic(1, 0, 0)"],
        ),
        ("smooth(1, -1)", [], ["quadratic(0, 0, 0)"]),
        ("lipschitz_map(2, 5)", ["affine([[3, -4], [4, 3]], [0, 1])"], ["affine([[3, 4], [4, 3]], [0, 1])"]),
        ("lipschitz_map(1, -1)", [], ["affine(0, 0)"]),
        ("monotone_map(2, 3)", ["affine([[3, -4], [4, 3]], [0, 1])"], ["affine([[3, 0], [1, 3]], [0, 1])"]),
        (
            "convex_set(2)",
            ["box([0, 0], [0, 1])", "ball(0, [1, 1])"],
            ["box([0, 2], [1, 1])", "ball(-1, [0, 0])"],
        ),
    ],
)
def test_a_formula_must_lie_in_its_class(claim, domain, members, others):
    found = [outcome(claim, "0 == 0", [f"f in {domain}"], {"f": text}) for text in members + others]
    assert found == [Outcome.HOLDS] * len(members) + [Outcome.EXCLUDED] * len(others)


@pytest.mark.parametrize("f", ["huber(3, 1/2, 1)", "quadratic(3, 1, 2)"])
@pytest.mark.parametrize("x", ["-9", "-1", "1/2", "1", "2", "9"])
def test_a_formula_meets_the_definitions_of_its_operations(claim, f, x):
    let, where = ["f in convex(1) and smooth(1, 3)", "x in vector(1)"], ["p = prox(f, x, 2)"]
    bounds = "0 <= f(k/3) - f(x) - grad(f, x)*(k/3 - x) <= 3/2*(k/3 - x)^2"
    states = f"p + 2*grad(f, p) == x and all({bounds}, k in -12..12)"
    assert outcome(claim, states, let, {"f": f, "x": x}, where) is Outcome.HOLDS
    assert outcome(claim, "prox(f, x, -1/9) == x", let, {"f": f, "x": x}) is Outcome.NO_VALUE


def test_a_family_of_functions_and_a_point_of_a_set(claim):
    let = ["K in convex_set(d)", "u in K", "f[t] in convex(d) and lipschitz(d, t) for t in 1..T"]
    point = {
        "d": "1",
        "T": "2",
        "K": "box(-2, 2)",
        "u": "2",
        "f[1]": "quadratic(0, -1, 0)",
        "f[2]": "quadratic(0, 2, 0)",
    }
    states = "sum(f[t](u), t in 1..T) == diameter(K) - 2 and proj(K, 3*u) == u"
    assert outcome(claim, states, let, point) is Outcome.HOLDS
    assert outcome(claim, "f[3](u) > 0", let, point) is Outcome.NO_VALUE
    for change in ({"u": "3"}, {"f[1]": point["f[2]"]}, {"T": "3"}, {"T": "1"}):
        assert outcome(claim, states, let, point | change) is Outcome.EXCLUDED


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"f": "x^2"}, "given by a formula"),
        ({"f": "box(0, 1)"}, "given by a formula"),
        ({"f": "huber(1, 2)"}, "It takes a, r, z"),
        ({"f_a": "1"}, "no variable `f_a`"),
    ],
)
def test_a_wrong_formula_is_explained(claim, change, message):
    with pytest.raises(ClaimError, match=message):
        outcome(claim, "f(x0) >= f(z)", point=WORST | change, **DESCENT)


LINE = "pieces([0], [0, 0], [0], [0], 1, 0, 0)"


@pytest.mark.parametrize(
    ("domain", "f"),
    [
        ("continuous([0, 1])", LINE),
        ("smooth(1, 1)", "spline([-1, 1], [1, -1, 1], [0, 0], 1, 0, 0)"),
        ("strongly_convex(1, 1)", "table([[0]], [[1]], [0])"),
    ],
)
def test_a_sufficient_test_of_a_minimiser_does_not_show_that_there_is_none(claim, domain, f):
    found = outcome(claim, "any(0 == 0, z in minimisers(f))", [f"f in {domain}"], {"f": f})
    assert found in (Outcome.HOLDS, Outcome.UNSURE)


@pytest.mark.parametrize(
    ("domain", "f"),
    [
        ("strongly_convex(1, 1/c)", "table([[1]], [[1]], [0])"),
        ("continuous([0, 1/c])", LINE),
        ("convex(1/c)", "spline([0], [1, 1], [0], 0, 0, 0)"),
        ("convex(c)", "spline([0], [1, 1], [0], 0, 0, 0)"),
    ],
)
def test_a_class_with_no_value_has_no_member(claim, domain, f):
    found = [outcome(claim, "c > 0", ["c in 0..", f"f in {domain}"], {"c": c, "f": f}) for c in "01"]
    assert found == [Outcome.EXCLUDED, Outcome.HOLDS]


def test_no_index_of_an_integrand_captures_the_number_of_a_piece(claim):
    states = "integral(g(x) + sum((1 - p)*g(x), p in 0..1), x in [-1, 1]) > 0.99"
    point = {"g": "pieces([0], [0, 0], [1], [0], 0, 0, 0)"}
    assert outcome(claim, states, ["g in convex(real)"], point) is Outcome.HOLDS


@pytest.mark.parametrize(
    ("domain", "f"),
    [("strongly_convex(1, oo)", "table(0, 0, 0)"), ("monotone_map(1, oo)", "map_table(0, 0)")],
)
def test_one_point_does_not_make_a_member_of_an_empty_class(claim, domain, f):
    assert outcome(claim, "0 == 1", [f"f in {domain}"], {"f": f}) is Outcome.EXCLUDED


def test_no_parameter_takes_the_name_of_the_index_of_its_family(claim):
    let = ["f[f_a] in convex(1) for f_a in 1..1"]
    assert outcome(claim, "f[1](0) == 1", let, {"f[1]": "huber(2, 1, 1)"}) is Outcome.HOLDS
