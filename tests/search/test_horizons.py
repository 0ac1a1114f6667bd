"""Claims that fail only after many steps, and how their witnesses read."""

import pytest

from referee.audit.witness_text import as_text, completed, typed_points
from referee.check import Outcome, examine
from referee.language import ClaimError
from referee.search.space import budget

MOMENTS = [
    "m[0] = 0",
    "m[t] = 0.9*m[t - 1] + 0.1*g[t]",
    "v[0] = 0",
    "v[t] = 0.999*v[t - 1] + 0.001*g[t]^2",
]
LATE = {
    "geometric": (
        "m[T]/(1 - 0.9^T) <= {}*sqrt(v[T]/(1 - 0.999^T))", ["g[t] in real for t in 1..T"], MOMENTS,
        "3.16", "7.3", range(200, 260), "^(",
    ),
    "power law": (
        "sum(norm(g[t])^2/sqrt(S[t]), t in 1..T) <= {}*sqrt(S[T])", ["g[t] in vector(d) for t in 1..T"],
        ["S[0] = 0", "S[t] = S[t - 1] + norm(g[t])^2"], "1.95", "2", range(70, 100), "t",
    ),
    "at an end that moves": (
        "sum(a[t], t in 1..T) <= {}", ["a[t] in (0, 1/t] for t in 1..T"], [], "6", "1 + log(T)",
        range(227, 240), "1/t",
    ),
    "no family": (
        "x[T] <= {}/T", ["T in 1..", "c in (0, 1)"], ["x[0] = c", "x[t + 1] = x[t] - x[t]^2"], "0.98", "1",
        range(370, 400), "c = ",
    ),
}  # fmt: skip
"""A claim with a blank, what makes it false and what true, its first horizons, and a part of the witness."""


@pytest.mark.parametrize("kind", LATE)
def test_a_late_failure_is_found_and_reads_as_a_rule(claim, found, monkeypatch, kind):
    monkeypatch.setattr(budget, "FIXED_SECONDS", 1)
    states, let, where, false, _, horizons, part = LATE[kind]
    stated = claim(states.format(false), *let, where=where)
    text = as_text(witness := found(stated).witness)
    assert int(witness["T"]) in horizons
    assert part in text
    assert len(text) < 100
    assert examine(stated, completed(stated, *typed_points([text]))).outcome is Outcome.VIOLATED


@pytest.mark.parametrize("kind", LATE)
def test_its_true_neighbour_survives_to_a_long_horizon(claim, found, kind):
    states, let, where, _, true, *_ = LATE[kind]
    findings = found(claim(states.format(true), *let, where=where))
    assert (findings.witness, findings.suspect) == (None, None)
    assert int(findings.coverage["T"][3:]) > 250


@pytest.mark.parametrize(
    "text",
    [
        "a[t] = 2*(9/10)^(30 - t) for t in 1..30",
        "a[t] = [(t + 1)^(-1/2), 0] for t in 0..20",
        "a[t] = 1e-9 for t in 1..7, a[8] = 1e-8, a[t] = 1e-9 for t in 9..40",
        "T = 3, a[2, t] = 3 if mod(t, 4) == 1 else -1 for t in 1..40",
        "t[t] = huber(1, 1/t, 0) for t in 1..17",
    ],
)
def test_a_rule_prints_as_it_is_typed(text):
    (point,) = typed_points([text])
    if "mod" in text:
        point |= {f"a[2, {t}]": "3" if t % 4 == 1 else "-1" for t in range(1, 41)}
    assert as_text(point) == text
    assert " for " not in as_text(point, by_rule=False)


def test_members_that_follow_no_rule_are_listed():
    assert as_text({f"a[{t}]": str(t * t) for t in range(20)}).startswith("a[0..19] = [0, 1, 4, 9, ")


@pytest.mark.parametrize("text", ["a[t] = 1 for t in 1..99999999999999999999", "a[s] = 1 for t in 1..3"])
def test_a_rule_that_gives_no_family_is_refused(text):
    with pytest.raises(ClaimError, match="not a rule"):
        typed_points([text])
