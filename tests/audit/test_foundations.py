"""Each result names the axioms and oracles that it rests on, and a file cannot understate them."""

import json
from dataclasses import replace

import pytest

import referee
from referee.library import foundations
from referee.report.documents import write_reports
from referee.report.junit import account

AREA = "integral(exp(t), (t, 0, 1))"
SCRIPTS = """
    @referee.proof("inverse")
    def inverse(d):
        d.conclude(d.rule("identity", "exp(x)*exp(-x) == 1"))

    referee.proof("tangent-again")(lambda d: d.conclude(d.use("tangent", x="x")))
    referee.proof("inverse-again")(lambda d: d.conclude(d.use("inverse", x="x")))
"""
CLAIMS = {
    "tangent": "exp(x) >= 1 + x",
    "tangent-again": "exp(x) > x",
    "inverse": "exp(x)*exp(-x) == 1",
    "inverse-again": "exp(x)*exp(-x) > 0",
    "algebra": "(x + 1)^2 == x^2 + 2*x + 1",
}


@pytest.fixture
def results(folder):
    return referee.load(folder(CLAIMS, proofs=SCRIPTS)).run(search=False)


def problems(results, id, **changes):
    claims = tuple(replace(result, **changes) if result.id == id else result for result in results)
    return referee.verify(replace(results, claims=claims)).problems


def test_they_are_closed_over_citations_shown_and_verified(results, tmp_path):
    tangent, again = results["tangent"], results["tangent-again"]
    axioms = {name for lemma in tangent.trusts for kind, name in foundations(lemma) if kind == "axiom"}
    assert set(again.axioms) == axioms != set(again.proof.axioms)
    assert (results["inverse-again"].proof.oracles, results["inverse-again"].oracles) == (
        ("z3",),
        ("closed forms", "z3"),
    )
    assert (results["algebra"].verdict, results["algebra"].axioms, results["algebra"].oracles) == (
        "proved",
        (),
        (),
    )

    assert "the oracles `closed forms`, `z3`" in account(results["inverse-again"], results)
    paths = [tmp_path / f"report.{ending}" for ending in ("html", "md", "tex")]
    write_reports(replace(results, claims=(again, results["inverse-again"])), paths)
    for path in paths:
        text = path.read_text().replace("\\allowbreak{}", "").replace("{-}", "-")
        assert [name for name in ("closed", *axioms) if name not in text] == [], path

    assert referee.verify(referee.Results.from_json(json.loads(results.dumps())))
    assert [*problems(results, "tangent-again", axioms=again.axioms[1:])] == ["tangent-again"]
    assert [*problems(results, "inverse-again", oracles=("z3",))] == ["inverse-again"]
    hidden = {"proof": replace(tangent.proof, axioms=()), "axioms": ()}
    assert "`axioms`" in problems(results, "tangent", **hidden)["tangent"]


@pytest.mark.parametrize(
    ("states", "let", "assume", "x", "oracles"),
    [
        ("x > 2", "x in real", (), "1", ()),
        (f"x > {AREA}", "x in real", (), "1", ("quadrature",)),
        ("x > 2", "x in real", "x < sum(2^-k, k in 0..)", "1", ("expansions",)),
        ("x > 2", f"x in [0, {AREA}]", (), "1", ("quadrature",)),
        ("x > 2", "x in real", (), "sum(2^-k, k in 1..)", ("expansions",)),
    ],
)
def test_a_witness_rests_on_what_evaluates_it(states, let, assume, x, oracles):
    results = referee.run(referee.claim(states, let=let, assume=assume, at={"x": x}), search=False)
    assert (results["claim"].verdict, results["claim"].oracles) == ("refuted", oracles)
    assert bool(problems(results, "claim", oracles=())) == bool(oracles)
