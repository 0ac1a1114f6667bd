"""Inequalities of matrix analysis that papers cite by name."""

from matrices import at, sum_at_most
from multisets import listed, ordered, squared, squares
from norms import bounded
from spectra import annulled
from steps import one_term, same_terms

from referee import automatically


def by_tactics(d, states, **declared):
    with d.block(states, **declared) as inner:
        automatically(inner)
    return inner.fact


def weyl_sum(d):
    """Shifted to be semidefinite, the matrices have their eigenvalues for singular values."""
    d.write("a = eig_min(A)", "b = eig_min(B)", "P = A - a*eye(m)", "Q = B - b*eye(m)")
    d.have("is_psd(P) and is_psd(Q)", bounded(d, "A", "a"), bounded(d, "B", "b"))
    d.have("is_psd(P + Q)", d.use("semidefinite-sum", A="P", B="Q", c=1))
    for X, Y, c, k in (("P", "A", "a", "i"), ("Q", "B", "b", "j"), ("P + Q", "A + B", "a + b", "i + j - 1")):
        hints = (
            d.use("semidefinite-singular-values", A=X, j=k),
            d.use("eigenvalues-shifted", A=Y, c=f"-({c})", j=k),
        )
        d.have(f"sigma({X}, {k}) == eig({Y}, {k}) - ({c})", *hints)
    d.conclude(d.use("singular-values-sum", A="P", B="Q", i="i", j="j"))


def weyl_sum_below(d):
    places = ("A", "m + 1 - i"), ("B", "m + 1 - j"), ("A + B", "2*m + 1 - i - j")
    negated = (d.use("eigenvalues-negated", A=X, j=k) for X, k in places)
    d.conclude(d.use("weyl-sum", A="-A", B="-B", i="m + 1 - i", j="m + 1 - j"), *negated)


def unit_vector(d, name, place, size):
    """Names a column of the identity, and gives the fact that it picks a column."""
    d.write(f"{name} = matrix(1 if p == {place} else 0, (p, 1, {size}), (q, 1, 1))")
    cell = d.have(f"{name}[k] == (1 if k == {place} else 0)", "matrix-entry", let=f"k in 1..{size}")
    declared = ["r in 1..", f"Z in complex matrix(r, {size})", "h in 1..r"]
    with d.block(f"(Z*{name})[h] == Z[h, {place}]", let=declared) as e:
        single = one_term(e, f"Z[h, k]*{name}[k]", f"k in 1..{size}", place, cell(k="k"))
        e.conclude(*single, cell(k=place), d.use("product-entry", A="Z", B=name, i="h", j=1))
    d.have(f"dot({name}, {name}) == 1", e.fact(r=1, Z=f"{name}.H", h=1), cell(k=place))
    return e.fact


def diagonal_bounds(d):
    picks = unit_vector(d, "e", "i", "m")
    d.have("dot(e, A*e) == A[i, i]", picks(r=1, Z="e.H*A", h=1), picks(r="m", Z="A", h="i"))
    d.conclude(d.use("rayleigh", A="A", v="e"))


def entry_bound(d):
    rows, columns = unit_vector(d, "u", "i", "m"), unit_vector(d, "v", "j", "n")
    d.have("dot(u, A*v) == A[i, j]", columns(r=1, Z="u.H*A", h=1), rows(r="n", Z="A.H", h="j"))
    d.have("norm(u) == 1 and norm(v) == 1")
    d.have("norm(A*v) <= norm(A)", d.use("norm-product", A="A", B="v"))
    d.conclude(d.use("vector-cauchy-schwarz", u="u", v="A*v"))


def within_rank(d, *squares):
    grows = d.have("x*z <= y*z", let="x, y, z in [0, oo)", assume="x <= y")
    hints = [grows(x="rank(A)", y="min(m, n)", z=z) for z in squares]
    return d.use("schatten-order", A="A"), *hints


def norm_equivalence(d):
    d.conclude(*within_rank(d, "norm(A)^2"))


def nuclear_equivalence(d):
    sum_at_most(
        d, "sigma(A, j)", "norm(A)", "j in 1..min(m, n)", d.use("extreme-singular-values", A="A", j="j")
    )
    d.conclude(*within_rank(d, "fro(A)^2"))


