"""Determinants and inverses of blocks and Kronecker products."""

from itertools import product

from determinants import block_at, block_diagonal, blocks, minor, table, tabulated, times, whole_table
from matrices import by_entries, kron_at, place, product_at
from steps import same_terms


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
                    same_terms(
                        case,
                        f"X[i, {k}]*Y[{k}, j]",
                        f"{L}[{i}, k]*{R}[k, {j}]",
                        [f"k in 1..{last}"],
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
        same_terms(part, "K((i - 1)*n + a)", "A[i, i]*B[a, a]", ["a in 1..n"], *entries)
        part.have("A[i, i]*tr(B) == A[i, i]*sum(B[a, a], a in 1..n)", d.use("trace-entries", A="B"))
    same_terms(d, "sum(K((i - 1)*n + a), a in 1..n)", "A[i, i]*tr(B)", ["i in 1..m"], part.fact(i="i"))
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


def ones_square(d):
    def counted(d, A, B, i, j):
        same_terms(d, f"{A}[{i}, k]*{B}[k, {j}]", "1", ["k in 1..n"], "ones-entry")
        d.have(f"({A}*{B})[{i}, {j}] == n", d.use("product-entry", A=A, B=B, i=i, j=j))

    counted(d, "ones(n, 1).T", "ones(n, 1)", 1, 1)
    with by_entries(d, "ones(n, n)*ones(n, n)", "n*ones(n, n)", "n", "n") as e:
        counted(e, "ones(n, n)", "ones(n, n)", "i", "j")
        e.have("n*ones(n, n)[i, j] == n*1")


def diagonal_determinant(d):
    cell = d.use("diagonal-entry", v="v", i="i")
    below = d.have("diag(v)[i, j] == 0", cell(j="j"), let=["i in 1..m", "j in 1..i - 1"])
    same_terms(d, "diag(v)[i, i]", "v[i]", ["i in 1..m"], cell(j="i"), word="prod")
    d.conclude(below, d.use("determinant-triangular", A="diag(v)"))


def diagonal_product_trace(d):
    scaled = d.use("diagonal-product", A="A", v="v", i="i", j="i")
    same_terms(d, "(A*diag(v))[i, i]", "v[i]*A[i, i]", ["i in 1..m"], scaled)
    d.conclude(d.use("trace-entries", A="A*diag(v)"))


def block_trace(d):
    d.write("M = block([[A, B], [C, D]])")
    entry = d.use("block-entry", A="A", B="B", C="C", D="D")
    same_terms(d, "M[i, i]", "A[i, i]", ["i in 1..m"], entry(i="i", j="i"))
    same_terms(d, "M[i + m, i + m]", "D[i, i]", ["i in 1..n"], entry(i="i + m", j="i + m"))
    diagonal = {"f": "i: M[i, i]", "b": "m + n", "c": "m"}
    moved = d.use("sum-split", a=1, **diagonal), d.use("sum-shift", a="m + 1", **diagonal)
    d.conclude(*moved, *(d.use("trace-entries", A=X) for X in "MAD"))
