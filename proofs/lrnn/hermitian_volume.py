"""Theorem 3.17 and Proposition 3.19: the determinant for Hermitian W is a product over the modes."""

import referee

from .determinant import geometric
from .general_dominance import among, attain, between
from .modes import MODE, by_moduli

POWERS = "powers(x) = sum(x^(2*k), (k, 0, n))"
MARGIN = "1 - sigma(W, j)^2"


def square_root(d, square, root):
    """From square == root^2, for a root that is not negative."""
    general = d.have("u == v", let="u, v in [0, oo)", assume="u^2 == v^2")
    d.have(f"sqrt(abs({square})) == {root}", "real-root", general(u=f"re(sqrt(abs({square})))", v=root))


@referee.proof("mode-volume")
def mode_volume(d):
    d.have("abs(x)^2 == x^2")
    d.conclude(d.use("scalar-gram", w="x"), d.use("determinant-sum", w="x"))


@referee.proof("powers-monotone")
def powers_monotone(d):
    d.have("powers(x) >= 1", "sum-first")
    d.conclude(d.use("power-monotone", x="x", y="y", p="2*k"))


@referee.proof("powers-bounds")
def powers_bounds(d):
    geometric(d, "x")
    with d.block("x^(2*k) <= x^(2*n)", let="k in 0..n", assume="x >= 1") as term:
        term.have("x^(2*(n - k)) >= 1", d.use("power-monotone", x=1, y="x", p="2*(n - k)"))
        term.have("x^(2*n) == x^(2*k)*x^(2*(n - k))", d.use("power-sum", z="x", p="2*k", q="2*(n - k)"))
    d.have("powers(x) <= sum(x^(2*n), (k, 0, n))", term.fact, assume="x >= 1")


@referee.proof("determinant-by-modes")
def determinant_by_modes(d):
    d.conclude(d.use("characteristic-by-modes", z=0))


@referee.proof("hermitian-determinant")
def hermitian_determinant(d):
    d.write(MODE)
    factors = d.use("mode-volume", n="n", x="eig(W, k)", y="sigma(W, j)")
    by_moduli(d, "powers(sigma(W, j))", "det(mode(eig(W, k)))", factors)
    d.conclude("determinant-by-modes")


@referee.proof("hermitian-volume")
def hermitian_volume(d):
    """Each singular value 1 contributes the root of powers(1) = n + 1."""
    d.write("root(j) = sqrt(powers(sigma(W, j)))", "S = prod(root(j), (j, 1, m))")
    d.write("unit(j) = 1 if sigma(W, j) == 1 else 0", "rest(j) = 1 if sigma(W, j) == 1 else root(j)")
    d.write("count(r) = sum(unit(j), (j, 1, r))", "share(j) = (n + 1)^(unit(j)/2)")
    with d.block("root(j) == share(j)*rest(j)", let="j in 1..m") as factor:
        with factor.block("root(j) == share(j)", assume="sigma(W, j) == 1") as one:
            one.have("powers(sigma(W, j)) == sum(1, (k, 0, n))")
            one.have("root(j) == sqrt(n + 1) and sqrt(n + 1)^2 == n + 1")
            one.have("((n + 1)^(1/2))^2 == n + 1", "power-of-power")
            one.have("(n + 1)^(1/2) == sqrt(n + 1)")
        factor.have("share(j) == 1", assume="sigma(W, j) != 1")
    with d.block(
        "prod(share(j), (j, 1, r)) == (n + 1)^(count(r)/2)", let="r in 0..m", induction="r"
    ) as units:
        exponents = d.use("power-sum", z="n + 1", p="count(r - 1)/2", q="unit(r)/2")
        units.conclude("product-last", "sum-last", exponents, units.induction(r="r - 1"))
    d.have("det(A) == prod(root(j)*root(j), (j, 1, m))", "hermitian-determinant")
    twice = {"f": "j: root(j)", "g": "j: root(j)", "a": 1, "b": "m"}
    d.have("det(A) == S^2 and S >= 0", d.use("product-split", **twice), d.use("product-monotone", **twice))
    square_root(d, "det(A)", "S")
    d.have("S == prod(share(j)*rest(j), (j, 1, m))", factor.fact(j="j"))
    d.conclude(units.fact(r="m"), d.use("product-split", f="j: share(j)", g="j: rest(j)", a=1, b="m"))


def factorwise(d, smaller, larger):
    """The hint that one product over j in 1..m is at most another."""
    return d.use("product-monotone", f=f"j: {smaller}", g=f"j: {larger}", a=1, b="m")


@referee.proof("hermitian-volume-at-least-one")
def hermitian_volume_at_least_one(d):
    d.have("det(A) >= 1", "volume-at-least-one")


@referee.proof("hermitian-volume-bound")
def hermitian_volume_bound(d):
    factors = between(d, "j"), d.use("powers-monotone", x="sigma(W, j)", y="s")
    d.have(
        "det(A) <= prod(b*b, (j, 1, m))",
        "hermitian-determinant",
        factorwise(d, "powers(sigma(W, j))", "b*b"),
        *factors,
    )
    d.have("det(A) <= b^m*b^m", d.use("product-constant", z="b*b", n="m"), "power-of-product")


