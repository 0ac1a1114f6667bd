"""Hypotheses that are met by construction: recurrences, monotone sequences and bounds on a spectrum."""

import pytest

from referee.check import Outcome, examine
from referee.search import Effort, search
from referee.search.restating.matrices import arrangements
from referee.search.restating.recurrences import solved_forwards
from referee.search.space import budget

REALS, SIZES = "a[t] in real for t in 0..T", "a[t] in [0, oo) for t in 0..T"
STEPS = "t in 0..T - 1"
NEIGHBOURS = {
    "an equation": (
        "a[T] <= {}", [REALS], ["a[0] == 1", f"all(a[t + 1] == a[t] + 1/(t + 1), {STEPS})"],
        "4.15", "2 + log(T)", 13,
    ),
    "a bound": (
        "a[T] <= {}/T", ["a[t] in [0, 1] for t in 0..T"], [f"all(a[t + 1] <= a[t] - a[t]^2, {STEPS})"],
        "0.9", "1", 53,
    ),
    "a strict bound with terms on both sides": (
        "a[T] <= {}*a[0]", [SIZES], [f"all((t + 5)*(a[t + 1] - a[t]) < a[t], {STEPS})"],
        "6.1", "(1 + T/5)", 26,
    ),
    "a lower bound": ("a[T] >= a[0] - {}", [REALS], [f"all(a[t + 1] >= a[t] - 1, {STEPS})"], "20", "T", 21),
    "a square": (
        "a[T] <= {}", [SIZES], ["a[0] <= 1", f"all(a[t + 1]^2 <= a[t]^2 + a[t], {STEPS})"],
        "12", "1 + T/2", 24,
    ),
    "a reciprocal": (
        "a[T] <= {}/T", [SIZES], ["a[0] <= 1", f"all(1/a[t + 1] >= 1/a[t] + 1, {STEPS})"], "0.95", "1", 20,
    ),
    "a sum of earlier terms": (
        "a[T] <= {}", [SIZES], ["all(a[t] <= 1 + sum(a[s], s in 0..t - 1)/10, t in 0..T)"],
        "9", "exp(T/10)", 24,
    ),
    "a monotone sequence": (
        "sum(a[t]/sqrt(t + 1), t in 0..T)^2 <= {}*sum(a[t]^2, t in 0..T)", [SIZES],
        [f"all(a[t] >= a[t + 1], {STEPS})"], "4", "(1 + log(T + 1))", 30,
    ),
    "two that read each other": (
        "x[T]^2 + v[T]^2 <= {}", ["x[t], v[t] in real for t in 0..T"],
        ["x[0] == 1 and v[0] == 0", f"all(v[t + 1] == v[t] - x[t]/5 and x[t + 1] == x[t] + v[t]/5, {STEPS})"],
        "2", "1.05^T", 18,
    ),
    "vectors": (
        "norm(x[T]) <= {}*norm(x[0])", ["x[t] in vector(d) for t in 0..T"],
        [f"all(x[t + 1] - x[t] == x[t]/20, {STEPS})"], "2", "1.1^T", 15,
    ),
    "roots": (
        "a[T] <= {}", [SIZES], ["a[0] == 1", f"all(a[t + 1] == sqrt(3 + 2*a[t]), {STEPS})"], "2.999", "3", 8,
    ),
    "a spectrum": (
        "norm(eye(d) - A/2)^T <= {}", ["d in 9..", "T in 1..2", "A in symmetric(d)"],
        ["eye(d) ⪯ A ⪯ 3*eye(d)"], "0.499", "0.5", 1,
    ),
    "the spectra of a family": (
        "norm(A[T]) <= {}", ["d in 7..", "A[t] in pd(d) for t in 1..T"],
        ["all(eye(d) ⪯ A[t] ⪯ (1 + 1/t)*eye(d), t in 1..T)"], "1.999", "2", 1,
    ),
}  # fmt: skip
"""A claim with a blank, what makes it false and what true, and the first horizon at which it fails."""


@pytest.mark.parametrize("kind", NEIGHBOURS)
def test_a_false_claim_falls_near_its_first_horizon(claim, found, monkeypatch, kind):
    monkeypatch.setattr(budget, "FIXED_SECONDS", 0.5)
    states, let, assume, false, _, first = NEIGHBOURS[kind]
    stated = claim(states.format(false), *let, assume=assume)
    witness = found(stated).witness
    assert examine(stated, witness).outcome is Outcome.VIOLATED
    assert int(witness["T"]) <= 1.3 * first


@pytest.mark.parametrize("kind", NEIGHBOURS)
def test_its_true_neighbour_survives(claim, found, kind):
    states, let, assume, _, true, first = NEIGHBOURS[kind]
    stated = claim(states.format(true), *let, assume=assume)
    findings = found(stated)
    assert (findings.witness, findings.suspect) == (None, None)
    assert examine(stated, findings.example).outcome in (Outcome.HOLDS, Outcome.TIED)
    assert int(findings.coverage["T"][3:]) >= first


def test_a_violation_whose_members_are_too_long_to_write_is_a_suspect(claim, found):
    assume = ["a[0] == 1/2", f"all(a[t + 1] == a[t] - a[t]^2/3, {STEPS})"]
    findings = found(claim("a[T] >= 0.1", REALS, assume=assume))
    assert findings.witness is None
    assert "no short closed form" in findings.reason


@pytest.mark.parametrize(
    "hypothesis",
    [
        "all(a[t] <= sum(a[s], s in 0..T)/2, t in 0..T)",
        f"all(a[t + 1]*a[t + 1] + a[t + 1] <= a[t], {STEPS})",
        f"all(abs(a[t + 1]) <= a[t], {STEPS})",
        "all(a[t + 1] <= a[t], t in 0..T - 2)",
    ],
)
def test_what_does_not_run_forwards_is_left_as_it_is(claim, hypothesis):
    assert solved_forwards(claim("a[T] <= 1", REALS, assume=[hypothesis])) is None


@pytest.mark.parametrize(
    "assume",
    [
        ["a[0] <= 1", f"all(sqrt(a[t + 1]) <= a[t] - 1/2, {STEPS})"],
        ["a[2] == 1", "T <= 1", "all(a[t + 3] <= 2*a[t], t in 0..T - 3)"],
    ],
)
def test_a_restatement_has_no_points_that_the_claim_lacks(claim, found, assume):
    findings = found(claim("T <= 1 and a[T] <= 1", "T in 0..", SIZES, assume=assume))
    assert (findings.witness, findings.suspect) == (None, None)


def test_the_trials_are_shared_among_the_restatements(claim):
    stated = claim("a[T] <= a[0]", REALS, assume=[f"all(a[t + 1] <= a[t], {STEPS})"])
    assert [[*search(stated, Effort(trials=n))][-1].trials for n in (1, 2, 500)] == [1, 2, 500]


@pytest.mark.parametrize("domain", ["psd(d)", "matrix(d, d)", "hermitian(n)"])
def test_the_members_of_an_arrangement_are_conjugates(claim, found, domain):
    stated = claim("tr(A[1]*A[1].H) == tr(A[n]*A[n].H)", "n in 3..", f"A[i] in {domain} for i in 1..n")
    differ = stated.stating(stated.scope.read("A[1] == A[2]"), ())
    for same, other in zip(arrangements(stated), arrangements(differ), strict=True):
        assert found(same.claim, trials=50).witness is None
        point = other.written(found(other.claim, share=0.3).witness, 3)
        assert examine(differ, point).outcome is Outcome.VIOLATED
        assert examine(stated, point).outcome is Outcome.HOLDS
    assert len([*arrangements(stated)]) == 2
