"""The checker accepts sound steps, and rejects each kind of unsound one."""

import json
from dataclasses import replace

import pytest

from referee.check import Proof, Rejected, check_proof
from referee.kernel.proof import Step, Use
from referee.language import ClaimError
from referee.prove import Script, derive


def accepted(claim, script=lambda d: None, claims=None, **options):
    proof = derive(claim, claims or {}, Script(script, **options))
    return check_proof(claim, Proof.from_json(json.loads(json.dumps(proof.to_json()))), claims or {})


def lemma(name, **values):
    return Use("lemma", name, values)


MATRICES = ("m, n in 1..", "A, B in complex matrix(m, m)", "u, v in complex vector(m)", "H in hermitian(m)")
SCALARS = ("x, y in real", "z in complex", "j, k in integer")


@pytest.mark.parametrize(
    "states",
    [
        "(A + B)^2 == A^2 + A*B + B*A + B^2",
        "(A*B).H == B.H*A.H and (A*H).T == conj(H)*A.T",
        "tr(A*B*H) == tr(H*A*B) and im(tr(A.H*H*A)) == 0",
        "dot(u, v) == conj(dot(v, u)) and dot(u, A*v) == dot(A.H*u, v)",
        "implies(A == B, det(A + H) == det(H + B))",
        "sum(2*A*B^i*H, (i, 1, n)) == 2*A*sum(B^p, (p, 1, n))*H",
        "sum(x*i + y, (i, 1, n)) == x*sum(p, (p, 1, n)) + n*y",
        "z*conj(z) == re(z)^2 + im(z)^2",
        "max(x, y) + min(x, y) == x + y and abs(x + y) <= abs(x) + abs(y)",
        "implies(j < k, j + 1 <= k) and floor(x + k) == floor(x) + k",
        "all(i*i >= i, (i, 1, n)) and not any(i > n, (i, 1, n))",
        "x/(1 + x^2) <= 1/2",
    ],
)
def test_what_is_built_in(claim, states):
    assert accepted(claim(states, *MATRICES, *SCALARS)).condition == ""


@pytest.mark.parametrize(
    "states",
    [
        "A*B == B*A",
        "A.T == A.H",
        "H.T == H",
        "tr(A*B*H) == tr(B*A*H)",
        "im(tr(A*H)) == 0",
        "im(H[1, m]) == 0",
        "dot(u, v) == dot(v, u)",
        "re(z^2) >= 0",
        "sqrt(x^2) == x",
        "floor(x + y) == floor(x) + floor(y)",
        "floor(k/2) == k/2",
        "floor(2^k) == 2^k",
        "sum(x, (i, 1, k)) == k*x",
        "sum(i*A^i, (i, 1, n)) == sum(i, (i, 1, n))*sum(A^i, (i, 1, n))",
        "sum(sum(i*p^2, (p, 1, i)), (i, 1, n)) == sum(sum(p*i^2, (p, 1, i)), (i, 1, n))",
        "sum(sum(x^(i*p), (p, 1, m)), (i, 1, n)) == sum(sum(x^(p*p), (p, 1, m)), (i, 1, n))",
        "any(i == 1, (i, 1, k))",
        "implies(x != y, 1/(x - y) > 0)",
        "x < y or y < x",
        "integral(1/t^2, (t, 1, oo)) < oo - 1 and x < 1",
        "sum(1/i, (i, 1, oo)) < oo",
        "sum(1/i, (i, 1, oo)) + 1 > sum(1/i, (i, 1, oo))",
        "max(oo, x) - max(oo, x) == 0 or x > 0 and 1/max(oo, x) != 0",
    ],
)
def test_false_statements_do_not_follow(claim, states):
    with pytest.raises(Rejected):
        accepted(claim(states, *MATRICES, *SCALARS))


def test_a_claim_is_proved_where_it_has_a_value_and_says_where(claim):
    assert accepted(claim("x/x == 1", "x in real")).condition == "x != 0"
    assert accepted(claim("x/x == 1", "x in (0, 1)")).condition == ""


def test_a_cited_claim_says_nothing_where_it_has_no_value(claim):
    claims = {"one": claim("x/x == 1", "x in real")}
    forged = Proof(root=Step(by=(Use("claim", "one", {"x": "0"}),)))
    with pytest.raises(Rejected):
        check_proof(claim("0 == 1"), forged, claims)
    assert accepted(claim("(y + 1)/(y + 1) == 1", "y in real"), claims=claims).cites == ()


def test_a_cited_claim_needs_its_domain_and_hypotheses(claim):
    claims = {"cited": claim("x^3 > x", "x in [0, oo)", assume=["x^2 > 1"])}
    for value in ("-2", "1/2", "1j", "oo"):
        forged = Proof(root=Step(by=(Use("claim", "cited", {"x": value}),)))
        with pytest.raises(Rejected):
            check_proof(claim("0 == 1"), forged, claims)


def test_what_a_proof_rests_on_is_listed(claim):
    claims = {"small": claim("sin(x) <= 1", "x in real"), "unused": claim("exp(x) > x", "x in real")}
    found = accepted(
        claim("sin(2*y) < pi", "y in real"),
        lambda d: d.conclude(d.use("small", x="2*y"), d.use("unused", x="y")),
        claims,
    )
    assert (found.cites, found.lemmas) == (("small",), ("pi-bounds",))


