"""Determinants, blocks, traces and unitarily invariant norms."""

from itertools import product

from determinants import (
    block_at,
    block_diagonal,
    blocks,
    minor,
    table,
    tabulated,
    times,
    whole_table,
)
from matrices import by_entries, kron_at, place, product_at, sum_at_most, term_by_term
from norms import bounded, congruent, frobenius
from spectra import diagonalised, in_any_order, listed, powers_diagonalised, squared, squares


def multiplicative(d, A, B):
    return d.use("determinant-product", A=A, B=B)


def determinant_inverse(d):
    d.have("det(eye(m)) == 1", d.use("determinant-identity", m="m"))
    d.have("det(A)*det(inv(A)) == 1", multiplicative(d, "A", "inv(A)"), d.use("inverse", A="A"))
    d.conclude(d.use("divide", a="det(inv(A))", b="det(A)", c=1))


def determinant_power(d):
    with d.block("det(A^t) == det(A)^t", let="t in 0..", induction="t") as step:
        step.have("t > 0 or det(A^t) == det(A^0) == 1", d.use("determinant-identity", m="m"))
        step.have("t > 0 or det(A)^t == 1", d.use("power-zero", z="det(A)", p="t"))
        with step.block("det(A^t) == det(A)^t", assume="t > 0") as later:
            later.chain(
                "det(A^t)",
                ("== det(A*A^(t - 1))", d.use("matrix-power-step", A="A", k="t - 1")),
                ("== det(A)*det(A^(t - 1))", multiplicative(d, "A", "A^(t - 1)")),
                ("== det(A)*det(A)^(t - 1)", step.induction(t="t - 1")),
                ("== det(A)^t", d.use("power-step", z="det(A)", n="t - 1")),
            )
    d.conclude(step.fact(t="k"))


def determinant_similar(d):
    d.have("det(T)*det(S) == 1", multiplicative(d, "T", "S"), d.use("determinant-identity", m="m"))
    d.have("(det(T)*det(S))*det(A) == 1*det(A)")
    d.have("det(S*A*T) == det(S)*det(A)*det(T)", multiplicative(d, "S*A", "T"), multiplicative(d, "S", "A"))


def determinant_update(d):
    for sign in "+-":
        d.have(f"A {sign} (A*inv(A))*U*V == A {sign} eye(m)*U*V", d.use("inverse", A="A"))
        d.have(
            f"det(A {sign} U*V) == det(A)*det(eye(k) {sign} V*inv(A)*U)",
            multiplicative(d, "A", f"eye(m) {sign} inv(A)*U*V"),
            d.use("sylvester", A=f"{sign.strip('+')}inv(A)*U", B="V"),
        )


def determinant_scalar(d):
    last = d.use("product-last", a=1, f="i: A[i, i]")
    d.conclude(d.use("determinant-triangular", A="A"), last(b=1), last(b=0))


def block_identity(d):
    parts = "eye(m)", "zeros(m, n)", "zeros(n, m)", "eye(n)"
    with by_entries(d, blocks(*parts), "eye(m + n)", "m + n", "m + n") as e:
        e.conclude(block_at(d, parts))


def block_adjoint(d):
    adjoints = "A.H", "C.H", "B.H", "D.H"
    with by_entries(d, blocks(*"ABCD") + ".H", blocks(*adjoints), "n + q", "m + p") as e:
        e.conclude(block_at(d, "ABCD", "j", "i"), block_at(d, adjoints))


