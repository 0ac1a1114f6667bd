"""Text as people write it: what it means, and what they are told when it means nothing."""

import pytest

from referee.check.witness import Outcome, examine
from referee.language import ClaimError
from referee.language.limits import MAX_DEPTH

LET = ("x, y, alpha in real", "n in 0..", "A, B in matrix(m, m)", "R in matrix(m, k)", "v in vector(m)")

SAME = {
    "x ≤ y ≠ 2 ≥ −x": "x <= y != 2 >= -x",
    "2·x × y ÷ 3 ⩾ 1e−3": "2*x*y/3 >= 0.001",
    "x² + y⁻¹ < 10¹²": "x^2 + y^-1 < 10^12",
    "xⁿ⁺¹ < 2ᵏ": "x^(n + 1) < 2^k",
    "α < π ∧ ¬ x < ∞": "alpha < pi and not x < oo",
    "\ufeff𝑥\xa0<\u2009（y\u200b）": "x < y",
    "A⁻¹ᵀ == A².T": "(A^-1).T == (A^2).T",
    "A⁻¹[1, 1] < x²^3 - 2^x²": "(A^-1)[1, 1] < (x^2)^3 - 2^(x^2)",
    "x^v[1] < x^-A.T[1, 1]": "x^(v[1]) < x^(-(A.T)[1, 1])",
    "Aᵀ == A⁻¹*Bᴴ": "A.T == A^-1*B.H",
    "limit(1/t, (t, 0, “+”)) > 0": "limit(1/t, (t, 0, '+')) > 0",
    "x**2 < tr(A @ B)": "x^2 < tr(A*B)",
    "-x^2 < 2^-x^2": "-(x^2) < 2^(-(x^2))",
    "x - y - 1 < x/y/2": "(x - y) - 1 < (x/y)/2",
    "x < 1 or y < 1 and not x < y": "x < 1 or (y < 1 and (not (x < y)))",
    "0.10 < 1e1": ".1 < 10",
    "1_000 < 1_0.0_1e1_0": "1000 < 10.01e10",
}


@pytest.mark.parametrize(("written", "plain"), SAME.items())
def test_two_ways_to_write_one_statement(claim, written, plain):
    assert claim(written, *LET).conclusion == claim(plain, *LET).conclusion


FAULTS = [
    ("2x > 0", "x", "`2*x`"),
    ("x²ⁿ > 0", "²ⁿ", "`2*x`"),
    ("x(y + 1) > 0", "x(y + 1)", "`x*(...)`"),
    ("|x| > 0", "|", "`abs(x)`"),
    ("x = y", "=", "`==`"),
    ("x =< y", "=", "`<=`"),
    (r"\frac{x}{y} > 0", "\\", "LaTeX"),
    ("x^{2} > 0", "{", "round brackets"),
    ("n! > 0", "!", "`factorial(n)`"),
    ("v[0] > 0", "0", "start at 1"),
    ("A[1, 0:1] == A[1, 1:2]", "0", "start at 1"),
    ("A^n.T == A.T^n", "n.T", "`(A^n).T`"),
    ("norm(A^-n[1:1, 1:1]) > 0", "n[1:1, 1:1]", "`(A^n)[i, j]`"),
    ("A <= B", "A <= B", "`is_psd(B - A)`"),
    ("A ≺ B", "≺", "`is_pd(B - A)`"),
    ("A + 1 == B", "A + 1", "`c*eye(m)`"),
    ("A + R == B", "A + R", "for all sizes"),
    ("norm(R*A) > 0", "R*A", "`.T`"),
    ("v*v > 0", "v*v", "`dot(u, v)`"),
    ("det(R) > 0", "det(R)", "square"),
    ("exp(A) == B", "exp(A)", "`expm(A)`"),
    ("eigvals(A)[1] > 0", "eigvals(A)[1]", "`same_values`"),
    ("ln(x) > 0", "ln(x)", "`log`"),
    ("A^T == A", "T", "`A.T`"),
    ("A′ == A", "′", "`A.T`"),
    ("AB == BA", "AB", "`A*B`"),
    ("x > 0, y > 0", ",", "`and`"),
    ("[x 2] == v", "2", "commas"),
    ("x > 0,5", ",", "A decimal has a point"),
    ("e^x > 0", "e", "`exp(1)`"),
    ("alhpa > 0", "alhpa", "`alpha`"),
    ("x + y", "x + y", "Compare it"),
    ("(x > 0", "", "`)`"),
    ("sum(j, j, 1, n) > 0", "sum(j, j, 1, n)", "k in 1..n"),
    ("sum(j, (j, oo, 1)) > 0", "sum(j, (j, oo, 1))", "runs upwards"),
    ("sum(eye(j), (j, 1, n)) == A", "sum(eye(j), (j, 1, n))", "changes with the index"),
    ("9^9^9^9 > 0", "9^9^9^9", "logarithms"),
    ("tr(eye(10^9)) > 0", "eye(10^9)", "4,000,000"),
    ("tr(eye(10^99)) > 0", "eye(10^99)", "4,000,000"),
    ("tr(eye(1e99999)) > 0", "eye(1e99999)", "4,000,000"),
    ("tr(ones(3000, 3000)) > 0", "ones(3000, 3000)", "4,000,000"),
    ("x < 1e999999999", "1e999999999", "exponent"),
]


