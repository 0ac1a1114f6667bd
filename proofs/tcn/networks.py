"""What the network of the second paper computes, by induction on its layers."""

import referee

from .filters import only
from .tensorization import name_the_layers, supported, weights_exist

REPLY = "reply(j, q, e, y) = channel_response(w, d, M, l, q, j, e, y)"


@referee.proof("network-support")
def network_support(d):
    name_the_layers(d)
    d.write("total = sum(response(K, i, t), (i, 1, M))")
    d.have("defined(total) and total == 0", supported(d, "j", "K", "i", "t"))


def filter_exists(d):
    each = ["j in 1..d", "y in 1..l^K", "e in 1..M"]
    replies = d.have("defined(reply(j, K, e, y - 1))", supported(d, "j", "K", "e", "y - 1"), let=each)
    d.have("defined(F)", replies)


def filter_entry(d, j, lag):
    tap = "j, t: network_tap(w, d, M, l, K, j, t - 1)"
    return d.use("matrix-entry", f=tap, m="d", n="l^K", i=j, j=f"{lag} + 1")


@referee.proof("convolution-order")
def convolution_order(d):
    """With one channel, each layer convolves its row of w with the response so far."""
    d.write("d = 1", "M = 1", "K = 3", "j = 1", "second = dilated(w1, l, w0)")
    name_the_layers(d)
    sole = only(d, 1, a=1, b=1)

    def layer(k, before, known):
        with d.block(
            f"response({k + 1}, 1, y) == dilated_at(w{k}, l^{k}, {before}, y)", let="y in integer"
        ) as lag:
            row = lag.have(f"weight({k}, 1, 1, s) == w{k}[1, s + 1]", let="s in 0..l - 1")
            taps = f"sum(term({k + 1}, 1, 1, s, y), (s, 0, l - 1))"
            lag.have(f"{taps} == dilated_at(w{k}, l^{k}, {before}, y)", row, known(y=f"y - l^{k}*s"), sole)
            lag.conclude(supported(d, 1, k + 1, 1, "y"), d.definition(f"response({k + 1}, 1, y)"), sole)
        return lag.fact

    first = d.have(
        "response(1, 1, y) == tap(w0, 1, y)", d.definition("response(1, 1, y)"), let="y in integer"
    )
    convolved = layer(1, "w0", first)(y="y"), supported(d, 1, 2, 1, "y"), "matrix-entry-shifted"
    second = d.have("response(2, 1, y) == tap(second, 1, y)", *convolved, let="y in integer")
    d.have("defined(sum(response(3, i, t), (i, 1, 1)))", supported(d, 1, 3, "i", "t"))
    d.conclude(layer(2, "second", second)(y="t"), sole(f="e: response(3, e, t)"))


def convolution_commutes(d, last, *vanishes):
    """The filter h, which the hints keep to the lags 0..last, may change places with input j."""
    d.write("pair(s, u) = h(s)*x[j, u + 1] if s + u == y else 0")
    d.write(f"pairs = sum(sum(pair(s, u), (s, 0, {last})), (u, 0, n - 1))")
    with d.block("h(s)*tap(x, j, y - s) == sum(pair(s, u), (u, 0, n - 1))", let=f"s in 0..{last}") as by_lag:
        by_lag.conclude(only(d, "y - s", f="u: pair(s, u)", a=0, b="n - 1"))
    with d.block(f"x[j, u + 1]*h(y - u) == sum(pair(s, u), (s, 0, {last}))", let="u in 0..n - 1") as by_time:
        by_time.have("h(y - u) == 0", *vanishes, assume=f"not 0 <= y - u <= {last}")
        by_time.conclude(only(d, "y - u", f="s: pair(s, u)", a=0, b=last))
    d.have(f"sum(h(s)*tap(x, j, y - s), (s, 0, {last})) == pairs", by_lag.fact)
    d.have("sum(x[j, u + 1]*h(y - u), (u, 0, n - 1)) == pairs", by_time.fact)


