"""Claims about optima, quantifiers and functions on an interval are proved, and false neighbours are not."""

import pytest

FIT = "A in matrix(m, n); b in vector(m)"
PENALTY = "norm(A*y - b)^2 + c*norm(y)^2, y in vector(n)"

# A true claim, its variables and hypotheses, and an edit that makes it false.
CASES = {
    "normal equations": (
        "A.T*(A*x - b) == zeros(n, 1)",
        f"{FIT}; x in minimisers(norm(A*y - b), y in vector(n))",
        "",
        ("y in vector(n)", "y in ball(n, 1)"),
    ),
    "obtuse angle": (
        "dot(z - x, u - x) <= 0",
        "z in vector(n); u in ball(n, 1); x in minimisers(norm(y - z)^2, y in ball(n, 1))",
        "",
        ("u in ball(n, 1)", "u in ball(n, 2)"),
    ),
    "ridge": (
        f"argmin({PENALTY}) == A.T*inv(A*A.T + c*eye(m))*b",
        f"{FIT}; c in (0, oo)",
        "",
        ("(0, oo)", "[0, oo)"),
    ),
    "conjugate": (
        "sup(dot(y, x) - dot(x, A*x)/2, x in vector(n)) == dot(y, inv(A)*y)/2",
        "A in pd(n); y in vector(n)",
        "",
        ("sup", "inf"),
    ),
    "two inverses": (
        "min(norm(u)^2 + dot(x + u, P*(x + u)), u in vector(n)) == dot(x, inv(eye(n) + inv(P))*x)",
        "P in pd(n); x in vector(n)",
        "",
        ("inv(P)", "P"),
    ),
    "dual norm": ("max(dot(c, x), x in ball(n, 2)) == 2*norm(c)", "c in vector(n)", "", ("2*", "3*")),
    "half-space": (
        "argmin(norm(x - z), x in vector(n) if dot(a, x) <= 0) == z - max(dot(a, z), 0)/norm(a)^2*a",
        "a, z in vector(n)",
        "norm(a) > 0",
        ("max(", "min("),
    ),
    "rayleigh": (
        "max(dot(x, A*x), x in vector(n) if norm(x) == 1) == eig_max(A)",
        "A in symmetric(n)",
        "",
        ("== 1", "<= 1"),
    ),
    "step size": ("min(a/h + b*h, h in (0, oo)) == 2*sqrt(a*b)", "a, b in (0, oo)", "", ("b in (", "b in [")),
    "not attained": ("sup(x/(1 + x), x in [0, oo)) == 1", "", "", ("sup", "max")),
    "saddle": (
        "min(max(x^2 + 2*x*y - y^2 + a*x, y in real), x in real) == -a^2/8",
        "a in real",
        "",
        ("8", "4"),
    ),
    "one side": ("inf(norm(A*x - b), x in ball(n, 1)) >= 0", FIT, "", (">=", ">")),
    "bounded": ("a <= 1", "a in real", "sup(a*x, x in [0, 1]) <= 1", ("sup", "inf")),
    "signs": ("sum((a + s*b)^2, s in {-1, 1}) == 2*a^2 + 2*b^2", "a, b in real", "", ("-1, 1", "1, 1")),
    "root": ("any(x^2 + b*x + c == 0, x in real)", "b, c in real", "b^2 >= 4*c", ("4*c", "c")),
    "threshold": ("any(all(1/n < e, n in N..), N in 1..)", "e in (0, oo)", "", ("(0", "[0")),
    "discriminant": ("b^2 <= 4*c", "b, c in real", "all(x^2 + b*x + c >= 0, x in real)", ("4*c", "3*c")),
    "range": (
        "dot(y, b) == 0",
        f"{FIT}; y in vector(m)",
        "any(A*x == b, x in vector(n)) and A.T*y == zeros(n, 1)",
        ("A*x == b", "A*x != b"),
    ),
    "subadditive": (
        "g(x + y) <= g(x) + g(y)",
        "g in concave([0, oo)); x, y in [0, oo)",
        "g(0) >= 0",
        (">=", "<="),
    ),
    "alike": (
        "(g(x) - g(y))*(h(x) - h(y)) >= 0",
        "g in increasing([0, 1]); h in increasing([0, 1]); x, y in [0, 1]",
        "",
        ("h in in", "h in de"),
    ),
    "jensen": (
        "g(sum(w[i]*x[i], i in 1..n)) <= sum(w[i]*g(x[i]), i in 1..n)",
        "g in convex((-oo, oo)); w in probability(n); x in vector(n)",
        "",
        ("probability", "positive"),
    ),
}


def read(claim, states, let, assume):
    return claim(states, *filter(None, let.split("; ")), assume=[assume] * bool(assume))


@pytest.mark.parametrize("name", CASES)
def test_it_is_proved_with_no_condition(claim, proves, name):
    assert proves(read(claim, *CASES[name][:3]), work=650).condition == ""


@pytest.mark.parametrize("name", CASES)
def test_a_false_neighbour_is_not(claim, proves, name):
    *texts, edit = CASES[name]
    edited = [text.replace(*edit) for text in texts]
    assert edited != texts
    assert not proves(read(claim, *edited), work=40)
