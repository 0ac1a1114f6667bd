"""Proposition 3.12: for Hermitian W the characteristic polynomial of M M* splits into those of the modes."""

import referee

BANDS = ("up = tridiag(0, 1, 0, n)", "down = tridiag(0, 0, 1, n)")
MODE = "mode(x) = tridiag(1 + x^2, x, x, n)"
LEVEL = "level(x, j) = x^2 + 2*x*cos(j*pi/(n + 1)) + 1"
MODULI = "moduli = matrix(abs(eig(W, j)), (j, 1, m), (k, 1, 1))"


@referee.proof("hermitian-gram")
def hermitian_gram(d):
    d.conclude("block-gram")


@referee.proof("hermitian-moduli")
def hermitian_moduli(d):
    d.conclude("hermitian-singular-values")


@referee.proof("delay-pseudo-inverse")
def delay_pseudo_inverse(d):
    d.have("n*m >= 1 and det(A) != 0", "delay-nonsingular")
    d.conclude("right-inverse-repair")


@referee.proof("mode-sign")
def mode_sign(d):
    """cos(pi - t) = -cos(t)."""
    with d.block("level(-x, j) == level(x, 1 + n - j)", let="j in 1..n") as opposite:
        opposite.have("(1 + n - j)*pi/(n + 1) == pi - j*pi/(n + 1)")
        opposite.have("cos(pi - j*pi/(n + 1)) == -cos(j*pi/(n + 1))", "angle-reflection")
    d.write("factors(y) = prod(level(y, j) - z, (j, 1, n))")
    d.have("factors(-x) == factors(x)", d.use("product-reversed", f="j: level(x, j) - z"), opposite.fact)
    d.have("factors(abs(x)) == factors(x) if x >= 0 else factors(abs(x)) == factors(-x)")


@referee.proof("mode-characteristic")
def mode_characteristic(d):
    """The eigenvalues (17) of a Toeplitz matrix."""
    d.write("v = matrix(1 + x^2 + 2*sqrt(x*x)*cos(j*pi/(n + 1)), (j, 1, n), (k, 1, 1))")
    d.have("sqrt(x*x) == abs(x) and abs(x)^2 == x^2")
    d.have("prod(v[j] - z, (j, 1, n)) == prod(level(abs(x), j) - z, (j, 1, n))")
    toeplitz = d.use("toeplitz-eigenvalues", a="1 + x^2", b="x", c="x")
    d.conclude(toeplitz, d.use("characteristic-polynomial", A="mode(x)", v="v", z="z"), "mode-sign")


@referee.proof("quadratic-kronecker")
def quadratic_kronecker(d):
    d.write("only(p, q) = 1 if p == q else 0", "B(p) = only(p, 0)*X + only(p, 1)*Y + only(p, 2)*Z")
    last = [d.use("matrix-sum-last", a=0, b=b) for b in (2, 1, 0, -1)]
    each = d.have(
        "sum(l[k]^p*B(p), (p, 0, 2)) == X + l[k]*Y + l[k]^2*Z",
        *(b(F="p: l[k]^p*B(p)") for b in last),
        let="k in 1..m",
    )
    states = "sum(kron(B(p), W^p), (p, 0, 2)) == kron(X, eye(m)) + kron(Y, W) + kron(Z, W^2)"
    d.have(states, *(b(F="p: kron(B(p), W^p)") for b in last))
    d.conclude(d.use("kronecker-polynomial", n="n", d=2, A="W", B="p: B(p)"), each(k="k"))


@referee.proof("characteristic-by-modes")
def characteristic_by_modes(d):
    """M M* - z I is a quadratic in W whose coefficients are those of a mode."""
    d.write(*BANDS, "I = eye(n)", "J = eye(m)", "X = (1 - z)*I", "Y = up + down")
    d.have("kron(X, J) == (1 - z)*eye(n*m) and kron(I, J) == eye(n*m)", "kron-scale", "kron-identity")
    sums = d.use("kron-sum", A="J", B="W^2", C="I"), d.use("kron-sum", A="up", B="down", C="W")
    d.have("A - z*eye(n*m) == kron(X, J) + kron(Y, W) + kron(I, W^2)", "hermitian-gram", *sums)
    d.conclude(d.use("quadratic-kronecker", Z="I"), d.use("mode-parts", x="eig(W, k)"))


def by_moduli(d, of_singular_value, of_eigenvalue, *hints):
    """A product over the singular values of W is one over its eigenvalues. The hints match the factors."""
    d.write(MODULI)
    same = f"{of_singular_value} == {of_eigenvalue}"
    factors = d.have(same, *hints, let="j, k in 1..m", assume="sigma(W, j) == abs(eig(W, k))")
    totals = d.use("same-values-totals", u="singular_values(W)", v="moduli")
    d.have(
        f"prod({of_singular_value}, (j, 1, m)) == prod({of_eigenvalue}, (k, 1, m))",
        d.use("hermitian-singular-values", A="W"),
        totals(f=f"j: {of_singular_value}", g=f"k: {of_eigenvalue}"),
        factors,
    )


@referee.proof("hermitian-characteristic")
def hermitian_characteristic(d):
    d.write(MODE)
    d.have("n*m >= 1")
    modes = (d.use(name, x="eig(W, k)") for name in ("mode-characteristic", "mode-sign"))
    by_moduli(d, "prod(level(sigma(W, j), p) - z, (p, 1, n))", "det(mode(eig(W, k)) - z*eye(n))", *modes)
    d.conclude("characteristic-by-modes", d.use("linear-determinant", A="A", b=1, c="-z"))


def listed_by_modes(d, *hints):
    """The claim's list of n m values has the roots that the hints give to det(M M* - z I)."""
    d.write(LEVEL, "v = kron(ones(n, 1), hadamard(l, l)) + 2*kron(c, l) + ones(n*m, 1)")
    with d.block("v[(j - 1)*m + k] == level(l[k], j)", let=["j in 1..n", "k in 1..m"]) as entry:
        entry.have("1 <= (j - 1)*m + k <= n*m")
        entry.have("ones(n, 1)[j] == 1 and c[j] == cos(j*pi/(n + 1)) and hadamard(l, l)[k] == l[k]*l[k]")
        place = d.use("kron-entry", i="j", j=1, k="k", l=1)
        entry.conclude(place(A="ones(n, 1)", B="hadamard(l, l)"), place(A="c", B="l"))
    with d.block("prod(eig(A, i) - z, (i, 1, n*m)) == prod(v[i] - z, (i, 1, n*m))", let="z in 1..n*m") as at:
        at.write("levels = prod(prod(level(l[k], j) - z, (j, 1, n)), (k, 1, m))")
        at.have("prod(prod(v[(j - 1)*m + k] - z, (j, 1, n)), (k, 1, m)) == levels", entry.fact(j="j", k="k"))
        at.have("prod(eig(A, i) - z, (i, 1, n*m)) == levels", *hints)
        at.conclude(d.use("product-by-columns", n="n", m="m", f="i: v[i] - z"))
    d.conclude(at.fact, d.use("same-values-by-roots", u="eigenvalues(A)", v="v"))


@referee.proof("hermitian-eigenvalues")
def hermitian_eigenvalues(d):
    d.have("n*m >= 1")
    roots = d.use("linear-determinant", A="A", b=1, c="-z")
    listed_by_modes(d, roots, "characteristic-by-modes", d.use("mode-characteristic", x="l[k]"))
