"""Finite sums, products, extremes and quantifiers."""


def all_instance(d):
    d.conclude(d.rule("instance", "all(P(k), k in a..b)")(k="c"))


def all_from(d):
    d.conclude(d.rule("instance", "all(P(k), k in a..)")(k="c"))


def any_instance(d):
    d.conclude(d.rule("instance", "any(P(k), k in a..b)")(k="c"))


def by_induction(d, states, *hints):
    """Concludes from a statement about the range a..n, which holds for n <= b by induction on its length."""
    with d.block(states, let="n in integer", assume="n <= b", induction="n - a + 1") as step:
        step.conclude(step.induction(n="n - 1"), *hints)
    d.conclude(step.fact(n="b"))


def last_term(d, term, a="a", b="n"):
    return d.use("sum-last", f=f"k: {term}", a=a, b=b)


def last_factor(d, factor, a="a", b="n"):
    return d.use("product-last", f=f"k: {factor}", a=a, b=b)


def sum_first(d):
    by_induction(
        d,
        "sum(f(k), (k, a, n)) == (f(a) + sum(f(k), (k, a + 1, n)) if a <= n else 0)",
        last_term(d, "f(k)"),
        last_term(d, "f(k)", a="a + 1"),
    )


def sum_shift(d):
    by_induction(
        d,
        "sum(f(k), (k, a, n)) == sum(f(k + c), (k, a - c, n - c))",
        last_term(d, "f(k)"),
        last_term(d, "f(k + c)", "a - c", "n - c"),
    )


def sum_termwise(d):
    d.conclude(d.rule("congruence", "sum(f(k), (k, a, b)) == sum(g(k), (k, a, b))"))


def sum_monotone(d):
    by_induction(
        d,
        "sum(f(k), (k, a, n)) <= sum(g(k), (k, a, n))",
        last_term(d, "f(k)"),
        last_term(d, "g(k)"),
        d.rule("instance", "all(f(k) <= g(k), (k, a, b))")(k="n"),
    )


def sum_split(d):
    by_induction(
        d,
        "implies(c <= n, sum(f(k), (k, a, n)) == sum(f(k), (k, a, c)) + sum(f(k), (k, c + 1, n)))",
        last_term(d, "f(k)"),
        last_term(d, "f(k)", a="c + 1"),
    )


def sum_single(d):
    by_induction(
        d,
        "sum(f(k), (k, a, n)) == (f(c) if a <= c <= n else 0)",
        last_term(d, "f(k)"),
        d.rule("instance", "all(k == c or f(k) == 0, (k, a, b))")(k="n"),
    )


def sum_swap(d):
    d.write("column(j, n) = sum(f(i, j), (i, a, n))")
    columns = "sum(column(j, n), (j, c, d))"
    cases = []
    for assume, term in (("n < a", "0"), ("n >= a", "column(j, n - 1) + f(n, j)")):
        with d.block(f"{columns} == sum({term}, (j, c, d))", let="n in integer", assume=assume) as case:
            each = case.have(f"column(j, n) == {term}", last_term(d, "f(k, j)"), let="j in c..d")
            case.conclude(each, d.use("sum-termwise", f="j: column(j, n)", g=f"j: {term}", a="c", b="d"))
        cases.append(case.fact(n="n"))
    by_induction(
        d,
        f"sum(sum(f(i, j), (j, c, d)), (i, a, n)) == {columns}",
        last_term(d, "sum(f(k, j), (j, c, d))"),
        *cases,
        # The normal form names an index by the depth of its term, and so tells these two sums apart.
        d.rule("congruence", "sum(0*column(j, n) + f(n, j), (j, c, d)) == sum(f(n, j), (j, c, d))"),
    )


def sum_reversed(d):
    by_induction(
        d,
        "sum(f(k), (k, a, n)) == sum(f(a + b - k), (k, a + b - n, b))",
        last_term(d, "f(k)"),
        d.use("sum-first", f="k: f(a + b - k)", a="a + b - n", b="b"),
    )


