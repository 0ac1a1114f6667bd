"""Proposition 3.3 and its remarks: the scalar condition number, from the singular values."""

import referee

EXTREMES = "x >= 0 and 0 <= c < 1 and hi^2 == 1 + x^2 + 2*x*c and lo^2 == 1 + x^2 - 2*x*c and 0 < lo <= hi"


def from_extremes(d, states, assume=(), w="w"):
    """Show `states` of real x, c, hi and lo; then take |w|, cos(theta) and the extreme singular values."""
    general = d.have(states, let="x, c, hi, lo in real", assume=[EXTREMES, *assume])
    matrix = f"delay({w}, n)"
    at = general(x=f"abs({w})", c="cos(pi/(n + 1))", hi=f"sigma_max({matrix})", lo=f"sigma_min({matrix})")
    return at, d.use("scalar-extremes", n="n", w=w)


@referee.proof("scalar-extremes")
def scalar_extremes(d):
    d.write("theta = pi/(n + 1)")
    d.have("0 < theta <= pi/2 and n*pi/(n + 1) == pi - theta")
    d.have("cos(pi - theta) == -c", d.use("angle-reflection", z="theta"))
    d.have(
        "0 <= c < 1",
        d.use("cosine-decreases", x=0, y="theta"),
        d.use("cosine-decreases", x="theta", y="pi - theta"),
    )
    ends = (d.use("scalar-eigenvalues", n="n", w="w", j=j) for j in (1, "n"))
    d.have("sigma_max(M)^2 == 1 + r^2 + 2*r*c and sigma_min(M)^2 == 1 + r^2 - 2*r*c", *ends)
    positive = d.have("1 + x^2 - 2*x*y > 0", let=["x in real", "y in [0, 1)"])
    d.conclude(positive(x="r", y="c"), d.use("singular-values-ordered", A="M", j=1, k="n"))


@referee.proof("scalar-condition")
def scalar_condition(d):
    d.conclude(*from_extremes(d, "1 <= hi/lo <= abs((x + 1)/(x - 1))", ["x != 1"]))


@referee.proof("scalar-largest-repair")
def scalar_largest(d):
    d.conclude(*from_extremes(d, "hi <= x + 1"))


@referee.proof("scalar-smallest")
def scalar_smallest(d):
    d.conclude(*from_extremes(d, "lo >= abs(x - 1)"))


@referee.proof("large-weight-condition")
def large_weight_condition(d):
    d.conclude(*from_extremes(d, "0 <= hi/lo - 1 <= 2/(x - 1)", ["x > 1"]))


@referee.proof("scalar-condition-exact")
def scalar_condition_exact(d):
    d.write("q = (1 + r^2 + 2*r*cos(theta))/(1 + r^2 - 2*r*cos(theta))")
    d.have("cond(M)^2 == q", *from_extremes(d, "(hi/lo)^2 == (1 + x^2 + 2*x*c)/(1 + x^2 - 2*x*c)"))
    root = d.have("x == sqrt(y)", let=["x in [0, oo)", "y in real"], assume="x^2 == y")
    d.have("sigma_min(M) > 0 and 1 + r^2 - 2*r*cos(theta) > 0", "scalar-extremes")
    d.conclude(root(x="cond(M)", y="q"))


@referee.proof("condition-peaks-on-circle")
def condition_peaks_on_circle(d):
    d.write("theta = pi/(n + 1)", "peak = (1 + cos(theta))/(1 - cos(theta))")
    d.have("cond(M)^2 <= peak", *from_extremes(d, "(hi/lo)^2 <= (1 + c)/(1 - c)"))
    d.have("cond(delay(1, n))^2 == peak", *from_extremes(d, "(hi/lo)^2 == (1 + c)/(1 - c)", ["x == 1"], w=1))
    d.have("sigma_min(M) > 0 and sigma_min(delay(1, n)) > 0", "scalar-extremes")
    order = d.have("x <= y", let="x, y in [0, oo)", assume="x^2 <= y^2")
    d.conclude(order(x="cond(M)", y="cond(delay(1, n))"))


@referee.proof("scalar-discs")
def scalar_discs(d):
    d.write("angle = j*pi/(n + 1)")
    states = "abs(y^2 - (1 + x^2)) <= 2*x and abs(x - 1) <= y <= x + 1"
    general = d.have(states, let=["x, y in [0, oo)", "u in [-1, 1]"], assume="y^2 == 1 + x^2 + 2*x*u")
    d.conclude(general(x="r", y="sigma(M, j)", u="cos(angle)"), "real-waves", "scalar-eigenvalues")


@referee.proof("zero-weight")
def zero_weight(d):
    d.have("M*M.H == tridiag(1, 0, 0, n) == eye(n)", d.use("scalar-gram", w=0))
    d.conclude(*from_extremes(d, "hi/lo == 1", ["x == 0"], w=0))