@referee.proof("network-is-convolution")
def network_is_convolution(d):
    """Each channel puts out the input convolved with its response, since the next layer is linear in that."""
    d.write(
        REPLY,
        "output(q, e, y) = channel_output(w, d, M, l, q, x, e, y)",
        "share(j, q, e, y) = sum(x[j, u + 1]*reply(j, q, e, y - u), (u, 0, n - 1))",
        "convolved(q, e, y) = sum(share(j, q, e, y), (j, 1, d))",
        "weight(q, c, e, s) = network_weight(w, d, M, l, q, c, e, s)",
    )
    weights = weights_exist(d)
    states = "defined(output(q, e, y)) and output(q, e, y) == convolved(q, e, y)"
    with d.block(states, let=["q in 1..K", "e in 1..M", "y in integer"], induction="q") as layer:
        recursion = supported(d, "j", "q", "e", "y - u"), d.definition("reply(j, q, e, y - u)")
        with layer.block(states, assume="q == 1") as first:
            first.write("taps(j) = sum(weight(0, j, e, s)*tap(x, j, y - s), (s, 0, l - 1))")
            with first.block("taps(j) == share(j, q, e, y)", let="j in 1..d") as one:
                one.write("h(s) = weight(0, j, e, s)")
                one.have("share(j, q, e, y) == sum(x[j, u + 1]*h(y - u), (u, 0, n - 1))", *recursion)
                convolution_commutes(one, "l - 1")
            first.have("defined(sum(taps(j), (j, 1, d)))", weights(q=0, c="j", i="e"))
            first.have("sum(taps(j), (j, 1, d)) == convolved(q, e, y)", one.fact)
            first.conclude(d.definition("output(q, e, y)"))
        with layer.block(states, assume="q > 1") as later:
            later.write("delayed(s) = y - l^(q - 1)*s")
            mixture = "sum(sum(weight(q - 1, c, e, s)*{}, (s, 0, l - 1)), (c, 1, M))".format
            later.write(f"total = {mixture('output(q - 1, c, delayed(s))')}")
            later.write(f"mixed(j, u) = {mixture('reply(j, q - 1, c, delayed(s) - u)')}")
            later.have("floor(l^(q - 1)) == l^(q - 1)")
            whole = later.have("floor(delayed(s)) == delayed(s)", let="s in 0..l - 1")
            earlier = later.induction(q="q - 1", e="c", y="delayed(s)")
            later.have("defined(total)", weights(q="q - 1", i="e"), earlier)
            later.have(f"total == {mixture('convolved(q - 1, c, delayed(s))')}", whole, earlier)
            later.write("regrouped = sum(sum(x[j, u + 1]*mixed(j, u), (u, 0, n - 1)), (j, 1, d))")
            later.have(f"{mixture('convolved(q - 1, c, delayed(s))')} == regrouped")
            later.have("convolved(q, e, y) == regrouped", *recursion)
            later.conclude(d.definition("output(q, e, y)"))
    d.write("F = network_filter(w, d, M, l, K)", "outputs = sum(output(K, e, t), (e, 1, M))")
    d.write("taps(j) = sum(F[j, s + 1]*tap(x, j, t - s), (s, 0, l^K - 1))")
    with d.block("taps(j) == sum(share(j, K, e, t), (e, 1, M))", let="j in 1..d") as one:
        one.write("h(s) = sum(reply(j, K, e, s), (e, 1, M))", "y = t")
        one.have("taps(j) == sum(h(s)*tap(x, j, t - s), (s, 0, l^K - 1))", filter_entry(d, "j", "s"))
        one.have("sum(x[j, u + 1]*h(t - u), (u, 0, n - 1)) == sum(share(j, K, e, t), (e, 1, M))")
        convolution_commutes(one, "l^K - 1", supported(d, "j", "K", "e", "t - u"))
    filter_exists(d)
    d.have("defined(outputs) and outputs == sum(convolved(K, e, t), (e, 1, M))", layer.fact(q="K", y="t"))
    d.have("sum(taps(j), (j, 1, d)) == sum(convolved(K, e, t), (e, 1, M))", one.fact)
    d.have("sum(taps(j), (j, 1, d)) == dilated_at(F, 1, x, t)")
