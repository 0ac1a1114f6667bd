"""Theorems 3.1 and 3.2 of the second paper, as far as they hold, and their repairs."""

import referee

from .filters import quotient
from .measures import CUTS, HORIZON, MEMORY, SPECTRUM, at_most, bounding, finite, layers_cover, no_tail


def on_filter(d, name, **values):
    return d.use(name, l="l", rho="rho", **values)


@referee.proof("truncation-one-input")
def truncation_one_input(d):
    d.conclude("hosvd-truncation")


@referee.proof("truncation-repaired")
def truncation_repaired(d):
    d.conclude(on_filter(d, "hosvd-truncation", R="floor(M/d)", M="M", K="K"), quotient(d, "M", "d"))


@referee.proof("best-error-settles")
def best_error_settles(d):
    d.have("l^K <= l^(K + 1)", d.use("horizon-grows", l="l", K="K", Q="K + 1"))
    d.conclude(
        on_filter(d, "train-slices", M="M", K="K", Q="K + 1"), no_tail(d, "l^K"), no_tail(d, "l^(K + 1)")
    )


def shares(d, inputs):
    """Each input has a share R of the channels, and the layers of C1 cover the filter."""
    d.write(f"R = floor(M/{inputs})")
    multiple = d.use("whole-multiples", N=inputs, v="R + 1")
    d.have(f"R >= 0 and {inputs}*R <= M and floor(l^K) == l^K > 0", quotient(d, "M", inputs), multiple)
    layers_cover(d)


@referee.proof("jackson-repaired")
def jackson_repaired(d):
    """C1 bounds the head through the truncated HOSVD, and C2 the rest. Deeper layers add nothing."""
    shares(d, "d")
    spectrum, memory = bounding(d, SPECTRUM), bounding(d, MEMORY)
    d.have("C1*rate_at(g, R) >= 0 and C2*rate_at(f, l^K) >= 0")
    truncated = on_filter(d, "hosvd-truncation", R="R", M="M", K="Q")
    head = d.have(
        "head_error(rho, l, M, Q) <= C1*rate_at(g, R)",
        truncated,
        spectrum(deep="Q", wide="R"),
        let="Q in 1..L",
    )
    deeper = on_filter(d, "train-slices", M="M", K="L", Q="K"), no_tail(d, "l^L")
    d.have("head_error(rho, l, M, K) <= C1*rate_at(g, R)", head(Q="K"), head(Q="L"), *deeper)
    d.have("tail_energy(rho, l^K) <= C2*rate_at(f, l^K)", memory(lag="l^K"), no_tail(d, "l^K"))


@referee.proof("jackson-one-input")
@referee.proof("small-complexity-suffices-repaired")
def cites_jackson(d):
    shares(d, "rows(rho)")
    finite(d, SPECTRUM)
    finite(d, MEMORY)
    d.conclude(on_filter(d, "jackson-repaired", g="g", f="f", M="M", K="K"))


@referee.proof("tail-from-rate")
def tail_from_rate(d):
    d.have("rate_at(g, n) == 0")


def rate_holds(d, M, K, least=1):
    """The hints by which the hypothesis on the rate holds at M channels and K layers."""
    depths = f"all(all(meets_rate(wide, depth), (wide, {least}, n)), (depth, 1, L))"
    return d.rule("instance", depths)(depth=K), d.rule(
        "instance", f"all(meets_rate(width, {K}), (width, {least}, n))"
    )(width=M)


@referee.proof("bernstein-memory-repaired")
def bernstein_memory_repaired(d):
    """At n channels g is 0, so the memory term alone bounds the error."""
    layers_cover(d)
    at_most(d, HORIZON, "B", *rate_holds(d, "n", "deep"))


@referee.proof("bernstein-spectrum-repaired")
def bernstein_spectrum_repaired(d):
    """At the last layer f is 0, so the first term alone bounds the error, and fewer layers do no worse."""
    layers_cover(d)
    d.have("1 <= ceil(n/l) <= n")
    last = *rate_holds(d, "M", "L"), on_filter(d, "train-slices", M="M", K="K", Q="L")
    head = d.have("head_error(rho, l, M, K) <= A*rate_at(g, M)", *last, let=["M in 1..n", "K in 1..L"])
    at_most(d, CUTS, "A", head(M="wide", K="deep"), "train-eckart-young")


@referee.proof("memory-from-every-lag")
def memory_from_every_lag(d):
    at_most(d, MEMORY, "B")


@referee.proof("spectrum-from-all-channels")
def spectrum_from_all_channels(d):
    layers_cover(d)
    at_most(d, SPECTRUM, "A")
