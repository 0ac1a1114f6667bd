"""Lemma 3.9 and equations (25) to (28): the changes of basis that separate the modes."""

import referee

from .blocks import mixed
from .modes import BANDS


def shuffle(d, A="eye(n)", B="eye(m)"):
    """P*kron(A, B)*P.T == kron(B, A), and P is orthogonal."""
    return d.use("commutation-matrix", A=A, B=B)


@referee.proof("hermitian-rotation")
def hermitian_rotation(d):
    d.write(*BANDS, "V = U*L*U.H")
    rotated = d.have(
        "Q*kron(B, X)*Q.H == kron(B, U*X*U.H)",
        "kron-adjoint",
        mixed(d, "eye(n)", "U", "B", "X"),
        mixed(d, "B", "U*X", "eye(n)", "U.H"),
        let=["B in complex matrix(n, n)", "X in complex matrix(m, m)"],
    )
    d.have("eye(m) + V*V.H == U*(eye(m) + L^2)*U.H")
    blocks = (("eye(n)", "eye(m) + L^2"), ("up", "L"), ("down", "L"))
    total = " + ".join(f"Q*kron({band}, {block})*Q.H" for band, block in blocks)
    d.have(
        f"M*M.H == {total}", d.use("block-gram", W="V"), *(rotated(B=band, X=block) for band, block in blocks)
    )


@referee.proof("regrouping")
def regrouping(d):
    """The perfect shuffle exchanges the factors of each term."""
    d.have("n*m >= 1")
    d.conclude(shuffle(d), shuffle(d, "band(k)", "corner(k)"))


@referee.proof("printed-permutation")
def printed_permutation(d):
    """In the first n rows, j - 1 is its own remainder on division by n."""
    d.have("j <= n*m and 0 <= (j - 1)/n < 1")
    d.have("floor((j - 1)/n) == 0")


def corners_add_up(d):
    d.write("first(r) = matrix(1 if i == j and i <= r else 0, (i, 1, m), (j, 1, m))", "I = eye(n)")
    d.have("first(0) == zeros(m, m) and first(m) == eye(m)")
    with d.block("kron(I, first(k)) == kron(I, first(k - 1)) + kron(I, corner(k))", let="k in 1..m") as step:
        step.have("first(k) == first(k - 1) + corner(k)")
        step.conclude(d.use("kron-sum", A="first(k - 1)", B="corner(k)", C="I"))
    d.have("kron(I, first(0)) == zeros(n*m, n*m)", d.use("kron-scale", c=0, A="I", B="first(0)"))
    d.have("kron(I, first(m)) == eye(n*m)", d.use("kron-identity", m="n", n="m"))
    telescoping = d.use("matrix-telescoping", G="k: kron(I, first(k - 1))")
    d.have("sum(kron(I, corner(k)), (k, 1, m)) == eye(n*m)", telescoping, step.fact(k="k"))


def corner_picks_mode(d):
    """E = corner(k) has E L = x E for x = L[k, k], so in each block of G it puts x for L."""
    d.write("E = corner(k)", "x = L[k, k]")
    with d.block("(E*L)[i, j] == x*E[i, j]", let="i, j in 1..m") as entry:
        entry.have("k == j or L[k, j] == 0", d.use("all-instance", c="k"), d.use("all-instance", c="j"))
        entry.have("(E*L)[i, j] == E[i, k]*L[k, j]", "product-entry", d.use("sum-single", c="k"))
    d.have("E*L == x*E", entry.fact)
    d.have("E*(eye(m) + L^2) == (1 + x^2)*E")
    blocks = (("eye(n)", "(eye(m) + L^2)", "(1 + x^2)"), ("up", "L", "x"), ("down", "L", "x"))
    for band, block, factor in blocks:
        states = f"kron(eye(n), E)*kron({band}, {block}) == kron({factor}*{band}, E)"
        d.have(states, "kron-product", "kron-scale")
    sums = (
        d.use("kron-sum", A=A, B=B, C="E")
        for A, B in [("(1 + x^2)*eye(n)", "x*up"), ("(1 + x^2)*eye(n) + x*up", "x*down")]
    )
    total = " + ".join(f"kron(eye(n), E)*kron({band}, {block})" for band, block, _ in blocks)
    d.have(f"kron(mode(x), E) == {total}", d.use("mode-parts", n="n", x="x"), *sums)


@referee.proof("factorization-repair")
def factorization(d):
    """The rotated matrix G is the sum over k of kron(mode, corner), whose factors the shuffle exchanges."""
    d.write(*BANDS, "G = block_tridiag(eye(m) + L^2, L, L, n)")
    d.have("n*m >= 1")
    with d.block(
        "kron(corner(k), mode(L[k, k])) == P*kron(eye(n), corner(k))*G*P.T", let="k in 1..m"
    ) as term:
        corner_picks_mode(term)
        term.conclude(shuffle(d, "mode(x)", "E"))
    d.have("D == P*sum(kron(eye(n), corner(k)), (k, 1, m))*G*P.T", term.fact)
    corners_add_up(d)
    d.have("P.H*D*P == G", shuffle(d))
    d.conclude("hermitian-rotation")
