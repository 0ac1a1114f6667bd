"""Eigenvalues and singular values, and vectors that have the same values in some order."""

from contextlib import contextmanager

from determinants import block_at, block_diagonal, blocks, times
from matrices import at, by_entries, kron_at, one_term, place, product_at, sum_at_most, term_by_term


def squares(d, x, y):
    """Numbers that are not negative are in the order of their squares."""
    return d.use("power-monotone", x=x, y=y, p=2), d.use("power-monotone", x=y, y=x, p=2)


def ordered(d, A, j, k):
    return d.use("eigenvalues-ordered", A=A, j=j, k=k)


def squared(d, A, j):
    return d.use("singular-values-squared", A=A, j=j)


def in_any_order(d, u, v, term):
    """Sums and products of `term`, in which {} stands for an entry, are the same along u as along v."""
    return d.use(
        "same-values-totals", u=u, v=v, f="t: " + term.format(f"{u}[t]"), g="t: " + term.format(f"{v}[t]")
    )


def listed(d, name, entry, size="m"):
    """Names the vector with this i-th entry, and gives the fact that it has it."""
    d.write(f"{name} = matrix({entry}, (i, 1, {size}), (l, 1, 1))")
    return d.have(f"{name}[i] == {entry}", "matrix-entry", let=f"i in 1..{size}")


@contextmanager
def by_roots(d, X, root):
    """X has the entries `root` of v for eigenvalues. The steps inside factorise det(X - k*I) over them."""
    entry = listed(d, "v", root)
    with d.block(f"det({X} - k*eye(m)) == prod(v[i] - k, i in 1..m)", let="k in 1..m") as polynomial:
        term_by_term(polynomial, "prod", "v[i] - k", f"{root} - k", "i in 1..m", entry(i="i"))
        yield polynomial, entry
    falls = f"implies(all(v[i] >= v[i + 1], i in 1..m - 1), eigenvalues({X}) == v)"
    d.have(
        f"same_values(eigenvalues({X}), v) and {falls}",
        polynomial.fact,
        d.use("eigenvalues-by-roots", A=X, v="v"),
    )


def in_that_order(d, X, entry, j, *hints):
    """After `by_roots`: by the hints v[i] >= v[i + 1], so the j-th eigenvalue of X is v[j]."""
    falls = d.have("v[i] >= v[i + 1]", entry(i="i"), entry(i="i + 1"), *hints, let="i in 1..m - 1")
    d.have(f"eig({X}, {j}) == v[{j}]", falls)
    return entry(i=j)


def same_values_equivalence(d):
    """Lists have the same values just when they are the roots of the same polynomial."""
    for x, y, known in (("u", "u", ""), ("u", "v", "vu"), ("v", "u", "uv"), ("u", "w", "uv vw")):
        pairs = known.split()
        with d.block(f"same_values({x}, {y})", assume=[f"same_values({a}, {b})" for a, b in pairs]) as same:
            totals = (in_any_order(d, a, b, "{} - k") for a, b in pairs)
            equal = same.have(
                f"prod({x}[j] - k, j in 1..m) == prod({y}[j] - k, j in 1..m)", *totals, let="k in 1..m"
            )
            same.conclude(equal, d.use("same-values-by-roots", u=x, v=y))


def same_values_member(d):
    for x, y in ("uv", "vu"):
        vanishes = (d.use("product-zero", a=1, b="m", f=f"k: {z}[k] - {x}[j]") for z in "uv")
        d.have(
            f"any({y}[k] - {x}[j] == 0, k in 1..m)",
            at(d, f"any({x}[k] - {x}[j] == 0, k in 1..m)", k="j"),
            in_any_order(d, "u", "v", f"{{}} - {x}[j]"),
            *vanishes,
        )


def falling_count(d):
    d.write("count(s) = sum(1 if v[k] > t else 0, k in 1..s)")
    last = d.use("sum-last", a=1, f="k: 1 if v[k] > t else 0")
    with d.block(
        "count(s) <= s and (v[s] <= t or count(s) == s) and implies(j <= s, iff(v[j] > t, j <= count(s)))",
        let="s in 1..m",
        induction="s",
    ) as step:
        falls = at(d, "all(v[k] >= v[k + 1], k in 1..m - 1)", k="s - 1")
        step.conclude(step.induction(s="s - 1"), last(b="s"), last(b=0), falls)
    d.conclude(step.fact(s="m"))


def same_values_sorted(d):
    """Equally many entries of each list exceed any bound."""
    falls = "all(u[k] >= u[k + 1] and v[k] >= v[k + 1], k in 1..m - 1)"
    each = [d.have(f"{x}[i] >= {x}[i + 1]", at(d, falls, k="i"), let="i in 1..m - 1") for x in "uv"]
    with d.block("iff(u[i] > bound, v[i] > bound)", let=["i in 1..m", "bound in real"]) as exceed:
        counts = (d.use("falling-count", v=x, t="bound", j="i") for x in "uv")
        exceed.conclude(*each, *counts, in_any_order(d, "u", "v", "1 if {} > bound else 0"))
    with by_entries(d, "u", "v", "m", 1) as e:
        e.conclude(exceed.fact(i="i", bound="u[i]"), exceed.fact(i="i", bound="v[i]"))


def linear_determinant(d):
    d.write("e = eigenvalues(A)")
    reflexive = d.use("same-values-equivalence", u="e", v="e", w="e")
    d.have("same_values(eigvals(A), e)", d.use("hermitian-spectrum", A="A", v="e"), reflexive)
    statement = "det(b*A + c*eye(m)) == prod(b*e[j] + c, j in 1..m)"
    with d.block(statement, assume="b == 0") as constant:
        term_by_term(constant, "prod", "b*e[j] + c", "c", "j in 1..m")
        constant.have("det(b*A + c*eye(m)) == det(0*A + c*eye(m))")
        constant.have("det(eye(m)) == 1", d.use("determinant-identity", m="m"))
        constant.have("det(c*eye(m)) == c^m*1", d.use("determinant-scale", c="c", A="eye(m)"))
        constant.conclude(d.use("product-constant", n="m", z="c"))
    with d.block(statement, assume="b != 0") as linear:
        divided = d.use("divide", a="1/b*(-c)", b="b", c="-c")
        linear.choose(
            "z in complex", "b*z == -c", at(d, "any(b*z == -c, z in complex)", z="1/b*(-c)"), divided
        )
        linear.have("b*A + c*eye(m) == b*A + (-b*z)*eye(m)")
        linear.have(
            "det(A - z*eye(m)) == prod(e[j] - z, j in 1..m)",
            d.use("characteristic-polynomial", A="A", v="e", z="z"),
        )
        term_by_term(linear, "prod", "b*e[j] + c", "b*(e[j] - z)", "j in 1..m")
        linear.conclude(
            d.use("determinant-scale", c="b", A="A - z*eye(m)"),
            d.use("product-split", a=1, b="m", f="j: b", g="j: e[j] - z"),
            d.use("product-constant", n="m", z="b"),
        )


