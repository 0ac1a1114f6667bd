"""Norms, bounds on singular values and eigenvalues, and the semidefinite order."""

from matrices import at, by_entries, product_at, sum_at_most
from multisets import by_roots, in_that_order, ordered, squared, squares
from steps import same_terms


def cone(d, A, B, c=1):
    return d.use("semidefinite-sum", A=A, B=B, c=c)


def congruent(d, X, A):
    return d.use("semidefinite-congruence", A=A, X=X)


def bounded(d, A, t):
    return d.use("eigenvalue-bounds", A=A, t=t)


def frobenius(d, *matrices):
    """The square of the Frobenius norm is the trace of the Gram matrix."""
    for X in matrices:
        d.have(f"fro({X})^2 == tr(({X}).H*({X}))", d.use("square-root", z=f"tr(({X}).H*({X}))"))


def semidefinite_sum(d):
    """The kernel knows this, and the next, of matrices that are declared to be semidefinite."""
    d.conclude(d.have("is_psd(P + c*Q)", let="P, Q in complex psd(m)")(P="A", Q="B"))


def semidefinite_congruence(d):
    d.conclude(d.have("is_psd(X*P*X.H)", let="P in complex psd(n)")(P="A"))


def eigenvalues_shifted(d):
    with by_roots(d, "A + c*eye(m)", "eig(A, i) + c") as (polynomial, entry):
        polynomial.conclude(d.use("linear-determinant", A="A", b=1, c="c - k"))
    d.conclude(in_that_order(d, "A + c*eye(m)", entry, "j", ordered(d, "A", "i", "i + 1")))


def eigenvalue_bounds(d):
    d.conclude(
        d.use("semidefinite", A="A - t*eye(m)"),
        d.use("eigenvalues-shifted", A="A", c="-t", j="m"),
        d.use("semidefinite", A="t*eye(m) - A"),
        d.use("eigenvalues-shifted", A="-A", c="t", j="m"),
        d.use("eigenvalues-negated", A="A", j="m"),
    )


def semidefinite_quadratic(d):
    d.write("Q = a*A^2 + b*A + c*eye(m)", "q(j) = a*eig(A, j)^2 + b*eig(A, j) + c")
    with by_roots(d, "Q", "q(i)") as (polynomial, entry):
        polynomial.conclude(d.use("quadratic-determinant", A="A", a="a", b="b", c="c - k"))
    member = d.use("same-values-member", u="eigenvalues(Q)", v="v")
    with d.block("eig_min(Q) <= q(j)", let="j in 1..m") as below:
        below.choose("h in 1..m", "v[j] == eig(Q, h)", member(j="j"))
        below.conclude(entry(i="j"), ordered(d, "Q", "h", "m"))
    d.choose("least in 1..m", "eig_min(Q) == v[least]", member(j="m"))
    with d.block("all(q(j) >= 0, j in 1..m)", assume="eig_min(Q) >= 0") as each:
        each.conclude(each.have("q(j) >= 0", below.fact(j="j"), let="j in 1..m"))
    d.conclude(d.use("semidefinite", A="Q"), entry(i="least"), at(d, "all(q(j) >= 0, j in 1..m)", j="least"))


def weyl(d):
    """Shifted until they are semidefinite, the matrices have their eigenvalues for singular values."""
    with d.block("eig(X + Y, j) <= eig(X, j) + eig_max(Y)", let="X, Y in hermitian(m)") as upper:
        upper.write("x = eig_min(X)", "y = eig_min(Y)", "P = X - x*eye(m)", "Q = Y - y*eye(m)")
        upper.have("is_psd(P) and is_psd(Q)", bounded(d, "X", "x"), bounded(d, "Y", "y"))
        upper.have("is_psd(P + Q)", cone(d, "P", "Q"))
        for Z, shift, k in (("X", "x", "j"), ("Y", "y", 1), ("X + Y", "(x + y)", "j")):
            upper.have(
                f"sigma({Z} - {shift}*eye(m), {k}) == eig({Z}, {k}) - {shift}",
                d.use("semidefinite-singular-values", A=f"{Z} - {shift}*eye(m)", j=k),
                d.use("eigenvalues-shifted", A=Z, c=f"-{shift}", j=k),
            )
        upper.conclude(d.use("singular-values-sum", A="P", B="Q", i="j", j=1))
    d.conclude(
        upper.fact(X="A", Y="B"), upper.fact(X="A + B", Y="-B"), d.use("eigenvalues-negated", A="B", j=1)
    )


