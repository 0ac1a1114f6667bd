"""The inequalities of the classes of functions, maps and sets, from their definitions."""

from referee.prove.tactics import TACTICS, Budget, Goal
from referee.prove.tactics.gram.tactic import by_gram_matrix

_LINEAR = "f(p) + dot(grad(f, p), q - p)"
_CONVEX = f"f(q) >= {_LINEAR}"
_STRONG = f"{_CONVEX} + mu*norm(q - p)^2/2"
_OBTUSE = "dot(p - proj(K, p), proj(K, q) - proj(K, p)) <= 0"


def _at(d, body, x="x", y="y"):
    """The hints that take a statement about all vectors p and q at two of them."""
    whole = d.context.statement(f"all({body}, p in vector(d), q in vector(d))")
    return d.rule("instance", whole)(p=x), d.rule("instance", whole.at(d.context.scope.read(x)))(q=y)


def _by_squares(d):
    by_gram_matrix(Goal(d, TACTICS, Budget(1000)))


def _have(d, hint, part=None):
    """What a theorem concludes, or one half of that."""
    statement = d.context.instance(hint.use)
    while statement.head == "implies":
        statement = statement.args[1]
    d.have(str(statement if part is None else statement.args[part]), hint)


def _below(d, x, y):
    _have(d, d.use("descent-lemma", d="d", L="L", f="f", x=x, y=y), 0)


def _strongly(d, x, y):
    _have(d, d.use("strong-convexity", d="d", mu="mu", f="f", x=x, y=y))


def subgradient(d):
    d.conclude(*_at(d, _CONVEX))


def strong_convexity(d):
    d.conclude(*_at(d, _STRONG))


def descent_lemma(d):
    d.conclude(*_at(d, f"-L*norm(q - p)^2/2 <= f(q) - ({_LINEAR}) <= L*norm(q - p)^2/2"))


def lipschitz_function(d):
    d.conclude(*_at(d, "f(q) - f(p) <= G*norm(q - p)"))


def monotone_map(d):
    d.conclude(*_at(d, "dot(F(q) - F(p), q - p) >= mu*norm(q - p)^2"))


def lipschitz_map(d):
    d.conclude(*_at(d, "norm(F(q) - F(p))^2 <= L^2*norm(q - p)^2"))


def smooth_interpolation(d):
    d.write("w = y - (grad(f, y) - grad(f, x) + L*(y - x))/(2*L)")
    _below(d, "y", "w")
    _have(d, d.use("descent-lemma", d="d", L="L", f="f", x="x", y="w"), 1)
    _by_squares(d)


def smooth_convex_interpolation(d):
    d.write("w = y - (grad(f, y) - grad(f, x))/L")
    _below(d, "y", "w")
    _have(d, d.use("subgradient", d="d", f="f", x="x", y="w"))
    _by_squares(d)


def curvature_order(d):
    d.write("o = zeros(d, 1)", "e = ones(d, 1)")
    _below(d, "o", "e")
    _strongly(d, "o", "e")
    d.have("norm(e)^2 > 0", d.use("ones-square", n="d"))
    with d.block("mu <= L", let="s in (0, oo)", assume="mu*s <= L*s") as scaled:
        pass
    d.conclude(scaled.fact(s="norm(e)^2"))


def strongly_convex_interpolation(d):
    d.write("r = grad(f, y) - grad(f, x) - mu*(y - x)")
    d.write("D = f(y) - f(x) - dot(grad(f, x), y - x) - mu*norm(y - x)^2/2")
    with d.block("D >= s*norm(r)^2 - (L - mu)*s^2*norm(r)^2/2", let="s in real") as along:
        _below(along, "y", "y - s*r")
        _strongly(along, "x", "y - s*r")
    d.have("mu <= L", d.use("curvature-order", d="d", L="L", mu="mu", f="f"))
    # Where mu is L, a step this long shows that r is 0.
    step = "1/c if c > 0 else (a + 1)/b"
    assumed = [f"s == ({step})", "a >= s*b - c*s^2*b/2"]
    with d.block("c*a >= b/2", let=["a, s in real", "b, c in [0, oo)"], assume=assumed) as best:
        pass
    d.write("t = 1/(L - mu) if L - mu > 0 else (D + 1)/norm(r)^2")
    d.conclude(along.fact(s="t"), best.fact(a="D", s="t", b="norm(r)^2", c="L - mu"))


def strongly_convex_is_convex(d):
    with d.block(_CONVEX, let="p, q in vector(d)") as each:
        _strongly(each, "p", "q")
        each.have("norm(q - p)^2 >= 0")
        each.conclude(d.use("product-sign", a="mu", b="norm(q - p)^2"))
    d.conclude(each.fact)


def subgradient_bound(d):
    d.write("g = grad(f, x)")
    _have(d, d.use("subgradient", d="d", f="f", x="x", y="x + g"))
    _have(d, d.use("lipschitz-function", d="d", G="G", f="f", x="x", y="x + g"))
    with d.block("s <= G and s^2 <= G^2", let="s in [0, oo)", assume="s^2 <= G*s") as cancelled:
        pass
    d.conclude(cancelled.fact(s="norm(g)"))


def _least(d, y):
    return d.rule("instance", "all(f(z) <= f(q), q in vector(d))")(q=y)


