"""A claim that lacks a value somewhere says so, and one that lacks it almost everywhere is undecided."""

import pytest

import referee
from referee.report.documents import write_reports
from referee.report.findings import tally, verdict_words
from referee.report.terminal import audit_rows
from referee.runner import tasks, worker

SQUARE = "A in matrix(m, m)"
FORM = "dot(v, A*v) >= 0", f"{SQUARE}; v in vector(m)"


def run(states, let=(), assume=(), **options):
    return referee.run(referee.claim(states, let=let, assume=assume), **options)


THIN = [
    (*FORM, "eig_min(A) > 0", "A == A.H"),
    (*FORM, "eig_min(A) > 0; eig_max(A) < 3", "A == A.H"),
    ("implies(eig_min(A) > 0, tr(A) > 0)", SQUARE, "", "A == A.H"),
    ("tr(A) <= 0 or eig_max(A) > 0", SQUARE, "", "A == A.H"),
    ("norm(A) == max(eig_max(A), -eig_min(A))", SQUARE, "", "A == A.H"),
    ("eig_min(A) <= 1", SQUARE, "tr(A) == 1", "A == A.H"),
    ("eig_max(Q) <= 1", "Q in orthogonal(m)", "", "Q == Q.H"),
    ("y <= norm(A)", f"{SQUARE}; y in [eig_min(A), eig_max(A)]", "", "A == A.H"),
    ("sqrt(-x^2) >= x^2", "x in real", "", "-x^2 >= 0"),
    ("sqrt(-n^2) >= n^2", "n in integer", "", "-n^2 >= 0"),
    ("abs(z) >= 1", "z in complex", "z >= 1", "im(z) == 0"),
    ("sum(1, (k, 1, x)) == x", "x in (0, oo)", "", "floor(x) == x"),
    ("eig_min(A) > 0", SQUARE, "norm(A - eye(m)) < 1", "A == A.H"),
    ("(eig_max(A) if tr(A) > 0 else 0) <= norm(A)", SQUARE, "", "A == A.H"),
    ("z <= 1", "z in complex", "abs(z - 1/2) <= 0.001", "im(z) == 0"),
    ("tr(sum(eye(x), (k, 1, 0))) == 0", "x in [1, 2]", "", "floor(x) == x"),
    ("rows(inv(0*A)) == m", SQUARE, "", "det(0*A) != 0"),
]


@pytest.mark.parametrize(("states", "let", "assume", "missing"), THIN)
def test_a_value_on_a_thin_set_is_no_verdict(states, let, assume, missing):
    result = run(states, let, assume)["claim"]
    assert result.verdict == "undecided"
    assert f"missing hypothesis is `{missing}`" in result.reason


@pytest.mark.parametrize("options", [{"proof": False}, {"search": False}, {"trials": 30}, {"seed": 7}])
def test_thinness_is_seen_whatever_the_options(options):
    assert run(*FORM, "eig_min(A) > 0", **options)["claim"].verdict == "undecided"


@pytest.mark.parametrize(
    ("states", "let", "assume", "condition"),
    [
        (FORM[0], "A in symmetric(m); v in vector(m)", "eig_min(A) > 0", ""),
        (*FORM, "eig_min(A) > 0; A == A.T", ""),
        ("x > 0", "x in real", "1/x > 0 or x == 0", "x != 0"),
        ("x > 0", "x in real", "1/x > 0; x != 0", ""),
        ("x == x", "x in real", "1/exp(x) < 1", ""),
        ("x*y <= 1", "x in [0, 1]; y in [0, 1/x]", "", "x != 0"),
        ("x/x == 1", "x in real", "", "x != 0"),
        ("x != 0", "x in real", "1/x + sum(2^-k, k in 1..) < 5", "x != 0"),
        ("x == x", "x in real", "sum(1/k, k in 1..) == oo or 1/x > 0", "x != 0"),
        ("eta > 0", "A in pd(m); eta in (0, 2/eig_max(A))", "", ""),
        ("exp(v[1])/sum(exp(v[j]), j in 1..n) >= 0", "v in vector(n)", "", ""),
        ("x/log(2) == x/log(2)", "x in real", "", ""),
        ("tr(sqrtm(A)) >= 0", "A in symmetric(5)", "", "is_psd(A)"),
        ("sqrt(x - 1000) >= 0", "x in real", "", "x - 1000 >= 0"),
        ("sqrt(1 - x^2) <= 1", "x in [-1, 1]", "", ""),
        ("sqrtm(A)^2 == A", "A in symmetric(m)", "", "is_psd(A)"),
        ("v[10]^2 >= 0", "v in vector(m)", "", "10 <= m"),
        ("rows(eye(n)) >= 1", "n in integer", "", "n >= 1"),
        ("columns(inv(A)) == m", SQUARE, "", "det(A) != 0"),
    ],
)
def test_a_proof_states_what_is_left_of_its_condition(states, let, assume, condition):
    results = run(states, let, assume)
    assert (results["claim"].verdict, results["claim"].proof.condition) == ("proved", condition)
    assert referee.verify(results)