def block_product(d):
    """In each of the four blocks, the sum for an entry falls into two."""
    d.write(f"X = {blocks(*'ABCD')}", f"Y = {blocks(*'EFGK')}")
    parts = "A*E + B*G", "A*F + B*K", "C*E + D*G", "C*F + D*K"
    rows, columns = (
        (("i <= m", "i", "AB"), ("i > m", "i - m", "CD")),
        (("j <= r", "j", "EG"), ("j > r", "j - r", "FK")),
    )
    with by_entries(d, "X*Y", blocks(*parts), "m + n", "r + s") as e:
        e.have(
            "(X*Y)[i, j] == sum(X[i, k]*Y[k, j], k in 1..p) + sum(X[i, k + p]*Y[k + p, j], k in 1..q)",
            product_at(d, "X", "Y"),
            d.use("sum-split", a=1, b="p + q", c="p", f="k: X[i, k]*Y[k, j]"),
            d.use("sum-shift", a="p + 1", b="p + q", c="p", f="k: X[i, k]*Y[k, j]"),
        )
        for ((row, i, lefts), (column, j, rights)), part in zip(product(rows, columns), parts, strict=True):
            with e.block(f"(X*Y)[i, j] == ({part})[{i}, {j}]", assume=[row, column]) as case:
                for L, R, k, last in zip(lefts, rights, ("k", "k + p"), "pq", strict=True):
                    entries = block_at(d, "ABCD", "i", k), block_at(d, "EFGK", k, "j")
                    term_by_term(
                        case,
                        "sum",
                        f"X[i, {k}]*Y[{k}, j]",
                        f"{L}[{i}, k]*{R}[k, {j}]",
                        f"k in 1..{last}",
                        *entries,
                    )
                case.conclude(*(product_at(d, L, R, i, j) for L, R in zip(lefts, rights, strict=True)))
        e.conclude(block_at(d, parts))


def factorised(d, whole, left, right, *hints):
    X, Y = blocks(*left), blocks(*right)
    d.have(f"{blocks(*whole)} == {X}*{Y}", times(d, left, right), *hints)
    d.have(f"det({blocks(*whole)}) == det({X})*det({Y})", multiplicative(d, X, Y))


def exchanged(d, A, B, C, D):
    """Exchanging both the rows and the columns of blocks is a similarity."""
    S, T = (
        ("zeros(n, m)", "eye(n)", "eye(m)", "zeros(m, n)"),
        ("zeros(m, n)", "eye(m)", "eye(n)", "zeros(n, m)"),
    )
    M, swapped = blocks(A, B, C, D), blocks(D, C, B, A)
    d.have(f"{blocks(*T)}*{blocks(*S)} == eye(m + n)", times(d, T, S), d.use("block-identity", m="m", n="n"))
    d.have(
        f"{blocks(*S)}*{M}*{blocks(*T)} == {swapped}", times(d, S, (A, B, C, D)), times(d, (C, D, A, B), T)
    )
    d.have(f"det({M}) == det({swapped})", d.use("determinant-similar", A=M, S=blocks(*S), T=blocks(*T)))


def block_triangular(d):
    """A last block row (0, I) may be struck out, and up to an exchange each of two factors has one."""
    parts = "X", "Y", "zeros(l, k)", "eye(l)"
    sizes = ["k, l in 1..", "X in complex matrix(k, k)", "Y in complex matrix(k, l)"]
    with d.block(f"det({blocks(*parts)}) == det(X)", let=sizes) as padded:
        padded.write(f"M = {blocks(*parts)}")
        whole_table(padded, "M", "k + l")
        with by_entries(padded, table("M[p, q]", "k"), "X", "k", "k") as e:
            e.conclude(tabulated(d, "M[p, q]", "k"), block_at(d, parts))
        with padded.block(f"{minor('M[p, q]', 't')} == det(X)", let="t in k..k + l", induction="t") as step:
            with step.block(
                f"{minor('M[p, q]', 't')} == 1*{minor('M[p, q]', 't - 1')}", assume="t > k"
            ) as struck:
                row = struck.have("M[t, h] == 0", block_at(d, parts, "t", "h"), let="h in 1..t - 1")
                struck.conclude(
                    row, block_at(d, parts, "t", "t"), d.use("determinant-corner", n="t", f="p, q: M[p, q]")
                )
            step.conclude(step.induction(t="t - 1"))
        padded.conclude(step.fact(t="k + l"))
    lower = "eye(m)", "zeros(m, n)", "zeros(n, m)", "D"
    factorised(d, ("A", "B", "zeros(n, m)", "D"), lower, ("A", "B", "zeros(n, m)", "eye(n)"))
    exchanged(d, *lower)
    d.conclude(padded.fact(k="m", l="n", X="A", Y="B"), padded.fact(k="n", l="m", X="D", Y="zeros(n, m)"))


