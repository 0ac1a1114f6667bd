"""The exponential, the logarithm and other functions of analysis."""

from ranges import by_induction, last_term

from referee.check import Rejected
from referee.oracles import RULES
from referee.prove.closing import close


def mean_value(d, function, a, b, sign, *hints):
    """The hints show that a function of t has a derivative of this sign between a and b.

    Returns the facts from which it follows that its value at b compares likewise with its value at a.
    """
    start, stop = f'limit({function}, (t, {a}, "+"))', f'limit({function}, (t, {b}, "-"))'
    compared = f"{stop} == {start}" if sign == "==" else f"re({stop}) {sign} re({start})"
    with d.block(f"implies({a} < {b} and defined({start}) and defined({stop}), {compared})") as step:
        rule, data = "the mean value theorem", ("t", a, b, function, sign)
        theorem = RULES[rule](step.context, data)
        if (by := close(theorem.inside, theorem.premise, [hint.use for hint in hints])) is None:
            raise Rejected(f"{theorem.premise} does not follow from what is known")
        step.conclude_by(rule, *data, by=by)
    return step.fact, d.rule("continuity", start), d.rule("continuity", stop)


def constant(d, function, *hints):
    """A function of t whose derivative vanishes is the same at 1 as at 0."""
    return mean_value(d, function, "0", "1", "==", *hints)


def real_root(d):
    d.conclude(d.use("square-root", z="x"))


def exponential_bound(d):
    d.have("exp(0) == 1", d.use("exponential", z=0, w=0))
    d.have("exp(x)*exp(-x) == 1 and exp(x) >= 1 + x", d.use("exponential", z="x", w="-x"))
    d.have("exp(-x) >= 1 - x", d.use("exponential", z="-x", w=0))


def exponential_nonzero(d):
    d.have("exp(z)*exp(-z) == 1", d.use("exponential", z="z", w="-z"), d.use("exponential-bound", x=0))


def exponential_monotone(d):
    d.have("exp(y) == exp(x)*exp(y - x)", d.use("exponential", z="x", w="y - x"))
    d.conclude(d.use("exponential-bound", x="x"), d.use("exponential-bound", x="y - x"))


def exponential_of_logarithm(d):
    d.conclude(d.use("principal-power", z="z", p=1))


def logarithm_bound(d):
    d.conclude(d.use("exponential-of-logarithm", z="x"), d.use("exponential-bound", x="log(x)"))


def power_nonzero(d):
    d.conclude(d.use("principal-power", z="z", p="p"), d.use("exponential-nonzero", z="p*log(z)"))


def power_of_exponential(d):
    d.have("exp(z) != 0", d.use("exponential-nonzero", z="z"))
    d.have("exp(0) == 1", d.use("exponential-bound", x=0))
    with d.block("exp(z)^k == exp(k*z)", let="k in 0..", induction="k") as natural:
        natural.have("implies(k == 0, exp(z)^k == 1 and k*z == 0)")
        natural.conclude(
            natural.induction(k="k - 1"),
            d.use("power-step", z="exp(z)", n="k - 1"),
            d.use("exponential", z="z", w="(k - 1)*z"),
        )
    with d.block("exp(z)^n == exp(n*z)", assume="n < 0") as negative:
        negative.have(
            "exp(z)^n*exp(-n*z) == 1", d.use("power-sum", z="exp(z)", p="n", q="-n"), natural.fact(k="-n")
        )
        negative.have("exp(n*z)*exp(-n*z) == 1", d.use("exponential", z="n*z", w="-n*z"))
        negative.conclude(
            d.use("zero-product", a="exp(z)^n - exp(n*z)", b="exp(-n*z)"),
            d.use("exponential-nonzero", z="-n*z"),
        )
    d.conclude(natural.fact(k="n"))


def alternating_sign(d):
    d.have("(-1)^(2*k) == 1", d.use("power-of-power", z=-1, p=2, n="k"), d.use("power-sign", x=1, p="k"))
    d.conclude(d.use("power-step", z=-1, n="2*k"))


