"""Each kind of counterexample is found with a seed and a count of work, so no test depends on a clock."""

import pytest

from referee.search.space import budget

FALSE = {
    "whole turns": ("A == A.T or A == -A.T", ["A in matrix(2, 2)"], ["expm(A) == eye(2)"]),
    "narrow window": ("sin(x)/x >= -0.2172336282", ["x in (0, oo)"], []),
    "27th digit of a minimum": ("gamma(x) >= 0.885603194410888700278815901", ["x in (0, oo)"], []),
    "below float64's resolution": ("log(1 + exp(x)) <= x", ["x in [80, oo)"], []),
    "beside a trivial equality": (
        "log(1 - p + p*exp(t)) - p*t <= t^2/8.001",
        ["p in (0, 1)", "t in real"],
        [],
    ),
    "nearby matrices": ("fro(absm(A) - absm(B)) <= 1.4*fro(A - B)", ["A, B in matrix(m, m)"], []),
    "extreme scale": ("log(log(x))^3 <= 90*log(x)^(1/10)", ["x in (1, oo)"], []),
    "spread spectra": ("norm(inv(B + P)*B) <= 500", ["B, P in pd(m)"], []),
    "a matrix conjecture": ("norm(A^2*B*A*B^2) <= norm(A^3*B^3)", ["A, B in psd(m)"], []),
    "nilpotent": ("rank(A*A) == rank(A)", ["A in matrix(m, m)"], []),
    "complex only": ("rank(A.T*A) == rank(A)", ["A in complex matrix(m, n)"], []),
    "branch cut": ("conj(asinh(z)) == asinh(conj(z))", ["z in complex"], []),
    "tie at a closed form": ("sin(x) + cos(x) < sqrt(2)", ["x in real"], []),
    "tie at a surd": ("(x^2 - x - 1)^2 > 0", ["x in (0, oo)"], []),
    "a root of a `!=`": ("7*x^2 + y != 3*x*y + 11/13", ["x, y in (5, 60)"], []),
    "product hypothesis": (
        "1/a + 1/b + 1/c + 14/(a + b + c + 1) >= 6.5",
        ["a, b, c in (0, oo)"],
        ["a*b*c == 1"],
    ),
    "matrix equation": ("norm(P) <= 100", ["P in matrix(m, m)"], ["P*P == P"]),
    "anticommuting": ("A*B == zeros(m, m)", ["A, B in symmetric(m)"], ["A*B + B*A == zeros(m, m)"]),
    "irrational solution": ("x + y <= 1.41", ["x, y in real"], ["x^2 + y^2 == 1"]),
    "large size": (
        "dot(x, x) <= 40*(x[1]^2 + x[n]^2 + sum((x[k + 1] - x[k])^2, (k, 1, n - 1)))",
        ["x in vector(n)"],
        [],
    ),
    "signs at a kink": (
        "det(A) <= 2^m",
        ["A in matrix(m, m)"],
        ["max(max(abs(A[i, j]), (j, 1, m)), (i, 1, m)) <= 1"],
    ),
    "long sum": ("sum(1/k, (k, 1, n)) <= 8", ["n in 1.."], []),
    "late integer": ("1.000001^n <= 2*n^2", ["n in 1.."], []),
    "resonance": ("abs(sin(n)) > 1e-9", ["n in 1.."], []),
    "digits that floats lose": (
        "mod(2^(n - 1), n) != 1 or all(mod(n, d) != 0, (d, 2, 11))",
        ["n in 12.."],
        [],
    ),
}

TRUE = {
    "tight at rounding level": ("tr(expm(A + B)) <= re(tr(expm(A)*expm(B)))", ["A, B in hermitian(m)"], []),
    "singular roots": ("is_psd(sqrtm(A + P) - sqrtm(A))", ["A, P in psd(m)"], []),
    "underflow": ("log(1 + exp(x)) > max(x, 0)", ["x in real"], []),
    "a lone term": ("det(A*A.T) >= 0", ["A in matrix(m, n)"], []),
    "ill conditioned": ("det(matrix(1/(i + j - 1), (i, 1, m), (j, 1, m))) > 0", ["m in 1.."], []),
    "a jump beside the solutions": ("rank(A) < m", ["A in matrix(m, m)"], ["det(A) == 0"]),
    "a double root": ("x <= y", ["x, y in real"], ["x^2 + y^2 == 2*x*y"]),
}


@pytest.mark.parametrize("kind", FALSE)
def test_a_false_claim_is_refuted(claim, found, monkeypatch, kind):
    monkeypatch.setattr(budget, "FIXED_SECONDS", 3)
    states, let, assume = FALSE[kind]
    assert found(claim(states, *let, assume=assume)).witness is not None


@pytest.mark.parametrize("seed", range(5))
def test_a_simple_root_is_found_with_little_work_and_no_luck(claim, found, monkeypatch, seed):
    """NumPy's last bits differ between processors, and to the search that is as good as another seed."""
    monkeypatch.setattr(budget, "FIXED_SECONDS", 0.3)
    states, let, _ = FALSE["a root of a `!=`"]
    assert found(claim(states, *let), seed=seed).witness is not None


@pytest.mark.parametrize("kind", TRUE)
def test_rounding_raises_no_alarm(claim, found, kind):
    states, let, assume = TRUE[kind]
    findings = found(claim(states, *let, assume=assume))
    assert (findings.witness, findings.suspect) == (None, None)
    assert findings.example is not None


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("states", "let", "witness"),
    [
        ("x < 1", "x in real", {"x": "1"}),
        ("x^2 > 0", "x in real", {"x": "0"}),
        ("x*log(x) > -exp(-1)", "x in (0, oo)", {"x": "exp(-1)"}),
        ("sin(x) < 1", "x in (0, pi/2]", {"x": "pi/2"}),
        ("n^2 < 123456", "n in 1..", {"n": "352"}),
        ("log(conj(z)) == conj(log(z))", "z in complex", {"z": "-1"}),
    ],
)
def test_the_witness_is_the_one_a_person_would_write(claim, found, seed, states, let, witness):
    assert found(claim(states, let), seed=seed).witness == witness


@pytest.mark.parametrize("seed", range(3))
def test_matrices_shrink_to_the_smallest_size_and_to_units(claim, found, seed):
    witness = found(claim("tr(A*B) >= 0", "A, B in symmetric(m)"), seed=seed).witness
    assert sorted([witness["A"], witness["B"]]) == [[["-1"]], [["1"]]]
    witness = found(claim("A*B == B*A", "A, B in complex psd(m)"), seed=seed).witness
    assert witness["m"] == "2"
    assert {entry for name in "AB" for row in witness[name] for entry in row} <= {"0", "1", "-1"}


@pytest.mark.parametrize("seed", range(3))
def test_a_singular_value_of_exactly_one_is_reached_with_the_default_work(claim, found, seed):
    theorem = claim(
        "cond(delay(W, n)) <= (n + 1)*(sigma_max(W) + 1)/pi",
        "W in hermitian(m)",
        assume=["any(sigma(W, j) == 1, (j, 1, m))"],
    )
    assert found(theorem, seed=seed).witness == {"m": "2", "n": "1", "W": [["1", "0"], ["0", "0"]]}
