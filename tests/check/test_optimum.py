"""The rule `optimum`. Each forged proof cites the same facts as an accepted proof of a neighbour."""

import pytest

from referee.check import Proof, Rejected, check_proof, standard_theory
from referee.kernel.checker import opening
from referee.kernel.optima import OPTIMA
from referee.kernel.proof import Step, Use


def follows(claim, bounds=("1",), points=("1",), calls=()):
    """From the rule at each optimum and bound, and from each of its quantifiers at each point."""
    context = opening(claim, {}, standard_theory()).context
    stated = (node for part in (claim.conclusion, *claim.hypotheses) for node in part.walk())
    uses = [Use("step", name) for name in context.facts]
    for text in (
        *calls,
        *(str(n) for n in stated if n.head in OPTIMA and n.free <= set(claim.scope.variables)),
    ):
        symbols = context.fact(Use("optimum", text)).symbols
        uses += [Use("optimum", text, dict.fromkeys(symbols, bound)) for bound in bounds]
    pending = [context.instance(use) for use in uses]
    seen = set()
    while pending:
        node = pending.pop()
        if node.head in ("for_all", "exists") and node not in seen:
            seen.add(node)
            [name] = context.fact(Use("instance", str(node))).symbols
            uses += (new := [Use("instance", str(node), {name: point}) for point in points])
            pending += [context.instance(use) for use in new]
        elif not node.indices and node not in seen and node.head != "has_value":
            pending += node.args
    try:
        return check_proof(claim, Proof(root=Step(by=tuple(uses))), {}).condition == ""
    except Rejected as error:
        if "does not follow" not in str(error):
            raise
        return False


@pytest.mark.parametrize(
    ("true", "forged"),
    [
        ("sup(x, x in [0, 1]) == 1", "sup(x, x in [0, 2]) == 1"),
        ("inf(x, x in [1, 2]) == 1", "inf(x, x in [0, 2]) == 1"),
        ("sup(x, x in (0, 1]) <= 1", "sup(x, x in (0, 1]) < 1"),
        ("max(x, x in [0, 1]) == 1", "max(x, x in [0, 1)) <= 1"),
        # Over nothing, the bound is infinite.
        ("0*sup(x, x in real if x^2 <= 1) == 0", "0*sup(x, x in real if x^2 < 0) == 0"),
        ("0*inf(x, x in [1, 2]) == 0", "0*inf(x, x in [1, 0]) == 0"),
        ("0*sup(x, x in (-oo, 1]) == 0", "0*sup(x, x in [1, oo)) == 0"),
        # One member with no value is enough, unless the condition leaves it out.
        ("sup(x/x, x in real if x != 0) == 1", "sup(x/x, x in real) == 1"),
        ("sup(1, x in (0, 1] if 1/x > 0) == 1", "sup(1, x in [0, 1] if 1/x > 0) == 1"),
        ("sup(x, x in [0/2, 1]) == 1", "sup(x, x in [0/0, 1]) == 1"),
        ("sup(1 if x > 0 else -oo, x in real) == 1", "sup(1 if x > 0 else oo, x in real) == 1"),
        ("argmax(x, x in [0, 1]) == 1", "argmax(x^2, x in [-1, 1]) == 1"),
        ("argmin(x, x in real if x >= 1) == 1", "argmin(x, x in real if x > 1) == 1"),
        ("argmin(x, x in [1, 2]) == 1", "argmin(x, x in (1, 2]) == 1"),
        ("0*max(k^3, k in {1, 2}) == 0", "0*max(-1/k, k in 1.. if k > 0) == 0"),
        (
            "max(x*y, x in [0, 1], y in [0, 1] if x + y >= 3/2) == 1",
            "max(x*y, x in [0, 1], y in [0, 2] if x + y >= 3/2) == 1",
        ),
    ],
)
def test_only_what_is_true_of_an_optimum_follows(claim, true, forged):
    assert follows(claim(true))
    assert not follows(claim(forged))


def test_an_equal_bound_need_not_be_attained(claim):
    both = ["max(x, x in [0, 1]) == 1", "sup(x, x in [0, 1)) == 1"]
    assert follows(claim("sup(x, x in [0, 1)) == max(x, x in [0, 1])", assume=both), points=["0", "1"])
    assert not follows(claim("max(x, x in [0, 1)) == 1", assume=both), points=["0", "1"])


def test_no_variable_of_the_problem_captures_the_bound(claim):
    assert follows(claim("sup(c, c in [0, x]) == x", "x in [0, oo)"), ["x"], ["x"])
    assert not follows(claim("sup(c, c in [0, oo)) <= x", "x in [0, oo)"), ["x"], ["x"])
    assert not follows(claim("sup(x, x in [0, oo)) <= x", "x in [0, oo)"), ["x"], ["x"])


@pytest.mark.parametrize(
    ("hypothesis", "is_finite"),
    [
        ("sup(a*x, x in [0, oo)) <= 1", True),
        ("oo > sup(a*x, x in [0, oo))", True),
        ("inf(-a*x, x in [0, oo)) == 0", True),
        ("sup(a*x, x in [0, oo)) <= oo", False),
        ("sup(a*x, x in [0, oo)) >= 0", False),
        ("sup(a*x, x in [0, oo)) != 5", False),
        ("sup(a*x, x in [0, oo)) == sup(x, x in real)", False),
    ],
)
def test_a_hypothesis_makes_a_bound_finite_only_from_the_right_side(claim, hypothesis, is_finite):
    call = "inf(-a*x, x in [0, oo))" if "inf" in hypothesis else "sup(a*x, x in [0, oo))"
    assert follows(claim(f"0*{call} == 0", "a in real", assume=[hypothesis])) == is_finite


@pytest.mark.parametrize(
    "call", ["sup(-oo, x in [0, 1])", "inf(oo, x in [0, 1])", "sup(-oo, x in real if x > 0)"]
)
def test_a_term_that_is_infinite_has_no_finite_bound(claim, call):
    assert not follows(claim("0 == 1"), [f"{call} - 1", f"{call} + 1"], calls=[call])
    sign = "<" if "sup" in call else ">"
    assert not follows(claim(f"0*{call} == 0", assume=[f"{call} {sign} 0"]))


def test_a_bound_over_nothing_meets_a_hypothesis(claim):
    assert not follows(claim("a >= 0", "a in real", assume=["sup(x, x in [0, a]) <= 1"]))


@pytest.mark.parametrize(
    "text",
    [
        "1 + sup(x, x in [0, 1])",
        "argmin(z, z in eigvals(eye(2)))",
        "sup(x, x in minimisers(1/y, y in real))",
    ],
)
def test_the_rule_refuses_what_it_does_not_cover(claim, text):
    with pytest.raises(Rejected, match=r"no optimum|twice|domain of the core"):
        check_proof(claim("0 == 1"), Proof(root=Step(by=(Use("optimum", text),))), {})


def test_a_best_vector_is_computed_to_have_a_value(claim):
    call = "argmin(dot(x, x), x in vector(2))"
    check_proof(claim(f"0*{call}[1] == 0"), Proof(root=Step(by=(Use("finite value", call),))), {})