def euler_formula(d):
    d.have("sin(0) == 0 and cos(0) == 1", d.computation("sin(0) == 0 and cos(0) == 1"))
    d.have("exp(0) == 1", d.use("exponential-bound", x=0))
    for i in ("1j", "(-1j)"):
        wave, back = f"(cos(z) + {i}*sin(z))", f"exp(-{i}*z)"
        d.have(f"{back}*{wave} == 1", *constant(d, f"exp(-{i}*t*z)*(cos(t*z) + {i}*sin(t*z))"))
        d.have(f"{back}*exp({i}*z) == 1", d.use("exponential", z=f"-{i}*z", w=f"{i}*z"))
        d.have(
            f"exp({i}*z) == {wave}",
            d.use("zero-product", a=back, b=f"exp({i}*z) - {wave}"),
            d.use("exponential-nonzero", z=f"-{i}*z"),
        )


def real_waves(d):
    d.conclude(d.use("sine-cosine", z="x"))


def wave_signs(d):
    d.have("cos(pi/2) == 0", d.use("angle-reflection", z=0), d.use("half-turns", n=0))
    d.have("sin(-x) == -sin(x) and cos(abs(x)) == cos(x)", d.use("angle-reflection", z="x"))
    d.conclude(
        d.use("sine-bounds", x="x"),
        d.use("sine-bounds", x="-x"),
        d.use("cosine-decreases", x="abs(x)", y="pi/2"),
        d.use("cosine-decreases", x="pi/2", y="abs(x)"),
    )


def logarithm_of_exponential(d):
    """log(exp(t*w)) - t*w is constant inside the strip. Along its upper edge the exponential is negative."""
    d.have("exp(0) == 1 and log(1) == 0", d.use("exponential-bound", x=0), d.use("logarithm-bound", x=1))
    polar = d.have(
        "exp(u) == exp(re(u))*(cos(im(u)) + 1j*sin(im(u)))",
        d.use("exponential", z="re(u)", w="1j*im(u)"),
        d.use("euler-formula", z="im(u)"),
        let="u in complex",
    )
    with d.block(
        "re(exp(u)) > 0 or im(exp(u)) != 0", let="u in complex", assume="abs(im(u)) < pi"
    ) as off_cut:
        off_cut.have("cos(im(u)) > 0 or sin(im(u)) != 0", d.use("wave-signs", x="im(u)"))
        off_cut.conclude(polar(u="u"), d.use("exponential-bound", x="re(u)"))
    cancel = d.have(
        "u*v/u == v", d.use("divide", a="v", b="u", c="u*v"), let="u, v in complex", assume="u != 0"
    )
    with d.block("log(exp(w)) == w", assume="im(w) < pi") as inside:
        segment = inside.have("abs(im(t*w)) < pi", let="t in [0, 1]")
        slope = segment(t="t"), off_cut.fact(u="t*w"), cancel(u="exp(t*w)", v="w")
        inside.conclude(*constant(inside, "log(exp(t*w)) - t*w", *slope), off_cut.fact(u="w"))
    with d.block("log(exp(w)) == w", assume="im(w) == pi") as edge:
        edge.have("exp(w) == -exp(re(w))", polar(u="w"), d.use("half-turns", n=1))
        edge.conclude(
            *constant(edge, "log(-exp(t*re(w))) - t*re(w)", d.use("exponential-bound", x="t*re(w)")),
            d.use("exponential-bound", x="re(w)"),
            d.computation("log(-1) == 1j*pi"),
        )
    d.conclude(d.use("exponential-nonzero", z="w"))


def hyperbolic_cosine(d):
    d.have("sinh(0) == 0 and cosh(0) == 1", d.computation("sinh(0) == 0 and cosh(0) == 1"))
    with d.block("cosh(y)^2 == 1 + sinh(y)^2 and cosh(y) >= 1", let="y in real") as hyperbola:
        hyperbola.have("cosh(y)^2 == 1 + sinh(y)^2", *constant(hyperbola, "cosh(t*y)^2 - sinh(t*y)^2"))
    for a, b in (("0", "x"), ("x", "0")):
        grows = mean_value(d, "sinh(t)", a, b, ">", hyperbola.fact(y="t"))
        d.have(f"implies({a} < {b}, sinh({a}) < sinh({b}))", *grows)
    d.conclude(hyperbola.fact(y="x"))


def real_inverses(d):
    with d.block(
        "im(asin(x)) == 0 and im(acos(x)) == 0 and im(atanh(x)) == 0", assume="-1 < x < 1"
    ) as inside:
        segment = inside.have("-1 < t*x < 1 and (t*x)^2 < 1", let="t in [0, 1]")
        for f in ("asin", "acos", "atanh"):
            inside.have(
                f"im({f}(x)) == 0",
                *constant(inside, f"im({f}(t*x))", segment(t="t"), d.use("real-root", x="1 - (t*x)^2")),
                *(d.use("real-root", x=x) for x in ("1 - x^2", "1")),
                segment(t=1),
                d.computation(f"im({f}(0)) == 0"),
            )
    d.conclude(*(d.computation(f"im(asin({end})) == 0 and im(acos({end})) == 0") for end in (-1, 1)))


