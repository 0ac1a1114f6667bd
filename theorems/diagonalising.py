"""The spectral theorem, and what follows from it."""

from determinants import block_diagonal
from matrices import at, by_entries, kron_at, place, product_at
from multisets import in_any_order, listed, ordered, squared, squares
from spectra import annulled
from steps import one_term, same_terms


def unit_entry(d, t, i):
    return d.use("matrix-entry", m="m", n=1, i=i, j=1, f=f"p, q: 1 if p == {t} else 0")


def null_vector(d, B):
    """For a singular B, chooses a unit x with B*x == 0: a scaled column of the projection on its kernel."""
    annulled(d, B, "N", "m")
    d.choose("g, h in 1..m", "N[g, h] != 0", d.use("entrywise", A="N", B="zeros(m, m)"))
    d.write("y = N*unit(h)", "length = sqrt(dot(y, y))")
    d.have("N[g, h]*unit(h)[h] == N[g, h]*1", unit_entry(d, "h", "h"))
    single = one_term(d, "N[g, i]*unit(h)[i]", "i in 1..m", "h", unit_entry(d, "h", "i"))
    d.have("y[g] != zeros(m, 1)[g]", product_at(d, "N", "unit(h)", "g", 1), *single)
    d.have("dot(y, y) > 0", d.use("null-column", A="y", i="g", j=1))
    d.have("length > 0 and length^2 == dot(y, y)", d.use("real-root", x="dot(y, y)"))
    d.have(f"(({B})*N)*unit(h)/length == zeros(m, m)*unit(h)/length")
    scaled = d.have("(1/c)^2*s == 1", let=["c in (0, oo)", "s in complex"], assume="c^2 == s")
    chosen = f"dot(x, x) == 1 and ({B})*x == zeros(m, 1)"
    found = at(d, f"any({chosen}, x in complex vector(m))", x="y/length")
    d.choose("x in complex vector(m)", chosen, found, scaled(c="length", s="dot(y, y)"))


def next_eigenvector(d, A):
    """Chooses a unit vector x with A*x == mu*x that is orthogonal to the eigenvectors in Q.

    P projects on what Q leaves. A shift makes A definite there, so that the top of P*S*P lies in that range.
    """
    d.write(f"shift = 1 - eig_min({A})", f"S = {A} + shift*eye(m)", "C = P*S*P", "o = zeros(m, 1)")
    bounded = d.use("eigenvalue-bounds", A=A, t=f"eig_min({A})")
    d.have("is_psd(C - P*P.H)", bounded, d.use("semidefinite-congruence", A="S - eye(m)", X="P"))
    d.have("norm(P)^2 > 0", d.use("norm-definite", A="P"), *squares(d, "norm(P)", 0))
    d.write("top = eig_max(C)", "mu = top - shift")
    d.have("top > 0", d.use("eigenvalues-monotone", A="P*P.H", B="C", j=1), squared(d, "P", 1))
    root = d.use("eigenvalue-root", A="C", z="top"), at(d, "any(eig(C, i) == top, i in 1..m)", i=1)
    d.have("det(C - top*eye(m)) == 0", *root)
    null_vector(d, "C - top*eye(m)")
    d.have("C*x == top*x and 1/top*top == 1", d.use("divide", a="1/top", b="top", c=1))
    d.chain(
        "1*(Q.H*x)",
        "== (1/top*top)*(Q.H*x)",
        "== 1/top*Q.H*(top*x)",
        "== 1/top*Q.H*(C*x)",
        "== 1/top*(P*Q).H*S*P*x",
        "== 1/top*zeros(m, m).H*S*P*x",
    )
    d.chain("P*x", "== x - Q*(Q.H*x)", "== x - Q*o")
    d.chain(f"({A}*Q).H*x", "== (Q*diag(w)).H*x", "== diag(w)*(Q.H*x)", "== diag(w)*o")
    d.chain(
        "mu*x",
        "== top*x - shift*x",
        "== P*S*(P*x) - shift*x",
        "== P*S*x - shift*x",
        f"== {A}*x - Q*(({A}*Q).H*x) - shift*Q*(Q.H*x)",
        f"== {A}*x - Q*o - shift*Q*o",
    )


