"""Lemma 3.9 and equations (25) to (28): the changes of basis that separate the modes."""

import referee

from .modes import BANDS
from .termwise import entrywise, matrix_termwise


@referee.proof("hermitian-rotation")
def hermitian_rotation(d):
    d.write(*BANDS, "V = U*L*U.H")
    with d.block(
        "Q*kron(B, X)*Q.H == kron(B, U*X*U.H)", let=["B in complex matrix(n, n)", "X in complex matrix(m, m)"]
    ) as rotated:
        rotated.conclude(
            d.use("kron-adjoint", A="eye(n)", B="U"),
            d.use("kron-product", A="eye(n)", B="U", C="B", D="X"),
            d.use("kron-product", A="B", B="U*X", C="eye(n)", D="U.H"),
        )
    d.have("U*U.H + U*L*(U.H*U)*L*U.H == U*U.H + U*L*eye(m)*L*U.H")
    d.have("eye(m) + V*V.H == U*(eye(m) + L^2)*U.H")
    blocks = (("eye(n)", "eye(m) + L^2"), ("up", "L"), ("down", "L"))
    d.have(
        "M*M.H == " + " + ".join(f"Q*kron({band}, {block})*Q.H" for band, block in blocks),
        d.use("block-gram", n="n", m="m", W="V"),
        *(rotated.fact(B=band, X=block) for band, block in blocks),
    )


@referee.proof("regrouping")
def regrouping(d):
    """The perfect shuffle exchanges the factors of each term."""
    left, right = "kron(corner(k), band(k))", "P*kron(band(k), corner(k))*P.T"
    swap = d.use("commutation-matrix", n="n", m="m", A="band(k)", B="corner(k)")
    d.have("n*m >= 1")
    matrix_termwise(d, left, right, 1, "m", d.have(f"{left} == {right}", swap, let="k in 1..m"))
    d.conclude(swap(A="eye(n)", B="eye(m)"))


@referee.proof("printed-permutation")
def printed_permutation(d):
    """In the first n rows, j - 1 is its own remainder on division by n."""
    d.have("j <= n*m")
    d.have("0 <= (j - 1)/n < 1")
    d.have("floor((j - 1)/n) == 0")
    entry = "u, v: 1 if v == m*mod(u - 1, n) + floor((u - 1)/n) + 1 else 0"
    d.conclude(d.use("matrix-entry", f=entry, m="n*m", n="n*m", i="j", j="k"))


def corners_add_up(d):
    d.write("first(r) = matrix(1 if i == j and i <= r else 0, (i, 1, m), (j, 1, m))")
    partial = "sum(kron(eye(n), corner(k)), (k, 1, r)) == kron(eye(n), first(r))"
    with d.block(partial, let="r in 1..m", induction="r") as b:
        with entrywise(b, "first(r)", "first(r - 1) + corner(r)", "m", "m") as entry:
            entry.have("first(r)[i, j] == first(r - 1)[i, j] + corner(r)[i, j]")
        last = d.use("matrix-sum-last", F="k: kron(eye(n), corner(k))", a=1, m="n*m", n="n*m")
        with b.block(partial, assume="r == 1") as one:
            with entrywise(one, "first(r)", "corner(r)", "m", "m"):
                pass
            one.have(
                "sum(kron(eye(n), corner(k)), (k, 1, r)) == zeros(n*m, n*m) + kron(eye(n), corner(r))",
                last(b="r"),
                last(b="r - 1"),
            )
        b.conclude(
            last(b="r"),
            b.induction(r="r - 1"),
            d.use("kron-sum", A="first(r - 1)", B="corner(r)", C="eye(n)"),
        )
    with entrywise(d, "first(m)", "eye(m)", "m", "m"):
        pass
    d.have(
        "sum(kron(eye(n), corner(k)), (k, 1, m)) == eye(n*m)",
        b.fact(r="m"),
        d.use("kron-identity", m="n", n="m"),
    )


def corner_picks_mode(d):
    """E = corner(k) has E L = x E for x = L[k, k], so in each block of G it puts x for L."""
    d.write("E = corner(k)", "x = L[k, k]")
    with entrywise(d, "E*L", "x*E", "m", "m") as entry:
        off_diagonal = d.use("all-instance", a=1, b="m")
        entry.have(
            "k == j or L[k, j] == 0",
            off_diagonal(P="p: all(p == q or L[p, q] == 0, (q, 1, m))", c="k"),
            off_diagonal(P="q: k == q or L[k, q] == 0", c="j"),
        )
        entry.have("E[i, k]*L[k, j] == x*E[i, j]")
        others = entry.have("p == k or E[i, p]*L[p, j] == 0", let="p in 1..m")
        entry.have(
            "(E*L)[i, j] == E[i, k]*L[k, j]",
            others,
            d.use("product-entry", A="E", B="L", i="i", j="j"),
            d.use("sum-single", f="p: E[i, p]*L[p, j]", a=1, b="m", c="k"),
        )
    d.have("E + (E*L)*L == E + (x*E)*L and E + x*(E*L) == E + x*(x*E)")
    d.have("E*(eye(m) + L^2) == (1 + x^2)*E")
    blocks = (("eye(n)", "(eye(m) + L^2)", "(1 + x^2)"), ("up", "L", "x"), ("down", "L", "x"))
    for band, block, factor in blocks:
        d.have(
            f"kron(eye(n), E)*kron({band}, {block}) == kron({factor}*{band}, E)",
            d.use("kron-product", A="eye(n)", B="E", C=band, D=block),
            d.use("kron-scale", c=factor, A=band, B="E"),
        )
    d.have(
        "kron(mode(x), E) == "
        + " + ".join(f"kron(eye(n), E)*kron({band}, {block})" for band, block, _ in blocks),
        d.use("mode-parts", n="n", x="x"),
        d.use("kron-sum", A="(1 + x^2)*eye(n)", B="x*up", C="E"),
        d.use("kron-sum", A="(1 + x^2)*eye(n) + x*up", B="x*down", C="E"),
    )


@referee.proof("factorization-repair")
def factorization(d):
    """The rotated matrix G is the sum over k of kron(mode, corner), whose factors the shuffle exchanges."""
    d.write(*BANDS, "G = block_tridiag(eye(m) + L^2, L, L, n)")
    d.have("n*m >= 1")
    left, right = "kron(corner(k), mode(L[k, k]))", "P*(kron(eye(n), corner(k))*G)*P.T"
    with d.block(f"{left} == {right}", let="k in 1..m") as term:
        corner_picks_mode(term)
        term.conclude(d.use("commutation-matrix", n="n", m="m", A="mode(x)", B="E"))
    matrix_termwise(d, left, right, 1, "m", term.fact)
    corners_add_up(d)
    d.have("P*sum(kron(eye(n), corner(k)), (k, 1, m))*G*P.T == P*eye(n*m)*G*P.T")
    d.have("P.H*D*P == P.H*(P*G*P.T)*P")
    d.have(
        "(P.T*P)*G*(P.T*P) == eye(n*m)*G*eye(n*m)",
        d.use("commutation-matrix", n="n", m="m", A="eye(n)", B="eye(m)"),
    )
    d.have("M*M.H == Q*(P.H*D*P)*Q.H", d.use("hermitian-rotation", n="n", m="m", U="U", L="L"))