def complementary_error(d):
    d.have("sqrt(pi) > 0", d.use("real-root", x="pi"), "pi-bounds")
    d.have("erf(0) == 0 and erfc(0) == 1", d.computation("erf(0) == 0 and erfc(0) == 1"))
    d.have("erfc(z) == 1 - erf(z)", *constant(d, "erfc(t*z) + erf(t*z)"))
    d.have("erf(-z) == -erf(z)", *constant(d, "erf(-t*z) + erf(t*z)"))


def gamma_sign(d):
    """In the right half-plane gamma is a multiple of exp(loggamma), and its recurrence leads to the left."""
    with d.block("gamma(w) != 0", let="w in complex", assume="re(w) > 0") as right:
        segment = right.have("re(1 - t + t*w) > 0", let="t in [0, 1]")
        right.have(
            "gamma(w)*exp(-loggamma(w)) == gamma(1)*exp(-loggamma(1))",
            *constant(right, "gamma(1 - t + t*w)*exp(-loggamma(1 - t + t*w))", segment(t="t")),
        )
        right.conclude(
            d.computation("gamma(1) == 1"),
            d.use("exponential-nonzero", z="-loggamma(1)"),
            d.use("zero-product", a="gamma(w)", b="exp(-loggamma(w))"),
            d.use("zero-product", a="gamma(1)", b="exp(-loggamma(1))"),
        )
    with d.block(
        "gamma(w) != 0",
        let=("n in 0..", "w in complex"),
        assume="re(w) > -n and defined(gamma(w))",
        induction="n",
    ) as left:
        whole = left.have("floor(x) == k - 1", let=("k in integer", "x in real"), assume="x + 1 == k")
        left.have("w != 0 and defined(gamma(w + 1))", whole(k="floor(re(w) + 1)", x="re(w)"))
        left.have("gamma(w + 1) == w*gamma(w)", d.use("gamma-step", z="w"))
        left.conclude(
            right.fact(w="w"),
            left.induction(n="n - 1", w="w + 1"),
            d.use("zero-product", a="w", b="gamma(w)"),
        )
    d.have("gamma(z) != 0", left.fact(n="floor(abs(re(z))) + 1", w="z"))
    d.conclude(d.have("gamma(x) >= 0", let="x in (0, oo)")(x="re(z)"))


def binomial_outside(d):
    absorption = d.use("binomial-absorption", n="n")
    with d.block("binomial(n, j) == 0", let="j in integer", assume="j < 0", induction="-j") as before:
        before.conclude(before.induction(j="j + 1"), absorption(k="j + 1"))
    with d.block("iff(binomial(n, j) == 0, j > n)", let="j in 0..", induction="j") as after:
        after.conclude(after.induction(j="j - 1"), absorption(k="j"))
    d.conclude(before.fact(j="k"), after.fact(j="k"))


def telescoping(d):
    by_induction(
        d,
        "implies(a <= n + 1, sum(f(k), (k, a, n)) == g(n + 1) - g(a))",
        last_term(d, "f(k)"),
        d.rule("instance", "all(f(k) == g(k + 1) - g(k), (k, a, b))")(k="n"),
    )


def matrix_telescoping(d):
    states = "sum(F(k), (k, a, j)) == G(j + 1) - G(a)"
    with d.block(states, let="j in (a - 1)..b", induction="j - a + 1") as step:
        last = d.use("matrix-sum-last", F="k: F(k)", m="m", n="n", a="a", b="j")
        with step.block(states, assume="j < a") as empty:
            empty.have("G(j + 1) - G(a) == G(a) - G(a)")
            empty.conclude(last)
        with step.block(states, assume="j >= a") as more:
            each = d.rule("instance", "all(F(k) == G(k + 1) - G(k), (k, a, b))")(k="j")
            more.have(
                "sum(F(k), (k, a, j)) == (G(j) - G(a)) + (G(j + 1) - G(j))",
                last,
                step.induction(j="j - 1"),
                each,
            )
    d.conclude(step.fact(j="b"))
