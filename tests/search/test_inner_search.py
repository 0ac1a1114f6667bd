"""The search on claims with a quantifier or an optimum over an infinite domain."""

import pytest

from referee.check import Outcome, examine
from referee.language import Statement, read_claim
from referee.search.engine import search
from referee.search.findings import Effort
from referee.search.survey import Survey
from referee.vocabulary import standard

PAIRS = [
    ("max(dot(x, A*x), x in vector(n) if norm(x) == 1) == {}", "eig_max(A)", "norm(A)", "A in symmetric(n)"),
    ("sup(x*y - exp(x), x in real) == y*log(y) - {}", "y", "y^2", "y in (0, oo)"),
    ("argmin(abs(u) + (u - x)^2/2, u in real) == {}*max(abs(x) - 1, 0)", "sign(x)", "1", "x in real"),
    ("max(k*r^k, k in 1..) {} 1/(exp(1)*log(1/r))", "<=", ">=", "r in [1/2, 3/4]"),
    ("abs(z) <= {}", "norm(A)", "max(abs(A[i, i]), i in 1..n)", "A in matrix(n, n)", "z in eigvals(A)"),
    (
        "{0}*x == {0}*pinv(A)*b",
        "A",
        "eye(n)",
        "A in matrix(m, n)",
        "b in vector(m)",
        "x in minimisers(norm(A*y - b)^2, y in vector(n))",
    ),
    (
        "iff(all(re(z) < 0, z in eigvals(A)), any(is_pd(P) and is_pd(-A.T*P - P*A), P in {}(2)))",
        "symmetric",
        "diagonal",
        "A in matrix(2, 2)",
    ),
]


def searched(states, let, share):
    claim = read_claim(Statement(states, let), standard().lexicon)
    for found in search(claim, Effort(share=share)):
        if found.witness is not None:
            break
    return claim, found


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[0])
def test_a_true_claim_survives_and_its_neighbour_is_refuted(pair):
    _, found = searched(pair[0].format(pair[1]), pair[3:], 0.1)
    assert (found.witness, found.suspect) == (None, None)
    assert found.trials
    assert found.example is not None
    claim, found = searched(pair[0].format(pair[2]), pair[3:], 1)
    assert examine(claim, found.witness).outcome is Outcome.VIOLATED


@pytest.mark.parametrize(
    "statement",
    [
        Statement("x >= 0", ("x in minimisers(abs(y - 1), y in [0, 2])",)),
        Statement("inf(f(u) + norm(u - x)^2, u in vector(d)) <= f(x)", ("f in convex(d)", "x in vector(d)")),
    ],
)
def test_the_survey_finds_a_value_at_ordinary_points(statement):
    assert Survey(read_claim(statement, standard().lexicon), 0).thin_part() is None


def test_a_wide_gap_that_no_method_certifies_is_a_suspect(claim):
    stated = claim("inf(sum(exp(x[i]) + (x[i] - v[i])^4, i in 1..6), x in vector(6)) <= 1", "v in ball(6, 1)")
    *_, found = search(stated, Effort())
    assert found.witness is None
    assert found.suspect is not None
