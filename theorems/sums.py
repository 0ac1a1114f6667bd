"""Rearranging and bounding finite sums."""

from matrices import by_entries
from ranges import by_induction, last_term
from steps import folded, on_range, parts, same_terms


def sum_of_sums(d):
    d.conclude()


def sum_swap_below(d):
    """Each further row adds its entry to each column."""
    d.write("column(j, n) = sum(f(i, j), i in j - e..n)")
    states = "sum(sum(f(i, j), j in c..i + e), i in a..n) == sum(column(j, n), j in c..n + e)"
    with d.block(states, let="n in integer", induction="n - a + 1") as step:
        row = last_term(d, "sum(f(k, j), j in c..k + e)")
        step.have(f"implies(n < a, {states})", row, last_term(d, "column(k, n)", "c", "n + e"))
        with step.block(states, assume="n >= a") as more:
            longer = last_term(d, "f(k, j)", "j - e")
            same_terms(more, "column(j, n)", "column(j, n - 1) + f(n, j)", ["j in c..n + e"], longer)
            more.conclude(
                row,
                step.induction(n="n - 1"),
                on_range(d, "sum-of-sums", "column(j, n - 1)", "j in c..n + e", g="j: f(n, j)"),
                last_term(d, "column(k, n - 1)", "c", "n + e"),
                last_term(d, "column(k, n - 1)", "c", "n + e - 1"),
                last_term(d, "f(k, n + e)", "n", "n - 1"),
            )
    d.conclude(step.fact(n="b"))


def sum_swap_above(d):
    """The rows past d - e are empty."""
    row = "sum(f(i, j), j in i + e..d)"
    for over in ("i in d - e + 1..b", "i in a..b"):
        with d.block(f"sum({row}, {over}) == 0", assume=f"{parts(over)[1]} > d - e") as empty:
            same_terms(empty, row, "0", [over], last_term(d, "f(i, k)", "i + e", "d"))
    d.conclude(
        d.use("sum-swap-below", f="j, i: f(i, j)", a="a + e", b="d", c="a", e="-e"),
        on_range(d, "sum-split", row, "i in a..b", c="d - e"),
        last_term(d, "sum(f(i, k), i in a..k - e)", "a + e", "d"),
    )


def modulus_sum(d):
    adding = d.have(
        "abs(z + w) <= abs(z) + abs(w)",
        d.use("norm-triangle", m=1, n=1, A="z*eye(1)", B="w*eye(1)"),
        *(d.use("norm-homogeneous", m=1, n=1, c=c, A="eye(1)") for c in ("z", "w", "z + w")),
        d.have("norm(eye(1)) == 1", d.use("isometry-singular-values", A="eye(1)")),
        let="z, w in complex",
    )
    by_induction(
        d,
        "abs(sum(f(k), k in a..n)) <= sum(abs(f(k)), k in a..n)",
        last_term(d, "f(k)"),
        last_term(d, "abs(f(k))"),
        adding(z="sum(f(k), k in a..n - 1)", w="f(n)"),
    )


def entry_of_sums(d, term, *ranges):
    """The entry at (i, j) of some nested sums of matrices is the same sums of the entries."""
    over, *inner = ranges
    index, first, last = parts(over)
    matrix = folded("sum", term, *inner)
    if inner:
        with d.block(f"({matrix})[i, j] == {folded('sum', f'({term})[i, j]', *inner)}", let=over) as each:
            entry_of_sums(each, term, *inner)
        same_terms(d, f"({matrix})[i, j]", folded("sum", f"({term})[i, j]", *inner), [over], each.fact)
    lemma = d.use("matrix-sum-entry", m="m", n="n", a=first, b=last, i="i", j="j", F=f"{index}: {matrix}")
    d.have(f"sum({matrix}, {over})[i, j] == {folded('sum', f'({term})[i, j]', *ranges)}", lemma)


