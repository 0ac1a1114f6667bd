"""Fields, powers and the circular functions."""

from analysis import mean_value


def multiply(d):
    d.conclude()


def zero_product(d):
    d.conclude()


def divide(d):
    d.have("1/b*b == 1")
    d.have("implies(b*a == c, 1/b*(b*a) == 1/b*c)")
    d.have("implies(a == 1/b*c, b*a == b*(1/b*c))")
    d.conclude(*(d.use("multiply", a="1/b*b", b=1, c=factor) for factor in "ac"))


def power_zero(d):
    d.conclude(d.rule("congruence", "z^p == z^0"), d.rule("congruence", "z^p == z^1"))


def whole_power(d):
    """The checker reads this from the types of x and n."""
    d.conclude()


def power_sum(d):
    powers = [d.use("principal-power", z="z", p=p) for p in ("p", "q", "p + q")]
    d.have("implies(z == 0, z^(p + q) == z^p*z^q)", *powers)
    with d.block("z^(p + q) == z^p*z^q", assume="z != 0") as nonzero:
        nonzero.conclude(*powers, d.use("exponential", z="p*log(z)", w="q*log(z)"))


def power_step(d):
    d.conclude(d.use("power-sum", z="z", p=1, q="n"))


def power_sign(d):
    d.conclude(
        d.use("principal-power", z="x", p="p"),
        d.use("exponential-bound", x="p*log(x)"),
        d.use("logarithm-bound", x="x"),
    )


def power_monotone(d):
    with d.block("iff(x <= y, x^p <= y^p)", assume="x > 0 and y > 0") as positive:
        positive.have(
            "iff(x <= y, log(x) <= log(y))",
            d.use("exponential-monotone", x="log(x)", y="log(y)"),
            *(d.use("exponential-of-logarithm", z=z) for z in "xy"),
        )
        positive.have("iff(log(x) <= log(y), p*log(x) <= p*log(y))")
        positive.conclude(
            d.use("exponential-monotone", x="p*log(x)", y="p*log(y)"),
            *(d.use("principal-power", z=z, p="p") for z in "xy"),
        )
    d.conclude(*(d.use("power-sign", x=x, p="p") for x in "xy"))


def power_of_power(d):
    powers = [d.use("principal-power", z=z, p=p) for z, p in (("z", "p"), ("z", "p*n"), ("z^p", "n"))]
    with d.block("(z^p)^n == z^(p*n)", assume="z == 0") as zero:
        zero.have("iff(p*n == 0, p == 0 or n == 0)", d.use("zero-product", a="p", b="n"))
        zero.conclude(*powers, d.use("power-sign", x=1, p="n"))
    d.conclude(*powers, d.use("power-of-exponential", z="p*log(z)", n="n"))


def power_of_product(d):
    powers = [d.use("principal-power", z=z, p="n") for z in ("x", "y", "x*y")]
    with d.block("(x*y)^n == x^n*y^n", assume="x != 0 and y != 0") as nonzero:
        nonzero.have(
            "x*y == exp(log(x) + log(y))",
            d.use("exponential", z="log(x)", w="log(y)"),
            *(d.use("exponential-of-logarithm", z=z) for z in "xy"),
        )
        nonzero.chain(
            "(x*y)^n",
            ("== exp(n*log(x) + n*log(y))", d.use("power-of-exponential", z="log(x) + log(y)", n="n")),
            ("== x^n*y^n", d.use("exponential", z="n*log(x)", w="n*log(y)"), *powers),
        )
    d.have("implies(n == 0, x^n == 1 and y^n == 1 and (x*y)^n == 1)")
    d.conclude(*powers, d.use("zero-product", a="x", b="y"), d.use("zero-product", a="x^n", b="y^n"))


def pi_bounds(d):
    d.conclude(d.computation("3.14159265358979 < pi < 3.14159265358980"))


def sine_cosine(d):
    d.have(
        "(cos(z) + 1j*sin(z))*(cos(z) - 1j*sin(z)) == 1",
        d.use("euler-formula", z="z"),
        d.use("exponential", z="1j*z", w="-1j*z"),
        d.use("exponential-bound", x=0),
    )


