"""Theorem 3.14 and its remarks, from the exact extreme singular values for Hermitian W."""

import referee

from .general_bounds import cond_at_most
from .general_dominance import among, attain, between, squared
from .modes import LEVEL, MODULI

LOWEST, DISTANCE = "level(sigma(W, j), n)", "abs(sigma(W, j) - 1)"


def cosine_range(d):
    d.write("c = cos(pi/(n + 1))")
    d.have("0 <= c < 1", d.use("scalar-extremes", n="n", w=0))


@referee.proof("level-bounds")
def level_bounds(d):
    d.write("angle(k) = k*pi/(n + 1)")
    d.have("angle(n) == pi - theta")
    d.have("0 < theta and (j == 1 or theta < angle(j)) and (j == n or angle(j) < angle(n))")
    d.have("cos(angle(n)) == -cos(theta)", d.use("angle-reflection", z="theta"))
    d.have("cos(angle(n)) <= cos(angle(j)) <= cos(theta)", "cosine-decreases")


def level_grows(d):
    with d.block("level(x, 1) <= level(y, 1)", let=["x in [0, oo)", "y in [x, oo)"]) as grows:
        grows.have("x^2 <= y^2 and x*c <= y*c")
    return grows.fact


@referee.proof("hermitian-extremes")
def hermitian_extremes(d):
    """The eigenvalues of M M* and the levels are the roots of one polynomial."""
    cosine_range(d)
    d.have("n*m >= 1")
    d.write("A = M*M.H", "factor(k, z) = prod(level(sigma(W, k), j) - z, (j, 1, n))")
    states = "iff(any(eig(A, i) - z == 0, (i, 1, n*m)), any(factor(k, z) == 0, (k, 1, m)))"
    roots, grows = d.have(states, "hermitian-characteristic", "product-zero", let="z in real"), level_grows(d)
    with d.block(f"min({LOWEST}, (j, 1, m)) <= eig(A, p) <= level(s, 1)", let="p in 1..n*m") as eigenvalue:
        eigenvalue.write("z = eig(A, p)")
        eigenvalue.choose("a in 1..m", "factor(a, z) == 0", roots(z="z"), d.use("any-instance", c="p"))
        eigenvalue.write("x = sigma(W, a)")
        eigenvalue.choose("b in 1..n", "level(x, b) - z == 0", "product-zero")
        eigenvalue.conclude(
            d.use("level-bounds", j="b"), between(d, "a"), grows(y="s"), among(d, LOWEST, "a")
        )
    with d.block(
        "eig_min(A) <= level(sigma(W, a), b) <= eig_max(A)", let=["a in 1..m", "b in 1..n"]
    ) as level:
        level.write("z = level(sigma(W, a), b)")
        level.have("factor(a, z) == 0", "product-zero", d.use("any-instance", c="b"))
        level.choose("p in 1..n*m", "eig(A, p) - z == 0", roots(z="z"), d.use("any-instance", c="a"))
        level.conclude(*(d.use("eigenvalues-ordered", A="A", j=j, k=k) for j, k in ((1, "p"), ("p", "n*m"))))
    attain(d, "min", LOWEST, "q")
    d.have("sigma_max(M)^2 == level(s, 1)", eigenvalue.fact(p=1), squared(d, 1, "M"), level.fact(a=1, b=1))
    d.conclude(eigenvalue.fact(p="n*m"), squared(d, "n*m", "M"), level.fact(a="q", b="n"))


def smallest_mode(d):
    """Name x, the singular value of W whose mode has the smallest singular value of M."""
    d.write(LEVEL)
    cosine_range(d)
    attain(d, "min", LOWEST, "q")
    d.write("x = sigma(W, q)")
    d.have(
        "sigma_min(M)^2 == x^2 - 2*x*c + 1", "hermitian-extremes", d.use("level-bounds", n="n", j=1, x="x")
    )


@referee.proof("hermitian-smallest")
def hermitian_smallest(d):
    smallest_mode(d)
    d.have("sigma_min(M) >= abs(x - 1)")
    d.conclude(among(d, DISTANCE, "q"))


@referee.proof("unit-mode-reciprocal-repair")
def unit_mode_reciprocal(d):
    """x^2 - 2 x cos + 1 = (x - cos)^2 + sin^2."""
    smallest_mode(d)
    d.have("sigma_min(M) >= sin(theta)", "sine-cosine")
    d.have("0 <= theta <= pi/2")
    d.have("sin(theta) >= 2/(n + 1)", "jordan")


def quotient_bound(d, below, *hints):
    """cond(M) <= (s + 1)/below, where the hints show that 0 < below <= sigma_min(M)."""
    d.have(f"0 < {below} <= sigma_min(M)", *hints)
    d.have(f"cond(M) <= (s + 1)/({below})", "hermitian-largest", cond_at_most(d, "s + 1", below))


@referee.proof("hermitian-condition")
def hermitian_condition(d):
    attain(d, "min", DISTANCE)
    quotient_bound(d, "gap", "hermitian-smallest")


@referee.proof("hermitian-condition-unit-repair")
def hermitian_condition_unit(d):
    quotient_bound(d, "2/(n + 1)", "unit-mode-reciprocal-repair")


@referee.proof("mode-bounds")
def mode_bounds(d):
    d.conclude(d.use("scalar-discs", w="l", j="k"))


def same_square(d):
    return d.have("iff(a <= b, a^2 <= b^2)", let="a, b in [0, oo)")


