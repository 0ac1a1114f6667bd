"""Claims about classes of functions and about methods. Each has a false neighbour that is not proved."""

import pytest

import referee
from referee.check import Rejected, check_proof
from referee.prove import derive
from referee.prove.tactics import TACTICS, Budget, Goal
from referee.prove.tactics.classes.potentials import by_a_potential, by_a_stated_potential, by_averaging
from referee.prove.tactics.classes.tactic import by_interpolation

SMOOTH = "L in (0, oo); f in smooth(d, L) and convex(d)"
STRONG = "L, mu in (0, oo); f in strongly_convex(d, mu) and smooth(d, L)"
STEEP = "G, h in (0, oo); f in convex(d) and lipschitz(d, G)"
PAIR, START = "x, y in vector(d)", "z in minimisers(f); x0 in vector(d); N in 1.."
DESCENT = "x[0] = x0; x[t + 1] = x[t] - grad(f, x[t])/L"
NESTEROV = (
    "x[0] = x0; y[0] = x0; x[t + 1] = y[t] - grad(f, y[t])/L; "
    "y[t + 1] = x[t + 1] + t/(t + 3)*(x[t + 1] - x[t])"
)

# By name: the tactic, the statement, its variables, its definitions, and an edit that makes it false.
CASES = {
    "cocoercivity": (
        by_interpolation,
        "dot(grad(f, x) - grad(f, y), x - y) >= norm(grad(f, x) - grad(f, y))^2/L",
        f"{SMOOTH}; {PAIR}",
        "",
        (" and convex(d)", ""),
    ),
    "resolvent": (
        by_interpolation,
        "norm(prox(f, x, h) - prox(f, y, h)) <= norm(x - y)/(1 + h*mu)",
        f"h, mu in (0, oo); f in strongly_convex(d, mu); {PAIR}",
        "",
        ("h*mu", "2*h*mu"),
    ),
    "fixed point": (
        by_interpolation,
        "proj(K, z - grad(f, z)) == z",
        f"{SMOOTH}; K in convex_set(d); z in minimisers(f, K)",
        "",
        ("z - grad", "z + grad"),
    ),
    "two steps": (
        by_interpolation,
        "f(x[2]) - f(z) <= L*norm(x[0] - z)^2/10",
        f"{SMOOTH}; {START}",
        DESCENT,
        ("/10", "/10.01"),
    ),
    "tight rate": (
        by_a_potential,
        "f(x[N]) - f(z) <= L*norm(x0 - z)^2/(4*N + 2)",
        f"{SMOOTH}; {START}",
        DESCENT,
        ("+ 2)", "+ 2.1)"),
    ),
    "linear rate": (
        by_a_potential,
        "norm(x[N] - z)^2 <= (1 - mu/L)^N*norm(x0 - z)^2",
        f"{STRONG}; {START}",
        DESCENT,
        ("^N", "^(3*N)"),
    ),
    "least gradient": (
        by_a_potential,
        "min(norm(grad(f, x[t]))^2, t in 0..N - 1) <= 2*L*(f(x0) - f(z))/N",
        f"L in (0, oo); f in smooth(d, L); {START}",
        DESCENT,
        ("2*L", "L"),
    ),
    "averaged iterate": (
        by_averaging,
        "f(mean(x[t], t in 0..N - 1)) - f(z) <= norm(x0 - z)^2/(2*h*N) + h*G^2/2",
        f"{STEEP}; {START}",
        "x[0] = x0; x[t + 1] = x[t] - h*grad(f, x[t])",
        None,
    ),
    "root of the horizon": (
        by_a_potential,
        "sum(f(x[t]) - f(z), t in 0..N) <= (norm(x0 - z)^2 + G^2)*sqrt(N + 1)/2",
        f"{STEEP}; {START}",
        "x[0] = x0; x[t + 1] = x[t] - 1/sqrt(N + 1)*grad(f, x[t])",
        ("+ 1)/2", "+ 1)/3"),
    ),
    "varying steps": (
        by_a_potential,
        "f(x[N]) - f(z) <= norm(x0 - z)^2/(4*sum(h[t], t in 1..N))",
        f"f in convex(d); {START}; h[t] in (0, oo) for t in 1..N",
        "x[0] = x0; x[t] = prox(f, x[t - 1], h[t])",
        ("(4*", "(5*"),
    ),
    "anchor": (
        by_a_potential,
        "norm(x[N] - M(x[N]))^2 <= 4*norm(x0 - z)^2/(N + 1)^2",
        "M in lipschitz_map(d, 1); N in 1..; x0, z in vector(d)",
        "x[0] = x0; x[t + 1] = x0/(t + 2) + (t + 1)/(t + 2)*M(x[t])",
        ("4*", "3*"),
    ),
    "greater of two factors": (
        by_interpolation,
        "norm(x - y - h*(grad(f, x) - grad(f, y))) <= max(abs(1 - h), abs(1 - 3*h))*norm(x - y)",
        f"h in (0, oo); f in strongly_convex(d, 1) and smooth(d, 3); {PAIR}",
        "",
        ("max", "min"),
    ),
    "diameter": (
        lambda goal: goal.briefly(200, Goal.solve),
        "norm(proj(K, x) - proj(K, y)) <= diameter(K)",
        f"K in convex_set(d); {PAIR}",
        "",
        ("- proj(K, y)", "- y"),
    ),
    "dimension 1": (
        by_interpolation,
        "f(x[N + 1]) <= f(x[N]) - norm(grad(f, x[N]))^2/(2*L)",
        "L in (0, oo); f in smooth(1, L); x0 in vector(1); N in 0..",
        DESCENT,
        ("(2*L)", "L"),
    ),
}
ASSUMED = {"anchor": ["M(z) == z"], "diameter": ["diameter(K) < oo"]}


def claim_of(states, let, where, **notes):
    return referee.claim(states, let=let.split("; "), where=where.split("; ") if where else (), **notes)


def shown(tactic, claim, steps=None):
    proof = derive(claim, steps or {}, lambda d: tactic(Goal(d, TACTICS, Budget(3000))))
    return check_proof(claim, proof, steps or {})


@pytest.mark.parametrize("name", CASES)
def test_proves_the_claim_and_not_its_false_neighbour(name):
    tactic, *texts, edit = CASES[name]
    assume = ASSUMED.get(name, ())
    assert not shown(tactic, claim_of(*texts, assume=assume)).condition
    if edit:
        with pytest.raises(Rejected):
            shown(tactic, claim_of(*(text.replace(*edit) for text in texts), assume=assume))


def test_a_step_may_give_the_potential():
    potential = "V(t) = t*(t + 2)*(f(x[t]) - f(z)) + 2*L*norm(x[t] + (t + 2)/2*(y[t] - x[t]) - z)^2"
    rest = f"{SMOOTH}; {START}", f"{NESTEROV}; {potential}"
    step = claim_of("V(k + 1) <= V(k)", f"{rest[0]}; k in 0..", rest[1])
    rate = claim_of("f(x[N]) - f(z) <= 2*L*norm(x0 - z)^2/(N*(N + 2))", *rest)
    accepted = shown(by_a_stated_potential, rate, {"step": step})
    assert accepted.cites == ("step",)
    assert not accepted.condition
