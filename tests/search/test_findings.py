import re
import time
from pathlib import Path

import numpy as np
import pytest

import referee.search
from referee.check import Outcome, examine
from referee.language import Statement, read_claim
from referee.language.terms import REAL
from referee.search import Effort, search
from referee.search.space import budget
from referee.vocabulary import CORE, Form, Vocabulary, facts


def test_fixed_work_depends_on_the_seed_alone(claim, found):
    bound = claim("norm(A*B) <= norm(A)*norm(B)", "A, B in complex matrix(m, m)")
    first, other, again = (found(bound, seed=seed) for seed in (1, 2, 1))
    assert first == again
    assert first.trials != other.trials


@pytest.mark.parametrize("trials", [1, 50, 5000])
def test_a_count_of_trials_is_met(claim, found, trials):
    findings = found(claim("x^2 + y^2 >= 2*x*y", "x, y in real"), trials=trials)
    assert findings.trials == trials
    assert findings.example is not None


def test_a_small_domain_counts_each_point_once(claim, found):
    assert found(claim("k <= n", "n in 1..5", "k in 1..n")).trials == 15


def test_a_deadline_is_kept_with_reports_on_the_way(claim, monkeypatch):
    ticks = iter(np.arange(0, 1000, 0.01))
    monkeypatch.setattr(time, "monotonic", lambda: next(ticks))
    reports = [next(ticks) for _ in search(claim("exp(x) >= 1 + x", "x in real"), Effort(deadline=10))]
    assert 10 <= reports[-1] < 11
    assert np.diff([0, *reports]).max() < 1


def test_a_survivor_has_its_range_and_its_tightest_point(claim, found):
    findings = found(claim("dot(v, v)*(x + 1/x) + 1 >= 1.9*dot(v, v)", "v in vector(n)", "x in (0, oo)"))
    assert findings.coverage["n"].startswith("1..")
    assert int(findings.coverage["n"][3:]) >= 32
    assert findings.tightest.margin == pytest.approx(0.1 / 3.9, rel=0.02)


def test_the_worst_violation_is_worse_than_the_simplest(claim, found):
    findings = found(claim("x*(7 - x) <= 5", "x in (0, 7)"))
    assert findings.witness == {"x": "1"}
    assert findings.worst.margin == pytest.approx(-7.25 / 17.25, rel=0.02)


def test_a_pole_is_reported_even_in_a_few_trials(claim, found):
    assert found(claim("x/x == 1", "x in real"), trials=20).no_value == {"x": "0"}


def test_a_given_point_is_kept_as_it_is(claim, found):
    assert found(claim("x < 1", "x in real"), starts=({"x": "0"}, {"x": "22/7"})).witness == {"x": "22/7"}


@pytest.mark.parametrize(("states", "witness"), [("pi < 3", {}), ("pi > 3", None)])
def test_a_claim_with_no_variables(claim, found, states, witness):
    findings = found(claim(states))
    assert (findings.witness, findings.example, findings.trials) == (witness, {}, 1)


@pytest.mark.parametrize(
    ("let", "assume"), [("x in real", ["x^2 < 0"]), ("x in (2, 1)", []), ("x in 3..2", [])]
)
def test_hypotheses_that_cannot_be_met_give_a_reason(claim, found, let, assume):
    findings = found(claim("x > 0", let, assume=assume))
    assert (findings.trials, findings.example, findings.witness) == (0, None, None)
    assert findings.reason


def test_a_violation_with_no_closed_form_is_a_suspect(claim, found):
    findings = found(claim("x < 0.5", "x in real", assume=["x*cos(x) == x^2"]))
    assert findings.witness is None
    assert float(findings.suspect["x"]) == pytest.approx(0.7390851332)


@pytest.mark.parametrize(
    ("states", "let"),
    [
        ("tr(eye(floor(x))) < 7", ["x in [1, 9]"]),
        ("tr(A[1:k, 1:k]) <= tr(A)", ["A in matrix(m, m)", "k in 1..m"]),
        ("tr(kron(eye(2^n), eye(2^n))) < 50", ["n in 1.."]),
        ("k < 3*x", ["x in (0, 2)", "k in 1..ceil(4*x)"]),
        ("y < 1.57", ["x in (0, 1)", "y in (x, pi/2)"]),
    ],
)
def test_sizes_and_ends_that_depend_on_other_variables(claim, found, states, let):
    assert found(claim(states, *let)).witness is not None


@pytest.mark.parametrize(
    ("let", "assume", "states", "witness"),
    [
        ("x in (0, oo)", "x <= 7/3", "x < 7/3", {"x": "7/3"}),
        ("n in 1..", "n > 40", "tr(eye(n)) != 41", {"n": "41"}),
        # A bound on some entries leaves the others free.
        ("v in vector(2)", "all(abs(v[i]) <= 1, (i, 1, 1))", "v[2] < 2", {"v": [["0"], ["2"]]}),
        ("A in matrix(2, 2)", "all(A[i, i] <= 0, (i, 1, 2))", "A[1, 2] < 1", {"A": [["0", "1"], ["0", "0"]]}),
    ],
)
def test_ends_that_hypotheses_set_are_reached_and_no_point_is_lost(
    claim, found, let, assume, states, witness
):
    assert found(claim(states, let, assume=[assume])).witness == witness


def test_a_share_of_the_fixed_work(claim, found):
    true = claim("exp(x) >= 1 + x", "x in real")
    assert 0 < found(true, share=0.2).trials < found(true).trials / 3


def test_a_users_own_domains_and_words(found):
    words = Vocabulary(CORE)
    words.domain(
        "toeplitz(m: size)",
        "Symmetric, and constant along each diagonal.",
        lambda m: facts.matrix(m, m, real=True),
        "X == conj(X) and all(all(X[i, j] == X[1, abs(i - j) + 1], (j, 1, m)), (i, 1, m))",
        Form("any", "matrix(v[abs(i - j) + 1], (i, 1, m), (j, 1, m))", ("v in vector(m)",)),
    )
    words.domain("far", "Outside (-3, 3), and with no form.", lambda: REAL, "im(X) == 0 and abs(X) >= 3")
    words.define("spread(A: square)", "norm(A) - abs(A[1, 1])")
    statement = Statement("spread(T) <= abs(c)*abs(T[1, m])", ("T in toeplitz(m)", "c in far"))
    witness = found(read_claim(statement, words.lexicon)).witness
    assert witness["m"] == "3"


def test_hypothesis_takes_part_in_a_long_search(claim, monkeypatch):
    from referee.search import engine
    from referee.search.sampling import strategies

    monkeypatch.setattr(budget, "FIXED_SECONDS", 10)
    monkeypatch.setattr(
        engine,
        "_methods",
        lambda explorer, all=engine._methods: {
            strategies.sample_by_hypothesis: all(explorer)[strategies.sample_by_hypothesis]
        },
    )
    false = claim("norm(A*A) == norm(A)^2", "A in matrix(m, m)")
    *_, findings = search(false, Effort())
    assert examine(false, findings.witness).outcome is Outcome.VIOLATED


def test_each_folder_imports_only_those_before_it():
    order = ["findings", "stages", "space", "certifying", "sampling", "optimising", "shrinking", "functions"]
    for place, folder in enumerate(order[2:], 3):
        texts = [path.read_text() for path in Path(referee.search.__file__).parent.glob(f"{folder}/*.py")]
        assert texts
        assert set(re.findall(r"referee\.search\.(\w+)", "".join(texts))) <= set(order[:place])