@referee.proof("condition-by-modes")
def condition_by_modes(d):
    """A mode's extremes depend on the modulus of its eigenvalue, which is a singular value of W."""
    d.write(LEVEL, MODULI, "high(k) = sigma_max(scalar(k))", "low(k) = sigma_min(scalar(k))")
    cosine_range(d)
    grows, squares = level_grows(d), same_square(d)
    states = f"high(k)^2 == level(sigma(W, j), 1) and low(k)^2 == {LOWEST}"
    with d.block(states, let="j, k in 1..m", assume="sigma(W, j) == moduli[k]") as matched:
        matched.have("abs(eig(W, k)) == sigma(W, j)")
        matched.conclude(
            d.use("scalar-extremes", n="n", w="eig(W, k)"), d.use("level-bounds", n="n", j=1, x="sigma(W, j)")
        )
    attain(d, "max", "high(j)", "k1")
    attain(d, "min", "low(j)", "k2")
    attain(d, "min", LOWEST, "j3")
    d.have("same_values(singular_values(W), moduli)", "hermitian-singular-values")
    member = d.use("same-values-member", u="singular_values(W)", v="moduli")
    d.have("sigma_max(M)^2 == level(sigma_max(W), 1) and sigma_min(M)^2 == term_j3(j3)", "hermitian-extremes")
    d.choose("j1 in 1..m", "moduli[k1] == sigma(W, j1)", member(j="k1"))
    d.choose("j2 in 1..m", "moduli[k2] == sigma(W, j2)", member(j="k2"))
    d.choose("k3 in 1..m", "sigma(W, j3) == moduli[k3]", member(j="j3"))
    d.choose("k4 in 1..m", "sigma(W, 1) == moduli[k4]", member(j=1))
    below = between(d, "j1"), grows(x="sigma(W, j1)", y="sigma_max(W)")
    d.have("high(k1)^2 <= sigma_max(M)^2", matched.fact(j="j1", k="k1"), *below)
    d.have("sigma_max(M) <= high(k4)", matched.fact(j=1, k="k4"), squares(a="sigma_max(M)", b="high(k4)"))
    d.have("sigma_max(M) == high(k1)", among(d, "high(j)", "k4"), squares(a="high(k1)", b="sigma_max(M)"))
    d.have("sigma_min(M)^2 <= low(k2)^2", matched.fact(j="j2", k="k2"), among(d, LOWEST, "j2"))
    d.have("low(k3) <= sigma_min(M)", matched.fact(j="j3", k="k3"), squares(a="low(k3)", b="sigma_min(M)"))
    d.have("sigma_min(M) == low(k2)", among(d, "low(j)", "k3"), squares(a="sigma_min(M)", b="low(k2)"))
    d.have("sigma_min(M) > 0", "delay-nonsingular")


@referee.proof("unused-state-repair")
def unused_state(d):
    """The new singular value 0 of W adds the level 1, which is between the extremes that there were."""
    d.write(LEVEL, "s = sigma_max(W)", "N = delay(padded, n)", "lowest(j) = level(sigma(padded, j), n)")
    d.write("both = matrix(sigma(W, j) if j <= m else sigma(0, j - m), (j, 1, m + 1), (k, 1, 1))")
    d.have("padded == padded.H", "block-entry")
    d.have("same_values(singular_values(padded), both)", d.use("direct-sum-singular-values", A="W", B=0))
    d.have("sigma(0, 1) == 0", d.use("norm-definite", A=0))
    member = d.use("same-values-member", u="singular_values(padded)", v="both")
    value = d.have("both[j] == (sigma(W, j) if j <= m else 0)", let="j in 1..m + 1")
    attain(d, "min", LOWEST, "j1")
    attain(d, "min", "lowest(j)", "k2", "m + 1")
    d.choose("k1 in 1..m + 1", "both[j1] == sigma(padded, k1)", member(j="j1"))
    d.choose("j2 in 1..m + 1", "sigma(padded, k2) == both[j2]", member(j="k2"))
    d.choose("k3 in 1..m + 1", "both[1] == sigma(padded, k3)", member(j=1))
    d.choose("j4 in 1..m + 1", "sigma(padded, 1) == both[j4]", member(j=1))
    d.have("sigma_max(padded) == s", value(j=1), value(j="j4"), between(d, "k3", "padded"), between(d, "j4"))
    d.have("level(t, n) <= 1", d.use("level-bounds", n="n", j=1, x="t"))
    d.have("lowest(k1) == level(sigma(W, j1), n)", value(j="j1"))
    d.have("lowest(k2) == level(sigma(W, j2), n) if j2 <= m else lowest(k2) == 1", value(j="j2"))
    least = among(d, "lowest(j)", "k1", "m + 1"), among(d, LOWEST, "j2"), among(d, LOWEST, "m")
    d.have("lowest(k2) == level(sigma(W, j1), n) and level(sigma_max(padded), 1) == level(s, 1)", *least)
    extremes = (d.use("hermitian-extremes", n="n", W=W) for W in ("W", "padded"))
    root = d.have("a == b", let="a, b in [0, oo)", assume="a^2 == b^2")
    roots = (root(a=f"{end}(N)", b=f"{end}(M)") for end in ("sigma_max", "sigma_min"))
    d.have("sigma_max(N) == sigma_max(M) and sigma_min(N) == sigma_min(M)", *extremes, *roots)
    d.have("sigma_min(M) > 0", "delay-nonsingular")