def quadratic_determinant(d):
    """Completing the square splits 4*a times the quadratic into two linear factors."""
    d.write("Q = a*A^2 + b*A + c*eye(m)", "q(j) = a*eig(A, j)^2 + b*eig(A, j) + c")
    with d.block("det(Q) == prod(q(j), j in 1..m)", assume="a == 0") as linear:
        term_by_term(linear, "prod", "q(j)", "b*eig(A, j) + c", "j in 1..m")
        linear.have("det(Q) == det(0*A^2 + b*A + c*eye(m))")
        linear.conclude(d.use("linear-determinant", A="A", b="b", c="c"))
    with d.block("det(Q) == prod(q(j), j in 1..m)", assume="a != 0") as split:
        split.write(
            "w = sqrt(b^2 - 4*a*c)", "F(s) = 2*a*A + (b + s)*eye(m)", "f(s, j) = 2*a*eig(A, j) + (b + s)"
        )
        split.have("b^2 - w^2 == 4*a*c", d.use("square-root", z="b^2 - 4*a*c"))
        split.have("4*a*(a*A^2 + b*A) + (4*a*c)*eye(m) == 4*a*(a*A^2 + b*A) + (b^2 - w^2)*eye(m)")
        term_by_term(split, "prod", "f(w, j)*f(-w, j)", "4*a*q(j)", "j in 1..m")
        factors = (d.use("linear-determinant", A="A", b="2*a", c=f"b + {s}") for s in ("w", "(-w)"))
        split.chain(
            "(4*a)^m*det(Q)",
            ("== det(4*a*Q)", d.use("determinant-scale", c="4*a", A="Q")),
            ("== det(F(w))*det(F(-w))", d.use("determinant-product", A="F(w)", B="F(-w)")),
            ("== prod(f(w, j), j in 1..m)*prod(f(-w, j), j in 1..m)", *factors),
            (
                "== prod(4*a*q(j), j in 1..m)",
                d.use("product-split", a=1, b="m", f="j: f(w, j)", g="j: f(-w, j)"),
            ),
            (
                "== (4*a)^m*prod(q(j), j in 1..m)",
                d.use("product-split", a=1, b="m", f="j: 4*a", g="j: q(j)"),
                d.use("product-constant", n="m", z="4*a"),
            ),
        )
        split.have("(4*a)^m*(det(Q) - prod(q(j), j in 1..m)) == 0")
        cancel = d.use("zero-product", a="(4*a)^m", b="det(Q) - prod(q(j), j in 1..m)")
        split.conclude(cancel, d.use("power-nonzero", z="4*a", p="m"))


def eigenvalues_by_roots(d):
    d.write("e = eigenvalues(A)")
    equal = d.have(
        "prod(e[j] - k, j in 1..m) == prod(v[j] - k, j in 1..m)",
        d.use("linear-determinant", A="A", b=1, c="-k"),
        at(d, "all(det(A - t*eye(m)) == prod(v[j] - t, j in 1..m), t in 1..m)", t="k"),
        let="k in 1..m",
    )
    d.have("same_values(e, v)", equal, d.use("same-values-by-roots", u="e", v="v"))
    falls = "all(v[j] >= v[j + 1], j in 1..m - 1)"
    with d.block("e == v", assume=falls) as same:
        hints = at(d, falls, j="i"), ordered(d, "A", "i", "i + 1")
        both = same.have("e[i] >= e[i + 1] and v[i] >= v[i + 1]", *hints, let="i in 1..m - 1")
        same.conclude(both, d.use("same-values-sorted", u="e", v="v"))


def eigenvalues_scaled(d):
    with by_roots(d, "c*A", "c*eig(A, i)") as (polynomial, entry):
        polynomial.conclude(d.use("linear-determinant", A="A", b="c", c="-k"))
    falls = d.have("c*eig(A, i) >= c*eig(A, i + 1)", ordered(d, "A", "i", "i + 1"), let="i in 1..m - 1")
    d.conclude(in_that_order(d, "c*A", entry, "j", falls(i="i")))


def eigenvalues_negated(d):
    with by_roots(d, "-A", "-eig(A, m + 1 - i)") as (polynomial, entry):
        backwards = d.use("product-reversed", a=1, b="m", f="i: -eig(A, i) - k")
        polynomial.conclude(d.use("linear-determinant", A="A", b=-1, c="-k"), backwards)
    d.conclude(in_that_order(d, "-A", entry, "j", ordered(d, "A", "m - i", "m + 1 - i")))


def semidefinite_singular_values(d):
    with by_roots(d, "A^2", "eig(A, i)^2") as (polynomial, entry):
        polynomial.conclude(d.use("quadratic-determinant", A="A", a=1, b=0, c="-k"))
    falls = ordered(d, "A", "i", "i + 1"), *squares(d, "eig(A, i)", "eig(A, i + 1)")
    square = in_that_order(d, "A^2", entry, "j", *falls)
    d.conclude(square, squared(d, "A", "j"), *squares(d, "sigma(A, j)", "eig(A, j)"))


def singular_values_ordered(d):
    in_order = ordered(d, "A*A.H", "j", "k")
    d.conclude(
        in_order, squared(d, "A", "j"), squared(d, "A", "k"), *squares(d, "sigma(A, j)", "sigma(A, k)")
    )


def eigenvalue_totals(d):
    d.conclude(d.use("spectral-mapping-power", A="A", k=1), d.use("linear-determinant", A="A", b=1, c=0))


def gram_eigenvalues(d):
    """The squared singular values already make up the trace."""
    d.write("G = A*A.H")
    with d.block("eig(G, j) == 0", assume="j > n") as beyond:
        term_by_term(beyond, "sum", "eig(G, k)", "sigma(A, k)^2", "k in 1..n", squared(d, "A", "k"))
        beyond.have(
            "sum(eig(G, k), k in n + 1..m) == 0",
            d.use("eigenvalue-totals", A="G"),
            d.use("frobenius-singular-values", A="A"),
            d.use("sum-split", a=1, b="m", c="n", f="k: eig(G, k)"),
        )
        beyond.conclude(d.use("sum-exceeds-term", a="n + 1", b="m", c="j", f="k: eig(G, k)"))
    d.conclude(squared(d, "A", "j"))


def singular_values_by_roots(d):
    d.write("e = eigenvalues(A*A.H)")
    given = at(d, "all(det(A*A.H - t*eye(m)) == prod(v[j]^2 - t, j in 1..m), t in 1..m)", t="k")
    entry = listed(d, "w", "v[i]^2")
    with d.block("det(A*A.H - k*eye(m)) == prod(w[i] - k, i in 1..m)", let="k in 1..m") as polynomial:
        term_by_term(polynomial, "prod", "w[i] - k", "v[i]^2 - k", "i in 1..m", entry(i="i"))
        polynomial.conclude(given)
    d.have("same_values(e, w)", polynomial.fact, d.use("eigenvalues-by-roots", A="A*A.H", v="w"))
    with d.block("prod(sigma(A, j) - k, j in 1..m) == prod(v[j] - k, j in 1..m)", let="k in 1..m") as equal:
        alike = equal.have(
            "e[j] != w[i] or sigma(A, j) - k == v[i] - k",
            entry(i="i"),
            squared(d, "A", "j"),
            at(d, "all(v[t] >= 0, t in 1..m)", t="i"),
            *squares(d, "sigma(A, j)", "v[i]"),
            let=["j in 1..m", "i in 1..m"],
        )
        equal.conclude(
            alike, d.use("same-values-totals", u="e", v="w", f="j: sigma(A, j) - k", g="i: v[i] - k")
        )
    d.conclude(equal.fact, d.use("same-values-by-roots", u="singular_values(A)", v="v"))