def eigenvalues_monotone(d):
    d.conclude(d.use("weyl", A="A", B="B - A", j="j"), d.use("semidefinite", A="B - A"))


def rayleigh(d):
    for P in ("A - eig_min(A)*eye(m)", "eig_max(A)*eye(m) - A"):
        d.have(f"is_psd({P})", bounded(d, "A", "eig_min(A)"), bounded(d, "A", "eig_max(A)"))
    form = d.have("re((v.H*P*v)[1, 1]) >= 0", let="P in complex psd(m)")
    d.conclude(form(P="A - eig_min(A)*eye(m)"), form(P="eig_max(A)*eye(m) - A"))


def norm_semidefinite(d):
    d.conclude(bounded(d, "A*A.H", "c^2"), squared(d, "A", 1), *squares(d, "norm(A)", "c"))


def gram_product(d):
    d.write("c = norm(B)", "gap = c^2*eye(p) - B*B.H")
    d.have("is_psd(A*gap*A.H)", d.use("norm-semidefinite", A="B", c="c"), congruent(d, "A", "gap"))
    d.conclude(
        d.use("eigenvalues-monotone", A="(A*B)*(A*B).H", B="c^2*(A*A.H)", j="j"),
        d.use("eigenvalues-scaled", A="A*A.H", c="c^2", j="j"),
    )


def singular_values_product(d):
    d.have("sigma(A*B, j)^2 == eig((A*B)*(A*B).H, j) == eig((A*B).H*(A*B), j)", squared(d, "A*B", "j"))
    d.have("norm(A.H) == norm(A)", d.use("norm-adjoint", A="A", j=1))
    d.have(
        "sigma(A*B, j)^2 <= norm(A)^2*sigma(B, j)^2",
        d.use("gram-product", A="B.H", B="A.H", j="j"),
        squared(d, "B", "j"),
    )
    d.have(
        "sigma(A*B, j)^2 <= norm(B)^2*sigma(A, j)^2",
        d.use("gram-product", A="A", B="B", j="j"),
        squared(d, "A", "j"),
    )
    d.conclude(
        *squares(d, "sigma(A*B, j)", "norm(A)*sigma(B, j)"),
        *squares(d, "sigma(A*B, j)", "sigma(A, j)*norm(B)"),
    )


def norm_product(d):
    d.conclude(d.use("singular-values-product", A="A", B="B", j=1))


def norm_triangle(d):
    d.conclude(d.use("singular-values-sum", A="A", B="B", i=1, j=1))


def weyl_singular_values(d):
    d.conclude(
        d.use("singular-values-sum", A="A", B="B", i="j", j=1),
        d.use("singular-values-sum", A="A + B", B="-B", i="j", j=1),
        d.use("norm-homogeneous", c=-1, A="B"),
    )


def norm_scale(d):
    d.write("t = re(c)^2 + im(c)^2")
    d.have("abs(c)^2 == t", d.use("modulus", z="c"))
    with by_entries(d, "singular_values(c*A)", "abs(c)*singular_values(A)", "min(m, n)", 1) as e:
        e.chain(
            "sigma(c*A, i)^2",
            (
                "== t*eig(A*A.H, i)",
                squared(d, "c*A", "i"),
                d.use("eigenvalues-scaled", A="A*A.H", c="t", j="i"),
            ),
            ("== abs(c)^2*sigma(A, i)^2", squared(d, "A", "i")),
        )
        e.have("sigma(c*A, i) == abs(c)*sigma(A, i)", *squares(d, "sigma(c*A, i)", "abs(c)*sigma(A, i)"))


def norm_homogeneous(d):
    d.have("norm(c*A) == (abs(c)*singular_values(A))[1]", d.use("norm-scale", c="c", A="A"))


def norm_adjoint(d):
    """A Gram matrix and its transpose have the same characteristic polynomial."""
    d.write("G = A*A.H")
    with by_roots(d, "G.T", "eig(G, i)") as (polynomial, entry):
        transposed = d.use("determinant-adjoint", A="G - k*eye(m)")
        polynomial.conclude(transposed, d.use("linear-determinant", A="G", b=1, c="-k"))
    d.have("eig(G.T, j) == eig(G, j)", in_that_order(d, "G.T", entry, "j", ordered(d, "G", "i", "i + 1")))
    for X in ("A.H", "A.T"):
        hints = squared(d, X, "j"), squared(d, "A", "j"), *squares(d, f"sigma({X}, j)", "sigma(A, j)")
        d.have(f"sigma({X}, j) == sigma(A, j)", *hints)


