from dataclasses import replace

import pytest

import referee

PLAIN = """\
title = "Notes"
where = ["sq(t) = t^2", "unused = 1"]

[[claim]]
id = "a"
let = ["x in real"]
assume = ["x >= 0"]
states = "sq(x) >= 0"

[[unchecked]]
source = "Remark 1"
reason = "Empirical."
"""


@pytest.fixture
def load(tmp_path):
    def written(text):
        (tmp_path / "paper.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return referee.load(tmp_path / "paper.toml")

    return written


def test_a_claim_file_is_read(load):
    audit = load(PLAIN)
    assert str(audit["a"]) == "for all x in real\nwhere sq(t) = t^2\nassuming x >= 0\nsq(x) >= 0"
    assert audit["a"].notes.title == "Notes"
    assert [(row.source, row.reason) for row in audit.unchecked] == [("Remark 1", "Empirical.")]


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace('["x in real"]', '"x in real"').replace('["x >= 0"]', '"x ≥\u00a00"'),
        PLAIN.replace("[[claim]]", "[claim]"),
        PLAIN.replace('t^2", "unused', "t^2; unused").replace('real"]', 'real;"]'),
    ],
)
def test_files_as_people_save_them(load, saved):
    assert load(saved)["a"].statement == load(PLAIN)["a"].statement


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("assume", "asume", "claim `a`: `asume` is not a key here\nDid you mean `assume`"),
        ("title", "titel", "Did you mean `title`"),
        ('id = "a"', "", "claim number 1: `id` is missing"),
        ('id = "a"', "id = 3", "`id` must be one string"),
        ("[[claim]]\n", "", "Start each claim with a line"),
        ('["x in real"]', "[1]", "`let` must be a list of strings"),
        ('"sq(x) >= 0"', '"sq(y) >= 0"', "claim `a`: states: `y` is not declared"),
        ('"sq(x) >= 0"', '"x \\le 0"', "LaTeX is not read"),
        ('"sq(x) >= 0"', "“x > 0”", "straight double quotes"),
        ("assume", 'expect = "prooved"\nassume', "Did you mean `proved`"),
        ("assume", 'role = "lemma"\nassume', "result, step, remark, slip"),
        ("assume", 'of = "b"\nassume', "of: there is no claim `b`"),
        ("assume", 'uses = "b"\nassume', "uses: there is no claim `b`"),
        ("assume", 'cites = "a"\nassume', "cannot refer to itself"),
        ("assume", 'try = [{y = "1"}]\nassume', "try: `y` is not a variable"),
        ("assume", "try = [{}]\nassume", "`x` needs a value"),
        ("assume", "try = [1]\nassume", "a point is a table"),
        ("assume", 'steps = ["x > 0 and x < 1", "< 2"]\nassume', "step 2: there is no comparison before it"),
        (
            "[[unchecked]]",
            '[[claim]]\nid = "a"\nstates = "1 < 2"\n[[unchecked]]',
            "two claims have the id `a`",
        ),
        ('reason = "Empirical."', "", "unchecked: `reason` is missing"),
        ('id = "a"', "id = a", "    id = a\n         ^"),
        ("id =", "id\u00a0=", "no-break space"),
        ("\n", "\r", "line ends"),
        (PLAIN, '{"claims": []}', "`verify`"),
        (PLAIN, "", "there are no claims"),
        (PLAIN, "a = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_name_the_place_and_the_remedy(load, old, new, message):
    with pytest.raises(referee.ClaimError, match=r"paper\.toml") as raised:
        load(PLAIN.replace(old, new))
    assert message in str(raised.value)


def test_the_clauses_of_an_echoed_claim_can_be_pasted_back():
    apart = referee.claim(
        "s > t", let=["x in (0, 1]", "y in real"], where=["s = x", "t = y"], assume=["x > y", "y > 0"]
    )
    let, where, assume, states = str(apart).splitlines()
    pasted = referee.claim(
        states,
        let=let.removeprefix("for all"),
        where=where.removeprefix("where"),
        assume=assume.removeprefix("assuming"),
    )
    assert pasted.statement == apart.statement


def test_a_pasted_point_is_kept_in_plain_signs():
    claim = referee.claim("x > v[1]", let="x in real; v in vector(1)", at={"x": "−π²", "v": ["2·3"]})
    assert claim.notes.tries == ({"x": "-pi^2", "v": [["2*3"]]},)


def test_hidden_copies_are_not_claim_files(tmp_path):
    (tmp_path / "properties/.ipynb_checkpoints").mkdir(parents=True)
    for name in ("paper.toml", "._paper.toml", ".ipynb_checkpoints/paper-checkpoint.toml"):
        (tmp_path / "properties" / name).write_text(PLAIN)
    assert list(referee.load(tmp_path)) == ["a"]


def test_bytes_that_are_not_text_or_too_many(load):
    with pytest.raises(referee.ClaimError, match="line 1 is not UTF-8"):
        load(PLAIN.replace("Notes", "Hölder").encode("cp1252"))
    with pytest.raises(referee.ClaimError, match="larger than 16 MiB"):
        load(b"#" * (2**24 + 1))


def test_points_take_numbers_and_fill_in_sizes(load):
    audit = load("""
        [[claim]]
        id = "a"
        let = ["A in matrix(m, n)", "v in vector(m)", "x in real"]
        states = "x > 0"
        try = [{A = [[1, 0.1], [0, "1/3"]], v = [1, 2], x = 1e-400}, {A = "diag(1, 2)", v = "[0, 1]", x = 0}]
        witness = {gone = "1"}
    """)
    assert audit["a"].notes.tries == (
        {"m": "2", "n": "2", "A": [["1", "0.1"], ["0", "1/3"]], "v": [["1"], ["2"]], "x": "1e-400"},
        {"m": "2", "n": "2", "A": [["1", "0"], ["0", "2"]], "v": [["0"], ["1"]], "x": "0"},
    )


def test_steps_become_claims_and_continue_each_other():
    claim = referee.claim("x^2 + 1 >= 2*x", let="x in real", steps=["== (x - 1)^2 + 2*x", "≥ 2*x", "x == x"])
    assert [(id, step.statement.states) for id, step in claim.catalogue.items()][1:] == [
        ("claim/1", "x^2 + 1 == (x - 1)^2 + 2*x"),
        ("claim/2", "(x - 1)^2 + 2*x >= 2*x"),
        ("claim/3", "x == x"),
    ]


def test_selection(folder):
    audit = referee.load(folder({"a-1": "x == x", "a-2": "x == x", "b[1]": "x == x"}))
    assert list(audit.select("b[1]", "a-*")) == ["a-1", "a-2", "b[1]"]
    with pytest.raises(referee.ClaimError, match="no claim matches `c`"):
        audit.select("a-1", "c")


def test_a_claim_file_alone_runs_no_code_and_sees_its_neighbours(folder):
    root = folder({"a": {"states": "x == x", "uses": "b"}}, proofs="raise SystemExit")
    (root / "words.py").write_text("raise SystemExit")
    (root / "properties/more.toml").write_text('[[claim]]\nid = "b"\nstates = "1 < 2"')
    assert [result.id for result in referee.load(root / "properties/claims.toml").run().claims] == ["a"]
    with pytest.raises(referee.ClaimError, match=r"words\.py, line 1: SystemExit"):
        referee.load(root)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def f(:", r"proofs/main\.py, line 2: SyntaxError"),
        ("1/0", r"proofs/main\.py, line 2: ZeroDivisionError"),
        ("referee.proof('b')(print)", "names `b`, and there is no such claim"),
        ("referee.proof('a')(print); referee.proof('a')(repr)", "has a proof already"),
        ("referee.proof(print)", "needs a claim's id"),
    ],
)
def test_broken_code_names_itself(folder, code, message):
    audit = referee.load(folder({"a": "x == x"}, proofs=code))
    with pytest.raises(referee.ClaimError, match=message):
        audit.run()
    assert audit.run(proof=False, trials=5).passed


