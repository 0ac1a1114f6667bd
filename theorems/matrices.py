"""Entries, Kronecker products, inverses, determinants and ranks."""

from contextlib import contextmanager

from steps import on_range, one_term, same_terms


def sum_at_most(d, left, right, over, *hints):
    """A sum grows with its terms."""
    each = d.have(f"{left} <= {right}", *hints, let=over)
    lemma = on_range(d, "sum-monotone", left, over, g=f"{over.split()[0]}: {right}")
    return d.have(f"sum({left}, {over}) <= sum({right}, {over})", each, lemma)


@contextmanager
def by_entries(d, left, right, rows, columns, j="j"):
    """Two matrices are equal. The steps inside show that their entries at (i, j) are."""
    with d.block(
        f"({left})[i, {j}] == ({right})[i, {j}]", let=[f"i in 1..{rows}", f"{j} in 1..{columns}"]
    ) as e:
        yield e
    d.have(f"{left} == {right}", e.fact, d.use("entrywise", m=rows, n=columns, A=left, B=right))


@contextmanager
def by_blocks(d, left, right, m="m", n="n", p="p", q="q"):
    """The same at (r, s), which is the place (a, b) in the block (i, j). The blocks are p x q."""
    r, s = f"(i - 1)*{p} + a", f"(j - 1)*{q} + b"
    places = [f"i in 1..{m}", f"j in 1..{n}", f"a in 1..{p}", f"b in 1..{q}"]
    d.have(f"{m}*{p} >= 1 and {n}*{q} >= 1", place(d, m, p, 1, 1), place(d, n, q, 1, 1))
    with d.block(f"({left})[{r}, {s}] == ({right})[{r}, {s}]", let=places) as e:
        e.write(f"r = {r}", f"s = {s}")
        e.have(f"1 <= r <= {m}*{p} and 1 <= s <= {n}*{q}", place(e, m, p, "i", "a"), place(e, n, q, "j", "b"))
        yield e
    d.have(f"{left} == {right}", e.fact, d.use("blockwise", m=m, n=n, p=p, q=q, A=left, B=right))


def at(d, statement, **index):
    """An `all` holds at this index, and an `any` follows from it."""
    return d.rule("instance", statement)(**index)


def place(d, blocks, size, block, within):
    return d.use("block-index", m=blocks, p=size, i=block, k=within)


def kron_at(d, A, B, i="i", j="j", a="a", b="b"):
    return d.use("kron-entry", A=A, B=B, i=i, j=j, k=a, l=b)


def product_at(d, A, B, i="i", j="j"):
    return d.use("product-entry", A=A, B=B, i=i, j=j)


def diagonal_product(d):
    single = one_term(
        d, "A[i, k]*diag(v)[k, j]", "k in 1..n", "j", d.use("diagonal-entry", v="v", i="k", j="j")
    )
    d.conclude(product_at(d, "A", "diag(v)"), *single, d.use("diagonal-entry", v="v", i="j", j="j"))


def outer_entry(d):
    d.conclude(product_at(d, "u", "v.H"), *one_term(d, "u[i, k]*v.H[k, j]", "k in 1..1", 1))


def matrix_entry(d):
    d.conclude(d.use("matrix-entry-shifted", a=1, b="m", c=1, d="n", i="i", j="j", f="p, q: f(p, q)"))


def matrix_termwise(d):
    table = "(i, 1, m), (j, 1, n)"
    d.conclude(d.rule("congruence", f"matrix(f(i, j), {table}) == matrix(g(i, j), {table})"))


def one_by_one(d):
    d.conclude()


def matrix_sum_termwise(d):
    d.conclude(d.rule("congruence", "sum(F(k), k in a..b) == sum(G(k), k in a..b)"))


def matrix_sum_entry(d):
    d.write("S(t) = sum(F(k), k in a..t)", "total(t) = sum(F(k)[i, j], k in a..t)")
    matrices = d.use("matrix-sum-last", m="m", n="n", a="a", F="k: F(k)")
    entries = d.use("sum-last", a="a", f="k: F(k)[i, j]")
    with d.block("S(t)[i, j] == total(t)", let="t in integer", induction="t - a + 1") as step:
        step.have("S(t)[i, j] == ((S(t - 1) + F(t))[i, j] if a <= t else zeros(m, n)[i, j])", matrices(b="t"))
        step.conclude(entries(b="t"), step.induction(t="t - 1"))
    d.conclude(step.fact(t="b"))


