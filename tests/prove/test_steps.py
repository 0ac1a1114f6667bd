"""What one step of a script does unaided, and what it says when it fails."""

import re
from fractions import Fraction

import pytest

import referee
from referee.check import Proof, Rejected, check_proof
from referee.prove import derive

SCALARS = ["n in 1..", "x, y in real", "u, v in vector(n)"]
MATRICES = ["n in 1..", "A, B, C in complex matrix(n, n)", "z in complex"]


def concluded(states, let, assume=(), hints=lambda d: ()):
    claim = referee.claim(states, let=let, assume=list(assume))
    proof = derive(claim, {}, lambda d: d.conclude(*hints(d)))
    return check_proof(claim, Proof.from_json(proof.to_json()), {})


FOLLOWS = [
    ("sum(x^k, (k, 1, n)) == sum(y^k, (k, 1, n))", SCALARS, ["x == y"]),
    (
        "prod(sum(sin(x*j*k), (j, 1, k)), (k, 1, n)) == prod(sum(sin(y*i*k), (i, 1, k)), (k, 1, n))",
        SCALARS,
        ["x == y"],
    ),
    ("max(u[k], (k, 1, n)) == max(v[k], (k, 1, n))", SCALARS, ["all(u[k] == v[k], (k, 1, n))"]),
    ("sum(u[k], (k, 1, n)) <= 2*sum(v[k], (k, 1, n))", SCALARS, ["all(u[k] <= 2*v[k], (k, 1, n))"]),
    (
        "sum(u[k]*sum(j^k, (j, 2, n)), (k, 1, n)) == sum(sum(u[k]*j^k, (k, 1, n)), (j, 2, n))",
        SCALARS,
        [],
    ),
    ("sum(matrix(i*x, (i, 1, n), (j, 1, 1))[k], (k, 1, n)) == x*sum(k, (k, 1, n))", SCALARS, []),
    ("all(matrix(i^2, (i, 1, n), (j, 1, 1))[k] >= 1, (k, 1, n))", SCALARS, []),
    ("tridiag(x, y, y, n) == x*eye(n) + y*tridiag(0, 1, 1, n)", SCALARS, []),
    ("(u.T*v)*u == dot(u, v)*u", SCALARS, []),
    ("C*A*B*C + A == C*C + A", MATRICES, ["A*B == eye(n)"]),
    ("B.H*A.H*C == z*C", MATRICES, ["A*B == conj(z)*eye(n)"]),
    ("det(C*A*B + A) == det(C*B*A + A)", MATRICES, ["A*B == B*A"]),
    ("B == inv(A)*C", MATRICES, ["det(A) != 0", "A*B == C"]),
    ("z*A*(B if n > 1 else C)*C == z*C", MATRICES, ["A*B == eye(n)", "A*C == eye(n)"]),
    ("sum(A*B*C^k, (k, 0, n)) == sum(C^k, (k, 0, n))", MATRICES, ["A*B == eye(n)"]),
]


@pytest.mark.parametrize(("states", "let", "assume"), FOLLOWS, ids=[case[0] for case in FOLLOWS])
def test_equals_are_put_for_equals_anywhere(states, let, assume):
    concluded(states, let, assume)


def test_a_hint_may_name_the_index_of_a_sum():
    states, let = "sum(x^k, (k, 1, n)) <= sum(y^k, (k, 1, n))", ["n in 1..", "x in [0, oo)", "y in [x, oo)"]
    concluded(states, let, hints=lambda d: [d.use("power-monotone", x="x", y="y", p="k")])


def test_a_premise_about_every_term_is_shown():
    states = "sum(u[k]*(1 if k == 1 else 0), (k, 1, n)) == u[1]"
    concluded(states, SCALARS, hints=lambda d: [d.use("sum-single", c=1)])


def test_a_false_step_gets_a_point_that_meets_its_assumptions():
    with pytest.raises(Rejected, match="it is false at") as failure:
        concluded("x^2 >= y", ["x in (0, oo)", "y in real"], ["y == x"])
    x, y = re.search(r"x = (\S+), y = (\S+)$", str(failure.value)).groups()
    assert x == y
    assert 0 < Fraction(x) < 1


def test_a_false_step_about_matrices_gets_a_point():
    with pytest.raises(Rejected, match=r"false at n = [234], A = \[\["):
        concluded("A*B == B*A", ["n in 1..", "A, B in hermitian(n)"])


def test_a_true_step_gets_no_counterexample():
    with pytest.raises(Rejected, match=r"exp\(x\) > 1 does not follow from what is known$"):
        concluded("x > -1 and exp(x) > 1", ["x in (0, oo)"])


def test_a_missing_premise_is_named_with_its_instance():
    with pytest.raises(Rejected, match=r"lemma sine-bounds at x = exp\(-x\) needs `0 < .*exp\(-x\)"):
        concluded("sin(exp(-x)) > 0", ["x in (0, oo)"], hints=lambda d: ["sine-bounds"])


def test_a_message_is_in_the_abbreviations_of_the_proof():
    def script(d):
        d.write("moment(p) = sum((u[k] - v[k] + x)^p, (k, 1, n))")
        d.have("n > 0 and moment(n + 1) > 0")

    with pytest.raises(Rejected, match=r": moment\(n \+ 1\) > 0 does not follow"):
        derive(referee.claim("x == x", let=SCALARS), {}, script)


def test_a_hint_that_matches_nothing_is_named():
    with pytest.raises(Rejected, match="lemma sylvester matches no term"):
        concluded("exp(x) > 0", ["x in real"], hints=lambda d: ["sylvester"])
