"""The best error of a network, between the tails of the unfoldings of the filter."""

import referee

from .approximation import on_filter, rate_holds
from .filters import only, quotient
from .measures import CUTS, HORIZON, MEMORY, at_most, bounding, layers_cover, no_tail
from .train_rank import unfolding_entry

CUT_TAILS = "tails(M, K) = sum(cut_tail(rho, l, M, K, k), (k, 1, K - 1))"


def horizon_grows(d, K, Q):
    return d.use("horizon-grows", l="l", K=K, Q=Q)


def first_value(d, index):
    """The hint that takes the first singular value out of a tail of the unfolding at the cut k."""
    value = "i: sigma(cut_unfolding(rho, l, K, k), i)^2"
    return d.use("sum-first", f=value, a=index, b="floor(min(d*l^k, l^(K - k)))")


@referee.proof("cut-tails-are-enough")
def cut_tails_are_enough(d):
    d.conclude("train-svd")


@referee.proof("cut-tail-bounds-error")
def cut_tail_bounds_error(d):
    lower = on_filter(d, "train-eckart-young", M="M", K="K", k="k")
    d.have("l^k >= 1 and floor(l^k) == l^k and floor(l^(K - k)) == l^(K - k)")
    rows = d.have("floor(u/l^k) + 1 <= d", let="u in 0..d*l^k - 1")
    d.have("defined(cut_unfolding(rho, l, K, k))", rows(u="u"))
    d.have("defined(cut_tail(rho, l, M, K, k))", lower)
    d.conclude(on_filter(d, "nearest-network", M="M", K="K", w="w"), lower)


@referee.proof("networks-are-nested")
def networks_are_nested(d):
    """No unfolding of the filter has a tail beyond M, so none has beyond M + 1."""
    d.write("rho = network_filter(w, d, M, l, K)", "n = l^K", CUT_TAILS)
    d.have("1 <= n <= l^(K + 1)", horizon_grows(d, "K", "K + 1"))
    d.have("defined(rho) and head_error(rho, l, M, K) == 0", on_filter(d, "nearest-network", w="w"))
    lower = on_filter(d, "train-eckart-young", M="M", K="K", k="k")
    d.have("tails(M + 1, K) <= 0", lower, first_value(d, "M + 1"), first_value(d, "M + 2"))
    d.have("head_error(rho, l, M + 1, K) == 0", on_filter(d, "train-svd", M="M + 1", K="K"))
    d.conclude(
        on_filter(d, "train-slices", M="M + 1", K="K", Q="K + 1"), no_tail(d, "n"), no_tail(d, "l^(K + 1)")
    )


@referee.proof("networks-are-dense")
def networks_are_dense(d):
    """No unfolding has more rows than there are channels."""
    d.write(CUT_TAILS)
    with d.block("head_error(rho, l, M, K) == 0", let="M in 1..", assume="M >= d*l^(K - 1)") as wide:
        rows = wide.have("d*l^k <= d*l^(K - 1)", horizon_grows(d, "k", "K - 1"), let="k in 1..K - 1")
        wide.have("tails(M, K) == 0", rows(k="k"), first_value(d, "M + 1"))
        wide.conclude("train-svd")
    d.have("floor(l^(K - 1)) == l^(K - 1) and d*l^(K - 1) > 0")
    d.have("floor(d*l^(K - 1)) == d*l^(K - 1)")
    d.conclude(wide.fact(M="floor(d*l^(K - 1))"))


@referee.proof("few-columns")
def few_columns(d):
    """The matrix is its first r columns times a matrix of r rows."""
    d.write(
        "L = matrix(A[p, q], (p, 1, m), (q, 1, r))", "E = matrix(1 if p == q else 0, (p, 1, r), (q, 1, n))"
    )
    d.have("L*E == A", "product-entry", only(d, "j"))
    d.have("rank(A) <= r", d.use("rank-product", A="L", B="E"), d.use("rank-gram", A="L"))
    d.conclude("rank-singular-values")


@referee.proof("enough-channels")
def enough_channels(d):
    """In each unfolding, the columns after the first M lie beyond the support."""
    d.write(CUT_TAILS)
    with d.block("cut_tail(rho, l, M, K, k) == 0", let="k in 1..K - 1") as cut:
        cut.write("R = cut_unfolding(rho, l, K, k)", "N = l^k")
        cut.have("l <= N and d*N >= 1", horizon_grows(d, 1, "k"))
        cut.have("floor(l^(K - k)) == l^(K - k) > 0 and columns(R) == l^(K - k)")
        with cut.block("R[z, v] == 0", let=["z in 1..rows(R)", "v in M + 1..columns(R)"]) as entry:
            entry.have("(v - 1)*N >= l*M")
            entry.conclude(quotient(d, "z - 1", "N"), unfolding_entry(d, "rho", "z", "v"))
        cut.conclude(entry.fact, d.use("few-columns", m="rows(R)", n="columns(R)", A="R", r="M"))
    d.conclude(d.have("tails(M, K) == 0", cut.fact), "train-svd")


