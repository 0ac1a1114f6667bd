"""Eigenvalues and singular values, as the roots of characteristic polynomials."""

from determinants import block_at, blocks, times
from matrices import at, by_entries
from multisets import by_roots, in_that_order, listed, ordered, squared, squares
from steps import same_terms


def linear_determinant(d):
    d.write("e = eigenvalues(A)")
    reflexive = d.use("same-values-equivalence", u="e", v="e", w="e")
    d.have("same_values(eigvals(A), e)", d.use("hermitian-spectrum", A="A", v="e"), reflexive)
    statement = "det(b*A + c*eye(m)) == prod(b*e[j] + c, j in 1..m)"
    with d.block(statement, assume="b == 0") as constant:
        same_terms(constant, "b*e[j] + c", "c", ["j in 1..m"], word="prod")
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
        same_terms(linear, "b*e[j] + c", "b*(e[j] - z)", ["j in 1..m"], word="prod")
        linear.conclude(
            d.use("determinant-scale", c="b", A="A - z*eye(m)"),
            d.use("product-split", a=1, b="m", f="j: b", g="j: e[j] - z"),
            d.use("product-constant", n="m", z="b"),
        )


def quadratic_determinant(d):
    """Completing the square splits 4*a times the quadratic into two linear factors."""
    d.write("Q = a*A^2 + b*A + c*eye(m)", "q(j) = a*eig(A, j)^2 + b*eig(A, j) + c")
    with d.block("det(Q) == prod(q(j), j in 1..m)", assume="a == 0") as linear:
        same_terms(linear, "q(j)", "b*eig(A, j) + c", ["j in 1..m"], word="prod")
        linear.have("det(Q) == det(0*A^2 + b*A + c*eye(m))")
        linear.conclude(d.use("linear-determinant", A="A", b="b", c="c"))
    with d.block("det(Q) == prod(q(j), j in 1..m)", assume="a != 0") as split:
        split.write(
            "w = sqrt(b^2 - 4*a*c)", "F(s) = 2*a*A + (b + s)*eye(m)", "f(s, j) = 2*a*eig(A, j) + (b + s)"
        )
        split.have("b^2 - w^2 == 4*a*c", d.use("square-root", z="b^2 - 4*a*c"))
        split.have("4*a*(a*A^2 + b*A) + (4*a*c)*eye(m) == 4*a*(a*A^2 + b*A) + (b^2 - w^2)*eye(m)")
        same_terms(split, "f(w, j)*f(-w, j)", "4*a*q(j)", ["j in 1..m"], word="prod")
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
        same_terms(beyond, "eig(G, k)", "sigma(A, k)^2", ["k in 1..n"], squared(d, "A", "k"))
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
        same_terms(polynomial, "w[i] - k", "v[i]^2 - k", ["i in 1..m"], entry(i="i"), word="prod")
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
        same_terms(polynomial, "v[i]^2 - k", "eig(A, i)^2 - k", ["i in 1..m"], entry(i="i"), word="prod")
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
            same_terms(
                polynomial,
                f"v[{i}]^2 - k",
                f"eig({X}*{X}.H, i) - k",
                [f"i in 1..{size}"],
                *hints,
                word="prod",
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
