"""The search for certificates, with no other tactic to help it."""

import pytest

from referee.check import Proof, Rejected, check_proof
from referee.prove.polynomials.tactic import by_a_long_certificate, by_certificate
from referee.prove.script import derive
from referee.prove.tactics import Budget, Exhausted, Goal
from referee.prove.tactics.goal import Tactic

TACTICS = [Tactic(by_certificate), Tactic(by_a_long_certificate)]
POSITIVE, CLOSED = "a, b, c in (0, oo)", "a, b, c in [0, oo)"
TRIANGLE = "a < b + c; b < c + a; c < a + b"
# The claim is true with the first text in place of the `?`, and false with the second.
CASES = {
    "one ordering": (
        "a^3*(a - b)*(a - c) + b^3*(b - c)*(b - a) + c^3*(c - a)*(c - b) >= ?",
        "0",
        "a*b^4/99",
        CLOSED,
        "",
    ),
    "cyclic": (
        "a/(b + c) + b/(c + d) + c/(d + a) + d/(a + b) >= ?",
        "2",
        "2.001",
        "a, b, c, d in (0, oo)",
        "",
    ),
    "strict": ("a/(a + b) + b/(b + c) + c/(c + a) > ?", "1", "1.001", POSITIVE, ""),
    "strict on a simplex": ("a*b*c*(a^2 + b^2 + c^2) < ?", "3.01", "3", CLOSED, "a + b + c == 3"),
    "triangle": ("a^2*b*(a - b) + b^2*c*(b - c) + c^2*a*(c - a) >= ?", "0", "a^4/999", POSITIVE, TRIANGLE),
    "box": (
        "a/(1 + b + c) + b/(1 + c + a) + c/(1 + a + b) + (1 - a)*(1 - b)*(1 - c) <= ?",
        "1",
        "0.999",
        "a, b, c in [0, 1]",
        "",
    ),
    "product": ("a/b + b/c + c/a >= ?*(a + b + c)", "1", "1.001", CLOSED, "a*b*c == 1"),
    "sphere": ("1/(4 - a) + 1/(4 - b) + 1/(4 - c) <= ?", "1", "0.999", CLOSED, "a^2 + b^2 + c^2 == 3"),
    "ball": ("a + b + c + a*b*c <= ?", "4", "3.999", CLOSED, "a^2 + b^2 + c^2 <= 3"),
    "outside a ball": ("a^3 + b^3 + c^3 >= ?", "3", "3.001", CLOSED, "a^2 + b^2 + c^2 >= 3"),
    "any sign": ("x^4*y^2 + x^2*y^4 + 1 >= ?*x^2*y^2", "3", "3.001", "x, y in real", ""),
    "squares": ("(a^2 + b^2 + c^2)^2 >= ?*(a^3*b + b^3*c + c^3*a)", "3", "3.001", "a, b, c in real", ""),
    "parameter": (
        "(a + k*b)*(b + k*c)*(c + k*a) >= ?*(1 + k)^3*a*b*c",
        "1",
        "1.001",
        "a, b, c, k in [0, oo)",
        "",
    ),
    "roots": (
        "sqrt(a^2 + b^2) + sqrt(b^2 + c^2) + sqrt(c^2 + a^2) >= sqrt(?)*(a + b + c)",
        "2",
        "2.001",
        CLOSED,
        "",
    ),
    "roots assumed": ("a^2 + b^2 + c^2 >= ?", "3", "3.001", CLOSED, "sqrt(a) + sqrt(b) + sqrt(c) == 3"),
    "moduli": ("abs(a - b)/c + abs(b - c)/a + abs(c - a)/b >= ?*(a - c)/(a + b + c)", "3", "9", POSITIVE, ""),
    "extremes": ("(a + b + c)^3 - 27*a*b*c >= ?*min(a, b, c)*(a - b)^2", "6", "7", CLOSED, ""),
    "contraposition": ("? + b + c >= a", "0", "-b/99", CLOSED, "(a^2 + b^2 + c^2)^2 >= 2*(a^4 + b^4 + c^4)"),
    "moduli assumed": ("a*b*c <= ?", "1", "0.999", "a, b, c in real", "abs(a) + abs(b) + abs(c) == 3"),
    "other terms": (
        "exp(a)^3 + 2*abs(z)^3 >= ?*exp(a)*abs(z)^2",
        "3",
        "3.001",
        "a in real; z in complex",
        "",
    ),
}


@pytest.mark.parametrize(("states", "true", "false", "let", "assume"), CASES.values(), ids=CASES)
def test_proves_the_claim_and_not_its_neighbour(claim, states, true, false, let, assume):
    def prove(value, work):
        stated = claim(states.replace("?", value), *let.split("; "), assume=filter(None, assume.split("; ")))
        proof = derive(stated, {}, lambda d: Goal(d, TACTICS, Budget(work)).solve())
        check_proof(stated, Proof.from_json(proof.to_json()), {})

    prove(true, 150)
    with pytest.raises((Rejected, Exhausted)):
        prove(false, 50)
