"""The tensor-train SVD, which truncates one cut after another."""

from steps import (
    entry_of,
    folded,
    named,
    on_range,
    product_entry,
    same_terms,
    specialised,
    swapped,
    term_by_term,
    witnessed,
)
from tcn import entry_by_entry, unfolding_of
from tcn_sums import (
    CHANNELS,
    INPUTS,
    LAGS,
    SOURCES,
    digits,
    name_the_cut,
    next_power,
    quotient,
)
from tcn_trains import (
    distance,
    network_with_layers,
    of_filter,
    of_network,
    same_distance,
)


def mixed_at(k, G, state):
    """The tap at input j and lag t, where G tells how much of each state of layer k stands at each delay."""
    return f"sum({state}({k}, j, e, mod(t, l^({k})))*{G}[e, floor(t/l^({k})) + 1], {CHANNELS})"


def truncated_from(k, G):
    """G is what the truncations at the cuts from k on leave, and the network's later layers compute it."""
    tails = f"sum(cut_tail(rho, l, M, K, i), i in {k}..K - 1)"
    computed = f"network_tap(w, d, M, l, K, j, t) == {mixed_at(k, G, 'response')}"
    return f"{distance(mixed_at(k, G, 'basis'))} <= {tails} and {folded('all', computed, INPUTS, LAGS)}"


def nothing_truncated(d):
    d.write("G = matrix(1, c in 1..M, y in 1..l^K)")
    d.have("l^k == l^K and l^K > 0", *next_power(d, "K"))
    place = d.have(
        "floor(t/l^k) == 0 and mod(t, l^k) == t and G[e, floor(t/l^k) + 1] == 1",
        quotient(d, "t", "l^k", 0),
        entry_of(d, "1", SOURCES, "y in 1..l^K", "e", 1),
        let=[LAGS, CHANNELS],
    )(t="t", e="e")
    term = "{}(k, j, e, mod(t, l^k))*G[e, floor(t/l^k) + 1]"
    with same_distance(d, mixed_at("k", "G", "basis"), "tap(rho, j, t)") as taps:
        same_terms(taps, term.format("basis"), "tap(rho, j, t)/M", [CHANNELS], place)
    with d.block(
        f"network_tap(w, d, M, l, K, j, t) == {mixed_at('k', 'G', 'response')}", let=[INPUTS, LAGS]
    ) as taps:
        same_terms(taps, term.format("response"), "response(K, j, e, t)", [CHANNELS], place)
    d.have(
        truncated_from("k", "G"),
        taps.fact,
        on_range(d, "sum-last", "cut_tail(rho, l, M, K, i)", "i in k..K - 1"),
    )


