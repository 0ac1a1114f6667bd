"""The best error of a network, between the tails of the unfoldings of the filter."""

from contextlib import contextmanager

import referee

from .approximation import on_filter, rate_holds
from .filters import quotient, whole
from .measures import CUTS, HORIZON, MEMORY, at_most, bounding, finite, layers_cover, no_tail
from .sums import at_place, entry_of, folded, on_range, one_term, sole_term, term_by_term
from .termwise import entrywise
from .train_rank import unfolding_entry

INNER_CUTS = ("k", 1, "K - 1")


@referee.proof("cut-tails-are-enough")
def cut_tails_are_enough(d):
    d.conclude(on_filter(d, "train-svd", M="M", K="K"))


def nearest(d, rho):
    return d.use("nearest-network", l="l", d="d", M="M", K="K", w="w", rho=rho)


@referee.proof("cut-tail-bounds-error")
def cut_tail_bounds_error(d):
    lower = d.use("train-eckart-young", l="l", d="d", n="l^K", rho="rho", M="M", K="K", k="k")
    d.have(
        "l^k >= 1 and floor(l^k) == l^k and floor(l^(K - k)) == l^(K - k)",
        d.use("whole-power", x="l", n="K - k"),
    )
    rows = d.have("floor(u/l^k) + 1 <= d", let="u in 0..d*l^k - 1")
    taps = d.have(
        "defined(tap(rho, floor(u/l^k) + 1, mod(u, l^k) + v*l^k))",
        rows(u="u"),
        let=["u in 0..d*l^k - 1", "v in 0..floor(l^(K - k) - 1)"],
    )
    d.have("defined(cut_unfolding(rho, l, K, k))", taps)
    value = "sigma(cut_unfolding(rho, l, K, k), i)^2"
    each = d.have(f"defined({value})", let="i in M + 1..floor(min(d*l^k, l^(K - k)))")
    d.have("defined(cut_tail(rho, l, M, K, k))", each, lower)
    d.conclude(nearest(d, "rho"), lower)


@referee.proof("networks-are-nested")
def networks_are_nested(d):
    """No unfolding of the filter has a tail beyond M, so none has beyond M + 1."""
    d.write("rho = network_filter(w, d, M, l, K)", "n = l^K")
    d.have("1 <= n <= l^(K + 1)", d.use("horizon-grows", l="l", K="K", Q="K + 1"))
    d.have("defined(rho) and head_error(rho, l, M, K) == 0", nearest(d, "rho"))
    with term_by_term(d, "cut_tail(rho, l, M + 1, K, k)", "0", INNER_CUTS, sign="<=") as cut:
        values = ("i", "M + 1", "floor(min(d*l^k, l^(K - k)))")
        cut.conclude(
            on_filter(d, "train-eckart-young", M="M", K="K", k="k"),
            on_range(d, "sum-first", "sigma(cut_unfolding(rho, l, K, k), i)^2", values),
            on_range(d, "sum-first", "sigma(cut_unfolding(rho, l, K, k), i)^2", ("i", "M + 2", values[2])),
        )
    d.conclude(
        on_filter(d, "train-svd", M="M + 1", K="K"),
        on_filter(d, "train-slices", M="M + 1", K="K", Q="K + 1"),
        no_tail(d, "n"),
        no_tail(d, "l^(K + 1)"),
    )


@contextmanager
def no_cut_tails(d):
    """M channels are exact. The steps inside show that the unfolding R at each cut k has no tail."""
    with term_by_term(d, "cut_tail(rho, l, M, K, k)", "0", INNER_CUTS) as cut:
        cut.write("R = cut_unfolding(rho, l, K, k)")
        yield cut
    d.conclude(on_filter(d, "train-svd", M="M", K="K"))