def inverse_perturbation(d):
    d.write("F = inv(A)*E", "M = eye(m) + F")
    unit = d.use("isometry-singular-values", A="eye(m)")
    d.have("sigma_min(M) >= 1 - norm(F)", unit, d.use("weyl-singular-values", A="eye(m)", B="F", j="m"))
    d.have("det(M) != 0", d.use("invertible", A="M"))
    by_tactics(d, "(A + E)*(inv(M)*inv(A)) == eye(m)")
    d.have(
        "det(A + E) != 0 and inv(A + E) == inv(M)*inv(A)",
        d.use("inverse-unique", A="A + E", B="inv(M)*inv(A)"),
    )
    scalars = d.have(
        "x*t <= z", let=["x, y, z, s in [0, oo)", "t in real"], assume=["x <= y*z", "y*s == 1", "0 < t <= s"]
    )
    d.conclude(
        scalars(x="norm(inv(A + E))", y="norm(inv(M))", z="norm(inv(A))", s="sigma_min(M)", t="1 - norm(F)"),
        d.use("norm-product", A="inv(M)", B="inv(A)"),
        d.use("inverse-norm", A="M"),
    )


def kantorovich(d):
    d.write("a = eig_min(A)", "b = eig_max(A)", "G = (a + b)*eye(m) - A - a*b*inv(A)")
    d.have("0 < a <= b", d.use("definite", A="A"), ordered(d, "A", 1, "m"))
    by_tactics(d, "is_psd(G)")
    d.have("re(dot(x, G*x)) >= 0", d.have("re(dot(x, P*x)) >= 0", let="P in complex psd(m)")(P="G"))
    means = d.have("4*p*q <= r^2", let="p, q, r in [0, oo)", assume="p + q <= r")
    d.conclude(means(p="dot(x, A*x)", q="a*b*dot(x, inv(A)*x)", r="(a + b)*dot(x, x)"))


def root_monotone(d):
    """On an eigenspace of D = S - R for a negative eigenvalue, both roots would vanish, and so would D."""
    d.write("R = sqrtm(A)", "S = sqrtm(B)", "D = S - R", "least = eig_min(D)")
    root = d.use("eigenvalue-root", A="D", z="least"), at(d, "any(eig(D, j) == least, j in 1..m)", j="m")
    d.have("det(D - least*eye(m)) == 0", *root)
    annulled(d, "D - least*eye(m)", "N", "m")
    d.have("D*N == least*N and tr(N.H*N) > 0", d.use("norm-definite", A="N"))
    d.have("R*R == A and S*S == B", d.use("matrix-root", A="A"), d.use("matrix-root", A="B"))
    d.have(
        "re(tr(N.H*(S*S - R*R)*N)) == re(tr(N.H*(B - A)*N)) >= 0",
        d.use("semidefinite-trace", P="B - A", Q="eye(m)", U="N", c=1),
    )
    d.have("tr(N.H*(S + R)*(D*N)) == tr(N.H*(S + R)*(least*N)) and tr(N.H*(D*N)) == tr(N.H*(least*N))")
    scalars = d.have(
        "x >= 0", let=["x in real", "r, s, n in [0, oo)"], assume=["x*(r + s) >= 0", "s - r == x*n", "n > 0"]
    )
    d.conclude(
        scalars(x="least", r="tr(N.H*R*N)", s="tr(N.H*S*N)", n="tr(N.H*N)"), d.use("semidefinite", A="D")
    )


def rank_difference(d):
    d.conclude(d.use("rank-sum", A="A", B="-B"), d.use("rank-product", A="-eye(m)", B="B"))


def projection_rank(d):
    d.have("P*P.H == P and is_psd(P*P.H)")
    with d.block("(1 if sigma(P, j) > 0 else 0) == eig(P, j)", let="j in 1..m") as each:
        each.have("sigma(P, j) == eig(P, j)", d.use("semidefinite-singular-values", A="P", j="j"))
        each.have("sigma(P, j)^2 == sigma(P, j)", squared(d, "P", "j"))
    same_terms(d, "(1 if sigma(P, j) > 0 else 0)", "eig(P, j)", ["j in 1..m"], each.fact(j="j"))
    d.conclude(d.use("rank-count", A="P"), d.use("eigenvalue-totals", A="P"))


