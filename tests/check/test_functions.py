"""The kernel's rules for functions: quantifiers over any domain, congruence, families and recurrences."""

import pytest

from referee.check import Proof, Rejected, check_proof, standard_theory
from referee.kernel.checker import opening
from referee.kernel.proof import Use
from referee.prove import derive


def proved(claim, script, claims=None):
    proof = derive(claim, claims or {}, script)
    return check_proof(claim, Proof.from_json(proof.to_json()), claims or {})


def by_congruence(claim):
    context = opening(claim, {}, standard_theory()).context
    known = [fact.formula for fact in context.facts.values() if fact.is_given]
    rule = context.instance(Use("congruence", claim.statement.states))
    return context.theory.entails([*known, rule], claim.conclusion, 0)


def test_a_step_for_all_members_gives_all_and_all_gives_each(claim):
    every = "all(dot(x, A.T*A*x) >= 0, x in vector(n))"

    def script(d):
        each = d.have("dot(x, A.T*A*x) >= 0", let="x in vector(n)")
        d.have(every, each)
        d.conclude(d.rule("instance", every)(x="u + u"))

    assert proved(claim("dot(u + u, A.T*A*(u + u)) >= 0", "A in matrix(n, n)", "u in vector(n)"), script)


def test_a_member_may_be_chosen_once_one_is_shown(claim):
    def script(d):
        example = d.rule("instance", "any(a < y < b, y in (0, oo))")(y="(a + b)/2")
        d.choose("y in (0, oo)", "a < y < b", example)

    assert proved(claim("b > 0", "a, b in (0, oo)", assume=["a < b"]), script)


@pytest.mark.parametrize(
    ("whole", "value", "false"),
    [
        ("all(x >= 0, x in [0, oo))", "-1", "-1 >= 0"),
        ("all(im(x) == 0, x in real)", "1j", "im(1j) == 0"),
        ("all(floor(x) == x, x in integer)", "1/2", "floor(1/2) == 1/2"),
        ("all(x == x.T, x in symmetric(2))", "[[0, 1], [0, 0]]", "[[0, 1], [0, 0]] == [[0, 1], [0, 0]].T"),
    ],
)
def test_all_says_nothing_outside_its_domain(claim, whole, value, false):
    def script(d):
        d.have(whole)
        held.append(whole)
        d.have(false, d.rule("instance", whole)(x=value))

    held = []
    with pytest.raises(Rejected, match="does not follow"):
        proved(claim("0 == 0"), script)
    assert held


@pytest.mark.parametrize(
    "false",
    [
        "any(0 == 0, x in (0, 0))",
        "all(x > 0, x in [0, 1])",
        "iff(all(x > 0, x in (0, 1]), all(x > 0, x in [0, 1]))",
        "iff(all(x < 2, x in [0, 1]), all(x < 2, x in [0, oo)))",
        "implies(all(any(y > x, y in real), x in real), any(all(y > x, x in real), y in real))",
    ],
)
def test_a_false_quantified_step_is_rejected(claim, false):
    with pytest.raises(Rejected, match="does not follow"):
        proved(claim("0 == 0"), lambda d: d.have(false))


@pytest.mark.parametrize(
    "equation",
    [
        "sum(exp(k*x), k in 1..n) == sum(exp(k*y), k in 1..n)",
        "prod(sum(exp(j*x), j in 1..k) + 1, k in 1..n) == prod(sum(exp(j*y), j in 1..k) + 1, k in 1..n)",
        "det(matrix(exp(i*j*x), i in 1..n, j in 1..n)) == det(matrix(exp(i*j*y), i in 1..n, j in 1..n))",
        "integral(exp(t*x), (t, 0, 1)) == integral(exp(t*y), (t, 0, 1))",
    ],
)
def test_equals_are_put_for_equals_under_binders(claim, equation):
    assert by_congruence(claim(equation, "x, y in real", "n in 1..", assume=["x == y"]))
    assert not by_congruence(claim(equation, "x, y in real", "n in 1..", assume=["x <= y"]))


@pytest.mark.parametrize(
    "equation",
    [
        "sum(exp(k), k in 1..n) == sum(exp(k), k in 1..n + 1)",
        "sum(exp(k), k in 1..n) == prod(exp(k), k in 1..n)",
        "limit(t/t, (t, 0)) == limit(t/t + 0/0, (t, 0))",
        "integral(t, (t, 0, 1)) == integral(t + 0/0, (t, 0, 1))",
        "integral(t, (t, 1, 0)) == integral(2*t, (t, 1, 0))",
        "sum(2^(-k), k in 1..) == sum(2^(-k) + 0/(k - 1), k in 1..)",
    ],
)
def test_congruence_keeps_the_range_and_the_conditions_for_a_value(claim, equation):
    assert not by_congruence(claim(equation, "n in 1.."))


