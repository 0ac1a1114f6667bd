from dataclasses import replace

import pytest

import referee
from referee.audit.result import Argument, Point
from referee.runner import tasks
from referee.runner.job import Job
from referee.runner.options import Options
from referee.runner.verdict import verdict_of
from referee.search import Effort, Findings


def check(states, let="x in real", assume=(), **options):
    return referee.claim(states, let=let, assume=assume).check(**options)


@pytest.mark.parametrize(
    ("states", "assume", "options", "verdict"),
    [
        ("x^2 >= 0", (), {}, "proved"),
        ("x^2 >= 0", (), {"proof": False}, "survived"),
        ("x^2 >= 0", (), {"search": False}, "proved"),
        ("x^2 > 0", (), {}, "refuted"),
        ("x^2 > 0", (), {"search": False}, "undecided"),
        ("x^2 >= 0", (), {"search": False, "proof": False}, "undecided"),
        ("x^2 >= 0", (), {"trials": 0, "proof": False}, "undecided"),
        ("x^2 >= 0", (), {"budget": 0}, "undecided"),
        ("x == 5", "x^2 < 0", {}, "undecided"),
        ("x == 5", "x^2 < 0", {"search": False}, "undecided"),
        ("1/(x - x) == 1/(x - x)", (), {}, "undecided"),
    ],
)
def test_verdicts(states, assume, options, verdict):
    result = check(states, assume=assume, **options)
    assert result.verdict == verdict
    assert bool(result.reason) == (verdict == "undecided")


def test_a_claim_with_no_variables_has_an_empty_witness():
    assert check("pi < 3", let=()).witness == {}


def test_trials_are_counted_only_when_a_search_was_asked_for():
    assert check("x^2 >= 0", proof=False, trials=123).trials == 123
    assert check("x^2 >= 0", search=False).trials == 0


def test_a_pole_is_shown_beside_the_verdict():
    result = check("x/x == 1")
    assert (result.verdict, result.no_value.values) == ("proved", {"x": "0"})
    assert result.proof.condition


def test_an_undecided_limit_comes_with_its_growth(folder):
    root = folder({"a": {"assume": "x == 2", "states": "bounded(opaque(n)*x, (n, 1, oo))"}})
    result = referee.load(root).run()["a"]
    [table] = result.growth
    assert (result.verdict, table.at, table.rows[:2]) == ("undecided", "x = 2", (("1", "2"), ("10", "200")))


def test_given_points_come_first_unless_fresh():
    claim = referee.claim("x < 1", let="x in real", at=[{"x": "1/2"}, {"x": "123/7"}])
    assert claim.check().witness == claim.check(search=False).witness == {"x": "123/7"}
    assert [point.outcome for point in claim.check().tried] == ["holds", "violated"]
    assert claim.check(fresh=True).witness != {"x": "123/7"}


def test_the_search_is_not_trusted(monkeypatch):
    claim = referee.claim("x^2 >= 0", let="x in real", assume="x > 0")
    lies = Findings(trials=9, witness={"x": "1"}, example={"x": "-1"}, no_value={"x": "2"})
    monkeypatch.setattr(tasks, "search", lambda claim, effort: [lies])
    *_, evidence = tasks.searching(claim.written, Effort(), None)
    assert (evidence.refutation, evidence.example, evidence.no_value) == (None, None, None)
    assert verdict_of(Job(written=claim.written, options=Options(), evidence=evidence))[0] == "undecided"


@pytest.mark.parametrize("finding", ["refutation", "no_value"])
def test_a_clash_is_our_own_error(finding):
    evidence = tasks.Evidence(trials=1, example={"x": "1"})
    job = Job(written=None, options=Options(), evidence=evidence, proof=tasks.CheckedProof(Argument(data={})))
    assert verdict_of(job)[0] == "proved"
    verdict, reason = verdict_of(
        replace(job, evidence=replace(evidence, **{finding: Point(values={"x": "0"})}))
    )
    assert verdict == "error"
    assert "fault in referee" in reason


@pytest.mark.parametrize(
    ("outcome", "verdict"),
    [("unsure", "refuted"), ("holds", "error"), ("excluded", "error"), ("no value", "error")],
)
def test_an_argument_refutes_no_point_that_evaluation_clears(outcome, verdict):
    proof = tasks.CheckedProof(Argument(data={}), Point(values={"x": "0"}, outcome=outcome))
    assert verdict_of(Job(written=None, options=Options(), proof=proof))[0] == verdict


def test_a_false_step_is_named_and_never_refutes_the_conclusion(verdicts):
    steps = ["== (x + 1)^2 - 2*x", "== x^2 + 2", ">= 3"]
    results = referee.run(referee.claim("x^2 + 1 >= 1", let="x in real", steps=steps), trials=100)
    assert list(verdicts(results).values()) == ["proved", "proved", "refuted", "refuted"]
    assert results["claim"].first_false_step == "claim/2"
    assert not results["claim"].proof.cites or results["claim"].proof.cites == ("claim/1",)