def sylvester_rank(d):
    """B is pinv(A)*A*B and a part in the kernel of A, on which N projects."""
    d.write("P = pinv(A)*A", "N = eye(n) - P")
    d.have("A*P == A and P.H == P", d.use("penrose", A="A"))
    d.have("P*P == pinv(A)*(A*P) == P")
    d.have("N*N == N and N.H == N")
    d.have("rank(N) == n - rank(P)", d.use("projection-rank", P="P"), d.use("projection-rank", P="N"))
    products = (d.use("rank-product", A=X, B=Y) for X, Y in (("A", "P"), ("pinv(A)", "A*B"), ("N", "B")))
    d.conclude(*products, d.use("rank-sum", A="pinv(A)*(A*B)", B="N*B"))


def lowered(d):
    """H has k eigenvalues that are not zero, the least being c. L is H with c taken off each of them."""
    d.write("c = eig(H, k)", "Q = pinv(H)*H", "L = H - c*Q", "g(j) = eig(H, j) - c if j <= k else 0")
    d.have("H*Q == H and Q.H == Q", d.use("penrose", A="H"))
    d.have("Q*Q == pinv(H)*(H*Q) == Q and Q*H == (H*Q).H == H")
    zero = d.have(
        "iff(eig(H, j) == 0, j > k)",
        *(ordered(d, "H", *pair) for pair in (("j", "k"), ("k + 1", "j"))),
        let="j in 1..m",
    )
    d.choose("M in hermitian(m)", "M == L", at(d, "any(M == L, M in hermitian(m))", M="L"))
    declared = ["j in 1..m", "Z in complex matrix(m, m)"]
    with d.block("M*Z == g(j)*Z", let=declared, assume="H*Z == eig(H, j)*Z") as acts:
        with acts.block("Q*Z == zeros(m, m)", assume="j > k") as late:
            late.have("pinv(H)*(H*Z) == pinv(H)*(0*Z)", zero(j="j"))
        with acts.block("Q*Z == Z", assume="j <= k") as early:
            early.have("1/eig(H, j)*eig(H, j) == 1", zero(j="j"))
            early.have("1/eig(H, j)*(Q*(eig(H, j)*Z)) == 1/eig(H, j)*(Q*(H*Z)) == 1/eig(H, j)*((Q*H)*Z)")
            early.have("1/eig(H, j)*(H*Z) == 1/eig(H, j)*(eig(H, j)*Z)")
            early.have("(1/eig(H, j)*eig(H, j))*(Q*Z - Z) == 1*(Q*Z - Z)")
        acts.have("M*Z == L*Z")
        acts.have("j > k or (H*Z - c*(Q*Z) == eig(H, j)*Z - c*Z and g(j)*Z == (eig(H, j) - c)*Z)")
        acts.have("j <= k or (H*Z - c*(Q*Z) == 0*Z - c*zeros(m, m) and g(j)*Z == 0*Z)", zero(j="j"))
    d.write("shift(j) = H - eig(H, j)*eye(m)", "space(j) = eye(m) - pinv(shift(j))*shift(j)")
    with d.block("det(M - z*eye(m)) == prod(g(j) - z, j in 1..m)", let="z in real") as roots:
        each = roots.have(
            "implies(H*space(j) == eig(H, j)*space(j), (M - z*eye(m))*space(j) == (g(j) - z)*space(j))",
            acts.fact(j="j", Z="space(j)"),
            let="j in 1..m",
        )
        roots.conclude(each, d.use("function-totals", A="H", B="M - z*eye(m)", f="j: g(j) - z"))
    entry = listed(d, "v", "g(i)")
    with d.block("det(M - z*eye(m)) == prod(v[i] - z, i in 1..m)", let="z in 1..m") as polynomial:
        same_terms(polynomial, "v[i] - z", "g(i) - z", ["i in 1..m"], entry(i="i"), word="prod")
        polynomial.conclude(roots.fact(z="z"))
    hints = entry(i="i"), entry(i="i + 1"), ordered(d, "H", "i", "i + 1"), ordered(d, "H", "i", "k")
    falls = d.have("v[i] >= v[i + 1]", *hints, let="i in 1..m - 1")
    d.have("eigenvalues(M) == v", polynomial.fact, falls, d.use("eigenvalues-by-roots", A="M", v="v"))
    return d.have("eig(M, j) == g(j)", entry(i="j"), let="j in 1..m")


