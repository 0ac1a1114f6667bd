"""The closed forms for normal and unitary W. By its polar form, a normal W acts as its Hermitian modulus."""

import referee

from .hermitian_condition import extreme_term, lowest
from .hermitian_volume import POWERS, unit_singular_value
from .modes import LEVEL, listed_by_modes
from .termwise import termwise


def as_hermitian(d, shift):
    """The Gram matrices A of W and B of its modulus H have one characteristic polynomial, here at `shift`."""
    d.write("H = absm(W)", "N = delay(H, n)", "B = N*N.H")
    d.have(
        "n*m >= 1 and singular_values(W) == singular_values(H) and singular_values(M) == singular_values(N)",
        d.use("normal-as-hermitian", n="n", m="m", W="W"),
    )
    squares = (d.use("singular-values-squared", A=X, j="i") for X in "MN")
    termwise(d, "prod", f"eig(A, i) - {shift}", f"eig(B, i) - {shift}", ("i", 1, "n*m"), *squares)


def modewise(d, word, term, over):
    """A product over the singular values of H is one over those of W. Its factor is a `word` of `term`."""
    index, first, last = over
    left, right = (f"{word}({term(f'sigma({X}, j)')}, ({index}, {first}, {last}))" for X in "HW")
    with d.block(f"{left} == {right}", let="j in 1..m") as factor:
        factor.have("sigma(H, j) == sigma(W, j)")
        termwise(factor, word, term("sigma(H, j)"), term("sigma(W, j)"), over)
    termwise(d, "prod", left, right, ("j", 1, "m"), factor.fact(j="j"))


@referee.proof("normal-as-hermitian")
def normal_as_hermitian(d):
    d.write("U = (W - H)*pinv(H) + eye(m)")
    d.conclude(
        d.use("normal-polar", A="W"),
        d.use("unitary-invariance", A="H", U="U", V="eye(m)"),
        d.use("unitary-gauge", n="n", m="m", U="U", X="H"),
    )


@referee.proof("normal-characteristic")
def normal_characteristic(d):
    as_hermitian(d, "z")
    modewise(d, "prod", lambda x: f"level({x}, p) - z", ("p", 1, "n"))
    d.conclude(d.use("hermitian-characteristic", n="n", m="m", W="H", z="z"))


@referee.proof("normal-eigenvalues")
def normal_eigenvalues(d):
    def factorised(b):
        b.have(
            "prod(eig(A, i) - z, (i, 1, n*m)) == prod(prod(level(l[k], j) - z, (j, 1, n)), (k, 1, m))",
            d.use("normal-characteristic", n="n", m="m", W="W", z="z"),
        )

    d.have("n*m >= 1")
    listed_by_modes(d, factorised)


@referee.proof("normal-determinant")
def normal_determinant(d):
    as_hermitian(d, 0)
    modewise(d, "sum", lambda x: f"{x}^(2*k)", ("k", 0, "n"))
    d.conclude(
        *(d.use("eigenvalue-totals", A=X) for X in "AB"),
        d.use("hermitian-determinant", n="n", m="m", W="H"),
    )


@referee.proof("unitary-volume")
def unitary_volume(d):
    d.write(POWERS)
    with d.block("powers(sigma(W, j)) == n + 1", let="j in 1..m") as mode:
        unit_singular_value(mode, "W", "j")
        termwise(mode, "sum", "sigma(W, j)^(2*k)", "1", ("k", 0, "n"))
    termwise(d, "prod", "powers(sigma(W, j))", "n + 1", ("j", 1, "m"), mode.fact(j="j"))
    d.conclude(d.use("normal-determinant", n="n", m="m", W="W"), d.use("product-constant", z="n + 1", n="m"))


@referee.proof("unitary-condition")
def unitary_condition(d):
    """W may be replaced by I, each of whose modes is that of the scalar weight 1."""
    d.write("I = eye(m)", "N = delay(I, n)", "unit = delay(1, n)", LEVEL)
    d.have("singular_values(M) == singular_values(N)", d.use("unitary-gauge", n="n", m="m", U="W", X="I"))
    extreme_term(d, "min", lambda j: lowest(j, "I"), "q")
    unit_singular_value(d, "I", "q")
    d.have(
        "sigma_max(N)^2 == sigma_max(unit)^2 and sigma_min(N)^2 == sigma_min(unit)^2 and sigma_min(unit) > 0",
        d.use("hermitian-extremes", n="n", m="m", W="I"),
        d.use("level-bounds", n="n", j=1, x="sigma(I, q)"),
        d.use("scalar-extremes", n="n", w=1),
    )
    root = d.have("a == b", let="a, b in [0, oo)", assume="a^2 == b^2")
    d.have(
        "sigma_min(M) > 0 and cond(M) == cond(unit)",
        *(root(a=f"{end}(N)", b=f"{end}(unit)") for end in ("sigma_max", "sigma_min")),
    )
    d.have("0 < theta/2 < pi/2")
    d.have(
        "sin(theta/2) > 0 and cos(theta/2) > 0",
        *(d.use("sine-bounds", x=x) for x in ("theta/2", "pi/2 - theta/2")),
        d.use("angle-reflection", z="theta/2"),
    )
    d.have("cot(theta/2) > 0", d.use("cotangent", z="theta/2"))
    d.conclude(d.use("laplacian-condition", n="n"))
