"""Diagonal dominance and Gerschgorin's discs."""

from matrices import at, place, product_at, sum_at_most
from spectra import annulled
from steps import one_term, same_terms


def block_row_bound(d):
    """The j-th block row of A*X vanishes, and is solved for that of X."""
    d.write("N = n*m", "row(k) = X[(k - 1)*m + 1:k*m, 1:N]", "W(k) = inv(part(j, j))*part(j, k)")
    d.write("other(k) = zeros(m, N) if k == j else W(k)*row(k)", "weight(k) = 0 if k == j else norm(W(k))")
    inside = rows_inside(d)
    d.have("N >= 1 and defined(part(j, j)) and defined(row(j))", inside(k="j"))
    d.write("S = sum(part(j, k)*row(k), k in 1..n)")
    with d.block("S[i, c] == zeros(m, N)[i, c]", let=["i in 1..m", "c in 1..N"]) as e:
        e.write("r = (j - 1)*m + i", "term(t) = A[r, t]*X[t, c]")
        with e.block(
            "(part(j, k)*row(k))[i, c] == sum(term((k - 1)*m + h), h in 1..m)", let="k in 1..n"
        ) as one:
            entries = part_at(d, "A", "j", "k", "i", "h"), row_at(d, "X", "k", "h", "c"), inside(k="k")
            same_terms(one, "part(j, k)[i, h]*row(k)[h, c]", "term((k - 1)*m + h)", ["h in 1..m"], *entries)
            one.conclude(product_at(d, "part(j, k)", "row(k)", "i", "c"))
        same_terms(
            e,
            "(part(j, k)*row(k))[i, c]",
            "sum(term((k - 1)*m + h), h in 1..m)",
            ["k in 1..n"],
            one.fact(k="k"),
        )
        e.have("(A*X)[r, c] == zeros(N, N)[r, c]")
        e.conclude(
            d.use("matrix-sum-entry", m="m", n="N", a=1, b="n", i="i", j="c", F="k: part(j, k)*row(k)"),
            d.use("sum-by-blocks", m="n", p="m", f="t: term(t)"),
            product_at(d, "A", "X", "r", "c"),
        )
    d.have("S == zeros(m, N)", e.fact, d.use("entrywise", A="S", B="zeros(m, N)"))
    d.have("W(j)*row(j) - other(j) == eye(m)*row(j) - zeros(m, N)", d.use("inverse", A="part(j, j)"))
    rest = d.have("k == j or W(k)*row(k) - other(k) == W(k)*row(k) - W(k)*row(k)", let="k in 1..n")
    single = d.use("matrix-sum-single", m="m", n="N", a=1, b="n", c="j", F="k: W(k)*row(k) - other(k)")
    d.have("inv(part(j, j))*S - sum(other(k), k in 1..n) == row(j)", rest, single)
    d.have("row(j) == inv(part(j, j))*zeros(m, N) - sum(other(k), k in 1..n)")
    with d.block("norm(other(k)) <= weight(k)*size(k)", let="k in 1..n") as term:
        term.have("weight(k)*size(k) == (0*size(k) if k == j else norm(W(k))*size(k))")
        term.conclude(d.use("norm-product", A="W(k)", B="row(k)"), d.use("norm-definite", A="zeros(m, N)"))
    sum_at_most(d, "norm(other(k))", "weight(k)*size(k)", "k in 1..n", term.fact(k="k"))
    valued = d.have("defined(weight(k)*size(k))", inside(k="k"), let="k in 1..n")
    d.have("defined(sum(weight(k)*size(k), k in 1..n))", valued)
    d.conclude(
        d.use("norm-homogeneous", c=-1, A="sum(other(k), k in 1..n)"),
        d.use("norm-sum", m="m", n="N", a=1, b="n", F="k: other(k)"),
    )


def rows_inside(d):
    ends = place(d, "n", "m", "k", 1), place(d, "n", "m", "k", "m")
    return d.have("1 <= (k - 1)*m + 1 <= k*m <= n*m", *ends, let="k in 1..n")