def norm_gram(d):
    d.conclude(
        squared(d, "A", 1), *(d.use("semidefinite-singular-values", A=G, j=1) for G in ("A*A.H", "A.H*A"))
    )


def null_column(d):
    column = d.use("sum-exceeds-term", a=1, b="m", c="i", f="k: re(A[k, j])^2 + im(A[k, j])^2")
    d.have("re(A[i, j])^2 + im(A[i, j])^2 <= re((A.H*A)[j, j])", product_at(d, "A.H", "A", "j", "j"), column)


def norm_sum(d):
    last = d.use("matrix-sum-last", m="m", n="n", a="a", b="t", F="k: F(k)")
    with d.block(
        "norm(sum(F(k), k in a..t)) <= sum(norm(F(k)), k in a..t)", let="t in integer", induction="t - a + 1"
    ) as step:
        step.conclude(
            last,
            step.induction(t="t - 1"),
            d.use("sum-last", a="a", b="t", f="k: norm(F(k))"),
            d.use("norm-triangle", A="sum(F(k), k in a..t - 1)", B="F(t)"),
            d.use("norm-definite", A="zeros(m, n)"),
        )
    d.conclude(step.fact(t="b"))


def norm_definite(d):
    """If either vanishes, so do the squared lengths of the columns, on the Gram matrix's diagonal."""
    d.write("G = A.H*A", "O = zeros(m, n)")
    with d.block("A == O", assume="tr(G) == 0") as vanishes, by_entries(vanishes, "A", "O", "m", "n") as e:
        e.have(
            "G[j, j] <= 0",
            d.use("trace-entries", A="G"),
            d.use("sum-exceeds-term", a=1, b="n", c="j", f="k: G[k, k]"),
        )
        e.conclude(d.use("null-column", A="A", i="i", j="j"))
    with d.block("A == O", assume="norm(A) == 0") as small:
        small.have("is_psd(-G)", d.use("norm-semidefinite", A="A.H", c=0), d.use("norm-adjoint", A="A", j=1))
        diagonal = small.have("re(P[k, k]) >= 0", let=["P in complex psd(n)", "k in 1..n"])
        with by_entries(small, "A", "O", "m", "n") as e:
            e.conclude(diagonal(P="-G", k="j"), d.use("null-column", A="A", i="i", j="j"))
    d.have("implies(A == O, norm(A) == norm(O) and tr(G) == tr(O.H*O))")
    d.conclude(d.use("norm-homogeneous", c=0, A="A"))


def isometry_singular_values(d):
    with d.block("eig(eye(k), j) == 1", let=["k in 1..", "j in 1..k"]) as unit:
        shifted = d.use("eigenvalues-shifted", A="0*eye(k)", c=1, j="j")
        unit.conclude(shifted, d.use("eigenvalues-scaled", A="eye(k)", c=0, j="j"))
    for j in (1, "min(m, n)"):
        d.have(f"sigma(A, {j})^2 == 1", squared(d, "A", j), unit.fact(k="m", j=j), unit.fact(k="n", j=j))
        d.have(f"sigma(A, {j}) == 1", *squares(d, f"sigma(A, {j})", 1))


def unitary_invariance(d):
    """Unitary factors have norm 1, so no singular value grows, on the way there or back."""
    for X, k in ("Um", "Vn"):
        unique = d.use("inverse-unique", A=X, B=f"{X}.H"), d.use("inverse-unique", A=f"{X}.H", B=X)
        d.have(f"{X}*{X}.H == eye({k}) and {X}.H*{X} == eye({k})", *unique, d.use("inverse", A=X))
        d.have(
            f"norm({X}) == 1 and norm({X}.H) == 1",
            *(d.use("isometry-singular-values", A=Y) for Y in (X, f"{X}.H")),
        )
    d.have("(U.H*U)*A*(V*V.H) == eye(m)*A*eye(n)")
    with by_entries(d, "singular_values(U*A*V)", "singular_values(A)", "min(m, n)", 1) as e:
        for X, B, Y in (("U", "A", "V"), ("U.H", "(U*A*V)", "V.H")):
            e.have(
                f"sigma({X}*{B}*{Y}, i) <= sigma({X}*{B}, i)*1",
                d.use("singular-values-product", A=f"{X}*{B}", B=Y, j="i"),
            )
            e.have(f"sigma({X}*{B}, i) <= 1*sigma({B}, i)", d.use("singular-values-product", A=X, B=B, j="i"))