def product_first(d):
    rest = "prod(f(k), (k, a + 1, n))"
    with d.block(f"prod(f(k), (k, a, n)) == f(a)*{rest}", let="n in a..", induction="n - a") as step:
        shorter = "prod(f(k), (k, a + 1, n - 1))"
        step.have(
            f"implies(n == a, prod(f(k), (k, a, n)) == 1*f(a) and {rest} == 1)",
            last_factor(d, "f(k)"),
            last_factor(d, "f(k)", b="n - 1"),
            last_factor(d, "f(k)", a="a + 1"),
        )
        with step.block(f"prod(f(k), (k, a, n)) == f(a)*{rest}", assume="n > a") as longer:
            longer.chain(
                "prod(f(k), (k, a, n))",
                (f"== (f(a)*{shorter})*f(n)", last_factor(d, "f(k)"), step.induction(n="n - 1")),
            )
            longer.have(f"f(a)*({shorter}*f(n)) == f(a)*{rest}", last_factor(d, "f(k)", a="a + 1"))
    d.conclude(step.fact(n="b"), last_factor(d, "f(k)", b="b"))


def product_termwise(d):
    d.conclude(d.rule("congruence", "prod(f(k), (k, a, b)) == prod(g(k), (k, a, b))"))


def product_zero(d):
    zero, recursion = "prod(f(k), (k, a, n)) == 0", last_factor(d, "f(k)")
    factors = d.use("zero-product", a="prod(f(k), (k, a, n - 1))", b="f(n)")
    vanishes = d.rule("instance", "any(f(k) == 0, (k, a, b))")
    with d.block("prod(f(k), (k, a, b)) == 0", assume="any(f(k) == 0, (k, a, b))") as some:
        some.choose("c in a..b", "f(c) == 0")
        by_induction(some, f"implies(c <= n, {zero})", recursion, factors)
    by_induction(d, f"implies({zero}, any(f(k) == 0, (k, a, b)))", recursion, factors, vanishes(k="n"))


def product_constant(d):
    with d.block("prod(z, (k, 1, m)) == z^m", let="m in 0..", induction="m") as step:
        step.conclude(
            step.induction(m="m - 1"),
            last_factor(d, "z", 1, "m"),
            d.use("power-step", z="z", n="m - 1"),
            d.use("power-zero", z="z", p="m"),
        )
    d.conclude(step.fact(m="n"))


def product_split(d):
    d.write("F(n) = prod(f(k), (k, a, n))", "G(n) = prod(g(k), (k, a, n))")
    both = d.have(
        "F(n)*G(n) == ((F(n - 1)*f(n))*(G(n - 1)*g(n)) if a <= n else 1)",
        last_factor(d, "f(k)"),
        last_factor(d, "g(k)"),
        let="n in integer",
    )
    one = d.use("multiply", a="prod(f(k)*g(k), (k, a, n - 1))", b="F(n - 1)*G(n - 1)", c="f(n)*g(n)")
    by_induction(d, "prod(f(k)*g(k), (k, a, n)) == F(n)*G(n)", last_factor(d, "f(k)*g(k)"), both(n="n"), one)


def product_reversed(d):
    rest = "prod(f(a + b - k), (k, a + b - n + 1, b))"
    by_induction(
        d,
        "prod(f(k), (k, a, n)) == prod(f(a + b - k), (k, a + b - n, b))",
        last_factor(d, "f(k)"),
        d.use("product-first", f="k: f(a + b - k)", a="a + b - n", b="b"),
        d.use("multiply", a="prod(f(k), (k, a, n - 1))", b=rest, c="f(n)"),
    )


def product_shift(d):
    by_induction(
        d,
        "prod(f(k), k in a..n) == prod(f(k + c), k in a - c..n - c)",
        last_factor(d, "f(k)"),
        last_factor(d, "f(k + c)", "a - c", "n - c"),
    )