def hermitian_singular_values(d):
    entry = listed(d, "v", "abs(eig(A, i))")
    with d.block("det(A*A.H - k*eye(m)) == prod(v[i]^2 - k, i in 1..m)", let="k in 1..m") as polynomial:
        term_by_term(polynomial, "prod", "v[i]^2 - k", "eig(A, i)^2 - k", "i in 1..m", entry(i="i"))
        polynomial.conclude(d.use("quadratic-determinant", A="A", a=1, b=0, c="-k"))
    d.conclude(polynomial.fact, d.use("singular-values-by-roots", A="A", v="v"))


def null_projection(d):
    d.have("A*pinv(A)*A == A", d.use("penrose", A="A"))
    d.have("pinv(A)*A != eye(m)", d.use("inverse-unique", A="pinv(A)", B="A"))


def annulled(d, B, X, size):
    """For a singular B, chooses a square X that is not zero, with B*X == 0."""
    square, zero = f"{X} in complex matrix({size}, {size})", f"zeros({size}, {size})"
    solves = f"({B})*{X} == {zero} and {X} != {zero}"
    projection = at(d, f"any({solves}, {square})", **{X: f"eye({size}) - pinv({B})*({B})"})
    d.choose(square, solves, projection, d.use("null-projection", A=B))


def eigenvalue_root(d):
    d.conclude(
        d.use("linear-determinant", A="A", b=1, c="-z"),
        d.use("product-zero", a=1, b="m", f="j: eig(A, j) - z"),
    )


def product_cut(d):
    d.write("whole(t) = prod(f(k), k in a..c + t)", "rest(t) = prod(f(k + c), k in 1..t)")
    with d.block("whole(t) == whole(0)*rest(t)", let="t in 0..", induction="t") as step:
        step.have(
            "rest(t) == (rest(t - 1)*f(t + c) if t >= 1 else 1)",
            d.use("product-last", a=1, b="t", f="k: f(k + c)"),
        )
        step.have(
            "t == 0 or whole(t - 1)*f(t + c) == whole(0)*rest(t - 1)*f(t + c)", step.induction(t="t - 1")
        )
        step.have("whole(0)*rest(t) == (whole(0)*(rest(t - 1)*f(t + c)) if t >= 1 else whole(0)*1)")
        step.conclude(d.use("product-last", a="a", b="c + t", f="k: f(k)"))
    d.conclude(step.fact(t="b - c"))


def direct_sum_singular_values(d):
    """The characteristic polynomial of the Gram matrix is the product of those of its two blocks."""
    parts, zeros = ("A", "zeros(m, n)", "zeros(n, m)", "B"), ("zeros(m, n)", "zeros(n, m)")
    grams, adjoints = ("A*A.H", *zeros, "B*B.H"), ("A.H", *zeros, "B.H")
    d.write(f"M = {blocks(*parts)}")
    adjoint = d.use("block-adjoint", **dict(zip("ABCD", parts, strict=True)))
    d.have(f"M*M.H == {blocks(*grams)}", adjoint, times(d, parts, adjoints))
    entry = listed(d, "v", "(sigma(A, i) if i <= m else sigma(B, i - m))", "m + n")
    with d.block(
        "det(M*M.H - k*eye(m + n)) == prod(v[i]^2 - k, i in 1..m + n)", let="k in 1..m + n"
    ) as polynomial:
        shifted = "A*A.H - k*eye(m)", *zeros, "B*B.H - k*eye(n)"
        with by_entries(
            polynomial, f"{blocks(*grams)} - k*eye(m + n)", blocks(*shifted), "m + n", "m + n"
        ) as e:
            e.conclude(block_at(d, grams), block_at(d, shifted))
        for X, size, i in (("A", "m", "i"), ("B", "n", "i + m")):
            hints = entry(i=i), squared(d, X, "i")
            term_by_term(
                polynomial, "prod", f"v[{i}]^2 - k", f"eig({X}*{X}.H, i) - k", f"i in 1..{size}", *hints
            )
            roots = d.use("linear-determinant", A=f"{X}*{X}.H", b=1, c="-k")
            polynomial.have(f"det({X}*{X}.H - k*eye({size})) == prod(v[{i}]^2 - k, i in 1..{size})", roots)
        polynomial.conclude(
            d.use("block-triangular", A=shifted[0], B=zeros[0], D=shifted[3]),
            d.use("product-cut", a=1, b="m + n", c="m", f="i: v[i]^2 - k"),
        )
    d.conclude(polynomial.fact, d.use("singular-values-by-roots", A="M", v="v"))


def normal_polar(d):
    """The commutator X of H and A anticommutes with the semidefinite H, which makes it vanish."""
    d.write("P = pinv(H)", "R = sqrtm(H)", "X = H*A - A*H", "O = zeros(m, m)", "N = eye(m) - H*P")
    d.have("H*H == A.H*A and R*R == H", d.use("matrix-root", A="A.H*A"), d.use("matrix-root", A="H"))
    d.chain("H*X + X*H", "== (H*H)*A - A*(H*H)", "== (A*A.H)*A - A*(A.H*A)", "== O")
    d.have("tr(X.H*(H*X + X*H)) == tr(X.H*O)")
    d.have("tr(X.H*(R*R)*X) + tr(X*H*X.H) == tr(X.H*H*X) + tr(X*H*X.H)")
    d.have("tr(X*H*X.H) >= 0 and R*X == O", d.use("norm-definite", A="R*X"))
    d.chain("H*X", "== (R*R)*X", "== R*(R*X)", "== R*O")
    d.chain("X*H", "== (H*X + X*H) - H*X", "== O - O")
    d.have("tr((H*X).H*A) - tr((X*H).H*A) == tr(O.H*A) - tr(O.H*A)")
    d.have("H*A == A*H", d.use("norm-definite", A="X"))
    d.have("H*P*H == H and P*H == H*P and A*P*H == A", d.use("penrose", A="H"), d.use("polar", A="A"))
    d.chain("A", "== A*(P*H)", "== A*(H*P)", "== (A*H)*P", "== (H*A)*P")
    d.chain(
        "N.H*A", "== A - (P*H)*A", "== A - (H*P)*((H*A)*P)", "== A - (H*P*H)*A*P", "== A - H*A*P", "== A - A"
    )
    d.chain("P*(A.H*A)*P", "== P*(H*H)*P", "== (P*H)*H*P", "== (H*P)*H*P", "== H*P")
    d.chain("N.H*N", "== eye(m) - H*P - P*H + P*(H*H)*P", "== eye(m) - H*P - H*P + H*P")
    d.chain(
        "U.H*U", "== P*(A.H*A)*P + P*(N.H*A).H + (N.H*A)*P + N.H*N", "== H*P + P*O.H + O*P + N", "== eye(m)"
    )
    d.have("U*U.H == eye(m)", d.use("inverse-unique", A="U.H", B="U"), d.use("inverse", A="U.H"))
    d.chain("U*H", "== A*P*H - H*P*H + H", "== A - H + H")
    d.chain("H*U", "== (H*A)*P - H*(H*P) + H", "== A - H*(P*H) + H", "== A - H + H")


