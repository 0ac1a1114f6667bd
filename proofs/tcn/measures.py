"""The complexity measures of the second paper. Each is the largest of finitely many least factors."""

from typing import NamedTuple

import referee


class Measure(NamedTuple):
    """The least c with `tail <= c*rate` over some ranges `(index, first, last)`, the outermost first."""

    tail: str
    rate: str
    ranges: tuple

    def over(self, level=0):
        """The largest factor over the ranges from `level` on."""
        term = f"least_factor({self.tail}, {self.rate})"
        for index, first, last in reversed(self.ranges[level:]):
            term = f"max({term}, ({index}, {first}, {last}))"
        return term

    def let(self):
        return [f"{index} in {first}..floor({last})" for index, first, last in self.ranges]

    def extremes(self, d, lemma):
        """For each range, a lemma about the maximum over it."""
        for level, (index, first, last) in enumerate(self.ranges):
            yield d.use(lemma, f=f"{index}: {self.over(level + 1)}", a=first, b=last), index

    def meaning(self, d, c):
        return d.use("least-factor", a=self.tail, b=self.rate, c=c)


DEPTHS, WIDTHS = ("deep", 1, "layers_for(n, l)"), ("wide", 1, "ceil(n/l)")

SPECTRUM = Measure("hosvd_tail(rho, l, wide, deep)", "rate_at(g, wide)", (DEPTHS, ("wide", 0, "l^deep - 1")))
MEMORY = Measure("tail_energy(rho, lag)", "rate_at(f, lag)", (("lag", 0, "n - 1"),))
HORIZON = Measure("tail_energy(rho, l^deep)", "rate_at(f, l^deep)", (DEPTHS,))
CUTS = Measure("cut_tail(rho, l, wide, deep, cut)", "rate_at(g, wide)", (DEPTHS, WIDTHS, ("cut", 1, "deep")))


def layers_cover(d):
    d.write("L = layers_for(n, l)")
    d.have("L >= 1 and l^L >= n", "layers-cover")


def finite(d, measure, *hints):
    """Assumed finite, a measure has no tail where its rate is 0. The hints give each tail a value."""
    vanishes = d.have(f"{measure.rate} > 0 or {measure.tail} <= 0", let=measure.let())
    d.have(f"defined({measure.over()})", vanishes, *hints)
    return vanishes


def bounding(d, measure, *hints):
    """A finite measure is not negative, and bounds the tail at each place of its ranges."""
    largest, vanishes = measure.over(), finite(d, measure, *hints)
    below = (bound(c=index) for bound, index in measure.extremes(d, "extremes-bound"))
    states = f"{largest} >= 0 and {measure.tail} <= {largest}*{measure.rate}"
    bounds = d.have(states, vanishes, measure.meaning(d, largest), *below, let=measure.let())
    d.have(f"{largest} >= 0", bounds(**{index: first for index, first, _ in measure.ranges}))
    return bounds


def at_most(d, measure, c, *hints):
    """The measure is finite and at most c. The hints show `tail <= c*rate` at each place."""
    within = d.have(
        f"defined({measure.tail}) and {measure.tail} <= {c}*{measure.rate}", *hints, let=measure.let()
    )
    with d.block(f"{measure.over()} <= {c}") as largest:
        for level, (attained, _) in enumerate(measure.extremes(d, "extremes-attained")):
            largest.choose(
                measure.let()[level], f"{measure.over(level + 1)} == {measure.over(level)}", attained
            )
        largest.conclude(within, measure.meaning(d, c))
    d.have(f"defined({measure.over()})", within)


def no_tail(d, s):
    return d.use("tail-ends", rho="rho", s=s)


@referee.proof("memory-complexity-bounds-tail")
def memory_complexity_bounds_tail(d):
    bounds = bounding(d, MEMORY)
    d.have("s < n or C2*rate_at(f, s) >= 0")
    d.conclude(bounds(lag="s"), no_tail(d, "s"))
