"""Dilated networks as tensor trains."""

from contextlib import contextmanager

from steps import (
    entry_of,
    folded,
    named,
    on_range,
    one_term,
    same_terms,
    specialised,
    term_by_term,
)
from tcn_sums import CHANNELS, INPUTS, SOURCES, TAPS, digits, next_power, quotient

from referee.library import library


def layers_cover(d):
    states = "layers_for(m, l) >= 1 and l^layers_for(m, l) >= m"
    with d.block(states, let="m in 1..", induction="m") as more:
        with more.block(states, assume="m > l") as deep:
            named(deep, "p in integer", "ceil(m/l)")
            deep.have("l*(p - 1) < m <= l*p")
            deep.have("1 <= p < m")
            deep.write("L = layers_for(p, l)")
            deep.have("L >= 1 and l^L >= p", deep.induction(m="p"))
            deep.have("layers_for(m, l) == L + 1", d.definition("layers_for(m, l)"))
            deep.have("l*l^L >= l*p")
            deep.conclude(*next_power(d, "L"))
        more.conclude(d.definition("layers_for(m, l)"))
    d.conclude(more.fact(m="n"))


def name_the_layers(d):
    d.write(
        "weight(k, c, e, s) = network_weight(w, d, M, l, k, c, e, s)",
        "response(k, j, e, t) = channel_response(w, d, M, l, k, j, e, t)",
    )


def weights_exist(d):
    every = ["q in 0..K - 1", "c in 1..", "i in 1..M", "b in integer"]
    with d.block("defined(weight(q, c, i, b))", let=every, assume="c <= (d if q == 0 else M)") as each:
        each.have("0 <= l*(i - 1) <= l*(M - 1) and 0 <= M*q <= M*(K - 1) and (q == 0 or M*(q - 1) >= 0)")
    return each.fact


def response_support(d):
    name_the_layers(d)
    weights = weights_exist(d)
    here = "response(q + 1, j, i, y)"
    states = f"defined({here}) and ({here} == 0 or 0 <= y < l^(q + 1))"
    with d.block(states, let=["q in 0..K - 1", "i in 1..M", "y in integer"], induction="q") as layer:
        with layer.block(states, assume="q >= 1") as deep:
            term, ranges = "weight(q, c, i, s)*response(q, j, c, y - l^(q + 1 - 1)*s)", [SOURCES, TAPS]
            earlier = deep.induction(q="q - 1", i="c", y="y - l^q*s")
            deep.have("l^q > 0 and l^(q + 1) == l*l^q", *next_power(d, "q"))
            valued = deep.have(f"defined({term})", weights(q="q", c="c", i="i", b="s"), earlier, let=ranges)
            with (
                deep.block(f"{folded('sum', term, *ranges)} == 0", assume="not 0 <= y < l^(q + 1)") as beyond,
                term_by_term(beyond, term, "0", *ranges) as tap,
            ):
                tap.have("0 <= l^q*s <= l^q*(l - 1)")
                tap.have("response(q, j, c, y - l^q*s) == 0", earlier)
            deep.conclude(valued, d.definition(here))
        layer.have("q >= 1 or l^(q + 1) == l")
        layer.conclude(d.definition(here), weights(q=0, c="j", i="i", b="y"))
    d.conclude(layer.fact(q="k - 1", i="e", y="t"))


def of_network(d, lemma, K="K", **values):
    return d.use(lemma, l="l", d="d", M="M", K=K, w="w", **values)


def response_step(d):
    """The dilation of a layer is the length of all before it, so only one tap reaches the lag."""
    name_the_layers(d)
    weights = weights_exist(d)
    d.have("l^k > 0", *next_power(d, "k"))
    term, taps = "weight(k, c, e, b)*response(k, j, c, u + l^k*s - l^k*b)", "b in 0..l - 1"
    kept = "weight(k, c, e, s)*response(k, j, c, u)"
    with term_by_term(d, folded("sum", term, taps), kept, SOURCES) as source:
        with source.block(f"b == s or {term} == 0", let=taps) as other:
            other.have("b == s or l^k*(s - b) >= l^k or l^k*(s - b) <= -l^k")
            support = of_network(d, "response-support", k="k", j="j", e="c", t="u + l^k*s - l^k*b")
            other.have("b == s or response(k, j, c, u + l^k*s - l^k*b) == 0", support)
        source.conclude(other.fact, on_range(d, "sum-single", term, taps, c="s"))
    support = of_network(d, "response-support", k="k", j="j", e="c", t="u")
    valued = d.have(f"defined({kept})", weights(q="k", c="c", i="e", b="s"), support, let=SOURCES)
    whole = of_network(d, "response-support", k="k + 1", j="j", e="e", t="u + l^k*s")
    d.have(f"defined(response(k + 1, j, e, u + l^k*s)) and defined(sum({kept}, {SOURCES}))", whole, valued)
    d.conclude(d.definition("response(k + 1, j, e, u + l^k*s)"))


