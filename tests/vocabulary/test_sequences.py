"""Families and recurrences: how they are read, and what they are worth in each number system."""

from fractions import Fraction

import numpy as np
import pytest

from referee.arithmetic import Floats, NoValue, OutOfReach, Precise, Rigorous
from referee.arithmetic.rigorous import to_complex
from referee.check import Outcome, examine
from referee.language import ClaimError, Statement, read_claim
from referee.language.limits import MAX_TERMS
from referee.vocabulary import Frame, evaluate, standard
from referee.vocabulary.sequences import Members

FIBONACCI = ["F[0] = 0", "F[1] = 1", "F[t + 2] = F[t + 1] + F[t]"]
DESCENT = ["x[0] = 1", "x[t + 1] = (1 - eta)*x[t]"]
MOMENTUM = ["x[t + 1] = x[t] - v[t + 1]/2", "v[t + 1] = v[t]/2 + x[t]", "x[0] = 1", "v[0] = 0"]


def momentum(steps):
    x, v = Fraction(1), Fraction(0)
    for _ in range(steps):
        v = v / 2 + x
        x -= v / 2
    return x


@pytest.mark.parametrize("system", [Floats(), Precise(30), Rigorous()], ids=lambda system: system.name)
@pytest.mark.parametrize(
    ("where", "text", "expected"),
    [
        (FIBONACCI, "F[30]", 832040),
        (FIBONACCI, "sum(F[k], k in 0..10)", 143),
        (MOMENTUM, "x[7]", momentum(7)),
        (["P[5] = 1", "P[k - 1] = k*P[k]"], "P[0]", 120),
        (["c[0] = 1", "c[n + 1] = sum(c[i]*c[n - i], i in 0..n)"], "c[10]", 16796),
        (["eta[t] = 1/t", "s[0] = 0", "s[t] = s[t - 1] + eta[t]"], "s[4]", Fraction(25, 12)),
        (["v[0] = [1, 0]", "v[t] = [[1, 1], [1, 0]]*v[t - 1]"], "v[10][1]", 89),
        (["v[0] = [1, 0]", "v[t] = [[1, 1], [1, 0]]*v[t - 1]"], "sum(v[k], k in 0..3)[2]", 4),
        (["x[0] = 0", "x[3] = 100", "x[t] = x[t - 1] + 1"], "x[2] + x[5]", 104),
        (["x[0] = 4", "x[t] = sqrt(x[t - 1]) - 3"], "im(x[2])", 1),
        (["x[0] = 0", "x[t] = x[t - 1] + 1"], "x[5000]", 5000),
        (["h[k] = det(matrix(1/(i + j - 1), i in 1..k, j in 1..k))"], "h[2]", Fraction(1, 12)),
        (["V[4] = 1", "V[s] = 1 + sum(V[j], j in s + 1..4)"], "V[0]", 16),
        (["x[1] = x[0] + 1", "x[0] = 1", "x[t] = x[t - 1]*x[t - 2]"], "x[4]", 8),
    ],
)
def test_a_recurrence_has_the_value_of_its_loop(claim, system, where, text, expected):
    found = evaluate(claim("0 == 0", where=where).scope.read(text), system)
    assert complex(to_complex(found) if system.name == "rigorous" else np.ravel(found)[0]) == pytest.approx(
        float(expected)
    )


@pytest.mark.parametrize(
    ("where", "text"),
    [
        (FIBONACCI, "F[-1]"),
        (FIBONACCI, "F[1/2]"),
        (["P[5] = 1", "P[k - 1] = k*P[k]"], "P[6]"),
        (["x[0] = 2", "x[t] = 1/(x[t - 1] - 1)"], "x[3]"),
        (["x[0] = 1", "x[t] = x[floor(t/2)*2]"], "x[2]"),
        (["x[0] = 1", "x[t] = t"], "x[-1]"),
        (["c[t] = 1"], "c[1/2]"),
    ],
)
def test_a_term_may_have_no_value(claim, where, text):
    term = claim("0 == 0", where=where).scope.read(text)
    with pytest.raises(NoValue):
        evaluate(term, Rigorous())


def test_a_term_too_far_out_is_out_of_reach(claim):
    with pytest.raises(OutOfReach):
        evaluate(claim("0 == 0", where=FIBONACCI).scope.read(f"F[{2 * MAX_TERMS}]"), Floats())


def test_each_term_is_computed_a_fixed_number_of_times(claim, monkeypatch):
    counts, compute = [], Frame._compute
    monkeypatch.setattr(Frame, "_compute", lambda *args: counts.append(1) or compute(*args))
    for n in (100, 1000):
        counts.clear()
        evaluate(claim("0 == 0", where=FIBONACCI).scope.read(f"F[{n}]"), Floats())
        assert len(counts) < 60 * n


