"""Inequalities through the Gram matrix are proved with the default work, and false neighbours are not."""

from itertools import permutations

import pytest

import referee
from referee.check import Rejected, check_proof
from referee.prove import derive
from referee.prove.automatic import FIXED_WORK
from referee.prove.tactics import TACTICS, Budget, Goal
from referee.prove.tactics.gram.tactic import by_gram_matrix

VECTORS = "x, y, z, g in vector(n)"
CURVATURES = f"{VECTORS}; L in (0, oo); mu in (0, L]"

# A true claim, its variables and hypotheses, and an edit that makes it false.
CASES = {
    "young": (
        "norm(x + y)^2 <= (1 + c)*norm(x)^2 + (1 + 1/c)*norm(y)^2",
        "x, y in complex vector(n); c in (0, oo)",
        "",
        ("(0, oo)", "(-oo, 0)"),
    ),
    "triangle": ("abs(norm(x - z) - norm(y - z)) <= norm(x - y)", VECTORS, "", ("x - y", "x + y")),
    "strict": ("norm(x + y) < 2", VECTORS, "norm(x) < 1 and norm(y) <= 1", ("< 1", "<= 1")),
    "distinct": ("dot(x, y) < (norm(x)^2 + norm(y)^2)/2", VECTORS, "x != y", ("!= y", "!= z")),
    "bounded gradient": ("dot(g, x) <= G*norm(x)", f"{VECTORS}; G in real", "norm(g) <= G", ("G*", "G^2*")),
    "descent": (
        "b - c <= (norm(x - z)^2 - norm(y - z)^2)/(2*h)",
        f"{VECTORS}; a, b, c in real; L in (0, oo); h in (0, 1/L]",
        "y == x - h*g and b <= a + dot(g, y - x) + L/2*norm(y - x)^2 and c >= a + dot(g, z - x)",
        ("1/L]", "1.01/L]"),
    ),
    "tight rate, where mu may be L": (
        "norm(x - h*g) <= (1 - h*mu)*norm(x)",
        f"{CURVATURES}; h in (0, 2/(mu + L)]",
        "dot(g - mu*x, L*x - g) >= 0",
        ("2/(mu + L)", "2/L"),
    ),
    "root of a rate": (
        "norm(x - h*g) <= sqrt(1 - h*mu)*norm(x)",
        f"{CURVATURES}; h in (0, mu/L^2]",
        "dot(g, x) >= mu*norm(x)^2 and norm(g) <= L*norm(x)",
        ("sqrt(", "("),
    ),
    "one projection": (
        "y == z",
        VECTORS,
        "dot(x - y, z - y) <= 0 and dot(x - z, y - z) <= 0",
        ("x - z", "z - x"),
    ),
    "eigenvalue": (
        "norm(P*x)^2 <= eig_max(P)*dot(x, P*x)",
        "P in psd(n); x in vector(n)",
        "",
        ("psd", "symmetric"),
    ),
    "operator norm": (
        "dot(x, A*y) <= norm(A)*norm(x)*norm(y)",
        f"A in matrix(n, n); {VECTORS}",
        "",
        ("norm(A)", "sigma_min(A)"),
    ),
    "weighted cauchy-schwarz": (
        "dot(x, P*y)^2 <= dot(x, P*x)*dot(y, P*y)",
        f"P in psd(n); {VECTORS}",
        "",
        ("psd", "symmetric"),
    ),
    "transposes": (
        "(x + y).T*P*(x + y) <= 2*x.T*P*x + 2*y.T*P*y",
        f"P in psd(n); {VECTORS}",
        "",
        ("2*x", "x"),
    ),
    "bessel": (
        "dot(x, z)^2 + dot(y, z)^2 <= norm(z)^2",
        VECTORS,
        "norm(x) == 1 and norm(y) == 1 and x.T*y == 0",
        ("x.T*y == 0", "x.T*y <= 0"),
    ),
    "seminorm": (
        "sqrt(dot(x + y, P*(x + y))) <= sqrt(dot(x, P*x)) + sqrt(dot(y, P*y))",
        f"P in psd(n); {VECTORS}",
        "",
        ("+ sqrt", "- sqrt"),
    ),
    "inverse weight": (
        "a - b <= dot(g, inv(P)*g)/2",
        f"P in pd(n); {VECTORS}; a, b in real",
        "b >= a + dot(g, x) + dot(x, P*x)/2",
        ("inv(P)", "P"),
    ),
    "normal equations": (
        "norm(A*z - y) <= norm(A*x - y)",
        f"A in matrix(n, n); {VECTORS}",
        "A.T*A*z == A.T*y",
        ("A.T", "A"),
    ),
    "frobenius": (
        "2*tr(A*B) <= c*fro(A)^2 + fro(B)^2/c",
        "A, B in matrix(n, n); c in (0, oo)",
        "",
        ("/c", "*c"),
    ),
    "members": (
        "2*eta[s]*dot(g[s], x[s]) <= norm(x[s])^2 - norm(x[s + 1])^2 + eta[s]^2*G^2",
        "x[t], g[t] in vector(n) for t in 1..T; eta[t] in (0, oo) for t in 1..T; G in real; s in 1..T - 1",
        "all(norm(g[t]) <= G, t in 1..T) and all(x[t + 1] == x[t] - eta[t]*g[t], t in 1..T - 1)",
        ("G, t in 1..T", "G, t in 2..T"),
    ),
}


