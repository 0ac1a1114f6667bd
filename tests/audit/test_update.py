"""`--update` gives up no record for less, and records what an edit has changed."""

import json
import threading
import tomllib

import pytest

import referee
from referee.audit import files
from referee.runner.update import check, update

FALSE = 'states = "x^2 >= x"\nexpect = "refuted"\nwitness = {x = "0.999"}\n'
SCRIPTS = "".join(f'@referee.proof("{id}")\ndef {id}(d): ...\n' for id in "ab")
LESSER_RUNS = [{"budget": 0}, {"trials": 0, "proof": False, "fresh": True}, {"search": False, "proof": False}]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "paper.toml"


def load(path, keys):
    path.write_text(f'[[claim]]\nid = "a"\nlet = "x in real"\n{keys}')
    return referee.load(path)


def recorded(path):
    tables = tomllib.loads(path.read_text())["claim"]
    return [(table.get("expect"), table.get("witness")) for table in tables]


@pytest.mark.parametrize("options", LESSER_RUNS, ids=str)
@pytest.mark.parametrize(
    "keys",
    [
        FALSE,
        'states = "x > 0"\nexpect = "refuted"\n',
        'states = "x^2 >= 0"\nexpect = "proved"\n',
        'states = "x^2 >= 0"\nexpect = "survived"\n',
        'states = "x^2 >= 0"\nexpect = "proved"\nsteps = [{states = "== x*x", expect = "proved"}]\n',
        'states = "x^2 >= 0"\nexpect = "proved"\nsteps = ["== x*x"]\n',
    ],
)
def test_a_lesser_run_takes_nothing_back(path, keys, options):
    audit = load(path, keys)
    before = path.read_bytes()
    done = update(audit, audit.run(**options | {"fresh": True}))
    assert (path.read_bytes(), done.kept.keys(), done.results.passed) == (before, audit.keys(), False)


def test_a_witness_that_still_breaks_its_claim_stays(path):
    audit = load(path, FALSE)
    assert update(audit, audit.run(fresh=True, trials=200)).results.passed
    assert recorded(path) == [("refuted", {"x": "0.999"})]
    audit = load(path, 'states = "x^2 >= x"\nwitness = {x = "0.999"}\n')
    assert "still breaks it" in update(audit, audit.run(fresh=True, budget=0)).kept["a"]


@pytest.mark.parametrize(
    ("keys", "options", "record"),
    [
        (FALSE.replace(">= x", ">= 0"), {}, ("proved", None)),
        (FALSE.replace(">= x", ">= 0"), {"proof": False, "fresh": True}, ("survived", None)),
        (FALSE.replace("x^2 >= x", "sin(x)^2 + cos(x)^2 == 1"), {"proof": False}, ("survived", None)),
        (FALSE.replace(">= x", ">= 0").replace("{x", "{y"), {}, ("proved", None)),
        (FALSE + 'assume = "x >= 1"\n', {"proof": False}, ("survived", None)),
        (FALSE.replace(">= x", "> 0") + "try = {x = 0}\n", {}, ("refuted", {"x": "0"})),
        ('states = "x > 0"\nexpect = "proved"\ntry = {x = 0}\n', {}, ("refuted", {"x": "0"})),
    ],
)
def test_an_edited_claim_gets_its_new_verdict(path, keys, options, record):
    audit = load(path, keys)
    done = update(audit, audit.run(trials=50, **options))
    assert (recorded(path), done.kept, done.results.passed) == ([record], {}, True)


@pytest.mark.parametrize("slip", ["{X = 1}", '{x = "0.999)"}'])
def test_a_witness_that_cannot_be_read_is_not_given_up(path, slip):
    audit = load(path, f'states = "x^2 >= 0"\nexpect = "refuted"\nwitness = {slip}\n')
    before = path.read_bytes()
    assert "`witness`" in update(audit, audit.run(trials=50, proof=False)).kept["a"]
    assert path.read_bytes() == before


def test_a_new_step_that_is_undecided_is_recorded_with_its_claim(path):
    audit = load(path, 'states = "x^2 >= 0"\nsteps = "== x*x"\n')
    assert update(audit, audit.run(budget=0)).results.passed
    assert 'steps = {states = "== x*x", expect = "undecided"}' in path.read_text()


def test_a_slow_run_does_not_undo_a_better_one(path):
    audit = load(path, 'states = "x^2 >= 0"\n')
    lesser = audit.run(trials=5, proof=False)
    update(audit, audit.run(trials=5))
    assert ([*update(audit, lesser).kept], recorded(path)) == (["a"], [("proved", None)])


@pytest.fixture
def root(folder):
    return folder({"a": "x^2 >= 0", "b": "x^4 >= 0"}, proofs=SCRIPTS)


def record(root, *ids):
    audit = referee.load(root)
    return update(audit, audit.select(*ids).run(trials=5))


def saved(root):
    return [*json.loads((root / "proofs/saved.json").read_text())]


def test_runs_at_once_keep_both_records(root, monkeypatch):
    def write(path, data, real=files.write):
        # Without a lock, both runs get here with what they have read, and the second undoes the first.
        with pytest.raises(threading.BrokenBarrierError):
            meetings[path.name].wait(timeout=0.5)
        real(path, data)

    meetings = {name: threading.Barrier(2) for name in ("claims.toml", "saved.json")}
    audit = referee.load(root)
    runs = [threading.Thread(target=update, args=(audit, audit.select(id).run(trials=5))) for id in "ab"]
    monkeypatch.setattr(files, "write", write)
    for run in runs:
        run.start()
    for run in runs:
        run.join()
    assert (recorded(root / "properties/claims.toml"), saved(root)) == ([("proved", None)] * 2, ["a", "b"])
    assert [*root.rglob(".referee*")] == []


def test_a_saved_proof_stays_as_long_as_its_claim(root):
    record(root, "a", "b")
    del referee.load(root)["b"].written.folder.scripts["b"]
    record(root, "a")
    assert saved(root) == ["a", "b"]
    claims = root / "properties/claims.toml"
    claims.write_text(claims.read_text().replace("'b'", "'c'"))
    record(root, "a")
    assert saved(root) == ["a"]


@pytest.mark.parametrize("contents", ['<<<<<<< HEAD\n{"b": {"of": "", "proof": 1}}', '{"mine": 1}', "[]"])
def test_a_damaged_file_of_proofs_is_not_replaced(root, contents):
    (path := root / "proofs/saved.json").write_text(contents)
    with pytest.raises(referee.ClaimError, match="damaged"):
        check(referee.load(root))
    done = record(root, "a")
    assert ([*done.failures], path.read_text()) == ([path], contents)
    assert done.changed == [root / "properties/claims.toml"]
