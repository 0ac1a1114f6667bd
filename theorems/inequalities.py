"""Inequalities for finite sums."""

from ranges import by_induction, last_term


def sum_exceeds_term(d):
    by_induction(
        d,
        "sum(f(k), (k, a, n)) >= (f(c) if c <= n else 0)",
        last_term(d, "f(k)"),
        d.rule("instance", "all(f(k) >= 0, (k, a, b))")(k="n"),
    )


def cauchy_schwarz_sums(d):
    d.write(*(f"{name.upper()}(n) = sum({name}(k), (k, a, n))" for name in "fgh"))

    def bounded(x, y, z):
        return f"im({x}) == im({y}) == 0 and {x} >= 0 and {y} >= 0 and re({z})^2 <= re({x})*re({y})"

    with d.block(
        "(w + z)^2 <= (u + x)*(v + y)",
        let=("u, v, x, y in [0, oo)", "w, z in real"),
        assume=("w^2 <= u*v", "z^2 <= x*y"),
    ) as adding:
        product = adding.have("p*r <= q*s", let="p, q, r, s in [0, oo)", assume=("p <= q", "r <= s"))
        root = adding.have("p <= q", let=("p in real", "q in [0, oo)"), assume="p^2 <= q^2")
        adding.have(
            "u*v >= 0 and x*y >= 0 and u*y + v*x >= 0 and w^2 >= 0 and z^2 >= 0 and (u*y - v*x)^2 >= 0"
        )
        adding.conclude(product(p="w^2", q="u*v", r="z^2", s="x*y"), root(p="2*w*z", q="u*y + v*x"))
    each = d.have(bounded("f(j)", "g(j)", "h(j)"), let="j in a..b")
    states = bounded("F(n)", "G(n)", "H(n)")
    with d.block(states, let="n in integer", assume="n <= b", induction="n - a + 1") as step:
        recursions = [last_term(d, f"{name}(k)") for name in "fgh"]
        step.have(f"implies(n < a, {states})", *recursions)
        with step.block(states, assume="n >= a") as more:
            more.have(
                "re(H(n))^2 == re(H(n - 1) + h(n))^2"
                " and re(F(n))*re(G(n)) == re(F(n - 1) + f(n))*re(G(n - 1) + g(n))",
                *recursions,
            )
            parts = {"u": "F(n - 1)", "v": "G(n - 1)", "w": "H(n - 1)", "x": "f(n)", "y": "g(n)", "z": "h(n)"}
            added = adding.fact(**{name: f"re({part})" for name, part in parts.items()})
            more.conclude(step.induction(n="n - 1"), each(j="n"), added, *recursions)
    d.conclude(step.fact(n="b"))