def from_scalars(d, lemma, names, left, *right):
    """A sum is the total of some others, as the lemma for scalars says. Each is a term and its ranges."""
    total = " + ".join(folded("sum", *one) for one in right)
    with by_entries(d, folded("sum", *left), total, "m", "n") as e:
        for one in (left, *right):
            entry_of_sums(e, *one)
        f = f"{', '.join(parts(over)[0] for over in left[1:])}: {left[0]}[i, j]"
        e.conclude(d.use(lemma, f=f, **{name: name for name in names}))


def matrix_sum_first(d):
    def last(a, b):
        return d.use("matrix-sum-last", m="m", n="n", a=a, b=b, F="k: F(k)")

    with d.block("sum(F(k), k in a..b) == F(a) + sum(F(k), k in a + 1..b)", assume="a <= b") as some:
        some.have("sum(F(k), k in a..a) == F(a)", last("a", "a"), last("a", "a - 1"))
        some.conclude(d.use("matrix-sum-split", m="m", n="n", a="a", b="b", c="a", F="k: F(k)"))
    d.conclude(last("a", "b"))


def matrix_sum_shift(d):
    from_scalars(d, "sum-shift", "abc", ("F(k)", "k in a..b"), ("F(k + c)", "k in a - c..b - c"))


def matrix_sum_reversed(d):
    from_scalars(d, "sum-reversed", "ab", ("F(k)", "k in a..b"), ("F(a + b - k)", "k in a..b"))


def matrix_sum_split(d):
    from_scalars(
        d, "sum-split", "abc", ("F(k)", "k in a..b"), ("F(k)", "k in a..c"), ("F(k)", "k in c + 1..b")
    )


def matrix_sum_swap(d):
    rows, columns = "r in a..b", "s in c..d"
    from_scalars(d, "sum-swap", "abcd", ("F(r, s)", rows, columns), ("F(r, s)", columns, rows))


def matrix_sum_swap_below(d):
    rows, columns = ("r in a..b", "s in c..r + e"), ("s in c..b + e", "r in s - e..b")
    from_scalars(d, "sum-swap-below", "abce", ("F(r, s)", *rows), ("F(r, s)", *columns))


def matrix_sum_swap_above(d):
    rows, columns = ("r in a..b", "s in r + e..d"), ("s in a + e..d", "r in a..s - e")
    from_scalars(d, "sum-swap-above", "abde", ("F(r, s)", *rows), ("F(r, s)", *columns))


def power_integral(d):
    """The antiderivative is convex or concave, and the rectangle is the rise of its tangent."""
    d.have("im(x^p) == 0", d.use("real-power", x="x", p="p"))
    d.have("im(y^(p + 1)) == 0", d.use("real-power", x="y", p="p + 1"))
    d.have("x^(p + 1) == x^p*x^1", d.use("power-sum", z="x", p="p", q=1))
    dividing = d.have(
        "(v - w)/q - u*(y - x) == (v - w*(1 + q*(y/x - 1)))/q",
        let="u, v, w, q in real",
        assume=("w == u*x", "q != 0"),
    )
    d.write("above = re(y^(p + 1)) - re(x^(p + 1))*(1 + (p + 1)*(y/x - 1))")
    d.have("im(x^(p + 1)) == 0", d.use("real-power", x="x", p="p + 1"))
    d.have(
        "re(excess) == above/(p + 1)", dividing(u="re(x^p)", v="re(y^(p + 1))", w="re(x^(p + 1))", q="p + 1")
    )
    d.have("implies(p >= 0 or p < -1, above >= 0)", d.use("convex-power-tangent", x="y", y="x", p="p + 1"))
    d.have("implies(-1 < p <= 0, above <= 0)", d.use("concave-power-tangent", x="y", y="x", p="p + 1"))
    signs = d.have(
        "implies(q > 0, iff(u/q > 0, u > 0) and iff(u/q < 0, u < 0)) and implies(q < 0 <= u, u/q <= 0)",
        let="u, q in real",
    )
    d.conclude(signs(u="above", q="p + 1"))
