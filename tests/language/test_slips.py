"""Slips in families, recurrences and classes. Each is refused with its place and a remedy."""

import pytest

import referee

A = "a[t] in real for t in 1..T"
F = "f in convex(d); x in vector(d)"


@pytest.mark.parametrize(
    ("states", "let", "where", "place", "said"),
    [
        ("a[0] > 0", A, "", "a[0]", "outside its family"),
        ("a[T + 1] > 0", A, "", "a[T + 1]", "outside its family"),
        ("all(a[t + 1] > a[t], t in 1..T)", A, "", "a[t + 1]", "at t = T"),
        ("sum(a[s - t], t in 1..T, s in t..T) > 0", A, "", "a[s - t]", "at s = t"),
        ("w[0, 1] > 0", "w[i, t] in real for i in 1..n, t in 0..n", "", "w[0, 1]", "`1..n`"),
        ("x[T] > 0", A, "x[0] = 1; x[t + 1] = a[t]*x[t]", "a[t]", "at t = 0"),
        ("x[1] > 0", "", "x[0] = 1; x[t] = x[t] + 1", "x[t] + 1", "only earlier terms"),
        ("x[1] > 0", "", "x[0] = x[1]; x[t + 1] = x[t]", "x", "starting value"),
        ("x[1] > 0", "x[0] in real", "", "0", "`x[0] = x0`"),
        ("f(0) > 0", F, "", "f(0)", "`zeros(d, 1)`"),
        ("f(x) > 0", "f in concave(d)", "", "concave(d)", "`concave([a, b])`"),
        ("f(0) > 0", "f in convex([0, b))", "", "b", "`b` is not declared"),
        ("f(x) > 0", "f in smooth([0, 1], 1)", "", "smooth([0, 1], 1)", "takes a dimension"),
        ("f(x) > 0", "f in convex(d), smooth(d, 1)", "", ",", "Join classes"),
        ("f(x) > 0", "f in convex(d) and f in smooth(d, 1)", "", "in", "Join classes"),
        ("f(z) > 0", f"{F}; z in argmin(f)", "", "argmin(f)", "`z in minimisers(f)`"),
        ("grad(g, 0) > 0", "g in convex(real)", "", "grad(g, 0)", "`diff(g(x), x)`"),
    ],
)
def test_a_slip_has_a_place_and_a_remedy(states, let, where, place, said):
    with pytest.raises(referee.ClaimError) as caught:
        referee.claim(states, let=let, where=where)
    found = caught.value.place
    assert found.text[found.start : found.end] == place
    assert caught.value.remedy
    assert said in str(caught.value)


@pytest.mark.parametrize(
    ("states", "where"),
    [
        ("sum(a[t + 1] if t < T else 0, t in 1..T) > 0", ""),
        ("sum(a[t - 1], t in 1..T if t > 1) > 0", ""),
        ("sum(a[t], t in T + 1..T) == 0", ""),
        ("all(not 1 < t < a[t - 1], t in 1..T)", ""),
        ("all(t == 1 or a[t - 1] > 0, t in 1..T)", ""),
        ("all(implies(t < T, a[t + 1] > 0), t in 1..T)", ""),
        ("sum(sum(a[t + 1], s in t + 1..T), t in 1..T) > 0", ""),
        ("sum(sum(a[t - 1], t in 2..T), t in 1..T) > 0", ""),
        ("sum(pick(t, a[t - 1]), t in 1..T) > 0", "pick(k, y) = y if k > 1 else 0"),
        ("x[T] > 0", "x[0] = 1; x[t + 1] = a[t + 1]*x[t]"),
        ("x[1] > 0", "x[T] = 1; x[t - 1] = a[t - 1]*x[t]"),
    ],
)
def test_an_index_that_is_never_read_is_no_slip(states, where):
    referee.claim(states, let=A, where=where)