def last_matrix(d, factor, a="a", b="n"):
    return d.use("matrix-product-last", m="m", F=f"k: {factor}", a=a, b=b)


def matrix_product_shift(d):
    by_induction(
        d,
        "prod(F(k), k in a..n) == prod(F(k + c), k in a - c..n - c)",
        last_matrix(d, "F(k)"),
        last_matrix(d, "F(k + c)", "a - c", "n - c"),
    )


def matrix_product_first(d):
    d.write("whole(n) = prod(F(k), k in a..n)", "rest(n) = prod(F(k), k in a + 1..n)")
    states, last, other = "whole(n) == F(a)*rest(n)", last_matrix(d, "F(k)"), last_matrix(d, "F(k)", "a + 1")
    with d.block(states, let="n in a..", induction="n - a") as step:
        with step.block(states, assume="n == a") as one:
            one.have("whole(n) == eye(m)*F(a)", last, last_matrix(d, "F(k)", b="n - 1"))
            one.have("F(a)*rest(n) == F(a)*eye(m)", other)
        with step.block(states, assume="n > a") as longer:
            longer.have("whole(n) == (F(a)*rest(n - 1))*F(n)", last, step.induction(n="n - 1"))
            longer.have("F(a)*rest(n) == F(a)*(rest(n - 1)*F(n))", other)
    d.conclude(step.fact(n="b"), last_matrix(d, "F(k)", b="b"))


def product_by_columns(d):
    """Each further row multiplies both sides by its own product."""
    d.write(
        "listed(s) = prod(f(k), (k, 1, s))",
        "row(s, c) = prod(f(s + j), (j, 1, c))",
        "column(j, r) = prod(f((i - 1)*m + j), (i, 1, r))",
    )
    with d.block("listed(s + c) == listed(s)*row(s, c)", let="s, c in 0..", induction="c") as extended:
        factor = last_factor(d, "f(s + k)", 1, "c")
        extended.have("implies(c == 0, listed(s + c) == listed(s)*row(s, c))", factor)
        extended.conclude(
            extended.induction(c="c - 1"),
            last_factor(d, "f(k)", 1, "s + c"),
            factor,
            d.use("multiply", a="listed(s + c - 1)", b="listed(s)*row(s, c - 1)", c="f(s + c)"),
            d.use("multiply", a="row(s, c)", b="row(s, c - 1)*f(s + c)", c="listed(s)"),
        )
    states = "listed(r*m) == prod(column(j, r), (j, 1, m))"
    with d.block(states, let="r in 0..", induction="r") as rows:
        recursion = last_factor(d, "f((k - 1)*m + j)", 1, "r")
        termwise = d.use("product-termwise", f="j: column(j, r)", a=1, b="m")
        with rows.block(states, assume="r == 0") as none:
            none.have("r*m == 0")
            none.conclude(
                none.have("column(j, r) == 1", recursion, let="j in 1..m"),
                termwise(g="j: 1"),
                d.use("product-constant", n="m", z=1),
                d.use("power-sign", x=1, p="m"),
                last_factor(d, "f(k)", 1, "r*m"),
            )
        with rows.block(states, assume="r > 0") as some:
            earlier, entry = "column(j, r - 1)", "f((r - 1)*m + j)"
            some.have("(r - 1)*m >= 0")
            some.conclude(
                some.have(f"column(j, r) == {earlier}*{entry}", recursion, let="j in 1..m"),
                termwise(g=f"j: {earlier}*{entry}"),
                d.use("product-split", f=f"j: {earlier}", g=f"j: {entry}", a=1, b="m"),
                rows.induction(r="r - 1"),
                extended.fact(s="(r - 1)*m", c="m"),
            )
    d.conclude(rows.fact(r="n"))


