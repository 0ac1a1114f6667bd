"""Binders over any domain, with several indices and a condition."""

import pytest

from referee.check import Outcome, examine
from referee.language import ClaimError

A = "A = [[1, 2], [3, 4]]"


@pytest.mark.parametrize(
    "states",
    [
        "sum(A[i, j]^2, i in 1..2, j in 1..2 if i != j) == 13",
        "sum(A[:, j], j in 1..2 if j > 1) == [2, 4]",
        "prod(A + k*eye(2), k in 0..2 if k != 1) == A*(A + 2*eye(2))",
        "sum(i*j, i in 1..3, j in i..3) == 25",
        "sum(k, k in 1..3 if 1 > 2 else 4) == 10",
        "count(mod(k, 3) == 0, k in 1..10 if k > 3) == 2",
        "mean(A[i, j], i in 1..2, j in 1..2 if i <= j) == 7/3",
        "mean(A^k, k in 1..2) == (A + A^2)/2",
        "sum(s^2, s in {-1, 1, 2, 1}) == 6",
        "sum(s*t, s in {1, 2}, t in {s, 2}) == 7",
        "all(s^2 == 1, s in {-1, 1}) and not any(s > 1, s in {-1, 1})",
        "count(p[1] < p[3], p in permutation(3)) == 3",
        "sum(prod(A[i, p[i]], i in 1..2), p in permutation(2)) == 10",
        "abs(sum(z^2, z in eigvals(A)) - 29) < 1e-9",
        "sum(z, z in eigvals(eye(3))) == 3",
        "all(re(z) < 6, z in eigvals(A)) and any(re(z) < 0, z in eigvals(A))",
        "max(A[i, j], i in 1..2, j in 1..2 if i < j) == 2",
        "min(A[i, j], i in 1..2, j in i + 1..2) == 2",
        "sup(k, k in 1..0) == -oo and inf(k, k in 1..3 if k > 5) == oo",
        "all(1 > 2, k in 1..3 if k > 5) and not any(1 < 2, k in 1..3 if k > 5)",
        "argmin((k - 2)^2, k in 0..5 if k != 2 and k != 3) == 1",
        "argmax(dot(p, [1, 5, 3]), p in permutation(3)) == [1, 3, 2]",
        "argmin(s, s in {1, 1, 2}) == 1",
        "abs(integral(x, x in [0, 2]) - 2) < 1e-9 and integral(x, x in [2, 0]) == 0",
        "abs(integral(x*y, x in [0, 1], y in [0, x]) - 1/8) < 1e-9",
        "abs(integral(exp(x)*(y - x)^4/2, x in [0, 1], y in [x, x + 2]) - 16/5*(exp(1) - 1)) < 1e-9",
        "integral(oo, (t, 1, 1)) == 0",
        "abs(diff(integral(t*y^2, (y, 1, t)), (t, 2)) - 31/3) < 1e-9",
        "0 ⪯ A*A.T ⪯ 30*eye(2) and not A*A.T ⪰ eye(2) and is_pd(A*A.T)",
    ],
)
def test_a_binder_has_its_value_and_reads_back(claim, states):
    stated = claim(states, where=[A])
    assert examine(stated, {}).outcome is Outcome.HOLDS
    assert stated.scope.read(str(stated.conclusion)) is stated.conclusion
    assert claim(stated.statement.states, where=[A]).conclusion is stated.conclusion


@pytest.mark.parametrize(
    "term",
    [
        "mean(k, k in 3..1)",
        "integral(oo*(t - 1/3)*(t - 2/5), (t, 0, 1))",
        "sum(1, z in eigvals(inv(zeros(2, 2))))",
        "max(k, k in 1..3 if k > 5)",
        "argmin(s^2, s in {-1, 1})",
        "argmin(k, k in 1..1 if k > 5)",
    ],
)
def test_some_have_no_value(claim, term):
    assert examine(claim(f"{term} > 0"), {}).outcome is Outcome.NO_VALUE


def test_an_undeclared_dimension_is_a_size_and_a_constant_of_a_class_is_not(claim):
    assert claim("all(dot(x, x) >= 0, x in vector(m))").statement.let == ("m in 1..",)
    with pytest.raises(ClaimError, match="`L` is not declared"):
        claim("0 < 1", "f in smooth(d, L)")


@pytest.mark.parametrize(
    ("states", "let", "message"),
    [
        ("sum(x, x in [0, 1]) > 0", [], "needs a finite domain"),
        ("mean(1/k^2, k in 1..) > 0", [], "needs a finite domain"),
        ("sup(x, (x, 0, 1)) > 0", [], "does not say whether"),
        ("sum(i, i in 1..2 if i > 1, j in 1..2) > 0", [], "only the last index"),
        ("prod(diag(p), p in permutation(2)) == eye(2)", [], "no order"),
        ("0 < 1", ["f in convex(d) and smooth(m, 1)"], "one dimension"),
        ("0 < 1", ["f in convex(d) and lipschitz_map(d, 1)"], "no function is both"),
        ("0 < 1", ["x in real and integer"], "only classes of functions"),
        ("0 < 1", ["F in monotone_map(d, 0)", "z in minimisers(F)"], "no minimisers"),
        ("f(x) > 0", ["f in convex(d)", "x in vector(m)"], "takes vectors of length d"),
        ("f > 0", ["f in convex(d)"], r"as in `f\(x\)`"),
        ("grad(f, x) == x", ["f in lipschitz(d, 1)", "x in vector(d)"], "convex or a smooth"),
        ("prox(f, x, 1) == x", ["f in smooth(d, 1)", "x in vector(d)"], "must be a convex function"),
        ("v[1](2) > 0", ["v in vector(d)"], "for a product"),
    ],
)
def test_what_does_not_fit_is_explained(claim, states, let, message):
    with pytest.raises(ClaimError, match=message):
        claim(states, *let)


@pytest.mark.parametrize(
    "line",
    [
        "g in decreasing([0, oo)) and convex([0, oo))",
        "g in continuous((0, 1])",
        "g in convex((0, 1))",
        "s in {-1, 1}",
        "x in minimisers(norm(y)^2, y in vector(2) if y[1] >= 1)",
    ],
)
def test_a_declaration_is_echoed_as_it_was_typed(claim, line):
    stated = claim("0 < 1", line)
    assert stated.statement.let == (line,)
    assert (
        claim("0 < 1", f"u in {stated.variables[0].within}").variables[0].within is stated.variables[0].within
    )


@pytest.mark.parametrize(
    "written", ["1..(2 if n > 1 else 3) if k > 1", "1..3 if (k > 1 if n > 1 else k > 2)"]
)
def test_a_condition_beside_cases_reads_back(claim, written):
    first = claim(f"sum(k, k in {written}) > 0", "n in 1..")
    assert claim(first.statement.states, "n in 1..").conclusion == first.conclusion


def test_a_set_does_not_hold_infinity(claim):
    with pytest.raises(ClaimError, match="must be finite"):
        claim("p < 3", "p in {1, 2, oo}")
