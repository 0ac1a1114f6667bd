"""Quantifiers and optima over infinite domains, at one exact point and in floats."""

import numpy as np
import pytest

from referee.arithmetic import Floats, OutOfReach, Precise
from referee.audit.own_words import Vocabulary
from referee.audit.points import describe, oracles_at
from referee.check import Outcome, examine
from referee.language import ClaimError, Statement, read_claim
from referee.vocabulary import Frame, evaluate, standard
from referee.vocabulary.domain import Form


def claim(states, *let):
    return read_claim(Statement(states, let), standard().lexicon)


def outcome(states):
    return examine(claim(states), {}, [64]).outcome


@pytest.mark.parametrize(
    "states",
    [
        "all(x^2 >= 0, x in real)",
        "argmin(max(abs(1 - h*s), s in [1, 3]), h in (0, oo)) == 1/2",
        "all(rank([[z - 1, 1], [0, z]]) >= 1, z in real)",
        "any(x^2 == 2, x in real)",
        "all(1/x^2 > 0, x in real if x != 0)",
        "sup(x*(1 - x), x in [0, 1]) == 1/4",
        "sup(x, x in (0, 1)) == 1",
        "sup(x^3, x in real) == oo",
        "sup(x, x in real if x^2 < 0) == -oo",
        "inf(1/x, x in (0, oo)) == 0",
        "min(norm([[1, 2], [2, 4]]*x - [1, 1])^2, x in vector(2)) == 1/5",
        "argmin(norm(x)^2, x in vector(3) if x[1] + 2*x[2] + 2*x[3] == 9) == [1, 2, 2]",
        "argmin(abs(x) + (x - 3)^2/2, x in real) == 2",
        "argmin(norm(x, 1) + norm(x - [3, 0.5])^2/2, x in vector(2)) == [2, 0]",
        "sup(dot(x, [1, -2]), x in vector(2) if norm(x, oo) <= 1) == 3",
        "all(dot(x, [1, 2]) <= norm([1, 2]), x in ball(2, 1))",
        "sup(k/2^k, k in 1..) == 1/2",
        "max(k/2^k, k in 1..) == 1/2",
        "any(is_pd(P) and is_pd(-([[1, -2], [3, -2]].T*P + P*[[1, -2], [3, -2]])), P in symmetric(2))",
        "inf(sup(-x^2 + x*y, y in [-1, 1]), x in [-1, 1]) == 0",
        "sup(inf(-x^2 + x*y, x in [-1, 1]), y in [-1, 1]) == -1",
        "min(max(x^2 + x*y + 3*x, y in [-1, 1]), x in [-1, 1]) == -1",
        "sup(2*y - sup(z*y - z^2, z in real), y in real) == 4",
        "all(any(y > x, y in real), x in real)",
        "all(sup(x*y, y in (0, 1)) >= 0, x in real)",
        "max(x + y, x in [0, 1], y in [0, x]) == 2",
        "sup(abs(z + 1), z in complex if abs(z) <= 1) == 2",
        "sup(-x - exp(x), x in real) == oo",
        "all(exp(x) > x^2, x in [0, oo))",
        "sup(x, x in ball(1, 2)) == 2",
        "sup(eig_max([[x, 1], [1, -x]]), x in [0, 1])^2 > 1.9",
        "any(x^2 < pi, x in [1, 2])",
    ],
)
def test_a_true_statement_holds(states):
    assert outcome(states) is Outcome.HOLDS


@pytest.mark.parametrize(
    "states",
    [
        "max(x - x^3, x in [0, 1]) == 2/sqrt(27)",
        "max(log(det(X)) - 2*tr(X), X in pd(1)) == -log(2) - 1",
        "sup(abs(1/(exp(1j*w) - 1/2)), w in [-1, 3]) == 2",
        "argmin(norm(x - [1, 2]), x in ball(2, 1)) == [1, 2]/sqrt(5)",
        "argmin(norm(x - [1, 2])^2, x in ball(2, 1)) == [1, 2]/sqrt(5)",
        "sup(dot(x, [[1, 2], [2, 3]]*x), x in vector(2) if norm(x) == 1) == 2 + sqrt(5)",
        "sup(dot(x, [[1, 2], [2, 3]]*x)/dot(x, x), x in vector(2) if x != zeros(2, 1)) == 2 + sqrt(5)",
        "max(dot(x, [1, 2, 3]), x in ball(3, 1)) == sqrt(14)",
        "sup(norm([[1, 2], [3, 4]]*x), x in vector(2) if norm(x) <= 1) == norm([[1, 2], [3, 4]])",
        "sup(3*x - exp(x), x in real) == 3*log(3) - 3",
        "max(3*x - exp(x), x in real) == 3*log(3) - 3",
        "all(3*x - exp(x) <= 3*log(3) - 3, x in real)",
        "max(p[1] + 2*p[2] - sum(p[i]*log(p[i]), i in 1..2), p in probability(2)) == log(exp(1) + exp(2))",
        "argmin(x*log(x) - 2*x, x in (0, oo)) == exp(1)",
        "sup(1 - 1/k, k in 1..) == 1",
        "sup(sin(x) + cos(x), x in [0, 3]) == sqrt(2)",
        "sup(x*exp(-2*x), x in [0, oo)) == 1/(2*exp(1))",
        "max(x/4 - log(1 + exp(x)), x in real) == log(1/4)/4 + 3*log(3/4)/4",
    ],
)
def test_an_irrational_optimum_is_enclosed_closely(states):
    assert outcome(states) is Outcome.TIED