def test_own_words_and_domains(folder, verdicts):
    projections = {"let": "P in projection(m)"}
    root = folder(
        {
            "defined": "twice(x) == x + x",
            "true": projections | {"states": "tr(P) <= m"},
            "false": projections | {"states": "tr(P) < m"},
        },
        proofs_test_skipped="1/0",
        numerics_conftest="1/0",
    )
    audit = referee.load(root)
    found = verdicts(audit.run(proof=False))
    assert found == {"defined": "survived", "true": "survived", "false": "refuted"}
    # Idempotent but not symmetric, then symmetric but not idempotent.
    assert audit["true"].examine({"P": [[1, 1], [0, 0]]}).outcome == "excluded"
    assert audit["true"].examine({"P": [[2]]}).outcome == "excluded"


def test_a_claim_in_python_borrows_a_folders_words(folder):
    root = folder({"a": "x == x"}, proofs="referee.proof('a')(print)")
    assert referee.claim("twice(x) == x + x", let="x in real", audit=root).check(trials=5).verdict == "proved"


def test_the_built_in_papers_load_by_name():
    assert {*referee.load("lrnn"), *referee.load("tcn")} == {*referee.load()}
    with pytest.raises(referee.ClaimError, match="Did you mean `lrnn`"):
        referee.load("lrn")


def test_a_result_says_that_an_own_word_hides_one_of_ours(folder):
    root = folder({"hidden": "besseli(0, x) == x", "plain": "sum(x^2, k in 1..2) >= 0"})
    with (root / "words.py").open("a") as file:
        file.write('WORDS.define("besseli(n: real, x: real)", "n + x")')
    results = referee.run(referee.load(root))
    assert [(r.verdict, r.own_words) for r in results.claims] == [("proved", True), ("proved", False)]
    assert results["hidden"].hidden_words == ("besseli",)
    assert referee.verify(results, audit=root)
    assert "--audit" in referee.verify(results).problems["hidden"]


def test_a_result_says_that_its_proof_uses_own_words(folder):
    script = """
    @referee.proof("through")
    def through(d):
        d.conclude(d.computation("exp(twice(1)) > 7"))
    """
    root = folder({"through": "exp(2) > 7"}, proofs=script)
    results = referee.run(referee.load(root))
    assert (results["through"].verdict, results["through"].own_words) == ("proved", True)
    assert referee.verify(results, audit=root)
    assert not referee.verify(
        replace(results, claims=(replace(results["through"], own_words=False),)), audit=root
    )


def test_own_words_of_any_base_hide_ours():
    first, second = referee.Vocabulary(), referee.Vocabulary()
    own = second.define("besseli(x: real)", "x")
    assert referee.Vocabulary(first, second).functions["besseli"] is own
