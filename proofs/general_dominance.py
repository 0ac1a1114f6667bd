"""Proofs 3.26, 3.30 and 3.33: the norms in a block row of the Gram matrix, and its block Gerschgorin sets."""

import referee

from .blocks import about_the_delay, mixed, name_the_blocks, orthonormal_shifts

RATIO = "sigma(W, j)/(1 + sigma(W, j)^2)"
GAP = "abs(x - (1 + sigma(W, j)^2))"


def squared(d, j):
    """sigma(W, j)^2 == eig(W*W.H, j)"""
    return d.use("singular-values-squared", A="W", j=j)


def between(d, j):
    return d.use("extreme-singular-values", A="W", j=j)


def bounded_by_extremes(d, term, j):
    return d.use("extremes-bound", a=1, b="m", c=j, f=f"j: {term}")


def attain(d, word, term):
    """Name an index p at which the `word`, min or max, of the term over j is attained."""
    d.write(f"term(j) = {term}")
    attained = d.use("extremes-attained", a=1, b="m", f="j: term(j)")
    d.choose("p in 1..m", f"term(p) == {word}(term(j), (j, 1, m))", attained)


def invertible(d, X):
    """The identity plus a Gram matrix is invertible."""
    grows = d.use("determinant-monotone", A="eye(m)", B=f"{X}*{X}.H")
    return d.have(f"det(eye(m) + {X}*{X}.H) >= 1", grows, d.use("determinant-identity", m="m"))


def about_the_weight(d, claim):
    return d.use(claim, m="m", W="W")


@referee.proof("eigenvalue-roots")
def eigenvalue_roots(d):
    d.write("v = eigenvalues(H)")
    d.conclude(
        d.use("same-values-equivalence", u="v", v="v", w="v"),
        d.use("hermitian-spectrum", A="H", v="v"),
        d.use("characteristic-polynomial", A="H", v="v", z="x"),
        d.use("product-zero", a=1, b="m", f="j: v[j] - x"),
    )


@referee.proof("inverse-norm-test")
def inverse_norm_test(d):
    """The two semidefinite conditions are congruent, by H."""
    d.write("R = inv(H)", "X = c^2*eye(m) - R*Z*Z.H*R.H", "Y = c^2*H*H.H - Z*Z.H")
    d.have("H*R == eye(m) and R*H == eye(m)", d.use("inverse", A="H"))
    d.have("c^2*H*H.H - (H*R)*(Z*Z.H)*(H*R).H == c^2*H*H.H - eye(m)*(Z*Z.H)*eye(m).H")
    d.have("c^2*((R*H)*(R*H).H) - R*Z*Z.H*R.H == c^2*(eye(m)*eye(m).H) - R*Z*Z.H*R.H")
    d.conclude(
        d.use("norm-semidefinite", A="R*Z", c="c"),
        d.use("semidefinite-congruence", A="X", X="H"),
        d.use("semidefinite-congruence", A="Y", X="R"),
    )


@referee.proof("diagonal-block-inverse")
def diagonal_block_inverse(d):
    d.write("C = eye(m) + L^2", "G = eye(m) + X*X.H")
    invertible(d, "L")
    d.have("eye(m) + U*L*(V.H*V)*L*U.H == U*U.H + U*L*eye(m)*L*U.H")
    d.have("G*(U*inv(C)*U.H) == (U*C*U.H)*(U*inv(C)*U.H)")
    d.have("U*C*(U.H*U)*inv(C)*U.H == U*C*eye(m)*inv(C)*U.H")
    d.have("U*(C*inv(C))*U.H == U*eye(m)*U.H", d.use("inverse", A="C"))
    d.conclude(d.use("inverse-unique", A="G", B="U*inv(C)*U.H"))


@referee.proof("first-norm")
def first_norm(d):
    """With G = W W*, the norm is at most c just when c^2 (I + G)^2 - G is semidefinite."""
    d.write("G = W*W.H", f"top = max({RATIO}, (j, 1, m))")
    d.write("test(c, y) = c^2*y^2 + (2*c^2 - 1)*y + c^2 >= 0")
    invertible(d, "W")
    attain(d, "max", RATIO)
    bound = d.have(
        "iff(norm(B*W) <= c, all(test(c, eig(G, j)), (j, 1, m)))",
        d.use("inverse-norm-test", H="eye(m) + G", Z="W", c="c"),
        d.use("semidefinite-quadratic", A="G", a="c^2", b="2*c^2 - 1", c="c^2"),
        let="c in [0, oo)",
    )
    scalar = d.have(
        "iff(test(c, y), x/(1 + x^2) <= c) and 0 <= x/(1 + x^2) <= 1/2",
        let="c, x, y in [0, oo)",
        assume="y == x^2",
    )
    d.have("0 <= top <= 1/2", scalar(c=0, x="sigma(W, p)", y="sigma(W, p)^2"))
    each = d.have(
        "test(top, eig(G, j))",
        scalar(c="top", x="sigma(W, j)", y="eig(G, j)"),
        squared(d, "j"),
        bounded_by_extremes(d, RATIO, "j"),
        let="j in 1..m",
    )
    d.have("norm(B*W) <= top", bound(c="top"), each)
    d.have(
        "top <= norm(B*W)",
        bound(c="norm(B*W)"),
        d.use("all-instance", a=1, b="m", c="p", P="j: test(norm(B*W), eig(G, j))"),
        scalar(c="norm(B*W)", x="sigma(W, p)", y="eig(G, p)"),
        squared(d, "p"),
    )