def one_more_truncation(d, weights):
    """From H, which the cuts after k leave, to G: project the unfolding Y of their filter."""
    places, rows = name_the_cut(d), "z in 0..d*N - 1"
    d.have("l^(k + 1) == l*N and P <= l^K", *next_power(d, "k"))
    later = ["u in 0..N - 1", "v in integer"]
    with d.block(
        "floor((u + v*N)/l^(k + 1)) == floor(v/l) and mod(u + v*N, l^(k + 1)) == u + N*mod(v, l)", let=later
    ) as split:
        split.have("0 <= mod(v, l) <= l - 1", digits(d, "v", "l"))
        split.have("0 <= N*mod(v, l) <= l*N - N")
        split.have("u + v*N == u + N*mod(v, l) + l^(k + 1)*floor(v/l)")
        split.have(
            "floor((u + v*N)/l^(k + 1)) == floor(v/l)",
            quotient(d, "u + N*mod(v, l)", "l^(k + 1)", "floor(v/l)"),
        )
    passed = "core(k, c, e, mod(y, l))*H[e, floor(y/l) + 1]"
    table = folded("sum", passed, CHANNELS), SOURCES, "y in 0..l^K - 1"
    named(d, "G in matrix(M, l^K)", f"matrix({', '.join(table)})")
    entries = d.have(f"G[c, y + 1] == {table[0]}", entry_of(d, *table, "c", "y + 1"), let=table[1:])

    d.write(
        f"before(j, t) = {mixed_at('k + 1', 'H', 'basis')}", f"after(j, t) = {mixed_at('k', 'G', 'basis')}"
    )
    d.write("U = leading_singular_vectors(A, M)")
    before, after = (
        unfolding_of(d, "Y", "before({}, {})", places),
        unfolding_of(d, "X", "after({}, {})", places),
    )
    with d.block("(U.T*Y)[c, v + 1] == G[c, v + 1]", let=[SOURCES, places[1]]) as coordinate:
        lag = "mod(z, N) + v*N"
        old = f"basis(k + 1, floor(z/N) + 1, e, mod({lag}, l^(k + 1)))*H[e, floor(({lag})/l^(k + 1)) + 1]"
        new = "basis(k + 1, floor(z/N) + 1, e, mod(z, N) + N*mod(v, l))*H[e, floor(v/l) + 1]"
        with term_by_term(
            coordinate, "U[z + 1, c]*Y[z + 1, v + 1]", f"U[z + 1, c]*sum({new}, {CHANNELS})", rows
        ) as each:
            each.have(
                f"floor(({lag})/l^(k + 1)) == floor(v/l)"
                f" and mod({lag}, l^(k + 1)) == mod(z, N) + N*mod(v, l)",
                split.fact(u="mod(z, N)", v="v"),
                digits(d, "z", "N"),
            )
            same_terms(each, old, new, [CHANNELS])
            each.have(f"Y[z + 1, v + 1] == sum({new}, {CHANNELS})", before(u="z", v="v"))
        coordinate.conclude(
            product_entry(d, "U.T", "Y", "c", "v + 1"),
            on_range(d, "sum-shift", "U[z, c]*Y[z, v + 1]", "z in 1..d*N", c=1),
            swapped(d, f"U[z + 1, c]*{new}", rows, CHANNELS),
            entries(c="c", y="v"),
        )
    with entry_by_entry(d, "U*U.T*Y", "X", places) as entry:
        lag = "mod(u, N) + v*N"
        entry.have(
            f"floor(({lag})/N) == v and mod({lag}, N) == mod(u, N)",
            quotient(d, "mod(u, N)", "N", "v"),
            digits(d, "u", "N"),
        )
        state = f"basis(k, floor(u/N) + 1, e, mod({lag}, N))"
        with term_by_term(
            entry, "U[u + 1, e]*(U.T*Y)[e, v + 1]", f"{state}*G[e, floor(({lag})/N) + 1]", CHANNELS
        ) as each:
            each.have(f"{state} == U[u + 1, e]")
            each.conclude(coordinate.fact(c="e", v="v"))
        entry.conclude(product_entry(d, "U", "U.T*Y", "u + 1", "v + 1"), after(u="u", v="v"))
    d.have("floor(min(d*N, l^(K - k))) == min(d*N, P)")
    d.chain(
        "tr((A - X).T*(A - X))",
        "== tr((A - U*U.T*Y).T*(A - U*U.T*Y))",
        (
            "<= cut_tail(rho, l, M, K, k) + tr((A - Y).T*(A - Y))",
            d.use("truncated-projection", m="rows(A)", n="P", A="A", Y="Y", r="M"),
        ),
    )

    known = f"network_tap(w, d, M, l, K, j, t) == {mixed_at('k + 1', 'H', 'response')}"
    with d.block(
        f"network_tap(w, d, M, l, K, j, t) == {mixed_at('k', 'G', 'response')}", let=[INPUTS, LAGS]
    ) as taps:
        taps.have(known, *specialised(d, known, INPUTS, LAGS))
        taps.write("u = mod(t, N)", "y = floor(t/N)", "s = mod(y, l)")
        taps.have(
            "0 <= u <= N - 1 and 0 <= y <= P - 1 and 0 <= s <= l - 1",
            digits(d, "t", "N", "P"),
            digits(d, "y", "l"),
        )
        taps.have(
            "floor(t/l^(k + 1)) == floor(y/l) and mod(t, l^(k + 1)) == u + N*s", split.fact(u="u", v="y")
        )
        path = "core(k, c, e, s)*response(k, j, c, u)"
        old = "response(k + 1, j, e, mod(t, l^(k + 1)))"
        with term_by_term(
            taps,
            f"{old}*H[e, floor(t/l^(k + 1)) + 1]",
            f"sum({path}, {SOURCES})*H[e, floor(y/l) + 1]",
            CHANNELS,
        ) as each:
            weight = weights(k="k", c="c", e="e", s="s")
            same_terms(each, "weight(k, c, e, s)*response(k, j, c, u)", path, [SOURCES], weight)
            step = of_network(d, "response-step", **{name: name for name in "kjesu"})
            each.have(f"{old} == sum({path}, {SOURCES})", step)
        state = "response(k, j, c, u)"
        same_terms(taps, f"{state}*G[c, y + 1]", f"{state}*{table[0]}", [SOURCES], entries(c="c", y="y"))
        taps.conclude(swapped(d, f"{path}*H[e, floor(y/l) + 1]", CHANNELS, SOURCES))
    d.have(
        truncated_from("k", "G"),
        taps.fact,
        on_range(d, "sum-first", "cut_tail(rho, l, M, K, i)", "i in k..K - 1"),
    )


