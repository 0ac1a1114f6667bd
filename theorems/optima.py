"""Optimality conditions, and the points at which optima are attained."""

from referee.prove import automatically


def definite_form(d):
    d.write("w = u - v")
    d.have("dot(w, H*w) >= 0", d.use("semidefinite-form", W="H", V="w"))
    with d.block("u == v", assume=["det(H) != 0", "dot(w, H*w) <= 0"]) as flat:
        flat.have("H*w == zeros(m, 1)", flat.use("null-form", W="H", V="w"))
        flat.have("inv(H)*H == eye(m)", flat.use("inverse", A="H"))
        flat.have("inv(H)*(H*w) == zeros(m, 1)")
        flat.have("(inv(H)*H)*w == w")


def stationary_point(d):
    with d.block("p == 0", let="p, q in real", assume="(p/(1 + q^2))^2*q >= 2*(p/(1 + q^2))*p") as in_numbers:
        automatically(in_numbers)
    d.have("dot(r, r) == 0", in_numbers.fact(p="dot(r, r)", q="dot(r, H*r)"))
    d.conclude(d.use("norm-definite", A="r"))


def kernel_vector(d):
    d.write("P = eye(m) - pinv(M)*M")
    d.have("M*pinv(M)*M == M", d.use("penrose", A="M"))
    d.have("M*P == zeros(m, m)")
    d.have("det(pinv(M)*M) == 0", d.use("determinant-product", A="pinv(M)", B="M"))
    with d.block("det(pinv(M)*M) == 1", assume="P == zeros(m, m)") as regular:
        regular.have("pinv(M)*M == eye(m)")
        regular.conclude(d.use("determinant-identity", m="m"))
    d.have("P != zeros(m, m)")
    d.have("tr(P.H*P) != 0", d.use("norm-definite", A="P"))
    with d.block("tr(P.H*P) == 0", assume="all((P.H*P)[k, k] == 0, k in 1..m)") as diagonal:
        diagonal.have("sum((P.H*P)[k, k], k in 1..m) == sum(0, k in 1..m)")
        diagonal.conclude(d.use("trace-entries", A="P.H*P"))
    d.choose("j in 1..m", "(P.H*P)[j, j] != 0")
    d.write("w = P[:, j]")
    with d.block("(B*N[:, j])[i] == (B*N)[i, j]", let=["B, N in matrix(m, m)", "i in 1..m"]) as column:
        entries = column.have("N[:, j][k] == N[k, j]", "slice-entry", let="k in 1..m")
        column.have("sum(B[i, k]*N[:, j][k], k in 1..m) == sum(B[i, k]*N[k, j], k in 1..m)", entries(k="k"))
        column.conclude(
            d.use("product-entry", A="B", B="N[:, j]", i="i", j=1),
            d.use("product-entry", A="B", B="N", i="i", j="j"),
        )
    d.have("(P.H*w)[j] != 0", column.fact(B="P.H", N="P", i="j"))
    with d.block("(P.H*w)[j] == 0", assume="norm(w) == 0") as null:
        null.have("w == zeros(m, 1)", d.use("norm-definite", A="w"))
        null.have("P.H*w == zeros(m, 1)")
        null.have("(P.H*w)[j] == zeros(m, 1)[j]")
    d.have("norm(w) > 0")
    vanishing = d.have("(M*w)[i] == zeros(m, m)[i, j]", column.fact(B="M", N="P", i="i"), let="i in 1..m")
    d.have("M*w == zeros(m, 1)", vanishing(i="i"))
    d.have("M*(w/norm(w)) == zeros(m, 1)")
    d.have("norm(w/norm(w)) == 1")
    d.conclude(d.rule("instance", d.goal.statement)(v="w/norm(w)"))


def eigenvector(d):
    d.write("M = A - eig(A, j)*eye(m)")
    found = d.rule("instance", "any(eig(A, k) == eig(A, j), k in 1..m)")(k="j")
    d.have("det(M) == 0", d.use("eigenvalue-root", A="A", z="eig(A, j)"), found)
    d.choose("w in vector(m)", "norm(w) == 1 and M*w == zeros(m, 1)", d.use("kernel-vector", M="M"))
    d.conclude(d.rule("instance", d.goal.statement)(v="w"))


def shifted_product(d):
    d.write("R = sqrtm(P)")
    d.have("R*R == P", d.use("matrix-root", A="P"))
    d.have("eye(m) + G*P == eye(m) + (G*R)*R")
    d.have("det(eye(m) + G*P) == det(eye(m) + R*G*R)", d.use("sylvester", A="G*R", B="R"))
    d.conclude(
        d.use("determinant-order", A="eye(m)", B="eye(m) + R*G*R"), d.use("determinant-identity", m="m")
    )


def chord_weight(d):
    for order in ("x < z", "x > z", "x == z"):
        with d.block(str(d.goal.statement), assume=order) as case:
            if order != "x == z":
                case.have("x <= y <= z" if "<" in order else "z <= y <= x")
                case.have("(z - x)*((1 - t)*X + t*Z - Y) == (z - y)*X + (y - x)*Z - (z - x)*Y")


def supporting_line(d):
    d.write("slope(k) = v(k)/u(k)", "B = max(slope(k), (k, a, b))", "right(k) = slope(k) if u(k) > 0 else B")
    least = "min(right(k), (k, a, b))"
    d.choose("p in a..b", f"right(p) == {least}", d.use("extremes-attained", f="k: right(k)", a="a", b="b"))
    with d.block("v(q) >= right(p)*u(q)", let="q in a..b") as each:
        each.have("slope(q) <= B", d.use("extremes-bound", f="k: slope(k)", a="a", b="b", c="q"))
        each.have("right(p) <= right(q)", d.use("extremes-bound", f="k: right(k)", a="a", b="b", c="q"))
        each.have("implies(u(q) <= 0 <= u(p), u(p)*v(q) >= u(q)*v(p))")
        each.have("implies(u(q) == 0, v(q) == 0)")
        each.have("implies(u(q) < 0 < u(p), slope(q) <= slope(p))")
        each.have("implies(u(q) < 0, slope(q) <= right(p))")
        each.have("implies(u(q) != 0, v(q) == slope(q)*u(q))")
    d.have("all(v(k) >= right(p)*u(k), (k, a, b))", each.fact)
    d.conclude(d.rule("instance", d.goal.statement)(s="right(p)"))
