"""The formulas for functions and maps on R^d, and for convex sets.

A test names a bound of the class as `mu_bound`, `L_bound` or `G_bound`. The test under "" is always made.
"""

from referee.vocabulary.functions.formula import formula

_LEAST_IN_A_SET = "proj(K, x - ({})) == x"
"""Where a convex function with this subgradient at x is least in K."""

formula(
    "quadratic",
    "function",
    "`dot(x, A*x)/2 + dot(b, x) + c`",
    "A in symmetric(d)",
    "b in vector(d)",
    "c in real",
    answers={
        "value": "dot(x, A*x)/2 + dot(b, x) + c",
        "grad": "A*x + b",
        "prox": "inv(eye(d) + h*A)*(x - h*b)",
        "minimises": "is_psd(A) and A*x == -b",
        "minimises_within": "is_psd(A) and " + _LEAST_IN_A_SET.format("A*x + b"),
    },
    tests={
        "mu": "is_psd(A - mu_bound*eye(d))",
        "L": "is_psd(L_bound*eye(d) - A)",
        "G": "A == zeros(d, d) and norm(b) <= G_bound",
    },
)
_HUBER = "a*(x - z) if norm(x - z) <= r else a*r/norm(x - z)*(x - z)"
formula(
    "huber",
    "function",
    "Huber's function about z: `a*norm(x - z)^2/2` up to the distance r, and of slope `a*r` beyond",
    "a, r in (0, oo)",
    "z in vector(d)",
    answers={
        "value": "a*norm(x - z)^2/2 if norm(x - z) <= r else a*r*(norm(x - z) - r/2)",
        "grad": _HUBER,
        "prox": "z + max(1/(1 + h*a), 1 - h*a*r/max(norm(x - z), r))*(x - z)",
        "minimises": "x == z",
        "minimises_within": _LEAST_IN_A_SET.format(_HUBER),
    },
    tests={"mu": "mu_bound <= 0", "L": "a <= L_bound", "G": "a*r <= G_bound"},
)
formula(
    "affine",
    "map",
    "`A*x + b`",
    "A in matrix(d, d)",
    "b in vector(d)",
    answers={"value": "A*x + b"},
    tests={
        "mu": "is_psd(A + A.T - 2*mu_bound*eye(d))",
        "L": "L_bound >= 0 and is_psd(L_bound^2*eye(d) - A.T*A)",
    },
)
formula(
    "box",
    "set",
    "the points whose entries lie between those of a and b",
    "a, b in vector(d)",
    answers={"proj": "matrix(min(max(x[i], a[i]), b[i]), i in 1..d, j in 1..1)", "diameter": "norm(b - a)"},
    tests={"": "all(a[i] <= b[i], i in 1..d)"},
)
formula(
    "ball",
    "set",
    "the closed ball of radius r about z",
    "r in [0, oo)",
    "z in vector(d)",
    answers={"proj": "x if norm(x - z) <= r else z + r/norm(x - z)*(x - z)", "diameter": "2*r"},
)