@pytest.mark.parametrize(
    "states",
    [
        "all(x^2 > 0, x in real)",
        "all(rank([[z - 1, 1], [0, z]]) == 2, z in real)",
        "any(x^2 == 2, x in integer)",
        "sup(3*x - exp(x), x in real) >= 0.3",
        "2*sup(eig_max([[x, 1], [1, -x]]), x in [0, 1]) + 1 <= 3",
        "all(dot(x, x) <= x[1]^4 + 1, x in vector(20))",
        "sup(k^2/2^k, k in 1..) <= 1",
        "any(is_pd(P) and is_pd(-([[1, -2], [3, -2]].T*P + P*[[1, -2], [3, -2]])), P in diagonal(2))",
        "any(is_pd(P) and is_pd(-([[1, -2], [3, -1]].T*P + P*[[1, -2], [3, -1]])), P in symmetric(2))",
        "any(X[1, 1] == 0 and X[1, 2] == 1, X in psd(2))",
        "any(all(y > x, y in real), x in real)",
        "all(sup(x*y, y in (0, 1)) > 0, x in real)",
        "all(exp(x) > x^2, x in real)",
        "all(exp(x/100) > x^2, x in [200, oo))",
        "sup(x^3*exp(-x/1000), x in [0, oo)) <= 10^9",
        "sup(x*(1 - x), x in [0, 1]) < 1/4",
        "sup(x, x in (0, 1)) < 1",
        "max(x - x^3, x in [0, 1]) == 0.38491",
        "argmin(abs(x) + (x - 3)^2/2, x in real) == 2.000001",
        "argmin(x*log(x) - 2*x, x in (0, oo)) == 2.7183",
        "argmin(norm(x - [1, 2]), x in ball(2, 1)) == [0.45, 0.89]",
        "sup(x^3, x in real) <= 10^100",
        "all(abs(x - 1/3) > 1e-12, x in [0, 1])",
        "sup(exp(-10^8*(x - 1/3)^2), x in [0, 1]) <= 0.9",
        "all(x^2 >= 0 and x^4 < 10^40, x in real)",
    ],
)
def test_a_false_statement_is_violated(states):
    assert outcome(states) is Outcome.VIOLATED


@pytest.mark.parametrize(
    "states",
    [
        "all(1/x^2 > 1, x in real)",
        "argmax(min(x, 1), x in real) == 1",
        "any(1/x > 0, x in real)",
        "max(x, x in (0, 1)) == 1",
        "argmin(norm([[1, 2], [2, 4]]*x - [1, 1])^2, x in vector(2)) == [0, 0]",
        "argmax(x^2, x in [-1, 1]) == 1",
        "sup(log(x), x in [0, 1]) <= 0",
        "any(x == 1 and 1/x > 0 or 1/(x - 7) > 9, x in real)",
        "all(any(y/x > 0, y in real), x in real)",
        "any(x == 0, x in real if 1/(x - 1) < 0)",
        "min(1/x, x in (0, oo)) == 0",
        "argmin(x, x in real) == 0",
        "max(x, x in real if x^2 < 0) == 0",
        "argmin((x^2 - 2)^2, x in real) > 0",
    ],
)
def test_a_gap_or_a_missed_extreme_leaves_no_value(states):
    assert outcome(states) is Outcome.NO_VALUE


@pytest.mark.parametrize(
    "states",
    [
        "sup(eig_max([[x, 1], [1, -x]]), x in [0, 1]) <= 3",
        "any(sqrt(x) > 1, x in real)",
        "sup(sqrt(x), x in [-1, 4]) >= 1",
        "argmax(cos(x), x in [-1, 7]) < 1",
        "max(-exp(x), x in real) <= 1",
        "max(exp(-x), x in [0, 1] if x != 0) <= 2",
        "max(eig_max([[x, 1], [1, -x]]), x in (0, 1)) >= 1",
        "sup(eig_max([[x, 1], [1, -x]]), x in real) - sup(eig_max([[y, 2], [2, y]]), y in real) <= oo",
    ],
)
def test_what_is_not_certified_decides_nothing(states):
    assert outcome(states) is Outcome.UNSURE


