"""A quadratic spline, which is as general as a function of one variable needs to be for most claims.

It has the value c and, from the left, the slope b at its first knot. Its second derivative is `a[1]` before
that knot and `a[j + 1]` after the knot `t[j]`, where its slope jumps by `s[j]`.
"""

from referee.vocabulary.functions.formula import formula

_KNOTS = "j in 1..k"
_SORTED = "all(t[j] <= t[j + 1], j in 1..k - 1)"
_REST = "(dot(x, x) - x[1]^2)"
_FIRST = "matrix(1 if i == 1 else 0, i in 1..d, j in 1..1)"


def _value(u: str) -> str:
    past = f"max({u} - t[j], 0)"
    turns = f"sum((a[j + 1] - a[j])*{past}^2/2 + s[j]*{past}, {_KNOTS})"
    return f"(c + b*({u} - t[1]) + a[1]*({u} - t[1])^2/2 + {turns})"


def _slope(u: str, side: str = ">") -> str:
    """From the left, or with `>=` from the right."""
    turns = f"sum((a[j + 1] - a[j])*({u} - t[j]) + s[j], {_KNOTS} if {u} {side} t[j])"
    return f"(b + a[1]*({u} - t[1]) + {turns})"


def _at_each_knot(statement: str) -> str:
    sides = (statement.format(_slope("t[i]", side)) for side in (">", ">="))
    return f"all({' and '.join(sides)}, i in 1..k)"


def _falls_then_rises(u: str) -> str:
    there = f"{_slope(u)} <= 0 <= {_slope(u, '>=')}"
    return f"a[1] >= 0 and a[k + 1] >= 0 and {there} and " + _at_each_knot(f"(t[i] - {u})*{{}} >= 0")


_PAST = f"max(x[1] - t[i] - h*{_slope('t[i]', '>=')}, 0)/(1 + h*a[i + 1])"
_PROX = (
    "(t[1] + min(x[1] - t[1] - h*b, 0)/(1 + h*a[1])"
    f" + sum(min({_PAST}, t[i + 1] - t[i]) if i < k else {_PAST}, i in 1..k))"
)
_GRADIENT = f"m*x + ({_slope('x[1]')} - m*x[1])*{_FIRST}"
_IS_LEAST = f"{_falls_then_rises('x[1]')} and (d == 1 or m == 0 or (m > 0 and {_REST} == 0))"
_IS_CONVEX = "all(a[j] >= 0, j in 1..k + 1) and all(s[j] >= 0, j in 1..k) and (d == 1 or m >= 0)"

formula(
    "spline",
    "function",
    "a quadratic spline in `x[1]`, plus `m/2` times the squares of the other entries",
    "k in 1..",
    "t in vector(k)",
    "a in vector(k + 1)",
    "s in vector(k)",
    "b, c, m in real",
    answers={
        "value": f"{_value('x[1]')} + m*{_REST}/2",
        "grad": _GRADIENT,
        "prox": f"x/(1 + h*m) + ({_PROX} - x[1]/(1 + h*m))*{_FIRST}",
        "minimises": _IS_LEAST,
        "minimises_within": f"({_IS_LEAST}) or ({_IS_CONVEX} and proj(K, x - ({_GRADIENT})) == x)",
    },
    tests={
        "": _SORTED,
        "mu": "m >= mu_bound and all(a[j] >= mu_bound, j in 1..k + 1) and all(s[j] >= 0, j in 1..k)",
        "L": "m <= L_bound and all(a[j] <= L_bound, j in 1..k + 1) and all(s[j] == 0, j in 1..k)",
        "G": f"m == 0 and a[1] == 0 and a[k + 1] == 0 and {_at_each_knot('abs({}) <= G_bound')}",
    },
)

_UNBROKEN, _EVERY = (
    "all(e[j] == 0, j in 1..k)",
    "all(a[j] {0} 0, j in 1..k + 1) and all(s[j] {0} 0, j in 1..k)",
)


def _monotone(sign: str) -> str:
    ends = f"0 {sign} a[1] and a[k + 1] {sign} 0"
    return f"{ends} and all(e[j] {sign} 0, j in 1..k) and {_at_each_knot('{} ' + sign + ' 0')}"


_PIECE = "c + b*(x - t[1]) + a[1]*(x - t[1])^2/2"
formula(
    "pieces",
    "interval",
    "a quadratic spline that also jumps by `e[j]` at each knot, and by the share w of that on reaching it",
    "k in 1..",
    "t in vector(k)",
    "a in vector(k + 1)",
    "s, e in vector(k)",
    "b, c in real",
    "w in [0, 1]",
    answers={
        "value": f"{_value('x')} + sum(e[j] if x > t[j] else w*e[j], j in 1..k if x >= t[j])",
        "minimises": f"{_UNBROKEN} and {_falls_then_rises('x')}",
        "piece": f"{_PIECE} + sum((a[j + 1] - a[j])*(x - t[j])^2/2 + s[j]*(x - t[j]) + e[j], j in 1..p)",
    },
    # Each holds on the whole line. That loses nothing, as a function can be continued past its interval.
    tests={
        "": _SORTED,
        "continuous": _UNBROKEN,
        "differentiable": f"{_UNBROKEN} and all(s[j] == 0, j in 1..k)",
        "increasing": _monotone(">="),
        "decreasing": _monotone("<="),
        "convex": f"{_UNBROKEN} and {_EVERY.format('>=')}",
        "concave": f"{_UNBROKEN} and {_EVERY.format('<=')}",
    },
)
