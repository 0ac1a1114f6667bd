import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from mpmath import mp

import referee


def test_each_public_name_exists():
    assert all(getattr(referee, name) for name in referee.__all__)


@pytest.mark.parametrize(
    ("states", "let", "point", "shown"),
    [
        ("sqrt(2) <= 4/pi*n", "n in 1..", {"n": 1}, "n = 1: 1.41421 > 1.27324"),
        (
            "sqrt(2) + x <= sqrt(2)",
            "x in real",
            {"x": "1e-12"},
            "x = 1e-12: 1.41421356237410 > 1.41421356237310",
        ),
        ("x < x", "x in real", {"x": 0.25}, "x = 1/4: 1/4 == 1/4"),
        ("z^2 == 1", "z in complex", {"z": "1 - 1j"}, "z = 1 - 1j: -2j != 1"),
        ("x < oo and oo < x", "x in real", {"x": 1}, "x = 1: oo > 1"),
        ("all(k < 3, (k, 1, n))", "n in 1..", {"n": 5}, "n = 5, k = 3: 3 == 3"),
        ("is_psd(A)", "A in symmetric(2)", {"A": "diag(1, -2)"}, "A = diag(1, -2): -2 < 0"),
        (
            "A == A.T",
            "A in matrix(2, 2)",
            {"A": np.triu([1, 5])},
            "A = [[1, 5], [0, 5]], entry = [1, 2]: 5 > 0",
        ),
        ("tr(A) < 3", "A in psd(m)", {"A": np.eye(3)}, "m = 3, A = eye(3): 3 == 3"),
        ("tr(A) < 1", "A in psd(2)", {"A": "eye(2)/2"}, "A = diag(1/2, 1/2): 1 == 1"),
    ],
)
def test_a_violation_can_be_checked_on_paper(states, let, point, shown):
    found = referee.claim(states, let=let).examine(point)
    assert (found.outcome, str(found)) == ("violated", shown)


def test_the_failing_link_and_the_hypotheses_are_named():
    claim = referee.claim(
        "implies(x > 1, 0 < x <= y < 9)", let="x in real", where="y = 2", assume="0 < x < 5"
    )
    found = claim.examine({"x": 3})
    assert (found.link.text, found.link.gap) == ("x <= 2", "1")
    assert [link.text for link in found.also] == ["x > 1"]
    assert [link.values for link in found.hypotheses] == ["0 < 3", "3 < 5"]


def test_evaluate():
    claim = referee.claim("det(G) >= 0", let=["A in matrix(m, n)", "x in real"], where="G = A*A.T")
    with mp.workdps(70):
        assert abs(claim.evaluate(claim.sides[0], {"A": [["1/3", 1]]}, 60) - mp.mpf(10) / 9) < 1e-60
    assert claim.evaluate("n*G", {"A": mp.matrix([[1, 2]])}) == mp.matrix([[10]])
    assert claim.evaluate("x > 0", {"x": -1}) is False
    with pytest.raises(referee.ClaimError, match="`x` needs a value"):
        claim.evaluate("x + 1", {})
    with pytest.raises(ArithmeticError):
        claim.evaluate("1/x", {"x": 0})


NORMS = referee.claim("norm(A) <= fro(A)", let="A in matrix(2, 3)")


@settings(max_examples=10, deadline=None, derandomize=True, database=None)
@given(NORMS.strategy())
def test_a_strategy_gives_points_of_the_claim(point):
    assert NORMS.examine(point).outcome in ("holds", "tied")
    assert NORMS.arrays(point)["A"].shape == (2, 3)


def test_a_derivation_in_sympy(verdicts):
    x = sympy.Symbol("x")
    steps = [sympy.expand((x + 1) ** 2), x**2 + 1, x**2 + 1 >= 0]
    results = referee.run(referee.claim((x + 1) ** 2 >= 0, let="x in real", steps=steps), trials=50)
    assert list(verdicts(results).values()) == ["proved", "proved", "refuted", "proved"]
    with pytest.raises(referee.ClaimError, match="evaluate=False"):
        referee.claim(x == x, let="x in real")


def test_citing_a_claim_pulls_it_in(verdicts):
    lemma = referee.claim("x^2 >= 0", let="x in real", id="lemma")
    results = referee.run(referee.claim("y^2 + 1 > 0", let="y in real", cites=[lemma]), trials=5)
    assert verdicts(results) == {"claim": "proved", "lemma": "proved"}