def block_row_bound(d):
    """The j-th block row of A*X vanishes, and is solved for that of X."""
    d.write("N = n*m", "row(k) = X[(k - 1)*m + 1:k*m, 1:N]", "W(k) = inv(part(j, j))*part(j, k)")
    d.write("other(k) = zeros(m, N) if k == j else W(k)*row(k)", "weight(k) = 0 if k == j else norm(W(k))")
    inside = rows_inside(d)
    d.have("N >= 1 and defined(part(j, j)) and defined(row(j))", inside(k="j"))
    d.write("S = sum(part(j, k)*row(k), k in 1..n)")
    with d.block("S[i, c] == zeros(m, N)[i, c]", let=["i in 1..m", "c in 1..N"]) as e:
        e.write("r = (j - 1)*m + i", "term(t) = A[r, t]*X[t, c]")
        with e.block(
            "(part(j, k)*row(k))[i, c] == sum(term((k - 1)*m + h), h in 1..m)", let="k in 1..n"
        ) as one:
            entries = part_at(d, "A", "j", "k", "i", "h"), row_at(d, "X", "k", "h", "c"), inside(k="k")
            term_by_term(
                one, "sum", "part(j, k)[i, h]*row(k)[h, c]", "term((k - 1)*m + h)", "h in 1..m", *entries
            )
            one.conclude(product_at(d, "part(j, k)", "row(k)", "i", "c"))
        term_by_term(
            e,
            "sum",
            "(part(j, k)*row(k))[i, c]",
            "sum(term((k - 1)*m + h), h in 1..m)",
            "k in 1..n",
            one.fact(k="k"),
        )
        e.have("(A*X)[r, c] == zeros(N, N)[r, c]")
        e.conclude(
            d.use("matrix-sum-entry", m="m", n="N", a=1, b="n", i="i", j="c", F="k: part(j, k)*row(k)"),
            d.use("sum-by-blocks", m="n", p="m", f="t: term(t)"),
            product_at(d, "A", "X", "r", "c"),
        )
    d.have("S == zeros(m, N)", e.fact, d.use("entrywise", A="S", B="zeros(m, N)"))
    d.have("W(j)*row(j) - other(j) == eye(m)*row(j) - zeros(m, N)", d.use("inverse", A="part(j, j)"))
    rest = d.have("k == j or W(k)*row(k) - other(k) == W(k)*row(k) - W(k)*row(k)", let="k in 1..n")
    single = d.use("matrix-sum-single", m="m", n="N", a=1, b="n", c="j", F="k: W(k)*row(k) - other(k)")
    d.have("inv(part(j, j))*S - sum(other(k), k in 1..n) == row(j)", rest, single)
    d.have("row(j) == inv(part(j, j))*zeros(m, N) - sum(other(k), k in 1..n)")
    with d.block("norm(other(k)) <= weight(k)*size(k)", let="k in 1..n") as term:
        term.have("weight(k)*size(k) == (0*size(k) if k == j else norm(W(k))*size(k))")
        term.conclude(d.use("norm-product", A="W(k)", B="row(k)"), d.use("norm-definite", A="zeros(m, N)"))
    sum_at_most(d, "norm(other(k))", "weight(k)*size(k)", "k in 1..n", term.fact(k="k"))
    valued = d.have("defined(weight(k)*size(k))", inside(k="k"), let="k in 1..n")
    d.have("defined(sum(weight(k)*size(k), k in 1..n))", valued)
    d.conclude(
        d.use("norm-homogeneous", c=-1, A="sum(other(k), k in 1..n)"),
        d.use("norm-sum", m="m", n="N", a=1, b="n", F="k: other(k)"),
    )


def rows_inside(d):
    ends = place(d, "n", "m", "k", 1), place(d, "n", "m", "k", "m")
    return d.have("1 <= (k - 1)*m + 1 <= k*m <= n*m", *ends, let="k in 1..n")


def part_at(d, A, j, k, a, b):
    ends = {"a": f"({j} - 1)*m + 1", "b": f"{j}*m", "c": f"({k} - 1)*m + 1", "d": f"{k}*m"}
    return d.use("slice-entry", A=A, **ends, i=a, j=b)


def row_at(d, X, k, a, b):
    return d.use("slice-entry", A=X, a=f"({k} - 1)*m + 1", b=f"{k}*m", c=1, d="n*m", i=a, j=b)


def largest_row(d, B, inside):
    """For a singular B, chooses an X with B*X == 0, and the place `peak` of its largest block row."""
    d.have("n*m >= 1", place(d, "n", "m", 1, 1))
    annulled(d, B, "X", "n*m")
    d.write("row(k) = X[(k - 1)*m + 1:k*m, 1:n*m]", "size(k) = norm(row(k))", "top = max(size(k), k in 1..n)")
    places = ["home in 1..n", "across in 1..1", "down in 1..m", "column in 1..n*m"]
    entry = "X[(home - 1)*m + down, (across - 1)*(n*m) + column]"
    d.choose(
        places, f"{entry} != 0", d.use("blockwise", m="n", n=1, p="m", q="n*m", A="X", B="zeros(n*m, n*m)")
    )
    d.have("(across - 1)*(n*m) == 0")
    d.have(
        "row(home)[down, column] != zeros(m, n*m)[down, column]",
        row_at(d, "X", "home", "down", "column"),
        inside(k="home"),
    )
    bound = d.use("extremes-bound", a=1, b="n", f="k: size(k)")
    d.have("top > 0", bound(c="home"), d.use("norm-definite", A="row(home)"))
    d.choose("peak in 1..n", "size(peak) == top", d.use("extremes-attained", a=1, b="n", f="k: size(k)"))
    return bound


def feingold_varga(d):
    """In a solution of (A - z*I)*X == 0, a largest block row would be less than itself."""
    d.write("B = A - z*eye(n*m)", "shifted(j, k) = B[(j - 1)*m + 1:j*m, (k - 1)*m + 1:k*m]")
    inside = rows_inside(d)
    with d.block("shifted(j, k) == (pivot(j) if k == j else part(j, k))", let="j, k in 1..n") as same:
        same.write("delta = 1 if k == j else 0")
        with same.block(
            "shifted(j, k)[a, b] == (part(j, k) - delta*z*eye(m))[a, b]", let="a, b in 1..m"
        ) as e:
            e.write("r = (j - 1)*m + a", "s = (k - 1)*m + b")
            e.have(
                "1 <= r <= n*m and implies(r == s, j == k)",
                place(d, "n", "m", "j", "a"),
                place(d, "n", "m", "k", "b"),
            )
            e.have("iff(r == s, j == k and a == b)")
            e.have("eye(n*m)[r, s] == delta*eye(m)[a, b]")
            e.have("z*eye(n*m)[r, s] == z*(delta*eye(m)[a, b])")
            e.conclude(*(part_at(d, X, "j", "k", "a", "b") for X in "AB"), inside(k="j"), inside(k="k"))
        same.have(
            "shifted(j, k) == part(j, k) - delta*z*eye(m)",
            e.fact,
            d.use("entrywise", A="shifted(j, k)", B="part(j, k) - delta*z*eye(m)"),
        )
        same.have("k != j or shifted(j, k) == part(j, k) - 1*z*eye(m) == pivot(j)")
        same.have("k == j or shifted(j, k) == part(j, k) - 0*z*eye(m)")
    with d.block("det(B) != 0", assume="det(B) == 0") as singular:
        bound = largest_row(singular, "B", inside)
        dominant = at(d, "all(det(pivot(j)) != 0 and row_sum(j) < 1, j in 1..n)", j="peak")
        singular.have(
            "det(shifted(peak, peak)) != 0 and row_sum(peak) < 1",
            dominant,
            same.fact(j="peak", k="peak"),
            inside(k="peak"),
        )
        singular.write(
            "weight(k) = 0 if k == peak else norm(inv(shifted(peak, peak))*shifted(peak, k))",
            "given(k) = 0 if k == peak else norm(inv(pivot(peak))*part(peak, k))",
        )
        with singular.block("weight(k)*size(k) <= given(k)*top", let="k in 1..n") as term:
            term.have("weight(k) == given(k)", same.fact(j="peak", k="peak"), same.fact(j="peak", k="k"))
            term.conclude(
                grows(term)(c="weight(k)", x="size(k)", y="top"),
                bound(c="k"),
                d.use("multiply", a="weight(k)", b="given(k)", c="top"),
            )
        sum_at_most(singular, "weight(k)*size(k)", "given(k)*top", "k in 1..n", term.fact(k="k"))
        singular.have(
            "top <= row_sum(peak)*top",
            d.use("block-row-bound", n="n", m="m", A="B", X="X", j="peak"),
            inside(k="peak"),
        )
        singular.conclude(
            singular.have("c*x < x", let="c, x in real", assume=["c < 1", "x > 0"])(
                c="row_sum(peak)", x="top"
            )
        )