@referee.proof("networks-are-dense")
def networks_are_dense(d):
    """No unfolding has more rows than there are channels."""
    with (
        d.block("head_error(rho, l, M, K) == 0", let="M in 1..", assume="M >= d*l^(K - 1)") as wide,
        no_cut_tails(wide) as cut,
    ):
        cut.have("d*l^k <= d*l^(K - 1)", d.use("horizon-grows", l="l", K="k", Q="K - 1"))
        cut.conclude(
            on_range(d, "sum-first", "sigma(R, i)^2", ("i", "M + 1", "floor(min(d*l^k, l^(K - k)))"))
        )
    d.have("floor(l^(K - 1)) == l^(K - 1) and d*l^(K - 1) > 0", *whole(d, "K - 1"))
    d.have("floor(d*l^(K - 1)) == d*l^(K - 1)")
    d.conclude(wide.fact(M="floor(d*l^(K - 1))"))


@referee.proof("few-columns")
def few_columns(d):
    """The matrix is its first r columns times a matrix of r rows."""
    first, spread = "A[p, q]", "1 if p == q else 0"
    d.write(f"L = matrix({first}, (p, 1, m), (q, 1, r))", f"E = matrix({spread}, (p, 1, r), (q, 1, n))")
    with entrywise(d, "L*E", "A", "m", "n") as entry:
        columns = ("q", "r + 1", "n")
        entry.have(
            "j <= r or A[i, j] == 0",
            at_place(d, folded("all", "A[p, q] == 0", columns), ("p", 1, "m"), "i"),
            at_place(d, "A[i, q] == 0", columns, "j"),
        )
        entry.conclude(
            d.use("product-entry", A="L", B="E", i="i", j="j"),
            *one_term(entry, "L[i, c]*E[c, j]", ("c", 1, "r"), "j"),
        )
    d.have("rank(A) <= r", d.use("rank-product", A="L", B="E"), d.use("rank-gram", A="L"))
    with term_by_term(d, "sigma(A, j)^2", "0", ("j", "r + 1", "min(m, n)")) as each:
        each.have("sigma(A, j) == 0", d.use("rank-singular-values", A="A", j="j"))


@referee.proof("enough-channels")
def enough_channels(d):
    """In each unfolding, the columns after the first M lie beyond the support."""
    with no_cut_tails(d) as cut:
        cut.write("N = l^k")
        cut.have("l <= N and d*N >= 1", d.use("horizon-grows", l="l", K=1, Q="k"))
        cut.have("floor(l^(K - k)) == l^(K - k) and l^(K - k) > 0", *whole(d, "K - k"))
        cut.have("columns(R) == l^(K - k)")
        with cut.block("R[z, v] == 0", let=["z in 1..rows(R)", "v in M + 1..columns(R)"]) as entry:
            entry.have("(v - 1)*N >= l*M")
            entry.conclude(quotient(d, "z - 1", "N"), unfolding_entry(d, "rho", "z", "v"))
        cut.conclude(entry.fact, d.use("few-columns", m="rows(R)", n="columns(R)", A="R", r="M"))


@referee.proof("rate-hypothesis-is-finite")
def rate_hypothesis_is_finite(d):
    """From n channels on the head is exact, and from L layers on nothing is left of the filter or of f."""
    layers_cover(d)
    d.write("L = layers_for(n, l)")
    with d.block("meets_rate(P, K)", let="K in 1..L") as shallow:
        shallow.have("P <= n or l*P >= n")
        shallow.conclude(
            *rate_holds(d, "P", "K", "least"),
            *rate_holds(d, "n", "K", "least"),
            on_filter(d, "enough-channels", M="P", K="K"),
        )
    d.conclude(
        shallow.fact(K="Q"),
        shallow.fact(K="L"),
        on_filter(d, "train-slices", M="P", K="L", Q="Q"),
        d.use("horizon-grows", l="l", K="L", Q="Q"),
    )