def bounded_by(d, b):
    d.have(f"sqrt(abs(det(A))) <= ({b})^m", d.use("hermitian-volume-bound", b=b))


def least_margin(d):
    """For a strict contraction, the least of the 1 - sigma_j^2 is positive."""
    d.write(f"least = min({MARGIN}, (j, 1, m))")
    attain(d, "min", MARGIN, "q")
    d.have("least > 0", between(d, "q"))


@referee.proof("hermitian-volume-inside")
def hermitian_volume_inside(d):
    least_margin(d)
    d.write(POWERS, "root = re(sqrt(least))")
    general = d.have("1/r > 0 and p <= (1/r)^2", let="r, p, h in [0, oo)", assume="0 < r^2 <= h and h*p <= 1")
    d.have("sqrt(least) == root and root > 0 and root^2 == least", "real-root")
    d.have("least <= 1 - s^2 and (1 - s^2)*powers(s) <= 1", among(d, MARGIN, 1), "powers-bounds")
    d.have("1/root > 0 and powers(s) <= (1/root)^2", general(r="root", p="powers(s)", h="1 - s^2"))
    d.have("(1/sqrt(least))^m == (1/root)^m")
    bounded_by(d, "1/root")


@referee.proof("hermitian-volume-unit")
def hermitian_volume_unit(d):
    d.write(POWERS)
    d.have("s^(2*n) == 1")
    d.have("powers(s) <= sqrt(n + 1)^2", d.use("powers-bounds", n="n", x="s"))
    bounded_by(d, "sqrt(n + 1)")


@referee.proof("hermitian-volume-outside-repair")
def hermitian_volume_outside(d):
    d.write(POWERS, "root = (n + 1)^(1/2)")
    d.have("root^2 == n + 1 and root > 0 and (s^n)^2 == s^(2*n)", "power-of-power")
    d.have("root^2*(s^n)^2 == (n + 1)*s^(2*n) and root*s^n >= 0")
    d.have("powers(s) <= (root*s^n)^2", d.use("powers-bounds", n="n", x="s"))
    bounded_by(d, "root*s^n")
    d.conclude(d.use("power-of-product", x="root", y="s^n", n="m"), "power-of-power")


@referee.proof("means-inequality")
def means_inequality(d):
    d.write("product = prod(x[j], (j, 1, m))", "mean = sum(x[j], (j, 1, m))/m")
    d.have("product <= mean^m", "arithmetic-geometric-means")
    d.have("(product^(1/m))^m == product", "power-of-power")
    d.conclude(d.use("power-monotone", x="product^(1/m)", y="mean", p="m"))


@referee.proof("determinant-mean")
def determinant_mean(d):
    d.conclude(
        "hermitian-determinant", d.use("arithmetic-geometric-means", n="m", f="j: powers(sigma(W, j))")
    )


@referee.proof("mean-chain")
def mean_chain(d):
    least_margin(d)
    d.write("limits = sum(1/(1 - sigma(W, j)^2), (j, 1, m))")
    d.write("partials = sum((1 - sigma(W, j)^(2*(n + 1)))/(1 - sigma(W, j)^2), (j, 1, m))")
    falls = d.have("(1 - p)/h <= 1/h <= 1/g", let="p, g, h in real", assume="p >= 0 and 0 < g <= h")
    terms = among(d, MARGIN, "j"), falls(p="sigma(W, j)^(2*(n + 1))", g="least", h=MARGIN)
    d.have("defined(partials + limits) and partials <= limits <= sum(1/least, (j, 1, m))", *terms)
    divided = d.have("x/m <= y/m <= z", let="x, y, z in real", assume="x <= y <= m*z")
    d.conclude(divided(x="partials", y="limits", z="1/least"))


@referee.proof("volume-bounds-agree")
def volume_bounds_agree(d):
    d.have("sigma(x, 1) == abs(x)", d.use("vector-norm", v="x"))
    attain(d, "min", "1 - sigma(x, j)^2", "q", 1)
    d.have("min(1 - sigma(x, j)^2, (j, 1, 1)) == 1 - abs(x)^2 > 0")


@referee.proof("volume-grows-with-lags")
def volume_grows_with_lags(d):
    d.write(POWERS)
    longer = factorwise(d, "powers(sigma(W, j))", "sum(sigma(W, j)^(2*k), (k, 0, n + 1))")
    d.conclude("hermitian-determinant", longer, "sum-last")


@referee.proof("volume-of-scaled-identity")
def volume_of_scaled_identity(d):
    d.write("W = x*eye(m)", "M = delay(W, 1)", "root = (1 + x^2)^(m/2)")
    d.write("terms(r) = sum((W^k).H*W^k, (k, 0, r))")
    for r, factor in [(-1, "0"), (0, "1"), (1, "(1 + x^2)")]:
        d.have(f"terms({r}) == {factor}*eye(m)", d.use("matrix-sum-last", F="k: (W^k).H*W^k", a=0, b=r))
    d.have("det((1 + x^2)*eye(m)) == (1 + x^2)^m", "determinant-scale", "determinant-identity")
    d.have("det(M*M.H) == root^2", d.use("determinant-gramian", n=1), "power-of-power")
    square_root(d, "det(M*M.H)", "root")
    d.conclude(d.use("generalized-determinant", M="M"))
