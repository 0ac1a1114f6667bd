"""Closed forms of recurrences, and sums along them, are proved with the fixed work."""

import pytest

from referee.prove.automatic import FIXED_WORK

# A true claim; its variables and definitions, between semicolons; an edit that makes it false.
CASES = {
    "backwards": (
        "G[0] == sum(g^t*r[t], t in 0..T-1) + g^(T)*V[T] - V[0]",
        "g in (0, 1]; r[t], V[t] in real for t in 0..T",
        "G[T] = 0; G[t] = r[t] + g*V[t + 1] - V[t] + g*G[t + 1]",
        ("g^(T)", "g^(T - 1)"),
    ),
    "backwards with matrices": (
        "p[0] == sum(prod(A[s], s in 0..t-1)*q[t], t in 0..T)",
        "A[t] in matrix(n, n) for t in 0..T; q[t] in vector(n) for t in 0..T",
        "p[T] = q[T]; p[t - 1] = q[t - 1] + A[t - 1]*p[t]",
        ("prod(A[s]", "prod(A[t - 1 - s]"),
    ),
    "from any place": (
        "G[k] == sum(g^(t - k)*r[t], t in k..T-1)",
        "g in [0, 1]; r[t] in real for t in 0..T; k in 0..T",
        "G[T] = 0; G[t - 1] = r[t - 1] + g*G[t]",
        ("g^(t - k)", "g^t"),
    ),
    "counting back": (
        "m[T] == (1 - b)*sum(b^t*g[T - t], t in 0..T-1)",
        "b in [0, 1); g[t] in vector(n) for t in 1..T",
        "m[0] = zeros(n, 1); m[t] = b*m[t - 1] + (1 - b)*g[t]",
        ("g[T - t]", "g[t + 1]"),
    ),
    "variation of constants": (
        "x[T + 1] == prod(A[T - s], s in 0..T)*y + sum(prod(A[T - s], s in 0..T-t-1)*b[t], t in 0..T)",
        "A[t] in matrix(n, n) for t in 0..T; b[t] in vector(n) for t in 0..T; y in vector(n)",
        "x[0] = y; x[t + 1] = A[t]*x[t] + b[t]",
        ("A[T - s], s in 0..T)", "A[s], s in 0..T)"),
    ),
    "one step": (
        "x[T + 1] == x[T] - e[T]*A*x[T] + b*e[T]/e[T - 1]*(x[T] - x[T - 1])",
        "A in psd(d); y in vector(d); b in [0, 1); e[t] in (0, oo) for t in 0..T",
        "x[0] = y; v[0] = zeros(d, 1); v[t + 1] = b*v[t] + A*x[t]; x[t + 1] = x[t] - e[t]*v[t + 1]",
        ("b*e[T]/e[T - 1]", "b"),
    ),
    "bounded weights": (
        "sum(x[t]^2*(sqrt(t*w[t]) - sqrt((t - 1)*w[t - 1])), t in 1..T) <= 4*sqrt(T*w[T])",
        "y in [-2, 2]; g[t] in real for t in 1..T",
        "x[1] = y; w[0] = 0; w[t] = max(w[t - 1], (g[t] + x[t])^2); x[t + 1] = clip(x[t] - w[t], -2, 2)",
        ("<= 4*", "<= 3*"),
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_proves_the_claim_and_not_its_false_neighbour(claim, proves, kind):
    states, let, where, edit = CASES[kind]
    true, false = (
        claim(text, *let.split("; "), where=where.split("; ")) for text in (states, states.replace(*edit))
    )
    assert proves(true, work=FIXED_WORK)
    assert not proves(false, work=15)


def test_a_sequence_has_values_from_its_start_though_a_tied_one_starts_later(claim, proves):
    where = "x[1] = 1", "w[0] = 0", "w[t] = w[t - 1] + x[t]", "x[t + 1] = w[t]"
    assert proves(claim("w[T]^2 >= 0", "T in 0..", where=where)).condition == ""
