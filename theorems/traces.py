"""Traces, unitarily invariant norms and functions of a matrix."""

from diagonalising import diagonalised, powers_diagonalised
from matrices import by_entries, sum_at_most
from multisets import in_any_order, listed, squared, squares
from norms import bounded, congruent, frobenius
from steps import same_terms


def definite_eigenvalues(d):
    vanishes = (
        d.use("product-zero", a=1, b="m", f="k: eig(A, k)"),
        d.rule("instance", "any(eig(A, k) == 0, k in 1..m)")(k="j"),
    )
    d.conclude(d.use("eigenvalue-totals", A="A"), *vanishes)


def trace_rayleigh(d):
    d.write("above = A - eig_min(A)*eye(m)", "below = eig_max(A)*eye(m) - A")
    d.have("is_psd(above) and is_psd(below)", bounded(d, "A", "eig_min(A)"), bounded(d, "A", "eig_max(A)"))
    form = d.have("re(tr(P*B)) >= 0", let="P in complex psd(m)")
    d.conclude(form(P="above"), form(P="below"))


def least_stretch(d):
    d.write("s = sigma_min(A)", "gap = A.H*A - s^2*eye(n)")
    d.have("s^2 == eig_min(A.H*A)", squared(d, "A", "n"))
    d.have("is_psd(B.H*gap*B)", bounded(d, "A.H*A", "s^2"), congruent(d, "B.H", "gap"))
    d.chain(
        "s^2*norm(B)^2",
        ("== eig_max(s^2*(B.H*B))", squared(d, "B", 1), d.use("eigenvalues-scaled", A="B.H*B", c="s^2", j=1)),
        (
            "<= norm(A*B)^2",
            d.use("eigenvalues-monotone", A="s^2*(B.H*B)", B="(A*B).H*(A*B)", j=1),
            squared(d, "A*B", 1),
        ),
    )
    frobenius(d, "B", "A*B")
    d.have("s^2*fro(B)^2 == eig_min(A.H*A)*tr(B.H*B)")
    d.have("s^2*fro(B)^2 <= fro(A*B)^2", d.use("trace-rayleigh", A="A.H*A", B="B*B.H"))
    d.conclude(*squares(d, "s*norm(B)", "norm(A*B)"), *squares(d, "s*fro(B)", "fro(A*B)"))


def inverse_norm(d):
    d.have("A*inv(A) == eye(m) and inv(A)*A == eye(m)", d.use("inverse", A="A"))
    d.have("norm(eye(m)) == 1 and sigma_min(eye(m)) == 1", d.use("isometry-singular-values", A="eye(m)"))
    for X, Y in (("A", "inv(A)"), ("inv(A)", "A")):
        bounds = d.use("least-stretch", A=X, B=Y), d.use("singular-values-product", A=X, B=Y, j="m")
        d.have(f"sigma_min({X})*norm({Y}) == 1", *bounds)


def schatten_order(d):
    """Each is an inequality between sums over the singular values."""
    d.write("s(j) = sigma(A, j)", "counts(j) = 1 if sigma(A, j) > 0 else 0", "k = min(m, n)")
    frobenius(d, "A")
    d.have("fro(A)^2 == sum(s(j)^2, j in 1..k)", d.use("frobenius-singular-values", A="A"))
    d.have(
        "rank(A) == sum(counts(j), j in 1..k) <= k", d.use("rank-count", A="A"), d.use("rank-sides", A="A")
    )
    first = d.use("sum-exceeds-term", a=1, b="k", c=1)
    d.have("norm(A) <= fro(A)", first(f="j: s(j)^2"), *squares(d, "norm(A)", "fro(A)"))
    largest = d.use("extreme-singular-values", A="A", j="j")
    sum_at_most(d, "s(j)^2", "norm(A)*s(j)", "j in 1..k", largest)
    d.have("norm(A)*nuc(A) <= nuc(A)^2", first(f="j: s(j)"))
    d.have("fro(A) <= nuc(A)", *squares(d, "fro(A)", "nuc(A)"))
    sum_at_most(d, "s(j)^2", "counts(j)*norm(A)^2", "j in 1..k", largest)
    d.have("rank(A)*norm(A)^2 == sum(counts(j), j in 1..k)*norm(A)^2")
    d.have("rank(A)*fro(A)^2 == sum(counts(j), j in 1..k)*sum(s(j)^2, j in 1..k)")
    each = d.have("counts(j) >= 0 and s(j)^2 >= 0 and s(j)^2 <= counts(j)*s(j)^2", let="j in 1..k")
    cauchy = d.use("cauchy-schwarz-sums", a=1, b="k", f="j: counts(j)", g="j: s(j)^2", h="j: s(j)")
    d.have("nuc(A)^2 <= rank(A)*fro(A)^2", each, cauchy)