def matrix_sum_single(d):
    vanishes = d.rule("instance", "all(t == c or F(t) == zeros(m, n), t in a..b)")
    with by_entries(d, "sum(F(k), k in a..b)", "F(c)", "m", "n") as e:
        others = e.have("k == c or F(k)[i, j] == zeros(m, n)[i, j]", vanishes(t="k"), let="k in a..b")
        e.conclude(
            others,
            d.use("matrix-sum-entry", m="m", n="n", a="a", b="b", i="i", j="j", F="k: F(k)"),
            d.use("sum-single", a="a", b="b", c="c", f="k: F(k)[i, j]"),
        )


def block_index(d):
    d.have("0 <= (i - 1)*p <= (m - 1)*p")
    d.have("i - 1 <= ((i - 1)*p + k - 1)/p < i")


def blockwise(d):
    with d.block(
        "any(any(t == (i - 1)*size + k, k in 1..size), i in 1..count)",
        let=["count, size in 1..", "t in 1..count*size"],
    ) as division:
        division.write("before = floor((t - 1)/size)")
        division.have("0 <= (t - 1)/size < count")
        division.have("before*size <= t - 1 < (before + 1)*size")
        division.conclude(
            d.rule("instance", "any(t == before*size + k, k in 1..size)")(k="t - before*size"),
            d.rule("instance", "any(any(t == (i - 1)*size + k, k in 1..size), i in 1..count)")(
                i="before + 1"
            ),
        )
    with by_entries(d, "A", "B", "m*p", "n*q") as e:
        e.choose(["u in 1..m", "a in 1..p"], "i == (u - 1)*p + a", division.fact(count="m", size="p", t="i"))
        e.choose(["v in 1..n", "b in 1..q"], "j == (v - 1)*q + b", division.fact(count="n", size="q", t="j"))
        hints, inner = [], "agree(({} - 1)*p + {}, ({} - 1)*q + {})"
        ranges = ["x in 1..m", "y in 1..n", "z in 1..p", "w in 1..q"]
        for k in range(4):
            names = "uvab"[:k] + "xyzw"[k:]
            statement = inner.format(names[0], names[2], names[1], names[3])
            for over in reversed(ranges[k:]):
                statement = f"all({statement}, {over})"
            hints.append(d.rule("instance", statement)(**{"xyzw"[k]: "uvab"[k]}))
        e.conclude(*hints)


def sum_by_blocks(d):
    d.write("part(i) = sum(f((i - 1)*p + k), k in 1..p)")
    with d.block("sum(f(r), r in 1..t*p) == sum(part(i), i in 1..t)", let="t in 0..", induction="t") as step:
        step.have("t == 0 or (t - 1)*p >= 0")
        step.have("t != 0 or t*p == 0")
        step.conclude(
            step.induction(t="t - 1"),
            d.use("sum-last", a=1, b="t*p", f="r: f(r)"),
            d.use("sum-last", a=1, b="t", f="i: part(i)"),
            d.use("sum-split", a=1, b="t*p", c="(t - 1)*p", f="r: f(r)"),
            d.use("sum-shift", a="(t - 1)*p + 1", b="t*p", c="(t - 1)*p", f="r: f(r)"),
        )
    d.conclude(step.fact(t="m"))


def kron_product(d):
    d.write("X = kron(A, B)", "Y = kron(C, D)")
    with by_blocks(d, "X*Y", "kron(A*C, B*D)") as e:
        e.write("term(t) = X[r, t]*Y[t, s]", "part(u) = sum(term((u - 1)*l + v), v in 1..l)")
        with e.block("part(u) == A[i, u]*C[u, j]*(B*D)[a, b]", let="u in 1..k") as part:
            factors = kron_at(d, "A", "B", j="u", b="v"), kron_at(d, "C", "D", i="u", a="v")
            left, right = "term((u - 1)*l + v)", "(A[i, u]*B[a, v])*(C[u, j]*D[v, b])"
            same_terms(part, left, right, ["v in 1..l"], *factors, place(d, "k", "l", "u", "v"))
            part.conclude(product_at(d, "B", "D", "a", "b"))
        same_terms(e, "part(u)", "A[i, u]*C[u, j]*(B*D)[a, b]", ["u in 1..k"], part.fact(u="u"))
        e.chain(
            "(X*Y)[r, s]",
            ("== sum(term(t), t in 1..k*l)", product_at(d, "X", "Y", "r", "s"), place(d, "k", "l", 1, 1)),
            ("== sum(part(u), u in 1..k)", d.use("sum-by-blocks", m="k", p="l", f="t: term(t)")),
            "== sum(A[i, u]*C[u, j], u in 1..k)*(B*D)[a, b]",
            ("== (A*C)[i, j]*(B*D)[a, b]", product_at(d, "A", "C")),
        )
        e.conclude(kron_at(d, "A*C", "B*D"))


