"""The best error of a dilated network, from the definitions of the second paper's words."""

from contextlib import contextmanager
from dataclasses import replace

from steps import (
    entry_of,
    folded,
    named,
    on_range,
    one_term,
    product_entry,
    same_terms,
    swapped,
    term_by_term,
    witnessed,
)
from tcn_sums import (
    CHANNELS,
    INPUTS,
    LAGS,
    SOURCES,
    TAPS,
    digits,
    name_the_cut,
    next_power,
    quotient,
    tail_exists,
    unfolded,
)
from tcn_trains import (
    by_train,
    distance,
    name_the_layers,
    of_filter,
    of_network,
    same_distance,
    train_ranges,
)

from referee.library import library


def nearest_network(d):
    name_the_layers(d)
    d.write("F = network_filter(w, d, M, l, K)", "E = rho - F")
    d.have("l^K > 0", *next_power(d, "K"))
    tap = "network_tap(w, d, M, l, K, j, t - 1)"
    support = of_network(d, "response-support", k="K", j="j", e="e", t="t - 1")
    taps = d.have("defined(response(K, j, e, t - 1))", support, let=[INPUTS, "t in 1..l^K", CHANNELS])
    d.have("defined(F)", taps)
    miss = "(tap(rho, j, t) - network_tap(w, d, M, l, K, j, t))^2"
    entry = entry_of(d, tap, INPUTS, "t in 1..l^K", "j", "t + 1")
    with term_by_term(d, "E[j, t + 1]^2", miss, INPUTS, LAGS) as each:
        each.have("E[j, t + 1] == tap(rho, j, t) - network_tap(w, d, M, l, K, j, t)", entry)
    d.have("fro(E)^2 == tr(E.T*E)", d.use("real-root", x="tr(E.T*E)"))
    d.conclude(
        d.use("gram-trace-entries", m="d", n="l^K", A="E"),
        on_range(d, "sum-shift", folded("sum", "E[j, t + 1]^2", LAGS), INPUTS, c=1),
        d.use("head-error-least", l="l", d="d", n="l^K", rho="rho", M="M", K="K", w="w"),
    )


def hosvd_truncation(d):
    """Channel j + d*(m - 1) carries the m-th term of input j, and the channels after d*r carry nothing."""
    d.write(*library()["hosvd-core"].where)
    d.have("l^K > 0", *next_power(d, "K"))
    named(d, "r in 0..l^K", "min(R, l^K)")
    d.have("0 <= d*r <= M")
    d.write(
        "owner(e) = mod(e - 1, d) + 1",
        "place(e) = floor((e - 1)/d) + 1",
        "a(j, e) = core(j)[place(e), 1] if owner(e) == j and e <= d*r else 0",
        "v(e, q, s) = hosvd_factor(rho, owner(e), l, K, q + 1)[s + 1, place(e)]",
        "outer(e, y) = prod(v(e, k, mod(floor(y/l^k), l)), k in 0..K - 1)",
    )
    term, lost = "a(j, e)*outer(e, t)", "sum(core(j)[m, 1]^2, m in R + 1..l^K)"
    miss = f"(tap(rho, j, t) - sum({term}, {CHANNELS}))^2"
    factor = "hosvd_factor(rho, j, l, K, k + 1)[mod(floor(({})/l^k), l) + 1, {}]"
    with term_by_term(d, folded("sum", miss, LAGS), lost, INPUTS) as one:
        column = "tap(rho, j, t - 1)", "t in 1..l^K", "m in 1..1"
        one.write(f"x = matrix({', '.join(column)})", "B = basis(j)")
        kept = "core(j)[m, 1]*B[t + 1, m]"
        with term_by_term(one, miss, f"(x[t + 1] - sum({kept}, m in 1..r))^2", LAGS) as lag:
            channel = "i + d*p + 1"
            carried, inputs = f"a(j, {channel})*outer({channel}, t)", "i in 0..d - 1"
            with term_by_term(
                lag, folded("sum", carried, inputs), "core(j)[p + 1, 1]*B[t + 1, p + 1]", "p in 0..r - 1"
            ) as each:
                each.write("e = j + d*p")
                each.have("place(e) == p + 1 and owner(e) == j", quotient(d, "j - 1", "d", "p"))
                each.have("d*p <= d*(r - 1)")
                each.have("a(j, e) == core(j)[p + 1, 1]")
                same_terms(
                    each,
                    "v(e, k, mod(floor(t/l^k), l))",
                    factor.format("t", "p + 1"),
                    ["k in 0..K - 1"],
                    word="prod",
                )
                product = folded("prod", factor.format("y - 1", "m"), "k in 0..K - 1")
                each.have(
                    "outer(e, t) == B[t + 1, p + 1]",
                    entry_of(d, product, "y in 1..l^K", "m in 1..l^K", "t + 1", "p + 1"),
                )
                with each.block(f"i == j - 1 or {carried} == 0", let=inputs) as other:
                    other.have(f"owner({channel}) == i + 1", quotient(d, "i", "d", "p"))
                each.conclude(other.fact, on_range(d, "sum-single", carried, inputs, c="j - 1"))
            same_terms(lag, term, "0", ["e in d*r + 1..M"])
            lag.have(
                f"sum({term}, {CHANNELS}) == sum({kept}, m in 1..r)",
                on_range(d, "sum-split", term, CHANNELS, c="d*r"),
                on_range(d, "sum-shift", term, "e in 1..d*r", c=1),
                d.use("sum-by-digits", N="d", P="r", f="y: a(j, y + 1)*outer(y + 1, t)"),
                on_range(d, "sum-shift", kept, "m in 1..r", c=1),
            )
            lag.have("x[t + 1] == tap(rho, j, t)", entry_of(d, *column, "t + 1", 1))
        one.have("B.T*B == eye(l^K)", of_filter(d, "hosvd-core", R="R", K="K", i="j"))
        one.conclude(
            d.use("truncated-expansion", n="l^K", B="B", x="x", R="r"),
            *(on_range(d, "sum-last", "core(j)[m, 1]^2", f"m in {first} + 1..l^K") for first in "rR"),
        )
    d.conclude(
        of_filter(d, "hosvd-core", R="R", K="K", i=1),
        of_filter(d, "outer-products-are-network", M="M", K="K", a="j, e: a(j, e)", v="e, q, s: v(e, q, s)"),
    )


