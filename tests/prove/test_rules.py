"""The checker's rules for algebra and calculus, handed steps that no tactic would propose."""

import random

import pytest
from flint import arb, ctx

from referee.arithmetic import NoValue, Rigorous, Undecided
from referee.arithmetic.scalars import exact
from referee.check import Rejected
from referee.kernel.connectives import TRUE
from referee.kernel.unfolding import expanded
from referee.language import ClaimError
from referee.oracles import enclosure
from referee.prove import derive
from referee.prove.tactics import TACTICS, Budget, Goal
from referee.prove.tactics.calculus.closed_forms import by_theorem
from referee.prove.tactics.terms import REALS
from referee.vocabulary import evaluate


def _follows(claim, source, text):
    try:
        return bool(derive(claim, {}, lambda d: d.conclude(d.rule(source, text or claim.statement.states))))
    except Rejected:
        return False


@pytest.mark.parametrize(
    ("holds", "source", "states", "let", "text"),
    [
        (True, "identity", "cosh(z)^2 - sinh(z)^2 == 1", "z in complex", ""),
        (False, "identity", "sqrt(z^2) == z", "z in complex", ""),
        (False, "identity", "x^n != 0", "x in real;n in 0..", "x^n*x^(-n) == 1"),
        (False, "identity", "x == 0", "x in real", "oo + 0 == oo"),
        (False, "identity", "x == 0", "x in real", "implies(x == 0, x == 0)"),
        (True, "enclosure", "sin(x) < 0.85", "x in [0, 1]", "implies(0 <= x and x <= 1, sin(x) < 0.85)"),
        (False, "enclosure", "sin(x) < 0.84", "x in [0, 1]", "implies(0 <= x and x <= 1, sin(x) < 0.84)"),
        (False, "enclosure", "sin(x) < 0.85", "x in [0, 2]", "implies(0 <= x and x <= 1, sin(x) < 0.85)"),
        (False, "enclosure", "0 <= sqrt(x)^2", "x in real", ""),
        (False, "enclosure", "0 <= z^2", "z in complex", ""),
        (True, "derivative", "diff(x^3, x) == 3*x^2", "x in real", "diff(x^3, x)"),
        (False, "derivative", "diff(floor(x), x) == 0", "x in real", "diff(floor(x), x)"),
        (True, "continuity", "limit(t^2, (t, x)) == x^2", "x in real", "limit(t^2, (t, x))"),
        (False, "continuity", "limit(floor(t), (t, x)) == floor(x)", "x in real", "limit(floor(t), (t, x))"),
        (False, "limit law", "limit(x*t, (t, oo)) == 0", "x in real", "limit(x*t, (t, oo))"),
        (True, "growth", "bounded(x, (n, 1, oo))", "x in real", "all(abs(x) <= abs(x), (n, 1, oo))"),
        (False, "growth", "bounded(x*n, (n, 1, oo))", "x in real", "all(abs(x*n) <= abs(x*n), (n, 1, oo))"),
        (False, "growth", "not bounded(x, (n, 1, oo))", "x in real", "all(abs(x) >= 0*n, (n, 1, oo))"),
        (False, "finite value", "x == x + 1", "x in real", "sum(1/k, (k, 1, oo))"),
    ],
)  # fmt: skip
def test_rule(claim, holds, source, states, let, text):
    assert _follows(claim(states, *let.split(";")), source, text) == holds


@pytest.mark.parametrize(
    ("holds", "name", "data"),
    [
        (True, "the mean value theorem", ("0", "1", "-1/t", ">")),
        (False, "the mean value theorem", ("-1", "1", "-1/t", ">")),
        (False, "the mean value theorem", ("0", "2", "t - floor(t)", ">")),
        (False, "the mean value theorem", ("0", "1", "t", "!=")),
        (True, "an antiderivative", ("1", "2", "-1/t", "integral(1/s^2, (s, 1, 2))")),
        (False, "an antiderivative", ("0", "2", "-1/t", "integral(1/s^2, (s, 0, 2))")),
        (False, "an antiderivative", ("1", "2", "-1/t", "integral(1/s^2, (s, -1, 2))")),
        (False, "an improper antiderivative", ("1", "oo", "1/t", "integral(1/s^2, (s, 1, oo))")),
    ],
)
def test_theorem(claim, holds, name, data):
    def script(d):
        goal = Goal(d, TACTICS, Budget(100))
        t = goal.variable("t", REALS)
        assert goal.succeeds(lambda goal: by_theorem(goal, name, t, data, TRUE)) == holds

    derive(claim("1 == 1"), {}, script)


def test_an_interval_holds_each_value_of_a_random_function(fuzzer):
    chance, compared = random.Random(0), 0
    for seed in range(400):
        source = fuzzer(seed, matrices=False)
        try:
            node = expanded(source.claim(f"({source.real(3)}) == 0").conclusion.args[0])
        except ClaimError:
            continue
        if (
            any(part.indices or part.head == "1j" or str(part) == "z" for part in node.walk())
            or not node.free
        ):
            continue
        point = {name: chance.randint(1, 4) for name in node.free}
        with ctx.workprec(192):
            reach = [arb(chance.choice([0, 2**-6, 0.5, 3, "inf"])) for _ in range(2)]
            intervals = enclosure._Intervals(
                {name: (at - reach[0], at + reach[1]) for name, at in point.items()}
            )
            values = {name: exact(at) for name, at in point.items()}
            try:
                if any(
                    str(evaluate(enclosure._in_domain(p), Rigorous(), values)) != "Truth.TRUE"
                    for p in node.walk()
                ):
                    continue
                (low, high), value = intervals.tight(node), evaluate(node, Rigorous(), values).ball.real
            except (Rejected, NoValue, Undecided):
                continue
        compared += 1
        assert not value < low, node
        assert not value > high, node
    assert compared >= 50
