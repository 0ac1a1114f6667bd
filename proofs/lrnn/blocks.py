"""Shifted identities, Kronecker products and block rows: the tools of the proofs for an arbitrary weight."""

import referee


def name_the_blocks(d):
    """The delay matrix is kron(E, I) + kron(F, W), and row(i, n) selects the i-th of n block rows."""
    d.write(
        "shift(c, p, q) = matrix(1 if j == i + c else 0, (i, 1, p), (j, 1, q))",
        "row(i, n) = kron(shift(i - 1, 1, n), eye(m))",
        "E = shift(0, n, n + 1)",
        "F = shift(1, n, n + 1)",
    )


def shifts_add(d, a, b, p, q, r):
    return d.use("shift-product", a=a, b=b, p=p, q=q, r=r)


def orthonormal_shifts(d):
    """E*E.H == eye(n) and F*F.H == eye(n)"""
    return [d.use("shift-orthonormal", p="n", q="n + 1", c=c) for c in (0, 1)]


def mixed(d, A, B, C, D):
    """kron(A, B)*kron(C, D) == kron(A*C, B*D)"""
    return d.use("kron-product", A=A, B=B, C=C, D=D)


def kron_of_zero(d, zero):
    """kron(zero, I) vanishes, being its own double."""
    return d.use("kron-sum", A=zero, B=zero, C="eye(m)")


def stacked(d, size, first, last, place="{}"):
    """The block rows of the sum of row(place(k), size).H*part(k) are the abbreviation `part`."""
    i, k = place.format("i"), place.format("k")
    return d.have(
        f"row({i}, {size})*sum(row({k}, {size}).H*part(k), (k, {first}, {last})) == part(i)",
        d.use(
            "matrix-sum-single", a=first, b=last, c="i", F=f"k: row({i}, {size})*row({k}, {size}).H*part(k)"
        ),
        *(d.use("block-rows-orthonormal", n=size, m="m", i=i, j=j) for j in (i, k)),
        let=f"i in {first}..{last}",
    )


@referee.proof("shift-selects")
def shift_selects(d):
    d.conclude("product-entry", d.use("sum-single", c="i + c"))


@referee.proof("shift-product")
def shift_product(d):
    d.conclude("shift-selects")


@referee.proof("shift-adjoint")
@referee.proof("shift-identity")
@referee.proof("mode-parts")
def by_entries(d):
    d.conclude()


@referee.proof("shift-orthonormal")
def shift_orthonormal(d):
    d.conclude("shift-adjoint", shifts_add(d, "c", "-c", "p", "q", "p"), "shift-identity")


@referee.proof("pencil-gram")
def pencil_gram(d):
    terms = [("P", "X"), ("Q", "Y")]
    d.conclude("kron-adjoint", *(mixed(d, a, b, f"{c}.H", f"{e}.H") for a, b in terms for c, e in terms))


@referee.proof("block-index")
def block_index(d):
    digits = d.use("digits-in-range", N="m", P="n", t="r - 1")
    d.conclude(digits, d.use("any-instance", c="floor((r - 1)/m) + 1"))


def block_of(d, index, r, count="n"):
    """Name the block in which row or column r lies."""
    within = f"({index} - 1)*m < {r} <= {index}*m"
    return d.choose(f"{index} in 1..{count}", within, d.use("block-index", n=count, m="m", r=r))


def blocks_ascend(d):
    return d.have("u*m <= v*m", let="u, v in integer", assume="u <= v")


@referee.proof("shift-blocks")
def shift_blocks(d):
    apart = d.have("iff(u*m + k == v*m + l, u == v and k == l)", let=["u, v in integer", "k, l in 1..m"])
    d.write("S = shift(c, p, n)")
    states = "kron(S, eye(m))[i, j] == shift(c*m, p*m, n*m)[i, j]"
    with d.block(states, let=["i in 1..p*m", "j in 1..n*m"]) as entry:
        block_of(entry, "a", "i", "p")
        block_of(entry, "b", "j")
        entry.write("k = i - (a - 1)*m", "l = j - (b - 1)*m")
        entry.have("iff(j == i + c*m, b == a + c and l == k)", apart(u="a + c", v="b"))
        entry.have("S[a, b]*eye(m)[k, l] == (eye(m)[k, l] if b == a + c else 0)")
        entry.conclude(d.use("kron-entry", A="S", B="eye(m)", i="a", j="b", k="k", l="l"))
    d.conclude(entry.fact, d.use("entrywise", A="kron(S, eye(m))", B="shift(c*m, p*m, n*m)"))