def frobenius_product(d):
    frobenius(d, "A", "B", "A*B")
    for X, Y, G, K in (("A", "B", "A.H*A", "B*B.H"), ("B", "A", "B*B.H", "A.H*A")):
        d.have(f"norm({X})^2*fro({Y})^2 == eig_max({G})*tr({K})", squared(d, X, 1))
        bound = d.use("trace-rayleigh", A=G, B=K)
        d.have(f"fro(A*B) <= norm({X})*fro({Y})", bound, *squares(d, "fro(A*B)", f"norm({X})*fro({Y})"))
    d.have("norm(A) <= fro(A)", d.use("schatten-order", A="A"))
    d.have("norm(A)*fro(B) <= fro(A)*fro(B)")


def vector_cauchy_schwarz(d):
    d.write("single(k) = (u.H*v)[k, k]")
    d.have(
        "tr(u.H*v) == dot(u, v)",
        d.use("trace-entries", A="u.H*v"),
        d.use("sum-single", a=1, b=1, c=1, f="k: single(k)"),
    )
    for x in "uv":
        d.have(
            f"fro({x})^2 <= rank({x})*norm({x})^2 and norm({x}) <= fro({x}) and rank({x}) <= 1",
            d.use("schatten-order", A=x),
        )
        d.have(f"fro({x}) == norm({x})")
    d.conclude(d.use("cauchy-schwarz", A="u", B="v"))


def polar(d):
    d.write("P = pinv(H)", "X = A - U*H")
    d.have("H*H == A.H*A", d.use("matrix-root", A="A.H*A"))
    d.have("H*P*H == H and P*H*P == P and P*H == H*P", d.use("penrose", A="H"))
    d.chain("(eye(n) - H*P)*(A.H*A)*(eye(n) - P*H)", "== (eye(n) - H*P)*(H*H)*(eye(n) - P*H)")
    d.chain("(H - H*P*H)*(H - H*P*H)", "== (H - H)*(H - H)")
    d.have("tr(X.H*X) == tr(zeros(n, n))")
    d.have("U*H == A", d.use("norm-definite", A="X"))
    d.chain("P*(A.H*A)", "== P*(H*H)", "== (P*H)*H", "== (H*P)*H", "== H")
    d.chain("U*U.H*U", "== U*(U.H*A)*P", "== U*H*P", "== A*P")
    d.have(
        "(eye(m) - U*U.H)*(eye(m) - U*U.H).H == eye(m) - 2*U*U.H + (U*U.H*U)*U.H == eye(m) - 2*U*U.H + U*U.H"
    )
    gram = d.have("is_psd(Z)", let=["Y, Z in complex matrix(m, m)"], assume="Z == Y*Y.H")
    d.have(
        "norm(U) <= 1", gram(Y="eye(m) - U*U.H", Z="eye(m) - U*U.H"), d.use("norm-semidefinite", A="U", c=1)
    )
    with d.block("eig(H, j) == (sigma(A, j) if j <= m else 0)", let="j in 1..n") as values:
        values.have("sigma(H, j) == eig(H, j)", d.use("semidefinite-singular-values", A="H", j="j"))
        values.have("eig(H, j)^2 == eig(A.H*A, j)", squared(d, "H", "j"))
        hints = *squares(d, "eig(H, j)", "sigma(A, j)"), *squares(d, "eig(H, j)", 0)
        values.conclude(squared(d, "A", "j"), d.use("gram-eigenvalues", A="A.H", j="j"), *hints)
    same_terms(d, "eig(H, j)", "sigma(A, j)", ["j in 1..min(m, n)"], values.fact(j="j"))
    same_terms(d, "eig(H, j)", "0", ["j in min(m, n) + 1..n"], values.fact(j="j"))
    d.conclude(
        d.use("eigenvalue-totals", A="H"), d.use("sum-split", a=1, b="n", c="min(m, n)", f="j: eig(H, j)")
    )


def isometry_of(d, A):
    """Names the first polar factor of A, against which A has its nuclear norm for a trace."""
    d.write(f"H = absm({A})", f"U = ({A})*pinv(H)")
    d.have(f"U*H == {A} and U.H*({A}) == H and norm(U) <= 1 and tr(H) == nuc({A})", d.use("polar", A=A))
    d.have(f"nuc({A}) == tr(U.H*({A})) and norm(U.H) <= 1", d.use("norm-adjoint", A="U", j=1))


