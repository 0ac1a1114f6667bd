"""Sharp bounds on the singular values for any weight, by completing a square in each block column."""

import referee

from .blocks import name_the_blocks
from .general_dominance import squared


def plus(d, A, c, B):
    """A + c*B is semidefinite if A and B are, and c is not negative."""
    return d.use("semidefinite-sum", A=A, c=c, B=B)


def slack(d, b, X):
    """X* (b^2 - W W*) X is semidefinite, as the norm of W is at most |b|."""
    d.write(f"slack = {b}^2*eye(m) - W*W.H")
    d.have("is_psd(slack)", d.use("norm-semidefinite", A="W", c=f"abs({b})"), d.have(f"abs({b})^2 == {b}^2"))
    d.have(f"is_psd({X}.H*slack*{X})", d.use("semidefinite-congruence", A="slack", X=f"{X}.H"))


def cancel(d, p, X, size):
    """X is semidefinite, if its multiple by the positive p is."""
    d.have(f"(1/{p})*{p} == 1 and 1/{p} > 0")
    d.have(f"((1/{p})*{p})*({X}) == 1*({X})")
    d.have(f"is_psd({X})", plus(d, f"zeros({size}, {size})", f"1/{p}", f"{p}*({X})"))


def positive_sines(d):
    with d.block("sin(k*phi) > 0", let="k in 1..n") as each:
        each.have("0 < k*phi < pi")
        each.conclude("sine-bounds")
    return each.fact


def half_turn_in_odd_steps(d):
    """With phi = pi/(2 n + 1) the sines of its multiples rise up to the n-th, which the next one equals."""
    d.write("phi = pi/(2*n + 1)", "gap = 2 - 2*cos(phi)")
    d.have("0 < phi and (2*n + 1)*phi == pi")
    d.have("sin((n + 1)*phi) == sin(n*phi)", d.use("angle-reflection", z="n*phi"))
    d.have("gap == 4*sin(phi/2)^2", d.use("angle-sum", x="phi/2", y="phi/2"), d.use("sine-cosine", z="phi/2"))


@referee.proof("sine-recurrence")
def sine_recurrence(d):
    referee.automatically(d)


@referee.proof("completed-square")
def completed_square(d):
    """p times the new form is q times the old one, a square, and a multiple of the slack in the norm of W."""
    d.write("old = T(S, X, p, q)", "new = T(S + (1 + b^2 + 2*b*c)*Y.H*Y - C.H*C, Y, q, 2*c*q - p)")
    d.write("Z = (b*p)*Y - q*W.H*X", "weight = q*(b*p + q)")
    slack(d, "b", "X")
    d.have("weight >= 0")
    d.have("is_psd(p*new)", plus(d, "Z.H*Z", "q", "old"), plus(d, "Z.H*Z + q*old", "weight", "X.H*slack*X"))
    cancel(d, "p", "new", "r")


@referee.proof("sine-weights")
def sine_weights(d):
    """A is the sum of C(k)* C(k) over the block columns. Take them in turn, by completed-square."""
    d.write("c = cos(phi)", "level = 1 + b^2 + 2*b*c", "C(k) = row(k, n + 1)*M.H")
    d.write(
        "rows_to(r) = sum(row(k, n).H*row(k, n), (k, 1, r))", "columns_to(r) = sum(C(k).H*C(k), (k, 1, r))"
    )
    d.write("form(X, Y, R, p, q) = (b*p)*(level*X - Y) - (b^2*(b*p + q))*R.H*R")
    d.write("T(r) = form(rows_to(r), columns_to(r), row(r, n), u(r), u(r + 1))")
    with d.block("is_psd(T(r))", let="r in 1..n", induction="r") as each:
        each.write("X = row(r - 1, n)", "Y = row(r, n)", "P = rows_to(r - 1)", "Q = columns_to(r - 1)")
        each.write("Z = Y + W.H*X", "next = 2*c*u(r) - u(r - 1)", "O = zeros(n*m, n*m)")
        column, sines = d.use("delay-block-column", j="r"), d.use("sine-recurrence", k="r")
        each.have("T(r) == form(P + Y.H*Y, Q + Z.H*Z, Y, u(r), next)", "matrix-sum-last", column, sines)
        with each.block("is_psd(T(r))", assume="r == 1") as first:
            first.have("Z == Y", d.use("block-row-outside", r="r - 1"))
            first.have("next == 2*c*u(r)", d.use("half-turns", n=0))
            first.have("P == O and Q == O", "matrix-sum-last")
            first.have("T(r) == form(O + Y.H*Y, O + Y.H*Y, Y, u(r), 2*c*u(r))")
        each.have("r == 1 or u(r - 1) > 0 and b*u(r - 1) + u(r) >= 0", d.use("all-instance", c="r - 1"))
        square = d.use("completed-square", p="u(r - 1)", q="u(r)", S="level*P - Q")
        each.conclude(each.induction(r="r - 1"), square)
    d.have("C(n + 1) == W.H*R", d.use("delay-block-column", j="n + 1"), d.use("block-row-outside", r="n + 1"))
    d.have(
        "M*sum(row(k, n + 1).H*row(k, n + 1), (k, 1, n + 1))*M.H == A",
        d.use("block-rows-complete", n="n + 1"),
    )
    d.have("columns_to(n) == A - R.H*W*W.H*R", d.use("matrix-sum-last", F="k: C(k).H*C(k)", a=1, b="n + 1"))
    d.have("T(n) == form(eye(n*m), A - R.H*W*W.H*R, R, u(n), u(n + 1))", "block-rows-complete")
    d.conclude(each.fact(r="n"))