def one_more_column(d, A, cells):
    """From Q and w, whose first t - 1 columns and entries are eigenvectors and eigenvalues, makes R and u."""
    d.write("E = diag(first(t - 1))", "P = eye(m) - Q*Q.H", "e = unit(t)")
    empty = d.use("null-column", A="Q", i="i", j="b"), cells(t="t - 1", i="b", b="b")
    vacant = d.have("Q[i, b] == 0", *empty, let=["i in 1..m", "b in t..m"])
    with by_entries(d, "Q*E", "Q", "m", "m", j="b") as e:
        e.have("first(t - 1)[b] == (1 if b < t else 0)", "matrix-entry")
        e.conclude(d.use("diagonal-product", A="Q", v="first(t - 1)", i="i", j="b"), vacant(i="i", b="b"))
    d.chain("P*Q", "== Q - Q*(Q.H*Q)", "== Q - Q")
    d.have("E[m, m] != eye(m)[m, m]", cells(t="t - 1", i="m", b="m"))
    d.have("P != zeros(m, m)", d.use("inverse-unique", A="Q", B="Q.H"), d.use("inverse", A="Q"))
    next_eigenvector(d, A)
    d.write("R = Q + x*e.H", "u = matrix(mu if p == t else w[p], (p, 1, m), (q, 1, 1))")
    d.chain(
        "R.H*R",
        "== Q.H*Q + (Q.H*x)*e.H + e*(Q.H*x).H + dot(x, x)*(e*e.H)",
        "== E + o*e.H + e*o.H + 1*(e*e.H)",
    )
    with by_entries(d, "E + e*e.H", "diag(first(t))", "m", "m", j="b") as e:
        entries = *(cells(t=t, i="i", b="b") for t in ("t", "t - 1")), *(unit_entry(d, "t", i) for i in "ib")
        e.conclude(*entries, d.use("outer-entry", u="e", v="e", i="i", j="b"))
    d.have(f"{A}*Q + ({A}*x)*e.H == Q*diag(w) + (mu*x)*e.H")
    with by_entries(d, "Q*diag(w) + (mu*x)*e.H", "R*diag(u)", "m", "m", j="b") as e:
        e.have("u[b] == (mu if b == t else w[b])", "matrix-entry")
        outer = d.use("outer-entry", u="x", v="e", i="i", j="b"), unit_entry(d, "t", "b")
        e.have("(x*e.H)[i, b] == (x[i]*1 if b == t else x[i]*0)", *outer)
        column = vacant(i="i", b="b")
        e.have(
            "Q[i, b]*w[b] + mu*(x*e.H)[i, b] == (0*w[b] + mu*x[i] if b == t else Q[i, b]*w[b] + mu*0)", column
        )
        e.have("R[i, b]*u[b] == (x[i]*mu if b == t else Q[i, b]*w[b])", column)
        e.conclude(*(d.use("diagonal-product", A=Z, v=y, i="i", j="b") for Z, y in ("Qw", "Ru")))


def diagonalised(d, A):
    """The spectral theorem: chooses a unitary U and a real v with A*U == U*diag(v), a column at a time.

    A lemma cannot say that a matrix exists, so each proof that needs an eigenbasis builds its own.
    """
    d.write(
        "first(t) = matrix(1 if p <= t else 0, (p, 1, m), (q, 1, 1))",
        "unit(t) = matrix(1 if p == t else 0, (p, 1, m), (q, 1, 1))",
        f"so_far(t, Z, values) = Z.H*Z == diag(first(t)) and {A}*Z == Z*diag(values)",
    )
    with d.block(
        "diag(first(t))[i, b] == (1 if i == b <= t else 0)", let=["t in integer", "i, b in 1..m"]
    ) as cells:
        cells.have("first(t)[i] == (1 if i <= t else 0)", "matrix-entry")
        cells.conclude(d.use("diagonal-entry", v="first(t)", i="i", j="b"))
    some = "any(any(so_far(t, Z, values), values in vector(m)), Z in complex matrix(m, m))"

    def witnessed(step, Z, values):
        step.conclude(
            at(d, some, Z=Z), at(d, f"any(so_far(t, {Z}, values), values in vector(m))", values=values)
        )

    with d.block(some, let="t in 0..m", induction="t") as step:
        with step.block(some, assume="t == 0") as start:
            with by_entries(start, "diag(first(t))", "zeros(m, m)", "m", "m", j="b") as e:
                e.conclude(cells.fact(t="t", i="i", b="b"))
            witnessed(start, "zeros(m, m)", "zeros(m, 1)")
        with step.block(some, assume="t > 0") as more:
            more.choose(
                ["Q in complex matrix(m, m)", "w in vector(m)"],
                "so_far(t - 1, Q, w)",
                step.induction(t="t - 1"),
            )
            one_more_column(more, A, cells.fact)
            witnessed(more, "R", "u")
    d.choose(["U in complex matrix(m, m)", "v in vector(m)"], "so_far(m, U, v)", step.fact(t="m"))
    with by_entries(d, "diag(first(m))", "eye(m)", "m", "m", j="b") as e:
        e.conclude(cells.fact(t="m", i="i", b="b"))
    d.have(
        "U.H*U == eye(m) and U*U.H == eye(m)",
        d.use("inverse-unique", A="U.H", B="U"),
        d.use("inverse", A="U.H"),
    )
    d.chain(f"U.H*({A}*U)", "== U.H*(U*diag(v))", "== (U.H*U)*diag(v)", "== eye(m)*diag(v)")
    d.have(f"same_values(eigenvalues({A}), v)", d.use("eigenbasis", A=A, U="U", v="v"))


