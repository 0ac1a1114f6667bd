"""Real powers, exponentials and logarithms. Each tangent comes from that of the exponential at 0."""

from analysis import mean_value

from referee.prove import automatically


def as_exponential(d, *powers):
    return [d.use("principal-power", z=z, p=p) for z, p in powers]


def inverses(d, *numbers):
    return [d.use("exponential-of-logarithm", z=z) for z in numbers]


def real_power(d):
    d.conclude(d.use("power-sign", x="x", p="p"))


def real_exponential(d):
    d.conclude(d.use("exponential-bound", x="x"))


def power_order(d):
    d.conclude(d.use("power-monotone", x="x", y="y", p="p"), d.use("power-monotone", x="y", y="x", p="p"))


def logarithm_monotone(d):
    d.conclude(d.use("exponential-monotone", x="log(x)", y="log(y)"), *inverses(d, "x", "y"))


def logarithm_of_product(d):
    d.have("x/y > 0 and x*y > 0 and x/y*y == x")
    with d.block("log(a*b) == log(a) + log(b)", let="a, b in (0, oo)") as law:
        law.have(
            "exp(log(a) + log(b)) == a*b", d.use("exponential", z="log(a)", w="log(b)"), *inverses(d, *"ab")
        )
        law.conclude(d.use("logarithm-of-exponential", z="a*b", w="log(a) + log(b)"))
    d.conclude(law.fact(a="x", b="y"), law.fact(a="x/y", b="y"))


def logarithm_of_power(d):
    d.have(
        "log(x^p) == p*log(x)",
        *as_exponential(d, "xp"),
        d.use("logarithm-of-exponential", z="x^p", w="p*log(x)"),
    )


def logarithm_of_root(d):
    d.conclude(d.use("real-root", x="x"), d.use("logarithm-of-product", x="sqrt(x)", y="sqrt(x)"))


def power_of_root(d):
    d.conclude(d.use("power-of-power", z="sqrt(z)", p=2, n="n"), d.use("square-root", z="z"))


def power_of_quotient(d):
    d.have("implies(y != 0, x/y*y == x)")
    with d.block("(x/y)^n == x^n/y^n", assume="y != 0") as usual:
        usual.have("y^n*(x/y)^n == x^n", d.use("power-of-product", x="x/y", y="y", n="n"))
        usual.conclude(d.use("divide", a="(x/y)^n", b="y^n", c="x^n"), d.use("power-nonzero", z="y", p="n"))
    d.have("implies(y == 0, x/y == 0)")
    d.conclude(*as_exponential(d, "xn", "yn", ("x/y", "n")))


def exponential_tangent(d):
    d.have("exp(x) == exp(y)*exp(x - y)", d.use("exponential", z="y", w="x - y"))
    d.conclude(d.use("exponential-bound", x="y"), d.use("exponential-bound", x="x - y"))


def logarithm_tangent(d):
    d.conclude(d.use("logarithm-of-product", x="x", y="y"), d.use("logarithm-bound", x="x/y"))


def logarithm_from_below(d):
    d.conclude(d.use("logarithm-tangent", x="y", y="x"))


def mean_of_logarithms(d):
    d.have("x >= y*(1 + u - v)", d.use("exponential-tangent", x="u", y="v"), *inverses(d, "x", "y"))
    d.conclude(d.use("scaling", c="w", x="y*(1 + u - v)", y="x"))


def power_below_exponential(d):
    d.have("implies(x > 0, p*re(log(x)) <= p*(x - 1) and im(log(x)) == 0)", d.use("logarithm-bound", x="x"))
    with d.block("x^p <= exp(p*(x - 1))", assume="x > 0") as positive:
        positive.have("x^p == exp(p*re(log(x)))", *as_exponential(d, "xp"))
        positive.conclude(d.use("exponential-monotone", x="p*re(log(x))", y="p*(x - 1)"))
    d.have("implies(p == 0, p*(x - 1) == 0)")
    d.conclude(*as_exponential(d, "xp"), d.use("exponential-bound", x="p*(x - 1)"))


