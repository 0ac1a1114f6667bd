"""Vectors that have the same values in some order."""

from contextlib import contextmanager

from matrices import at, by_entries
from steps import same_terms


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
        same_terms(polynomial, "v[i] - k", f"{root} - k", ["i in 1..m"], entry(i="i"), word="prod")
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