def first_norm_attained(d):
    invertible(d, "W")
    attain(d, "max", RATIO)
    valued = d.have("1 + sigma(W, j)^2 != 0", let="j in 1..m")
    d.have(f"defined(max({RATIO}, (j, 1, m)))", valued)
    d.have("norm(B*W) == term(p) <= 1/2", about_the_weight(d, "first-norm"))


@referee.proof("first-row-strict")
def first_row_strict(d):
    first_norm_attained(d)


def nearest_to_one(d, j, assume):
    """The ratio is greatest at the j-th singular value, which lies between each of the others and 1."""
    first_norm_attained(d)
    nearer = d.have("x/(1 + x^2) <= y/(1 + y^2)", let="x, y in [0, oo)", assume=assume)
    d.conclude(nearer(x="sigma(W, p)", y=f"sigma(W, {j})"), between(d, "p"), bounded_by_extremes(d, RATIO, j))


@referee.proof("first-norm-inside")
def first_norm_inside(d):
    nearest_to_one(d, 1, "x <= y < 1")


@referee.proof("first-norm-outside")
def first_norm_outside(d):
    nearest_to_one(d, "m", "1 < y <= x")


@referee.proof("semidefinite-dominance-repair")
def semidefinite_dominance(d):
    first_norm_attained(d)
    strict = d.have("x/(1 + x^2) < 1/2", let="x in real", assume="x != 1")
    d.conclude(strict(x="sigma(W, p)"), d.use("all-instance", a=1, b="m", c="p", P="j: sigma(W, j) != 1"))


@referee.proof("resolvent-norm")
def resolvent_norm(d):
    d.write("G = W*W.H", "c = 1/distance(x)")
    far = d.have(
        "abs(x - 1 - eig(G, j)) >= distance(x)",
        bounded_by_extremes(d, GAP, "j"),
        squared(d, "j"),
        let="j in 1..m",
    )
    none = d.have("eig(G, j) != x - 1", far(j="j"), let="j in 1..m")
    d.have("det(H) != 0", none, d.use("eigenvalue-roots", H="G", x="x - 1"))
    scalar = d.have("1/g > 0 and (y/g)^2 >= 1", let=["g in (0, oo)", "y in real"], assume="abs(y) >= g")
    each = d.have(
        "(c*(x - 1 - eig(G, j)))^2 >= 1",
        scalar(g="distance(x)", y="x - 1 - eig(G, j)"),
        far(j="j"),
        let="j in 1..m",
    )
    d.conclude(
        each,
        d.use("inverse-norm-test", H="H", Z="eye(m)", c="c"),
        d.use("semidefinite-quadratic", A="G", a="c^2", b="2*c^2*(1 - x)", c="c^2*(1 - x)^2 - 1"),
    )


def through_the_resolvent(d, x, *factors):
    """norm(resolvent(x)*Z) <= s/distance(x), for each factor Z, which is W or its adjoint."""
    d.write(f"R = inv(eye(m) + W*W.H - {x}*eye(m))", f"g = min(abs({x} - (1 + sigma(W, j)^2)), (j, 1, m))")
    scaled = d.have("a*s <= s/g", let="a in real", assume="a <= 1/g")
    d.have(
        " and ".join(f"norm(R*{Z}) <= s/g" for Z in factors) + f" and det(eye(m) + W*W.H - {x}*eye(m)) != 0",
        about_the_weight(d, "resolvent-norm")(x=x),
        scaled(a="norm(R)"),
        d.use("norm-adjoint", A="W", j=1),
        *(d.use("norm-product", A="R", B=Z) for Z in factors),
    )


@referee.proof("disc-sum-bound")
def disc_sum_bound(d):
    through_the_resolvent(d, "x", "W", "W.H")


