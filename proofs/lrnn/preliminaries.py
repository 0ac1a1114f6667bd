"""Section 2 of the first paper: singular values, the pseudo-inverse and Gerschgorin's discs."""

import referee


def full_rank(d):
    d.have("rank(M) == m", "rank-gram", "rank-determinant")


@referee.proof("right-inverse-repair")
def right_inverse(d):
    """Penrose's equations give P G = M* for the Gram matrix G, which is invertible."""
    d.have("pinv(M)*M*M.H == M.H", "penrose")


@referee.proof("gram-eigenvalues")
def gram_eigenvalues(d):
    d.conclude("singular-values-squared")


@referee.proof("spectral-radius-is-norm-repair")
def spectral_radius(d):
    d.conclude("spectral-radius-bound")


@referee.proof("pseudo-inverse-norm-repair")
def pseudo_inverse_norm(d):
    full_rank(d)
    d.have("norm(pinv(M))*sigma_min(M) == 1", d.use("pseudo-inverse-singular-values", A="M", j=1))


@referee.proof("condition-number")
def condition_number(d):
    full_rank(d)
    d.have("sigma_min(M) > 0", "rank-singular-values")
    d.conclude("pseudo-inverse-norm-repair")


@referee.proof("generalized-determinant")
def generalized_determinant(d):
    """The determinant is the product of the eigenvalues, which are the squared singular values."""
    d.write("S = prod(sigma(M, j), (j, 1, m))")
    squares = d.use("singular-values-squared", A="M", j="j")
    d.have("det(M*M.H) == prod(sigma(M, j)*sigma(M, j), (j, 1, m))", "eigenvalue-totals", squares)
    d.have("det(M*M.H) == S^2", d.use("product-split", f="j: sigma(M, j)", g="j: sigma(M, j)"))
    d.have("gendet(M) == S and S >= 0", "product-monotone")


@referee.proof("pseudo-inverse-volume")
def pseudo_inverse_volume(d):
    """Taken from opposite ends, the singular values of M and of its pseudo-inverse cancel in pairs."""
    full_rank(d)
    d.write("pairs = prod(sigma(pinv(M), j)*sigma(M, 1 + m - j), (j, 1, m))")
    d.have("pairs == 1", "pseudo-inverse-singular-values", d.use("product-constant", z=1, n="m"))
    backwards = d.use("product-reversed", f="j: sigma(M, j)", a=1, b="m")
    d.have("gendet(pinv(M))*gendet(M) == pairs", "product-split", backwards)


@referee.proof("gerschgorin-discs")
def gerschgorin_discs(d):
    d.conclude("gerschgorin")


@referee.proof("dominant-is-invertible")
def dominant_is_invertible(d):
    d.conclude(d.use("gerschgorin", A="A", z=0))


@referee.proof("block-gerschgorin")
def block_gerschgorin(d):
    d.conclude(d.use("feingold-varga", n="n", m="m", A="A", z="z"))


@referee.proof("block-dominant-is-invertible")
def block_dominant_is_invertible(d):
    d.conclude(d.use("feingold-varga", n="n", m="m", A="A", z=0))


@referee.proof("irreducible-dominant")
def irreducible_dominant(d):
    """The cited theorem, once every block is seen to lie inside A."""
    d.write("own_sum(j) = sum(0 if k == j else norm(inv(part(A, j, j))*part(A, j, k)), (k, 1, n))")
    rows = d.have("defined(own_sum(j) < 1)", let="j in 1..n")
    d.have("defined(all(det(part(A, j, j)) != 0, (j, 1, n)))")
    d.have("defined(irreducible(links(A)))")
    d.conclude(rows, d.use("taussky", n="n", m="m", A="A"))


@referee.proof("tridiagonal-is-irreducible")
def tridiagonal_is_irreducible(d):
    """By induction on p, the p-th power of I + B is positive within p places of the diagonal."""
    d.write("B = matrix(abs(T[j, k]) if abs(j - k) <= 1 else 0, (j, 1, n), (k, 1, n))", "C = eye(n) + B")
    with d.block("C[i, j] > 0", let="i, j in 1..n", assume="abs(i - j) <= 1") as link:
        link.have("i == j or T[i, j] != 0", *(d.use("all-instance", c=c) for c in "ij"))
        link.have("i == j or abs(T[i, j]) > 0")
    near = {"let": ["p in 0..", "j, i in 1..n"], "assume": "abs(i - j) <= p"}
    with d.block("(C^p)[i, j] > 0", **near, induction="p") as path:
        with path.block("(C^p)[i, j] > 0", assume="p >= 1") as longer:
            longer.write("c = i + 1 if i < j else i - 1 if i > j else i", "q = abs(p - 1)")
            longer.have("C[i, c]*(C^q)[c, j] > 0", link.fact(j="c"), longer.induction(p="q", i="c"))
            longer.have("(C*C^q)[i, j] > 0", "product-entry", d.use("sum-exceeds-term", c="c"))
            longer.conclude(d.use("matrix-power-step", A="C", k="q"))
        path.have("(C^p)[i, j] == (C^0)[i, j]", assume="p == 0")
    d.conclude(path.fact(p="n - 1", i="j", j="k"))