@referee.proof("best-error-is-hosvd-tail-two-layers")
def two_layers(d):
    """There is one cut, so the lower and the upper bound meet."""
    d.write("R = cut_unfolding(rho, l, 2, 1)", "T = mode_unfolding(rho, 1, l, 2, 1)")
    digits = ("a", 0, "l - 1"), ("u", 0, "l - 1")
    with entrywise(d, "R", "T", "l", "l") as entry:
        entry.have("floor((i - 1)/l) == 0", quotient(d, "i - 1", "l", "0"))
        entry.conclude(
            entry_of(d, "tap(rho, floor(a/l) + 1, mod(a, l) + u*l)", *digits, "i", "j"),
            entry_of(d, "tap(rho, 1, a + u*l)", *digits, "i", "j"),
        )
    with term_by_term(d, "sigma(R, i)^2", "sigma(T, i)^2", ("i", "M + 1", "l")) as each:
        each.have("sigma(R, i) == sigma(T, i)")
    d.conclude(
        on_filter(d, "train-eckart-young", 1, M="M", K=2, k=1),
        on_filter(d, "train-svd", 1, M="M", K=2),
        sole_term(d, "k: cut_tail(rho, l, M, 2, k)"),
    )


@referee.proof("train-forward")
def train_forward(d):
    """Each of the K - 1 cuts loses at most Ccut*g(M). Past the support, layers and channels add nothing."""
    d.write("L = layers_for(n, l)", "W = ceil(n/l)", "lost = Ccut*rate_at(g, M)")
    multiples = (d.use("whole-multiples", N="l", v=v) for v in ("W", "M - W"))
    d.have("W >= 1 and (M <= W or l*M >= n)", quotient(d, "-n", "l"), *multiples)
    share = d.have("0 <= (Q - 1)*(c*x) <= (K - 1)*(c*x)", let=["Q in 1..K", "c, x in [0, oo)"])
    signs = d.have("c*x >= 0", let="c, x in [0, oo)")
    layers_cover(d)
    horizon = bounding(d, HORIZON, finite(d, HORIZON))
    d.have(
        "tail_energy(rho, l^K) <= Cmem*rate_at(f, l^K)",
        horizon(deep="K"),
        signs(c="Cmem", x="rate_at(f, l^K)"),
        d.use("horizon-grows", l="l", K="L", Q="K"),
        no_tail(d, "l^K"),
    )
    valued = on_filter(d, "train-eckart-young", M="wide", K="deep", k="cut")
    cuts = bounding(d, CUTS, finite(d, CUTS, valued))
    with d.block("head_error(rho, l, M, Q) <= (K - 1)*lost", let="Q in 1..L", assume="Q <= K") as head:
        inner = ("k", 1, "Q - 1")
        total = folded("sum", "cut_tail(rho, l, M, Q, k)", inner)
        with head.block(f"{total} <= (Q - 1)*lost", assume="M <= W") as narrow:
            with term_by_term(narrow, "cut_tail(rho, l, M, Q, k)", "lost", inner, sign="<=") as cut:
                cut.conclude(cuts(deep="Q", wide="M", cut="k"))
            narrow.have("sum(1, (k, 1, Q - 1))*lost == (Q - 1)*lost")
        head.conclude(
            share(Q="Q", c="Ccut", x="rate_at(g, M)"),
            on_filter(d, "train-svd", M="M", K="Q"),
            on_filter(d, "enough-channels", M="M", K="Q"),
        )
    d.have(
        "head_error(rho, l, M, K) <= (K - 1)*lost",
        head.fact(Q="K"),
        head.fact(Q="L"),
        on_filter(d, "train-slices", M="M", K="L", Q="K"),
        no_tail(d, "l^L"),
    )


@referee.proof("horizon-within-memory")
def horizon_within_memory(d):
    signs = d.have("c*x >= 0", let="c, x in [0, oo)")
    layers_cover(d)
    memory = bounding(d, MEMORY, finite(d, MEMORY))
    with d.block("tail_energy(rho, s) <= C2*rate_at(f, s)", let="s in 0..") as anywhere:
        anywhere.conclude(memory(lag="s"), no_tail(d, "s"), signs(c="C2", x="rate_at(f, s)"))
    at_most(d, HORIZON, "C2", anywhere.fact(s="l^deep"))