def gradient_gap(d):
    d.write("w = x - grad(f, x)/L")
    _below(d, "x", "w")
    d.have("f(z) <= f(w)", _least(d, "w"))
    _by_squares(d)


def fermat(d):
    _have(d, d.use("gradient-gap", d="d", L="L", f="f", z="z", x="z"))
    _by_squares(d)


def _growth(d, p, gap, c, at_least):
    """Shows `gap >= c*norm(y - p)^2/2`. Near p it is shown with a factor `1 - s`, for any small s."""
    d.write(f"n = norm(y - {p})^2/2")
    with d.block(f"s*({gap}) >= s*(1 - s)*{c}*n", let="s in (0, 1]") as near:
        near.write(f"w = {p} + s*(y - {p})")
        _strongly(near, "w", p)
        _strongly(near, "w", "y")
        at_least(near)
        _by_squares(near)
    step = "(b - a)/(2*b) if 0 <= a < b else 1"
    assumed = [f"s == ({step})", "implies(0 < s <= 1, s*a >= s*(1 - s)*b)"]
    with d.block("a >= b", let="a, b, s in real", assume=assumed) as limit:
        pass
    d.write(f"A = {gap}", f"B = {c}*n", "t = (B - A)/(2*B) if 0 <= A < B else 1")
    d.conclude(near.fact(s="t"), limit.fact(a="A", b="B", s="t"))


def quadratic_growth(d):
    _growth(d, "z", "f(y) - f(z)", "mu", lambda near: near.have("f(z) <= f(w)", _least(d, "w")))


def _proximal(d, y):
    body = "k*f(prox(f, u, k)) + dot(u - prox(f, u, k), v - prox(f, u, k)) <= k*f(v) and prox(f, u, 0) == u"
    whole, hints = d.context.statement(f"all({body}, k in [0, oo), u in vector(d), v in vector(d))"), []
    for name, value in (("k", "h"), ("u", "x"), ("v", y)):
        hints.append(d.rule("instance", whole)(**{name: value}))
        whole = whole.at(d.context.scope.read(value))
    return hints


def proximal_point(d):
    d.conclude(*_proximal(d, "y"))


def strongly_convex_proximal_point(d):
    def at_least(near):
        near.have("h*f(w) >= h*f(p) + dot(x - p, w - p)", *_proximal(near, "w"))

    _growth(d, "p", "h*f(y) - h*f(p) - dot(x - p, y - p)", "h*mu", at_least)


def projection(d):
    d.have("dot(x - proj(K, x), proj(K, y) - proj(K, x)) <= 0", *_at(d, _OBTUSE))


def projection_in_set(d):
    d.write("u = proj(K, x)")
    d.have("norm(proj(K, u) - u)^2 <= 0", *_at(d, _OBTUSE, "u", "x"))
    _by_squares(d)


def optimality_condition(d):
    d.write("w = z - grad(f, z)/L", "u = proj(K, w)")
    with d.block("dot(grad(f, z), y - z) >= 0", assume="f(z) <= f(u)") as least:
        _below(least, "z", "u")
        _have(least, d.use("projection", d="d", K="K", x="w", y="z"))
        with least.block("u == z") as fixed:
            _by_squares(fixed)
        _have(least, d.use("projection", d="d", K="K", x="w", y="y"))
        least.have("dot(w - z, y - z) <= 0")
        _by_squares(least)


def real_point(d):
    d.have("matrix(re(v[i]), i in 1..d, j in 1..1) == u")


def contraction(d):
    each = d.rule("instance", "all(re(V(k + 1)) <= r*re(V(k)) and p(k + 1) == r*p(k), k in a..b - 1)")
    states = "re(V(m)) <= re(p(m))*re(V(a))"
    with d.block(states, let="m in a..b", assume="p(a) == 1", induction="m - a") as so_far:
        scaled = d.use("product-sign", a="r", b="re(p(m - 1))*re(V(a)) - re(V(m - 1))")
        so_far.conclude(so_far.induction(m="m - 1"), each(k="m - 1"), scaled)
    d.conclude(so_far.fact(m="b"))


def potential(d):
    each = d.rule("instance", "all(re(V(k + 1)) <= re(V(k)), k in a..b - 1)")
    with d.block("re(V(m)) <= re(V(a))", let="m in a..b", induction="m - a") as so_far:
        so_far.conclude(so_far.induction(m="m - 1"), each(k="m - 1"))
    d.conclude(so_far.fact(m="b"))


def jensen_mean(d):
    d.write("g = grad(f, p)", "n = b - a + 1", "S = sum(x[k], k in a..b)")
    with d.block("f(p) + dot(g, x[k] - p) <= f(x[k])", let="k in a..b") as each:
        each.conclude(d.use("subgradient", d="d", f="f", x="p", y="x[k]"))
    monotone = d.use("sum-monotone", f="k: f(p) + dot(g, x[k] - p)", g="k: f(x[k])", a="a", b="b")
    d.have("n*f(p) + dot(g, S) - n*dot(g, p) <= sum(f(x[k]), k in a..b)", each.fact, monotone)
    d.have("dot(g, p) == dot(g, S/n)")
    d.have("n*dot(g, p) == dot(g, S)")
    d.have("n*f(p) <= sum(f(x[k]), k in a..b)")