def eigenbasis(d):
    with d.block("det(A - z*eye(m)) == prod(v[i] - z, i in 1..m)", let="z in 1..m") as polynomial:
        polynomial.write("D = diag(v) - z*eye(m)")
        polynomial.have("U.H*A*U - z*(U.H*U) == D")
        entry = d.use("diagonal-entry", v="v", i="i")
        same_terms(polynomial, "D[i, i]", "v[i] - z", ["i in 1..m"], entry(j="i"), word="prod")
        below = polynomial.have("D[i, j] == 0", entry(j="j"), let=["i in 1..m", "j in 1..i - 1"])
        similar = d.use("determinant-similar", A="A - z*eye(m)", S="U.H", T="U")
        polynomial.conclude(below, d.use("determinant-triangular", A="D"), similar)
    d.conclude(polynomial.fact, d.use("eigenvalues-by-roots", A="A", v="v"))


def powers_diagonalised(d):
    """After `diagonalised`: the entries of U.H*A^t*U."""
    with d.block(
        "(U.H*A^t*U)[i, j] == (v[i]^t if i == j else 0)", let=["t in 0..", "i, j in 1..m"], induction="t"
    ) as step:
        step.have("t > 0 or (U.H*A^t*U)[i, j] == (U.H*A^0*U)[i, j] == eye(m)[i, j] and v[i]^t == v[i]^0")
        with step.block("(U.H*A^t*U)[i, j] == (v[i]^t if i == j else 0)", assume="t > 0") as later:
            later.have("U.H*A^t*U == U.H*(A^(t - 1)*A)*U", d.use("matrix-power-step", A="A", k="t - 1"))
            later.have("U.H*A^(t - 1)*(A*U) == U.H*A^(t - 1)*(U*diag(v))")
            later.have(
                "(U.H*A^(t - 1)*U)[i, j]*v[j] == (v[i]^(t - 1)*v[i] if i == j else 0*v[j])",
                step.induction(t="t - 1"),
            )
            scaled = d.use("diagonal-product", A="U.H*A^(t - 1)*U", v="v", i="i", j="j")
            later.conclude(scaled, d.use("power-step", z="v[i]", n="t - 1"))
    return step.fact