def von_neumann(d):
    """By induction on the rank of the modulus H of A, which is a sum of multiples of projections."""
    d.write("U = A*pinv(absm(A))")
    d.have("U*absm(A) == A and norm(U) <= 1", d.use("polar", A="A"))
    d.write("X = B*U", "modulus = absm(A)")
    shrinks = d.have("u*x <= x", let="u, x in [0, oo)", assume="u <= 1")
    stretched = d.use("singular-values-product", j="j")
    small = d.have(
        "sigma(X, j) <= sigma(B, j)",
        stretched(A="B", B="U"),
        shrinks(u="norm(U)", x="sigma(B, j)"),
        let="j in 1..m",
    )
    d.choose("Y in complex matrix(m, m)", "Y == X", at(d, "any(Y == X, Y in complex matrix(m, m))", Y="X"))
    small = d.have("sigma(Y, j) <= sigma(B, j)", small(j="j"), let="j in 1..m")
    bound = "abs(tr(H*Y)) <= sum(eig(H, j)*sigma(B, j), j in 1..k)"
    declared = ["k in 0..m", "H in complex psd(m)"]
    with d.block(bound, let=declared, assume="k == m or eig(H, k + 1) == 0", induction="k") as step:
        with step.block(bound, assume="k == 0") as start:
            start.have("norm(H) == 0", d.use("semidefinite-singular-values", A="H", j=1))
            start.have("tr(H*Y) == tr(zeros(m, m)*Y)", d.use("norm-definite", A="H"))
            start.conclude(
                d.use("sum-last", a=1, b="k", f="j: eig(H, j)*sigma(B, j)"), d.use("modulus", z="tr(H*Y)")
            )
        with step.block(bound, assume="k > 0 and eig(H, k) == 0") as same:
            same.have("eig(H, k)*sigma(B, k) == 0")
            last = d.use("sum-last", a=1, b="k", f="j: eig(H, j)*sigma(B, j)")
            same.conclude(step.induction(k="k - 1"), last)
        with step.block(bound, assume="k > 0 and eig(H, k) > 0") as e:
            values = lowered(e)
            e.have("is_psd(M) and eig(M, k) == 0", values(j="m"), values(j="k"), d.use("semidefinite", A="M"))
            same_terms(
                e, "eig(M, j)*sigma(B, j)", "(eig(H, j) - c)*sigma(B, j)", ["j in 1..k"], values(j="j")
            )
            e.have("eig(M, k)*sigma(B, k) == 0")
            last = d.use("sum-last", a=1, b="k", f="j: eig(M, j)*sigma(B, j)")
            e.have(
                "abs(tr(M*Y)) <= sum(eig(M, j)*sigma(B, j), j in 1..k)",
                step.induction(k="k - 1", H="M"),
                last,
            )
            e.have("norm(Q)^2 == norm(Q)", d.use("norm-gram", A="Q"))
            e.have("norm(Q) <= 1")
            counted = d.use("rank-singular-values", A="H", j="k + 1")
            e.have(
                "rank(H) <= k",
                counted,
                d.use("semidefinite-singular-values", A="H", j="k + 1"),
                d.use("rank-sides", A="H"),
            )
            e.have(
                "rank(Q*Y) <= k",
                d.use("rank-product", A="Q", B="Y"),
                d.use("rank-product", A="pinv(H)", B="H"),
            )
            hints = stretched(A="Q", B="Y"), shrinks(u="norm(Q)", x="sigma(Y, j)"), small(j="j")
            sum_at_most(e, "sigma(Q*Y, j)", "sigma(B, j)", "j in 1..k", *hints)
            same_terms(
                e, "sigma(Q*Y, j)", "0", ["j in k + 1..m"], d.use("rank-singular-values", A="Q*Y", j="j")
            )
            split = d.use("sum-split", a=1, b="m", c="k", f="j: sigma(Q*Y, j)")
            e.have("abs(tr(Q*Y)) <= sum(sigma(B, j), j in 1..k)", split, d.use("trace-nuclear", A="Q*Y"))
            e.have("tr(M*Y) == tr(L*Y)")
            e.conclude(
                triangle(e)(w="tr(H*Y)", x="tr(M*Y)", y="tr(Q*Y)", t="c", s="sum(sigma(B, j), j in 1..k)")
            )
    with d.block("eig(modulus, j) == sigma(A, j)", let="j in 1..m") as values:
        values.have("modulus*modulus == A.H*A", d.use("matrix-root", A="A.H*A"))
        values.have("sigma(modulus, j)^2 == sigma(A, j)^2", squared(d, "modulus", "j"), squared(d, "A", "j"))
        same = d.use("semidefinite-singular-values", A="modulus", j="j")
        values.conclude(same, *squares(d, "sigma(modulus, j)", "sigma(A, j)"))
    same_terms(d, "eig(modulus, j)*sigma(B, j)", "sigma(A, j)*sigma(B, j)", ["j in 1..m"], values.fact(j="j"))
    d.have("tr(A*B) == tr((U*modulus)*B) and tr(modulus*Y) == tr(modulus*X)")
    d.conclude(step.fact(k="m", H="modulus"))


