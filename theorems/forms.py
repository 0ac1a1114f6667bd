"""Quadratic forms of semidefinite matrices."""


def semidefinite_form(d):
    with d.block("re(tr(V.H*P*V)) >= 0", let="P in complex psd(m)") as general:
        general.have("tr(V.H*P*V) == fro(sqrtm(P)*V)^2", d.use("matrix-root", A="P"))
    d.conclude(general.fact(P="W"))


def weighted_cauchy_schwarz(d):
    d.write("R = sqrtm(W)")
    d.have("R*R == W", d.use("matrix-root", A="W"))
    for a, b in ("uu", "uv", "vv"):
        d.have(f"dot({a}, W*{b}) == dot({a}, (R*R)*{b})")
    d.conclude(
        d.use("vector-cauchy-schwarz", u="R*u", v="R*v"),
        d.use("compare-squares", a="abs(dot(R*u, R*v))", b="norm(R*u)*norm(R*v)"),
    )


def gram_bounds(d):
    d.conclude(
        d.use("eigenvalue-bounds", A="A.H*A", t="norm(A)^2"),
        d.use("eigenvalue-bounds", A="A.H*A", t="sigma_min(A)^2"),
        d.use("singular-values-squared", A="A", j=1),
        d.use("singular-values-squared", A="A", j="min(m, n)"),
    )


def null_form(d):
    with d.block("P*V == zeros(m, n)", let="P in complex psd(m)", assume="re(tr(V.H*P*V)) <= 0") as general:
        general.write("R = sqrtm(P)")
        general.have("R*R == P", d.use("matrix-root", A="P"))
        general.have("tr(V.H*P*V) == fro(R*V)^2")
        general.have("R*V == zeros(m, n)", d.use("norm-definite", A="R*V"))
    d.conclude(general.fact(P="W"))
