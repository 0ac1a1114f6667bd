"""Determinants by expansion."""

from contextlib import contextmanager

from matrices import at, by_blocks, by_entries, place
from steps import same_terms


def table(entry, size):
    return f"matrix({entry}, (p, 1, {size}), (q, 1, {size}))"


def minor(entry, size):
    """The determinant of a table, which is 1 if the table is empty."""
    return f"(det({table(entry, size)}) if {size} >= 1 else 1)"


def same_minor(d, left, right, size):
    """The two entries plainly agree throughout the table."""
    tables = d.use("matrix-termwise", m=size, n=size, f=f"p, q: {left}", g=f"p, q: {right}")
    d.have(f"{minor(left, size)} == {minor(right, size)}", tables)


def expansion(d, entry):
    """Laplace's expansion, as its last term and the sum of the other terms `cofactor(k)`."""
    skipping = entry.format("p", "q if q < k else q + 1")
    d.write(f"cofactor(k) = (-1)^(n + k)*{entry.format('n', 'k')}*{minor(skipping, 'n - 1')}")
    whole = entry.format("p", "q")
    same_minor(d, entry.format("p", "q if q < n else q + 1"), whole, "n - 1")
    d.have("(-1)^(n + n) == 1", d.use("alternating-sign", n="n + n", k="n"))
    d.have(f"cofactor(n) == 1*{entry.format('n', 'n')}*{minor(whole, 'n - 1')}")
    laplace = d.use("laplace", n="n", f=f"p, q: {whole}")
    last = d.use("sum-last", a=1, b="n", f="k: cofactor(k)")
    d.have(f"det({table(whole, 'n')}) == sum(cofactor(k), k in 1..n - 1) + cofactor(n)", laplace, last)


def determinant_corner(d):
    for entry in ("f({0}, {1})", "f({1}, {0})"):
        vanishes, whole = f"all({entry.format('n', 'h')} == 0, h in 1..n - 1)", entry.format("p", "q")
        with d.block(f"{minor(whole, 'n')} == f(n, n)*{minor(whole, 'n - 1')}", assume=vanishes) as row:
            expansion(row, entry)
            same_terms(row, "cofactor(k)", "0", ["k in 1..n - 1"], at(d, vanishes, h="k"))
    with d.block(f"{minor('f(q, p)', 'k')} == D(k)", let="k in 1..") as transposed:
        with by_entries(transposed, table("f(q, p)", "k"), table("f(p, q)", "k") + ".T", "k", "k") as e:
            e.conclude(*(tabulated(d, "f(p, q)", "k", "j", "i"), tabulated(d, "f(q, p)", "k")))
        transposed.conclude(d.use("determinant-adjoint", A=table("f(p, q)", "k")))
    d.conclude(transposed.fact(k="n"), transposed.fact(k="n - 1"))


def tabulated(d, entry, size, i="i", j="j"):
    return d.use("matrix-entry", m=size, n=size, i=i, j=j, f=f"p, q: {entry}")


def continuant(d):
    """Two terms of Laplace's expansion are left, and the minor of the first has a lone corner."""
    vanishes = d.rule("instance", "all(f(n, h) == 0 and f(h, n) == 0, h in 1..n - 2)")
    expansion(d, "f({}, {})")
    same_terms(d, "cofactor(k)", "0", ["k in 1..n - 2"], vanishes(h="k"))
    with d.block("cofactor(n - 1) == -f(n, n - 1)*f(n - 1, n)*D(n - 2)", assume="n >= 2") as other:
        entry = "f(p, q if q < n - 1 else q + 1)"
        column = other.have("f(k, n) == 0", vanishes(h="k"), let="k in 1..n - 2")
        same_minor(other, entry, "f(p, q)", "n - 2")
        corner = d.use("determinant-corner", n="n - 1", f=f"p, q: {entry}")
        other.have(f"{minor(entry, 'n - 1')} == f(n - 1, n)*D(n - 2)", column, corner)
        other.have("(-1)^(n + (n - 1)) == -1", d.use("alternating-sign", n="n + (n - 1)", k="n - 1"))
        other.have("cofactor(n - 1) == (-1)*f(n, n - 1)*(f(n - 1, n)*D(n - 2))")
    d.conclude(d.use("sum-last", a=1, b="n - 1", f="k: cofactor(k)"))


def whole_table(d, A, size):
    with by_entries(d, table(f"{A}[p, q]", size), A, size, size) as e:
        e.conclude(tabulated(d, f"{A}[p, q]", size))


