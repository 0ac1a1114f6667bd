import json
from pathlib import Path

import numpy as np
import pytest

from referee import tcn
from referee.cli import main

RHO = np.array([[0, 1, 1, 0, 1], [0, 0, 0, 0, 0.5]])


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*args):
        with pytest.raises(SystemExit) as ended:
            main(["tcn", *args])
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("stored", "options"),
    [(RHO, []), (RHO.T, ["--lag-axis", "0"]), (RHO[None], [])],
    ids=["rows", "columns", "one more axis"],
)
def test_the_saved_weights_reach_the_error(command, stored, options):
    np.savez("model.npz", filter=stored, other=[1])
    status, out, _ = command("model.npz", "--key", "filter", "--error", "1e-6", "--json", *options)
    summary = json.loads(out)
    assert (status, summary["inputs"], summary["lags"]) == (0, 2, 5)
    assert [depth["channels_needed"] for depth in summary["depths"]] == [None, None, 3]
    network = tcn.Network(np.load(summary["depths"][-1]["weights"]).values())
    assert network.M == summary["depths"][-1]["channels_found"] == 3
    assert network.filter()[:, :5] == pytest.approx(RHO, abs=1e-6)
    assert Path(summary["plot"]).read_bytes().startswith(b"\x89PNG")


def test_a_name_is_text_and_the_lag_axis_is_obeyed(command):
    np.savetxt("$x^$.csv", RHO, delimiter=",")
    status, out, _ = command("$x^$.csv", "--lag-axis", "0", "--out", "here")
    assert status == 0
    assert out.startswith("$x^$.csv: 5 x 2")
    assert sorted(path.suffix for path in Path("here").iterdir()) == [".npz", ".png"]


@pytest.mark.parametrize(
    ("stored", "options", "cause"),
    [
        ([0, 0], [], "every tap is 0"),
        ([1j, 1], [], "real numbers"),
        ([np.inf], [], "not finite"),
        (np.ones((2, 2, 2)), [], "shape"),
        (np.eye(3), [], "--lag-axis 1"),
        (RHO.T, [], "--column N, for N from 1 to 2"),
        ([[0, 1, 2], [0.5, 0.25, 0.125]], [], "--row N"),
        (RHO, ["--column", "1", "--lag-axis", "1"], "either down"),
        ([1], ["--error", "2"], "below 1"),
        ([1], ["--out", "rho.npy"], "cannot be written"),
    ],
)
def test_bad_input(command, stored, options, cause):
    np.save("rho.npy", stored)
    status, out, err = command("rho.npy", *options)
    assert (status, out) == (2, "")
    assert cause in err
    assert [path.name for path in Path().iterdir()] == ["rho.npy"]


LAGS = "lag,value,other\n0,0.5,1\n1,0.25,2\n"


@pytest.fixture
def text(command, monkeypatch):
    """Runs the command on a file of this text, and draws nothing."""
    monkeypatch.setattr("referee.report.plots.png", lambda *_: b"")

    def run(contents, options=""):
        Path("h.csv").write_bytes(contents.encode())
        return command("h.csv", *options.split())

    return run


@pytest.mark.parametrize(
    ("contents", "options", "taps"),
    [
        (LAGS, "--column value", [[0.5, 0.25]]),
        (LAGS, "--column 3 --column 2", [[1, 2], [0.5, 0.25]]),
        (LAGS, "--lag-axis 0", [[0, 1], [0.5, 0.25], [1, 2]]),
        ("0,1\n1,3\n", "--lag-axis 1", [[0, 1], [1, 3]]),
        ("lag,0,1\nh,0.5,0.25\n", "--row h", [[0.5, 0.25]]),
        ("day,h,note\n2024-01-01,0.5,\n2024-01-02,0.25,late\n", "--column h", [[0.5, 0.25]]),
        (",0\n0,0.5\n1,0.25\n", "", [[0.5, 0.25]]),
        ("0,5\n-0,25\n1\n", "--decimal-comma", [[0.5, -0.25, 1]]),
        ("0,5, 0,25\n", "--decimal-comma", [[0.5, 0.25]]),
        ('"1,250","2,500"\n', "--decimal-comma", [[1.25, 2.5]]),
        ("0,5;0,25\n", "", [[0.5, 0.25]]),
        ("0,1,1\n", "", [[0, 1, 1]]),
        ("0.5,\n0.25\n", "--lag-axis 1", [[0.5, 0.25]]),
        ("# gain\n\n0.5 % the first\n0.25 # the last\n\n", "", [[0.5, 0.25]]),
        ("0.5\r\r\n0.25\r\r\n", "", [[0.5, 0.25]]),
    ],
)
def test_text_gives_the_taps_that_were_meant(text, contents, options, taps):
    status, out, _ = text(contents, f"{options} --json")
    assert (status, json.loads(out)["first_taps"]) == (0, taps)


