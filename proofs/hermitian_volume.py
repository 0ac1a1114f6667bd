"""Theorem 3.17 and Proposition 3.19: the determinant for Hermitian W is a product over the modes."""

import referee

from .hermitian_condition import among, extreme_term
from .modes import MODE, by_moduli
from .termwise import termwise

POWERS = "powers(x) = sum(x^(2*k), (k, 0, n))"


def product_formula(d, lags="n"):
    return d.use("hermitian-determinant", n=lags, m="m", W="W")


def last_power(d, x, n="n"):
    return d.use("sum-last", f=f"k: {x}^(2*k)", a=0, b=n)


def unit_singular_value(d, unitary, j):
    d.have(
        f"sigma({unitary}, {j}) == 1 and sigma_max({unitary}) == 1",
        d.use("isometry-singular-values", A=unitary),
        d.use("extreme-singular-values", A=unitary, j=j),
    )


def at_least_one(d, x):
    return d.use("powers-monotone", n="n", x=x, y=x)


def square_root(d, square, root):
    """From square == root^2, for a root that is not negative."""
    general = d.have("u == v", let="u, v in [0, oo)", assume="u^2 == v^2")
    d.have(
        f"sqrt(abs({square})) == {root}",
        d.use("real-root", x=f"abs({square})"),
        general(u=f"re(sqrt(abs({square})))", v=root),
    )


@referee.proof("mode-volume")
def mode_volume(d):
    d.have("abs(x)^2 == x^2")
    termwise(d, "sum", "abs(x)^(2*k)", "y^(2*k)", ("k", 0, "n"))
    d.conclude(*(d.use(name, n="n", w="x") for name in ("scalar-gram", "determinant-sum")))


@referee.proof("powers-monotone")
def powers_monotone(d):
    d.have("powers(x) >= 1", d.use("sum-first", f="k: x^(2*k)", a=0, b="n"))
    each = d.have("x^(2*k) <= y^(2*k)", d.use("power-monotone", x="x", y="y", p="2*k"), let="k in 0..n")
    d.conclude(each, d.use("sum-monotone", f="k: x^(2*k)", g="k: y^(2*k)", a=0, b="n"))


def square_step(d, x, n):
    """x^(2 n + 2) = x^2 x^(2 n)."""
    steps = (d.use("power-step", z=x, n=f"2*({n}){more}") for more in ("", " + 1"))
    d.have(f"{x}^(2*({n}) + 2) == {x}*({x}*{x}^(2*({n})))", *steps)


@referee.proof("powers-bounds")
def powers_bounds(d):
    d.write("up_to(r) = sum(x^(2*k), (k, 0, r))")
    with d.block("(1 - x^2)*up_to(r) == 1 - x^(2*r + 2)", let="r in 0..", induction="r") as geometric:
        square_step(geometric, "x", "r")
        geometric.have("up_to(r) == up_to(r - 1) + x^(2*r)", last_power(d, "x", "r"))
        geometric.have(
            "(1 - x^2)*up_to(r - 1) == 1 - x^(2*r)",
            geometric.induction(r="r - 1"),
            last_power(d, "x", "r - 1"),
        )
    with d.block("powers(x) <= (n + 1)*x^(2*n)", assume="x >= 1") as large:
        with large.block("x^(2*k) <= x^(2*n)", let="k in 0..n") as term:
            term.have("x^(2*(n - k)) >= 1", d.use("power-monotone", x=1, y="x", p="2*(n - k)"))
            term.have("x^(2*n) == x^(2*k)*x^(2*(n - k))", d.use("power-sum", z="x", p="2*k", q="2*(n - k)"))
        large.conclude(term.fact, d.use("sum-monotone", f="k: x^(2*k)", g="k: x^(2*n)", a=0, b="n"))
    d.conclude(geometric.fact(r="n"))


@referee.proof("determinant-by-modes")
def determinant_by_modes(d):
    d.conclude(d.use("characteristic-by-modes", n="n", m="m", W="W", z=0))


@referee.proof("hermitian-determinant")
def hermitian_determinant(d):
    def factors(b):
        b.conclude(d.use("mode-volume", n="n", x="eig(W, k)", y="sigma(W, j)"))

    d.write(MODE)
    by_moduli(d, "powers(sigma(W, j))", "det(mode(eig(W, k)))", factors)
    d.conclude(d.use("determinant-by-modes", n="n", m="m", W="W"))