def triangle(d):
    """The triangle inequality for numbers, which are 1 x 1 matrices."""
    let = ["w, x, y in complex", "t, s in [0, oo)"]
    with d.block("abs(w) <= abs(x) + t*s", let=let, assume=["w == x + t*y", "abs(y) <= s"]) as e:
        inner = e.have(
            "a*p + b*q <= r*u",
            let=["a, b, p, q in real", "r, u in [0, oo)"],
            assume=["r^2 == a^2 + b^2", "u^2 == p^2 + q^2"],
        )
        e.have(
            "re(x)*re(y) + im(x)*im(y) <= abs(x)*abs(y)",
            inner(a="re(x)", b="im(x)", p="re(y)", q="im(y)", r="abs(x)", u="abs(y)"),
        )
        e.have("t*(re(x)*re(y) + im(x)*im(y)) <= t*(abs(x)*abs(y))")
        e.have("t^2*abs(y)^2 == t^2*(re(y)^2 + im(y)^2)")
        e.have("abs(x + t*y)^2 <= (abs(x) + t*abs(y))^2")
        e.have("abs(x + t*y) <= abs(x) + t*abs(y)", *squares(d, "abs(x + t*y)", "abs(x) + t*abs(y)"))
        e.have("t*abs(y) <= t*s")
    return e.fact


def product_exceeds_sum(d):
    bound = "prod(1 + f(k), k in 1..t) >= 1 + sum(f(k), k in 1..t) >= 1"
    real = "im(prod(1 + f(k), k in 1..t)) == 0 and im(sum(f(k), k in 1..t)) == 0"
    signs = d.have("im(f(k)) == 0 and f(k) >= 0", let="k in 1..n")
    grows = d.have(
        "p*(1 + x) >= 1 + s + x and im(p*(1 + x)) == 0",
        let=["p, s in real", "x in [0, oo)"],
        assume="p >= 1 + s >= 1",
    )
    with d.block(f"{bound} and {real}", let="t in 0..n", induction="t") as step:
        step.conclude(
            step.induction(t="t - 1"),
            d.use("product-last", a=1, b="t", f="k: 1 + f(k)"),
            d.use("sum-last", a=1, b="t", f="k: f(k)"),
            signs(k="t"),
            grows(p="prod(1 + f(k), k in 1..t - 1)", s="sum(f(k), k in 1..t - 1)", x="f(t)"),
        )
    d.conclude(step.fact(t="n"))


def root_norm(d):
    d.conclude(d.use("norm-gram", A="sqrtm(A)"), d.use("matrix-root", A="A"))


def squared_bound(d, x, y, hint):
    """From the hint's x <= y, the same of their squares."""
    d.have(f"({x})^2 <= ({y})^2", hint, *squares(d, x, y))


def trace_frobenius(d):
    squared_bound(d, "abs(tr(A))", "fro(eye(m))*fro(A)", d.use("cauchy-schwarz", A="eye(m)", B="A"))
    d.have("fro(eye(m))^2*fro(A)^2 == m*fro(A)^2")


