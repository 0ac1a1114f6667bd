"""Identities among inner products hold by the normal form alone, and their false neighbours do not."""

import pytest

import referee
from referee.check import Proof, Rejected, check_proof
from referee.kernel.proof import Step

REAL = ["x, y in vector(n)", "A, B in matrix(n, n)", "S in symmetric(n)", "c in real"]
COMPLEX = ["x, y in complex vector(n)", "A, B in complex matrix(n, n)", "c in complex"]
FAMILY = ["a[t] in complex vector(n) for t in 1..T", "x in complex vector(n)", "X in matrix(n, T)"]

IDENTITIES = [
    ("norm(x - c*y)^2 == norm(x)^2 - 2*c*dot(y, x) + c^2*norm(y)^2", REAL, "- 2*c", "+ 2*c"),
    ("norm(x - y) == norm(y.T - x.T)", REAL, "y.T -", "y.T +"),
    ("norm(x)*norm(y)*norm(x) == dot(x, x)*fro(y)", REAL, "fro(y)", "fro(x)"),
    ("x.T*S*y == y.T*S*x", REAL, "S", "A"),
    ("x.T*A*y == tr((x*y.T).T*A)", REAL, "x*y.T", "y*x.T"),
    ("fro(x*x.T - y*y.T)^2 == norm(x)^4 + norm(y)^4 - 2*dot(x, y)^2", REAL, "fro", "norm"),
    ("fro(A - B)^2 == fro(A)^2 - 2*tr(A.T*B) + fro(B)^2", REAL, "A.T", "A"),
    ("norm(x + c*y)^2 == norm(x)^2 + 2*re(c*dot(x, y)) + c*conj(c)*norm(y)^2", COMPLEX, "x, y", "y, x"),
    ("norm(A*x)^2 == tr(A*x*x.H*A.H)", COMPLEX, ".H", ".T"),
    ("norm(A*x)^2 == tr((A*x).H*A*x)", COMPLEX, "*x", "*B"),
    ("dot(sum(a[t], t in 1..T), x) == sum(dot(a[t], x), t in 1..T)", FAMILY, "(a[t], x)", "(x, a[t])"),
    ("dot(x, sum(a[t]*a[t].H, t in 1..T)*x) == sum(norm(a[t].H*x)^2, t in 1..T)", FAMILY, "H*x", "T*x"),
    ("tr(sum(t*a[t]*a[t].H, t in 1..T)) == sum(t*norm(a[t])^2, t in 1..T)", FAMILY, "t*norm", "norm"),
    (
        "norm(sum(a[t], t in 1..T))^2 == sum(dot(a[s], sum(a[t], t in 1..T)), s in 1..T)",
        FAMILY,
        "a[s], sum(a[t], t in 1..T)",
        "a[s], sum(a[s], t in 1..T)",
    ),
    ("sum(norm(2*X[:, t])^2, t in 1..T) == 4*sum(dot(X[:, t], X[:, t]), t in 1..T)", FAMILY, "4*", "2*"),
]


@pytest.mark.parametrize(("states", "let", "old", "new"), IDENTITIES)
def test_an_identity_needs_no_step(states, let, old, new):
    check_proof(referee.claim(states, let=let), Proof(root=Step()), {})
    with pytest.raises(Rejected):
        check_proof(referee.claim(states.replace(old, new), let=let), Proof(root=Step()), {})
