"""Inequalities for finite sums."""

from ranges import by_induction, last_term


def sum_exceeds_term(d):
    by_induction(
        d,
        "sum(f(k), (k, a, n)) >= (f(c) if c <= n else 0)",
        last_term(d, "f(k)"),
        d.rule("instance", "all(f(k) >= 0, (k, a, b))")(k="n"),
    )
