"""Bounds on the singular values and the condition number of the delay matrix, for an arbitrary weight."""

import referee

from .blocks import name_the_blocks, orthonormal_shifts

BOUNDS = "delay-singular-bounds", "delay-nonsingular"


def cond_at_most(d, high, low):
    """The condition number is at most the ratio of the bounds on the extreme singular values."""
    ratio = d.have("a/b <= u/v", let="a, b, u, v in real", assume="0 <= a <= u and 0 < v <= b")
    return ratio(a="sigma_max(M)", b="sigma_min(M)", u=high, v=low)


@referee.proof("delay-singular-bounds")
def singular_bounds(d):
    """Weyl's inequality. The singular values of kron(E, I) are 1, and kron(F, W) has those of W."""
    name_the_blocks(d)
    d.write("X = kron(E, eye(m))", "Y = kron(F, W)")
    states = "norm(X) == 1 == sigma_min(X) and norm(Y) == norm(W) and sigma_min(Y) == sigma_min(W)"
    d.have(states, *orthonormal_shifts(d), "kron-norm", "isometry-singular-values")
    weyl = d.use("weyl-singular-values", j="n*m")
    d.conclude(d.use("norm-triangle", A="X", B="Y"), weyl(A="X", B="Y"), weyl(A="Y", B="X"))


@referee.proof("largest-singular-value")
@referee.proof("singular-values-near-one")
@referee.proof("hermitian-largest")
def near_one(d):
    d.conclude(*BOUNDS)


@referee.proof("bounded-condition-repair")
@referee.proof("condition-bound-free-of-size")
def contraction_condition(d):
    d.conclude(cond_at_most(d, "1 + s", "1 - s"), *BOUNDS)


@referee.proof("expansion-condition")
def expansion_condition(d):
    d.conclude(cond_at_most(d, "s + 1", "t - 1"), *BOUNDS)


@referee.proof("half-norm-condition")
def half_norm_condition(d):
    d.conclude(cond_at_most(d, "3/2", "1/2"), *BOUNDS)


@referee.proof("small-norm-smallest")
def small_norm_smallest(d):
    root = d.have("1 + y^2 - 2*x > 0 and sqrt(1 + y^2 - 2*x) <= 1 - x", let=["x in [0, 1/2)", "y in [0, x]"])
    d.conclude(root(x="s", y="t"), d.use("extreme-singular-values", A="W", j=1), *BOUNDS)


@referee.proof("contraction-bound-is-sharper")
@referee.proof("bound-48-blows-up-singular")
@referee.proof("pinch-point")
@referee.proof("not-always-normal")
def routine(d):
    referee.automatically(d)


@referee.proof("small-norm-condition")
def small_norm_condition(d):
    real = d.have("im(sqrt(x/y)) == 0", let="x, y in (0, oo)")
    d.have("0 <= t <= s and 1 - 2*s + t^2 > 0", d.use("extreme-singular-values", A="W", j=1))
    d.have("sigma_min(M) > 0", "delay-nonsingular")
    d.have("im(sqrt((1 + 2*s + s^2)/(1 - 2*s + t^2))) == 0", real(x="1 + 2*s + s^2", y="1 - 2*s + t^2"))
    d.conclude("bounded-condition-repair", d.use("contraction-bound-is-sharper", s="s", t="t"))


@referee.proof("small-spectrum-suffices")
@referee.proof("scalar-case-recovered")
def by_arithmetic(d):
    d.conclude()


@referee.proof("dominant-term")
def dominant_term(d):
    d.have("sigma_min(X + Y) > 0", d.use("weyl-singular-values", A="X", B="Y", j="m"))
    d.conclude("rank-determinant", d.use("rank-singular-values", A="X + Y", j="m"), "rank-gram")


@referee.proof("eigenvalues-in-annulus")
def eigenvalues_in_annulus(d):
    d.write("Z = (-z)*eye(m)", "unit = singular_values(eye(m))")
    d.have("abs(-z) == abs(z)")
    d.have("sigma_max(Z) == (abs(-z)*unit)[1] and sigma_min(Z) == (abs(-z)*unit)[m]", "norm-scale")
    d.have("sigma_max(Z) == abs(z) == sigma_min(Z)", d.use("isometry-singular-values", A="eye(m)"))
    d.conclude(d.use("dominant-term", X="W", Y="Z"), d.use("dominant-term", X="Z", Y="W"))