def bernoulli(d, sign):
    """With y = x^p, the tangents of the exponential give two bounds, whose weighted sum has no logarithm."""
    with d.block(f"re(x^p) {sign} 1 + p*(x - 1)", assume="x > 0") as b:
        b.have(
            "im(log(x)) == 0 and im(x^p) == 0",
            d.use("logarithm-bound", x="x"),
            d.use("real-power", x="x", p="p"),
        )
        b.have(
            "re(x^p) == exp(p*re(log(x))) and x == exp(re(log(x)))",
            *as_exponential(d, "xp"),
            *inverses(d, "x"),
        )
        with b.block(f"exp(p*t) {sign} 1 + p*(exp(t) - 1)", let="t in real") as general:
            general.have("exp(0) == 1", d.use("exponential-bound", x=0))
            tangents = [
                d.use("exponential-tangent", x=x, y=y)
                for x, y in [("t", "p*t"), (0, "p*t"), ("p*t", "t"), (0, "t"), ("p*t", 0), ("t", 0)]
            ]
            if sign == "<=":
                general.conclude(
                    d.use("scaling", c="p", x="exp(p*t)*(1 + t - p*t)", y="exp(t)"),
                    d.use("scaling", c="1 - p", x="exp(p*t)*(1 - p*t)", y="1"),
                    *tangents[:2],
                )
            else:
                general.have(
                    "implies(p >= 1, exp(p*t) >= 1 + p*(exp(t) - 1))",
                    d.use("scaling", c="p - 1", x="exp(t)*(1 - t)", y="1"),
                    *tangents[2:4],
                )
                general.conclude(d.use("scaling", c="-p", x="1 + t", y="exp(t)"), *tangents[4:])
        b.conclude(general.fact(t="re(log(x))"))
    d.have("implies(x == 0, p*x == 0) and implies(p == 0, p*x == 0)")
    d.conclude(*as_exponential(d, "xp"))


def bernoulli_concave(d):
    bernoulli(d, "<=")


def bernoulli_convex(d):
    bernoulli(d, ">=")


def bernoulli_negative(d):
    bernoulli(d, ">=")


def scaled(d, sign, bound, *hints):
    """A bound on the power of x/y is multiplied by y^p."""
    d.have("x/y >= 0 and iff(x > 0, x/y > 0) and iff(x <= y, x/y <= 1) and y*(x/y) == x")
    reals = [d.use("real-power", x=x, p="p") for x in ("x", "y", "x/y")]
    d.have("im(x^p) == 0 and im(y^p) == 0 and im((x/y)^p) == 0 and y^p > 0", *reals)
    powers = as_exponential(d, "xp", "yp", ("x/y", "p"))
    with d.block("x^p == y^p*(x/y)^p", assume="x > 0") as b:
        b.have("log(x) == log(y) + log(x/y)", d.use("logarithm-of-product", x="x", y="y"))
        b.have(
            "p*log(x) == p*log(y) + p*log(x/y)", d.use("multiply", a="log(x)", b="log(y) + log(x/y)", c="p")
        )
        b.conclude(*powers, d.use("exponential", z="p*log(y)", w="p*log(x/y)"))
    d.have("x^p == y^p*(x/y)^p", *powers)
    d.have(f"(x/y)^p {sign} {bound}", *hints)
    small, large = ("(x/y)^p", bound)[:: 1 if sign == "<=" else -1]
    d.conclude(d.use("scaling", c="y^p", x=small, y=large))


def concave_power_tangent(d):
    scaled(d, "<=", "1 + p*(x/y - 1)", d.use("bernoulli-concave", x="x/y", p="p"))


def convex_power_tangent(d):
    lemmas = (d.use(name, x="x/y", p="p") for name in ("bernoulli-convex", "bernoulli-negative"))
    scaled(d, ">=", "1 + p*(x/y - 1)", *lemmas)