def shown(states, let, assume="", where=(), hints=lambda d: ()):
    claim = referee.claim(states, let=let.split("; "), assume=[assume] * bool(assume), where=where)
    proof = derive(claim, {}, lambda d: by_gram_matrix(Goal(d, TACTICS, Budget(FIXED_WORK)), *hints(d)))
    return check_proof(claim, proof, {})


@pytest.mark.parametrize("name", CASES)
def test_proves_the_claim_and_not_its_false_neighbour(name):
    *texts, edit = CASES[name]
    assert not shown(*texts).condition
    with pytest.raises(Rejected):
        shown(*(text.replace(*edit) for text in texts))


def descent(steps, step, rate, let):
    """Gradient descent, with the inequalities of a smooth convex function at its points and a minimum."""
    points = [*range(steps + 1), "s"]
    known = (
        f"f{i} >= f{j} + dot(g{j}, x{i} - x{j}) + norm(g{i} - g{j})^2/(2*L)"
        for i, j in permutations(points, 2)
    )
    gradients, values = ", ".join(f"g{i}" for i in points[:-1]), ", ".join(f"f{i}" for i in points)
    return shown(
        f"f{steps} - fs <= {rate}*norm(x0 - xs)^2",
        f"{let}; x0, xs, {gradients} in vector(n); {values} in real",
        " and ".join(known),
        ["gs = zeros(n, 1)", *(f"x{i + 1} = x{i} - {step}*g{i}" for i in range(steps))],
    )


def test_a_tight_rate_at_a_fixed_horizon():
    assert descent(3, "1/L", "L/14", "L in (0, oo)")
    assert descent(1, "h", "L/(4*L*h + 2)", "L in (0, oo); h in (0, 1/L]")
    with pytest.raises(Rejected):
        descent(3, "1/L", "L/14.001", "L in (0, oo)")


def test_hints_are_facts():
    states = "exp(2*dot(x, y)) + norm(x)^2 + norm(y)^2 >= 1"
    assert shown(states, VECTORS, hints=lambda d: [d.use("exponential-bound", x="2*dot(x, y)")])


def test_a_number_that_no_float_holds():
    with pytest.raises(Rejected):
        shown("10^20*(10^20)^20*dot(x, y) <= norm(x)^2 + norm(y)^2", VECTORS)


def test_the_prover_uses_it(proves):
    assert proves(referee.claim("2*dot(x, y) <= c*norm(x)^2 + norm(y)^2/c", let=[VECTORS, "c in (0, oo)"]))
