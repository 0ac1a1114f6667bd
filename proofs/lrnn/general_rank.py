"""The Gram matrix and the rank of the delay matrix, and the recovery of states, for an arbitrary weight."""

import referee

from .blocks import block_of, blocks_ascend, mixed, name_the_blocks, orthonormal_shifts, shifts_add


@referee.proof("delay-block-row")
def delay_block_row(d):
    name_the_blocks(d)
    d.write("v = shift(i, 1, n + 1)")
    d.have("W*row(i + 1, n + 1) == kron(v, W)", mixed(d, "eye(1)", "W", "v", "eye(m)"), "kron-unit")
    d.have(
        "row(i, n)*kron(E, eye(m)) + row(i, n)*kron(F, W) == row(i, n + 1) + kron(v, W)",
        "kron-product",
        *(shifts_add(d, "i - 1", c, 1, "n", "n + 1") for c in (0, 1)),
    )


@referee.proof("delay-block-column")
def delay_block_column(d):
    name_the_blocks(d)
    d.write("u = shift(j - 1, 1, n + 1)", "v = shift(j - 2, 1, n)", "V = W.H")
    d.have("V*row(j - 1, n) == kron(v, V)", mixed(d, "eye(1)", "V", "v", "eye(m)"), d.use("kron-unit", A="V"))
    d.have(
        "row(j, n + 1)*kron(E.H, eye(m)) + row(j, n + 1)*kron(F.H, V) == row(j, n) + kron(v, V)",
        "kron-product",
        "shift-adjoint",
        *(shifts_add(d, "j - 1", c, 1, "n + 1", "n") for c in (0, -1)),
    )
    d.conclude("kron-adjoint")


@referee.proof("shift-bands")
def shift_bands(d):
    d.have("shift(1, n, n) == tridiag(0, 1, 0, n) and shift(1, n, n).H == tridiag(0, 0, 1, n)")
    d.have("F*E.H == shift(1, n, n)", "shift-adjoint", shifts_add(d, 1, 0, "n", "n + 1", "n"))


@referee.proof("block-gram")
def block_gram(d):
    """E and F have orthonormal rows, and F E* is the band above the diagonal."""
    name_the_blocks(d)
    expanded = d.use("pencil-gram", P="F", Q="E", X="W", Y="eye(m)")
    diagonal = d.use("kron-sum", A="W*W.H", B="eye(m)", C="eye(n)")
    d.conclude(expanded, *orthonormal_shifts(d), d.use("shift-bands", n="n"), diagonal)


@referee.proof("delay-triangular")
def delay_triangular(d):
    name_the_blocks(d)
    d.write("J = shift(0, n + 1, n)", "N = shift(1, n, n)", "T = eye(n*m) + kron(N, W)")
    d.have(
        "kron(E, eye(m))*kron(J, eye(m)) + kron(F, W)*kron(J, eye(m)) == T",
        "kron-product",
        *(shifts_add(d, c, 0, "n", "n + 1", "n") for c in (0, 1)),
        d.use("shift-identity", p="n"),
        d.use("kron-identity", m="n", n="m"),
    )
    ascend = blocks_ascend(d)
    with d.block("kron(N, W)[r, c] == 0", let=["r in 1..n*m", "c in 1..r"]) as cell:
        block_of(cell, "a", "r")
        block_of(cell, "b", "c")
        cell.have("N[a, b] == 0", ascend(u="a", v="b - 1"))
        cell.conclude(d.use("kron-entry", A="N", B="W", i="a", j="b", k="r - (a - 1)*m", l="c - (b - 1)*m"))
    d.have(
        "prod(T[i, i], (i, 1, n*m)) == 1", cell.fact(r="i", c="i"), d.use("product-constant", z=1, n="n*m")
    )
    d.conclude(d.use("determinant-triangular", A="T"), cell.fact(r="i", c="j"))


@referee.proof("full-row-rank")
def full_row_rank(d):
    name_the_blocks(d)
    d.write("J = kron(shift(0, n + 1, n), eye(m))")
    d.have("rank(M*J) == n*m", "delay-triangular", "rank-determinant")
    d.conclude(d.use("rank-product", A="M", B="J"), "rank-gram")


@referee.proof("delay-nonsingular")
def delay_nonsingular(d):
    d.conclude("full-row-rank", "rank-gram", "rank-determinant", "rank-singular-values")


@referee.proof("invertible-37")
@referee.proof("invertible-38")
@referee.proof("invertible-38-squared")
@referee.proof("invertible-39")
def invertible(d):
    """Theorem 3.25 needs none of its hypotheses."""
    d.conclude("delay-nonsingular")


@referee.proof("scalar-rank")
@referee.proof("hermitian-rank")
@referee.proof("unitary-rank")
@referee.proof("sufficient-for-rank")
def rank_of_special_weights(d):
    d.conclude("full-row-rank")


@referee.proof("pseudo-inverse-injective")
def pseudo_inverse_injective(d):
    d.write("A = M*M.H")
    d.have("A*inv(A) == eye(n*m)", "delay-nonsingular")
    d.have("M*pinv(M) == M*pinv(M)*A*inv(A) == A*inv(A)", d.use("penrose", A="M"))


@referee.proof("state-recovery-least-norm")
def least_norm(d):
    d.conclude(d.use("pseudo-inverse-injective", W="-W"))


@referee.proof("state-recovery-repair")
def state_recovery(d):
    d.conclude(d.use("penrose", A="M"))


@referee.proof("stacked-recurrence")
def stacked_recurrence(d):
    name_the_blocks(d)
    d.write("Phi = delay(-W, n)*Psi")
    ascend, slices = blocks_ascend(d), d.use("block-row-slice", n="n + 1", m="m", X="Psi")
    d.have("m <= j*m <= n*m", ascend(u=1, v="j"), ascend(u="j", v="n"))
    d.have(
        "row(j, n)*Phi == row(j, n + 1)*Psi - W*row(j + 1, n + 1)*Psi",
        d.use("delay-block-row", W="-W", i="j"),
    )
    d.conclude(slices(n="n", X="Phi", i="j"), slices(i="j"), slices(i="j + 1"))
