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
def product_basis_is_orthonormal(d):
    d.conclude(
        "kron-adjoint",
        d.use("kron-product", A="U.T", B="V.T", C="U", D="V"),
        d.use("kron-identity", m="m", n="n"),
    )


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


@referee.proof("truncation-residual")
def truncation_residual(d):
    d.conclude(d.use("sum-split", c="M"))


@referee.proof("head-error-is-frobenius")
def head_error_is_frobenius(d):
    """Each value of the digit adds the next N lags."""
    d.write("part(a) = sum(e[u + N*a]^2, (u, 1, N))", "first(m) = sum(e[t]^2, (t, 1, m*N))")
    with d.block("sum(part(a), (a, 0, m - 1)) == first(m)", let="m in 0..l", induction="m") as parts:
        parts.have("N*(m - 1) >= 0 if m >= 1 else m*N == 0")
        lags = {"f": "t: e[t]^2", "b": "m*N", "c": "N*(m - 1)"}
        cut = d.use("sum-split", a=1, **lags), d.use("sum-shift", a="N*(m - 1) + 1", **lags)
        parts.conclude("sum-last", *cut, parts.induction(m="m - 1"))
    d.conclude(parts.fact(m="l"))


@referee.proof("earlier-bound-grows-with-depth")
def earlier_bound_grows_with_depth(d):
    """In x = M^(1/(K*(K + 1))) the gap is a polynomial, to which each further k adds a square."""
    with d.block("k*x*x^k + 1 >= (k + 1)*x^k", let=["x in (0, oo)", "k in 0.."], induction="k") as step:
        step.have("x^k == x*x^(k - 1) and x^(k - 1) > 0", d.use("power-step", z="x", n="k - 1"))
        before = ["z == x*y", "(k - 1)*x*y + 1 >= k*y"]
        grows = step.have("k*x*z + 1 >= (k + 1)*z", let=["y in (0, oo)", "z in real"], assume=before)
        step.conclude(
            step.induction(k="k - 1"), grows(y="x^(k - 1)", z="x^k"), d.use("power-zero", z="x", p="k")
        )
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


@referee.proof("horizon-grows", induction="Q")
def horizon_grows(d):
    d.have("l^K > 0 and l^(Q - 1) > 0")
    d.have("l^(Q - 1) <= l^Q", d.use("power-step", z="l", n="Q - 1"))
    d.conclude(d.induction(Q="Q - 1"))


@referee.proof("bound-falls-with-channels")
def bound_falls_with_channels(d):
    d.have("defined(rate_at(g, M) + rate_at(g, M + 1) + rate_at(f, l^K))")
    d.conclude(d.use("rate-never-rises", g="g", a="M", b="M + 1"))


@referee.proof("bound-falls-with-depth")
def bound_falls_with_depth(d):
    d.have("defined(rate_at(g, M) + rate_at(f, l^K) + rate_at(f, l^(K + 1)))")
    falls = d.use("rate-never-rises", g="f", a="l^K", b="l^(K + 1)")
    d.have("rate_at(f, l^(K + 1)) <= rate_at(f, l^K)", d.use("horizon-grows", l="l", K="K", Q="K + 1"), falls)