def test_a_batch_reads_each_point_at_its_own_index(claim):
    stated = claim("sum(a[k], k in 1..n) + a[j] > 0", "a[t] in real for t in 1..n", "j in integer")
    values = {
        "n": np.full(3, 2.0),
        "j": np.array([1.0, 2.0, 3.0]),
        "a": Members({(1,): np.array([1.0, 2.0, 3.0]), (2,): np.array([10.0, 20.0, 30.0])}),
    }
    with Floats().active():
        found = Frame(Floats(), values, (3,))(stated.conclusion.args[0])
    np.testing.assert_array_equal(found, [12, 42, np.nan])


def test_a_sequence_claims_only_the_facts_that_its_rule_keeps(claim):
    stated = claim("0 == 0", "c in [0, 1]", "y in real", where=["x[0] = 1", "x[t] = c*x[t - 1]"])
    term = stated.scope.read("x[3]")
    assert term.type.facts == {"real", "nonnegative"}
    assert term.substitute({"c": stated.scope.read("y")}).type.facts == {"real"}


@pytest.mark.parametrize(
    ("let", "where", "states"),
    [
        (["a[t], b[t] in (0, 1/t] for t in 1..T"], [], "sum(a[k]*b[k], k in 1..T) <= 2"),
        (["A[i, t] in psd(n) for i in 1..m, t in 0..T"], [], "A[1, 0][1, 1] >= 0"),
        (["k[t] in 1.. for t in 1..T"], [], "k[1] >= 1"),
        (["n in 0.."], MOMENTUM, "abs(x[n]) <= 1"),
    ],
)
def test_the_echo_and_the_term_read_back(claim, let, where, states):
    stated = claim(states, *let, where=where)
    echoed = read_claim(stated.statement, standard().lexicon, is_echo=True)
    assert echoed.statement == stated.statement
    assert echoed.conclusion is stated.conclusion is stated.scope.read(str(stated.conclusion))


def test_a_file_shares_the_sequences_that_a_claim_reaches():
    stated = read_claim(Statement("x[2] < 1"), standard().lexicon, shared=[*FIBONACCI, *MOMENTUM])
    assert stated.statement.where == tuple(MOMENTUM)


@pytest.mark.parametrize(
    ("let", "where", "states", "message"),
    [
        ("a[t] in real", [], "a[1] > 0", "for t in 1..T"),
        ("a[t] in real for k in 1..n", [], "a[1] > 0", "each subscript"),
        ("a[t] in real for t in 1..", [], "a[1] > 0", "finitely many"),
        ("a[t], b in real for t in 1..n", [], "a[1] > 0", "same subscripts"),
        ("a[t] in vector(t) for t in 1..n", [], "a[1][1] > 0", "changes with the index `t`"),
        ("a[t] in real for t in 1..n", [], "a > 0", r"a\[1\]"),
        ("a[t] in real for t in 1..n", [], "a[1, 1] > 0", "one index"),
        ("a[t] in real for t in 1..n", [], "a(1) > 0", "is a family"),
        ("n in 1..", ["x[t] = y[t]", "y[t] = x[t]"], "x[n] > 0", "circle"),
        ("n in 1..", ["x[0] = 1", "x[t] = x[t] + 1"], "x[n] > 0", "circle"),
        ("n in 1..", ["x[t] = x[t - 1]"], "x[n] > 0", "starting value"),
        ("n in 1..", ["x[0] = 1", "x[0] = 2", "x[t] = x[t - 1]"], "x[n] > 0", "two starting values"),
        ("n in 1..", ["x[0] = 0", "x[t] = x[t - 1]*ones(n, 1)"], "x[n] == x[n]", "one shape"),
        ("n in 1..", ["x[t] = t", "x = 2"], "x > 0", "already has a meaning"),
        ("y in [0, x[1]]", ["x[t] = t"], "y >= 0", "cannot stand in `let`"),
        ("n in 1..", ["F[p] = ones(p, 1)"], "F[n] == F[n]", "changes with the index"),
        ("eta in (0, 1)", [*DESCENT, "g[t] = diff(x[t], eta)"], "g[1] == -1", "derivative of `x`"),
        ("eta in (0, 1)", [*DESCENT, "g[0] = diff(x[1], eta)"], "g[0] == -1", "derivative of `x`"),
        ("eta in (0, 1)", [*DESCENT, "g[t] = integral(x[t], (eta, 0, 1))"], "g[1] < 1", "uses the variable"),
        ("eta in (0, 1)", [*DESCENT, "last(eta) = x[2]"], "last(1) == 0", "uses the variable `eta`"),
        ("eta in (0, 1)", [*DESCENT, "y = x[2]", "g[t] = sum(y, eta in 0..t)"], "g[1] < 9", "`eta`"),
        ("n in 1..", ["x[0] = 0", "x[t + 1] = x[t] + 1/n", "e[n] = x[n]"], "e[1] == 1", "variable `n`"),
    ],
)
def test_a_slip_is_named(claim, let, where, states, message):
    with pytest.raises(ClaimError, match=message):
        claim(states, let, where=where)


