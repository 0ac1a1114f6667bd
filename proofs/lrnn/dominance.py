"""The rearrangements (45), (46) and (47) of the conditions for block dominance, in both directions."""

import referee


def rearrange(d, row_sum, unknown):
    """SymPy clears the denominators of `row_sum < 1` and isolates `unknown`; the paper's form comes last.

    The numerator of 1 - row_sum is linear in the unknown, with a slope of one sign, so each step reverses.
    """
    import sympy

    s, t = sympy.symbols("s t", nonnegative=True)
    total, x = row_sum(s, t), unknown(s, t)
    numerator, denominator = sympy.fraction(sympy.together(1 - total))
    rest, slope = (sympy.expand(numerator).coeff(x, power) for power in (0, 1))
    sign = ">" if slope.subs({s: 0, t: 0}) > 0 else "<"
    threshold = sympy.cancel(-rest / slope)

    d.have(f"{denominator} > 0 and {slope} {sign} 0")
    d.have(f"iff({total} < 1, {sympy.expand(numerator)} > 0)")
    d.have(f"iff({sympy.expand(numerator)} > 0, {x} {sign} {threshold})")


@referee.proof("dominance-45")
def dominance_45(d):
    rearrange(d, lambda s, t: s / (1 + t**2) + (s**0) / 2, lambda s, t: s)


@referee.proof("dominance-46")
def dominance_46(d):
    rearrange(d, lambda s, t: s / (1 + s**2) + s / (1 + t**2), lambda s, t: t**2)


@referee.proof("dominance-47")
def dominance_47(d):
    rearrange(d, lambda s, t: t / (1 + t**2) + s / (1 + t**2), lambda s, t: s)


@referee.proof("dominance-46-root")
def dominance_46_root(d):
    """Where the root is real, it may be taken on both sides."""
    root = d.have("im(sqrt(x)) == 0 and iff(x < t^2, sqrt(x) < t)", let="x in [0, oo)")
    d.conclude(
        d.use("dominance-46", s="s", t="t"), root(x="radicand(s)"), d.use("square-root", z="radicand(s)")
    )
