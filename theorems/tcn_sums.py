"""Digits, sums and unfoldings, as the second paper's words need them."""

from steps import (
    entry_of,
    folded,
    named,
    on_range,
    product_entry,
    same_terms,
    swapped,
    term_by_term,
)

INPUTS, LAGS, TAPS = "j in 1..d", "t in 0..l^K - 1", "s in 0..l - 1"
SOURCES, CHANNELS = "c in 1..M", "e in 1..M"


def next_power(d, k):
    """The hints that l^k is positive, and that the next power is l times it."""
    return d.use("power-sign", x="l", p=k), d.use("power-step", z="l", n=k)


def multiples(d):
    return d.have("(v <= 0 or N*v >= N) and (v >= 0 or N*v <= -N)", let="v in integer")


def quotient_of_digits(d):
    named(d, "q in integer", "floor((u + N*s)/N)")
    d.have("N*q <= u + N*s < N*q + N")
    d.conclude(multiples(d)(v="q - s"))


def digits_in_range(d):
    named(d, "q in integer", "floor(t/N)")
    d.have("N*q <= t < N*q + N and mod(t, N) == t - N*q")
    whole = multiples(d)
    d.conclude(*(whole(v=v) for v in ("q", "q + 1", "q - P", "q - P + 1")))


def digits(d, t, N, P=1):
    return d.use("digits-in-range", N=N, P=P, t=t)


def quotient(d, u, N, s):
    return d.use("quotient-of-digits", N=N, u=u, s=s)


def higher_digit(d):
    shift = d.have(
        "floor((x + N*y)/N) == floor(x/N) + y",
        digits(d, "x", "N"),
        quotient(d, "mod(x, N)", "N", "floor(x/N) + y"),
        let=["N in 1..", "x, y in integer"],
    )
    named(d, "r in 0..", "k - q - 1")
    d.have("l^q > 0 and l^(r + 1) == l*l^r", *next_power(d, "q"), *next_power(d, "r"))
    d.have("l^k == l^q*l^(r + 1)", d.use("power-sum", z="l", p="q", q="r + 1"))
    d.have("l^k*s == l^q*(l*l^r*s)")
    d.have("floor((u + l^k*s)/l^q) == floor(u/l^q) + l*l^r*s", shift(N="l^q", x="u", y="l*l^r*s"))
    d.have(
        "floor(floor((u + l^k*s)/l^q)/l) == floor(floor(u/l^q)/l) + l^r*s",
        shift(N="l", x="floor(u/l^q)", y="l^r*s"),
    )


def sum_by_digits(d):
    block = "sum(f(u + N*v), u in 0..N - 1)"
    states = f"sum(f(t), t in 0..N*p - 1) == sum({block}, v in 0..p - 1)"
    with d.block(states, let="p in 0..", induction="p") as blocks:
        blocks.have("p == 0 or N*(p - 1) >= 0")
        blocks.conclude(
            blocks.induction(p="p - 1"),
            on_range(d, "sum-split", "f(t)", "t in 0..N*p - 1", c="N*(p - 1) - 1"),
            on_range(d, "sum-shift", "f(t)", "t in N*(p - 1)..N*p - 1", c="N*(p - 1)"),
            on_range(d, "sum-last", "f(t)", "t in 0..N*p - 1"),
            on_range(d, "sum-last", block, "v in 0..p - 1"),
        )
    d.conclude(blocks.fact(p="P"))


def gram_trace_entries(d):
    row = "sum(A[i, j + 1]^2, j in 0..n - 1)"
    shift = on_range(d, "sum-shift", "A[i, j]^2", "j in 1..n", c=1)
    same_terms(d, "(A*A.T)[i, i]", row, ["i in 1..m"], product_entry(d, "A", "A.T", "i", "i"), shift)
    d.conclude(d.use("trace-entries", m="m", A="A*A.T"), on_range(d, "sum-shift", row, "i in 1..m", c=1))


def truncated_expansion(d):
    """What is lost is B*y, where y holds the other coordinates."""
    kept, lost, every = "m in 1..R", "m in R + 1..n", "m in 1..n"
    rest = "c[m] if m > R else 0"
    d.write(f"y = matrix({rest}, {every}, i in 1..1)")
    entry = d.have(f"y[m] == ({rest})", entry_of(d, rest, every, "i in 1..1", "m", 1), let=every)(m="m")
    d.have(
        "B*B.T == eye(n)", d.use("inverse-unique", m="n", A="B.T", B="B"), d.use("inverse", m="n", A="B.T")
    )
    d.have("(B*B.T)*x == eye(n)*x")
    miss = f"x[t] - sum(c[m]*B[t, m], {kept})"
    with term_by_term(d, f"({miss})^2", "(B*y)[t]^2", "t in 1..n") as each:
        same_terms(each, "B[t, m]*y[m]", "0", [kept], entry)
        same_terms(each, "B[t, m]*y[m]", "B[t, m]*c[m]", [lost], entry)
        each.have("(B*c)[t] == x[t]")
        each.have(
            f"{miss} == (B*y)[t]",
            *(product_entry(d, "B", v, "t", 1) for v in "cy"),
            *(on_range(d, "sum-split", f"B[t, m]*{v}[m]", every, c="R") for v in "cy"),
        )
    d.have("y.T*(B.T*B)*y == y.T*eye(n)*y")
    d.have("((B*y).T*(B*y))[1, 1] == (y.T*y)[1, 1]")
    same_terms(d, "y[m]^2", "0", [kept], entry)
    same_terms(d, "y[m]^2", "c[m]^2", [lost], entry)
    d.conclude(
        *(product_entry(d, f"{v}.T", v, 1, 1) for v in ("(B*y)", "y")),
        on_range(d, "sum-split", "y[m]^2", every, c="R"),
        on_range(d, "sum-shift", f"({miss})^2", "t in 1..n", c=1),
    )