def weights_of_layers(d):
    entry = "row(0, p, q) if p <= d else row(floor((p - d - 1)/M) + 1, mod(p - d - 1, M) + 1, q)"
    d.write("i = c if k == 0 else d + (k - 1)*M + c", "b = (e - 1)*l + s + 1")
    d.have("0 <= l*(e - 1) <= l*(M - 1) and 0 <= M*k <= M*(K - 1) and (k == 0 or M*(k - 1) >= 0)")
    d.have("1 <= i <= d + (K - 1)*M and 1 <= b <= M*l and iff(i <= d, k == 0)")
    d.have("floor((b - 1)/l) == e - 1 and mod(b - 1, l) == s", quotient(d, "s", "l", "e - 1"))
    with d.block("floor((i - d - 1)/M) == k - 1 and mod(i - d - 1, M) == c - 1", assume="k >= 1") as later:
        later.have("i - d - 1 == c - 1 + M*(k - 1)")
        later.have("floor((i - d - 1)/M) == k - 1", quotient(d, "c - 1", "M", "k - 1"))
    d.conclude(entry_of(d, entry, "p in 1..d + (K - 1)*M", "q in 1..M*l", "i", "b"))


def network_with_layers(d, layer):
    """Names a network w whose weights are `layer`, and returns the hint for one of them."""
    row, matrix = library()["weights-of-layers"].where
    d.write(f"layer(k, c, e, s) = {layer}", row.replace("W(", "layer("), matrix.replace("w =", "packed =", 1))
    d.have("(K - 1)*M >= 0 and M*l >= 1")
    named(d, "w in network(d, M, l, K)", "packed")
    name_the_layers(d)
    weight = d.use("weights-of-layers", l="l", d="d", M="M", K="K", W="k, c, e, s: layer(k, c, e, s)")
    return d.have(
        "weight(k, c, e, s) == layer(k, c, e, s)",
        weight(k="k", c="c", e="e", s="s"),
        let=["k in 0..K - 1", "c in 1..(d if k == 0 else M)", CHANNELS, TAPS],
    )


def of_filter(d, lemma, **values):
    return d.use(lemma, l="l", d="d", n="n", rho="rho", **values)


def distance(tap, K="K"):
    """From the filter to the one with this tap at input j and lag t."""
    return folded("sum", f"(tap(rho, j, t) - {tap})^2", INPUTS, f"t in 0..l^({K}) - 1")


@contextmanager
def same_distance(d, tap, other, K="K"):
    """The steps inside show that the two taps are equal."""
    squares = (f"(tap(rho, j, t) - {each})^2" for each in (tap, other))
    with (
        term_by_term(d, *squares, INPUTS, f"t in 0..l^({K}) - 1") as square,
        square.block(f"{tap} == {other}") as taps,
    ):
        yield taps


def train_ranges(K="K"):
    return f"k in 1..{K} - 1", INPUTS, CHANNELS, TAPS, "u in 0..floor(l^k) - 1"