def determinant_triangular(d):
    whole_table(d, "A", "m")
    with d.block(
        f"{minor('A[p, q]', 't')} == prod(A[i, i], i in 1..t)", let="t in 0..m", induction="t"
    ) as step:
        step.conclude(
            at(d, "all(all(A[i, j] == 0, j in 1..i - 1), i in 1..m)", i="t"),
            d.use("determinant-corner", n="t", f="p, q: A[p, q]"),
            d.use("product-last", a=1, b="t", f="i: A[i, i]"),
            step.induction(t="t - 1"),
        )
    d.conclude(step.fact(t="m"))


def blocks(*parts):
    return "block([[{}, {}], [{}, {}]])".format(*parts)


def block_at(d, parts, i="i", j="j"):
    return d.use("block-entry", **dict(zip("ABCD", parts, strict=True)), i=i, j=j)


def times(d, left, right):
    """The product of two matrices of four blocks."""
    return d.use("block-product", **dict(zip("ABCDEFGK", (*left, *right), strict=True)))


def block_diagonal_determinant(d):
    """The last block and those before it make a block triangular matrix."""
    d.write(f"M(t) = {table('cell(p, q)', 't*n')}")
    with d.block("cell((t - 1)*n + a, (t - 1)*n + b) == F(t)[a, b]", let=["t in 1..", "a, b in 1..n"]) as own:
        own.have("before((t - 1)*n + a) == t - 1", place(d, "t", "n", "t", "a"))
        own.have("before((t - 1)*n + b) == t - 1", place(d, "t", "n", "t", "b"))
        own.have("before((t - 1)*n + a)*n == (t - 1)*n and before((t - 1)*n + b)*n == (t - 1)*n")
    side = d.have("iff(before(r) < t, r <= t*n)", let="r, t in integer")
    with d.block("det(M(t)) == prod(det(F(k)), k in 1..t)", let="t in 1..", induction="t") as step:
        with step.block("det(M(t)) == det(F(t))", assume="t == 1") as first:
            with by_entries(first, "M(1)", "F(1)", "n", "n") as e:
                e.conclude(tabulated(d, "cell(p, q)", "n"), own.fact(t=1, a="i", b="j"))
            first.have("t*n == 1*n")
        with step.block("det(M(t)) == det(M(t - 1))*det(F(t))", assume="t >= 2") as later:
            later.write("u = (t - 1)*n")
            later.have("u >= 1", place(d, "t - 1", "n", 1, 1))
            parts = "M(t - 1)", "zeros(u, n)", "zeros(n, u)", "F(t)"
            with by_entries(later, "M(t)", blocks(*parts), "t*n", "t*n") as e:
                e.conclude(
                    block_at(d, parts),
                    *(tabulated(d, "cell(p, q)", size) for size in ("t*n", "u")),
                    *(side(r=r, t="t - 1") for r in "ij"),
                    own.fact(t="t", a="i - u", b="j - u"),
                )
            later.conclude(d.use("block-triangular", A="M(t - 1)", B="zeros(u, n)", D="F(t)"))
        last = d.use("product-last", a=1, f="k: det(F(k))")
        step.conclude(step.induction(t="t - 1"), last(b="t"), last(b=0))
    with d.block("defined(cell(r, s))", let="r, s in 1..m*n") as inside:
        for r in "rs":
            inside.have(
                f"1 <= {r} - before({r})*n <= n", side(r=r, t=f"before({r})"), side(r=r, t=f"before({r}) + 1")
            )
    d.have(f"defined({table('cell(p, q)', 'm*n')})", inside.fact, place(d, "m", "n", 1, 1))
    d.conclude(step.fact(t="m"))


@contextmanager
def block_diagonal(d, X, part, m="m", n="n"):
    """det(X) is the product over i of det(part). The steps inside show that these are its only blocks."""
    d.write(f"part(i) = {part}", f"before(r) = floor((r - 1)/{n})")
    cell = f"part(before(p) + 1)[p - before(p)*{n}, q - before(q)*{n}] if before(p) == before(q) else 0"
    with by_blocks(d, X, table(cell, f"{m}*{n}"), m, m, n, n) as e:
        e.have(
            "before(r) == i - 1 and before(s) == j - 1", place(d, m, n, "i", "a"), place(d, m, n, "j", "b")
        )
        e.have(f"r - before(r)*{n} == a and s - before(s)*{n} == b")
        e.have("part(before(r) + 1) == part(i)", d.rule("congruence", "part(before(r) + 1) == part(i)"))
        with e.block(f"({X})[r, s] == (part(i)[a, b] if i == j else 0)") as entry:
            yield entry
        e.conclude(tabulated(d, cell, f"{m}*{n}", "r", "s"))
    product = d.use("block-diagonal-determinant", m=m, n=n, F="i: part(i)")
    d.have(f"det({X}) == prod(det(part(i)), i in 1..{m})", product)
