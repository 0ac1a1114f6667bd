"""Determinants of tridiagonal Toeplitz matrices, from their three-term recurrence: (20), (21) and (22).

SymPy solves each recurrence. Its solution is shown by induction, and only then compared with the paper's.
"""

import referee


def solved(trace, product):
    """The solution of D(k) = trace*D(k - 1) - product*D(k - 2) with D(0) = 1 and D(1) = trace."""
    import sympy

    D, k = sympy.Function("D"), sympy.Symbol("k", integer=True)
    return sympy.rsolve(D(k) - trace * D(k - 1) + product * D(k - 2), D(k), {D(0): 1, D(1): trace})


def by_the_recurrence(d, states, *roots):
    """Show a closed form of D(k) in the powers of these roots, by induction, and take k = n."""
    recurrence = d.use("three-term-recurrence", n="k")
    with d.block(states, let="k in 0..", induction="k") as each:
        with each.block(states, assume="k >= 2") as later:
            later.have("D(k) == a*D(k - 1) - b*c*D(k - 2)", recurrence)
            steps = (d.use("power-step", z=root, n=f"k - {back}") for root in roots for back in (1, 2))
            later.conclude(*steps, later.induction(k="k - 1"), later.induction(k="k - 2"))
        for k, value in enumerate(["1", "a"]):
            with each.block(states, assume=f"k == {k}") as first:
                first.have(f"D(k) == {value}" + "".join(f" and {z}^k == {z}^{k}" for z in roots), recurrence)
    return each.fact(k="n")


@referee.proof("three-term-recurrence")
def three_term_recurrence(d):
    d.conclude(
        d.use("continuant", n="n", f="i, j: a if i == j else b if j == i + 1 else c if i == j + 1 else 0")
    )


@referee.proof("recurrence-by-roots")
def recurrence_by_roots(d):
    import sympy

    p, q = sympy.symbols("p q")
    cleared = sympy.expand(sympy.cancel((p - q) * solved(p + q, p * q)))
    closed_form = by_the_recurrence(d, f"(p - q)*D(k) == {cleared}", "p", "q")
    d.conclude(closed_form, *(d.use("power-step", z=root, n="n") for root in "pq"))


@referee.proof("toeplitz-determinant")
def toeplitz_determinant(d):
    import sympy

    x, a, b, c = sympy.symbols("x a b c")
    larger = max(sympy.roots(x**2 - a * x + b * c, x), key=lambda root: root.subs({a: 1, b: 0}))
    d.write(f"p = {larger}", "q = a - p")
    d.have("d^2 == a^2 - 4*b*c", "square-root")
    d.have("d != 0 and b*c == p*q", d.use("zero-product", a="d", b="d"))
    d.have("d*det(T) == p^(n + 1) - q^(n + 1)", "recurrence-by-roots")
    d.conclude(d.use("divide", a="det(T)", b="d", c="p^(n + 1) - q^(n + 1)"))


@referee.proof("toeplitz-determinant-double-root")
def toeplitz_determinant_double_root(d):
    import sympy

    p = sympy.Symbol("p")
    d.write("p = a/2", "D(k) = det(tridiag(a, b, c, k)) if k >= 1 else 1")
    d.conclude(by_the_recurrence(d, f"D(k) == {sympy.factor(sympy.powsimp(solved(2 * p, p**2)))}", "p"))


@referee.proof("determinant-sum")
def determinant_sum(d):
    """One root of the recurrence is 1, so the differences of the determinants are powers of the other."""
    import sympy

    x, r = sympy.symbols("x r")
    [ratio] = set(sympy.roots(x**2 - (1 + r**2) * x + r**2, x)) - {1}
    d.write("D(k) = det(tridiag(1 + r^2, w, conj(w), k)) if k >= 1 else 1", f"term(k) = ({ratio})^k")
    d.have("w*conj(w) == r^2")
    states = "D(k) == sum(term(i), (i, 0, k)) and (k == 0 or D(k) - D(k - 1) == term(k))"
    with d.block(states, let="k in 0..", induction="k") as each:
        with each.block("D(k) - D(k - 1) == term(k)", assume="k >= 1") as later:
            later.write("before = D(k - 1) - (D(k - 2) if k >= 2 else 0)")
            recurrence = d.use("three-term-recurrence", n="k", a="1 + r^2", b="w", c="conj(w)")
            later.have("D(k) - D(k - 1) == r^2*before", recurrence)
            later.have("before == term(k - 1)", later.induction(k="k - 1"))
            later.conclude(d.use("power-step", z=ratio, n="k - 1"))
        each.conclude("sum-last", "sum-last", each.induction(k="k - 1"))
    d.conclude(each.fact(k="n"), "scalar-gram", "power-of-power")


@referee.proof("determinant-quotient")
def determinant_quotient(d):
    d.have("(1 - r^2)*det(A) == 1 - r^(2*n + 2)", "determinant-sum", geometric(d, "r"))


def geometric(d, x):
    """(1 - x^2) times the sum of the even powers of x telescopes."""
    terms = {"f": f"k: (1 - {x}^2)*{x}^(2*k)", "g": f"k: -{x}^(2*k)", "a": 0, "b": "n"}
    states = f"(1 - {x}^2)*sum({x}^(2*k), (k, 0, n)) == 1 - {x}^(2*n + 2)"
    return d.have(states, d.use("telescoping", **terms), d.use("power-sum", z=x, p="2*k", q=2))


@referee.proof("determinant-is-linear")
def determinant_is_linear(d):
    d.conclude("determinant-sum", d.use("sum-termwise", g="k: 1"))


def root_bound(d):
    bounded = "y >= 0 and 0 <= x and z*x <= y^2"
    return d.have("sqrt(abs(x)) <= y/sqrt(z)", let=["x, y in real", "z in (0, oo)"], assume=bounded)


@referee.proof("scalar-volume-inside")
def scalar_volume_inside(d):
    d.have("(1 - r^2)*det(A) == 1 - r^(2*n + 2)", "determinant-quotient")
    d.have("1 - r^2 > 0")
    d.conclude(root_bound(d)(x="det(A)", y=1, z="1 - r^2"))


@referee.proof("scalar-volume-unit")
def scalar_volume_unit(d):
    d.conclude("determinant-is-linear")


@referee.proof("scalar-volume-outside")
def scalar_volume_outside(d):
    d.have("(1 - r^2)*det(A) == 1 - r^(2*n + 2)", "determinant-quotient")
    d.have("r^(2*n + 2) == r^2*(r^n)^2", "power-of-power", d.use("power-sum", z="r", p="2*n", q=2))
    quotient = "x > 1 and (1 - x^2)*D == 1 - x^2*y^2"
    bound = d.have("0 < 1 - 1/x^2 and (1 - 1/x^2)*D <= y^2", let="x, y, D in real", assume=quotient)
    d.conclude(root_bound(d)(x="det(A)", y="r^n", z="1 - 1/r^2"), bound(x="r", y="r^n", D="det(A)"))


@referee.proof("volume-is-exponential")
def volume_is_exponential(d):
    d.have("det(A) >= r^(2*n)", "determinant-sum", "sum-last")
    root = d.have("sqrt(abs(x)) >= y", let="x, y in real", assume="x >= y^2")
    d.conclude(root(x="det(A)", y="r^n"), d.use("power-of-power", z="r", p="n", n=2))
