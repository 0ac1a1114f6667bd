"""Text with two readings is refused with both spellings, and its unambiguous neighbours are read."""

import re

import pytest

import referee
from referee.check import Outcome, examine
from referee.language import ClaimError, read_claim
from referee.language.parser import clauses
from referee.vocabulary import standard

MEAN = "E(f) = integral(f, (t, 0, 1))"


@pytest.fixture
def read(claim):
    def reading(states, let="", assume="", where=""):
        return claim(states, *clauses([let]), assume=clauses([assume]), where=clauses([where]))

    return reading


@pytest.mark.parametrize(
    ("written", "echo"),
    [("0...10", "0..10"), ("0 ... 10", "0..10"), ("0…10", "0..10"), ("1...", "1.."), ("1..1e3", "1..1e3")],
)
def test_three_dots_are_a_range(read, written, echo):
    stated = read("2^n <= 10", f"n in {written}")
    assert stated.statement.let == (f"n in {echo}",)
    assert examine(stated, {"n": "4"}).outcome is Outcome.VIOLATED


@pytest.mark.parametrize("seed", range(40))
def test_an_echo_reads_back_as_the_same_claim(fuzzer, seed):
    stated = fuzzer(seed).claim()
    again = read_claim(stated.statement, standard().lexicon)
    assert (again.statement, again.conclusion) == (stated.statement, stated.conclusion)


def test_a_number_is_echoed_with_a_digit_on_each_side_of_its_point(read):
    assert read("x > .5 - 1.", "x in real").statement.states == "x > 0.5 - 1.0"