def truncated_projection(d):
    """A - Y is the orthogonal sum of its projection and the rest, and so is E."""
    svd = d.use("truncated-svd", m="m", n="n", A="A", r="r")
    d.write("P = U*U.T", "X = A - Y")
    d.have("U*U.T*U == U and defined(sum(sigma(A, i)^2, i in r + 1..min(m, n)))", svd)
    d.have("(U*U.T*U)*U.T == U*U.T")
    for left, right in ("AA", "AY", "YY"):
        d.have(f"tr({left}.T*(P*P)*{right}) == tr({left}.T*P*{right})")
    d.have("tr((X - P*X).T*(X - P*X)) >= 0")
    d.conclude(svd)


def unfolded(tap, N="N"):
    """The entry at (u, v) of an unfolding, of the filter whose tap is written with two `{}`."""
    return tap.format(f"floor(u/{N}) + 1", f"mod(u, {N}) + v*{N}")


def unfolding_distance(d):
    rows, columns, low = "u in 0..d*N - 1", "v in 0..P - 1", "i in 0..N - 1"
    d.write("miss(j, t) = (re(f(j, t)) - re(h(j, t)))^2")
    d.have("d*N >= 1")
    entries = (entry_of(d, unfolded(f"re({f}({{}}, {{}}))"), rows, columns, "u + 1", "v + 1") for f in "fh")
    same_terms(d, "E[u + 1, v + 1]^2", unfolded("miss({}, {})"), [rows, columns], *entries)
    entry = "miss(floor((i + N*j)/N) + 1, mod(i + N*j, N) + v*N)"
    row = folded("sum", entry, columns)
    with term_by_term(
        d, folded("sum", row, low), "sum(miss(j + 1, t), t in 0..N*P - 1)", "j in 0..d - 1"
    ) as each:
        with term_by_term(each, row, folded("sum", "miss(j + 1, i + N*v)", columns), low) as one:
            one.have("floor((i + N*j)/N) == j and mod(i + N*j, N) == i", quotient(d, "i", "N", "j"))
            same_terms(one, entry, "miss(j + 1, i + N*v)", [columns])
        each.conclude(
            swapped(d, "miss(j + 1, i + N*v)", low, columns),
            d.use("sum-by-digits", N="N", P="P", f="t: miss(j + 1, t)"),
        )
    d.conclude(
        d.use("gram-trace-entries", m="rows(E)", n="columns(E)", A="E"),
        d.use("sum-by-digits", N="N", P="d", f=f"u: {folded('sum', unfolded('miss({}, {})'), columns)}"),
        on_range(d, "sum-shift", "sum(miss(j, t), t in 0..N*P - 1)", INPUTS, c=1),
    )


def energy_between(d):
    lag, lags = "sum(tap(rho, j, s)^2, j in 1..d)", "t in 0..n - 1"
    with d.block(f"{lag} == tail_energy(rho, s) - tail_energy(rho, s + 1)", let="s in a..b - 1") as step:
        here, later = (f"(rho[j, t + 1]^2 if t >= {s} else 0)" for s in ("s", "s + 1"))
        drop = f"sum({here}, {INPUTS}) - sum({later}, {INPUTS})"
        with (
            step.block(f"t == s or {drop} == 0", let=lags) as others,
            others.block(f"{drop} == 0", assume="t != s") as other,
        ):
            same_terms(other, here, later, [INPUTS])
        with step.block(f"{lag} == 0", assume="s >= n") as beyond:
            same_terms(beyond, "tap(rho, j, s)^2", "0", [INPUTS])
        with step.block(f"{lag} == sum(rho[j, s + 1]^2, {INPUTS})", assume="s < n") as within:
            same_terms(within, "tap(rho, j, s)^2", "rho[j, s + 1]^2", [INPUTS])
        step.conclude(others.fact, on_range(d, "sum-single", drop, lags, c="s"))
    d.conclude(
        step.fact,
        on_range(d, "telescoping", lag, "s in a..b - 1", g="s: -tail_energy(rho, s)"),
        swapped(d, "tap(rho, j, t)^2", INPUTS, "t in a..b - 1"),
    )


def name_the_cut(d):
    """A is the unfolding at the cut k, with d*N rows and P columns."""
    d.write("A = cut_unfolding(rho, l, K, k)", "N = l^k", "P = columns(A)")
    d.have("N > 0 and floor(N) == N", *next_power(d, "k"), d.use("whole-power", x="l", n="k"))
    d.have("N >= 1")
    d.have("d*N >= 1")
    d.have("P == l^(K - k) and P >= 1", d.use("whole-power", x="l", n="K - k"), *next_power(d, "K - k"))
    d.have("N*P == l^K", d.use("power-sum", z="l", p="k", q="K - k"))
    return "u in 0..d*N - 1", "v in 0..P - 1"


def tail_exists(d, places):
    d.have("floor(d*N) == d*N and floor(l^(K - k) - 1) == l^(K - k) - 1")
    d.have("min(d*N, l^(K - k)) == min(floor(d*N), P)")
    d.have("floor(min(d*N, l^(K - k))) == min(floor(d*N), P)")
    with d.block(f"defined({unfolded('tap(rho, {}, {})')})", let=places) as tap:
        tap.have("floor(mod(u, N) + v*N) == mod(u, N) + v*N")
        tap.conclude(digits(d, "u", "N", "d"))
    d.have("defined(A)", tap.fact)
    values = d.have("defined(sigma(A, i)^2)", let="i in M + 1..floor(min(d*N, l^(K - k)))")
    d.have("defined(cut_tail(rho, l, M, K, k))", values)