def semidefinite_cauchy_schwarz(d):
    d.write("R = sqrtm(A)")
    d.have("R*R == A", d.use("matrix-root", A="A"))
    for u, v in ("xy", "xx", "yy"):
        d.have(f"dot({u}, (R*R)*{v}) == dot({u}, A*{v})")
    d.have("abs(dot(R*x, R*y))^2 == abs(dot(x, A*y))^2")
    d.have("dot(R*x, R*x)*dot(R*y, R*y) == dot(x, A*x)*dot(y, A*y)")
    bound = d.use("vector-cauchy-schwarz", u="R*x", v="R*y")
    squared_bound(d, "abs(dot(R*x, R*y))", "norm(R*x)*norm(R*y)", bound)


def dual_cauchy_schwarz(d):
    d.write("z = inv(A)*y")
    d.have("dot(x, (A*inv(A))*y) == dot(x, eye(m)*y) and dot(z, (A*inv(A))*y) == dot(z, eye(m)*y)")
    d.have("abs(dot(x, A*z))^2 == abs(dot(x, y))^2 and dot(x, A*x)*dot(z, A*z) == dot(x, A*x)*dot(z, y)")
    d.conclude(d.use("semidefinite-cauchy-schwarz", A="A", x="x", y="z"))


def norm_power(d):
    grows = d.have("x*y <= x*z", let="x, y, z in [0, oo)", assume="y <= z")
    with d.block("norm(A^t) <= norm(A)^t", let="t in 0..", induction="t") as step:
        step.have("t > 0 or norm(A^t) == norm(A^0) == 1", d.use("isometry-singular-values", A="eye(m)"))
        step.conclude(
            step.induction(t="t - 1"),
            d.use("matrix-power-step", A="A", k="t - 1"),
            d.use("norm-product", A="A", B="A^(t - 1)"),
            d.use("power-step", z="norm(A)", n="t - 1"),
            grows(x="norm(A)", y="norm(A^(t - 1))", z="norm(A)^(t - 1)"),
        )
    d.conclude(step.fact(t="k"))


def semidefinite_entries(d):
    picks = {"i": unit_vector(d, "u", "i", "m"), "j": unit_vector(d, "v", "j", "m")}
    for (x, a), (y, b) in (("ui", "vj"), ("ui", "ui"), ("vj", "vj")):
        d.have(
            f"dot({x}, A*{y}) == A[{a}, {b}]", picks[b](r=1, Z=f"{x}.H*A", h=1), picks[a](r="m", Z="A", h=b)
        )
    d.have("abs(dot(u, A*v))^2 == abs(A[i, j])^2 and dot(u, A*u)*dot(v, A*v) == A[i, i]*A[j, j]")
    d.conclude(d.use("semidefinite-cauchy-schwarz", A="A", x="u", y="v"))


def outer_norm(d):
    d.have("rank(u*v.H) <= 1", d.use("rank-product", A="u", B="v.H"), d.use("rank-sides", A="u"))
    d.have("fro(u*v.H)^2 <= norm(u*v.H)^2", d.use("schatten-order", A="u*v.H"))
    d.conclude(d.use("norm-product", A="u", B="v.H"), *squares(d, "norm(u)*norm(v)", "norm(u*v.H)"))


def condition_product(d):
    by_tactics(d, "A*B*(inv(B)*inv(A)) == eye(m)")
    d.have("det(A*B) != 0 and inv(A*B) == inv(B)*inv(A)", d.use("inverse-unique", A="A*B", B="inv(B)*inv(A)"))
    quotient = d.have("x/s == x*y", let="x, y, s in real", assume="y*s == 1")
    for X in ("A", "B", "A*B"):
        values = quotient(x=f"norm({X})", y=f"norm(inv({X}))", s=f"sigma_min({X})")
        d.have(f"cond({X}) == norm({X})*norm(inv({X}))", values, d.use("inverse-norm", A=X))
    d.have("cond(A)*cond(B) == (norm(A)*norm(inv(A)))*(norm(B)*norm(inv(B)))")
    grows = d.have("x*y <= p*q", let="x, y, p, q in [0, oo)", assume=["x <= p", "y <= q"])
    d.conclude(
        grows(x="norm(A*B)", y="norm(inv(A*B))", p="norm(A)*norm(B)", q="norm(inv(A))*norm(inv(B))"),
        d.use("norm-product", A="A", B="B"),
        d.use("norm-product", A="inv(B)", B="inv(A)"),
    )
