"""From stacking the powers of a weight: the kernel, the determinant, and unitary changes of gauge."""

import referee

from .blocks import mixed, name_the_blocks, stacked

GRAMIAN = "S(r) = sum((W^k).H*W^k, (k, 0, r))"


def power_step(d, A, k):
    return d.use("matrix-power-step", A=A, k=k)


@referee.proof("free-runs")
def free_runs(d):
    d.write("part(k) = W^k", "X = delay(-W, n)*K")
    rows = stacked(d, "n + 1", 0, "n", "n + 1 - {}")
    each = d.have(
        "row(i, n)*X == zeros(m, m)",
        d.use("delay-block-row", W="-W"),
        rows(i="n + 1 - i"),
        rows(i="n - i"),
        power_step(d, "W", "n - i"),
        let="i in 1..n",
    )
    d.have("X == zeros(n*m, m)", each, d.use("block-rows-decide", Y="zeros(n*m, m)"))
    d.have("K.H*K == sum((W^k).H*W^k, (k, 0, n))", rows(i="k"))
    d.conclude(rows(i=0))


@referee.proof("state-recovery-kernel")
def state_recovery_kernel(d):
    """The projections on the rows of M and the columns of K are orthogonal, and their ranks add up."""
    name_the_blocks(d)
    d.write("column(k) = matrix(1 if i == n + 1 - k else 0, (i, 1, n + 1), (j, 1, 1))")
    with d.block("kron(column(k), W^k) == row(n + 1 - k, n + 1).H*W^k", let="k in 0..n") as term:
        term.have("shift(n - k, 1, n + 1).H == column(k)")
        term.conclude("kron-adjoint", mixed(d, "column(k)", "eye(m)", "eye(1)", "W^k"), "kron-unit")
    d.write("R = row(n + 1, n + 1)", "P = pinv(M)*M", "Q = K*pinv(K)", "Z = eye((n + 1)*m) - P - Q")
    d.have("K == sum(row(n + 1 - k, n + 1).H*W^k, (k, 0, n))", term.fact)
    d.have("M*K == zeros(n*m, m) and R*K == eye(m)", "free-runs")
    d.have("M*pinv(M) == eye(n*m)", d.use("pseudo-inverse-injective", W="-W"))
    d.have("P.H == P and Q.H == Q and Q*K == K", "penrose")
    d.have("pinv(K)*K == R*Q*K == eye(m)")
    d.have("Q*P == (P*Q).H and P*Q == zeros((n + 1)*m, (n + 1)*m)")
    d.have("Z.H*Z == Z")
    d.have("tr(M*pinv(M)) == n*m and tr(pinv(K)*K) == m", d.have("tr(eye(n*m)) == n*m and tr(eye(m)) == m"))
    d.have(
        "Z == zeros((n + 1)*m, (n + 1)*m)", d.use("norm-definite", A="Z"), d.have("tr(Z.H*Z) == tr(Z) == 0")
    )


@referee.proof("determinant-gramian")
def determinant_gramian(d):
    """M = [T, C] with det(T) = 1 has the kernel [Z; I], so A = T (I + Z Z*) T*. Then Sylvester's identity."""
    name_the_blocks(d)
    with d.block("((-W)^k).H*(-W)^k == (W^k).H*W^k", let="k in 0..n", induction="k") as sign:
        sign.have("(-W)^k == (-W)^0 and W^k == W^0", assume="k == 0")
        sign.conclude(sign.induction(k="k - 1"), power_step(d, "W", "k - 1"), power_step(d, "-W", "k - 1"))
    d.write(GRAMIAN, "K = sum(row(n + 1 - k, n + 1).H*(-W)^k, (k, 0, n))", "R = row(n + 1, n + 1)")
    d.write("L = kron(E, eye(m))", "T = M*L.H", "C = M*R.H", "Z = L*K", "G = eye(n*m) + Z*Z.H")
    d.have("M*K == zeros(n*m, m) and R*K == eye(m) and K.H*K == S(n)", d.use("free-runs", W="-W"), sign.fact)
    d.have("det(T) == 1", "delay-triangular", "kron-adjoint", "shift-adjoint")
    d.have("L.H*L + R.H*R == eye((n + 1)*m)", "last-block-row")
    d.have("T*Z == -C and eye(m) + Z.H*Z == K.H*K")
    d.have("T*G*T.H == T*T.H + C*C.H == A")
    products = d.use("determinant-product", A="T*G", B="T.H"), d.use("determinant-product", A="T", B="G")
    d.have("det(A) == det(G)", *products, d.use("determinant-adjoint", A="T"))
    d.conclude(d.use("sylvester", A="Z", B="Z.H"))


@referee.proof("volume-at-least-one")
def volume_at_least_one(d):
    d.write(GRAMIAN)
    with d.block("det(S(r)) >= 1", let="r in 0..", induction="r") as each:
        each.have("S(-1) + (W^0).H*W^0 == eye(m)", d.use("matrix-sum-last", b=-1))
        grows = d.use("determinant-monotone", A="S(r - 1)", B="(W^r).H*W^r")
        each.conclude(
            each.induction(r="r - 1"), "matrix-sum-last", grows, d.use("determinant-identity", m="m")
        )
    d.conclude(each.fact(r="n"), "determinant-gramian")