def angle_sum(d):
    euler = [d.use("euler-formula", z=z) for z in ("x", "y", "x + y")]
    for i in ("1j", "(-1j)"):
        d.have(
            f"cos(x + y) + {i}*sin(x + y) == (cos(x) + {i}*sin(x))*(cos(y) + {i}*sin(y))",
            d.use("exponential", z=f"{i}*x", w=f"{i}*y"),
            *euler,
        )


def angle_reflection(d):
    d.have("sin(-z) == -sin(z) and cos(-z) == cos(z)", *(d.use("euler-formula", z=z) for z in ("z", "-z")))
    d.have("sin(pi/2) == 1 and cos(pi/2) == 0", d.computation("sin(pi/2) == 1 and cos(pi/2) == 0"))
    d.have("sin(pi) == 0 and cos(pi) == -1", d.use("angle-sum", x="pi/2", y="pi/2"))
    d.have("sin(pi/2 - z) == cos(z) and cos(pi/2 - z) == sin(z)", d.use("angle-sum", x="pi/2", y="-z"))
    d.conclude(d.use("angle-sum", x="pi", y="-z"))


def de_moivre(d):
    d.conclude(
        d.use("power-of-exponential", z="1j*z", n="n"), *(d.use("euler-formula", z=z) for z in ("z", "n*z"))
    )


def half_turns(d):
    d.have("sin(0) == 0 and cos(0) == 1", d.use("euler-formula", z=0), d.use("exponential-bound", x=0))
    d.have("sin(pi) == 0 and cos(pi) == -1", d.use("angle-reflection", z=0))
    d.conclude(d.use("de-moivre", z="pi", n="n"))


def sine_bounds(d):
    """Taylor's polynomials show that the sine is positive up to pi/2, and it is symmetric about pi/2."""
    d.have("sin(0) == 0 and cos(0) == 1", d.use("half-turns", n=0))
    circle = d.use("real-waves")
    with d.block("sin(y) <= y", let="y in (0, oo)") as linear:
        linear.conclude(*mean_value(linear, "t - sin(t)", "0", "y", ">=", circle(x="t")))
    with d.block("cos(y) >= 1 - y^2/2", let="y in (0, oo)") as quadratic:
        quadratic.conclude(*mean_value(quadratic, "cos(t) + t^2/2", "0", "y", ">=", linear.fact(y="t")))
    with d.block("sin(y) >= y - y^3/6", let="y in (0, oo)") as cubic:
        cubic.conclude(*mean_value(cubic, "sin(t) - t + t^3/6", "0", "y", ">=", quadratic.fact(y="t")))
    with d.block("sin(y) > 0", let="y in (0, pi)") as positive:
        positive.have("sin(pi - y) == sin(y)", d.use("angle-reflection", z="y"))
        positive.conclude(cubic.fact(y="y"), cubic.fact(y="pi - y"), "pi-bounds")
    d.have("sin(x) < x", *mean_value(d, "sin(t) - t", "0", "x", "<", positive.fact(y="t"), circle(x="t")))
    d.have("x*cos(x) < sin(x)", *mean_value(d, "t*cos(t) - sin(t)", "0", "x", "<", positive.fact(y="t")))
    d.conclude(positive.fact(y="x"))


def cosine_decreases(d):
    falls = mean_value(d, "cos(t)", "x", "y", "<", d.use("sine-bounds", x="t"))
    d.conclude(*falls, d.use("real-waves", x="x"), d.use("real-waves", x="y"))


def jordan(d):
    with d.block("sin(pi/2)/(pi/2) < sin(x)/x", assume="0 < x < pi/2") as inside:
        inside.conclude(*mean_value(inside, "sin(t)/t", "x", "pi/2", "<", d.use("sine-bounds", x="t")))
    d.have("sin(0) == 0 and sin(pi/2) == 1", d.use("half-turns", n=0), d.use("angle-reflection", z=0))