def grows(d):
    return d.have("c*x <= c*y", let=["c in [0, oo)", "x, y in real"], assume="x <= y")


def taussky(d):
    """In a solution of A*X == 0, a largest block row is not strict, and leads only to other largest rows."""
    d.write("weight(j, k) = 0 if k == j else norm(inv(part(j, j))*part(j, k))")
    d.write("G = eye(n) + matrix(norm(part(j, k)), (j, 1, n), (k, 1, n))")
    inside, monotone = rows_inside(d), grows(d)
    with d.block("det(A) != 0", assume="det(A) == 0") as singular:
        bound = largest_row(singular, "A", inside)
        with singular.block(
            "row_sum(j) >= 1 and (G[j, h] == 0 or size(h) == top)",
            let="j, h in 1..n",
            assume="size(j) == top",
        ) as spreads:
            spreads.write("slack(k) = weight(j, k)*(top - size(k))")
            spreads.have(
                "det(part(j, j)) != 0", at(d, "all(det(part(t, t)) != 0, t in 1..n)", t="j"), inside(k="j")
            )
            spreads.have("row_sum(j) <= 1", at(d, "all(row_sum(t) <= 1, t in 1..n)", t="j"))
            each = spreads.have(
                "slack(k) >= 0",
                monotone(c="weight(j, k)", x="size(k)", y="top"),
                bound(c="k"),
                let="k in 1..n",
            )
            spreads.have(
                "0 <= slack(h) <= (row_sum(j) - 1)*top",
                each,
                each(k="h"),
                inside(k="j"),
                d.use("block-row-bound", n="n", m="m", A="A", X="X", j="j"),
                d.use("sum-exceeds-term", a=1, b="n", c="h", f="k: slack(k)"),
            )
            tight = spreads.have(
                "c >= 1 and s == 0", let="c, s, x in real", assume=["0 <= s <= (c - 1)*x", "c <= 1", "x > 0"]
            )
            spreads.have("row_sum(j) >= 1 and slack(h) == 0", tight(c="row_sum(j)", s="slack(h)", x="top"))
            spreads.have(
                "(part(j, j)*inv(part(j, j)))*part(j, h) == eye(m)*part(j, h)",
                d.use("inverse", A="part(j, j)"),
            )
            spreads.conclude(
                d.use("zero-product", a="weight(j, h)", b="top - size(h)"),
                d.use("norm-product", A="part(j, j)", B="inv(part(j, j))*part(j, h)"),
                d.use("matrix-entry", m="n", n="n", i="j", j="h", f="p, q: norm(part(p, q))"),
            )
        with singular.block(
            "(G^t)[peak, h] == 0 or size(h) == top", let=["t in 0..", "h in 1..n"], induction="t"
        ) as step:
            step.have("t > 0 or (G^t)[peak, h] == (G^0)[peak, h]")
            with step.block("(G^t)[peak, h] == 0", assume=["t > 0", "size(h) != top"]) as further:
                hints = step.induction(t="t - 1", h="k"), spreads.fact(j="k", h="h")
                term_by_term(further, "sum", "(G^(t - 1))[peak, k]*G[k, h]", "0", "k in 1..n", *hints)
                further.conclude(
                    d.use("matrix-power-step", A="G", k="t - 1"), product_at(d, "G^(t - 1)", "G", "peak", "h")
                )
        singular.choose("strict in 1..n", "row_sum(strict) < 1")
        singular.conclude(
            at(d, "all(all(paths[j, k] > 0, k in 1..n), j in 1..n)", j="peak"),
            at(d, "all(paths[peak, k] > 0, k in 1..n)", k="strict"),
            step.fact(t="n - 1", h="strict"),
            spreads.fact(j="strict", h="strict"),
        )


def gerschgorin(d):
    """In a column that A - z*I annuls, the row of a largest entry could not be dominant."""
    d.write("B = A - z*eye(m)")
    d.have("norm(eye(m)) == 1", d.use("isometry-singular-values", A="eye(m)"))
    modulus = d.have(
        "norm(w*eye(m)) == abs(w)*1", d.use("norm-homogeneous", c="w", A="eye(m)"), let="w in complex"
    )
    scaled = d.use("norm-homogeneous", c="u", A="w*eye(m)"), modulus(w="w"), modulus(w="u*w")
    product, monotone = d.have("abs(u*w) == abs(u)*abs(w)", *scaled, let="u, w in complex"), grows(d)
    with d.block("det(B) != 0", assume="det(B) == 0") as singular:
        annulled(singular, "B", "N", "m")
        singular.choose("h, c in 1..m", "N[h, c] != 0", d.use("entrywise", A="N", B="zeros(m, m)"))
        singular.write("x(k) = N[k, c]", "top = max(abs(x(k)), k in 1..m)")
        bound = d.use("extremes-bound", a=1, b="m", f="k: abs(x(k))")
        singular.have(
            "top > 0", bound(c="h"), d.use("norm-definite", A="x(h)*eye(m)"), d.use("modulus", z="x(h)")
        )
        singular.choose(
            "i in 1..m", "abs(x(i)) == top", d.use("extremes-attained", a=1, b="m", f="k: abs(x(k))")
        )
        singular.write(
            "other(k) = 0 if k == i else A[i, k]*x(k)", "radius(k) = 0 if k == i else abs(A[i, k])"
        )
        single = one_term(singular, "B[i, k]*x(k) - other(k)", "m", "i")
        singular.have("(B*N)[i, c] == zeros(m, m)[i, c]")
        singular.have(
            "(B*N)[i, c] == B[i, i]*x(i) + sum(other(k), k in 1..m)",
            product_at(d, "B", "N", "i", "c"),
            *single,
        )
        singular.have("B[i, i]*x(i) == (A[i, i] - z)*x(i)")
        with singular.block("norm(other(k)*eye(m)) <= radius(k)*top", let="k in 1..m") as term:
            term.have("radius(k)*top == (0*top if k == i else abs(A[i, k])*top)")
            term.conclude(
                modulus(w="other(k)"),
                modulus(w=0),
                product(u="A[i, k]", w="x(k)"),
                monotone(c="abs(A[i, k])", x="abs(x(k))", y="top"),
                bound(c="k"),
            )
        sum_at_most(singular, "norm(other(k)*eye(m))", "radius(k)*top", "k in 1..m", term.fact(k="k"))
        singular.have(
            "abs(z - A[i, i])*top <= sum(radius(k), k in 1..m)*top",
            product(u="z - A[i, i]", w="x(i)"),
            modulus(w="sum(other(k), k in 1..m)"),
            d.use("norm-sum", m="m", n="m", a=1, b="m", F="k: other(k)*eye(m)"),
        )
        cancel = singular.have("a <= b", let="a, b, t in real", assume=["a*t <= b*t", "t > 0"])
        singular.conclude(
            cancel(a="abs(z - A[i, i])", b="sum(radius(k), k in 1..m)", t="top"),
            at(d, "all(abs(z - A[j, j]) > sum(0 if k == j else abs(A[j, k]), k in 1..m), j in 1..m)", j="i"),
        )


