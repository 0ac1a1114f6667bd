"""Functions of a Hermitian matrix, by what they do to its eigenvectors."""

from diagonalising import diagonalised
from matrices import at, by_entries
from multisets import by_roots, listed, ordered
from steps import same_terms


def eigenvector_algebra(d):
    d.have("B*X + s*(C*X) == b*X + s*(c*X)")
    d.chain("B*(C*X)", "== B*(c*X)", "== c*(B*X)", "== c*(b*X)")


def eigenvector_inverse(d):
    d.have("1/a*a == 1 and inv(B)*B == eye(m)")
    d.chain("1*(inv(B)*X)", "== (1/a*a)*(inv(B)*X)", "== 1/a*inv(B)*(a*X)", "== 1/a*inv(B)*(B*X)")
    d.have("1/a*(inv(B)*B)*X == 1/a*eye(m)*X")


def eigenvector_power(d):
    with d.block("B^t*X == b^t*X", let="t in 0..", induction="t") as step:
        step.have("t > 0 or (B^t*X == B^0*X and b^t*X == b^0*X)")
        with step.block("B^t*X == b^t*X", assume="t > 0") as later:
            later.have("B^(t - 1)*X == b^(t - 1)*X", step.induction(t="t - 1"))
            later.have("B^t*X == (B*B^(t - 1))*X", d.use("matrix-power-step", A="B", k="t - 1"))
            later.have("b^t*X == (b*b^(t - 1))*X", d.use("power-step", z="b", n="t - 1"))
            later.conclude(
                d.use("eigenvector-algebra", B="B", C="B^(t - 1)", X="X", b="b", c="b^(t - 1)", s=0)
            )
    d.conclude(step.fact(t="k"))


def eigenvector_root(d):
    """With R the root, R + s takes Z = (R - s)*X to zero."""
    d.write("R = sqrtm(B)", "s = sqrt(a)", "Z = R*X - s*X")
    d.have("R*R == B", d.use("matrix-root", A="B"))
    d.have("s^2 == a", d.use("real-root", x="a"))
    d.have("(R*R)*X == s^2*X")
    d.have("tr(Z.H*((R*R)*X)) == tr(Z.H*(s^2*X)) and tr(X.H*((R*R)*X)) == tr(X.H*(s^2*X))")
    d.have("s*tr(Z.H*Z) == -tr(Z.H*R*Z) <= 0")
    d.have("s > 0 or tr(Z.H*Z) == tr((R*X - 0*X).H*(R*X - 0*X)) == tr(X.H*(s^2*X)) == 0")
    sign = d.have("x <= 0", let="x, y in real", assume=["y*x <= 0", "y > 0"])
    d.have("tr(Z.H*Z) == 0", sign(x="tr(Z.H*Z)", y="s"))
    d.conclude(d.use("norm-definite", A="Z"))


def on_eigenvectors(d, name, entry, value):
    """After `diagonalised`: U*diag(name)*U.H acts on X as `value`, which is the entry where v[i] is a."""
    d.chain("X.H*U*diag(v)", "== X.H*(B*U)", "== (B*X).H*U", "== (a*X).H*U")
    either = d.have("y*w == c*y", let="y, w, c, x, z in complex", assume=["y*x == z*y", "x != z or w == c"])
    with by_entries(d, f"X.H*U*diag({name})", f"{value}*(X.H*U)", "n", "m") as e:
        scaled = d.use("diagonal-product", A="X.H*U", i="i", j="j")
        e.have("(X.H*U*diag(v))[i, j] == ((a*X).H*U)[i, j]")
        e.have("(X.H*U)[i, j]*v[j] == a*(X.H*U)[i, j]", scaled(v="v"))
        e.have(f"v[j] != a or {name}[j] == {value}", entry(i="j"))
        e.conclude(scaled(v=name), either(y="(X.H*U)[i, j]", w=f"{name}[j]", c=value, x="v[j]", z="a"))
    d.chain(
        f"U*(X.H*U*diag({name})).H",
        f"== U*({value}*(X.H*U)).H",
        f"== {value}*(U*U.H)*X",
        f"== {value}*eye(m)*X",
    )
    d.chain("B*eye(m)", "== B*(U*U.H)", "== (B*U)*U.H", "== U*diag(v)*U.H")


