"""The closed forms for normal and unitary W. By its polar form, a normal W acts as its Hermitian modulus."""

import referee

from .general_dominance import attain, between, squared
from .modes import LEVEL, listed_by_modes


def as_hermitian(d, shift):
    """The Gram matrices A of W and B of its modulus H have one characteristic polynomial, here at `shift`."""
    d.write("H = absm(W)", "N = delay(H, n)", "B = N*N.H")
    states = (
        "n*m >= 1 and singular_values(W) == singular_values(H) and singular_values(M) == singular_values(N)"
    )
    d.have(states, "normal-as-hermitian")
    states = f"prod(eig(A, i) - {shift}, (i, 1, n*m)) == prod(eig(B, i) - {shift}, (i, 1, n*m))"
    d.have(states, squared(d, "i", "M"), squared(d, "i", "N"))


@referee.proof("normal-as-hermitian")
def normal_as_hermitian(d):
    d.write("U = (W - H)*pinv(H) + eye(m)")
    invariance = d.use("unitary-invariance", A="H", U="U", V="eye(m)")
    d.conclude(d.use("normal-polar", A="W"), invariance, d.use("unitary-gauge", X="H"))


@referee.proof("normal-characteristic")
def normal_characteristic(d):
    as_hermitian(d, "z")
    d.conclude(d.use("hermitian-characteristic", W="H"))


@referee.proof("normal-eigenvalues")
def normal_eigenvalues(d):
    d.have("n*m >= 1")
    listed_by_modes(d, "normal-characteristic")


@referee.proof("normal-determinant")
def normal_determinant(d):
    as_hermitian(d, 0)
    d.have("det(A) == det(B)", "eigenvalue-totals")
    d.conclude(d.use("hermitian-determinant", W="H"))


@referee.proof("unitary-volume")
def unitary_volume(d):
    d.have("sigma_max(W) == 1 == sigma_min(W)", "isometry-singular-values")
    ones = between(d, "j"), d.use("sum-termwise", g="k: 1")
    each = d.have("sum(sigma(W, j)^(2*k), (k, 0, n)) == n + 1", *ones, let="j in 1..m")
    d.conclude("normal-determinant", d.use("product-constant", z="n + 1", n="m"), each)


@referee.proof("unitary-condition")
def unitary_condition(d):
    """W may be replaced by I, each of whose modes is that of the scalar weight 1."""
    d.write("I = eye(m)", "N = delay(I, n)", "unit = delay(1, n)", LEVEL)
    d.have("singular_values(M) == singular_values(N)", "unitary-like-identity")
    attain(d, "min", "level(sigma(I, j), n)")
    d.have("sigma(I, p) == 1 and sigma_max(I) == 1", "isometry-singular-values", between(d, "p", "I"))
    d.have(
        "sigma_max(N)^2 == sigma_max(unit)^2 and sigma_min(N)^2 == sigma_min(unit)^2 and sigma_min(unit) > 0",
        d.use("hermitian-extremes", W="I"),
        d.use("level-bounds", j=1, x="sigma(I, p)"),
        d.use("scalar-extremes", w=1),
    )
    root = d.have("a == b", let="a, b in [0, oo)", assume="a^2 == b^2")
    roots = (root(a=f"{end}(N)", b=f"{end}(unit)") for end in ("sigma_max", "sigma_min"))
    d.have("sigma_min(M) > 0 and cond(M) == cond(unit)", *roots)
    d.have("0 < theta/2 < pi/2")
    d.have("sin(theta/2) > 0 and cos(theta/2) > 0", d.use("wave-signs", x="theta/2"))
    d.have("cot(theta/2) > 0", "cotangent")
    d.conclude(d.use("laplacian-condition", n="n"))