def chord(d, sign):
    with d.block(f"t^p {sign} t", let="t in (0, 1]") as b:
        b.have(f"p*log(t) {sign} log(t)", d.use("logarithm-bound", x="t"))
        order = d.use("exponential-monotone", x="p*log(t)", y="log(t)")
        b.conclude(order, *as_exponential(d, "tp"), *inverses(d, "t"))
    scaled(d, sign, "x/y", b.fact(t="x/y"), d.use("power-sign", x="x/y", p="p"))


def concave_power_chord(d):
    chord(d, ">=")


def convex_power_chord(d):
    chord(d, "<=")


def exponent_tangent(d):
    with d.block("t^p >= t^y*(1 + (p - y)*log(t))", let="t in (0, oo)") as b:
        b.conclude(*as_exponential(d, "tp", "ty"), d.use("exponential-tangent", x="p*log(t)", y="y*log(t)"))
    d.conclude(b.fact(t="x"))


def root_tangent(d):
    with d.block("sqrt(s) <= (s + t)/(2*sqrt(t))", let=["s in [0, oo)", "t in (0, oo)"]) as b:
        b.conclude()
    d.conclude(b.fact(s="x", t="y"))


def sine_tangent(d):
    f, falls = "sin(t) - cos(y)*t", d.use("cosine-decreases")
    with d.block("sin(x) - cos(y)*x <= sin(y) - cos(y)*y", assume="x < y") as left:
        left.conclude(*mean_value(left, f, "x", "y", ">=", falls(x="t", y="y")))
    with d.block("sin(x) - cos(y)*x <= sin(y) - cos(y)*y", assume="y < x") as right:
        right.conclude(*mean_value(right, f, "y", "x", "<=", falls(x="y", y="t")))


def cosine_tangent(d):
    reflections = (d.use("angle-reflection", z=z) for z in "xy")
    d.conclude(d.use("sine-tangent", x="pi/2 - x", y="pi/2 - y"), *reflections)


def tangent_convex(d):
    with d.block("cos(s) > 0 and cos(s)^2 < cos(r)^2", let=["r in [0, pi/2)", "s in (r, pi/2)"]) as falls:
        falls.conclude(d.use("cosine-decreases", x="r", y="s"), d.use("wave-signs", x="s"))
    f, states = "tan(t) - t/cos(y)^2", "tan(x) - x/cos(y)^2 >= tan(y) - y/cos(y)^2"
    signs = [d.use("wave-signs", x=x) for x in "xyt"]
    for a, b, sign, r, s in (("x", "y", "<=", "t", "y"), ("y", "x", ">=", "y", "t")):
        with d.block(states, assume=f"{a} < {b}") as case:
            hints = falls.fact(r=r, s=s), d.use("real-waves", x="t"), *signs[1:]
            case.conclude(*mean_value(case, f, a, b, sign, *hints), *signs[:2])


