import json
import runpy
from pathlib import Path

import numpy as np
import pytest

import referee
from referee.audit.folder import built_in
from referee.cli import main
from referee.lrnn import DelayMatrix, bounds

PNG = b"\x89PNG"


@pytest.fixture(scope="module")
def claims():
    return referee.load()


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*args, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(list(args))
        assert stopped.value.code == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_bounds_are_those_of_the_claims(claims):
    weights = [
        np.diag([0.25, -0.125]),
        np.diag([1, 0.5]),
        np.diag([3, -2]),
        [[0, 0.75], [0.5, 0]],
        [[1, 2], [0, 1]],
    ]
    listed = [{bound.claim: bound for bound in bounds(DelayMatrix(W, 3))} for W in weights]
    ids = set().union(*listed)
    assert len(ids) == 12
    for W, found in zip(weights, listed, strict=True):
        point = {"W": W, "n": 3}
        applicable = {id for id in ids if claims[id].examine(point).outcome != "excluded"}
        assert found.keys() == applicable
        for id, bound in found.items():
            value = float(claims[id].evaluate(claims[id].sides[1], point))
            if bound.quantity == "log_gendet":
                value = np.log(value) / (2 if id == "general-volume" else 1)
            assert bound.value == pytest.approx(value)
            assert bound.refuted == (claims[id].notes.expect == "refuted")


def test_lrnn_shows_a_false_bound_below_the_true_value(command):
    np.savez("model.npz", **{"rnn/weight": np.diag([1, 0.5]), "bias": [1, 2]})
    found = json.loads(command("lrnn", "model.npz", "--key", "rnn/weight", "--lags", "2", "--json"))
    last = found["stops"][-1]
    assert (found["cond_limit"], last["n"], last["cond"]) == ("oo", 2, pytest.approx(2))
    assert [bound["ratio"] for bound in last["bounds"] if bound["refuted"]] == [pytest.approx(3 / np.pi)]
    assert Path(found["plot"]).read_bytes().startswith(PNG)


def test_lrnn_shows_what_it_read(command):
    Path("w.csv").write_text("to a b\na 0,5 0,25\nb 0 1j\n")
    args = ["lrnn", "w.csv", "--decimal-comma", "--lags", "2"]
    assert command(*args).splitlines()[1:4] == [
        "Header, not read as numbers: `to a b`",
        "Row names, not read as numbers: `a`, `b`",
        "First row: 0.5, 0.25",
    ]
    assert json.loads(command(*args, "--json"))["first_row"] == [0.5, 0.25]


def test_lrnn_says_what_it_cannot_give(command):
    Path("jordan.csv").write_text("1,1\n0,1\n")
    assert "too ill conditioned" in command("lrnn", "jordan.csv", "--lags", "1000000")


@pytest.mark.parametrize(
    ("text", "args", "cause"),
    [
        ("1,2,3\n4,5,6\n", [], "square matrix, but its shape is (2, 3)"),
        ("inf", [], "not a finite number"),
        ("1", ["--lags", "0"], "number of lags"),
        ("1", ["--out", "w.csv"], "cannot be written"),
    ],
)
def test_lrnn_refuses_bad_input(command, text, args, cause):
    Path("w.csv").write_text(text)
    assert cause in command("lrnn", "w.csv", *args, status=2)


def test_figures_draws_those_asked_for(command):
    names = ["1", "2", "3", "4", "5"]
    files = json.loads(command("figures", "--json", *(f"--only={name}" for name in names)))["files"]
    assert [Path(file).read_bytes()[:4] for file in files] == [PNG] * len(names)
    assert "no figure `9`" in command("figures", "--only", "9", status=2)


def test_each_plotted_failure_fails(claims):
    failures = built_in().module("numerics.failures")
    for id, (label, xs, point) in (failures.FIRST_PAPER | failures.SECOND_PAPER).items():
        assert not all(claims[id].evaluate(claims[id].conclusion, point(x), 15) for x in xs), id
        true, _, *repaired = failures.failure(claims, id, label, xs[:3], point)["curves"]
        assert all((np.array(true["y"]) <= repair["y"]).all() for repair in repaired)


def test_trends_tell_the_three_findings_apart():
    trends = built_in().module("numerics.lrnn.trends")
    found = [trends.measured("", "", "", mean + np.array([-1, 0, 1]), trends.RISES) for mean in (9, 1, -9)]
    assert [trend["finding"] for trend in found] == ["seen", "unclear", "not seen"]
    assert found[0]["interval"][1] == pytest.approx(
        9 + 9.925 / 3**0.5, rel=1e-4
    )  # Student's table, 2 degrees.


def test_the_random_figures_on_a_small_sweep(command, monkeypatch):
    experiments = built_in().module("numerics.lrnn.experiments")
    small = {"SIZES": np.arange(1, 5), "NORMS": np.linspace(0, 1, 6), "DRAWS": 5, "SPECTRUM_SIZE": 3}
    for name, value in small.items():
        monkeypatch.setattr(experiments, name, value)
    trends = json.loads(command("figures", "--json", "--seed=7", "--only=6", "--only=7", "--only=8"))[
        "trends"
    ]
    # Proposition 3.38 makes this one certain.
    assert {trend["finding"] for trend in trends if trend["says"] == "cond rises with n"} == {"seen"}


def test_the_lorenz_attractor_is_recovered(tmp_path):
    example = runpy.run_path(Path(__file__).parents[2] / "examples" / "lorenz.py")
    assert example["main"](tmp_path / "lorenz.png").max() < 0.02


def test_one_large_entry_does_not_make_weights_hermitian():
    assert not [bound for bound in bounds(DelayMatrix([[1e20, 0], [3, 0]], 2)) if "hermitian" in bound.claim]
