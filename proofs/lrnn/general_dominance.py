"""Proofs 3.26, 3.30 and 3.33: the norms in a block row of the Gram matrix, and its block Gerschgorin sets."""

import referee

from .blocks import name_the_blocks, orthonormal_shifts

RATIO = "sigma(W, j)/(1 + sigma(W, j)^2)"


def attain(d, word, term, index="p", last="m"):
    """Name an index at which the `word`, min or max, of a term in j is attained."""
    d.write(f"term_{index}(j) = {term}")
    there = f"term_{index}({index}) == {word}({term}, (j, 1, {last}))"
    d.choose(f"{index} in 1..{last}", there, d.use("extremes-attained", f=f"j: {term}", a=1, b=last))


def among(d, term, index, last="m"):
    """The hint that a term in j lies, at this index, between the least and the greatest."""
    return d.use("extremes-bound", f=f"j: {term}", a=1, b=last, c=index)


def between(d, j, A="W"):
    return d.use("extreme-singular-values", A=A, j=j)


def squared(d, j, A="W"):
    """sigma(A, j)^2 == eig(A*A.H, j)"""
    return d.use("singular-values-squared", A=A, j=j)


def invertible(d, X):
    """The identity plus a Gram matrix is invertible."""
    grows = d.use("determinant-monotone", A="eye(m)", B=f"{X}*{X}.H")
    d.have(f"det(eye(m) + {X}*{X}.H) >= 1", grows, "determinant-identity")


@referee.proof("eigenvalue-roots")
def eigenvalue_roots(d):
    d.conclude(d.use("eigenvalue-root", A="H", z="x"))


@referee.proof("inverse-norm-test")
def inverse_norm_test(d):
    """The two semidefinite conditions are congruent, by H."""
    d.write("R = inv(H)", "X = c^2*eye(m) - R*Z*Z.H*R.H", "Y = c^2*H*H.H - Z*Z.H")
    d.have("H*X*H.H == Y and R*Y*R.H == X")
    congruent = d.use("semidefinite-congruence")
    d.conclude(d.use("norm-semidefinite", A="R*Z", c="c"), congruent(A="X", X="H"), congruent(A="Y", X="R"))


@referee.proof("diagonal-block-inverse")
def diagonal_block_inverse(d):
    invertible(d, "L")
    d.conclude(d.use("inverse-unique", A="eye(m) + X*X.H", B="U*inv(eye(m) + L^2)*U.H"))


@referee.proof("first-norm")
def first_norm(d):
    """With G = W W*, the norm is at most c just when c^2 (I + G)^2 - G is semidefinite."""
    d.write("G = W*W.H", f"top = max({RATIO}, (j, 1, m))", "test(c, y) = c^2*y^2 + (2*c^2 - 1)*y + c^2 >= 0")
    invertible(d, "W")
    attain(d, "max", RATIO)
    bound = d.have(
        "iff(norm(B*W) <= c, all(test(c, eig(G, j)), (j, 1, m)))",
        d.use("inverse-norm-test", H="eye(m) + G", Z="W", c="c"),
        d.use("semidefinite-quadratic", A="G", a="c^2", b="2*c^2 - 1", c="c^2"),
        let="c in [0, oo)",
    )
    states = "iff(test(c, y), x/(1 + x^2) <= c) and 0 <= x/(1 + x^2) <= 1/2"
    scalar = d.have(states, let="c, x, y in [0, oo)", assume="y == x^2")
    d.have("0 <= top <= 1/2", scalar(c=0, x="sigma(W, p)", y="sigma(W, p)^2"))
    at_top = scalar(c="top", x="sigma(W, j)", y="eig(G, j)")
    d.have(
        "norm(B*W) <= top",
        bound(c="top"),
        d.have("test(top, eig(G, j))", at_top, squared(d, "j"), among(d, RATIO, "j"), let="j in 1..m"),
    )
    d.have("test(norm(B*W), eig(G, p))", bound(c="norm(B*W)"), d.use("all-instance", c="p"))
    d.have("top <= norm(B*W)", scalar(c="norm(B*W)", x="sigma(W, p)", y="eig(G, p)"), squared(d, "p"))


@referee.proof("first-row-strict")
def first_norm_attained(d):
    invertible(d, "W")
    attain(d, "max", RATIO)
    d.have(f"defined(max({RATIO}, (j, 1, m)))")
    d.have("norm(B*W) == term_p(p) <= 1/2", "first-norm")


def nearest_to_one(d, j, assume):
    """The ratio is greatest at the j-th singular value, which lies between each of the others and 1."""
    first_norm_attained(d)
    nearer = d.have("x/(1 + x^2) <= y/(1 + y^2)", let="x, y in [0, oo)", assume=assume)
    d.conclude(nearer(x="sigma(W, p)", y=f"sigma(W, {j})"), between(d, "p"), among(d, RATIO, j))


@referee.proof("first-norm-inside")
def first_norm_inside(d):
    nearest_to_one(d, 1, "x <= y < 1")


@referee.proof("first-norm-outside")
def first_norm_outside(d):
    nearest_to_one(d, "m", "1 < y <= x")


@referee.proof("semidefinite-dominance-repair")
def semidefinite_dominance(d):
    first_norm_attained(d)
    d.conclude(d.have("x/(1 + x^2) < 1/2", let="x in real", assume="x != 1")(x="sigma(W, p)"))


