"""Inequalities for the determinants of semidefinite matrices."""

from classics import by_tactics
from matrices import at
from multisets import listed
from steps import same_terms


def determinant_means(d):
    d.have("sum(eig(A, j), j in 1..m)/m == tr(A)/m", d.use("eigenvalue-totals", A="A"))
    signs = d.have("eig(A, j) >= 0", let="j in 1..m")
    means = d.use("arithmetic-geometric-means", n="m", f="j: eig(A, j)")
    d.conclude(signs, means, d.use("eigenvalue-totals", A="A"))


def hadamard(d):
    """Scaled to have 1 on its diagonal, a definite matrix has a determinant of at most 1."""
    whole = "prod(A[i, i], i in 1..m)"
    signs = d.have("0 <= A[i, i]", let="i in 1..m")
    d.have(f"0 <= {whole}", signs, d.use("product-monotone", a=1, b="m", f="i: A[i, i]", g="i: A[i, i]"))
    with d.block(f"det(A) <= {whole}", assume="det(A) != 0") as e:
        positive = e.have(
            "A[i, i] > 0", d.use("definite", A="A"), d.use("diagonal-bounds", A="A", i="i"), let="i in 1..m"
        )
        entry = listed(e, "w", "1/sqrt(A[i, i])")
        e.write("D = diag(w)", "C = D*A*D")
        root = e.have("x*(1/sqrt(x))^2 == 1", d.use("real-root", x="x"), let="x in (0, oo)")
        with e.block("A[i, i]*w[i]^2 == 1", let="i in 1..m") as each:
            each.have("A[i, i]*w[i]^2 == A[i, i]*(1/sqrt(A[i, i]))^2", entry(i="i"))
            each.conclude(root(x="A[i, i]"), positive(i="i"))
        with e.block("C[i, i] == 1", let="i in 1..m") as unit:
            scaled = d.use("diagonal-product", v="w", i="i", j="i")
            unit.have("(D*A)[i, i]*w[i] == (A[i, i]*w[i])*w[i]", scaled(A="A"))
            unit.conclude(scaled(A="D*A"), each.fact(i="i"))
        same_terms(e, "C[i, i]", "1", ["i in 1..m"], unit.fact(i="i"))
        e.have("tr(C)/m == 1", d.use("trace-entries", A="C"))
        e.have("det(C) <= 1", d.use("determinant-means", A="C"), d.use("power-sign", x="tr(C)/m", p="m"))
        cell = d.use("diagonal-entry", v="w", i="i")
        below = e.have("D[i, j] == 0", cell(j="j"), let=["i in 1..m", "j in 1..i - 1"])
        same_terms(e, "D[i, i]", "w[i]", ["i in 1..m"], cell(j="i"), word="prod")
        e.have("det(D) == prod(w[i], i in 1..m)", below, d.use("determinant-triangular", A="D"))
        same_terms(e, "A[i, i]*(w[i]*w[i])", "1", ["i in 1..m"], each.fact(i="i"), word="prod")
        split = d.use("product-split", a=1, b="m")
        e.have("prod(w[i]*w[i], i in 1..m) == det(D)*det(D)", split(f="i: w[i]", g="i: w[i]"))
        ones = d.use("product-constant", n="m", z=1), d.use("power-sign", x=1, p="m")
        e.have(f"{whole}*(det(D)*det(D)) == 1", split(f="i: A[i, i]", g="i: w[i]*w[i]"), *ones)
        sandwiched(e, "D", "A")
        scalars = e.have("x <= p", let="x, p, s in real", assume=["x*s^2 <= 1", "p*s^2 == 1"])
        e.conclude(scalars(x="det(A)", p=whole, s="det(D)"))


def sandwiched(d, R, A):
    products = d.use("determinant-product", A=f"{R}*({A})", B=R), d.use("determinant-product", A=R, B=A)
    d.have(f"det({R}*({A})*{R}) == (det({R})*det({A}))*det({R})", *products)