@referee.proof("largest-singular-value-sharp")
def largest_sharp(d):
    name_the_blocks(d)
    d.write("phi = theta", "A = M*M.H", "R = row(n, n)", "u = sin(n*phi)", "level = 1 + s^2 + 2*s*cos(phi)")
    d.have("0 < phi and (n + 1)*phi == pi")
    d.have("sin((n + 1)*phi) == 0", d.use("half-turns", n=1))
    positive = positive_sines(d)
    with d.block("sigma_max(M)^2 <= level", assume="s > 0") as main:
        main.write("form(v) = (s*u)*(level*eye(n*m) - A + R.H*W*W.H*R) - (s^2*(s*u + v))*R.H*R")
        main.have("s*u > 0 and form(sin((n + 1)*phi)) == form(0)", positive(k="n"))
        main.have("is_psd(form(0))", d.use("sine-weights", b="s"), positive)
        slack(main, "s", "R")
        main.have("is_psd((s*u)*(level*eye(n*m) - A))", plus(d, "form(0)", "s*u", "R.H*slack*R"))
        cancel(main, "(s*u)", "level*eye(n*m) - A", "n*m")
        main.conclude(d.use("eigenvalue-bounds", A="A", t="level"), squared(d, 1, "M"))
    d.have("sigma_max(M)^2 <= level", "largest-singular-value", assume="s == 0")


@referee.proof("contraction-smallest")
def contraction_smallest(d):
    name_the_blocks(d)
    half_turn_in_odd_steps(d)
    positive = positive_sines(d)
    d.write("A = M*M.H", "R = row(n, n)", "u = sin(n*phi)", "X = A - gap*eye(n*m)")
    with d.block("sin((k + 1)*phi) >= sin(k*phi)", let="k in 1..n - 1") as rising:
        rising.have("0 <= pi/2 - (k + 1)*phi and 0 < k*phi")
        rising.conclude(
            "angle-reflection", d.use("cosine-decreases", x="pi/2 - (k + 1)*phi", y="pi/2 - k*phi")
        )
    d.write("form(v) = u*(X - R.H*W*W.H*R) - (v - u)*R.H*R")
    d.have("u > 0 and form(sin((n + 1)*phi)) == form(u)", positive(k="n"))
    d.have("is_psd(form(u))", d.use("sine-weights", b=-1), positive, rising.fact)
    d.have("is_psd(u*X)", plus(d, "form(u)", "u", "R.H*W*W.H*R"))
    cancel(d, "u", "X", "n*m")
    d.have("sigma_min(M)^2 >= gap", d.use("eigenvalue-bounds", A="A", t="gap"), squared(d, "n*m", "M"))
    root = d.have("x >= 2*y", let=["x in [0, oo)", "y in real"], assume="x^2 >= 4*y^2")
    d.conclude(root(x="sigma_min(M)", y="sin(phi/2)"), d.have("phi/2 == pi/(4*n + 2)"))