def test_a_domain_inside_the_test_of_a_minimiser_may_depend_on_the_candidate():
    least = "x in minimisers(y^2, y in [0, 1] if any(z >= 1/2, z in [0, y]))"
    assert outcome(f"all(x >= 1/2, {least})") is Outcome.HOLDS


def test_a_minimiser_in_let_is_certified():
    least = claim("x[1] == 1", "x in minimisers((y[1] + y[2] - 1)^2, y in vector(2))")
    assert examine(least, {"x": [["3"], ["-2"]]}).outcome is Outcome.VIOLATED
    assert examine(least, {"x": [["3"], ["-2.000000001"]]}).outcome is Outcome.EXCLUDED
    assert oracles_at(least, {"x": [["3"], ["-2"]]}) == ("optima",)


@pytest.mark.parametrize(
    ("states", "oracles"),
    [
        ("all(x > 0, x in real)", ("optima",)),
        ("max(1/k, k in 1..) < 1", ("optima",)),
        ("max(x, x in {1, 2}) < sup(x, x in {1, 2})", ()),
    ],
)
def test_only_an_infinite_domain_names_the_oracle(states, oracles):
    assert oracles_at(claim(states), {}) == oracles


@pytest.mark.parametrize(
    ("states", "at", "values"),
    [
        ("all(x^2 != 4, x in [0, oo))", {"x": "2"}, "4 == 4"),
        ("max(-norm(x - [1, 2])^2, x in vector(2)) < 0", {"x": "[1, 2]"}, "0 == 0"),
        ("sup(eig_max([[x, 4], [4, -x]]), x in [0, 3]) <= 4", {"x": "3"}, "at least 5 > 4"),
    ],
)
def test_a_witness_is_explained_by_the_inner_point(states, at, values):
    link = describe(claim(states), {}).link
    assert (link.at, link.values) == (at, values)


@pytest.mark.parametrize(
    ("term", "expected", "tolerance"),
    [
        ("sup(dot(x, A*x), x in ball(3, 1))", "max(eig_max(A), 0)", 1e-10),
        ("min(norm(A*x - b)^2 + norm(x)^2, x in vector(3))", "dot(b, inv(eye(3) + A*A)*b)", 1e-10),
        ("max(dot(x, A*x), x in vector(3) if norm(x) == 1)", "eig_max(A)", 1e-5),
        ("sup(dot(x, b), x in vector(3) if norm(x, 1) <= 1)", "norm(b, oo)", 2e-2),
        ("sup(dot(p, b) - sum(p[i]*log(p[i]), i in 1..3), p in probability(3))", "logsumexp(b)", 1e-6),
        ("argmin(abs(u) + (u - b[1])^2/2, u in real)", "sign(b[1])*max(abs(b[1]) - 1, 0)", 1e-5),
        ("sup(dot(x, b), x in vector(3) if x[1] >= 0)", "oo", 0),
        ("inf(u, u in real if u^2 < -1)", "oo", 0),
    ],
)
def test_floats_find_the_optimum_of_a_whole_batch(term, expected, tolerance):
    rng, scope = np.random.default_rng(0), claim("0 == 0", "A in symmetric(3)", "b in vector(3)").scope
    a, floats = rng.standard_normal((12, 3, 3)), Floats()
    frame = Frame(floats, {"A": a + a.swapaxes(1, 2), "b": rng.standard_normal((12, 3, 1))}, (12,))
    with floats.active():
        assert np.allclose(frame(scope.read(term)), frame(scope.read(expected)), tolerance, tolerance)


def test_mpmath_refuses():
    with pytest.raises(OutOfReach, match="mpmath has no method for `sup`"):
        evaluate(claim("sup(x, x in [0, 1]) > 0").conclusion, Precise(30))


@pytest.mark.parametrize(
    ("name", "states"),
    [
        ("integer", "any(2*x == 1, x in integer)"),
        ("real", "sup(exp(x), x in real) < 3"),
    ],
)
def test_an_own_domain_is_not_taken_for_ours_of_the_same_name(name, states):
    words = Vocabulary()
    words.subset(name, "(-oo, oo)", "abs(X) <= 1", Form("any", "t/(1 + abs(t))", ("t in (-oo, oo)",)))
    own = read_claim(Statement(states, ()), words.lexicon)
    assert examine(own, {}, [64]).outcome is Outcome.HOLDS


def test_an_integral_does_not_run_over_an_own_domain():
    words = Vocabulary()
    words.subset("real", "(-oo, oo)", "X >= 0", Form("any", "t^2", ("t in (-oo, oo)",)))
    with pytest.raises(ClaimError, match="over an interval"):
        read_claim(Statement("integral(exp(-x^2), x in real) < 1", ()), words.lexicon)
