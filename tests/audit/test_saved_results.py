import copy
import json
from pathlib import Path

import jsonschema
import pytest

import referee
from referee import Results
from referee.audit.result import FORMAT
from referee.report.junit import account
from referee.runner.update import update

CLAIMS = """\
# Opening words.
title = "Notes"

[[claim]]
id = "false"   # a trailing comment
let = ["x in real"]
assume = ["x > 0"]
states = "x^2 >= x"

# About the next claim.
[[claim]]
id = "true"
let = ["x in real"]
states = "x^2 + 1 >= 2*x"
steps = [
    "== (x - 1)^2 + 2*x",  # completing the square
    "> 2*x",
]
expect = "survived"  # so far

[[claim]]
id = "pole"
let = ["x in real"]
states = "x/x == 1"

[[unchecked]]
source = "Remark 1"
reason = "Empirical."
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "paper.toml"
    path.write_text(CLAIMS)
    return json.loads(referee.load(path).run().dumps())


def edited(saved, id, **changes):
    data = copy.deepcopy(saved)
    claim = next(claim for claim in data["claims"] if claim["id"] == id)
    for key, value in changes.items():
        (claim["statement"] if key in claim["statement"] else claim)[key] = value
    return Results.from_json(data)


def test_json_reads_back_and_meets_its_schema(saved):
    assert json.loads(Results.from_json(saved).dumps()) == saved
    jsonschema.validate(saved, Results.schema())


@pytest.mark.parametrize("name", ["results-format-1.json", f"results-of-format-{FORMAT}.json"])
def test_the_saved_sample_of_each_format_still_opens(name):
    sample = Path(__file__).with_name(name)
    assert referee.verify(sample)
    jsonschema.validate(json.loads(sample.read_text()), Results.schema())
    results = Results.read(sample)
    assert str(results["false"].refutation) == "x = 1/2: 1/4 < 1/2"
    assert results["true"].first_false_step == "true/2"
    assert results["pole"].proof.condition
    assert results.unchecked[0].source == "Remark 1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not referee's results"),
        ('{"claims": [{"id": "a", "verdict": "true"}]}', "claims.0.verdict"),
        ('{"format": 99, "claims": []}', "Upgrade referee"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "results.json").write_text(text)
    with pytest.raises(referee.ClaimError, match=message):
        Results.read(tmp_path / "results.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_honest_evidence_holds(saved, tmp_path, encoding):
    (tmp_path / "results.json").write_text(json.dumps(saved), encoding=encoding)
    verification = referee.verify(tmp_path / "results.json")
    assert (verification.problems, len(verification.checked)) == ({}, 5)


def test_another_true_witness_holds_too(saved):
    assert referee.verify(edited(saved, "false", witness={"x": "1/3"}))


@pytest.mark.parametrize(
    ("id", "changes"),
    [
        ("false", {"witness": {"x": "2"}}),
        ("false", {"witness": {"x": "1/2 + 1j"}}),
        ("false", {"witness": {"x": "__import__('os')"}}),
        ("false", {"witness": {}}),
        ("false", {"witness": None}),
        ("false", {"states": "x^2 >= 0"}),
        ("false", {"assume": ["x > 1"]}),
        ("false", {"worst": {"values": {"x": "5"}}}),
        ("false", {"verdict": "survived"}),
        (
            "false",
            {"verdict": "proved", "witness": None, "refutation": None, "worst": None, "example": {"x": "2"}},
        ),
        ("true", {"states": "x^2 + 1 >= 3*x"}),
        ("true", {"proof": {"data": "trust me"}}),
        ("true", {"example": None}),
        ("true", {"assume": ["x^2 < 0"]}),
        ("true", {"verdict": "refuted", "witness": {"x": "1"}}),
        ("true", {"states": "x >"}),
        ("pole", {"no_value": {"values": {"x": "1"}}}),
    ],
)
def test_forged_evidence_is_rejected(saved, id, changes):
    assert id in referee.verify(edited(saved, id, **changes)).problems


def test_a_condition_cannot_be_dropped(saved):
    proof = next(claim["proof"] for claim in saved["claims"] if claim["id"] == "pole")
    assert "pole" in referee.verify(edited(saved, "pole", proof=proof | {"condition": ""})).problems


def test_circles_and_own_words(folder):
    from referee.runner.tasks import proving

    root = folder({"hen": "opaque(x) > -3", "egg": "opaque(x) + 3 > 0"})
    audit = referee.load(root)
    data = audit.run(trials=5).to_json()
    assert "--audit DIR" in referee.verify(Results.from_json(data)).problems["hen"]
    assert referee.verify(Results.from_json(data), audit=root)
    for claim, other in zip(data["claims"], ["egg", "hen"], strict=True):
        *_, proven = proving(audit[claim["id"]].written, {other: audit[other].written}, False, False, None)
        claim |= {"verdict": "proved", "proof": proven.argument}
        problem = referee.verify(Results.from_json(data), audit=root).problems[claim["id"]]
        assert "which is not proved, or only in a circle" in problem


def test_diff(saved):
    def kinds(new):
        return [(change.id, change.kind) for change in referee.diff(Results.from_json(saved), new)]

    assert kinds(edited(saved, "false", seconds=99, trials=7)) == []
    assert kinds(edited(saved, "false", witness={"x": "1/3"})) == [("false", "evidence")]
    assert kinds(edited(saved, "pole", states="1 < 0", verdict="error")) == [
        ("pole", "statement"),
        ("pole", "verdict"),
    ]
    assert kinds(Results.from_json(saved | {"claims": saved["claims"][1:]})) == [("false", "removed")]


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_update_keeps_the_layout_and_replays_witnesses(tmp_path, newline, encoding):
    path = tmp_path / "paper.toml"
    path.write_text(CLAIMS, encoding=encoding, newline=newline)
    path.chmod(0o640)
    audit = referee.load(path)
    assert update(audit, audit.run()).changed == [path]
    expected = (
        CLAIMS.replace('>= x"\n', '>= x"\nexpect = "refuted"\nwitness = {x = "1/2"}\n')
        .replace('"> 2*x"', '{states = "> 2*x", expect = "refuted", witness = {x = "1"}}')
        .replace('"survived"', '"proved"')
        .replace('== 1"\n', '== 1"\nexpect = "proved"\n')
    )
    assert path.read_bytes() == expected.replace("\n", newline).encode(encoding)
    assert (path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (0o640, [path])

    audit = referee.load(path)
    assert audit.run(search=False).passed
    # A run with no prover does not take back a proof.
    assert update(audit, audit.run(proof=False)).changed == []


def test_update_leaves_a_claim_that_was_edited_meanwhile(tmp_path):
    path = tmp_path / "paper.toml"
    path.write_text(CLAIMS)
    audit = referee.load(path)
    results = audit.select("false").run()
    path.write_text(CLAIMS.replace("x^2 >= x", "x^2 >= 0"))
    done = update(audit, results)
    assert (done.changed, done.results.passed) == ([], False)
    assert "edited during the run" in done.kept["false"]


@pytest.mark.parametrize(
    ("let", "states", "witness", "meant"),
    [
        ("n in 0...10", "n >= 1", {"n": "0"}, "n in 0..0.10"),
        ("j in 1..", "(2j)^2 > 0", {"j": "1"}, "j in 1.."),
        ("n in 1..", "max(x*(1 - x), (x, 0, 1)) > 0", {"n": "1"}, "n in 1.."),
    ],
)
def test_format_1_keeps_the_meaning_of_text_that_is_now_refused_or_read_otherwise(
    let, states, witness, meant
):
    statement = {"let": [let], "states": states}
    claim = {"id": "old", "verdict": "refuted", "statement": statement, "witness": witness}
    results = Results.from_json({"format": 1, "claims": [claim]})
    assert results["old"].statement.let == (meant,)
    assert referee.verify(results)


def test_a_result_lists_the_lemmas_behind_the_claims_that_it_cites():
    first = referee.claim("exp(x) >= 1 + x", let="x in real", id="first")
    proof = {"root": {"by": [{"source": "claim", "name": "first", "values": {"x": "x"}}]}}
    data = referee.run(first).to_json()
    [cited] = data["claims"]
    argument = {"data": proof, "cites": ["first"], "oracles": ["z3"]}
    data["claims"] = [cited, cited | {"id": "second", "proof": argument, "trusts": []}]
    assert (
        "does not list the lemmas"
        in referee.verify(Results.from_json(data | {"referee": ""})).problems["second"]
    )
    results = Results.from_json(data | {"format": 1})
    assert results["second"].trusts == results["first"].proof.lemmas != ()
    assert results["first"].proof.lemmas[0] in account(results["second"], results)


@pytest.mark.parametrize(("condition", "holds"), [("x != 0", True), ("x != 5", False), ("", False)])
def test_a_condition_of_format_1_must_be_enough(condition, holds):
    data = json.loads(referee.run(referee.claim("x/x == 1", let="x in real")).dumps()) | {"format": 1}
    data["claims"][0]["proof"] |= {"condition": condition, "oracles": []}
    assert bool(referee.verify(referee.Results.from_json(data), jobs=1)) is holds


def test_a_point_must_be_shown_as_it_is():
    data = json.loads(referee.run(referee.claim("x < 1", let="x in real")).dumps())
    data["claims"][0]["refutation"]["text"] = "x = 0"
    assert (
        "shows the point x = 0" in referee.verify(referee.Results.from_json(data), jobs=1).problems["claim"]
    )