def half_angle(d):
    d.write("theta = pi/(n + 1)", "half = theta/2")
    d.have("0 < half <= pi/4")
    d.have("cos(theta) == cos(half)^2 - sin(half)^2", d.use("angle-sum", x="half", y="half"))
    d.have("sin(half)^2 + cos(half)^2 == 1", "sine-cosine")
    d.have("0 < sin(half) < half and half*cos(half) < sin(half)", d.use("sine-bounds", x="half"))
    d.have("cos(half) > 0", d.use("sine-bounds", x="pi/2 - half"), d.use("angle-reflection", z="half"))


def on_circle(d, w):
    """For |w| = 1 the extreme singular values are twice the cosine and the sine of half the angle."""
    half_angle(d)
    d.write(f"hi = sigma_max(delay({w}, n))", f"lo = sigma_min(delay({w}, n))")
    d.have("hi^2 == 4*cos(half)^2 and lo^2 == 4*sin(half)^2", d.use("scalar-extremes", n="n", w=w))
    root = d.have("x == 2*y", let="x, y in [0, oo)", assume="x^2 == 4*y^2")
    d.have("hi == 2*cos(half)", root(x="hi", y="cos(half)"))
    d.have("lo == 2*sin(half)", root(x="lo", y="sin(half)"))


def below_asymptote(d):
    general = d.have("2*c/(2*s) < 2/p*k", let="c, s, p, k in (0, oo)", assume="p/(2*k)*c < s")
    d.have("hi/lo < 2/pi*(n + 1)", general(c="cos(half)", s="sin(half)", p="pi", k="n + 1"))


@referee.proof("laplacian-extremes")
def laplacian_extremes(d):
    on_circle(d, 1)
    d.have("n*theta/2 == pi/2 - half")
    d.conclude(d.use("angle-reflection", z="half"))


@referee.proof("laplacian-condition")
def laplacian_condition(d):
    on_circle(d, 1)
    below_asymptote(d)
    d.have("hi/lo == cot(half) and cot(half) > 0", "cotangent")


@referee.proof("scalar-condition-unit")
def scalar_condition_unit(d):
    on_circle(d, "w")
    below_asymptote(d)
    d.conclude(*from_extremes(d, "1 <= hi/lo"))


@referee.proof("condition-grows-linearly")
def condition_grows_linearly(d):
    """The lower bound is sin(x) < x for n >= 2, and an equality at n = 1."""
    half_angle(d)
    d.have("cond(M) == abs(cot(half)) < 2/pi*(n + 1)", "laplacian-condition", d.use("scalar-extremes", w=1))
    small = "s^2 + c^2 == 1 and s < h and k*h <= 1.5708 and k >= 3"
    general = d.have("k/2 <= c/s", let="c, s, h, k in (0, oo)", assume=small)
    d.have("(n + 1)*half == pi/2")
    d.have(
        "(n + 1)/2 <= cos(half)/sin(half)",
        general(c="cos(half)", s="sin(half)", h="half", k="n + 1"),
        assume="n >= 2",
    )
    d.have("cos(half)/sin(half) == 1", d.use("angle-reflection", z="half"), assume="n == 1")
    d.conclude("cotangent")


@referee.proof("cotangent-bound-repair")
def cotangent_bound(d):
    d.conclude("sine-bounds", "cotangent")


@referee.proof("laplacian-eigenvalues")
def laplacian_eigenvalues(d):
    d.have("(n + 1 - j)*pi/(n + 1) == pi - j*theta")
    d.have(
        "cos(j*theta) == 1 - 2*sin(j*theta/2)^2",
        d.use("angle-sum", x="j*theta/2", y="j*theta/2"),
        "sine-cosine",
    )
    d.conclude(d.use("scalar-eigenvalues", n="n", w=1, j="n + 1 - j"), d.use("angle-reflection", z="j*theta"))


@referee.proof("scalar-radii")
def scalar_radii(d):
    """A row holds w just right of the diagonal and its conjugate just left, where there is room for them."""
    d.write("G = tridiag(1 + r^2, w, conj(w), n)", "near(c) = sum(r if k == c else 0, (k, 1, n))")
    d.have("A == G and abs(conj(w)) == r and abs(0) == 0", "scalar-gram")
    entries = d.have("A[j, k] == G[j, k]", let="k in 1..n")
    d.have("radius(j) == near(j + 1) + near(j - 1)", entries(k="k"))
    single = (d.use("sum-single", f=f"k: r if k == {c} else 0", a=1, b="n", c=c) for c in ("j + 1", "j - 1"))
    d.conclude(entries(k="j"), *single)


@referee.proof("laplacian-not-dominant")
def laplacian_not_dominant(d):
    d.conclude(d.use("scalar-radii", n="n", w=1, j=2), d.use("all-instance", c=2))
