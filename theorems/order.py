"""The Loewner order, and invertibility."""

from matrices import at, by_entries
from multisets import ordered
from norms import bounded, cone, congruent


def semidefinite_square(d):
    d.conclude()


def semidefinite_trace(d):
    d.write("R = U.H*P*U")
    d.have("re(tr(R*Q)) >= 0")


def norm_order(d):
    hints = bounded(d, "A", "norm(A)"), bounded(d, "A", "-norm(A)")
    d.conclude(*hints, d.use("hermitian-norm", A="A"))


def blocks(*parts):
    return "block([[{}, {}], [{}, {}]])".format(*parts)


def multiplied(d, left, right):
    return d.use("block-product", **dict(zip("ABCDEFGK", (*left, *right), strict=True)))


def block_diagonal_semidefinite(d):
    """The columns of the identity embed each part, and take it out again."""
    d.write("E = matrix(1 if p == q else 0, (p, 1, m + n), (q, 1, m))")
    d.write("F = matrix(1 if p == q + m else 0, (p, 1, m + n), (q, 1, n))")
    d.write(f"M = {blocks('A', 'zeros(m, n)', 'zeros(n, m)', 'C')}")
    place = {"E": "{}", "F": "{} + m"}
    taken = {}
    for X, size in (("E", "m"), ("F", "n")):
        cell = d.have(
            f"{X}[i, j] == (1 if i == {place[X].format('j')} else 0)",
            "matrix-entry",
            let=["i in 1..m + n", f"j in 1..{size}"],
        )
        there = place[X].format("j")
        with d.block(
            f"(Z*{X})[i, j] == Z[i, {there}]",
            let=["r in 1..", "Z in complex matrix(r, m + n)", "i in 1..r", f"j in 1..{size}"],
        ) as e:
            rest = e.have(f"k == {there} or Z[i, k]*{X}[k, j] == 0", cell(i="k", j="j"), let="k in 1..m + n")
            single = d.use("sum-single", a=1, b="m + n", c=there, f=f"k: Z[i, k]*{X}[k, j]")
            e.conclude(rest, single, cell(i=there, j="j"), d.use("product-entry", A="Z", B=X, i="i", j="j"))
        taken[X] = e.fact
        there = "j" if X == "E" else "j - m"
        with d.block(
            f"(Z*{X}.H)[i, j] == (Z[i, {there}] if 1 <= {there} <= {size} else 0)",
            let=["r in 1..", f"Z in complex matrix(r, {size})", "i in 1..r", "j in 1..m + n"],
        ) as e:
            rest = e.have(
                f"k == {there} or Z[i, k]*{X}[j, k] == 0", cell(i="j", j="k"), let=f"k in 1..{size}"
            )
            single = d.use("sum-single", a=1, b=size, c=there, f=f"k: Z[i, k]*{X}[j, k]")
            e.have(f"implies(1 <= {there} <= {size}, {X}[j, {there}] == 1)", cell(i="j", j=there))
            e.conclude(rest, single, d.use("product-entry", A="Z", B=f"{X}.H", i="i", j="j"))
        taken[X + "H"] = e.fact
    entry = d.use("block-entry", A="A", B="zeros(m, n)", C="zeros(n, m)", D="C")
    for X, Y, size in (("E", "A", "m"), ("F", "C", "n")):
        i, j = (place[X].format(k) for k in "ij")
        with by_entries(d, f"{X}.H*M*{X}", Y, size, size) as e:
            last = taken[X](r=size, Z=f"{X}.H*M", i="i", j="j")
            e.conclude(last, taken[X](r="m + n", Z="M.H", i=j, j="i"), entry(i=i, j=j))
    with by_entries(d, "E*A*E.H + F*C*F.H", "M", "m + n", "m + n") as e:
        hints = [entry(i="i", j="j")]
        for X, Y, size, j in (("E", "A", "m", "j"), ("F", "C", "n", "j - m")):
            hints += [taken[X + "H"](r="m + n", Z=f"{X}*{Y}", i="i", j="j")]
            hints += [taken[X + "H"](r=size, Z=f"{Y}.H", i=j, j="i")]
        e.conclude(*hints)
    parts = congruent(d, "E", "A"), congruent(d, "F", "C"), cone(d, "E*A*E.H", "F*C*F.H")
    d.conclude(*parts, congruent(d, "E.H", "M"), congruent(d, "F.H", "M"))


def by_elimination(d, lower, diagonal):
    """M is L*D*L.H for an invertible L, whose blocks are `lower` at 1, and its inverse's at -1."""
    whole = "A", "B", "B.H", "C"
    d.write(f"M = {blocks(*whole)}", f"D = {blocks(*diagonal)}")
    for sign, start, end, names in ((1, diagonal, whole, "DM"), (-1, whole, diagonal, "MD")):
        a, b, c, e = L = [f"({part.format(sign)})" for part in lower]
        flipped = f"{a}.H", f"{c}.H", f"{b}.H", f"{e}.H"
        half = times(L, start)
        for made, wanted in zip(times(half, flipped), end, strict=True):
            d.have(f"{made} == {wanted}")
        d.have(f"{blocks(*L)}.H == {blocks(*flipped)}", d.use("block-adjoint", A=a, B=b, C=c, D=e))
        d.have(
            f"{blocks(*L)}*{names[0]}*{blocks(*L)}.H == {names[1]}",
            multiplied(d, L, start),
            multiplied(d, half, flipped),
        )
        d.have(f"implies(is_psd({names[0]}), is_psd({names[1]}))", congruent(d, blocks(*L), names[0]))
    d.conclude(d.use("block-diagonal-semidefinite", A=diagonal[0], C=diagonal[3]))


def times(x, y):
    return [f"(({x[i]})*({y[j]}) + ({x[i + 1]})*({y[j + 2]}))" for i in (0, 2) for j in (0, 1)]


def schur_complement(d):
    d.have("A*inv(A) == eye(m) and inv(A)*A == eye(m)")
    lower = "eye(m)", "zeros(m, n)", "({})*B.H*inv(A)", "eye(n)"
    by_elimination(d, lower, ("A", "zeros(m, n)", "zeros(n, m)", "C - B.H*inv(A)*B"))


def schur_complement_last(d):
    d.have("C*inv(C) == eye(n) and inv(C)*C == eye(n)")
    upper = "eye(m)", "({})*B*inv(C)", "zeros(n, m)", "eye(n)"
    by_elimination(d, upper, ("A - B*inv(C)*B.H", "zeros(m, n)", "zeros(n, m)", "C"))


def determinant_order(d):
    grown = d.have(
        "0 <= det(A) <= det(A + P) and im(det(A + P)) == 0 and is_psd(A + P)",
        d.use("determinant-monotone", A="A", B="P"),
        let="P in complex psd(m)",
    )
    d.conclude(grown(P="B - A"))


def definite(d):
    d.have("implies(is_psd(A), det(A) >= 0)", d.have("det(P) >= 0", let="P in complex psd(m)")(P="A"))
    root = d.use("eigenvalue-root", A="A", z=0)
    with d.block("det(A) != 0", assume="eig_min(A) > 0") as e:
        e.conclude(root, e.have("eig(A, j) != 0", ordered(d, "A", "j", "m"), let="j in 1..m"))
    d.conclude(root, at(d, "any(eig(A, j) == 0, j in 1..m)", j="m"), d.use("semidefinite", A="A"))


def invertible(d):
    ranks = d.use("rank-singular-values", A="A", j="m"), d.use("rank-sides", A="A")
    d.conclude(*ranks, d.use("rank-determinant", A="A"))