def product_monotone(d):
    d.write("F(n) = prod(f(k), (k, a, n))", "G(n) = prod(g(k), (k, a, n))")
    each = d.have("im(f(j)) == 0 and im(g(j)) == 0 and 0 <= f(j) <= g(j)", let="j in a..b")
    factors = d.have(
        "im(u*x) == 0 and im(v*y) == 0 and 0 <= u*x <= v*y",
        let="u, v, x, y in complex",
        assume=("im(u) == im(v) == im(x) == im(y) == 0", "0 <= u <= v", "0 <= x <= y"),
    )
    by_induction(
        d,
        "im(F(n)) == 0 and im(G(n)) == 0 and 0 <= F(n) <= G(n)",
        last_factor(d, "f(k)"),
        last_factor(d, "g(k)"),
        each(j="n"),
        factors(u="F(n - 1)", v="G(n - 1)", x="f(n)", y="g(n)"),
    )


def arithmetic_geometric_means(d):
    """Each factor is at most A*exp(f/A - 1), where A is the mean, and these multiply to A^n."""
    d.write("S(m) = sum(f(k), (k, 1, m))", "P(m) = prod(f(k), (k, 1, m))")
    each = d.have("im(f(j)) == 0 and f(j) >= 0", let="j in 1..n")
    with d.block("im(S(m)) == 0 and S(m) >= 0", let="m in 0..n", induction="m") as sums:
        sums.conclude(sums.induction(m="m - 1"), last_term(d, "f(k)", 1, "m"), each(j="m"))
    d.have("im(S(n)) == 0 and S(n) >= 0", sums.fact(m="n"))
    d.choose("A in real", "A == S(n)/n", d.rule("instance", "any(A == S(n)/n, A in real)")(A="re(S(n))/n"))
    d.have("S(n) == n*A and A >= 0")
    with d.block("P(n) == 0", assume="A == 0") as vanishing:
        vanishing.have("f(n) == 0", sums.fact(m="n - 1"), last_term(d, "f(k)", 1, "n"), each(j="n"))
        vanishing.conclude(last_factor(d, "f(k)", 1, "n"))
    with d.block("P(n) <= A^n", assume="A > 0") as positive:
        positive.write("E(m) = exp(re(S(m))/A - m)", "e(m) = exp(re(f(m))/A - 1)")
        states = "im(P(m)) == 0 and 0 <= P(m) <= A^m*E(m)"
        factors = positive.have(
            "im(u*x) == 0 and 0 <= u*x <= v*y",
            let=("u, x in complex", "v, y in real"),
            assume=("im(u) == im(x) == 0", "0 <= u <= v", "0 <= x <= y"),
        )
        with positive.block(states, let="m in 0..n", induction="m") as step:
            recursions = last_term(d, "f(k)", 1, "m"), last_factor(d, "f(k)", 1, "m")
            with step.block(states, assume="m == 0") as empty:
                empty.have("P(m) == 1 and S(m) == 0 and A^m == 1", *recursions)
                empty.have("E(m) == 1", d.use("exponential-bound", x="re(S(m))/A - m"))
            with step.block(states, assume="m > 0") as more:
                more.have("f(m) <= A*e(m)", d.use("exponential-bound", x="re(f(m))/A - 1"))
                more.have("re(S(m))/A == re(S(m - 1) + f(m))/A", recursions[0])
                more.have(
                    "E(m) == E(m - 1)*e(m)",
                    d.use("exponential", z="re(S(m - 1))/A - m + 1", w="re(f(m))/A - 1"),
                )
                more.have("A^m*E(m) == (A*A^(m - 1))*(E(m - 1)*e(m))", d.use("power-step", z="A", n="m - 1"))
                more.conclude(
                    step.induction(m="m - 1"),
                    recursions[1],
                    each(j="m"),
                    factors(u="P(m - 1)", x="f(m)", v="A^(m - 1)*E(m - 1)", y="A*e(m)"),
                )
        positive.have("re(S(n))/A == n")
        positive.have("E(n) == 1", d.use("exponential-bound", x="re(S(n))/A - n"))
        positive.conclude(step.fact(m="n"))
    d.conclude(d.use("power-sign", x="A", p="n"))