def a_nearest_network(d, K):
    """Names a network w that attains the best error."""
    states = f"head_error(rho, l, M, {K}) == {distance(f'network_tap(w, d, M, l, {K}, j, t)', K)}"
    let = f"w in network(d, M, l, {K})"
    d.have(f"({K} - 1)*M >= 0 and M*l >= 1")
    nearest = witnessed(d, states, let, f"nearest_network(rho, l, M, {K})")
    d.choose(let, states, nearest, of_filter(d, "head-error-attained", M="M", K=K))
    name_the_layers(d)


def split_at_horizon(d, tap):
    """The distance over K + 1 layers is that over K and that of the later lags."""
    miss = f"(tap(rho, j, t) - {tap})^2"
    ranges = "t in 0..l^(K + 1) - 1", LAGS, "t in l^K..l^(K + 1) - 1"
    whole, early, late = (folded("sum", miss, over) for over in ranges)
    same_terms(
        d, whole, f"{early} + {late}", [INPUTS], on_range(d, "sum-split", miss, ranges[0], c="l^K - 1")
    )
    d.have(f"{folded('sum', late, INPUTS)} >= 0")


def last_layer_dropped(d):
    """On the first l^K lags, the last layer only weighs the channels before it."""
    a_nearest_network(d, "K + 1")
    step = of_network(d, "response-step", "K + 1", j="j", e="e")
    train = d.have(
        f"response(k + 1, j, e, u + floor(l^k)*s) == sum(weight(k, c, e, s)*response(k, j, c, u), {SOURCES})",
        step(k="k", s="s", u="u"),
        let=train_ranges(),
    )
    tap, term = "network_tap(w, d, M, l, K + 1, j, t)", "weight(K, c, e, 0)*response(K, j, c, t)"
    with same_distance(d, tap, folded("sum", term, SOURCES, CHANNELS)) as taps:
        mixed = folded("sum", term, SOURCES)
        same_terms(taps, "response(K + 1, j, e, t)", mixed, [CHANNELS], step(k="K", s=0, u="t"))
        taps.conclude(swapped(d, term, CHANNELS, SOURCES))
    split_at_horizon(d, tap)
    d.conclude(train, by_train(d, "K", "sum(weight(K, e, i, 0), i in 1..M)", "response", "weight"))