def train_is_network(d):
    d.write("share(k, e) = re(g(e)) if k == K else 1")
    weights = network_with_layers(d, "share(k + 1, e)*(re(S(1, c, e, s)) if k == 0 else re(W(k, c, e, s)))")
    term = "re(W(k, c, e, s))*re(S(k, j, c, u))"
    recursion = f"re(S(k + 1, j, e, u + floor(l^k)*s)) == sum({term}, {SOURCES})"
    given = d.have(recursion, *specialised(d, recursion, *train_ranges()), let=train_ranges())
    states = "response(k + 1, j, e, t) == share(k + 1, e)*re(S(k + 1, j, e, t))"
    every = ["k in 0..K - 1", INPUTS, CHANNELS, "t in 0..l^(k + 1) - 1"]
    with d.block(states, let=every, induction="k") as layers:
        layers.have("l^k > 0 and l^(k + 1) == l*l^k", *next_power(d, "k"))
        with layers.block(states, assume="k >= 1") as deep:
            named(deep, TAPS, "floor(t/l^k)", digits(d, "t", "l^k", "l"))
            named(deep, "u in 0..l^k - 1", "mod(t, l^k)", digits(d, "t", "l^k"))
            deep.have("t == u + l^k*s")
            with term_by_term(
                deep, "weight(k, c, e, s)*response(k, j, c, u)", f"share(k + 1, e)*{term}", SOURCES
            ) as each:
                each.have(
                    "response(k, j, c, u) == re(S(k, j, c, u))", each.induction(k="k - 1", e="c", t="u")
                )
                each.have(
                    "weight(k, c, e, s) == share(k + 1, e)*re(W(k, c, e, s))",
                    weights(k="k", c="c", e="e", s="s"),
                )
            place = {name: name for name in "kjesu"}
            deep.have(f"re(S(k + 1, j, e, t)) == sum({term}, {SOURCES})", given(**place))
            deep.have(
                "response(k + 1, j, e, u + l^k*s) == share(k + 1, e)*re(S(k + 1, j, e, t))",
                of_network(d, "response-step", **place),
            )
        with layers.block(states, assume="k == 0") as first:
            first.have("t <= l - 1")
            first.have(
                "response(k + 1, j, e, t) == weight(0, j, e, t)",
                of_network(d, "response-support", k="k + 1", j="j", e="e", t="t"),
                d.definition("response(k + 1, j, e, t)"),
            )
            first.conclude(weights(k=0, c="j", e="e", s="t"))
    term = "re(g(e))*re(S(K, j, e, t))"
    with same_distance(d, "network_tap(w, d, M, l, K, j, t)", folded("sum", term, CHANNELS)) as taps:
        same_terms(
            taps, "response(K, j, e, t)", term, [CHANNELS], layers.fact(k="K - 1", j="j", e="e", t="t")
        )
    d.conclude(of_filter(d, "head-error-least", M="M", K="K", w="w"))


def outer_products_are_network(d):
    digit, term = "re(v(e, q, mod(floor({}/l^q), l)))", "re(a(j, e))*outer(e, t)"
    d.write(
        f"part(k, e, t) = prod({digit.format('t')}, q in 0..k - 1)",
        "S(k, j, e, t) = re(a(j, e))*part(k, e, t)",
        "W(k, c, e, s) = re(v(e, k, s)) if c == e else 0",
    )
    tap = folded("sum", term, CHANNELS)
    powers = d.have("defined(mod(floor(1/l^k), l))", *next_power(d, "k"), let=[CHANNELS, "k in 0..K - 1"])
    d.have(f"defined({distance(tap)})", powers)
    states = f"head_error(rho, l, M, K) <= {distance(tap)}"
    with d.block(states, assume="M == 0") as none:
        with same_distance(none, tap, "0") as taps:
            taps.conclude(on_range(d, "sum-last", term, CHANNELS))
        none.conclude(of_filter(d, "head-error-no-channels", K="K"))
    mixed = "W(k, c, e, s)*S(k, j, c, u)"
    with d.block(f"S(k + 1, j, e, u + floor(l^k)*s) == sum({mixed}, {SOURCES})", let=train_ranges()) as step:
        longer = digit.format("(u + l^k*s)")
        lower = d.use("higher-digit", l="l", q="q", k="k", u="u", s="s")
        same_terms(step, longer, digit.format("u"), ["q in 0..k - 1"], lower, word="prod")
        step.have("floor((u + l^k*s)/l^k) == s", quotient(d, "u", "l^k", "s"))
        step.have("mod(floor((u + l^k*s)/l^k), l) == s", quotient(d, "s", "l", 0))
        step.have(
            "part(k + 1, e, u + l^k*s) == part(k, e, u)*re(v(e, k, s))",
            on_range(d, "product-last", longer, "q in 0..k"),
        )
        step.conclude(*one_term(step, mixed, SOURCES, "e"))
    d.conclude(step.fact, by_train(d, "K", "1"))


def by_train(d, K, g, S="S", W="W"):
    functions = {"S": f"k, j, e, t: {S}(k, j, e, t)", "W": f"k, c, e, s: {W}(k, c, e, s)", "g": f"e: {g}"}
    return of_filter(d, "train-is-network", M="M", K=K, **functions)