def part_at(d, A, j, k, a, b):
    ends = {"a": f"({j} - 1)*m + 1", "b": f"{j}*m", "c": f"({k} - 1)*m + 1", "d": f"{k}*m"}
    return d.use("slice-entry", A=A, **ends, i=a, j=b)


def row_at(d, X, k, a, b):
    return d.use("slice-entry", A=X, a=f"({k} - 1)*m + 1", b=f"{k}*m", c=1, d="n*m", i=a, j=b)


def largest_row(d, B, inside):
    """For a singular B, chooses an X with B*X == 0, and the place `peak` of its largest block row."""
    d.have("n*m >= 1", place(d, "n", "m", 1, 1))
    annulled(d, B, "X", "n*m")
    d.write("row(k) = X[(k - 1)*m + 1:k*m, 1:n*m]", "size(k) = norm(row(k))", "top = max(size(k), k in 1..n)")
    places = ["home in 1..n", "across in 1..1", "down in 1..m", "column in 1..n*m"]
    entry = "X[(home - 1)*m + down, (across - 1)*(n*m) + column]"
    d.choose(
        places, f"{entry} != 0", d.use("blockwise", m="n", n=1, p="m", q="n*m", A="X", B="zeros(n*m, n*m)")
    )
    d.have("(across - 1)*(n*m) == 0")
    d.have(
        "row(home)[down, column] != zeros(m, n*m)[down, column]",
        row_at(d, "X", "home", "down", "column"),
        inside(k="home"),
    )
    bound = d.use("extremes-bound", a=1, b="n", f="k: size(k)")
    d.have("top > 0", bound(c="home"), d.use("norm-definite", A="row(home)"))
    d.choose("peak in 1..n", "size(peak) == top", d.use("extremes-attained", a=1, b="n", f="k: size(k)"))
    return bound


def feingold_varga(d):
    """In a solution of (A - z*I)*X == 0, a largest block row would be less than itself."""
    d.write("B = A - z*eye(n*m)", "shifted(j, k) = B[(j - 1)*m + 1:j*m, (k - 1)*m + 1:k*m]")
    inside = rows_inside(d)
    with d.block("shifted(j, k) == (pivot(j) if k == j else part(j, k))", let="j, k in 1..n") as same:
        same.write("delta = 1 if k == j else 0")
        with same.block(
            "shifted(j, k)[a, b] == (part(j, k) - delta*z*eye(m))[a, b]", let="a, b in 1..m"
        ) as e:
            e.write("r = (j - 1)*m + a", "s = (k - 1)*m + b")
            e.have(
                "1 <= r <= n*m and implies(r == s, j == k)",
                place(d, "n", "m", "j", "a"),
                place(d, "n", "m", "k", "b"),
            )
            e.have("iff(r == s, j == k and a == b)")
            e.have("eye(n*m)[r, s] == delta*eye(m)[a, b]")
            e.have("z*eye(n*m)[r, s] == z*(delta*eye(m)[a, b])")
            e.conclude(*(part_at(d, X, "j", "k", "a", "b") for X in "AB"), inside(k="j"), inside(k="k"))
        same.have(
            "shifted(j, k) == part(j, k) - delta*z*eye(m)",
            e.fact,
            d.use("entrywise", A="shifted(j, k)", B="part(j, k) - delta*z*eye(m)"),
        )
        same.have("k != j or shifted(j, k) == part(j, k) - 1*z*eye(m) == pivot(j)")
        same.have("k == j or shifted(j, k) == part(j, k) - 0*z*eye(m)")
    with d.block("det(B) != 0", assume="det(B) == 0") as singular:
        bound = largest_row(singular, "B", inside)
        dominant = at(d, "all(det(pivot(j)) != 0 and row_sum(j) < 1, j in 1..n)", j="peak")
        singular.have(
            "det(shifted(peak, peak)) != 0 and row_sum(peak) < 1",
            dominant,
            same.fact(j="peak", k="peak"),
            inside(k="peak"),
        )
        singular.write(
            "weight(k) = 0 if k == peak else norm(inv(shifted(peak, peak))*shifted(peak, k))",
            "given(k) = 0 if k == peak else norm(inv(pivot(peak))*part(peak, k))",
        )
        with singular.block("weight(k)*size(k) <= given(k)*top", let="k in 1..n") as term:
            term.have("weight(k) == given(k)", same.fact(j="peak", k="peak"), same.fact(j="peak", k="k"))
            term.conclude(
                grows(term)(c="weight(k)", x="size(k)", y="top"),
                bound(c="k"),
                d.use("multiply", a="weight(k)", b="given(k)", c="top"),
            )
        sum_at_most(singular, "weight(k)*size(k)", "given(k)*top", "k in 1..n", term.fact(k="k"))
        singular.have(
            "top <= row_sum(peak)*top",
            d.use("block-row-bound", n="n", m="m", A="B", X="X", j="peak"),
            inside(k="peak"),
        )
        singular.conclude(
            singular.have("c*x < x", let="c, x in real", assume=["c < 1", "x > 0"])(
                c="row_sum(peak)", x="top"
            )
        )