def unit_entry(d, t, i):
    return d.use("matrix-entry", m="m", n=1, i=i, j=1, f=f"p, q: 1 if p == {t} else 0")


def null_vector(d, B):
    """For a singular B, chooses a unit x with B*x == 0: a scaled column of the projection on its kernel."""
    annulled(d, B, "N", "m")
    d.choose("g, h in 1..m", "N[g, h] != 0", d.use("entrywise", A="N", B="zeros(m, m)"))
    d.write("y = N*unit(h)", "length = sqrt(dot(y, y))")
    d.have("N[g, h]*unit(h)[h] == N[g, h]*1", unit_entry(d, "h", "h"))
    single = one_term(d, "N[g, i]*unit(h)[i]", "m", "h", unit_entry(d, "h", "i"), k="i")
    d.have("y[g] != zeros(m, 1)[g]", product_at(d, "N", "unit(h)", "g", 1), *single)
    d.have("dot(y, y) > 0", d.use("null-column", A="y", i="g", j=1))
    d.have("length > 0 and length^2 == dot(y, y)", d.use("real-root", x="dot(y, y)"))
    d.have(f"(({B})*N)*unit(h)/length == zeros(m, m)*unit(h)/length")
    scaled = d.have("(1/c)^2*s == 1", let=["c in (0, oo)", "s in complex"], assume="c^2 == s")
    chosen = f"dot(x, x) == 1 and ({B})*x == zeros(m, 1)"
    found = at(d, f"any({chosen}, x in complex vector(m))", x="y/length")
    d.choose("x in complex vector(m)", chosen, found, scaled(c="length", s="dot(y, y)"))


def next_eigenvector(d, A):
    """Chooses a unit vector x with A*x == mu*x that is orthogonal to the eigenvectors in Q.

    P projects on what Q leaves. A shift makes A definite there, so that the top of P*S*P lies in that range.
    """
    d.write(f"shift = 1 - eig_min({A})", f"S = {A} + shift*eye(m)", "C = P*S*P", "o = zeros(m, 1)")
    bounded = d.use("eigenvalue-bounds", A=A, t=f"eig_min({A})")
    d.have("is_psd(C - P*P.H)", bounded, d.use("semidefinite-congruence", A="S - eye(m)", X="P"))
    d.have("norm(P)^2 > 0", d.use("norm-definite", A="P"), *squares(d, "norm(P)", 0))
    d.write("top = eig_max(C)", "mu = top - shift")
    d.have("top > 0", d.use("eigenvalues-monotone", A="P*P.H", B="C", j=1), squared(d, "P", 1))
    root = d.use("eigenvalue-root", A="C", z="top"), at(d, "any(eig(C, i) == top, i in 1..m)", i=1)
    d.have("det(C - top*eye(m)) == 0", *root)
    null_vector(d, "C - top*eye(m)")
    d.have("C*x == top*x and 1/top*top == 1", d.use("divide", a="1/top", b="top", c=1))
    d.chain(
        "1*(Q.H*x)",
        "== (1/top*top)*(Q.H*x)",
        "== 1/top*Q.H*(top*x)",
        "== 1/top*Q.H*(C*x)",
        "== 1/top*(P*Q).H*S*P*x",
        "== 1/top*zeros(m, m).H*S*P*x",
    )
    d.chain("P*x", "== x - Q*(Q.H*x)", "== x - Q*o")
    d.chain(f"({A}*Q).H*x", "== (Q*diag(w)).H*x", "== diag(w)*(Q.H*x)", "== diag(w)*o")
    d.chain(
        "mu*x",
        "== top*x - shift*x",
        "== P*S*(P*x) - shift*x",
        "== P*S*x - shift*x",
        f"== {A}*x - Q*(({A}*Q).H*x) - shift*Q*(Q.H*x)",
        f"== {A}*x - Q*o - shift*Q*o",
    )


def one_more_column(d, A, cells):
    """From Q and w, whose first t - 1 columns and entries are eigenvectors and eigenvalues, makes R and u."""
    d.write("E = diag(first(t - 1))", "P = eye(m) - Q*Q.H", "e = unit(t)")
    empty = d.use("null-column", A="Q", i="i", j="b"), cells(t="t - 1", i="b", b="b")
    vacant = d.have("Q[i, b] == 0", *empty, let=["i in 1..m", "b in t..m"])
    with by_entries(d, "Q*E", "Q", "m", "m", j="b") as e:
        e.have("first(t - 1)[b] == (1 if b < t else 0)", "matrix-entry")
        e.conclude(d.use("diagonal-product", A="Q", v="first(t - 1)", i="i", j="b"), vacant(i="i", b="b"))
    d.chain("P*Q", "== Q - Q*(Q.H*Q)", "== Q - Q")
    d.have("E[m, m] != eye(m)[m, m]", cells(t="t - 1", i="m", b="m"))
    d.have("P != zeros(m, m)", d.use("inverse-unique", A="Q", B="Q.H"), d.use("inverse", A="Q"))
    next_eigenvector(d, A)
    d.write("R = Q + x*e.H", "u = matrix(mu if p == t else w[p], (p, 1, m), (q, 1, 1))")
    d.chain(
        "R.H*R",
        "== Q.H*Q + (Q.H*x)*e.H + e*(Q.H*x).H + dot(x, x)*(e*e.H)",
        "== E + o*e.H + e*o.H + 1*(e*e.H)",
    )
    with by_entries(d, "E + e*e.H", "diag(first(t))", "m", "m", j="b") as e:
        entries = *(cells(t=t, i="i", b="b") for t in ("t", "t - 1")), *(unit_entry(d, "t", i) for i in "ib")
        e.conclude(*entries, d.use("outer-entry", u="e", v="e", i="i", j="b"))
    d.have(f"{A}*Q + ({A}*x)*e.H == Q*diag(w) + (mu*x)*e.H")
    with by_entries(d, "Q*diag(w) + (mu*x)*e.H", "R*diag(u)", "m", "m", j="b") as e:
        e.have("u[b] == (mu if b == t else w[b])", "matrix-entry")
        outer = d.use("outer-entry", u="x", v="e", i="i", j="b"), unit_entry(d, "t", "b")
        e.have("(x*e.H)[i, b] == (x[i]*1 if b == t else x[i]*0)", *outer)
        column = vacant(i="i", b="b")
        e.have(
            "Q[i, b]*w[b] + mu*(x*e.H)[i, b] == (0*w[b] + mu*x[i] if b == t else Q[i, b]*w[b] + mu*0)", column
        )
        e.have("R[i, b]*u[b] == (x[i]*mu if b == t else Q[i, b]*w[b])", column)
        e.conclude(*(d.use("diagonal-product", A=Z, v=y, i="i", j="b") for Z, y in ("Qw", "Ru")))