def kronecker_polynomial(d):
    """In an eigenbasis of A, and with the factors exchanged, the matrix is block diagonal."""
    diagonalised(d, "A")
    powers = powers_diagonalised(d)
    d.write(
        "P = matrix(1 if j == m*mod(i - 1, n) + floor((i - 1)/n) + 1 else 0, (i, 1, n*m), (j, 1, n*m))",
        "K = kron(eye(n), U)",
        "L = kron(eye(n), U.H)",
        "M = sum(kron(B(k), A^k), k in 0..d)",
        "T(k) = kron(U.H*A^k*U, B(k))",
    )
    d.have("n*m >= 1", place(d, "n", "m", 1, 1))
    d.have("P.T*P == eye(n*m)", d.use("commutation-matrix", A="eye(n)", B="A"))
    d.have(
        "K*L == eye(n*m)",
        d.use("kron-product", A="eye(n)", B="U", C="eye(n)", D="U.H"),
        d.use("kron-identity", m="n", n="m"),
    )
    each = d.have(
        "P*(L*kron(B(k), A^k)*K)*P.T == T(k)",
        d.use("kron-product", A="eye(n)", B="U.H", C="B(k)", D="A^k"),
        d.use("kron-product", A="B(k)", B="U.H*A^k", C="eye(n)", D="U"),
        d.use("commutation-matrix", A="B(k)", B="U.H*A^k*U"),
        let="k in 0..d",
    )
    equal = d.use(
        "matrix-sum-termwise", m="n*m", n="n*m", a=0, b="d", F="k: P*L*kron(B(k), A^k)*K*P.T", G="k: T(k)"
    )
    similar = (
        d.use("determinant-similar", A="M", S="L", T="K"),
        d.use("determinant-similar", A="L*M*K", S="P", T="P.T"),
    )
    d.have("det(M) == det(sum(T(k), k in 0..d))", each, equal, *similar)
    with block_diagonal(d, "sum(T(k), k in 0..d)", "sum(v[i]^k*B(k), k in 0..d)") as e:
        e.write("delta = 1 if i == j else 0")
        with e.block("T(k)[r, s] == delta*(v[i]^k*B(k))[a, b]", let="k in 0..d") as term:
            term.have("(U.H*A^k*U)[i, j] == delta*v[i]^k", powers(t="k", i="i", j="j"))
            term.have("T(k)[r, s] == (delta*v[i]^k)*B(k)[a, b]", kron_at(d, "U.H*A^k*U", "B(k)"))
        same_terms(e, "T(k)[r, s]", "delta*(v[i]^k*B(k))[a, b]", ["k in 0..d"], term.fact(k="k"))
        e.have(
            "sum(T(k), k in 0..d)[r, s] == delta*part(i)[a, b]",
            d.use("matrix-sum-entry", m="n*m", n="n*m", a=0, b="d", i="r", j="s", F="k: T(k)"),
            d.use("matrix-sum-entry", m="n", n="n", a=0, b="d", i="a", j="b", F="k: v[i]^k*B(k)"),
            d.use("multiply", a="part(i)[a, b]", b="sum((v[i]^k*B(k))[a, b], k in 0..d)", c="delta"),
        )
    d.write("mode(j) = sum(eig(A, j)^k*B(k), k in 0..d)")
    equal = d.use(
        "matrix-sum-termwise", m="n", n="n", a=0, b="d", F="k: eig(A, j)^k*B(k)", G="k: v[i]^k*B(k)"
    )
    with (
        d.block("eig(A, j) != v[i] or det(mode(j)) == det(part(i))", let="j, i in 1..m") as alike,
        alike.block("mode(j) == part(i)", assume="eig(A, j) == v[i]") as same,
    ):
        same.conclude(same.have("eig(A, j)^k*B(k) == v[i]^k*B(k)", let="k in 0..d"), equal)
    d.conclude(
        alike.fact,
        d.use("same-values-totals", u="eigenvalues(A)", v="v", f="j: det(mode(j))", g="i: det(part(i))"),
    )