@referee.proof("resolvent-norm")
def resolvent_norm(d):
    d.write("G = W*W.H", "c = 1/distance(x)", "y(j) = x - 1 - eig(G, j)")
    nearest = among(d, "abs(x - (1 + sigma(W, j)^2))", "j")
    far = d.have("abs(y(j)) >= distance(x)", nearest, squared(d, "j"), let="j in 1..m")
    d.have(
        "det(H) != 0",
        d.have("eig(G, j) != x - 1", far(j="j"), let="j in 1..m"),
        d.use("eigenvalue-roots", H="G", x="x - 1"),
    )
    scalar = d.have("1/g > 0 and (u/g)^2 >= 1", let=["g in (0, oo)", "u in real"], assume="abs(u) >= g")
    each = d.have("(c*y(j))^2 >= 1", scalar(g="distance(x)", u="y(j)"), far(j="j"), let="j in 1..m")
    quadratic = d.use("semidefinite-quadratic", A="G", a="c^2", b="2*c^2*(1 - x)", c="c^2*(1 - x)^2 - 1")
    d.conclude(each, d.use("inverse-norm-test", H="H", Z="eye(m)", c="c"), quadratic)


@referee.proof("disc-sum-bound")
def through_the_resolvent(d, x="x"):
    """The norms of W and of its adjoint are both s."""
    scaled = d.have(f"a*s <= s/distance({x})", let="a in real", assume=f"a <= 1/distance({x})")
    d.write(f"R = inv(eye(m) + W*W.H - {x}*eye(m))")
    d.have(
        f"det(eye(m) + W*W.H - {x}*eye(m)) != 0 and norm(R) <= 1/distance({x})", d.use("resolvent-norm", x=x)
    )
    states = f"norm(R*W) <= s/distance({x}) and norm(R*W.H) <= s/distance({x})"
    d.have(states, "norm-product", scaled(a="norm(R)"), d.use("norm-adjoint", A="W", j=1))


@referee.proof("second-norm")
def second_norm(d):
    d.write("distance(x) = min(abs(x - (1 + sigma(W, j)^2)), (j, 1, m))")
    attain(d, "min", "abs(1 + sigma(W, j)^2)")
    d.have("distance(0) >= 1 + t^2 > 0", between(d, "p"))
    through_the_resolvent(d, 0)
    d.conclude(d.have("s/u <= s/v", let="u, v in real", assume="u >= v > 0")(u="distance(0)", v="1 + t^2"))


@referee.proof("block-row-dominance")
def block_row_dominance(d):
    first_norm_attained(d)
    d.have("1 + t^2 > 0 and 0 <= t <= s", between(d, 1))
    d.conclude("second-norm", d.use("dominance-45", t="t", s="s"))


@referee.proof("band-norms")
def band_norms(d):
    name_the_blocks(d)
    states = "norm(E) == 1 == norm(E.H) and norm(F) == 1 == norm(F.H)"
    d.have(states, *orthonormal_shifts(d), "isometry-singular-values")
    d.conclude("shift-bands", *(d.use("norm-product", A=A, B=f"{B}.H") for A, B in ("EF", "FE")))


@referee.proof("disc-inclusion")
def disc_inclusion(d):
    """Otherwise A - x, times the inverse of its block diagonal, is nearer than 1 to the identity."""
    d.write("x = eig(A, k)", "R = resolvent(x)", "D = eye(m) + W*W.H", "Q = kron(eye(n), R)", "I = eye(n*m)")
    d.write("U = tridiag(0, 1, 0, n)", "L = tridiag(0, 0, 1, n)", "Y = kron(U, R*W) + kron(L, R*W.H)")
    d.have("det(A - x*I) == 0", d.use("eigenvalue-roots", H="A", x="x"), d.use("any-instance", c="k"))
    attain(d, "min", "abs(x - (1 + sigma(W, j)^2))")
    d.have("distance(x) == 0 or distance(x) > 0 and det(D - x*eye(m)) != 0", "resolvent-norm")
    with d.block("disc_sum(x) >= 1", assume="distance(x) > 0") as away:
        away.have("kron(eye(n), eye(m)) == I", "kron-identity")
        away.have("kron(eye(n), x*eye(m)) == x*I", "kron-scale")
        diagonal = d.use("kron-sum", A="D - x*eye(m)", B="x*eye(m)", C="eye(n)")
        away.have("A - x*I == block_tridiag(D - x*eye(m), W, W.H, n)", "block-gram", diagonal)
        away.have("Q*kron(eye(n), D - x*eye(m)) == I", "kron-product")
        away.have("Q*block_tridiag(D - x*eye(m), W, W.H, n) == I + Y", "kron-product")
        away.have("det(I + Y) == 0", d.use("determinant-product", A="Q", B="A - x*I"))
        away.have("norm(Y) >= 1", d.use("dominant-term", X="I"), d.use("isometry-singular-values", A="I"))
        shrinks = away.have("a*b <= b", let="a, b in [0, oo)", assume="a <= 1")
        for band, block in [("U", "R*W"), ("L", "R*W.H")]:
            at = shrinks(a=f"norm({band})", b=f"norm({block})")
            away.have(f"norm(kron({band}, {block})) <= norm({block})", "kron-norm", "band-norms", at)
        away.conclude(d.use("norm-triangle", A="kron(U, R*W)", B="kron(L, R*W.H)"))


@referee.proof("eigenvalue-distance")
def eigenvalue_distance(d):
    d.write("x = eig(A, k)")
    near = d.have("g <= 2*s", let="g in (0, oo)", assume="1 <= 2*s/g")
    d.conclude("disc-inclusion", "resolvent-norm", "disc-sum-bound", near(g="distance(x)"))