def diagonalised(d, A):
    """The spectral theorem: chooses a unitary U and a real v with A*U == U*diag(v), a column at a time.

    A lemma cannot say that a matrix exists, so each proof that needs an eigenbasis builds its own.
    """
    d.write(
        "first(t) = matrix(1 if p <= t else 0, (p, 1, m), (q, 1, 1))",
        "unit(t) = matrix(1 if p == t else 0, (p, 1, m), (q, 1, 1))",
        f"so_far(t, Z, values) = Z.H*Z == diag(first(t)) and {A}*Z == Z*diag(values)",
    )
    with d.block(
        "diag(first(t))[i, b] == (1 if i == b <= t else 0)", let=["t in integer", "i, b in 1..m"]
    ) as cells:
        cells.have("first(t)[i] == (1 if i <= t else 0)", "matrix-entry")
        cells.conclude(d.use("diagonal-entry", v="first(t)", i="i", j="b"))
    some = "any(any(so_far(t, Z, values), values in vector(m)), Z in complex matrix(m, m))"

    def witnessed(step, Z, values):
        step.conclude(
            at(d, some, Z=Z), at(d, f"any(so_far(t, {Z}, values), values in vector(m))", values=values)
        )

    with d.block(some, let="t in 0..m", induction="t") as step:
        with step.block(some, assume="t == 0") as start:
            with by_entries(start, "diag(first(t))", "zeros(m, m)", "m", "m", j="b") as e:
                e.conclude(cells.fact(t="t", i="i", b="b"))
            witnessed(start, "zeros(m, m)", "zeros(m, 1)")
        with step.block(some, assume="t > 0") as more:
            more.choose(
                ["Q in complex matrix(m, m)", "w in vector(m)"],
                "so_far(t - 1, Q, w)",
                step.induction(t="t - 1"),
            )
            one_more_column(more, A, cells.fact)
            witnessed(more, "R", "u")
    d.choose(["U in complex matrix(m, m)", "v in vector(m)"], "so_far(m, U, v)", step.fact(t="m"))
    with by_entries(d, "diag(first(m))", "eye(m)", "m", "m", j="b") as e:
        e.conclude(cells.fact(t="m", i="i", b="b"))
    d.have(
        "U.H*U == eye(m) and U*U.H == eye(m)",
        d.use("inverse-unique", A="U.H", B="U"),
        d.use("inverse", A="U.H"),
    )
    d.chain(f"U.H*({A}*U)", "== U.H*(U*diag(v))", "== (U.H*U)*diag(v)", "== eye(m)*diag(v)")
    d.have(f"same_values(eigenvalues({A}), v)", d.use("eigenbasis", A=A, U="U", v="v"))


def eigenbasis(d):
    with d.block("det(A - z*eye(m)) == prod(v[i] - z, i in 1..m)", let="z in 1..m") as polynomial:
        polynomial.write("D = diag(v) - z*eye(m)")
        polynomial.have("U.H*A*U - z*(U.H*U) == D")
        entry = d.use("diagonal-entry", v="v", i="i")
        term_by_term(polynomial, "prod", "D[i, i]", "v[i] - z", "i in 1..m", entry(j="i"))
        below = polynomial.have("D[i, j] == 0", entry(j="j"), let=["i in 1..m", "j in 1..i - 1"])
        similar = d.use("determinant-similar", A="A - z*eye(m)", S="U.H", T="U")
        polynomial.conclude(below, d.use("determinant-triangular", A="D"), similar)
    d.conclude(polynomial.fact, d.use("eigenvalues-by-roots", A="A", v="v"))


def powers_diagonalised(d):
    """After `diagonalised`: the entries of U.H*A^t*U."""
    with d.block(
        "(U.H*A^t*U)[i, j] == (v[i]^t if i == j else 0)", let=["t in 0..", "i, j in 1..m"], induction="t"
    ) as step:
        step.have("t > 0 or (U.H*A^t*U)[i, j] == (U.H*A^0*U)[i, j] == eye(m)[i, j] and v[i]^t == v[i]^0")
        with step.block("(U.H*A^t*U)[i, j] == (v[i]^t if i == j else 0)", assume="t > 0") as later:
            later.have("U.H*A^t*U == U.H*(A^(t - 1)*A)*U", d.use("matrix-power-step", A="A", k="t - 1"))
            later.have("U.H*A^(t - 1)*(A*U) == U.H*A^(t - 1)*(U*diag(v))")
            later.have(
                "(U.H*A^(t - 1)*U)[i, j]*v[j] == (v[i]^(t - 1)*v[i] if i == j else 0*v[j])",
                step.induction(t="t - 1"),
            )
            scaled = d.use("diagonal-product", A="U.H*A^(t - 1)*U", v="v", i="i", j="j")
            later.conclude(scaled, d.use("power-step", z="v[i]", n="t - 1"))
    return step.fact


def kronecker_polynomial(d):
    """In an eigenbasis of A, and with the factors exchanged, the matrix is block diagonal."""
    diagonalised(d, "A")
    powers = powers_diagonalised(d)
    d.write(
        "P = matrix(1 if j == m*mod(i - 1, n) + floor((i - 1)/n) + 1 else 0, (i, 1, n*m), (j, 1, n*m))",
        "K = kron(eye(n), U)",
        "L = kron(eye(n), U.H)",
        "M = sum(kron(B(k), A^k), k in 0..d)",
        "T(k) = kron(U.H*A^k*U, B(k))",
    )
    d.have("n*m >= 1", place(d, "n", "m", 1, 1))
    d.have("P.T*P == eye(n*m)", d.use("commutation-matrix", A="eye(n)", B="A"))
    d.have(
        "K*L == eye(n*m)",
        d.use("kron-product", A="eye(n)", B="U", C="eye(n)", D="U.H"),
        d.use("kron-identity", m="n", n="m"),
    )
    each = d.have(
        "P*(L*kron(B(k), A^k)*K)*P.T == T(k)",
        d.use("kron-product", A="eye(n)", B="U.H", C="B(k)", D="A^k"),
        d.use("kron-product", A="B(k)", B="U.H*A^k", C="eye(n)", D="U"),
        d.use("commutation-matrix", A="B(k)", B="U.H*A^k*U"),
        let="k in 0..d",
    )
    equal = d.use(
        "matrix-sum-termwise", m="n*m", n="n*m", a=0, b="d", F="k: P*L*kron(B(k), A^k)*K*P.T", G="k: T(k)"
    )
    similar = (
        d.use("determinant-similar", A="M", S="L", T="K"),
        d.use("determinant-similar", A="L*M*K", S="P", T="P.T"),
    )
    d.have("det(M) == det(sum(T(k), k in 0..d))", each, equal, *similar)
    with block_diagonal(d, "sum(T(k), k in 0..d)", "sum(v[i]^k*B(k), k in 0..d)") as e:
        e.write("delta = 1 if i == j else 0")
        with e.block("T(k)[r, s] == delta*(v[i]^k*B(k))[a, b]", let="k in 0..d") as term:
            term.have("(U.H*A^k*U)[i, j] == delta*v[i]^k", powers(t="k", i="i", j="j"))
            term.have("T(k)[r, s] == (delta*v[i]^k)*B(k)[a, b]", kron_at(d, "U.H*A^k*U", "B(k)"))
        term_by_term(e, "sum", "T(k)[r, s]", "delta*(v[i]^k*B(k))[a, b]", "k in 0..d", term.fact(k="k"))
        e.have(
            "sum(T(k), k in 0..d)[r, s] == delta*part(i)[a, b]",
            d.use("matrix-sum-entry", m="n*m", n="n*m", a=0, b="d", i="r", j="s", F="k: T(k)"),
            d.use("matrix-sum-entry", m="n", n="n", a=0, b="d", i="a", j="b", F="k: v[i]^k*B(k)"),
            d.use("multiply", a="part(i)[a, b]", b="sum((v[i]^k*B(k))[a, b], k in 0..d)", c="delta"),
        )
    d.write("mode(j) = sum(eig(A, j)^k*B(k), k in 0..d)")
    equal = d.use(
        "matrix-sum-termwise", m="n", n="n", a=0, b="d", F="k: eig(A, j)^k*B(k)", G="k: v[i]^k*B(k)"
    )
    with (
        d.block("eig(A, j) != v[i] or det(mode(j)) == det(part(i))", let="j, i in 1..m") as alike,
        alike.block("mode(j) == part(i)", assume="eig(A, j) == v[i]") as same,
    ):
        same.conclude(same.have("eig(A, j)^k*B(k) == v[i]^k*B(k)", let="k in 0..d"), equal)
    d.conclude(
        alike.fact,
        d.use("same-values-totals", u="eigenvalues(A)", v="v", f="j: det(mode(j))", g="i: det(part(i))"),
    )


