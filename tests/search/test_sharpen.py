import json
import math
import time

import pytest

from referee.check import Outcome, examine
from referee.cli import main
from referee.language import ClaimError, read_claim
from referee.search import Effort, sharpen


@pytest.mark.parametrize(
    ("states", "let", "guess", "direction", "best"),
    [
        ("x <= C*log(1 + x)", "x in [0, 1]", "1", 1, 1 / math.log(2)),
        ("log(1/d) <= C*d^(-1/100)", "d in (0, 1)", "36", 1, 100 / math.e),
        ("sin(x) >= C*x", "x in (0, pi/2]", "0.1", -1, 2 / math.pi),
        ("x <= C^x", "x in (0, oo)", "1.2", 1, math.exp(1 / math.e)),
        ("fro(A*B - B*A) <= C*fro(A)*fro(B)", "A, B in matrix(m, m)", "2", 1, math.sqrt(2)),
    ],
)
def test_the_best_constant_and_the_point_that_forces_it(claim, states, let, guess, direction, best):
    loose = claim(states, let, where=[f"C = {guess}"])
    *_, found = sharpen(loose, "C", Effort())
    assert (found.direction, found.settled) == (direction, True)
    assert 0 < direction * (best - float(found.bound)) < 1e-6 * best
    assert examine(read_claim(found.statement, loose.scope.lexicon), found.point).outcome is Outcome.VIOLATED


def test_values_that_hold_do_not_use_up_a_deadline(claim, monkeypatch):
    monkeypatch.setattr(time, "monotonic", time.process_time)
    loose = claim("x*y <= C*(x^2 + y^2)", "x, y in real", where=["C = 1"])
    first = next(sharpen(loose, "C", Effort(deadline=time.monotonic() + 20)))
    assert 0 <= first.bound < 0.5


def test_no_constant_is_not_settled(claim):
    *_, found = sharpen(claim("exp(x) <= C*x", "x in [1, oo)", where=["C = 1"]), "C", Effort())
    assert not found.settled
    assert found.bound > 1e6


@pytest.mark.parametrize(
    ("states", "where", "problem"),
    [
        ("x <= K", "K = 2", "no constant called `C`"),
        ("x <= 2", "C = 2", "does not use"),
        ("x <= C", "C = x", "no variable"),
    ],
)
def test_what_is_no_constant_is_refused(claim, states, where, problem):
    with pytest.raises(ClaimError, match=problem):
        next(sharpen(claim(states, "x in real", where=[where]), "C", Effort()))


def test_the_command(capsys, tmp_path):
    def output(*args):
        with pytest.raises(SystemExit) as exit:
            main(["sharpen", *args, "--budget", "60"])
        assert exit.value.code == 0
        return capsys.readouterr().out

    assert output("n^2 <= C*2^n", "--let", "n in 1..20").startswith("C needs to be above 1.1249999\n")
    file = tmp_path / "bound.toml"
    file.write_text('[[claim]]\nid = "b"\nlet = ["n in 1..20"]\nwhere = ["k = 1"]\nstates = "n^2 <= k*2^n"')
    found = json.loads(output(str(file), "--only", "b", "--constant", "k", "--json"))
    assert (found["needs"], found["witness"], found["settled"]) == ("more", {"n": "3"}, True)


@pytest.mark.parametrize(
    ("states", "is_monotone"),
    [("x <= C*(1 + x)", True), ("x <= C^2*(1 + x)", False), ("x <= (1 + x)/C", False)],
)
def test_worse_values_are_said_to_fail_only_where_that_is_shown(claim, states, is_monotone):
    """`C = -1` mends the second and breaks the third, on the other side of their bounds."""
    found = next(sharpen(claim(states, "x in [0, 1]", where=["C = 1"]), "C", Effort(trials=300)))
    assert found.is_monotone == is_monotone
