"""Claims about sums over a symbolic range are proved with the fixed work, and false neighbours are not."""

import pytest

from referee.prove.automatic import FIXED_WORK

# A true claim; its variables, hypotheses and definitions, between semicolons; an edit that makes it false.
CASES = {
    "convolution": (
        "sum(a[k]*b[n - k], k in 0..n) == sum(a[n - k]*b[k], k in 0..n)",
        "a[t], b[t] in real for t in 0..n",
        "",
        "",
        ("b[k], k in 0", "b[k], k in 1"),
    ),
    "reversed matrices": (
        "sum(A[T - t], t in 0..T) == sum(A[t], t in 0..T)",
        "A[t] in matrix(m, m) for t in 0..T",
        "",
        "",
        ("A[t], t in 0", "A[t], t in 1"),
    ),
    "last term dropped": (
        "sum((norm(X[:, t] - z)^2 - norm(X[:, t + 1] - z)^2)/(2*e), t in 1..T) <= norm(X[:, 1] - z)^2/(2*e)",
        "X in matrix(n, T + 1); z in vector(n); e in (0, oo)",
        "",
        "",
        ("<= norm(X[:, 1]", "<= norm(X[:, 2]"),
    ),
    "by parts": (
        "sum(w[t]*(d[t] - d[t + 1]), t in 1..T) <= w[1]*d[1]",
        "T in 1..; d[t], w[t] in [0, oo) for t in 1..T + 1",
        "all(w[t + 1] <= w[t], t in 1..T)",
        "",
        ("w[t + 1] <= w[t]", "w[t + 1] >= w[t]"),
    ),
    "cut": (
        "sum(a[k], k in i..j) <= sum(a[k], k in 1..n)",
        "a[t] in [0, oo) for t in 1..n; i in 1..n; j in i..n",
        "",
        "",
        ("[0, oo)", "real"),
    ),
    "triangle of indices": (
        "sum(sum(A[i, j], (j, 1, i)), (i, 1, n)) == sum(sum(A[i, j], (i, j, n)), (j, 1, n))",
        "A in matrix(n, n)",
        "",
        "",
        ("(i, j, n)", "(i, j + 1, n)"),
    ),
    "separated": (
        "sum(sum((x[i] - x[j])^2, j in 1..n), i in 1..n)"
        " == 2*n*sum(x[i]^2, i in 1..n) - 2*sum(x[i], i in 1..n)^2",
        "x in vector(n)",
        "",
        "",
        ("2*n*", "n*"),
    ),
    "conditions": (
        "sum(sum(A[i, j] if j <= i else 0, j in 1..n), i in 1..n) == sum(sum(A[i, j], i in j..n), j in 1..n)",
        "A in matrix(n, n)",
        "",
        "",
        ("j <= i", "j < i"),
    ),
    "geometric": (
        "sum(r^(T - t), t in 1..T) <= 1/(1 - r)",
        "r in (0, 1); T in 1..",
        "",
        "",
        ("1/(1 - r)", "r/(1 - r)"),
    ),
    "integral": ("sum(1/t^2, t in 1..T) <= 2", "T in 1..", "", "", ("<= 2", "<= 1.6")),
    "integral of a power": (
        "sum(t^p, t in 1..T) >= T^(p + 1)/(p + 1)",
        "p in (0, oo); T in 1..",
        "",
        "",
        (">=", "<="),
    ),
    "summed hypothesis": (
        "sum(e[t]*r[t], t in 1..T) <= d[1]/2 + G^2/2*sum(e[t]^2, t in 1..T)",
        "T in 1..;"
        " G in (0, oo); r in vector(T); e[t] in (0, oo) for t in 1..T; d[t] in [0, oo) for t in 1..T + 1",
        "all(r[t] <= (d[t] - d[t + 1])/(2*e[t]) + e[t]*G^2/2, t in 1..T)",
        "",
        ("d[1]/2", "d[1]/3"),
    ),
    "potential": (
        "sum(a[t], t in 0..T) <= a[0]/(1 - r)",
        "r in (0, 1); a[t] in [0, oo) for t in 0..T",
        "all(a[t + 1] <= r*a[t], t in 0..T - 1)",
        "",
        ("a[0]/(1 - r)", "a[0]*(1 + r)"),
    ),
    "neighbours": (
        "sum(a[i]*a[i + 1], i in 1..n - 1) <= sum(a[i]^2, i in 1..n)",
        "a in vector(n)",
        "",
        "",
        ("sum(a[i]*", "2*sum(a[i]*"),
    ),
    "mean of vectors": (
        "norm(sum(x[i], i in 1..n))^2 <= n*sum(norm(x[i])^2, i in 1..n)",
        "x[i] in vector(d) for i in 1..n",
        "",
        "",
        ("n*sum", "sum"),
    ),
    "variance of vectors": (
        "sum(norm(X[:, i] - m)^2, i in 1..n) == sum(norm(X[:, i])^2, i in 1..n) - n*norm(m)^2",
        "X in matrix(d, n)",
        "",
        "m = sum(X[:, j], j in 1..n)/n",
        ("- n*", "- "),
    ),
    "least term": (
        "min(x[i], i in 1..n) <= sum(w[i]*x[i], i in 1..n)/sum(w[i], i in 1..n)",
        "x in vector(n); w[i] in (0, oo) for i in 1..n",
        "",
        "",
        ("min(", "max("),
    ),
    "gronwall": (
        "u[T] <= a*(1 + b)^T",
        "a, b in [0, oo); u[t] in [0, oo) for t in 0..T",
        "all(u[t] <= a + b*sum(u[s], s in 0..t-1), t in 0..T)",
        "",
        ("(1 + b)^T", "(1 + b*T)"),
    ),
    "unrolled hypothesis": (
        "a[T] <= r^T*a[0] + b/(1 - r)",
        "r in (0, 1); b in [0, oo); a[t] in [0, oo) for t in 0..T",
        "all(a[t + 1] <= r*a[t] + b, t in 0..T - 1)",
        "",
        ("b/(1 - r)", "b"),
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_proves_the_claim_and_not_its_false_neighbour(in_lines, proves, kind):
    *texts, edit = CASES[kind]
    assert proves(in_lines(*texts), work=FIXED_WORK).condition == ""
    assert not proves(in_lines(*(text.replace(*edit) for text in texts)), work=15)


def test_a_range_that_may_be_empty_is_a_case_of_its_own(claim, proves):
    let = "T in 0..", "d[t] in [0, 1] for t in 0..T + 1"
    assert proves(claim("sum(t*(d[t] - d[t + 1]), t in 1..T) <= T", *let), work=FIXED_WORK)
    assert not proves(claim("sum((t + 1)*(d[t] - d[t + 1]), t in 1..T) <= T", *let), work=15)