@referee.proof("leading-slice")
def leading_slice(d):
    selects = d.use("shift-selects", c=0, p="p")
    d.conclude(selects(X="X*shift(0, p, q).H", i="i", j="j"), selects(X="X.H", i="j", j="i"))


@referee.proof("block-row-slice")
def block_row_slice(d):
    ascend = blocks_ascend(d)
    d.write("S = shift((i - 1)*m, m, n*m)")
    d.have("0 <= (i - 1)*m and i*m <= n*m", ascend(u=1, v="i"), ascend(u="i", v="n"))
    d.have("S*X == X[(i - 1)*m + 1:i*m, 1:q]", "shift-selects")
    d.conclude(d.use("shift-blocks", c="i - 1", p=1))


@referee.proof("block-rows-decide")
def block_rows_decide(d):
    ascend = blocks_ascend(d)
    with d.block("X[r, j] == Y[r, j]", let=["r in 1..n*m", "j in 1..q"]) as cell:
        block_of(cell, "b", "r")
        cell.have("0 <= (b - 1)*m and b*m <= n*m", ascend(u=1, v="b"), ascend(u="b", v="n"))
        entry = d.use("slice-entry", a="(b - 1)*m + 1", b="b*m", c=1, d="q", i="r - (b - 1)*m", j="j")
        cell.conclude(*(d.use("block-row-slice", X=Z, i="b") for Z in "XY"), entry(A="X"), entry(A="Y"))
    d.conclude(cell.fact, d.use("entrywise", A="X", B="Y"))


@referee.proof("block-row-outside")
def block_row_outside(d):
    d.have("shift(r - 1, 1, n) == zeros(1, n)")
    d.conclude(kron_of_zero(d, "zeros(1, n)"))


@referee.proof("block-rows-orthonormal")
def block_rows_orthonormal(d):
    d.write("u = shift(i - 1, 1, n)", "v = shift(j - 1, 1, n)", "overlap = shift(i - j, 1, 1)")
    d.have("u*v.H == overlap", "shift-adjoint", shifts_add(d, "i - 1", "1 - j", 1, "n", 1))
    product = mixed(d, "u", "eye(m)", "v.H", "eye(m)")
    d.have("row(i, n)*row(j, n).H == kron(overlap, eye(m))", "kron-adjoint", product)
    d.have("overlap == eye(1) if i == j else overlap == zeros(1, 1)")
    d.have("kron(zeros(1, 1), eye(m)) == zeros(m, m)", kron_of_zero(d, "zeros(1, 1)"))
    d.conclude(d.use("kron-unit", A="eye(m)"))


@referee.proof("block-rows-complete")
def block_rows_complete(d):
    d.write("part(k) = row(k, n)", "X = sum(row(k, n).H*row(k, n), (k, 1, n))")
    d.conclude(stacked(d, "n", 1, "n"), d.use("block-rows-decide", Y="eye(n*m)"))


@referee.proof("last-block-row")
def last_block_row(d):
    name_the_blocks(d)
    d.write("e = shift(n, 1, n + 1)")
    d.have("shift(0, n + 1, n)*E + shift(-n, n + 1, 1)*e == eye(n + 1)", "shift-selects")
    d.have("E.H*E + e.H*e == eye(n + 1)", "shift-adjoint")
    d.conclude(
        "kron-adjoint",
        *(mixed(d, f"{X}.H", "eye(m)", X, "eye(m)") for X in "Ee"),
        d.use("kron-sum", A="E.H*E", B="e.H*e", C="eye(m)"),
        d.use("kron-identity", m="n + 1", n="m"),
    )