def pseudo_inverse_singular_values(d):
    """The Gram matrices G of A and K of its pseudo-inverse share an eigenbasis, with reciprocal values."""
    d.write("J = pinv(A)", "G = A*A.H", "K = J.H*J", "r = rank(A)")
    d.have("A*J*A == A and J*A*J == J and (A*J).H == A*J and (J*A).H == J*A", d.use("penrose", A="A"))
    d.chain("K*G", "== J.H*(J*A)*A.H", "== J.H*(J*A).H*A.H", "== (A*(J*A*J)).H", "== (A*J).H", "== A*J")
    d.chain("(K*G)*G", "== (A*J)*G", "== (A*J*A)*A.H", "== G")
    d.chain("K*(K*G)", "== K*(A*J)", "== J.H*(J*A*J)", "== K")
    diagonalised(d, "G")
    d.write("W = U.H*K*U")
    d.chain(
        "W*diag(v)*diag(v)",
        "== U.H*K*(U*diag(v))*diag(v)",
        "== U.H*K*(G*U)*diag(v)",
        "== U.H*K*G*(U*diag(v))",
        "== U.H*K*G*(G*U)",
        "== U.H*((K*G)*G)*U",
        "== U.H*G*U",
    )
    d.chain("U.H*K*K*U*diag(v)", "== U.H*K*K*(U*diag(v))", "== U.H*K*K*(G*U)", "== U.H*(K*(K*G))*U", "== W")
    entry = listed(d, "w", "(1/v[i] if v[i] != 0 else 0)")
    solved = d.have(
        "x == (y/t^2 if t != 0 else 0)",
        let=["x, z in complex", "y, t in real"],
        assume=["x*t*t == y", "x == z*t"],
    )
    with d.block("W[i, h] == diag(w)[i, h]", let="i, h in 1..m") as e:
        scaled = d.use("diagonal-product", v="v", i="i", j="h")
        e.have("W[i, h]*v[h]*v[h] == diag(v)[i, h]", scaled(A="W"), scaled(A="W*diag(v)"))
        e.have("W[i, h] == (U.H*K*K*U)[i, h]*v[h]", scaled(A="U.H*K*K*U"))
        e.have(
            "W[i, h] == (diag(v)[i, h]/v[h]^2 if v[h] != 0 else 0)",
            solved(x="W[i, h]", y="diag(v)[i, h]", z="(U.H*K*K*U)[i, h]", t="v[h]"),
        )
        e.conclude(entry(i="i"), *(d.use("diagonal-entry", v=x, i="i", j="h") for x in "vw"))
    d.have("W == diag(w)", e.fact, d.use("entrywise", A="W", B="diag(w)"))
    d.have("same_values(eigenvalues(K), w)", d.use("eigenbasis", A="K", U="U", v="w"))
    d.have("r <= min(m, n)", d.use("rank-sides", A="A"))
    d.write("over(x) = 1/x if x != 0 else 0")
    listing = listed(d, "f", "(over(eig(G, r + 1 - i)) if i <= r else 0)")
    positive = d.use("rank-eigenvalues", A="A")
    with d.block("det(K - k*eye(m)) == prod(f[i] - k, i in 1..m)", let="k in 1..m") as polynomial:
        term_by_term(polynomial, "prod", "w[i] - k", "over(v[i]) - k", "i in 1..m", entry(i="i"))
        term_by_term(
            polynomial, "prod", "f[i] - k", "over(eig(G, 1 + r - i)) - k", "i in 1..r", listing(i="i")
        )
        term_by_term(
            polynomial,
            "prod",
            "f[i + r] - k",
            "over(eig(G, i + r)) - k",
            "i in 1..m - r",
            listing(i="i + r"),
            positive(j="i + r"),
        )
        polynomial.chain(
            "det(K - k*eye(m))",
            (
                "== prod(w[i] - k, i in 1..m)",
                d.use("linear-determinant", A="K", b=1, c="-k"),
                in_any_order(d, "eigenvalues(K)", "w", "{} - k"),
            ),
            (
                "== prod(over(eig(G, i)) - k, i in 1..m)",
                in_any_order(d, "eigenvalues(G)", "v", "over({}) - k"),
            ),
        )
        cuts = (d.use("product-cut", a=1, b="m", c="r", f=f"i: {x} - k") for x in ("f[i]", "over(eig(G, i))"))
        polynomial.conclude(*cuts, d.use("product-reversed", a=1, b="r", f="i: over(eig(G, i)) - k"))
    reverses = d.have("1/y >= 1/x > 0", let="x, y in real", assume="x >= y > 0")
    with d.block("f[i] >= f[i + 1]", let="i in 1..m - 1") as falls:
        falls.conclude(
            *(listing(i=i) for i in ("i", "i + 1")),
            positive(j="r + 1 - i"),
            ordered(d, "G", "r - i", "r + 1 - i"),
            reverses(x="eig(G, r - i)", y="eig(G, r + 1 - i)"),
        )
    d.have("eig(K, j) == f[j]", polynomial.fact, falls.fact, d.use("eigenvalues-by-roots", A="K", v="f"))
    d.write("s = sigma(A, r + 1 - j)")
    d.have(
        "sigma(J, j)^2 == 1/s^2 and s^2 > 0",
        listing(i="j"),
        positive(j="r + 1 - j"),
        squared(d, "J", "j"),
        squared(d, "A", "r + 1 - j"),
    )
    root = d.have("x*y == 1", let="x, y in [0, oo)", assume=["x^2 == 1/y^2", "y^2 > 0"])
    d.conclude(root(x="sigma(J, j)", y="s"))