def train_svd(d):
    """Project on the leading singular vectors of each unfolding, from the last cut to the first.

    The weights of a layer are the coordinates of one cut's vectors in those of the cut before it.
    """
    d.write(
        "vectors(k, z, e) = leading_singular_vectors(cut_unfolding(rho, l, K, k), M)[z + 1, e]",
        "basis(k, j, e, u) = vectors(k, (j - 1)*l^k + u, e) if k < K else tap(rho, j, u)/M",
        "core(k, c, e, s) = sum(vectors(k, z, c)*basis(k + 1, floor(z/l^k) + 1, e, mod(z, l^k) + l^k*s),"
        " z in 0..d*l^k - 1)",
    )
    weights = network_with_layers(d, "basis(1, c, e, s) if k == 0 else core(k, c, e, s)")
    d.have("l^K > 0", *next_power(d, "K"))
    tables = "{} in matrix(M, l^K)"
    some = f"any({truncated_from('k', 'T')}, {tables.format('T')})"
    found = witnessed(d, truncated_from("k", "T"), tables.format("T"), "G")
    with d.block(some, let="k in 1..K", induction="K - k") as cuts:
        with cuts.block(some, assume="k == K") as last:
            nothing_truncated(last)
            last.conclude(found)
        with cuts.block(some, assume="k < K") as earlier:
            earlier.choose(tables.format("H"), truncated_from("k + 1", "H"), earlier.induction(k="k + 1"))
            one_more_truncation(earlier, weights)
            earlier.conclude(found)
    d.choose(tables.format("G"), truncated_from(1, "G"), cuts.fact(k=1))
    tap = "network_tap(w, d, M, l, K, j, t)"
    with same_distance(d, tap, mixed_at(1, "G", "basis")) as taps:
        terms = (f"{state}(1, j, e, mod(t, l))*G[e, floor(t/l) + 1]" for state in ("response", "basis"))
        with term_by_term(taps, *terms, CHANNELS) as each:
            each.have(
                "response(1, j, e, mod(t, l)) == basis(1, j, e, mod(t, l))",
                d.definition("response(1, j, e, mod(t, l))"),
                of_network(d, "response-support", k=1, j="j", e="e", t="mod(t, l)"),
                weights(k=0, c="j", e="e", s="mod(t, l)"),
                digits(d, "t", "l"),
            )
        taps.conclude(*specialised(d, f"{tap} == {mixed_at(1, 'G', 'response')}", INPUTS, LAGS))
    # Written so, k has no known sign, as under the sum.
    with d.block("defined(cut_tail(rho, l, M, K, k + 1 - 1))", let="k in 1..K - 1") as each:
        each.conclude(of_filter(d, "train-eckart-young", M="M", K="K", k="k + 1 - 1"))
    d.have("defined(sum(cut_tail(rho, l, M, K, k), k in 1..K - 1))", each.fact)
    d.conclude(of_filter(d, "head-error-least", M="M", K="K", w="w"))