@pytest.mark.parametrize(
    "states",
    [
        "u*(v.H*w) == dot(v, w)*u",
        "u.T*A*v == v.T*A.T*u",
        "(u*v.T)*(u*v.T) == dot(v, u)*u*v.T",
        "norm(u*v.T*w + w) == norm(dot(v, w)*u + w)",
    ],
)
def test_a_one_by_one_matrix_is_a_scalar(claim, states):
    accepted = proved(claim(states, "u, v, w in vector(n)", "A in matrix(n, n)"), lambda d: None)
    assert accepted.axioms == ()


def test_a_product_is_not_taken_for_a_scalar_at_any_other_size(claim):
    with pytest.raises(Rejected):
        proved(claim("u*v.T == v*u.T", "u, v in vector(n)"), lambda d: None)


def test_a_family_is_summed_member_by_member(claim):
    def script(d):
        d.conclude(
            d.use("sum-monotone", f="k: a[k]", g="k: 1", a=1, b="n"), d.have("a[k] <= 1", let="k in 1..n")
        )

    accepted = proved(claim("sum(a[k], k in 1..n) <= n", "a[t] in [0, 1] for t in 1..n"), script)
    assert (accepted.condition, accepted.oracles) == ("", ("z3",))


def test_a_claim_about_a_family_is_cited_only_at_members_of_its_domain(claim):
    cited = {"cited": claim("a[n] <= 1", "a[t] in [0, 1] for t in 1..n", id="cited")}
    assert proved(
        claim("1/m <= 1", "m in 1.."), lambda d: d.conclude(d.use("cited", n="m", a="t: 1/t")), cited
    )
    with pytest.raises(Rejected, match="does not follow"):
        proved(claim("2 <= 1"), lambda d: d.conclude(d.use("cited", n=2, a="t: t")), cited)


def test_a_step_cannot_declare_a_family(claim):
    with pytest.raises(Rejected, match="family"):
        proved(claim("0 == 0"), lambda d: d.have("a[0] >= 0", let="a[t] in [0, 1] for t in 1..2"))


def along(statement):
    def script(d):
        with d.block(f"defined(x[k]) and {statement}", let="k in 0..", induction="k") as each:
            each.conclude(each.definition("x[k]"), each.induction(k="k - 1"))
        d.conclude(each.fact(k="n"))

    return script


def test_a_recurrence_is_proved_by_induction(claim):
    stated = claim("x[n] == n*(n + 1)/2", "n in 0..", where=["x[0] = 0", "x[t + 1] = x[t] + t + 1"])
    assert proved(stated, along("x[k] == k*(k + 1)/2")).condition == ""


def test_a_recurrence_has_no_value_past_a_pole(claim):
    stated = claim("x[n] == 0", "n in 0..", where=["x[0] = 0", "x[t + 1] = 0/x[t]"])
    with pytest.raises(Rejected, match="does not follow"):
        proved(stated, along("x[k] == 0"))


def test_two_recurrences_of_one_name_are_apart(claim):
    cited = {"cited": claim("x[1] == 2", where=["x[0] = 1", "x[t] = 2*x[t - 1]"], id="cited")}
    same, other = (claim("x[1] == 2", where=["x[0] = 1", f"x[s] = {c}*x[s - 1]"]) for c in (2, 3))
    assert proved(same, lambda d: d.conclude("cited"), cited)
    with pytest.raises(Rejected, match="does not follow"):
        proved(other, lambda d: d.conclude("cited"), cited)


def test_a_proof_names_what_it_rests_on(claim):
    assert proved(claim("(x + 1)^2 == x^2 + 2*x + 1", "x in real"), lambda d: None).oracles == ()
    stated = "integral(exp(t), (t, 0, 1)) < 2"
    finite = "integral(exp(t), (t, 0, 1))"
    accepted = proved(
        claim(stated), lambda d: d.conclude(d.computation(stated), d.rule("finite value", finite))
    )
    assert accepted.oracles == ("quadrature", "z3")


def test_bisection_names_the_oracles_that_the_ends_of_its_box_need(claim):
    box = "implies(sum(1/k^2, k in 2..) <= x, 1/2 < x)"
    found = standard_theory().sources["enclosure"](claim("x > 0", "x in real").scope, box)
    assert found.rests_on == {("oracle", "bisection"), ("oracle", "expansions")}