def test_a_lemma_is_not_instantiated_at_the_wrong_shape(claim):
    forged = Proof(root=Step(by=(lemma("determinant-product", m="1", A="X", B="X"),)))
    with pytest.raises(Rejected, match="must be 1 x 1"):
        check_proof(claim("det(X*X) == det(X)^2", "X in matrix(2, 2)"), forged, {})


def gauss(d):
    sums = [d.use("sum-last", f="i: i", a=1, b=end) for end in ("n", "n - 1")]
    d.conclude(d.induction(n="n - 1"), *sums)


def test_induction(claim):
    assert accepted(claim("2*sum(i, (i, 1, n)) == n*(n + 1)", "n in 0.."), gauss, induction="n")


@pytest.mark.parametrize(
    ("states", "let"),
    [
        ("2*sum(i, (i, 1, n)) == n*(n + 1) + 1", "n in 0.."),
        ("2*sum(i, (i, 1, n)) == n*(n + 1)", "n in integer"),
    ],
)
def test_induction_needs_its_base(claim, states, let):
    with pytest.raises(Rejected):
        accepted(claim(states, let), gauss, induction="n")


@pytest.mark.parametrize(("measure", "at"), [("n", "n"), ("n", "n + 1"), ("-n", "n + 1"), ("1", "n - 1")])
def test_induction_must_descend(claim, measure, at):
    forged = Proof(root=Step(induction=measure, by=(Use("step", "induction", {"n": at}),)))
    with pytest.raises(Rejected):
        check_proof(claim("n < 0", "n in 0.."), forged, {})


def test_there_is_no_induction_on_a_real_number(claim):
    forged = Proof(root=Step(induction="x", by=(Use("step", "induction", {"x": "x/2"}),)))
    with pytest.raises(Rejected, match="no induction"):
        check_proof(claim("x < 0", "x in (0, 1)"), forged, {})


def test_an_assumption_stays_inside_its_step(claim):
    inner = Step(name="1", assume=("x > 0",), states="x > 0", by=(Use("step", "1 assumption 1"),))
    for name in ("1", "1 assumption 1"):
        with pytest.raises(Rejected):
            check_proof(
                claim("x > 0", "x in real"), Proof(root=Step(steps=(inner,), by=(Use("step", name),))), {}
            )


def test_a_variable_cannot_be_declared_again(claim):
    inner = Step(name="1", let=("x in (0, 1)",), states="x > 0", by=(Use("step", "let x"),))
    with pytest.raises(Rejected, match="already in use"):
        check_proof(claim("x > 0", "x in real"), Proof(root=Step(steps=(inner,))), {})


def test_only_what_exists_can_be_chosen(claim):
    def choosing(d):
        d.choose("j in 1..n", "v[j] > 1")

    assert accepted(
        claim("n >= 1", "n in 1..", "v in vector(n)", assume=["any(v[i] > 1, (i, 1, n))"]), choosing
    )
    with pytest.raises(Rejected):
        accepted(claim("n >= 1", "n in 1..", "v in vector(n)"), choosing)


def test_a_step_over_an_empty_domain_shows_nothing(claim):
    empty = Step(name="1", let=("k in 2..1",), states="0 == 1", by=(Use("step", "let k"),))
    for values in ({}, {"k": "1"}, {"k": "2"}):
        with pytest.raises(Rejected):
            check_proof(claim("0 == 1"), Proof(root=Step(steps=(empty,), by=(Use("step", "1", values),))), {})


def test_a_bound_on_a_maximum_makes_its_terms_finite(claim):
    finite = ["max(1 if v[i] > 0 else oo, (i, 1, n)) < oo"]
    assert accepted(claim("v[1] > 0", "v in vector(n)", assume=finite))
    with pytest.raises(Rejected):
        accepted(claim("v[1] > 0", "v in vector(n)", assume=[finite[0].replace("max", "min")]))


def test_a_refutation_must_meet_the_hypotheses_and_break_the_claim(claim):
    square = claim("x^2 > x", "x in (0, oo)", assume=["x != 1"])
    assert accepted(square, refutes={"x": "1/2"})
    for value in ("1", "0", "2", "1/0"):
        with pytest.raises(Rejected):
            accepted(square, refutes={"x": value})


def test_a_computation_must_come_out_true(claim):
    assert accepted(claim("exp(1) < 3"), lambda d: d.conclude(d.computation("exp(1) < 3")))
    with pytest.raises(Rejected):
        accepted(claim("exp(1) < 2"), lambda d: d.conclude(d.computation("exp(1) < 2")))


def test_a_proof_does_not_fit_an_edited_claim(claim):
    proof = derive(claim("2*sum(i, (i, 1, n)) == n*(n + 1)", "n in 0.."), {}, Script(gauss, induction="n"))
    relabelled = replace(proof, root=replace(proof.root, states="0 == 0"))
    for attempt in (proof, relabelled):
        with pytest.raises(Rejected):
            check_proof(claim("2*sum(i, (i, 1, n)) == n*(n + 2)", "n in 0.."), attempt, {})


@pytest.mark.parametrize("data", [None, [], {}, {"root": {"by": [1]}}, {"root": {"proved": True}}])
def test_malformed_proofs_are_named(data):
    with pytest.raises(ClaimError, match="malformed"):
        Proof.from_json(data)


def test_a_term_in_a_fact_that_is_plainly_true_still_takes_part_in_congruence(claim):
    stated = claim("x^n == 1", "x in real", "n in integer", assume=["n == 0", "x^0 == 1 and x == x"])
    uses = (Use("step", "hypothesis 1"), Use("step", "hypothesis 2"))
    assert check_proof(stated, Proof(root=Step(by=uses)), {})