def pseudo_inverse_singular_values(d):
    """The Gram matrices G of A and K of its pseudo-inverse share an eigenbasis, with reciprocal values."""
    d.write("J = pinv(A)", "G = A*A.H", "K = J.H*J", "r = rank(A)")
    d.have("A*J*A == A and J*A*J == J and (A*J).H == A*J and (J*A).H == J*A", d.use("penrose", A="A"))
    d.chain("K*G", "== J.H*(J*A)*A.H", "== J.H*(J*A).H*A.H", "== (A*(J*A*J)).H", "== (A*J).H", "== A*J")
    d.chain("(K*G)*G", "== (A*J)*G", "== (A*J*A)*A.H", "== G")
    d.chain("K*(K*G)", "== K*(A*J)", "== J.H*(J*A*J)", "== K")
    diagonalised(d, "G")
    d.write("W = U.H*K*U")
    d.chain(
        "W*diag(v)*diag(v)",
        "== U.H*K*(U*diag(v))*diag(v)",
        "== U.H*K*(G*U)*diag(v)",
        "== U.H*K*G*(U*diag(v))",
        "== U.H*K*G*(G*U)",
        "== U.H*((K*G)*G)*U",
        "== U.H*G*U",
    )
    d.chain("U.H*K*K*U*diag(v)", "== U.H*K*K*(U*diag(v))", "== U.H*K*K*(G*U)", "== U.H*(K*(K*G))*U", "== W")
    entry = listed(d, "w", "(1/v[i] if v[i] != 0 else 0)")
    solved = d.have(
        "x == (y/t^2 if t != 0 else 0)",
        let=["x, z in complex", "y, t in real"],
        assume=["x*t*t == y", "x == z*t"],
    )
    with d.block("W[i, h] == diag(w)[i, h]", let="i, h in 1..m") as e:
        scaled = d.use("diagonal-product", v="v", i="i", j="h")
        e.have("W[i, h]*v[h]*v[h] == diag(v)[i, h]", scaled(A="W"), scaled(A="W*diag(v)"))
        e.have("W[i, h] == (U.H*K*K*U)[i, h]*v[h]", scaled(A="U.H*K*K*U"))
        e.have(
            "W[i, h] == (diag(v)[i, h]/v[h]^2 if v[h] != 0 else 0)",
            solved(x="W[i, h]", y="diag(v)[i, h]", z="(U.H*K*K*U)[i, h]", t="v[h]"),
        )
        e.conclude(entry(i="i"), *(d.use("diagonal-entry", v=x, i="i", j="h") for x in "vw"))
    d.have("W == diag(w)", e.fact, d.use("entrywise", A="W", B="diag(w)"))
    d.have("same_values(eigenvalues(K), w)", d.use("eigenbasis", A="K", U="U", v="w"))
    d.have("r <= min(m, n)", d.use("rank-sides", A="A"))
    d.write("over(x) = 1/x if x != 0 else 0")
    listing = listed(d, "f", "(over(eig(G, r + 1 - i)) if i <= r else 0)")
    positive = d.use("rank-eigenvalues", A="A")
    with d.block("det(K - k*eye(m)) == prod(f[i] - k, i in 1..m)", let="k in 1..m") as polynomial:
        same_terms(polynomial, "w[i] - k", "over(v[i]) - k", ["i in 1..m"], entry(i="i"), word="prod")
        same_terms(
            polynomial, "f[i] - k", "over(eig(G, 1 + r - i)) - k", ["i in 1..r"], listing(i="i"), word="prod"
        )
        same_terms(
            polynomial,
            "f[i + r] - k",
            "over(eig(G, i + r)) - k",
            ["i in 1..m - r"],
            listing(i="i + r"),
            positive(j="i + r"),
            word="prod",
        )
        polynomial.chain(
            "det(K - k*eye(m))",
            (
                "== prod(w[i] - k, i in 1..m)",
                d.use("linear-determinant", A="K", b=1, c="-k"),
                in_any_order(d, "eigenvalues(K)", "w", "{} - k"),
            ),
            (
                "== prod(over(eig(G, i)) - k, i in 1..m)",
                in_any_order(d, "eigenvalues(G)", "v", "over({}) - k"),
            ),
        )
        cuts = (d.use("product-cut", a=1, b="m", c="r", f=f"i: {x} - k") for x in ("f[i]", "over(eig(G, i))"))
        polynomial.conclude(*cuts, d.use("product-reversed", a=1, b="r", f="i: over(eig(G, i)) - k"))
    reverses = d.have("1/y >= 1/x > 0", let="x, y in real", assume="x >= y > 0")
    with d.block("f[i] >= f[i + 1]", let="i in 1..m - 1") as falls:
        falls.conclude(
            *(listing(i=i) for i in ("i", "i + 1")),
            positive(j="r + 1 - i"),
            ordered(d, "G", "r - i", "r + 1 - i"),
            reverses(x="eig(G, r - i)", y="eig(G, r + 1 - i)"),
        )
    d.have("eig(K, j) == f[j]", polynomial.fact, falls.fact, d.use("eigenvalues-by-roots", A="K", v="f"))
    d.write("s = sigma(A, r + 1 - j)")
    d.have(
        "sigma(J, j)^2 == 1/s^2 and s^2 > 0",
        listing(i="j"),
        positive(j="r + 1 - j"),
        squared(d, "J", "j"),
        squared(d, "A", "r + 1 - j"),
    )
    root = d.have("x*y == 1", let="x, y in [0, oo)", assume=["x^2 == 1/y^2", "y^2 > 0"])
    d.conclude(root(x="sigma(J, j)", y="s"))
