"""What `examine` says of a claim at a point."""

import pytest

from referee.audit.growth import growth
from referee.check.witness import Outcome, examine
from referee.kernel.valued import may_be_infinite
from referee.language import ClaimError, Scope
from referee.language.terms import REAL
from referee.vocabulary import CORE, Vocabulary
from referee.vocabulary.functions.classes import Class

DOMAINS = {
    "complex": (["1j", "sqrt(-2)"], ["oo", "1/0", "[1, 2]"]),
    "real": (["-pi", "1j^2", "[[3]]"], ["1j", "sqrt(-1e-99)", "-oo"]),
    "integer": (["-3", "sqrt(2)^2"], ["1/2", "1 + 1e-99", "1j"]),
    "2..5": (["2", "5"], ["1", "6", "2.5"]),
    "(0, 1)": (["1e-400"], ["0", "1", "1/2 + 1j"]),
    "(0, pi]": (["pi"], ["0", "pi + 1e-99"]),
    "[0, oo)": (["0", "1e400"], ["-1e-400", "oo"]),
    "[0, 1]": (["0", "1"], ["-1", "2"]),
    "vector(2)": (["[1, -pi]"], ["[1, 1j]", "[[1, 2]]", "[1, 2, 3]", "[1, oo]"]),
    "ball(2, 5)": (["[3, -4]"], ["[3, 4 + 1e-99]", "[1j, 0]"]),
    "{-1, pi}": (["pi", "-1"], ["1", "3"]),
    "permutation(3)": (["[2, 3, 1]"], ["[1, 1, 2]", "[0, 1, 2]", "[1, 2]"]),
    "eigvals([[0, 1], [-1, 0]])": (["1j"], ["1", "0"]),
    "positive(2)": (["[1, pi]"], ["[1, 0]", "[1, 1 + 1j]"]),
    "probability(2)": (["[1/3, 2/3]"], ["[1, 0]", "[0.5, 0.6]"]),
    "matrix(1, 2)": (["[[1, 2]]"], ["[1, 2]", "[[1, 1j]]"]),
    "nonnegative(1, 2)": (["[[0, 2]]"], ["[[-1e-99, 2]]", "[[1j, 2]]"]),
    "stochastic(2)": (["[[1, 0], [0.5, 0.5]]"], ["[[1, 0.5], [0, 0.5]]", "[[2, -1], [0, 1]]"]),
    "diagonal(2)": (["diag(0, -1)"], ["ones(2, 2)", "diag(1, 1j)"]),
    "symmetric(2)": (
        ["[[1, pi], [pi, -1]]"],
        ["[[0, 1], [0, 0]]", "[[0, 1j], [1j, 0]]", "[[0, 1j], [-1j, 0]]"],
    ),
    "psd(2)": (["ones(2, 2)"], ["[[1, 1], [1, 1 - 1e-99]]", "[[1, -2], [2, 1]]", "[[1, 1j], [-1j, 1]]"]),
    "pd(2)": (["[[1, 1], [1, 1 + 1e-99]]"], ["ones(2, 2)", "-eye(2)"]),
    "orthogonal(2)": (["[[1, 1], [1, -1]]/sqrt(2)"], ["[[1, 1], [0, 1]]", "diag(1, 1j)"]),
    "hermitian(2)": (["[[1, sqrt(2)*1j], [-sqrt(2)*1j, 0]]"], ["diag(1, 1j)", "[[0, 1j], [1j, 0]]"]),
    "unitary(2)": (["diag(exp(1j), 0.6 + 0.8j)"], ["diag(1, 2)", "[[1.25, 0.75j], [-0.75j, 1.25]]"]),
    "normal(2)": (["[[1, -2], [2, 1]]"], ["[[0, 1], [0, 0]]"]),
    "complex vector(2)": (["[1, 1j]"], ["1j"]),
    "complex matrix(1, 2)": (["[[1, 1j]]"], ["[1, 1j]"]),
    "complex diagonal(2)": (["diag(0, 1j)"], ["[[0, 1j], [0, 0]]"]),
    "complex psd(2)": (["[[1, 1j], [-1j, 1]]"], ["[[1, 2j], [-2j, 1]]", "[[1, 1j], [1j, 1]]"]),
    "complex pd(2)": (["[[2, 1j], [-1j, 1]]"], ["[[1, 1j], [-1j, 1]]"]),
}


def test_every_domain_is_tried(claim):
    assert {claim("X == X", f"X in {domain}").variables[0].domain.name for domain in DOMAINS} == {
        name for name, domain in CORE.domains.items() if not isinstance(domain, Class)
    }


@pytest.mark.parametrize("domain", DOMAINS)
def test_membership(claim, domain):
    stated, (members, others) = claim("X != X", f"X in {domain}"), DOMAINS[domain]
    found = {text: examine(stated, {"X": text}).outcome for text in members + others}
    assert found == dict.fromkeys(members, Outcome.VIOLATED) | dict.fromkeys(others, Outcome.EXCLUDED)