def schur_determinant(d):
    """Block elimination leaves two triangular factors."""
    upper = d.use("block-triangular")
    with d.block(
        f"det({blocks('X', 'zeros(m, n)', 'Y', 'Z')}) == det(X)*det(Z)",
        let=["X in complex matrix(m, m)", "Y in complex matrix(n, m)", "Z in complex matrix(n, n)"],
    ) as lower:
        exchanged(lower, "X", "zeros(m, n)", "Y", "Z")
        lower.conclude(upper(A="Z", B="Y", D="X"))
    d.have("det(eye(m)) == 1 and det(eye(n)) == 1", *(d.use("determinant-identity", m=k) for k in "mn"))
    with d.block("det(M) == det(A)*det(D - C*inv(A)*B)", assume="det(A) != 0") as first:
        first.have("C*(inv(A)*A) == C*eye(m)", d.use("inverse", A="A"))
        factorised(
            first,
            "ABCD",
            ("eye(m)", "zeros(m, n)", "C*inv(A)", "eye(n)"),
            ("A", "B", "zeros(n, m)", "D - C*inv(A)*B"),
        )
        first.have(
            f"det({blocks('eye(m)', 'zeros(m, n)', 'C*inv(A)', 'eye(n)')}) == 1*1",
            lower.fact(X="eye(m)", Y="C*inv(A)", Z="eye(n)"),
        )
        first.have("det(M) == 1*(det(A)*det(D - C*inv(A)*B))", upper(A="A", B="B", D="D - C*inv(A)*B"))
    with d.block("det(M) == det(D)*det(A - B*inv(D)*C)", assume="det(D) != 0") as second:
        second.have("B*(inv(D)*D) == B*eye(n)", d.use("inverse", A="D"))
        factorised(
            second,
            "ABCD",
            ("eye(m)", "B*inv(D)", "zeros(n, m)", "eye(n)"),
            ("A - B*inv(D)*C", "zeros(m, n)", "C", "D"),
        )
        second.have(
            f"det({blocks('eye(m)', 'B*inv(D)', 'zeros(n, m)', 'eye(n)')}) == 1*1",
            upper(A="eye(m)", B="B*inv(D)", D="eye(n)"),
        )
        second.have("det(M) == 1*(det(A - B*inv(D)*C)*det(D))", lower.fact(X="A - B*inv(D)*C", Y="C", Z="D"))
    d.conclude(upper(A="A", B="B", D="D"), lower.fact(X="A", Y="C", Z="D"))