@pytest.mark.parametrize(
    ("contents", "options", "cause"),
    [
        (LAGS, "", "--column lag or --column value or --column other"),
        (LAGS, "--column 0", "`0` names no columns"),
        ("h,h\n1.0,2\n3,4\n", "--column h", "`h` names 2 columns"),
        ("0,1,2\n0.5,0.25,0.125\n", "", "--row N"),
        (LAGS + "total,0.75,3\n", "--column value", "line 4: `total` is not"),
        ("0,5\n1,25\n", "", "--decimal-comma"),
        ("0,5\n", "", "--decimal-comma"),
        ("0,5, 0,25\n", "", "--decimal-comma"),
        ("0,5\n-0,25\n", "--column 1", "--decimal-comma"),
        ("0,5\n0,05\n", "--lag-axis 0", "--decimal-comma"),
        ("1.234\n0,5\n", "--decimal-comma", "line 1 has a point"),
        ('"1,000"\n"2,500"\n', "", "thousands"),
        ("1 000 2 000\n", "", "`000` is not"),
        ('h\n""\n0.25\n', "", "line 2: a cell is empty"),
        ("h\n\n0.25\n", "", "line 2: a cell is empty"),
        ("\n0.5\n0.25\n", "", "line 1: a cell is empty"),
        ("1\n\n2\n\n3\n", "", "line 2: a cell is empty"),
        (",0.5,0.25\n", "", "line 1: a cell is empty"),
        ("0,0.5\n\n2,0.25\n", "--column 2", "line 2: a cell is empty"),
        ("50 %\n25 %\n", "", "line 1: `50%` is not"),
        ("50 %, 25 %\n", "", "line 1: `50%` is not"),
        ("0.5V\n0.25\n", "", "line 1: `0.5V` is not"),
        ("NaN\n0.25\n", "", "line 1: `NaN` is not"),
        ("1\n#NV\n2\n", "", "line 2: `#NV` is not"),
        ("[1e-3, 2]\n", "", "`[1e-3` is not"),
        ("1\n2\nend\n", "", "line 3: `end` is not"),
    ],
)
def test_what_the_text_cannot_tell_is_asked_for(text, contents, options, cause):
    status, out, err = text(contents, options)
    assert (status, out) == (2, "")
    assert cause in err


def test_the_output_shows_what_was_read(text):
    assert "Taps, from lag 0: 0, 1, 2, 3, 4, 5, ...\n" in text("0\n1\n2\n3\n4\n5\n6\n")[1]
    assert "Header, not read as numbers: `O.5`\nTaps, from lag 0: 0.25\n" in text("O.5\n0.25\n")[1]
    summary = json.loads(text("My filter\npi,1,2\n", "--json")[1])
    assert (summary["header"], summary["row_names"]) == (["My filter"], ["pi"])


def test_each_column_has_files_of_its_own(text):
    plots = {json.loads(text(LAGS, f"--column {name} --json")[1])["plot"] for name in ("value", "other")}
    assert len(plots) == 2


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("0.5\n#NÚM!\n0.25\n", [], "line 2"),
        ("0.5\n#ДЕЛ/0!\n0.25\n", [], "line 2"),
        ("a\tb\n\t\n1.5\t2.5\n3.5\t4.5\n", ["--column", "a"], "line 2: a cell is empty"),
        ("lag,value\n0,0.5\n2,0.25\n5,1\n", ["--column", "value"], "the lags are not"),
    ],
)
def test_no_lag_is_shifted_unsaid(command, text, options, cause):
    Path("h.csv").write_text(text, encoding="utf-8")
    status, _, error = command("h.csv", *options)
    assert (status, cause in error) == (2, True)


def test_the_row_numbers_of_r_are_no_input(command):
    Path("h.csv").write_text('"a","b"\n"1",0.5,0.6\n"2",0.1,0.2\n')
    assert json.loads(command("h.csv", "--lag-axis", "0", "--json")[1])["inputs"] == 2