REFUSED = [
    (("x^2 >= x", "x in 0.0..1.0"), "`x in [0, 1]`", "`x in 0..1`"),
    (("n^2 >= n", "n in 0....5"), "`n in [0, 0.5]`", "`n in 0..floor(0.5)`"),
    (("sin(x) >= 0", "x in 0..pi"), "`x in [0, pi]`", "`x in 0..floor(pi)`"),
    (("x >= 1", "x in 1/2.."), "`x in [1/2, oo)`", "`x in ceil(1/2)..`"),
    (("x^2 >= x", "r in (0, oo); x in -r..r"), "`x in [-r, r]`", "`x in ceil(-r)..floor(r)`"),
    (("max(x*(1 - x), (x, 0, 1)) <= 0",), "`x in [0, 1]`", "`max(x*(1 - x), x in 0..1)`"),
    (("all(x^2 >= x, (x, 0, 1))",), "`x in [0, 1]`", "`all(x^2 >= x, x in 0..1)`"),
    (("all(x^2 >= x, (x, 0, n))", "n in 1.."), "`x in [0, n]`", "`all(x^2 >= x, x in 0..n)`"),
    (("any(2*t == 1, (t, 0, 1))",), "`t in [0, 1]`", "t in 0..1)`"),
    (("min(2^u - u^2, (u, 0, 4)) < 0",), "`u in [0, 4]`", "u in 0..4)`"),
    (("bounded(x*sin(pi*x), (x, 1, oo))",), "`x in [1, oo)`", "x in 1..)`"),
    (("all(n^2 >= n, (n, 0, 1))", "n in real"), "`n in [0, 1]`", "n in 0..1)`"),
    (("all(x^2 >= x, x in 0.0..1.0)",), "`x in [0, 1]`", "`x in 0..1`"),
    (("(2j)^2 < 0", "j in 1.."), "`2*j`", "`2*1j`"),
    (("sum(2j - 1, (j, 1, n)) == n^2", "n in 1.."), "`2*j`", "`2*1j`"),
    (("f(1) == 2", "", "", "f(j) = 2j"), "`2*j`", "`2*1j`"),
    (("2e+1 > 0", "e in real"), "`2*e + 1`", "`2*10^1`"),
    (("3E-2 > 0", "", "", "E = 0"), "`3*E - 2`", "`3*10^-2`"),
    (("2e1 > 0", "e1 in real"), "`2*e1`", "`2*10^1`"),
    (("max(x, 1,000) > 1", "x in real"), "`1000`"),
    (("a != b != c", "a, b, c in real"), "a != c"),
    (("A^T == A", "T in 1..; A in matrix(m, m)"), "`A.T`", "`A^(T)`"),
    (("E(t^2) == E(t)^2", "t in real", "", MEAN), "uses `t`", "another name"),
    (("V(t) == 0", "t in real", "", f"{MEAN}; V(g) = E(g^2) - E(g)^2"), "uses `t`"),
    (("E(g) == g", "t in real", "", f"{MEAN}; g = t^2"), "uses `t`"),
    (("integral(E(t), (t, 0, 1)) == 1/2", "", "", MEAN), "uses `t`"),
    (("S(k) == 6*k", "k in 1..", "", "S(a) = sum(k*a, (k, 1, 3))"), "uses `k`"),
    (("D(x^2) == 0", "x in real", "", "D(f) = diff(f, (x, 0))"), "uses `x`"),
    (("diff(y, x) == 0", "x, y in real", "y == x^2"), "`where`"),
    (("diff(y, x) == 0", "x, y, u in real", "y == 2*u; x^2 == u"), "`where`"),
    (("diff(y, x) == 0", "x, y in real", "x == y^2"), "`where`"),
    (("diff(x*y, x) == y", "x, y in real", "x^2 + y^2 == 1"), "`where`"),
    (("implies(y == x^2, diff(y, x) == 0)", "x, y in real"), "`where`"),
    (("y == 0", "x, y in real", "diff(y, x) == y"), "`where`"),
    (("integral(y, (x, 0, 1)) == y", "x, y in real", "y == x^2"), "`where`"),
    (("diff(x^3, (x, 2)) == 6*x", "x in real"), "`diff(diff(e, x), x)`", "(u, 2)"),
    (("integral(y, (x, 0, 1)) == y", "x, y in real", "2*y == x^2"), "`where`"),
    (("2ᵀ <= 2", "T in 1.."), "`2^(T)`"),
    (("Aᵀ == A", "T in 1..; A in matrix(m, m)"), "`A.T`", "`A^(T)`"),
    (("L(0) == L(1)", "w in real", "", "r = w - 1; L(w) = r^2"), "also a parameter"),
    (("E(x^2, x) == E(x, x)^2", "x in real", "", "E(f, t) = integral(f, (t, 0, 1))"), "stays constant"),
    (("sum(x_i, (i, 1, n)) == n*x_i", "n in 1..; x_i in real"), "`x[i]`"),
    (("sum(xᵢ, (i, 1, n)) == n*xᵢ", "n in 1..; xᵢ in real"), "`x[i]`"),
    (("n!=n*(n-1)", "n in 3.."), "`factorial(n) == n*(n - 1)`", "`n != n*(n - 1)`"),
    (("norm([1 -1]) == 0",), "`1, -1`", "`1 - 1`"),
    (("x^2 >= x", "a in (0, oo); x in -a/2..a/2"), "`x in [-a/2, a/2]`"),
    (("all(factorial(x) >= 1, (x, 0, 1))",), "`x in [0, 1]`"),
    (("all(tr(A^t) > 0, (t, 0, 1))", "A in pd(m)"), "`t in [0, 1]`"),
    (("dot(u, v) == u[1]*v[1]", "u in vector(1); v in vector(3)"), "do not match"),
    (("dot(v, 2) == 2*v[1]", "v in vector(m)"), "do not match"),
]


@pytest.mark.parametrize("case", REFUSED, ids=lambda case: case[0][0])
def test_text_with_two_readings_is_refused(read, case):
    clauses, *advice = case
    with pytest.raises(ClaimError) as caught:
        read(*clauses)
    assert [each for each in advice if each not in str(caught.value)] == []


