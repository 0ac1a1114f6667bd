"""Section 2 of the second paper, and the small cases of its Proposition 1: convolutions of finite filters."""

import referee


def only(d, place, **values):
    """The hint that a sum is its term at `place`, the others being 0."""
    return d.use("sum-single", c=place, **values)


@referee.proof("shift-is-convolution")
def shift_is_convolution(d):
    d.conclude(only(d, "k"))


@referee.proof("undilated-convolution")
def undilated_convolution(d):
    """Both sides are the sum over the pairs of lags that add up to t."""
    d.write("pair(j, s, u) = f[j, s + 1]*g[j, u + 1] if s + u == t else 0")
    d.write("pairs = sum(sum(sum(pair(j, s, u), (s, 0, n - 1)), (j, 1, d)), (u, 0, p - 1))")
    by_lag = "f[j, s + 1]*tap(g, j, t - s) == sum(pair(j, s, u), (u, 0, p - 1))"
    by_time = "tap(f, j, t - u)*g[j, u + 1] == sum(pair(j, s, u), (s, 0, n - 1))"
    d.have("sum(sum(sum(pair(j, s, u), (u, 0, p - 1)), (j, 1, d)), (s, 0, n - 1)) == pairs")
    lags = d.have(by_lag, only(d, "t - s"), let=["j in 1..d", "s in 0..n - 1"])
    d.have("dilated_at(f, 1, g, t) == pairs", lags)
    d.conclude(d.have(by_time, only(d, "t - u"), let=["j in 1..d", "u in 0..p - 1"]))


@referee.proof("convolution-is-linear")
@referee.proof("convolution-is-causal")
@referee.proof("convolution-is-homogeneous")
def term_by_term(d):
    d.conclude("matrix-entry-shifted")


@referee.proof("representation-is-unique")
def representation_is_unique(d):
    d.write(
        "spike = matrix(1 if j == i else 0, (j, 1, d), (u, 1, 1))", "kept(s) = rho[i, s + 1] if s == t else 0"
    )
    each = d.have(
        "sum(rho[j, s + 1]*tap(spike, j, t - s), (j, 1, d)) == kept(s)", only(d, "i"), let="s in 0..n - 1"
    )
    d.have("H(spike, t) == sum(kept(s), (s, 0, n - 1))", each)
    d.conclude(only(d, "t", f="s: kept(s)", a=0, b="n - 1"))


@referee.proof("functional-norm")
def functional_norm(d):
    """Each tap meets itself in the reversed filter, whose energy is the same sum from its other end."""
    d.write("energy(s) = sum(rho[j, s + 1]^2 if s >= 0 else 0, (j, 1, d))")
    d.have(
        "H(x, n - 1) == tail_energy(rho, 0) and tail_energy(x, 0) == sum(energy(n - 1 - s), (s, 0, n - 1))"
    )
    d.conclude(d.use("sum-reversed", f="s: energy(s)", a=0, b="n - 1"))


@referee.proof("dilated-not-associative")
def dilated_not_associative(d):
    left = "dilated_at(dilated(one, 4, zero), 2, zero, 4)"
    d.conclude(d.computation(f"{left} != dilated_at(one, 4, dilated(zero, 2, zero), 4)"))


@referee.proof("layer-appends-digit")
def layer_appends_digit(d):
    d.write("total = sum(v[1, s + 1]*tap(rho, 1, u + N*(a - s)), (s, 0, l - 1))")
    d.have("dilated_at(v, N, rho, u + N*a) == total", only(d, 1, a=1, b=1))
    d.have("total == v[1, a + 1]*rho[1, u + 1]", only(d, "a"), "one-tap-survives")


@referee.proof("two-layer-product")
def two_layer_product(d):
    d.conclude(d.use("layer-appends-digit", l="l", N="l", rho="w0", v="w1", u="a0", a="a1"))


