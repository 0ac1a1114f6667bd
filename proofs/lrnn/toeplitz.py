"""The eigenvalues (17) of a tridiagonal Toeplitz matrix, and from them the singular values (18)."""

import referee


def eigenvalue_and_angle():
    """SymPy finds where det(T - x*I) vanishes.

    With s^2 = b*c, write the roots of its recurrence as -s*exp(+-1j*phi). It vanishes where their (n + 1)-th
    powers agree, which fixes phi; and their sum is the diagonal entry a - x, which fixes x.
    """
    import sympy

    x, a, s, phi, n, j = sympy.symbols("x a s phi n j")
    root, other = (-s * sympy.exp(sign * sympy.I * phi) for sign in (1, -1))
    turned = sympy.log(root / other).expand(force=True) * (n + 1)
    [angle] = sympy.solve(turned - 2 * sympy.pi * sympy.I * j, phi)
    [value] = sympy.solve(root + other - (a - x), x)
    return sympy.expand(value.rewrite(sympy.cos)), angle


def is_a_root(d):
    with d.block("det(T - v[j]*eye(n)) == 0", let="j in 1..n") as root:
        root.write("phi = angle(j)", "up = cos(phi) + 1j*sin(phi)", "down = cos(phi) - 1j*sin(phi)")
        root.write("p = -s*up", "q = -s*down", "shifted = tridiag(p + q, b, c, n)")
        root.have("v[j] == a - p - q")
        root.have("T - v[j]*eye(n) == shifted")
        root.have("(n + 1)*phi == j*pi and 0 < phi < pi")
        root.have("sin((n + 1)*phi) == 0", d.use("half-turns", n="j"))
        powers = (d.use("de-moivre", z=z, n="n + 1") for z in ("phi", "-phi"))
        reflections = (d.use("angle-reflection", z=z) for z in ("phi", "(n + 1)*phi"))
        root.have("up^(n + 1) == down^(n + 1)", *powers, *reflections)
        root.have("p^(n + 1) == q^(n + 1)", "power-of-product")
        root.have("b*c == s^2*(sin(phi)^2 + cos(phi)^2)", "sine-cosine")
        root.have("p - q != 0", d.use("sine-bounds", x="phi"), d.use("zero-product", a="s", b="sin(phi)"))
        root.conclude(
            d.use("recurrence-by-roots", a="p + q"), d.use("zero-product", a="p - q", b="det(shifted)")
        )
    return root.fact


@referee.proof("toeplitz-eigenvalues")
def toeplitz_eigenvalues(d):
    """Unless T is triangular, the values are n distinct roots of its characteristic polynomial."""
    value, angle = eigenvalue_and_angle()
    d.write("s = sqrt(b*c)", f"value(phi) = {value}", f"angle(j) = {angle}")
    d.write("v = matrix(value(angle(j)), (j, 1, n), (k, 1, 1))")
    d.have("s^2 == b*c", "square-root")
    with d.block("same_values(eigvals(T), v)", assume="s != 0") as full:
        with full.block("v[j] != v[k]", let=["j in 1..n", "k in j + 1..n"]) as distinct:
            distinct.have("0 < angle(j) < angle(k) < pi")
            distinct.conclude(
                "cosine-decreases", d.use("zero-product", a="s", b="cos(angle(j)) - cos(angle(k))")
            )
        full.conclude(is_a_root(full), distinct.fact, "distinct-roots")
    with d.block("same_values(eigvals(T), v)", assume="s == 0") as triangular:
        triangular.have("b == 0 or c == 0", d.use("zero-product", a="b", b="c"))
        for side, entry in (("b", "T[j, k]"), ("c", "T[k, j]")):
            triangular.have(f"all(all({entry} == 0, (k, j + 1, n)), (j, 1, n))", assume=f"{side} == 0")
        triangular.conclude("triangular-spectrum")


@referee.proof("scalar-gram")
def scalar_gram(d):
    """The block form with blocks of size 1."""
    bands = {"(1 + w*conj(w))": "eye(n)", "w": "tridiag(0, 1, 0, n)", "conj(w)": "tridiag(0, 0, 1, n)"}
    for factor, band in bands.items():
        scaled = d.use("kron-scale", c=factor, A=band, B="eye(1)"), d.use("kron-unit", A=band)
        d.have(f"kron({band}, {factor}*eye(1)) == {factor}*{band}", *scaled)
    total = " + ".join(f"{factor}*{band}" for factor, band in bands.items())
    d.have(f"A == {total}", d.use("block-gram", W="w"))
    d.have("w*conj(w) == r^2")
    d.have(f"{total} == tridiag(1 + r^2, w, conj(w), n)")


@referee.proof("scalar-eigenvalues")
def scalar_eigenvalues(d):
    """The list (17) for M M* is already in decreasing order."""
    d.write("A = M*M.H", "r = abs(w)", "s = sqrt(w*conj(w))", "angle(k) = k*pi/(n + 1)")
    d.write("v = matrix(1 + r^2 + 2*s*cos(angle(k)), (k, 1, n), (u, 1, 1))")
    d.have("s == r")
    toeplitz = d.use("toeplitz-eigenvalues", a="1 + r^2", b="w", c="conj(w)")
    roots = "scalar-gram", toeplitz, d.use("characteristic-polynomial", A="A", v="v", z="z")
    each = d.have("det(A - z*eye(n)) == prod(v[k] - z, (k, 1, n))", *roots, let="z in 1..n")
    with d.block("v[k] >= v[k + 1]", let="k in 1..n - 1") as order:
        order.have("0 < angle(k) < angle(k + 1) < pi")
        order.have("s*cos(angle(k)) >= s*cos(angle(k + 1))", "cosine-decreases")
    d.have("eigenvalues(A) == v", each, order.fact, d.use("eigenvalues-by-roots", A="A", v="v"))
    d.conclude("singular-values-squared", d.have("eig(A, j) == v[j]"))


@referee.proof("scalar-singular-values")
def scalar_singular_values(d):
    root = d.have("x == sqrt(y)", let=["x in [0, oo)", "y in real"], assume="x^2 == y")
    d.conclude("scalar-eigenvalues", root(x="sigma(M, j)", y="r^2 + 2*r*cos(j*pi/(n + 1)) + 1"))