def grows(d):
    return d.have("c*x <= c*y", let=["c in [0, oo)", "x, y in real"], assume="x <= y")


def taussky(d):
    """In a solution of A*X == 0, a largest block row is not strict, and leads only to other largest rows."""
    d.write("weight(j, k) = 0 if k == j else norm(inv(part(j, j))*part(j, k))")
    d.write("G = eye(n) + matrix(norm(part(j, k)), (j, 1, n), (k, 1, n))")
    inside, monotone = rows_inside(d), grows(d)
    with d.block("det(A) != 0", assume="det(A) == 0") as singular:
        bound = largest_row(singular, "A", inside)
        with singular.block(
            "row_sum(j) >= 1 and (G[j, h] == 0 or size(h) == top)",
            let="j, h in 1..n",
            assume="size(j) == top",
        ) as spreads:
            spreads.write("slack(k) = weight(j, k)*(top - size(k))")
            spreads.have(
                "det(part(j, j)) != 0", at(d, "all(det(part(t, t)) != 0, t in 1..n)", t="j"), inside(k="j")
            )
            spreads.have("row_sum(j) <= 1", at(d, "all(row_sum(t) <= 1, t in 1..n)", t="j"))
            each = spreads.have(
                "slack(k) >= 0",
                monotone(c="weight(j, k)", x="size(k)", y="top"),
                bound(c="k"),
                let="k in 1..n",
            )
            spreads.have(
                "0 <= slack(h) <= (row_sum(j) - 1)*top",
                each,
                each(k="h"),
                inside(k="j"),
                d.use("block-row-bound", n="n", m="m", A="A", X="X", j="j"),
                d.use("sum-exceeds-term", a=1, b="n", c="h", f="k: slack(k)"),
            )
            tight = spreads.have(
                "c >= 1 and s == 0", let="c, s, x in real", assume=["0 <= s <= (c - 1)*x", "c <= 1", "x > 0"]
            )
            spreads.have("row_sum(j) >= 1 and slack(h) == 0", tight(c="row_sum(j)", s="slack(h)", x="top"))
            spreads.have(
                "(part(j, j)*inv(part(j, j)))*part(j, h) == eye(m)*part(j, h)",
                d.use("inverse", A="part(j, j)"),
            )
            spreads.conclude(
                d.use("zero-product", a="weight(j, h)", b="top - size(h)"),
                d.use("norm-product", A="part(j, j)", B="inv(part(j, j))*part(j, h)"),
                d.use("matrix-entry", m="n", n="n", i="j", j="h", f="p, q: norm(part(p, q))"),
            )
        with singular.block(
            "(G^t)[peak, h] == 0 or size(h) == top", let=["t in 0..", "h in 1..n"], induction="t"
        ) as step:
            step.have("t > 0 or (G^t)[peak, h] == (G^0)[peak, h]")
            with step.block("(G^t)[peak, h] == 0", assume=["t > 0", "size(h) != top"]) as further:
                hints = step.induction(t="t - 1", h="k"), spreads.fact(j="k", h="h")
                same_terms(further, "(G^(t - 1))[peak, k]*G[k, h]", "0", ["k in 1..n"], *hints)
                further.conclude(
                    d.use("matrix-power-step", A="G", k="t - 1"), product_at(d, "G^(t - 1)", "G", "peak", "h")
                )
        singular.choose("strict in 1..n", "row_sum(strict) < 1")
        singular.conclude(
            at(d, "all(all(paths[j, k] > 0, k in 1..n), j in 1..n)", j="peak"),
            at(d, "all(paths[peak, k] > 0, k in 1..n)", k="strict"),
            step.fact(t="n - 1", h="strict"),
            spreads.fact(j="strict", h="strict"),
        )


