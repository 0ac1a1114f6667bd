"""The number of channels bounds the rank of each unfolding of a network's filter."""

import referee

from .networks import REPLY, filter_entry, filter_exists
from .tensorization import supported


def unfolding_entry(d, rho, i, j):
    entry = f"u, y: tap({rho}, floor(u/l^k) + 1, mod(u, l^k) + y*l^k)"
    return d.use("matrix-entry-shifted", f=entry, a=0, b="d*l^k - 1", c=0, d="l^(K - k) - 1", i=i, j=j)


def at_the_cut(d, placed):
    """At layer k, each column is one of those of U, or is 0."""
    d.write("chosen = 1 if v == 0 else 0")
    with d.block("column(z, q, e, v) == chosen*U[z, e]", let="z in 1..D") as entry:
        entry.have(
            "U[z, e] == column(z, k, e, 0)",
            d.use("matrix-entry", f="z, c: column(z, k, c, 0)", m="D", n="M", i="z", j="e"),
        )
        multiple = d.use("whole-multiples", N="N", v="v")
        beyond = placed(z="z"), multiple, supported(d, "source(z)", "k", "e", "low(z) + v*N")
        entry.have("column(z, q, e, v) == (U[z, e] if v == 0 else 0)", *beyond)
    d.have("projected(u, q, e, v) == chosen*sum(P[u, z]*U[z, e], (z, 1, D))", entry.fact(z="z"))
    product = d.use("product-entry", A="P", B="U", i="u", j="e")
    d.have("sum(P[u, z]*U[z, e], (z, 1, D)) == U[u, e]", d.use("penrose", A="U"), product)
    d.conclude(entry.fact(z="u"))


def after_the_cut(d, placed):
    """At a later layer, each column is a combination of those of the layer before."""
    mixture = "sum(sum(network_weight(w, d, M, l, q - 1, c, e, s)*{}, (s, 0, l - 1)), (c, 1, M))".format
    d.write("stride = floor(l^(q - 1 - k))", f"mixed(z) = {mixture('column(z, q - 1, c, v - stride*s)')}")
    d.have("stride == l^(q - 1 - k) and floor(l^(q - 1)) == l^(q - 1)")
    d.have("l^(q - 1) == stride*N", d.use("power-sum", z="l", p="q - 1 - k", q="k"))
    with d.block("column(z, q, e, v) == mixed(z)", let="z in 1..D") as recursion:
        strides = recursion.have("l^(q - 1)*s == stride*N*s", let="s in 0..l - 1")
        recursion.have(
            f"{mixture('reply(source(z), q - 1, c, low(z) + v*N - l^(q - 1)*s)')} == mixed(z)", strides
        )
        valued = placed(z="z"), supported(d, "source(z)", "q", "e", "low(z) + v*N")
        recursion.conclude(*valued, d.definition("column(z, q, e, v)"))
    d.have("projected(u, q, e, v) == sum(P[u, z]*mixed(z), (z, 1, D))", recursion.fact(z="z"))
    d.have("mixed(u) == sum(P[u, z]*mixed(z), (z, 1, D))", d.induction(q="q - 1", e="c", v="v - stride*s"))
    d.conclude(recursion.fact(z="u"))


@referee.proof("channels-bound-train-rank")
def channels_bound_train_rank(d):
    """Later layers only mix and delay the M channels of layer k, so projecting on those changes nothing."""
    d.write("N = l^k", "D = d*N", "source(z) = floor((z - 1)/N) + 1", "low(z) = mod(z - 1, N)")
    d.write(REPLY, "column(z, q, e, v) = reply(source(z), q, e, low(z) + v*N)")
    d.write("U = matrix(column(z, k, c, 0), (z, 1, D), (c, 1, M))", "P = U*pinv(U)")
    d.write("projected(u, q, e, v) = sum(P[u, z]*column(z, q, e, v), (z, 1, D))")
    d.have("N >= 1 and D >= 1", d.use("horizon-grows", l="l", K="k", Q="k"))
    digits = d.use("digits-in-range", N="N", P="d", t="z - 1")
    row = d.have("1 <= source(z) <= d and 0 <= low(z) < N", digits, let="z in 1..D")
    states = "projected(u, q, e, v) == column(u, q, e, v)"
    with d.block(states, let=["u in 1..D", "q in k..K", "e in 1..M", "v in integer"], induction="q") as layer:
        with layer.block(states, assume="q == k") as cut:
            at_the_cut(cut, row)
        with layer.block(states, assume="q > k") as later:
            after_the_cut(later, row)

    d.write("F = network_filter(w, d, M, l, K)", "R = cut_unfolding(F, l, K, k)", "width = floor(l^(K - k))")
    d.have("width == l^(K - k) and width > 0 and columns(R) == width")
    d.have("l^K == width*N", d.use("power-sum", z="l", p="K - k", q="k"))
    d.write("total(z, v) = sum(column(z, K, e, v - 1), (e, 1, M))")
    with d.block("R[z, v] == total(z, v)", let=["z in 1..D", "v in 1..width"]) as unfolded:
        unfolded.write("lag = low(z) + (v - 1)*N")
        unfolded.have("0 <= (v - 1)*N <= (width - 1)*N")
        unfolded.have("R[z, v] == tap(F, source(z), lag)", unfolding_entry(d, "F", "z", "v"))
        unfolded.conclude(row(z="z"), filter_entry(d, "source(z)", "lag"))
    with d.block("(P*R)[i, j] == R[i, j]", let=["i in 1..D", "j in 1..columns(R)"]) as entry:
        entry.write("image = sum(P[i, z]*total(z, j), (z, 1, D))")
        entry.have("sum(P[i, z]*R[z, j], (z, 1, D)) == image", unfolded.fact(z="z", v="j"))
        entry.have("total(i, j) == image", layer.fact(u="i", q="K", e="e", v="j - 1"))
        product = d.use("product-entry", m="D", p="D", n="columns(R)", A="P", B="R", i="i", j="j")
        entry.conclude(unfolded.fact(z="i", v="j"), product)
    d.have("P*R == R", entry.fact)
    filter_exists(d)
    d.write("lag = mod(u, N) + v*N")
    places = ["u in 0..D - 1", "v in 0..floor(l^(K - k) - 1)"]
    with d.block("defined(tap(F, floor(u/N) + 1, lag))", let=places) as entries:
        entries.have("1 <= source(u + 1) <= d and (lag >= l^K or lag + 1 <= l^K)", row(z="u + 1"))
    d.have("defined(R)", entries.fact)
    d.conclude(
        d.use("rank-product", m="D", p="M", n="columns(R)", A="U", B="pinv(U)*R"), d.use("rank-gram", A="U")
    )