@pytest.mark.parametrize(("text", "place", "advice"), FAULTS)
def test_a_fault_is_shown_with_its_place_and_remedy(claim, text, place, advice):
    with pytest.raises(ClaimError) as caught:
        claim(text, *LET)
    assert text[caught.value.place.start : caught.value.place.end] == place
    assert advice in str(caught.value).replace(text, "")


@pytest.mark.parametrize(
    ("let", "advice"),
    [
        (["x in reals"], "`real`"),
        (["x in real, y in real"], "`;` between"),
        (["x real"], "`x in real`"),
        (["x in (0, y)", "y in real"], "Move `y` up"),
        (["x in real", "x in complex"], "already has a meaning"),
        (["x in matrix(2)"], "`matrix(m, n)`"),
        (["x in matrix(10^9, 10^9)"], "4,000,000"),
    ],
)
def test_a_fault_in_let(claim, let, advice):
    with pytest.raises(ClaimError) as caught:
        claim("x == x", *let)
    assert advice in str(caught.value)


NESTINGS = [
    "({})",
    "-{}",
    "abs({})",
    "2^{}",
    "{} + 1",
    "[{}]",
    "sum({}, (j, 1, 1))",
    "norm({})",
    "(1 if 1 < 2 else {})",
]


def nested(pattern, depth):
    before, after = pattern.split("{}")
    return before * depth + "0" + after * depth


@pytest.mark.parametrize("pattern", NESTINGS)
def test_deep_nesting_is_refused(claim, pattern):
    with pytest.raises(ClaimError, match="levels deep"):
        claim(nested(pattern, 5000) + " == 0")


@pytest.mark.parametrize("pattern", [pattern for pattern in NESTINGS if "^" not in pattern])
def test_nesting_that_is_read_can_be_printed_and_evaluated(claim, pattern):
    for depth in range(MAX_DEPTH, 0, -5):
        try:
            deepest = claim(nested(pattern, depth) + " > -1")
        except ClaimError:
            continue
        assert depth > MAX_DEPTH / 3
        assert str(deepest.conclusion).endswith(" > -1")
        assert examine(deepest, {}).outcome is Outcome.HOLDS
        return
    pytest.fail("nothing was read")


@pytest.mark.parametrize(
    ("first", "step", "states"),
    [
        ("f0 = x + y + 1", "f{1} = f{0}*f{0}", "f60 > 0"),
        ("f0 = n + m + k", "f{1} = f{0}*f{0} + tr(eye(f{0}))", "f60 > 0"),
        ("f0 = A", "f{1} = f{0}*f{0}*tr(f{0}*B)", "f60 == A"),
        ("f0(t) = t", "f{1}(t) = f{0}(t + 1) + f{0}(t + 2)", "f60(x) > 0"),
        ("f0(t) = 1", "f{1}(t) = f{0}(f{0}(t + 1) + 1)", "f60(x) > 0"),
    ],
)
def test_abbreviations_that_grow_exponentially_are_refused(claim, first, step, states):
    with pytest.raises(ClaimError, match=r"written out|levels deep"):
        claim(states, *LET, where=[first, *(step.format(k, k + 1) for k in range(60))])


def test_an_undeclared_size_is_spelt_out(claim):
    assert claim("tr(A) == tr(A.T)", "A in matrix(m, m)").statement.let == ("m in 1..", "A in matrix(m, m)")


@pytest.mark.parametrize(
    ("states", "where"),
    [
        ("f(k) == 3*k", ["f(t) = sum(t, (j, 1, 3))"]),
        ("sum(f(j), (j, 1, 2)) == 9", ["f(t) = sum(t*j, (j, 1, 2))"]),
        ("sum(k, (k, 1, k)) == 15", []),
        ("diff(S, k) == 10", ["S = k^2"]),
        ("f(0) + f(1) == 7", ["f(t) = [7, 8][t] if t >= 1 else 0"]),
        ("gamma + lambda == 3", ["gamma = 1", "lambda = 2"]),
    ],
)
def test_names_keep_their_meanings_inside_abbreviations_and_sums(claim, states, where):
    assert examine(claim(states, "k in 1..", where=where), {"k": "5"}).outcome is Outcome.HOLDS


@pytest.mark.parametrize("states", ["f(x, x) == x", "integral(f(t, t), (t, 0, 1)) == 1/2"])
def test_a_derivative_in_one_argument_does_not_move_another(claim, states):
    with pytest.raises(ClaimError, match="unclear what varies"):
        claim(states, "x in real", where=["f(a, b) = diff(a*b, a)"])


def test_substitution_captures_no_index(claim):
    stated = claim("sum(x*j, (j, 1, 2)) == 3*x", "x in real")
    other = claim("j == j", "j in real").variables[0].symbol
    assert str(stated.conclusion.substitute({"x": other})) == "sum(j*j_1, (j_1, 1, 2)) == 3*j"
