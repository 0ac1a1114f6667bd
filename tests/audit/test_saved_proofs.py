import json

import pytest

import referee
from referee.runner.update import update

SCRIPT = """
from pathlib import Path

@referee.proof("square")
def square(d):
    Path(__file__).with_name("ran").touch()
"""


@pytest.fixture
def root(folder):
    root = folder({"square": "twice(x^2) >= 0"}, proofs=SCRIPT)
    audit = referee.load(root)
    assert root / "proofs" / "saved.json" in update(audit, audit.run()).changed
    (root / "proofs" / "ran").unlink()
    return root


def verdict_and_whether_the_script_ran(root, **options):
    return referee.load(root).run(**options)["square"].verdict, (root / "proofs" / "ran").exists()


def test_a_saved_proof_is_checked_instead_of_derived(root):
    assert verdict_and_whether_the_script_ran(root) == ("proved", False)
    assert verdict_and_whether_the_script_ran(root, fresh=True) == ("proved", True)


def test_an_edited_script_is_run_again(root):
    with (root / "proofs" / "main.py").open("a") as script:
        script.write("# edited\n")
    assert verdict_and_whether_the_script_ran(root) == ("proved", True)


def test_a_saved_proof_does_not_prove_an_edited_claim(root):
    claims = root / "properties" / "claims.toml"
    claims.write_text(claims.read_text().replace(">= 0", "> 0"))
    assert verdict_and_whether_the_script_ran(root, search=False) == ("undecided", True)


@pytest.mark.parametrize("contents", ["", "[1]", json.dumps({"square": 1})])
def test_a_damaged_file_only_costs_time(root, contents):
    (root / "proofs" / "saved.json").write_text(contents)
    assert verdict_and_whether_the_script_ran(root) == ("proved", True)


def test_a_script_may_move_to_the_subfolder_of_its_paper(root):
    for subfolder in ("properties/paper", "proofs/paper", "proofs/drafts"):
        (root / subfolder).mkdir()
    (root / "proofs/drafts/old.py").write_text("1/0")
    (root / "proofs/main.py").rename(root / "proofs/paper/main.py")
    assert referee.load(root).run()["square"].proof.scripted
    assert not (root / "proofs/paper/ran").exists()


def test_a_claim_with_the_name_of_a_lemma_is_never_taken_for_it(folder):
    script = """
@referee.proof("whole-power")
def false(d):
    d.conclude(d.use("whole-power", x="2", n="2"))

@referee.proof("follower")
def follower(d):
    d.conclude("whole-power")
"""
    root = folder({"whole-power": "x^2 >= x", "follower": "x^2 + 1/8 >= x"}, proofs=script)
    results = referee.load(root).run(search=False)
    assert [results[id].verdict for id in ("whole-power", "follower")] == ["undecided"] * 2
    assert "it cites `whole-power`, which is not proved" in results["follower"].warnings[0]
