import json
import subprocess
import sys

import pytest

from referee.cli import COMMANDS


def claims(tmp_path, *tables):
    text = "".join(f'[[claim]]\nid = "c{k}"\nlet = "x in real"\n{table}\n' for k, table in enumerate(tables))
    (tmp_path / "paper.toml").write_text(text)
    return "paper.toml"


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_loads_no_heavy_library(command):
    ended = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "referee", *command.split(), "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
    assert "Usage" in ended.stdout
    assert imported.isdisjoint({"numpy", "sympy", "flint", "matplotlib"})


def test_check_prints_a_small_counterexample(referee):
    status, output, _ = referee("check", "tr(A*B) >= 0", "--let", "A, B in symmetric(m)", "--json")
    [claim] = json.loads(output)["claims"]
    assert (status, claim["id"], claim["verdict"], claim["witness"]["m"]) == (1, "claim", "refuted", "1")
    assert {"trials", "seconds"} <= claim.keys()
    assert claim["statement"]["let"] == ["m in 1..", "A, B in symmetric(m)"]


def test_check_at_points(referee):
    given = ["--let", "x, y in real", "--assume", "y > 0", "--where", "s = x + y", "--no-search"]
    status, output, _ = referee(
        "check", "-s < 0", *given, "--at", "x=1", "--at", "y=1", "--at", "x = -3, y = 1"
    )
    assert status == 1
    for line in ("x = -3, y = 1: 2 > 0", "hypothesis y > 0 holds: 1 > 0", "holds: x = 1, y = 1: -2 < 0"):
        assert line in output


@pytest.mark.parametrize(
    "args",
    [
        ["check", "2x > 0", "--let", "x in real"],
        ["check", "A + 1 == A", "--let", "A in matrix(m, m)"],
        ["check", "(" * 5000 + "1" + ")" * 5000 + " > 0"],
        ["check", ""],
        ["check", "x > 0", "--let", "x in real", "--at", "3"],
        ["check", "1 > 0", "--jobs", "0"],
        ["check", "1 > 0", "--budget", "nan"],
        ["check", "1 > 0", "--trials", "many"],
        ["check", "1 > 0", "--cluster", "no-such-scheme://"],
        ["sharpen", "1 > C", "--seed", "-1"],
        ["audit", "missing.toml"],
        ["audit", "."],
        ["audit", "paper.toml", "--only", "nothing"],
        ["show", "nothing", "paper.toml"],
        ["verify", "paper.toml"],
        ["diff", "missing.json", "missing.json"],
        ["nonsense"],
    ],
    ids=lambda args: " ".join(args)[:40],
)
def test_bad_input_exits_2_with_a_message(referee, tmp_path, args):
    claims(tmp_path, 'states = "x == x"')
    status, output, errors = referee(*args)
    assert (status, output) == (2, "")
    assert "error" in errors.lower()


@pytest.mark.parametrize("statement", ["-x <= C", "-(x) <= C", "--x >= -C"])
def test_mathematics_may_start_with_a_minus(referee, monkeypatch, statement):
    monkeypatch.setattr(
        "referee.runner.worker.Worker.run", lambda _, task, limit: [next(filter(None, task()))]
    )
    given = ["--let", "x in -2..-2", "--assume", "-x > 1", "--budget", "60"]
    status, output, _ = referee("sharpen", statement, *given)
    assert (status, output.splitlines()[0]) == (0, "C needs to be above 1.9999999")


def test_a_step_may_start_with_a_minus(referee):
    given = ["--let", "h in 2..2", "--assume=-h < 1", "--step", "-h == -2", "--trials", "5"]
    assert referee("check", "-h < 0", *given)[0] == 0


@pytest.mark.parametrize("command", ["check", "sharpen", "show", "tcn"])
def test_a_missing_argument_is_named(referee, command):
    status, _, errors = referee(command)
    assert (status, "Missing argument" in errors) == (2, True)


def test_an_interrupted_sharpen_keeps_its_bound(referee, monkeypatch):
    def interrupted(worker, task, seconds):
        yield next(filter(None, task()))
        raise KeyboardInterrupt

    monkeypatch.setattr("referee.runner.worker.Worker.run", interrupted)
    status, output, _ = referee("sharpen", "x <= C", "--let", "x in 2..2", "--budget", "60")
    assert (status, output.splitlines()[0]) == (130, "C needs to be above 1.9999999")


def test_audit_verify_show_and_diff(referee, tmp_path):
    file = claims(tmp_path, 'states = "x > 0"', 'states = "x^2 >= 0"\nsource = "Lemma \\u001b[2J[red]1"')
    status, output, _ = referee("audit", file, "--json", "--trials", "50")
    (tmp_path / "old.json").write_text(output)
    assert (status, referee("verify", "old.json")[0]) == (1, 0)
    (tmp_path / "new.json").write_text(output.replace("x > 0", "x^2 > -1"))
    assert referee("verify", "new.json")[0] == 1
    assert referee("diff", "old.json", "new.json")[:2] == (
        0,
        "c0: the statement changed\n  - for all x in real\n  - x > 0\n"
        "  + for all x in real\n  + x^2 > -1\n1 claim changed.\n",
    )
    for source in (file, "old.json"):
        status, output, _ = referee("show", "c1", source)
        assert (status, output[:10]) == (0, "c1: proved")
        assert "Lemma ?[2J[red]1" in output
    assert referee("audit", file, "--update", "--trials", "50")[0] == 0
    assert referee("audit", file, "--only", "c0", "--fresh")[0] == 0


def test_a_long_audit_leads_with_false_results_and_counts_the_rest(referee, tmp_path):
    false = [f'states = "x > 0"\nrole = "{role}"' for role in ("slip", "step", "result")]
    true = ['states = "x^2 >= 0"'] * 30 + ['states = "x^2 >= 0"\nscope = "instance"']
    _, output, _ = referee("audit", claims(tmp_path, *true, *false), "--trials", "30", "--no-proof")
    assert 0 == output.index("False results") < output.index("Broken steps") < output.index("Slips")
    assert "x^2" not in output
    assert "as printed: 3 refuted, 30 survived\ninstances, not the general statement: 1 survived" in output


def test_an_instance_never_reads_as_a_theorem(referee, tmp_path):
    file = claims(tmp_path, 'states = "x^2 >= 0"\nscope = "instance"\nsource = "Theorem 1"')
    assert "c0: survived, for one instance only" in referee("audit", file, "--no-proof", "--trials", "5")[1]


def test_sharpen_gives_no_constant_for_a_thin_domain(referee):
    status, output, errors = referee("sharpen", "norm(A) <= C*eig_max(A)", "--let", "A in nonnegative(m, m)")
    assert (status, output) == (2, "")
    assert "`A == A.H`" in errors