def kron_adjoint(d):
    for flip in "HT":
        with by_blocks(d, f"kron(A, B).{flip}", f"kron(A.{flip}, B.{flip})", "n", "m", "q", "p") as e:
            e.conclude(kron_at(d, "A", "B", "j", "i", "b", "a"), kron_at(d, f"A.{flip}", f"B.{flip}"))


def kron_sum(d):
    with by_blocks(d, "kron(A + B, C)", "kron(A, C) + kron(B, C)") as e:
        e.conclude(*(kron_at(d, X, "C") for X in ("A + B", "A", "B")))
    with by_blocks(d, "kron(C, A + B)", "kron(C, A) + kron(C, B)", "p", "q", "m", "n") as e:
        e.conclude(*(kron_at(d, "C", X) for X in ("A + B", "A", "B")))


def kron_scale(d):
    for X, Y in (("c*A", "B"), ("A", "c*B")):
        with by_blocks(d, f"kron({X}, {Y})", "c*kron(A, B)") as e:
            e.have("c*kron(A, B)[r, s] == c*(A[i, j]*B[a, b])", kron_at(d, "A", "B"))
            e.conclude(kron_at(d, X, Y))


def kron_identity(d):
    with by_blocks(d, "kron(eye(m), eye(n))", "eye(m*n)", "m", "m", "n", "n") as e:
        e.have("implies(r == s, i == j)", place(d, "m", "n", "i", "a"), place(d, "m", "n", "j", "b"))
        e.have("iff(r == s, i == j and a == b)")
        e.conclude(kron_at(d, "eye(m)", "eye(n)"))


def kron_unit(d):
    with by_entries(d, "kron(eye(1), A)", "A", "m", "n") as e:
        e.conclude(kron_at(d, "eye(1)", "A", 1, 1, "i", "j"))
    with by_entries(d, "kron(A, eye(1))", "A", "m", "n") as e:
        e.conclude(kron_at(d, "A", "eye(1)", a=1, b=1))


def commutation_matrix(d):
    """P moves the row at place i of block a to place a of block i."""
    d.have("n*m >= 1", place(d, "n", "m", 1, 1))
    with d.block(
        "(P*X)[(i - 1)*n + a, s] == X[(a - 1)*m + i, s]",
        let=["X in complex matrix(n*m, n*m)", "i in 1..m", "a in 1..n", "s in 1..n*m"],
    ) as moves:
        moves.write("r = (i - 1)*n + a", "c = (a - 1)*m + i")
        moves.have("1 <= r <= n*m and floor((r - 1)/n) == i - 1", place(d, "m", "n", "i", "a"))
        moves.have("1 <= c <= n*m", place(d, "n", "m", "a", "i"))
        moves.have("mod(r - 1, n) == a - 1")
        moves.have("m*mod(r - 1, n) == m*(a - 1)")
        row = moves.have("P[r, k] == (1 if k == c else 0)", "matrix-entry", let="k in 1..n*m")
        moves.have("P[r, c]*X[c, s] == X[c, s]", row(k="c"))
        single = one_term(moves, "P[r, k]*X[k, s]", "k in 1..n*m", "c", row(k="k"))
        moves.conclude(product_at(d, "P", "X", "r", "s"), *single)
    with (
        d.block(
            "P*kron(X, Y)*P.T == kron(Y, X)", let=["X in complex matrix(n, n)", "Y in complex matrix(m, m)"]
        ) as swap,
        by_blocks(swap, "P*kron(X, Y)*P.T", "kron(Y, X)", "m", "m", "n", "n") as e,
    ):
        e.conclude(
            place(d, "n", "m", "a", "i"),
            place(d, "n", "m", "b", "j"),
            moves.fact(X="kron(X, Y)*P.T", i="i", a="a", s="s"),
            moves.fact(X="kron(X, Y).T", i="j", a="b", s="(a - 1)*m + i"),
            kron_at(d, "X", "Y", "a", "b", "i", "j"),
            kron_at(d, "Y", "X"),
        )
    units = d.use("kron-identity", m="m", n="n"), d.use("kron-identity", m="n", n="m")
    d.have("P*eye(n*m)*P.T == eye(n*m)", swap.fact(X="eye(n)", Y="eye(m)"), *units)
    d.have("P.T*P == eye(n*m)", d.use("inverse-unique", A="P", B="P.T"), d.use("inverse", A="P"))
    d.conclude(swap.fact(X="A", Y="B"))


