"""Whatever becomes of standard output and standard error, the files are written."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a shell and /dev/full")

AUDIT = "audit . --trials 5 --update --report report.xml"
FULL = "error: standard output cannot be written: No space left on device\n"


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "properties").mkdir()
    (tmp_path / "properties/paper.toml").write_text('[[claim]]\nid = "a"\nstates = "1 > 2"\n')

    def run(line, **streams):
        command = ["sh", "-c", f'exec "$0" -m referee {line}', sys.executable]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        return subprocess.run(command, cwd=tmp_path, text=True, start_new_session=True, **streams)

    return run


def is_all_written(folder):
    recorded = 'expect = "refuted"' in (folder / "properties/paper.toml").read_text()
    return recorded and 'tests="1" failures="0"' in (folder / "report.xml").read_text()


@pytest.mark.parametrize(
    ("redirection", "status"), [("<&- >&- 2>&-", 0), (">/dev/full", 2), ("2>/dev/full", 2)]
)
def test_a_closed_or_full_stream(shell, tmp_path, redirection, status):
    ended = shell(f"{AUDIT} --json {redirection}")
    assert (ended.returncode, is_all_written(tmp_path)) == (status, True)
    assert ended.stderr.endswith(FULL) == (redirection == ">/dev/full")


def test_a_reader_that_has_left(shell, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:
        assert shell("audit . --trials 5", stdout=pipe).returncode == 1
        assert shell(AUDIT, stdout=pipe, stderr=pipe).returncode == 0
    assert is_all_written(tmp_path)


def test_a_terminal_that_hangs_up(shell, tmp_path):
    (tmp_path / "proofs").mkdir()
    (tmp_path / "proofs/hang_up.py").write_text("import os, signal\nos.killpg(0, signal.SIGHUP)\n")
    assert (shell(AUDIT).returncode, is_all_written(tmp_path)) == (0, True)


@pytest.mark.parametrize("line", ["schema", "--help", "--version"])
def test_a_full_disk_is_an_error_for_any_command(shell, line):
    ended = shell(f"{line} >/dev/full")
    assert (ended.returncode, ended.stderr) == (2, FULL)


def test_a_report_is_not_written_over_the_output(shell):
    ended = shell(f"{AUDIT} > report.xml")
    assert (ended.returncode, "output is redirected to it" in ended.stderr) == (2, True)