PLAIN = [
    (("max(x*(1 - x), x in 0..1) == 0",), {}),
    (("all(2^n > n, (n, 0, 20))",), {}),
    (("max(v[s], (s, 1, 2)) == 5", "v in vector(2)"), {"v": [["5"], ["1"]]}),
    (("all(mod(7, d) != 0, (d, 2, 6))",), {}),
    (("max((-1)^p, (p, 1, 2)) == 1",), {}),
    (("all(w(t) > 0, (t, 1, 2))", "", "", "w(s) = [3, 4][s]"), {}),
    (("max(t/T, (t, 1, T)) == 1", "T in 1.."), {"T": "3"}),
    (("sum(x, (x, 0, 3)) == 6 == sum(k, k in 1..3)",), {}),
    (("sum(2^-k, k in 1..) < 2",), {}),
    (("k >= 2", "n in 1..; k in n/2..n"), {"n": "3", "k": "2"}),
    (("T >= 2", "eps in (0, 1); T in 1/eps.."), {"eps": "1/2", "T": "2"}),
    (("(2j)^2 < 0 and sum(j*1j, (j, 1, 2)) == 3j",), {}),
    (("1e-6 < 2e3 < e", "e in real"), {"e": "2001"}),
    (("A^(T) == A*A", "T in 1..; A in matrix(2, 2)"), {"T": "2", "A": [["0", "1"], ["0", "0"]]}),
    (("g^T == 8", "T in 1..; g in real"), {"T": "3", "g": "2"}),
    (("E(x^2) < 5", "x in real", "", MEAN), {"x": "2"}),
    (("H(k) == 3/2", "k in 1..", "", "H(n) = sum(1/k, (k, 1, n))"), {"k": "2"}),
    (("D(x^2) == 2*x", "x in real", "", "D(f) = diff(f, x)"), {"x": "3"}),
    (("diff(x*y, x) == y", "x, y in real", "y > x"), {"x": "1", "y": "2"}),
    (("diff(x*y, x) == 2", "x, y in real", "y == 2"), {"x": "1", "y": "2"}),
    (("diff(x^2 + b*x, x) == 0", "x, b in real", "x == -b/2"), {"x": "1", "b": "-2"}),
    (("2*x == -b", "x, b in real", "diff(x^2 + b*x, x) == 0"), {"x": "1", "b": "-2"}),
    (("diff(u*y, (u, x)) == y", "x, y in real", "y == x^2"), {"x": "2", "y": "4"}),
    (("diff(t^3, (t, 2)) == 12",), {}),
    (("n <= 50", "n in 1..floor(0.5*100)"), {"n": "50"}),
    (("i!=j and i!=0", "i, j in integer"), {"i": "1", "j": "2"}),
    (("vᵀ*v <= T", "T in 1..; v in vector(2)"), {"T": "5", "v": [["1"], ["2"]]}),
    (("L(w) == 1", "w in real", "", "r = w - 1; L(w) = r^2"), {"w": "2"}),
    (("F(x) < 3", "x in real", "", "F(x) = integral(x, (x, 0, x))"), {"x": "2"}),
    (("norm([1 - 1, -1]) == 1",), {}),
    (("dot(u, v) == 6", "u, v in vector(1)"), {"u": [["2"]], "v": [["3"]]}),
]


@pytest.mark.parametrize(("clauses", "point"), PLAIN, ids=[case[0][0] for case in PLAIN])
def test_text_with_one_reading_is_read(read, clauses, point):
    stated = read(*clauses)
    assert examine(stated, point).outcome is Outcome.HOLDS
    assert read_claim(stated.statement, standard().lexicon).conclusion == stated.conclusion


@pytest.mark.parametrize(
    ("definition", "states"),
    [
        ('define("peak(a: real)", "max(a*x*(1 - x), (x, 0, 1))")', "peak(t) <= 0"),
        ('define("odd(n: integer)", "sum(2j - 1, (j, 1, n))")', "odd(3) == 9"),
        ('define("E(f: scalar)", "integral(f, (t, 0, 1))")', "E(t^2) == E(t)^2"),
        ('define("bracket(A: square, B: square)", "A*B - B*A")', "bracket(t, eye(2)) == 0*eye(2)"),
    ],
)
def test_an_audits_own_definitions_are_read_as_carefully(tmp_path, definition, states):
    (tmp_path / "words.py").write_text(f"import referee\nWORDS = referee.Vocabulary()\nWORDS.{definition}")
    with pytest.raises(ClaimError, match=r"in the definition of|do not match"):
        referee.claim(states, let="t in real", audit=tmp_path)


