"""The algebra behind Theorem 3.1 of the second paper, and the remarks on its bound."""

import referee


@referee.proof("hosvd-keeps-energy")
def hosvd_keeps_energy(d):
    d.have("U*U.T == eye(l)", d.use("inverse-unique", A="U.T", B="U"), d.use("inverse", A="U"))
    d.have("tr((U.T*A).T*(U.T*A)) == tr(A.T*A)")


@referee.proof("residual-energy")
@referee.proof("tail-ends")
def by_substitution(d):
    d.conclude()


@referee.proof("product-basis-is-orthonormal")
@referee.proof("truncation-residual")
@referee.proof("horizon-grows")
@referee.proof("bound-falls-with-channels")
def routine(d):
    referee.automatically(d)


@referee.proof("white-noise-error")
def white_noise_error(d):
    d.conclude(d.use("product-entry", A="e.T", B="e", i=1, j=1))


@referee.proof("error-cauchy-schwarz")
def error_cauchy_schwarz(d):
    sums = d.use("cauchy-schwarz-sums", f="k: e[k]^2", g="k: x[k]^2", h="k: e[k]*x[k]", a=1, b="n")
    d.have("dot(e, x)^2 <= dot(e, e)*dot(x, x)", "product-entry", sums)
    d.have("dot(e, e) >= 0", d.use("vector-norm", v="e"))


@referee.proof("error-splits")
def error_splits(d):
    d.write("errors(a, b) = sum((rho[s] - (near[s] if s <= N else 0))^2, (s, a, b))")
    d.have("errors(1, N) == sum((rho[s] - near[s])^2, (s, 1, N))")
    d.have("errors(N + 1, N + n) == sum(rho[s]^2, (s, N + 1, N + n))")
    d.conclude(d.use("sum-split", a=1, b="N + n", c="N"))


@referee.proof("head-error-is-frobenius")
def head_error_is_frobenius(d):
    """Each value of the digit adds the next N lags."""
    digits = d.use("sum-shift", f="a: sum(e[u + N*a]^2, (u, 1, N))", a=0, b="l - 1", c=-1)
    d.conclude(digits, d.use("sum-by-blocks", f="t: e[t]^2", m="l", p="N"))


@referee.proof("earlier-bound-grows-with-depth")
def earlier_bound_grows_with_depth(d):
    """In x = M^(1/(K*(K + 1))) the gap is a polynomial, to which each further k adds a square."""
    with d.block("k*x*x^k + 1 >= (k + 1)*x^k", let=["x in (0, oo)", "k in 0.."]) as step:
        referee.automatically(step)
    d.write("p = 1/(K*(K + 1))", "x = M^p")
    d.have("p*K == 1/(K + 1) and p*(K + 1) == 1/K and x > 0")
    d.have("x^K == M^(1/(K + 1))", "power-of-power")
    d.have("x*x^K == M^(1/K)", d.use("power-step", z="x", n="K"), "power-of-power")
    d.have("K*(x*x^K) == K*M^(1/K) and (K + 1)*x^K == (K + 1)*M^(1/(K + 1))")
    d.conclude(step.fact(x="x", k="K"))


@referee.proof("rate-factor-is-tighter", induction="K")
def rate_factor_is_tighter(d):
    d.have("K > 1 or K*M^(1/K) == M")
    d.conclude(d.induction(K="K - 1"), d.use("earlier-bound-grows-with-depth", M="M", K="K - 1"))


@referee.proof("rate-never-rises", induction="b")
def rate_never_rises(d):
    d.conclude(d.induction(b="b - 1"), d.use("all-instance", c="b"))


@referee.proof("bound-falls-with-depth")
def bound_falls_with_depth(d):
    d.have("defined(rate_at(g, M) + rate_at(f, l^K) + rate_at(f, l^(K + 1)))")
    falls = d.use("rate-never-rises", g="f", a="l^K", b="l^(K + 1)")
    d.have("rate_at(f, l^(K + 1)) <= rate_at(f, l^K)", d.use("horizon-grows", l="l", K="K", Q="K + 1"), falls)