@referee.proof("hermitian-volume")
def hermitian_volume(d):
    """Each singular value 1 contributes the root of powers(1) = n + 1."""
    d.write(
        "root(j) = sqrt(powers(sigma(W, j)))",
        "unit(j) = 1 if sigma(W, j) == 1 else 0",
        "rest(j) = 1 if sigma(W, j) == 1 else root(j)",
        "count(r) = sum(unit(j), (j, 1, r))",
    )
    with d.block("root(j) == (n + 1)^(unit(j)/2)*rest(j)", let="j in 1..m") as factor:
        with factor.block("root(j) == (n + 1)^(unit(j)/2)", assume="sigma(W, j) == 1") as one:
            termwise(one, "sum", "sigma(W, j)^(2*k)", "1", ("k", 0, "n"))
            one.have("root(j) == sqrt(n + 1) and sqrt(n + 1)^2 == n + 1")
            one.have("((n + 1)^(1/2))^2 == n + 1", d.use("power-of-power", z="n + 1", p="1/2", n=2))
            one.have("(n + 1)^(1/2) == sqrt(n + 1)")
        factor.have("(n + 1)^(unit(j)/2) == 1", assume="sigma(W, j) != 1")
    counted = "prod((n + 1)^(unit(j)/2), (j, 1, r)) == (n + 1)^(count(r)/2)"
    with d.block(counted, let="r in 0..m", induction="r") as units:
        units.conclude(
            units.induction(r="r - 1"),
            d.use("product-last", f="j: (n + 1)^(unit(j)/2)", a=1, b="r"),
            d.use("sum-last", f="j: unit(j)", a=1, b="r"),
            d.use("power-sum", z="n + 1", p="count(r - 1)/2", q="unit(r)/2"),
        )
    over, twice = ("j", 1, "m"), {"f": "j: root(j)", "g": "j: root(j)", "a": 1, "b": "m"}
    termwise(d, "prod", "powers(sigma(W, j))", "root(j)*root(j)", over)
    d.write("S = prod(root(j), (j, 1, m))")
    d.have(
        "det(A) == S^2 and S >= 0",
        product_formula(d),
        d.use("product-split", **twice),
        d.use("product-monotone", **twice),
    )
    square_root(d, "det(A)", "S")
    termwise(d, "prod", "root(j)", "(n + 1)^(unit(j)/2)*rest(j)", over, factor.fact(j="j"))
    d.conclude(
        units.fact(r="m"), d.use("product-split", f="j: (n + 1)^(unit(j)/2)", g="j: rest(j)", a=1, b="m")
    )


def factorwise(d, smaller, larger, *hints):
    """The hints that one product over j in 1..m is at most another."""
    each = d.have(f"0 <= {smaller} <= {larger}", *hints, let="j in 1..m")
    return each, d.use("product-monotone", f=f"j: {smaller}", g=f"j: {larger}", a=1, b="m")


@referee.proof("hermitian-volume-at-least-one")
def hermitian_volume_at_least_one(d):
    d.write(POWERS)
    bound = factorwise(d, "1", "powers(sigma(W, j))", at_least_one(d, "sigma(W, j)"))
    d.have("det(A) >= 1", *bound, product_formula(d), d.use("product-constant", z=1, n="m"))


@referee.proof("hermitian-volume-bound")
def hermitian_volume_bound(d):
    below_norm = d.use("extreme-singular-values", A="W", j="j")
    grows = d.use("powers-monotone", n="n", x="sigma(W, j)", y="s")
    d.have(
        "det(A) <= b^m*b^m",
        *factorwise(d, "powers(sigma(W, j))", "b*b", below_norm, grows),
        product_formula(d),
        d.use("product-constant", z="b*b", n="m"),
        d.use("power-of-product", x="b", y="b", n="m"),
    )


def bounded_by(d, b):
    d.have(f"sqrt(abs(det(A))) <= ({b})^m", d.use("hermitian-volume-bound", n="n", m="m", W="W", b=b))


def margin(j):
    return f"1 - sigma(W, {j})^2"


def least_margin(d):
    """For a strict contraction, the least of the 1 - sigma_j^2 is positive."""
    d.write(f"least = min({margin('j')}, (j, 1, m))")
    extreme_term(d, "min", margin, "q")
    d.have("least > 0", d.use("extreme-singular-values", A="W", j="q"))


@referee.proof("hermitian-volume-inside")
def hermitian_volume_inside(d):
    d.write(POWERS)
    least_margin(d)
    d.write("root = re(sqrt(least))")
    general = d.have("1/r > 0 and p <= (1/r)^2", let="r, p, h in [0, oo)", assume="0 < r^2 <= h and h*p <= 1")
    d.have("sqrt(least) == root and root > 0 and root^2 == least", d.use("real-root", x="least"))
    d.have(
        "1/root > 0 and powers(s) <= (1/root)^2",
        among(d, margin, 1),
        d.use("powers-bounds", n="n", x="s"),
        general(r="root", p="powers(s)", h="1 - s^2"),
    )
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
    d.have("root^2 == n + 1 and root > 0", d.use("power-of-power", z="n + 1", p="1/2", n=2))
    d.have("(s^n)^2 == s^(2*n)", d.use("power-of-power", z="s", p="n", n=2))
    d.have("root^2*(s^n)^2 == (n + 1)*s^(2*n) and root*s^n >= 0")
    d.have("powers(s) <= (root*s^n)^2", d.use("powers-bounds", n="n", x="s"))
    bounded_by(d, "root*s^n")
    d.conclude(
        d.use("power-of-product", x="root", y="s^n", n="m"),
        d.use("power-of-power", z="n + 1", p="1/2", n="m"),
        d.use("power-of-power", z="s", p="n", n="m"),
    )


