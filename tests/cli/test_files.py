"""No command loses a file. `unsealed/` holds reports of the first version, which had no seals."""

import errno
import os
import stat
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from referee import api
from referee.audit import files
from referee.report import outputs, plots, seals
from referee.report.documents import ENDINGS
from referee.runner import scheduler

UNSEALED = Path(__file__).with_name("unsealed")
PLOT, WEIGHTS = Path("h-tcn/error-0.01-taps-2.png"), Path("h-tcn/error-0.01-taps-2-layers-1.npz")


@pytest.fixture
def report(referee):
    Path("results.json").write_text('{"claims": [], "referee": "1"}')
    return lambda *names: referee("report", "results.json", *(f"--out={name}" for name in names))


@pytest.fixture
def audit(referee):
    Path("paper.toml").write_text('[[claim]]\nid = "a"\nstates = "2 > 1"\n')
    return lambda *args: referee("audit", "paper.toml", "--trials", "5", *args)


@pytest.fixture
def after_the_run(monkeypatch):
    def arrange(action):
        def run(*args, real=api.run, **options):
            results = real(*args, **options)
            action(results)
            return results

        monkeypatch.setattr(api, "run", run)

    return arrange


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("sealed", [True, False])
def test_a_report_is_replaced_until_somebody_changes_it(report, ending, sealed):
    path = Path(f"report{ending}")
    assert report(path)[0] == 0
    new = path.read_bytes()
    old = new if sealed else (UNSEALED / path).read_bytes()
    for unchanged in (old, old.replace(b"\n", b"\r\n"), b""):
        path.write_bytes(unchanged)
        assert (report(path)[0], path.read_bytes()) == (0, new)
    changed = [b"Thanks to the referee.\n", b"My notes\n" + old, old + b"My notes\n"]
    if sealed:
        changed += [old.replace(b"0", b"1", 1), b"".join(old.splitlines(keepends=True)[:-1])]
    for mine in changed:
        path.write_bytes(mine)
        status, _, errors = report(path)
        assert (status, path.read_bytes(), "move or delete" in errors) == (2, mine, True)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("mine"), "not a file that referee wrote"),
        (lambda path: path.symlink_to("paper.toml"), "not a file that referee wrote"),
        (lambda path: path.hardlink_to("paper.toml"), "not a file that referee wrote"),
        (lambda path: path.symlink_to(path), "symbolic links"),
        (lambda path: path.symlink_to("gone/a.md"), "there is no folder"),
        (lambda path: path.symlink_to("other.tex"), "the same file as other.tex"),
        (lambda path: path.mkdir(), "it is a folder"),
        (os.mkfifo, "not an ordinary file"),
        (lambda path: path.touch(0o444), "it is read-only"),
        (lambda path: path.parent.chmod(0o555), "is read-only"),
    ],
)
def test_a_refusal_comes_before_the_run(audit, monkeypatch, make, cause):
    monkeypatch.delattr(api, "run")
    make(Path("a.md"))
    before = contents()
    status, output, errors = audit("--report", "other.tex", "--report", "a.md")
    assert (status, output, contents()) == (2, "", before)
    assert cause in errors


def test_links_and_modes_are_kept(report):
    Path("real.md").touch()
    Path("real.md").chmod(0o604)
    Path("link.md").symlink_to("real.md")
    assert report("link.md", "real.md", "./real.md", "new.md")[0] == 0
    assert Path("link.md").is_symlink()
    assert Path("real.md").read_bytes() == Path("new.md").read_bytes()
    modes = [stat.S_IMODE(os.stat(name).st_mode) for name in ("real.md", "new.md", "results.json")]
    assert modes[:2] == [0o604, modes[2]]