@referee.proof("general-volume")
def general_volume(d):
    d.write(GRAMIAN, "total(r) = sum(s^(2*k), (k, 0, r))")
    grows = d.have("x^2 <= s^2*z", let="x, y, z in [0, oo)", assume="x <= y*s and y^2 <= z")
    with d.block("norm(W^k)^2 <= s^(2*k)", let="k in 0..", induction="k") as power:
        power.have("s^(2*k) == s^2*s^(2*k - 2) or k == 0", d.use("power-sum", z="s", p=2, q="2*k - 2"))
        power.have("norm(W^0) == 1 == s^0", "isometry-singular-values")
        power.have(
            "norm(W^k) <= norm(W^(k - 1))*s or k == 0",
            power_step(d, "W", "k - 1"),
            d.use("norm-product", A="W^(k - 1)", B="W"),
        )
        power.conclude(power.induction(k="k - 1"), grows(x="norm(W^k)", y="norm(W^(k - 1))", z="s^(2*k - 2)"))
    d.have("sum(norm((W^k).H*W^k), (k, 0, n)) <= total(n)", "norm-gram", power.fact(k="k"))
    d.have("det(A) <= norm(S(n))^m", "determinant-gramian", d.use("determinant-bounds", A="S(n)"))
    d.conclude("norm-sum", d.use("power-monotone", x="norm(S(n))", y="total(n)", p="m"))


@referee.proof("bounded-determinant-repair")
def bounded_determinant(d):
    d.write("total = sum(s^(2*k), (k, 0, n))")
    divided = d.have("x <= 1/(1 - s^2) and s^2 < 1", let="x in real", assume="(1 - s^2)*x <= 1")
    d.have("0 <= total <= 1/(1 - s^2) and s^2 < 1", d.use("powers-bounds", x="s"), divided(x="total"))
    d.conclude("general-volume", d.use("power-monotone", x="total", y="1/(1 - s^2)", p="m"))


@referee.proof("determinant-bound-free-of-lags")
def volume_for_each_dimension(d):
    root = d.have("x <= 1/sqrt(y) and sqrt(y) > 0", let=["x in real", "y in (0, oo)"], assume="x*x <= 1/y")
    d.write("v = gendet(M)", "g = v^(1/m)", "A = M*M.H")
    d.have("1 - s^2 > 0 and m*(1/m) == 1")
    d.have("sqrt(det(A)) == v", d.use("generalized-determinant", M="M"))
    d.have("det(A) == v^2 and v >= 0")
    d.have("g^m == v", d.use("power-of-power", z="v", p="1/m", n="m"))
    d.have("(g*g)^m == det(A)", "power-of-product")
    monotone = d.use("power-monotone", x="g*g", y="1/(1 - s^2)", p="m")
    d.have("g*g <= 1/(1 - s^2)", "bounded-determinant-repair", monotone)
    d.have("g <= 1/sqrt(1 - s^2) and sqrt(1 - s^2) > 0", root(x="g", y="1 - s^2"))


@referee.proof("unitary-gauge")
def unitary_gauge(d):
    """D(p) = diag(U, ..., U^p) is unitary, and D(n) delay(U X, n) = delay(X, n) D(n + 1)."""
    name_the_blocks(d)
    d.write(
        "D(p) = sum(row(k, p).H*U^k*row(k, p), (k, 1, p))", "turned = delay(U*X, n)", "plain = delay(X, n)"
    )
    with d.block("(U^k).H*U^k == eye(m) and U^k*X == X*U^k", let="k in 0..", induction="k") as power:
        power.have("U^k == U^0", assume="k == 0")
        power.conclude(power.induction(k="k - 1"), power_step(d, "U", "k - 1"))
    with d.block("row(r, p)*D(p) == U^r*row(r, p)", let=["p in 1..", "r in 1..p"]) as rows:
        rows.write("part(k) = U^k*row(k, p)")
        rows.conclude(stacked(rows, "p", 1, "p")(i="r"))
    with d.block("D(p).H*D(p) == eye(p*m)", let="p in 1..") as unitary:
        unitary.have("D(p).H*D(p) == sum(row(k, p).H*row(k, p), (k, 1, p))", rows.fact(r="k"), power.fact)
        unitary.conclude(d.use("block-rows-complete", n="p"))
    each = d.have(
        "row(i, n)*D(n)*turned == row(i, n)*plain*D(n + 1)",
        *(rows.fact(p=p, r=r) for p, r in [("n", "i"), ("n + 1", "i"), ("n + 1", "i + 1")]),
        *(d.use("delay-block-row", W=W) for W in ("U*X", "X")),
        power_step(d, "U", "i"),
        power.fact(k="i + 1"),
        let="i in 1..n",
    )
    d.conclude(
        each,
        d.use("block-rows-decide", X="D(n)*turned", Y="plain*D(n + 1)"),
        *(unitary.fact(p=p) for p in ("n", "n + 1")),
        d.use("unitary-invariance", A="turned", U="D(n)", V="eye((n + 1)*m)"),
        d.use("unitary-invariance", A="plain", U="eye(n*m)", V="D(n + 1)"),
    )


@referee.proof("sign-is-irrelevant")
def sign_is_irrelevant(d):
    d.conclude(d.use("unitary-gauge", U="-eye(m)", X="W"))


@referee.proof("unitary-like-identity")
def unitary_like_identity(d):
    d.conclude(d.use("unitary-gauge", U="W", X="eye(m)"))
