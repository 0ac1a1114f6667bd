"""Each method for matrices proves a claim of its kind, and not a neighbour that is false."""

import numpy as np
import pytest

from referee.arithmetic import Floats
from referee.check import Rejected, check_proof
from referee.language import Name
from referee.language.terms import REAL
from referee.prove import derive, prove
from referee.vocabulary import evaluate
from referee.vocabulary.oracles.derivatives import differentiate

# A true claim, its variables and hypothesis, and an edit that makes it false.
CASES = {
    "entries": ("A^2 + det(A)*eye(2) == tr(A)*A", "A in matrix(2, 2)", "", ("+ det", "- det")),
    "literal": ("inv([[1, a], [0, 2]]) == [[1, -a/2], [0, 1/2]]", "a in real", "", ("-a", "a")),
    "minors": ("is_psd([[1, r], [r, 1]])", "r in [-1, 1]", "", ("[-1,", "[-1.1,")),
    "push-through": (
        "inv(X.T*X + c*eye(d))*X.T == X.T*inv(X*X.T + c*eye(n))",
        "X in matrix(n, d); c in (0, oo)",
        "",
        ("c*eye(d)", "eye(d)"),
    ),
    "imaginary unit": (
        "(eye(m) - 1j*A)*inv(eye(m) + 1j*A).H == eye(m)",
        "A in hermitian(m)",
        "det(eye(m) + 1j*A) != 0",
        ("- 1j", "+ 1j"),
    ),
    "traces in exponents": (
        "det(expm(A)*expm(B)) == exp(tr(A + B))",
        "A, B in matrix(m, m)",
        "",
        ("A + B", "A - B"),
    ),
    "trace as an inner product": (
        "abs(tr(A*B)) <= fro(A)*fro(B)",
        "A, B in matrix(m, m)",
        "",
        ("fro(B)", "norm(B)"),
    ),
    "inverses": (
        "is_psd(inv(A) - inv(B))",
        "A, B in pd(n)",
        "is_psd(B - A)",
        ("inv(A) - inv(B)", "B^2 - A^2"),
    ),
    "completed square": (
        "x.T*A*x - 2*b.T*x >= -b.T*inv(A)*b",
        "A in pd(n); x, b in vector(n)",
        "",
        ("2*b", "3*b"),
    ),
    "schur": (
        "is_psd(C - B.T*inv(A)*B)",
        "A in pd(n); B in matrix(n, m); C in symmetric(m)",
        "is_psd(block([[A, B], [B.T, C]]))",
        ("inv(A)", "A"),
    ),
    "spectrum": (
        "norm(eye(n) - h*A) <= 1 - h*eig_min(A)",
        "A in pd(n); h in (0, oo)",
        "h*eig_max(A) <= 1",
        ("(A) <= 1", "(A) <= 2"),
    ),
    "neumann": (
        "norm(inv(eye(n) - F) - eye(n)) <= norm(F)/(1 - norm(F))",
        "F in matrix(n, n)",
        "norm(F) < 1",
        ("(1 - norm", "(1 + norm"),
    ),
    "theorem": ("det(B) + det(A) <= det(A + B)", "A, B in psd(n)", "", ("psd", "symmetric")),
}


def _read(claim, states, let, assume):
    return claim(states, *let.split("; "), assume=[assume] * bool(assume))


@pytest.mark.parametrize("kind", CASES)
def test_proves_the_claim_and_not_its_false_neighbour(claim, proves, kind):
    *texts, edit = CASES[kind]
    assert proves(_read(claim, *texts), work=60).condition == ""
    assert not proves(_read(claim, *(text.replace(*edit) for text in texts)), work=45)


def test_a_literal_has_the_entries_that_are_written(claim):
    def by_rule(states, text="[[a, b, 0], [1, 2, a]]"):
        stated = claim(states, "a, b in real", "A in matrix(2, 2)")
        return check_proof(stated, derive(stated, {}, lambda d: d.conclude(d.rule("literal", text))), {})

    assert by_rule("[[a, b, 0], [1, 2, a]][1, 2] + [[a, b, 0], [1, 2, a]][2, 1] == b + 1").axioms == ()
    with pytest.raises(Rejected):
        by_rule("[[a, b, 0], [1, 2, a]][2, 1] == b")
    for text in ("A", "[[a, oo]]"):
        with pytest.raises(Rejected):
            by_rule("A[1, 1] == a", text)


@pytest.mark.parametrize(
    "function",
    [
        "tr(M^k)",
        "tr(M^(-k))",
        "tr(expm(M))",
        "fro(M)",
        "fro(M)^2",
        "norm(M*v)",
        "norm(M*v)^2",
        "det(M^k)",
        "det([[t, M[1, 2]], [t^2, 3]])",
        "log(abs(re(det(M))))",
    ],
)
def test_the_derivative_of_a_measure_is_its_difference_quotient(claim, function):
    let = "X, H in complex matrix(3, 3)", "v in vector(3)", "k in 1..", "t in real"
    body = claim(f"{function} == 0", *let, where=["M = X + t*H + t^2*H.T"]).conclusion.args[0]
    chance = np.random.default_rng(0)
    point = {name: chance.normal(size=(1, 3, 3)) + 1j * chance.normal(size=(1, 3, 3)) for name in "XH"}
    point |= {"v": chance.normal(size=(1, 3, 1)), "k": np.array([3.0])}

    def at(term, t):
        return evaluate(term, Floats(), point | {"t": np.array([t])})

    quotient = (at(body, 0.3 + 1e-6) - at(body, 0.3 - 1e-6)) / 2e-6
    assert np.allclose(at(differentiate(body, Name("t", REAL)).tree, 0.3), quotient, atol=1e-6)


@pytest.mark.parametrize("bound", ["sin(norm(x))", "gamma(2 + norm(x) + norm(h*y)) - 9"])
def test_vectors_of_length_one_crash_no_tactic(claim, bound):
    false = claim(f"norm(x - h*y) <= {bound}", "x, y in vector(1)", "h in real", assume=["x == 2*y"])
    assert prove(false, {}) is None
