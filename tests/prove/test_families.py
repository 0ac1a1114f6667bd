"""Claims about families and recurrences are proved with no hint and no condition, and false ones are not."""

import pytest

import referee
from referee.check import Rejected, check_proof
from referee.prove import derive
from referee.prove.automatic import FIXED_WORK
from referee.search import Effort, search

UNIT, REALS = "a[t] in [0, 1] for t in 1..n", "a[t], b[t] in real for t in 1..n"
SQUARE = "A[t] in matrix(m, m) for t in 1..T"
FIBONACCI = "F[0] = 0; F[1] = 1; F[t + 2] = F[t + 1] + F[t]"

# A true claim; its variables, hypotheses and definitions, between semicolons; an edit that makes it false.
CASES = {
    "bound from the domain": ("sum(a[k], k in 1..n) <= n", UNIT, "", "", ("[0, 1]", "[0, 2]")),
    "strict bound": ("sum(a[k], k in 1..n) < n", "a[t] in [0, 1) for t in 1..n", "", "", ("1)", "1]")),
    "bound from a hypothesis": (
        "sum(exp(a[k]), k in 1..n) <= sum(exp(b[k]), k in 1..n)",
        REALS,
        "all(a[k] <= b[k], k in 1..n)",
        "",
        ("b[k], k in 1", "b[k], k in 2"),
    ),
    "tangent line": (
        "sum(log(a[k]), k in 1..n) <= 0",
        "a[t] in (0, oo) for t in 1..n",
        "sum(a[k], k in 1..n) == n",
        "",
        ("<=", "<"),
    ),
    "cauchy-schwarz": (
        "sum(a[k]*b[k], k in 1..n)^2 <= sum(a[k]^2, k in 1..n)*sum(b[k]^2, k in 1..n)",
        REALS,
        "",
        "",
        ("b[k]^2", "b[k]^4"),
    ),
    "telescoping": (
        "sum(a[k + 1] - a[k], k in 1..n - 1) == a[n] - a[1]",
        UNIT,
        "",
        "",
        ("a[n] - a[1]", "a[1] - a[n]"),
    ),
    "triangle": ("abs(sum(a[k], k in 1..n)) <= sum(abs(a[k]), k in 1..n)", REALS, "", "", ("<=", "==")),
    "maximum": ("sum(a[k], k in 1..n) <= n*max(a[k], k in 1..n)", REALS, "", "", ("max", "min")),
    "one term": ("a[n] <= sum(a[k], k in 1..n)", UNIT, "", "", ("[0, 1]", "[-1, 1]")),
    "product": ("prod(1 - a[k], k in 1..n) >= 1 - sum(a[k], k in 1..n)", UNIT, "", "", (">=", "<=")),
    "trace": ("tr(sum(A[t], t in 1..T)) == sum(tr(A[t]), t in 1..T)", SQUARE, "", "", ("sum(tr", "prod(tr")),
    "norm of a sum": (
        "norm(sum(A[t], t in 1..T)) <= sum(norm(A[t]), t in 1..T)",
        SQUARE,
        "",
        "",
        ("<=", ">="),
    ),
    "norm of a product": (
        "norm(prod(A[t], t in 1..T)) <= prod(norm(A[t]), t in 1..T)",
        SQUARE,
        "",
        "",
        ("<=", ">="),
    ),
    "semidefinite sum": (
        "is_psd(sum(A[t], t in 1..T))",
        SQUARE,
        "all(is_psd(A[t]), t in 1..T)",
        "",
        ("]), t in 1", "]), t in 2"),
    ),
    "geometric": (
        "x[n] == q^n*x0",
        "q, x0 in real; n in 0..",
        "",
        "x[0] = x0; x[t + 1] = q*x[t]",
        ("^n", ""),
    ),
    "contraction": (
        "norm(x[T]) <= norm(x0)",
        f"{SQUARE}; x0 in vector(m)",
        "all(norm(A[t]) <= 1, t in 1..T)",
        "x[0] = x0; x[t] = A[t]*x[t - 1]",
        ("<= 1", "<= 2"),
    ),
    "rate": (
        "norm(x[n]) <= norm(A)^n*norm(x0)",
        "A in matrix(m, m); x0 in vector(m); n in 0..",
        "",
        "x[0] = x0; x[t + 1] = A*x[t]",
        ("^n", ""),
    ),
    "backwards": (
        "v[k] == T - k",
        "T in 0..; k in 0..T",
        "",
        "v[T] = 0; v[t] = v[t + 1] + 1",
        ("= 0", "= 1"),
    ),
    "logistic map": (
        "0 <= x[n] <= 1",
        "r in [0, 4]; x0 in [0, 1]; n in 0..",
        "",
        "x[0] = x0; x[t + 1] = r*x[t]*(1 - x[t])",
        ("4]", "5]"),
    ),
    "a value that needs the invariant": (
        "all(x[k] >= 2, k in 0..n)",
        "c in [2, oo); n in 0..",
        "",
        "x[0] = c; x[t + 1] = 2 + 1/(x[t] - 1)",
        ("2 + 1", "2 - 1"),
    ),
    "fixed index": ("x[3] == 8*c + 7", "c in real", "", "x[0] = c; x[t + 1] = 2*x[t] + 1", ("[3]", "[4]")),
    "one step": (
        "x[n + 1] <= x[n]",
        "c in real; n in 0..",
        "",
        "x[0] = c; x[t + 1] = x[t] - x[t]^2",
        ("<=", "<"),
    ),
    "two sequences": (
        "x[n]^2 + y[n]^2 == 1",
        "n in 0..",
        "",
        "x[0] = 1; y[0] = 0; x[t + 1] = (3*x[t] - 4*y[t])/5; y[t + 1] = (4*x[t] + 3*y[t])/5",
        ("- 4", "+ 4"),
    ),
    "two starting values": ("F[n] < 2^n", "n in 0..", "", FIBONACCI, ("F[1] = 1", "F[1] = 2")),
    "cassini": ("F[n + 1]*F[n - 1] - F[n]^2 == (-1)^n", "n in 1..", "", FIBONACCI, ("(-1)^n", "1")),
    "sum of terms": ("sum(F[k], k in 1..n) == F[n + 2] - 1", "n in 0..", "", FIBONACCI, ("k in 1", "k in 2")),
    "running sum": (
        "s[n] == sum(a[k], k in 1..n)",
        UNIT,
        "",
        "s[0] = 0; s[t] = s[t - 1] + a[t]",
        ("= 0", "= 1"),
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_proves_the_claim_and_not_its_false_neighbour(in_lines, proves, kind):
    *texts, edit = CASES[kind]
    assert proves(in_lines(*texts), work=FIXED_WORK).condition == ""
    mutant = in_lines(*(text.replace(*edit) for text in texts))
    *_, found = search(mutant, Effort(seed=0))
    assert found.witness is not None
    assert not proves(mutant, work=60)


def test_a_term_past_a_pole_stays_in_the_condition(claim, proves):
    stated = claim("x[n]^2 >= 0", "c in real", "n in 0..", where=["x[0] = c", "x[t + 1] = 1/x[t]"])
    assert proves(stated).condition == "has_value(x[n])"


@pytest.mark.parametrize(("domain", "holds"), [("(0, oo)", True), ("(-1, oo)", False)])
def test_shows_all_over_a_domain_at_an_arbitrary_member(claim, domain, holds):
    def script(d):
        with d.block(f"all(log(1 + x) > x - x^2/2, x in {domain})") as every:
            referee.automatically(every)

    if holds:
        assert check_proof(claim("0 == 0"), derive(claim("0 == 0"), {}, script), {})
    else:
        with pytest.raises(Rejected, match="no tactic"):
            derive(claim("0 == 0"), {}, script)