def identity_layer_added(d):
    a_nearest_network(d, "K")
    d.write(
        "S(k, j, e, t) = response(k, j, e, t) if k <= K else response(K, j, e, t)",
        "W(k, c, e, s) = weight(k, c, e, s) if k < K else (1 if c == e and s == 0 else 0)",
    )
    mixed = "W(k, c, e, s)*S(k, j, c, u)"
    states = f"S(k + 1, j, e, u + floor(l^k)*s) == sum({mixed}, {SOURCES})"
    with d.block(states, let=train_ranges("K + 1")) as train:
        with train.block(states, assume="k < K") as old:
            same_terms(old, mixed, "weight(k, c, e, s)*response(k, j, c, u)", [SOURCES])
            old.conclude(of_network(d, "response-step", **{name: name for name in "kjesu"}))
        with train.block(states, assume="k == K") as new:
            new.have("l^k == l^K and (l^k*s == 0 if s == 0 else l^k*s >= l^k)")
            new.have(
                "S(k + 1, j, e, u + l^k*s) == (S(k, j, e, u) if s == 0 else 0)",
                of_network(d, "response-support", k="K", j="j", e="e", t="u + l^k*s"),
            )
            new.conclude(*one_term(new, mixed, SOURCES, "e"))
    tap, later = "network_tap(w, d, M, l, K, j, t)", "t in l^K..l^(K + 1) - 1"
    with term_by_term(d, f"(tap(rho, j, t) - {tap})^2", "tap(rho, j, t)^2", INPUTS, later) as each:
        support = of_network(d, "response-support", k="K", j="j", e="e", t="t")
        same_terms(each, "response(K, j, e, t)", "0", [CHANNELS], support)
    split_at_horizon(d, tap)
    d.conclude(train.fact, by_train(d, "K + 1", "1"))


def one_more_layer(d):
    d.have("l^K > 0 and l^(K + 1) == l*l^K", *next_power(d, "K"))
    d.have("l^K <= l^(K + 1)")
    d.write("rise = head_error(rho, l, M, K + 1) - head_error(rho, l, M, K)")
    d.write("brought = sum(sum(tap(rho, j, t)^2, t in l^K..l^(K + 1) - 1), j in 1..d)")
    with d.block("0 <= rise == brought", assume="M == 0") as none:
        split_at_horizon(none, "0")
        none.conclude(*(of_filter(d, "head-error-no-channels", K=K) for K in ("K", "K + 1")))
    with d.block("rise >= 0", assume="M >= 1") as lower:
        last_layer_dropped(lower)
    with d.block("rise <= brought", assume="M >= 1") as upper:
        identity_layer_added(upper)
    d.conclude(d.use("energy-between", d="d", n="n", rho="rho", a="l^K", b="l^(K + 1)"))


def train_slices(d):
    rise = "head_error(rho, l, M, q) - head_error(rho, l, M, K)"
    states = f"0 <= {rise} <= tail_energy(rho, l^K) - tail_energy(rho, l^q)"
    with d.block(states, let="q in K..", induction="q") as deeper:
        with deeper.block(states, assume="q == K") as same:
            same.have("tail_energy(rho, l^q) == tail_energy(rho, l^K)")
        deeper.conclude(deeper.induction(q="q - 1"), of_filter(d, "one-more-layer", M="M", K="q - 1"))
    d.conclude(deeper.fact(q="Q"), *(of_filter(d, "one-more-layer", M="M", K=K) for K in "KQ"))


def unfolding_of(d, name, tap, places):
    """Writes the unfolding of a filter, and returns the fact that gives its entries."""
    d.write(f"{name} = matrix({unfolded(tap)}, {', '.join(places)})")
    entry = entry_of(d, unfolded(tap), *places, "u + 1", "v + 1")
    d.have(
        f"tr((A - {name}).T*(A - {name})) == {distance(tap.format('j', 't'))}",
        d.use(
            "unfolding-distance",
            d="d",
            N="N",
            P="P",
            f="j, t: tap(rho, j, t)",
            h=f"j, t: {tap.format('j', 't')}",
        ),
        on_range(
            d,
            "sum-termwise",
            f"sum((tap(rho, j, t) - {tap.format('j', 't')})^2, t in 0..N*P - 1)",
            INPUTS,
            g=f"j: sum((tap(rho, j, t) - {tap.format('j', 't')})^2, {LAGS})",
        ),
    )
    return d.have(f"{name}[u + 1, v + 1] == {unfolded(tap)}", entry, let=places)


@contextmanager
def entry_by_entry(d, left, right, places):
    """Two matrices are equal. The steps inside show that their entries at (u + 1, v + 1) are."""
    with d.block(f"({left})[u + 1, v + 1] == ({right})[u + 1, v + 1]", let=places) as each:
        yield each
    sides = {"m": f"rows({left})", "n": f"columns({left})"}
    every = [f"row_ in 1..{sides['m']}", f"column_ in 1..{sides['n']}"]
    entry = d.have(
        f"({left})[row_, column_] == ({right})[row_, column_]",
        each.fact(u="row_ - 1", v="column_ - 1"),
        let=every,
    )
    d.have(f"{left} == {right}", entry, d.use("entrywise", **sides, A=left, B=right))