def eigenvector_exponential(d):
    diagonalised(d, "B")
    on_eigenvectors(d, "w", listed(d, "w", "exp(v[i])"), "exp(a)")
    d.have("expm(B) == U*diag(w)*U.H", d.use("matrix-functions", U="U", v="v"))
    d.have("expm(B)*X == (U*diag(w)*U.H)*X")


def eigenvector_logarithm(d):
    diagonalised(d, "B")
    with d.block("v[i] > 0", let="i in 1..m") as positive:
        member = d.use("same-values-member", u="eigenvalues(B)", v="v", j="i")
        positive.choose("j in 1..m", "v[i] == eig(B, j)", member)
        positive.conclude(d.use("definite-eigenvalues", A="B", j="j"))
    logarithms = listed(d, "w", "re(log(v[i]))")
    on_eigenvectors(d, "w", logarithms, "re(log(a))")
    undone = listed(d, "again", "exp(w[i])")
    with by_entries(d, "again", "v", "m", 1) as e:
        real = d.use("logarithm-bound", x="v[i]"), d.use("exponential-of-logarithm", z="v[i]")
        e.conclude(undone(i="i"), logarithms(i="i"), positive.fact(i="i"), *real)
    d.have("logm(B) == U*diag(w)*U.H", d.use("matrix-functions", U="U", v="w"))
    d.have("logm(B)*X == (U*diag(w)*U.H)*X and re(log(a))*X == log(a)*X", d.use("logarithm-bound", x="a"))


ACTS = "implies(A*P(j) == eig(A, j)*P(j), B*P(j) == f(j)*P(j))"


def function_totals(d):
    """The projections keep the columns of an eigenbasis U of A, so W = U.H*B*U is diagonal too."""
    diagonalised(d, "A")
    d.write("W = U.H*B*U")
    with d.block(
        "W[h, i] == (f(j) if h == i else 0)", let="j, i, h in 1..m", assume="eig(A, j) == v[i]"
    ) as column:
        column.have("N(j)*pinv(N(j))*N(j) == N(j)", d.use("penrose", A="N(j)"))
        column.have("A*P(j) == eig(A, j)*P(j)")
        column.have("B*P(j) == f(j)*P(j)", at(d, f"all({ACTS}, j in 1..m)", j="j"))
        column.write("K = U.H*(B - f(j)*eye(m))*pinv(N(j))")
        column.have("(U.H*(B*P(j))*U)[h, i] == (U.H*(f(j)*P(j))*U)[h, i]")
        column.have("K*(A*U) == K*(U*diag(v))")
        column.have("(K*A*U)[h, i] == (K*U*diag(v))[h, i]")
        column.have("(K*U)[h, i]*v[i] == (K*U)[h, i]*eig(A, j)")
        column.have("(K*N(j)*U)[h, i] == 0", d.use("diagonal-product", A="K*U", v="v", i="h", j="i"))
        column.have("W[h, i] == (f(j)*(U.H*U))[h, i]")
        column.have("(f(j)*(U.H*U))[h, i] == (f(j)*eye(m))[h, i]")
    member = d.use("same-values-member", u="eigenvalues(A)", v="v", j="i")
    with d.block("h == i or W[h, i] == 0", let="h, i in 1..m") as diagonal:
        diagonal.choose("j in 1..m", "v[i] == eig(A, j)", member)
        diagonal.conclude(column.fact(j="j", i="i", h="h"))
    alike = d.have(
        "eig(A, j) != v[i] or f(j) == W[i, i]", column.fact(j="j", i="i", h="i"), let="j, i in 1..m"
    )
    d.have(
        " and ".join(f"{word}(f(j), j in 1..m) == {word}(W[j, j], j in 1..m)" for word in ("sum", "prod")),
        alike,
        d.use("same-values-totals", u="eigenvalues(A)", v="v", f="j: f(j)", g="i: W[i, i]"),
    )
    d.have("tr(B*(U*U.H)) == tr(B*eye(m))")
    d.have("tr(B) == sum(f(j), j in 1..m)", d.use("trace-entries", A="W"))
    below = d.have("W[i, j] == 0", diagonal.fact(h="i", i="j"), let=["i in 1..m", "j in 1..i - 1"])
    similar = d.use("determinant-similar", A="B", S="U.H", T="U")
    d.have("det(B) == prod(f(j), j in 1..m)", below, d.use("determinant-triangular", A="W"), similar)
    real = "all(im(f(j)) == 0, j in 1..m)"
    with d.block("B == B.H", assume=real) as hermitian:
        with by_entries(hermitian, "W", "W.H", "m", "m", j="h") as e:
            e.choose("j in 1..m", "v[i] == eig(A, j)", member)
            apart = diagonal.fact(h="h", i="i"), diagonal.fact(h="i", i="h")
            e.conclude(*apart, alike(j="j", i="i"), at(d, real, j="j"))
        hermitian.chain("eye(m)*B*eye(m)", "== (U*U.H)*B*(U*U.H)", "== U*W*U.H", "== U*W.H*U.H")
        hermitian.have("(U*U.H)*B.H*(U*U.H) == eye(m)*B.H*eye(m)")


