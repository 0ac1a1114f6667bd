"""Families and recurrences in each part of the search."""

import numpy as np
import pytest
from hypothesis import given, settings

from referee.arithmetic import Floats
from referee.check import Outcome, examine
from referee.language import ClaimError, Statement, read_claim
from referee.language.terms import REAL
from referee.search import Effort, search, sharpen, strategy, to_arrays
from referee.search.certifying.exact import witness_at
from referee.search.sampling.explorer import Explorer
from referee.search.space import budget
from referee.search.space.layout import SameChoices
from referee.search.survey import Survey
from referee.vocabulary import CORE, Frame, Vocabulary

REALS = "a[t] in real for t in 1..n"
MATRICES = "A[t] in matrix(n, n) for t in 1..T"
SWITCHED = ["x[0] = x0", "x[t] = A[t]*x[t - 1]"]
DESCENT = ["x[0] = x0", "x[t + 1] = x[t] - eta*Q*x[t]"]
QUADRATIC = ["Q in psd(n)", "x0 in vector(n)", "eta in (0, oo)", "T in 0.."]
FIBONACCI = ["F[0] = 0", "F[1] = 1", "F[t + 2] = F[t + 1] + F[t]"]

NEIGHBOURS = {
    "square of a sum": (
        "sum(a[k], k in 1..n)^2 <= {}*sum(a[k]^2, k in 1..n)", [REALS], [], [], "1", "n", {"n": "2"},
    ),
    "product": (
        "norm(prod(A[t], t in 1..T)) <= prod({}(A[t]), t in 1..T)", [MATRICES], [], [],
        "spectral_radius", "norm", {"n": "2", "T": "1"},
    ),
    "switched system": (
        "norm(x[T]) <= 10*norm(x0)", [MATRICES, "x0 in vector(n)"], SWITCHED,
        ["all({}(A[t]) < 1, t in 1..T)"], "spectral_radius", "norm", {"n": "2", "T": "1"},
    ),
    "gradient descent": (
        "norm(x[T]) <= norm(x0)", QUADRATIC, DESCENT, ["eta*norm(Q) <= {}"], "2.1", "2", {"n": "1", "T": "1"},
    ),
    "ends that follow the index": (
        "sum(a[k], k in 1..T) <= {}", ["a[t] in (0, 1/t] for t in 1..T"], [], [], "3", "1 + log(T)",
        {"T": "11"},
    ),
    "ends that follow a family": (
        "b[T] <= a[{}]", ["a[t] in (0, 1) for t in 1..T", "b[t] in [0, a[t]] for t in 1..T"], [], [],
        "1", "T", {"T": "2"},
    ),
    "two indices": (
        "is_psd(A[1, 0] {} A[m, T])", ["A[i, t] in complex psd(n) for i in 1..m, t in 0..T"], [], [],
        "-", "+", {"n": "1"},
    ),
    "integers": (
        "sum(k[t], t in 1..T) <= {}*T", ["k[t] in 1..t for t in 1..T"], [], [], "2", "T", {"T": "4"},
    ),
    "an equation": (
        "sum(p[t]^2, t in 1..T) <= {}", ["T in 2..", "p[t] in (0, 1) for t in 1..T"], [],
        ["sum(p[t], t in 1..T) == 1"], "1/2", "1", {"T": "2"},
    ),
    "assumed ends": (
        "sum(g[t], t in 0..T) <= {}", ["g[t] in real for t in 0..T"], [], ["all(abs(g[t]) <= 1, t in 0..T)"],
        "12", "T + 1", {"T": "12"},
    ),
    "no members": (
        "sum(a[k], k in 1..T) {} 0", ["T in 0..", "a[t] in (0, oo) for t in 1..T"], [], [], ">", ">=",
        {"T": "0"},
    ),
    "a late term": ("F[n] <= {}", ["n in 1.."], FIBONACCI, [], "n^3", "2^n", {"n": "21"}),
    "backwards": (
        "P[0] <= {}", ["T in 0..", "q in (0, 1]"], ["P[T] = 1", "P[t - 1] = P[t] + q"], [], "5", "T + 1",
        {"T": "5"},
    ),
}  # fmt: skip
"""A claim with a blank, what makes it false and what true, and a part of the simplest witness."""


def filled(claim, kind, blank):
    states, let, where, assume, *_ = NEIGHBOURS[kind]
    return claim(states.format(blank), *let, where=where, assume=[line.format(blank) for line in assume])


@pytest.mark.parametrize("kind", NEIGHBOURS)
def test_a_false_claim_falls_at_a_small_point(claim, found, monkeypatch, kind):
    monkeypatch.setattr(budget, "FIXED_SECONDS", 1)
    *_, false, _, expected = NEIGHBOURS[kind]
    witness = found(filled(claim, kind, false)).witness
    assert expected.items() <= witness.items()
    assert all(len(text) <= 5 for value in witness.values() for text in np.ravel(value))


@pytest.mark.parametrize("kind", NEIGHBOURS)
def test_its_true_neighbour_survives(claim, found, kind):
    true = filled(claim, kind, NEIGHBOURS[kind][-2])
    findings = found(true, share=0.3)
    assert (findings.witness, findings.suspect) == (None, None)
    assert examine(true, findings.example).outcome in (Outcome.HOLDS, Outcome.TIED)