LET = "x in (0, oo); z in complex; u, v in vector(n); A in symmetric(n)"


@pytest.mark.parametrize(
    ("states", "advice"),
    [
        ("log2(x) > 0", "`log(x)/log(2)`"),
        ("log(x + 1, 2) > 0", "`log(x + 1)/log(2)`"),
        ("expm1(x) > 0", "`exp(x) - 1`"),
        ("pow(x + 1, 2) > 0", "`(x + 1)^2`"),
        ("abs(A) == A", "each(abs, A)"),
        ("exp(v) == v", "each(exp, v)"),
        ("v^2 == v", "v[i]^p"),
        ("v >= 0", "all(v[i] >="),
        ("max(v) > 0", "k in 1..rows(v))`"),
        ("1/log2(x) > 0", "`(log(x)/log(2))`"),
        ("abs(u - v) == u", "each(abs, u - v)"),
        ("sum(u_i, i in 1..n) > 0", "`u[i]`"),
        ("x > 1 => x > 0", "`implies(p, q)`"),
        ("x > 1 -> x > 0", "`implies(p, q)`"),
        ("x > 1 <=> x > 0", "`iff(p, q)`"),
        ("A^* == A", "`A.H`"),
        ("0 <= <u, v>", "`dot(x, y)`"),
        ("Tr(A) > 0", "`tr`"),
        ("lambda_max(A) > 0", "`eig_max(A)`"),
        ("λ_min(A) > 0", "`eig_min(A)`"),
        ("sqtr(x) > 0", "`sqrt`"),
    ],
)
def test_a_remedy_says_the_same_mathematics(read, states, advice):
    with pytest.raises(ClaimError) as caught:
        read(states, LET)
    assert advice in caught.value.remedy


@pytest.mark.parametrize(
    "call",
    [
        "besselk(1, x)",
        "erfi(x)",
        "sinc(x)",
        "sqr(x)",
        "factorial2(x)",
        "svd(A)",
        "zeta(x, 2)",
        "cond(A, 1)",
        "exp(v)",
    ],
)
def test_no_remedy_offers_another_function(read, call):
    with pytest.raises(ClaimError) as caught:
        read(f"{call} == 0", LET)
    assert not re.search("Did you mean|Write `|expm", caught.value.remedy)


@pytest.mark.parametrize(
    ("let", "spelling"),
    [
        ("x > 0", "x in (0, oo)"),
        ("x, y ≥ 1", "x, y in [1, oo)"),
        ("0 < x <= 1", "x in (0, 1]"),
        ("1 >= x", "x in (-oo, 1]"),
        ("x in R^n", "x in vector(n)"),
        ("x ∈ ℝⁿ", "x in vector(n)"),
        (r"x in \mathbb{C}^{m \times n}", "x in complex matrix(m, n)"),
        ("x in R", "x in real"),
        ("x in positive", "x in (0, oo)"),
        ("x in spd(m)", "x in pd(m)"),
    ],
)
def test_a_declaration_from_a_paper_gets_our_spelling(read, let, spelling):
    with pytest.raises(ClaimError) as caught:
        read("x == x", let)
    assert f"`{spelling}`" in caught.value.remedy
    assert spelling in read("x == x", spelling).statement.let


@pytest.mark.parametrize("domain", ["nsd(m)", "antisymmetric(m)", "doubly stochastic(m)", "rational"])
def test_no_remedy_offers_another_domain(read, domain):
    with pytest.raises(ClaimError) as caught:
        read("x == x", f"x in {domain}")
    assert "Did you mean" not in caught.value.remedy
