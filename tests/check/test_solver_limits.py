"""z3 is limited by the work that it does, never by the time that passes."""

import pytest
import z3

from referee.kernel.fact import own_membership
from referee.oracles.solver import follows
from referee.prove import prove
from referee.vocabulary.oracles import z3_query


def shown(claim):
    return (
        follows([*map(own_membership, claim.variables), *claim.hypotheses], claim.conclusion, 2) is not None
    )


def test_no_time_limit_is_set(claim, monkeypatch):
    settings, set = [], z3.Solver.set
    monkeypatch.setattr(z3.Solver, "set", lambda *args, **keys: (settings.extend(keys), set(*args, **keys)))
    z3_query.answer.cache_clear()
    assert shown(claim("x^2 + y^2 >= 2*x*y", "x, y in real"))
    assert {*settings} == {"rlimit", "unsat_core"}


def test_a_hard_inequality_fits_in_the_memory(claim):
    assert shown(claim("a^4 + b^4 + c^4 + d^4 >= 4*a*b*c*d", "a, b, c, d in (0, oo)"))


@pytest.mark.parametrize(
    ("states", "assume"),
    [
        ("a/(1 + b^2) + b/(1 + c^2) + c/(1 + a^2) >= 3/2", "a + b + c == 3"),
        ("1/(a^3*(b + c)) + 1/(b^3*(c + a)) + 1/(c^3*(a + b)) >= 3/2", "a*b*c == 1"),
    ],
)
def test_numbers_that_run_away_are_given_up(claim, states, assume):
    """With `rlimit` alone, each of these takes many minutes."""
    assert not shown(claim(states, "a, b, c in (0, oo)", assume=[assume]))


def test_a_process_that_is_lost_is_no_answer(monkeypatch, tmp_path):
    (tmp_path / "lost.py").write_text("input()")
    monkeypatch.setattr(z3_query, "__file__", str(tmp_path / "lost.py"))
    with pytest.raises(RuntimeError, match="z3's process ended"):
        z3_query.answer(z3_query.Query("(assert false)", "", 0, 1000, 2))


def test_groebner_bases_that_run_away_are_given_up(claim):
    states = "sum(digamma(n)*z^n, n in 1..) == z*(log(1 - z) - digamma(1))/(z - 1)"
    assert prove(claim(states, "z in complex", assume=["abs(z) < 1"]), {}) is None


def test_a_glance_holds_nothing_of_the_problem_before():
    declared = "(declare-fun x () Real)"
    assert z3_query.at_a_glance(f"{declared}(assert (> x 0.0))(assert (< x 0.0))", 0) == "unsat"
    assert z3_query.at_a_glance(f"{declared}(assert (> x 0.0))", 0) == "sat"
    assert z3_query.at_a_glance(f"{declared}(assert (< x x))(push)(assert (undeclared x))", 0) == "unknown"
    assert z3_query.at_a_glance(f"{declared}(assert (< x x))(push)", 0) == "unknown"
    assert z3_query.at_a_glance(f"{declared}(assert (< x 0.0))", 0) == "sat"


def test_no_integer_lies_between_two_neighbours(claim):
    stated = claim("m + 1 <= n", "m, n in integer", assume=["m < n"])
    assert follows(stated.hypotheses, stated.conclusion, 0) == [0]


def test_a_model_of_the_whole_problem_ends_the_asking(claim):
    z3_query.answer.cache_clear()
    assert not shown(claim("x*y >= x", "x, y in [0, 1]"))
    assert z3_query.answer.cache_info().misses == 1


def test_z3_does_not_factor_in_this_process(monkeypatch):
    """Its own tactic for polynomials does, and corrupts the heap if the steps run out there."""
    asked, build = [], z3.z3.Z3_mk_tactic
    monkeypatch.setattr(z3.z3, "Z3_mk_tactic", lambda ctx, name: asked.append(name) or build(ctx, name))
    text = "(declare-const x Real)(assert (and (= (* x x) 9.0) (> x 0.0)))"
    query = z3_query.Query(text, "qfnra-nlsat", 0, 10_000)
    assert z3_query.answer(query)[0] == "sat"
    assert z3_query.solution(query, ("x",)) == ("sat", ((3, 3),))
    assert "nlsat" in asked
    assert not {"qfnra-nlsat", "factor"} & {*asked}
