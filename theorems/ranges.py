"""Finite sums, products, extremes and quantifiers."""


def all_instance(d):
    d.conclude(d.rule("instance", "all(P(k), k in a..b)")(k="c"))


def all_from(d):
    d.conclude(d.rule("instance", "all(P(k), k in a..)")(k="c"))


def any_instance(d):
    d.conclude(d.rule("instance", "any(P(k), k in a..b)")(k="c"))
