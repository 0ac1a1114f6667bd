"""Matrices with at most four rows and columns, written out."""

from itertools import combinations, product

from multisets import ordered


def short_sum(d):
    d.conclude(*(d.use("sum-last", f="k: f(k)", a=1, b=b) for b in range(5)))


def short_product_entry(d):
    same = d.have("x*y == u*v", let="x, y, u, v in complex", assume=["x == u", "y == v"])
    for k in range(1, 5):
        x, y = f"A[i, {k}]", f"B[{k}, j]"
        hints = same(x=x, y=y, u=f"a{k}", v=f"b{k}"), d.use("multiply", a=f"a{k}", b=0, c=f"b{k}")
        d.have(f"({x}*{y} if p >= {k} else 0) == a{k}*b{k}", *hints, assume=f"has({k}, a{k}, b{k})")
    terms = d.use("short-sum", n="p", f="k: A[i, k]*B[k, j]")
    d.conclude(terms, d.use("product-entry", A="A", B="B", i="i", j="j"))


def short_trace(d):
    d.conclude(d.use("trace-entries", A="A"), d.use("short-sum", n="m", f="k: A[k, k]"))


def literal(lines):
    return "[" + ", ".join(f"[{', '.join(line)}]" for line in lines) + "]"


def cofactors(lines):
    """Along the last row: the sign, the entry and the minor of each term."""
    for k, entry in enumerate(lines[-1]):
        yield (-1) ** (len(lines) + k + 1), entry, [line[:k] + line[k + 1 :] for line in lines[:-1]]


def expansion(lines):
    if len(lines) == 1:
        return lines[0][0]
    return " + ".join(f"({sign})*{entry}*({expansion(minor)})" for sign, entry, minor in cofactors(lines))


def by_laplace(d, n):
    lines = [[f"a{i}{j}" for j in range(1, n + 1)] for i in range(1, n + 1)]
    d.write(f"L = {literal(lines)}")
    d.write(f"minor(k) = matrix(L[i, j if j < k else j + 1], (i, 1, {n} - 1), (j, 1, {n} - 1))")
    entries = d.rule("literal", "L")

    def same(left, right, size, f, *hints):
        places = product(range(1, size + 1), repeat=2)
        cells = [d.use("matrix-entry", m=size, n=size, i=i, j=j, f=f) for i, j in places]
        d.have(f"{left} == {right}", entries, *cells, *hints, d.use("entrywise", A=left, B=right))

    for k, (_, entry, minor) in enumerate(cofactors(lines), 1):
        f, value = f"i, j: L[i, j if j < {k} else j + 1]", expansion(minor)
        if n == 2:
            hints = entries, d.use("matrix-entry", m=1, n=1, i=1, j=1, f=f)
            d.have(f"det(minor({k})) == {value}", *hints, d.use("determinant-scalar", A=f"minor({k})"))
        else:
            same(f"minor({k})", literal(minor), n - 1, f, d.rule("literal", literal(minor)))
            names = {f"a{i}{j}": x for i, line in enumerate(minor, 1) for j, x in enumerate(line, 1)}
            d.have(f"det(minor({k})) == {value}", d.use(f"determinant-of-size-{n - 1}", **names))
        d.have(f"L[{n}, {k}] == {entry}", entries)
        d.have(f"L[{n}, {k}]*det(minor({k})) == {entry}*({value})")
    same(f"matrix(L[i, j], (i, 1, {n}), (j, 1, {n}))", "L", n, "i, j: L[i, j]")
    terms = d.use("short-sum", n=n, f=f"k: (-1)^({n} + k)*L[{n}, k]*det(minor(k))")
    d.conclude(d.use("laplace", n=n, f="i, j: L[i, j]"), terms)


def determinant_of_size_2(d):
    by_laplace(d, 2)


def determinant_of_size_3(d):
    by_laplace(d, 3)


def determinant_of_size_4(d):
    by_laplace(d, 4)


def inverse_by_adjugate(d):
    d.have("1/c*c == 1")
    d.chain("A*(1/c*B)", "== 1/c*(A*B)", "== 1/c*(c*eye(m))", "== (1/c*c)*eye(m)", "== 1*eye(m)")
    d.have("det(A) != 0 and inv(A) == 1/c*B", d.use("inverse-unique", A="A", B="1/c*B"))


def by_eigenvalues(d, n):
    """The traces of the powers and the determinant, in the eigenvalues."""
    values = [f"eig(A, {j})" for j in range(1, n + 1)]
    for k in range(1, n):
        hints = d.use("spectral-mapping-power", A="A", k=k), d.use("short-sum", n=n, f=f"j: eig(A, j)^{k}")
        d.have(f"tr(A^{k}) == {' + '.join(f'{x}^{k}' for x in values)}", *hints)
    for b in range(n + 1):
        steps = [d.use("product-last", f="j: eig(A, j)", a=1, b=b)]
        d.have(f"prod(eig(A, j), j in 1..{b}) == {'*'.join(['1', *values[:b]])}", *steps)
    d.have(f"det(A) == {'*'.join(values)}", d.use("eigenvalue-totals", A="A"))
    return values


def by_signs(d, n):
    """The coefficients of the characteristic polynomial alternate just when no root is negative."""

    def symmetric(values):
        return [" + ".join("*".join(some) for some in combinations(values, k)) for k in range(1, n + 1)]

    xs, es = [f"x{k}" for k in range(n)], [f"e{k}" for k in range(1, n + 1)]
    signs = " and ".join(f"{e} >= 0" for e in symmetric(xs))
    forward = d.have(signs, let=f"{', '.join(xs)} in [0, oo)")
    polynomial = " + ".join(f"{e}*(-x)^{n - k}" for k, e in enumerate(["1", *es]))
    backward = d.have(f"{polynomial} > 0", let=["x in (-oo, 0)", f"{', '.join(es)} in [0, oo)"])
    values = by_eigenvalues(d, n)
    if n > 2:
        d.have(f"tr(A)^2 == ({' + '.join(values)})^2")
    if n > 3:
        d.have(f"tr(A)^3 == ({' + '.join(values)})^3")
        d.have(f"tr(A)*tr(A^2) == ({' + '.join(values)})*({' + '.join(f'{x}^2' for x in values)})")
    d.conclude(
        forward(**dict(zip(xs, values, strict=True))),
        backward(x=values[-1], **dict(zip(es, symmetric(values), strict=True))),
        d.use("semidefinite", A="A"),
        *(ordered(d, "A", j, n) for j in range(1, n)),
    )


def semidefinite_of_size_2(d):
    by_signs(d, 2)


def semidefinite_of_size_3(d):
    by_signs(d, 3)


def semidefinite_of_size_4(d):
    by_signs(d, 4)


def eigenvalues_of_size_2(d):
    by_eigenvalues(d, 2)
    d.have("tr(A)^2 - 4*det(A) == (eig(A, 1) - eig(A, 2))^2")
    root = d.have("sqrt(x^2) == x", d.use("real-root", x="x^2"), let="x in [0, oo)")
    d.conclude(root(x="eig(A, 1) - eig(A, 2)"), ordered(d, "A", 1, 2))