def function_extremes(d):
    """The determinants of the shifts of B show that its eigenvalues are the values of f."""
    given = at(d, f"all(im(f(j)) == 0 and {ACTS}, j in 1..m)", j="j")
    acts, real = (d.have(part, given, let="j in 1..m") for part in (ACTS, "im(f(j)) == 0"))
    d.have("B == B.H", acts, real, d.use("function-totals", A="A", B="B", f="j: f(j)"))
    d.choose("H in hermitian(m)", "H == B", at(d, "any(H == B, H in hermitian(m))", H="B"))
    with by_roots(d, "H", "re(f(i))") as (polynomial, entry):
        shifted = polynomial.have(
            "implies(A*P(j) == eig(A, j)*P(j), (B - k*eye(m))*P(j) == (f(j) - k)*P(j))", acts, let="j in 1..m"
        )
        same_terms(polynomial, "f(i) - k", "re(f(i)) - k", ["i in 1..m"], real(j="i"), word="prod")
        polynomial.conclude(shifted, d.use("function-totals", A="A", B="B - k*eye(m)", f="j: f(j) - k"))
    member = d.use("same-values-member", u="eigenvalues(H)", v="v")
    with d.block("eig_min(H) <= re(f(j)) <= eig_max(H)", let="j in 1..m") as inside:
        inside.choose("h in 1..m", "v[j] == eig(H, h)", member(j="j"))
        inside.conclude(entry(i="j"), ordered(d, "H", "h", "m"), ordered(d, "H", 1, "h"))
    for name, place in (("top", 1), ("bottom", "m")):
        d.choose(f"{name} in 1..m", f"eig(H, {place}) == v[{name}]", member(j=place))
        d.have(f"eig(H, {place}) == re(f({name}))", entry(i=name))
    d.have("norm(H) == max(eig_max(H), -eig_min(H))", d.use("hermitian-norm", A="H"))
    for measure, word, term in (
        ("eig_max", "max", "re(f({}))"),
        ("eig_min", "min", "re(f({}))"),
        ("norm", "max", "abs(re(f({})))"),
    ):
        extreme, values = (
            f"{word}({term.format('j')}, j in 1..m)",
            {"a": 1, "b": "m", "f": "j: " + term.format("j")},
        )
        with d.block(f"{measure}(H) == {extreme}") as e:
            e.choose("h in 1..m", f"{term.format('h')} == {extreme}", d.use("extremes-attained", **values))
            e.conclude(
                inside.fact(j="h"), *(d.use("extremes-bound", c=c, **values) for c in ("top", "bottom"))
            )
    d.conclude(d.use("semidefinite", A="H"))