def extreme_singular_values(d):
    in_order = d.use("singular-values-ordered", A="A")
    d.conclude(in_order(j=1, k="j"), in_order(j="j", k="min(m, n)"))


def rank_singular_values(d):
    falls = d.have(
        "sigma(A, k) >= sigma(A, k + 1)",
        d.use("singular-values-ordered", A="A", j="k", k="k + 1"),
        let="k in 1..min(m, n) - 1",
    )
    d.conclude(falls, d.use("falling-count", v="singular_values(A)", t=0, j="j"), d.use("rank-count", A="A"))


def rank_eigenvalues(d):
    d.have("iff(sigma(A, j) > 0, sigma(A, j)^2 > 0)", *squares(d, "sigma(A, j)", 0))
    d.conclude(
        squared(d, "A", "j"),
        d.use("gram-eigenvalues", A="A", j="j"),
        d.use("gram-eigenvalues", A="A.H", j="j"),
        d.use("rank-singular-values", A="A", j="j"),
        d.use("rank-sides", A="A"),
    )


def hermitian_norm(d):
    """The singular values are the moduli of the eigenvalues."""
    d.write("v = matrix(abs(eig(A, i)), (i, 1, m), (l, 1, 1))")
    d.have("same_values(singular_values(A), v)", d.use("hermitian-singular-values", A="A"))
    entry = d.have("v[i] == abs(eig(A, i))", "matrix-entry", let="i in 1..m")
    member = d.use("same-values-member", u="singular_values(A)", v="v")
    with d.block("abs(eig(A, j)) <= norm(A)", let="j in 1..m") as below:
        below.choose("k in 1..m", "v[j] == sigma(A, k)", member(j="j"))
        below.conclude(entry(i="j"), d.use("extreme-singular-values", A="A", j="k"))
    d.choose("h in 1..m", "norm(A) == v[h]", member(j=1))
    d.conclude(
        entry(i="h"), below.fact(j=1), below.fact(j="m"), ordered(d, "A", 1, "h"), ordered(d, "A", "h", "m")
    )


def poincare(d):
    """Shifted, the matrix is a square, whose root Q does not stretch. The lower bound is the upper for -A."""
    d.have("norm(Q) == 1", d.use("isometry-singular-values", A="Q"))
    with d.block("eig(Q*X*Q.H, k) <= eig(X, k)", let=["X in hermitian(n)", "k in 1..m"]) as upper:
        upper.write("t = eig_min(X)", "P = X - t*eye(n)")
        upper.have("is_psd(P)", bounded(d, "X", "t"))
        with upper.block("eig(Q*S*Q.H, k) <= eig(S, k)", let="S in complex psd(n)") as square:
            square.write("R = sqrtm(S)")
            square.have("R*R == S and Q*(R*R)*Q.H == Q*S*Q.H", d.use("matrix-root", A="S"))
            square.have(
                "sigma(Q*R, k) <= 1*sigma(R, k)", d.use("singular-values-product", A="Q", B="R", j="k")
            )
            square.conclude(
                squared(d, "Q*R", "k"), squared(d, "R", "k"), *squares(d, "sigma(Q*R, k)", "sigma(R, k)")
            )
        upper.have("Q*X*Q.H - t*(Q*Q.H) == Q*X*Q.H - t*eye(m)")
        shifts = (d.use("eigenvalues-shifted", A=Y, c="-t", j="k") for Y in ("X", "Q*X*Q.H"))
        upper.conclude(square.fact(S="P"), *shifts)
    negated = (d.use("eigenvalues-negated", A=Y, j="m + 1 - j") for Y in ("A", "Q*A*Q.H"))
    d.conclude(upper.fact(X="A", k="j"), upper.fact(X="-A", k="m + 1 - j"), *negated)


def frobenius_singular_values(d):
    for G, k in (("A*A.H", "m"), ("A.H*A", "n")):
        with d.block(f"tr({G}) == sum(sigma(A, j)^2, j in 1..{k})", assume=f"{k} == min(m, n)") as smaller:
            same_terms(smaller, f"eig({G}, j)", "sigma(A, j)^2", [f"j in 1..{k}"], squared(d, "A", "j"))
            smaller.conclude(d.use("eigenvalue-totals", A=G))