def trace_duality(d):
    """With A = U*R*R for the root R of its modulus, the trace is an inner product of R and X*U*R."""
    isometry_of(d, "A")
    d.write("R = sqrtm(H)")
    frobenius(d, "R")
    d.have("R*R == H", d.use("matrix-root", A="H"))
    d.have("tr(X*(U*(R*R))) == tr(X*A) and fro(R)^2 == nuc(A)")
    d.have("abs(tr(X*(U*(R*R)))) <= fro(R)*fro(X*(U*R))", d.use("cauchy-schwarz", A="R", B="X*(U*R)"))
    d.have("fro(U*R) <= norm(U)*fro(R)", d.use("frobenius-product", A="U", B="R"))
    d.have("fro(X*(U*R)) <= norm(X)*fro(U*R)", d.use("frobenius-product", A="X", B="U*R"))
    scalars = d.have(
        "r*x <= c*r^2", let="r, x, y, c, u in [0, oo)", assume=["x <= c*y", "y <= u*r", "u <= 1"]
    )
    d.have("norm(X)*fro(R)^2 == norm(X)*nuc(A)")
    d.conclude(scalars(r="fro(R)", x="fro(X*(U*R))", y="fro(U*R)", c="norm(X)", u="norm(U)"))


def trace_nuclear(d):
    d.have("norm(eye(m)) == 1", d.use("isometry-singular-values", A="eye(m)"))
    d.have("abs(tr(A)) <= 1*nuc(A)", d.use("trace-duality", A="A", X="eye(m)"))
    with d.block("tr(P) == nuc(P)", let="P in complex psd(m)") as semidefinite:
        same = d.use("semidefinite-singular-values", A="P", j="j")
        same_terms(semidefinite, "sigma(P, j)", "eig(P, j)", ["j in 1..m"], same)
        semidefinite.conclude(d.use("eigenvalue-totals", A="P"))
    d.conclude(semidefinite.fact(P="A"))


def shrinking(d):
    return d.have("u*x <= x", let="u, x in [0, oo)", assume="u <= 1")


def schatten_triangle(d):
    shrinks = shrinking(d)
    real = d.have("abs(re(z)) <= abs(z)", d.use("modulus", z="z"), let="z in complex")
    for sign in "+-":
        S = f"A {sign} B"
        with d.block(f"fro({S}) <= fro(A) + fro(B)") as inner:
            frobenius(inner, "A", "B", S)
            bound = d.use("cauchy-schwarz", A="A", B="B"), real(z="tr(A.H*B)")
            inner.conclude(*bound, *squares(d, f"fro({S})", "fro(A) + fro(B)"))
        with d.block(f"nuc({S}) <= nuc(A) + nuc(B)") as dual:
            isometry_of(dual, S)
            for X in "AB":
                bound = d.use("trace-duality", A=X, X="U.H"), shrinks(u="norm(U.H)", x=f"nuc({X})")
                dual.have(f"abs(re(tr(U.H*{X}))) <= nuc({X})", *bound, real(z=f"tr(U.H*{X})"))


def schatten_hoelder(d):
    shrinks = shrinking(d)
    isometry_of(d, "A*B")
    d.have("nuc(A*B) == abs(tr(U.H*A*B))", d.use("modulus", z="tr(U.H*A*B)"))
    grows = d.have("x*z <= y*z", let="x, y, z in [0, oo)", assume="x <= y")
    for X, first, second, Y in (("A", "U.H", "A", "B"), ("B", "B", "U.H", "A")):
        Z = f"{first}*{second}"
        d.have(
            f"norm({Z}) <= norm({X})",
            d.use("norm-product", A=first, B=second),
            shrinks(u="norm(U.H)", x=f"norm({X})"),
        )
        d.have(
            f"nuc(A*B) <= norm({X})*nuc({Y})",
            d.use("trace-duality", A=Y, X=Z),
            grows(x=f"norm({Z})", y=f"norm({X})", z=f"nuc({Y})"),
        )
    d.have(
        "fro(B*U.H) <= fro(B)", d.use("frobenius-product", A="B", B="U.H"), shrinks(u="norm(U.H)", x="fro(B)")
    )
    d.conclude(d.use("cauchy-schwarz", A="A.H", B="B*U.H"), grows(x="fro(B*U.H)", y="fro(B)", z="fro(A)"))