def test_a_survivor_shows_where_a_hypothesis_has_no_value():
    results = run("x > 0", "x in real", "1/x > 0 or x == 0", proof=False)
    assert verdict_words(results["claim"]) == "survived only where it has a value"
    assert results["claim"].no_value.values == {"x": "0"}
    assert referee.verify(results)


@pytest.mark.parametrize(
    ("states", "let", "words"),
    [
        ("limit(cos(n*x), (n, oo)) == 1", "x in real", "undecided"),
        ("limit(n*x, (n, oo)) == 0", "x in real", "refuted"),
        ("sum(x^k, k in 0..) == 1/(1 - x)", "x in (-oo, 1)", "survived only where it has a value"),
    ],
)
def test_points_that_floats_cannot_evaluate_are_not_passed_over(states, let, words):
    assert verdict_words(run(states, let)["claim"]) == words


def test_a_claim_does_not_survive_a_budget_that_cuts_its_survey_short(monkeypatch):
    run_task = worker.Worker.run

    def cutting(self, task, limit, patience):
        if task.func is tasks.surveying:
            raise worker.OutOfTime("no time")
        return run_task(self, task, limit, patience)

    monkeypatch.setattr(worker.Worker, "run", cutting)
    result = run(*FORM, "eig_min(A) > 0", proof=False, budget=60, trials=30)["claim"]
    assert (result.verdict, result.trials) == ("undecided", 30)
    assert "survey" in result.reason


def test_a_condition_shows_wherever_the_verdict_does(tmp_path):
    results = run("x > 0", "x in real", "1/x > 0 or x == 0")
    assert next(audit_rows(results)).text.startswith("claim: proved only where x != 0")
    assert tally(results) == "1 proved under a condition"
    paths = [tmp_path / f"report.{ending}" for ending in ("html", "md", "tex", "xml")]
    write_reports(results, paths)
    assert [path.suffix for path in paths if "proved only where" not in path.read_text()] == []


@pytest.mark.parametrize(
    ("states", "verdict"),
    [
        ("diff(diff(x*y + floor(y + (1/2 if x == 0 else 0)), (y, 0)), (x, 0)) == 1", "undecided"),
        ("diff(diff(x*y + floor(y + (1/2 if x == 0 else 0)), (y, 0)), (x, 0)) == 2", "undecided"),
        ("diff(diff(x*y + floor(y + 1/2 + x), (y, 0)), (x, 0)) == 1", "proved"),
        ("diff(diff((-1 + 1j*y)^x, (y, 0)), (x, 2)) == 0", "undecided"),
        ("diff(tridiag(t, 1/floor(t), 0, 1)[1, 1], (t, 1)) == 2", "undecided"),
        ("sum(rate_at([1/(k - 100000)], k), k in 1..) == 0", "undecided"),
        ("diff(diff(floor(t), (t, 1/2 if x == 0 else 0)), (x, 0)) == 1", "undecided"),
        ("diff(diff(t, (t, 1/floor(x))), (x, 1)) == 0", "undecided"),
        ("integral(1/0, (t, 1, 1)) == 1", "undecided"),
    ],
)
def test_calculus_needs_each_part_to_have_a_value_nearby(states, verdict):
    assert run(states)["claim"].verdict == verdict