@pytest.mark.parametrize(
    ("fault", "status"), [(OSError(errno.ENOSPC, "No space left"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_write_that_fails_leaves_everything_as_it_was(audit, monkeypatch, fault, status):
    def fail(number):
        raise fault

    audit("--report", "old.xml")
    before = contents()
    monkeypatch.setattr(os, "fsync", fail)
    ended, output, errors = audit("--update", "--report", "old.xml", "--report", "new.xml")
    assert (ended, contents()) == (status, before)
    assert output.startswith("a: proved")
    assert errors.count("cannot be written: No space left") == (3 if status == 2 else 0)


def test_a_file_that_appears_during_the_run_costs_only_itself(audit, after_the_run):
    after_the_run(lambda _: Path("a.xml").write_text("mine"))
    status, output, errors = audit("--update", "--report", "a.xml", "--report", "b.xml")
    assert (status, output[:9], Path("a.xml").read_text()) == (2, "a: proved", "mine")
    assert "a.xml cannot be written" in errors
    assert 'tests="1"' in Path("b.xml").read_text()
    assert 'expect = "proved"' in Path("paper.toml").read_text()


def test_an_interrupted_run_replaces_no_report(audit, after_the_run):
    def interrupt(results):
        raise scheduler.Interrupted(type(results)(claims=(), unfinished=("a",)))

    audit("--report", "old.xml")
    before = Path("old.xml").read_bytes()
    after_the_run(interrupt)
    status, _, errors = audit("--report", "old.xml", "--report", "new.xml")
    assert (status, Path("old.xml").read_bytes(), "Kept old.xml" in errors) == (130, before, True)
    assert "interrupted" in Path("new.xml").read_text()


def test_update_refuses_a_read_only_or_locked_file_before_the_run(audit, monkeypatch):
    monkeypatch.delattr(api, "run")
    monkeypatch.setattr(files, "LOCK_SECONDS", 0)
    with files.locked(Path("paper.toml")):
        assert "it is locked" in audit("--update")[2]
    Path("paper.toml").chmod(0o444)
    status, _, errors = audit("--update")
    assert (status, "read-only" in errors, [*contents()]) == (2, True, [Path("paper.toml")])


def test_update_says_what_it_kept(audit):
    audit("--update")
    status, _, errors = audit("--update", "--no-proof")
    assert status == 1
    assert "Kept the record of a: it stands as `proved`, and this run gave only `survived`." in errors


def test_sealed_plots_and_weights_open_as_usual_and_are_replaced(referee):
    Path("h.csv").write_text("1\n2\n")
    assert [referee("tcn", "h.csv")[0] for _ in range(2)] == [0, 0]
    assert (imread(PLOT).ndim, np.load(WEIGHTS).files) == (3, ["layer_0"])
    with pytest.raises(files.Unwritable, match="this command reads it"):
        outputs.check([WEIGHTS], [WEIGHTS.resolve()])
    np.savez_compressed(WEIGHTS, layer_0=[[[3, 4]]])
    before = contents()
    assert (referee("tcn", "h.csv")[0], contents()) == (2, before)


def test_unsealed_plots_and_weights_are_replaced(referee):
    Path("h.csv").write_text("1\n2\n")
    PLOT.parent.mkdir()
    PLOT.write_bytes(plots.png("", [{"axes": {}, "curves": [{"x": [1], "y": [1], "label": "a"}]}]))
    np.savez_compressed(WEIGHTS, layer_0=[[[3, 4]]])
    assert referee("tcn", "h.csv")[0] == 0
    assert [seals.objection(path) for path in (PLOT, WEIGHTS)] == ["", ""]
    assert np.load(WEIGHTS)["layer_0"].tolist() != [[[3, 4]]]
    assert np.load(f"{WEIGHTS}.old")["layer_0"].tolist() == [[[3, 4]]]


@pytest.mark.parametrize(
    ("command", "name"),
    [("figures", "figure-8.png"), ("lrnn h.csv", "lags-1000.png"), ("tcn h.csv", PLOT.name)],
)
def test_a_users_own_plot_is_kept(referee, command, name):
    Path("h.csv").write_text("0.5\n")
    Figure().savefig(name, dpi=120)
    before = contents()
    status, output, errors = referee(*command.split(), "--out", ".")
    assert (status, output, contents()) == (2, "", before)
    assert f"{name} cannot be written" in errors


def test_init_leaves_no_half_of_an_audit(referee, monkeypatch):
    def fail_later(number):
        if len(contents()) > 2:
            raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(os, "fsync", fail_later)
    assert (referee("init", "new")[0], contents()) == (2, {})