def vector_norm(d):
    last = d.use("sum-last", a=1, f="j: sigma(v, j)^2")
    d.conclude(
        d.use("frobenius-singular-values", A="v"),
        last(b=1),
        last(b=0),
        d.use("trace-entries", A="v.H*v"),
        d.use("sum-single", a=1, b=1, c=1, f="i: (v.H*v)[i, i]"),
    )


def cauchy_schwarz(d):
    """The part of B that is orthogonal to A has a square that is not negative."""
    d.write("a = tr(A.H*A)", "b = tr(B.H*B)", "c = tr(A.H*B)", "R = a*B - c*A", "O = zeros(m, n)")
    frobenius(d, "A", "B")
    d.have("implies(a == 0, c == tr(O.H*B))", d.use("norm-definite", A="A"))
    divided = d.have(
        "x^2 + y^2 <= s*t",
        let=["s, t in [0, oo)", "x, y in real"],
        assume=["s*(s*t - x^2 - y^2) >= 0", "s > 0 or x == y == 0"],
    )
    d.have(
        "tr(R.H*R) >= 0 and abs(c)^2 <= a*b",
        divided(s="a", t="b", x="re(c)", y="im(c)"),
        d.use("modulus", z="c"),
    )
    d.have("abs(c)^2 <= fro(A)^2*fro(B)^2")
    d.conclude(*squares(d, "abs(c)", "fro(A)*fro(B)"))


def determinant_bounds(d):
    d.write("low = sigma_min(A)", "high = sigma_max(A)", "volume = prod(sigma(A, j), j in 1..m)")
    same_terms(
        d, "eig(A*A.H, j)", "sigma(A, j)*sigma(A, j)", ["j in 1..m"], squared(d, "A", "j"), word="prod"
    )
    d.chain(
        "abs(det(A))^2",
        ("== det(A)*conj(det(A))", d.use("modulus", z="det(A)")),
        ("== det(A*A.H)", d.use("determinant-product", A="A", B="A.H"), d.use("determinant-adjoint", A="A")),
        (
            "== volume^2",
            d.use("eigenvalue-totals", A="A*A.H"),
            d.use("product-split", a=1, b="m", f="j: sigma(A, j)", g="j: sigma(A, j)"),
        ),
    )
    d.have("abs(det(A)) == volume", *squares(d, "abs(det(A))", "volume"))
    for f, g, end in (("low", "sigma(A, j)", "low"), ("sigma(A, j)", "high", "high")):
        each = d.have(f"0 <= {f} <= {g}", d.use("extreme-singular-values", A="A", j="j"), let="j in 1..m")
        monotone = d.use("product-monotone", a=1, b="m", f=f"j: {f}", g=f"j: {g}")
        d.have(f"prod({f}, j in 1..m) <= prod({g}, j in 1..m)", each, monotone)
        d.have(f"prod({end}, j in 1..m) == {end}^m", d.use("product-constant", n="m", z=end))


def determinant_monotone(d):
    each = d.have(
        "0 <= eig(A, j) <= eig(A + B, j)",
        d.use("eigenvalues-monotone", A="A", B="A + B", j="j"),
        let="j in 1..m",
    )
    monotone = d.use("product-monotone", a=1, b="m", f="j: eig(A, j)", g="j: eig(A + B, j)")
    d.conclude(each, monotone, d.use("eigenvalue-totals", A="A"), d.use("eigenvalue-totals", A="A + B"))


def eckart_young(d):
    """By Weyl's inequalities, the singular values of the error bound those of A past the r-th."""
    d.write("E = A - B", "s = min(m, n)")
    past = d.have(
        "sigma(A, j + r) <= sigma(E, j)",
        d.use("singular-values-sum", A="E", B="B", i="j", j="r + 1"),
        d.use("rank-singular-values", A="B", j="r + 1"),
        let="j in 1..s - r",
    )
    hints = past(j="j"), *squares(d, "sigma(A, j + r)", "sigma(E, j)")
    sum_at_most(d, "sigma(A, j + r)^2", "sigma(E, j)^2", "j in 1..s - r", *hints)
    d.conclude(
        past(j=1),
        d.use("sum-shift", a="r + 1", b="s", c="r", f="j: sigma(A, j)^2"),
        d.use("sum-split", a=1, b="s", c="s - r", f="j: sigma(E, j)^2"),
        d.use("frobenius-singular-values", A="E"),
    )