def kron_determinant(d):
    """kron(I, B) is block diagonal, and the perfect shuffle brings kron(A, I) to that form."""
    with d.block(
        "det(kron(eye(k), X)) == det(X)^k", let=["k, l in 1..", "X in complex matrix(l, l)"]
    ) as copies:
        with block_diagonal(copies, "kron(eye(k), X)", "X", "k", "l") as entry:
            entry.conclude(kron_at(d, "eye(k)", "X"))
        copies.conclude(d.use("product-constant", n="k", z="det(X)"))
    d.write("P = matrix(1 if j == n*mod(i - 1, m) + floor((i - 1)/m) + 1 else 0, (i, 1, m*n), (j, 1, m*n))")
    d.have("m*n >= 1", place(d, "m", "n", 1, 1))
    d.have(
        "det(kron(A, eye(n))) == det(A)^n",
        d.use("commutation-matrix", A="A", B="eye(n)"),
        d.use("determinant-similar", A="kron(A, eye(n))", S="P", T="P.T"),
        copies.fact(k="n", l="m", X="A"),
    )
    d.have(
        "det(kron(A, B)) == det(A)^n*det(B)^m",
        d.use("kron-product", A="A", B="eye(n)", C="eye(m)", D="B"),
        multiplicative(d, "kron(A, eye(n))", "kron(eye(m), B)"),
        copies.fact(k="m", l="n", X="B"),
    )
    d.write("K(r) = kron(A, B)[r, r]")
    with d.block("sum(K((i - 1)*n + a), a in 1..n) == A[i, i]*tr(B)", let="i in 1..m") as part:
        entries = kron_at(d, "A", "B", "i", "i", "a", "a"), place(d, "m", "n", "i", "a")
        term_by_term(part, "sum", "K((i - 1)*n + a)", "A[i, i]*B[a, a]", "a in 1..n", *entries)
        part.have("A[i, i]*tr(B) == A[i, i]*sum(B[a, a], a in 1..n)", d.use("trace-entries", A="B"))
    term_by_term(d, "sum", "sum(K((i - 1)*n + a), a in 1..n)", "A[i, i]*tr(B)", "i in 1..m", part.fact(i="i"))
    d.have("tr(A)*tr(B) == sum(A[i, i], i in 1..m)*tr(B)", d.use("trace-entries", A="A"))
    d.conclude(d.use("trace-entries", A="kron(A, B)"), d.use("sum-by-blocks", m="m", p="n", f="r: K(r)"))


def kron_inverse(d):
    d.have("m*n >= 1", place(d, "m", "n", 1, 1))
    d.have(
        "kron(A, B)*kron(inv(A), inv(B)) == eye(m*n)",
        d.use("kron-product", A="A", B="B", C="inv(A)", D="inv(B)"),
        d.use("kron-identity", m="m", n="n"),
        *(d.use("inverse", A=X) for X in "AB"),
    )
    d.conclude(d.use("inverse-unique", A="kron(A, B)", B="kron(inv(A), inv(B))"))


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
    term_by_term(d, "sum", "eig(H, j)", "sigma(A, j)", "j in 1..min(m, n)", values.fact(j="j"))
    term_by_term(d, "sum", "eig(H, j)", "0", "j in min(m, n) + 1..n", values.fact(j="j"))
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
        term_by_term(semidefinite, "sum", "sigma(P, j)", "eig(P, j)", "j in 1..m", same)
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
    term_by_term(d, "sum", "(U.H*A^k*U)[i, i]", "v[i]^k", "i in 1..m", powers(t="k", i="i", j="i"))
    d.have("tr(A^k*(U*U.H)) == tr(A^k*eye(m))")
    d.conclude(d.use("trace-entries", A="U.H*A^k*U"), in_any_order(d, "eigenvalues(A)", "v", "{}^k"))


def diagonal_trace(d, vector, term, entry):
    """After `diagonalised`: the vector's entries are `term` of v[i], and they add up to a trace."""
    D, own = f"diag({vector})", term.format("v[i]")
    term_by_term(
        d, "sum", f"{D}[i, i]", own, "i in 1..m", d.use("diagonal-entry", v=vector, i="i", j="i"), entry
    )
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
    term_by_term(d, "sum", "re(log(eig(A, j)))", "log(eig(A, j))", "j in 1..m", *real)

    d.write("total = tr(logm(A))")
    d.have("expm(U*diag(u)*U.H) == A", d.use("matrix-functions", U="U", v="u"))
    d.have("det(A) == exp(total)", d.use("determinant-exponential", A="logm(A)"))
    d.have(
        "log(det(A)) == total", d.use("logarithm-of-exponential", z="det(A)", w="total"), d.use("pi-bounds")
    )
    nonzero = d.have("defined(1/eig(A, j))", definite(j="j"), let="j in 1..m")
    d.have("defined(sum(1/eig(A, j), j in 1..m)) and defined(sum(log(eig(A, j)), j in 1..m))", nonzero)