def hoeffding_lemma(d):
    """The logarithm of the moment generating function has a second derivative of at most 1/4."""
    mean = "(1 - p + p*exp(t))"
    positive = d.have(f"{mean} > 0", d.use("exponential-bound", x="t"), let="t in real")
    d.have("exp(0) == 1 and log(1) == 0", d.use("exponential-bound", x=0), d.use("logarithm-bound", x=1))
    slope, gap = f"t/4 + p - p*exp(t)/{mean}", f"t^2/8 + p*t - log({mean})"
    for domain, ends, sign in (("(0, oo)", ("0", "s"), ">="), ("(-oo, 0)", ("s", "0"), "<=")):
        with d.block(f"s/4 + p - p*exp(s)/(1 - p + p*exp(s)) {sign} 0", let=f"s in {domain}") as first:
            first.conclude(*mean_value(first, slope, *ends, ">=", positive(t="t")), positive(t="s"))
        with d.block("log(1 - p + p*exp(s)) <= s^2/8 + p*s", let=f"s in {domain}") as second:
            facts = mean_value(second, gap, *ends, sign, positive(t="t"), first.fact(s="t"))
            second.conclude(*facts, positive(t="s"))
        d.have(
            f"implies(x - y {sign[0]} 0, log(1 - p + p*exp(x - y)) <= (x - y)^2/8 + p*(x - y))",
            second.fact(s="x - y"),
        )
    inner, bound = "1 - p + p*exp(x - y)", "(x - y)^2/8 + p*(x - y)"
    d.have(f"implies(x == y, {inner} == 1 and {bound} == 0)")
    order = d.use("logarithm-monotone", x=inner, y=f"exp({bound})")
    inverse = d.use("logarithm-of-real-exponential", x=bound), d.use("exponential-bound", x=bound)
    d.have(f"{inner} <= exp({bound})", order, *inverse, positive(t="x - y"))
    sums = (d.use("exponential", z="y", w=w) for w in ("x - y", bound))
    d.have("p*exp(x) == p*exp(y)*exp(x - y)", d.use("exponential", z="y", w="x - y"))
    d.conclude(
        d.use("scaling", c="exp(y)", x=inner, y=f"exp({bound})"), d.use("exponential-bound", x="y"), *sums
    )


def hyperbolic_cosine_bound(d):
    definition = d.rule("identity", "cosh(x) == (exp(x) + exp(-x))/2")
    d.conclude(d.use("hoeffding-lemma", x="x", y="-x", p="1/2"), definition)


def root_order(d):
    signs = d.use("power-sign", x="x", p="1/p"), d.use("power-sign", x="x^(1/p)", p="p")
    d.have("1/p > 0")
    with d.block("(x^(1/p))^p == x", assume="x > 0") as positive:
        positive.have("p*(1/p*log(x)) == log(x)")
        inner = d.use("logarithm-of-power", x="x", p="1/p", u="log(x)")
        outer = d.use("logarithm-of-power", x="x^(1/p)", p="p", u="1/p*log(x)")
        positive.conclude(inner, outer, *signs, d.use("logarithm-monotone", x="(x^(1/p))^p", y="x"))
    d.have("(x^(1/p))^p == x", *signs)
    d.conclude(d.use("power-order", x="x^(1/p)", y="y", p="p"))


def pinsker_inequality(d):
    """Each term exceeds a square over a weight, and the weights sum to 2."""
    with d.block("t*log(t) - t + 1 >= 3*(t - 1)^2/(2*(t + 2))", let="t in (0, oo)") as line:
        automatically(line)
    with d.block("x*log(x/y) - x + y >= 3*(x - y)^2/(2*(x + 2*y))", let="x, y in (0, oo)") as term:
        term.have("x/y > 0 and y*(3*(x/y - 1)^2/(2*(x/y + 2))) == 3*(x - y)^2/(2*(x + 2*y))")
        term.have("y*(x/y*log(x/y) - x/y + 1) == x*log(x/y) - x + y")
        scaled = d.use("scaling", c="y", x="3*(x/y - 1)^2/(2*(x/y + 2))", y="x/y*log(x/y) - x/y + 1")
        term.conclude(line.fact(t="x/y"), scaled)
    f, g, h = "3*(p[i] - q[i])^2/(2*(p[i] + 2*q[i]))", "2*(p[i] + 2*q[i])/3", "abs(p[i] - q[i])"
    positive = d.have("p[i] > 0 and q[i] > 0", let="i in 1..n")
    each = term.fact(x="p[i]", y="q[i]")
    d.have(f"sum(p[i]*log(p[i]/q[i]) - p[i] + q[i], (i, 1, n)) >= sum({f}, (i, 1, n))", each, positive(i="i"))
    d.have(f"sum({g}, (i, 1, n)) == 2")
    schwarz = d.use("cauchy-schwarz-sums", a=1, b="n", f=f"i: {f}", g=f"i: {g}", h=f"i: {h}")
    over, square = "(i, 1, n)", "3*(x - y)^2/(2*(x + 2*y))"
    weight, size = "2*(x + 2*y)/3", "abs(x - y)"
    needed = "{f} >= 0 and {g} >= 0 and im({h}) == 0 and re({h})^2 <= ({f})*({g})"
    general = d.have(needed.format(f=square, g=weight, h=size), let="x, y in (0, oo)")
    terms = d.have(
        needed.format(f=f, g=g, h=h), general(x="p[i]", y="q[i]"), positive(i="i"), let="i in 1..n"
    )
    d.have(f"sum({h}, {over})^2 <= sum({f}, {over})*sum({g}, {over})", schwarz, terms)
    d.conclude(d.use("multiply", a=f"sum({g}, {over})", b=2, c=f"sum({f}, {over})"))


