"""Inequalities with roots, powers, exponentials and logarithms: each method, and a false neighbour."""

import pytest

import referee
from referee.check import Rejected, check_proof
from referee.prove import derive
from referee.prove.tactics import TACTICS, Budget, Exhausted, Goal
from referee.prove.tactics.scalars import (
    am_gm,
    cloud,
    holder,
    naming,
    powers,
    separating,
    splitting,
    tangents,
)

POSITIVE = "a, b, c in (0, oo)"

# The first tactic; a true claim, its variables and hypothesis; an edit that makes it false.
CASES = {
    "sum": (
        splitting.by_summands,
        "exp(a) + sqrt(b*c) + 1 >= a + 2 + 2*b*c/(b + c)",
        POSITIVE,
        "",
        ("a + 2", "a + 2.01"),
    ),
    "product": (splitting.by_factors, "log(1 + a)/(b + c)^2 <= a/(4*b*c)", POSITIVE, "", ("4*", "4.1*")),
    "bases": (splitting.by_bases, "(2*a*b)^c <= (a^2 + b^2)^c", POSITIVE, "", ("2*a", "3*a")),
    "radicand": (
        splitting.by_radicand,
        "(a^p + b^p)^(1/p) <= a + b",
        "a, b in [0, oo); p in [1, oo)",
        "",
        ("[1,", "[0.9,"),
    ),
    "extremes": (
        splitting.by_extremes,
        "max(log(a), -1) <= max(a - 1, -b/(b + 1))",
        POSITIVE,
        "",
        ("-1)", "-0.9)"),
    ),
    "rational means": (am_gm.by_means, "a/c + b*c^2 >= 3*(a^2*b/4)^(1/3)", POSITIVE, "", ("/4", "/3.9")),
    "young": (
        am_gm.by_means,
        "a*b <= a^p/p + b^q/q",
        "a, b in [0, oo); p, q in (1, oo)",
        "1/p + 1/q == 1",
        ("== 1", "<= 1"),
    ),
    "raising": (powers.by_raising, "(a^2*b)^(1/3) <= sqrt((2*a^2 + b^2)/3)", POSITIVE, "", ("/3)", "/3.1)")),
    "logarithms": (
        powers.by_logarithms,
        "3*exp(-n*a^2) <= b",
        "a, b in (0, 1); n in 1..",
        "n >= log(3/b)/a^2",
        ("3*", "4*"),
    ),
    "exponentials": (
        powers.by_exponentials,
        "log(1 + exp(x + y)) <= (log(1 + exp(2*x)) + log(1 + exp(2*y)))/2",
        "x, y in real",
        "",
        ("exp(x + y)", "exp(x + 2*y)"),
    ),
    "substitution": (
        naming.by_substitution,
        "a + b^(2/3) >= 2*sqrt(a)*b^(1/3) - log(1 + a)^2",
        POSITIVE,
        "",
        ("- log", "+ log"),
    ),
    "rate": (tangents.by_bounds, "(1 - q)^T <= exp(-q*T)", "q in [0, 1]; T in 0..", "", ("[0, 1]", "[0, 3]")),
    "chord": (tangents.by_bounds, "(a + b)^p <= a^p + b^p", "a, b in (0, oo); p in (0, 1]", "", ("1]", "2]")),
    "jensen": (
        tangents.by_bounds,
        "a*log(a) + b*log(b) >= (a + b)*log((a + b)/2)",
        POSITIVE,
        "",
        ("/2", "/1.9"),
    ),
    "hoeffding": (
        tangents.by_hoeffding,
        "log(1 - p + p*exp(t)) <= p*t + t^2/8",
        "p in [0, 1]; t in real",
        "",
        ("/8", "/9"),
    ),
    "shared constant": (
        splitting.by_factors,
        "(a^(1/3) + b^(1/3))*sqrt(c*(4 - c)) <= 4",
        "a, b in (0, oo); c in (0, 4)",
        "a + b == 2",
        ("<= 4", "<= 3.99"),
    ),
    "sines": (
        tangents.by_bounds,
        "sin(a) + sin(b) <= sqrt(2)",
        POSITIVE,
        "a + b == pi/2",
        ("sqrt(2)", "1.41"),
    ),
    "roots above": (
        holder.by_holder,
        "sqrt(a + 2*b) + sqrt(b + 2*c) + sqrt(c + 2*a) <= 3",
        POSITIVE,
        "a + b + c == 1",
        ("<= 3", "<= 2.99"),
    ),
    "roots below": (
        holder.by_holder,
        "a/sqrt(a + 3*b) + b/sqrt(b + 3*a) >= sqrt((a + b)/2)",
        POSITIVE,
        "",
        ("/2", "/1.9"),
    ),
    "lengths": (
        holder.by_minkowski,
        "sqrt(a^2 + 1) + sqrt(b^2 + 1) + sqrt(c^2 + 1) >= 5",
        POSITIVE,
        "a + b + c == 4",
        (">= 5", ">= 5.01"),
    ),
    "roots at zero": (
        holder.by_holder,
        "sqrt(a/(b + c)) + sqrt(b/(c + a)) + sqrt(c/(a + b)) >= 2",
        "a, b, c in [0, oo)",
        "min(a + b, b + c, c + a) > 0",
        (">= 2", "> 2"),
    ),
    "tangent line": (
        separating.by_separating,
        "a/(a^2 + 3) + b/(b^2 + 3) + c/(c^2 + 3) <= 3/4",
        POSITIVE,
        "a + b + c == 3",
        ("3/4", "0.74"),
    ),
}


def first_by(tactic, states, let, assume):
    claim = referee.claim(states, let=let.split("; "), assume=[assume] if assume else [])
    return check_proof(claim, derive(claim, {}, lambda d: tactic(Goal(d, TACTICS, Budget(150)))), {})


@pytest.mark.parametrize("name", CASES)
def test_a_method_proves_a_claim_of_its_kind(name):
    assert not first_by(*CASES[name][:4]).condition


@pytest.mark.parametrize("name", CASES)
def test_it_does_not_prove_a_false_neighbour(name):
    tactic, *texts, edit = CASES[name]
    edited = [text.replace(*edit) for text in texts]
    assert edited != texts
    with pytest.raises((Rejected, Exhausted)):
        first_by(tactic, *edited)


def test_the_points_meet_an_equation_and_reach_a_closed_end():
    claim, seen = referee.claim("a*b <= 3", let=["a, b in [0, oo)"], assume=["a + 3*b == 6"]), []

    def look(d):
        goal = Goal(d, TACTICS, Budget(150))
        seen.extend([cloud.cloud_of(goal).values, cloud.tightest(goal).values])

    derive(claim, {}, look)
    points, tight = seen
    assert abs(points["a"] + 3 * points["b"] - 6).max() < 1e-11
    assert points["a"].min() == 0
    assert (cloud.simplest(tight["a"][0]), cloud.simplest(tight["b"][0])) == (3, 1)
