"""Proposition 1 of the second paper, by induction on the layers: each layer appends one digit to the lag."""

import referee

SIZES = "w, d, M, l"


def name_the_layers(d):
    d.write(
        f"weight(k, c, i, s) = network_weight({SIZES}, k, c, i, s)",
        f"response(k, i, t) = channel_response({SIZES}, k, j, i, t)",
        "term(k, c, i, s, t) = weight(k - 1, c, i, s)*response(k - 1, c, t - l^(k - 1)*s)",
    )


def weights_exist(d):
    """Each tap of each layer is an entry of w."""
    every = ["q in 0..K - 1", "c in 1..", "i in 1..M", "s in integer"]
    spans = ("l", "i - 1"), ("l", "i - M - 1"), ("M", "q - 1"), ("M", "q - K"), ("M", "K - 1")
    multiples = (d.use("whole-multiples", N=N, v=v) for N, v in spans)
    return d.have("defined(weight(q, c, i, s))", *multiples, let=every, assume="c <= (d if q == 0 else M)")


def supported(d, j, k, e, t):
    """The hint that the response of k layers has a value at every lag, and vanishes beyond their length."""
    return d.use("response-support", l="l", d="d", M="M", K="K", w="w", k=k, j=j, e=e, t=t)


def lag_range(d):
    """The first k digits give a lag from 0 to l^k - 1."""
    d.write("lag(k) = lag_of(a, l, k)")
    states = "0 <= lag(k) <= l^k - 1 and floor(lag(k)) == lag(k)"
    with d.block(states, let="k in 0..K", induction="k") as lags:
        with lags.block(states, assume="k >= 1") as later:
            later.write("N = l^(k - 1)")
            later.have("0 <= a[k] <= l - 1 and N > 0")
            later.have("0 <= a[k]*N <= (l - 1)*N and l^k == l*N", d.use("power-step", z="l", n="k - 1"))
            later.have("floor(lag(k - 1) + a[k]*N) == lag(k - 1) + a[k]*N", later.induction(k="k - 1"))
            later.conclude("sum-last", later.induction(k="k - 1"))
        lags.conclude("sum-last")
    return lags.fact


@referee.proof("digits-stay-in-range")
def digits_stay_in_range(d):
    d.conclude(lag_range(d)(k="K"))


@referee.proof("tensorization")
def tensorization(d):
    """The dilation of a layer is the length of all before it, so only the next digit's tap survives."""
    name_the_layers(d)
    weights = weights_exist(d)
    lags = lag_range(d)
    d.write(f"product(k, i) = channel_product({SIZES}, k, j, i, a)")
    states = "defined(product(k, i)) and response(k, i, lag(k)) == product(k, i)"
    with d.block(states, let=["k in 1..K", "i in 1..M"], induction="k") as layer:
        layer.have("0 <= a[k] <= l - 1 and lag(k) == lag(k - 1) + a[k]*l^(k - 1)", "sum-last")
        layer.have("0 <= floor(lag(k - 1)) == lag(k - 1) <= l^(k - 1) - 1", lags(k="k - 1"))
        layer.have("floor(lag(k)) == lag(k)", lags(k="k"))
        with layer.block(states, assume="k > 1") as deep:
            deep.write("total = sum(weight(k - 1, c, i, a[k])*product(k - 1, c), (c, 1, M))")
            earlier = deep.induction(k="k - 1", i="c")
            step = d.use("response-step", w="w", M="M", k="k - 1", j="j", e="i", s="a[k]", u="lag(k - 1)")
            deep.have("defined(total)", weights(q="k - 1", s="a[k]"), earlier)
            deep.have("response(k, i, lag(k)) == total", step(l="l", d="d", K="K"), earlier)
            deep.conclude(d.definition("product(k, i)"))
        definitions = d.definition("response(k, i, lag(k))"), d.definition("product(k, i)")
        layer.conclude(*definitions, weights(q=0, c="j", s="a[1]"))
    d.have("defined(floor(lag(K))) and floor(lag(K)) == lag(K)", lags(k="K"))
    d.write("responses = sum(response(K, i, lag(K)), (i, 1, M))", "products = sum(product(K, i), (i, 1, M))")
    d.have(
        "defined(responses + products) and responses == products",
        layer.fact(k="K"),
        supported(d, "j", "K", "i", "lag(K)"),
    )
