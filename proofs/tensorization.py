"""Proposition 1 of the second paper, by induction on the layers: each layer appends one digit to the lag."""

import referee

from .filters import only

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


def derived_length():
    """SymPy finds the length of k layers: each adds l - 1 strides of its dilation."""
    import sympy
    from sympy.concrete.gosper import gosper_sum

    k, l, layer = sympy.symbols("k l layer")
    return sympy.powsimp(sympy.expand(1 + gosper_sum((l - 1) * l**layer, (layer, 0, k - 1))))


def surviving_tap():
    """SymPy finds the tap of a layer with dilation N that takes the lag u + N*digit back to u."""
    import sympy

    u, N, digit, s = sympy.symbols("u N digit s")
    [tap] = sympy.solve((u + N * digit) - N * s - u, s)
    return tap


def support(d, weights):
    """After q layers the response has a value at every lag, and vanishes beyond their length."""
    d.write(f"length(k) = {derived_length()}")
    outside = "not 0 <= y < length(q)"
    states = f"defined(response(q, i, y)) and implies({outside}, response(q, i, y) == 0)"
    with d.block(states, let=["q in 1..K", "i in 1..M", "y in integer"], induction="q") as layer:
        with layer.block(states, assume="q > 1") as deep:
            deep.write("N = l^(q - 1)", "here(c, s) = term(q, c, i, s, y)")
            deep.write("total = sum(sum(here(c, s), (s, 0, l - 1)), (c, 1, M))")
            deep.have("floor(N) == N > 0 and l^q == l*N", d.use("power-step", z="l", n="q - 1"))
            states_here = f"defined(here(c, s)) and implies({outside}, here(c, s) == 0)"
            with deep.block(states_here, let=["c in 1..M", "s in 0..l - 1"]) as each:
                each.have("0 <= N*s <= N*(l - 1) and floor(y - N*s) == y - N*s")
                each.conclude(weights(q="q - 1"), each.induction(q="q - 1", i="c", y="y - N*s"))
            deep.have(f"defined(total) and implies({outside}, total == 0)", each.fact)
            deep.conclude(deep.definition("response(q, i, y)"))
        layer.conclude(layer.definition("response(q, i, y)"), weights(q=0, c="j", s="y"))
    return layer.fact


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
    supported, lags = support(d, weights), lag_range(d)
    d.write(f"product(k, i) = channel_product({SIZES}, k, j, i, a)", f"survivor(digit) = {surviving_tap()}")
    states = "defined(product(k, i)) and response(k, i, lag(k)) == product(k, i)"
    with d.block(states, let=["k in 1..K", "i in 1..M"], induction="k") as layer:
        definitions = layer.definition("response(k, i, lag(k))"), layer.definition("product(k, i)")
        layer.have("0 <= a[k] <= l - 1 and lag(k) == lag(k - 1) + a[k]*l^(k - 1)", "sum-last")
        layer.have("0 <= lag(k - 1) <= l^(k - 1) - 1 and defined(lag(k - 1))", lags(k="k - 1"))
        layer.have(
            "floor(lag(k)) == lag(k) and floor(lag(k - 1)) == lag(k - 1)", lags(k="k"), lags(k="k - 1")
        )
        layer.have("defined(response(k, i, lag(k)))", supported(q="k", y="lag(k)"))
        with layer.block(states, assume="k > 1") as deep:
            deep.write(
                "N = l^(k - 1)",
                "y = floor(lag(k))",
                "appended(c) = weight(k - 1, c, i, a[k])*product(k - 1, c)",
            )
            deep.have("floor(N) == N")
            earlier = deep.induction(k="k - 1", i="c")
            survives = d.use("one-tap-survives", N="N", u="lag(k - 1)", a="a[k]", s="s")
            others = survives, supported(q="k - 1", i="c", y="y - N*s")
            vanish = deep.have(
                "s == survivor(a[k]) or term(k, c, i, s, y) == 0", *others, let=["c in 1..M", "s in 0..l - 1"]
            )
            taps = vanish(c="c"), only(d, "survivor(a[k])", f="s: term(k, c, i, s, y)", a=0, b="l - 1")
            channel = deep.have(
                "sum(term(k, c, i, s, y), (s, 0, l - 1)) == appended(c)", *taps, earlier, let="c in 1..M"
            )
            deep.write("total = sum(appended(c), (c, 1, M))")
            deep.have("defined(total)", weights(q="k - 1", s="a[k]"), earlier)
            deep.have("sum(sum(term(k, c, i, s, y), (s, 0, l - 1)), (c, 1, M)) == total", channel)
            deep.conclude(*definitions)
        layer.conclude(*definitions, weights(q=0, c="j", s="a[1]"))
    d.have("defined(floor(lag(K))) and floor(lag(K)) == lag(K)", lags(k="K"))
    d.write("responses = sum(response(K, i, lag(K)), (i, 1, M))", "products = sum(product(K, i), (i, 1, M))")
    d.have(
        "defined(responses + products) and responses == products",
        layer.fact(k="K"),
        supported(q="K", y="lag(K)"),
    )