@pytest.mark.parametrize(
    ("members", "outcome"),
    [
        ({"a[1]": "1", "a[2]": "1/2"}, Outcome.VIOLATED),
        ({"a[1]": "1/2", "a[2]": "1/4"}, Outcome.HOLDS),
        ({"a[1]": "1", "a[2]": "1"}, Outcome.EXCLUDED),
        ({"a[1]": "1", "a[2]": "1j"}, Outcome.EXCLUDED),
        ({"a[1]": "1", "a[2]": [["1/2", "1/2"]]}, Outcome.EXCLUDED),
        ({"a[1]": "1"}, Outcome.EXCLUDED),
        ({"a[1]": "1", "a[2]": "1/2", "a[3]": "1/3"}, Outcome.EXCLUDED),
    ],
)
def test_a_witness_gives_each_member_of_a_family_in_its_domain(claim, members, outcome):
    stated = claim("sum(a[k], k in 1..n) <= 1", "a[t] in (0, 1/t] for t in 1..n")
    assert examine(stated, {"n": "2", **members}).outcome is outcome


def test_a_recurrence_that_reads_past_its_family_has_no_value(claim):
    let, where = (
        ["A[t] in matrix(n, n) for t in 1..T", "x0 in vector(n)"],
        ["x[0] = x0", "x[t] = A[t]*x[t - 1]"],
    )
    point = {"n": "1", "T": "2", "A[1]": "2", "A[2]": "3", "x0": "1"}
    assert examine(claim("norm(x[T]) < 6", *let, where=where), point).outcome is Outcome.VIOLATED
    assert examine(claim("norm(x[T + 1]) < 6", *let, where=where), point).outcome is Outcome.NO_VALUE


def test_starting_values_that_clash_at_a_point_give_no_value_there(claim):
    stated = claim("u[N] == 1", "N in 0..", where=["u[0] = 0", "u[N] = 1"])
    assert [examine(stated, {"N": n}).outcome for n in "01"] == [Outcome.NO_VALUE, Outcome.HOLDS]


def test_a_terminal_condition_may_read_another_sequence(claim):
    where = ["x[0] = 1", "x[t] = 2*x[t - 1]", "p[T] = x[T]", "p[t - 1] = 3*p[t]"]
    assert examine(claim("p[0] == 6^T", "T in 1..", where=where), {"T": "3"}).outcome is Outcome.HOLDS


def test_a_claim_may_not_replace_part_of_a_shared_sequence():
    with pytest.raises(ClaimError, match="only some of the lines"):
        read_claim(Statement("F[0] == 0", where=("F[t + 1] = t",)), standard().lexicon, shared=FIBONACCI)


@pytest.mark.parametrize(
    "lines",
    [
        ["L[T] = 2*c[T]", "L[t] = c[t]"],
        ["L[T] = 2*c[T]", "L[t] = 1"],
        ["L[T] = c[T]", "L[t] = a[t]"],
        ["L[0] = 0", "L[t] = 1/t"],
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_lines_that_do_not_tell_their_rule_from_a_value_are_refused(claim, lines, order):
    let = ["a[i] in real for i in 0..T", "t in 0..T"]
    with pytest.raises(ClaimError, match="may be the rule"):
        claim("L[T] == 2", *let, where=["c[s] = 1", *lines[::order]])


@pytest.mark.parametrize(
    ("where", "states"),
    [
        (["H[T] = sum(1/k, k in 1..T)"], "H[2] == 3/2 and H[T] == 11/6"),
        (["G[T + 1] = 7", "G[s] = sum(k, k in s..T)"], "G[1] == 6 and G[T + 1] == 7"),
        (["c[s] = 1", "L[T] = 2*c[T]", "L[s] = c[s]"], "L[T] == 2 and L[0] == 1"),
        (["x[0] = 1", "y[0] = 5", "x[T] = y[T - 1]", "y[T] = 2*x[T - 1]"], "x[2] == 2 and x[T] == 10"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_lines_at_a_declared_name_mean_what_a_paper_means(claim, where, states, order):
    assert examine(claim(states, "T in 1..", where=where[::order]), {"T": "3"}).outcome is Outcome.HOLDS