@referee.proof("whole-quotient")
def whole_quotient(d):
    d.have("iff(q <= a/b, b*q <= a) and iff(a/b < q + 1, a < b*q + b)")


def quotient(d, a, b, q=None):
    return d.use("whole-quotient", a=a, b=b, q=q or f"floor(({a})/({b}))")


@referee.proof("digits-reach-every-lag")
def digits_reach_every_lag(d):
    """The first k digits give the remainder of t on division by l^k."""
    with d.block("floor(floor(t/N)/l) == floor(t/(l*N))", let="N in 1..") as twice:
        twice.write("q = floor(t/N)", "r = floor(q/l)")
        twice.have("0 <= mod(q, l) <= l - 1 and 0 <= mod(t, N) <= N - 1", "digits-in-range")
        twice.have("0 <= N*mod(q, l) <= N*(l - 1)")
        twice.conclude(quotient(d, "t", "l*N", "r"))
    d.write("place(u) = mod(floor(t/l^(u - 1)), l)*l^(u - 1)")
    states = "sum(place(u), (u, 1, k)) == mod(t, l^k)"
    with d.block(states, let="k in 0..K", induction="k") as digits:
        with digits.block(states, assume="k >= 1") as later:
            later.write("N = l^(k - 1)")
            later.have("l^k == l*N and floor(N) == N > 0", d.use("power-step", z="l", n="k - 1"))
            later.have("floor(t/N) == floor(t/floor(N)) and floor(t/l^k) == floor(t/(l*floor(N)))")
            later.have("floor(floor(t/N)/l) == floor(t/l^k)", twice.fact(N="floor(N)"))
            later.have("l^k*floor(t/l^k) == (l*N)*floor(floor(t/N)/l)")
            later.conclude("sum-last", later.induction(k="k - 1"))
        digits.have("k >= 1 or mod(t, l^k) == 0")
        digits.conclude("sum-last")
    d.have("defined(sum(place(u), (u, 1, K)))")
    d.have("floor(t/l^K) == 0", quotient(d, "t", "l^K", "0"))
    d.conclude(digits.fact(k="K"))


@referee.proof("stable-system-is-a-target")
def stable_system_is_a_target(d):
    """The geometric sum falls short of its limit by a multiple of the next term."""
    telescoping = d.use("telescoping", f="s: (1 - r)*r^s", g="s: -r^s", a=0, b="n")
    geometric = d.have("(1 - r)*sum(r^s, (s, 0, n)) <= 1", telescoping, "power-step", let="r in [0, 1)")
    d.conclude(geometric(r="a^2"))


@referee.proof("not-every-target-is-a-system")
def hilbert_matrices_are_regular(d):
    regular = "det(matrix(1/(i + j - 1), (i, 1, {0}), (j, 1, {0}))) != 0"
    d.conclude(*(d.computation(regular.format(n)) for n in range(1, 13)))


@referee.proof("late-spikes-tail")
def late_spikes_tail(d):
    """Each term is at most half the one before, so the sum stays below 2 by its last term."""
    d.write("term(k) = 2^(2^K - 2^k)")
    with d.block("sum(term(k), (k, K, b)) + term(b) <= 2", let="b in K..", induction="b") as partial:
        with partial.block("2*term(b) <= term(b - 1)", assume="b > K") as halves:
            halves.write("gap = floor(2^(b - 1))")
            halves.have("gap == 2^(b - 1) and gap >= 1 and 2^b == 2*gap", d.use("power-step", z=2, n="b - 1"))
            halves.have("2^gap >= 2", d.use("horizon-grows", l=2, K=1, Q="gap"))
            halves.have("term(b - 1) == term(b)*2^gap", d.use("power-sum", z=2, p="2^K - 2^b", q="gap"))
        partial.have("b > K or term(b) == 1")
        partial.conclude("sum-last", "sum-last", partial.induction(b="b - 1"))
    d.conclude(partial.fact(b="K + n"))