def gerschgorin(d):
    """In a column that A - z*I annuls, the row of a largest entry could not be dominant."""
    d.write("B = A - z*eye(m)")
    d.have("norm(eye(m)) == 1", d.use("isometry-singular-values", A="eye(m)"))
    modulus = d.have(
        "norm(w*eye(m)) == abs(w)*1", d.use("norm-homogeneous", c="w", A="eye(m)"), let="w in complex"
    )
    scaled = d.use("norm-homogeneous", c="u", A="w*eye(m)"), modulus(w="w"), modulus(w="u*w")
    product, monotone = d.have("abs(u*w) == abs(u)*abs(w)", *scaled, let="u, w in complex"), grows(d)
    with d.block("det(B) != 0", assume="det(B) == 0") as singular:
        annulled(singular, "B", "N", "m")
        singular.choose("h, c in 1..m", "N[h, c] != 0", d.use("entrywise", A="N", B="zeros(m, m)"))
        singular.write("x(k) = N[k, c]", "top = max(abs(x(k)), k in 1..m)")
        bound = d.use("extremes-bound", a=1, b="m", f="k: abs(x(k))")
        singular.have(
            "top > 0", bound(c="h"), d.use("norm-definite", A="x(h)*eye(m)"), d.use("modulus", z="x(h)")
        )
        singular.choose(
            "i in 1..m", "abs(x(i)) == top", d.use("extremes-attained", a=1, b="m", f="k: abs(x(k))")
        )
        singular.write(
            "other(k) = 0 if k == i else A[i, k]*x(k)", "radius(k) = 0 if k == i else abs(A[i, k])"
        )
        single = one_term(singular, "B[i, k]*x(k) - other(k)", "k in 1..m", "i")
        singular.have("(B*N)[i, c] == zeros(m, m)[i, c]")
        singular.have(
            "(B*N)[i, c] == B[i, i]*x(i) + sum(other(k), k in 1..m)",
            product_at(d, "B", "N", "i", "c"),
            *single,
        )
        singular.have("B[i, i]*x(i) == (A[i, i] - z)*x(i)")
        with singular.block("norm(other(k)*eye(m)) <= radius(k)*top", let="k in 1..m") as term:
            term.have("radius(k)*top == (0*top if k == i else abs(A[i, k])*top)")
            term.conclude(
                modulus(w="other(k)"),
                modulus(w=0),
                product(u="A[i, k]", w="x(k)"),
                monotone(c="abs(A[i, k])", x="abs(x(k))", y="top"),
                bound(c="k"),
            )
        sum_at_most(singular, "norm(other(k)*eye(m))", "radius(k)*top", "k in 1..m", term.fact(k="k"))
        singular.have(
            "abs(z - A[i, i])*top <= sum(radius(k), k in 1..m)*top",
            product(u="z - A[i, i]", w="x(i)"),
            modulus(w="sum(other(k), k in 1..m)"),
            d.use("norm-sum", m="m", n="m", a=1, b="m", F="k: other(k)*eye(m)"),
        )
        cancel = singular.have("a <= b", let="a, b, t in real", assume=["a*t <= b*t", "t > 0"])
        singular.conclude(
            cancel(a="abs(z - A[i, i])", b="sum(radius(k), k in 1..m)", t="top"),
            at(d, "all(abs(z - A[j, j]) > sum(0 if k == j else abs(A[j, k]), k in 1..m), j in 1..m)", j="i"),
        )