def spectral_mapping_power(d):
    diagonalised(d, "A")
    powers = powers_diagonalised(d)
    same_terms(d, "(U.H*A^k*U)[i, i]", "v[i]^k", ["i in 1..m"], powers(t="k", i="i", j="i"))
    d.have("tr(A^k*(U*U.H)) == tr(A^k*eye(m))")
    d.conclude(d.use("trace-entries", A="U.H*A^k*U"), in_any_order(d, "eigenvalues(A)", "v", "{}^k"))


def diagonal_trace(d, vector, term, entry):
    """After `diagonalised`: the vector's entries are `term` of v[i], and they add up to a trace."""
    D, own = f"diag({vector})", term.format("v[i]")
    same_terms(d, f"{D}[i, i]", own, ["i in 1..m"], d.use("diagonal-entry", v=vector, i="i", j="i"), entry)
    d.have(f"tr({D}*(U.H*U)) == tr({D}*eye(m))")
    totals = d.use("trace-entries", A=D), in_any_order(d, "eigenvalues(A)", "v", term)
    d.have(f"tr(U*{D}*U.H) == sum({term.format('eig(A, j)')}, j in 1..m)", *totals)


def spectral_mapping(d):
    frobenius(d, "A")
    diagonalised(d, "A")
    d.chain("A*eye(m)", "== A*(U*U.H)", "== (A*U)*U.H", "== U*diag(v)*U.H")
    diagonal_trace(d, "w", "exp({})", listed(d, "w", "exp(v[i])")(i="i"))
    powers = (d.use("spectral-mapping-power", A="A", k=k) for k in (1, 2))
    d.conclude(*powers, d.use("matrix-functions", U="U", v="v"))


def spectral_mapping_definite(d):
    definite = d.have("eig(A, j) > 0", d.use("definite-eigenvalues", A="A", j="j"), let="j in 1..m")
    diagonalised(d, "A")
    d.chain("A*eye(m)", "== A*(U*U.H)", "== (A*U)*U.H", "== U*diag(v)*U.H")
    with d.block("v[i] > 0", let="i in 1..m") as positive:
        positive.choose(
            "j in 1..m", "v[i] == eig(A, j)", d.use("same-values-member", u="eigenvalues(A)", v="v", j="i")
        )
        positive.conclude(definite(j="j"))

    reciprocals = listed(d, "w", "1/v[i]")
    with by_entries(d, "diag(v)*diag(w)", "eye(m)", "m", "m") as e:
        e.have(
            "diag(v)[i, j]*w[j] == (v[j]*(1/v[j]) if i == j else 0*w[j])",
            reciprocals(i="j"),
            d.use("diagonal-entry", v="v", i="i", j="j"),
        )
        e.conclude(d.use("diagonal-product", A="diag(v)", v="w", i="i", j="j"), positive.fact(i="j"))
    d.chain(
        "(A*U)*diag(w)*U.H", "== (U*diag(v))*diag(w)*U.H", "== U*(diag(v)*diag(w))*U.H", "== U*eye(m)*U.H"
    )
    d.have("inv(A) == U*diag(w)*U.H", d.use("inverse-unique", A="A", B="U*diag(w)*U.H"))
    diagonal_trace(d, "w", "1/{}", reciprocals(i="i"))

    logarithms = listed(d, "u", "re(log(v[i]))")
    undone = listed(d, "again", "exp(u[i])")
    with by_entries(d, "again", "v", "m", 1) as e:
        real = d.use("logarithm-bound", x="v[i]"), d.use("exponential-of-logarithm", z="v[i]")
        e.conclude(undone(i="i"), logarithms(i="i"), positive.fact(i="i"), *real)
    d.have("logm(A) == U*diag(u)*U.H", d.use("matrix-functions", U="U", v="u"))
    diagonal_trace(d, "u", "re(log({}))", logarithms(i="i"))
    real = d.use("logarithm-bound", x="eig(A, j)"), definite(j="j")
    same_terms(d, "re(log(eig(A, j)))", "log(eig(A, j))", ["j in 1..m"], *real)

    d.write("total = tr(logm(A))")
    d.have("expm(U*diag(u)*U.H) == A", d.use("matrix-functions", U="U", v="u"))
    d.have("det(A) == exp(total)", d.use("determinant-exponential", A="logm(A)"))
    d.have(
        "log(det(A)) == total", d.use("logarithm-of-exponential", z="det(A)", w="total"), d.use("pi-bounds")
    )
    nonzero = d.have("defined(1/eig(A, j))", definite(j="j"), let="j in 1..m")
    d.have("defined(sum(1/eig(A, j), j in 1..m)) and defined(sum(log(eig(A, j)), j in 1..m))", nonzero)