@pytest.mark.parametrize(
    ("states", "assume", "x", "outcome"),
    [
        ("x^2 > 0", [], "0", Outcome.VIOLATED),
        ("exp(x) <= 1 + x", [], "1e-200", Outcome.VIOLATED),
        ("sqrt(x)^2 < x", [], "2", Outcome.VIOLATED),
        ("sin(x)^2 + cos(x)^2 >= 1", [], "1", Outcome.HOLDS),
        ("erf(x) + erfc(x) < 1", [], "1", Outcome.TIED),
        ("x/x == 2", [], "0", Outcome.NO_VALUE),
        ("sqrt(x) > 1", [], "-1", Outcome.NO_VALUE),
        ("tan(x) < 0", [], "pi/2", Outcome.NO_VALUE),
        ("x > 1", ["x != 0", "1/x > 0"], "0", Outcome.EXCLUDED),
        ("x > 1", ["1/x > 0"], "0", Outcome.EXCLUDED),
        ("x > 1", ["erf(x) + erfc(x) == 1"], "1", Outcome.UNSURE),
        ("1/(erf(x) + erfc(x) - 1) > 0", [], "1", Outcome.UNSURE),
        ("erf(x) + erfc(x) < 1 and 1/0 > 0", [], "1", Outcome.UNSURE),
        ("floor(erf(x) + erfc(x)) == 0", [], "1", Outcome.UNSURE),
        ("all(implies(k > 1, floor(erf(x) + erfc(x)) == 0), (k, 1, 2))", [], "1", Outcome.UNSURE),
        ("sum(k, (k, 1, x)) < 0", [], "10^9", Outcome.UNSURE),
        ("1 + 2*sum(exp(-k^2/x^2), (k, 1, oo)) <= x*sqrt(pi)", [], "2", Outcome.VIOLATED),
        ("integral(exp(-x*t), (t, 0, oo)) == 1/x", [], "3", Outcome.TIED),
        ("sum(x^k, (k, 0, oo)) < oo", [], "1", Outcome.VIOLATED),
        ("diff(abs(x), x) == 1", [], "0", Outcome.NO_VALUE),
    ],
)
def test_outcomes(claim, states, assume, x, outcome):
    assert examine(claim(states, "x in real", assume=assume), {"x": x}).outcome is outcome


def test_what_is_known_of_a_point_is_not_used_around_it(claim):
    assert examine(claim("diff(abs(x), x) == 0", "x in [0, 1]"), {"x": "0"}).outcome is Outcome.NO_VALUE
    assert examine(claim("diff(abs(x), x) == 0", "x in complex"), {"x": "1"}).outcome is Outcome.NO_VALUE


def test_a_matrix_must_have_the_size_that_the_point_gives(claim):
    stated = claim("tr(A) == m", "A in matrix(m, m)")
    assert examine(stated, {"m": "1", "A": [["2"]]}).outcome is Outcome.VIOLATED
    assert examine(stated, {"m": "2", "A": [["1"]]}).outcome is Outcome.EXCLUDED


@pytest.mark.parametrize(
    "witness",
    [
        {},
        {"x": "1", "y": "1"},
        {"x": 1},
        {"x": []},
        {"x": [["1"], []]},
        {"x": "x"},
        {"x": "1 < 2"},
        {"x": "9^9^9^9"},
    ],
)
def test_a_witness_that_cannot_be_read(claim, witness):
    with pytest.raises(ClaimError):
        examine(claim("x > 0", "x in real"), witness)


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "x + sum(k, (k, 1, 3))": False,
        "1 + sum(x^k, (k, 0, oo))": True,
        "integral(1/t, (t, 0, x))": True,
    }.items(),
)
def test_whether_a_tree_may_be_infinite(claim, text, expected):
    assert may_be_infinite(claim(f"{text} > 0", "x in real").conclusion.args[0]) is expected


def test_a_table_of_growth(claim):
    stated = claim("bounded(norm(x*ones(n, n)), (n, 1, oo)) or limit(1/t, (t, 0, '-')) > 0", "x in (0, 1)")
    norms, reciprocals = growth(stated, {"x": "1/2"})
    assert (norms.term, norms.index) == ("norm(x*ones(n, n))", "n")
    assert [tuple(map(float, row)) for row in norms.rows] == [(2**k, 2**k / 2) for k in range(7)]
    assert [float(term) for _, term in reciprocals.rows] == [-(10**k) for k in range(7)]
    assert growth(stated, {"x": "2"}) == []


def test_infinity_is_seen_through_a_recursive_definition():
    words = Vocabulary(CORE)
    words.define("series(x: real)", "sum(x^k, (k, 0, oo))")
    words.define("tower(x: real, n: integer)", "x if n <= 0 else series(tower(x, n - 1))", result=REAL)
    assert may_be_infinite(Scope(words.lexicon).read("tower(1, 2)"))