def test_a_cited_claim_is_not_vouched_for_by_another_of_its_id(folder):
    script = "referee.proof('leans')(lambda d: d.conclude(d.use('lemma', x='x')))"
    audit = referee.load(folder({"lemma": "opaque(x) < 4", "leans": "opaque(x) < 5"}, proofs=script))
    namesake = referee.claim("x^2 >= 0", let="x in real", id="lemma")
    with pytest.raises(referee.ClaimError, match="two claims have the id `lemma`"):
        referee.run(audit["leans"], namesake, search=False)


def test_a_proof_falls_with_what_it_cites(folder, verdicts):
    root = folder(
        {
            "unproved": "opaque(x) >= 0",
            "leans": {"states": "opaque(x) + 1 > 0", "cites": "unproved"},
            "leans-more": {"states": "opaque(x) + 2 > 0", "cites": "leans"},
            "false": "opaque(x) <= -1",
            "leans-on-false": {"states": "opaque(x) < 5", "cites": "false", "uses": "false"},
            "hen": {"states": "opaque(x) > -3", "cites": "egg"},
            "egg": {"states": "opaque(x) + 3 > 0", "cites": "hen"},
        }
    )
    results = referee.load(root).run(trials=100)
    refuted = {"false", "leans-on-false"}
    assert verdicts(results) == {id: "refuted" if id in refuted else "survived" for id in results.by_id}
    assert results["leans-on-false"].refuted_uses == ("false",)
    assert set(verdicts(referee.load(root).run(search=False)).values()) == {"undecided"}


SCRIPTS = """
    from .helpers import citing

    referee.proof("top")(citing("base"))
    referee.proof("shaky")(citing("unproved"))
    referee.proof("hen")(citing("egg"))
    referee.proof("egg")(citing("hen"))

    @referee.proof("edited")
    def edited(d):
        d.have("x > 0")
"""
HELPERS = """
    def citing(id):
        return lambda d: d.conclude(d.use(id, x="x"))
"""


def test_scripts(folder, verdicts):
    claims = {
        "base": "opaque(x)^2 >= 0",
        "top": "opaque(x)^2 >= 0",
        "unproved": "opaque(x) >= 0",
        "shaky": "opaque(x) + 1 > 0",
        "hen": "opaque(x) > -3",
        "egg": "opaque(x) + 3 > 0",
        "edited": "x^2 >= 0",
    }
    audit = referee.load(folder(claims, proofs=SCRIPTS, proofs_helpers=HELPERS))
    results = audit.run(trials=50)
    assert {id for id, verdict in verdicts(results).items() if verdict == "proved"} == {
        "base",
        "top",
        "edited",
    }
    assert results["top"].proof.scripted
    assert "cites `unproved`, which is not proved" in results["shaky"].warnings[0]
    assert "the proof in proofs/ broke" in results["edited"].warnings[0]
    # What a proof cites is pulled in.
    assert verdicts(audit.select("shaky").run(trials=50)) == {"shaky": "survived", "unproved": "survived"}
    assert referee.verify(results, audit=audit["top"].written.folder.root)


NUMERICS = """
    from mpmath import mp

    @referee.numerics("good")
    def good(claim, digits):
        print("chatter")
        yield "at 1/3", claim.evaluate(claim.sides[0], {"x": "1/3"}, digits), mp.mpf(2)/3

    @referee.numerics("poor")
    def poor(claim, digits):
        yield "exact", [1, 2], [1, 2]
        yield "in floats", mp.mpf(1)/3, 1/3

    @referee.numerics("empty")
    def empty(claim, digits):
        yield from []

    @referee.numerics("undefined")
    def undefined(claim, digits):
        yield "nan", mp.nan, mp.nan
"""


def test_numerics(folder):
    claims = dict.fromkeys(["good", "poor", "empty", "undefined"], "twice(x) == 2*x")
    results = referee.load(folder(claims, numerics=NUMERICS)).run(trials=5, digits=80)
    assert [(result.verdict, result.digits) for result in results.claims] == [
        ("proved", 80),
        ("error", 16),
        ("error", None),
        ("error", 0),
    ]


@pytest.mark.parametrize(
    ("expect", "verdict", "passed"),
    [
        ("", "proved", True),
        ("", "survived", True),
        ("", "undecided", False),
        ("survived", "proved", True),
        ("proved", "survived", False),
        ("refuted", "refuted", True),
        ("refuted", "proved", False),
    ],
)
def test_expectations(expect, verdict, passed):
    assert (
        referee.Result(id="a", verdict=referee.Verdict(verdict), statement=None, expect=expect).passed
        == passed
    )


def test_selecting_a_claim_runs_its_steps_which_its_script_may_cite(folder, verdicts):
    script = """
        @referee.proof("a")
        def from_the_steps(d):
            d.conclude(d.use("a/1", x="x"), d.use("a/2", x="x"))
    """
    claims = {"a": {"states": "opaque(x)^2 + 1 > 0", "steps": [">= 1", "> 0"]}}
    results = referee.load(folder(claims, proofs=script)).select("a").run(trials=5)
    assert verdicts(results) == dict.fromkeys(["a", "a/1", "a/2"], "proved")
