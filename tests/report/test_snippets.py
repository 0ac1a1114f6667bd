"""The snippets of claims with families and recurrences. Each must print the certified sides."""

from fractions import Fraction

import pytest

import referee
from referee.audit.points import describe
from referee.report.snippets import snippet_for

MOMENTUM = ["h = c/2", "x[t + 1] = x[t] - h*v[t + 1]", "v[t + 1] = v[t]/2 + x[t]", "x[0] = 1", "v[0] = 0"]
CASES = {
    "a family": (
        ("sum(a[k]^2, k in 1..n) <= 1", "a[t] in (0, 1] for t in 1..n", []),
        {"n": "2", "a[1]": "1", "a[2]": "1/2"},
        "a[2] = 1 / 2",
    ),
    "an empty family": (
        ("sum(a[k], k in 2..n) >= 1", "a[t] in real for t in 2..n", []),
        {"n": "1"},
        "a = {}",
    ),
    "two indices": (
        ("all(A[i, 0][1, 1] < tr(A[1, -1]), i in 1..m)", "A[i, t] in psd(2) for i in 1..m, t in -1..0", []),
        {"m": "1", "A[1, -1]": "diag(0, 1)", "A[1, 0]": [["2", "1"], ["1", "1"]]},
        "left = A[i, 0][0, 0]",
    ),
    "a recurrence over a family": (
        (
            "norm(x[T]) < 6",
            "A[t] in matrix(n, n) for t in 1..T",
            ["x[0] = ones(n, 1)", "x[t] = A[t]*x[t - 1]"],
        ),
        {"n": "1", "T": "2", "A[1]": "2", "A[2]": "4"},
        "return A[t] @ x(t - 1)",
    ),
    "two starting values": (
        ("F[n] < 2^(n/2)", "n in 0..", ["F[0] = 0", "F[1] = 1", "F[t + 2] = F[t + 1] + F[t]"]),
        {"n": "30"},
        "return F(t - 1) + F(t - 2)",
    ),
    "long and mutual": (
        ("abs(x[n]) < 1e-200", ["n in 0..", "c in real"], MOMENTUM),
        {"n": "1000", "c": "1"},
        "return x(t - 1) - h * v(t)",
    ),
    "long and backward, in an abbreviation": (
        ("first < 1", "n in 0..", ["P[n] = 1", "P[k - 1] = P[k] + 1/k", "first = P[0]"]),
        {"n": "1000"},
        "in range(1000, -1, -1):",
    ),
    "in mpmath": (
        ("x[n] >= 1/3^n + 1e-30", "n in 0..", ["x[0] = 1", "x[t] = x[t - 1]/3"]),
        {"n": "3"},
        "return mp.mpf(1)",
    ),
}


@pytest.mark.parametrize(("stated", "values", "line"), CASES.values(), ids=CASES)
def test_a_snippet_reproduces_the_sides(stated, values, line):
    claim = referee.claim(stated[0], let=stated[1], where=stated[2])
    point = describe(claim, values)
    snippet, names = snippet_for(claim, point), {}
    assert line in snippet.code
    exec(snippet.code, names)
    assert float(names["left"]) == pytest.approx(float(Fraction(point.link.left_value)), rel=1e-5, abs=0)
