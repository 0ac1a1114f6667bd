"""Finitely supported filters and rates, dilated convolution and tensorization. Lags count from 0."""

from referee.arithmetic import NoValue, System, Value
from referee.language import Expr, Type
from referee.language.terms import NATURAL, ONE
from referee.tcn import tensors
from referee.vocabulary import CORE, Form, Vocabulary, facts

WORDS = Vocabulary(CORE)


def _filter_form(name: str, entry: str, *let: str, weight: float = 1) -> Form:
    return Form(name, f"matrix({entry}, (j, 1, d), (t, 1, n))", ("A in matrix(d, n)", *let), weight=weight)


WORDS.domain(
    "filter(d: size, n: size)",
    "A real filter of d inputs that is 0 from lag n on. Row j is input j, and column t + 1 is lag t.",
    lambda d, n: facts.matrix(d, n, real=True),
    CORE.domains["matrix"].member,
    Form("any", "A", ("A in matrix(d, n)",), weight=2),
    _filter_form("sparse", "A[j, t] if B[j, t] > 0 else 0", "B in matrix(d, n)", weight=2),
    _filter_form("spikes", "1 if A[j, t] > 0 else 0", weight=3),
    _filter_form("one spike an input", "1 if A[j, t] >= max(A[j, s], (s, 1, n)) else 0", weight=0.5),
    _filter_form("decaying", "A[j, t]*q^(t - 1)", "q in (0, 1)"),
)


def _rate_form(name: str, entry: str, *let: str, weight: float = 1) -> Form:
    return Form(name, f"matrix({entry}, (m, 1, n), (j, 1, 1))", let, weight=weight)


def _rate_type(n: Expr) -> Type:
    return facts.matrix(n, ONE, nonnegative=True)


# A level of n is about the energy of a filter of n taps, so a tail is as likely to be below it as above.
_FALLING = (
    _rate_form("geometric", "n*q^(m - 1)", "q in (0, 1]"),
    _rate_form("cut off", "n if m <= k else 0", "k in 1..n", weight=2),
)
WORDS.domain(
    "rate(n: size)",
    "A sequence >= 0 that is 0 from n on, as a column. Entry m + 1 is its value at m.",
    _rate_type,
    CORE.domains["nonnegative"].member,
    Form("any", "v", ("v in nonnegative(n, 1)",), weight=3),
    _rate_form("level", "n", weight=6),
    *_FALLING,
)
WORDS.domain(
    "falling_rate(n: size)",
    "A rate that never rises.",
    _rate_type,
    f"{CORE.domains['nonnegative'].member} and all(re(X[m + 1, 1]) <= re(X[m, 1]), (m, 1, n - 1))",
    _rate_form("any", "sum(v[k, 1], (k, m, n))", "v in nonnegative(n, 1)"),
    _rate_form("one step", "n if m <= k else q^2", "k in 1..n", "q in [0, 1]", weight=3),
    *_FALLING,
)
WORDS.domain(
    "digits(l: size, K: size)",
    "A column of K integers from 0 to l - 1: a place in a tensor.",
    lambda l, K: facts.matrix(K, ONE, NATURAL.facts),
    "X == conj(X) and all(floor(re(X[k, 1])) == re(X[k, 1]) and 0 <= re(X[k, 1]) <= l - 1, (k, 1, K))",
    Form("any", "matrix(mod(floor(l*v[k, 1]), l), (k, 1, K), (j, 1, 1))", ("v in vector(K)",)),
)

WORDS.define(
    "tap(rho: matrix, j: integer, t: integer)",
    "rho[j, t + 1] if 0 <= t < columns(rho) else 0",
    "Input j of a filter or a signal, at any integer t.",
)
WORDS.define("rate_at(g: vector, m: integer)", "g[m + 1, 1] if m < rows(g) else 0", "A rate at m >= 0.")
WORDS.define(
    "tail_energy(rho: matrix, s: integer)",
    "sum(sum(rho[j, t + 1]^2 if t >= s else 0, (j, 1, rows(rho))), (t, 0, columns(rho) - 1))",
    "The sum of the squares of the taps from lag s on.",
)
WORDS.define(
    "dilated_at(f: matrix, r: integer, g: matrix, t: integer)",
    "sum(sum(f[j, s + 1]*tap(g, j, t - r*s), (j, 1, rows(f))), (s, 0, columns(f) - 1))",
    "The convolution of f and g with dilation r, at t.",
)
WORDS.define(
    "dilated(f: matrix, r: size, g: matrix)",
    "matrix(dilated_at(f, r, g, t), (j, 1, 1), (t, 0, r*(columns(f) - 1) + columns(g) - 1))",
    "The convolution of f and g with dilation r, as a filter of one input.",
)
WORDS.define(
    "lag_of(a: vector, l: integer, K: integer)",
    "sum(a[k, 1]*l^(k - 1), (k, 1, K))",
    "The number whose digits in base l are the first K entries of a, the lowest first.",
)
WORDS.define(
    "tensor_entry(rho: matrix, j: integer, l: integer, a: vector)",
    "tap(rho, j, lag_of(a, l, rows(a)))",
    "The entry at the digits a of the tensorization of input j.",
)
WORDS.define(
    "mode_unfolding(rho: matrix, j: integer, l: size, K: size, k: size)",
    "matrix(tap(rho, j, mod(u, l^(k - 1)) + a*l^(k - 1) + floor(u/l^(k - 1))*l^k),"
    " (a, 0, l - 1), (u, 0, l^(K - 1) - 1))",
    "The first l^K lags of input j, with a row for each value of the k-th digit.",
)
WORDS.define(
    "cut_unfolding(rho: matrix, l: size, K: size, k: size)",
    "matrix(tap(rho, floor(u/l^k) + 1, mod(u, l^k) + v*l^k),"
    " (u, 0, rows(rho)*l^k - 1), (v, 0, l^(K - k) - 1))",
    "The first l^K lags, with a row for each input and value of the lowest k digits.",
)


def _layers_for(system: System, n: Value, l: Value) -> Value:
    if system.integer(l) < 2:
        raise NoValue("a layer needs at least 2 taps")
    return system.number(tensors.layers_for(system.integer(n), system.integer(l)))


WORDS.define(
    "layers_for(n: size, l: size)",
    "1 if n <= l else 1 + layers_for(ceil(n/l), l)",
    "The least K >= 1 with l^K >= n.",
    result=NATURAL,
    requires="l >= 2",
    shared=_layers_for,
    numpy="""def layers_for(n, l):
    return next(K for K in range(1, n + 1) if l ** K >= n)""",
)