@referee.proof("second-norm")
def second_norm(d):
    attain(d, "min", "abs(1 + sigma(W, j)^2)")
    d.write("least = min(abs(0 - (1 + sigma(W, j)^2)), (j, 1, m))")
    d.have("least >= 1 + t^2 > 0", between(d, "p"))
    through_the_resolvent(d, 0, "W.H")
    smaller = d.have("s/u <= s/v", let="u, v in real", assume="u >= v > 0")
    d.conclude(smaller(u="least", v="1 + t^2"))


@referee.proof("block-row-dominance")
def block_row_dominance(d):
    first_norm_attained(d)
    d.have("1 + t^2 > 0 and 0 <= t <= s", between(d, 1))
    d.conclude(about_the_weight(d, "second-norm"), d.use("dominance-45", t="t", s="s"))


@referee.proof("band-norms")
def band_norms(d):
    name_the_blocks(d)
    d.have(
        "norm(E) == 1 == norm(E.H) and norm(F) == 1 == norm(F.H)",
        *orthonormal_shifts(d),
        *(d.use("isometry-singular-values", A=A) for A in ("E", "F", "E.H", "F.H")),
    )
    d.conclude(
        d.use("shift-bands", n="n"), *(d.use("norm-product", A=A, B=f"{B}.H") for A, B in ("EF", "FE"))
    )


@referee.proof("disc-inclusion")
def disc_inclusion(d):
    """Otherwise A - x, times the inverse of its block diagonal, is nearer than 1 to the identity."""
    d.write("x = eig(A, k)", "R = resolvent(x)", "D = eye(m) + W*W.H", "Q = kron(eye(n), R)", "I = eye(n*m)")
    d.write("U = tridiag(0, 1, 0, n)", "L = tridiag(0, 0, 1, n)", "Y = kron(U, R*W) + kron(L, R*W.H)")
    d.have(
        "det(A - x*I) == 0",
        d.use("eigenvalue-roots", H="A", x="x"),
        d.use("any-instance", a=1, b="n*m", c="k", P="j: eig(A, j) == x"),
    )
    attain(d, "min", GAP)
    d.have("distance(x) >= 0")
    d.have("distance(x) == 0 or det(D - x*eye(m)) != 0", about_the_weight(d, "resolvent-norm")(x="x"))
    with d.block("disc_sum(x) >= 1", assume="distance(x) > 0") as away:
        away.have(
            "kron(eye(n), D - x*eye(m)) + x*I == kron(eye(n), D)",
            d.use("kron-sum", A="D - x*eye(m)", B="x*eye(m)", C="eye(n)"),
            d.use("kron-scale", c="x", A="eye(n)", B="eye(m)"),
            d.use("kron-identity", m="n", n="m"),
        )
        away.have("A - x*I == block_tridiag(D, W, W.H, n) - x*I", about_the_delay(d, "block-gram"))
        away.have(
            "(kron(eye(n), D) - x*I) + (kron(U, W) + kron(L, W.H)) == block_tridiag(D - x*eye(m), W, W.H, n)"
        )
        away.have("Q*(A - x*I) == Q*block_tridiag(D - x*eye(m), W, W.H, n)")
        away.have(
            "Q*kron(eye(n), D - x*eye(m)) + (Q*kron(U, W) + Q*kron(L, W.H)) == I + Y",
            *(
                mixed(d, "eye(n)", "R", *pair)
                for pair in [("eye(n)", "D - x*eye(m)"), ("U", "W"), ("L", "W.H")]
            ),
            d.use("inverse", A="D - x*eye(m)"),
            d.use("kron-identity", m="n", n="m"),
        )
        away.have("det(I + Y) == 0", d.use("determinant-product", A="Q", B="A - x*I"))
        away.have(
            "norm(Y) >= 1", d.use("dominant-term", X="I", Y="Y"), d.use("isometry-singular-values", A="I")
        )
        shrinks = away.have("a*b <= b", let="a, b in [0, oo)", assume="a <= 1")
        away.conclude(
            d.use("norm-triangle", A="kron(U, R*W)", B="kron(L, R*W.H)"),
            d.use("band-norms", n="n"),
            *(d.use("kron-norm", A=A, B=B) for A, B in [("U", "R*W"), ("L", "R*W.H")]),
            *(shrinks(a=f"norm({A})", b=f"norm({B})") for A, B in [("U", "R*W"), ("L", "R*W.H")]),
        )


@referee.proof("eigenvalue-distance")
def eigenvalue_distance(d):
    d.write("x = eig(A, k)")
    near = d.have("g <= 2*s", let="g in (0, oo)", assume="1 <= 2*s/g")
    d.conclude(
        about_the_delay(d, "disc-inclusion")(k="k"),
        about_the_weight(d, "resolvent-norm")(x="x"),
        about_the_weight(d, "disc-sum-bound")(x="x"),
        near(g="distance(x)"),
    )