def test_each_member_has_its_own_key_and_its_own_exact_end(claim, found):
    false = claim("a[1] + a[2] < 1 + sqrt(2)", "a[t] in (0, sqrt(t)] for t in 1..2")
    assert found(false).witness == {"a[1]": "1", "a[2]": "sqrt(2)"}


@pytest.mark.parametrize("form", CORE.domains["complex psd"].forms, ids=lambda form: form.name)
def test_floats_and_the_witness_agree_on_which_member_is_which(claim, form):
    stated = claim("0 == 0", "A[i, t] in complex psd(2) for i in 1..2, t in 0..T")
    problem = Explorer(stated, Effort()).problem
    with Floats().active():
        layout = problem.layout(SameChoices({"T": 2}, {"A": form}))
        batch = problem.at(layout, np.random.default_rng(0).integers(1, 9, (3, layout.width)) / 4)
        in_floats = batch.frame(stated.scope.read("A[2, 1]"))[1]
    witness = witness_at(layout, batch.points[1], {})
    assert examine(stated, witness).outcome is Outcome.HOLDS
    np.testing.assert_allclose(to_arrays(stated, witness)["A"][2, 1], in_floats, atol=1e-12)


def test_a_recurrence_takes_no_more_steps_than_the_work_allows(claim, found, monkeypatch):
    steps, compute = [], Frame._compute
    monkeypatch.setattr(Frame, "_compute", lambda *args: steps.append(1) or compute(*args))
    findings = found(claim("F[n] <= 2^n", "n in 1..", where=FIBONACCI))
    assert int(findings.coverage["n"][3:]) >= 32
    assert len(steps) < 50_000


def test_a_recurrence_that_is_always_long_is_still_searched(claim, found):
    long = claim("y[150] >= c", "c in (0, 1)", where=["y[0] = c", "y[t] = y[t - 1] + c^2"])
    assert found(long, share=0.3).trials > 100


def test_reading_all_terms_at_once_leaves_room_for_many_points(claim):
    false = claim("all(x[n] <= 3, n in 0..oo)", "c in (0, 1.1)", where=["x[0] = 1", "x[t] = c*x[t - 1]"])
    assert any(findings.witness for findings in search(false, Effort()))


@pytest.mark.parametrize(
    "let",
    [
        ["k[t] in 1..3 for t in 1..2", "A in matrix(k[1], k[1])"],
        ["x in [1, 5]", "A in matrix(floor(x), floor(x))"],
        ["x in [1, 5]", "a[t] in real for t in 1..floor(x)"],
    ],
)
def test_a_shape_that_no_layout_can_fix_is_given_as_the_reason(claim, found, let):
    assert "more than integer variables" in found(claim("0 == 0", *let), share=0.1).reason


def test_the_members_of_a_users_domain_are_each_tested(found):
    words = Vocabulary(CORE)
    words.domain("beyond(r: real)", "Outside (-r, r).", lambda r: REAL, "im(X) == 0 and abs(X) >= r")
    statement = Statement("abs(a[1]) <= abs(a[T])", ("a[t] in beyond(t) for t in 1..T",))
    witness = found(read_claim(statement, words.lexicon)).witness
    assert witness == {"T": "2", "a[1]": "3", "a[2]": "2"}


def test_a_strategy_gives_each_member(claim):
    premises, lengths = claim("0 == 0", "T in 0..", "a[t] in (0, 1/t] for t in 1..T"), set()

    @settings(database=None, derandomize=True, deadline=None, max_examples=25)
    @given(strategy(premises, largest=6))
    def check(point):
        values = to_arrays(premises, point)
        lengths.add(values["T"])
        assert list(values["a"]) == list(range(1, values["T"] + 1))
        assert all(0 < a <= 1 / t for t, a in values["a"].items())

    check()
    assert {0, 1, 2} <= lengths


@pytest.mark.parametrize(("more", "message"), [({}, "needs a value"), ({"a[2]": "1/0"}, "has no value")])
def test_arrays_need_a_value_for_each_member(claim, more, message):
    with pytest.raises(ClaimError, match=message):
        to_arrays(claim("0 == 0", REALS), {"n": "2", "a[1]": "1", **more})


def test_the_best_constant_of_a_recurrence(claim):
    where = ["C = 1", "s[0] = -C", "s[t] = s[t - 1] + a[t]*(1 - a[t])"]
    *_, best = sharpen(claim("s[3] <= 0", "a[t] in real for t in 1..3", where=where), "C", Effort(trials=300))
    assert float(best.bound) == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("states", "let", "where", "missing"),
    [
        ("all(eig_min(A[t]) <= 9, t in 1..T)", [MATRICES], [], "all(A[t] == A[t].H, (t, 1, T))"),
        ("b[1] >= 0", ["z in complex", "b[t] in [0, t*z] for t in 1..T"], [], "im(t*z) == 0"),
        ("norm(x[T]) >= 0", [MATRICES, "x0 in vector(n)"], SWITCHED, None),
    ],
)
def test_the_survey_sees_through_a_family(claim, states, let, where, missing):
    thin = Survey(claim(states, *let, where=where), 0).thin_part()
    assert (missing in str(thin.missing) and "that must be" in thin.reason) if missing else thin is None