def scalar_determinant(d, c):
    """A multiple of the identity is triangular."""
    same_terms(d, f"({c}*eye(m))[i, i]", c, ["i in 1..m"], word="prod")
    zero = d.have(f"({c}*eye(m))[i, j] == 0", let=["i in 1..m", "j in 1..i - 1"])
    triangular = d.use("determinant-triangular", A=f"{c}*eye(m)")
    d.have(f"det({c}*eye(m)) == {c}^m", zero, triangular, d.use("product-constant", n="m", z=c))


def determinant_identity(d):
    scalar_determinant(d, "1")


def determinant_scale(d):
    scalar_determinant(d, "c")
    d.conclude(d.use("determinant-product", A="c*eye(m)", B="A"))


def inverse_unique(d):
    d.have(
        "det(A)*det(B) == 1", d.use("determinant-product", A="A", B="B"), d.use("determinant-identity", m="m")
    )
    d.have("det(A) != 0 and det(B) != 0", d.use("zero-product", a="det(A)", b="det(B)"))
    d.have("inv(A)*(A*B) == inv(A)*eye(m) and (A*B)*inv(B) == eye(m)*inv(B)")
    d.have("(inv(A)*A)*B == eye(m)*B", d.use("inverse", A="A"))
    d.have("A*(B*inv(B)) == A*eye(m)", d.use("inverse", A="B"))


def sylvester(d):
    """Both sides are Schur's formula for one matrix."""
    for k in "mn":
        d.have(f"det(eye({k})) == 1", d.use("determinant-identity", m=k))
        d.have(f"inv(eye({k})) == eye({k})", d.use("inverse", A=f"eye({k})"))
    d.have("det(eye(n) - B*inv(eye(m))*(-A)) == det(eye(n) - B*eye(m)*(-A))")
    d.have("det(eye(m) - (-A)*inv(eye(n))*B) == det(eye(m) - (-A)*eye(n)*B)")
    d.write("M = block([[eye(m), -A], [B, eye(n)]])")
    schur = d.use("schur-determinant", A="eye(m)", B="-A", C="B", D="eye(n)")
    d.have("det(M) == 1*det(eye(n) - B*inv(eye(m))*(-A))", schur)
    d.have("det(M) == 1*det(eye(m) - (-A)*inv(eye(n))*B)", schur)


def rank_sides(d):
    bound = d.use("sum-monotone", a=1, b="min(m, n)", f="j: 1 if sigma(A, j) > 0 else 0", g="j: 1")
    d.conclude(d.use("rank-count", A="A"), bound)


def rank_product(d):
    """A factor stretches each eigenvalue of the Gram matrix by at most the square of its norm."""
    d.write("r = rank(A*B)")
    d.have("r <= min(m, n)", d.use("rank-sides", A="A*B"))
    for X, Y in (("A", "B"), ("B.H", "A.H")):
        d.have(f"r == 0 or eig(({X}*{Y})*({X}*{Y}).H, r) > 0", d.use("rank-eigenvalues", A="A*B", j="r"))
        d.have(f"r == 0 or eig({X}*{X}.H, r) > 0", d.use("gram-product", A=X, B=Y, j="r"))
    d.conclude(d.use("rank-eigenvalues", A="A", j="r"), d.use("rank-eigenvalues", A="B", j="r"))


def rank_gram(d):
    """By Penrose's conditions, a matrix is a multiple of its Gram matrix."""
    for X in ("A", "A.H"):
        P = f"pinv({X})"
        d.have(f"{X}*({P}*{X}).H == {X}*({P}*{X}) and {X}*{P}*{X} == {X}", d.use("penrose", A=X))
        products = d.use("rank-product", A=f"{X}*{X}.H", B=f"{P}.H"), d.use("rank-product", A=X, B=f"{X}.H")
        d.have(f"rank({X}) <= rank({X}*{X}.H) <= rank({X}.H)", *products)
    d.conclude(d.use("rank-sides", A="A"))


def rank_determinant(d):
    d.have("implies(sigma_min(A) > 0, sigma_min(A)^m > 0)", d.use("power-sign", x="sigma_min(A)", p="m"))
    d.have("implies(det(A) == 0, abs(det(A)) == 0)", d.use("modulus", z="det(A)"))
    d.conclude(
        d.use("determinant-bounds", A="A"),
        d.use("inverse-norm", A="A"),
        d.use("rank-singular-values", A="A", j="m"),
        d.use("rank-sides", A="A"),
    )


def rank_sum(d):
    d.write("i = rank(A) + 1", "j = rank(B) + 1")
    d.conclude(
        d.use("singular-values-sum", A="A", B="B", i="i", j="j"),
        d.use("rank-singular-values", A="A", j="i"),
        d.use("rank-singular-values", A="B", j="j"),
        d.use("rank-singular-values", A="A + B", j="i + j - 1"),
        d.use("rank-sides", A="A + B"),
    )
