"""The extreme eigenvalues and the norm of a Kronecker product."""

from matrices import at, place
from multisets import ordered, squared, squares
from steps import same_terms


def kron_extremes(d):
    """By Williamson's theorem, the eigenvalues are the products of those of the factors."""
    d.write("K = kron(A, B)", "both(z) = any(any(eig(B, j)*eig(A, i) - z == 0, i in 1..m), j in 1..n)")
    d.have("m*n >= 1", place(d, "m", "n", 1, 1))
    with d.block("iff(any(eig(K, h) == z, h in 1..m*n), both(z))", let="z in real") as spectrum:
        spectrum.write("C(k) = k*A - (1 - k)*z*eye(m)", "factor(j) = det(eig(B, j)*A - z*eye(m))")
        two_terms(spectrum, "kron(C(k), B^k)", "m*n")
        units = d.use("kron-scale", c="-z", A="eye(m)", B="eye(n)"), d.use("kron-identity", m="m", n="n")
        spectrum.have("kron(C(0), B^0) + K == (-z)*eye(m*n) + K", *units)
        with spectrum.block("det(sum(eig(B, j)^k*C(k), k in 0..1)) == factor(j)", let="j in 1..n") as mode:
            two_terms(mode, "eig(B, j)^k*C(k)", "m")
        same_terms(
            spectrum,
            "det(sum(eig(B, j)^k*C(k), k in 0..1))",
            "factor(j)",
            ["j in 1..n"],
            mode.fact(j="j"),
            word="prod",
        )
        spectrum.have(
            "det(K - z*eye(m*n)) == prod(factor(j), j in 1..n)",
            d.use("kronecker-polynomial", n="m", d=1, m="n", A="B", B="k: C(k)"),
        )
        vanishes = spectrum.have(
            "iff(factor(j) == 0, any(eig(B, j)*eig(A, i) - z == 0, i in 1..m))",
            d.use("linear-determinant", A="A", b="eig(B, j)", c="-z"),
            d.use("product-zero", a=1, b="m", f="i: eig(B, j)*eig(A, i) - z"),
            let="j in 1..n",
        )
        with spectrum.block("both(z)", assume="any(factor(j) == 0, j in 1..n)") as there:
            there.choose("g in 1..n", "factor(g) == 0")
            there.conclude(vanishes(j="g"), at(d, "both(z)", j="g"))
        with spectrum.block("any(factor(j) == 0, j in 1..n)", assume="both(z)") as back:
            back.choose("g in 1..n", "any(eig(B, g)*eig(A, i) - z == 0, i in 1..m)")
            back.conclude(vanishes(j="g"), at(d, "any(factor(j) == 0, j in 1..n)", j="g"))
        spectrum.conclude(
            d.use("eigenvalue-root", A="K", z="z"), d.use("product-zero", a=1, b="n", f="j: factor(j)")
        )
    monotone = d.have("x*u <= y*w", let="x, y, u, w in [0, oo)", assume=["x <= y", "u <= w"])
    for i, j, h, order in (("1", "1", "1", 1), ("m", "n", "m*n", -1)):
        z = f"eig(B, {j})*eig(A, {i})"
        with d.block(f"eig(K, {h}) == {z}") as extreme:
            product = (
                at(d, f"both({z})", j=j),
                at(d, f"any(eig(B, {j})*eig(A, i) - {z} == 0, i in 1..m)", i=i),
            )
            extreme.choose("c in 1..m*n", f"eig(K, c) == {z}", spectrum.fact(z=z), *product)
            own = spectrum.fact(z=f"eig(K, {h})"), at(d, f"any(eig(K, h) == eig(K, {h}), h in 1..m*n)", h=h)
            extreme.choose(["b in 1..n", "a in 1..m"], f"eig(B, b)*eig(A, a) - eig(K, {h}) == 0", *own)
            (x, u), (y, w) = (("eig(B, b)", "eig(A, a)"), (f"eig(B, {j})", f"eig(A, {i})"))[::order]
            ends = (
                ordered(d, X, *(end, k)[::order])
                for X, end, k in (("A", i, "a"), ("B", j, "b"), ("K", h, "c"))
            )
            extreme.conclude(*ends, monotone(x=x, y=y, u=u, w=w))


def two_terms(d, term, size):
    """A sum of matrices over k in 0..1, written out."""
    last = d.use("matrix-sum-last", m=size, n=size, a=0, F=f"k: {term}")
    d.write(f"term(k) = {term}")
    d.have(
        f"sum(term(k), k in 0..1) == zeros({size}, {size}) + term(0) + term(1)",
        last(b=1),
        last(b=0),
        last(b=-1),
    )


def kron_norm(d):
    """The Gram matrix of a Kronecker product is the Kronecker product of the Gram matrices."""
    d.write("K = kron(A, B)")
    d.have("m*p >= 1 and n*q >= 1", place(d, "m", "p", 1, 1), place(d, "n", "q", 1, 1))
    adjoint = d.use("kron-adjoint", A="A", B="B")
    d.have("K*K.H == kron(A*A.H, B*B.H)", adjoint, d.use("kron-product", A="A", B="B", C="A.H", D="B.H"))
    d.have("K.H*K == kron(A.H*A, B.H*B)", adjoint, d.use("kron-product", A="A.H", B="B.H", C="A", D="B"))
    wide, tall = d.use("kron-extremes", A="A*A.H", B="B*B.H"), d.use("kron-extremes", A="A.H*A", B="B.H*B")
    d.have("norm(K)^2 == norm(A)^2*norm(B)^2", wide, *(squared(d, X, 1) for X in "KAB"))
    d.have("norm(K) == norm(A)*norm(B)", *squares(d, "norm(K)", "norm(A)*norm(B)"))
    for grams, (a, b, c, e) in ((wide, "mnpq"), (tall, "nmqp")):
        with d.block(
            "sigma_min(K) == sigma_min(A)*sigma_min(B)", assume=[f"{a} <= {b}", f"{c} <= {e}"]
        ) as last:
            last.have(f"{a}*{c} <= {b}*{e}")
            hints = squared(d, "K", f"{a}*{c}"), squared(d, "A", a), squared(d, "B", c)
            last.have("sigma_min(K)^2 == sigma_min(A)^2*sigma_min(B)^2", grams, *hints)
            last.conclude(*squares(d, "sigma_min(K)", "sigma_min(A)*sigma_min(B)"))