def shared(d):
    """Chooses the share t of A in the sum S, by which det(A) <= t^m*det(S) and det(B) <= (1 - t)^m*det(S)."""
    d.write("S = A + B", "shares(t) = det(A) <= t^m*det(S) and det(B) <= (1 - t)^m*det(S)")
    some = "any(shares(t), t in [0, 1])"
    with d.block(some, assume="det(S) == 0") as singular:
        grown = d.use("determinant-monotone", A="A", B="B"), d.use("determinant-monotone", A="B", B="A")
        singular.conclude(*grown, at(d, some, t=0))
    with d.block(some, assume="det(S) != 0") as e:
        e.write("R = sqrtm(inv(S))", "s = tr(R*A*R)/m")
        e.have("R*R == inv(S)", d.use("matrix-root", A="inv(S)"))
        e.have("tr(S*(R*R)) == tr(S*inv(S)) == tr(eye(m))")
        e.have("tr(R*B*R)/m == 1 - s")
        products = d.use("determinant-product", A="R", B="R"), d.use("determinant-inverse", A="S")
        e.have("det(R)*det(R) == 1/det(S)", *products)
        scalars = e.have(
            "x <= p*y", let=["x, p, r in real", "y in (0, oo)"], assume=["r*x*r <= p", "r*r == 1/y"]
        )
        for X, t in (("A", "s"), ("B", "1 - s")):
            sandwiched(e, "R", X)
            means = d.use("determinant-means", A=f"R*{X}*R")
            e.have(
                f"det({X}) <= ({t})^m*det(S)",
                means,
                scalars(x=f"det({X})", p=f"({t})^m", r="det(R)", y="det(S)"),
            )
        e.conclude(at(d, some, t="s"))
    d.choose("t in [0, 1]", "shares(t)")


def determinant_sum(d):
    shared(d)
    with d.block("x^m <= x", let="x in [0, 1]") as falls:
        falls.have("m == 1 or x^(m - 1) <= 1", d.use("power-monotone", x="x", y=1, p="m - 1"))
        falls.conclude(d.use("power-step", z="x", n="m - 1"))
    for x in ("t", "(1 - t)"):
        d.have(f"{x}^m*det(S) <= {x}*det(S)", falls.fact(x=x))


def minkowski_determinant(d):
    shared(d)
    undone = d.have("(x^(1/m))^m == x", d.use("power-of-power", z="x", p="1/m", n="m"), let="x in [0, oo)")
    with d.block("x^(1/m) <= s*y^(1/m)", let="x, y, s in [0, oo)", assume="x <= s^m*y") as roots:
        roots.have(
            "(s*y^(1/m))^m == s^m*y", d.use("power-of-product", x="s", y="y^(1/m)", n="m"), undone(x="y")
        )
        roots.conclude(undone(x="x"), d.use("power-monotone", x="x^(1/m)", y="s*y^(1/m)", p="m"))
    d.conclude(roots.fact(x="det(A)", y="det(S)", s="t"), roots.fact(x="det(B)", y="det(S)", s="1 - t"))


def determinant_midpoint(d):
    shared(d)
    d.have("t*(1 - t) <= 1/4 and t*(1 - t) >= 0")
    powers = (
        d.use("power-of-product", x="t", y="1 - t", n="m"),
        d.use("power-of-product", x="1/2", y="1/2", n="m"),
    )
    d.have(
        "t^m*(1 - t)^m <= (1/2)^m*(1/2)^m", *powers, d.use("power-monotone", x="t*(1 - t)", y="1/4", p="m")
    )
    d.have("det(S/2)^2 == ((1/2)^m*det(S))^2", d.use("determinant-scale", c="1/2", A="S"))
    scalars = d.have(
        "a*b <= (h*s)^2",
        let=["a, b, s in [0, oo)", "p, q, h in real"],
        assume=["a <= p*s", "b <= q*s", "p*q <= h*h"],
    )
    d.conclude(scalars(a="det(A)", b="det(B)", s="det(S)", p="t^m", q="(1 - t)^m", h="(1/2)^m"))


