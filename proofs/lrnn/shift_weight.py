"""The shift as a weight: a test vector shows that its condition number grows with the lags.

The k-th block of the vector is (-1)^k sin(k phi) times the (k + 1)-th unit vector.
"""

import referee

from .blocks import name_the_blocks, shifts_add, stacked
from .general_dominance import squared
from .sine_weights import half_turn_in_odd_steps


@referee.proof("block-lengths")
def block_lengths(d):
    d.write("total = sum(row(k, n).H*row(k, n), (k, 1, n))", "length(k) = (row(k, n)*x).H*(row(k, n)*x)")
    d.have("x.H*x == x.H*total*x == sum(length(k), (k, 1, n))", "block-rows-complete")
    d.conclude(d.use("matrix-sum-entry", F="k: length(k)", a=1, b="n", i=1, j=1))


@referee.proof("sine-differences", induction="n")
def sine_differences(d):
    d.write("gap = 2 - 2*cos(phi)", "before = sum(u(k)^2, (k, 1, n - 1))")
    d.have("u(n)*u(n + 1) == u(n)*(2*cos(phi)*u(n) - u(n - 1))", d.use("sine-recurrence", k="n"))
    d.have("n > 0 or u(n) == 0", d.use("half-turns", n=0))
    d.have("squares == (before + u(n)^2 if n > 0 else 0)", "sum-last")
    d.have("gap*squares == (gap*(before + u(n)^2) if n > 0 else gap*0)")
    d.have("n > 0 or u(n)*(u(n + 1) - u(n)) == 0 and u(n)^2 == 0")
    d.have("squares >= u(n)^2")
    d.conclude("sum-last", d.induction(n="n - 1"))


@referee.proof("shift-test-vector")
def shift_test_vector(d):
    d.write("e(k) = shift(k, 1, m)", "part(k) = ((-1)^k*u(k))*e(k).H")
    d.write("a = (-1)^r*u(r)", "b = (-1)^(r - 1)*u(r - 1)")
    with d.block("dot(x*e(r).H, x*e(r).H) == x^2", let="x in real", assume="r <= n") as length:
        length.have("e(r)*e(r).H == eye(1)", "shift-orthonormal")
    d.have("(-1)^r == -(-1)^(r - 1)", d.use("power-step", z=-1, n="r - 1"))
    d.have("(-1)^r*(-1)^r == 1", d.use("power-of-product", x=-1, y=-1, n="r"))
    d.have("(a + b)^2 == (u(r) - u(r - 1))^2 and a^2 == u(r)^2")
    d.have("W == shift(1, m, m)")
    blocks = stacked(d, "n", 1, "n")
    d.have("u(r - 1) == 0", d.use("half-turns", n=0), assume="r == 1")
    d.have("row(r - 1, n)*v == b*e(r - 1).H", blocks(i="r - 1"), d.use("block-row-outside", r="r - 1"))
    d.have("y == z + b*(e(r - 1)*W).H", d.use("delay-block-column", j="r"))
    with d.block("dot(y, y) == (a + b)^2 and dot(z, z) == a^2", assume="r <= n") as inner:
        inner.have("z == a*e(r).H", blocks(i="r"))
        inner.have("y == a*e(r).H + b*e(r).H", shifts_add(d, "r - 1", 1, 1, "m", "m"))
        inner.conclude(length.fact(x="a"), length.fact(x="a + b"))
    with d.block("dot(y, y) == dot(zeros(m, 1), zeros(m, 1))", assume="r > n") as last:
        last.have("e(r - 1)*W == zeros(1, m)", "shift-selects")
        last.have("y == zeros(m, 1)", "block-row-outside")


@referee.proof("shift-condition")
def shift_condition(d):
    """Rayleigh's quotient gives sigma_min <= 2 sin(phi/2) < phi, and the determinant sigma_max >= 1."""
    extremes = "hi^2 >= 1 and lo <= pi/(2*n + 1)"
    ratio = d.have("hi/lo >= (2*n + 1)/pi", let=["hi in [0, oo)", "lo in (0, oo)"], assume=extremes)
    root = d.have("lo <= x", let="lo, x, y in real", assume="lo^2 <= 4*y^2 and 0 < y < x/2")
    divided = d.have("x <= y", let="x, y, z in real", assume="x*z <= y*z and z > 0")
    d.write("m = n + 1", "W = tridiag(0, 1, 0, m)", "M = delay(W, n)", "A = M*M.H")
    name_the_blocks(d)
    with d.block("sigma_min(M) <= pi/(2*n + 1)") as small:
        half_turn_in_odd_steps(small)
        small.have("0 < phi/2 < pi and 0 < n*phi < pi")
        small.write(
            "u(k) = sin(k*phi)",
            "squares = sum(u(k)^2, (k, 1, n))",
            "steps = sum((u(k) - u(k - 1))^2, (k, 1, n))",
        )
        small.write(
            "v = sum(((-1)^k*u(k))*row(k, n).H*shift(k, 1, m).H, (k, 1, n))", "y(k) = row(k, m)*M.H*v"
        )
        blocks = d.use("shift-test-vector", n="n", phi="phi")
        small.have("dot(v, v) == squares", d.use("block-lengths", n="n", m="m", x="v"), blocks(r="k"))
        small.have("sum(dot(y(k), y(k)), (k, 1, n)) == steps", blocks(r="k"))
        small.have(
            "dot(v, A*v) == steps",
            d.use("block-lengths", n="m", m="m", x="M.H*v"),
            d.use("sum-last", a=1, b="m"),
            blocks(r="m"),
        )
        small.have("u(n)*(u(n + 1) - u(n)) == 0 and u(n)^2 > 0", d.use("sine-bounds", x="n*phi"))
        small.have("dot(v, A*v) == gap*squares and squares > 0", d.use("sine-differences", phi="phi", n="n"))
        small.have("eig_min(A)*squares <= gap*squares", d.use("rayleigh", A="A", v="v"))
        small.have(
            "sigma_min(M)^2 <= gap", divided(x="eig_min(A)", y="gap", z="squares"), squared(d, "n*m", "M")
        )
        small.conclude(root(lo="sigma_min(M)", x="phi", y="sin(phi/2)"), d.use("sine-bounds", x="phi/2"))
    d.have("norm(A)^(n*m) >= 1", "volume-at-least-one", d.use("determinant-bounds", A="A"))
    d.have("sigma_max(M)^2 >= 1", d.use("power-monotone", x=1, y="norm(A)", p="n*m"), "norm-gram")
    d.conclude(ratio(hi="sigma_max(M)", lo="sigma_min(M)"), "delay-nonsingular")