@referee.proof("rate-hypothesis-is-finite")
def rate_hypothesis_is_finite(d):
    """From n channels on the head is exact, and from L layers on nothing is left of the filter or of f."""
    layers_cover(d)
    d.have("P <= n or l*P >= n")
    known = *rate_holds(d, "P", "K", "least"), *rate_holds(d, "n", "K", "least")
    shallow = d.have(
        "meets_rate(P, K)", *known, on_filter(d, "enough-channels", M="P", K="K"), let="K in 1..L"
    )
    d.conclude(
        shallow(K="Q"),
        shallow(K="L"),
        on_filter(d, "train-slices", M="P", K="L", Q="Q"),
        horizon_grows(d, "L", "Q"),
    )


@referee.proof("best-error-is-hosvd-tail-two-layers")
def two_layers(d):
    """There is one cut, so the lower and the upper bound meet."""
    d.write("R = cut_unfolding(rho, l, 2, 1)", "T = mode_unfolding(rho, 1, l, 2, 1)")
    first = d.have("floor(u/l) == 0", quotient(d, "u", "l", "0"), let="u in 0..l - 1")
    d.have("R == T", first)
    d.have("sum(sigma(R, i)^2, (i, M + 1, l)) == sum(sigma(T, i)^2, (i, M + 1, l))")
    bounds = on_filter(d, "train-eckart-young", M="M", K=2, k=1), on_filter(d, "train-svd", M="M", K=2)
    d.conclude(*bounds, only(d, 1, f="k: cut_tail(rho, l, M, 2, k)", a=1, b=1))


@referee.proof("train-forward")
def train_forward(d):
    """Each of the K - 1 cuts loses at most Ccut*g(M). Past the support, layers and channels add nothing."""
    d.write("W = ceil(n/l)", "lost = Ccut*rate_at(g, M)", CUT_TAILS)
    multiples = (d.use("whole-multiples", N="l", v=v) for v in ("W", "M - W"))
    d.have("W >= 1 and (M <= W or l*M >= n)", quotient(d, "-n", "l"), *multiples)
    share = d.have("0 <= (Q - 1)*(c*x) <= (K - 1)*(c*x)", let=["Q in 1..K", "c, x in [0, oo)"])
    signs = d.have("c*x >= 0", let="c, x in [0, oo)")
    layers_cover(d)
    horizon = bounding(d, HORIZON)(deep="K"), signs(c="Cmem", x="rate_at(f, l^K)")
    d.have(
        "tail_energy(rho, l^K) <= Cmem*rate_at(f, l^K)",
        *horizon,
        horizon_grows(d, "L", "K"),
        no_tail(d, "l^K"),
    )
    cuts = bounding(d, CUTS, on_filter(d, "train-eckart-young", M="wide", K="deep", k="cut"))
    with d.block("head_error(rho, l, M, Q) <= (K - 1)*lost", let="Q in 1..L", assume="Q <= K") as head:
        each = cuts(deep="Q", wide="M", cut="k")
        head.have("tails(M, Q) <= sum(lost, (k, 1, Q - 1))", each, assume="M <= W")
        head.have("sum(1, (k, 1, Q - 1))*lost == (Q - 1)*lost")
        bounds = (on_filter(d, name, M="M", K="Q") for name in ("train-svd", "enough-channels"))
        head.conclude(share(Q="Q", c="Ccut", x="rate_at(g, M)"), *bounds)
    deeper = on_filter(d, "train-slices", M="M", K="L", Q="K"), no_tail(d, "l^L")
    d.have("head_error(rho, l, M, K) <= (K - 1)*lost", head.fact(Q="K"), head.fact(Q="L"), *deeper)


@referee.proof("horizon-within-memory")
def horizon_within_memory(d):
    signs = d.have("c*x >= 0", let="c, x in [0, oo)")
    layers_cover(d)
    memory = bounding(d, MEMORY)(lag="s"), no_tail(d, "s"), signs(c="C2", x="rate_at(f, s)")
    anywhere = d.have("tail_energy(rho, s) <= C2*rate_at(f, s)", *memory, let="s in 0..")
    at_most(d, HORIZON, "C2", anywhere(s="l^deep"))