def determinant_root(d):
    undone = d.have("(x^(1/m))^m == x", d.use("power-of-power", z="x", p="1/m", n="m"), let="x in [0, oo)")
    powers = d.use("power-monotone", x="det(A)^(1/m)", y="tr(A)/m", p="m")
    d.conclude(undone(x="det(A)"), powers, d.use("determinant-means", A="A"))


def hadamard_rows(d):
    entry = d.use("product-entry", A="A", B="A.T", i="i", j="i")
    same_terms(d, "(A*A.T)[i, i]", "sum(A[i, j]^2, j in 1..m)", ["i in 1..m"], entry, word="prod")
    d.have("det(A)*det(A.T) == det(A)^2", d.use("determinant-adjoint", A="A"))
    d.conclude(d.use("hadamard", A="A*A.T"), d.use("determinant-product", A="A", B="A.T"))


def hadamard_columns(d):
    d.have("det(A.T)^2 == det(A)^2", d.use("determinant-adjoint", A="A"))
    d.conclude(d.use("hadamard-rows", A="A.T"))


def log_determinant_tangent(d):
    d.write("R = sqrtm(inv(A))")
    d.have("R*R == inv(A)", d.use("matrix-root", A="inv(A)"))
    d.have("tr(B*(R*R)) == tr(B*inv(A))")
    products = d.use("determinant-product", A="R", B="R"), d.use("determinant-inverse", A="A")
    d.have("det(R)*det(R) == 1/det(A)", *products)
    sandwiched(d, "R", "B")
    d.have("det(B)*(det(R)*det(R)) == det(B)*(1/det(A))")
    d.have("det(R*B*R) == det(B)/det(A) > 0")
    quotient = by_tactics(d, "log(x/y) == log(x) - log(y)", let="x, y in (0, oo)")
    tangent = by_tactics(d, "log(det(C)) <= tr(C) - m", let="C in complex pd(m)")
    d.conclude(tangent(C="R*B*R"), quotient(x="det(B)", y="det(A)"))


def log_determinant_concave(d):
    """The tangents at the mean M are averaged."""
    d.write("M = t*A + (1 - t)*B")
    for X, c, Y in (("A", "t", "B"), ("B", "(1 - t)", "A")):
        rest = d.use("semidefinite-sum", A="zeros(m, m)", B=Y, c=f"1 - {c}")
        own = d.use("semidefinite-sum", A="zeros(m, m)", B=X, c=c)
        scaled = d.use("determinant-scale", c=c, A=X), d.use("power-nonzero", z=c, p="m")
        d.have(f"{c} == 0 or det({c}*{X}) != 0", *scaled, d.use("zero-product", a=f"{c}^m", b=f"det({X})"))
        grown = d.have(
            "is_psd(M) and (det(P) == 0 or det(M) != 0)",
            d.use("determinant-order", A="P", B="M"),
            let="P in complex psd(m)",
            assume="is_psd(M - P)",
        )
        d.have(f"is_psd(M) and ({c} == 0 or det(M) != 0)", grown(P=f"{c}*{X}"), rest, own)
    d.choose("S in complex pd(m)", "S == M", at(d, "any(S == M, S in complex pd(m))", S="M"))
    d.have("tr(inv(S)*M) == tr(inv(S)*S) == tr(eye(m))")
    weighted = d.have("c*x <= c*y", let=["c in [0, oo)", "x, y in real"], assume="x <= y")
    for X, c in (("A", "t"), ("B", "(1 - t)")):
        real = (d.use("logarithm-bound", x=f"det({Z})") for Z in (X, "S"))
        x, y = f"re(log(det({X})))", f"re(log(det(S))) + re(tr(inv(S)*{X})) - m"
        tangent = d.use("log-determinant-tangent", A="S", B=X)
        d.have(f"{c}*{x} <= {c}*({y})", tangent, *real, weighted(c=c, x=x, y=y))


def determinant_extremes(d):
    same = (d.use("semidefinite-singular-values", A="A", j=j) for j in (1, "m"))
    d.conclude(*same, d.use("determinant-bounds", A="A"))