def holder_step(d):
    """Where u and v are positive, it is the tangent of the power at (x + y)/(u + v)."""
    signs = [
        d.use("power-sign", x=x, p=p) for x, p in (("x", "n + 1"), ("y", "n + 1"), "un", "vn", ("u + v", "n"))
    ]
    states = "(x + y)^(n + 1) <= (a + b)*(u + v)^n"
    for s, c, w, e, z in ("xaubv", "ybvau"):
        with d.block(states, assume=f"{s} == 0 or {w} == 0") as b:
            b.have(f"implies({w} == 0, {c}*{w}^n == 0)", *signs)
            b.have(f"{s} == 0", *signs)
            b.have(f"{z}^n <= (u + v)^n", d.use("power-monotone", x=z, y="u + v", p="n"))
            b.conclude(
                d.use("scaling", c=e, x=f"{z}^n", y="(u + v)^n"), d.use("sign-of-product", x=c, y="(u + v)^n")
            )
    with d.block(states, assume="x > 0 and y > 0 and u > 0 and v > 0") as b:
        with b.block(
            "r^n*((n + 1)*s - n*r*w) <= c",
            let=["r, s, w in (0, oo)", "c in real"],
            assume="s^(n + 1) <= c*w^n",
        ) as each:
            each.have("w^n > 0 and r*w > 0", d.use("power-sign", x="w", p="n"))
            each.have(
                "(r*w)^(n + 1) == r*w*(r^n*w^n)",
                d.use("power-step", z="r*w", n="n"),
                d.use("power-of-product", x="r", y="w", n="n"),
            )
            each.have("r*w*(r^n*w^n)*(1 + (n + 1)*(s/(r*w) - 1)) == w^n*(r^n*((n + 1)*s - n*r*w))")
            each.conclude(
                d.use("convex-power-tangent", x="s", y="r*w", p="n + 1"),
                d.use("scaling", c="w^n", x="r^n*((n + 1)*s - n*r*w)", y="c"),
            )
        with b.block(states, let="r in (0, oo)", assume="r*(u + v) == x + y") as mean:
            mean.have(
                "r^n*(x + y) <= a + b",
                each.fact(r="r", s="x", w="u", c="a"),
                each.fact(r="r", s="y", w="v", c="b"),
                d.use("multiply", a="r*(u + v)", b="x + y", c="n*r^n"),
            )
            mean.have(
                "(x + y)^(n + 1) == (x + y)*(r^n*(u + v)^n)",
                d.use("power-step", z="x + y", n="n"),
                d.use("power-of-product", x="r", y="u + v", n="n"),
            )
            mean.conclude(d.use("scaling", c="(u + v)^n", x="r^n*(x + y)", y="a + b"))
        b.have("(x + y)/(u + v) > 0 and (x + y)/(u + v)*(u + v) == x + y")
        b.conclude(mean.fact(r="(x + y)/(u + v)"))


def logarithm_of_real_exponential(d):
    d.conclude(d.use("logarithm-of-exponential", z="exp(x)", w="x"))