@referee.proof("means-inequality")
def means_inequality(d):
    d.write("product = prod(x[j], (j, 1, m))", "mean = sum(x[j], (j, 1, m))/m")
    d.have("product <= mean^m", d.use("arithmetic-geometric-means", n="m", f="j: x[j]"))
    d.have("(product^(1/m))^m == product", d.use("power-of-power", z="product", p="1/m", n="m"))
    d.conclude(d.use("power-monotone", x="product^(1/m)", y="mean", p="m"))


@referee.proof("determinant-mean")
def determinant_mean(d):
    d.conclude(product_formula(d), d.use("arithmetic-geometric-means", n="m", f="j: powers(sigma(W, j))"))


@referee.proof("mean-chain")
def mean_chain(d):
    least_margin(d)
    d.write(f"limit(j) = 1/({margin('j')})", "partial(j) = (1 - sigma(W, j)^(2*(n + 1)))*limit(j)")
    inside = d.have(f"0 < least <= {margin('j')}", among(d, margin, "j"), let="j in 1..m")
    falls = d.have("(1 - p)/h <= 1/h <= 1/g", let="p, g, h in real", assume="p >= 0 and 0 < g <= h")
    terms = falls(p="sigma(W, j)^(2*(n + 1))", g="least", h=margin("j"))
    for smaller, larger in (("partial(j)", "limit(j)"), ("limit(j)", "1/least")):
        each = d.have(f"{smaller} <= {larger}", inside(j="j"), terms, let="j in 1..m")
        d.have(
            f"sum({smaller}, (j, 1, m)) <= sum({larger}, (j, 1, m))",
            each,
            d.use("sum-monotone", f=f"j: {smaller}", g=f"j: {larger}", a=1, b="m"),
        )
    divided = d.have("x/m <= y/m <= z", let="x, y, z in real", assume="x <= y <= m*z")
    for term in ("partial(j)", "limit(j)"):
        valued = d.have(f"defined({term})", inside(j="j"), let="j in 1..m")
        d.have(f"defined(sum({term}, (j, 1, m)))", valued)
    d.conclude(divided(x="sum(partial(j), (j, 1, m))", y="sum(limit(j), (j, 1, m))", z="1/least"))


@referee.proof("volume-bounds-agree")
def volume_bounds_agree(d):
    d.have(
        "sigma(x, 1) == abs(x)",
        d.use("vector-norm", v="x"),
    )
    extreme_term(d, "min", lambda j: f"1 - sigma(x, {j})^2", "q", 1)
    d.have("min(1 - sigma(x, j)^2, (j, 1, 1)) == 1 - abs(x)^2 > 0")


@referee.proof("volume-grows-with-lags")
def volume_grows_with_lags(d):
    d.write(POWERS)
    longer = "sum(sigma(W, j)^(2*k), (k, 0, n + 1))"
    bound = factorwise(d, "powers(sigma(W, j))", longer, last_power(d, "sigma(W, j)", "n + 1"))
    d.conclude(*bound, product_formula(d), product_formula(d, "n + 1"))


@referee.proof("volume-of-scaled-identity")
def volume_of_scaled_identity(d):
    d.write("W = x*eye(m)", "M = delay(W, 1)", "root = (1 + x^2)^(m/2)")
    with d.block("sum(sigma(W, j)^(2*k), (k, 0, 1)) == 1 + x^2", let="j in 1..m") as mode:
        unit_singular_value(mode, "eye(m)", "j")
        mode.have(
            "sigma(W, j) == (abs(x)*singular_values(eye(m)))[j]", d.use("norm-scale", c="x", A="eye(m)")
        )
        mode.have("sigma(W, j)^2 == x^2")
        mode.conclude(*(last_power(d, "sigma(W, j)", n) for n in (1, 0, -1)))
    termwise(d, "prod", "sum(sigma(W, j)^(2*k), (k, 0, 1))", "1 + x^2", ("j", 1, "m"), mode.fact(j="j"))
    d.have(
        "det(M*M.H) == root^2",
        product_formula(d, 1),
        d.use("product-constant", z="1 + x^2", n="m"),
        d.use("power-of-power", z="1 + x^2", p="m/2", n=2),
    )
    square_root(d, "det(M*M.H)", "root")
    d.conclude(d.use("generalized-determinant", m="m", n="2*m", M="M"))
