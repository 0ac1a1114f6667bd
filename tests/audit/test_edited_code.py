"""A verdict comes from the code that its claim was read with, or there is none."""

import os
import sys

import pytest

import referee
from referee.audit.folder import folder_at
from referee.runner import cluster, worker
from referee.runner.job import Job, Stage, run_job
from referee.runner.options import Options
from referee.runner.verdict import verdict_of

WORDS = 'import referee\n{}\nWORDS = referee.Vocabulary()\nWORDS.define("f(x: real)", BODY)\n'
TRUE, FALSE = 'BODY = "x^2 + 1"', 'BODY = "x^2 - 1"'


def write(path, text):
    """With one time for every version, which is all that Python's bytecode goes by, with the size."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, (1e9, 1e9))


def positive(root):
    return referee.claim("f(x) > 0", let="x in real", audit=root)


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("", "words.py"),
        ("from .body import BODY", "body.py"),
        ("from pathlib import Path; exec(Path(__file__).with_name('body.txt').read_text())", "body.txt"),
        ("from .more.parts import body; BODY = body.BODY", "more/parts/body.py"),
        (
            "import sys; sys.path.append(sys.modules[__name__].__file__[:-9]); from a_body import *",
            "a_body.py",
        ),
    ],
)
def test_an_edit_is_seen_by_this_process_and_by_kept_workers(tmp_path, monkeypatch, line, file):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    write(tmp_path / "words.py", WORDS.format(line))
    runs = []
    for body in (TRUE, FALSE, TRUE):
        write(tmp_path / file, body if line else WORDS.format(body))
        claim = positive(tmp_path)
        runs.append(referee.run(claim, jobs=1))
        assert (runs[-1]["claim"].verdict, claim.examine({"x": 0}).outcome) == (
            ("proved", "holds") if body == TRUE else ("refuted", "violated")
        )
        assert bool(referee.verify(runs[0], audit=tmp_path, jobs=1)) == (body == TRUE)


def test_files_that_come_and_go_are_seen(folder):
    root = folder({"a": "x^2 >= 0"})
    check = "import referee\n@referee.numerics('a')\ndef check(claim, digits): yield 'sides', 1, {}"
    found = []
    for reference in (None, 1, 2, None):
        if reference:
            write(root / "numerics/new.py", check.format(reference))
        else:
            (root / "numerics/new.py").unlink(missing_ok=True)
        result = referee.load(root).run(jobs=1)["a"]
        found.append((result.verdict, len(result.agreements)))
    assert found == [("proved", 0), ("proved", 1), ("error", 1), ("proved", 0)]


def test_other_files_and_line_ends_do_not_count(folder):
    root = folder({"a": "x^2 >= 0"}, proofs="")
    before = folder_at(root)
    for name in ("plot.py", "proofs/test_mine.py", "proofs/saved.json", "proofs/.backup.py"):
        write(root / name, "{}")
    (root / "words.py").write_bytes((root / "words.py").read_text().replace("\n", "\r\n").encode())
    assert folder_at(root) is before


def test_a_claim_from_before_an_edit_is_not_run(tmp_path):
    write(tmp_path / "words.py", WORDS.format(TRUE))
    claim = positive(tmp_path)
    write(tmp_path / "words.py", WORDS.format(FALSE))
    with pytest.raises(referee.ClaimError, match="edited since its claims were read"):
        claim.check()
    assert claim.examine({"x": 0}).outcome == "holds"


def test_a_part_that_is_loaded_late_is_of_the_same_version(folder):
    root = folder({"a": "x^2 >= 0"}, proofs="VERSION = 1")
    before = folder_at(root)
    write(root / "proofs/main.py", "VERSION = 2")
    assert [each.module("proofs.main").VERSION for each in (before, folder_at(root))] == [1, 2]


def test_a_worker_with_other_code_gives_an_error_at_any_stage(tmp_path):
    write(tmp_path / "words.py", WORDS.format(TRUE))
    searched = run_job(Job(written=positive(tmp_path).written, options=Options(proof=False)))
    assert verdict_of(searched)[0] == "survived"
    write(tmp_path / "words.py", WORDS.format(FALSE))
    worker.shared_pool().close()
    searched.options = Options()
    verdict, reason = verdict_of(run_job(searched))
    assert verdict == "error"
    assert reason.startswith(f"{Stage.PROVER} failed: the code in {tmp_path}")


def test_a_worker_with_another_referee_gives_an_error(monkeypatch):
    claim = referee.claim("x^2 >= 0", let="x in real")
    monkeypatch.setattr(worker, "RELEASE", "0.0.1")
    result = claim.check()
    assert result.verdict == "error"
    assert "the job is from referee 0.0.1" in result.reason


def test_a_cluster_sees_an_edit_and_another_referee(tmp_path, monkeypatch):
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **settings) as machines:
        address, found = machines.scheduler_address, []
        for body in (TRUE, FALSE):
            write(tmp_path / "words.py", WORDS.format(body))
            found.append(positive(tmp_path).check(cluster=address).verdict)
        assert found == ["proved", "refuted"]

        def edit(done, total):
            write(tmp_path / "words.py", WORDS.format(TRUE))

        write(tmp_path / "words.py", WORDS.format('BODY = "x^2 - 2"'))
        result = positive(tmp_path).check(cluster=address, progress=edit)
        assert result.verdict == "error"
        assert "is not the code that the claim was read with" in result.reason

        monkeypatch.setattr(cluster, "RELEASE", "0.0.1")
        assert "the job is from referee 0.0.1" in positive(tmp_path).check(cluster=address).reason


def test_two_folders_do_not_share_a_file_of_one_name(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    line = "import sys; sys.path.insert(0, __file__[:-9]); from namesake import BODY"
    for name, body in (("true", TRUE), ("false", FALSE)):
        write(tmp_path / name / "words.py", WORDS.format(line))
        write(tmp_path / name / "namesake.py", body)
    assert [positive(tmp_path / name).check(jobs=1).verdict for name in ("true", "false")] == [
        "proved",
        "refuted",
    ]


def test_an_import_that_cannot_be_watched_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    line = "import sys; sys.path.insert(0, __file__[:-8] + 'lib'); from hidden_body import BODY"
    write(tmp_path / "words.py", WORDS.format(line))
    write(tmp_path / "lib/hidden_body.py", TRUE)
    with pytest.raises(referee.ClaimError, match=r"`\.lib\.hidden_body`"):
        positive(tmp_path)