def network_cut_rank(d, places, entries):
    """Later layers only mix and delay the columns U of layer k, so what annihilates those annihilates B."""
    rows = "z in 0..d*N - 1"
    d.write(
        "column(z, q, e, y) = response(q, floor(z/N) + 1, e, mod(z, N) + y*N)",
        f"U = matrix(column(z, k, c, 0), {rows}, {SOURCES})",
        "Z = eye(d*N) - U*pinv(U)",
    )
    d.have("Z*U == zeros(d*N, M)", d.use("penrose", m="rows(U)", n="M", A="U"))
    row = digits(d, "z", "N", "d")
    with entry_by_entry(d, "Z*B", "0*B", places) as entry:
        term = "Z[u + 1, z + 1]*column(z, k + r, e, y)"
        states = f"sum({term}, {rows}) == 0"
        with entry.block(states, let=["r in 0..K - k", CHANNELS, "y in 0..l^r - 1"], induction="r") as layers:
            with layers.block(states, assume="r == 0") as cut:
                cut.have("y == 0")
                placed = entry_of(d, "column(z, k, c, 0)", rows, SOURCES, "z + 1", "e")
                same_terms(cut, term, "Z[u + 1, z + 1]*U[z + 1, e]", [rows], placed)
                cut.have("(Z*U)[u + 1, e] == zeros(d*N, M)[u + 1, e]")
                cut.conclude(
                    product_entry(d, "Z", "U", "u + 1", "e"),
                    on_range(d, "sum-shift", "Z[u + 1, z]*U[z, e]", "z in 1..d*N", c=1),
                )
            with layers.block(states, assume="r >= 1") as later:
                named(later, "p in 0..", "r - 1")
                later.have("l^p > 0 and l^r == l*l^p", *next_power(d, "p"))
                later.have("l^(k + p) == N*l^p", d.use("power-sum", z="l", p="k", q="p"))
                named(later, TAPS, "floor(y/l^p)", digits(d, "y", "l^p", "l"))
                named(later, "x in 0..l^p - 1", "mod(y, l^p)", digits(d, "y", "l^p"))
                later.have("y == x + l^p*s")
                later.have("y*N == x*N + l^(k + p)*s and 0 <= x*N <= l^(k + p) - N")
                mixed = "weight(k + p, c, e, s)*column(z, k + p, c, x)"
                weighed = f"Z[u + 1, z + 1]*{mixed}"
                with term_by_term(later, term, folded("sum", weighed, SOURCES), rows) as each:
                    step = of_network(d, "response-step", k="k + p", j="floor(z/N) + 1", e="e", s="s")
                    each.have(
                        f"column(z, k + r, e, y) == sum({mixed}, {SOURCES})", row, step(u="mod(z, N) + x*N")
                    )
                with term_by_term(later, folded("sum", weighed, rows), "0", SOURCES) as each:
                    earlier = each.induction(r="p", e="c", y="x")
                    each.have(f"sum(Z[u + 1, z + 1]*column(z, k + p, c, x), {rows}) == 0", earlier)
                later.conclude(swapped(d, weighed, rows, SOURCES))
        last = "Z[u + 1, z + 1]*column(z, K, e, v)"
        same_terms(
            entry,
            "Z[u + 1, z + 1]*B[z + 1, v + 1]",
            folded("sum", last, CHANNELS),
            [rows],
            entries(u="z", v="v"),
        )
        same_terms(entry, folded("sum", last, rows), "0", [CHANNELS], layers.fact(r="K - k", e="e", y="v"))
        entry.conclude(
            product_entry(d, "Z", "B", "u + 1", "v + 1"),
            on_range(d, "sum-shift", "Z[u + 1, z]*B[z, v + 1]", "z in 1..d*N", c=1),
            swapped(d, last, rows, CHANNELS),
        )
    d.have("U*(pinv(U)*B) == B")
    d.have(
        "rank(B) <= M",
        d.use("rank-product", m="rows(U)", p="M", n="P", A="U", B="pinv(U)*B"),
        d.use("rank-gram", m="rows(U)", n="M", A="U"),
    )


def cut_tail_bounds(d):
    places = name_the_cut(d)
    tail_exists(d, places)
    a_nearest_network(d, "K")
    network_cut_rank(d, places, unfolding_of(d, "B", "network_tap(w, d, M, l, K, {}, {})", places))
    d.conclude(
        d.use("eckart-young", m="rows(A)", n="P", A="A", B="B", r="M"),
        on_range(d, "sum-last", "sigma(A, i)^2", "i in M + 1..min(d*N, P)"),
    )


def train_eckart_young(d):
    # The solver would take it from the goal that the tail has a value, which is here to be shown.
    facts = {name: fact for name, fact in d.context.facts.items() if fact.role != "value"}
    d.context = replace(d.context, facts=facts)
    tail_exists(d, name_the_cut(d))
    d.conclude(of_filter(d, "cut-tail-bounds", M="M", K="K", k="k"))
